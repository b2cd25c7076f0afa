"""Attention over a sequence, drawn as its equation from left to right."""

from collections.abc import Sequence

from PySide6.QtWidgets import QApplication, QCheckBox, QWidget

from alg_desktop.attention import Scene
from alg_desktop.attention.scene import DIRECT_INPUTS, PROJECTED_INPUTS
from alg_desktop.errors import InputError
from alg_desktop.numbers.labelled import label_at
from alg_desktop.numbers.ranges import round_limit
from alg_desktop.scenes import edits
from alg_desktop.scenes.axes import Choices
from alg_desktop.scenes.flow import Step, forward_steps
from alg_desktop.scenes.flow_places import Places, forward_board, forward_line
from alg_desktop.scenes.spans import Span
from alg_desktop.ui.plots.palette import extremes
from alg_desktop.ui.plots.token_lines import TokenLines
from alg_desktop.ui.screens.workbench import controls
from alg_desktop.ui.screens.workbench.controls import SizeStepper
from alg_desktop.ui.screens.workbench.views.flow import FEW, FlowView
from alg_desktop.ui.screens.workbench.workspace import Workspace
from alg_desktop.ui.widgets.basics import Disclosure, button
from alg_desktop.ui.widgets.layouts import FlowLayout, column, holding


class SelfAttentionView(FlowView):
    hint = "Select a number for its arithmetic. In Masked, a click or Space masks a cell."
    equation = (Span("Type in an input, and every stage follows. Click a stage to enlarge it."),)

    def __init__(self, workspace: Workspace, compact: bool = False) -> None:
        super().__init__(workspace, compact, opening="weights")
        # A lesson's scene keeps its form, so the compact view builds no more than that needs.
        for name in (*PROJECTED_INPUTS, *DIRECT_INPUTS):
            if name in workspace.scene.inputs or not compact:
                self.editor(name, most_rows=4).row_height = 23 if compact else 20
        for stage in ("x_placed", "scores", "scaled", "masked", "weights"):
            self.plots[stage] = self.heatmap(stage)
        for stage in (*DIRECT_INPUTS, "q_rotated", "k_rotated", "concatenated"):
            self.plots[stage] = self.heatmap(stage, one_head=True)
        self.plots["masked"].activated.connect(
            lambda i, j: workspace.attempt(lambda scene: edits.with_mask_toggled(scene, i, j))
        )
        self.bars = self.weight_bars("Weights of one query", height=150)
        self.lines = TokenLines("Token to token", height=150)
        self.lines.selected.connect(lambda row: workspace.look_at(row=row))
        self.extras = {"bars": self.hidden(self.bars), "lines": self.hidden(self.lines)}
        self._paste = button("Paste a mask", self._paste_mask)
        self._with_lines = QCheckBox(self)
        if compact:  # A lesson's pane has no room for them.
            self._with_lines.hide()
        self._with_lines.toggled.connect(self._show_lines)
        self.controls = self._make_controls()
        self.unpictured.append(self._paste)
        self._described: object = None
        self.assemble(tools=[self._paste])

    def _sizes_bar(self) -> QWidget:
        def stepper(size: str, text: str, noun: str) -> SizeStepper:
            return self.control(SizeStepper(self.workspace, size, text, noun))

        self._width = stepper("d", "Width d", "features")
        self._queries = stepper("queries", "Queries", "queries")
        return holding(
            FlowLayout(
                self.control(controls.TokenNames(self.workspace)),
                stepper("keys", "Tokens T", "tokens"),
                self._width,
                self._queries,
                stepper("d_k", "Key d_k", "key features"),
                stepper("d_v", "Value d_v", "value features"),
                spacing=12,
            )
        )

    def _make_controls(self) -> QWidget:
        workspace, control = self.workspace, self.control
        scale, causal = controls.scale_toggle(workspace), controls.causal_toggle(workspace)
        shown: list[QWidget] = [control(scale), control(causal)]
        if not self.compact:
            shown.insert(1, control(controls.ScaleSlider(workspace, "")))
            shown.append(control(controls.PaddingStepper(workspace)))
        shown += [control(controls.Positions(workspace)), control(controls.HeadStepper(workspace))]
        if self.compact:
            return holding(FlowLayout(*shown, spacing=12))
        sizes = Disclosure("Tokens and sizes", self._sizes_bar())
        shown += [sizes.heading, self._with_lines]
        return holding(column(FlowLayout(*shown, spacing=12), sizes, spacing=2))

    def _show_lines(self, shown: bool) -> None:
        self.go_to("weights" if shown and not self._all.isChecked() else self.stage)

    def flow(self, scene: Scene) -> tuple[Sequence[Step], Places, Places]:
        board = forward_board(scene, self._with_lines.isChecked())
        return forward_steps(scene), forward_line(scene), board

    def beside(self, stage: str) -> Sequence[str]:
        if stage != "weights":
            return ()
        return ("bars", "lines") if self._with_lines.isChecked() else ("bars",)

    def paste(self) -> None:
        focused, masked = self.focusWidget(), self.plots["masked"]
        on_a_plot = self._board.isAncestorOf(focused)
        if masked.isAncestorOf(focused) or (self.stage == "masked" and not on_a_plot):
            self._paste_mask()
        else:
            self.workspace.report(
                "Nothing was pasted. Paste numbers into an input, or a mask into Masked."
            )

    def _paste_mask(self) -> None:
        from alg_desktop.scenes.pasted_mask import with_pasted_mask
        from alg_desktop.ui.screens.workbench.own_tensors import with_answers

        workspace, text = self.workspace, QApplication.clipboard().text()

        def paste(said: Choices) -> None:
            masked = with_pasted_mask(workspace.scene, text, said)
            workspace.attempt(lambda _scene: masked)

        try:
            with_answers(self.window(), paste, Choices())
        except InputError as error:
            workspace.report(f"Nothing was pasted. {error}")

    def restructure(self, scene: Scene) -> None:
        if not self.compact:
            self._width.setVisible(scene.projected)
            self._queries.setVisible(not scene.projected)
        is_final = scene.heads == 1 and self.workspace.stages.source("output") == "concatenated"
        self.bindings[self.plots["concatenated"]].title = "Output" if is_final else "Head's output"
        self.plots["weights"].decimals = 2 if self._all.isChecked() or scene.key_count > FEW else 3
        super().restructure(scene)
        self._paste.setVisible(self.stage == "masked")
        self._with_lines.setText("Bars and lines" if self._all.isChecked() else "Token lines")

    def colour_limits(self) -> dict[str, float | None]:
        # One colour scale for all three lets scaling be seen, unless it would wash them out.
        trace, limit = self.workspace.stages.trace, None
        if 1 / 3 < abs(trace.scale) <= 1 and trace.scores[0].size <= 1024:
            limit = round_limit(max(map(abs, extremes(trace.scores[self.workspace.head]))))
        return dict.fromkeys(("scores", "scaled", "masked"), limit)

    def draw(self) -> None:
        super().draw()
        workspace, stages = self.workspace, self.workspace.stages
        row, queries, keys = workspace.row, stages.query_names, stages.key_names
        self.plots["weights"].set_row(row)
        if self.bars.isHidden():
            return
        # A causal mask alone always leaves a query the first key.
        blind = stages.scene.mask is not None and not stages.trace.weights[0, row].any()
        if (row, queries, blind) != self._described:
            self._described = (row, queries, blind)
            whose = f"“{label_at(queries, row)[:20]}”" if queries else f"query {row + 1}"
            self.bars.set_caption(note=f"{'every key is masked ' * blind}for {whose}")
        self.fill_bars(self.bars, keys)
        if not self.lines.isHidden():
            self.lines.set_weights(stages.trace.weights[workspace.head], queries, keys, row)
