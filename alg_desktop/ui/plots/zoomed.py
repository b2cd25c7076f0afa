"""A large heatmap and many bars, as pyqtgraph items that zoom and pan down to single numbers."""

import math
from collections.abc import Callable
from itertools import product
from typing import Any, Protocol, cast

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from alg_desktop.nn.ops import Array
from alg_desktop.numbers import format_number, format_short
from alg_desktop.numbers.labelled import label_at
from alg_desktop.numbers.ranges import round_limit
from alg_desktop.numbers.thinning import thinned
from alg_desktop.ui.plots.bar_layouts import BarData
from alg_desktop.ui.plots.grid import Grid
from alg_desktop.ui.plots.lettering import lettering, text_width, write_in
from alg_desktop.ui.plots.numerals import numbers_fit, shared_form
from alg_desktop.ui.plots.palette import MASKED, ColourScale, Levels, extremes
from alg_desktop.ui.plots.zoom_view import ZoomView
from alg_desktop.ui.theme import px, tone_colour
from alg_desktop.ui.widgets.painting import paint_box


class _Plot(Protocol):
    cell: tuple[int, int]
    has_selection: bool
    pictured: bool

    @property
    def values(self) -> Array: ...
    def click_cell(self, row: int, column: int) -> None: ...


class _Heatmap(_Plot, Protocol):
    cell_levels: Levels
    grid: Grid
    is_change: bool
    limit: float
    scale: ColourScale
    shows_weights: bool

    def look_at(self, seen: QRectF) -> None: ...
    def paint_marks(self, painter: QPainter) -> None: ...


class _Bars(_Plot, Protocol):
    shown: BarData


class _Overlay(pg.GraphicsObject):  # type: ignore[misc]
    """All the numbers and outlines as one item, painted in pixels."""

    def __init__(self, paint: Callable[[QPainter], None]) -> None:
        super().__init__()
        self._paint = paint
        self.setZValue(1)

    def boundingRect(self) -> QRectF:
        return QRectF(self.parentItem().rect()) if self.parentItem() else QRectF()

    def paint(self, painter: QPainter, *_: object) -> None:
        self._paint(painter)


class _Zoomed(ZoomView):
    """Cell i lies from i to i + 1 along its axis."""

    def __init__(self, plot: _Plot, zooms_up: bool, axis_width: int) -> None:
        super().__init__(cast(QWidget, plot), zooms_up, axis_width)
        self._overlay = _Overlay(self.paint_overlay)
        self._overlay.setParentItem(self.box)
        self.box.sigRangeChanged.connect(self.show_range)
        self.box.sigResized.connect(self.show_range)
        self.scene().sigMouseClicked.connect(self._clicked)

    def paint_overlay(self, painter: QPainter) -> None:
        raise NotImplementedError

    def show_range(self) -> None:
        """Bring the items up to date with the cells that are in view."""
        raise NotImplementedError

    def clicked_at(self, x: int, y: int) -> None:
        raise NotImplementedError

    def _clicked(self, event: Any) -> None:
        at = self.box.mapSceneToView(event.scenePos())
        if event.button() == Qt.MouseButton.LeftButton and self.box.viewRect().contains(at):
            self.clicked_at(math.floor(at.x()), math.floor(at.y()))

    def follow_selection(self) -> None:
        seen, at = self.box.viewRect(), self.centre_of_interest()
        if at is not None and not seen.contains(at):
            self.box.translateBy(at - seen.center())
        self.viewport().update()

    def in_view(self, axis: int, count: int) -> range:
        low, high = self.box.viewRange()[axis]
        first = min(max(0, math.floor(low)), count - 1)
        return range(first, max(first + 1, min(count, math.ceil(high))))


class ZoomedHeatmap(_Zoomed):
    """It covers just the cells. The heatmap goes on labelling them, so nothing shifts."""

    def __init__(self, plot: _Heatmap) -> None:
        self._plot, self._image = plot, pg.ImageItem(axisOrder="row-major")
        super().__init__(plot, zooms_up=True, axis_width=0)
        self.axes.addItem(self._image)
        self.axes.showAxes(False)
        self.axes.layout.setContentsMargins(0, 0, 0, 0)
        self.box.invertY()

    def redraw(self) -> None:
        rows, columns = self._plot.values.shape
        self.set_whole(QRectF(0, 0, columns, rows))
        self.show_range()

    def _cells(self) -> tuple[range, range]:
        rows, columns = self._plot.values.shape
        return self.in_view(1, rows), self.in_view(0, columns)

    def show_range(self) -> None:
        plot, (rows, columns) = self._plot, self._cells()
        if self.isHidden() or plot.cell_levels.shape != plot.values.shape:  # not yet arranged
            return
        plot.look_at(self.box.viewRect())
        seen = plot.cell_levels[rows.start : rows.stop, columns.start : columns.stop]
        # Adding 1 wraps the masked level round to 0, so that it never passes for a peak.
        seen = thinned(seen + 1, self.height(), self.width(), plot.shows_weights) - 1
        colours = (plot.scale.pixels[:, None] >> np.array([16, 8, 0])).astype(np.uint8)
        self._image.setImage(colours.take(seen, axis=0), autoLevels=False)
        self._image.setRect(columns.start, rows.start, len(columns), len(rows))

    def centre_of_interest(self) -> QPointF | None:
        row, column = self._plot.cell
        return QPointF(column + 0.5, row + 0.5) if self._plot.has_selection else None

    def clicked_at(self, x: int, y: int) -> None:
        self._plot.click_cell(y, x)

    def paint_overlay(self, painter: QPainter) -> None:
        painter.translate(-self.pos())
        if numbers_fit(grid := self._plot.grid):
            self._write_numbers(painter, int(grid.cell_width / lettering(11).width("0")))
        self._plot.paint_marks(painter)

    def _write_numbers(self, painter: QPainter, characters: int) -> None:
        """They wait until there is room for the decimals that tell their colours apart."""
        plot, (rows, columns) = self._plot, self._cells()
        needed = max(0, math.ceil(1 - math.log10(plot.limit)))
        seen = plot.values[rows.start : rows.stop, columns.start : columns.stop]
        decimals, _ = shared_form(seen, extremes(seen), characters, min(max(4, needed), 8))
        if decimals < needed and characters < 10:
            return
        for row, column in product(rows, columns):
            value, level = plot.values.item(row, column), plot.cell_levels[row, column]
            text = format_short(value) if decimals < needed else format_number(value, decimals)
            text = "–" if level == MASKED and (plot.is_change or not value) else text
            box = plot.grid.span(row, column, row + 1, column + 1) & plot.grid.area
            # A number that the edge cut short would read as another.
            wide_enough = min(plot.grid.cell_width - 2, text_width(text, 11))
            if box.width() >= wide_enough and box.height() >= px(13):
                write_in(painter, box, text, plot.scale.inks[level], 11)


class ZoomedBars(_Zoomed):
    def __init__(self, plot: _Bars) -> None:
        self._plot = plot
        self._named: list[tuple[float, str]] = []
        super().__init__(plot, zooms_up=False, axis_width=40)
        self._bars, self._ticks = (pg.BarGraphItem(x0=[0], width=1, height=0) for _ in range(2))
        self.axes.addItem(self._bars)
        self.axes.addItem(self._ticks)

    def redraw(self) -> None:
        column, pinned = self._plot.shown.columns[0], self._plot.shown.pinned
        values, starts = column.values, np.arange(len(column.values)) + 0.08
        low, high = column.reach[0], 1.15 * round_limit(float(values.max()))  # room for the numbers
        # Its one-pixel edge keeps a bar in view when it is thinner than a pixel.
        colour = tone_colour(column.tone)
        self._bars.setOpts(x0=starts, width=0.84, height=values, pen=colour, brush=colour)
        self._ticks.setVisible(pinned is not None)
        if pinned is not None:
            self._ticks.setOpts(x0=starts, y0=pinned, height=0, pen=tone_colour("ink"))
        self.set_whole(QRectF(0, low, len(values), high - low))
        self.show_range()

    def show_range(self) -> None:
        """As many of the bars' names as fit."""
        names, bars = self._plot.shown.labels, self.in_view(0, len(self._plot.values))
        step = int(round_limit(max(1, len(bars) * px(52) / max(1, self.box.width()))))
        named = (index for index in bars if (index + 1) % step == 0)
        ticks = [(at + 0.5, lettering(11).fitted(label_at(names, at), px(44))) for at in named]
        if ticks != self._named:  # An axis is slow to lay out again.
            self._named = ticks
            self.axes.getAxis("bottom").setTicks([ticks])

    def pixels_of(self, x: float, y: float, width: float, height: float) -> QRectF:
        return QRectF(self.box.childGroup.transform().mapRect(QRectF(x, y, width, height)))

    def centre_of_interest(self) -> QPointF | None:
        middle = self.box.viewRect().center().y()
        return QPointF(self._plot.cell[0] + 0.5, middle) if self._plot.has_selection else None

    def clicked_at(self, x: int, y: int) -> None:
        self._plot.click_cell(x, 0)

    def paint_overlay(self, painter: QPainter) -> None:
        plot, decimals = self._plot, 3 if len(self._plot.values) < 100 else 4
        if self.pixels_of(0, 0, 1, 1).width() >= px(40):
            allowed, (first, last) = plot.shown.allowed, self.box.viewRange()[0]
            # A number that the edge cut short would read as another.
            for index in range(math.ceil(first - 0.05), min(int(last + 0.05), len(plot.values))):
                top = self.pixels_of(index, max(0, plot.values[index]), 1, 0)
                text = format_number(plot.values[index], decimals)
                text, ink = (
                    (text, "ink") if allowed is None or allowed[index] else ("masked", "muted")
                )
                write_in(painter, top.adjusted(0, -px(16), 0, 0), text, ink, 11)
        if plot.has_selection and not plot.pictured:
            seen = self.box.viewRect()
            paint_box(painter, self.pixels_of(plot.cell[0], seen.y(), 1, seen.height()), edge="ink")
