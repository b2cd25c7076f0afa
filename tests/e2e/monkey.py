"""Seeded random clicks, keys and pastes in the real window. Any exception or Qt warning is a fault.

The long run: python packaging/dev.py module tests.e2e.monkey --actions 20000 --seed 1
"""

import argparse
import collections
import os
import random
import socket
import sys
import tempfile
import traceback
import warnings
from pathlib import Path
from unittest import mock

from PySide6.QtCore import QPoint, Qt, QTimer, qInstallMessageHandler
from PySide6.QtGui import QAction, QDesktopServices
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractScrollArea,
    QApplication,
    QFileDialog,
    QMenu,
    QScrollArea,
    QWidget,
)
from shiboken6 import isValid

from alg_desktop import paths
from alg_desktop.course.readers import load_course
from alg_desktop.progress.store import ProgressStore
from alg_desktop.ui.selftest.accessibility import unnamed_controls
from alg_desktop.ui.shell.app import dispose
from alg_desktop.ui.shell.startup import create_application
from alg_desktop.ui.shell.window import MainWindow
from tests.e2e.driver import Driver

KEYS = (
    *["Left", "Right", "Up", "Down", "Tab", "Return"] * 3,
    *("Shift+Tab", "Esc", "Space", "Backspace", "Del", "Home", "End", "PgDown", "Shift+Up", "F2"),
    *("Ctrl+Z", "Ctrl+Shift+Z", "Ctrl+A", "Ctrl+C", "Ctrl+Return"),
    *"0123456789-.,sfd/e",
)
PASTES = (
    *(
        "",
        " ",
        "0",
        "-3",
        "1,5",
        "0.25",
        "1e4",
        "1e308",
        "-1e200",
        "1e-320",
        "nan",
        "1/0",
        "9**9**9",
    ),
    *("sqrt(-1)", "exp(1.414)/6.754", "[[1, 2], [3, 4]]", "[[1, 2], [3]]", "1\t2\t3\n4\t5\t6"),
    *("[0, 0]", "<b>x</b> &amp;", "$\\frac{1$", "=1+1", "é漢😀\u202e", "the cat sat", "7 " * 300),
)
SIZES = ((1024, 640), (1280, 800), (1920, 1080))
LEFT = Qt.MouseButton.LeftButton


class Monkey:
    def __init__(self, driver, seed, folder):
        self.driver, self.random, self.folder = driver, random.Random(seed), folder
        self.history = collections.deque(maxlen=8)
        self.unnamed = set()

    def run(self, actions):
        moves = {self.click: 50, self.key: 26, self.paste: 12, self.drag: 7, self.wander: 3}
        moves |= {self.menu: 1.5, self.resize: 0.5}
        # Some of Qt's own menus run a loop of their own, which only a timer can get into.
        popups = QTimer(interval=50)
        popups.timeout.connect(self.answer_popup)
        popups.start()
        with (
            mock.patch.object(QDesktopServices, "openUrl"),
            mock.patch.object(socket, "getaddrinfo", side_effect=socket.gaierror("offline")),
            mock.patch.object(socket.socket, "connect", side_effect=OSError("offline")),
        ):
            for number in range(actions):
                if isinstance(self.driver.front, QFileDialog):
                    self.answer_file_dialog()
                self.random.choices(list(moves), list(moves.values()))[0]()
                self.answer_popup()
                self.driver.settle()
                if number % 10 == 0:
                    self.unnamed.update(unnamed_controls(self.driver.front))
        popups.stop()

    def control(self):
        controls = [
            each
            for each in self.driver.front.findChildren(QWidget)
            if each.isVisible() and each.isEnabled() and not isinstance(each, QScrollArea)
            if each.focusPolicy() != Qt.FocusPolicy.NoFocus
        ]
        inner = [each for each in controls if each.property("kind") != "rail"]
        chosen = self.random.choice(inner or controls or [self.driver.front])
        self.history.append(f"{type(chosen).__name__} {chosen.accessibleName()!r}")
        chosen.setFocus()
        return chosen.viewport() if isinstance(chosen, QAbstractScrollArea) else chosen

    def point(self, widget):
        return QPoint(*(self.random.randint(1, max(1, n - 1)) for n in widget.size().toTuple()))

    def click(self):
        widget = self.control()
        point = self.point(widget)
        QTest.mouseClick(widget, LEFT, pos=point)
        if self.random.random() < 0.1 and isValid(widget) and widget.isVisible():
            QTest.mouseDClick(widget, LEFT, pos=point)

    def drag(self):
        widget = self.control()
        QTest.mousePress(widget, LEFT, pos=self.point(widget))
        for _ in range(3):
            if isValid(widget):
                QTest.mouseMove(widget, self.point(widget) * 2 - widget.rect().center())
        if isValid(widget):
            QTest.mouseRelease(widget, LEFT, pos=self.point(widget))

    def key(self):
        self.history.append(key := self.random.choice(KEYS))
        self.driver.press(key)

    def paste(self):
        self.control()
        self.history.append(text := self.random.choice(PASTES))
        QApplication.clipboard().setText(text)
        self.driver.press("Ctrl+A")
        self.driver.press("Ctrl+V")

    def wander(self):
        """Jump somewhere, so that the far corners get their share."""
        context = self.driver.context
        concept = self.random.choice(context.course.concepts).id
        self.history.append(f"wander to {concept}")
        if self.driver.front is self.driver.window:
            self.random.choice(
                (
                    lambda: context.lesson_requested.emit(concept, ""),
                    lambda: context.practice_requested.emit(concept),
                    lambda: self.driver.click("Workbench"),
                    lambda: self.driver.press(f"Ctrl+{self.random.randint(1, 5)}"),
                )
            )()

    def menu(self):
        if self.driver.front is self.driver.window:
            self.trigger(self.driver.window.menuBar().findChildren(QAction))

    def trigger(self, actions):
        usable = [a for a in actions if a.text() and a.isEnabled() and "Quit" not in a.text()]
        if usable:
            action = self.random.choice(usable)
            self.history.append(f"menu {action.text()}")
            action.trigger()

    def resize(self):
        self.driver.window.resize(*self.random.choice(SIZES))

    def answer_popup(self):
        if popup := QApplication.activePopupWidget():
            if isinstance(popup, QMenu):
                popup.close()
                self.trigger(popup.actions())
            else:
                for key in (
                    self.random.choice((Qt.Key.Key_Down, Qt.Key.Key_Up)),
                    Qt.Key.Key_Return,
                ):
                    QTest.keyClick(popup.focusWidget() or popup, key)
                if isValid(popup):
                    popup.close()

    def answer_file_dialog(self):
        """Only ever with paths in the monkey's own folder."""
        suffix = self.driver.front.defaultSuffix()
        fresh = self.folder / f"file-{self.random.randint(0, 9)}.{suffix or 'txt'}"
        self.history.append(
            path := self.random.choice([fresh, fresh, *sorted(self.folder.iterdir())])
        )
        self.driver.pick_path(path)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("course", nargs="?", type=Path, default=paths.builtin_course())
    parser.add_argument("--actions", type=int, default=20_000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    create_application(need_display=False)
    faults = collections.Counter()

    def fault(report):
        if not faults[report]:
            print(report, "after:", [str(each)[:70] for each in monkey.history], flush=True)
        faults[report] += 1

    with tempfile.TemporaryDirectory() as home, tempfile.TemporaryDirectory() as files:
        os.environ["ALG_DESKTOP_HOME"] = home
        window = MainWindow(ProgressStore(paths.home()), load_course(options.course))
        window.show()
        window.activateWindow()
        monkey = Monkey(Driver(window), options.seed, Path(files))
        sys.excepthook = lambda *error: fault("".join(traceback.format_exception(*error, limit=-6)))
        warnings.simplefilter("error", RuntimeWarning)
        qInstallMessageHandler(
            lambda _kind, _where, text: "plugin does not support" in text or fault(text)
        )
        monkey.run(options.actions)
        dispose(window)
    qInstallMessageHandler(None)
    print(f"{options.actions} actions, {faults.total()} faults, unnamed: {sorted(monkey.unnamed)}")
    return int(bool(faults or monkey.unnamed))


if __name__ == "__main__":
    sys.exit(main())
