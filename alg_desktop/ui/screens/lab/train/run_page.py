"""One run, live or replayed, and perhaps another beside it."""

import math
from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QProgressBar

from alg_desktop.interpret.links import LabLink
from alg_desktop.lab.verdict import RunVerdict, is_unchanged, verdicts
from alg_desktop.training.kept.frames import Frame
from alg_desktop.training.kept.shelf import KeptRun
from alg_desktop.tutor.mastery import BUILD_A_GPT, is_gpt_gate_left
from alg_desktop.tutor.own_run import judge
from alg_desktop.ui.context import Context
from alg_desktop.ui.plots.curve import Curve, Series
from alg_desktop.ui.screens.lab.train.child import Child
from alg_desktop.ui.screens.lab.train.close_up import CloseUp
from alg_desktop.ui.screens.lab.train.head_strip import HeadStrip
from alg_desktop.ui.screens.lab.train.page import Action, TrainPage
from alg_desktop.ui.screens.lab.train.replay_bar import ReplayBar
from alg_desktop.ui.widgets.basics import Disclosure, Notice, button, label, named
from alg_desktop.ui.widgets.dialogs import ask, tell
from alg_desktop.ui.widgets.layouts import clear, column, holding, row

_HEADROOM = 2  # The curve stops at this many times the first loss, or a blow-up would flatten it.


class RunPage(TrainPage):
    resumed = Signal()
    experiment_wanted = Signal(object)  # the run to change
    new_wanted = Signal()

    run: KeptRun

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self.other: KeptRun | None = None
        self._child: Child | None = None
        self._drawn: object = None
        self._said: list[RunVerdict] = []
        self._verdicts = column(spacing=6)
        self._notes = label(role="small", tone="muted")
        self._code = Disclosure("What runs your code", self._notes)
        self._curve = Curve("Loss", note="surprise at the next token, in nats, by step", height=200)
        self._heads, self._close_up = HeadStrip(), CloseUp()
        self._heads.changed.connect(self._look_at_head)
        self._close_up.switch.changed.connect(self._show_head)
        self._status = label(role="small", tone="muted")
        self._progress = named(QProgressBar(textVisible=False), "Training")
        self._replay = ReplayBar()
        self._replay.moved.connect(self._draw)
        self._live = holding(column(self._status, self._progress, spacing=4))
        self._stop = button("Stop", lambda: self._child.stop() if self._child else None)
        self._experiment = button("Try an experiment", self._ask_for_experiment)
        to_gate = partial(context.practice_requested.emit, BUILD_A_GPT)
        self._to_gate = button("Finish Build a GPT", to_gate)
        moves = self._stop, self._experiment, self._to_gate
        self.foot = holding(row((self._live, 1), (self._replay, 1), *moves, spacing=12))
        pictures = row((column((self._curve, 1), self._heads), 3), (self._close_up, 2), spacing=24)
        self.setLayout(column(self._verdicts, self._code, (pictures, 1), spacing=10))

    def action(self) -> Action:
        run, child = self.run, self._child
        if child is not None:
            toggle = None if child.is_stopping else lambda: child.set_paused(not child.is_paused)
            return Action("Resume" if child.is_paused else "Pause", toggle)
        if not run.has_ended:
            return Action("Resume", self.resumed.emit)
        if self.other and is_unchanged(run, self.other):
            return Action("Another experiment", lambda: self.experiment_wanted.emit(self.other))
        if run.is_finished and not run.plan.experiment:
            return Action("Write with it", self._open_in_lab)
        return Action("Start again", self.new_wanted.emit)

    def show_run(self, run: KeptRun, other: KeptRun | None, child: Child | None) -> None:
        """`child` is the process that is training it, if any."""
        self.run, self.other, self._child, self.title = run, other, child, run.title
        self._replay.set_steps([frame.step for frame in run.frames])
        self._say(verdicts(run, other))
        notes = run.heading.notes if run.heading else []
        self._notes.setText("\n".join(notes))
        self._code.setVisible(bool(notes))
        self._show_progress()
        self._draw()
        self.changed.emit()

    def _show_progress(self) -> None:
        run, child, steps = self.run, self._child, self.run.plan.recipe.steps
        step = child.step if child else run.record.step if run.record else 0
        status = f"Step {step:,} of {steps:,}. It goes on while you use other screens."
        if child is None:
            status = "It has not started yet."
        elif child.is_stopping:
            status = "Saving…"
        elif child.is_paused:
            status = f"Paused at step {step:,} of {steps:,}."
        elif not child.is_ready:
            status = "Reading the text…"
        elif step == steps:
            status = "Scoring the held-out text…"
        self._status.setText(status)
        self._progress.setRange(0, steps)
        self._progress.setValue(step)
        can_replay = child is None and bool(run.frames)
        self._live.setVisible(not can_replay)
        self._replay.setVisible(can_replay)
        self._stop.setVisible(child is not None)
        is_ordinary = not (run.plan.experiment or run.plan.own_code)
        self._experiment.setVisible(child is None and run.is_finished and is_ordinary)
        counts = child is None and judge(run).passed
        self._to_gate.setVisible(counts and is_gpt_gate_left(self._context.tutor))

    def _say(self, found: list[RunVerdict]) -> None:
        if self._child is None and self.run.record and not self.run.has_ended:
            step, steps = self.run.record.step, self.run.plan.recipe.steps
            found = [
                RunVerdict(f"Stopped at step {step:,} of {steps:,}, and saved.", "accent"),
                *found,
            ]
        if found == self._said:
            return
        self._said = found
        clear(self._verdicts)
        for words, tone, lesson, why in found:
            links, concept = [], self._context.course.concepts_by_id.get(lesson)
            visit = partial(self._context.lesson_requested.emit, lesson, "")
            if why:
                explain = partial(self._explain, why, visit if concept else None)
                links = [button("Why?", explain, "link")]
            elif concept:
                links = [button(f"Lesson: {concept.title}", visit, "link")]
            self._verdicts.addWidget(Notice(words, tone, *links))

    def _explain(self, why: str, visit_lesson: Callable[[], object] | None) -> None:
        if visit_lesson is None:  # Another course is open.
            tell(self, self.run.plan.title, why)
        else:
            ask(self, self.run.plan.title, why, "Open the lesson", visit_lesson)

    def _draw(self) -> None:
        run, other, step = self.run, self.other, self._replay.slider.value
        shown = [each for each in run.frames if each.step <= step] or run.frames[:1]
        if (now := (id(run), id(other), run.folder, len(shown))) == self._drawn:
            return
        self._drawn, frame = now, shown[-1] if shown else None
        series = [
            _series("Training", shown, "training_loss", "value"),
            _series("Held-out", shown, "held_out_estimate", "accent"),
        ]
        other_name, beside = "", None
        if other is not None:
            other_name = "Unchanged" if is_unchanged(run, other) else other.title
            series.append(_series(other_name, other.frames, "held_out_estimate", "query"))
            is_over = run.has_ended and len(shown) == len(run.frames)
            so_far = [each for each in other.frames if is_over or each.step <= step]
            beside = next(reversed(so_far or other.frames[:1]), None)
        if run.record is not None:
            series.append(Series("Bigram", [run.record.bigram_loss], "muted", is_level=True))
        self._curve.least_steps = max(each.plan.recipe.steps for each in (run, other) if each) + 1
        self._curve.ceiling = _HEADROOM * shown[0].training_loss if shown else math.inf
        self._curve.set_series(*series)
        self._close_up.show_frame(run.heading, frame, other_name, beside)
        self._heads.set_blank(frame is None)
        if frame and run.heading:
            self._heads.show_maps(frame.maps(), run.heading.ids)
            self._heads.set_caption(note=f"on “{' '.join(''.join(run.heading.tokens).split())}”")
            self._show_head()
        else:
            self._heads.set_caption(note="")

    def _show_head(self) -> None:
        heads = self._heads
        if self.run.heading and heads.maps.size:
            if heads.chosen is None and self._close_up.switch.current() == "looks":
                heads.mark(heads.most_telling())
            head = heads.chosen or (0, 0)
            title = f"Layer {head[0]}, head {head[1]}"
            self._close_up.show_map(title, heads.maps[head], self.run.heading)

    def _look_at_head(self) -> None:
        self._close_up.turn_to("looks")
        self._show_head()

    def _ask_for_experiment(self) -> None:
        self.experiment_wanted.emit(self.run)

    def _open_in_lab(self) -> None:
        beginning = self.run.heading.beginning if self.run.heading else ""
        self._context.lab_requested.emit(LabLink("write", beginning, str(self.run.folder)))


def _series(name: str, frames: Sequence[Frame], loss: str, tone: str) -> Series:
    return Series(name, [getattr(f, loss) for f in frames], tone, [f.step for f in frames])
