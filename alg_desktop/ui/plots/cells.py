"""A plot with a cursor on one of its cells, and a field that opens over a cell for typing."""

from typing import TypeAlias

from PySide6.QtCore import QEvent, QObject, QPointF, QRect, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit

from alg_desktop.errors import InputError
from alg_desktop.numbers import format_exact, format_short
from alg_desktop.numbers.labelled import label_at
from alg_desktop.numbers.ranges import Limits, read_within
from alg_desktop.ui.plots.plot import Plot
from alg_desktop.ui.theme import px
from alg_desktop.ui.widgets.basics import restyle
from alg_desktop.ui.widgets.keys import ARROW_STEPS, ENTER, stride

# Top, left, bottom, right; the last two are exclusive.
Block: TypeAlias = tuple[int, int, int, int]
NUDGE = 0.1
_ALT = Qt.KeyboardModifier.AltModifier
_NUDGES = {Qt.Key.Key_Up.value: NUDGE, Qt.Key.Key_Down.value: -NUDGE}


class Cells(Plot):
    """A cell can be typed over if it has `cell_limits`."""

    selected = Signal(int, int)  # by a click or the arrow keys
    activated = Signal(int, int)  # by a click, or Space

    cell = (0, 0)
    has_selection = False  # While it is False, the first arrow key selects `cell` and stays there.
    # For a plot of one list, whose cells are all in column 0: how many Up and Down move past.
    list_width: int | None = None
    field: QLineEdit | None = None
    _before: float | None = None  # the value when typing began; None when not typing
    _problem = ""  # with the text in the field

    def cell_rect(self, row: int, column: int) -> QRect:
        raise NotImplementedError

    def cell_at(self, place: QPointF) -> tuple[int, int] | None:
        raise NotImplementedError

    def cell_limits(self) -> Limits | None:
        return None

    def store(self, value: float) -> None:
        """Write into the cursor's cell, or raise `InputError`."""
        raise NotImplementedError

    def cell_name(self) -> str:
        return f"row {self.cell[0] + 1}, column {self.cell[1] + 1}"

    def cursor_words(self) -> str:
        numbers, (row, column) = self.numbers(), self.cell
        name = numbers.row_name(row).removeprefix("Row ")
        place = f"Row {name}, column {label_at(numbers.columns, column)}"
        return f"{place}: {numbers.text(row, column)}. "

    def set_selected(self, cell: tuple[int, int] | None) -> None:
        if cell != (self.cell if self.has_selection else None):
            self.cell, self.has_selection = cell or (0, 0), cell is not None
            self.update()
            if self.zoom_view is not None and self.in_zoom_view:
                self.zoom_view.follow_selection()

    def move_to(self, row: int, column: int) -> None:
        self.finish_typing()
        self.finished.emit()
        self.set_selected((row, column))
        self.setAccessibleDescription(f"{self.cursor_words()}Press T for a table.")
        self.selected.emit(row, column)
        self.changed.emit()

    def click_cell(self, row: int, column: int) -> None:
        self.move_to(row, column)
        self.activated.emit(row, column)

    def pressed_at(self, place: QPointF) -> None:
        if self.focusPolicy() != Qt.FocusPolicy.NoFocus and (cell := self.cell_at(place)):
            self.click_cell(*cell)

    def twin_start(self) -> tuple[int, int] | None:
        return self.cell if self.has_selection else None

    def twin_moved(self, row: int, column: int) -> None:
        self.move_to(row, column if self.list_width is None else 0)

    def key_pressed(self, event: QKeyEvent) -> bool:
        key = event.key()
        if key in _NUDGES and _ALT in event.modifiers():
            self.nudge(_NUDGES[key] * stride(event))
            return True
        text, editable = event.text().strip(), self.cell_limits() is not None
        if key in ARROW_STEPS:
            steps, shape = ARROW_STEPS[key], self.numbers().values.shape
            if self.list_width is not None:
                steps = steps[0] * self.list_width + steps[1], 0
            length = stride(event) * self.has_selection
            places = zip(self.cell, steps, shape, strict=True)
            self.move_to(*(min(max(at + by * length, 0), count - 1) for at, by, count in places))
        elif editable and key in (*ENTER, Qt.Key.Key_F2, Qt.Key.Key_Space):
            self.start_typing()
        elif editable and text and text.isprintable():
            self.start_typing(text)
        elif key == Qt.Key.Key_Space and self.has_selection:
            self.activated.emit(*self.cell)
        else:
            return False
        return True

    # Typing.

    def cell_value(self) -> float:
        # By way of its text, so that a float32's 0.1 does not become 0.10000000149.
        return float(format_exact(self.numbers().values[self.cell]))

    def cell_entry(self) -> str:
        """The text that the field opens with."""
        return format_short(self.cell_value())

    def nudge(self, amount: float) -> None:
        if (limits := self.cell_limits()) is not None:
            self.offer(min(max(round(self.cell_value() + amount, 10), limits[0]), limits[1]))

    def offer(self, entry: float | str) -> None:
        """Store a number, or the text of one, if it can be used."""
        limits, problem = self.cell_limits(), ""
        assert limits is not None
        try:
            self.store(read_within(entry, limits) if isinstance(entry, str) else entry)
        except InputError as error:
            problem = str(error)
        else:
            self.changed.emit()
        self.judged(entry, problem)

    def judged(self, entry: float | str, problem: str) -> None:
        """An entry was taken, or refused for this `problem`."""
        if self.field is not None and problem != self._problem:
            self._problem = problem
            restyle(self.field, state="bad" if problem else "")
            self.field.setAccessibleDescription(problem)

    def left_unusable(self, before: float, problem: str) -> None:
        """The field closed on an entry that was refused."""
        self.offer(before)
        self.refused.emit(f"{problem} The number is still {format_short(before)}.")

    @property
    def typing(self) -> bool:
        return self._before is not None

    def start_typing(self, first: str = "") -> None:
        if self.field is None:
            self.field = QLineEdit(self, maxLength=200)
            self.field.setAcceptDrops(False)
            self.field.setAlignment(Qt.AlignmentFlag.AlignCenter)
            self.field.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
            self.field.setStyleSheet("padding: 0; border-radius: 4px;")
            self.field.textEdited.connect(self.offer)
            self.field.installEventFilter(self)
        self._before, field, box = self.cell_value(), self.field, self.cell_rect(*self.cell)
        field.setGeometry(box.x(), box.y(), box.width(), max(box.height(), px(22)))
        field.setAccessibleName(f"{self.accessibleName()}, {self.cell_name()}")
        field.setText(self.cell_entry())
        field.show()
        field.setFocus()
        field.selectAll()
        if first:
            field.insert(first)

    def finish_typing(self, keep: bool = True) -> None:
        if self.field is None or (before := self._before) is None:
            return
        self._before = None
        if self.field.hasFocus():
            self.setFocus()
        self.field.hide()
        if not keep:
            self.offer(before)
        elif self._problem:
            self.left_unusable(before, self._problem)
        self.finished.emit()

    def field_key(self, field: QLineEdit, event: QKeyEvent) -> bool:
        """Handle a key that means more in a cell than in a line of text."""
        key = event.key()
        if key in _NUDGES:
            self.nudge(_NUDGES[key] * stride(event))
            field.setText(self.cell_entry())
        elif key in (*ENTER, Qt.Key.Key_Escape):
            self.finish_typing(keep=key in ENTER)
        elif key in (Qt.Key.Key_Tab, Qt.Key.Key_Backtab):
            self.finish_typing()
            self.tab_from_field(forwards=key == Qt.Key.Key_Tab)
        else:
            return False
        return True

    def tab_from_field(self, forwards: bool) -> None:
        self.focusNextPrevChild(forwards)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusOut:
            self.finish_typing()
        elif isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            return self.field is not None and self.field_key(self.field, event)
        return False
