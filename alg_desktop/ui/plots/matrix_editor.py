"""A matrix of any size whose owner may refuse an edit. It scrolls, and takes a paste."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QEvent, QObject, QRect, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QAccessible, QKeyEvent, QKeySequence, QPainter, QPen, QWheelEvent
from PySide6.QtWidgets import QApplication, QLineEdit, QMenu, QScrollBar, QSizePolicy

from alg_desktop.errors import InputError
from alg_desktop.figures.parts import Grid
from alg_desktop.nn.ops import Array
from alg_desktop.numbers import format_exact, format_shape, format_short, read_matrix
from alg_desktop.numbers.labelled import Numbers
from alg_desktop.numbers.phrases import numbered
from alg_desktop.numbers.ranges import UNLIMITED
from alg_desktop.numbers.tensors import Tensor, is_nested, printed_tensor
from alg_desktop.ui.plots.caption import Caption
from alg_desktop.ui.plots.cells import Block
from alg_desktop.ui.plots.grid import label_width
from alg_desktop.ui.plots.lettering import lettering, write_in
from alg_desktop.ui.plots.matrix import Look, Matrix
from alg_desktop.ui.plots.numerals import cell_text, needed_decimals, own_decimals, shared_form
from alg_desktop.ui.plots.palette import extremes
from alg_desktop.ui.theme import px, tone_colour
from alg_desktop.ui.widgets.keys import ARROW_STEPS

_BAR = 11  # a scroll bar's thickness
_KEYS = QKeySequence.StandardKey
_ERASERS = (Qt.Key.Key_Delete.value, Qt.Key.Key_Backspace.value)


class MatrixEditor(Matrix):
    """Calls `on_edit(matrix)` as the learner types, nudges or pastes.

    The owner accepts by calling `set_values`, or refuses by raising `InputError`, which marks the
    cell. `refused` carries the message to show, and "" once all is well.
    """

    label_size, has_children = 11, True

    def __init__(
        self, caption: Caption, on_edit: Callable[[Array], object], most_rows: int = 5
    ) -> None:
        self.most_rows, self.row_height = most_rows, 26
        empty = Grid("", caption.title, np.zeros((1, 1)), caption.tone, shows_title=False)
        super().__init__(empty, UNLIMITED)
        self.caption = caption
        self._on_edit = on_edit
        self.on_stack: Callable[[Tensor], object] | None = None  # takes a paste of several matrices
        self._faults: dict[tuple[int, int], tuple[str, str]] = {}  # what was typed, and why not
        self._lit_blocks: Sequence[Block] = ()
        self._pinned: Array | None = None
        self._offering = self._complained = False
        self._needed = 0  # decimals, to write every cell in view in full
        self._retyped = QRect()  # the inside of a cell whose number alone awaits painting
        self._scroll_bars = [
            QScrollBar(each, self) for each in (Qt.Orientation.Vertical, Qt.Orientation.Horizontal)
        ]
        for bar in self._scroll_bars:
            bar.hide()
            bar.valueChanged.connect(self._scrolled)
        self.unsetCursor()
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Minimum)

    def set_values(self, values: Array, rows: Sequence[str] = ()) -> None:
        before, self.values = self.values, values
        if values.shape != before.shape or rows != self.shown.rows:
            self._pinned = None
            self.show_grid(replace(self.shown, values=values, rows=rows))
            self._start_afresh()
        elif self._offering:
            self._scroll_to_cursor()
            self._retyped = self.cell_rect(*self.cell).adjusted(4, 4, -4, -4)
            self.data_changed(None if self._choose_decimals(self.cell) else self._retyped)
        elif values is not before:  # The change came from elsewhere, such as Undo.
            self._start_afresh()
            self.rearrange()

    def set_lit(self, blocks: Sequence[Block]) -> None:
        if list(blocks) != list(self._lit_blocks):
            self._lit_blocks = blocks
            self.update()

    def set_pinned(self, pinned: Array | None) -> None:
        """Mark the cells that differ from these."""
        if pinned is not None or self._pinned is not None:
            self._pinned = pinned
            self.update()

    def numbers(self) -> Numbers:
        return Numbers(self.values, self.shown.rows)

    def size_text(self) -> str:
        return format_shape(self.values.shape)

    # Editing.

    def store(self, value: float) -> None:
        if value != self.values.item(self.cell):
            matrix = self.values.astype(np.float64 if abs(value) > 1e38 else self.values.dtype)
            matrix[self.cell] = value
            self._offering = True
            try:
                self._on_edit(matrix)
            finally:
                self._offering = False
            if QAccessible.isActive():
                self.setAccessibleDescription(self.cursor_words())

    def judged(self, entry: float | str, problem: str) -> None:
        super().judged(entry, problem)
        if problem:
            why = f"{self.accessibleName()}, {self.cell_name()}: {problem}"
            self._faults[self.cell] = (
                entry if isinstance(entry, str) else format_exact(entry),
                why,
            )
            self._report(why)
        elif self._faults.pop(self.cell, None) or self._complained:
            self._report()

    def left_unusable(self, before: float, problem: str) -> None:
        """The entry stays in its cell, marked, so that it can be mended."""

    def cell_entry(self) -> str:
        return self._faults.get(self.cell, (format_exact(self.values[self.cell]),))[0]

    def start_typing(self, first: str = "") -> None:
        self._scroll_to_cursor()
        super().start_typing(first)
        _, why = self._faults.get(self.cell, ("", ""))
        super().judged("", why)
        self._report(why)

    def paste(self) -> None:
        """One number goes in the current cell, one row in the current row; more replaces all."""
        text = QApplication.clipboard().text()
        try:
            if self.on_stack is not None and is_nested(text):
                stack = printed_tensor(self.caption.title, text)
                if stack.values[..., 0, 0].size > 1:
                    self.finish_typing()
                    self.on_stack(stack)
                    return
            pasted = read_matrix(text, self.values.shape[1])
        except InputError as error:
            self._report(f"Nothing was pasted. {error}")
        else:
            self.paste_matrix(pasted)

    def paste_matrix(self, pasted: Array) -> None:
        if pasted.size == 1 and self.field is not None and self.typing:
            self.field.insert(format_exact(pasted.item()))
            return
        self.finish_typing()
        self.finished.emit()
        matrix = self.values.copy()
        if pasted.size == 1:
            matrix[self.cell] = pasted.item()
        elif pasted.shape == matrix[:1].shape:
            matrix[self.cell[0]] = pasted
        else:
            matrix = pasted
        try:
            self._on_edit(matrix)
        except InputError as error:
            self._report(f"Nothing was pasted. {error}")
        else:
            self._start_afresh()
            self.finished.emit()

    def _report(self, why: str = "") -> None:
        """With no `why`, report any fault that is left."""
        why = why or next((each for _, each in self._faults.values()), "")
        self._complained = bool(why)
        self.update()
        self.refused.emit(why)

    def _start_afresh(self) -> None:
        self.finish_typing()
        if self._complained:
            self._faults.clear()
            self._report()

    def key_pressed(self, event: QKeyEvent) -> bool:
        if (key := event.key()) in _ERASERS:
            self.offer(0.0)
        elif key not in ARROW_STEPS and event.matches(_KEYS.Paste):
            self.paste()
        else:
            return super().key_pressed(event)
        return True

    def field_key(self, field: QLineEdit, event: QKeyEvent) -> bool:
        if event.matches(_KEYS.Paste):
            self.paste()
            return True
        return super().field_key(field, event)

    def tab_from_field(self, forwards: bool) -> None:
        width = self.values.shape[1]
        following = self.cell[0] * width + self.cell[1] + (1 if forwards else -1)
        if 0 <= following < self.values.size:
            self.move_to(*divmod(following, width))
            self.start_typing()
        else:
            super().tab_from_field(forwards)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and any(map(event.matches, (_KEYS.Undo, _KEYS.Redo))):
            event.ignore()  # The field must not keep a history beside its owner's.
            return True
        return super().eventFilter(watched, event)

    def fill_menu(self, menu: QMenu) -> None:
        menu.addAction("Paste a matrix", self.paste)
        super().fill_menu(menu)

    # Scrolling.

    def sizeHint(self) -> QSize:
        rows = min(len(self.values), self.most_rows)
        return QSize(px(170), self.caption.height + 2 + px(17 + self.row_height * rows))

    def minimumSizeHint(self) -> QSize:
        return QSize(px(90), self.sizeHint().height())

    def arrange(self, room: QRect) -> QRect:
        rows, columns = self.values.shape
        left, top = label_width(self.shown.rows, rows, self.width() / 4) + px(5), room.y() + px(16)
        across, down = self.width() - left - 1, self.height() - top
        across -= _BAR * (px(20) * rows > down)
        width = min(px(66), across // columns)
        if width < px(31):  # It scrolls anyway, so let the numbers have room.
            width, down = across // max(1, round(across / px(46))), down - _BAR
        height = min(px(34), down // rows)
        if height < px(20):
            height = down // max(1, round(down / px(20)))
        first = QRect(left, top, max(1, width), max(1, height))
        tracks = QRect(left + across, top, _BAR, down), QRect(left, top + down, across, _BAR)
        fitting, in_view = (down // first.height(), across // first.width()), []
        for bar, track, count, fit in zip(
            self._scroll_bars, tracks, (rows, columns), fitting, strict=True
        ):
            shown = max(1, min(count, fit))
            with QSignalBlocker(bar):
                bar.setRange(0, count - shown)
            bar.setPageStep(shown)
            bar.setGeometry(track)
            bar.setVisible(shown < count)
            in_view.append(range(bar.value(), bar.value() + shown))
        area = self.place_cells(first, *in_view)
        self._text_size = 13 if width >= px(43) and height >= px(22) else 11
        self._characters = (first.width() - 4) // lettering(self._text_size).width("0")
        self._choose_decimals()
        if self.field is not None and self.typing:
            self.field.setGeometry(self.cell_rect(*self.cell))
        return area

    def move_to(self, row: int, column: int) -> None:
        super().move_to(row, column)
        self._scroll_to_cursor()

    def _scroll_to_cursor(self) -> None:
        self.ensure_arranged()
        for bar, at in zip(self._scroll_bars, self.cell, strict=True):
            bar.setValue(min(max(bar.value(), at - bar.pageStep() + 1), at))

    def _scrolled(self) -> None:
        self.finish_typing()
        self.rearrange()

    def wheelEvent(self, event: QWheelEvent) -> None:
        turn = event.angleDelta()
        self._scroll_bars[abs(turn.x()) > abs(turn.y())].wheelEvent(event)

    # How it looks.

    def labels(self) -> tuple[Sequence[str], Sequence[str]]:
        return self.shown.rows or numbered(len(self.values)), numbered(self.values.shape[1])

    def _choose_decimals(self, edited: tuple[int, int] | None = None) -> bool:
        """One number of decimals for all the cells in view. Returns whether it changed."""
        before, (rows, columns) = self._decimals, self._in_view
        seen = self.values[rows.start : rows.stop, columns.start : columns.stop]
        # The other cells need no more than they did, so an edit that needs as many settles it.
        if edited is None or own_decimals(self.values.item(edited)) != self._needed:
            self._needed = needed_decimals(seen, 3)
        self._decimals, _ = shared_form(seen, extremes(seen), self._characters, self._needed)
        return self._decimals != before

    def _text(self, cell: tuple[int, int]) -> str:
        value, decimals = self.values.item(cell), self._decimals
        if 0 < abs(value) < 0.5 * 10**-decimals:  # It is not passed off as 0.
            return format_short(value, decimals)
        return cell_text(value, self._characters, decimals)

    def look(self, cell: tuple[int, int]) -> Look:
        (row, column), size = cell, self._text_size
        if fault := self._faults.get(cell):
            bad = tone_colour("bad")
            return Look(fault[0].strip() or "?", size, bad, tone_colour("bad_soft"), QPen(bad, 2))
        lit = any(t <= row < b and left <= column < right for t, left, b, right in self._lit_blocks)
        if cell == self.cell and self.hasFocus():
            edge = QPen(tone_colour("accent"), 2)
        elif lit:
            edge = QPen(tone_colour("warn"), 1)
        else:
            tone = "outline" if self.shown.tone == "ink" else self.shown.tone
            edge = QPen(tone_colour(tone, 0.7), 1)
        ground = tone_colour("highlight" if lit else "surface")
        return Look(self._text(cell), size, tone_colour("ink"), ground, edge)

    def paint_data(self, painter: QPainter, exposed: QRect) -> None:
        retyped, self._retyped = self._retyped, QRect()
        if exposed == retyped and not self._lit_blocks:  # Rounded edges are slow.
            painter.fillRect(exposed, tone_colour("surface"))
            box = exposed.adjusted(-1, 0, 1, 0)
            write_in(painter, box, self._text(self.cell), "ink", self._text_size)
        else:
            super().paint_data(painter, exposed)

    def paint_box(self, painter: QPainter, cell: tuple[int, int], box: QRect, look: Look) -> None:
        super().paint_box(painter, cell, box, look)
        if self._pinned is not None and self._pinned[cell] != self.values[cell]:
            painter.fillRect(box.right() - 8, box.top() + 4, 4, 4, tone_colour("accent"))
