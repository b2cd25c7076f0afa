"""The lesson screen: the way through a lesson, by button and by key."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QShowEvent
from PySide6.QtWidgets import QApplication, QComboBox, QSizePolicy, QWidget

from alg_desktop.course.sources.receipts import ReceiptChecker
from alg_desktop.tutor import ConceptState
from alg_desktop.tutor.missed_questions import note_asked_again, waiting_questions
from alg_desktop.tutor.reading import Reading
from alg_desktop.ui.background import IdleWork
from alg_desktop.ui.context import Context
from alg_desktop.ui.screens.base import Move, Screen
from alg_desktop.ui.screens.lesson.footer import Footer
from alg_desktop.ui.screens.lesson.pages import Pages
from alg_desktop.ui.screens.lesson.panes import Panes
from alg_desktop.ui.screens.textbook_sheet import TextbookSheet
from alg_desktop.ui.widgets.basics import Segmented, label, named, rule
from alg_desktop.ui.widgets.focus import after_layout
from alg_desktop.ui.widgets.layouts import FlowLayout, column, holding, row


class LessonScreen(Screen):
    SHORTCUTS = (
        ("→  ←", "Next step, previous step; → skips an open question"),
        ("↓  ↑", "Scroll the step"),
        ("Space", "Read on: down the step, then to the next"),
        ("Enter", "Press the main button: go to the answer, check it, go on"),
        ("S", "Open the source at the quoted passage"),
        ("F", "Show the live figure; again, to work it by keyboard"),
        ("D", "Switch between quick and thorough"),
        ("Esc", "Back to the step"),
    )

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._idle_work = IdleWork(self)
        self._concept_id = ""  # of the lesson on show, once there is one
        self.reading = Reading.resumed(context.tutor)
        self._pages, self._footer = Pages(context), Footer(self._moves)
        self._panes = Panes(context, self._pages, self._footer, self.reading)
        self._pages.answered.connect(self._follow_answer)
        self._footer.turned.connect(self.turn)
        self._footer.focus_lost.connect(self.setFocus)
        for receipts in (self._pages.step.receipts, self._pages.last.receipts):
            receipts.textbook_requested.connect(lambda: TextbookSheet(self, context).open())
        self.setLayout(column(self._header(), rule(), (self._panes, 1), spacing=0))
        self.setFocusProxy(self._pages.area)
        self._pages.area.installEventFilter(self)
        context.textbook_changed.connect(self._recheck_receipts)

    def _header(self) -> QWidget:
        self._chapter, self._title = label("", "eyebrow", "muted"), label("", "heading")
        self._explanation = named(QComboBox(), "Explanation")
        self._explanation.activated.connect(self._choose_explanation)
        self._depth = Segmented("Depth", {"quick": "Quick", "thorough": "Thorough"})
        self._depth.changed.connect(self._set_depth)
        tools = holding(FlowLayout(self._explanation, self._depth, self._panes.switch, spacing=12))
        tools.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        names = column(self._chapter, self._title, spacing=0)
        return holding(row((names, 1), tools, margins=(24, 10, 6, 10)))

    def open_concept(self, concept_id: str, step_id: str = "") -> None:
        tutor = self.context.tutor
        if concept_id not in tutor.course.concepts_by_id:
            return
        self.reading = Reading.at(tutor, concept_id, step_id)
        finished = tutor.is_done(concept_id) and self.reading.index == len(self.reading.steps) - 1
        if finished and not step_id:
            self.reading.index = 0
        self._panes.wanted = "step" if self._panes.is_narrow else "figure"
        self._show_lesson()

    def turn(self, pages: int) -> None:
        if pages and 0 <= self.reading.index + pages <= len(self.reading.steps):
            self.reading.index += pages
            self._show_page()

    def _show_lesson(self) -> None:
        concept = self.reading.concept
        if concept.id != self._concept_id:
            self._concept_id = concept.id
            self._pages.step.questions.keep_only(concept.id)
            self._panes.side.cover_figures()
        self._chapter.setText(concept.chapter or "Lesson")
        self._chapter.setVisible(not self._panes.is_narrow)
        self._title.setText(concept.title)
        self._explanation.clear()
        others = [each.format.replace("-", " ").capitalize() for each in concept.alternates]
        self._explanation.addItems(["The lesson", *others])
        self._explanation.setVisible(bool(others))
        self._depth.set_current(self.context.tutor.depth)
        self._show_page()

    def _show_page(self) -> None:
        reading, tutor = self.reading, self.context.tutor
        state = tutor.state(reading.concept.id)
        if self._pages.area.isAncestorOf(QApplication.focusWidget() or self):
            self.setFocus()  # The focused control is about to go with its page.
        reading.save()
        missed = [] if reading.step else waiting_questions(tutor, reading.concept.id)
        if missed:
            self._panes.side.cover_figures()
        source = self._pages.show_page(reading, missed)
        self._footer.show_place(reading, len(missed))
        self._panes.follow(reading, source)
        self._idle_work.work_through(self._prepare_ahead())
        if tutor.state(reading.concept.id) is not state:
            self.context.progress_changed.emit()

    def _prepare_ahead(self) -> Iterator[object]:
        tutor, side = self.context.tutor, self._panes.side
        coming = [(self.reading.concept, step) for step in (*self.reading.steps, None)]
        del coming[: self.reading.index + 1]
        if following := tutor.next_concept(self.reading.concept.id):
            coming.append((tutor.course.concepts_by_id[following], tutor.steps(following)[0]))
        for concept, step in coming[:3]:
            yield (page := side.figure_page(concept, step))
            side.rehearse(page)
            yield page
            if step is None:
                yield from self._pages.last.prepare(concept)
                continue
            yield from self._pages.prepare(concept, step)
            for index in range(len(step.questions)):
                card, _ = self._pages.step.questions.prepare(concept, step, index)
                yield card
                side.rehearse(card.figure_page)
                yield card

    def _moves(self) -> tuple[Move, Move | None]:
        tutor, reading, watch = self.context.tutor, self.reading, None
        if (card := self._pages.open_card) is not None:
            skip = Move("Show me" if card.was_missed else "Skip", card.show_answer)
            return Move("Check", card.check), skip
        if self._panes.is_narrow and self._pages.question_figure:  # It has played out of sight.
            watch = Move("See the figure", partial(self._panes.choose, "figure"))
        if self._pages.once_more.card is not None:
            return Move("Next", self._read_on), watch
        if reading.step is not None:
            is_last = reading.index + 1 == len(reading.steps)
            return Move("Finish" if is_last else "Next", self._read_on), watch
        to_map = partial(self.context.map_requested.emit, reading.concept.id)
        onward = Move("To the map", to_map, "Back to the map")
        if following := tutor.next_concept(reading.concept.id):
            name = f"Next lesson: {tutor.course.concepts_by_id[following].title}"
            onward = Move("Next lesson", partial(self._go_on_to, following), name)
        practise = partial(self.context.practice_requested.emit, reading.concept.id)
        if tutor.state(reading.concept.id) is not ConceptState.MASTERED:
            return Move("Practise it", practise), onward
        if reading.concept.id == tutor.goal:
            onward = Move("What next", self.context.goals_requested.emit)
        return onward, None

    def _read_on(self) -> None:
        """Skipping a question never skips the text that waits for it."""
        pages = self._pages
        if pages.once_more.card is not None:
            note_asked_again(self.context.tutor, self._concept_id, pages.once_more.question_id)
            self._show_page()
        elif pages.open_card is not None and pages.step.questions.holds_back:
            pages.open_card.show_answer()
        else:
            self.turn(1)

    def _follow_answer(self) -> None:
        if (card := self._pages.answered_card) is not None and not card.is_open:
            # Enter should now go on, but not the very press that gave the answer.
            QTimer.singleShot(0, self, self.setFocus)
        self._footer.label_buttons()
        self._panes.arrange()
        after_layout(self, self._pages.reveal_reply)

    def _scroll_or_turn(self) -> None:
        if self._pages.scroll_on():
            return
        if self._pages.open_card is not None:
            self._pages.open_card.take_focus()
        else:
            self._read_on()

    def _go_on_to(self, concept_id: str) -> None:
        self.open_concept(concept_id)
        self.setFocus()

    def _set_depth(self, depth: str) -> None:
        tutor, at_end = self.context.tutor, self.reading.step is None
        tutor.set_depth("thorough" if depth == "thorough" else "quick")
        self.reading = Reading.at(tutor, self.reading.concept.id)
        if at_end and depth == "quick":
            self.reading.index = len(self.reading.steps)
        self._show_lesson()
        self.context.progress_changed.emit()

    def _choose_explanation(self, index: int) -> None:
        self.reading = Reading.at(self.context.tutor, self.reading.concept.id)
        if index:
            self.reading.alternate = self.reading.concept.alternates[index - 1]
            self.reading.index = 0
        self._show_page()

    def _recheck_receipts(self) -> None:
        self._pages.checker = ReceiptChecker(self.context.course)
        if self._concept_id:
            self._show_page()

    def refit(self) -> None:
        if self._concept_id and not self._panes.fits:
            self._chapter.setVisible(not self._panes.is_narrow)
            self._panes.wanted = "step"
            self._footer.label_buttons()
            self._panes.arrange()

    def showEvent(self, event: QShowEvent) -> None:
        if not self._concept_id:
            self._show_lesson()
            return
        if not self._pages.last.isHidden():
            self._pages.last.show_standing()
        self._footer.label_buttons()
        self._pages.note_prerequisites(self.reading)

    def eventFilter(self, watched: object, event: QEvent) -> bool:
        # Without this, the scroll area would use Left and Right to scroll, and no page would turn.
        is_press = isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress
        return isinstance(event, QKeyEvent) and is_press and self._handle_key(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        in_figure = self._panes.side.isAncestorOf(QApplication.focusWidget() or self)
        turns_page = event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right)
        if (in_figure and turns_page) or not self._handle_key(event):
            super().keyPressEvent(event)

    def _handle_key(self, event: QKeyEvent) -> bool:
        if event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier:
            return False
        match event.key():
            case Qt.Key.Key_Right:
                self._read_on()
            case Qt.Key.Key_Left:
                self.turn(-1)
            case Qt.Key.Key_Return | Qt.Key.Key_Enter if self._pages.area.hasFocus():
                self._moves()[0].act()
            case Qt.Key.Key_Space if self._pages.area.hasFocus():
                self._scroll_or_turn()
            case Qt.Key.Key_S:
                self._panes.choose("source")
            case Qt.Key.Key_F if self._panes.switch.current() == "figure":
                self._panes.side.enter_figure()
            case Qt.Key.Key_F:
                self._panes.choose("figure")
            case Qt.Key.Key_D:
                self._set_depth("quick" if self.context.tutor.depth == "thorough" else "thorough")
            case Qt.Key.Key_Escape:
                self._panes.choose("step")
                self.setFocus()
            case _:
                return False
        return True
