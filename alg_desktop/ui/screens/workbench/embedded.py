"""The workbench in a lesson's side pane: one scene, in the view that suits it."""

from PySide6.QtWidgets import QWidget

from alg_desktop.attention import Scene
from alg_desktop.ui.context import Context
from alg_desktop.ui.screens.workbench.page import Page
from alg_desktop.ui.screens.workbench.views import VIEWS, best_view
from alg_desktop.ui.screens.workbench.workspace import Workspace
from alg_desktop.ui.widgets.basics import button, icon_button
from alg_desktop.ui.widgets.keys import on_keys
from alg_desktop.ui.widgets.layouts import column, row


class EmbeddedWorkbench(QWidget):
    """It scrolls by itself. Edits here leave the workbench screen's own scenes alone."""

    def __init__(self, scene: Scene, context: Context) -> None:
        super().__init__()
        self.workspace = workspace = Workspace(self, scene)
        self.view = view = VIEWS[best_view(scene)].load()(workspace, compact=True)
        view.outgrown.connect(context.scene_requested)
        self._undo = icon_button("undo", "Undo", workspace.undo)
        self._reset = button("Reset", workspace.reset, "quiet")
        hand_over = button(
            "Open in the workbench", lambda: context.scene_requested.emit(workspace.scene), "link"
        )
        tools = row(hand_over, None, self._undo, self._reset, spacing=2)
        self.setLayout(column((Page(view, "Live workbench"), 1), tools, spacing=4))
        on_keys(self, "Ctrl+Z", workspace.undo, inside=True)
        on_keys(self, "Ctrl+Shift+Z", workspace.redo, inside=True)
        workspace.edited.connect(self._show_tool_state)
        self._show_tool_state()

    def _show_tool_state(self) -> None:
        history = self.workspace.history
        self._undo.setEnabled(history.can_undo)
        self._reset.setEnabled(history.state.scene is not None)
