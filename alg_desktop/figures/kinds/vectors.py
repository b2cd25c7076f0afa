"""Figures of vectors as arrows: adding, length and the dot product."""

import math
from typing import Annotated

import numpy as np

from alg_desktop.figures.charts import Area, Arrow, Chart, Line, arc, around, half_plane
from alg_desktop.figures.kind import State, kind
from alg_desktop.figures.parameters import Choice, Numbers
from alg_desktop.figures.parts import Drawing, Grid, Options, Slider, Table
from alg_desktop.nn import Array
from alg_desktop.numbers.phrases import added, dotted, equals, factor, number, vector
from alg_desktop.numbers.ranges import steps


def _add_a_and_b(state: State, plane: Chart) -> list[Grid]:
    """Put both vectors on the plane as arrows to drag, and return them as grids to type in."""
    tones = {"a": "accent", "b": "warn"}
    for name, tone in tones.items():
        plane.add(Arrow(state.inputs[name], tone, name), state.tip(name, name, tone, step=0.5))
    return [Grid(name, name, state.inputs[name], tone) for name, tone in tones.items()]


@kind("vectors")
def vectors(
    state: State,
    a: Annotated[Array, Numbers([3, 1], "2")],
    b: Annotated[Array, Numbers([-1, 3], "2")],
    show: Annotated[str, Choice(("add", "scale", "blend"))],
    scale: float = 2,
    weight: float = 0.75,
) -> Drawing:
    """Drag the tip of an arrow, and watch its list of numbers change with it. Then try stretching
    and blending."""
    name, result = {
        "add": ("a + b", a + b),
        "scale": (f"{number(scale)} a", scale * a),
        "blend": ("y", weight * a + (1 - weight) * b),
    }[show]
    window = around(a, b, 2 * a if show == "scale" else result, reach=4)
    plane = Chart("The vectors as arrows", window, square=True)
    if show == "add":
        plane.add(Arrow(result, "warn", start=a, dashed=True))
        sums = ", ".join(added(pair) for pair in zip(a, b, strict=True))
        sentence = f"Walk along a, then along b. You end at\n[{sums}] = {vector(result)}."
    elif show == "scale":
        turn = "points the same way as a" if scale > 0 else "is turned right round"
        effect = turn if result.any() else "shrinks to a point"
        sentence = f"Both entries are multiplied: {vector(result)}. The arrow {effect}."
    else:
        plane.add(Line([a, b], "muted", dashed=True))
        parts = f"{number(weight)} of a and {number(1 - weight)} of b"
        sentence = f"{parts} make {vector(result)}, on the line between their tips."
    plane.add(Arrow(result, "good", name))
    way = Options("show", "What to do", {"add": "Add", "scale": "Stretch", "blend": "Blend"})
    grids = Table([*_add_a_and_b(state, plane), Grid("result", name, result, "good")])
    scaling = Slider("scale", "Multiply a by", steps(-2, 2, 0.25), shown=show == "scale")
    blending = Slider("weight", "Weight on a", steps(0, 1, 0.05), shown=show == "blend")
    return Drawing([way, plane, grids, scaling, blending], sentence)


@kind("vector-norm")
def vector_norm(state: State, a: Annotated[Array, Numbers([3, -4], "2")]) -> Drawing:
    """Drag the tip. The arrow is always the long side of a right-angled triangle. Can you find
    another arrow of the same length?"""
    length, corner = float(np.linalg.norm(a)), (a[0], 0)
    unit, rise = a / (length or 1), f"{number(abs(a[1]))} {'down' if a[1] < 0 else 'up'}"
    plane = Chart("The vector as the long side of a triangle", around(a, reach=5), square=True)
    plane.add(arc((0, 0), length, math.tau, "outline", 1), Area([(0, 0), corner, a], "accent"))
    plane.add(Line([(0, 0), corner], "muted", f"{number(a[0])} across", dashed=True))
    plane.add(Line([corner, a], "muted", rise, dashed=True), state.tip("a", "a", "accent", 0.5))
    plane.add(Arrow(a, "accent", f"length {number(length)}"), Arrow(unit, "good"))
    unit_grid = Grid("unit", "Unit vector", unit, "good", blank=None if length else np.s_[:])
    grids = Table([Grid("a", "a", a, "accent"), Grid("squares", "Squares", a**2), unit_grid])
    sentence = (
        f"Square, add, root: √({factor(a[0])}² + {factor(a[1])}²) = √{number(length**2, 4)} "
        f"{equals(length)}. Every tip on the circle has this length."
    )
    if not length:
        sentence = "Both entries are 0, so the length is 0. This vector points nowhere."
    return Drawing([plane, grids], sentence, length=length)


@kind("dot-product")
def dot_product(
    state: State,
    a: Annotated[Array, Numbers([2, 1], "2")],
    b: Annotated[Array, Numbers([4, -1], "2")],
) -> Drawing:
    """Swing **b** round **a**. The dot product is positive on the tinted side and zero on the
    dashed line. Then make **b** longer."""
    score, plane = float(a @ b), Chart("The vectors as arrows", around(a, b, reach=4), square=True)
    plane.add(*half_plane(a, 0, "accent"))
    plane.legend = [("good", f"a · b {equals(score)}")]
    grids = Table([*_add_a_and_b(state, plane), Grid("products", "Products", a * b, "good")])
    if not (a.any() and b.any()):
        meaning = "One of the vectors is all zeros, so no votes are cast."
    elif abs(score) < 1e-12:
        meaning = "The arrows are at right angles."
    else:
        meaning = f"The arrows are {'less' if score > 0 else 'more'} than a right angle apart."
    return Drawing([plane, grids], f"a · b = {dotted(a, b)}.\n{meaning}", dot=score)
