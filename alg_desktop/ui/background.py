"""Slow work off the UI thread, with its result delivered back on it."""

import threading
import time
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from alg_desktop.errors import InputError

Result = TypeVar("Result")
_POLL_MS = 10


class Job(QObject):
    """A timer polls the worker, which touches no Qt object. So its owner may go at any time."""

    progressed = Signal(object, object)  # done, total

    def __init__(
        self,
        owner: QObject,
        work: Callable[["Job"], Any],
        on_done: Callable[[Any], object],
        on_error: Callable[[InputError], object] | None,
    ) -> None:
        super().__init__(owner)
        self._on_done, self._on_error = on_done, on_error
        self._result: Any = None
        self._error: Exception | None = None
        self._progress: tuple[float, float] | None = None
        self._cancelled = threading.Event()
        self.running, self._polled_at = True, time.monotonic()
        cancelled = self._cancelled
        self.destroyed.connect(lambda: cancelled.set())
        self._thread = threading.Thread(target=self._run, args=(work,), daemon=True)
        self._thread.start()
        self._poll = QTimer(self, interval=_POLL_MS)
        self._poll.timeout.connect(self._deliver)
        self._poll.start()

    def cancel(self) -> None:
        """Ask the work to stop. Neither callback will be called."""
        self._cancelled.set()

    def cancelled(self) -> bool:
        return self._cancelled.is_set()

    def wait(self, seconds: float) -> None:
        self._thread.join(seconds)

    def report(self, done: float, total: float) -> None:
        """For the worker: becomes `progressed` on the UI thread."""
        self._progress = (done, total)

    def give_way(self) -> None:
        """For work that can wait: pause while the UI thread is too busy to poll."""
        while time.monotonic() - self._polled_at > 2 * _POLL_MS / 1000 and not self.cancelled():
            time.sleep(_POLL_MS / 1000)

    def _run(self, work: Callable[["Job"], Any]) -> None:
        try:
            self._result = work(self)
        except Exception as error:
            self._error = error

    def _deliver(self) -> None:
        self._polled_at = time.monotonic()
        if self._progress is not None and not self.cancelled():
            progress, self._progress = self._progress, None
            self.progressed.emit(*progress)
        if self._thread.is_alive():
            return
        self._poll.stop()
        self.running = False
        self.deleteLater()
        if self.cancelled():
            return
        if self._error is None:
            self._on_done(self._result)
        elif isinstance(self._error, InputError) and self._on_error is not None:
            self._on_error(self._error)
        else:
            raise self._error


def finish_jobs(owner: QObject, patience: float = 1) -> None:
    """Cancel the jobs under `owner` and give them a moment to end their child processes."""
    jobs = owner.findChildren(Job)
    for job in jobs:
        job.cancel()
    for job in jobs:
        job.wait(patience)


class IdleWork(QTimer):
    """Works through an iterator on the UI thread, an item at a time between events."""

    def __init__(self, owner: QObject) -> None:
        super().__init__(owner, interval=5)
        self._steps: Iterator[object] = iter(())
        self.timeout.connect(self._advance)

    def work_through(self, steps: Iterator[object]) -> None:
        self._steps = steps
        self.start()

    def _advance(self) -> None:
        if next(self._steps, self) is self:
            self.stop()


def in_background(
    owner: QObject,
    work: Callable[[Job], Result],
    on_done: Callable[[Result], object],
    on_error: Callable[[InputError], object] | None = None,
) -> Job:
    """Run `work(job)` in a thread. It is cancelled when `owner` is destroyed."""
    return Job(owner, work, on_done, on_error)


class Worker:
    """Runs one piece of work at a time off the window's thread. A newer one cancels the older."""

    def __init__(self, owner: QObject) -> None:
        self._owner = owner
        self._job: Job | None = None

    @property
    def busy(self) -> bool:
        """False again by the time that a callback runs."""
        return self._job is not None

    def start(
        self,
        work: Callable[[Job], Result],
        on_done: Callable[[Result], object],
        on_error: Callable[[InputError], object] | None = None,
    ) -> Job:
        def done(result: Result) -> None:
            self._job = None
            on_done(result)

        def failed(error: InputError) -> None:
            self._job = None
            if on_error is None:
                raise error
            on_error(error)

        self.cancel()
        self._job = Job(self._owner, work, done, failed)
        return self._job

    def cancel(self) -> None:
        if self._job is not None:
            self._job.cancel()
            self._job = None
