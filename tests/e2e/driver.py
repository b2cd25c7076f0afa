"""The driver of `self-test`, with the moves that only the tests make."""

from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QWidget

from alg_desktop.ui.selftest import driver


class Driver(driver.Driver):
    @property
    def screen_title(self) -> str:
        """The button that is lit in the rail."""
        tabs = self.find(QWidget, "Screens").findChildren(QAbstractButton)
        return next(each.text() for each in tabs if each.isChecked())

    def press(self, keys: str) -> None:
        """Send a key such as "Right" or "Ctrl+2" to whatever has the focus."""
        QTest.keySequence(self.front.focusWidget() or self.front, QKeySequence(keys))
        self.settle()
