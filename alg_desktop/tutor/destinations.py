"""The goals on offer, and how far away each is."""

from dataclasses import dataclass

from alg_desktop.course.graph.routes import ancestors
from alg_desktop.course.model import Course, Destination
from alg_desktop.tutor.journey import ConceptState, Tutor

_NEARBY = 4


@dataclass(frozen=True)
class Offer:
    destination: Destination
    total: int  # concepts on its route
    left: int  # those not yet read, mastered or known
    reached: bool

    @property
    def distance(self) -> str:
        if not self.left:
            return "All read; only its problem is left"
        return f"{self.left} of {self.total} concept{'' if self.total == 1 else 's'} left"


def is_reached(tutor: Tutor, goal: str) -> bool:
    return tutor.state(goal) in (ConceptState.MASTERED, ConceptState.KNOWN)


def destination_at(course: Course, goal: str) -> Destination:
    """The author's destination there, or else a bare one named after the concept."""
    named = (each for each in course.destinations if each.goal == goal)
    return next(named, None) or Destination(title=course.concepts_by_id[goal].title, goal=goal)


def offers(tutor: Tutor) -> list[Offer]:
    """The destinations, the course's goal and the learner's. If none is new, concepts nearby."""
    course = tutor.course
    goals = [*(each.goal for each in course.destinations), course.goal, tutor.goal]
    if all(each == tutor.goal or is_reached(tutor, each) for each in goals):
        goals += [each for each in _next_goals(tutor) if each != tutor.goal][:_NEARBY]
    return [_offer(tutor, each) for each in dict.fromkeys(goals)]


def _next_goals(tutor: Tutor) -> list[str]:
    """Concepts still to learn: first what the goal unlocks, then whatever else is ready."""
    course = tutor.course
    unlocked = [edge.end for edge in course.unlocks[tutor.goal]]
    ready = [each for each in course.concepts_by_id if not tutor.missing_prerequisites(each)]
    return [each for each in dict.fromkeys(unlocked + ready) if not tutor.is_done(each)]


def _offer(tutor: Tutor, goal: str) -> Offer:
    route = ancestors(tutor.course, goal) | {goal}
    left = sum(not tutor.is_done(each) for each in route)
    return Offer(destination_at(tutor.course, goal), len(route), left, is_reached(tutor, goal))
