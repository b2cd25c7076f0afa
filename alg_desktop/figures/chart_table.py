"""A chart's marks as a table of named places, for its twin and for copying."""

import math
from collections.abc import Iterator

import numpy as np

from alg_desktop.figures.charts import Arrow, Box, Chart, Curve, Dot, Line, Mark, Note, Point, Slope
from alg_desktop.numbers import format_short
from alg_desktop.numbers.labelled import Numbers
from alg_desktop.numbers.phrases import fine, number

_POINTS_OF_A_CURVE = 9
_NOWHERE = (math.nan, math.nan)


def chart_numbers(chart: Chart) -> Numbers:
    """A diagram's places mean nothing, so only its words are given."""
    rows = [row for mark in chart.marks for row in _rows(mark)]
    if all(place is _NOWHERE for _, place in rows):  # Then the handles are the chart's only points.
        rows += [(handle.name, handle.place) for handle in chart.handles]
    rows += [(text, _NOWHERE) for _, text in chart.legend]
    rows = [(name, place) for name, place in rows if place is _NOWHERE or not chart.bare]
    axes = 0 if chart.bare else 1 if chart.y_ticks == {} else 2
    values = np.array([place for _, place in rows], dtype=float).reshape(-1, 2)[:, :axes]
    for axis, base in enumerate(chart.log_bases[:axes]):
        if base:
            values[:, axis] = base ** values[:, axis]

    def write(row: int, axis: int) -> str:
        if math.isnan(value := values[row, axis]):
            return ""
        return format_short(float(f"{value:.3g}")) if chart.log_bases[axis] else fine(value)

    unnamed = ("x", "y") if chart.card else ("across", "up")
    titles = [chart.titles[axis] or unnamed[axis] for axis in range(axes)]
    return Numbers(values, [name for name, _ in rows], titles, write)


def _rows(mark: Mark) -> Iterator[tuple[str, Point]]:
    match mark:
        case Curve(points=points, name=name):
            places = np.linspace(0, len(points) - 1, min(len(points), _POINTS_OF_A_CURVE))
            yield from ((name, points[round(place)]) for place in places)
        case Line(label=words) | Note(text=words) if words:
            yield words, _NOWHERE
        case Slope():
            yield f"A line of slope {number(mark.slope)} through", mark.through
        case Arrow():
            yield f"{mark.label or mark.name}, tip", mark.tip
            if any(mark.start):
                yield f"{mark.label or mark.name}, tail", mark.start
        case Dot() if mark.radius:  # Without one it only names a curve.
            yield mark.label or mark.name, mark.point
        case Box():
            yield f"{mark.title} {mark.detail}".strip(), _NOWHERE
