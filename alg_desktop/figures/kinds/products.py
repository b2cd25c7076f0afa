"""Figures of matrix products, in which a picked cell lights the cells that made it.

Each cell of a result lies across from its row and below its column.
"""

from typing import Annotated, TypeAlias

import numpy as np

from alg_desktop.figures.kind import State, kind
from alg_desktop.figures.parameters import Choice, Numbers
from alg_desktop.figures.parts import Drawing, Grid, Options, Table
from alg_desktop.nn import Array, affine
from alg_desktop.numbers import format_shape
from alg_desktop.numbers.phrases import added, dotted, equals, factor, number, vector

_Inputs: TypeAlias = Annotated[Array, Numbers([[2, 1], [0, 3]], "N d")]
_Weights: TypeAlias = Annotated[Array, Numbers([[1, 0, 2], [3, -1, 4]], "d m")]


@kind("matrix-vector-product")
def matrix_vector_product(
    state: State,
    x: Annotated[Array, Numbers([2, 1], "d")],
    w: _Weights,
    show: Annotated[str, Choice(("columns", "blend", "matrix-first"))],
) -> Drawing:
    """Pick an entry of the answer to light the numbers that made it. Type over one of those, and
    see what moves."""
    y, rows = affine(x, w), x[:, None] * w
    if show == "matrix-first":
        j = state.cell("y", (len(y), 1))[0]
        left, top = Grid("w", "A", w.T, lit=j), Grid("x", "x", x[:, None], lit=np.s_[:])
        result = Grid("y", "A x", y[:, None], "accent")
    else:
        j = state.cell("y", (1, len(y)))[1]
        left, top = Grid("x", "x", x, lit=0), Grid("w", "W", w, lit=np.s_[:, j])
        result = Grid("y", "y = x W", y, "accent")
    scaled = Grid("scaled", "The rows of W, scaled", rows, lit=np.s_[:, j], shown=show == "blend")
    scales = " and ".join(f"row {i + 1} by {number(each)}" for i, each in enumerate(x))
    sums, blended = dotted(x, w[:, j]), f"{added(rows[:, j])} {equals(y[j])}"
    sentence = {
        "columns": f"Entry {j + 1} of y is x dotted with column {j + 1} of W:\n{sums}.",
        "blend": f"Scale {scales}, and add. Down column {j + 1}:\n{blended}.",
        "matrix-first": f"With the matrix on the left, entry {j + 1} uses row {j + 1}:\n"
        f"{dotted(w[:, j], x)}.\nThe answer is the same {vector(y)}, stood upright.",
    }[show]
    ways = {"columns": "Dot columns", "blend": "Blend rows", "matrix-first": "Matrix first"}
    grids = Table([None, top], [left, result], [None, scaled])
    return Drawing([Options("show", "How to see the product", ways), grids], sentence, y=y)


@kind("matrix-product")
def matrix_product(state: State, x: _Inputs, w: _Weights) -> Drawing:
    """Pick a cell of the answer: its row lights up on the left, and its column above. Type over a
    number on the left, and only its own row changes."""
    y = x @ w
    i, j = state.cell("y", y.shape, (len(x) - 1, 0))
    left = Grid("x", f"X, {format_shape(x.shape)}", x, lit=i)
    top = Grid("w", f"W, {format_shape(w.shape)}", w, lit=np.s_[:, j])
    return Drawing(
        [Table([None, top], [left, Grid("y", f"X W, {format_shape(y.shape)}", y, "accent")])],
        f"Go along row {i + 1} of X and down column {j + 1} of W:\n{dotted(x[i], w[:, j])}.",
    )


@kind("transpose")
def transpose(
    state: State, a: _Inputs, b: Annotated[Array, Numbers([[1, 0], [1, 1], [-1, 2]], "m d")]
) -> Drawing:
    """Pick a cell of the answer. It is a row of **A** dotted with a row of **B**, which the
    transpose has stood up as a column."""
    i, j = state.cell("dots", (len(a), len(b)), (len(a) - 1, len(b) - 1))
    above = Grid("b", "B", b, lit=j), Grid("transposed", "B transposed", b.T, lit=np.s_[:, j])
    below = Grid("a", "A", a, lit=i), Grid("dots", "Every dot product", a @ b.T, "accent")
    moved, sums = f"Row {j + 1} of B has become column {j + 1}.", dotted(a[i], b[j])
    return Drawing([Table(above, below)], f"{moved} Dot it with row {i + 1} of A:\n{sums}.")


@kind("affine-layer")
def affine_layer(
    state: State, x: _Inputs, w: _Weights, b: Annotated[Array, Numbers([1, 2, -1], "m")]
) -> Drawing:
    """Change a bias, and a whole column moves. Make an input row zeros, and the bias is left."""
    product, y = affine(x, w), affine(x, w, b)
    i, j = state.cell("y", y.shape)
    grids = Table(
        [None, Grid("w", "Weights, W", w, lit=np.s_[:, j])],
        [Grid("x", "Input, X", x, lit=i), Grid("product", "X W", product, lit=(i, j))],
        [None, Grid("b", "+ bias, b", b, lit=(0, j))],
        [None, Grid("y", "= output, Y", y, "accent")],
    )
    dot = number(product[i, j])
    sums = f"{dot} + {factor(b[j])} {equals(y[i, j])}"
    sentence = f"Row {i + 1} dotted with column {j + 1} is {dot}. Add the bias:\n{sums}."
    return Drawing([grids], sentence)
