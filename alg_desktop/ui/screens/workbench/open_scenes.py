"""The workbench's two scenes, one query and a sequence, and keeping them across restarts."""

from PySide6.QtCore import QObject, QTimer

from alg_desktop.attention import Scene
from alg_desktop.errors import InputError
from alg_desktop.progress.clock import date_in_words
from alg_desktop.progress.store import ProgressStore
from alg_desktop.scenes.history import State
from alg_desktop.scenes.packing import pack_scene, unpack_scene
from alg_desktop.scenes.presets import opening_scene, sentence_scene
from alg_desktop.scenes.recent import RecentScenes
from alg_desktop.scenes.spans import Span
from alg_desktop.scenes.stages import Stages, is_one_query
from alg_desktop.ui.screens.workbench.workspace import Workspace

# A finished edit is saved at once; typing and dragging wait for a pause.
SAVE_AFTER_MS = 400


class OpenScenes(QObject):
    def __init__(self, parent: QObject, store: ProgressStore) -> None:
        super().__init__(parent)
        self._store = store
        self.recent = RecentScenes(store)
        self._unsaved: set[str] = set()
        self._own: dict[str, State] = {}  # the open scenes that hold the learner's own edits
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.save)
        self.query = self._restore("query", opening_scene())
        self.sequence = self._restore("sequence", sentence_scene())
        # The name of the one that the learner was last in.
        self.latest = "sequence" if store.setting("workbench.latest") == "sequence" else "query"

    def named(self, name: str) -> Workspace:
        return self.query if name == "query" else self.sequence

    def open(self, scene: Scene, point: tuple[Span, ...], query: int) -> None:
        name = "query" if is_one_query(scene) else "sequence"
        self.named(name).open(scene, point, query)
        self.latest = name

    def save(self) -> None:
        self._timer.stop()
        while self._unsaved:
            name = self._unsaved.pop()
            scene = self.named(name).history.state.scene
            self._store.set_setting(f"workbench.{name}", scene and pack_scene(scene))
            self._store.set_setting(f"workbench.{name}.unedited", name not in self._own)

    def _restore(self, name: str, default: Scene) -> Workspace:
        saved, trouble = None, ""
        if (data := self._store.setting(f"workbench.{name}")) is not None:
            try:
                saved = Stages(unpack_scene(data)).scene
            except InputError as error:
                trouble = f"Your last scene could not be opened. {error}"
        workspace = Workspace(self, default, saved)
        workspace.report(trouble)
        if saved is not None and not self._store.setting(f"workbench.{name}.unedited"):
            self._own[name] = workspace.history.state
        workspace.edited.connect(lambda: self._save_soon(name))
        return workspace

    def _save_soon(self, name: str) -> None:
        workspace = self.named(name)
        if workspace.history.can_undo or workspace.history.can_redo:
            self._keep_if_replaced(name, workspace)
            self._unsaved.add(name)
            if workspace.history.in_gesture:
                self._timer.start(SAVE_AFTER_MS)
            else:
                self.save()

    def _keep_if_replaced(self, name: str, workspace: Workspace) -> None:
        before, now = self._own.pop(name, None), workspace.history.state
        if now.scene is not now.opened:
            self._own[name] = now
        if before is None or before.scene is None:
            return
        was_reset = now.scene is now.opened and not workspace.history.can_redo
        if was_reset or now.opened is not before.opened:
            moment = self._store.clock()
            self.recent.keep(before.scene, f"{date_in_words(moment)}, {moment:%H:%M}")
