"""Figures of gradients passing back through one step."""

from typing import Annotated

import numpy as np

from alg_desktop.attention import Scene, attend, backward
from alg_desktop.figures import charts
from alg_desktop.figures.charts import Arrow, Box, Chart, Curve, Dot, Handle, Line, Note, Slope
from alg_desktop.figures.kind import State, kind
from alg_desktop.figures.kinds.common import HeadKeys, HeadQuery, HeadValues, shares
from alg_desktop.figures.parameters import Choice, Numbers
from alg_desktop.figures.parts import Bars, Column, Drawing, Grid, Options, Slider, Table
from alg_desktop.nn import Array, affine_backward, softmax, softmax_backward
from alg_desktop.numbers import format_shape, format_short, phrases
from alg_desktop.numbers.phrases import dotted, equals, factor, fine, number, numbered, vector
from alg_desktop.numbers.ranges import span, steps

_MAGNIFIED = 4  # Attention's gradients are too short to see as they are.


@kind("gradient-shape", compact=True)
def gradient_shape(
    state: State,
    w: Annotated[Array, Numbers([[1, 2, 0], [-1, 3, 1]], "N d")],
    target: Annotated[Array, Numbers([[0, 2, 1], [1, 0, 1]], "N d")],
) -> Drawing:
    """Pick an entry of **W**, then type over it or drag the point. Its slope sits in the same
    place in the gradient. Can you make every slope 0?"""
    misses, cell = w - target, state.cell("w", w.shape, (len(w) // 2, w.shape[1] // 2))
    loss, gradient, shape = (misses**2).sum(), 2 * misses, format_shape(w.shape)

    def move(to: charts.Point) -> None:
        w[cell] = np.clip(to[0], *state.limits["w"])

    grids = Table(
        [Grid("w", f"W, {shape}", w), Grid("target", "Target", target, lit=cell)],
        [Grid("gradient", f"Gradient, also {shape}", gradient, "accent", cell, shade="signed")],
    )
    reach, point, slope = max(4, abs(misses[cell]) + 1), (w[cell], loss), gradient[cell]
    moves, rest = np.linspace(-reach, reach, 60), loss - misses[cell] ** 2
    window = (target[cell] - reach, target[cell] + reach), (0, rest + reach**2)
    chart = Chart("The loss as the picked entry moves", window, 140, ("entry", "loss"), axes=False)
    chart.add(Curve(np.c_[target[cell] + moves, rest + moves**2], "ink", "The loss"))
    chart.add(Slope(point, slope, "accent", dashed=True))
    chart.add(Dot(point, "accent", f"slope {number(slope)}"))
    chart.add(Handle("Move the picked entry", point, move, step=0.5))
    effect = {1: "raises the loss", -1: "lowers the loss", 0: "makes almost no difference"}
    sentence = (
        f"The loss is {number(loss)}. The slope for row {cell[0] + 1}, column {cell[1] + 1} is "
        f"{number(slope)}, so raising that entry a little {effect[int(np.sign(slope))]}."
    )
    return Drawing([grids, chart], sentence, loss=loss)


@kind("one-path")
def one_path(
    x: Annotated[float, Numbers(1, "", -3, 3)], multiplier: Annotated[float, Numbers(3, "", -4, 4)]
) -> Drawing:
    """The values go forwards along the top, and their gradients come back along the bottom.
    Change the input or the multiplier."""
    y = multiplier * x
    grad_y, grad_x = 2 * y, 2 * y * multiplier
    window = (-0.3, 2.3), (-1, 1)
    diagram = Chart("Forwards to the loss, and back", window, 190, bare=True, grows=False)
    forwards = zip(("x", "y", "loss"), (x, y, y**2), strict=True)
    backwards = zip(("for x", "for y", "start"), (grad_x, grad_y, 1), strict=True)
    for height, tone, links, boxes in (
        (0.5, "accent", (f"× {factor(multiplier)}", "squared"), forwards),
        (-0.5, "warn", (f"× {factor(multiplier)}", f"× {factor(grad_y)}"), backwards),
    ):
        for i, link in enumerate(links):
            diagram.add(Line([(i, height), (i + 1, height)], tone, link))
        for i, (name, value) in enumerate(boxes):
            diagram.add(Box((i, height), name, number(value), tone))
    diagram.add(Note((1, 0.88), "values →", "accent"), Note((1, -0.88), "← gradients", "warn"))
    sliders = (
        Slider("x", "Input, x", steps(-3, 3, 0.5)),
        Slider("multiplier", "Multiplier", steps(-4, 4, 0.5)),
    )
    return Drawing(
        [diagram, *sliders],
        f"The loss moves {number(grad_y)} times as fast as y, and y moves {number(multiplier)} "
        f"times as fast as x. So the gradient for x is {number(grad_x)}.",
        gradient=grad_x,
    )


@kind("chain-rule", compact=True)
def chain_rule(
    state: State,
    x: Annotated[Array, Numbers([2, 3], "2")],
    upstream: Annotated[Array, Numbers([1, -2, 2], "3")],
) -> Drawing:
    """Pick an input's gradient to light its paths to the loss. Make one upstream entry 0, and that
    path stops counting."""
    outputs, slopes = ("x₁ x₂", "x₁ + x₂", "3 x₂"), np.array([[x[1], x[0]], [1, 1], [0, 3]])
    j, starts = state.cell("gradient", (1, 2), (0, 1))[1], ((0, 0.6), (0, -0.6))
    window = (-0.2, 2.25), (-1.35, 1.35)
    diagram = Chart("The paths from the inputs to the loss", window, 170, bare=True)
    diagram.shows = ("slopes",)
    for i, height in enumerate((1, 0, -1)):
        if slopes[i, 1 - j]:
            diagram.add(Line([starts[1 - j], (1, height)], "line"))
        diagram.add(Line([starts[j], (1, height)], "accent", f"× {factor(slopes[i, j])}"))
        diagram.add(Line([(1, height), (2, 0)], "warn", f"× {factor(upstream[i])}"))
    diagram.add(*(Box((1, 1 - i), name) for i, name in enumerate(outputs)))
    for i, name in enumerate(("x₁", "x₂")):
        diagram.add(Box(starts[i], name, tone="accent" if i == j else "muted"))
    diagram.add(Box((2, 0), "loss"))
    above = Grid("x", "Inputs, x", x), Grid("slopes", "Slopes, J", slopes, lit=np.s_[:, j])
    gradient = Grid("gradient", "Gradient for x", upstream @ slopes, "accent")
    return Drawing(
        [diagram, Table(above, [Grid("upstream", "Upstream", upstream, "warn", 0), gradient])],
        f"Multiply along each path from input {j + 1}, and add:\n{dotted(upstream, slopes[:, j])}.",
    )


@kind("elementwise-backward")
def elementwise_backward(
    state: State,
    x: Annotated[Array, Numbers([2, -1, 3], "n")],
    upstream: Annotated[Array, Numbers([5, 4, -2], "n", -99, 99)],
    show: Annotated[str, Choice(("relu", "square"))],
) -> Drawing:
    """Each entry goes back alone. Drag an input across 0, and then an upstream entry."""
    slopes, names = (x > 0) * 1.0 if show == "relu" else 2 * x, numbered(len(x))
    gradient, reach = upstream * slopes, span((-5, 5), state.opening("upstream"))
    layout = (
        Options("show", "Step", {"relu": "ReLU", "square": "Squaring"}),
        Bars(
            "The slope at each input",
            names,
            Column("x", "Input", x, "ink", (-3, 3), 0.5),
            Column("slopes", "Slope", slopes, "muted", (-1, 1)),
        ),
        Bars(
            "The way back",
            names,
            Column("upstream", "Upstream", upstream, "warn", reach, 0.5),
            Column("gradient", "× slope: gradient", gradient, "accent", reach),
        ),
    )
    return Drawing(layout, f"The slopes are {vector(slopes)}, so it hands back {vector(gradient)}.")


@kind("affine-backward")
def affine_gradients(
    state: State,
    x: Annotated[Array, Numbers([[1, 2, 0], [3, -1, 1]], "N d")],
    w: Annotated[Array, Numbers([[1, 0], [2, -1], [0, 3]], "d m")],
    upstream: Annotated[Array, Numbers([[1, 2], [-2, 1]], "N m")],
    which: str = "W",
) -> Drawing:
    """Pick a cell of any gradient to light the numbers that made it. Each is a dot product with
    part of the upstream gradient, or a sum of it."""
    gradient = np.atleast_2d(affine_backward(x, w, upstream)["XWb".index(which)])
    i, j = state.cell("gradient", gradient.shape)
    if which == "W":
        story = f"This weight joined input {i + 1} to output {j + 1} in every example"
        sums = dotted(x[:, i], upstream[:, j])
    elif which == "X":
        story = f"Input {j + 1} of example {i + 1} reached every output, through row {j + 1}"
        sums = dotted(upstream[i], w[j])
    else:
        story = f"Bias {j + 1} was added to every example"
        sums = f"{phrases.added(upstream[:, j])} {equals(gradient[i, j])}"
    inputs = Grid("x", "Input, X", x, lit=np.s_[:, i] if which == "W" else None)
    weights = Grid("w", "Weights, W", w, lit=j if which == "X" else None)
    given = Grid("upstream", "Upstream", upstream, "warn", i if which == "X" else np.s_[:, j])
    result = Grid("gradient", f"Gradient for {which}", gradient, "accent")
    choice = Options("which", "Gradient for", {"W": "Weights", "X": "Input", "b": "Bias"}, True)
    return Drawing([choice, Table([inputs, weights], [given, result])], f"{story}:\n{sums}.")


@kind("softmax-backward")
def softmax_gradient(
    state: State,
    scores: Annotated[Array, Numbers([1, 0, -1], "n")],
    upstream: Annotated[Array, Numbers([2, 0, 1], "n")],
    show: Annotated[str, Choice(("saturation", "rule"))],
    stretch: float = 1,
) -> Drawing:
    """Drag an upstream entry across the average, and its score's gradient changes sign. The
    curve is drawn as you multiply the scores."""
    p, reach = softmax(scores * stretch), span((-1, 3), state.opening("upstream"), margin=1)
    average, grad = float(p @ upstream), softmax_backward(p, upstream)
    bars = Bars(
        "From the upstream gradient to the scores' gradient",
        numbered(len(p)),
        shares("p", "Chance", p, "muted"),
        Column("upstream", "Upstream", upstream, "warn", reach, mark=average),
        Column("centred", "Minus the average", upstream - average, "muted", (-2, 2)),
        Column("gradient", "Gradient", grad, "accent", (-0.5, 0.5), total=True, write=fine),
    )
    stretches = np.linspace(0, stretch, 81)  # The rest of the curve is the reader's to predict.
    sizes = abs(softmax_backward(softmax(np.outer(stretches, scores)), upstream))
    top, largest = max(0.5, sizes.max()), abs(grad).max()
    window, titles = ((-0.2, 10.2), (-0.16 * top, 1.25 * top)), ("multiplier", "largest gradient")
    chart = Chart("The largest gradient as the scores are multiplied", window, 130, titles)
    chart.add(Curve(np.c_[stretches, sizes.max(axis=1)], "accent", "The curve"))
    chart.add(Dot((stretch, largest), "accent", format_short(round(largest, 12))))
    saturated = " Softmax is saturated: almost nothing gets back." if p.max() > 0.99 else ""
    slider = Slider("stretch", "Multiply the scores by", steps(0, 10, 0.25))
    return Drawing(
        [bars] if show == "rule" else [bars, chart, slider],
        f"The chances weight the upstream entries to an average of {fine(average)}. The scores' "
        f"gradient is about {vector(grad, 3)}.{saturated}",
        average=average,
    )


@kind("attention-backward", compact=True)
def attention_gradients(
    state: State,
    q: HeadQuery,
    k: HeadKeys,
    v: HeadValues,
    upstream: Annotated[Array, Numbers([1, 0], "2")],
) -> Drawing:
    """Change the upstream gradient, and follow it back along each row. The green arrows show which
    way the query and keys should move."""
    trace, names = attend(Scene(q=q[None], k=k, v=v)), numbered(len(k), "key")
    grads, title = backward(trace, upstream[None]), "Upstream gradient"
    given = Grid("upstream", title, upstream, "accent", rows=[title], shows_title=False)
    grad_weights, grad_scores = grads.weights[0, 0], grads.scaled[0, 0]
    grad_q, grad_k, grad_v = grads.q[0, 0], grads.k[0], grads.v[0]
    columns = [
        shares("weights", "Weight", trace.weights[0, 0], "muted"),
        Column("grad_weights", "Weight's gradient", grad_weights, "warn", (-2, 2), write=fine),
        Column("grad_scores", "Score's gradient", grad_scores, "accent", (-0.3, 0.3), write=fine),
    ]
    starts = np.vstack([k, q])
    ends = starts - _MAGNIFIED * np.vstack([grad_k, grad_q])
    window = charts.spanning((-1.5, 1.5), np.vstack([starts, ends]), margin=0.5)
    plane = Chart("The query, the keys and their ways downhill", window, 135, square=True)
    plane.add(*charts.arrows(k, "key", numbered(len(k))), Arrow(q, "query", "query"))
    plane.add(state.tip("q", "the query", "query"))
    plane.legend = [("good", f"minus the gradient, × {_MAGNIFIED}")]
    for name, start, end in zip([*names, "the query"], starts, ends, strict=True):
        plane.add(Arrow(end, "good", start=start, name=f"Downhill for {name}"))
    layout = given, Bars("The backward pass for each key", names, *columns), plane
    said = f"The query's gradient is {vector(grad_q, 3)}, and value 1's is {vector(grad_v[0], 3)}."
    return Drawing(layout, said, grad_q=grad_q, grad_k=grad_k, grad_v=grad_v)
