"""The optional placement check."""

from alg_desktop.numbers.phrases import counted
from alg_desktop.progress.records import PASSES
from alg_desktop.tutor.placement import MOST_QUESTIONS, Placement
from alg_desktop.ui.screens.base import Move
from alg_desktop.ui.screens.practice.navigator import Navigator
from alg_desktop.ui.screens.practice.page_parts import beside, exercise_heading, heading, section
from alg_desktop.ui.screens.practice.question_page import QuestionPage
from alg_desktop.ui.widgets.basics import label
from alg_desktop.ui.widgets.layouts import Item

_RULES = "There are no hints. You may correct each typed part once, but not a choice."


class PlacementPage(QuestionPage):
    teaches = False

    def __init__(self, navigator: Navigator) -> None:
        super().__init__(navigator)
        self._placement = Placement(self.tutor)
        if self._placement.answers:
            self._advance()
        else:
            self._introduce()

    @property
    def is_over(self) -> bool:
        return super().is_over or self.sitting.attempt.why_not_counted is not None

    def refresh_moves(self) -> None:
        if not self.is_over:
            self.offer(self.check_move, Move("I don’t know this yet", self._pass_over))
            return
        title = self.navigator.title(self.sitting.concept_id)
        earned = self._placement.conclude(self.sitting)
        if self.sitting.outcome in PASSES:
            self.result.show_message(
                f"Right. That credits {counted(len(earned), 'concept')}.", "good"
            )
        else:
            self.result.show_message(f"“{title}” stays on your route, with what builds on it.")
        self.offer(Move("Continue", self._advance))

    def _introduce(self) -> None:
        self.set_column(
            "Placement check",
            heading("Placement check", "Skip what you already know"),
            label(
                f"At most {MOST_QUESTIONS} questions find where on the route to "
                f"“{self.navigator.title(self.tutor.goal)}” you should begin. Have paper to hand.",
                "reading",
            ),
            6,
            beside("tick", "good", "A right answer credits that concept and all that it needs."),
            beside("right", "muted", "A miss costs nothing: the next question is an earlier one."),
            beside("info", "muted", f"{_RULES} Credit shows as known, not as mastered."),
        )
        self.rest()
        self.offer(Move("Begin", self._advance), self.navigator.to_page("Not now", "today"))

    def _pass_over(self) -> None:
        self._placement.conclude(self.sitting)
        self._advance()

    def _advance(self) -> None:
        if (sitting := self._placement.next_question()) is None:
            self._report()
            return
        number = len(self._placement.answers) + 1
        eyebrow = f"Question {number} of at most {MOST_QUESTIONS}"
        eyebrow += f" · {self.navigator.title(sitting.concept_id)}"
        question = sitting.attempt.question
        title = exercise_heading(eyebrow, question.title, question.stars)
        self.pose(sitting, title, label(_RULES, "small", "muted"))

    def _report(self) -> None:
        navigator, credited = self.navigator, self._placement.credited
        start = self.tutor.next_concept()
        title = (
            f"Begin at “{navigator.title(start)}”"
            if start
            else "Nothing on this route is new to you"
        )
        summary = (
            f"{counted(len(credited), 'concept')} credited as known. You can still open any of "
            "them, and master it by its exercise."
            if credited
            else "Nothing was credited, so your route is as it was."
        )
        items: list[Item] = [heading("Placement check", title), label(summary, "reading")]
        if credited:
            items += [section("Credited"), label(" · ".join(map(navigator.title, credited)))]
        self.set_column("Placement result", *items)
        self.rest()
        others = [Move("Undo the credit", self._withdraw)] if credited else []
        if start and self._placement.answers:
            others.append(Move("Take it again", self._restart))
        self.offer(navigator.onward(), *others)

    def _withdraw(self) -> None:
        self._placement.withdraw_credit()
        self.navigator.context.progress_changed.emit()
        self._introduce()

    def _restart(self) -> None:
        self._placement.restart()
        self._introduce()
