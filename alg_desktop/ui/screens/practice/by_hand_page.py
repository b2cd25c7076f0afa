"""Attention by hand: predict, work the numbers, edit the query, compare."""

from collections.abc import Iterable
from contextlib import suppress
from functools import partial

from PySide6.QtWidgets import QBoxLayout, QWidget

from alg_desktop.course.model import Exercise
from alg_desktop.errors import InputError
from alg_desktop.numbers import format_short, read_number
from alg_desktop.numbers.phrases import counted
from alg_desktop.practice.attempt import Feedback
from alg_desktop.practice.by_hand import (
    LADDER,
    OUTPUT,
    PART_NAMES,
    QUERY,
    SCALE,
    SCORES,
    SHARES,
    WEIGHTS,
    WORKED_PARTS,
    ByHand,
    Phase,
)
from alg_desktop.practice.marking import Mark, Verdict
from alg_desktop.practice.question import NumberPart
from alg_desktop.practice.registry import BY_HAND
from alg_desktop.progress.records import Mode
from alg_desktop.tutor import mastery
from alg_desktop.tutor.activities import GUIDED
from alg_desktop.tutor.sittings import ByHandSitting
from alg_desktop.ui.questions.calculator import Calculator
from alg_desktop.ui.questions.number_fields import NumberGrid
from alg_desktop.ui.questions.part_view import PartView
from alg_desktop.ui.questions.selections import Choices
from alg_desktop.ui.questions.view import QuestionView, givens_view
from alg_desktop.ui.screens.base import Move
from alg_desktop.ui.screens.practice.arrows import Arrows
from alg_desktop.ui.screens.practice.navigator import Navigator
from alg_desktop.ui.screens.practice.page import Page
from alg_desktop.ui.screens.practice.page_parts import (
    GateNote,
    beside,
    exercise_heading,
    link,
    reread_links,
)
from alg_desktop.ui.screens.practice.spread import Spread
from alg_desktop.ui.screens.practice.weight_steps import WeightSteps
from alg_desktop.ui.screens.practice.writing import WritingBox
from alg_desktop.ui.widgets.basics import Notice, label
from alg_desktop.ui.widgets.focus import go_to
from alg_desktop.ui.widgets.layouts import STRETCH, Item, add, clear, column, holding, row
from alg_desktop.ui.widgets.rich_text import RichText

_ROUNDING = "Two decimals are enough."
_ADVICE = {
    WEIGHTS: _ROUNDING,
    OUTPUT: _ROUNDING,
    QUERY: "Type its entries, or drag in the picture.",
}
_WARM_UP = (
    "This round is a warm-up, and cannot earn mastery: the workbench shows its answers. "
    "You can skip to fresh numbers at any time."
)
_SECOND_TRY = "Second try: the opening parts that you had right are filled in for you."
_LADDER_RULE = "Hints open after {}, {} and {} misses at a part, and its answer after {}.".format(
    *LADDER
)


class ByHandView(QuestionView):
    """Adds the parts' names, each cell's tries, and how far off the next hint is."""

    attempt: ByHand

    def grid(self, index: int) -> NumberGrid:
        grid = self.parts[index].answer
        assert isinstance(grid, NumberGrid)
        return grid

    def add_working_boxes(self, boxes: WeightSteps) -> None:
        layout = self.layout()
        assert isinstance(layout, QBoxLayout)
        layout.insertWidget(WEIGHTS, boxes)
        boxes.finished.connect(lambda: go_to(self.grid(WEIGHTS).cells[0]))
        for part in (SCORES, SCALE):
            self.grid(part).edited.connect(boxes.forget_marks)

    def _new_part(self, index: int) -> PartView:
        name, part = PART_NAMES[index], self.attempt.question.parts[index]
        assert isinstance(part, NumberPart)
        grid = NumberGrid(name, part.shape, (), part.column_labels, _ADVICE.get(index, ""))
        return PartView(name, part.prompt, grid)

    def _show_part(self, index: int) -> None:
        super()._show_part(index)
        tries = self.attempt.cell_tries[index]
        self.grid(index).show_captions([counted(each, "try", "tries") for each in tries])

    def _help(self, index: int) -> list[QWidget]:
        notes, misses = super()._help(index), self.attempt.part_misses[index]
        wait = self.attempt.misses_to_next_hint(index)
        if misses and wait and not self.attempt.is_right(index):
            what = "The answer" if misses + wait == max(LADDER) else "A hint"
            more = counted(wait, "more try", "more tries")
            notes.append(label(f"{what} opens after {more}.", "small", "muted"))
        return notes


class ByHandPage(Page):
    """Each phase is built only when it is reached, so that a screen reader cannot read ahead."""

    def __init__(
        self,
        navigator: Navigator,
        concept_id: str,
        exercise: Exercise,
        guided: bool,
        others: QWidget,
    ) -> None:
        super().__init__(navigator)
        self._concept_id = concept_id
        mode = Mode.GUIDED if guided else Mode.PRACTICE
        self.sitting = ByHandSitting(self.tutor, concept_id, exercise, mode)
        self._work = self.sitting.attempt
        self._built = Phase.PREDICT
        self._problem, self._pages = column(spacing=10), column(spacing=18)
        self._gate = GateNote(navigator, concept_id)
        eyebrow = "Guided practice" if guided else "On fresh numbers"
        add(self._problem, exercise_heading(eyebrow, "Attention by hand", 1))
        if guided:
            add(self._problem, Notice(_WARM_UP))
        elif self._work.kept:
            add(self._problem, Notice(_SECOND_TRY))
        notes = column(self._gate, others, spacing=14)
        self._spread = Spread(self._problem, self._pages, notes)
        self.set_body(self._spread)
        if self._work.phase is Phase.PREDICT:
            self._ask_for_prediction()
        self._catch_up()

    def take_focus(self) -> None:
        phase = self._work.phase
        if phase is Phase.PREDICT:
            self._winner.take_focus()
        elif phase is Phase.COMPARE:
            self._takeaway.setFocus()
        elif part := self._view.open_part:
            part.answer.take_focus()

    def _new_arrows(self, height: int) -> Arrows:
        given = self._work.scene.inputs
        return Arrows(tuple(given["q"][0]), [tuple(key) for key in given["k"]], height)

    def _ask_for_prediction(self) -> None:
        keys = [f"Key {number + 1}" for number in range(self._work.scene.key_count)]
        self._winner = Choices("The winner", keys)
        self._share = Choices("Its share", [each.capitalize() for each in SHARES])
        self._winner.submitted.connect(self._share.take_focus)
        self._winner.submitted.connect(lambda: self.reveal(self._share))
        self._share.submitted.connect(self._predict)
        self._picture = self._new_arrows(300)
        add(self._problem, self._picture)
        add(
            self._pages,
            _phase_heading(Phase.PREDICT, "Predict"),
            label(
                "Before any arithmetic, trust your eye. A key scores well when it is long and "
                "points the way the query does. A wrong guess costs nothing.",
                "reading",
            ),
            column(label("Which key gets the most weight?", "strong"), self._winner),
            column(label("Roughly how much of the weight?", "strong"), self._share),
        )

    def _predict(self) -> None:
        key, share = self._winner.response(), self._share.response()
        if key is None or share is None:
            self.remind("Choose a key, and roughly how much of the weight it gets.")
            unanswered = self._winner if key is None else self._share
            unanswered.take_focus()
            self.reveal(unanswered)
            return
        self._work.predict(key, share)
        self.sitting.save()
        self._picture.hide()
        self._picture.deleteLater()
        clear(self._pages)
        self._catch_up()
        self.take_focus()
        self.reveal(self._latest)

    def _catch_up(self) -> None:
        """Build the phases that the learner has reached, and say where things stand."""
        for phase, build in (
            (Phase.WORK, self._add_working),
            (Phase.EDIT_QUERY, self._add_query),
            (Phase.COMPARE, self._add_comparison),
        ):
            if self._built < phase <= self._work.phase:
                self._built, self._latest = phase, holding(column(*build(), spacing=18))
                self._pages.addWidget(self._latest)
        self._show_gate()
        self._refresh_moves()

    def _show_gate(self) -> None:
        lines = self._work.gate
        standing: list[Item] = [
            beside("ring-tick", "good", line) if passed else beside("ring", "muted", line)
            for line, passed in lines.items()
        ]
        if not self._work.guided and (why := self._work.why_not_counted):
            standing.append(label(why, "small", "muted"))
        self._gate.refresh(*standing)
        self.say("" if self._work.phase is Phase.PREDICT else "   ·   ".join(lines))

    def _add_working(self) -> list[Item]:
        assert self._work.prediction is not None
        key, share = self._work.prediction
        self._spread.pin(partial(givens_view, self._work.question.givens), Calculator())
        guess = f"You predicted key {key + 1}, with {SHARES[share]} of the weight."
        self._ask(WORKED_PARTS).add_working_boxes(WeightSteps(self.sitting))
        heading = _phase_heading(Phase.WORK, "Work it out")
        return [column(heading, label(f"{guess} {_LADDER_RULE}", tone="muted")), self._view]

    def _add_query(self) -> list[Item]:
        self._arrows = self._new_arrows(270)
        self._arrows.dragged.connect(self._drag_query)
        self._ask([QUERY]).edited.connect(self._draw_query)
        self._draw_query()
        return [8, _phase_heading(Phase.EDIT_QUERY, "Edit the query"), self._arrows, self._view]

    def _add_comparison(self) -> list[Item]:
        work = self._work
        self._takeaway = WritingBox("Your takeaway", work.takeaway, "What will you remember?", 3)
        self._takeaway.textChanged.connect(self._keep_takeaway)
        gate = mastery.gate(self.tutor, self._concept_id)
        if work.counts and gate.passed:
            verdict = Notice(f"Both halves passed. Mastered. {gate.needs}", "good")
        else:
            verdict = Notice(f"Both halves passed. {work.why_not_counted or ''}", "accent")
        scene = work.edited_scene
        explore = Move(
            "Open this in the workbench", lambda: self.navigator.context.scene_requested.emit(scene)
        )
        return [
            8,
            _phase_heading(Phase.COMPARE, "Compare"),
            verdict,
            RichText(work.comparison or "", "reading", name="Your prediction and the result"),
            column(label("Your takeaway, in your own words", "strong"), self._takeaway),
            row(link(explore, "grid"), STRETCH),
        ]

    def _ask(self, parts: Iterable[int]) -> ByHandView:
        links = partial(reread_links, self.navigator, practising=self._concept_id)
        self._view = ByHandView(self.sitting, links, parts)
        self._view.checked.connect(self._report_check)
        return self._view

    def _keep_takeaway(self) -> None:
        self._work.takeaway = self._takeaway.toPlainText()
        self.sitting.save()
        self._refresh_moves()

    def _drag_query(self, x: float, y: float) -> None:
        grid = self._view.grid(QUERY)
        grid.set_response([[format_short(x), format_short(y)]])
        grid.show_mark(Mark(Verdict.BLANK))
        grid.edited.emit()

    def _draw_query(self) -> None:
        self._arrows.set_draggable(not self._work.solved)
        with suppress(InputError):  # While an entry is half typed, the last arrow stays.
            x, y = map(read_number, self._view.grid(QUERY).response()[0])
            self._arrows.set_query((x, y))

    def _report_check(self, feedback: Feedback) -> None:
        before = self._built
        self._catch_up()
        self.navigator.context.progress_changed.emit()
        if trouble := [index for index in feedback.checked if not self._work.is_right(index)]:
            part = self._view.parts[trouble[0]]
            blank = feedback.marks[trouble[0]].verdict is Verdict.BLANK
            self.say(f"{PART_NAMES[trouble[0]]}: {'fill this in first' if blank else 'not yet'}.")
            part.answer.take_focus()
            self.reveal(part)
            return
        if QUERY in self._view.parts:
            self._draw_query()
        self.take_focus()
        arrived = None if self._built is before else self._latest
        self.reveal(*filter(None, (arrived, self._view.open_part)))

    def _refresh_moves(self) -> None:
        work = self._work
        fresh = self.navigator.to_practice("Skip to fresh numbers", self._concept_id, BY_HAND)
        skip = [fresh] if work.guided else []
        if work.phase is Phase.PREDICT:
            self.offer(Move("Show the numbers", self._predict), *skip)
        elif work.phase is not Phase.COMPARE:
            restart = Move("Start again" if work.guided else "New numbers", self._restart)
            self.offer(Move("Check", self._view.check), *skip, restart)
        else:
            fresh = fresh._replace(text="Try fresh numbers")
            then = self.navigator.after_pass(self._concept_id) if work.counts else fresh
            saving = "Save takeaway · " if work.takeaway.strip() else ""
            others = [Move("New numbers", self._restart)] if work.counts else []
            self.offer(Move(saving + then.text, lambda: self._finish(then)), *others)

    def _restart(self) -> None:
        activity = GUIDED if self._work.guided else BY_HAND
        self._finish(self.navigator.to_practice("", self._concept_id, activity))

    def _finish(self, then: Move) -> None:
        if self.sitting.finish():
            self.navigator.context.message.emit("Your takeaway is in the notebook")
        then.act()


def _phase_heading(phase: Phase, title: str) -> QWidget:
    place = label(f"{phase} of {len(Phase)}", "eyebrow", "accent")
    return holding(column(place, label(title, "heading"), spacing=0))
