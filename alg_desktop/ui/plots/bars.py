"""Numbers as bars, to pick from or to drag."""

import math
from collections.abc import Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Literal

import numpy as np
from PySide6.QtCore import QPointF, QRect, QSize, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QSizePolicy

from alg_desktop.figures.parts import Column
from alg_desktop.nn.ops import Array, Mask
from alg_desktop.numbers import format_number
from alg_desktop.numbers.labelled import Numbers
from alg_desktop.numbers.ranges import Limits, snapped, span
from alg_desktop.ui.plots.bar_layouts import BarData, Rows, Skyline, Table, along
from alg_desktop.ui.plots.caption import Caption
from alg_desktop.ui.plots.cells import Cells
from alg_desktop.ui.theme import px
from alg_desktop.ui.widgets.keys import ARROW_STEPS, stride
from alg_desktop.ui.widgets.painting import paint_box

if TYPE_CHECKING:
    from alg_desktop.ui.plots.zoom_view import ZoomView

_in_full = partial(format_number, decimals=4)


class Bars(Cells):
    """A track spans its column's reach. If that starts below 0, bars run either way from 0.

    "rows" and "ranking" show one column, and become a skyline when its names no longer fit.
    A "table" shows several, is just as tall as they need, and has a cursor only where it is edited.
    """

    list_width = 1

    def __init__(
        self,
        title: str = "",
        *,
        note: str = "",
        tallest_row: int = 36,
        height: int = 170,
        look: Literal["rows", "ranking", "table"] = "rows",
    ) -> None:
        super().__init__(Caption(title, note=note), height)
        self._tallest_row, self._look = tallest_row, look
        self._dragging = self.has_selection = False
        self.shown = BarData((), [Column("", "", np.zeros(1), "accent", (0, 1))])
        if look == "table":
            self.rings_focus = False
            self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    @property
    def values(self) -> Array:
        return self.shown.columns[0].values

    def set_values(
        self,
        values: Array,
        labels: Sequence[str] = (),
        pinned: Array | None = None,
        reach: Limits = (0, 1),
        allowed: Mask | None = None,
    ) -> None:
        """Show one column. `BarData` says what `pinned` and `allowed` do."""
        same_frame = len(values) == len(self.values) and labels == self.shown.labels
        title = "value" if pinned is None else "now"
        column = Column("", title, values, "accent", reach, write=_in_full)
        self.shown = BarData(labels, (column,), pinned, allowed)
        if same_frame:
            self.data_changed()
        else:
            self.has_selection, self.cell = False, (0, 0)
            self.rearrange()
            if self.in_zoom_view:  # Another list starts from the whole of it.
                self.zoom(0)

    def show_columns(
        self, labels: Sequence[str], columns: Sequence[Column], edits: Mapping[str, Limits]
    ) -> None:
        """The columns named in `edits` are written into, within those limits."""
        fitted = [each._replace(reach=span(each.reach, each.values)) for each in columns]
        if self._dragging:  # The track must not shift under the pointer.
            fitted[self.cell[1]] = fitted[self.cell[1]]._replace(reach=self._column.reach)
        hint = self.sizeHint()
        self.shown = BarData(labels, fitted, edits=edits)
        if hint != self.sizeHint():
            self.updateGeometry()
        if not self.has_selection and (knobs := self.shown.knobs):
            self.cell, self.has_selection = knobs[0], True
            self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
            self.setMouseTracking(True)
        self.rearrange()

    def numbers(self) -> Numbers:
        rows, columns, pinned = self.shown.labels, self.shown.columns, self.shown.pinned
        if pinned is not None:
            columns = [*columns, columns[0]._replace(title="pinned", values=pinned)]
        values = np.stack([column.values for column in columns], axis=1)
        if self.shown.has_totals:
            totals = [c.sum if c.total and not c.is_asked(-1) else math.nan for c in columns]
            values, rows = np.vstack([values, totals]), [*rows, "total"]

        def write(i: int, j: int) -> str:
            if i == len(self.values) and not columns[j].total:
                return ""
            if j == 0 and self.shown.allowed is not None and not self.shown.allowed[i]:
                return "masked"
            return "hidden" if columns[j].is_asked(i) else columns[j].write(values[i, j])

        return Numbers(values, rows, [column.title for column in columns], write)

    # Placing and painting.

    def sizeHint(self) -> QSize:
        return Table(0, self.shown).size if self._look == "table" else super().sizeHint()

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint() if self._look == "table" else super().minimumSizeHint()

    def arrange(self, room: QRect) -> QRect:
        step = min(px(self._tallest_row), room.height() // len(self.values))
        if self._look == "table":
            self._layout: Rows | Skyline | Table = Table(self.width(), self.shown)
        elif step >= px(13):
            self._layout = Rows(room, self.shown, step, self._look == "ranking", self.ground)
        else:
            self._layout = Skyline(room, self.shown, self._look == "ranking")
        self.zoomable = self.in_zoom_view or isinstance(self._layout, Skyline)
        return self._layout.area

    def cell_rect(self, row: int, column: int = 0) -> QRect:
        self.ensure_arranged()
        return self._layout.cell_rect(row, column)

    def cell_at(self, place: QPointF) -> tuple[int, int] | None:
        self.ensure_arranged()
        return self._layout.cell_at(place)

    def paint_frame(self, painter: QPainter) -> None:
        self._layout.paint_labels(painter, self.shown.labels)

    def paint_data(self, painter: QPainter, exposed: QRect) -> None:
        is_marked = self.has_selection and (self.rings_focus or self.hasFocus())
        cell = self.cell if is_marked else None
        self._layout.paint_bars(painter, self.shown, cell, self.drawing_vectors)
        if is_marked and self._look != "table" and not self.pictured:  # A table's knob shows it.
            box = self._layout.cell_rect(*self.cell)
            paint_box(painter, box.adjusted(0, 0, -1, -1), edge="ink")

    def make_zoom_view(self) -> "ZoomView":
        from alg_desktop.ui.plots.zoomed import ZoomedBars

        return ZoomedBars(self)

    # Editing.

    @property
    def _column(self) -> Column:
        return self.shown.columns[self.cell[1]]

    def cell_limits(self) -> Limits | None:
        return self.shown.edits.get(self._column.name)

    def cell_name(self) -> str:
        return f"{self._column.title} of {self.shown.labels[self.cell[0]]}"

    def cursor_words(self) -> str:
        if self._look != "table":
            return super().cursor_words()
        return f"At {self.cell_name()}. Left and right change it. " if self.has_selection else ""

    def store(self, value: float) -> None:
        self._column.values[self.cell[0]] = round(value, 6)

    def twin_moved(self, row: int, column: int) -> None:
        if self._look != "table":
            super().twin_moved(row, column)

    def key_pressed(self, event: QKeyEvent) -> bool:
        if event.key() not in ARROW_STEPS or not (knobs := self.shown.knobs):
            return super().key_pressed(event)
        down, across = ARROW_STEPS[event.key()]
        if across:
            self.nudge(across * stride(event) * self._column.step)
        else:
            self.move_to(*knobs[(knobs.index(self.cell) + down) % len(knobs)])
        return True

    def pressed_at(self, place: QPointF) -> None:
        super().pressed_at(place)
        if (cell := self.cell_at(place)) and self.cell_limits():
            if self._is_on_number(cell, place):
                self.start_typing()
            else:
                self._dragging = True
                self._drag_to(place)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        place, shapes = event.position(), Qt.CursorShape
        if self._dragging:
            self._drag_to(place)
        elif (cell := self.cell_at(place)) and self.cell_limits():
            is_on_number = self._is_on_number(cell, place)
            self.setCursor(shapes.IBeamCursor if is_on_number else shapes.SizeHorCursor)
        else:
            self.unsetCursor()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._dragging:
            self._dragging = False
            self.changed.emit()

    def _is_on_number(self, cell: tuple[int, int], place: QPointF) -> bool:
        box = self.cell_rect(*cell)
        return place.y() < box.bottom() - px(1) and place.x() < box.left() + px(40)

    def _drag_to(self, place: QPointF) -> None:
        box, column, (low, high) = self.cell_rect(*self.cell), self._column, self._column.reach
        share = along(place.x(), (box.x(), box.right() + 1))
        self.offer(snapped(low + share * (high - low), column.step, self.shown.edits[column.name]))
