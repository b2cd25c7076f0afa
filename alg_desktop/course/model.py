"""What a course is. Text fields are Markdown with `$` mathematics unless marked plain."""

import re
from functools import cached_property
from itertools import pairwise
from typing import Literal, TypeAlias, get_args

from pydantic import BaseModel, ConfigDict, Field, JsonValue

Tier: TypeAlias = Literal["core", "deep"]
EdgeType: TypeAlias = Literal["prereq", "method", "related"]
SourceKind: TypeAlias = Literal["outside", "handbook", "textbook"]
Playground: TypeAlias = Literal["workbench", "lab", "write", "train", "none"]
QuestionUse: TypeAlias = Literal["step", "gate", "practice", "review", "exam"]
QUESTION_USES: tuple[QuestionUse, ...] = get_args(QuestionUse)
TIERS: tuple[Tier, ...] = get_args(Tier)
EDGE_TYPES: tuple[EdgeType, ...] = get_args(EdgeType)
SOURCE_KINDS: tuple[SourceKind, ...] = get_args(SourceKind)
PLAYGROUNDS: tuple[Playground, ...] = get_args(Playground)


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


class Source(Record):
    """A work that receipts quote. A `textbook` section's text is not stored in the course."""

    id: str
    title: str
    kind: SourceKind = "outside"
    author: str = ""
    licence: str = ""
    address: str = ""
    modification_notice: str = ""
    text: str = ""


class Receipt(Record):
    """A passage of a source: quoted, or for a `textbook` source, named by its fingerprint."""

    source: str
    quote: str = ""
    heading: str = ""
    fingerprint: str = ""


class Measurement(Record):
    """A claim about a model, as it was written. `sources.claims` reads it when it is measured."""

    quantity: str
    settings: dict[str, str] = {}


class Figure(Record):
    kind: str
    caption: str = ""
    parameters: dict[str, JsonValue] = {}


class Focus(Record):
    """What a step does to its figure. `figures.focus` reads it when the figure is shown."""

    settings: tuple[str, ...] = ()  # each `name = expression`
    light: str = ""  # names of the figure's numbers, with commas between
    hide: str = ""  # until the step's questions are answered
    later: str = ""  # for the whole step


class Exercise(Record):
    kind: str
    id: str = ""  # the author's, if any
    parameters: dict[str, JsonValue] = {}

    @property
    def key(self) -> str:
        """What tells it from its concept's other exercises, in whatever order they are listed."""
        if self.id:
            return f"#{self.id}"  # The sign keeps an id from being taken for a kind.
        listed = ", ".join(f"{name}={value}" for name, value in sorted(self.parameters.items()))
        return f"{self.kind}({listed})" if listed else self.kind


class QuestionBlock(Record):
    """A course's own question, as it was written. `question_script` reads it when it is asked."""

    id: str  # unique in its concept
    uses: tuple[QuestionUse, ...]
    body: str


class OwnSlip(Record):
    """A mistake that the course's questions can name."""

    id: str
    name: str  # plain
    why: str


class Picture(Record):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    address: str  # as the Markdown gives it
    file: str = ""  # within the course's folder
    data: bytes = b""
    problem: str = ""  # why there is no data


class Step(Record):
    id: str
    text: str  # may hold {{ placeholders }}, which `examples` fills in
    title: str = ""
    tier: Tier = "core"
    receipts: tuple[Receipt, ...] = ()
    measurements: tuple[Measurement, ...] = ()
    analogies: dict[str, str] = Field(default_factory=dict)  # by theme
    given: str = ""  # the worked example's inputs, one `name = expression` a line
    scene: dict[str, str] = Field(default_factory=dict)  # field -> expression, for the workbench
    figure: Figure | None = None  # replaces the concept's figure on this step
    slips: tuple[str, ...] = ()  # the slips for which this is the step to reread
    questions: tuple[QuestionBlock, ...] = ()
    # How much of the text comes before each question. Empty if they all stand at its end.
    pauses: tuple[int, ...] = ()
    focus: Focus | None = None

    @property
    def passages(self) -> list[str]:
        """The text before each question, and then the text after the last."""
        count = len(self.questions)
        cuts = [0, *sorted([*self.pauses, *[len(self.text)] * count][:count]), len(self.text)]
        return [self.text[start:end].strip("\n") for start, end in pairwise(cuts)]


class Alternate(Record):
    """Another way to explain the same concept."""

    format: str
    title: str
    steps: tuple[Step, ...]


class Symbol(Record):
    tex: str
    say: str
    meaning: str
    shape: str = ""


class Term(Record):
    name: str
    meaning: str


class Equation(Record):
    name: str
    tex: str
    aloud: str
    question: str = ""  # the lines of a question that asks for it as a typed formula


class DerivationLine(Record):
    tex: str
    reason: str


class Derivation(Record):
    title: str
    lines: tuple[DerivationLine, ...]


class Misconception(Record):
    claim: str
    reply: str


class TeachCard(Record):
    sentence: str
    analogy: str = ""
    board: tuple[str, ...] = ()
    points: tuple[str, ...] = ()
    misconceptions: tuple[Misconception, ...] = ()
    question: str = ""


class Concept(Record):
    id: str
    title: str  # plain
    summary: str = ""
    lesson_title: str = ""  # plain
    chapter: str = ""  # plain
    tags: tuple[str, ...] = ()
    steps: tuple[Step, ...]
    receipts: tuple[Receipt, ...] = ()  # for the summary
    alternates: tuple[Alternate, ...] = ()
    symbols: tuple[Symbol, ...] = ()
    terms: tuple[Term, ...] = ()
    equations: tuple[Equation, ...] = ()
    derivations: tuple[Derivation, ...] = ()
    teach: TeachCard | None = None
    figure: Figure | None = None
    exercises: tuple[Exercise, ...] = ()
    questions: tuple[QuestionBlock, ...] = ()  # those that stand in no step
    slips: tuple[OwnSlip, ...] = ()
    position: tuple[float, float] | None = None


Named: TypeAlias = Concept | Exercise | OwnSlip | QuestionBlock | Source | Step  # each has an id


class Edge(Record):
    """For `prereq`, `start` must be learned before `end`."""

    start: str
    end: str
    type: EdgeType = "prereq"
    why: str = ""


class Destination(Record):
    """A goal that the author recommends. Its texts are plain."""

    title: str
    goal: str
    outcome: str = ""  # what the learner will be able to do
    challenge: str = ""  # something to try on arriving
    challenge_in: Playground = "none"


class Course(Record):
    id: str  # progress is kept under it, so it outlives edits to the title and the path
    title: str  # plain
    description: str = ""
    author: str = ""
    licence: str = ""
    goal: str
    concepts: tuple[Concept, ...]
    edges: tuple[Edge, ...] = ()
    sources: tuple[Source, ...] = ()
    pictures: tuple[Picture, ...] = ()
    destinations: tuple[Destination, ...] = ()
    # Whether an id such as `temperature` means what it does in the built-in course. If so, the
    # concept gets that id's figure, exercises, coding tasks and slips without listing them.
    match_by_id: bool = False

    @property
    def id_is_derived(self) -> bool:
        """Whether the id was made from the outline of a file that has none, and changes with it."""
        return bool(re.fullmatch("alg-[0-9a-f]{16}", self.id))

    @cached_property
    def concepts_by_id(self) -> dict[str, Concept]:
        return {concept.id: concept for concept in self.concepts}

    @cached_property
    def sources_by_id(self) -> dict[str, Source]:
        return {source.id: source for source in self.sources}

    @cached_property
    def edges_into(self) -> dict[str, list[Edge]]:
        return self._edges_by("end", *EDGE_TYPES)

    @cached_property
    def needs(self) -> dict[str, list[Edge]]:
        """The prerequisite edges into each concept."""
        return self._edges_by("end", "prereq")

    @cached_property
    def unlocks(self) -> dict[str, list[Edge]]:
        """The prerequisite edges out of each concept."""
        return self._edges_by("start", "prereq")

    def _edges_by(self, side: Literal["start", "end"], *types: EdgeType) -> dict[str, list[Edge]]:
        grouped: dict[str, list[Edge]] = {concept.id: [] for concept in self.concepts}
        for edge in self.edges:
            if edge.type in types:
                grouped[getattr(edge, side)].append(edge)
        return grouped
