"""Figures of what an optimiser does with a gradient: averaging, rescaling and clipping it."""

from typing import Annotated

import numpy as np

from alg_desktop import nn
from alg_desktop.figures.charts import Arrow, Chart, Curve, Dot, Line, Shade, arc, around
from alg_desktop.figures.kind import State, kind
from alg_desktop.figures.parameters import Choice, Numbers
from alg_desktop.figures.parts import Bars, Column, Drawing, Options, Slider, Switch
from alg_desktop.nn import Array
from alg_desktop.numbers.phrases import number, numbered, vector
from alg_desktop.numbers.ranges import decades, steps

_CURVATURE = np.array([0.04, 8])  # The valley is 200 times as steep across as along.
_START = np.array([-4.0, 1.0])
_STEPS = 40
_METHODS = {"plain": "Plain descent", "momentum": "Momentum", "adam": "Adam"}
_FAR = 50  # A path that gets this far has flown apart.


def _valley(points: Array) -> Array:
    return np.asarray((_CURVATURE * points**2).sum(axis=-1) / 2)


def _descend(method: str, rate: float) -> Array:
    path: list[Array] = [_START]
    mean = square = 0 * path[0]
    while len(path) <= _STEPS and np.abs(path[-1]).max() < _FAR:
        grad = _CURVATURE * path[-1]
        by_adam, mean, square = nn.adamw_step(path[-1], grad, mean, square, len(path), rate, 0.8)
        direction = grad if method == "plain" else mean
        path.append(by_adam if method == "adam" else path[-1] - rate * direction)
    return np.array(path)


@kind("adam")
def adam(
    state: State,
    show: Annotated[str, Choice(tuple(_METHODS))],
    rate: Annotated[float, Numbers(0.2, "", 0.01, 2)],
) -> Drawing:
    """Forty steps down a narrow valley: steep from top to bottom, and nearly flat from left to
    right. Change the learning rate."""
    path = _descend(show, rate)
    window, titles = ((-4.5, 1.5), (-1.6, 1.6)), ("gentle parameter", "steep parameter")
    chart = Chart("The path down the valley", window, 230, titles, axes=False)
    chart.add(Shade(lambda points: np.sqrt(_valley(points))), Curve(path, "accent", "The path"))
    chart.add(Dot((0, 0), "ink", "lowest"), Dot(_START, "muted", "start"), Dot(path[-1], "accent"))
    chart.legend = [("accent", "More tint, more loss")]
    distance = float(np.linalg.norm(path[-1]))
    if np.abs(path[-1]).max() >= _FAR:
        sentence = f"It flies out of the valley within {len(path) - 1} steps."
    else:
        sentence = f"It ends at {vector(path[-1])}, which is {number(distance)} from the bottom."
    slider = Slider("rate", "Learning rate, η", decades(*state.limits["rate"]))
    return Drawing([Options("show", "Method", _METHODS), chart, slider], sentence, away=distance)


@kind("running-mean")
def running_mean(
    beta: Annotated[float, Numbers(0.5, "", 0, 0.99)], corrected: bool = False
) -> Drawing:
    """The dots are one parameter's gradients: 1, plus each batch's noise. The line is their
    running mean."""
    times = np.arange(1, _STEPS + 1)
    grads, means = 1 + np.random.default_rng(3).normal(0, 0.6, _STEPS), [0.0]
    for grad in grads:
        means.append(beta * means[-1] + (1 - beta) * grad)
    shown = np.array(means[1:]) / (1 - beta**times if corrected else 1)
    chart = Chart("A running mean", ((0, _STEPS + 1), (-1, 3.2)), 220, ("step", "gradient"))
    chart.add(Line([(0, 1), (_STEPS + 1, 1)], "muted", dashed=True, width=1))
    chart.add(*(Dot(each, "muted", radius=2, name="A gradient") for each in np.c_[times, grads]))
    chart.add(Curve(np.c_[times, shown], "accent", "The running mean"))
    wobble = float(np.abs(np.diff(shown[_STEPS // 2 :])).mean())
    sentence = (
        f"The first gradient is {number(grads[0])}, and the mean then is {number(shown[0])}. "
        f"Later, the mean moves by about {number(wobble)} a step."
    )
    layout = (
        chart,
        Slider("beta", "Share kept, β", [*steps(0, 0.9, 0.1), 0.95, 0.99]),
        Switch("corrected", "Correct for the start at 0"),
    )
    return Drawing(layout, sentence, means=shown, grads=grads, wobble=wobble)


@kind("adam-step")
def adam_step(grad: Annotated[Array, Numbers([4, 0.2, -1], "n")]) -> Drawing:
    """Drag a gradient, and compare the two steps that it gives."""
    zeros = np.zeros_like(grad)
    moved = nn.adamw_step(zeros, grad, zeros, zeros, 1, 0.1)[0]
    bars = Bars(
        "The first step, at a rate of 0.1",
        numbered(len(grad)),
        Column("grad", "Gradient", grad, "ink", (-4, 4)),
        Column("plain", "Plain", -0.1 * grad, "warn", (-0.4, 0.4)),
        Column("moved", "Adam", moved, "accent", (-0.4, 0.4)),
    )
    sentence = f"Plain descent moves by {vector(-0.1 * grad)}. Adam moves by {vector(moved)}."
    return Drawing([bars], sentence)


@kind("clipping")
def clipping(
    state: State, grad: Annotated[Array, Numbers([3, 4], "2")], limit: float = 1
) -> Drawing:
    """Drag the gradient. Outside the circle it is shortened, and keeps its direction."""
    length = float(np.linalg.norm(grad))
    clipped = grad * limit / max(length, limit)
    chart = Chart("A gradient and its limit", around(grad, reach=4), 260, square=True)
    chart.add(arc((0, 0), limit, 2 * np.pi, "muted", 1), Arrow(grad, "warn", "gradient"))
    chart.add(Arrow(clipped, "accent", "clipped"), state.tip("grad", "the gradient", "warn"))
    effect = f"it becomes {vector(clipped)}" if length > limit else "it is left alone"
    sentence = f"Its length is {number(length)} and the limit is {number(limit)}, so {effect}."
    slider = Slider("limit", "Limit, c", steps(0.5, 4, 0.5))
    return Drawing([chart, slider], sentence, clipped=clipped, length=length)
