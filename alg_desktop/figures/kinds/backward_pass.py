"""Figures of a whole backward pass, and of the steps in it that are new."""

from functools import lru_cache
from typing import Annotated

import numpy as np

from alg_desktop import nn
from alg_desktop.attention.gradient_check import central_differences
from alg_desktop.figures.charts import Chart, Curve
from alg_desktop.figures.kind import kind
from alg_desktop.figures.parameters import Labels, Numbers, counts_the_labels
from alg_desktop.figures.parts import Bars, Column, Drawing, Grid, Options, Slider, WordPickers
from alg_desktop.nn import Array, Ids
from alg_desktop.numbers import format_short
from alg_desktop.numbers.phrases import counted, fine, number, numbered, vector
from alg_desktop.numbers.ranges import span, steps

_HIDDEN = np.array([[1, -0.5, 0.5], [0.5, 1, -1], [-0.5, 0.5, 1]])
_UNEMBEDDING = np.array([[0.5, 0, -0.5], [0, 1, 0.5], [0.5, -0.5, 1]])
_STAGES = ("stream in", "normed", "hidden", "change", "stream out", "scores")
_STEPS_BACK = (
    "The forward pass is done, and every row has been kept. No gradient is known yet.",
    "The scores get the probabilities, less 1 at the right token, which is the second.",
    "The scores were a matrix product, so the gradient goes back through its transpose.",
    "The stream was a sum, so the change gets the same gradient.",
    "ReLU stops the gradient wherever the kept hidden number was negative.",
    "Another matrix product, and another transpose.",
    "The stream was used twice. It gets the norm’s gradient plus that of the stream out.",
)
_FLOW_WIDTH = 32


def _forward(x: Array) -> Array:
    hidden = (normed := nn.layer_norm(x)) @ _HIDDEN
    out = x + nn.relu(hidden)
    return np.array([x, normed, hidden, nn.relu(hidden), out, out @ _UNEMBEDDING])


def _loss(x: Array) -> float:
    return -float(nn.log_softmax(_forward(x)[-1])[1])


@kind("backpropagation", compact=True)
def backpropagation(
    x: Annotated[Array, Numbers([2, -1, 0.5], "3")],
    back: Annotated[int, Numbers(1, "", 0, len(_STAGES), whole=True)],
) -> Drawing:
    """One token goes down through half a block to the loss. Walk back up, one step at a time."""
    values = _forward(x)
    scores = nn.cross_entropy_from_logits_backward(values[-1:], np.array([1]))[0]
    out = scores @ _UNEMBEDDING.T
    hidden = nn.relu_backward(values[2], out)
    normed = hidden @ _HIDDEN.T
    stream = out + nn.layer_norm_backward(x, normed)
    grads = np.array([stream, normed, hidden, out, out, scores])
    waiting = np.arange(len(_STAGES)) < len(_STAGES) - back
    lit = len(_STAGES) - back if back else None
    measured = central_differences(_loss, x, 1e-6)
    sentence = f"The loss is {fine(_loss(x))}. {_STEPS_BACK[back]}"
    if not waiting.any():
        sentence += f" Nudging each entry measures {vector(measured)}."
    layout = (
        Grid("values", "Forward: the values, from the top down", values, "ink", lit, _STAGES),
        Grid("grads", "Backward: their gradients", grads, "accent", lit, _STAGES, blank=waiting),
        Slider("back", "Steps back", range(len(_STAGES) + 1)),
    )
    return Drawing(layout, sentence, loss=_loss(x), measured=measured)


@kind("loss-gradient")
def loss_gradient(
    scores: Annotated[Array, Numbers([2, 1, -1], "n")],
    labels: Annotated[list[str], Labels(["kite", "ball", "park"], "n")],
    right: int = 1,
) -> Drawing:
    """Drag a score, or change the right token. Only the right token's gradient is negative."""
    p = nn.softmax(scores)
    grad = nn.cross_entropy_from_logits_backward(scores[None], np.array([right]))[0]
    bars = Bars(
        "From scores to their gradient",
        labels,
        Column("scores", "Score", scores, "ink", (-3, 3)),
        Column("p", "Probability", p, "accent", (0, 1)),
        Column("grad", "Gradient", grad, "warn", (-1, 1)),
    )
    sentence = (
        f"“{labels[right]}” is right, and has a probability of {number(p[right])}. Its gradient is "
        f"that less 1, or {number(grad[right])}. Each other gradient is just the probability."
    )
    return Drawing([bars, Options("right", "Right token", dict(enumerate(labels)), True)], sentence)


@lru_cache(64)
def _gradient_lengths(layers: int, strength: float, residual: bool) -> Array:
    """From the last layer's output back to the input, for a gradient that starts at length 1."""
    rng = np.random.default_rng(0)
    x, grad = rng.normal(size=(2, 16, _FLOW_WIDTH))
    kept = []
    for _ in range(layers):
        w = rng.normal(0, strength / np.sqrt(_FLOW_WIDTH), (_FLOW_WIDTH, _FLOW_WIDTH))
        kept.append((w, x @ w))
        x = residual * x + nn.relu(x @ w)
    lengths = [np.linalg.norm(grad)]
    for w, hidden in reversed(kept):
        grad = residual * grad + nn.relu_backward(hidden, grad) @ w.T
        lengths.append(np.linalg.norm(grad))
    return np.asarray(np.array(lengths) / lengths[0])


@kind("gradient-flow")
def gradient_flow(layers: int = 4, strength: float = 0.3) -> Drawing:
    """Add layers. Each is a random matrix and a ReLU, and the gradient goes back through all."""
    kept, lost = (_gradient_lengths(layers, strength, each) for each in (True, False))
    window = (0, layers), span((-4, 1), np.log10([*kept, *lost]), 0.3)
    titles = "layers back from the loss", "gradient’s length"
    chart = Chart("The gradient on its way back", window, 220, titles, axes=False)
    chart.log_bases, chart.x_ticks = (None, 10), {n: str(n) for n in range(layers + 1)}
    chart.y_ticks = {n: format_short(10.0**n) for n in range(-16, 8, 2)}
    chart.legend = [("accent", "With the residual"), ("warn", "Without it")]
    for lengths, (tone, name) in zip((kept, lost), chart.legend, strict=True):
        chart.add(Curve(np.c_[np.arange(layers + 1), np.log10(lengths)], tone, name))
    sentence = (
        f"A gradient of length 1 goes back through {counted(layers, 'layer')}. With the residual "
        f"it arrives at {number(kept[-1])}. Without, it arrives at {format_short(lost[-1])}."
    )
    sliders = (
        Slider("layers", "Layers", range(1, 13)),
        Slider("strength", "Size of the weights", steps(0.1, 1, 0.1)),
    )
    return Drawing([chart, *sliders], sentence, with_residual=kept[-1], without=lost[-1])


@kind("embedding-backward", compact=True)
def embedding_backward(
    upstream: Annotated[Array, Numbers([[1, 2], [3, -1], [2, 2]], "N d")],
    ids: Annotated[Ids, Numbers([1, 2, 1], "N", 1, 8, whole=True, rule=counts_the_labels)],
    labels: Annotated[list[str], Labels(["the", "cat", "dog"], "n")],
) -> Drawing:
    """Change the words of the text. Each place sends its gradient to the row that it copied."""
    used = np.asarray(ids) - 1
    table = nn.embed_backward(np.zeros((len(labels), upstream.shape[1])), used, upstream)
    uses = np.bincount(used, minlength=len(labels))
    most = int(uses.argmax())
    places = [f"{place + 1}: {labels[each]}" for place, each in enumerate(used)]
    layout = (
        WordPickers("ids", labels),
        Grid("upstream", "The gradient of each place’s row", upstream, "ink", used == most, places),
        Grid("grad", "The table’s gradient", table, "accent", most, labels, faint=uses == 0),
    )
    sentence = (
        f"“{labels[most]}” stands in {counted(int(uses[most]), 'place')}, so its row gets "
        f"{vector(table[most])}. A word that is not in the text gets zeros."
    )
    return Drawing(layout, sentence)


@kind("norm-backward")
def norm_backward(
    x: Annotated[Array, Numbers([3, 1, -1, 1], "n")],
    upstream: Annotated[Array, Numbers([1, 2, 0, -1], "n")],
) -> Drawing:
    """Drag the input or the upstream gradient, and watch what the result adds up to."""
    grad = nn.layer_norm_backward(x, upstream)
    bars = Bars(
        "Back through a layer norm",
        numbered(len(x)),
        Column("x", "Input", x, "ink", (-3, 3), 0.5),
        Column("upstream", "Upstream", upstream, "accent", (-3, 3), 0.5),
        Column("grad", "Gradient", grad, "warn", (-2, 2)),
    )
    sentence = f"The input’s gradient is {vector(grad)}. It adds up to {number(grad.sum())}."
    return Drawing([bars], sentence)
