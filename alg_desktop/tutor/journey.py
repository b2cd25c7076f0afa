"""Where the learner stands in a course, and where to go next."""

from collections.abc import Iterable
from dataclasses import replace
from enum import Enum
from functools import cached_property
from typing import Literal, TypeAlias

from alg_desktop.course.graph import routes
from alg_desktop.course.model import Course, Step
from alg_desktop.errors import InputError
from alg_desktop.progress.clock import CLOCK_ALLOWANCE, Clock, end_of_day, local_now
from alg_desktop.progress.editions import recognise
from alg_desktop.progress.records import (
    COUNTED_MODES,
    AttemptRecord,
    ConceptRecord,
    CourseRecords,
    Mode,
    Outcome,
)
from alg_desktop.progress.store import ProgressStore

Depth: TypeAlias = Literal["quick", "thorough"]
_UNTOUCHED = ConceptRecord()


class ConceptState(Enum):
    NOT_READY = "not ready"
    READY = "ready"
    IN_PROGRESS = "in progress"
    READ = "read"
    MASTERED = "mastered"
    KNOWN = "known"


class Tutor:
    """Every change is saved before its method returns; reading needs no disk."""

    def __init__(self, course: Course, store: ProgressStore, clock: Clock = local_now) -> None:
        self.course = course
        self.store = store
        self.clock = clock
        self.records = CourseRecords(store, course.id)
        self._orders: dict[str, list[str]] = {}
        self.refresh()

    def refresh(self) -> None:
        """Read everything again, such as after a restore."""
        self.records.course_id = recognise(self.store, self.course)
        self._states: dict[str, ConceptState] | None = None
        concepts = self.course.concepts_by_id
        stored = self.records.concepts()
        self._progress = {
            each: self._corrected(each, record)
            for each, record in stored.items()
            if each in concepts
        }
        goal = self.records.setting("goal")
        self.goal: str = goal if goal in concepts else self.course.goal
        self.depth: Depth = "thorough" if self.records.setting("depth") == "thorough" else "quick"

    def set_goal(self, concept_id: str) -> None:
        self._require(concept_id)
        self.records.set_setting("goal", concept_id)
        self.goal = concept_id

    def set_depth(self, depth: Depth) -> None:
        self.records.set_setting("depth", depth)
        self.depth = depth

    def record(self, concept_id: str) -> ConceptRecord:
        return self._progress.get(concept_id, _UNTOUCHED)

    def state(self, concept_id: str) -> ConceptState:
        if (record := self._progress.get(concept_id)) is not None:
            if record.mastered_at is not None:
                return ConceptState.MASTERED
            if record.known_by is not None:
                return ConceptState.KNOWN
            if record.read_at is not None:
                return ConceptState.READ
            if record.visited_at is not None:
                return ConceptState.IN_PROGRESS
        ready = all(self.is_done(edge.start) for edge in self.course.needs[concept_id])
        return ConceptState.READY if ready else ConceptState.NOT_READY

    def states(self) -> dict[str, ConceptState]:
        if self._states is None:  # Each screen asks, and a course can have thousands of concepts.
            self._states = {each: self.state(each) for each in self.course.concepts_by_id}
        return dict(self._states)

    @cached_property
    def learning_order(self) -> tuple[str, ...]:
        return tuple(routes.learning_order(self.course))

    def is_done(self, concept_id: str) -> bool:
        """Read, mastered or known: enough to build on."""
        record = self.record(concept_id)
        return (record.read_at, record.mastered_at, record.known_by) != (None, None, None)

    def set_known(self, concept_id: str, known: bool) -> None:
        self._update([concept_id], known_by="learner" if known else None)

    def credit(self, concept_ids: Iterable[str]) -> None:
        """Count these as known on the word of the placement check."""
        self._update(list(concept_ids), known_by="placement")

    def due(self) -> list[str]:
        """Today's reviews, the longest overdue first."""
        tonight = end_of_day(self.clock())
        dates = ((record.due_at, each) for each, record in self._progress.items())
        return [each for _, each in sorted(d for d in dates if d[0] is not None and d[0] < tonight)]

    def full_route(self) -> list[str]:
        """The route to the goal, known concepts included."""
        if self.goal not in self._orders:
            self._orders[self.goal] = routes.route(self.course, self.goal)
        return list(self._orders[self.goal])

    def route(self) -> list[str]:
        states = self.states()
        return [each for each in self.full_route() if states[each] is not ConceptState.KNOWN]

    def next_concept(self, after: str | None = None) -> str | None:
        """The first concept on the route that is ready to do; those beyond `after` come first."""
        order = self.full_route()
        if after in order:
            position = order.index(after)
            order = order[position + 1 :] + order[:position]
        waiting = (each for each in order if not self.is_done(each))
        return next((each for each in waiting if not self.missing_prerequisites(each)), None)

    def missing_prerequisites(self, concept_id: str) -> list[str]:
        """The direct prerequisites that are not yet read, mastered or known.

        A mastered concept misses none, even if the course has since put a lesson before it.
        """
        if self.state(concept_id) is ConceptState.MASTERED:
            return []
        needs = self.course.needs[concept_id]
        return [edge.start for edge in needs if not self.is_done(edge.start)]

    def steps(self, concept_id: str) -> tuple[Step, ...]:
        steps = self.course.concepts_by_id[concept_id].steps
        core = tuple(step for step in steps if step.tier == "core")
        return core if self.depth == "quick" and core else steps

    def place(self, concept_id: str) -> str:
        """The step to open: the last one visited, or the nearest before it that still shows."""
        record = self.record(concept_id)
        every = [step.id for step in self.course.concepts_by_id[concept_id].steps]
        shown = [step.id for step in self.steps(concept_id)]
        index = every.index(record.step) if record.step in every else record.step_index or 0
        return next((each for each in reversed(every[: index + 1]) if each in shown), shown[0])

    def visit(self, concept_id: str, step_id: str) -> None:
        self._require(concept_id)
        every = [step.id for step in self.course.concepts_by_id[concept_id].steps]
        # A step of an alternate explanation counts as a visit, and leaves the place as it was.
        place = {"step": step_id, "step_index": every.index(step_id)} if step_id in every else {}
        # Later than every earlier visit, even if the clock has been put back.
        latest = self.record(self.last_concept or concept_id).visited_at or 0
        self._update([concept_id], visited_at=max(self.now(), latest + 1e-3), **place)

    def finish_reading(self, concept_id: str) -> None:
        if self.record(concept_id).read_at is None:
            self._update([concept_id], read_at=self.now())

    def settles_gate(self, attempt: AttemptRecord) -> bool:
        """Whether the attempt ends a question of its concept's first exercise, and may count."""
        return attempt.outcome is not Outcome.MISSED and self.is_at_gate(attempt)

    def is_at_gate(self, attempt: AttemptRecord) -> bool:
        from alg_desktop.practice.authored import question_exercises
        from alg_desktop.practice.registry import exercises_for, find_exercise

        exercises = exercises_for(self.course, attempt.concept)
        found = find_exercise(exercises, attempt.kind, attempt.exercise_key)
        at_gate = found == exercises[0]
        # A review asks a review question, or what was the gate when that review was begun.
        if attempt.mode is Mode.REVIEW:
            reviews = question_exercises(self.course.concepts_by_id[attempt.concept], "review")
            at_gate = found is not None or any(each.key == attempt.exercise_key for each in reviews)
        return at_gate and attempt.mode in COUNTED_MODES

    def add_attempt(self, attempt: AttemptRecord, **columns: object) -> None:
        self.records.add_attempt(attempt, **columns)
        self._reread(attempt.concept)

    @property
    def last_concept(self) -> str | None:
        visits = [(r.visited_at, each) for each, r in self._progress.items() if r.visited_at]
        return max(visits)[1] if visits else None

    @property
    def is_new_learner(self) -> bool:
        return not self._progress

    def now(self) -> float:
        return self.clock().timestamp()

    def _update(self, concept_ids: list[str], **columns: object) -> None:
        for each in concept_ids:
            self._require(each)
        self.records.update(concept_ids, **columns)
        for each in concept_ids:
            self._reread(each)

    def _reread(self, concept_id: str) -> None:
        self._states = None
        self._progress[concept_id] = self._corrected(concept_id, self.records.concept(concept_id))

    def _corrected(self, concept_id: str, record: ConceptRecord) -> ConceptRecord:
        """The record, less any review that was made while the clock was ahead.

        Nothing is written, because it may be the present time that is wrong.
        """
        latest = self.now() + CLOCK_ALLOWANCE
        if record.reviewed_at <= latest:
            return record
        from alg_desktop.progress.review import replay

        trusted: list[AttemptRecord] = []
        for each in reversed(self.records.attempts(concept_id)):
            if each.at <= latest:
                trusted.append(each)
                latest = min(latest, each.at + CLOCK_ALLOWANCE)
        schedule = replay(filter(self.settles_gate, reversed(trusted)), self.clock())
        return replace(record, card=schedule.card, due_at=schedule.due_at)

    def _require(self, concept_id: str) -> None:
        if concept_id not in self.course.concepts_by_id:
            raise InputError(f"The course has no concept with the id {concept_id}.")
