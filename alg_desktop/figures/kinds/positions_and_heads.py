"""Figures for positions, several heads, and what becomes of the heads' outputs."""

import math
from collections.abc import Mapping
from typing import Annotated, Any

import numpy as np

from alg_desktop import nn
from alg_desktop.attention import Scene, attend
from alg_desktop.errors import InputError
from alg_desktop.figures.charts import Area, Arrow, Chart, Note, arc, around
from alg_desktop.figures.kind import State, kind
from alg_desktop.figures.kinds.common import Words, weight_grid
from alg_desktop.figures.parameters import Labels, Numbers
from alg_desktop.figures.parts import Drawing, Flow, Grid, Options, Slider, Switch, Table
from alg_desktop.nn import Array
from alg_desktop.numbers import phrases
from alg_desktop.numbers.phrases import added, counted, fine, listed, number, numbered, vector

_TABLE_ROWS = 6
_ROTARY_PLACES = 4


def _is_even(name: str, settings: Mapping[str, Any]) -> None:
    if settings[name] % 2:
        raise InputError(f"{name} must be even, as each hand fills two columns")


@kind("positional-encoding", compact=True)
def positional_encoding(
    state: State,
    width: Annotated[int, Numbers(4, "", 2, 8, whole=True, rule=_is_even)],
    position: Annotated[int, Numbers(2, "", 0, 1000, whole=True)],
) -> Drawing:
    """Move along the text. Each hand turns at its own speed, so no two rows are alike."""
    first, speeds = position - position % _TABLE_ROWS, nn.position_angles(2, width)[1]
    rows = nn.sinusoidal_positions(first + _TABLE_ROWS, width)[first:]
    window, angles = ((-1.2, 2.5 * len(speeds) - 1.3), (-1.75, 1.1)), position * speeds
    dials = Chart("One hand for each pair of columns", window, 90, square=True, bare=True)
    for pair, angle in enumerate(angles):
        x, turned = 2.5 * pair, angle % math.tau
        dials.add(arc((x, 0), 1, math.tau, "outline", 1), arc((x, 0), 1, turned, "accent", 3))
        dials.add(Arrow((x + math.cos(angle), math.sin(angle)), "accent", start=(x, 0)))
        dials.add(Note((x, -1.45), f"speed {fine(speeds[pair])}", "muted"))
    names, waves = numbered(_TABLE_ROWS, "t =", first), ["sin", "cos"] * len(speeds)
    grid = Grid("rows", "The table, P", rows, "ink", position - first, names, waves, shade="signed")
    widths = Options("width", "Width, d", {n: str(n) for n in (2, 4, 6, 8)}, shows_label=True)
    slider = Slider("position", "Position, t", range(max(100, state.opening("position")) + 1))
    sentence = (
        f"Each hand's angle is {position} times its speed: {listed(map(fine, angles))}. The "
        "outlined row holds their sines and cosines."
    )
    return Drawing([widths, slider, dials, grid], sentence, encoding=rows[position - first])


@kind("rotary-positions", compact=True)
def rotary_positions(
    state: State,
    q: Annotated[Array, Numbers([2, 0], "2")],
    k: Annotated[Array, Numbers([1, 1], "2")],
    start: int = 0,
    offset: int = 1,
) -> Drawing:
    """Slide both along the text. The arrows turn together, so the dot product holds still. Change
    the offset, and it moves."""
    angles = nn.position_angles(start + _ROTARY_PLACES, 2)[start:]
    queries, keys = nn.rotate(q, angles), nn.rotate(k, angles)
    dots, i, j = queries @ keys.T, max(offset, 0), max(-offset, 0)
    window = around([max(math.hypot(*q), math.hypot(*k))] * 2, reach=2)
    plane = Chart("The query and key, before and after turning", window, 150, square=True)
    for name, role, unturned in (("q", "query", q), ("k", "key", k)):
        plane.add(Arrow(unturned, role, dashed=True), state.tip(name, f"the unturned {role}", role))
    plane.add(Area([(0, 0), queries[i], keys[j]], "accent"))
    plane.add(Arrow(queries[i], "query", f"query at {start + i}"))
    plane.add(Arrow(keys[j], "key", f"key at {start + j}"))
    rows, columns = (numbered(_ROTARY_PLACES, name, start) for name in ("query", "key"))
    same_offset = np.eye(_ROTARY_PLACES, k=-offset, dtype=bool)
    grid = Grid("dots", "Dot products, by position", dots, "ink", same_offset, rows, columns)
    offsets = Slider("offset", "Offset", range(1 - _ROTARY_PLACES, _ROTARY_PLACES))
    return Drawing(
        [plane, Slider("start", "Slide both", range(21)), offsets, grid],
        f"The query turns {counted(start + i, 'radian')} and the key {start + j}. Their dot "
        f"product is {fine(dots[i, j])}, as for every pair with an offset of {number(offset)}.",
        dot=dots[i, j],
    )


@kind("multi-head", compact=True)
def multi_head(
    state: State,
    q: Annotated[Array, Numbers([2, 0, 0, 2], "4")],
    k: Annotated[Array, Numbers([[2, 0, 0, 0], [1, 1, 1, 0], [0, 1, 0, 2]], "T 4")],
    v: Annotated[Array, Numbers([[1, 0, 2, 0], [0, 1, 0, 0], [2, 2, 0, 3]], "T 4")],
    labels: Annotated[Words, Labels(["she", "ate", "soup"], "T")],
    heads: int = 2,
) -> Drawing:
    """Pick a weight to light its head's columns. Go down to one head, and the separate answers
    blur into one."""
    trace = attend(Scene(q=q[None], k=k, v=v, heads=heads))
    weights, width, names = trace.weights[:, 0], 4 // heads, numbered(heads, "head")
    head = state.cell("weights", weights.shape)[0]
    lit = np.s_[:, head * width : (head + 1) * width]
    inputs = Table(
        [Grid("q", "One token's query", q, "query", lit, [""], margin_for=labels)],
        [Grid("k", "Keys", k, "key", lit, labels), Grid("v", "Values", v, "value", lit)],
    )
    results = Table(
        [weight_grid("Weights", weights, None, names, labels)],
        [Grid("output", "Outputs, joined", trace.output, "ink", lit, [""], margin_for=names)],
    )
    favourites = listed(phrases.leaders(weights[head], labels))
    return Drawing(
        [Options("heads", "Heads, H", {1: "1", 2: "2", 4: "4"}, shows_label=True), inputs, results],
        f"Head {head + 1} of {heads} works on {counted(width, 'column')}, so it divides by "
        f"√{width}. It favours “{favourites}”, and its output is "
        f"{vector(trace.head_outputs[head, 0])}.",
    )


@kind("output-projection", compact=True)
def output_projection(
    state: State,
    x: Annotated[Array, Numbers([[1, 0, 0, 1], [0, 2, 1, 0], [1, 1, 0, 2]], "T 4")],
    w_o: Annotated[
        Array, Numbers([[0, 0, 1, 0], [0, 1, 0, 0], [0, 0, 0, 1], [-1, 0, 1, 0]], "4 4")
    ],
    head_1: bool = True,
    head_2: bool = True,
    residual: bool = True,
) -> Drawing:
    """Pick an entry of the result to see which heads wrote to it. Then switch both heads off: the
    residual still carries the token through."""
    on, j = np.repeat([head_1, head_2], 2), state.cell("result", (1, 4), (0, 2))[1]
    joined = attend(Scene(q=x, k=x, v=x, heads=2)).concatenated[0] * on
    change, kept = joined @ w_o, x[0] * residual
    heads = Grid("joined", "Joined heads", joined, "value", (0, w_o[:, j] != 0), faint=(0, ~on))
    entered = Grid("x", "+ the row that came in", x[0], lit=(0, j), faint=None if residual else 0)
    grids = Table(
        [None, Grid("w_o", "Output projection", w_o, lit=np.s_[:, j])],
        [heads, Grid("change", "The change", change, lit=(0, j))],
        [None, entered],
        [None, Grid("result", "= the row that leaves", change + kept, "accent")],
    )
    first, second = (joined * w_o[:, j]).reshape(2, 2).sum(axis=1)
    switches = Switch("head_1", "Head 1"), Switch("head_2", "Head 2")
    return Drawing(
        [Flow([*switches, Switch("residual", "Residual")]), grids],
        f"Entry {j + 1} gets {number(first)} from head 1, {number(second)} from head 2 and "
        f"{number(kept[j])} from the residual:\n{added([first, second, kept[j]])} "
        f"{phrases.equals(change[j] + kept[j])}.",
    )
