"""The three ways in which `Bars` places and paints its numbers: rows, a skyline and a table.

A layout is made again whenever the labels or the room change, and kept while only numbers do.
Its `area` is the part that changes with the numbers. In `paint_bars`, `cell` has the cursor,
and `as_words` is for a file that should hold the numbers as text.
"""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from itertools import compress, pairwise, repeat
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRect, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from alg_desktop.figures.parts import Column
from alg_desktop.nn.ops import Array, Mask
from alg_desktop.numbers import format_number, format_short
from alg_desktop.numbers.labelled import label_at
from alg_desktop.numbers.phrases import UNKNOWN
from alg_desktop.numbers.ranges import Limits, round_limit
from alg_desktop.ui.plots.digits import Digits
from alg_desktop.ui.plots.grid import label_width
from alg_desktop.ui.plots.lettering import lettering, text_width, write_in
from alg_desktop.ui.theme import px, tone_colour
from alg_desktop.ui.widgets.painting import paint_box, paint_disc

_MASKED = "masked"
_DECIMALS, _ORIGIN, _NO_PEN = 3, QPointF(), Qt.PenStyle.NoPen
_ROW, _NUMBER, _GAP, _TOTAL = 38, 21, 16, 24  # a table's lengths


class BarData(NamedTuple):
    labels: Sequence[str]
    columns: Sequence[Column]  # Each one's tracks span just its `reach`.
    pinned: Array | None = None  # A tick marks where each bar of the first column ended.
    allowed: Mask | None = None  # The other bars say "masked".
    edits: Mapping[str, Limits] = {}  # by name, for the columns that can be changed

    @property
    def knobs(self) -> list[tuple[int, int]]:
        """The cells that can be changed, column by column."""
        columns = [j for j, column in enumerate(self.columns) if column.name in self.edits]
        return [(row, j) for j in columns for row in range(len(self.labels))]

    @property
    def has_totals(self) -> bool:
        return any(column.total for column in self.columns)


class Rows:
    """One column, a named bar a line. A `ranking` has larger names and no tracks."""

    def __init__(
        self, room: QRect, shown: BarData, step: int, ranking: bool, ground: QColor
    ) -> None:
        labels, count = shown.labels, len(shown.columns[0].values)
        self._count, self._step, self._ranking = count, step, ranking
        self._letters = lettering(13 if step >= px(30) or ranking else 11)
        track = tone_colour("line", 0 if ranking else 0.55)
        self._colours = tone_colour(shown.columns[0].tone), track, tone_colour("ink"), ground
        left = label_width(labels, count, room.width() / 3) + px(8)
        if ranking:
            widest = max(self._letters.width(label_at(labels, n)) for n in range(count))
            left = min(widest, room.width() // 2) + px(10)
        self.area = area = QRect(room.x() + left, room.y(), room.width() - left, step * count)
        self._thickness = thickness = min(px(18), step * 2 // 3)
        self._tops = range(area.y() + (step - thickness) // 2, area.bottom(), step)[:count]
        self._characters = 0  # of the longest number

    def _make_room(self, characters: int) -> None:
        letters, thickness, self._characters = self._letters, self._thickness, characters
        self._left, right = self.area.x() + 2, self.area.right() - 2
        self._length = right - self._left - letters.width("0" * characters) - px(4)
        self._tracks = [QRect(self._left, top, self._length, thickness) for top in self._tops]
        self._bars = list(map(QRect, self._tracks))
        self._ends = [(right, round(top + (thickness - letters.height) / 2)) for top in self._tops]
        self._digits = Digits(letters, self._ends, _DECIMALS, characters, anchor=1)

    def cell_rect(self, row: int, column: int) -> QRect:
        return QRect(self.area.x(), self.area.y() + row * self._step, self.area.width(), self._step)

    def cell_at(self, place: QPointF) -> tuple[int, int] | None:
        row = math.floor((place.y() - self.area.y()) / self._step)
        return (row, 0) if 0 <= row < self._count else None

    def paint_labels(self, painter: QPainter, labels: Sequence[str]) -> None:
        letters, area = lettering(13 if self._ranking else 11), self.area
        painter.setPen(tone_colour("ink" if self._ranking else "muted"))
        for row in range(self._count):
            name, y = label_at(labels, row), area.y() + (row + 0.5) * self._step
            letters.write(painter, area.x() - px(6), y, name, 1, area.x() - px(7))

    def paint_bars(
        self, painter: QPainter, shown: BarData, cell: tuple[int, int] | None, as_words: bool
    ) -> None:
        values, reach = shown.columns[0].values.tolist(), shown.columns[0].reach
        (fill, track, ink, _), allowed, texts = self._colours, shown.allowed, None
        if self._ranking and shown.pinned is not None:
            pairs = zip(shown.pinned, values, strict=True)
            texts = [f"{format_number(then)} → {format_number(now)}" for then, now in pairs]
        # Of ordinary numbers, the least or the greatest is the longest.
        candidates = (min(values), max(values)) if sum(map(abs, values)) < 1e6 else values
        longest = max(map(len, texts or map(format_number, candidates)))
        if longest != self._characters:
            self._make_room(longest)
        left, thickness, sizes = self._left, self._thickness, extents(values, reach, self._length)
        for bar, top, (start, size) in zip(self._bars, self._tops, sizes, strict=True):
            bar.setRect(left + start, top, size, thickness)
        painter.setPen(_NO_PEN)
        for colour, boxes in (track, self._tracks), (fill, self._bars):
            painter.setBrush(colour)
            painter.drawRects(boxes if allowed is None else list(compress(boxes, allowed)))
        if reach[0] < 0 or shown.pinned is not None:
            self._paint_ticks(painter, shown.pinned, reach)
        painter.setPen(ink)
        digits = self._digits
        written = digits.write(*values) if allowed is None else digits.write_some(values, allowed)
        if texts or as_words or not digits.paint(painter, _ORIGIN, written):
            self._paint_words(painter, texts or map(format_number, values), allowed)
        if allowed is not None:
            painter.setPen(tone_colour("muted"))
            self._paint_words(painter, repeat(_MASKED), ~allowed)

    def _paint_ticks(self, painter: QPainter, pinned: Array | None, reach: Limits) -> None:
        """At zero, if bars run both ways from it, and where the pinned bars ended."""
        (_, _, ink, ground), thickness = self._colours, self._thickness
        for row, top in enumerate(self._tops):
            if reach[0] < 0:
                zero = self._left + round(self._length * along(0, reach))
                painter.fillRect(zero, top - 2, 1, thickness + 4, ink)
            if pinned is not None:
                tick = self._left + round((self._length - 2) * along(pinned[row], reach))
                painter.fillRect(tick - 1, top, 4, thickness, ground)
                painter.fillRect(tick, top - 2, 2, thickness + 4, ink)

    def _paint_words(self, painter: QPainter, texts: Iterable[str], rows: Mask | None) -> None:
        painter.setFont(self._letters.font)
        placed = zip(self._ends, texts, strict=False)
        for (right, top), text in placed if rows is None else compress(placed, rows):
            shaped, width = self._letters.shaped(text)
            painter.drawStaticText(right - width, top, shaped)


class Skyline:
    """One column as upright bars, too many to name. A line above names the tallest."""

    def __init__(self, room: QRect, shown: BarData, ranking: bool) -> None:
        self.area, self._count = room.adjusted(0, 0, 0, -px(15)), len(shown.columns[0].values)
        self._plot = plot = self.area.adjusted(0, px(16), 0, 0)
        self._letters = lettering(13 if ranking else 11)
        self._label_tone = "ink" if ranking else "muted"
        self._colours = tone_colour(shown.columns[0].tone), tone_colour("ink")
        width = max(1, plot.width())
        self._starts = np.arange(0, self._count, -(-self._count // width))
        pitch = width / len(self._starts)
        edges = [plot.x() + round(index * pitch) for index in range(len(self._starts) + 1)]
        self._bars = [
            QRect(x, plot.y(), end - x - (pitch >= 4), plot.height()) for x, end in pairwise(edges)
        ]

    def cell_rect(self, row: int, column: int) -> QRect:
        plot, width = self._plot, self._plot.width() / self._count
        return QRect(plot.x() + int(row * width), plot.y(), max(1, int(width)), plot.height())

    def cell_at(self, place: QPointF) -> tuple[int, int] | None:
        share = (place.x() - self.area.x()) / self.area.width()
        return (int(share * self._count), 0) if 0 <= share < 1 else None

    def paint_labels(self, painter: QPainter, labels: Sequence[str]) -> None:
        area = self.area
        painter.setPen(tone_colour(self._label_tone))
        for index, x, anchor in ((0, area.x(), 0), (self._count - 1, area.right(), 1)):
            name = label_at(labels, index)
            self._letters.write(painter, x, area.bottom() + px(9), name, anchor, area.width() / 2)

    def paint_bars(
        self, painter: QPainter, shown: BarData, cell: tuple[int, int] | None, as_words: bool
    ) -> None:
        values, (low, high) = shown.columns[0].values, shown.columns[0].reach
        (fill, ink), letters, area = self._colours, self._letters, self.area
        tallest, y = int(values.argmax()), self._plot.y() - px(9)
        reach = low, min(high, round_limit(values.item(tallest)))
        painter.setPen(_NO_PEN)
        painter.setBrush(fill)
        painter.drawRects(self._bars_for(values, reach))
        if shown.pinned is not None:
            tops = self._bars_for(shown.pinned, reach)
            painter.setBrush(ink)
            painter.drawRects([QRect(b.x(), b.y(), b.width(), min(2, b.height())) for b in tops])
        painter.setFont(letters.font)
        painter.setPen(ink)
        named = tallest if cell is None else cell[0]
        name = letters.fitted(label_at(shown.labels, named), area.width() / 3)
        words = f"{'most' if named == tallest else 'selected'}: {name}"
        letters.draw(painter, area.x(), y, words, 0)
        is_allowed = shown.allowed is None or shown.allowed[named]
        value = format_short(values.item(named)) if is_allowed else _MASKED
        letters.draw(painter, area.right(), y, value, 1)

    def _bars_for(self, values: Array, reach: Limits) -> list[QRect]:
        if len(values) > len(self._starts):  # Bars that share a pixel show their tallest.
            values = np.maximum.reduceat(values, self._starts)
        scale = max(1, self._plot.height()) / (reach[1] - reach[0])
        zero = self._plot.bottom() + 1 + round(reach[0] * scale)
        # Whole pixels: Qt fills those many times faster than fractional rectangles.
        heights = (np.minimum(values, reach[1]) * scale + 0.5).astype(int).tolist()
        if reach[0] < 0:
            return [
                QRect(bar.x(), zero - max(height, 0), bar.width(), abs(height) or 1)
                for bar, height in zip(self._bars, heights, strict=True)
            ]
        for bar, height in zip(self._bars, heights, strict=True):
            bar.setTop(zero - (height or 1))
        return self._bars


class Table:
    """Columns side by side, to be read from left to right. A cell is a number above its bar."""

    def __init__(self, width: int, shown: BarData) -> None:
        self.area = QRect()  # Any edit can change the names' width, so everything is repainted.
        self._width, self._shown = width, shown
        names = [*shown.labels, "total" if shown.has_totals else ""]
        left = min(max(text_width(each, 13) for each in names), px(90)) + px(_GAP)
        self._pitch = (width - left + px(_GAP - 7)) / len(shown.columns)
        # Headings take two lines when they would not fit on one in a narrow pane.
        room = px(280) / len(shown.columns)
        top = px(34 if any(text_width(c.title, 12, True) > room for c in shown.columns) else 20)
        self._first = QRect(left, top, max(1, round(self._pitch) - px(_GAP)), px(_NUMBER))
        self._foot = top + len(shown.labels) * px(_ROW) + px(3)
        self.size = QSize(px(75) * len(shown.columns), self._foot + px(_TOTAL) * shown.has_totals)

    def cell_rect(self, row: int, column: int) -> QRect:
        """Where a number is written."""
        return self._first.translated(round(column * self._pitch), row * px(_ROW))

    def cell_at(self, place: QPointF) -> tuple[int, int] | None:
        """Only a cell that can be edited."""
        slack = (-px(_GAP) // 2, 0, px(_GAP) // 2, px(_ROW - _NUMBER))
        boxes = ((cell, self.cell_rect(*cell).adjusted(*slack)) for cell in self._shown.knobs)
        return next((cell for cell, box in boxes if box.contains(place.toPoint())), None)

    def position_of(self, row: int, column: int, value: float) -> QPointF:
        """Where a value lies on a bar's track."""
        box, share = self.cell_rect(row, column), along(value, self._shown.columns[column].reach)
        return QPointF(box.x() + share * box.width(), box.y() + px(_NUMBER + 6))

    def paint_labels(self, painter: QPainter, labels: Sequence[str]) -> None:
        left = self._first.x()
        for row, name in enumerate(labels):
            box = QRect(0, self.cell_rect(row, 0).y(), left - px(_GAP), px(_ROW))
            write_in(painter, box, name, "ink", 13, 0)
        if self._shown.has_totals:
            painter.fillRect(0, self._foot, self._width, 1, tone_colour("line"))
            box = QRect(0, self._foot, left, px(_TOTAL))
            write_in(painter, box, "total", "muted", 13, 0)

    def paint_bars(
        self, painter: QPainter, shown: BarData, cell: tuple[int, int] | None, as_words: bool
    ) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for j, column in enumerate(shown.columns):
            first = self.cell_rect(0, j)
            painter.setFont(lettering(12, strong=True).font)
            painter.setPen(tone_colour("ink" if column.tone == "muted" else column.tone))
            heading = QRect(first.x(), 0, first.width() + px(_GAP - 4), first.y() - px(2))
            flags = Qt.AlignmentFlag.AlignBottom | Qt.TextFlag.TextWordWrap
            painter.drawText(heading, flags, column.title)
            for place in np.flatnonzero(column.lit) if column.lit is not None else ():
                self._paint_light(painter, int(place), j)
            for row, value in enumerate(column.values.tolist()):
                self._paint_cell(painter, row, j, value, focused=(row, j) == cell)
            if column.total:
                box = QRect(first.x(), self._foot, first.width(), px(_TOTAL))
                text = UNKNOWN if column.is_asked(-1) else column.write(column.sum)
                ink = "accent" if column.is_asked(-1) else "ink"
                write_in(painter, box, text, ink, 14, 0, strong=True)

    def _paint_light(self, painter: QPainter, row: int, j: int) -> None:
        box = self.cell_rect(row, j).adjusted(-px(6), 0, px(6), 0)
        box.setHeight(px(_ROW - 2))
        if row == len(self._shown.labels):
            box.adjust(0, px(5), 0, px(_TOTAL + 4 - _ROW))
        inside = box.toRectF().adjusted(0.5, 0.5, -0.5, -0.5)
        paint_box(painter, inside, "highlight", "warn", radius=4)

    def _paint_cell(self, painter: QPainter, row: int, j: int, value: float, focused: bool) -> None:
        rounded = partial(paint_box, painter, radius=2)
        column, box, finite = self._shown.columns[j], self.cell_rect(row, j), math.isfinite(value)
        track = QRect(box.x(), box.y() + px(_NUMBER + 6) - px(4), box.width(), 2 * px(4))
        if column.is_asked(row):
            write_in(painter, box, UNKNOWN, "accent", 14, 0, strong=True)
            rounded(track, "accent_soft")
            return
        ink = "ink" if finite else "bad"
        write_in(painter, box, column.write(value), ink, 14, 0, strong=not finite)
        colour = tone_colour(column.tone if finite else "bad")
        paint_bar(rounded, track, value, column.reach, colour, tone_colour("line", 0.6))
        if column.mark is not None:
            at = self.position_of(row, j, column.mark)
            painter.setPen(QPen(tone_colour("ink"), 1, Qt.PenStyle.DashLine))
            painter.drawLine(QLineF(at.x(), at.y() - px(8), at.x(), at.y() + px(9)))
        if column.name in self._shown.edits:
            fill, edge = ("accent", "ink") if focused else ("surface", "accent")
            paint_disc(painter, self.position_of(row, j, value), px(6.5), fill, edge, 2)


def along(value: float, reach: Limits) -> float:
    """How far along a track a value lies, from 0 to 1."""
    return min(max((value - reach[0]) / (reach[1] - reach[0]), 0), 1)


def extents(values: Sequence[float], reach: Limits, length: int) -> list[tuple[int, int]]:
    """Where on a track each bar starts, and how long it is. It runs from 0 to its value."""
    (low, high), zero = reach, round(length * along(0, reach))
    scale = length / (high - low)
    # A bar that is off the track stops at its end, and NaN has no bar.
    known = (0 if math.isnan(value) else value for value in values)
    ends = [length if at >= high else round((at - low) * scale) if at > low else 0 for at in known]
    return [(zero, end - zero) if end > zero else (end, zero - end) for end in ends]


def paint_bar(
    fill: Callable[[QRect, QColor], object],
    track: QRect,
    value: float,
    reach: Limits,
    colour: QColor,
    track_colour: QColor,
) -> None:
    """One bar, from 0 to `value`, on its track. `fill` paints a rectangle."""
    x, y, length, thickness = track.x(), track.y(), track.width(), track.height()
    [(start, size)] = extents([value], reach, length)
    fill(track, track_colour)
    fill(QRect(x + start, y, size, thickness), colour)
    if reach[0] < 0:
        zero = round(length * along(0, reach))
        fill(QRect(x + zero, y - 2, 1, thickness + 4), tone_colour("ink"))
