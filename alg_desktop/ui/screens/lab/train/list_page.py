"""The kept runs, to open, compare or remove."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from alg_desktop.errors import InputError
from alg_desktop.training.kept.shelf import KeptRun, read_run, remove_run, run_folders
from alg_desktop.ui.screens.lab.train.page import Action, TrainPage
from alg_desktop.ui.widgets.basics import button, label, named
from alg_desktop.ui.widgets.dialogs import ask
from alg_desktop.ui.widgets.layouts import STRETCH, column, holding, row

_COLUMNS = ("Run", "State", "Held-out loss", "Bigram", "Parameters")


class ListPage(TrainPage):
    title = "Your runs"
    opened = Signal(object, object)  # a run's folder, and that of another to compare or None
    removed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._folders: list[Path] = []
        self._training: Path | None = None
        self._list = named(QTreeWidget(), "Your runs")
        self._list.setRootIsDecorated(False)
        self._list.setHeaderLabels(_COLUMNS)
        self._list.setSelectionMode(QTreeWidget.SelectionMode.ExtendedSelection)
        self._list.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self._list.itemSelectionChanged.connect(self._follow_selection)
        self._list.itemActivated.connect(self._open)
        self._remove = button("Remove…", self._ask_to_remove)
        self.foot = holding(row(self._remove, STRETCH))
        hint = label("Select two to compare them: hold Ctrl or Shift.", tone="muted")
        self.setLayout(column(hint, (self._list, 1)))

    def action(self) -> Action:
        count = len(self._selected())
        return Action("Compare" if count > 1 else "Open", self._open if count in (1, 2) else None)

    def fill(self, training: Path | None) -> None:
        self._list.clear()
        self._folders, self._training = run_folders(), training
        for folder in self._folders:
            try:
                cells = _cells(read_run(folder, with_frames=False), folder == training)
            except InputError:
                cells = [folder.name, "Cannot be read"]  # Opening it says why.
            self._list.addTopLevelItem(QTreeWidgetItem(cells))
        if first := self._list.topLevelItem(0):
            self._list.setCurrentItem(first)
        self._follow_selection()

    def _selected(self) -> list[Path]:
        rows = sorted(index.row() for index in self._list.selectionModel().selectedRows())
        return [self._folders[each] for each in rows]

    def _follow_selection(self) -> None:
        selected = self._selected()
        self._remove.setEnabled(bool(selected) and self._training not in selected)
        self.changed.emit()

    def _open(self) -> None:
        if selected := self._selected():
            self.opened.emit(selected[0], selected[1] if len(selected) > 1 else None)

    def _ask_to_remove(self) -> None:
        selected = self._selected()

        def remove() -> None:
            try:
                for folder in selected:
                    remove_run(folder)
            finally:
                self.removed.emit()

        names = "\n".join(each.text(0) for each in self._list.selectedItems()[:8])
        title = "Remove this run?" if len(selected) == 1 else f"Remove these {len(selected)} runs?"
        text = f"{names}\n\nThe model and its replay are deleted for good. The text is not touched."
        ask(self, title, text, "Remove", remove)


def _cells(run: KeptRun, is_training: bool) -> list[str]:
    record = run.record
    if record is None:
        return [run.title, "Training" if is_training else "Not started"]
    state = record.status.title()
    if not run.has_ended:
        stopped = f"Stopped at step {record.step:,} of {record.recipe.steps:,}"
        state = "Training" if is_training else stopped
    loss = "" if record.held_out_loss is None else f"{record.held_out_loss:.3f}"
    return [run.title, state, loss, f"{record.bigram_loss:.3f}", f"{record.parameters:,}"]
