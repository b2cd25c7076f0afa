"""Choosing one thing to change in a finished run, and predicting what that will do."""

from dataclasses import replace

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QButtonGroup, QRadioButton

from alg_desktop.training.experiments import EXPERIMENTS, OUTCOMES, SAME_WITHIN
from alg_desktop.training.kept.shelf import KeptRun
from alg_desktop.ui.screens.lab.train.options import CardGrid, Option
from alg_desktop.ui.screens.lab.train.page import Action, TrainPage
from alg_desktop.ui.widgets.basics import button, label
from alg_desktop.ui.widgets.focus import reveal
from alg_desktop.ui.widgets.layouts import STRETCH, FlowLayout, column, holding, row


class ExperimentPage(TrainPage):
    title = "Change one thing"
    chosen = Signal(object)  # a Plan
    left = Signal()

    unchanged: KeptRun

    def __init__(self) -> None:
        super().__init__()
        cards = {key: Option(each.title, each.change) for key, each in EXPERIMENTS.items()}
        self._experiments = CardGrid("Experiment", cards)
        self._experiments.changed.connect(self._ask_afresh)
        self._introduction, self._question = label(tone="muted"), label(role="strong")
        self._guesses = {key: QRadioButton(words) for key, words in OUTCOMES.items()}
        self._guesses["same"].setToolTip(f"Within {SAME_WITHIN} of the unchanged run’s")
        self._group = QButtonGroup(self)
        for guess in self._guesses.values():
            self._group.addButton(guess)
        self._group.buttonToggled.connect(self.changed)
        self._prediction = holding(FlowLayout(*self._guesses.values(), spacing=10))
        self.foot = holding(
            row(button("Back to the run", self.left.emit, "quiet", "left"), STRETCH)
        )
        self.setLayout(
            column(
                self._introduction,
                self._experiments,
                4,
                self._question,
                self._prediction,
                STRETCH,
                spacing=10,
            )
        )

    def action(self) -> Action:
        if self._group.checkedButton() is None:
            return Action("Predict first", self._point_at_question)
        return Action("Run the experiment", self._start)

    def begin_from(self, unchanged: KeptRun) -> None:
        self.unchanged = unchanged
        self._introduction.setText(
            f"The text, the seed and all else stay as in “{unchanged.title}”."
        )
        self._ask_afresh()

    def _ask_afresh(self) -> None:
        record = self.unchanged.record
        assert record is not None
        change = EXPERIMENTS[self._experiments.current()].title.lower()
        self._question.setText(
            f"Unchanged, the held-out loss was {record.held_out_loss:.2f}, and a bigram model’s "
            f"is {record.bigram_loss:.2f}. What will it be with {change}?"
        )
        self._group.setExclusive(False)
        for guess in self._guesses.values():
            guess.setChecked(False)
        self._group.setExclusive(True)
        self.changed.emit()

    def _point_at_question(self) -> None:
        next(iter(self._guesses.values())).setFocus(Qt.FocusReason.TabFocusReason)
        reveal(self._prediction)

    def _start(self) -> None:
        key, run = self._experiments.current(), self.unchanged
        assert run.record is not None
        self.chosen.emit(
            replace(
                run.plan,
                recipe=EXPERIMENTS[key].applied_to(run.plan.recipe),
                experiment=key,
                prediction=next(name for name, each in self._guesses.items() if each.isChecked()),
                unchanged=run.folder.name,
                text_sha256=run.record.text_sha256,
            )
        )
