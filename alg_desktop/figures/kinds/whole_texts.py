"""Figures that start from a few words: their embeddings, and the whole of attention on them."""

from typing import Annotated

import numpy as np

from alg_desktop.attention import Scene, attend
from alg_desktop.figures.charts import Box, Chart, Dot, Line, spanning
from alg_desktop.figures.kind import State, kind
from alg_desktop.figures.kinds import common
from alg_desktop.figures.kinds.common import Embeddings, Meanings, PhraseIds, Vocabulary, Words
from alg_desktop.figures.parameters import Choice, Labels, Numbers
from alg_desktop.figures.parts import Drawing, Grid, Options, Slider, Table, WordPickers
from alg_desktop.nn import Array
from alg_desktop.numbers.phrases import counted, fine, listed, named, vector


@kind("embeddings", compact=True)
def embeddings(
    state: State, table: Embeddings, ids: PhraseIds, labels: Vocabulary, entries: Meanings
) -> Drawing:
    """Change the words. Each one copies its own row out of the table, whatever its neighbours
    are."""
    x, words = table[ids - 1], [labels[token - 1] for token in ids]
    names = [f"{token}  {word}" for token, word in enumerate(labels, start=1)]
    i = state.row("x", len(ids), opening=len(ids) - 1)
    dictionary = Grid("table", "The table, E", table, "ink", ids[i] - 1, names, entries)
    text = Grid("x", "The text, X", x, "accent", i, words, margin_for=names)
    return Drawing(
        [WordPickers("ids", labels), Table([dictionary], [text])],
        f"“{' '.join(words)}” has the ids {listed(map(str, ids))}. Row {i + 1} of X is a copy of "
        f"row {ids[i]} of E, {vector(x[i])}.",
    )


@kind("self-attention", compact=True)
def self_attention(
    state: State,
    table: Embeddings,
    ids: PhraseIds,
    labels: Vocabulary,
    w_q: common.QueryMatrix,
    w_k: common.KeyMatrix,
    w_v: common.ValueMatrix,
    axes: Annotated[Words, Labels(["first", "second"], "2")],
) -> Drawing:
    """Change the words before the last one. It goes in as the same row every time, and comes out
    pulled towards its neighbours. Pick another row to follow that word."""
    names, i = [labels[token - 1] for token in ids], state.row("weights", len(ids), len(ids) - 1)
    trace = attend(Scene(x=table[ids - 1], w_q=w_q, w_k=w_k, w_v=w_v))
    weights, values, output = trace.weights[0], trace.v[0], trace.output[i]
    grids = [
        common.weight_grid("Weights", weights, i, names, names),
        Grid("values", "× values", values, "value", columns=axes),
        Grid("outputs", "= outputs", trace.output, lit=i, columns=axes),
    ]
    # The window holds every word's value, so that it stays still as the words change.
    window = spanning((0, 1), table @ w_v, margin=0.4)
    plane = Chart("The values, and where the picked token ends up", window, 170, axes, square=True)
    for value, weight in zip(values, weights[i], strict=True):
        plane.add(Line([output, value], "value", width=0.5 + 7 * weight))
    for name, value in dict(zip(names, values, strict=True)).items():
        plane.add(Dot(value, "value", name))
    plane.add(Dot(output, "accent", f"{names[i]}, in this text", radius=6))
    top = int(weights[i].argmax())
    return Drawing(
        [WordPickers("ids", labels), Table(grids), plane],
        f"In “{' '.join(names)}”, {names[i]} gives {fine(weights[i, top])} of its weight to "
        f"{names[top]}. Its own value is {vector(values[i])}, and it leaves with {vector(output)}.",
    )


@kind("cross-attention", compact=True)
def cross_attention(
    state: State,
    q: Annotated[Array, Numbers([[-1, 2], [2, -2]], "N 2")],
    k: common.Keys,
    v: common.Values,
    askers: Annotated[Words, Labels(["rive", "boueuse"], "N")],
    labels: common.Phrase,
) -> Drawing:
    """Change the length of each text. Asking words add rows and outputs. Source words add columns,
    and no outputs at all."""
    rows, columns = state.input("rows", len(askers)), state.input("columns", len(labels))
    q, k, v = (state.extend(name, (6, 2), seed) for seed, name in enumerate("qkv", start=7))
    askers, sources, shape = named(askers, rows), named(labels, columns), f"{rows} × {columns}"
    trace = attend(Scene(q=q[:rows], k=k[:columns], v=v[:columns]))
    weights, i = trace.weights[0], state.row("weights", rows)
    grids = [
        Grid("q", "Queries", q[:rows], "query", i, askers, ["", ""]),
        common.weight_grid(f"Weights, {shape}", weights, i, (), sources),
        Grid("outputs", "Outputs", trace.output, lit=i, columns=["", ""]),
    ]
    diagram = Chart("Who draws on whom", ((0, 1), (-0.2, 1.2)), 120, grows=False, bare=True)
    above = [Box(((n + 0.5) / rows, 1), name, tone="query") for n, name in enumerate(askers)]
    below = [Box(((n + 0.5) / columns, 0), name, tone="key") for n, name in enumerate(sources)]
    # The picked word's lines come last, so that they lie on top.
    for asker, source in sorted(np.ndindex(weights.shape), key=lambda cell: cell[0] == i):
        tone, width = "accent" if asker == i else "line", 0.5 + 9 * weights[asker, source]
        diagram.add(Line([above[asker].point, below[source].point], tone, width=width))
    diagram.add(*above, *below)
    top, most_sources = int(weights[i].argmax()), max(len(labels), 4)
    asking = Slider("rows", "Asking words", range(1, 5))
    answering = Slider("columns", "Source words", range(1, most_sources + 1))
    return Drawing(
        [asking, answering, diagram, Table(grids)],
        f"The weights are {shape}, and there {'is' if rows == 1 else 'are'} "
        f"{counted(rows, 'output')}, one for each query. “{askers[i]}” draws most on "
        f"“{sources[top]}”, with {fine(weights[i, top])}.",
    )


@kind("word-order")
def word_order(
    x: common.ThreeRows,
    labels: Annotated[Words, Labels(["dog", "bites", "man"], "T")],
    show: Annotated[str, Choice(("without-positions", "with-positions"))],
) -> Drawing:
    """The same words, forwards and backwards. Type over any number: without positions, the outputs
    only swap places. Add positions, and they differ."""
    same, adds, grids, found = np.eye(2), show == "with-positions", [], []
    for name, order, place in (("forwards", 1, 0), ("backwards", -1, -1)):
        rows, words = x[::order], labels[::order]
        scene = Scene(
            x=rows, w_q=same, w_k=same, w_v=same, positions="sinusoidal" if adds else None
        )
        outputs = Grid(name, "Outputs", attend(scene).output, lit=place)
        grids.append([Grid("x", " ".join(words), rows, "ink", place, words), outputs])
        found.append(outputs.values[place])
    first, last = map(vector, found)
    sentence = f"“{labels[0]}” comes out as {first} when first, but {last} when last."
    if np.allclose(found[0], found[1]):
        sentence = f"First or last, “{labels[0]}” comes out as {first}. The order is lost."
    ways = {"without-positions": "No positions", "with-positions": "Add positions"}
    return Drawing([Options("show", "Positions", ways), Table(*grids)], sentence, x=x)
