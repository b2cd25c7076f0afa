"""One scene being worked on: its history, its numbers, and what is selected or pinned."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal

from alg_desktop.attention import Scene, attend, backward
from alg_desktop.errors import InputError
from alg_desktop.nn.ops import Array
from alg_desktop.scenes import edits
from alg_desktop.scenes.arithmetic import Arithmetic, explain
from alg_desktop.scenes.history import History, State
from alg_desktop.scenes.spans import Span
from alg_desktop.scenes.stages import PER_HEAD, Cell, Stages, can_wait, upstream_of
from alg_desktop.ui.background import in_background

Change = Callable[[Scene], Scene]


@dataclass(frozen=True)
class Problem:
    message: str
    remedy: Change | None = None  # resizes the other inputs, after a paste that did not fit


class Workspace(QObject):
    changed = Signal()  # the numbers, the selection or the pin
    edited = Signal()  # the scene itself, or a gesture on it has ended
    status_changed = Signal()  # what stands round the plots: undo, the pin, the strip's words

    def __init__(self, parent: QObject, default: Scene, saved: Scene | None = None) -> None:
        super().__init__(parent)
        self.history = History(State(saved))
        self.default = default
        self.stages = Stages(saved or default)
        self.head = self.row = 0
        self.selection: Cell | None = None
        self.explanation: Arithmetic | None = None
        self.pinned: Stages | None = None
        self.shows_change = False  # plots show now less pinned
        self.point: tuple[Span, ...] = ()  # what the opened scene is, or is there to show
        self.problem: Problem | None = None
        self.busy = False  # A large scene's numbers are being worked out.
        self._gradients_tried: Stages | None = None
        self._status: object = None
        self._remedy: Change | None = None
        self._waiting: tuple[Change, Hashable] | None = None
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._apply_waiting)

    @property
    def scene(self) -> Scene:
        return self.stages.scene

    def is_ready(self, gradients: bool = False) -> bool:
        """Whether the computed numbers can be read without holding up the window."""
        stages = self.stages
        if not stages.has("trace"):
            return False
        if not gradients or stages.has("gradients") or stages is self._gradients_tried:
            return True
        return not can_wait(stages.scene)

    def prepare(self, gradients: bool) -> None:
        """Work the numbers out off the window's thread, and then emit `changed`.

        One scene is worked on at a time, so of the edits made meanwhile only the last is computed.
        """
        if self.busy:
            return
        stages = self.stages

        def work(_job: object) -> None:
            # Not by the cached properties, whose lock would hold up every other scene.
            if not stages.has("trace"):
                stages.trace = attend(stages.scene)
            if gradients:
                with suppress(InputError):  # The view that asks for them says why.
                    stages.gradients = backward(stages.trace, upstream_of(stages.scene))

        def finish(_result: None) -> None:
            self.busy, self._gradients_tried = False, stages if gradients else None
            self._explain()
            self._announce()

        self.busy = True
        in_background(self, work, finish)
        self._announce_status()

    def edit(self, scene: Scene, gesture: Hashable | None = None) -> None:
        """Raises `InputError`, and changes nothing, if the scene would overflow."""
        stages = Stages(scene)
        self.history.record(State(scene, self.history.state.opened), gesture)
        self.point = ()
        self._arrive(stages)

    def attempt(self, change: Change, gesture: Hashable | None = None) -> None:
        """Edit, or say why not."""
        self._apply_waiting()
        try:
            self.edit(change(self.scene), gesture)
        except InputError as error:
            self._announce()  # The control that asked goes back to what is true.
            self.report(str(error))
        else:
            self.report("")

    def attempt_soon(self, change: Change, gesture: Hashable) -> None:
        """For drags: of the moves that arrive together, only the last is computed."""
        if self._waiting is not None and self._waiting[1] != gesture:
            self._apply_waiting()
        self._waiting = (change, gesture)
        self._soon.start()

    def end_gesture(self) -> None:
        self._apply_waiting()
        if self.history.in_gesture:
            self.history.end_gesture()
            self.edited.emit()

    def set_matrix(self, name: str, matrix: Array, check: Callable[[Scene], None]) -> None:
        try:
            scene = edits.with_matrix(self.scene, name, matrix)
        except InputError:
            if name != "upstream":
                self._remedy = lambda scene: edits.with_room_for(scene, name, matrix)
            raise
        check(scene)
        self.edit(scene, ("typing", name))

    def open(self, scene: Scene, point: tuple[Span, ...] = (), row: int = 0) -> None:
        """Undoable, like any edit."""
        stages = Stages(scene)
        self.end_gesture()
        self.history.record(State(scene, scene))
        self.point, self.selection, self.head, self.row = point, None, 0, row
        self.report("")
        self._arrive(stages)

    def reset(self) -> None:
        self.end_gesture()
        opened = self.history.state.opened
        self.history.record(State(opened, opened))
        self._follow_history()

    def undo(self) -> None:
        self.end_gesture()
        if self.history.can_undo:
            self.history.undo()
            self._follow_history()

    def redo(self) -> None:
        if self.history.can_redo:
            self.history.redo()
            self._follow_history()

    def set_default(self, scene: Scene) -> None:
        """What shows for as long as the learner has made no scene of their own."""
        if scene is not self.default:
            self.default = scene
            if self.history.state.scene is None:
                self._arrive(Stages(scene))

    def select(self, cell: Cell | None) -> None:
        self.selection = cell
        if cell is not None and cell.stage in PER_HEAD:
            self.head = cell.head
        self._explain()
        self._announce()

    def look_at(self, *, head: int | None = None, row: int | None = None) -> None:
        self.head = self.head if head is None else head
        self.row = self.row if row is None else row
        self.select(None)

    def pin(self, pinned: bool) -> None:
        self.pinned = self.stages if pinned else None
        self.show_change(False)

    def show_change(self, shown: bool) -> None:
        self.shows_change = shown
        self._announce()

    def swap_with_pin(self) -> None:
        if self.pinned is not None:
            other, self.pinned = self.pinned, self.stages
            self.edit(other.scene)

    def pinned_matrix(self, stage: str, head: int = 0) -> Array | None:
        """None unless the pinned scene has this stage, in the same shape."""
        pinned = self.pinned
        if pinned is None or pinned.scene.heads != self.scene.heads:
            return None
        variable = stage.removeprefix("grad_").removesuffix("_placed")
        if variable.startswith(("x", "w_")) and variable not in pinned.scene.inputs:
            return None
        try:
            then = pinned.matrix(stage, head)
        except InputError:
            return None
        return then if then.shape == self.stages.matrix(stage, head).shape else None

    def shown_matrix(self, stage: str, head: int = 0) -> tuple[Array, bool]:
        """The numbers for a plot, and whether they are the change since the pin."""
        now = self.stages.matrix(stage, head)
        then = self.pinned_matrix(stage, head) if self.shows_change else None
        if then is None:
            return now, False
        with np.errstate(invalid="ignore", over="ignore"):
            change = now - then
        return np.where(np.isfinite(change), change, -np.inf), True

    def report(self, message: str) -> None:
        self.problem = Problem(message, self._remedy) if message else None
        self._remedy = None
        self._announce_status()

    def _announce(self) -> None:
        self.changed.emit()
        self._announce_status()

    def _announce_status(self) -> None:
        """Most edits change none of it. A selection's arithmetic and a pin follow every one."""
        history, is_marked = self.history, bool(self.selection or self.explanation or self.pinned)
        status = history.can_undo, history.can_redo, self.point, self.problem, self.busy, is_marked
        if is_marked or status != self._status:
            self._status = status
            self.status_changed.emit()

    def _apply_waiting(self) -> None:
        waiting, self._waiting = self._waiting, None
        if waiting is not None:
            self.attempt(*waiting)

    def _follow_history(self) -> None:
        self.point = ()
        self.report("")
        self._arrive(Stages(self.history.state.scene or self.default))

    def _arrive(self, stages: Stages) -> None:
        if self.selection is not None and _outline(stages.scene) != _outline(self.scene):
            self.selection = None
        self.stages = stages
        heads, queries = stages.scene.heads, stages.scene.query_count
        self.head, self.row = min(self.head, heads - 1), min(self.row, queries - 1)
        self._explain()
        self._announce()
        self.edited.emit()

    def _explain(self) -> None:
        if self.selection and not self.is_ready(self.selection.stage.startswith("grad_")):
            self.explanation = None
            return
        try:
            self.explanation = self.selection and explain(self.stages, self.selection)
        except InputError:  # A selected gradient has overflowed; its view says so.
            self.selection = self.explanation = None


def _outline(scene: Scene) -> object:
    return scene.heads, {name: matrix.shape for name, matrix in scene.inputs.items()}
