"""Read, verify, lay out and paint made-up courses of 40, 400 and 3,000 concepts.

`open_ms` runs from File > Open to the painted cards of every concept, with no cached layout.
A course with chapters opens on those, so their first paint is part of it.
`paint_all_ms` is a paint of the whole map on zooming out: its chapters again, if it has any.
`longest_stall_ms` is the longest that the window went without answering, until verifying ended.
"""

import argparse
import json
import os
import tempfile
import time
from itertools import pairwise
from pathlib import Path

from tests.bench.synthetic import write_course
from tests.bench.xvfb import xvfb

SIZES = (40, 400, 3000)


def timed(work):
    started = time.perf_counter()
    result = work()
    return result, round((time.perf_counter() - started) * 1000, 1)


def in_the_window(window, folder, course):
    from PySide6.QtCore import QEventLoop, QTimer

    from alg_desktop.course.graph.chapters import chapters
    from alg_desktop.progress.records import CourseRecords

    CourseRecords(window.store, course.id).set_setting("map-scope", "all")
    loop, heartbeat = QEventLoop(), QTimer(interval=5)
    beats, moments = [time.perf_counter()], {}

    def beat():
        if window.context.course.id == course.id and "painted" not in moments:
            screen = window.screens.currentWidget()
            if screen.overview.isVisible() and "opened" in moments:
                screen.overview.viewport().repaint()
                screen.select(screen.selected)  # The cards are laid out when first asked for.
            moments["opened"] = True  # The chapters get a turn to show, as they do for a learner.
            canvas = screen.canvas
            if canvas.isVisible() and canvas.drawing.cards:
                canvas.viewport().repaint()
                moments["painted"] = time.perf_counter()
        beats.append(time.perf_counter())
        if {"painted", "checked"} <= moments.keys():
            loop.quit()

    checked = window.courses.problems_found.connect(lambda: moments.update(checked=True))
    heartbeat.timeout.connect(beat)
    heartbeat.start()
    window.courses.open(folder)
    loop.exec()
    heartbeat.stop()
    window.courses.disconnect(checked)
    canvas = window.screens.currentWidget().canvas
    paint_ms = timed(canvas.viewport().repaint)[1]
    canvas.fit()
    whole = window.screens.currentWidget().overview if chapters(course) else canvas
    return {
        "paint_ms": paint_ms,
        "paint_all_ms": timed(whole.viewport().repaint)[1],
        "open_ms": round((moments["painted"] - beats[0]) * 1000, 1),
        "longest_stall_ms": round(max(b - a for a, b in pairwise(beats)) * 1000, 1),
    }


def measure(scratch):
    from alg_desktop import paths
    from alg_desktop.audit import audit_course
    from alg_desktop.course.graph.layout import lay_out
    from alg_desktop.course.readers import load_course
    from alg_desktop.progress.store import ProgressStore
    from alg_desktop.ui.shell.app import dispose
    from alg_desktop.ui.shell.startup import create_application
    from alg_desktop.ui.shell.window import MainWindow

    create_application()
    window = MainWindow(ProgressStore(paths.home()), load_course(paths.builtin_course()))
    window.show()
    # So that the smallest size does not pay for imports.
    audit_course(load_course(write_course(scratch / "first", 3)))

    def row(size):
        folder = write_course(scratch / str(size), size)
        loaded, read_ms = timed(lambda: load_course(folder))
        report, verify_ms = timed(lambda: audit_course(loaded))
        assert not report.problems
        layout_ms = timed(lambda: lay_out(loaded.course, loaded.course.concepts_by_id))[1]
        times = {"read_ms": read_ms, "verify_ms": verify_ms, "layout_ms": layout_ms}
        return {"concepts": size, **times, **in_the_window(window, folder, loaded.course)}

    rows = [row(size) for size in SIZES]
    dispose(window)
    return rows


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    with xvfb() as display, tempfile.TemporaryDirectory() as scratch:
        os.environ.update(display, ALG_DESKTOP_HOME=str(Path(scratch) / "home"))
        rows = measure(Path(scratch))
    if options.json:
        print(json.dumps({"rows": rows}))
    else:
        for cells in (rows[0].keys(), *(row.values() for row in rows)):
            print("".join(f"{cell:>18}" for cell in cells))


if __name__ == "__main__":
    main()
