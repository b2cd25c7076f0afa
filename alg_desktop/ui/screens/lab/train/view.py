"""Moves between Train's pages, and owns the one run that is in training."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtGui import QDragEnterEvent, QDropEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from alg_desktop.errors import InputError
from alg_desktop.exports.own_gpt import export_code
from alg_desktop.training.kept.plan import CODE, Plan
from alg_desktop.training.kept.shelf import KeptRun, new_run, read_run, remove_run, run_folders
from alg_desktop.tutor.own_code import passed_code
from alg_desktop.ui.context import Context
from alg_desktop.ui.screens.lab.train.child import Child
from alg_desktop.ui.screens.lab.train.choose_page import ChoosePage
from alg_desktop.ui.screens.lab.train.experiment_page import ExperimentPage
from alg_desktop.ui.screens.lab.train.list_page import ListPage
from alg_desktop.ui.screens.lab.train.page import PageFrame, TrainPage
from alg_desktop.ui.screens.lab.train.run_page import RunPage
from alg_desktop.ui.widgets.basics import button
from alg_desktop.ui.widgets.dialogs import local_files
from alg_desktop.ui.widgets.focus import holds_focus
from alg_desktop.ui.widgets.layouts import column


class TrainView(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self.context = context
        self.child: Child | None = None
        self._waiting: Callable[[], None] | None = None  # starts when the child has stopped
        self._choose, self._run = ChoosePage(), RunPage(context)
        self._experiment, self._list = ExperimentPage(), ListPage()
        self._to_new = button("New run", self._show_choice, "quiet", "plus")
        self._to_list = button("Your runs", self._show_list, "quiet", "list")
        pages = (self._choose, self._run, self._experiment, self._list)
        self._frame = PageFrame(pages, self._to_new, self._to_list)
        self.setLayout(column(self._frame))
        self.setAcceptDrops(True)

        context.own_training_requested.connect(self._choose_own_code)
        self._choose.chosen.connect(self._begin)
        self._choose.refused.connect(self._frame.complain)
        self._choose.code_wanted.connect(lambda: context.your_code_requested.emit(""))
        self._run.resumed.connect(lambda: self._train(self._run.run))
        self._run.new_wanted.connect(self._show_choice)
        self._run.experiment_wanted.connect(self._show_experiments)
        self._experiment.chosen.connect(self._begin)
        self._experiment.left.connect(lambda: self._open(self._experiment.unchanged.folder))
        self._list.opened.connect(self._open)
        self._list.removed.connect(self._show_list)
        self._show_choice()
        with suppress(InputError):  # The list says what is wrong with it.
            for newest in run_folders()[:1]:
                if not read_run(newest, with_frames=False).has_ended:
                    self._open(newest)

    def _choose_own_code(self) -> None:
        self._show_choice()
        self._choose.with_code.setChecked(True)
        self._offer_code()

    def showEvent(self, event: QShowEvent) -> None:
        self._offer_code()
        self._follow_child()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(local_files(event.mimeData())))

    def dropEvent(self, event: QDropEvent) -> None:
        dropped = local_files(event.mimeData())
        event.accept()
        self._show_choice()
        if len(dropped) == 1:
            self._choose.take(dropped[0])
        else:
            self._frame.complain("To train on several files, put them in a folder and drop that.")

    def _offer_code(self) -> None:
        self._choose.offer_code(len(passed_code(self.context.tutor.records)))

    def _turn_to(self, page: TrainPage) -> None:
        self._frame.turn_to(page)
        self._to_new.setVisible(page is not self._choose)
        self._to_list.setVisible(page is not self._list and bool(run_folders()))

    def _show_choice(self) -> None:
        self._turn_to(self._choose)

    def _show_list(self) -> None:
        self._list.fill(self.child.run.folder if self.child else None)
        self._turn_to(self._list if run_folders() else self._choose)

    def _show_experiments(self, unchanged: KeptRun) -> None:
        self._experiment.begin_from(unchanged)
        self._turn_to(self._experiment)

    def _open(self, folder: Path, beside: Path | None = None) -> None:
        child = self.child if self.child and self.child.run.folder == folder else None
        try:
            run = child.run if child else read_run(folder)
            other = read_run(beside) if beside else None
        except InputError as error:
            self._frame.complain(str(error))
            return
        if other is None and run.plan.unchanged:
            with suppress(InputError):  # It may have been removed.
                other = read_run(folder.with_name(run.plan.unchanged))
        self._run.show_run(run, other, child)
        self._turn_to(self._run)

    def _begin(self, plan: Plan) -> None:
        try:
            run = new_run(plan)
            if plan.own_code:
                export_code(passed_code(self.context.tutor.records), run.folder / CODE)
        except InputError as error:
            self._frame.complain(str(error))
        else:
            self._train(run, is_new=True)

    def _train(self, run: KeptRun, is_new: bool = False) -> None:
        """One run has the cores at a time, so any other is stopped and saved first."""
        if self.child is not None:
            self._waiting = partial(self._train, run, is_new)
            self.context.message.emit(f"“{self.child.run.title}” is saved, and can be resumed.")
            self.child.stop()
            self._open(run.folder)
            return
        try:
            self.child = Child(self, run)
        except InputError as error:
            self._frame.complain(str(error))
            return
        self.child.changed.connect(self._follow_child)
        self.child.ended.connect(partial(self._end, self.child, is_new))
        self._open(run.folder)

    def _is_watching(self, child: Child) -> bool:
        return self._frame.page is self._run and self._run.run.folder == child.run.folder

    def _follow_child(self) -> None:
        if self.child and self.isVisible() and self._is_watching(self.child):
            self._run.show_run(self.child.run, self._run.other, self.child)

    def _end(self, child: Child, is_new: bool, problem: str) -> None:
        run, watching, self.child = child.run, self._is_watching(child), None
        child.deleteLater()
        if problem and is_new and not (run.frames or (run.record and run.record.step)):
            with suppress(InputError):  # It was refused, so there is nothing to keep.
                remove_run(run.folder)
            if watching:
                self._turn_to(self._experiment if run.plan.experiment else self._choose)
        elif watching:
            had_focus = holds_focus(self._frame)
            self._run.show_run(run, self._run.other, None)
            if had_focus and not holds_focus(self._frame):  # Stop had it, and is hidden now.
                self._frame.focus_action()
        if self._frame.page is self._list:
            self._show_list()
        self._frame.complain(problem)
        if not (watching and self.isVisible()) and (problem or run.has_ended):
            self.context.message.emit(f"“{run.title}” has {'stopped' if problem else 'ended'}.")
        if (waiting := self._waiting) is not None:
            self._waiting = None
            waiting()
