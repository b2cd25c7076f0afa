"""Attention worked out a piece at a time, with no whole table of weights."""

from typing import Annotated

import numpy as np

from alg_desktop import nn
from alg_desktop.figures.kind import State, kind
from alg_desktop.figures.parameters import Numbers
from alg_desktop.figures.parts import Drawing, Grid, Options, Slider, Switch, Table
from alg_desktop.nn import Array
from alg_desktop.numbers.phrases import counted, fine, numbered

_TOKENS = 8


@kind("online-softmax", compact=True)
def online_softmax(
    scores: Annotated[Array, Numbers([1, 0, 3, 2], "n")],
    values: Annotated[Array, Numbers([4, 8, 2, 6], "n")],
    seen: int = 2,
    rescale: bool = True,
) -> Drawing:
    """Read the keys one at a time. Only the lit row of running numbers is kept. Type a new score
    or value to try another text."""
    top, total, blend, rows = scores[0], 0.0, 0.0, []
    for score, value in zip(scores, values, strict=True):
        shrink = np.exp(min(top - score, 0)) if rescale else 1
        top = max(top, score)
        total = total * shrink + np.exp(score - top)
        blend = blend * shrink + np.exp(score - top) * value
        rows.append([top, total, blend, blend / total])
    running, keys = np.array(rows), numbered(len(scores), "key")
    usual = float(nn.softmax(scores[:seen]) @ values[:seen])
    columns, places = ("top", "total", "blend", "output"), numbered(len(scores))
    read, unread = np.s_[..., :seen], np.s_[seen:]
    layout = (
        Table(
            [Grid("scores", "Scores", scores, "key", read, columns=places)],
            [Grid("values", "Values", values, "value", read)],
        ),
        Slider("seen", "Keys read", range(1, len(scores) + 1)),
        Grid("running", "After each key", running, "accent", seen - 1, keys, columns, blank=unread),
        Switch("rescale", "Shrink the old sums when the top rises"),
    )
    return Drawing(
        layout,
        f"After {counted(seen, 'key')}, the running output is {fine(running[seen - 1, 3])}. "
        f"Ordinary softmax over the same keys gives {fine(usual)}.",
        output=running[seen - 1, 3],
        usual=usual,
    )


@kind("attention-tiles", compact=True)
def attention_tiles(state: State, size: int = 4, tile: int = 1) -> Drawing:
    """Step through the tiles. Every score is worked out once, but only one tile is held at a
    time."""
    q, k = np.random.default_rng(1).integers(-2, 3, (2, _TOKENS, 2))
    across = _TOKENS // size
    tile = state.inputs["tile"] = min(tile, across**2)
    row, column = (size * each for each in divmod(tile - 1, across))
    held = np.zeros((_TOKENS, _TOKENS), dtype=bool)
    held[row : row + size, column : column + size] = True
    scores, places = q @ k.T * 1.0, numbered(_TOKENS)
    layout = (
        Options("size", "Tile", {each: f"{each} × {each}" for each in (2, 4, _TOKENS)}, True),
        Slider("tile", "Tile number", range(1, max(across**2, 2) + 1), shown=across > 1),
        Grid("scores", "Scores in memory", scores, "accent", held, places, places, blank=~held),
    )
    return Drawing(
        layout,
        f"Tile {tile} of {across**2} holds {size**2} of the {_TOKENS**2} scores.",
        held=size**2,
    )
