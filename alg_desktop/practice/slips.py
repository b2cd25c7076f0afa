"""The catalogue of slips, and where in a course to reread for each."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache

from alg_desktop import paths
from alg_desktop.course.graph import routes
from alg_desktop.course.model import Concept, Course


@dataclass(frozen=True)
class Slip:
    id: str
    name: str  # plain
    why: str  # Markdown: why it is wrong
    concept: str  # in the built-in course
    prerequisite: str  # the concept to go back to when the slip keeps happening
    step: str = "statement"
    convention: bool = False  # not a mistake, but another valid way

    @property
    def plain_why(self) -> str:
        """For a terminal: the little LaTeX that the catalogue uses, spelt out."""
        text = re.sub(r"\\mathbf\{(\w)\}", r"\1", self.why).replace("\\times", "x")
        text = re.sub(r"\\sqrt\{(\w+)\}", r"sqrt(\1)", text).replace("\\top", "T")
        return re.sub(r"[$`\\]", "", text.replace("\\infty", "inf"))


@dataclass(frozen=True)
class LessonPlace:
    concept: str
    step: str


@cache
def catalogue() -> Mapping[str, Slip]:
    by_concept = tomllib.loads(paths.resource("slips.toml").read_text(encoding="utf-8"))
    return {
        slip_id: Slip(slip_id, concept=concept, prerequisite=entry.pop("behind", concept), **entry)
        for concept, entries in by_concept.items()
        for slip_id, entry in entries.items()
    }


def known_in(course: Course) -> Mapping[str, Slip]:
    """The catalogue, and over it the course's own slips."""
    own = {
        each.id: Slip(each.id, each.name, each.why, concept.id, concept.id)
        for concept in course.concepts
        for each in concept.slips
    }
    return {**catalogue(), **own}


def slip(slip_id: str, course: Course | None = None) -> Slip:
    """Never fails: saved progress may name a slip from another version."""
    stranger = Slip(slip_id, slip_id.replace("-", " ").capitalize(), "", "", "")
    return (known_in(course) if course else catalogue()).get(slip_id, stranger)


def reread(course: Course, slip_id: str, practising: str | None = None) -> LessonPlace | None:
    """A step that claims the slip, else the catalogue's, else one of the concept in hand."""
    known = _as_placed_in(course, slip_id)
    concepts = course.concepts_by_id
    for concept in sorted(
        course.concepts, key=lambda c: (c.id != practising, c.id != known.concept)
    ):
        for step in concept.steps:
            if slip_id in step.slips:
                return LessonPlace(concept.id, step.id)
    for concept_id in (known.concept, practising, known.prerequisite):
        if concept_id in concepts and concepts[concept_id].steps:
            return LessonPlace(concept_id, _best_step(concepts[concept_id], known.step))
    return None


def prerequisite(course: Course, slip_id: str, practising: str | None = None) -> str | None:
    """The concept of this course to go back to when the slip keeps happening."""
    known = _as_placed_in(course, slip_id)
    for concept_id in (known.prerequisite, known.concept):
        if concept_id in course.concepts_by_id:
            if practising is not None and _claims(course, practising, slip_id):
                # The same slip turns up in unrelated concepts, and then each is its own remedy.
                behind = routes.ancestors(course, practising)
                return concept_id if concept_id in behind else practising
            return concept_id
    needs = course.needs.get(practising or "")
    return needs[0].start if needs else None


def _as_placed_in(course: Course, slip_id: str) -> Slip:
    """The catalogue names the built-in course's concepts, whose ids may mean other things here."""
    known = slip(slip_id, course)
    is_placed = course.match_by_id or (known.concept and known is not catalogue().get(slip_id))
    return known if is_placed else replace(known, concept="", prerequisite="")


def _claims(course: Course, concept_id: str, slip_id: str) -> bool:
    concept = course.concepts_by_id.get(concept_id)
    return concept is not None and any(slip_id in step.slips for step in concept.steps)


def _best_step(concept: Concept, wanted: str) -> str:
    ids = [step.id for step in concept.steps]
    return next((each for each in (wanted, "statement", "example") if each in ids), ids[0])
