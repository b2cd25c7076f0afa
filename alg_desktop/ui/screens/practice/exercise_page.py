"""Practising one exercise of a concept, again on new numbers until it is mastered."""

from PySide6.QtWidgets import QWidget

from alg_desktop.course.model import Exercise
from alg_desktop.errors import InputError
from alg_desktop.numbers.phrases import counted
from alg_desktop.practice.question import GUESS_LIMIT
from alg_desktop.practice.registry import kind_of
from alg_desktop.practice.write_it import write_it_exercises
from alg_desktop.progress.records import PASSES, Mode
from alg_desktop.tutor import mastery
from alg_desktop.tutor.sittings import Sitting
from alg_desktop.ui.screens.base import Move
from alg_desktop.ui.screens.practice.navigator import Navigator
from alg_desktop.ui.screens.practice.page_parts import GateNote, beside, exercise_heading, heading
from alg_desktop.ui.screens.practice.question_page import QuestionPage
from alg_desktop.ui.widgets.basics import Notice, label
from alg_desktop.ui.widgets.layouts import add


class ExercisePage(QuestionPage):
    def __init__(
        self, navigator: Navigator, concept_id: str, exercise: Exercise, others: QWidget
    ) -> None:
        super().__init__(navigator)
        self._concept_id, self._exercise = concept_id, exercise
        self._is_gate = exercise == mastery.gate_exercise(navigator.course, concept_id)
        self._was_mastered = mastery.gate(self.tutor, concept_id).passed
        try:
            sitting = Sitting(self.tutor, concept_id, exercise, Mode.PRACTICE)
        except InputError as error:
            title = heading(navigator.title(concept_id), "No exercise here")
            self.set_column("No exercise", title, label(str(error), "reading"), others)
            self.offer(navigator.onward(concept_id))
            return
        self._gate = GateNote(navigator, concept_id)
        question = sitting.attempt.question
        title = exercise_heading(navigator.title(concept_id), question.title, question.stars)
        concept = navigator.course.concepts_by_id[concept_id]
        is_read_whole = len(self.tutor.steps(concept_id)) == len(concept.steps)
        if exercise in write_it_exercises(concept) and not is_read_whole:
            add(title, 6, label("It may use steps that only Thorough depth shows.", tone="muted"))
        self._skip: list[Move] = []
        if not (self._was_mastered or self._is_gate):
            add(title, 6, Notice("This one is further practice, and cannot earn mastery."))
            self._skip = [navigator.to_practice("Skip to mastery", concept_id)]
        elif not self._was_mastered and question.guess_chance > GUESS_LIMIT:
            why = "This one cannot earn mastery: it is so short that luck could pass."
            add(title, 6, Notice(why))
            self._skip = [navigator.onward(concept_id)._replace(text="Skip")]
        self.pose(sitting, title, self._gate, others)

    def refresh_moves(self) -> None:
        attempt = self.sitting.attempt
        from_text = kind_of(self.navigator.course, self._concept_id, self._exercise).from_text
        again = Move("New question" if from_text else "New numbers", self._again)
        if self.sitting.second_try is not None:
            again = Move("Redo what you missed", self._again)
        elif attempt.kept and not self.is_over:
            again = Move("Whole question", self._again)
        self._refresh_gate()
        if not self.is_over:
            self.offer(self.check_move, *self._skip, *(self.solution_moves or [again]))
        elif self.sitting.outcome in PASSES:
            self.result.show_message(self._praise(), "good")
            self.navigator.passed.emit()
            then = self.navigator.after_pass(self._concept_id)
            to_code = self.navigator.to_task_left("Now code it", self._concept_id)
            self.offer(then, *to_code, *self.solution_moves, again)
        elif attempt.solved and attempt.question.guess_chance > GUESS_LIMIT:
            self.result.show_message(f"Right. {attempt.why_not_counted}", "good")
            onward = self.navigator.onward if self._is_gate else self.navigator.after_pass
            self.offer(onward(self._concept_id), *self.solution_moves, again)
        else:
            why = attempt.why_not_counted or "This question had already been answered."
            self.result.show_message(f"Right. {why}" if attempt.solved else why)
            self.offer(again, *self.solution_moves)

    def _refresh_gate(self) -> None:
        attempt = self.sitting.attempt
        if mastery.gate(self.tutor, self._concept_id).passed or self._skip:
            self._gate.refresh()
        elif why := attempt.why_not_counted:
            self._gate.refresh(beside("info", "warn", why, "small"))
        else:
            right = sum(map(attempt.is_right, attempt.asked))
            parts = counted(len(attempt.asked), "part")
            standing = f"This question counts: {right} of {parts} right."
            self._gate.refresh(beside("ring-half" if right else "ring", "muted", standing, "small"))

    def _praise(self) -> str:
        if not self._is_gate or self._was_mastered:
            is_second_try = bool(self.sitting.attempt.kept)
            return "Right, at the second try." if is_second_try else "Right, and unaided."
        title = self.navigator.title(self._concept_id)
        when = mastery.next_review(self.tutor, self._concept_id)
        reached = " That was your goal." if self._concept_id == self.tutor.goal else ""
        self.say("Mastered.")
        return f"You have mastered “{title}”.{reached} It comes back for review {when}."

    def _again(self) -> None:
        self.sitting.abandon()
        self.navigator.concept_requested.emit(self._concept_id, self._exercise.key)
