"""The longest that the window goes without answering on large inputs, and refusal times.

A timer beats every 5 ms. A stall is the longest gap between beats, from an action until two
seconds later, so it includes the layout, painting and idle work that follow the action.
"""

import argparse
import json
import os
import tempfile
import time
from contextlib import contextmanager
from itertools import cycle, pairwise
from pathlib import Path

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from alg_desktop import paths
from alg_desktop.attention import Scene
from alg_desktop.commands.matrix_arguments import read_q_k_v
from alg_desktop.course.readers import load_course
from alg_desktop.errors import InputError
from alg_desktop.progress import notebook
from alg_desktop.progress.records import CourseRecords
from alg_desktop.progress.store import ProgressStore
from alg_desktop.scenes.scene_file import read_scene
from alg_desktop.tutor.mastery import gate_exercise
from alg_desktop.ui.background import Job
from alg_desktop.ui.shell import quick_start
from alg_desktop.ui.shell.app import dispose
from alg_desktop.ui.shell.navigation import SCREENS
from alg_desktop.ui.shell.startup import create_application
from alg_desktop.ui.shell.window import MainWindow
from alg_desktop.ui.widgets.basics import Segmented
from tests.bench.synthetic import write_course
from tests.bench.visit import pause
from tests.bench.xvfb import xvfb
from tests.e2e.driver import Driver

STALL_TARGET_MS, REFUSAL_TARGET_MS = 250, 1000
WATCH_MS = 2000
CONCEPTS, NOTES, ATTEMPTS, TOKENS, HEADS, ROWS = 4800, 300, 100_000, 1024, 16, 3_000_000


def stall_ms(act, *arguments):
    heartbeat, beats = QTimer(interval=5), [time.perf_counter()]
    heartbeat.timeout.connect(lambda: beats.append(time.perf_counter()))
    heartbeat.start()
    act(*arguments)
    pause(WATCH_MS)
    heartbeat.stop()
    return round(max(b - a for a, b in pairwise([*beats, time.perf_counter()])) * 1000)


@contextmanager
def opened(store, loaded):
    """The window after its warm-up, as a learner who has looked at the map finds it."""
    window = MainWindow(store, loaded)
    window.resize(1280, 800)
    window.show()
    driver = Driver(window)
    quick_start.after_showing(window)
    driver.wait_until(lambda: not any(t.running for t in window.findChildren(Job)), "it is idle")
    pause(WATCH_MS)
    try:
        yield driver
    finally:
        dispose(window)


def notes(scratch):
    store, loaded = ProgressStore(scratch / "notes"), load_course(paths.builtin_course())
    records, concepts = CourseRecords(store, loaded.course.id), loaded.course.concepts
    for number in range(NOTES):
        text = f"Takeaway {number}. " + "The weights of each row add up to one. " * 5
        records.add_note(concepts[number % len(concepts)].id, notebook.TAKEAWAY, text, time.time())
    with opened(store, loaded) as driver:
        yield "the notebook", stall_ms(driver.choose, "Notebook")


def attempts(scratch):
    store, loaded = ProgressStore(scratch / "attempts"), load_course(paths.builtin_course())
    course, now = loaded.course, time.time()
    insert = (
        "INSERT INTO attempts (course, concept, kind, seed, mode, outcome, slips, at) "
        "VALUES (?, ?, ?, ?, 'practice', ?, ?, ?)"
    )
    gates = cycle([(each.id, gate_exercise(course, each.id).kind) for each in course.concepts])
    endings = cycle(
        [("clean", "[]"), ("solved", "[]"), ("missed", '["keys-blended"]')] * 2 + [("shown", "[]")]
    )
    store.write(
        *(
            (insert, (course.id, *next(gates), seed, *next(endings), now - 60 * (ATTEMPTS - seed)))
            for seed in range(ATTEMPTS)
        )
    )
    with opened(store, loaded) as driver:
        yield "Practice", stall_ms(driver.click, "Practice")
        yield "Progress", stall_ms(driver.choose, "My progress")
        yield "an exercise", stall_ms(driver.context.practice_requested.emit, "softmax")


def concepts(scratch):
    loaded = load_course(write_course(scratch / "course", CONCEPTS))
    with opened(ProgressStore(scratch / "concepts"), loaded) as driver:
        yield "Map: a chapter", stall_ms(driver.click, "Chapter 2:")
        yield "Map: Destinations", stall_ms(driver.click, "Destinations")
        driver.click("Back to the map")
        yield "Map: Outline", stall_ms(driver.click, "Outline")
        yield "Map: a search", stall_ms(driver.type_into, "Search concepts", "k")
        for screen in SCREENS[1:]:
            yield screen.title, stall_ms(driver.click, screen.title)
            if screen.title in ("Practice", "Reference"):
                for title in [tab.text() for tab in driver.find(Segmented).buttons.values()][1:]:
                    yield f"{screen.title}: {title}", stall_ms(driver.click, title)
        last = loaded.course.concepts[-1].id
        yield "the last lesson", stall_ms(driver.context.lesson_requested.emit, last, "")


def heads(scratch):
    generator = np.random.default_rng(0)
    w_q, w_k, w_v = generator.normal(size=(3, 64, 64)) / 8
    scene = Scene(x=generator.normal(size=(TOKENS, 64)), w_q=w_q, w_k=w_k, w_v=w_v, heads=HEADS)
    with opened(ProgressStore(scratch / "heads"), load_course(paths.builtin_course())) as driver:
        driver.click("Workbench")
        yield "opening", stall_ms(driver.context.scene_requested.emit, scene)
        driver.wait_until(lambda: driver.find_all(QWidget, "Heads"), "the scene shows")
        yield "Self-attention", stall_ms(driver.open_view, "Self-attention")
        driver.find(QWidget, "X").setFocus()
        yield "an edit", stall_ms(driver.press, "Alt+Up")
        yield "the next stage", stall_ms(driver.click, "Next stage")
        yield "zooming", stall_ms(driver.click, "Zoom in")
        yield "all stages", stall_ms(driver.click, "All stages")
        yield "Backward", stall_ms(driver.open_view, "Backward")
        yield "Undo", stall_ms(driver.click, "Undo")


def refusal_ms(read, path):
    started = time.perf_counter()
    try:
        read(path)
    except InputError as error:
        assert "limit" in str(error) or "at most" in str(error), error
        return round((time.perf_counter() - started) * 1000)
    raise AssertionError(f"{path.name} was not refused.")


def rows(scratch):
    scene, table = scratch / "scene.json", scratch / "matrix.csv"
    scene.write_text(json.dumps({"q": [1], "k": [[1]] * ROWS, "v": [[1]]}, separators=(",", ":")))
    table.write_text("1,2\n" * ROWS)
    yield "a scene", refusal_ms(read_scene, scene)
    yield (
        "a CSV",
        refusal_ms(lambda path: read_q_k_v({"q": "1,2", "k": str(path), "v": "1"}), table),
    )


CASES = {
    "notes": (f"{NOTES} notes", notes, STALL_TARGET_MS),
    "attempts": (f"{ATTEMPTS:,} attempts", attempts, STALL_TARGET_MS),
    "concepts": (f"{CONCEPTS:,} concepts", concepts, STALL_TARGET_MS),
    "heads": (f"{TOKENS:,} tokens, {HEADS} heads", heads, STALL_TARGET_MS),
    "rows": (f"Refusing {ROWS:,} rows", rows, REFUSAL_TARGET_MS),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--json", action="store_true")
    parser.add_argument("--only", choices=CASES, nargs="+", default=list(CASES))
    options = parser.parse_args()
    with xvfb() as display, tempfile.TemporaryDirectory() as scratch:
        os.environ.update(display, ALG_DESKTOP_HOME=scratch)
        create_application()
        with opened(ProgressStore(Path(scratch)), load_course(paths.builtin_course())) as driver:
            ordinary_ms = max(stall_ms(driver.click, screen.title) for screen in SCREENS[1:])
        results = [
            {
                "case": title,
                "action": action,
                "ms": ms,
                "times_ordinary": round(ms / ordinary_ms, 1),
                "missed": ms >= target,
            }
            for title, measure, target in map(CASES.get, options.only)
            for action, ms in measure(Path(scratch))
        ]
    if options.json:
        print(json.dumps({"ordinary_ms": ordinary_ms, "rows": results}))
    else:
        print(f"The slowest first visit with the built-in course and no record: {ordinary_ms} ms")
        for each in results:
            line = "{case:<26}{action:<28}{ms:>6} ms{times_ordinary:>6} times".format(**each)
            print(line + "  MISSED" * each["missed"])
    return int(any(each["missed"] for each in results))


if __name__ == "__main__":
    raise SystemExit(main())
