"""The calculator beside a problem, for the sums on the way to an answer."""

from PySide6.QtWidgets import QLineEdit, QWidget

from alg_desktop.errors import InputError
from alg_desktop.numbers import format_short
from alg_desktop.practice.calculator import Calculations
from alg_desktop.ui.widgets.basics import card, label, named, selectable, show_text
from alg_desktop.ui.widgets.focus import reveal
from alg_desktop.ui.widgets.keys import on_keys
from alg_desktop.ui.widgets.layouts import column

_IDLE = "Enter keeps a result as ans. Answer fields take arithmetic too."
_LINES_IN_VIEW = 5


class Calculator(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._sums = Calculations()
        self._place = 0  # in the history; one past its end is the line being typed
        self._unfinished = ""
        self._field = named(QLineEdit(), "Calculator")
        self._field.setPlaceholderText("Calculator: total = exp(0.5) + 1")
        self._result = label(_IDLE, "small", "muted")
        self._lines, self._names = selectable(role="small"), label("", "small", "muted")
        self._history = card(self._lines, self._names, kind="sunken", spacing=4)
        self._history.hide()
        self._field.textChanged.connect(self._preview)
        self._field.returnPressed.connect(self._enter)
        on_keys(self._field, "Up", lambda: self._recall(-1), inside=True)
        on_keys(self._field, "Down", lambda: self._recall(1), inside=True)
        self.setLayout(column(self._field, self._result, self._history, spacing=4))

    def _preview(self, text: str) -> None:
        try:
            self._tell(f"= {_short(self._sums.work_out(text).value)}" if text.strip() else _IDLE)
        except InputError as error:
            self._tell(str(error))

    def _enter(self) -> None:
        try:
            done = self._sums.enter(self._field.text())
        except InputError:
            return  # The line under the field already says why.
        self._place = len(self._sums.history)
        self._field.clear()
        self._tell(f"ans = {_short(done.value)}. Up brings back earlier lines.")
        latest = reversed(self._sums.history[-_LINES_IN_VIEW:])
        self._lines.setText("\n".join(f"{each.text} = {_short(each.value)}" for each in latest))
        names = (f"{name} = {_short(value)}" for name, value in self._sums.names.items())
        show_text(self._names, "   ·   ".join(names))
        self._history.show()
        reveal(self._field)

    def _recall(self, by: int) -> None:
        if self._place == len(self._sums.history):
            self._unfinished = self._field.text()
        lines = [*(each.text for each in self._sums.history), self._unfinished]
        self._place = min(max(self._place + by, 0), len(lines) - 1)
        self._field.setText(lines[self._place])

    def _tell(self, text: str) -> None:
        self._result.setText(text)
        self._field.setAccessibleDescription(text)


def _short(value: float) -> str:
    return format_short(value, 4)
