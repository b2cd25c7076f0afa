"""The part of `bench start` that goes round the app: first visits, page turns and peak memory."""

import json
import resource
import statistics
import sys
import time

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from alg_desktop import paths
from alg_desktop.progress.store import ProgressStore
from alg_desktop.ui.selftest.driver import Driver
from alg_desktop.ui.shell.app import dispose
from alg_desktop.ui.shell.navigation import LESSON, PRACTICE, REFERENCE, SCREENS, WORKBENCH
from alg_desktop.ui.shell.quick_start import builtin_course, warm_up
from alg_desktop.ui.shell.startup import create_application
from alg_desktop.ui.shell.window import MainWindow
from alg_desktop.ui.widgets.basics import Segmented

READING_PAUSE_MS = 400  # far less than anyone spends on a step


def pause(milliseconds):
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


def painted_ms(act):
    """From the action until no layout is waiting and the window has been painted."""
    started = time.perf_counter()
    act()
    for _ in range(3):
        QApplication.sendPostedEvents()
    return round((time.perf_counter() - started) * 1000, 1)


def main():
    create_application()
    window = MainWindow(ProgressStore(paths.home()), builtin_course())
    window.resize(1280, 800)
    window.show()
    driver = Driver(window)
    warm_up(window)
    pause(3000)

    visits = {}
    for screen in SCREENS[1:]:
        visits[screen.name] = painted_ms(lambda screen=screen: window.screens.visit(screen))
        pause(READING_PAUSE_MS)
    for screen in (WORKBENCH, PRACTICE, REFERENCE):
        window.screens.visit(screen)
        driver.settle()
        for key in list(driver.find(Segmented).buttons)[1:]:
            tab = driver.find(Segmented).buttons[key]
            visits[f"{screen.name}: {key}"] = painted_ms(tab.click)
            pause(1000)

    turns, openings = [], []
    for concept_id in window.context.tutor.full_route():
        open_lesson = window.context.lesson_requested.emit
        openings.append(painted_ms(lambda: open_lesson(concept_id, "")))  # noqa: B023
        lesson = window.screens.visit(LESSON)
        while lesson.reading.step is not None:
            pause(READING_PAUSE_MS)
            turns.append(painted_ms(lambda: lesson.turn(1)))  # noqa: B023
        pause(READING_PAUSE_MS)

    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    result = {
        "rss_mb": round(peak / (1e6 if sys.platform == "darwin" else 1e6 / 1024), 1),
        "page_turn_ms": round(statistics.median(turns), 1),
        "page_turn_worst_ms": max(turns),
        "page_turns": len(turns),
        "lesson_open_ms": statistics.median(openings),
        "first_visit_ms": visits,
    }
    print(json.dumps(result))
    dispose(window)


if __name__ == "__main__":
    main()
