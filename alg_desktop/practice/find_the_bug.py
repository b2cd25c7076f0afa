"""Short listings in which one line makes one of the catalogue's slips. They are never run."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from alg_desktop import paths
from alg_desktop.course.model import Course, Exercise
from alg_desktop.practice import slips
from alg_desktop.practice.question import ChoicePart, Question, Reply

FIND_THE_BUG = "find-the-bug"
_INNOCENT = "That line does its own job rightly."


@dataclass(frozen=True)
class BuggyListing:
    concept: str
    goal: str
    signature: str
    lines: Sequence[str]
    bugs: Mapping[str, str]  # by slip, the line that makes it

    def place_of(self, slip_id: str) -> int:
        return list(map(_name_set, self.lines)).index(_name_set(self.bugs[slip_id]))

    def lines_with(self, slip_id: str) -> list[str]:
        place = self.place_of(slip_id)
        return [*self.lines[:place], self.bugs[slip_id], *self.lines[place + 1 :]]


@cache
def listings() -> Mapping[str, BuggyListing]:
    entries = tomllib.loads(paths.resource("bugs.toml").read_text(encoding="utf-8"))
    return {name: BuggyListing(**entry) for name, entry in entries.items()}


def bug_exercises(course: Course, concept_id: str) -> list[Exercise]:
    """None for a course whose ids mean other things than the built-in one's."""
    return [
        Exercise(kind=FIND_THE_BUG, parameters={"listing": name, "slip": slip_id})
        for name, listing in listings().items()
        if course.match_by_id and listing.concept == concept_id
        for slip_id in listing.bugs
    ]


def bug_question(exercise: Exercise, seed: int) -> Question:
    listing = listings()[str(exercise.parameters["listing"])]
    slip = slips.slip(str(exercise.parameters["slip"]))
    lines, place = listing.lines_with(slip.id), listing.place_of(slip.id)
    mending = f"**{slip.name}.** {slip.why}\n\nIt should read `{listing.lines[place]}`."
    part = ChoicePart(
        prompt=f"Which line of `f({listing.signature.partition('(')[2]}` is wrong?",
        hint="Say what each name should hold, and then read what its line gives it.",
        solution=f"`{lines[place]}` is wrong. {mending}",
        explanation=mending,
        options=tuple(f"`{line}`" for line in lines),
        answer=place,
        replies=tuple(Reply("" if n == place else _INNOCENT) for n in range(len(lines))),
    )
    helper = " `softmax` works along each row, and is right." * ("softmax(" in "".join(lines))
    prompt = f"One line of this NumPy function is wrong. {listing.goal}{helper}"
    return Question(
        prompt,
        (),
        (part,),
        title="Find the bug",
        exercise=exercise,
        concept=listing.concept,
        seed=seed,
    )


def _name_set(line: str) -> str:
    return "return" if line.startswith("return ") else line.partition(" = ")[0]
