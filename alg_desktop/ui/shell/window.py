"""The main window: wiring only."""

from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QByteArray, QEvent, QSize, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow

from alg_desktop import paths
from alg_desktop.course.pictures import use_pictures
from alg_desktop.course.readers import LoadedCourse
from alg_desktop.errors import InputError
from alg_desktop.progress.store import ProgressStore
from alg_desktop.tutor import Tutor
from alg_desktop.ui.background import finish_jobs
from alg_desktop.ui.context import Context
from alg_desktop.ui.shell.appearance import Appearance
from alg_desktop.ui.shell.banners import Banners, Toast
from alg_desktop.ui.shell.courses import Courses
from alg_desktop.ui.shell.menus import MenuBar
from alg_desktop.ui.shell.navigation import Screens
from alg_desktop.ui.shell.rail import Rail
from alg_desktop.ui.widgets.dialogs import ask, attempt, local_files, tell
from alg_desktop.ui.widgets.focus import tab_onward
from alg_desktop.ui.widgets.lab_link import LabLinkEvent
from alg_desktop.ui.widgets.layouts import column, holding, row

_UNSAVED = (
    "It could not be written to your data folder. To keep it, choose Cancel, then "
    "File > Back up progress, and save it somewhere else."
)
_DESIGN_SIZE = QSize(1280, 800)
_TITLE_BAR = QSize(0, 48)  # a generous guess: its height is unknown until the window shows
_SMALLEST_SIZE = QSize(900, 560)


class MainWindow(QMainWindow):
    context: Context
    screens: Screens

    def __init__(self, store: ProgressStore, loaded: LoadedCourse) -> None:
        super().__init__()
        self.store = store
        self.appearance = Appearance(store, self)
        self.courses = Courses(store, loaded, self)
        self.banners = Banners()
        self._rail = Rail()
        self._content = column(self.banners, spacing=0)
        body = holding(row(self._rail, (self._content, 1), spacing=0))
        self.setCentralWidget(body)
        self.toast = Toast(body)
        self._closed = self._quit_unsaved = False
        menus = MenuBar(self, self.courses, self.appearance, lambda: self.screens)
        self.setMenuBar(menus)
        self.setAcceptDrops(True)
        self._restore_geometry()

        self.courses.opened.connect(self._change_course)
        self.courses.refused.connect(lambda why: tell(self, "That course did not open", why))
        self.courses.busy.connect(Toast(body, busy=True).say)
        self.courses.problems_found.connect(self.banners.show_problems)
        self.banners.works_requested.connect(menus.offer_works)
        store.on_trouble = lambda text: self.banners.show_notice("store", text)
        self.banners.show_notice("store", " ".join(store.notices))
        self._build_screens()
        if store.recovery is not None:
            QTimer.singleShot(0, self, lambda: menus.profile_actions().offer_recovery())

    def _restore_geometry(self) -> None:
        room = self.screen().availableSize() - _TITLE_BAR
        self.setMinimumSize(_SMALLEST_SIZE.boundedTo(room))
        saved = QByteArray.fromBase64(str(self.store.setting("window", "")).encode())
        if not self.restoreGeometry(saved):
            self.resize(_DESIGN_SIZE.boundedTo(room))

    def _build_screens(self) -> None:
        loaded = self.courses.loaded
        use_pictures(loaded.course.pictures)
        self.context = Context(self.store, Tutor(loaded.course, self.store))
        self.context.is_built_in = loaded.path.resolve() == paths.builtin_course()
        self.context.message.connect(self.toast.say)
        self.context.profile_replaced.connect(self._change_profile)
        self.context.textbook_changed.connect(lambda: self.banners.show_notice("works", ""))
        self.context.progress_changed.connect(self._count_reviews)
        self._count_reviews()
        self.screens = Screens(self.context)
        self.screens.switched.connect(self._rail.set_current)
        self._rail.chosen.connect(self.screens.visit)
        self._content.addWidget(self.screens, 1)
        self.setWindowTitle(f"{loaded.course.title} – Atomic Learning Graph")
        self.banners.show_reading_notes(loaded.notices)
        self.screens.show()  # now, so that the first screen can take the focus
        self.screens.resume()

    def _count_reviews(self) -> None:
        self._rail.show_due(len(self.context.tutor.due()))

    def _change_course(self) -> None:
        self.screens.save_pending()
        self.screens.retire()
        self.banners.show_problems((), False)
        self._build_screens()

    def _change_profile(self) -> None:
        self.screens.retire()
        self.appearance.apply()
        self.banners.show_notice("store", "" if self.store.saving else " ".join(self.store.notices))
        self._build_screens()

    def focusNextPrevChild(self, forwards: bool) -> bool:
        return tab_onward(self, forwards) or super().focusNextPrevChild(forwards)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        returned = event.type() == QEvent.Type.ActivationChange and self.isActiveWindow()
        if returned and not self._closed:
            # A command may have written to the profile, or a new day may have made reviews due.
            if self.store.changed_elsewhere():
                self.context.tutor.refresh()
            self.context.progress_changed.emit()

    def customEvent(self, event: QEvent) -> None:
        if isinstance(event, LabLinkEvent):
            self.screens.open_lab_link(event.address)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(local_files(event.mimeData())))

    def dropEvent(self, event: QDropEvent) -> None:
        dropped = local_files(event.mimeData())
        if not dropped or self._open_tensors(dropped):
            return
        if scene := _scene_in(dropped[0]):
            self.context.scene_requested.emit(scene)
        else:
            self.courses.open(dropped[0])

    def _open_tensors(self, dropped: list[Path]) -> bool:
        from alg_desktop.numbers.tensor_files import is_tensor_file
        from alg_desktop.ui.screens.workbench.own_tensors import open_tensor_files

        if files := list(filter(is_tensor_file, dropped)):
            attempt(self, lambda: open_tensor_files(self, files, self.context.own_scene_read.emit))
        return bool(files)

    def _quit_anyway(self) -> None:
        self._quit_unsaved = True
        self.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self._closed:
            self.screens.save_pending()
            if not (self._quit_unsaved or self.store.retry()):
                event.ignore()
                ask(
                    self,
                    "Your latest work is not saved",
                    _UNSAVED,
                    "Quit anyway",
                    self._quit_anyway,
                )
                return
            self._closed = True
            finish_jobs(self)
            self.store.set_setting("window", bytes(self.saveGeometry().toBase64().data()).decode())
            store = self.store
            # A field saves when it loses the focus, so the store must close after the widgets.
            self.destroyed.connect(lambda: store.close())
            store.on_trouble = None
        super().closeEvent(event)


def _scene_in(path: Path) -> object | None:
    from alg_desktop.scenes.scene_file import read_scene

    with suppress(InputError):
        return read_scene(path) if path.suffix.lower() == ".json" else None
    return None
