"""What the views share: plots and editors bound to the stages of a workspace."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLayout, QWidget

from alg_desktop.attention import Scene
from alg_desktop.nn.ops import Array
from alg_desktop.scenes import edits
from alg_desktop.scenes.shapes import axes_of, is_side_by_side, shape_of
from alg_desktop.scenes.spans import Span
from alg_desktop.scenes.stages import PER_HEAD, ZERO_WHERE_MASKED, Cell, Region, title, tone
from alg_desktop.ui.plots.bars import Bars
from alg_desktop.ui.plots.caption import Caption, axes_note
from alg_desktop.ui.plots.cells import Block
from alg_desktop.ui.plots.heatmap import Heatmap
from alg_desktop.ui.plots.matrix_editor import MatrixEditor
from alg_desktop.ui.plots.plot import Plot
from alg_desktop.ui.screens.workbench.controls import SceneControl
from alg_desktop.ui.screens.workbench.workspace import Workspace

Control = TypeVar("Control", bound=SceneControl)
Drawn = TypeVar("Drawn", bound=Plot)


def height_for(rows: int) -> int:
    """The least height at which a heatmap can number and name its rows, within reason."""
    return 60 + 17 * max(4, rows) if rows <= 8 else 190


@dataclass(eq=False)
class Binding:
    plot: Heatmap
    stage: str
    title: str
    one_head: bool  # whether it shows only one head's columns of a side-by-side stage
    head: int | None = None  # None follows the workspace
    place: tuple[int, range | None] = (0, None)  # the head and the columns that it now shows


class View(QWidget):
    """A subclass makes its widgets once, picks among them in `restructure`, and fills in `draw`.

    `restructure` runs only when shapes or options change, so a plain edit causes no layout pass.
    A hidden view does nothing until it is shown.
    """

    hint = "Select any computed number to see its arithmetic."
    equation: Sequence[Span] = (
        Span("output = softmax(mask("),
        Span("Q", "query", strong=True),
        Span(" "),
        Span("Kᵀ", "key", strong=True),
        Span(" × scale)) "),
        Span("V", "value", strong=True),
    )
    editable = True
    needs_gradients = False
    options: QLayout
    controls: QWidget | None = None  # The page keeps these in sight, under the view.
    outgrown = Signal(object)  # a scene that this view cannot show

    def __init__(self, workspace: Workspace, compact: bool = False) -> None:
        super().__init__()
        self.workspace, self.compact = workspace, compact
        self.bindings: dict[Heatmap, Binding] = {}
        self.editors: dict[str, MatrixEditor] = {}
        self.limits: dict[str, float | None] = {}  # the latest `colour_limits`
        self.redraws = 0
        self.unpictured: list[QWidget] = []  # what an exported picture leaves out
        self._controls: list[SceneControl] = []
        self._live: list[Binding] = []
        self._live_editors: dict[str, MatrixEditor] = {}
        self._structure: object = None
        self._was_marked = False
        self._drawn_shapes: object = None
        workspace.changed.connect(self.refresh)

    def restructure(self, scene: Scene) -> None:
        """Show the widgets that suit the scene's form."""

    def colour_limits(self) -> dict[str, float | None]:
        """For the stages that share a colour scale."""
        return {}

    def draw(self) -> None:
        """Fill the widgets that are not bound to a stage."""

    def check(self, scene: Scene) -> None:
        """Raise `InputError` to refuse a typed edit."""

    def accept(self, name: str, matrix: Array) -> None:
        self.workspace.set_matrix(name, matrix, self.check)

    def scene_to_copy(self) -> Scene:
        return self.workspace.scene

    def first_stop(self) -> QWidget | None:
        """Where the keyboard lands on arrival: the first input, else the first plot."""
        stops = (*self._live_editors.values(), *(each.plot for each in self._live))
        return next(iter(stops), None)

    def centrepiece(self) -> QWidget | None:
        """What must stay in sight when the controls take some of the room."""
        return self.first_stop()

    def row_names(self, stage: str) -> Sequence[str]:
        return self.workspace.stages.row_names(stage)

    def plot_of(self, stage: str) -> Heatmap | None:
        return next((each.plot for each in self._live if each.stage == stage), None)

    def heatmap(
        self,
        stage: str,
        name: str = "",
        *,
        one_head: bool = False,
        height: int = 158,
        decimals: int = 2,
        largest_cell: tuple[int, int] = (64, 36),
    ) -> Heatmap:
        plot = Heatmap(
            name or title(stage),
            axes=axes_of(stage),
            tone=tone(stage) or "ink",
            weights=stage == "weights",
            decimals=decimals,
            height=height,
            largest_cell=largest_cell,
        )
        binding = self.bindings[plot] = Binding(plot, stage, plot.caption.title, one_head)
        plot.selected.connect(lambda row, column: self._select(binding, row, column))
        return self.hidden(plot)

    def editor(self, name: str, caption: str = "", most_rows: int = 5) -> MatrixEditor:
        workspace = self.workspace
        note = "" if caption else axes_note(*axes_of(name))
        heading = Caption(caption or title(name), tone(name) or "ink", note=note)
        made = self.editors[name] = MatrixEditor(heading, partial(self.accept, name), most_rows)
        made.refused.connect(workspace.report)
        made.finished.connect(workspace.end_gesture)
        return self.hidden(made)

    def hidden(self, plot: Drawn) -> Drawn:
        """It belongs to the view, and waits out of sight until a grid places it."""
        plot.setParent(self)
        plot.hide()
        return plot

    def control(self, control: Control) -> Control:
        self._controls.append(control)
        return control

    def weight_bars(self, name: str, height: int) -> Bars:
        workspace, bars = self.workspace, Bars(name, height=height)
        bars.selected.connect(
            lambda key, _: workspace.select(Cell("weights", workspace.row, key, workspace.head))
        )
        return bars

    def fill_bars(self, bars: Bars, names: Sequence[str]) -> None:
        workspace = self.workspace
        head, row, cell = workspace.head, workspace.row, workspace.selection
        pinned = workspace.pinned_matrix("weights", head)
        weights = workspace.stages.trace.weights[head, row]
        allowed = workspace.stages.trace.allowed
        ticks = None if pinned is None else pinned[row]
        bars.set_values(weights, names, ticks, allowed=None if allowed is None else allowed[row])
        bars.set_selected((cell.column, 0) if cell and cell[:2] == ("weights", row) else None)

    def set_low(self, is_low: bool) -> None:
        """Whether the page is short of height. It scrolls a view that needs more."""

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def invalidate(self) -> None:
        self._structure = None
        self.refresh()

    def refresh(self) -> None:
        if not self.isVisible():
            return
        self.redraws += 1
        workspace, scene = self.workspace, self.workspace.scene
        shapes = {name: matrix.shape for name, matrix in scene.inputs.items()}
        options = (scene.heads, scene.positions, scene.residual, scene.causal, scene.scale)
        mask = None if scene.mask is None else edits.padding_of(scene)
        structure = (shapes, options, mask, scene.tokens, workspace.head)
        restructured = structure != self._structure
        if restructured:
            self._structure = structure
            self._restructure(scene)
        # Most edits happen with nothing selected or pinned, and then skip all the marking.
        marked = bool(workspace.selection or workspace.pinned)
        marking = marked or self._was_marked or restructured
        stages = workspace.stages
        for name, editor in self._live_editors.items():
            values = stages.matrix(name)
            if restructured or values is not editor.values:
                editor.set_values(values, self.row_names(name))
            if marking:
                editor.set_lit(self.lit_in(name))
                editor.set_pinned(workspace.pinned_matrix(name))
        ready = workspace.is_ready(self.needs_gradients)
        self._was_marked = marked if ready else marking
        if (shapes, scene.heads) != self._drawn_shapes:  # The old pictures are of another scene.
            self._drawn_shapes = (shapes, scene.heads) if ready else None
            for plot in self.findChildren(Plot):
                plot.set_blank(not ready and plot not in self.editors.values())
        if not ready:
            workspace.prepare(self.needs_gradients)
            return
        self.limits = self.colour_limits()
        for binding in self._live:
            self._fill(binding, marking)
        self.draw()

    def lit_in(self, stage: str, head: int = 0, columns: range | None = None) -> list[Block]:
        """The selected number's sources that lie in this stage, or in these of its columns."""
        if (explanation := self.workspace.explanation) is None:
            return []
        stage, start = self.workspace.stages.source(stage), columns.start if columns else 0

        def is_here(region: Region) -> bool:
            in_head = stage not in PER_HEAD or region.head == head
            in_columns = not columns or (region.left < columns.stop and region.right > start)
            return region.stage == stage and in_head and in_columns

        return [
            (each.top, each.left - start, each.bottom, each.right - start)
            for each in filter(is_here, explanation.sources)
        ]

    def _restructure(self, scene: Scene) -> None:
        for control in self._controls:
            control.show_scene(scene)
        self.restructure(scene)
        stages = self.workspace.stages
        self._live = [each for each in self.bindings.values() if each.plot.isVisibleTo(self)]
        self._live_editors = {n: e for n, e in self.editors.items() if e.isVisibleTo(self)}
        for each in self._live:
            each.place = self._place(each)
            columns = stages.key_names if each.stage in PER_HEAD else ()
            each.plot.set_labels(self.row_names(each.stage), columns)
            joined = not each.one_head and is_side_by_side(each.stage)
            each.plot.set_heads(scene.heads if joined else 1)
            each.plot.set_caption(shape=shape_of(each.stage, scene, each.one_head))
        for name, editor in self._live_editors.items():
            editor.set_caption(shape=shape_of(name, scene))

    def _place(self, binding: Binding) -> tuple[int, range | None]:
        workspace = self.workspace
        head = workspace.head if binding.head is None else binding.head
        sliced = binding.one_head and workspace.scene.heads > 1
        return head, workspace.stages.head_columns(binding.stage, head) if sliced else None

    def _fill(self, binding: Binding, marking: bool) -> None:
        workspace, plot, stage = self.workspace, binding.plot, binding.stage
        head, columns = binding.place
        values, is_change = workspace.shown_matrix(stage, head)
        if columns is not None:
            values = values[:, columns.start : columns.stop]
        if stage in ZERO_WHERE_MASKED:
            plot.set_allowed(None if is_change else workspace.stages.trace.allowed)
        plot.set_values(values, None if is_change else self.limits.get(stage))
        if marking:
            plot.is_change = is_change
            plot.set_weights(stage == "weights" and not is_change)
            plot.set_caption(title=f"Δ {binding.title}" if is_change else binding.title)
            plot.set_lit(self.lit_in(stage, head, columns))
            cell, start = workspace.selection, columns.start if columns else 0
            here = cell and cell.stage == stage and (stage not in PER_HEAD or cell.head == head)
            if cell and here and (columns is None or cell.column in columns):
                plot.set_selected((cell.row, cell.column - start))
            else:
                plot.set_selected(None)

    def _select(self, binding: Binding, row: int, column: int) -> None:
        head, columns = self._place(binding)
        if axes_of(binding.stage)[0] == "queries":
            self.workspace.row = row
        start = columns.start if columns else 0
        self.workspace.select(Cell(binding.stage, row, start + column, head))
