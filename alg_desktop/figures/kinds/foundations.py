"""Figures for exp and log, probabilities, spread, angles and the derivative."""

import math
from functools import partial
from typing import Annotated

import numpy as np

from alg_desktop.figures import charts
from alg_desktop.figures.charts import Area, Chart, Curve, Dot, Handle, Line, Note, Slope, arc
from alg_desktop.figures.kind import State, kind
from alg_desktop.figures.kinds.common import Words
from alg_desktop.figures.parameters import Choice, Labels, Numbers
from alg_desktop.figures.parts import Bars, Column, Drawing, Grid, Options, Slider, Switch
from alg_desktop.nn import Array
from alg_desktop.numbers.phrases import counted, equals, fine, number
from alg_desktop.numbers.ranges import decades, span, steps


@kind("exp-log")
def exp_log(
    state: State,
    x: Annotated[float, Numbers(1, "", -3, 2.3)],
    show: Annotated[str, Choice(("exp", "log"))],
) -> Drawing:
    """Drag the point along the curve. However far left you go, exp stays above zero. Switch to log
    to read the same pairs backwards."""
    slider = Slider("x", "x", steps(*state.limits["x"], 0.1))
    y, inputs, order = math.exp(x), np.linspace(-5, 3, 120), 1 if show == "exp" else -1

    def move(to: charts.Point) -> None:
        state.slide("x", slider.stops, to[0] if show == "exp" else math.log(max(to[0], 1e-9)))

    across, up = [(-3.4, 2.8), (-1.0, 10.8)][::order]
    chart = Chart("The curve, with one point on it", (across, up), titles=("x", "y")[::order])
    chart.add(Curve(np.c_[inputs, np.exp(inputs)][:, ::order], "accent", "The curve"))
    chart.add(Line(np.array([(x, 0), (x, y), (0, y)])[:, ::order], "muted", dashed=True))
    if show == "exp":
        label = f"exp({number(x)}) {equals(y, 3)}"
        chart.add(Dot((x - 1, y / math.e), "muted", "one step down"))
        sentence = (
            f"{label}. One step down, exp({number(x - 1)}) {equals(y / math.e, 3)}: divided by e, "
            "about 2.718, and still positive."
        )
    else:
        label = f"log({fine(y)}) ≈ {number(x)}"
        side = "is 1, its log is 0" if x == 0 else "is above 1, its log is positive"
        side = "is below 1, its log is negative" if x < 0 else side
        sentence = f"Exp of what gives {fine(y)}? Of {number(x)}, so that is its log. As y {side}."
    chart.add(Dot((x, y)[::order], "accent", label), Handle(slider.label, (x, y)[::order], move))
    way = Options("show", "Function", {"exp": "exp", "log": "log"})
    return Drawing([way, chart, slider], sentence, y=y)


@kind("probabilities")
def probabilities(
    state: State,
    counts: Annotated[Array, Numbers([5, 3, 2], "n", 0, 999)],
    prizes: Annotated[Array, Numbers([0, 10, 20], "n", -999, 999)],
    labels: Annotated[Words, Labels(["red", "blue", "green"], "n")],
) -> Drawing:
    """Drag one count up. Its probability grows, every other one shrinks, and the total stays
    at 1."""
    total, i = counts.sum(), state.row("counts", len(counts))
    p, reach = counts / (total or 1), span((0, 10), 2 * state.opening("counts"))
    count_column = Column("counts", "Count", counts, "muted", reach, step=1, total=True)
    p_column = Column("p", "Probability", p, "accent", (0, 1), total=True)
    reach, expected = span((0, 20), prizes), float(p @ prizes)
    prize_column = Column("prizes", "Prize", prizes, "muted", reach, step=1)
    terms = Column("terms", "Probability × prize", p * prizes, "good", reach, total=True)
    sentence = (
        f"The probability of {labels[i]} is {number(counts[i])} ÷ {number(total)} {equals(p[i])}. "
        f"The expected prize is {number(expected)}."
    )
    if total == 0:
        sentence = "Every count is 0. With nothing to draw, there are no probabilities."
    chances = Bars("Counts and probabilities", labels, count_column, p_column)
    winnings = Bars("The expected prize", labels, prize_column, terms)
    return Drawing([chances, winnings], sentence, expected=expected)


@kind("mean-variance", compact=True)
def mean_variance(
    state: State,
    numbers: Annotated[Array, Numbers([1, 5, 7, 7], "n", -100, 100)],
    shift: float = 0,
    stretch: float = 1,
) -> Drawing:
    """Drag a point away from the others. Then move them all together: the mean follows, but the
    spread does not change."""

    def move(place: int, to: charts.Point) -> None:
        numbers[place] = np.clip((to[0] - shift) / stretch, *state.limits["numbers"])

    x, reach = numbers * stretch + shift, span((0, 1), state.opening("numbers"), margin=4)
    mean, sigma, bottom = x.mean(), x.std(), -len(x) - 0.7
    window, left, right = (span(reach, x, margin=1), (bottom, 0.5)), mean - sigma, mean + sigma
    chart = Chart("The numbers, with their mean and spread", window, 150, y_ticks={}, axes=False)
    chart.add(Area([(left, bottom), (right, bottom), (right, -0.4), (left, -0.4)], "good"))
    chart.add(Line([(mean, bottom), (mean, -0.4)], "good"))
    chart.add(Note((mean, 0), f"mean {number(mean)}, give or take {number(sigma)}", "good"))
    for i, value in enumerate(x):
        chart.add(Line([(mean, -i - 1), (value, -i - 1)], "accent"))
        chart.add(Handle(f"Number {i + 1}", (value, -i - 1), partial(move, i), step=0.5))
    table, rows = np.stack([x, x - mean, (x - mean) ** 2]), ("Number", "Deviation", "Squared")
    grid = Grid("table", "Deviations", table, rows=rows, shows_title=False)
    adding = Slider("shift", "Add to all", steps(-4, 4, 0.5))
    multiplying = Slider("stretch", "Multiply all by", steps(0.25, 3, 0.25))
    sentence = (
        f"The mean is {number(mean)}. The squared deviations average {number(x.var())}: that is "
        f"the variance. Its root, {number(sigma)}, is the standard deviation."
    )
    return Drawing([chart, grid, adding, multiplying], sentence, mean=mean, variance=x.var())


@kind("sine-radians")
def sine_radians(state: State, angle: Annotated[float, Numbers(1, "", 0, 12.6)]) -> Drawing:
    """Walk the point round the circle. The cosine is how far across it is, and the sine how far
    up. After one lap, both repeat."""
    slider = Slider("angle", "Angle in radians", steps(*state.limits["angle"], 0.05))

    def move(to: charts.Point) -> None:
        # Take the shortest turn from here, so that a drag carries on into the second lap.
        turn = math.remainder(math.atan2(to[1], to[0]) - angle, math.tau)
        state.slide("angle", slider.stops, angle + turn)

    across, up = point = math.cos(angle), math.sin(angle)
    circle = Chart("A point on the unit circle", ((-1.25, 1.25), (-1.25, 1.25)), square=True)
    circle.add(arc((0, 0), 1, math.tau, "outline", 1), arc((0, 0), 1, angle, "accent", 3))
    circle.add(Line([(0, 0), point], "muted", dashed=True), Handle(slider.label, point, move))
    circle.add(Line([(0, 0), (across, 0)], "good", f"cos {number(across)}", width=3))
    circle.add(Line([(across, 0), point], "warn", f"sin {number(up)}", width=3))
    ticks = {n * math.pi: text for n, text in enumerate(("0", "π", "2π", "3π", "4π"))}
    window, angles = ((0, 12.9), (-1.35, 1.35)), np.linspace(0, 12.9, 130)
    waves = Chart("Cosine and sine against the angle", window, 110, x_ticks=ticks, grows=False)
    for name, wave, tone in (("cos", np.cos, "good"), ("sin", np.sin, "warn")):
        waves.add(Curve(np.c_[angles, wave(angles)], tone, f"Curve of {name}"))
        waves.add(Dot((angle, wave(angle)), tone, name))
    sentence = (
        f"In radians, an angle of {number(angle)} is {number(angle / math.tau)} of a lap, or "
        f"{counted(round(math.degrees(angle)), 'degree')}. The point is {fine(across)} across and "
        f"{fine(up)} up."
    )
    return Drawing([circle, waves, slider], sentence, cosine=across, sine=up)


@kind("derivative")
def derivative(
    state: State,
    x: Annotated[float, Numbers(3, "", -3, 3)],
    nudge: Annotated[float, Numbers(1, "", 0.001, 1)],
    zoom: bool = False,
) -> Drawing:
    """Shrink the nudge, and watch the line through the two points settle onto the curve's own
    slope. Then drag the point somewhere else."""
    h, before, after, slope = nudge, x**2, (x + nudge) ** 2, 2 * x
    rate, across, up = (after - before) / h, (-3.4, 4.5), (-2.0, 17.5)
    if zoom:
        room = 1.5 * h * max(abs(rate), abs(slope), 1)
        across, up = (x - h, x + 2 * h), (before - room, before + room)
    inputs = np.linspace(across[0] - 1.5 * h, across[1] + 1.5 * h, 120)
    chart = Chart("The curve of x squared, and its slope", (across, up), titles=("x", "x²"))
    chart.add(Curve(np.c_[inputs, inputs**2], "ink", "The curve"))
    chart.add(Slope((x, before), slope, "good", dashed=True), Slope((x, before), rate, "accent"))
    chart.add(Area([(x, before), (x + h, before), (x + h, after)], "accent"))
    chart.add(Dot((x + h, after), "accent"))
    if zoom or h >= 0.5:
        chart.add(Line([(x + h, before), (x, before)], "muted", f"nudge {fine(h)}", width=1))
    chart.legend = ("accent", f"Rate {fine(rate)}"), ("good", f"Derivative {fine(slope)}")
    slider = Slider("x", "Input, x", steps(*state.limits["x"], 0.1))
    chart.add(Handle(slider.label, (x, before), lambda to: state.slide("x", slider.stops, to[0])))
    nudging = Slider("nudge", "Nudge, h", decades(*state.limits["nudge"]))
    sentence = (
        f"A nudge of {fine(h)} changes the output by {number(after - before, 6)}: a rate of "
        f"{fine(rate)}. As the nudge shrinks, the rate settles on {fine(slope)}."
    )
    zooming = Switch("zoom", "Zoom in on the nudge")
    return Drawing([chart, slider, nudging, zooming], sentence, rate=rate, slope=slope)


@kind("partial-derivative")
def partial_derivative(
    state: State,
    a: Annotated[float, Numbers(2, "", 1, 6)],
    b: Annotated[float, Numbers(5, "", 1, 6)],
    nudge: Annotated[float, Numbers(0.1, "", 0.1, 1)],
    show: Annotated[str, Choice(("a", "b"))],
) -> Drawing:
    """The product is the rectangle's area. Nudge one side, and see how long a strip it gains."""
    wide, high = (a + nudge, b) if show == "a" else (a, b + nudge)
    left, bottom = (a, 0) if show == "a" else (0, b)
    chart = Chart("A rectangle, and the strip that a nudge adds", ((-0.5, 7.5),) * 2, square=True)
    chart.add(Area([(0, 0), (a, 0), (a, b), (0, b)], "muted"))
    chart.add(Area([(left, bottom), (wide, bottom), (wide, high), (left, high)], "accent", 0.7))
    chart.add(Line([(0, 0), (a, 0)], "ink", "a"), Line([(0, 0), (0, b)], "ink", "b"))
    chart.add(Note((a / 2, b / 2), number(a * b), "ink"))
    chart.add(Dot((a, b), "ink", name="Corner"), Dot((wide, high), "accent", name="Nudged corner"))
    gain, sides = wide * high - a * b, steps(*state.limits["a"], 0.5)
    layout = (
        Options("show", "Nudged input", {"a": "Nudge a", "b": "Nudge b"}),
        chart,
        Slider("a", "Width, a", sides),
        Slider("b", "Height, b", sides),
        Slider("nudge", "Nudge, h", steps(*state.limits["nudge"], 0.1)),
    )
    sentence = (
        f"Nudging {show} by {number(nudge)} adds {number(gain)} to the area: a rate of "
        f"{number(gain / nudge)}, which is the length of the other side."
    )
    return Drawing(layout, sentence, rate=gain / nudge)
