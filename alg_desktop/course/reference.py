"""The glossary, the notation page and the formula sheet, gathered from a course's concepts."""

import re
from collections.abc import Callable, Iterator
from itertools import groupby
from typing import TypeAlias

from alg_desktop.course.graph.routes import learning_order
from alg_desktop.course.model import Concept, Course, Symbol, TeachCard, Term
from alg_desktop.course.text import markup

Link: TypeAlias = Callable[[Concept], str]
_ESCAPES = str.maketrans({mark: f"\\{mark}" for mark in "\\`*_[]<>$|&#"})
_ROWS_IN_A_TABLE = 60  # A long page is shown in parts, and can be cut only between tables.


def escape(plain: str) -> str:
    """Plain text, such as a title, as Markdown that shows it unchanged."""
    return " ".join(plain.split()).translate(_ESCAPES)


def concept_link(concept: Concept) -> str:
    """A link to `#id`, which the window opens as that concept."""
    return f"[{escape(concept.title)}](<#{re.sub('[<>]', '', concept.id)}>)"


def reading_order(course: Course) -> list[Concept]:
    """Chapter by chapter, each in learning order.

    The chapters come as the author listed the concepts, or if those are merely sorted by id,
    the shallowest first.
    """
    concepts = [course.concepts_by_id[each] for each in learning_order(course)]
    if list(course.concepts_by_id) != sorted(course.concepts_by_id):
        chapters = dict.fromkeys(concept.chapter for concept in course.concepts)
        listed = {chapter: number for number, chapter in enumerate(chapters)}
        return sorted(concepts, key=lambda concept: listed[concept.chapter])
    depth: dict[str, int] = {}
    depths: dict[str, list[int]] = {}
    for concept in concepts:
        depth[concept.id] = 1 + max((depth[e.start] for e in course.needs[concept.id]), default=0)
        depths.setdefault(concept.chapter, []).append(depth[concept.id])
    rank = {chapter: sum(found) / len(found) for chapter, found in depths.items()}
    return sorted(concepts, key=lambda concept: (rank[concept.chapter], concept.chapter))


def glossary(course: Course, query: str = "") -> list[tuple[Term, Concept]]:
    """In alphabetical order. A course that defines no terms offers its concepts' summaries."""
    concepts = reading_order(course)
    entries = [(term, concept) for concept in concepts for term in concept.terms] or [
        (Term(name=escape(concept.title), meaning=concept.summary), concept)
        for concept in concepts
        if concept.summary
    ]
    found = [(term, taught) for term, taught in entries if _matches(query, term.name, term.meaning)]
    # A term that is named like the query comes before those that only mention it.
    return sorted(found, key=lambda e: (not _matches(query, e[0].name), e[0].name.casefold()))


def _matches(query: str, *texts: str) -> bool:
    if not query:
        return True
    searched = " ".join(texts).casefold()
    return all(word in searched for word in query.casefold().split())


def glossary_markdown(course: Course, query: str = "", link: Link = concept_link) -> str:
    """Like the other two pages, it has no title, and is empty if nothing matches."""
    return "\n\n".join(
        f"**{term.name}**: {term.meaning} ({link(concept)})"
        for term, concept in glossary(course, query)
    )


def notation_markdown(course: Course, query: str = "", link: Link = concept_link) -> str:
    parts = []
    for heading, concepts in _by_chapter(course):
        rows = [
            _symbol_row(symbol, link(concept))
            for concept in concepts
            for symbol in concept.symbols
            if _matches(query, symbol.tex, symbol.say, symbol.meaning, concept.title)
        ]
        if rows and heading:
            parts.append(heading)
        for start in range(0, len(rows), _ROWS_IN_A_TABLE):
            header = "| Symbol | Say | Meaning | Shape | From |", "|---" * 5 + "|"
            parts.append("\n".join([*header, *rows[start : start + _ROWS_IN_A_TABLE]]))
    return "\n\n".join(parts)


def symbol_table(symbols: list[Symbol]) -> str:
    """The symbols of one step."""
    rows = map(_symbol_row, symbols)
    return "\n".join(["| | Say | Meaning | Shape |", "|---" * 4 + "|", *rows])


def _symbol_row(symbol: Symbol, *more: str) -> str:
    cells = (f"${symbol.tex}$", symbol.say, symbol.meaning, shape_markdown(symbol), *more)
    return f"| {' | '.join(map(_cell, cells))} |"


def formula_sheet_markdown(course: Course, query: str = "", link: Link = concept_link) -> str:
    parts = []
    for heading, concepts in _by_chapter(course):
        found = [
            (equation, concept)
            for concept in concepts
            for equation in concept.equations
            if _matches(query, equation.name, equation.aloud, equation.tex, concept.title)
        ]
        if found and heading:
            parts.append(heading)
        for equation, concept in found:
            parts.append(f"**{equation.name or escape(concept.title)}** ({link(concept)})")
            parts += [f"$${equation.tex}$$", f"*Read it aloud:* {equation.aloud}"]
    return "\n\n".join(parts)


def teach_card_markdown(teach: TeachCard) -> str:
    sections = {
        "In one sentence": teach.sentence,
        "An analogy": teach.analogy,
        "At the board": "\n".join(f"1. {line}" for line in teach.board),
        "What pupils get wrong": "\n".join(
            f"- “{each.claim}” {each.reply}" for each in teach.misconceptions
        ),
        "A question to ask": teach.question,
    }
    return "\n\n".join(f"#### {title}\n\n{text}" for title, text in sections.items() if text)


def recap_markdown(course: Course, concept_ids: list[str]) -> str:
    concepts = (course.concepts_by_id[each] for each in concept_ids)
    return "\n".join(f"1. **{escape(each.title)}.** {each.summary}" for each in concepts)


def shape_markdown(symbol: Symbol) -> str:
    """Authors write a shape as words, or as LaTeX with or without its dollar signs."""
    shape = symbol.shape
    is_words = re.search(r"(?<![\\{\w])[A-Za-z]{3,}", shape) and "\\" not in shape
    return shape if not shape or "$" in shape or is_words else f"${shape}$"


def _by_chapter(course: Course) -> Iterator[tuple[str, Iterator[Concept]]]:
    """Each chapter's heading, which is empty if it has no name, and its concepts."""
    for chapter, concepts in groupby(reading_order(course), lambda concept: concept.chapter):
        yield (f"## {escape(chapter)}" if chapter else ""), concepts


def _cell(markdown: str) -> str:
    """A bar would end the cell, even inside a formula."""
    return "".join(
        piece.text.replace(r"\|", r"\Vert ").replace("|", r"\vert ")
        if piece.kind in ("inline", "display")
        else re.sub(r"(?<!\\)\|", r"\\|", piece.text)
        for piece in markup.pieces(markdown)
    )
