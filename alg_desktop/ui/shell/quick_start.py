"""Everything that is done only to make the window start, and answer, sooner.

The map paints before NumPy, pyqtgraph, ziamath or markdown-it is imported, and this module loads
them afterwards. That is why most imports here are inside functions.
"""

import gc
import linecache
import sys
from collections.abc import Iterator
from importlib import import_module
from typing import TYPE_CHECKING

from alg_desktop import paths

if TYPE_CHECKING:
    from PySide6.QtWidgets import QWidget

    from alg_desktop.course.readers import LoadedCourse

_WARM_UP_DELAY_MS = 300


def before_qt() -> None:
    # Start-up makes many objects and little garbage. `after_showing` turns collection back on.
    gc.disable()
    # Once PySide is loaded, it reads the source of each module that is imported. These go first.
    import alg_desktop.course.graph.layout
    import alg_desktop.course.pictures
    import alg_desktop.course.search
    import alg_desktop.tutor.standing  # noqa: F401


def builtin_course() -> "LoadedCourse":
    from alg_desktop.course.readers.cached_course import load_cached

    # Reading the course's files at each launch takes start-up past its target.
    return load_cached(paths.builtin_course(), paths.home() / "cache" / "built-in-course")


def tune_interpreter() -> None:
    # Every paint calls into Python, and would otherwise wait 5 ms for a busy worker each time.
    sys.setswitchinterval(0.0005)
    # A full collection stops the window, and by default a large course sets off one after another.
    gc.set_threshold(5000, 10, 20)


def after_showing(window: "QWidget") -> None:
    gc.freeze()
    gc.enable()
    _warm_up_later(window)


def _warm_up_later(window: "QWidget") -> None:
    from PySide6.QtCore import QTimer

    QTimer.singleShot(_WARM_UP_DELAY_MS, window, lambda: warm_up(window))


def warm_up(window: "QWidget") -> None:
    """Load what start-up left out while the learner reads the map, so no first visit stalls."""
    from alg_desktop.ui.background import IdleWork, Job, in_background

    if any(job.running for job in window.findChildren(Job)):
        # What the learner is waiting for, such as a model's first pass, goes first.
        _warm_up_later(window)
        return
    in_background(
        window,
        lambda _job: list(_forgetting_sources(_load_without_qt())),
        lambda _result: IdleWork(window).work_through(_forgetting_sources(_load_with_qt())),
    )


def _forgetting_sources(steps: Iterator[object]) -> Iterator[None]:
    """PySide reads the source of each module that is imported, and Python would keep all 27 MB."""
    for _ in steps:
        linecache.clearcache()
        yield


def _load_without_qt() -> Iterator[object]:
    from alg_desktop.course.model import Figure
    from alg_desktop.course.text import tokens
    from alg_desktop.course.text.code_colours import coloured_runs

    # pydantic, the parser, the typesetter and the lexer each build their tables on first use.
    yield Figure(kind="").model_dump_json()
    yield from tokens.prepared("$x$")
    yield from coloured_runs("x")
    yield import_module("numpy")
    for name in ("kinds", "authored.asking"):
        yield import_module(f"alg_desktop.practice.{name}")
    from alg_desktop.figures import figure_kinds, starter

    yield figure_kinds()
    yield starter.read(starter.STORY).trace  # The first lesson opens on this model.


def _load_with_qt() -> Iterator[object]:
    """Qt's classes must be made on the window's thread, so these take turns with its events."""
    yield import_module("pyqtgraph")
    from alg_desktop.ui.shell.navigation import SCREENS

    for destination in SCREENS:
        yield destination.load_class()
    for first_view in ("lesson.question_card", "lab.follow.view"):
        yield import_module(f"alg_desktop.ui.screens.{first_view}")
    from alg_desktop.ui.plots.palette import colour_scale

    for signed in (True, False):
        yield colour_scale(signed)
    # Without the freeze, each full collection would walk all these modules, in mid-click.
    gc.collect()
    gc.freeze()
