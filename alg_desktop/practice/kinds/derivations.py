"""Questions made from a concept's own derivations."""

import re

from alg_desktop.course.model import Concept, Course, Derivation
from alg_desktop.errors import InputError
from alg_desktop.practice.kinds.draws import Rng, pick
from alg_desktop.practice.kinds.question_parts import choice, ordering
from alg_desktop.practice.question import Question
from alg_desktop.practice.write_it import workable_derivations

_MAX_GAPS = 2
# Small changes of the kind that people make, each of which alters a formula's meaning.
_CHANGES = (
    (r"\+", "-"),
    (r"-", "+"),
    (r"\^(?:\\top|\{\\top\})", ""),
    (r"\\sqrt(?=\{)", ""),
    (r"\^(?:2|\{2\})", ""),
    (r"\\sum(?![a-z])", r"\prod"),
    (r"\\exp(?![a-z])", r"\log"),
    (r"\\log(?![a-z])", r"\exp"),
    (r"\\sin(?![a-z])", r"\cos"),
    (r"\\cos(?![a-z])", r"\sin"),
    (r"\\(?:cdot|odot|times)(?![a-z])", "+"),
    (r"\\max(?![a-z])", r"\min"),
    (r"(?<![\w.^])1(?![\d.])", "2"),
    (r"(?<![\w.^])0(?![\d.])", "1"),
)
_SYMBOL = re.compile(r"\\mathbf\{[A-Za-z]\}|\\[A-Za-z]+|[A-Za-z]")
_FLAT = r"((?:[^{}]|\{[^{}]*\})*)"
_FRACTION = re.compile(rf"\\frac\{{{_FLAT}\}}\{{{_FLAT}\}}")
_WORDS_AND_SUBSCRIPTS = re.compile(r"(?:\\(?:text|mathrm|operatorname|begin|end)|_)\{[^{}]*\}|_\w")


def _pick_derivation(rng: Rng, concept: Concept) -> Derivation:
    if not (derivations := workable_derivations(concept)):
        raise InputError(f"{concept.title} has no derivation of three lines or more.")
    chosen: Derivation = pick(rng, *derivations)
    return chosen


def derivation_order(rng: Rng, course: Course, concept: Concept) -> Question:
    derivation = _pick_derivation(rng, concept)
    lines = derivation.lines
    worked = "\n\n".join(f"$${line.tex}$$\n\n{line.reason}" for line in lines)
    part = ordering(
        rng,
        "Put the lines in order, so that each follows from those before it.",
        [f"${line.tex}$\n\n{line.reason}" for line in lines],
        f"It begins with ${lines[0].tex}$. Which line can you reach from there in one move?",
        f"In order:\n\n{worked}",
    )
    return Question(derivation.title, (), (part,))


def derivation_gaps(rng: Rng, course: Course, concept: Concept) -> Question:
    derivation = _pick_derivation(rng, concept)
    lines = derivation.lines
    gaps = sorted((1 + rng.permutation(len(lines) - 1))[: min(_MAX_GAPS, len(lines) // 2)])
    shown = "\n\n".join(
        f"**Line {index + 1}.** {line.reason}\n\n"
        + ("*This line is missing.*" if index in gaps else f"$${line.tex}$$")
        for index, line in enumerate(lines)
    )
    parts = []
    for index in gaps:
        line = lines[index]
        options = _options(rng, line.tex, derivation)
        parts.append(
            choice(
                rng,
                f"Write line {index + 1} on paper, then find it here.",
                [f"${option}$" for option in options],
                f"Start from line {index}, and do only what the reason says: {line.reason}",
                f"{line.reason}\n\n$${line.tex}$$",
            )
        )
    return Question(f"{derivation.title}\n\n{shown}", (), tuple(parts))


def _options(rng: Rng, tex: str, derivation: Derivation) -> list[str]:
    """The line, then two changes alone and together, so that no option is the odd one out."""
    chosen: list[tuple[int, int, str]] = []
    for edits in (_slips_of_the_pen(tex), _mixed_up_symbols(tex, derivation)):
        for start, end, new in (edits[index] for index in rng.permutation(len(edits))):
            if len(chosen) < 2 and all(end <= a or b <= start for a, b, _ in chosen):
                chosen.append((start, end, new))
    # A line with nothing else to change can still gain a stray term or factor.
    chosen += [(len(tex), len(tex), each) for each in ("- 1", r"\cdot 2")[: 2 - len(chosen)]]
    variants = [tex]
    for start, end, new in sorted(chosen, reverse=True):
        variants += [f"{each[:start]} {new} {each[end:]}" for each in variants]
    return list(dict.fromkeys([tex, *(" ".join(each.split()) for each in variants[1:])]))


def _searched(tex: str) -> str:
    """The formula with its words and subscripts blanked, since a change there is only a typo."""
    return _WORDS_AND_SUBSCRIPTS.sub(lambda found: "#" * len(found[0]), tex)


def _slips_of_the_pen(tex: str) -> list[tuple[int, int, str]]:
    edits = [
        (*found.span(), new)
        for pattern, new in _CHANGES
        for found in re.finditer(pattern, _searched(tex))
    ]
    fractions = (each for each in _FRACTION.finditer(tex) if each[1] != each[2])
    return edits + [(*each.span(), rf"\frac{{{each[2]}}}{{{each[1]}}}") for each in fractions]


def _symbols(tex: str) -> list[re.Match[str]]:
    found = _SYMBOL.finditer(_searched(tex))
    return [each for each in found if len(each[0]) == 1 or each[0].startswith(r"\mathbf{")]


def _mixed_up_symbols(tex: str, derivation: Derivation) -> list[tuple[int, int, str]]:
    """A symbol of the right-hand side, replaced by another of its sort from the same derivation."""

    def sort(symbol: str) -> tuple[int, bool]:
        return len(symbol), symbol.islower()

    others = sorted({each[0] for line in derivation.lines for each in _symbols(line.tex)})
    return [
        (*found.span(), other)
        for found in _symbols(tex)
        for other in others
        if found.start() > tex.find("=") and other != found[0] and sort(other) == sort(found[0])
    ]
