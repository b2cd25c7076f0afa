"""Finding the numbers that a step names, wherever a drawing shows them."""

from collections.abc import Sequence

import numpy as np

from alg_desktop.course.problems import near_miss
from alg_desktop.errors import InputError
from alg_desktop.figures.charts import Point
from alg_desktop.figures.focus import FocusTarget
from alg_desktop.figures.kind import State
from alg_desktop.figures.parts import Column, Drawing
from alg_desktop.nn.ops import Array, Mask


class Chosen:
    """The numbers of one drawing that some targets pick."""

    def __init__(self, state: State, drawing: Drawing, targets: Sequence[FocusTarget]) -> None:
        self.values, self.inputs = named_values(state, drawing), frozenset(state.inputs)
        self.named: dict[str, Mask] = {}
        # The chosen numbers that have no grid or column of their own, such as a total or a loss.
        self.loose: list[float] = []
        for target in (each for each in targets if each.name in self.values):
            numbers = self.values[target.name]
            try:
                cells = target.cells(numbers.shape)
            except InputError:  # The learner has made it smaller, and the entry is gone.
                cells = np.zeros(numbers.shape, dtype=bool)
            self.named[target.name] = cells | self.named.get(target.name, False)
            if target.name not in drawing.plotted and target.name not in self.inputs:
                self.loose += numbers[cells].tolist()

    def cells_of(self, name: str, values: Array, copies: bool = False) -> Mask:
        """With `copies`, a result that repeats a chosen one under another name counts too."""
        cells = np.zeros(values.shape, dtype=bool)
        is_result = name not in self.inputs
        for other, mask in self.named.items():
            source = self.values[other]
            may_match = other == name or (copies and is_result)
            for numbers, chosen in ((source, mask), (source.T, mask.T)) if may_match else ():
                if numbers.size == values.size and _same(numbers.ravel(), values.ravel()):
                    cells |= chosen.reshape(values.shape)
                    break
        return cells | self._is_loose(values) if is_result else cells

    def rows_of(self, column: Column, copies: bool = False) -> Mask:
        """One for each row, and a last one for the total."""
        rows = self.cells_of(column.name, column.values, copies)
        return np.append(rows, column.total and self._is_loose(column.values.sum()))

    def has_point(self, point: Point) -> bool:
        """Whether it is a chosen row of two numbers, or lies at the height of a chosen number."""
        for name, mask in self.named.items():
            if mask.shape[-1:] == (2,):
                rows = self.values[name].reshape(-1, 2)[mask.reshape(-1, 2).all(axis=1)]
                if any(_same(row, np.asarray(point)) for row in rows):
                    return True
        return bool(self._is_loose(np.asarray(point[1])))

    def _is_loose(self, values: Array) -> Mask:
        matches = np.isclose(np.asarray(values)[..., None], self.loose, rtol=1e-9, atol=1e-12)
        return np.asarray(matches.any(axis=-1))


def named_values(state: State, drawing: Drawing) -> dict[str, Array]:
    """Every input and result that is numbers. A choice among words counts as one 0."""
    found = {}
    for name, value in {**state.inputs, **drawing.values}.items():
        if isinstance(value, np.ndarray | np.number | int | float):
            found[name] = np.asarray(value, dtype=float)
        elif isinstance(value, str):
            found[name] = np.zeros(())
    return found


def require_known(state: State, target: FocusTarget) -> None:
    """Raises `InputError` unless the figure has these numbers as it opens."""
    values = named_values(state, state.draw())
    if target.name not in values:
        raise InputError(
            f"The {state.kind.name} figure has nothing called {target.name[:40]}; it has "
            f"{', '.join(values)}.{near_miss(target.name, values)}"
        )
    if not target.cells(values[target.name].shape).any():
        raise InputError(f"{target} picks no numbers.")


def _same(one: Array, other: Array) -> bool:
    return bool(np.allclose(one, other, rtol=1e-9, atol=1e-12, equal_nan=True))
