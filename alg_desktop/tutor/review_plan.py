"""What a review asks, and in what order."""

import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest

from alg_desktop.course.model import Exercise, Misconception
from alg_desktop.course.text.markup import every_question
from alg_desktop.practice.authored import AUTHORED, question_exercise, stands_alone
from alg_desktop.practice.find_the_bug import bug_exercises
from alg_desktop.progress.clock import start_of_day
from alg_desktop.progress.records import AttemptRecord, Mode, Outcome
from alg_desktop.tutor.journey import Tutor
from alg_desktop.tutor.mastery import exercise_to_review, fresh_seed, record_answer
from alg_desktop.tutor.missed_questions import concepts_with_misses, missed_questions
from alg_desktop.tutor.sittings import QuickSitting, Sitting

WHY = "why"
DAILY_MISSED_QUESTIONS = 4


@dataclass(frozen=True)
class ReviewItem:
    concept: str
    exercise: Exercise
    is_quick: bool = True  # if not, it is the one that sets the concept's next review

    def sit(self, tutor: Tutor) -> Sitting:
        """Not for a why-question, which the learner judges."""
        if self.is_quick:
            return QuickSitting(tutor, self.concept, self.exercise, Mode.QUICK)
        return Sitting(tutor, self.concept, self.exercise, Mode.REVIEW)


def review_plan(tutor: Tutor, concept_ids: Sequence[str]) -> list[ReviewItem]:
    """A problem and a short question for each concept, and some missed lesson questions."""
    items = [ReviewItem(each, exercise_to_review(tutor, each), False) for each in concept_ids]
    items += filter(None, (_short_question(tutor, each) for each in concept_ids))
    return _mixed(tutor, items + missed_for_today(tutor))


def missed_for_today(tutor: Tutor) -> list[ReviewItem]:
    """From lessons last opened before today, the longest waiting first."""
    morning = start_of_day(tutor.clock())
    waiting: list[tuple[float, ReviewItem]] = []
    for concept_id in concepts_with_misses(tutor):
        if (tutor.record(concept_id).visited_at or 0) >= morning:
            continue
        latest, missed = _latest_quick(tutor, concept_id), missed_questions(tutor, concept_id)
        for block, _ in every_question(tutor.course.concepts_by_id[concept_id]):
            if block.id in missed and stands_alone(block):
                item = ReviewItem(concept_id, question_exercise(block.id))
                last = latest.get(item.exercise.key)
                if last is None or last.at < morning:
                    waiting.append((last.at if last else 0, item))
    asked_today = tutor.records.count_ended(Mode.QUICK, AUTHORED, morning) if waiting else 0
    waiting.sort(key=lambda pair: pair[0])
    return [item for _, item in waiting[: max(0, DAILY_MISSED_QUESTIONS - asked_today)]]


def misconception(tutor: Tutor, item: ReviewItem) -> Misconception:
    claims = _misconceptions(tutor, item.concept)
    return next(each for each in claims if _why_exercise(each) == item.exercise)


def record_why(tutor: Tutor, item: ReviewItem, had_it: bool) -> None:
    outcome, key = Outcome.CLEAN if had_it else Outcome.SHOWN, item.exercise.key
    record_answer(tutor, item.concept, WHY, fresh_seed(tutor), Mode.QUICK, outcome, (), key)


def _short_question(tutor: Tutor, concept_id: str) -> ReviewItem | None:
    """One that was missed last time, else bugs and whys in turn. None if today has had one."""
    whys = map(_why_exercise, _misconceptions(tutor, concept_id))
    pairs = zip_longest(bug_exercises(tutor.course, concept_id), whys)
    offered = [each for each in chain.from_iterable(pairs) if each is not None]
    latest = _latest_quick(tutor, concept_id)
    asked = {each.key: latest[each.key] for each in offered if each.key in latest}
    if not offered or any(each.at >= start_of_day(tutor.clock()) for each in asked.values()):
        return None

    def urgency(exercise: Exercise) -> tuple[int, float]:
        if (last := asked.get(exercise.key)) is None:
            return 1, 0
        return 2 if last.outcome is Outcome.CLEAN else 0, last.at

    return ReviewItem(concept_id, min(offered, key=urgency))


def _mixed(tutor: Tutor, items: list[ReviewItem]) -> list[ReviewItem]:
    """Shuffled by the date, with a concept never twice running where that can be avoided."""
    today = tutor.clock().date()
    left = sorted(items, key=lambda i: zlib.crc32(f"{i.concept}{today}{i.exercise.key}".encode()))
    chapter = {each.concept: tutor.course.concepts_by_id[each.concept].chapter for each in items}
    order: list[ReviewItem] = []
    while left:
        counts = Counter(each.concept for each in left)
        last = order[-1].concept if order else ""
        others = [each for each in left if each.concept != last] or left
        # A concept with over half of what is left must go now, or it would end up in a run.
        pressing = [each for each in others if 2 * counts[each.concept] > len(left)]
        afar = [each for each in others if chapter[each.concept] != chapter.get(last)]
        order.append((pressing or afar or others)[0])
        left.remove(order[-1])
    return order


def _misconceptions(tutor: Tutor, concept_id: str) -> Sequence[Misconception]:
    card = tutor.course.concepts_by_id[concept_id].teach
    return card.misconceptions if card else ()


def _why_exercise(wrong: Misconception) -> Exercise:
    return Exercise(kind=WHY, parameters={"claim": zlib.crc32(wrong.claim.encode())})


def _latest_quick(tutor: Tutor, concept_id: str) -> dict[str, AttemptRecord]:
    """How each short question last ended, by its exercise's key."""
    quick = (each for each in tutor.records.attempts(concept_id) if each.mode is Mode.QUICK)
    return {each.exercise_key: each for each in quick if each.outcome is not Outcome.MISSED}
