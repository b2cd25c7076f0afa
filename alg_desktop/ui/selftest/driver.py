"""Works the real window as a person would: by what controls are called, with mouse and keys."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import QCoreApplication, QEvent, QPoint, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QLabel,
    QLineEdit,
    QTextEdit,
    QWidget,
)

from alg_desktop.ui.selftest.accessibility import name_of, unnamed_controls
from alg_desktop.ui.widgets.focus import reveal

if TYPE_CHECKING:
    from alg_desktop.ui.context import Context
    from alg_desktop.ui.shell.window import MainWindow

Found = TypeVar("Found", bound=QWidget)


class SelfTestError(AssertionError):
    """The window did not do what it should."""


class Driver:
    def __init__(self, window: "MainWindow", screenshots: Path | None = None) -> None:
        self.window = window
        self.screens_seen = 0
        self._screenshots = screenshots

    @property
    def context(self) -> "Context":
        return self.window.context

    @property
    def front(self) -> QWidget:
        """The open dialog if there is one, else the window."""
        dialogs = [each for each in self.window.findChildren(QDialog) if each.isVisible()]
        return dialogs[-1] if dialogs else self.window

    def check(self, condition: object, expectation: str) -> None:
        if not condition:
            raise SelfTestError(f"Expected that {expectation}.")

    def settle(self) -> None:
        # Nested layouts take a round of events for each level.
        for _ in range(4):
            QApplication.processEvents()
            QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def wait_until(self, ready: Callable[[], object], expectation: str, seconds: int = 90) -> None:
        deadline = time.monotonic() + seconds
        self.settle()
        while not ready():
            self.check(time.monotonic() < deadline, expectation)
            time.sleep(0.005)  # Unlike QTest.qWait, this lets worker threads have the interpreter.
            self.settle()

    def find_all(self, kind: type[Found], name: str = "") -> list[Found]:
        """Visible widgets whose accessible name or text starts with `name`, exact matches first."""
        shown = [each for each in self.front.findChildren(kind) if each.isVisible()]
        matches = [each for each in shown if name_of(each).startswith(name)]
        return sorted(matches, key=lambda each: name_of(each) != name)

    def find(self, kind: type[Found], name: str = "") -> Found:
        found = self.find_all(kind, name)
        others = [name_of(each) for each in self.find_all(kind)] if not found else []
        self.check(found, f"a {kind.__name__} called {name!r} is showing, among {others}")
        return found[0]

    def click(self, target: str | QWidget, at: QPoint | None = None) -> None:
        widget = self.find(QAbstractButton, target) if isinstance(target, str) else target
        self.check(widget.isEnabled(), f"{name_of(widget)!r} is enabled")
        reveal(widget)
        if at is None:
            # A check box answers only over its text, which is at the left.
            at = QPoint(min(widget.width() // 2, 14), widget.height() // 2)
        QTest.mouseClick(widget, Qt.MouseButton.LeftButton, pos=at)
        self.settle()

    def type_into(self, target: str | QWidget, text: str) -> None:
        """Replace a field's text, key by key."""
        widget = self.find(QLineEdit, target) if isinstance(target, str) else target
        widget.setFocus()
        QTest.keySequence(widget, QKeySequence(QKeySequence.StandardKey.SelectAll))
        QTest.keyClick(widget, Qt.Key.Key_Backspace)
        QTest.keyClicks(widget, text)
        self.settle()

    def choose(self, menu_item: str) -> None:
        actions = self.window.findChildren(QAction)
        found = [each for each in actions if each.text().replace("&", "").startswith(menu_item)]
        self.check(found and found[0].isEnabled(), f"the menus offer {menu_item!r}")
        found[0].trigger()
        self.settle()

    def choose_in(self, box: QComboBox, text: str) -> None:
        """Move to an entry of a drop-down list with the arrow keys."""
        box.setFocus()
        steps = box.findText(text) - box.currentIndex()
        for _ in range(abs(steps)):
            QTest.keyClick(box, Qt.Key.Key_Down if steps > 0 else Qt.Key.Key_Up)
        self.settle()
        self.check(box.currentText() == text, f"the list offers {text!r}")

    def open_view(self, title: str) -> None:
        """By its button, or by the list that replaces the buttons in a narrow window."""
        if lists := self.find_all(QComboBox, "View"):
            self.choose_in(lists[0], title)
        else:
            self.click(title)

    def pick_path(self, path: Path) -> None:
        """Answer the open file dialog."""
        dialog = self.front
        if not isinstance(dialog, QFileDialog):
            raise SelfTestError("Expected that a file dialog is open.")
        dialog.fileSelected.emit(str(path))
        dialog.close()
        self.settle()

    def text(self) -> str:
        """All the words in view."""
        return "\n".join(
            each.toPlainText() if isinstance(each, QTextEdit) else each.text()
            for each in self.find_all(QWidget)
            if isinstance(each, QLabel | QAbstractButton | QLineEdit | QTextEdit)
        )

    def expect(self, words: str) -> None:
        self.wait_until(lambda: words in self.text(), f"the window says {words!r}", seconds=30)

    def shot(self, name: str) -> None:
        """Check this screen's accessible names, and photograph it if pictures were asked for."""
        self.settle()
        unnamed = unnamed_controls(self.front)
        self.check(not unnamed, f"every control on {name} has a name, unlike {unnamed}")
        self.screens_seen += 1
        if self._screenshots is not None:
            self.check(self.front.grab().save(str(self._screenshots / f"{name}.png")), "it saves")
