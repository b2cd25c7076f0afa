"""The reading column. It shows a step, a missed question once more, or the lesson's last page."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QPoint, Qt, Signal

from alg_desktop.course.model import Concept, Receipt, Step
from alg_desktop.course.sources.display.receipt_text import best_first
from alg_desktop.course.sources.receipts import CheckedReceipt, ReceiptChecker
from alg_desktop.numbers.phrases import listed
from alg_desktop.tutor.reading import Reading
from alg_desktop.ui.context import Context
from alg_desktop.ui.screens.lesson.once_more import OnceMore
from alg_desktop.ui.screens.lesson.step_page import StepPage
from alg_desktop.ui.screens.lesson.wrap_up import WrapUp
from alg_desktop.ui.theme import px
from alg_desktop.ui.widgets.basics import Notice, button
from alg_desktop.ui.widgets.layouts import CentredColumn, column, scrolling

if TYPE_CHECKING:
    from alg_desktop.ui.screens.lesson.figure_choice import FigurePage
    from alg_desktop.ui.screens.lesson.question_card import QuestionCard

_READING_WIDTH = 560  # about 65 characters


class Pages(QObject):
    answered = Signal()  # a question was checked or skipped
    figure_wanted = Signal()  # a question's figure is about to play

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context, self._missing = context, list[str]()
        self.checker = ReceiptChecker(context.course)
        self.step, self.once_more, self.last = StepPage(context), OnceMore(context), WrapUp(context)
        for asker in (self.step.questions, self.once_more):
            asker.figure_wanted.connect(self.figure_wanted)
            asker.changed.connect(self.answered)
        go = button("Go there", lambda: context.lesson_requested.emit(self._missing[0], ""), "link")
        self._prerequisites = Notice("", "accent", go)
        pages = column(self._prerequisites, self.step, self.once_more, self.last, spacing=16)
        self.area = scrolling(CentredColumn(pages, _READING_WIDTH), "Lesson")
        self.area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def show_page(self, reading: Reading, missed: list[str]) -> CheckedReceipt | None:
        """Returns the page's best receipt whose source can be opened."""
        concept, step = reading.concept, reading.step
        receipts = self._checked((step or concept).receipts)
        self.once_more.put_away()
        for page in (self.step, self.last):
            page.hide()  # In view, it would be laid out again for each part that appears.
        if step is not None:
            self.step.show_step(concept, step, reading.heading, receipts)
        elif missed:
            before = self.step.questions.as_asked(concept.id, missed[0])
            self.once_more.ask(concept, missed[0], before)
        else:
            self.last.show_concept(concept, receipts)
        self.step.setVisible(step is not None)
        self.once_more.setVisible(bool(missed))
        self.last.setVisible(step is None and not missed)
        self.note_prerequisites(reading)
        self.area.verticalScrollBar().setValue(0)
        return next((each for each in receipts if each.text), None)

    def prepare(self, concept: Concept, step: Step) -> Iterator[object]:
        return self.step.prepare(concept, step, self._checked(step.receipts))

    def note_prerequisites(self, reading: Reading) -> None:
        self._missing = self._context.tutor.missing_prerequisites(reading.concept.id)
        concepts, more = self._context.course.concepts_by_id, len(self._missing) - 3
        if not self._missing or reading.index:
            self._prerequisites.show_message("")
            return
        titles = [f"“{concepts[each].title}”" for each in self._missing[:3]]
        them = listed([*titles, f"{more} more"] if more > 0 else titles)
        self._prerequisites.show_message(
            f"This builds on {them}. Read on if you like, or start there."
        )

    @property
    def open_card(self) -> "QuestionCard | None":
        if not self.step.isHidden():
            return self.step.questions.open_card
        card = self.once_more.card
        return card if card is not None and card.is_open else None

    @property
    def answered_card(self) -> "QuestionCard | None":
        return self.once_more.card or self.step.questions.last_answered

    @property
    def question_figure(self) -> "FigurePage | None":
        """The figure that the question in sight has set up, if it has one."""
        asker = self.once_more.card if self.step.isHidden() else self.step.questions
        return None if asker is None else asker.figure_page

    def reveal_reply(self) -> None:
        """Bring what has just appeared into view, and keep the answered question in sight."""
        card = self.answered_card
        if card is not None and card.isVisible() and (page := self.area.widget()) is not None:
            bar, top = self.area.verticalScrollBar(), card.mapTo(page, QPoint()).y()
            foot = top + card.height() + px(16) - self.area.viewport().height()
            wanted = foot if card.is_open else max(foot, top - px(16))
            bar.setValue(max(bar.value(), wanted))

    def scroll_on(self) -> bool:
        """False if the end of the page was in view already."""
        bar = self.area.verticalScrollBar()
        before = bar.value()
        bar.setValue(before + bar.pageStep() - px(48))
        return before < bar.maximum()

    def _checked(self, receipts: tuple[Receipt, ...]) -> list[CheckedReceipt]:
        return best_first([self.checker.check(each) for each in receipts])
