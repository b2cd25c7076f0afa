"""Where a matrix's cells and labels go in a given space."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from PySide6.QtCore import QPoint, QRect, QRectF
from PySide6.QtGui import QPainter

from alg_desktop.numbers.labelled import label_at
from alg_desktop.ui.plots.lettering import lettering
from alg_desktop.ui.theme import px, tone_colour

WHOLE_PIXELS_FROM = 6


def label_width(labels: Sequence[str], count: int, at_most: float) -> int:
    longest = sorted(labels or [str(count)], key=len)[-4:]
    return int(min(at_most, max(lettering(11, True).width(text[:40]) for text in longest) + 2))


@dataclass(frozen=True)
class Grid:
    area: QRect
    rows: int
    columns: int
    cell_width: float
    cell_height: float
    label_width: int
    label_height: int
    row_names: bool  # whether there is room for every row's own name
    column_names: bool
    top: float = 0  # the cells that a zoom has left above the area
    left: float = 0

    @classmethod
    def fit(
        cls,
        room: QRect,
        shape: tuple[int, ...],
        labels: tuple[Sequence[str], Sequence[str]],
        largest_cell: tuple[int, int],
    ) -> "Grid":
        (rows, columns), top = shape, px(16)
        row_names = (room.height() - top) / rows >= px(11)
        left = label_width(labels[0] if row_names else (), rows, room.width() / 4) + px(5)
        if labels[0] and not row_names:  # A zoom will bring them.
            left = max(left, min(px(48), room.width() // 8))
        across = (room.width() - left) / columns
        column_names = across >= px(26)
        tall_enough = (room.height() - px(48)) / rows >= px(11)
        if labels[1] and px(11) <= across < px(26) and tall_enough:  # The names stand upright.
            column_names, top = True, label_width(labels[1], columns, px(44)) + px(4)
        width, height = (
            min(px(largest), math.floor(size) if size >= WHOLE_PIXELS_FROM else size)
            for size, largest in zip(
                (max(1, room.width() - left) / columns, max(1, room.height() - top) / rows),
                largest_cell,
                strict=True,
            )
        )
        area = QRect(room.x() + left, room.y() + top, round(width * columns), round(height * rows))
        return cls(area, rows, columns, width, height, left, top, row_names, column_names)

    def zoomed(self, seen: QRectF) -> "Grid":
        """The same area, filled by just these cells."""
        width, height = self.area.width() / seen.width(), self.area.height() / seen.height()
        return replace(
            self,
            cell_width=width,
            cell_height=height,
            row_names=height >= px(11),
            column_names=self.column_names or width >= px(26),
            top=seen.y(),
            left=seen.x(),
        )

    def span(self, top: int, left: int, bottom: int, right: int) -> QRect:
        """The cells from (top, left) up to but not including (bottom, right)."""
        x, x_end = (round((at - self.left) * self.cell_width) for at in (left, right))
        y, y_end = (round((at - self.top) * self.cell_height) for at in (top, bottom))
        return QRect(self.area.x() + x, self.area.y() + y, max(2, x_end - x), max(2, y_end - y))

    def band(self, top: int, bottom: int, of: int) -> QRect:
        """The rows from `top` up to `bottom`, in an image `of` so many that fills the area."""
        area, step = self.area, self.area.height() / of
        y, end = int(top * step), math.ceil(bottom * step)
        return QRect(area.x(), area.y() + y, area.width(), end - y) & area

    def cell_at(self, x: float, y: float) -> tuple[int, int] | None:
        """Column -1 is the row's label."""
        row = math.floor((y - self.area.y()) / self.cell_height)
        column = max(-1, math.floor((x - self.area.x()) / self.cell_width))
        return (row, column) if 0 <= row < self.rows and column < self.columns else None

    def paint_labels(
        self,
        painter: QPainter,
        rows: Sequence[str],
        columns: Sequence[str],
        lit_row: int | None,
        heads: int = 1,
    ) -> None:
        x, y, right, bottom = self.area.x(), self.area.y(), self.area.right(), self.area.bottom()
        for row in _ticks(self.rows, self.row_names, self.cell_height, px(18)):
            if not y <= (middle := y + (row + 0.5 - self.top) * self.cell_height) <= bottom + 1:
                continue
            letters = lettering(11, strong=row == lit_row)
            painter.setPen(tone_colour("ink" if row == lit_row else "muted"))
            name = label_at(rows, row) if self.row_names else _tick_name(rows, row)
            letters.write(painter, x - px(5), middle, name, 1, self.label_width - px(4))
        if heads > 1:
            self._paint_heads(painter, heads)
            return
        letters = lettering(11)
        painter.setFont(letters.font)
        painter.setPen(tone_colour("muted"))
        # The last number stands to the left of its place, and must clear the one before.
        spacing = max(px(30), letters.width(str(self.columns)) * 3 // 2 + px(4))
        for column in _ticks(self.columns, self.column_names, self.cell_width, spacing):
            if not x <= (centre := x + (column + 0.5 - self.left) * self.cell_width) <= right + 1:
                continue
            name = label_at(columns, column)
            if not self.column_names:
                anchor = 1 if centre > self.area.right() - px(10) else 0.5
                letters.draw(painter, centre, y - px(8), _tick_name(columns, column), anchor)
            elif self.cell_width >= px(26):
                letters.write(painter, centre, y - px(8), name, 0.5, self.cell_width)
            else:
                painter.save()
                painter.translate(round(centre), y - px(3))
                painter.rotate(-90)
                letters.write(painter, 0, 0, name, 0, self.label_height - px(3))
                painter.restore()

    def _paint_heads(self, painter: QPainter, heads: int) -> None:
        """A bracket over each head's columns, in place of their numbers."""
        letters, y = lettering(11, strong=True), self.area.y()
        width, start = self.columns * self.cell_width / heads, self.span(0, 0, 1, 1).x()
        painter.save()
        painter.setClipRect(self.area.adjusted(-px(4), -y, px(4), 0))
        painter.setPen(tone_colour("ink"))
        for head in _ticks(heads, width >= px(16), width, px(20)):
            left, name = start + head * width, f"head {head + 1}"
            name = name if letters.width(f"head {heads}") < width else str(head + 1)
            letters.write(painter, left + width / 2, y - px(14), name, 0.5)
            if width >= px(16):
                a, b, top = round(left) + 2, round(left + width) - 3, y - px(6)
                corners = (a, y - 3), (a, top), (b, top), (b, y - 3)
                painter.drawPolyline([QPoint(*each) for each in corners])
        painter.restore()


def _tick_name(labels: Sequence[str], index: int) -> str:
    """A place from 1, unless the labels count from 0, as a model's layers and heads do."""
    return label_at(labels if tuple(labels[:3]) == ("0", "1", "2") else (), index)


def _ticks(count: int, every_one: bool, cell: float, spacing: int) -> Sequence[int]:
    step = 1 if every_one else 2 ** max(0, math.ceil(math.log2(spacing / cell)))
    return range(count) if step == 1 else [0, *range(step - 1, count, step)][step == 2 :]
