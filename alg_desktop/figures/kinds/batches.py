"""Figures of minibatches: cutting one from a text, and what its size does to the gradient."""

from functools import cache
from typing import Annotated

import numpy as np

from alg_desktop.figures.charts import Arrow, Chart, Curve, Dot, Shade
from alg_desktop.figures.kind import State, kind
from alg_desktop.figures.parameters import Choice, Numbers
from alg_desktop.figures.parts import Button, Drawing, Grid, Options, Slider, Text
from alg_desktop.nn import Array
from alg_desktop.numbers.phrases import counted, number

_TEXT = "Mia and Tom went to the park where Tom found a kite and gave it to Mia"
_SIZES = (1, 2, 4, 8, 16, 32, 64, 128, 256)
_START = np.array([-0.5, -0.5])
_RATE, _STEPS, _DRAWS = 0.1, 40, 200


@kind("windows", compact=True)
def windows(state: State, batch: int = 2, context: int = 4, draw: int = 0) -> Drawing:
    """Each row is a window from a random place. Its targets are the same words, one further on."""
    words = _TEXT.split()
    starts = np.random.default_rng(draw).permutation(len(words) - context)[:batch]
    ids = np.unique(words, return_inverse=True)[1]
    rows = (
        f"In:  {' '.join(words[at : at + context])}\n"
        f"Targets:  {' '.join(words[at + 1 : at + context + 1])}"
        for at in starts
    )
    layout = (
        Text(_TEXT, "strong"),
        Text("\n\n".join(rows), "reading"),
        Grid("ids", "The batch, as token ids", ids[starts[:, None] + np.arange(context)] * 1.0),
        Slider("batch", "Windows, B", range(1, 5)),
        Slider("context", "Tokens in each, T", range(2, 7)),
        Button("Draw another batch", lambda: state.inputs.update(draw=draw + 1)),
    )
    sentence = (
        f"The first window starts at word {starts[0] + 1}. The ids are {batch} × {context}, so one "
        f"step makes {batch * context} predictions."
    )
    return Drawing(layout, sentence, predictions=batch * context, starts=starts)


@cache
def _points() -> tuple[Array, Array]:
    """Inputs with a column of ones for the bias, and targets scattered about a line."""
    x, noise = np.random.default_rng(0).normal(size=(2, 1000))
    return np.c_[x, np.ones_like(x)], 1.5 * x + 1 + 1.5 * noise


def _gradients(line: Array) -> Array:
    """Of half the squared miss, a row for each example."""
    x, y = _points()
    return np.asarray((x @ line - y)[:, None] * x)


def _loss(lines: Array) -> Array:
    x, y = _points()
    squares = ((lines @ (x.T @ x)) * lines).sum(axis=-1) - 2 * lines @ (x.T @ y) + y @ y
    return np.asarray(squares / (2 * len(y)))


@kind("minibatches")
def minibatches(
    batch: Annotated[int, Numbers(1, "", 1, _SIZES[-1], whole=True)],
    show: Annotated[str, Choice(("gradients", "descent"))],
) -> Drawing:
    """A model with two parameters fits a line to 1,000 points. Change how many points a batch
    holds."""
    batches = np.random.default_rng(1).integers(0, 1000, (_DRAWS, batch))
    each = _gradients(_START)
    whole, estimates = each.mean(axis=0), each[batches].mean(axis=1)
    noise = float(np.sqrt(((estimates - whole) ** 2).sum(axis=1).mean()))
    path = [_START]
    for chosen in batches[:_STEPS]:
        path.append(path[-1] - _RATE * _gradients(path[-1])[chosen].mean(axis=0))
    losses = _loss(np.array(path))
    if show == "gradients":
        chart = Chart("The gradients of 40 batches", ((-9, 3), (-8, 4)), 260, square=True)
        chart.add(*(Dot(point, "accent", radius=2.5, name="A batch") for point in estimates[:40]))
        chart.add(Arrow(whole, "ink", "all 1,000"))
        chart.legend = [("accent", "The tip of one batch’s gradient")]
        sentence = (
            f"The whole gradient has length {number(float(np.hypot(*whole)))}. That of a batch of "
            f"{batch} is typically {number(noise)} away from it."
        )
    else:
        chart = Chart("The path over the loss", ((-1, 3), (-1, 2.5)), 260, square=True)
        chart.add(Shade(_loss), Curve(path, "accent", "The path"), Dot(_START, "muted", "start"))
        chart.add(Dot(path[-1], "accent", f"step {_STEPS}"))
        chart.legend = [("accent", "More tint, more loss")]
        sentence = (
            f"{_STEPS} steps have read {counted(_STEPS * batch, 'point')}. The loss on all of "
            f"them has gone from {number(losses[0])} to {number(losses[-1])}."
        )
    views = Options("show", "View", {"gradients": "Gradients", "descent": "Descent"})
    layout = views, chart, Slider("batch", "Batch size, B", _SIZES)
    return Drawing(layout, sentence, noise=noise, loss=losses[-1])
