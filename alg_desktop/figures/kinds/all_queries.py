"""Figures for a whole text at once: projections, the table of weights, and masks."""

from typing import Annotated

import numpy as np

from alg_desktop import nn
from alg_desktop.figures.kind import State, kind
from alg_desktop.figures.kinds import common
from alg_desktop.figures.kinds.common import Keys, Meanings, Phrase, Queries, Words, weight_grid
from alg_desktop.figures.parameters import Choice, Labels, Numbers
from alg_desktop.figures.parts import Drawing, Flow, Grid, Options, Slider, Switch, Table
from alg_desktop.nn import Array, affine
from alg_desktop.numbers.phrases import counted, dotted, fine, named, number, vector

_ROLES = {"q": ("query", "Queries"), "k": ("key", "Keys"), "v": ("value", "Values")}
_PAD_QUERY, _PAD_KEY = (1.0, 0.0), (0.0, 0.0)


@kind("learned-projections", compact=True)
def learned_projections(
    state: State,
    x: Annotated[Array, Numbers([[1, 0, 1, 2], [2, 0, 1, 0], [1, 1, 0, 1]], "N d")],
    w_q: common.QueryMatrix,
    w_k: common.KeyMatrix,
    w_v: common.ValueMatrix,
    labels: Annotated[Words, Labels(["muddy", "river", "bank"], "N")],
    entries: Meanings,
    followed: str = "q",
) -> Drawing:
    """Pick any query, key or value to see where it came from. Type over an entry of its matrix:
    all the tokens share it, and the other two jobs ignore it."""
    if (used := state.last_used.removeprefix("w_")) in _ROLES:
        followed = state.inputs["followed"] = used
    i, j = state.cell(followed, (len(x), 2), (len(x) - 1, 0))
    w, matrices, results = {"q": w_q, "k": w_k, "v": w_v}, [], []
    for name, (role, plural) in _ROLES.items():
        state.row(name, len(x), len(x) - 1)  # All three can be picked, but only one is outlined.
        lit = np.s_[:, j] if name == followed else None
        matrices.append(Grid(f"w_{name}", f"{role.title()} matrix", w[name], role, lit))
        results.append(Grid(name, plural, affine(x, w[name]), role))
    return Drawing(
        [Grid("x", "Embeddings, X", x, "ink", i, labels, entries), Table(matrices, results)],
        f"The {_ROLES[followed][0]} of {labels[i]} is {vector(affine(x[i], w[followed]))}. "
        f"Entry {j + 1} is\n{dotted(x[i], w[followed][:, j])}.",
    )


@kind("attention-matrix", compact=True)
def attention_matrix(
    state: State,
    q: Queries,
    k: Keys,
    labels: Phrase,
    show: Annotated[str, Choice(("scores", "weights"))],
    d_k: int = 2,
) -> Drawing:
    """Pick a cell to see who asks and who answers. More tokens grow the table both ways; wider
    keys do not grow it at all."""
    count = state.input("tokens", len(labels))
    q, k = state.extend("q", (6, 4), 4)[:count, :d_k], state.extend("k", (6, 4), 5)[:count, :d_k]
    names, shape, weights = named(labels, count), f"{count} × {count}", nn.attention_weights(q, k)
    i, j = state.cell("table", weights.shape, (count - 1, 1))
    if show == "scores":
        result = Grid("table", f"Dot products, {shape}", q @ k.T, "accent")
        sentence = (
            f"The query of {names[i]} meets the key of {names[j]}:\n{dotted(q[i], k[j])}. There "
            f"are {shape} = {count * count} scores, whatever the width."
        )
    else:
        result = Grid("table", f"Weights, {shape}", weights, "accent", shade="weights")
        sentence = (
            f"In its row, {names[i]} gives {names[j]} a weight of {fine(weights[i, j])}. That row "
            f"adds up to {number(weights[i].sum())}, and the column to "
            f"{number(weights[:, j].sum())}."
        )
    stage = Options("show", "Stage", {"scores": "Dot products", "weights": "Weights"})
    tokens = Slider("tokens", "Tokens, T", range(2, max(len(labels), 5) + 1))
    keys = Grid("k", "Keys, transposed", k.T, "key", np.s_[:, j], columns=names)
    grids = Table([None, keys], [Grid("q", "Queries", q, "query", i, names), result])
    layout = stage, tokens, Slider("d_k", "Width, dₖ", range(1, 5)), grids
    return Drawing(layout, sentence, scores=q @ k.T, weights=weights)


@kind("causal-mask")
def causal_mask(
    state: State,
    q: Queries,
    k: Keys,
    labels: Phrase,
    show: Annotated[str, Choice(("mask", "none", "zero-scores", "zero-weights"))],
) -> Drawing:
    """Pick a row, then change the last token's key. With the mask, no earlier row can tell. Try
    the two short cuts, and the future leaks in."""
    i, allowed = state.row("weights", len(q), opening=1), nn.causal_mask(len(q), len(q))
    scores: Array = q @ k.T * nn.default_scale(2)
    if show in ("mask", "zero-scores"):
        scores = nn.mask_scores(scores, allowed) if show == "mask" else scores * allowed
    weights = nn.softmax(scores) * (allowed if show == "zero-weights" else 1)
    above = [
        Grid("scores", "Scaled scores", scores, "ink", i, labels, labels, faint=~allowed),
        Grid("k", "Last key", k[-1], "key", columns=["", ""]),
    ]
    below = [
        weight_grid("Weights", weights, i, labels, labels),
        Grid("totals", "Total", weights.sum(axis=1, keepdims=True), lit=i, columns=[""]),
    ]
    ahead, total = fine(weights[i][~allowed[i]].sum()), fine(weights[i].sum())
    verdicts = {
        "mask": "Later tokens get exactly 0, and the rest still add up to 1.",
        "none": f"It gives {ahead} of its weight to tokens that come later.",
        "zero-scores": f"A score of 0 is an ordinary score, so later tokens get {ahead}.",
        "zero-weights": f"It adds up to only {total}, a total that depends on later keys.",
    }
    verdict = "The last token has no future to hide." if allowed[i].all() else verdicts[show]
    ways = dict(zip(verdicts, ("Mask", "No mask", "0 scores", "0 weights"), strict=True))
    layout = Options("show", "How to hide the future", ways), Table(above, below)
    return Drawing(layout, f"The row for {labels[i]} is {vector(weights[i], 3)}. {verdict}")


@kind("padding-mask", compact=True)
def padding_mask(
    state: State,
    q: Annotated[Array, Numbers([[0, 2], [1, 1]], "N 2")],
    k: Annotated[Array, Numbers([[1, 2], [0, 1]], "N 2")],
    labels: Annotated[Words, Labels(["river", "bank"], "N")],
    pads: int = 1,
    masked: bool = True,
    causal: bool = False,
) -> Drawing:
    """Add more padding. With the mask on, the real weights do not move. Switch it off, and the
    filler soaks up more and more."""
    real, count, names = len(q), len(q) + pads, [*labels, *["pad"] * pads]
    q, k = np.vstack([q, *[_PAD_QUERY] * pads]), np.vstack([k, *[_PAD_KEY] * pads])
    allowed = nn.padding_mask(count, count, real if masked else count)
    if causal:
        allowed &= nn.causal_mask(count, count)
    scores = nn.mask_scores(q @ k.T * nn.default_scale(2), allowed)
    weights, i = nn.softmax(scores), state.row("weights", count, opening=real - 1)
    grids = Table(
        [Grid("scores", "Scaled scores", scores, "ink", i, names, names, faint=~allowed)],
        [weight_grid("Weights", weights, i, names, names)],
    )
    wasted = weights[i, real:].sum()
    fate = f"The padding takes {fine(wasted)}." if wasted else "None goes to padding."
    sentence = (
        f"With {counted(pads, 'padding token')}, {names[i]} gives the real tokens "
        f"{vector(weights[i, :real], 3)}. {fate}"
    )
    if i >= real:
        sentence = "This row belongs to padding. It has weights like any other, but nobody uses it."
    masks = Flow([Switch("masked", "Padding mask"), Switch("causal", "Causal mask too")])
    return Drawing([Slider("pads", "Padding tokens", range(4)), masks, grids], sentence)
