"""Figures for the parts of a transformer block, and the block itself."""

from typing import Annotated

import numpy as np

from alg_desktop.figures.charts import Arrow, Box, Chart, Dot, Line, Mark, around, half_plane
from alg_desktop.figures.kind import State, kind
from alg_desktop.figures.parameters import SIZES, Numbers
from alg_desktop.figures.parts import Bars, Beside, Column, Drawing, Grid, Slider, Switch
from alg_desktop.nn import Array, affine, layer_norm, relu
from alg_desktop.numbers.phrases import listed, number, numbered, vector
from alg_desktop.numbers.ranges import decades, span, steps
from alg_desktop.transformer.config import Config
from alg_desktop.transformer.forward import Steps
from alg_desktop.transformer.hooks import Tape, ops_with
from alg_desktop.transformer.weights import InMemory

# The lesson's toy block: two heads on rows of four, in which every token sees every other.
_TOY = Config(
    layers=1, heads=2, kv_heads=2, d=4, d_h=2, d_ff=4, vocabulary=1, context=SIZES["T"][1],
    causal=False, activation="relu",
)  # fmt: skip


@kind("layer-norm")
def normalised_row(
    state: State,
    x: Annotated[Array, Numbers([1, 7, 9, 15], "n", -100, 100)],
    shift: float = 0,
    stretch: float = 1,
) -> Drawing:
    """Add to the whole row, or multiply it: the last column does not move. Drag one entry to
    change the pattern, and it does."""
    moved, reach = x * stretch + shift, span((0, 1), state.opening("x"), margin=5)
    y, half = layer_norm(moved), (reach[1] - reach[0]) / 2
    bars = Bars(
        "The row at each stage",
        numbered(len(x)),
        Column("x", "Entry", x, "muted", reach, step=0.5),
        Column("moved", "After the sliders", moved, "muted", reach),
        Column("centred", "Centred", moved - moved.mean(), "warn", (-half, half)),
        Column("y", "Rescaled", y, "accent", (-2, 2)),
    )
    adding = Slider("shift", "Add to all", steps(-100, 100, 1))
    return Drawing(
        [bars, adding, Slider("stretch", "Multiply all by", decades(0.1, 100))],
        f"The row goes in with mean {number(moved.mean())} and standard deviation "
        f"{number(moved.std())}. It comes out with mean {number(y.mean())} and standard "
        f"deviation {number(y.std())}.",
    )


@kind("feed-forward")
def feed_forward(
    state: State,
    x: Annotated[Array, Numbers([2, -1], "2")],
    w_1: Annotated[Array, Numbers([[1, 0, -1], [1, -2, 1]], "2 m")],
    b_1: Annotated[Array, Numbers([0, 1, 1], "m")],
    w_2: Annotated[Array, Numbers([[1, 0], [-1, 2], [3, 1]], "m 2")],
    b_2: Annotated[Array, Numbers([0, 1], "2")],
    bends: bool = True,
) -> Drawing:
    """Drag the token across a line, and that hidden unit switches on or off. Each patch of the
    plane gets its own treatment."""
    scores, names = affine(x, w_1, b_1), numbered(len(b_1), "unit")
    hidden = relu(scores) if bends else scores
    y, window = affine(hidden, w_2, b_2), around(x, reach=3)
    plane = Chart("The token, and where each hidden unit switches on", window, 170, square=True)
    sentence = f"With no bend, the two layers act as one affine layer. It gives {vector(y)}."
    if bends:
        for name, normal, bias in zip(names, w_1.T, b_1, strict=True):
            plane.add(*_unit_boundary(name, normal, bias))
        off = [name for name, score in zip(names, scores, strict=True) if score <= 0]
        effect = f"ReLU switches off {listed(off)}" if off else "Every unit is on"
        sentence = f"{effect}. The second layer turns {vector(hidden)} into {vector(y)}."
    plane.add(Dot(x, "accent", f"token {vector(x)}"), state.tip("x", "the token", "accent"))
    first = Column("scores", "First layer", scores, "muted", (-6, 6))
    second = Column("hidden", "After ReLU" if bends else "Passed on", hidden, "accent", (-6, 6))
    bars = Bars("The hidden units", names, first, second)
    return Drawing([plane, bars, Switch("bends", "ReLU")], sentence, y=y)


def _unit_boundary(name: str, normal: Array, bias: float) -> list[Mark]:
    """The line where a unit's score is 0, and an arrow into the side where it is on."""
    if not (length := np.linalg.norm(normal)):
        return []
    out = normal / length
    along = np.array([-out[1], out[0]])
    start = -bias / length * out + 2.4 * along * (-1 if along.sum() > 0.1 else 1)
    arrow = Arrow(start + 0.6 * out, "ink", f"{name} on", start=start)
    return [*half_plane(normal, bias, "accent"), arrow]


@kind("transformer-block", compact=True)
def transformer_block(
    state: State,
    x: Annotated[Array, Numbers([[2, 0, 1, -1], [0, 1, -2, 1], [1, 2, 0, 1]], "T 4")],
    norm: bool = True,
    attention: bool = True,
    feed_forward: bool = True,
    residual: bool = True,
) -> Drawing:
    """Follow token 1, and switch parts off. Without attention, other tokens cannot affect it."""
    diagram = Chart("The main line and its two branches", ((0, 10), (-10.9, 0.9)), 275, bare=True)
    seen = _run_block(x, norm, attention, feed_forward, residual)
    for top, title, tap in ((0, "Attention", "attention"), (-5, "Feed-forward", "feed_forward")):
        on = state.inputs[tap]
        normalised, change = seen[f"{tap}_norm"] if norm else None, seen[tap] if on else None
        diagram.add(*_branch(top, title, normalised, change, residual))
    halfway, y = seen["halfway"], seen["stream"]
    diagram.add(Box((2.5, 0), "Enters", vector(x[0])))
    diagram.add(Box((2.5, -5), "Halfway", vector(halfway[0])))
    diagram.add(Box((2.5, -10), "Leaves", vector(y[0]), "accent"))
    switches = [Switch("norm", "Layer norm"), Switch("attention", "Attention")]
    switches += [Switch("feed_forward", "Feed-forward"), Switch("residual", "Residual")]
    tokens = Grid("x", "The tokens, X", x, lit=0, rows=numbered(len(x)))
    others = "Through attention, the other tokens have a say."
    if not attention:
        others = "With attention off, the other tokens have no say."
    kept = "" if residual else " With no residual, each change replaces the row."
    sentence = f"Token 1 leaves as {vector(y[0])}. {others}{kept}"
    return Drawing([Beside([tokens], switches), diagram], sentence, halfway=halfway, y=y)


def _run_block(
    x: Array, norm: bool, attention: bool, feed_forward: bool, residual: bool
) -> dict[str, Array]:
    """Every tap of the real block, on weights that copy a row, or halve it after the ReLU."""
    same, tape = np.eye(_TOY.d), Tape()
    matrices = {"qkv": np.tile(same, 3), "attention_output": same * attention}
    matrices |= {"up": same, "down": same / 2 * feed_forward}
    weights: dict[str, Array] = {f"0.{name}.weight": matrix for name, matrix in matrices.items()}
    weights |= {f"0.{half}_norm.weight": np.ones(_TOY.d) for half in ("attention", "feed_forward")}
    ops = ops_with() if norm else ops_with(layer_norm=lambda x, epsilon: x)
    ops = ops if residual else ops_with(ops, residual=lambda x, change: change)
    Steps(_TOY, InMemory(weights), ops, tape).block(x, 0)
    return {name: value for (name, _), value in tape.used.items()}


def _branch(
    top: float, name: str, normalised: Array | None, change: Array | None, residual: bool
) -> list[Mark]:
    """One side branch and the main line beside it. None stands for a part that is off."""

    def box(height: float, title: str, rows: Array | None) -> Box:
        detail, tone = ("off", "muted") if rows is None else (vector(rows[0]), "accent")
        return Box((7.4, height), title, detail, tone)

    fork, join, off = top - 1.45, top - 3.35, change is None
    main, side = "ink" if residual else "outline", "outline" if off else "accent"
    return [
        Line([(2.5, top), (2.5, fork)], "ink", width=3),
        Line([(2.5, fork), (2.5, join)], main, dashed=not residual, width=3),
        Line([(2.5, join), (2.5, top - 5)], "ink", width=3),
        Line([(2.5, fork), (7.4, fork), (7.4, join)], side, dashed=off),
        Arrow((2.95, join), side, start=(7.4, join), dashed=off),
        box(fork, "Layer norm", normalised),
        box(join, name, change),
        Box((2.5, join), "+"),
    ]
