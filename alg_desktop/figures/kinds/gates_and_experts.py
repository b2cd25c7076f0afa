"""What today's models put in place of the plain feed-forward layer and its norm."""

from typing import Annotated

import numpy as np

from alg_desktop import nn
from alg_desktop.figures.charts import Chart, Curve, Dot, Handle, Line
from alg_desktop.figures.kind import State, kind
from alg_desktop.figures.kinds.common import shares, weight_grid
from alg_desktop.figures.parameters import Choice, Numbers
from alg_desktop.figures.parts import Bars, Column, Drawing, Options, Slider
from alg_desktop.nn import Array
from alg_desktop.numbers.phrases import factor, fine, listed, number, numbered, vector
from alg_desktop.numbers.ranges import decades, steps

_ROUTER_SCORES = [[2, 1, 0, -1], [0, 2, 1, 0], [-1, 0, 2, 1], [1, 0, -1, 2], [0, 1, 2, -1]]


def _sigmoid(x: Array) -> Array:
    y: Array = 1 / (1 + np.exp(-x))
    return y


@kind("sigmoid")
def sigmoid(
    state: State,
    x: Annotated[float, Numbers(1, low=-6, high=6)],
    show: Annotated[str, Choice(("sigmoid", "silu"))],
) -> Drawing:
    """Slide the score. The sigmoid is a tap that opens smoothly, and SiLU is the score times that
    tap."""
    across, stops, tap = np.linspace(-6, 6, 121), steps(-6, 6, 0.1), _sigmoid(np.array(x)).item()
    curve, y, up = _sigmoid(across), tap, (-0.15, 1.15)
    guide = Line([(-6, 1), (6, 1)], "muted", dashed=True)
    sentence = f"At a score of {number(x)}, the sigmoid is {fine(tap)}."
    if show == "silu":
        curve, y, up = nn.silu(across), x * tap, (-1, 6.5)
        guide = Line([(-6, 0), (0, 0), (6, 6)], "muted", dashed=True)
        sentence = (
            f"SiLU is {factor(x)} × {fine(tap)}, or about {fine(y)}. ReLU, the dashed line, gives "
            f"{number(max(x, 0))}."
        )
    names = {"sigmoid": "Sigmoid", "silu": "SiLU"}
    chart = Chart(names[show], ((-6.3, 6.3), up), 230, ("score", names[show]))
    chart.add(guide, Curve(np.c_[across, curve], "accent", names[show]), Dot((x, y), "accent"))
    chart.add(Handle("Move the score", (x, y), lambda to: state.slide("x", stops, to[0])))
    layout = Options("show", "Function", names), chart, Slider("x", "Score", stops)
    return Drawing(layout, sentence, y=y)


@kind("gated-feed-forward")
def gated_feed_forward(
    gate: Annotated[Array, Numbers([2, -4, 1], "n")],
    content: Annotated[Array, Numbers([3, 3, -1], "n")],
) -> Drawing:
    """Each hidden unit has two scores. Drag a gate far below zero, and its content is shut out
    however large it is."""
    opened, names = nn.silu(gate), numbered(len(gate), "unit")
    hidden = opened * content
    scores = Bars(
        "The two scores of each unit",
        names,
        Column("gate", "Gate", gate, "query", (-6, 6), 0.5),
        Column("content", "Content", content, "value", (-6, 6), 0.5),
    )
    products = Bars(
        "What each unit passes on",
        names,
        Column("opened", "SiLU of the gate", opened, "query", (-6, 6)),
        Column("hidden", "Times the content", hidden, "accent", (-6, 6)),
    )
    return Drawing([scores, products], f"The hidden row is {vector(hidden)}.")


@kind("rms-norm")
def rms_norm(
    x: Annotated[Array, Numbers([1, -1, 3, 5], "n")], shift: float = 0, stretch: float = 1
) -> Drawing:
    """One row under both norms. Multiply it or add to it, and see which results move."""
    moved = x * stretch + shift
    bars = Bars(
        "One row under both norms",
        numbered(len(x)),
        Column("moved", "Row", moved, "muted", (-9, 9)),
        Column("layer", "Layer norm", nn.layer_norm(moved), "muted", (-2, 2)),
        Column("y", "RMS norm", nn.rms_norm(moved), "accent", (-2, 2)),
    )
    adding = Slider("shift", "Add to all", steps(-10, 10, 0.5))
    return Drawing(
        [bars, Slider("stretch", "Multiply all by", decades(0.1, 10)), adding],
        f"RMS norm divides the row by its root mean square, {number(np.mean(moved**2) ** 0.5)}.",
    )


def _routed(scores: Array, count: int) -> Array:
    """Softmax over each row's highest scores. A tie goes to the earlier expert."""
    places = np.argsort(np.argsort(-scores, kind="stable"))
    return nn.softmax(np.where(places < count, scores, -np.inf))


@kind("mixture-of-experts")
def mixture_of_experts(
    scores: Annotated[Array, Numbers([1, 3, -1, 2], "n")],
    outputs: Annotated[Array, Numbers([8, 2, -6, -4], "n")],
    chosen: int = 2,
) -> Drawing:
    """Drag a router score past another, and the token changes experts. An expert with no weight
    is never run."""
    weights, names = _routed(scores, chosen), numbered(len(scores), "expert")
    used = np.flatnonzero(weights)
    routing = Bars(
        "The router",
        names,
        Column("scores", "Router score", scores, "query", (-4, 4), 0.5),
        shares("weights", "Weight", weights),
    )
    blending = Bars(
        "The experts",
        names,
        Column("outputs", "Would give", outputs, "value", (-9, 9), 0.5),
        Column("added", "Adds", weights * outputs, "accent", (-9, 9), total=True),
    )
    return Drawing(
        [Slider("chosen", "Experts chosen, k", range(1, len(scores) + 1)), routing, blending],
        f"The token goes to {listed(names[each] for each in used)}. The output is about "
        f"{number(float(weights @ outputs))}.",
        y=weights @ outputs,
    )


@kind("expert-count")
def expert_count(experts: int = 8, chosen: int = 2) -> Drawing:
    """Add experts, and only the memory grows. Choose more of them, and the work grows."""
    used = min(chosen, experts)
    sizes = np.array([1, experts, used], dtype=float)
    column = Column("sizes", "In feed-forward networks", sizes, "accent", (0, 16))
    layout = (
        Slider("experts", "Experts, E", range(1, 17)),
        Slider("chosen", "Experts chosen, k", range(1, 9)),
        Bars("One layer's size", ("a plain layer", "stored", "run for a token"), column),
    )
    return Drawing(layout, f"The layer stores {experts}, and each token runs {used} of them.")


@kind("expert-load", compact=True)
def expert_load(
    scores: Annotated[Array, Numbers(_ROUTER_SCORES, "T 4")], favour: float = 0
) -> Drawing:
    """Each token goes to its two best experts. Let the router favour expert 1, and watch the
    loads."""
    weights = _routed(scores + favour * np.eye(4)[0], 2)
    load, names = (weights > 0).sum(axis=0) * 1.0, numbered(4, "expert")
    rows, columns = numbered(len(scores), "token"), numbered(4)
    layout = (
        Slider("favour", "Added to expert 1", steps(0, 5, 0.5)),
        weight_grid("Weights on the experts", weights, None, rows, columns, blank=weights == 0),
        Bars("The load", names, Column("load", "Tokens", load, "accent", (0, len(scores)))),
    )
    return Drawing(
        layout,
        f"Expert 1 serves {number(load[0])} of the {len(scores)} tokens, and has "
        f"{number(weights[:, 0].mean())} of all the weight.",
    )
