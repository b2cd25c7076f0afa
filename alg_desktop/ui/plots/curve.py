"""Lines over steps, such as falling losses. They may grow while they are shown."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent

from alg_desktop.numbers.labelled import Numbers
from alg_desktop.ui.plots.caption import Caption
from alg_desktop.ui.plots.lettering import text_width, write_in
from alg_desktop.ui.plots.plot import Plot
from alg_desktop.ui.plots.zoom_view import ZoomView
from alg_desktop.ui.theme import px, tone_colour

_KEY = 20  # the height of the line of names above several series


class Series(NamedTuple):
    name: str
    values: Sequence[float]
    tone: str = "accent"
    steps: Sequence[int] = ()  # where each value lies, if not at 0, 1, 2 and so on
    is_level: bool = False  # one value to compare with, drawn dashed right across

    @property
    def places(self) -> Sequence[int]:
        return self.steps or range(len(self.values))


class Curve(Plot):
    """The axes start at 0, and span at least `least_steps`. Several series get a key."""

    zoomable = always_in_zoom_view = True

    def __init__(self, title: str, *, note: str = "", height: int = 200) -> None:
        super().__init__(Caption(title, note=note), height)
        self.series: Sequence[Series] = ()
        self.least_steps = 50
        self.ceiling = math.inf  # A line that rises above this leaves the picture.
        self.use_zoom_view(True)

    def make_zoom_view(self) -> ZoomView:
        return _Lines(self)

    def set_series(self, *series: Series) -> None:
        self.series = series
        self.data_changed()

    def numbers(self) -> Numbers:
        steps = sorted({step for each in self.series for step in each.places})
        values = np.full((len(steps), len(self.series)), np.nan)
        for column, each in enumerate(self.series):
            rows = slice(None) if each.is_level else np.searchsorted(steps, each.places)
            values[rows, column] = each.values
        return Numbers(values, [f"step {n}" for n in steps], [each.name for each in self.series])


class _Lines(ZoomView):
    def __init__(self, curve: Curve) -> None:
        super().__init__(curve, zooms_up=False, axis_width=34)
        self._curve = curve
        self._lines: list[pg.PlotCurveItem] = []
        # An SVG would show its whole sheet of cached dots for each one.
        self._ends = pg.ScatterPlotItem(pen=None, useCache=False)
        self.axes.addItem(self._ends)

    def place(self, room: QRect) -> None:
        super().place(room.adjusted(0, px(4), -px(8), 0))

    def redraw(self) -> None:
        series = [each for each in self._curve.series if len(each.values)]
        self.axes.setContentsMargins(0, px(_KEY) * (len(self._curve.series) > 1), 0, 0)
        span = self._curve.least_steps
        while any(span <= each.places[-1] for each in series):  # Doubling keeps the axis calm.
            span *= 2
        while len(self._lines) < len(series):
            self._lines.append(pg.PlotCurveItem(antialias=True, connect="finite"))
            self.axes.addItem(self._lines[-1])
        for spare in self._lines[len(series) :]:
            spare.clear()
        top, ends = 0.0, []
        for line, each in zip(self._lines, series, strict=False):
            colour, values = tone_colour(each.tone), np.array(each.values, dtype=float)
            top = values.max(initial=top, where=np.isfinite(values))  # A run may diverge.
            values = values.clip(max=100 * self._curve.ceiling)  # Qt is slow to draw far away.
            if each.is_level:
                dashed = pg.mkPen(colour, style=Qt.PenStyle.DashLine)
                line.setData(np.array([0, span]), values.repeat(2), pen=dashed)
                continue
            line.setData(np.array(each.places), values, pen=pg.mkPen(colour, width=2))
            if np.isfinite(values[-1]):
                ends.append({"pos": (each.places[-1], values[-1]), "brush": colour})
        self._ends.setData(ends, size=px(8))
        top = 1.05 * min(float(top), self._curve.ceiling) or 1
        self.set_whole(QRectF(-0.02 * span, -0.02 * top, 1.04 * span, 1.04 * top))
        self.viewport().update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if len(series := self._curve.series) > 1:
            left, room = px(34), self.width() - px(34)
            widths = [text_width(each.name, 12, True) + px(16) for each in series]
            longest = room - sum(widths) + max(widths)  # Only the longest name is cut short.
            with QPainter(self.viewport()) as painter:
                for each, width in zip(series, widths, strict=True):
                    line = QRect(left, 0, max(px(60), min(width, longest)) - px(12), px(_KEY))
                    write_in(painter, line, each.name, each.tone, 12, 0, strong=True)
                    left = line.right() + px(12)
