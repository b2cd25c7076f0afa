"""What earns mastery, and what each answer does to the review schedule."""

import json
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from alg_desktop.course.model import Course, Exercise
from alg_desktop.practice.authored import question_exercises
from alg_desktop.practice.registry import BY_HAND, KINDS, exercises_for, kind_of
from alg_desktop.progress.clock import start_of_day
from alg_desktop.progress.records import PASSES, AttemptRecord, Mode, Outcome
from alg_desktop.tutor.journey import Tutor

CODE = "code/"  # with a task's id, the kind of its attempts and the key of its draft
BUILD_A_GPT = "build-a-gpt"  # the concept whose gate also takes a training run
_SEEDS_DRAWN = "seeds-drawn"


@dataclass(frozen=True)
class Gate:
    """Plain words for the screen."""

    passed: bool
    standing: str
    needs: str


def gate_exercise(course: Course, concept_id: str) -> Exercise:
    """The one exercise that masters a concept. Its others are further practice."""
    return exercises_for(course, concept_id)[0]


def is_gpt_gate_left(tutor: Tutor) -> bool:
    """Whether the course has the gate that takes a run, and it is still to be passed."""
    has_it = tutor.course.match_by_id and BUILD_A_GPT in tutor.course.concepts_by_id
    return has_it and tutor.record(BUILD_A_GPT).mastered_at is None


def awaits_run(tutor: Tutor, concept_id: str) -> bool:
    """Whether its gate stays shut until the learner's own code has beaten the bigram."""
    if concept_id != BUILD_A_GPT or not is_gpt_gate_left(tutor):
        return False
    from alg_desktop.tutor import own_run  # It loads the trainer, which no other gate needs.

    return not own_run.standing().passed


def draft_name(exercise: Exercise) -> str:
    """By what is asked and not by id, so that giving the exercise an id keeps the draft."""
    return f"{exercise.kind}/{json.dumps(exercise.parameters, sort_keys=True)}"


def exercise_to_review(tutor: Tutor, concept_id: str) -> Exercise:
    """The concept's review questions in turn, or its gate if it has none."""
    # A review that was begun is finished first, though the course has since gained questions.
    for each in exercises_for(tutor.course, concept_id):
        if tutor.records.draft(f"{Mode.REVIEW}/{concept_id}/{draft_name(each)}") is not None:
            return each
    own = question_exercises(tutor.course.concepts_by_id[concept_id], "review")
    if not own:
        return gate_exercise(tutor.course, concept_id)
    reviews = (each for each in tutor.records.attempts(concept_id) if each.mode is Mode.REVIEW)
    return own[sum(each.outcome is not Outcome.MISSED for each in reviews) % len(own)]


def gate(tutor: Tutor, concept_id: str) -> Gate:
    record = tutor.record(concept_id)
    if record.mastered_at is not None:
        when = next_review(tutor, concept_id)
        return Gate(True, "Mastered", f"Next review: {when}." if when else "")
    if awaits_run(tutor, concept_id):
        needs = "Train a GPT with your own code until it beats the bigram, and then judge a run."
        return Gate(False, "Not mastered yet", needs)
    kind = kind_of(tutor.course, concept_id, gate_exercise(tutor.course, concept_id))
    if kind.name == BY_HAND:
        needs = "Do both of these on fresh numbers, before the hints reach an answer."
    else:
        fresh = "a fresh question" if kind.from_text else "fresh numbers"
        needs = (
            f"Get every part of “{kind.title}” right on {fresh}, without the solution. "
            "You may correct each typed part once; a choice must be right first time."
        )
    return Gate(False, "Not mastered yet", needs)


def next_review(tutor: Tutor, concept_id: str) -> str | None:
    """In words, such as tomorrow or in 5 days. None for a concept with no schedule."""
    if (due_at := tutor.record(concept_id).due_at) is None:
        return None
    now = tutor.clock()
    days = (datetime.fromtimestamp(due_at, now.tzinfo).date() - now.date()).days
    return "today" if days <= 0 else "tomorrow" if days == 1 else f"in {days} days"


def fresh_seed(tutor: Tutor) -> int:
    """A seed that this profile has not used. The count is app-wide, so it outlives a reset."""
    drawn = int(tutor.store.setting(_SEEDS_DRAWN, 0)) + 1
    tutor.store.set_setting(_SEEDS_DRAWN, drawn)
    return zlib.crc32(drawn.to_bytes(4))  # No two counts give the same checksum.


def record_answer(
    tutor: Tutor,
    concept_id: str,
    kind: str,
    seed: int,
    mode: Mode,
    outcome: Outcome,
    slips: Sequence[str] = (),
    exercise_key: str = "",
) -> Outcome:
    """Save a marked answer with its consequences. Returns the outcome as it was counted."""
    # A page that was left open can hold a question that has since been answered.
    if outcome in PASSES and tutor.records.has_ended(concept_id, kind, seed):
        outcome = Outcome.HELPED
    attempt = AttemptRecord(
        concept_id, kind, seed, mode, outcome, tuple(slips), tutor.now(), exercise_key
    )
    if outcome is Outcome.CLEAN and _follows_a_miss(tutor, attempt):
        attempt = replace(attempt, outcome=Outcome.SOLVED)
    tutor.add_attempt(attempt, **_consequences(tutor, attempt))
    return attempt.outcome


def _follows_a_miss(tutor: Tutor, attempt: AttemptRecord) -> bool:
    """Whether an earlier question for this same mastery or review went wrong.

    Otherwise, failing and starting afresh would earn a longer gap than correcting one mistake.
    """
    record = tutor.record(attempt.concept)
    if record.mastered_at is None:
        since = 0.0
    elif record.due_at is not None and attempt.concept in tutor.due():
        since = start_of_day(datetime.fromtimestamp(record.due_at, tutor.clock().tzinfo))
    else:
        return False
    return tutor.is_at_gate(attempt) and any(
        each.at >= since and each.outcome not in PASSES and tutor.is_at_gate(each)
        for each in tutor.records.attempts(attempt.concept)
    )


def _consequences(tutor: Tutor, attempt: AttemptRecord) -> dict[str, object]:
    """The columns of its concept that the attempt changes."""
    if not tutor.settles_gate(attempt) or awaits_run(tutor, attempt.concept):
        return {}
    record = tutor.record(attempt.concept)
    mastering = record.mastered_at is None and attempt.outcome in PASSES
    if not (mastering or attempt.concept in tutor.due()):
        return {}  # Extra practice between reviews neither hastens nor delays the next one.
    from alg_desktop.progress.review import reschedule

    schedule = reschedule(record.card, attempt.outcome, tutor.clock())
    mastered_at = record.mastered_at or attempt.at
    return {"mastered_at": mastered_at, "card": schedule.card, "due_at": schedule.due_at}


def stars_earned(tutor: Tutor) -> dict[str, int]:
    """For each concept: one star for its idea, two for a derivation, three for code."""
    earned: dict[str, int] = {}
    for each in tutor.records.results():
        if each.is_unaided_pass:
            stars = KINDS[each.kind].stars if each.kind in KINDS else 1
            stars = 3 if each.kind.startswith(CODE) else stars
            earned[each.concept] = max(stars, earned.get(each.concept, 0))
    return earned
