"""The backward pass: the same flow from right to left, from the output to every input."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from alg_desktop.attention import Scene, check_gradients
from alg_desktop.attention.gradient_check import TOLERANCE, GradientCheck
from alg_desktop.errors import InputError
from alg_desktop.numbers import format_number, format_short
from alg_desktop.numbers.ranges import round_limit
from alg_desktop.scenes.flow import Step, backward_steps
from alg_desktop.scenes.flow_places import Place, Places, backward_board, backward_line
from alg_desktop.scenes.spans import Span
from alg_desktop.scenes.stages import Stages, can_wait, title, upstream_of
from alg_desktop.ui.background import Worker
from alg_desktop.ui.plots.bars import Bars
from alg_desktop.ui.plots.lettering import LiveText
from alg_desktop.ui.screens.workbench.controls import HeadStepper, ScaleSlider
from alg_desktop.ui.screens.workbench.views.flow import FEW, FlowView
from alg_desktop.ui.screens.workbench.workspace import Workspace
from alg_desktop.ui.widgets.basics import Notice, button
from alg_desktop.ui.widgets.layouts import FlowLayout, column, holding

_STAGES = ("concatenated", "weights", "scaled", "scores", "q", "k", "v")
_PARAMETERS = ("w_q", "w_k", "w_v", "x", "w_o")
_REUSED = ("weights", "v", "q_rotated", "k_rotated", "x_placed", "concatenated", "w_o")
_STARVED = 0.02  # of V's gradient


class BackwardView(FlowView):
    hint = "Turn the scale up and watch Q and K starve. Select any gradient for its arithmetic."
    needs_gradients = leftwards = True
    equation = (Span("Read from right to left. ∂Q is the gradient of Q, and has the shape of Q."),)

    def __init__(self, workspace: Workspace, compact: bool = False) -> None:
        super().__init__(workspace, compact, opening="grad_scaled")
        scale, head = self.control(ScaleSlider(workspace)), self.control(HeadStepper(workspace))
        check = button("Check by finite differences", self._check)
        self.options = FlowLayout(scale, head, check, spacing=14)
        self.sentence, self.result = LiveText(), Notice()
        self.editor("upstream", most_rows=4).row_height = 20
        for name in (*_STAGES, *_PARAMETERS):
            self.plots[f"grad_{name}"] = self.heatmap(f"grad_{name}", decimals=3)
        for name in _REUSED:
            self.plots[name] = self.heatmap(name, f"{title(name)}, forward")
        self.sizes = Bars("Size of each gradient", note="its largest entry", height=120)
        self.extras = {"sizes": self.hidden(self.sizes)}
        self._checked: Scene | None = None
        self._checker = Worker(self)
        self._overflows = False
        self.controls = holding(column(self.result, self.options))
        self.assemble(self.sentence)

    def check(self, scene: Scene) -> None:
        if not can_wait(scene):  # For a large scene, `refresh` reports an overflow instead.
            Stages(scene).matrix("grad_v")

    def scene_to_copy(self) -> Scene:
        return replace(self.workspace.scene, upstream=upstream_of(self.workspace.scene))

    def refresh(self) -> None:
        if not self.isVisible():
            return
        if self._checked is not self.workspace.scene:
            self._forget_check()
        overflowed, self._overflows = self._overflows, False
        try:
            if self.workspace.is_ready(gradients=True):
                self.workspace.stages.matrix("grad_v")
        except InputError as error:
            self._overflows = True
            self.sentence.say(Span(str(error), "bad"))
        if self._overflows != overflowed:
            self.invalidate()
        else:
            super().refresh()

    def flow(self, scene: Scene) -> tuple[Sequence[Step], Places, Places]:
        if self._overflows:
            return backward_steps(scene)[:1], {}, {"upstream": Place(0)}
        return backward_steps(scene), backward_line(scene, self.stage), backward_board(scene)

    def beside(self, stage: str) -> Sequence[str]:
        projects = self.workspace.scene.projected and stage in ("grad_q", "grad_k", "grad_v")
        return (stage.replace("_", "_w_"),) if projects else ()

    def under_input(self, stage: str) -> Sequence[str]:
        return ("sizes",) if stage in ("grad_scaled", "grad_scores") else ()

    def restructure(self, scene: Scene) -> None:
        for name in ("q_rotated", "k_rotated", "x_placed"):
            source = self.workspace.stages.source(name)
            self.bindings[self.plots[name]].title = f"{title(source)}, forward"
        super().restructure(scene)
        self.sentence.setVisible(self._overflows or not self.sizes.isHidden())

    def colour_limits(self) -> dict[str, float | None]:
        if self._overflows:
            return {}
        # V's gradient sets the colours, since it survives any scale: the others can fade.
        gradients = self.workspace.stages.gradients
        self._limit = round_limit(float(abs(gradients.v).max()))
        learned = round_limit(float(abs(gradients.inputs.get("w_v", gradients.v)).max()))
        # A score's gradient is as small as its weight, so many keys would leave them all blank.
        per_key = round_limit(self._limit * min(1, FEW / self.workspace.scene.key_count))
        return {
            **dict.fromkeys(("grad_scaled", "grad_scores"), per_key),
            **dict.fromkeys(("grad_q", "grad_k", "grad_v"), self._limit),
            **{f"grad_w_{name}": learned for name in "qkv"},
        }

    def draw(self) -> None:
        if self._overflows:
            return
        super().draw()
        workspace, stages = self.workspace, self.workspace.stages
        sizes = np.array([abs(stages.matrix(f"grad_{name}")).max() for name in "qkv"])
        pinned = [workspace.pinned_matrix(f"grad_{name}") for name in "qkv"]
        ticks = np.array([abs(each).max() for each in pinned if each is not None])
        reach = 0, max(self._limit, round_limit(float(sizes.max())))
        self.sizes.set_values(sizes, ("Q", "K", "V"), ticks if len(ticks) == 3 else None, reach)
        largest = stages.trace.weights.max(axis=-1)  # (H, T), and 0 where every key is masked
        if not largest.any():
            lead = "Every key is masked. "
            self.sentence.say(Span(lead, strong=True), "No gradient reaches Q, K or V.")
            return
        top = float(largest[largest > 0].mean())
        aside = "" if largest.all() else ", fully masked rows aside"
        lead = f"A query's largest weight averages {format_number(top)}{aside}. "
        if top > 0.95 and max(sizes[:2]) < _STARVED * sizes[2]:
            rest = "Softmax is saturated: Q and K get almost no gradient, but V still does."
        else:
            rest = "The nearer that is to 1, the less gradient softmax lets through to Q and K."
        self.sentence.say(Span(lead, strong=True), rest)

    def _forget_check(self) -> None:
        self._checker.cancel()
        if self._checked is not None:
            self.result.show_message("")
        self._checked = None

    def _check(self) -> None:
        self._forget_check()
        scene = self._checked = self.workspace.scene
        # Each entry costs two forward passes, so a large scene is sampled more thinly.
        work = scene.heads * scene.query_count * scene.key_count
        work += sum(m.size for m in scene.inputs.values())
        entries = max(3, min(64, 2_000_000 // work))
        self.result.show_message("Nudging each input, up and then down…")
        self._checker.start(
            lambda job: check_gradients(scene, np.random.default_rng(), entries),
            self._show_check,
            lambda error: self.result.show_message(str(error), "bad"),
        )

    def _show_check(self, checks: list[GradientCheck]) -> None:
        count, worst = sum(c.entries_checked for c in checks), max(c.error for c in checks)
        gap = f"The largest relative gap is {format_short(worst, 4)}."
        if worst <= TOLERANCE:
            self.result.show_message(
                f"The backward pass agrees with central differences at {count} entries, "
                f"for a random upstream gradient. {gap}",
                "good",
            )
        else:
            self.result.show_message(f"The two disagree. {gap}", "warn")
