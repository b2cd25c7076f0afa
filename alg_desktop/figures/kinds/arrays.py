"""Lines of NumPy, each beside what it gives."""

from collections.abc import Callable
from typing import Annotated, Any, NamedTuple

import numpy as np

from alg_desktop.figures.kind import State, kind
from alg_desktop.figures.parameters import Choice, Numbers
from alg_desktop.figures.parts import Drawing, Grid, Options
from alg_desktop.nn import Array
from alg_desktop.numbers.phrases import numbered


class _Line(NamedTuple):
    run: Callable[[Array], Any]
    does: str
    lit: Any = None


def _picking(index: Any, does: str) -> _Line:
    return _Line(lambda x: x[index], does, index)


_LINES = {
    "arithmetic": {
        "X + 10": _Line(lambda x: x + 10, "adds 10 to every entry"),
        "X * X": _Line(lambda x: x * x, "multiplies each entry by itself"),
        "np.sqrt(X)": _Line(np.sqrt, "takes the root of every entry"),
        "X @ X[0]": _Line(lambda x: x @ x[0], "dots each row with the first"),
        "X.T": _Line(lambda x: x.T, "turns the rows into columns"),
    },
    "indexing": {
        "X[0]": _picking(0, "is the first row"),
        "X[0, 1]": _picking((0, 1), "is the second entry of the first row"),
        "X[-1]": _picking(-1, "is the last row"),
        "X[:, 1]": _picking(np.s_[:, 1], "is the second entry of every row"),
        "X[1:]": _picking(np.s_[1:], "is every row but the first"),
        "X[[2, 0, 2]]": _picking([2, 0, 2], "is the listed rows, in that order"),
    },
    "totals": {
        "X.sum()": _Line(np.sum, "adds up everything"),
        "axis=0": _Line(lambda x: x.sum(axis=0), "adds down each column"),
        "axis=1": _Line(lambda x: x.sum(axis=1), "adds along each row"),
        "axis=1, keepdims=True": _Line(
            lambda x: x.sum(axis=1, keepdims=True), "adds along each row, and keeps a column"
        ),
    },
}


@kind("numpy-lines")
def numpy_lines(
    state: State,
    x: Annotated[Array, Numbers([[1, 3], [4, 4], [9, 1]], "3 2", 0, 99)],
    show: Annotated[str, Choice(tuple(_LINES))],
) -> Drawing:
    """Say what a line will give, and then press it. You can type over the numbers of X."""
    lines = _LINES[show]
    code = state.input("line", next(iter(lines)))
    line = lines[code]
    result = np.array(line.run(x))
    code = f"X.sum({code})" if code.startswith("axis") else code
    places = numbered(x.shape[0], start=0), numbered(x.shape[1], start=0)
    layout = (
        Options("line", "Line", {each: each for each in lines}),
        Grid("x", "X", x, "ink", line.lit, *places),
        Grid("result", code, np.atleast_2d(result), "accent"),
    )
    shape = f"Its shape is {result.shape}." if result.ndim else "It is one number."
    return Drawing(layout, f"{code} {line.does}. {shape}", result=result)
