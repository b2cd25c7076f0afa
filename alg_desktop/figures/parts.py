"""A figure as plain data: its controls and plots, how they are arranged, and its sentence.

A control's `name` is the input that it changes. A grid or column that is named after an input can
be typed into; any other gives its name to the computed value that it shows.
"""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal, NamedTuple, TypeAlias

from alg_desktop.figures.charts import Chart
from alg_desktop.figures.model_map import ModelMap
from alg_desktop.interpret.links import LabLink
from alg_desktop.nn.ops import Array, Mask
from alg_desktop.numbers.phrases import number
from alg_desktop.numbers.ranges import Limits


class Slider(NamedTuple):
    name: str
    label: str
    stops: Sequence[float]  # If they are all ints, so is the input.
    shown: bool = True


class Switch(NamedTuple):
    name: str
    label: str


class Options(NamedTuple):
    name: str
    label: str
    choices: Mapping[Any, str]  # each value of the input, and its button's text
    shows_label: bool = False


class Entry(NamedTuple):
    name: str  # The input is a line of the learner's own text.
    label: str


class WordPickers(NamedTuple):
    name: str  # The input counts words from 1.
    words: Sequence[str]


class Button(NamedTuple):
    text: str
    act: Callable[[], object]
    enabled: bool = True


class Link(NamedTuple):
    text: str
    to: LabLink


class Text(NamedTuple):
    text: str
    role: Literal["strong", "reading"]


@dataclass(frozen=True)
class Grid:
    """A matrix, or a vector as one row. `lit` and the like index it as NumPy does."""

    name: str
    title: str
    values: Array
    tone: str = "ink"
    lit: Any = None
    rows: Sequence[str] = ()
    columns: Sequence[str] = ()
    _: KW_ONLY
    faint: Any = None
    blank: Any = None
    asked: Any = None  # cells that the reader is to work out, which hold no number
    shade: Literal["weights", "signed"] | None = None
    margin_for: Sequence[str] = ()  # the rows of a grid above or below, to line up with it
    shows_title: bool = True
    shown: bool = True


class Tokens(NamedTuple):
    """A text cut into tokens, with a number for each."""

    name: str
    title: str
    pieces: Sequence[str]
    values: Array
    column: str  # what the numbers are
    limit: float  # the number that gets the deepest shade, or 0 for no shading


class Column(NamedTuple):
    name: str
    title: str
    values: Array
    tone: str
    reach: Limits  # The track spans at least this.
    step: float = 0.1
    total: bool = False
    mark: float | None = None  # a dashed line down the column
    write: Callable[[float], str] = number
    # Each of these has an entry for every row, and a last one for the total.
    lit: Mask | None = None
    asked: Mask | None = None  # what the reader is to work out

    @property
    def sum(self) -> float:
        """Without the last digits' noise when shares add up to 1."""
        total = float(self.values.sum())
        return 1.0 if math.isclose(total, 1) else total

    def is_asked(self, row: int) -> bool:
        return self.asked is not None and bool(self.asked[row])


class Bars:
    def __init__(self, title: str, labels: Sequence[str], *columns: Column) -> None:
        self.title, self.labels, self.columns = title, labels, columns


Control: TypeAlias = Slider | Switch | Options | Entry | WordPickers | Button | Link
Part: TypeAlias = Control | Text | Grid | Tokens | Bars | Chart | ModelMap


class Table:
    """Rows of grids, whose columns line up. None leaves a gap."""

    def __init__(self, *rows: Sequence[Part | None]) -> None:
        self.rows = rows


class Flow(Table):
    """One row of controls, which wraps."""


class Beside(Table):
    """A row of grids, and then controls to stack on its right."""


class Drawing:
    """A kind must give the same parts in the same places each time. `shown` hides one."""

    def __init__(self, layout: Sequence[Part | Table], sentence: str, **unplotted: Any) -> None:
        self.layout, self.sentence = layout, sentence
        self.parts = [part for each in layout for part in _parts_of(each)]
        grids = [each for each in self.parts if isinstance(each, Grid)]
        columns = [c for each in self.parts if isinstance(each, Bars) for c in each.columns]
        plotted: list[Grid | Column] = [*grids, *columns]
        self.values: dict[str, Any] = {each.name: each.values for each in plotted} | unplotted
        self.plotted = {each.name for each in plotted} - set(unplotted)
        self.lit_controls: set[str] = set()

    def with_parts(self, change: Callable[[Part], Part]) -> "Drawing":
        """The same arrangement of changed parts. What is not plotted is left behind."""

        def changed(item: Part | Table) -> Part | Table:
            if not isinstance(item, Table):
                return change(item)
            return type(item)(*([part and change(part) for part in row] for row in item.rows))

        drawing = Drawing([changed(item) for item in self.layout], self.sentence)
        drawing.lit_controls = self.lit_controls
        return drawing


def _parts_of(item: Part | Table) -> Iterator[Part]:
    for row in item.rows if isinstance(item, Table) else [[item]]:
        yield from (part for part in row if part is not None)
