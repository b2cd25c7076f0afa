"""Figures that build attention up, one query at a time."""

from functools import cache
from typing import Annotated

import numpy as np

from alg_desktop.figures.charts import Area, Arrow, Chart, Curve, Dot, Line, around, arrows
from alg_desktop.figures.kind import State, kind
from alg_desktop.figures.kinds.common import Keys, Phrase, Query, Values, Words, shares
from alg_desktop.figures.parameters import Numbers
from alg_desktop.figures.parts import Bars, Button, Column, Drawing, Options, Slider
from alg_desktop.nn import Array, attention_weights, default_scale, softmax
from alg_desktop.numbers.hull import convex_hull
from alg_desktop.numbers.phrases import fine, leaders, number, numbered, share, vector, verdict
from alg_desktop.numbers.ranges import span

_WIDTHS = (1, 2, 4, 8, 16, 32, 64, 128, 256)
# Each way to scale: its value's name, its title, the power of the width it divides by, its tone.
_RECIPES = (
    ("unscaled", "No scale", 0.0, "bad"),
    ("by_root", "÷ √dₖ", 0.5, "good"),
    ("by_width", "÷ dₖ", 1.0, "warn"),
)


def _query_among_keys(q: Array, k: Array, labels: Words, reach: float, projects: bool) -> Chart:
    """With `projects`, dots on the query's line show how far each key reaches along it."""
    plane = Chart("The query and the keys as arrows", around(q, *k, reach=reach), square=True)
    if projects and (length := np.linalg.norm(q)):
        direction = q / length
        plane.add(Line([-20 * direction, 20 * direction], "query", dashed=True))
        for key in k:
            foot = key @ direction * direction
            plane.add(Line([key, foot], "muted", dashed=True), Dot(foot, "key", radius=3))
    plane.add(*arrows(k, "key", labels), Arrow(q, "query", "query"))
    return plane


@kind("qkv")
def qkv(state: State, q: Query, k: Keys, labels: Phrase) -> Drawing:
    """Drag the query. The key that reaches furthest in its direction gets the most weight. Can you
    make each key win?"""
    scores, weights = k @ q, attention_weights(q, k, scale=1)
    plane = _query_among_keys(q, k, labels, reach=2, projects=True)
    plane.add(*(state.tip("k", f"the key of {w}", "key", row=i) for i, w in enumerate(labels)))
    plane.add(state.tip("q", "the query", "query"))
    first = Column("scores", "Score, q · k", scores, "muted", (-4, 4))
    return Drawing(
        [plane, Bars("Scores and weights", labels, first, shares("weights", "Weight", weights))],
        f"The query {vector(q)} scores the keys {vector(scores)}. After softmax, "
        f"{verdict(scores, labels)}, with a weight of {fine(weights.max())}.",
    )


@kind("attention-pooling")
def attention_pooling(state: State, q: Query, k: Keys, v: Values, labels: Phrase) -> Drawing:
    """Drag a score up, and its value pulls the output closer. Try to get the output out of the
    shaded shape."""
    scores = state.input("scores", k @ q, limits=(-200, 200))
    weights = softmax(scores)
    output, seen = weights @ v, np.concatenate([state.opening("v"), v])
    across, up = (span((axis[0], axis[0]), axis, margin=0.45) for axis in seen.T)
    plane = Chart("The values, and the output among them", (across, up), square=True)
    plane.add(Area(convex_hull([(x, y) for x, y in v.tolist()]), "value"))
    for i, name in enumerate(labels):
        plane.add(Line([output, v[i]], "value", width=0.5 + 7 * weights[i]))
        plane.add(Dot(v[i], "value", f"{name} {vector(v[i])}"))
        plane.add(state.tip("v", f"the value of {name}", "value", row=i))
    plane.add(Dot(output, "accent", "output", radius=6))
    first = Column("scores", "Score", scores, "muted", span((-2, 8), k @ q, margin=1))
    bars = Bars("Scores and weights", labels, first, shares("weights", "Weight", weights))
    terms = " + ".join(f"{fine(weights[i])}\u00a0×\u00a0{vector(v[i])}" for i in range(len(v)))
    return Drawing([plane, bars], f"The output is {terms} ≈ {vector(output, 3)}.", output=output)


@kind("guess-the-key")
def guess_the_key(
    state: State,
    q: Annotated[Array, Numbers([-1, 1], "2")],
    k: Annotated[Array, Numbers([[2, 1], [1, -1], [0, 3], [-1, 0]], "T 2")],
    guess: str = "",
) -> Drawing:
    """Make your guess before you work anything out. Then go back to the question mark, drag the
    query, and guess again."""
    names, dots = numbered(len(k), "key"), k @ q
    plane = _query_among_keys(q, k, names, reach=3, projects=bool(guess))
    plane.add(state.tip("q", "the query", "query", step=0.5))
    sentence = f"Which key reaches furthest in the direction of the query, {vector(q)}?"
    if guess:
        reply = "Yes" if guess in leaders(dots, names) else f"Not {guess}"
        sentence = f"{reply}: {verdict(dots, names)}. The dots on the dashed line show why."
    choices = {"": "?"} | {name: name.removeprefix("key ") for name in names}
    guessing = Options("guess", "Your guess", choices, shows_label=True)
    return Drawing([guessing, plane], sentence, scores=dots)


@kind("scaling")
def scaling(
    state: State,
    q: Annotated[Array, Numbers([1, 2, -1, 1], "d")],
    k: Annotated[Array, Numbers([[2, 1, -1, 1], [1, 1, 0, -1], [0, -1, 1, 1]], "T d")],
) -> Drawing:
    """Widen the query and keys with random entries. Unscaled, one key takes everything. Only the
    square root keeps the blend steady."""
    d_k, rng = state.input("d_k", len(q)), state.input("rng", np.random.default_rng(3))

    def draw_entries() -> None:
        state.inputs["entries"] = rng.standard_normal((len(k) + 1, _WIDTHS[-1]))

    if "entries" not in state.inputs:
        draw_entries()
    rows = np.hstack([np.vstack([q, k]), state.inputs["entries"][:, len(q) :]])[:, :d_k]
    window, titles = ((-0.3, 8.3), (0, 1.2)), ("dₖ", "largest weight, on average")
    chart = Chart("The typical largest weight at each width", window, 130, titles, axes=False)
    chart.x_ticks = {power: str(2**power) for power in range(0, 9, 2)}
    chart.y_ticks, chart.log_bases = {0: "0", 0.5: "0.5", 1: "1"}, (2, None)
    chart.add(Line([(np.log2(d_k), 0), (np.log2(d_k), 1)], "muted", dashed=True))
    columns = []
    for (name, title, power, tone), tops in zip(_RECIPES, _typical_tops(len(k)), strict=True):
        weights = attention_weights(rows[0], rows[1:], scale=d_k**-power)
        columns.append(shares(name, title, weights, tone))
        chart.add(Curve(np.c_[np.log2(_WIDTHS), tops], tone, title))
        chart.add(Dot((7, tops[7]), tone, title, radius=0))
    bars = Bars("The weights under each recipe", numbered(len(k), "key"), *columns)
    again = Button("Draw other entries", draw_entries, enabled=d_k > len(q))
    return Drawing(
        [Slider("d_k", "Width, dₖ", _WIDTHS), bars, again, chart],
        f"At width {d_k} the dot products are {vector(rows[1:] @ rows[0], 1)}. Unscaled, the "
        f"winner takes {share(columns[0].values.max())}. Divided by √{d_k}, which is "
        f"{number(1 / default_scale(d_k))}, it takes {fine(columns[1].values.max())}.",
    )


@cache
def _typical_tops(keys: int) -> Array:
    """(recipes, widths): the largest weight, averaged over many random queries and keys."""
    rng, widths = np.random.default_rng(0), np.array(_WIDTHS, dtype=np.float32)
    draws = rng.standard_normal((200, keys + 1, _WIDTHS[-1]), dtype=np.float32)
    dots = np.cumsum(draws[:, :1] * draws[:, 1:], axis=-1)[..., np.array(_WIDTHS) - 1]
    weights = [softmax(dots / widths**power, axis=1) for _, _, power, _ in _RECIPES]
    return np.asarray(np.max(weights, axis=2).mean(axis=1))
