"""A concept as its author would have typed it.

The reader itself judges what is written. A field that it would misread, such as text with a line
of colons, moves to an `exact` block, so the two cannot drift apart.
"""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any, TypeVar

import tomlkit

from alg_desktop.course.model import (
    Concept,
    Edge,
    Exercise,
    Figure,
    Focus,
    QuestionBlock,
    Receipt,
    Step,
    TeachCard,
)
from alg_desktop.course.problems import Places
from alg_desktop.course.readers.concept_file import EDGE_TABLES, read_concept
from alg_desktop.errors import InputError
from alg_desktop.exports.text import paragraphs
from alg_desktop.files import decode_text

Written = TypeVar("Written", Concept, Step)

_BARE_STEP = Step(id="step", text="")
_BARE_CONCEPT = Concept(id="concept", title="", steps=(_BARE_STEP,))
_BARE_FRONT_MATTER = '+++\ntitle = ""\n+++\n\n'
_BODY_FIELDS = (
    "receipts",
    "symbols",
    "terms",
    "equations",
    "derivations",
    "teach",
    "alternates",
    "questions",
    "slips",
)
_LINE_WIDTH = 100


def concept_file(concept: Concept, edges: Sequence[Edge], stem: str) -> str:
    body = _BARE_CONCEPT.model_copy(update={name: getattr(concept, name) for name in _BODY_FIELDS})
    readable, exact = _split(body, _BARE_CONCEPT, _read_body)
    steps = [_step(each) for each in concept.steps]
    return paragraphs([_front_matter(concept, edges, stem), exact, _body(readable, steps)]) + "\n"


def _step(step: Step) -> str:
    readable, exact = _split(step, _BARE_STEP, _read_step)
    return paragraphs([_plain_step(readable), exact])


def _split(
    record: Written, bare: Written, reread: Callable[[Written], Written]
) -> tuple[Written, str]:
    """The fields that read back unchanged, and an `exact` block for the others."""

    def survives(candidate: Written) -> bool:
        try:
            # Unlike ==, this finds a figure's nan equal to itself.
            return repr(reread(candidate)) == repr(candidate)
        except InputError:
            return False

    if survives(record):
        return record, ""
    readable, awkward = bare, set()
    for name, value in record:
        if survives(candidate := readable.model_copy(update={name: value})):
            readable = candidate
        else:
            awkward.add(name)
    return readable, _block(
        "exact", toml_lines(record.model_dump(include=awkward, exclude_none=True))
    )


def _read(body: str) -> Concept:
    text = decode_text((_BARE_FRONT_MATTER + body + "\n").encode(), "")
    return read_concept(_BARE_CONCEPT.id, text, "", Places(""))[0]


def _read_step(step: Step) -> Step:
    steps = _read(_plain_step(step)).steps
    if len(steps) != 1:
        raise InputError("The text would be read as several steps.")
    return steps[0]


def _read_body(concept: Concept) -> Concept:
    return _read(_body(concept, [_plain_step(_BARE_STEP)]))


def _front_matter(concept: Concept, edges: Sequence[Edge], stem: str) -> str:
    optional = {
        "lesson": concept.lesson_title,
        "summary": concept.summary,
        "chapter": concept.chapter,
        "tags": concept.tags,
        "exercises": [e.kind if e.key == e.kind else _settings(e) for e in concept.exercises],
        "position": concept.position,
    }
    values: dict[str, Any] = {} if stem == concept.id else {"id": concept.id}
    values |= {"title": concept.title} | {key: value for key, value in optional.items() if value}
    tables = [toml_lines(values)]
    for name, kind in EDGE_TABLES.items():
        reasons: dict[str, dict[str, None]] = {}
        for edge in edges:
            if edge.type == kind:
                reasons.setdefault(edge.start, {})[edge.why] = None
        if reasons:
            joined = {start: " ".join(filter(None, whys)) for start, whys in reasons.items()}
            tables.append(f"[{name}]\n{toml_lines(joined)}")
    if concept.figure:
        tables.append(f"[figure]\n{toml_lines(_settings(concept.figure))}")
    return f"+++\n{paragraphs(tables)}\n+++"


def _settings(record: Figure | Exercise) -> dict[str, Any]:
    return record.model_dump(exclude={"parameters"}, exclude_defaults=True) | record.parameters


def _body(concept: Concept, steps: Iterable[str]) -> str:
    symbols = [(s.tex, s.say, s.meaning, *filter(None, [s.shape])) for s in concept.symbols]
    parts = [*map(_receipt, concept.receipts), _rows("symbols", symbols), *steps]
    for equation in concept.equations:
        body = f"tex: {equation.tex}\naloud: {equation.aloud}\n{equation.question}"
        parts.append(_block(f"equation {equation.name}", body.removesuffix("\n")))
    for derivation in concept.derivations:
        lines = [(line.tex, line.reason) for line in derivation.lines]
        parts.append(_rows(f"derivation {derivation.title}", lines))
    parts += map(_question, concept.questions)
    parts.append(_rows("slips", [(slip.id, slip.name, slip.why) for slip in concept.slips]))
    parts.append(_rows("terms", [(term.name, term.meaning) for term in concept.terms]))
    parts.append(_fields("teach", _teaching(concept.teach)) if concept.teach else "")
    for other in concept.alternates:
        parts += [f"# Alternate: {other.format} :: {other.title}", *map(_step, other.steps)]
    return paragraphs(parts)


def _teaching(card: TeachCard) -> Iterator[tuple[str, str]]:
    yield "sentence", card.sentence
    if card.analogy:
        yield "analogy", card.analogy
    yield from (("board", each) for each in card.board)
    yield from (("point", each) for each in card.points)
    yield from (("misconception", f"{e.claim} :: {e.reply}") for e in card.misconceptions)
    if card.question:
        yield "question", card.question


def _plain_step(step: Step) -> str:
    options = [f"#{step.id}", "deep" if step.tier == "deep" else ""]
    options.append(f"slips={','.join(step.slips)}" if step.slips else "")
    braces = "{" + " ".join(filter(None, options)) + "}"
    return paragraphs(
        [
            " ".join(filter(None, ["##", step.title, braces])),
            _block("given", step.given) if step.given else "",
            *chain(*zip(step.passages, [*map(_question, step.questions), ""], strict=True)),
            _focus(step.focus) if step.focus else "",
            _fields("scene", step.scene.items()) if step.scene else "",
            _block("figure", toml_lines(_settings(step.figure))) if step.figure else "",
            *(_block(f"analogy {theme}", text) for theme, text in step.analogies.items()),
            *map(_receipt, step.receipts),
            *(_fields(f"measured {m.quantity}", m.settings.items()) for m in step.measurements),
        ]
    )


def _focus(focus: Focus) -> str:
    named = focus.model_dump(exclude={"settings"}, exclude_defaults=True).items()
    return _fields("focus", [*(("set", line) for line in focus.settings), *named])


def _question(question: QuestionBlock) -> str:
    uses = () if question.uses == ("step",) else question.uses
    return _block(" ".join(["question", *uses, f"#{question.id}"]), question.body)


def _receipt(receipt: Receipt) -> str:
    if not receipt.fingerprint:
        return _block(f"receipt {receipt.source}", receipt.quote)
    fields = receipt.model_dump(include={"heading", "fingerprint"}, exclude_defaults=True)
    return _fields(f"receipt {receipt.source}", fields.items())


def _rows(opening: str, rows: Sequence[Sequence[str]]) -> str:
    return _block(opening, "\n".join(" :: ".join(cells) for cells in rows)) if rows else ""


def _fields(opening: str, fields: Iterable[tuple[str, str]]) -> str:
    return _block(opening, "\n".join(f"{key}: {value}" for key, value in fields))


def _block(opening: str, body: str) -> str:
    colons = ":" * (1 + max(map(len, re.findall(r"(?m)^:{3,}", body)), default=2))
    return f"{colons} {opening.strip()}\n{body}\n{colons}"


def toml_lines(values: Mapping[str, Any]) -> str:
    """A line or more for each key, with nested values inline so that their order is kept."""
    return "\n".join(f"{_key(key)} = {_value(value, True)}" for key, value in values.items())


def _key(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else _quoted(key)


def _quoted(text: str) -> str:
    # tomlkit would write the escape character as \e, which Python's own TOML reader refuses.
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")


def _value(value: Any, may_wrap: bool = False) -> str:
    if isinstance(value, str):
        is_literal = not re.search(r"[\x00-\x09\x0b-\x1f\x7f]|''|'\Z|(?m:^\+\+\+)", value)
        if is_literal and may_wrap and "\n" in value:
            return f"'''\n{value}'''"
        if is_literal and re.search(r'[\\"]', value) and not re.search("['\n]", value):
            return f"'{value}'"
        return _quoted(value)
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{_key(k)} = {_value(v)}" for k, v in value.items()) + " }"
    if isinstance(value, list | tuple):
        items = [_value(each) for each in value]
        if may_wrap and len(", ".join(items)) > _LINE_WIDTH:
            return "[\n" + "".join(f"    {each},\n" for each in items) + "]"
        return f"[{', '.join(items)}]"
    return str(tomlkit.item(value).as_string())
