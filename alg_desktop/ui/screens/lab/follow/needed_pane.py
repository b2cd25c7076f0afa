"""Who is needed? Each head switched off, or patched into a run on a second text."""

from collections.abc import Iterator

import numpy as np
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QLineEdit, QProgressBar

from alg_desktop.errors import InputError
from alg_desktop.interpret import findings
from alg_desktop.interpret.ranking import by_size
from alg_desktop.interpret.sweeps import Sweep, patch_each, require_pair, switch_off_each
from alg_desktop.interpret.target import Target
from alg_desktop.interpret.trace import trace
from alg_desktop.lab.prediction import Prediction
from alg_desktop.ui.background import Job, Worker
from alg_desktop.ui.screens.lab.follow.head_table import HeadTable
from alg_desktop.ui.screens.lab.follow.panes import QuestionPane
from alg_desktop.ui.screens.lab.session import Session
from alg_desktop.ui.widgets.basics import Notice, button, label, named
from alg_desktop.ui.widgets.layouts import holding, row


class NeededPane(QuestionPane):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.sweep: Sweep | None = None
        self._asked: tuple[Prediction, Target, str] | None = None
        self._points_out = False
        self._work = Worker(self)
        self.against = named(QLineEdit(maxLength=2**31 - 1), "A second text")
        self.against.setPlaceholderText("Or patch: a second text with one word changed")
        self.against.editingFinished.connect(self._take_second_text)
        self._notice = Notice()
        self._bar = named(QProgressBar(textVisible=False), "Heads tried")
        self._stop = button("Cancel", self._stop_or_restart, "link")
        self._progress = holding(row((self._bar, 1), self._stop))
        self._table = HeadTable("Each head's effect", session)
        self._chosen = label("", "small", "muted")
        plots = self.against, self._notice, self._progress, self._table, self._chosen
        self.arrange(findings.SWITCHING_OFF, ("patching",), *plots)

    def show_prediction(self, shown: Prediction, target: Target) -> None:
        # A second text counts only once it has been entered.
        before = self._asked[2] if self._asked else ""
        asked = shown, target, before if self.against.isModified() else self.against.text()
        if asked != self._asked:
            self._asked = asked
            self._start()
        else:
            self._draw()

    def point_out(self, shown: Prediction, target: Target) -> None:
        self._points_out = True

    def pause(self) -> None:
        """Give up a sweep that is running. It starts afresh when the pane is next filled."""
        if self._work.busy:
            self.forget()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():  # A minimised window goes on working.
            self.pause()

    def forget(self) -> None:
        self._work.cancel()
        self._asked = self.sweep = None

    def _take_second_text(self) -> None:
        self.against.setModified(False)
        if self._asked is not None and self.against.text() != self._asked[2]:
            self._points_out = True
            self.show_prediction(*self._asked[:2])

    def _start(self) -> None:
        assert self._asked is not None
        shown, target, second = self._asked
        first, so_far = shown.trace, list[Sweep]()

        def sweeps(job: Job) -> Iterator[Sweep]:
            if not second:
                return switch_off_each(first, target, job.cancelled)
            ids = first.model.encode(second)
            require_pair(first.model, first.run.ids, ids)
            other = trace(first.model, ids, first.run.off, job.cancelled)
            return patch_each(first, other, target, job.cancelled)

        def work(job: Job) -> Sweep:
            for sweep in sweeps(job):
                so_far[:] = [sweep]
                job.report(sweep.done, sweep.logits.size)
            return so_far[0]

        self.sweep = None
        self._notice.show_message("")
        self.describe(findings.PATCHING if second else findings.SWITCHING_OFF)
        job = self._work.start(work, self._finish, self._refuse)
        job.progressed.connect(lambda: self._fill_in(so_far[0]))
        self._draw()

    def _fill_in(self, sweep: Sweep) -> None:
        self.sweep = sweep
        self._draw()

    def _finish(self, sweep: Sweep) -> None:
        self._fill_in(sweep)
        if self._points_out:
            self._points_out = False
            assert self._asked is not None
            shown, _, second = self._asked
            # Patching pulls towards the first text's figure, and switching off towards 0.
            sign = (sweep.figure_in(shown.trace) if second else 0) - sweep.unchanged
            self.session.choose(*by_size(sign * sweep.effects)[0][0])

    def _stop_or_restart(self) -> None:
        if self._asked is None:
            return
        if self._work.busy:
            self._work.cancel()
            self._draw()
        else:
            self._start()

    def _refuse(self, error: InputError) -> None:
        self._notice.show_message(str(error), "warn")
        self._draw()

    def _draw(self) -> None:
        assert self._asked is not None
        (shown, target, second), sweep = self._asked, self.sweep
        is_running, is_refused = self._work.busy, bool(self._notice.text())
        shape = shown.maps.shape[:2]
        self._stop.setText("Cancel" if is_running else "Try every head again")
        self._bar.setRange(0, shape[0] * shape[1])
        self._bar.setValue(sweep.done if sweep else 0)
        is_whole = sweep is not None and sweep.finished
        self._progress.setVisible(
            not (is_whole or is_refused or (is_running and self.session.is_quick))
        )
        self._table.setVisible(not is_refused)
        self._table.set_caption(subject=f"The change in {findings.swept_name(shown.trace, target)}")
        self._table.fill(np.full(shape, np.nan) if sweep is None else sweep.effects)
        self._chosen.setText("")
        if sweep is None:
            self.tell("Trying each head in turn…" if is_running else "No head has been tried.")
            return
        tell = findings.patch_finding if second else findings.switch_off_finding
        self.tell(tell(shown.trace, sweep))
        if np.isfinite(sweep.effects[head := self.session.head]):
            change = (
                f"{'patched in' if second else 'off'}, {findings.move(shown.trace, sweep, head)}"
            )
            self._chosen.setText(f"With layer {head[0]}, head {head[1]} {change}.")
