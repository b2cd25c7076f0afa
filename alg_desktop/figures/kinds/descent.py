"""Figures that put gradients to work: checking one, and stepping downhill."""

import math
from itertools import pairwise
from typing import Annotated

import numpy as np

from alg_desktop.attention import Scene, attend, backward
from alg_desktop.attention.gradient_check import central_differences
from alg_desktop.figures import charts
from alg_desktop.figures.charts import Arrow, Chart, Curve, Dot, Line, Shade, Slope, arrows
from alg_desktop.figures.kind import State, kind
from alg_desktop.figures.kinds.common import HeadKeys, HeadQuery, HeadValues
from alg_desktop.figures.parameters import Numbers
from alg_desktop.figures.parts import Button, Drawing, Flow, Grid, Slider
from alg_desktop.nn import Array, attention_weights
from alg_desktop.numbers import format_short
from alg_desktop.numbers.phrases import counted, fine, number, numbered, vector
from alg_desktop.numbers.ranges import decades, steps

# What descent on x² does at any learning rate below each bound.
_OUTCOMES = (
    (0.1, "It crawls."),
    (0.5001, "It homes in."),
    (0.9999, "It overshoots, but settles."),
    (1.0001, "It bounces from side to side for ever."),
    (math.inf, "It flies apart."),
)


def _measured_slopes(x: float, h: float) -> tuple[float, float]:
    """The cube's slope, measured by stepping up only and by stepping to both sides."""
    both = central_differences(lambda point: float(point[0] ** 3), np.array([x]), h)[0]
    return ((x + h) ** 3 - x**3) / h, float(both)


@kind("gradient-check")
def gradient_check(
    state: State,
    x: Annotated[float, Numbers(2, "", -3, 3)],
    nudge: Annotated[float, Numbers(0.1, "", 1e-14, 1)],
) -> Drawing:
    """Shrink the nudge. Stepping to both sides closes in far faster than stepping to one, until
    rounding spoils them both."""
    (one, both), claimed = _measured_slopes(x, nudge), 3 * x**2
    inputs, nudges = np.linspace(x - 1.2, x + 1.2, 60), decades(*state.limits["nudge"], (1, 3))
    window = (x - 1.2, x + 1.2), (inputs[0] ** 3, inputs[-1] ** 3)
    cube = Chart("The cube, and the two measured slopes", window, 120, ("x", "x³"), axes=False)
    cube.add(Curve(np.c_[inputs, inputs**3], "ink", "The cube"))
    below, middle, above = ((place, place**3) for place in (x - nudge, x, x + nudge))
    cube.add(Slope(middle, one, "warn", dashed=True), Slope(above, both, "accent"))
    cube.add(Dot(below, "accent"), Dot(above, "accent"), Dot(middle, "ink"))

    def log_error(h: float, way: int) -> tuple[float, float]:
        return math.log10(h), math.log10(max(abs(_measured_slopes(x, h)[way] - claimed), 1e-13))

    window, titles = ((-14.3, 0.3), (-13.5, 2.5)), ("nudge", "error")
    errors = Chart("The error of each measurement at every nudge", window, 150, titles, axes=False)
    errors.x_ticks = {n: format_short(10.0**n) for n in (-12, -9, -6, -3, 0)}
    errors.y_ticks = {n: format_short(10.0**n) for n in (-12, -8, -4, 0)}
    errors.log_bases = 10, 10
    for way, (name, tone) in enumerate((("one side", "warn"), ("both sides", "accent"))):
        errors.add(Curve([log_error(h, way) for h in nudges], tone, f"Curve of {name}"))
        errors.add(Dot(log_error(nudge, way), tone, name))
    sentence = (
        f"The rule claims a slope of {fine(claimed)}. Stepping up measures {number(one, 6)}. "
        f"Stepping to both sides measures {number(both, 6)}, which is out by "
        f"{format_short(abs(both - claimed))}."
    )
    slider = Slider("x", "Input, x", steps(*state.limits["x"], 0.1))
    layout = cube, errors, Slider("nudge", "Nudge, h", nudges), slider
    return Drawing(layout, sentence, claimed=claimed, one_sided=one, two_sided=both)


@kind("gradient-descent", compact=True)
def gradient_descent(
    state: State,
    q: HeadQuery,
    k: HeadKeys,
    v: HeadValues,
    target: Annotated[Array, Numbers([2, 2], "2")],
    rate: Annotated[float, Numbers(0.5, "", 0.01, 10)],
) -> Drawing:
    """Take steps, and watch the weights and the loss. Then drag the query somewhere else, or change
    the learning rate."""
    trail = state.input("trail", [q.copy()])
    if not np.array_equal(q, trail[-1]):
        trail[:] = [q.copy()]  # The learner has moved the query, so a new descent starts.

    def loss_at(queries: Array) -> Array:
        return np.asarray(((attention_weights(queries, k) @ v - target) ** 2).sum(axis=-1))

    def next_query() -> Array:
        trace = attend(Scene(q=q[None], k=k, v=v))
        return np.asarray(q - rate * backward(trace, 2 * (trace.output - target)).inputs["q"][0])

    def descend(count: int) -> None:
        for _ in range(count):
            q[:] = next_query()
            trail.append(q.copy())

    p, losses, keys = attention_weights(q, k), loss_at(np.array(trail)), numbered(len(k), "key")
    window = charts.spanning((-2, 3), np.array([*trail, *k]), margin=1)
    plane = Chart("The query's path over the loss", window, square=True)
    plane.add(Shade(loss_at), *arrows(k, "key", numbered(len(k))), Line(trail, "query"))
    plane.add(*(Dot(place, "query", radius=2.5) for place in trail[-40:-1]))
    plane.add(Dot(q, "query", "query"), state.tip("q", "the query", "query"))
    plane.add(Arrow(next_query(), "ink", "next step", start=q, dashed=True))
    plane.legend = [("accent", "More tint, more loss")]
    grid = Grid(
        "p", "Weights", p, "ink", None, ["Weight"], keys, shade="weights", shows_title=False
    )
    buttons = Button("Take a step", lambda: descend(1)), Button("Take ten", lambda: descend(10))
    slider, trend = Slider("rate", "Learning rate, η", decades(*state.limits["rate"])), ""
    if len(losses) > 1 and abs(losses[-1] - losses[-2]) > 1e-4:
        trend = f", {'up' if losses[-1] > losses[-2] else 'down'} from {number(losses[-2], 4)}"
    output, loss = p @ v, losses[-1]
    sentence = (
        f"After {counted(len(losses) - 1, 'step')}, the query is {vector(q, 3)}. Its output is "
        f"{vector(output)}, and we want {vector(target)}. The loss is {number(loss, 4)}{trend}."
    )
    return Drawing([plane, grid, Flow(buttons), slider], sentence, loss=loss, output=output)


@kind("learning-rate")
def learning_rate(rate: Annotated[float, Numbers(0.4, "", 0.01, 1.5)], count: int = 3) -> Drawing:
    """Each arrow is one step on the loss x². Change the learning rate, and see where they land."""
    path = [1.0]
    for _ in range(count):
        path.append(path[-1] - rate * 2 * path[-1])
    reach, x = 1.25 * max(map(abs, path)), path[-1]
    inputs, window = np.linspace(-reach, reach, 80), ((-reach, reach), (-0.08 * reach**2, reach**2))
    chart = Chart("Steps on the curve of x squared", window, titles=("x", "loss"))
    chart.add(Curve(np.c_[inputs, inputs**2], "ink", "The loss"))
    for before, after in pairwise(path):
        chart.add(Arrow((after, after**2), "accent", start=(before, before**2)))
    chart.add(Dot((1, 1), "muted", "start"), Dot((x, x**2), "accent", f"step {count}"))
    slider = Slider("rate", "Learning rate, η", [0.01, *steps(0.05, 1.5, 0.05)])
    sentence = (
        f"Each step multiplies x by {number(1 - 2 * rate)}. After {counted(count, 'step')}, x is "
        f"{format_short(x)}. {next(words for bound, words in _OUTCOMES if rate < bound)}"
    )
    return Drawing([chart, slider, Slider("count", "Steps", range(1, 11))], sentence, x=x)
