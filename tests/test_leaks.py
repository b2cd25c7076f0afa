import subprocess
import sys
import threading
from pathlib import Path

import pytest
from PySide6.QtWidgets import QLabel

from tests.leaks import Leaks

LEAKY_TESTS = """
import threading
from PySide6.QtWidgets import QLabel
KEPT = []
def test_widget(qapp):
    KEPT.append(QLabel())
def test_thread():
    threading.Thread(target=threading.Event().wait, name="forgotten", daemon=True).start()
def test_tidy(qtbot):
    KEPT.append(QLabel())
    qtbot.addWidget(KEPT[-1])
"""


@pytest.mark.slow
def test_a_widget_that_is_kept_is_named_and_one_that_is_deleted_is_not(qapp):
    leaks, kept, deleted = Leaks(), QLabel(), QLabel()
    kept.setAccessibleName("kept")
    deleted.deleteLater()
    assert leaks.widgets() == ["QLabel 'kept'"]
    assert leaks.widgets() == []


def test_a_thread_is_named_until_it_ends():
    leaks, stop = Leaks(), threading.Event()
    threading.Thread(target=stop.wait, name="waiting").start()
    assert leaks.threads(patience=0.01) == ["waiting"]
    stop.set()
    assert leaks.threads() == []


@pytest.mark.slow
def test_a_leak_fails_the_test_that_made_it(tmp_path):
    (tmp_path / "test_leaky.py").write_text(LEAKY_TESTS)
    command = [sys.executable, "-m", "pytest", "-p", "tests.conftest", "-q", str(tmp_path)]
    root = Path(__file__).parents[1]
    output = subprocess.run(command, cwd=root, capture_output=True, text=True).stdout
    assert "3 passed, 2 errors" in output
    assert "left behind: QLabel" in output and "left behind: forgotten" in output
