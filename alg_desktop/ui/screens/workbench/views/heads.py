"""Heads side by side; then joining them, W_O and the residual."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtWidgets import QWidget

from alg_desktop.attention import Scene
from alg_desktop.scenes import edits
from alg_desktop.scenes.flow import Link
from alg_desktop.scenes.flow_places import Place
from alg_desktop.scenes.presets import two_heads_scene
from alg_desktop.scenes.spans import Span
from alg_desktop.ui.plots.heatmap import Heatmap
from alg_desktop.ui.plots.lettering import LiveText
from alg_desktop.ui.screens.workbench.controls import Pager, SizeStepper, Toggle, causal_toggle
from alg_desktop.ui.screens.workbench.views.base import View, height_for
from alg_desktop.ui.screens.workbench.wiring import Spacing, Wiring
from alg_desktop.ui.screens.workbench.workspace import Workspace
from alg_desktop.ui.widgets.basics import Notice, button, panel
from alg_desktop.ui.widgets.layouts import FlowLayout, column, holding
from alg_desktop.ui.widgets.reflow import Reflow

HEADS_A_PAGE = 12
_ONE_HEAD = "This view shares its scene with Self-attention, and yours has only one head."


class HeadsView(View):
    hint = "Select any computed number for its arithmetic. Self-attention opens up each head."
    equation = (Span("Each head attends in its own columns. Their outputs are then joined."),)

    def __init__(self, workspace: Workspace, compact: bool = False) -> None:
        super().__init__(workspace, compact)
        self.cards: list[tuple[QWidget, Heatmap, Heatmap]] = []
        self._first = 0
        self._page = Pager("Page", "heads", self._turn_page)
        has_w_o = Toggle(
            workspace,
            "Output projection",
            lambda s: s.w_o is not None,
            edits.with_output_projection,
        )
        residual = Toggle(
            workspace, "Residual", lambda s: s.residual, lambda s, on: replace(s, residual=on)
        )
        options = FlowLayout(
            self.control(SizeStepper(workspace, "heads", "Heads H", "heads")),
            self.control(has_w_o),
            self.control(residual),
            self.control(causal_toggle(workspace)),
            self._page,
            spacing=14,
        )
        self._heads = Reflow(narrowest=360)
        self._formula, self.sentence = LiveText("quote" if compact else "reading"), LiveText()
        self.joined, self._w_o = self.heatmap("concatenated", height=170), self.editor("w_o")
        self.mixed, self._x = self.heatmap("mixed"), self.editor("x")
        self._placed, self.output = self.heatmap("x_placed"), self.heatmap("output")
        self._flow = Wiring(Spacing(narrowest=150, across=40, down=30))
        self._example = button("Open the two-head example", self._open_example)
        self._one_head = Notice("", "accent", self._example)
        self.controls, self.unpictured = holding(options), [self._one_head]
        self.setLayout(column(self._one_head, self._formula, self.sentence, (self._flow, 1)))

    def first_stop(self) -> QWidget | None:
        return self.plot_of("weights")  # The inputs come last here, often below the fold.

    def _open_example(self) -> None:
        had_focus = self._example.hasFocus()
        self.workspace.open(two_heads_scene())
        if had_focus and (stop := self.first_stop()):
            stop.setFocus()

    def _turn_page(self, step: int) -> None:
        self._first += step * HEADS_A_PAGE
        self.invalidate()

    def _add_card(self) -> None:
        weights = self.heatmap("weights", height=165, largest_cell=(84, 48))
        output = self.heatmap("concatenated", one_head=True, height=165, largest_cell=(110, 48))
        pair = Wiring(Spacing(narrowest=110, across=44, down=20))
        places = {"weights": Place(0), "output": Place(1)}
        blend = Link("weights", "output", "× V")
        pair.show_flow({"weights": weights, "output": output}, places, [blend])
        self.cards.append((panel(column(pair, margins=(14, 10, 14, 8))), weights, output))

    def restructure(self, scene: Scene) -> None:
        pages = -(-scene.heads // HEADS_A_PAGE)
        self._first = min(self._first, (pages - 1) * HEADS_A_PAGE)
        self._page.setVisible(pages > 1)
        self._page.set_count(self._first // HEADS_A_PAGE + 1, 1, pages)
        heads = range(self._first, min(scene.heads, self._first + HEADS_A_PAGE))
        while len(self.cards) < len(heads):
            self._add_card()
        for head, (_, weights, output) in zip(heads, self.cards, strict=False):
            for plot, name in ((weights, "weights"), (output, "output")):
                plot.set_preferred_height(height_for(scene.query_count) + 30)
                self.bindings[plot].head = head
                self.bindings[plot].title = f"Head {head + 1} {name}"
        columns = 2 if len(heads) in (1, 2, 4) else 3
        self._heads.set_items([card for card, *_ in self.cards[: len(heads)]], columns)

        self.joined.set_preferred_height(height_for(scene.query_count) + 30)
        self._show_flow(scene)
        self.sentence.say(*_sentence(scene))
        self._one_head.show_message(_ONE_HEAD if scene.heads == 1 and not self.compact else "")
        self._formula.say(_equation(scene))

    def _show_flow(self, scene: Scene) -> None:
        """One line of arithmetic: the joined heads × W_O = its result, + X = the output."""
        terms: list[tuple[str, QWidget]] = [("join, side by side", self.joined)]
        if scene.w_o is not None:
            terms += [("×", self._w_o), ("=", self.mixed)][: 1 + scene.residual]
        if scene.residual:
            terms.append(("+", self._placed if scene.positions == "sinusoidal" else self._x))
        terms.append(("=", self.output))
        widgets: dict[str, QWidget] = {"0": self._heads}
        # Two terms alone would stand at opposite ends of the row.
        places, links = {"0": Place(0, columns=max(4, len(terms)))}, []
        for index, (operator, widget) in enumerate(terms):
            name = str(index + 1)
            widgets[name], places[name] = widget, Place(index, 1)
            links.append(Link(str(index), name, operator, is_arrow=operator not in "×+"))
        self._flow.show_flow(widgets, places, links)

    def row_names(self, stage: str) -> Sequence[str]:
        """Each row of W_O meets one column of one head."""
        scene = self.workspace.scene
        if stage == "w_o" and scene.heads > 1:
            return [f"head {row // scene.d_v + 1}" for row in range(scene.heads * scene.d_v)]
        return super().row_names(stage)


def _equation(scene: Scene) -> str:
    words = "Output = head 1" if scene.heads == 1 else "Output = join(head 1, …, head H)"
    if scene.w_o is not None:
        words += " W_O"
    if scene.residual:
        words += " + X + P" if scene.positions == "sinusoidal" else " + X"
    return words


def _sentence(scene: Scene) -> list[Span]:
    joined, d = scene.heads * scene.d_v, edits.sizes_of(scene).d
    start = f"Side by side, the heads are H·d_v = {joined} wide. "
    if scene.w_o is None:
        adds = "X is as wide, so it can be added" if joined == d else "X cannot be added"
        rest = f"Without W_O that is the output, and {adds}." if d else "That is the output."
    elif scene.projected and scene.output_shape[1] == d:
        rest = f"W_O maps that width back to d = {d}, and only then can X be added."
    else:
        rest = f"W_O maps that width to {scene.output_shape[1]}."
    return [Span(start, strong=True), Span(rest)]
