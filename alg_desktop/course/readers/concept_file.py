"""One concept of our own format: TOML front matter, then Markdown with `:::` blocks."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from pydantic import ValidationError

from alg_desktop.course import model
from alg_desktop.course.problems import CourseError, Places, R, excerpt, refusal
from alg_desktop.course.readers.blocks import Block, Heading, Text, scan
from alg_desktop.course.readers.tables import Table, parse_toml, suggestion
from alg_desktop.course.sources import claims

EDGE_TABLES: dict[str, model.EdgeType] = {
    "needs": "prereq",
    "method": "method",
    "related": "related",
}
SCENE_FIELDS = (
    *("q", "k", "v", "x", "w_q", "w_k", "w_v", "w_o", "heads", "positions", "residual"),
    *("causal", "mask", "scale", "upstream", "tokens"),
)
_KEYS = ("title", "lesson", "summary", "chapter", "tags", "exercises", "position", "figure")
_STEP_BLOCKS = (
    *("receipt", "measured", "analogy", "given", "scene"),
    *("figure", "focus", "question", "exact"),
)
_ONE_OF_EACH = ("scene", "figure", "focus", "analogy")  # in a step, for each argument
_CONCEPT_BLOCKS = ("symbols", "terms", "equation", "derivation", "teach", "slips", "exact")
# The blocks that hold rows, and what a message calls each cell.
_COLUMNS = {
    "symbols": ("symbol", "how to say it", "meaning", "shape"),
    "terms": ("term", "meaning"),
    "derivation": ("formula", "reason"),
    "slips": ("id", "name", "why it is wrong"),
}
_QUESTION_START = re.compile(r"(?m)^ask:")
_FRONT_MATTER = re.compile(r"\s*\+\+\+[ \t]*\n(.*?)^\+\+\+[ \t]*$", re.DOTALL | re.MULTILINE)
_STEP_OPTIONS = re.compile(r"(?<!\S)\{\s*((?:#|deep\b|core\b|slips=)[^{}]*)\}$")


@dataclass
class _StepDraft:
    heading: Heading
    texts: list[str] = field(default_factory=list)
    blocks: dict[str, list[Block]] = field(default_factory=dict)  # by name
    pauses: list[int] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "\n\n".join(self.texts)


def read_concept(
    concept_id: str, text: str, file: str, places: Places
) -> tuple[model.Concept, list[model.Edge]]:
    """The concept, and the edges that end at it."""
    places.keep_text(file, text)
    front = _FRONT_MATTER.match(text)
    if not front:
        message = "A concept file starts with its title and settings between two lines of +++."
        raise refusal(message, file, 1)
    settings = parse_toml(front[1], file, text.count("\n", 0, front.start(1)) + 1)
    settings.allow_only(("id", *_KEYS, *EDGE_TABLES))
    reader = _ConceptBuilder(file, places)
    for part in scan(text[front.end() :], file, text.count("\n", 0, front.end()) + 1):
        reader.take(part)
    concept = reader.concept(settings.text("id", concept_id), settings)
    return concept, reader.edges(concept.id, settings)


def _toml_in(block: Block) -> Table:
    return parse_toml(block.body, block.file, block.line + 1)


class _ConceptBuilder:
    def __init__(self, file: str, places: Places) -> None:
        self._file = file
        self._places = places
        self._lessons: list[list[_StepDraft]] = [[]]  # the main one, then the alternates
        self._alternates: list[Heading] = []
        self._blocks: dict[str, list[Block]] = {name: [] for name in (*_CONCEPT_BLOCKS, "receipt")}
        self._questions: list[model.QuestionBlock] = []
        self._question_names: Counter[str] = Counter()

    def take(self, part: Text | Heading | Block) -> None:
        steps = self._lessons[-1]
        if isinstance(part, Heading):
            if part.level == 2:
                steps.append(_StepDraft(part))
            elif part.text.startswith("Alternate:"):
                self._alternates.append(part)
                self._lessons.append([])
            else:
                raise self._refusal(
                    "Start a step with ##. A single # is only for “# Alternate: format :: Title”.",
                    part.line,
                )
        elif isinstance(part, Text):
            if not steps:
                blank = part.text[: len(part.text) - len(part.text.lstrip())].count("\n")
                message = "This text belongs to no step. Put a “## Title” line above it."
                raise self._refusal(message, part.line + blank)
            steps[-1].texts.append(part.text.lstrip("\n").rstrip())
        elif part.name == "question" and "step" not in self._uses(part):
            self._questions.append(self._question(part, self._uses(part)[0]))
        elif steps and part.name in _STEP_BLOCKS:
            same = steps[-1].blocks.setdefault(part.name, [])
            clashes = (part.name == "focus" or part.argument == each.argument for each in same)
            if part.name in _ONE_OF_EACH and any(clashes):
                name = f"{part.name} {part.argument}".strip()
                raise self._refusal(f"This step has a {name} block already.", part.line)
            same.append(part)
            if part.name == "question":
                steps[-1].pauses.append(len(steps[-1].text))
        elif part.name in self._blocks:
            self._blocks[part.name].append(part)
        elif part.name in _STEP_BLOCKS:
            raise self._refusal(f"A {part.name} block must stand inside a step.", part.line)
        else:
            hint = suggestion(part.name, (*_STEP_BLOCKS, *_CONCEPT_BLOCKS))
            raise self._refusal(f"There is no block named {excerpt(part.name)}. {hint}", part.line)

    def concept(self, concept_id: str, settings: Table) -> model.Concept:
        blocks = self._blocks
        if len(blocks["teach"]) > 1:
            raise self._refusal("A concept has only one teach block.", blocks["teach"][1].line)
        position = settings.numbers("position")
        if len(position) not in (0, 2):
            raise settings.refusal("position", "position is two numbers, such as [120, 40].")
        concept = model.Concept(
            id=concept_id,
            title=settings.text("title", None),
            summary=settings.text("summary"),
            lesson_title=settings.text("lesson"),
            chapter=settings.text("chapter"),
            tags=settings.texts("tags"),
            steps=self._steps(self._lessons[0]),
            receipts=tuple(map(self._receipt, blocks["receipt"])),
            alternates=tuple(map(self._alternate, self._alternates, self._lessons[1:])),
            symbols=self._rows(model.Symbol, *blocks["symbols"]),
            terms=self._rows(model.Term, *blocks["terms"]),
            equations=tuple(map(self._equation, blocks["equation"])),
            derivations=tuple(map(self._derivation, blocks["derivation"])),
            teach=self._teach(blocks["teach"][0]) if blocks["teach"] else None,
            figure=self._figure(settings.table("figure")) if "figure" in settings.values else None,
            exercises=tuple(map(self._exercise, settings.tables("exercises", shorthand="kind"))),
            questions=tuple(self._questions),
            slips=self._rows(model.OwnSlip, *blocks["slips"]),
            position=(position[0], position[1]) if position else None,
        )
        return self._placed(1, self._with_exact(concept, blocks["exact"]))

    def edges(self, concept_id: str, settings: Table) -> list[model.Edge]:
        found = []
        for key, kind in EDGE_TABLES.items():
            if isinstance(settings.values.get(key), list):
                for start in settings.texts(key):
                    edge = model.Edge(start=start, end=concept_id, type=kind)
                    found.append(self._placed(settings.line_of(key), edge))
            elif key in settings.values:
                table = settings.table(key)
                for start in table.values:
                    edge = model.Edge(start=start, end=concept_id, type=kind, why=table.text(start))
                    found.append(self._placed(table.line_of(start), edge))
        return found

    def _refusal(self, message: str, line: int) -> CourseError:
        return refusal(message, self._file, line)

    def _placed(self, line: int, record: R) -> R:
        return self._places.note(record, self._file, line)

    def _alternate(self, heading: Heading, drafts: list[_StepDraft]) -> model.Alternate:
        kind, _, title = heading.text.removeprefix("Alternate:").partition("::")
        steps = self._steps(drafts)
        alternate = model.Alternate(format=kind.strip(), title=title.strip(), steps=steps)
        return self._placed(heading.line, alternate)

    def _steps(self, drafts: list[_StepDraft]) -> tuple[model.Step, ...]:
        return tuple(self._step(draft, number) for number, draft in enumerate(drafts, 1))

    def _step(self, draft: _StepDraft, number: int) -> model.Step:
        title, line = draft.heading.text, draft.heading.line
        options: list[str] = []
        if braces := _STEP_OPTIONS.search(title):
            title, options = title[: braces.start()].rstrip(), braces[1].split()
        step_id = None
        slips: tuple[str, ...] = ()
        for option in options:
            if option.startswith("#"):
                step_id = option[1:]
            elif option.startswith("slips="):
                slips = tuple(filter(None, option.removeprefix("slips=").split(",")))
            elif option not in ("deep", "core"):
                message = f"A step's braces hold #id, deep and slips=a,b, but not {option}."
                raise self._refusal(message, line)
        if step_id is None:
            words = re.findall(r"\w+", unicodedata.normalize("NFC", title.lower()))
            step_id = "-".join(words)[:60] or f"step-{number}"
        fields: dict[str, Any] = {"id": step_id, "title": title, "text": draft.text, "slips": slips}
        if "deep" in options:
            fields["tier"] = "deep"
        for name, blocks in draft.blocks.items():
            match name:
                case "receipt":
                    fields["receipts"] = tuple(map(self._receipt, blocks))
                case "measured":
                    fields["measurements"] = tuple(map(self._measurement, blocks))
                case "analogy":
                    fields["analogies"] = {each.argument: each.body.strip() for each in blocks}
                case "given":
                    fields["given"] = "\n".join(each.body.strip() for each in blocks)
                case "scene":
                    settings = [each.settings(SCENE_FIELDS) for each in blocks]
                    fields["scene"] = {key: each[key] for each in settings for key in each}
                case "figure":
                    first, *_ = map(_toml_in, blocks)  # A fault in a later one is still named.
                    fields["figure"] = self._figure(first)
                case "focus":
                    fields["focus"] = self._focus(blocks[0])
                case "question":
                    fields["questions"] = tuple(self._question(each, step_id) for each in blocks)
                    fields["pauses"] = draft.pauses if set(draft.pauses) - {len(draft.text)} else ()
        step = model.Step(**fields)
        return self._placed(line, self._with_exact(step, draft.blocks.get("exact", [])))

    def _with_exact(self, record: R, blocks: list[Block]) -> R:
        """An exact block gives, as TOML, the fields whose text this format would misread."""
        for block in blocks:
            table = _toml_in(block)
            table.allow_only(tuple(type(record).model_fields))
            try:
                record = record.model_validate({**dict(record), **table.values})
            except ValidationError as error:
                fault = error.errors()[0]
                key = str(fault["loc"][0])
                raise table.refusal(key, f"{key} is not valid here: {fault['msg']}.") from None
        return record

    def _receipt(self, block: Block) -> model.Receipt:
        if not block.argument:
            raise self._refusal("Name the receipt's source: “::: receipt source-id”.", block.line)
        passage = {"quote": block.body.strip()}
        if passage["quote"].startswith(("heading:", "fingerprint:")):
            passage = block.settings(("heading", "fingerprint"), needed=("fingerprint",))
        return self._placed(block.line, model.Receipt(source=block.argument, **passage))

    def _measurement(self, block: Block) -> model.Measurement:
        claim = model.Measurement(quantity=block.argument, settings=block.settings(claims.KEYS))
        return self._placed(block.line, claim)

    def _figure(self, table: Table) -> model.Figure:
        return self._with_parameters(model.Figure, table, "caption")

    def _exercise(self, table: Table) -> model.Exercise:
        return self._with_parameters(model.Exercise, table, "id")

    def _with_parameters(self, record: type[R], table: Table, own_key: str) -> R:
        """Every key but its kind and `own_key` is a parameter."""
        own = {"kind": table.text("kind", None), own_key: table.text(own_key)}
        parameters = {key: value for key, value in table.values.items() if key not in own}
        try:
            return self._placed(table.line, record.model_validate(own | {"parameters": parameters}))
        except ValidationError:
            raise table.refusal("kind", "A parameter cannot be a date or time.") from None

    def _focus(self, block: Block) -> model.Focus:
        keys = "set", "light", "hide", "later"
        fields = block.fields((), keys)
        settings, *names = (tuple(each.text for each in fields.get(key, ())) for key in keys)
        light, hide, later = map(", ".join, names)
        focus = model.Focus(settings=settings, light=light, hide=hide, later=later)
        return self._placed(block.line, focus)

    def _uses(self, block: Block) -> tuple[model.QuestionUse, ...]:
        words = [word for word in block.argument.split() if not word.startswith("#")]
        if unknown := [word for word in words if word not in model.QUESTION_USES]:
            hint = suggestion(unknown[0], model.QUESTION_USES)
            message = f"After “question” come its uses and its #id, not {excerpt(unknown[0])}."
            raise self._refusal(f"{message} {hint}", block.line)
        return tuple(use for use in model.QUESTION_USES if use in words) or ("step",)

    def _question(self, block: Block, usual_id: str) -> model.QuestionBlock:
        given = [word[1:] for word in block.argument.split() if word.startswith("#")]
        self._question_names[usual_id] += not given
        count = self._question_names[usual_id]
        question = model.QuestionBlock(
            id=given[-1] if given else usual_id if count == 1 else f"{usual_id}-{count}",
            uses=self._uses(block),
            body=block.body.rstrip(),
        )
        return self._placed(block.line, question)

    def _rows(self, record: type[R], *blocks: Block) -> tuple[R, ...]:
        """A record for each row of the blocks, whose cells are its fields in order."""
        found = []
        for block in blocks:
            for entry in block.entries():
                cells = block.cells(entry, _COLUMNS[block.name], optional=block.name == "symbols")
                values = dict(zip(record.model_fields, cells, strict=True))
                if block.name == "slips":
                    values["id"] = values["id"].removeprefix("#")
                found.append(self._placed(entry.line, record(**values)))
        return tuple(found)

    def _equation(self, block: Block) -> model.Equation:
        """From its first ask: on, the block is a question."""
        asks = _QUESTION_START.search(block.body)
        start = asks.start() if asks else len(block.body)
        fields = block._replace(body=block.body[:start]).fields(
            ("tex", "aloud"), needed=("tex", "aloud")
        )
        tex, aloud = fields["tex"][0], fields["aloud"][0]
        equation = model.Equation(
            name=block.argument, tex=tex.text, aloud=aloud.text, question=block.body[start:].strip()
        )
        return self._placed(tex.line, equation)

    def _derivation(self, block: Block) -> model.Derivation:
        lines = self._rows(model.DerivationLine, block)
        return self._placed(block.line, model.Derivation(title=block.argument, lines=lines))

    def _teach(self, block: Block) -> model.TeachCard:
        fields = block.fields(
            ("sentence", "analogy", "question"), ("board", "point", "misconception"), ("sentence",)
        )
        texts = {key: tuple(each.text for each in values) for key, values in fields.items()}
        pairs = [block.cells(each, ("claim", "reply")) for each in fields.get("misconception", ())]
        card = model.TeachCard(
            sentence=texts["sentence"][0],
            analogy=texts.get("analogy", ("",))[0],
            board=texts.get("board", ()),
            points=texts.get("point", ()),
            misconceptions=tuple(model.Misconception(claim=c, reply=r) for c, r in pairs),
            question=texts.get("question", ("",))[0],
        )
        return self._placed(block.line, card)
