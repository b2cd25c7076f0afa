"""Finding the formulas and code in Markdown, without the cost of a full parser."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple, TypeAlias

from alg_desktop.course.model import Concept, QuestionBlock, Receipt, Record, Step

Kind: TypeAlias = Literal["prose", "code", "inline", "display"]

_KINDS: dict[str, Kind] = {"code": "code", "display": "display"}
_WITHIN_PARAGRAPH = r"\n(?![ \t]*\n)"
_NEW_BLOCK, _NOTHING = r"[ ]{0,3}(?:(?:[-+*]|1[.)]|\#+)[ ]|>)", "(?!)"
_PIECE = rf"""
    (?=[`~$\\]|^[ \t])  # A quick test that most places fail, for speed.
    (?: (?P<code>
          ^[ \t]*(?P<fence>`{{3,}}+(?=[^`\n]*$)|~{{3,}}+)(?s:.*?)
              (?:\n[ \t]*(?P=fence)[`~]*[ \t]*$|\Z)
        | (?<!`)(?P<ticks>`{{1,2}}+)(?:[^\n]|{_WITHIN_PARAGRAPH})+?(?<!`)(?P=ticks)(?!`) )
    | \\[\\$`]
    | (?P<display>\$\$(?:[^$\\]|\\(?s:.)|\$(?!\$))++\$\$)
    | (?P<inline>(?<!\d)\$(?:[^$\\\n]|\\(?s:.)|{_WITHIN_PARAGRAPH}(?!%s))++\$(?!\d))
    | %s )
    """
_AS_THE_WINDOW_READS = re.compile(_PIECE % (_NEW_BLOCK, _NOTHING), re.VERBOSE | re.MULTILINE)
# To the window, a dollar sign beside a digit is money and a line that starts with + is a list
# item. Other authors write 2$\times$3, and break their formulas anywhere.
_AS_AUTHORS_MEAN = re.compile(
    _PIECE % (_NOTHING, r"(?P<touching>\$[\\^_][^$\n]*\$)"), re.VERBOSE | re.MULTILINE
)
# A placeholder opens at the last two braces of a run. A backslash marks the braces as LaTeX's.
PLACEHOLDER = re.compile(r"\{\{([^{}\\]+)\}\}")


class Piece(NamedTuple):
    kind: Kind
    text: str  # with its dollar signs or backticks
    start: int

    @property
    def tex(self) -> str:
        marks = 2 if self.kind == "display" else 1
        return self.text[marks:-marks].strip()


def pieces(markdown: str, lenient: bool = False) -> Iterator[Piece]:
    """The text in order, cut into prose, code and formulas. Joined, they give it back."""
    done = 0
    for match in (_AS_AUTHORS_MEAN if lenient else _AS_THE_WINDOW_READS).finditer(markdown):
        if match.lastgroup:
            if match.start() > done:
                yield Piece("prose", markdown[done : match.start()], done)
            yield Piece(_KINDS.get(match.lastgroup, "inline"), match[0], match.start())
            done = match.end()
    if done < len(markdown):
        yield Piece("prose", markdown[done:], done)


def formulas(markdown: str) -> list[Piece]:
    if "$" not in markdown:
        return []
    return [piece for piece in pieces(markdown) if piece.kind in ("inline", "display")]


class Fenced(NamedTuple):
    markdown: str  # with its fences
    language: str
    code: str


def around_listings(markdown: str) -> list[str | Fenced]:
    """Text and listings by turns, starting with text. An indented listing stays in its list."""
    found: list[str | Fenced] = []
    done = 0
    for piece in pieces(markdown) if "```" in markdown or "~~~" in markdown else ():
        if piece.kind == "code" and piece.text.startswith(("```", "~~~")):
            opening, *lines = piece.text.split("\n")
            is_closed = lines and lines[-1].strip().startswith(opening[:3])
            code = "\n".join(lines[:-1] if is_closed else lines)
            found.append(markdown[done : piece.start].strip("\n"))
            found.append(Fenced(piece.text, opening.strip(" \t`~"), code))
            done = piece.start + len(piece.text)
    return [*found, markdown[done:].strip("\n")]


def every_step(concept: Concept) -> tuple[Step, ...]:
    """The lesson's steps, then those of the alternate explanations."""
    if not concept.alternates:
        return concept.steps
    return (*concept.steps, *(step for other in concept.alternates for step in other.steps))


def every_question(concept: Concept) -> list[tuple[QuestionBlock, Step | None]]:
    """Each with the step that it stands in, if any."""
    in_steps = [(block, step) for step in every_step(concept) for block in step.questions]
    return [*in_steps, *[(block, None) for block in concept.questions]]


def every_receipt(concept: Concept) -> list[Receipt]:
    return [*concept.receipts, *[each for step in every_step(concept) for each in step.receipts]]


def side_texts(concept: Concept) -> Iterator[tuple[Record, str]]:
    """The Markdown of a concept outside its steps' own text, each with its record."""
    yield concept, concept.summary
    steps = every_step(concept)
    yield from ((step, analogy) for step in steps for analogy in step.analogies.values())
    figures = (concept.figure, *(step.figure for step in steps))
    yield from ((figure, figure.caption) for figure in figures if figure)
    yield from ((symbol, symbol.meaning) for symbol in concept.symbols)
    yield from ((slip, slip.why) for slip in concept.slips)
    yield from ((term, term.meaning) for term in concept.terms)
    yield from ((line, line.reason) for each in concept.derivations for line in each.lines)
    if card := concept.teach:
        replies = (text for each in card.misconceptions for text in (each.claim, each.reply))
        for text in (card.sentence, card.analogy, *card.board, *card.points, *replies):
            yield card, text
        yield card, card.question


def bare_formulas(concept: Concept) -> Iterator[tuple[Record, str]]:
    """The LaTeX of a concept's equations and derivations, each with its record."""
    yield from ((equation, equation.tex) for equation in concept.equations)
    yield from ((line, line.tex) for each in concept.derivations for line in each.lines)
