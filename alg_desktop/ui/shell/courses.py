"""Opening courses, remembering recent ones, and reloading a folder as its author saves it."""

import os
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

from PySide6.QtCore import QFileSystemWatcher, QObject, QTimer, Signal

from alg_desktop import paths
from alg_desktop.course import pictures
from alg_desktop.course.problems import CourseError, Problem
from alg_desktop.course.readers import LoadedCourse, load_course
from alg_desktop.errors import InputError
from alg_desktop.progress.store import ProgressStore
from alg_desktop.ui.background import IdleWork, Job, Worker

_MAX_RECENT = 8
_MAX_WATCHED, _WATCH_BATCH = 6000, 200
_COURSE_FILES = (".md", ".markdown", ".toml", ".txt", *pictures.SUFFIXES)
_SETTLE_MS = 250  # An editor saves in several steps.
_CHECK_AFTER_MS = 250  # Verifying shares the interpreter, so the map is arranged and painted first.


class Courses(QObject):
    opened = Signal()
    refused = Signal(str)
    busy = Signal(str)  # what is being read, or "" when it is over
    problems_found = Signal(object, bool)  # the problems; whether they stopped a reload

    def __init__(self, store: ProgressStore, loaded: LoadedCourse, parent: QObject) -> None:
        super().__init__(parent)
        self._store = store
        self._reading, self._checking = Worker(self), Worker(self)
        self._watcher, self._watching = QFileSystemWatcher(self), IdleWork(self)
        self._settle = QTimer(self, singleShot=True, interval=_SETTLE_MS)
        self._watcher.fileChanged.connect(lambda: self._settle.start())
        self._watcher.directoryChanged.connect(lambda: self._settle.start())
        self._settle.timeout.connect(self._reload)
        self._check_soon = QTimer(self, singleShot=True, interval=_CHECK_AFTER_MS)
        self._check_soon.timeout.connect(self._check)
        self._adopt(loaded)
        self._check_soon.start()

    @property
    def recent(self) -> list[Path]:
        return [Path(each) for each in self._store.setting("recent-courses", [])]

    def open(self, path: Path) -> None:
        """Read in the background. If the course is refused, the open one stays."""
        self._cancel_reading()
        self.busy.emit(f"Reading {path.name}…")
        self._reading.start(lambda _: load_course(path), self._show, self._refuse)

    def _cancel_reading(self) -> None:
        self._settle.stop()
        if self._reading.busy:
            self._reading.cancel()
            self.busy.emit("")

    def _show(self, loaded: LoadedCourse) -> None:
        self.busy.emit("")
        # New screens would drop a half-typed answer, so an unchanged course keeps its own.
        unchanged = replace(loaded, path=loaded.path.resolve()) == replace(
            self.loaded, path=self.loaded.path.resolve()
        )
        self._adopt(loaded)
        if not unchanged:
            self.opened.emit()
        self._check_soon.start()

    def _refuse(self, error: InputError) -> None:
        self.busy.emit("")
        self.refused.emit(str(error))

    def _adopt(self, loaded: LoadedCourse) -> None:
        self.loaded = loaded
        self._watch()
        self._checking.cancel()
        if (path := loaded.path.resolve()) != paths.builtin_course():
            others = [each for each in self.recent if each != path]
            self._store.set_setting("recent-courses", list(map(str, [path, *others][:_MAX_RECENT])))

    def _check(self) -> None:
        loaded = self.loaded
        if loaded.path.resolve() == paths.builtin_course():
            return  # The project's tests check it.
        self._checking.start(
            lambda job: _problems(loaded, job),
            lambda problems: self.problems_found.emit(problems, False),
        )

    def _watch(self) -> None:
        # Saving by rename drops a file from the watch, so this runs again after every change.
        batches = self._watching_afresh(self.loaded.path.resolve())
        next(batches, None)
        self._watching.work_through(batches)

    def _watching_afresh(self, folder: Path) -> Iterator[None]:
        """A batch at a time, since thousands of files at once would stop the window."""
        before = {*self._watcher.files(), *self._watcher.directories()}
        wanted = islice(_paths_to_watch(folder), _MAX_WATCHED)
        while batch := list(islice(wanted, _WATCH_BATCH)):
            if renewed := before.intersection(batch):
                self._watcher.removePaths(list(renewed))
            self._watcher.addPaths(batch)
            before -= renewed
            yield
        unwanted = iter(before)
        while batch := list(islice(unwanted, _WATCH_BATCH)):
            self._watcher.removePaths(batch)
            yield

    def _reload(self) -> None:
        self._cancel_reading()
        self._watch()
        path = self.loaded.path
        self._reading.start(lambda _: load_course(path), self._show, self._keep_last_good)

    def _keep_last_good(self, error: InputError) -> None:
        self._check_soon.stop()
        self._checking.cancel()
        problems = error.problems if isinstance(error, CourseError) else (Problem(str(error)),)
        self.problems_found.emit(problems, True)


def _paths_to_watch(course_folder: Path) -> Iterator[str]:
    for folder, inner, names in os.walk(course_folder):
        inner[:] = [name for name in inner if not name.startswith(".")]
        yield folder
        yield from (f"{folder}/{name}" for name in names if name.lower().endswith(_COURSE_FILES))


def _problems(loaded: LoadedCourse, job: Job) -> tuple[Problem, ...]:
    from alg_desktop.audit import audit_course

    def between_concepts(_done: int, _total: int) -> None:
        job.give_way()
        if job.cancelled():
            raise InputError("The check was cancelled.")

    return audit_course(loaded, progress=between_concepts).problems
