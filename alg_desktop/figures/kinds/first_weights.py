"""Figures of a model's first weights: why they are random, and how large to make them."""

from functools import lru_cache
from typing import Annotated

import numpy as np

from alg_desktop import nn
from alg_desktop.figures.charts import Chart, Curve, Dot, Line
from alg_desktop.figures.kind import State, kind
from alg_desktop.figures.parameters import Choice, Numbers
from alg_desktop.figures.parts import Drawing, Grid, Options, Slider, Switch
from alg_desktop.nn import Array
from alg_desktop.numbers import format_short
from alg_desktop.numbers.phrases import counted, number, numbered
from alg_desktop.numbers.ranges import decades, span
from alg_desktop.training.recipe import Recipe
from alg_desktop.transformer.forward import forward
from alg_desktop.transformer.weights import initial_weights

_STARTS = {"zero": "All zero", "equal": "All equal", "random": "Random"}
_INPUTS = np.linspace(-1, 1, 21)[:, None]
_UNITS, _LAYERS, _VOCABULARY = 4, 8, 64
_DEVIATIONS = (0.01, 0.02, 0.03, 0.05, 0.0625, 0.09, 0.125, 0.18, 0.25, 0.35, 0.5, 0.7, 1.0)


@lru_cache(64)
def _fit_a_vee(start: str, count: int) -> tuple[Array, Array]:
    """Each unit's weight in and weight out, and the outputs, after descent towards |x|."""
    weights = np.full((2, _UNITS), 0.3 * (start == "equal"))
    if start == "random":
        weights = np.random.default_rng(1).normal(0, 0.4, (2, _UNITS))
    for _ in range(count):
        hidden = _INPUTS * weights[0]
        miss = (nn.relu(hidden) @ weights[1] - np.abs(_INPUTS[:, 0])) / len(_INPUTS)
        grad_in = _INPUTS[:, 0] @ nn.relu_backward(hidden, np.outer(miss, weights[1]))
        weights = weights - np.array([grad_in, miss @ nn.relu(hidden)])
    return weights, nn.relu(_INPUTS * weights[0]) @ weights[1]


@kind("symmetry", compact=True)
def symmetry(show: Annotated[str, Choice(tuple(_STARTS))], count: int = 0) -> Drawing:
    """Four ReLU units try to learn a V. Choose how their weights start, and then train."""
    weights, outputs = _fit_a_vee(show, count)
    chart = Chart("The target and the output", ((-1.05, 1.05), (-0.2, 1.4)), 160, ("x", "output"))
    chart.legend = [("muted", "The target"), ("accent", "The model")]
    for heights, (tone, name) in zip((np.abs(_INPUTS), outputs), chart.legend, strict=True):
        chart.add(Curve(np.c_[_INPUTS, heights], tone, name))
    loss = float(((outputs - np.abs(_INPUTS[:, 0])) ** 2).mean())
    different = len(set(map(tuple, weights.round(9).T)))
    layout = (
        Options("show", "Start", _STARTS),
        chart,
        Grid("w", "Weights", weights, "ink", None, ["in", "out"], numbered(_UNITS, "unit")),
        Slider("count", "Steps", range(0, 101, 5)),
    )
    units = "The four units are all alike" if different == 1 else f"{different} units differ"
    sentence = f"After {counted(count, 'step')}, the loss is {number(loss, 3)}. {units}."
    return Drawing(layout, sentence, loss=loss, different=different)


@lru_cache(64)
def _sizes(deviation: float, width: int, relu: bool) -> Array:
    rng = np.random.default_rng(0)
    rows: list[Array] = [rng.normal(size=(32, width))]
    for _ in range(_LAYERS):
        product = rows[-1] @ rng.normal(0, deviation, (width, width))
        rows.append(nn.relu(product) if relu else product)
    return np.asarray(np.sqrt(np.mean(np.square(rows), axis=(1, 2))))


@kind("initialisation")
def initialisation(
    deviation: Annotated[float, Numbers(0.5, "", 0.01, 1)], width: int = 64, relu: bool = False
) -> Drawing:
    """Rows of random numbers pass through eight random matrices. Find the deviation that keeps
    them the same size. Each mark up the side is 1,000 times the one below."""
    sizes = _sizes(deviation, width, relu)
    window, titles = ((0, _LAYERS), span((-3, 3), np.log10(sizes), 0.3)), ("layer", "typical size")
    chart = Chart("The size of the numbers after each layer", window, 220, titles)
    chart.log_bases = None, 10
    chart.y_ticks = {n: format_short(10.0**n) for n in range(-15, 13, 3)}
    chart.add(Curve(np.c_[np.arange(_LAYERS + 1), np.log10(sizes)], "accent", "The size"))
    factor = float((sizes[-1] / sizes[0]) ** (1 / _LAYERS))
    layout = (
        chart,
        Slider("deviation", "Weights’ deviation, σ", _DEVIATIONS),
        Options("width", "Width", {16: "16", 64: "64", 256: "256"}, True),
        Switch("relu", "ReLU after each matrix"),
    )
    sentence = (
        f"Each layer multiplies the size by about {number(factor)}. After {_LAYERS}, it has gone "
        f"from 1 to about {format_short(float(f'{sizes[-1]:.2g}'))}."
    )
    return Drawing(layout, sentence, factor=factor, last=sizes[-1])


@lru_cache(64)
def _untrained_loss(deviation: float) -> float:
    config, rng = Recipe(width=32, context=16).config(_VOCABULARY), np.random.default_rng(0)
    ids = rng.integers(0, _VOCABULARY, (8, 17))
    logits = forward(config, initial_weights(config, rng, deviation), ids[:, :-1])
    return nn.cross_entropy_from_logits(logits, ids[:, 1:])


@kind("first-loss")
def first_loss(state: State, deviation: Annotated[float, Numbers(0.7, "", 0.01, 1)]) -> Drawing:
    """A real GPT of two blocks and 64 tokens, before any training. Change how large its random
    weights are."""
    stops, even = decades(*state.limits["deviation"]), float(np.log(_VOCABULARY))
    points, loss = [(np.log10(s), _untrained_loss(s)) for s in stops], _untrained_loss(deviation)
    window, titles = ((-2.1, 0.1), (0, points[-1][1] + 2)), ("weights’ deviation", "first loss")
    chart = Chart("The loss before training", window, 220, titles, axes=False)
    chart.log_bases, chart.x_ticks = (10, None), {-2: "0.01", -1: "0.1", 0: "1"}
    chart.add(Line([(-2.1, even), (0.1, even)], "muted", dashed=True, width=1))
    chart.add(Curve(points, "accent", "The loss"), Dot((np.log10(deviation), loss), "accent"))
    chart.legend = [("accent", "The untrained model"), ("muted", "An even guess")]
    sentence = f"Its loss is {number(loss)}. An even guess gets log 64, which is {number(even)}."
    slider = Slider("deviation", "Weights’ deviation, σ", stops)
    return Drawing([chart, slider], sentence, loss=loss, even=even)
