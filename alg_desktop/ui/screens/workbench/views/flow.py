"""What Self-attention and Backward share: the formula, the thumbnails, the stepper, the board."""

from collections.abc import Mapping, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QButtonGroup, QCheckBox, QWidget

from alg_desktop.attention import Scene
from alg_desktop.scenes.flow import Link, Step, formula, links_to
from alg_desktop.scenes.flow_places import Places, close_up
from alg_desktop.scenes.shapes import axes_of, shape_of
from alg_desktop.scenes.spans import Span
from alg_desktop.scenes.stages import PER_HEAD, ZERO_WHERE_MASKED, title, tone
from alg_desktop.ui.plots.caption import axes_note
from alg_desktop.ui.plots.cells import Block
from alg_desktop.ui.plots.heatmap import Heatmap
from alg_desktop.ui.plots.lettering import LiveText
from alg_desktop.ui.plots.plot import Plot
from alg_desktop.ui.screens.workbench.thumbnail import Thumbnail
from alg_desktop.ui.screens.workbench.views.base import View, height_for
from alg_desktop.ui.screens.workbench.wiring import Spacing, Wiring
from alg_desktop.ui.screens.workbench.workspace import Workspace
from alg_desktop.ui.theme import px
from alg_desktop.ui.widgets.basics import icon_button, label
from alg_desktop.ui.widgets.keys import ARROW_STEPS, on_keys
from alg_desktop.ui.widgets.layouts import column, holding, row

FEW = 8  # rows or columns, whose numbers all fit
_LARGE_CELL, _SMALL_CELL = (250, 120), (130, 44)
_LINE = Spacing(narrowest=0, across=66, down=8, above=5)


class FlowView(View):
    """A subclass gives the steps and their places, and a plot for each in `plots` or `editors`."""

    leftwards = False

    def __init__(self, workspace: Workspace, compact: bool, opening: str) -> None:
        super().__init__(workspace, compact)
        self.plots: dict[str, Heatmap] = {}
        self.extras: dict[str, Plot] = {}  # plots that are not stages
        self.steps: Sequence[Step] = ()
        self.stage = self._opening = opening
        self._thumbnails: dict[str, Thumbnail] = {}
        self._live_thumbnails: list[tuple[str, Thumbnail, range | None]] = []
        self._thumbnails_marked = self._is_low = False
        self._group = QButtonGroup(self)
        self._formula, self._sentence = LiveText("quote" if compact else "reading"), LiveText()
        self._line = Wiring(_LINE)
        self._line.setAccessibleName("The stages")
        self._board = Wiring(Spacing(narrowest=128, across=58, down=16))
        self._all = QCheckBox("All stages")
        self._all.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._all.toggled.connect(lambda: self.go_to(self.stage))
        back, onward = ("right", "left") if self.leftwards else ("left", "right")
        self._previous = icon_button(back, "Previous stage", partial(self._step_by, -1))
        self._next = icon_button(onward, "Next stage", partial(self._step_by, 1))
        self._count = label(wrap=False, tone="muted")
        arrows = (self._previous, self._count, self._next)
        self._stepper = holding(row(*arrows[:: -1 if self.leftwards else 1], spacing=0))
        self._zooms = holding(
            row(
                label("Zoom", wrap=False, tone="muted"),
                icon_button("minus", "Zoom out", partial(self._zoom, 1 / 3)),
                icon_button("plus", "Zoom in", partial(self._zoom, 3)),
                spacing=0,
            )
        )
        self.unpictured = [self._all, self._stepper, self._zooms]
        on_keys(self, "Ctrl+]", partial(self._step_by, 1), inside=True)
        on_keys(self, "Ctrl+[", partial(self._step_by, -1), inside=True)

    def assemble(self, *below: QWidget, tools: Sequence[QWidget] = ()) -> None:
        """`tools` stand beside the stepper's sentence."""
        heading = row((self._formula, 1), self._all)
        telling = row(self._stepper, (self._sentence, 1), *tools, self._zooms)
        self.setLayout(column(heading, self._line, telling, (self._board, 1), *below, spacing=6))

    # For subclasses.

    def flow(self, scene: Scene) -> tuple[Sequence[Step], Places, Places]:
        """The steps in order, and their places among the thumbnails and among all the stages."""
        raise NotImplementedError

    def beside(self, stage: str) -> Sequence[str]:
        """The plots that follow this stage when it is large."""
        return ()

    def under_input(self, stage: str) -> Sequence[str]:
        return ()

    def paste(self) -> None:
        self.workspace.report("Nothing was pasted. This stage is computed, so paste into an input.")

    # Stepping.

    def go_to(self, stage: str) -> None:
        focused = self.window().focusWidget()
        self.stage = stage
        self.invalidate()
        lost = focused is not None and not (focused.isVisible() and focused.isEnabled())
        if focused in self._thumbnails.values() and self._line.isVisible():
            self._thumbnails[self.stage].setFocus()
        elif lost and focused in (self._previous, self._next):
            (self._next if focused is self._previous else self._previous).setFocus()
        elif lost:
            self._widgets()[self.stage].setFocus()

    def _step_by(self, by: int) -> None:
        order = [step.stage for step in self.steps]
        if 0 <= (place := order.index(self.stage) + by) < len(order):
            self.go_to(order[place])

    def _zoom(self, factor: float) -> None:
        self.plots[self.stage].zoom(factor)
        for each in self.extras.values():
            if each.isVisible() and each.zoomable:
                each.zoom(factor)

    def centrepiece(self) -> QWidget | None:
        return self._widgets()[self.stage]

    def plot_of(self, stage: str) -> Heatmap | None:
        if any(step.stage == stage for step in self.steps):
            self.go_to(stage)
        return super().plot_of(stage)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Paste):
            self.paste()
        elif event.key() in ARROW_STEPS and self.focusWidget() in self._thumbnails.values():
            down, across = ARROW_STEPS[event.key()]
            self._step_by(down or (-across if self.leftwards else across))
        else:
            event.ignore()

    # Showing.

    def _widgets(self) -> Mapping[str, Plot]:
        typed = (*self.workspace.scene.inputs, "upstream")
        editors = {name: each for name, each in self.editors.items() if name in typed}
        return {**self.plots, **editors, **self.extras}

    def restructure(self, scene: Scene) -> None:
        self.steps, line, board = self.flow(scene)
        order = [step.stage for step in self.steps]
        if self.stage not in order:
            self.stage = self._opening if self._opening in order else order[0]
        place = order.index(self.stage)
        step, shows_all = self.steps[place], self._all.isChecked()
        self._show_formula()
        lead = f"{step.label} = {step.rule}. " if step.rule else f"{step.label}. "
        self._sentence.say(Span(lead, strong=True), step.sentence)
        self._count.setText(f"{place + 1} of {len(order)}")
        self._previous.setEnabled(place > 0)
        self._next.setEnabled(place < len(order) - 1)
        self._show_line(scene, {} if shows_all else line)
        if shows_all:
            links = [link for each in self.steps for link in each.links(board)]
        else:
            # A corner of a real head's Q, which is one input among three, would only distract.
            is_wide = order[0] == "q" and scene.d_k > FEW
            given = [] if is_wide else [order[0], *self.under_input(self.stage)]
            board = close_up(step, given, self.beside(self.stage), self.leftwards)
            links = links_to(step, self.steps, board)
        self._show_board(scene, board, links, "" if shows_all else self.stage)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._show_formula()

    def set_low(self, is_low: bool) -> None:
        if is_low != self._is_low:
            self._is_low = is_low
            self._line.spacing = _LINE._replace(down=3) if is_low else _LINE
            self.invalidate()

    def _show_formula(self) -> None:
        brief = self.width() < px(760)
        self._formula.say(*formula(self.workspace.scene, self.stage, brief))
        self._formula.reserve(1)

    def _show_line(self, scene: Scene, places: Places) -> None:
        workspace, self._live_thumbnails = self.workspace, []
        for step in (each for each in self.steps if each.stage in places):
            stage, plot = step.stage, self._widgets()[step.stage]
            if stage not in self._thumbnails:
                made = self._thumbnails[stage] = Thumbnail(tone(stage))
                name = "Output" if stage == "concatenated" else title(stage)
                made.setAccessibleName(f"Stage: {name}")
                made.clicked.connect(lambda _checked, chosen=stage: self.go_to(chosen))
                self._group.addButton(made)
            thumbnail = self._thumbnails[stage]
            sliced = isinstance(plot, Heatmap) and self.bindings[plot].one_head
            shape = shape_of(stage, scene, sliced)
            thumbnail.set_names(step.label, shape, self._is_low)
            made_from = f"equals {step.rule}" if step.rule else "is an input"
            thumbnail.setAccessibleDescription(f"{shape}; {made_from}. {step.sentence}")
            thumbnail.setChecked(stage == self.stage)
            if not workspace.is_ready(self.needs_gradients):
                thumbnail.clear()
            columns = None
            if sliced and scene.heads > 1:
                columns = workspace.stages.head_columns(stage, workspace.head)
            self._live_thumbnails.append((stage, thumbnail, columns))
        if places:
            links = [link for step in self.steps for link in step.links(places)]
            self._line.show_flow(self._thumbnails, places, links, self.stage)
        self._line.setVisible(bool(places))

    def _show_board(self, scene: Scene, places: Places, links: list[Link], large: str) -> None:
        widgets, rows = self._widgets(), max(scene.query_count, scene.key_count)
        rules = {step.stage: step.rule for step in self.steps}
        is_tight = bool(large) and any(each.lane > 1 for each in places.values())
        for name, place in places.items():
            plot, least = widgets[name], min(height_for(rows), 150 if large else 160)
            # The sentence says what a large stage is made from. Others say it themselves.
            rule = "" if name == large else rules.get(name)
            note = f"= {rule}" if rule else axes_note(*axes_of(name))
            if (is_tight and place.lanes == 1) or (self._is_low and large and not rule):
                note, least = "", least - 20
            if name not in self.extras:
                plot.set_caption(note=note)
            plot.set_preferred_height(240 if name == large and rows > FEW else least)
            if isinstance(plot, Heatmap):
                plot.set_largest_cell(_LARGE_CELL if name == large else _SMALL_CELL)
        self._board.share = 3 if rows > FEW and "x" not in places else 2
        self._board.show_flow(widgets, places, links, self.stage, large)
        self._zooms.setVisible(isinstance(widgets.get(large), Heatmap) and rows > FEW)

    def lit_in(self, stage: str, head: int = 0, columns: range | None = None) -> list[Block]:
        """With no mask, softmax's arithmetic names Scaled, but its arrow comes from Masked."""
        lit, cell = super().lit_in(stage, head, columns), self.workspace.selection
        if stage == "masked" and cell is not None and cell.stage == "weights":
            return lit or super().lit_in("scaled", head, columns)
        return lit

    def draw(self) -> None:
        workspace, limits = self.workspace, self.limits
        head, allowed = workspace.head, workspace.stages.trace.allowed
        marking = workspace.selection is not None or self._thumbnails_marked
        self._thumbnails_marked = workspace.selection is not None
        for stage, thumbnail, columns in self._live_thumbnails:
            values, is_change = workspace.shown_matrix(stage, head)
            if columns is not None:
                values = values[:, columns.start : columns.stop]
            weights = stage == "weights" and not is_change
            limit = None if is_change else limits.get(stage)
            greys = stage in ZERO_WHERE_MASKED and not is_change
            thumbnail.set_values(values, limit, weights, allowed if greys else None)
            if marking:
                thumbnail.set_lit(self.lit_in(stage, head if stage in PER_HEAD else 0, columns))
