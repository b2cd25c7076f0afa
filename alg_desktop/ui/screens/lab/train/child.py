"""The window's end of the child process that trains a kept run."""

import json
import subprocess
import threading
import time
from collections import deque
from contextlib import suppress
from typing import IO, Any

from PySide6.QtCore import QObject, Signal

from alg_desktop import paths
from alg_desktop.errors import InputError, refusals_as
from alg_desktop.training.kept.channel import PAUSE, RESUME
from alg_desktop.training.kept.frames import Frame
from alg_desktop.training.kept.shelf import KeptRun, read_run
from alg_desktop.ui.background import Job, in_background

_PATIENCE_SECONDS = 15  # after a stop; the child gives up by itself before this


class Child(QObject):
    """Fills `run` as reports arrive. Closing the window stops it as `stop` does."""

    changed = Signal()
    ended = Signal(str)  # the problem, if there was one

    def __init__(self, owner: QObject, run: KeptRun) -> None:
        super().__init__(owner)
        self.run, self.step = run, run.record.step if run.record else 0
        self.is_ready = self.is_paused = self.is_stopping = False
        self._problem = ""
        self._reports: deque[dict[str, Any]] = deque()
        self._orders: deque[bytes] = deque()
        with refusals_as("Training could not start"):
            self.process = subprocess.Popen(
                [*paths.own_command(), "--train-for-window", str(run.folder)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                start_new_session=True,  # Ctrl+C in a terminal is for the window, which stops it.
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        in_background(self, self._attend, self._end).progressed.connect(self._take_reports)

    def set_paused(self, paused: bool) -> None:
        self.is_paused = paused
        self._orders.append(PAUSE if paused else RESUME)
        self.changed.emit()

    def stop(self) -> None:
        self.is_stopping = True
        self.changed.emit()

    def _take_reports(self) -> None:
        while self._reports:
            report = self._reports.popleft()
            if "ready" in report:
                self.is_ready = True
                self._read_again()
            elif "frame" in report:
                frame = Frame(**report["frame"])
                if not self.run.frames or frame.step > self.run.frames[-1].step:
                    self.run.frames.append(frame)
                self.step = frame.step
            self.step = report.get("step", self.step)
            self._problem = report.get("problem", self._problem)
        self.changed.emit()

    def _read_again(self) -> None:
        try:
            self.run = read_run(self.run.folder)
        except InputError as error:
            self._problem = self._problem or str(error)

    def _end(self, status: int) -> None:
        self._take_reports()
        self._read_again()
        if status and not (self._problem or self.is_stopping):
            self._problem = (
                f"The training process ended early (status {status}), as it may when memory "
                "runs short."
            )
        self.ended.emit(self._problem.strip())

    def _attend(self, job: Job) -> int:
        """On a worker thread, until the child has ended. Returns its exit status."""
        process = self.process
        assert process.stdin is not None
        reader = threading.Thread(target=_read, args=(process.stdout, self._reports), daemon=True)
        reader.start()
        with suppress(OSError), process.stdin:  # A child that has ended takes no orders.
            while process.poll() is None and not (self.is_stopping or job.cancelled()):
                while self._orders:
                    process.stdin.write(self._orders.popleft())
                    process.stdin.flush()
                if self._reports:
                    job.report(0, 0)
                time.sleep(0.03)
        try:
            process.wait(_PATIENCE_SECONDS)
        except subprocess.TimeoutExpired:
            process.kill()
        reader.join(1)
        return process.wait()


def _read(stream: IO[bytes], reports: deque[dict[str, Any]]) -> None:
    with stream:
        for line in stream:
            with suppress(ValueError):  # A kill may cut the last line short.
                reports.append(json.loads(line))
