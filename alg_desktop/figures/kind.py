"""How a kind of figure is declared, and the state of one figure that is in use."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from inspect import signature
from typing import Any, TypeAlias, TypeVar, get_args

import numpy as np

from alg_desktop.figures.charts import Handle, Point
from alg_desktop.figures.parameters import Numbers, Parameter, checked_settings
from alg_desktop.figures.parts import Drawing
from alg_desktop.nn.ops import Array
from alg_desktop.numbers.ranges import Limits, snapped

Cell: TypeAlias = tuple[int, int]
Value = TypeVar("Value")


@dataclass(frozen=True)
class Kind:
    name: str
    caption: str
    parameters: Mapping[str, Parameter]  # the inputs that a course may give
    defaults: Mapping[str, Any]  # the inputs that only a control changes
    draw: Callable[..., Drawing]
    compact: bool  # whether its grids have small cells


def kind(name: str, compact: bool = False) -> Callable[[Callable[..., Drawing]], Kind]:
    """Declares a kind by the function that draws it. The docstring is its caption.

    The function takes the present value of each input, and the `state` if it needs that. An input
    is either `Annotated` with a parameter, or has a plain default.
    """

    def declare(draw: Callable[..., Drawing]) -> Kind:
        if draw.__doc__ is None:
            raise TypeError(f"The {name} figure needs a docstring, which is its caption.")
        inputs = [each for each in signature(draw).parameters.values() if each.name != "state"]
        defaults = {each.name: each.default for each in inputs if each.default is not each.empty}
        parameters = {
            each.name: get_args(each.annotation)[1] for each in inputs if each.name not in defaults
        }
        return Kind(name, " ".join(draw.__doc__.split()), parameters, defaults, draw, compact)

    return declare


class State:
    """Everything that the learner can change. Grids, bars and handles edit its arrays in place."""

    def __init__(self, kind: Kind, given: Mapping[str, Any]) -> None:
        self.kind = kind
        self._settings = checked_settings(kind.parameters, given)
        self.inputs = {**kind.defaults, **{name: self.opening(name) for name in kind.parameters}}
        self.limits: dict[str, Limits] = {
            name: (each.low, each.high)
            for name, each in kind.parameters.items()
            if isinstance(each, Numbers)
        }
        self.cursors: dict[str, Cell] = {}  # by the name of a grid or column
        self.outlined: set[str] = set()  # the grids whose cursor is always drawn
        self.last_used = ""  # the grid or column that the learner used last

    def draw(self) -> Drawing:
        self.outlined.clear()
        draw, offered = self.kind.draw, {**self.inputs, "state": self}
        return draw(**{name: offered[name] for name in signature(draw).parameters})

    def opening(self, name: str) -> Any:
        """A parameter as the course gave it, whatever has been done to it since."""
        value, parameter = self._settings[name], self.kind.parameters[name]
        if not isinstance(parameter, Numbers):
            return value
        numbers = np.array(value, dtype=int if parameter.whole else float)
        return numbers if parameter.shape else numbers.item()

    def input(self, name: str, opening: Value, limits: Limits | None = None) -> Value:
        """The present value of an input whose opening value has to be worked out."""
        if limits is not None:
            self.limits[name] = limits
        value: Value = self.inputs.setdefault(name, opening)
        return value

    def extend(self, name: str, shape: Cell, seed: int, low: int = -2) -> Array:
        """Grow a matrix to a shape with small made-up entries, the same ones every time."""
        matrix = self.inputs[name]
        grown = self.inputs[name] = np.random.default_rng(seed).integers(low, 3, shape) * 1.0
        grown[: matrix.shape[0], : matrix.shape[1]] = matrix
        return grown

    def cell(self, name: str, shape: Sequence[int], opening: Cell = (0, 0)) -> Cell:
        """The picked cell of a grid, which is drawn with an outline."""
        row, column = self.cursors.get(name, opening)
        self.cursors[name] = min(row, shape[0] - 1), min(column, shape[1] - 1)
        self.outlined.add(name)
        return self.cursors[name]

    def row(self, name: str, count: int, opening: int = 0) -> int:
        """The picked row of a grid or column. The kind lights whatever that row stands for."""
        row, column = self.cursors.get(name, (opening, 0))
        self.cursors[name] = min(row, count - 1), column
        return self.cursors[name][0]

    def point_at(self, name: str, cell: Cell) -> None:
        self.last_used = name
        if name in self.cursors:  # Only a cursor that the kind has asked for is kept.
            self.cursors[name] = cell

    def tip(
        self, name: str, label: str, tone: str, step: float = 0.25, row: int | None = None
    ) -> Handle:
        """A handle on an input of two numbers, or on one row of a matrix of two columns."""
        point = self.inputs[name] if row is None else self.inputs[name][row]

        def move(to: Point) -> None:
            point[:] = [snapped(each, 1e-6, self.limits[name]) for each in to]

        return Handle(f"Move {label}", point, move, tone, step)

    def slide(self, name: str, stops: Sequence[float], value: float) -> None:
        """Set a slider's input to the nearest of its stops."""
        self.inputs[name] = min(stops, key=lambda stop: abs(stop - value))
