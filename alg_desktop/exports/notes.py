"""A course as linked notes: a start page, a note for each concept and source, and references."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from alg_desktop.course.model import Concept, Course
from alg_desktop.course.reference import escape
from alg_desktop.course.sources.display import source_markdown
from alg_desktop.exports import credit
from alg_desktop.exports.names import Names
from alg_desktop.exports.pages import Pages, concept_link, credits_page, link, source_target
from alg_desktop.exports.text import Heading, Part

_START = "Start here"


class VaultNote(NamedTuple):
    target: str  # what links call it
    path: str  # without a suffix; its last part is unique among all the notes
    title: str
    parts: Sequence[Part]
    tags: Sequence[str] = ()


def linked_notes(course: Course) -> list[VaultNote]:
    pages, names = Pages(course), Names()
    references = pages.references() | {"Credits": credits_page(course)}
    start = [course.description, *pages.table_of_contents(), Heading(2, "Look it up")]
    start.append("\n".join(f"- {link(title, f'/{title}')}" for title in references))
    start.append(escape(credit.course_credit(course)))
    notes = [VaultNote(f"/{_START}", names.take(_START), course.title, start)]
    for title, parts in references.items():
        notes.append(VaultNote(f"/{title}", names.take(title), title, parts))
    following = {first.id: second for first, second in pairwise(pages.route)}
    for concept in pages.concepts:
        parts = [*pages.lesson(concept, 2), *_footer(course, concept, following.get(concept.id))]
        path = f"Concepts/{names.take(concept.title)}"
        notes.append(VaultNote(concept.id, path, concept.title, parts, concept.tags))
    for source in course.sources:
        if source.kind != "textbook":
            parts = [credit.source_markdown_credit(source), source_markdown(source.text)]
            path = f"Sources/{names.take(source.title)}"
            notes.append(VaultNote(source_target(source.id), path, source.title, parts))
    return notes


def _footer(course: Course, concept: Concept, following: Concept | None) -> Iterator[Part]:
    yield Heading(2, "Where next")
    if following:
        yield f"Next on the route: {concept_link(following)}"
    yield f"Back to {link(_START, f'/{_START}')}"
    # Notes get copied out one at a time, so each carries its own credit.
    yield Heading(2, "Credit")
    yield escape(credit.course_credit(course))
    cited = credit.cited_sources(course, [concept])
    yield "\n".join(f"- {credit.source_markdown_credit(source)}" for source in cited)
