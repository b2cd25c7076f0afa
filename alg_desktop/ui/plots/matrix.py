"""A matrix as separate boxes, which can be picked, lit, shaded and typed over."""

import math
from collections.abc import Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRect, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import QSizePolicy

from alg_desktop.figures.parts import Grid
from alg_desktop.nn.ops import Mask
from alg_desktop.numbers import format_number
from alg_desktop.numbers.labelled import Numbers
from alg_desktop.numbers.phrases import UNKNOWN, number, numbered, share
from alg_desktop.numbers.ranges import Limits, round_limit
from alg_desktop.ui.plots.caption import Caption
from alg_desktop.ui.plots.cells import Cells
from alg_desktop.ui.plots.lettering import text_width, write_in
from alg_desktop.ui.plots.numerals import needed_decimals
from alg_desktop.ui.plots.palette import colour_scale
from alg_desktop.ui.theme import px, tone_colour


class Look(NamedTuple):
    text: str
    size: int
    ink: QColor
    ground: QColor
    edge: QPen


class Matrix(Cells):
    """With `edits`, typing writes into the array last shown. `picks` starts a cursor there."""

    has_selection, rings_focus = True, False
    label_size = 12

    def __init__(
        self,
        grid: Grid,
        edits: Limits | None = None,
        picks: tuple[int, int] | None = None,
        compact: bool = False,
    ) -> None:
        super().__init__(Caption())
        self.edits, self.cell, self.marks_cell = edits, picks or (0, 0), False
        self._largest_cell = (56, 28) if compact else (66, 40)
        self._hint = QSize()
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        if edits or picks:
            shapes = Qt.CursorShape
            self.setCursor(shapes.IBeamCursor if edits else shapes.PointingHandCursor)
        else:
            self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.show_grid(grid)

    def show_grid(self, grid: Grid) -> None:
        self.shown, self.values = grid, np.atleast_2d(grid.values)
        self._title = grid.title if grid.shows_title else ""
        rows, columns = self.values.shape
        self.cell = min(self.cell[0], rows - 1), min(self.cell[1], columns - 1)
        self.lit, self._faint, self._blank = map(self._cells_at, (grid.lit, grid.faint, grid.blank))
        most = 3 if grid.shade == "weights" else 2
        self._decimals = needed_decimals(self.values, most) if self.values.size < 1024 else most
        self._asked = self._cells_at(grid.asked)
        self.setAccessibleName(grid.title)
        if self._hint != (hint := self.sizeHint()):
            self._hint = hint
            self.updateGeometry()
        self.rearrange()

    def _cells_at(self, index: Any) -> Mask:
        chosen = np.zeros(self.values.shape, dtype=bool)
        if index is not None:
            chosen[index] = True
        return chosen

    def cell_limits(self) -> Limits | None:
        return self.edits

    def store(self, value: float) -> None:
        self.values[self.cell] = round(value, 6)

    def numbers(self) -> Numbers:
        values, blank = np.where(self._blank, np.nan, self.values), self._blank
        write = share if self.shown.shade == "weights" else number
        rows = self.shown.rows or numbered(len(values), "Row")
        asked = self._asked

        def text(i: int, j: int) -> str:
            return "hidden" if asked[i, j] else "empty" if blank[i, j] else write(values[i, j])

        return Numbers(values, rows, self.shown.columns, text)

    # Where the cells go.

    def _margins(self) -> tuple[int, int]:
        widest = max(
            (text_width(each, 12) for each in self.shown.margin_for or self.shown.rows),
            default=None,
        )
        left = 0 if widest is None else min(widest, px(120)) + px(6)
        return left, (px(20) if self._title else 0) + (px(16) if self.shown.columns else 0)

    def sizeHint(self) -> QSize:
        (left, top), (rows, columns) = self._margins(), self.values.shape
        across = max(columns * px(self._largest_cell[0]), text_width(self._title, 13, True) + 4)
        return QSize(left + across, top + rows * px(self._largest_cell[1]))

    def minimumSizeHint(self) -> QSize:
        across = max(self.values.shape[1] * px(27), text_width(self._title, 10, True))
        return QSize(self._margins()[0] + across, self.sizeHint().height())

    def arrange(self, room: QRect) -> QRect:
        (left, top), (rows, columns) = self._margins(), self.values.shape
        width = max(1, min(px(self._largest_cell[0]), (self.width() - left) // columns))
        first = QRect(left, top, width, px(self._largest_cell[1]))
        return self.place_cells(first, range(rows), range(columns))

    def place_cells(self, first: QRect, rows: range, columns: range) -> QRect:
        """Show these rows and columns, starting from the box `first`. Returns what they cover."""
        self._first, self._in_view = first, (rows, columns)
        return first | self.cell_rect(rows[-1], columns[-1])

    def cell_rect(self, row: int, column: int) -> QRect:
        self.ensure_arranged()
        first, (rows, columns) = self._first, self._in_view
        return first.translated(
            (column - columns.start) * first.width(), (row - rows.start) * first.height()
        )

    def _row_and_column(self, x: float, y: float) -> tuple[int, int]:
        first, (rows, columns) = self._first, self._in_view
        row = rows.start + math.floor((y - first.y()) / first.height())
        return row, columns.start + max(0, math.floor((x - first.x()) / first.width()))

    def cell_at(self, place: QPointF) -> tuple[int, int] | None:
        (row, column), (rows, columns) = self._row_and_column(place.x(), place.y()), self._in_view
        return (row, column) if row in rows and column in columns else None

    def click_cell(self, row: int, column: int) -> None:
        super().click_cell(row, column)
        if self.edits:
            self.start_typing()

    # How they look.

    def paint_frame(self, painter: QPainter) -> None:
        first, (rows, columns), muted = self._first, self._in_view, tone_colour("muted")
        heading = QRect(first.x() + 2, 0, self.width() - first.x() - 2, px(20))
        write_in(painter, heading, self._title, self.shown.tone, 13, 0, strong=True)
        row_names, column_names = self.labels()
        for row, name in zip(rows, row_names[rows.start :], strict=False):
            box = QRect(0, self.cell_rect(row, 0).y(), first.x() - px(5), first.height())
            write_in(painter, box, name, muted, self.label_size, 1)
        for column, name in zip(columns, column_names[columns.start :], strict=False):
            box = QRect(self.cell_rect(0, column).x(), first.y() - px(16), first.width(), px(16))
            write_in(painter, box, name, muted, self.label_size)

    def labels(self) -> tuple[Sequence[str], Sequence[str]]:
        return self.shown.rows, self.shown.columns

    def paint_data(self, painter: QPainter, exposed: QRect) -> None:
        if (area := exposed & self.data_area).isEmpty():
            return
        top, left = self._row_and_column(area.left(), area.top())
        bottom, right = self._row_and_column(area.right(), area.bottom())
        for cell in product(range(top, bottom + 1), range(left, right + 1)):
            box, look = self.cell_rect(*cell), self.look(cell)
            self.paint_box(painter, cell, box, look)
            write_in(painter, box.adjusted(3, 0, -3, 0), look.text, look.ink, look.size)

    def paint_box(self, painter: QPainter, cell: tuple[int, int], box: QRect, look: Look) -> None:
        edge = box.toRectF().adjusted(1.5, 1.5, -1.5, -1.5)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(look.edge)
        painter.setBrush(look.ground)
        painter.drawRoundedRect(edge, 4, 4)
        if self.shown.shade and look.edge.widthF() > 1:  # A halo, to show on any shade.
            painter.setPen(QPen(tone_colour("surface"), 1.5))
            painter.drawRoundedRect(edge.adjusted(2, 2, -2, -2), 2, 2)

    def look(self, cell: tuple[int, int]) -> Look:
        value, lit, blank = self.values[cell], self.lit[cell], self._blank[cell]
        ground = tone_colour("highlight" if lit else "surface" if self.edits else "sunken")
        ink = tone_colour("muted" if self._faint[cell] else "ink")
        if self._asked[cell]:
            ground, ink = tone_colour("accent_soft"), tone_colour("accent")
        elif self.shown.shade is not None:
            scale = colour_scale(signed=self.shown.shade == "signed")
            limit = (
                round_limit(max(0.1, float(np.nanmax(abs(self.values))))) if scale.signed else 1.0
            )
            level = scale.levels(np.array([value]), limit)[0]
            ground, ink = scale.fills[level], scale.inks[level]
        edge = QPen(tone_colour("outline" if self.edits else "line"), 1)
        if lit:
            edge = QPen(tone_colour("warn"), 2 if self.shown.shade else 1)
        if self._faint[cell] or blank:
            edge.setStyle(Qt.PenStyle.DashLine)
            ground = QColor(ground)
            ground.setAlphaF(0.4 if lit else 0)
        if cell == self.cell and (self.marks_cell or self.hasFocus()) and not self.pictured:
            edge = QPen(tone_colour("ink" if self.hasFocus() else "accent"), 2.5)
            if self.marks_cell and not self.shown.shade and not lit:
                ground = tone_colour("accent_soft")
        if self._asked[cell]:
            return Look(UNKNOWN, 17, ink, ground, edge)
        text = "" if blank else format_number(value, self._decimals)
        if self.shown.shade == "weights" and not blank and share(value).startswith("≈"):
            text = share(value)
        return Look(text, 17 if self._largest_cell[1] > 30 else 14, ink, ground, edge)
