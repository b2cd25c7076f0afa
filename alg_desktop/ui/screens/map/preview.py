"""The panel beside the map: the selected concept, and what to do about it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize, Signal
from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget

from alg_desktop.course.model import Edge
from alg_desktop.tutor import ConceptState
from alg_desktop.tutor.destinations import destination_at, is_reached
from alg_desktop.tutor.standing import DUE, Standing
from alg_desktop.ui.context import Context
from alg_desktop.ui.screens.base import Move
from alg_desktop.ui.theme import px
from alg_desktop.ui.widgets.basics import Glyph, Notice, button, card, label, rule
from alg_desktop.ui.widgets.layouts import STRETCH, FlowLayout, add, clear, column, row, scrolling
from alg_desktop.ui.widgets.prose import prose

_LISTED = 12
_MAKE_GOAL = "Make this my goal"


class Preview(QFrame):
    chosen = Signal(str)
    focus_lost = Signal()  # The pressed link has gone, so the screen must take the focus.

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._concept_id = ""
        self._main_move = self._other_move = Move("Practise", self._practise)
        self.setProperty("panel", "side")
        self._body = column(spacing=6, margins=(20, 14, 20, 8))
        self._scroll = scrolling(self._body, "About the selected concept")
        self.main_button = button("", lambda: self._main_move.act(), "primary")
        self.main_button.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self._other = button("", lambda: self._other_move.act(), "link")
        self._practice = button("Practise", self._practise, "link")
        self._goal = button(_MAKE_GOAL, self.make_goal, "link")
        self._known = button("I know this", self._toggle_known, "link")
        self._undo_action: Callable[[], object] | None = None
        self._undo_notice = Notice("", "accent", button("Undo", self.undo, "link"))
        # The main button is last, so that nothing whose size varies can move it.
        actions = column(
            self._undo_notice,
            FlowLayout(self._other, self._practice, self._known, self._goal, spacing=2),
            self.main_button,
            spacing=6,
            margins=(20, 6, 20, 12),
        )
        self.setLayout(column((self._scroll, 1), rule(), actions, spacing=0))
        self.chosen.connect(self.focus_lost)
        self._goal.clicked.connect(self.focus_lost)

    def sizeHint(self) -> QSize:
        return QSize(px(340), 400)

    def show_concept(self, concept_id: str, standing: Standing) -> None:
        course, tutor = self._context.course, self._context.tutor
        concept, mark = course.concepts_by_id[concept_id], standing.marks[concept_id]
        if concept_id != self._concept_id:
            self.offer_undo("", None)
        self._concept_id = concept_id
        clear(self._body)
        if concept.chapter:
            add(self._body, label(concept.chapter, "eyebrow", "muted"))
        facts = [mark.word, f"{len(tutor.steps(concept_id))} steps"]
        facts += ["goal"] if concept_id == standing.goal else []
        add(
            self._body,
            label(concept.title, "heading"),
            row(Glyph(mark.icon, mark.tone), (label(" · ".join(facts), "small", mark.tone), 1)),
            4,
            prose(concept.summary, "quote"),
        )
        if standing.is_new and concept_id == standing.next_concept:
            add(self._body, 8, self._welcome())
        self._list_linked("Needs", [(e.start, e) for e in course.needs[concept_id]], standing)
        self._list_linked("Unlocks", [(e.end, e) for e in course.unlocks[concept_id]], standing)
        for kind, heading in (("method", "Methods"), ("related", "Related")):
            edges = [e for e in course.edges if e.type == kind and concept_id in (e.start, e.end)]
            others = {e.start if e.end == concept_id else e.end: e for e in edges}
            self._list_linked(heading, list(others.items()), standing)
        add(self._body, STRETCH)
        self._scroll.verticalScrollBar().setValue(0)
        self._label_actions(concept_id, mark is DUE)

    def offer_undo(self, what_happened: str, undo: Callable[[], object] | None) -> None:
        self._undo_action = undo
        self._undo_notice.show_message(what_happened)

    def undo(self) -> None:
        if (undo := self._undo_action) is not None:
            undo()
            self.focus_lost.emit()
            self.offer_undo("", None)
            self._context.progress_changed.emit()

    def _welcome(self) -> QWidget:
        goal = destination_at(self._context.course, self._context.tutor.goal).title
        return card(
            label("Welcome", "heading"),
            label(
                f"The lit arrows lead, one idea at a time, to your goal: {goal}. "
                "Read a short lesson, play with its figure, then work a problem to master it. "
                "A few questions can skip what you already know."
            ),
            button("Placement check", self._context.placement_requested.emit, "link", "skip"),
            kind="accent",
            spacing=4,
        )

    def _list_linked(
        self, heading: str, linked: list[tuple[str, Edge]], standing: Standing
    ) -> None:
        if linked:
            add(self._body, 10, label(heading, "eyebrow", "muted"))
        for other, edge in linked[:_LISTED]:
            mark, title = standing.marks[other], self._context.course.concepts_by_id[other].title
            link = button(title, partial(self.chosen.emit, other), "link")
            link.setAccessibleDescription(f"{heading}; {mark.word}")
            entry = column(row(Glyph(mark.icon, mark.tone), link, STRETCH, spacing=2), spacing=0)
            if edge.why:
                add(entry, row(px(16) + 7, (prose(edge.why, "small", "muted"), 1), spacing=0))
            add(self._body, entry)
        if len(linked) > _LISTED:
            add(self._body, label(f"and {len(linked) - _LISTED} more", "small", "muted"))

    def _label_actions(self, concept_id: str, is_due: bool) -> None:
        tutor = self._context.tutor
        state = tutor.state(concept_id)
        lesson = {
            ConceptState.READY: "Start the lesson",
            ConceptState.NOT_READY: "Open the lesson anyway",
            ConceptState.IN_PROGRESS: "Continue the lesson",
            ConceptState.KNOWN: "Open the lesson",
        }.get(state, "Read it again")
        moves = [Move(lesson, self._open_lesson), Move("Practise", self._practise)]
        goal_reached, is_goal = is_reached(tutor, tutor.goal), concept_id == tutor.goal
        if is_due:
            moves.insert(0, Move("Start the review", self._context.review_requested.emit))
        elif state is ConceptState.READ:
            moves.insert(0, Move("Practise it", self._practise))
        elif is_goal and goal_reached:
            moves.insert(0, Move("Choose a new goal", self._context.goals_requested.emit))
        elif is_goal and state is ConceptState.NOT_READY:
            moves.insert(0, self._set_out())
        elif goal_reached and not (tutor.is_done(concept_id) or concept_id in tutor.full_route()):
            moves.insert(0, Move(_MAKE_GOAL, self.make_goal))
        self._main_move, self._other_move = moves[:2]
        self.main_button.setText(self._main_move.text)
        self._other.setText(self._other_move.text)
        self._practice.setVisible(self._practise not in (self._main_move.act, self._other_move.act))
        # The two texts are about as wide, so a second click cannot land on another link.
        self._known.setText("Relearn this" if state is ConceptState.KNOWN else "I know this")
        self._known.setVisible(state is not ConceptState.MASTERED)
        self._goal.setVisible(not is_goal and self._main_move.text != _MAKE_GOAL)

    def _set_out(self) -> Move:
        """The way to a goal that is not ready begins with the first lesson that is."""
        tutor = self._context.tutor
        first = tutor.next_concept() or tutor.goal
        verb = "Continue" if tutor.state(first) is ConceptState.IN_PROGRESS else "Start"
        title = self._context.course.concepts_by_id[first].title
        return Move(f"{verb}: {title}", partial(self._context.lesson_requested.emit, first, ""))

    def _open_lesson(self) -> None:
        self._context.lesson_requested.emit(self._concept_id, "")

    def _practise(self) -> None:
        self._context.practice_requested.emit(self._concept_id)

    def make_goal(self) -> None:
        tutor = self._context.tutor
        undo = partial(tutor.set_goal, tutor.goal)
        tutor.set_goal(self._concept_id)
        self.offer_undo("Goal changed.", undo)
        self._context.progress_changed.emit()

    def _toggle_known(self) -> None:
        tutor, concept_id = self._context.tutor, self._concept_id
        known_by = tutor.record(concept_id).known_by
        undo = partial(tutor.set_known, concept_id, known_by is not None)
        if known_by == "placement":
            undo = partial(tutor.credit, [concept_id])
        tutor.set_known(concept_id, known_by is None)
        self.offer_undo("No longer known." if known_by else "Marked as known.", undo)
        self._context.progress_changed.emit()
