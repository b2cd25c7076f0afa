"""The workbench's menus: presets, and everything that leaves or enters as a file or a copy."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Protocol

from PySide6.QtWidgets import QApplication, QMenu, QWidget

from alg_desktop.attention import Scene
from alg_desktop.numbers.tensor_files import is_tensor_file
from alg_desktop.scenes import edits
from alg_desktop.scenes.listing import numpy_script
from alg_desktop.scenes.presets import presets
from alg_desktop.scenes.recent import RecentScene
from alg_desktop.scenes.scene_file import read_scene, write_scene
from alg_desktop.ui.context import Context
from alg_desktop.ui.plots import saving
from alg_desktop.ui.plots.plot import Plot
from alg_desktop.ui.screens.workbench.open_scenes import OpenScenes
from alg_desktop.ui.screens.workbench.tensor_field import TENSOR_PATTERNS
from alg_desktop.ui.screens.workbench.views import best_view
from alg_desktop.ui.screens.workbench.views.base import View
from alg_desktop.ui.widgets import dialogs
from alg_desktop.ui.widgets.basics import literal

_SCENE_FILES = "Scenes (*.json);;All files (*)"


class Workbench(Protocol):
    """What the menus ask of the screen, which imports them."""

    context: Context
    open_scenes: OpenScenes

    @property
    def view(self) -> View: ...
    def open_scene(self, scene: Scene, view: str = "", point: str = "") -> None: ...
    def reset(self) -> None: ...
    def show_tables(self, shown: bool) -> None: ...
    def window(self) -> QWidget: ...


def presets_menu(parent: QWidget, screen: Workbench) -> QMenu:
    menu, view = QMenu(parent), "query"
    for preset in presets():
        if (its_view := preset.view or best_view(preset.scene)) != view:
            view = its_view
            menu.addSeparator()
        opening = partial(screen.open_scene, preset.scene, preset.view, preset.point)
        menu.addAction(preset.title, opening)
    return menu


class MoreMenu(QMenu):
    def __init__(self, parent: QWidget, screen: Workbench) -> None:
        super().__init__(parent)
        self._screen = screen
        self.addAction("Check my numbers…", self._check_numbers)
        self.addAction("Copy as NumPy", self._copy_script)
        self.addAction("Open this query alone", self._open_row)
        self._direct = self.addAction("Edit Q, K and V directly", self._open_projections)
        self.addAction("Reset the scene", screen.reset)
        self.aboutToShow.connect(
            lambda: self._direct.setEnabled(screen.view.workspace.scene.projected)
        )
        self.addSeparator()
        self.addAction("Open a scene…", self._open)
        self.addAction("Use my own tensors…", self._own_tensors)
        self._recent = self.addMenu("Your recent scenes")
        self.aboutToShow.connect(self._list_recent)
        self.addAction("Save the scene…", self.save)
        self.addSeparator()
        self.addAction("Export the view as PNG…", partial(self._export_picture, "png"))
        self.addAction("Export the view as SVG…", partial(self._export_picture, "svg"))
        self.matrices = self.addMenu("Export a matrix as CSV")
        self.matrices.aboutToShow.connect(self._list_matrices)
        self.addSeparator()
        self.tables = self.addAction("Show plots as tables")
        self.tables.setCheckable(True)
        self.tables.triggered.connect(screen.show_tables)

    def save(self) -> None:
        write = partial(write_scene, scene=self._screen.view.scene_to_copy())
        saving.ask(self._screen.window(), "Save the scene", "scene.json", _SCENE_FILES, write)

    def _open(self) -> None:
        filters = f"Scenes and tensors (*.json {TENSOR_PATTERNS});;All files (*)"
        dialogs.choose_file(self._screen.window(), "Open a scene", filters, self._open_file)

    def _open_file(self, path: Path) -> None:
        from alg_desktop.ui.screens.workbench.own_tensors import open_tensor_files

        screen = self._screen
        if is_tensor_file(path):
            open_tensor_files(screen.window(), [path], screen.context.own_scene_read.emit)
        else:
            screen.open_scene(read_scene(path))

    def _own_tensors(self) -> None:
        from alg_desktop.ui.screens.workbench.own_tensors import OwnTensors

        OwnTensors(self._screen.window(), self._screen.context.own_scene_read.emit).open()

    def _list_recent(self) -> None:
        screen, recent = self._screen, self._screen.open_scenes.recent

        def reopen(entry: RecentScene) -> None:
            dialogs.attempt(screen.window(), lambda: screen.open_scene(recent.scene(entry)))

        self._recent.clear()
        for entry in recent.newest_first():
            self._recent.addAction(literal(entry.title), partial(reopen, entry))
        self._recent.setEnabled(not self._recent.isEmpty())

    def _check_numbers(self) -> None:
        from alg_desktop.ui.screens.workbench.check_numbers import CheckNumbers

        CheckNumbers(self._screen.window(), self._screen.view.workspace).open()

    def _copy_script(self) -> None:
        QApplication.clipboard().setText(numpy_script(self._screen.view.scene_to_copy()))
        self._screen.context.message.emit("Copied a NumPy script that prints these numbers")

    def _open_row(self) -> None:
        """The selected query of the selected head, in the One query view."""
        workspace = self._screen.view.workspace
        trace, head, row = workspace.stages.trace, workspace.head, workspace.row
        alone = Scene(q=trace.q[head, row], k=trace.k[head], v=trace.v[head])
        mask = None if trace.allowed is None else trace.allowed[row]
        scene = replace(alone, mask=mask, scale=trace.scene.scale, tokens=trace.scene.tokens)
        self._screen.open_scene(scene)

    def _open_projections(self) -> None:
        """The same attention, starting from Q, K and V rather than from X."""
        stages = self._screen.view.workspace.stages
        self._screen.open_scene(edits.without_projections(stages), "self")

    def _export_picture(self, suffix: str) -> None:
        view = self._screen.view
        saving.ask_to_save_picture(view, suffix, view.unpictured)

    def _list_matrices(self) -> None:
        self.matrices.clear()
        for plot in filter(Plot.isVisible, self._screen.view.findChildren(Plot)):
            export = partial(saving.ask_to_save_csv, plot, plot.numbers())
            self.matrices.addAction(literal(plot.accessibleName()), export)
