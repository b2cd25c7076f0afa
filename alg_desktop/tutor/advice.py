"""What to do today: the review queue, slips that keep coming back, and the next step."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import timedelta
from enum import Enum
from functools import cache

from alg_desktop.practice import slips
from alg_desktop.progress.clock import end_of_day, start_of_day
from alg_desktop.tutor.journey import ConceptState, Tutor
from alg_desktop.tutor.review_plan import missed_for_today

DAILY_REVIEWS = 8  # each takes a few minutes, and a wall of them after a holiday puts people off
REPEATS = 2
SLIP_MEMORY = timedelta(days=30)


@dataclass(frozen=True)
class FrequentSlip:
    slip: str
    times: int  # the number of questions in which it was made
    concept: str  # where to go back to


class Recommended(Enum):
    REVIEW = "review"
    GO_BACK = "go back"
    PRACTISE = "practise"
    READ = "read"
    REST = "rest"  # the whole route is mastered or known


@dataclass(frozen=True)
class Advice:
    action: Recommended
    concept: str = ""
    slip: FrequentSlip | None = None  # the one that has come back most often, whatever the action


def reviewed_today(tutor: Tutor) -> set[str]:
    now = tutor.clock()
    return tutor.records.reviewed(start_of_day(now), end_of_day(now))


def daily_queue(tutor: Tutor) -> list[str]:
    """What is left of today's share, the longest overdue first."""
    due = tutor.due()
    return due and due[: max(0, DAILY_REVIEWS - len(reviewed_today(tutor)))]


def frequent_slips(tutor: Tutor) -> list[FrequentSlip]:
    """The most frequent first."""
    made = tutor.records.slips_made()
    return _tally((slip, numbers, concept) for (slip, concept), numbers in made.items())


def repeated_slips(tutor: Tutor) -> list[FrequentSlip]:
    """Slips made again lately, and since the concept behind them was last passed."""
    now = tutor.clock()
    made = tutor.records.slips_made((now - SLIP_MEMORY).timestamp(), end_of_day(now))
    last_pass = cache(tutor.records.last_pass)
    unmended = []
    for (slip, concept), numbers in made.items():
        if behind := slips.prerequisite(tutor.course, slip, concept):
            unmended.append((slip, [each for each in numbers if each > last_pass(behind)], behind))
    return [each for each in _tally(unmended) if each.times >= REPEATS]


def _tally(made: Iterable[tuple[str, list[int], str]]) -> list[FrequentSlip]:
    """Adds up each slip's attempts. Its concept is the one that goes with the latest."""
    times: Counter[str] = Counter()
    concepts = {}
    for slip, numbers, concept in sorted((m for m in made if m[1]), key=lambda m: max(m[1])):
        times[slip] += len(numbers)
        concepts[slip] = concept
    return [FrequentSlip(slip, count, concepts[slip]) for slip, count in times.most_common()]


def advise(tutor: Tutor) -> Advice:
    slip = next(iter(repeated_slips(tutor)), None)
    if queue := daily_queue(tutor):
        return Advice(Recommended.REVIEW, queue[0], slip)
    if missed := missed_for_today(tutor):
        return Advice(Recommended.REVIEW, missed[0].concept, slip)
    if slip is not None:
        return Advice(Recommended.GO_BACK, slip.concept, slip)
    states = tutor.states()
    if read := [each for each in tutor.route() if states[each] is ConceptState.READ]:
        return Advice(Recommended.PRACTISE, read[0])
    lesson = tutor.next_concept()
    return Advice(Recommended.REST) if lesson is None else Advice(Recommended.READ, lesson)
