"""Queries down the left, keys down the right, and a line as heavy as each weight."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRect, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPen

from alg_desktop.nn.ops import Array
from alg_desktop.numbers.labelled import Numbers, label_at
from alg_desktop.ui.plots.caption import Caption
from alg_desktop.ui.plots.grid import label_width
from alg_desktop.ui.plots.lettering import lettering
from alg_desktop.ui.plots.plot import Plot
from alg_desktop.ui.theme import px, tone_colour
from alg_desktop.ui.widgets.keys import ARROW_STEPS

LINES_FOR_ONE_QUERY = 8
LINES_FOR_ALL_QUERIES = 150
_FAINTEST = 0.02  # of the strongest weight


class TokenLines(Plot):
    selected = Signal(int)  # a query

    def __init__(self, title: str = "", *, height: int = 170) -> None:
        super().__init__(Caption(title, note="queries → their strongest keys"), height)
        self.weights: Array = np.zeros((1, 1))
        self.row: int | None = None
        self._strokes: list[tuple[float, float, int]] = []
        self._labels: tuple[Sequence[str], Sequence[str]] = ((), ())

    def set_weights(
        self,
        weights: Array,
        queries: Sequence[str] = (),
        keys: Sequence[str] = (),
        row: int | None = None,
    ) -> None:
        """Show the lines of query `row`, or of every query."""
        frame = (weights.shape, (queries, keys), row)
        same_frame = frame == (self.weights.shape, self._labels, self.row)
        self.weights, self._labels, self.row = weights, (queries, keys), row
        if not (same_frame and self._arranged):
            self.rearrange()
            return
        before, self._strokes = self._strokes, self._strongest()
        self.data_changed(QRect() if self._strokes == before else None)

    def numbers(self) -> Numbers:
        return Numbers(self.weights, *self._labels)

    def arrange(self, room: QRect) -> QRect:
        self._steps = [min(px(36), max(1, room.height()) / count) for count in self.weights.shape]
        left, right = (
            label_width(labels, count, room.width() / 3.5) + px(6)
            for labels, count in zip(self._labels, self.weights.shape, strict=True)
        )
        self._colour = QColor(tone_colour("accent"))
        self._pen = QPen(self._colour)
        self._pen.setCapStyle(Qt.PenCapStyle.FlatCap)
        self._widest = min(px(9), max(px(3), self._steps[1] * 0.6)) / (1 + (self.row is None))
        self._strokes = self._strongest()
        area = room.adjusted(left, 0, -right, 0)
        self._edges = area.x() + 1, area.y(), area.right(), area.bottom()
        return area

    def _strongest(self) -> list[tuple[float, float, int]]:
        """Each line's opacity, width and cell. They go in steps, so a slight edit repaints none."""
        one, widest = self.row is not None, self._widest
        shown = self.weights[self.row] if one else self.weights.ravel()
        most = min(len(shown), LINES_FOR_ONE_QUERY if one else LINES_FOR_ALL_QUERIES)
        cells = shown.argpartition(-most)[-most:].tolist()
        weights = [shown.item(cell) for cell in cells]
        heaviest = max(weights)
        return sorted(
            (0.15 + round(24 * weight / heaviest) / 30, 0.8 + round(4 * weight * widest) / 4, cell)
            for weight, cell in zip(weights, cells, strict=True)
            if weight > _FAINTEST * heaviest
        )

    def paint_frame(self, painter: QPainter) -> None:
        area = self.data_area
        sides = ((area.x() - px(5), 1, "query"), (area.right() + px(6), 0, "key"))
        for side, (x, anchor, tone) in enumerate(sides):
            step, chosen = self._steps[side], self.row if side == 0 else None
            stride = int(-(-px(12) // step))
            # When not all the names fit, those shown fall in step with the chosen one.
            for index in range((chosen or 0) % stride, self.weights.shape[side], stride):
                letters = lettering(11, strong=index == chosen)
                painter.setPen(tone_colour(tone if chosen in (None, index) else "muted"))
                room = x if anchor else self.width() - x
                y = min(area.y() + (index + 0.5) * step, self.height() - letters.height / 2)
                letters.write(painter, x, y, label_at(self._labels[side], index), anchor, room)

    def paint_data(self, painter: QPainter, exposed: QRect) -> None:
        (left, top, right, bottom), (query_step, key_step) = self._edges, self._steps
        painter.setClipRect(self.data_area)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        row, keys, colour, pen = self.row, self.weights.shape[1], self._colour, self._pen
        for opacity, width, cell in self._strokes:
            query, key = divmod(cell, keys)
            low, high = top + width / 2 + 1, bottom - width / 2 - 1
            start = min(max(top + ((row or query) + 0.5) * query_step, low), high)
            end = min(max(top + (key + 0.5) * key_step, low), high)
            colour.setAlphaF(opacity)
            pen.setColor(colour)
            pen.setWidthF(1 if width < 1.6 else width)  # One pixel is many times quicker.
            painter.setPen(pen)
            painter.drawLine(QLineF(left, start, right, end))

    def pressed_at(self, place: QPointF) -> None:
        query = int((place.y() - self.data_area.y()) // self._steps[0])
        if 0 <= query < len(self.weights):
            self.selected.emit(query)

    def key_pressed(self, event: QKeyEvent) -> bool:
        if event.key() not in ARROW_STEPS:
            return False
        query = 0 if self.row is None else self.row + sum(ARROW_STEPS[event.key()])
        self.selected.emit(min(max(query, 0), len(self.weights) - 1))
        return True

    def twin_start(self) -> tuple[int, int] | None:
        return None if self.row is None else (self.row, 0)

    def twin_moved(self, row: int, column: int) -> None:
        self.selected.emit(row)
