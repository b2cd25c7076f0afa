"""Check my numbers: compare someone's own numbers with the scene's, and name the slip."""

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QComboBox, QWidget

from alg_desktop.attention import Scene
from alg_desktop.errors import InputError
from alg_desktop.numbers import format_shape
from alg_desktop.numbers.tensor_files import TensorFile
from alg_desktop.numbers.tensors import Tensor
from alg_desktop.practice.answer_axes import SQUARE_STAGES, printed_answer, shapes_of
from alg_desktop.practice.marking import explain_combinations
from alg_desktop.practice.stage_check import TITLES, StageCheck, check_stages, departure
from alg_desktop.practice.weight_check import Asking
from alg_desktop.scenes.axes import Ambiguous, Choices
from alg_desktop.scenes.tensor_names import STAGES, by_our_names, tensor_for
from alg_desktop.scenes.tensor_scene import ReadScene
from alg_desktop.ui.background import Job, Worker
from alg_desktop.ui.plots.heatmap import Heatmap
from alg_desktop.ui.screens.workbench.own_tensors import ask_about
from alg_desktop.ui.screens.workbench.tensor_field import TensorField
from alg_desktop.ui.screens.workbench.workspace import Workspace
from alg_desktop.ui.theme import px
from alg_desktop.ui.widgets.basics import Notice, button, label, named, show_text
from alg_desktop.ui.widgets.dialogs import Sheet
from alg_desktop.ui.widgets.layouts import column, row, scrolling
from alg_desktop.ui.widgets.rich_text import RichText


class CheckNumbers(Sheet):
    _last: StageCheck | None = None

    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        self._scene, self._head = workspace.scene, workspace.head
        self._stage = named(QComboBox(), "What to check")
        for stage in STAGES:
            if not stage.startswith("grad_") or stage[5:] in self._scene.inputs:
                self._stage.addItem(TITLES[stage][0].upper() + TITLES[stage][1:], stage)
        self._stage.setCurrentIndex(self._stage.findData("weights"))
        self._stage.currentIndexChanged.connect(self._show_shape)
        self._shape, self._field = label(tone="muted"), TensorField("Your numbers", 76)
        self._field.file_given.connect(self._check)
        self._outcome, self._why = Notice(), RichText(name="Why")
        self._read_as = label(tone="muted")
        self._plot = Heatmap("Yours minus the scene’s", height=160)
        self._plot.is_change, self._plot.masked_word = True, "none"
        self._shown_head = named(QComboBox(), "Head shown")
        self._shown_head.currentIndexChanged.connect(self._draw)
        check = button("Check", self._check, "primary")
        content = column(
            row(self._stage, (self._shape, 1), spacing=12),
            self._field,
            row(check, self._field.file_button(), None),
            self._outcome,
            self._why,
            row(self._shown_head, None),
            self._plot,
            self._read_as,
            None,
        )
        self._area = scrolling(content, "Check my numbers")
        super().__init__(parent, "Check my numbers", (self._area, 1))
        self._checker = Worker(self)
        window = parent.window()
        self.resize(min(px(660), window.width()), min(px(700), window.height() - 40))
        self._show_shape()
        self._field.setFocus()

    def _show_shape(self) -> None:
        stage, heads = self._stage.currentData(), self._scene.heads
        shape = format_shape(shapes_of(self._scene, stage)[0][1:]).replace(" ", "\u00a0")
        if heads > 1 and stage in SQUARE_STAGES:
            shape += f" for head {self._head + 1}, or every head’s at once"
        self._shape.setText(f"{shape}. The more digits you give, the closer they must be.")
        self._clear("")

    def _clear(self, message: str) -> None:
        self._checker.cancel()
        self._why.set_markdown("")
        self._outcome.show_message(message)
        for each in (self._plot, self._shown_head, self._read_as):
            each.hide()

    def _check(self, choices: Choices | None = None) -> None:
        self._clear("Checking…")
        scene, stage, source = self._scene, self._stage.currentData(), self._field.source()
        said, asking = choices or Choices(), Asking(first_head=1, lone_head=self._head)

        def judge(_job: Job) -> list[StageCheck]:
            return check_stages(ReadScene(scene), _answers(scene, stage, source()), said, asking)

        def refuse(error: InputError) -> None:
            if isinstance(error, Ambiguous):
                self._outcome.show_message(error.question)
                ask_about(self, error, said, self._check)
            else:
                self._outcome.show_message(str(error), "bad")

        self._checker.start(judge, self._show, refuse)

    def _show(self, checks: list[StageCheck]) -> None:
        self._last = last = checks[-1]
        verdict, heads = last.verdict, self._scene.heads
        words = f"{verdict.headline} {verdict.finding} {departure(checks, heads, 1)}".strip()
        if verdict.correct and heads > 1:
            which = "Every head" if len(verdict.heads) > 1 else f"Head {verdict.heads[0] + 1}"
            words = f"{which}: {words}"
        if verdict.correct and (len(checks) > 1 or last.stage != self._stage.currentData()):
            words += f" Checked: {', '.join(TITLES[each.stage] for each in checks)}."
        sure = verdict.correct and not verdict.cannot_rule_out
        self._outcome.show_message(words, "good" if sure else "warn")
        slips = explain_combinations(verdict.explanations)
        self._why.set_markdown(f"{slips}\n\n{verdict.advice}".strip())
        grey = "" if np.isfinite(last.difference).all() else "Grey: one side is NaN or infinite. "
        show_text(self._read_as, grey + last.note.replace("Read Your", "Read your"))
        self._shown_head.clear()
        self._shown_head.addItems([f"Head {n + 1}" for n in range(len(last.difference))])
        self._shown_head.setCurrentIndex(last.shown)
        differs = not verdict.correct and last.difference.size > 0
        self._shown_head.setVisible(differs and len(last.difference) > 1)
        self._plot.setVisible(differs)
        QTimer.singleShot(0, self, self._bring_outcome_up)  # once it has its place

    def _bring_outcome_up(self) -> None:
        self._area.verticalScrollBar().setValue(self._outcome.y())

    def _draw(self, head: int) -> None:
        if self._last is None or not 0 <= head < len(self._last.difference):
            return
        difference = self._last.difference
        finite = np.isfinite(difference)
        largest = float(np.abs(difference[finite]).max(initial=0))
        self._plot.decimals = int(np.clip(1 - np.floor(np.log10(largest or 1)), 2, 6))
        # The heatmap greys out -inf, which suits a cell with no number to compare.
        self._plot.set_values(np.where(finite, difference, -np.inf)[head], largest or None)
        names, stage = self._scene.tokens or (), self._last.stage
        is_by_token = len(names) == difference.shape[1] and not stage.startswith("grad_w")
        self._plot.set_labels(names * is_by_token, names * (stage in SQUARE_STAGES))
        self._plot.rearrange()


def _answers(scene: Scene, stage: str, source: TensorFile | str) -> dict[str, Tensor]:
    """A file of several named stages is checked whole, to find the first that departs."""
    if isinstance(source, str):
        return {stage: printed_answer(scene, stage, f"Your {TITLES[stage]}", source)}
    names = {ours: theirs for ours, theirs in by_our_names(source).items() if ours in STAGES}
    if len(source.names) == 1 or not names:
        return {stage: tensor_for(stage, source)}
    return {ours: source.read(theirs) for ours, theirs in names.items()}
