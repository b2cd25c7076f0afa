"""Small streams, to read by hand before reading a trained model's."""

from typing import Annotated

import numpy as np

from alg_desktop import nn
from alg_desktop.figures.charts import Arrow, Chart, spanning
from alg_desktop.figures.kind import State, kind
from alg_desktop.figures.kinds.common import Words, weight_grid
from alg_desktop.figures.parameters import Choice, Labels, Numbers
from alg_desktop.figures.parts import Drawing, Grid, Options, Slider, Switch, Table
from alg_desktop.nn import Array
from alg_desktop.numbers.phrases import added, equals, fine, numbered, vector, verdict

_START = "(start)"
_SHARPNESS = 12  # The score of a key that matches. Every other key scores 0.


@kind("stream-sum", compact=True)
def stream_sum(
    state: State,
    writes: Annotated[Array, Numbers([[1, 1], [3, 0], [-1, 1], [2, 1]], "T 2")],
    direction: Annotated[Array, Numbers([1, -1], "2")],
    labels: Annotated[Words, Labels(["embedding", "head 0", "head 1", "feed-forward"], "T")],
) -> Drawing:
    """Each part adds an arrow to the end of the last. Change what one part writes, and only its
    own share of the lead moves."""
    path, amounts = np.vstack([[0, 0], writes.cumsum(axis=0)]), writes @ direction
    window = spanning((-1, 3), np.vstack([path, direction]), 1)
    chart = Chart("The writes, end to end", window, 170, square=True)
    chart.add(Arrow(path[-1], "muted", dashed=True, name="The stream"))
    chart.add(*(Arrow(path[n + 1], "accent", name, path[n]) for n, name in enumerate(labels)))
    chart.add(Arrow(direction, "query", "direction"))
    chart.add(state.tip("direction", "the direction", "query"))
    grids = [
        Grid("writes", "Writes", writes, rows=labels),
        Grid("amounts", "Share", amounts[:, None], "accent", shade="signed"),
    ]
    return Drawing(
        [chart, Table(grids)],
        f"The stream is {vector(path[-1])}. Its dot product with the direction is the sum of the "
        f"shares: {added(amounts)} {equals(amounts.sum())}.",
        lead=amounts.sum(),
    )


@kind("small-lens", compact=True)
def small_lens(
    state: State,
    streams: Annotated[Array, Numbers([[1, 1, 3, 3], [5, 1, 5, 1], [9, 1, 1, 1]], "N d")],
    unembedding: Annotated[Array, Numbers([[1, 0, 0], [0, 1, 0], [0, 0, 0.5], [0, 0, 0.5]], "d n")],
    labels: Annotated[Words, Labels(["Tom", "Mia", "the"], "n")],
    norm: bool = True,
) -> Drawing:
    """Pick a layer's row, or type in it. Every row is read by the same norm and the same
    unembedding."""
    layer, names = state.row("streams", len(streams)), numbered(len(streams), "layer", 0)
    logits = (nn.layer_norm(streams) if norm else streams) @ unembedding
    p = nn.softmax(logits)
    layout = (
        Grid("streams", "The last token's stream after", streams, lit=layer, rows=names),
        Grid("logits", "Logits", logits, "muted", layer, names, labels),
        Grid("p", "The lens's chances", p, "accent", layer, names, labels, shade="weights"),
        Switch("norm", "Final norm"),
    )
    return Drawing(
        layout,
        f"After layer {layer}, {verdict(p[layer], (f'“{word}”' for word in labels))}, with a "
        f"chance of {fine(p[layer].max())}.",
    )


@kind("induction-heads", compact=True)
def induction_heads(
    labels: Annotated[Words, Labels(["saw", "Mira", "Okafor", "and", "later"], "n")],
    show: Annotated[str, Choice(("induction", "previous"))],
    repeat: int = 2,
    notes: bool = True,
) -> Drawing:
    """Two heads, built by hand. Choose which word comes again at the end, and see what is copied
    to it."""
    words = [_START, *labels, labels[repeat - 1]]
    vocabulary, count = list(dict.fromkeys(words)), len(words)
    tokens = np.eye(len(vocabulary))[[vocabulary.index(word) for word in words]]
    allowed = nn.causal_mask(count, count)
    previous = nn.attention_weights(_SHARPNESS * np.eye(count, k=-1), np.eye(count), allowed, 1)
    noted = previous @ tokens * notes
    induction = nn.attention_weights(_SHARPNESS * tokens, noted, allowed, 1)
    copied = induction[-1] @ tokens
    weights, layer = (previous, 0) if show == "previous" else (induction, 1)
    heads = {"previous": "Layer 0: previous", "induction": "Layer 1: induction"}
    places, copy_title = numbered(count), "Copied to the last token"
    rows = [f"{place} {word}" for place, word in zip(places, words, strict=True)]
    layout = (
        Options("show", "Head", heads),
        weight_grid(f"Weights in layer {layer}", weights, count - 1, rows, places, blank=~allowed),
        Slider("repeat", "Word to repeat", range(1, len(labels) + 1)),
        Switch("notes", "Layer 0 writes its notes"),
        Grid("copied", copy_title, copied, "accent", columns=vocabulary, shade="weights"),
    )
    sentence = "With no notes, every key in layer 1 is zero, so its weights are even."
    if notes and show == "previous":
        sentence = f"Each token looks one place back. The last one notes “{words[-2]}”."
    elif notes:
        outcome = verdict(copied, (f"“{word}”" for word in vocabulary))
        sentence = f"The last token seeks a note that says “{words[-1]}”, and {outcome}."
    return Drawing(layout, sentence)
