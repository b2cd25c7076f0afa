"""An attempt that counts: resumed where it was left, saved at every change, and recorded."""

import json
from collections.abc import Sequence
from functools import partial

from alg_desktop.course.model import Exercise
from alg_desktop.practice.attempt import Attempt, Feedback
from alg_desktop.practice.authored import AUTHORED
from alg_desktop.practice.by_hand import ByHand
from alg_desktop.practice.find_the_bug import FIND_THE_BUG, bug_question
from alg_desktop.practice.question import Response
from alg_desktop.practice.registry import make_question
from alg_desktop.practice.second_try import second_try
from alg_desktop.progress.notebook import TAKEAWAY
from alg_desktop.progress.records import PASSES, Mode, Outcome
from alg_desktop.progress.store import from_json
from alg_desktop.tutor.journey import Tutor
from alg_desktop.tutor.mastery import draft_name, fresh_seed, record_answer
from alg_desktop.tutor.missed_questions import clear_miss


class Sitting:
    """One generated question. Raises `InputError` if the concept has too little text for one."""

    def __init__(self, tutor: Tutor, concept_id: str, exercise: Exercise, mode: Mode) -> None:
        self.tutor, self.concept_id, self.exercise, self.mode = tutor, concept_id, exercise, mode
        self.outcome: Outcome | None = None  # set once the question is over
        self.second_try: Attempt | None = None  # set if it ends short of a pass, and parts stand
        self._key = f"{mode}/{concept_id}/{self._draft_name()}"
        saved = from_json(tutor.records.draft(self._key) or "null")
        # Some seeds now give a fairer question than the one that an old draft was begun on.
        as_first_set = partial(self._begin, first_edition=True)
        is_upgraded = isinstance(saved, dict) and saved.get("fingerprint") is None
        resumed = None if is_upgraded else Attempt.resume(saved, self._begin)
        resumed = resumed or Attempt.resume(saved, as_first_set)
        self.attempt = resumed or self._begin(fresh_seed(tutor))
        if resumed is None:  # Someone who works on paper should find the same numbers later.
            self.save(is_begun=False)

    def keep(self, responses: Sequence[Response]) -> None:
        self.attempt.keep(responses)
        self.save()

    def check(self, responses: Sequence[Response], submitted: int | None = None) -> Feedback:
        was_solved = self.attempt.solved
        feedback = self.attempt.check(responses, submitted)
        if feedback.missed:
            self._record(Outcome.MISSED, feedback.slips)
        if self.attempt.solved and not was_solved:
            self._end(self._outcome_when_solved())
        self.save()
        return feedback

    def show(self) -> str:
        solution = self.attempt.show()
        self._end(Outcome.SHOWN)
        return solution

    def give_up(self) -> None:
        """Open the solution without the misses that it usually takes. This counts as a lapse."""
        self.attempt.shown = True
        self._end(Outcome.SHOWN)

    def abandon(self) -> None:
        """Drop these numbers. After a miss this counts as a lapse, so that it is no way out."""
        if self.attempt.misses:
            self._end(Outcome.SHOWN)
        if self.second_try is None:
            self.tutor.records.discard_draft(self._key)

    def save(self, is_begun: bool = True) -> None:
        if self._has_work_left():
            self.tutor.records.save_draft(self._key, json.dumps(self.attempt.to_data()), is_begun)

    def _outcome_when_solved(self) -> Outcome:
        if not self.attempt.counts:
            return Outcome.HELPED
        return Outcome.SOLVED if self.attempt.misses or self.attempt.kept else Outcome.CLEAN

    def _draft_name(self) -> str:
        return draft_name(self.exercise)

    def _begin(self, seed: int, first_edition: bool = False) -> Attempt:
        course = self.tutor.course
        return Attempt(make_question(course, self.concept_id, self.exercise, seed, first_edition))

    def _has_work_left(self) -> bool:
        return self.outcome is None

    def _end(self, outcome: Outcome) -> None:
        if self.outcome is not None:
            return
        self.outcome = self._record(outcome)
        if self._has_work_left():
            return
        if self.mode is Mode.PRACTICE and outcome not in PASSES:
            self.second_try = second_try(self.attempt, lambda: self._begin(fresh_seed(self.tutor)))
        if self.second_try is None:
            self.tutor.records.discard_draft(self._key)
        else:  # Saved at once, so that it is still there for someone who leaves to reread.
            self.tutor.records.save_draft(self._key, json.dumps(self.second_try.to_data()))

    def _record(self, outcome: Outcome, slips: Sequence[str] = ()) -> Outcome:
        kind, seed = self.exercise.kind, self.attempt.seed or 0
        return record_answer(
            self.tutor, self.concept_id, kind, seed, self.mode, outcome, slips, self.exercise.key
        )


class QuickSitting(Sitting):
    """A short question in a review. Luck could pass it, so it moves no review's date."""

    def _outcome_when_solved(self) -> Outcome:
        return Outcome.HELPED if self.attempt.misses or self.attempt.shown else Outcome.CLEAN

    def _begin(self, seed: int, first_edition: bool = False) -> Attempt:
        if self.exercise.kind == FIND_THE_BUG:
            return Attempt(bug_question(self.exercise, seed))
        return super()._begin(seed, first_edition)

    def _record(self, outcome: Outcome, slips: Sequence[str] = ()) -> Outcome:
        if outcome is Outcome.CLEAN and self.exercise.kind == AUTHORED:
            clear_miss(self.tutor, self.concept_id, str(self.exercise.parameters["id"]))
        return super()._record(outcome, slips)


class ByHandSitting(Sitting):
    """Attention by hand: on the opening scene in the guided mode, else on fresh numbers."""

    attempt: ByHand

    def finish(self) -> bool:
        """Put these numbers away. True if there was a takeaway, which goes into the notebook."""
        if takeaway := self.attempt.takeaway.strip():
            self.tutor.records.add_note(self.concept_id, TAKEAWAY, takeaway, self.tutor.now())
        self.tutor.records.discard_draft(self._key)
        if standing := self.attempt.parts_that_may_stand:
            again = self._begin(fresh_seed(self.tutor))
            again.let_stand(standing)
            self.tutor.records.save_draft(self._key, json.dumps(again.to_data()))
        return bool(takeaway)

    def _draft_name(self) -> str:
        return "by-hand"

    def _begin(self, seed: int, first_edition: bool = False) -> ByHand:
        return ByHand(None if self.mode is Mode.GUIDED else seed, first_edition)

    def _has_work_left(self) -> bool:
        return True  # The takeaway is written after the last answer.
