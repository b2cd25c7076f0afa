"""The progress bar of `train`. It goes to standard error, which leaves the output to the result."""

import shutil
import sys
import time
from contextlib import suppress

from alg_desktop.training.record import Record
from alg_desktop.training.run import Scoring, Stepped

_CELLS = 16
_REDRAW_SECONDS = 0.1


class ProgressBar:
    """Redrawn in place on a terminal; elsewhere a line for each tenth."""

    def __init__(self, record: Record) -> None:
        self._steps, self._first_step = record.recipe.steps, record.step
        self._point = record.history[-1] if record.history else None
        self._in_place = sys.stderr is not None and sys.stderr.isatty()
        self._began = time.monotonic()
        self._shown: int | None = None

    def close(self) -> None:
        if self._in_place and self._shown is not None:
            self._write("\n")

    def show(self, event: Stepped | Scoring) -> None:
        seconds = time.monotonic() - self._began
        if isinstance(event, Scoring):
            done, words = event.share_done, "scoring the held-out text"
            if not self._in_place:
                return
        else:
            self._point = event.point or self._point
            done, words = event.step / self._steps, self._words(event.step, seconds)
        moment = int(seconds / _REDRAW_SECONDS if self._in_place else done * 10)
        if moment == self._shown and done < 1:
            return
        self._shown = moment
        line = f"[{'#' * int(done * _CELLS):-<{_CELLS}}] {int(done * 100):3}%  {words}"
        room = shutil.get_terminal_size().columns - 1
        self._write(f"\r{line:<{room}.{room}}" if self._in_place else f"{line}\n")

    def _words(self, step: int, seconds: float) -> str:
        words = f"step {step:,}"
        if point := self._point:
            words += f"  loss {point.training_loss:.2f}, held out {point.held_out_estimate:.2f}"
        left = seconds / (step - self._first_step) * (self._steps - step)
        if seconds > 1 and left >= 1:
            words += f"  {left:.0f} s left" if left < 120 else f"  {left / 60:,.0f} min left"
        return words

    def _write(self, text: str) -> None:
        # A run is worth more than its bar, so it goes on when nobody is reading.
        if sys.stderr is not None:
            with suppress(OSError):
                print(text, end="", file=sys.stderr, flush=True)
