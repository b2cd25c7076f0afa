"""When to see a concept again, by the FSRS model of forgetting."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cache

from fsrs import Card, Rating, Scheduler

from alg_desktop.progress.clock import end_of_day
from alg_desktop.progress.records import PASSES, AttemptRecord, Outcome

_RATINGS = {Outcome.CLEAN: Rating.Good, Outcome.SOLVED: Rating.Hard}


@dataclass(frozen=True)
class Schedule:
    card: str | None
    due_at: float


@cache
def _scheduler() -> Scheduler:
    # An exercise takes minutes, so there are no same-day steps. Without fuzz, dates are repeatable.
    return Scheduler(learning_steps=(), relearning_steps=(), enable_fuzzing=False)


def reschedule(card: str | None, outcome: Outcome, now: datetime) -> Schedule:
    """The schedule after one exercise. `card` is None for a concept just mastered."""
    # Kept clear of midnight, so that a change to or from summer time cannot change the date.
    moment = now.replace(hour=min(max(now.hour, 2), 21)).astimezone(UTC)
    before = _stored(card) or Card(card_id=0, due=moment)
    if before.last_review is not None:
        # fsrs counts whole periods of 24 hours, but reviews fall due by the calendar.
        days = (now.date() - before.last_review.astimezone(now.tzinfo).date()).days
        before.last_review = moment - timedelta(days=max(days, 0))
    after, _ = _scheduler().review_card(before, _RATINGS.get(outcome, Rating.Again), moment)
    return Schedule(after.to_json(), after.due.timestamp())


def replay(attempts: Iterable[AttemptRecord], now: datetime) -> Schedule:
    """The schedule that these attempts at a gate lead to. With no pass, the review is today."""
    schedule = None
    for each in attempts:
        then = datetime.fromtimestamp(each.at, now.tzinfo)
        if schedule is None and each.outcome in PASSES:
            schedule = reschedule(None, each.outcome, then)
        elif schedule is not None and schedule.due_at < end_of_day(then):
            schedule = reschedule(schedule.card, each.outcome, then)
    return schedule or Schedule(None, now.timestamp())


def _stored(card: str | None) -> Card | None:
    try:
        return None if card is None else Card.from_json(card)
    except (ValueError, KeyError, TypeError):
        return None  # An unreadable schedule starts again, which only brings a review forward.
