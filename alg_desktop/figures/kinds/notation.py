"""Figures for reading mathematics: sums, shapes and broadcasting."""

from functools import partial
from typing import Annotated

import numpy as np

from alg_desktop.figures.charts import Arrow, Chart, Dot, Note
from alg_desktop.figures.kind import State, kind
from alg_desktop.figures.kinds.common import Words
from alg_desktop.figures.parameters import Choice, Labels, Numbers, adds_up_to_one
from alg_desktop.figures.parts import Bars, Column, Drawing, Grid, Options, Slider, Table
from alg_desktop.nn import Array
from alg_desktop.numbers.phrases import added, counted, equals, factor, named, number, numbered
from alg_desktop.numbers.ranges import span

_SUBSCRIPTS = str.maketrans("123456789", "₁₂₃₄₅₆₇₈₉")
_TERM_DECIMALS = 4  # two from the weight and two from the number


@kind("weighted-average")
def weighted_average(
    state: State,
    numbers: Annotated[Array, Numbers([4, 8, 2], "n", -100, 100)],
    weights: Annotated[Array, Numbers([0.25, 0.5, 0.25], "n", 0, 1, rule=adds_up_to_one)],
) -> Drawing:
    """Drag a weight. The average slides towards whichever number has the biggest say, and never
    gets past it."""
    # Only the digits on show are used, so that a check by hand comes out the same.
    numbers[:], weights[:] = numbers.round(2), _rebalanced(state, weights)
    terms, in_full = weights * numbers, partial(number, decimals=_TERM_DECIMALS)
    reach, average = span((0, 1), state.opening("numbers"), margin=2), terms.sum()
    bars = Bars(
        "The terms of the sum",
        numbered(len(terms), "i ="),
        Column("numbers", "Number", numbers, "muted", reach, step=0.5),
        Column("weights", "Weight", weights, "accent", (0, 1), step=0.05, total=True),
        Column("terms", "Weight × number", terms, "good", reach, total=True, write=in_full),
    )
    window, result = (span(reach, numbers, margin=1), (-1, 1)), equals(average, _TERM_DECIMALS)
    line = Chart("The numbers and their weighted average", window, 110, y_ticks={}, grows=False)
    for i, (x, weight) in enumerate(zip(numbers, weights, strict=True), start=1):
        line.add(Dot((x, 0), "accent", f"x{i}".translate(_SUBSCRIPTS), 3 + 11 * weight**0.5))
    line.add(Arrow((average, -0.05), "good", start=(average, -0.6)))
    line.add(Note((average, -0.78), f"y {result}", "good"))
    sentence = f"The sum has one term for each i:\ny = {added(terms, _TERM_DECIMALS)} {result}."
    return Drawing([bars, line], sentence, average=average)


def _rebalanced(state: State, weights: Array) -> Array:
    """When one weight has been moved, the others share what is left in their old ratios."""
    exact = state.input("exact_weights", weights.copy())  # Rounding would wear the ratios away.
    moved = weights != _in_hundredths(exact)
    if moved.sum() == 1 and state.last_used == "weights":
        others = exact[~moved] if exact[~moved].any() else np.ones(len(exact) - 1)
        exact[moved] = weights[moved].round(2)
        exact[~moved] = (1 - exact[moved]) * others / others.sum()
    elif moved.any():
        exact[:] = weights
    return _in_hundredths(exact)


def _in_hundredths(shares: Array) -> Array:
    """Rounded so that they still add up to 1: spare hundredths go to the largest remainders."""
    whole, remainders = np.divmod((100 * shares / shares.sum()).round(6), 1)
    whole[np.argsort(-remainders, kind="stable")[: 100 - int(whole.sum())]] += 1
    return np.asarray(whole / 100)


@kind("shapes")
def shapes(
    state: State,
    x: Annotated[Array, Numbers([[2, 0], [1, 3], [4, 5]], "N d")],
    labels: Annotated[Words, Labels(["the", "cat", "sat"], "N")],
) -> Drawing:
    """Pick a cell and read its address, row first. Then add tokens or width, and see which half of
    the shape changes."""
    tokens, width = state.input("tokens", len(x)), state.input("width", x.shape[1])
    x, names = state.extend("x", (6, 5), 1, low=0)[:tokens, :width], named(labels, tokens, "token")
    i, j = state.cell("x", x.shape, (tokens - 1, 0))
    grid = Grid("x", f"X, {tokens} × {width}", x, "ink", i, names, numbered(width))
    across = Grid("row_totals", "Row totals", x.sum(axis=1, keepdims=True), lit=i, columns=[""])
    down = Grid("column_totals", "Column totals", x.sum(axis=0), rows=[""], margin_for=names)
    sliders = Slider("tokens", "Tokens, T", range(1, 7)), Slider("width", "Width, d", range(1, 6))
    return Drawing(
        [*sliders, Table([grid, across], [down])],
        f"{f'X{i + 1}{j + 1}'.translate(_SUBSCRIPTS)} is {number(x[i, j])}: row {i + 1}, the row "
        f"for “{names[i]}”, then column {j + 1}. With {counted(tokens, 'row')} and "
        f"{counted(width, 'column')}, the shape is {tokens} × {width}.",
    )


@kind("broadcasting")
def broadcasting(
    state: State,
    x: Annotated[Array, Numbers([[2, 0], [1, 3], [4, 5]], "N d", 0, 99)],
    b: Annotated[Array, Numbers([10, 20], "d", -99, 99)],
    show: Annotated[str, Choice(("row", "column"))],
) -> Drawing:
    """Type a new number into the small array. Its faint copies follow, and a whole line of the
    answer moves at once."""
    adds, (i, j) = show == "row", state.cell("answer", x.shape, (len(x) // 2, 0))
    # Every row of this view is b itself, so typing into a copy changes them all.
    copies = np.lib.stride_tricks.as_strided(b, x.shape, (0, b.strides[0]))
    totals = np.broadcast_to(x.sum(axis=1, keepdims=True), x.shape)
    entry = f"Row {i + 1}, column {j + 1} is {number(x[i, j])}"
    if adds:
        answer = Grid("answer", "= X + b", x + b)
        result = f"{factor(b[j])} {equals(x[i, j] + b[j])}"
        sentence = f"{entry} + {result}. Every row gets that same {number(b[j])}."
    else:
        answer = Grid("answer", "= shares", x / np.where(totals, totals, 1), blank=totals == 0)
        result = f"{number(totals[i, j])} {equals(answer.values[i, j])}"
        sentence = f"{entry} ÷ {result}. The whole row is divided by that same total."
        if totals[i, j] == 0:
            sentence = f"Row {i + 1} adds up to 0, so it has nothing to share out."
    ways = {"row": "Add a vector", "column": "Divide by row totals"}
    title, after_first = "÷ totals, copied across", np.s_[1:]
    grids = [
        Grid("x", "X", x, lit=(i, j)),
        Grid("b", "+ b, copied down", copies, "accent", np.s_[:, j], faint=after_first, shown=adds),
        Grid("totals", title, totals, "accent", i, faint=np.s_[:, after_first], shown=not adds),
    ]
    return Drawing([Options("show", "What to broadcast", ways), Table(grids), answer], sentence)
