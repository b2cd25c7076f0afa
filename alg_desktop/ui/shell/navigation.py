"""The screens of one open course. Each is imported and built on its first visit."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Generic, TypeVar

from PySide6.QtCore import QSize, Signal
from PySide6.QtWidgets import QStackedWidget

from alg_desktop.errors import InputError
from alg_desktop.ui.background import finish_jobs
from alg_desktop.ui.context import Context
from alg_desktop.ui.screens.base import Screen
from alg_desktop.ui.screens.map.screen import MapScreen

if TYPE_CHECKING:
    from alg_desktop.attention import Scene
    from alg_desktop.ui.screens.lab.screen import LabScreen
    from alg_desktop.ui.screens.lesson.screen import LessonScreen
    from alg_desktop.ui.screens.practice.screen import PracticeScreen
    from alg_desktop.ui.screens.reference.screen import ReferenceScreen
    from alg_desktop.ui.screens.workbench.screen import WorkbenchScreen

Built = TypeVar("Built", bound=Screen, covariant=True)


@dataclass(frozen=True)
class ScreenEntry(Generic[Built]):
    name: str  # stored in the profile, to reopen on the same screen
    title: str
    icon: str
    number: int  # Ctrl and this key go there
    load_class: Callable[[], type[Built]]


def _lesson() -> type["LessonScreen"]:
    from alg_desktop.ui.screens.lesson.screen import LessonScreen

    return LessonScreen


def _workbench() -> type["WorkbenchScreen"]:
    from alg_desktop.ui.screens.workbench.screen import WorkbenchScreen

    return WorkbenchScreen


def _practice() -> type["PracticeScreen"]:
    from alg_desktop.ui.screens.practice.screen import PracticeScreen

    return PracticeScreen


def _lab() -> type["LabScreen"]:
    from alg_desktop.ui.screens.lab.screen import LabScreen

    return LabScreen


def _reference() -> type["ReferenceScreen"]:
    from alg_desktop.ui.screens.reference.screen import ReferenceScreen

    return ReferenceScreen


MAP = ScreenEntry("map", "Map", "map", 1, lambda: MapScreen)
LESSON = ScreenEntry("lesson", "Lesson", "book", 2, _lesson)
WORKBENCH = ScreenEntry("workbench", "Workbench", "grid", 3, _workbench)
PRACTICE = ScreenEntry("practice", "Practice", "pencil", 4, _practice)
REFERENCE = ScreenEntry("reference", "Reference", "list", 5, _reference)
LAB = ScreenEntry("lab", "Lab", "flask", 6, _lab)
# The rail, the Go menu and the list of shortcuts all follow this order.
SCREENS: tuple[ScreenEntry[Screen], ...] = (MAP, LESSON, WORKBENCH, PRACTICE, LAB, REFERENCE)


class Screens(QStackedWidget):
    switched = Signal(ScreenEntry)

    def __init__(self, context: Context) -> None:
        super().__init__()
        self.context = context
        self.current: ScreenEntry[Screen] | None = None
        self._built: list[Screen] = []
        context.setParent(self)
        context.map_requested.connect(self._show_on_map)
        context.goals_requested.connect(lambda: self.visit(MAP).open_goals())
        context.lesson_requested.connect(self._open_lesson)
        context.practice_requested.connect(self._open_practice)
        context.activity_requested.connect(self._open_practice)
        context.your_code_requested.connect(lambda task: self.visit(PRACTICE).open_code(task))
        context.review_requested.connect(lambda: self.visit(PRACTICE).open_page("review"))
        context.placement_requested.connect(lambda: self.visit(PRACTICE).open_page("placement"))
        context.scene_requested.connect(self._open_scene)
        context.own_scene_read.connect(self._open_scene)
        context.workbench_view_requested.connect(lambda name: self.visit(WORKBENCH).open_view(name))
        context.head_requested.connect(lambda *head: self.visit(WORKBENCH).open_head(*head))
        context.lab_requested.connect(lambda link: self.visit(LAB).open_link(link))

    def open_lab_link(self, address: str) -> None:
        from alg_desktop.interpret.links import LabLink

        try:
            self.context.lab_requested.emit(LabLink.parse(address))
        except InputError as error:
            self.context.message.emit(str(error))

    def visit(self, destination: ScreenEntry[Built]) -> Built:
        """Bring a screen to the front, and return it."""
        screen = self._screen_at(destination)
        if destination is not self.current:
            self.current = destination
            self.setCurrentWidget(screen)
            self.context.tutor.records.set_setting("screen", destination.name)
            screen.setFocus()
        elif not screen.isAncestorOf(self.window().focusWidget() or self):
            screen.setFocus()
        self.switched.emit(destination)
        return screen

    def resume(self) -> None:
        saved = self.context.tutor.records.setting("screen")
        if saved == WORKBENCH.name and self.context.store.setting("workbench.view") == "model":
            saved = LAB.name  # A profile from when the workbench had the view of a real model.
        self.visit(next((each for each in SCREENS if each.name == saved), MAP))

    def save_pending(self) -> None:
        for screen in self._built:
            screen.save_pending()

    def retire(self) -> None:
        finish_jobs(self)
        self.hide()
        self.deleteLater()

    def minimumSizeHint(self) -> QSize:
        # Otherwise the largest screen, even while hidden, would stop the window from shrinking.
        return QSize(0, 0)

    def hasHeightForWidth(self) -> bool:
        return False

    def _screen_at(self, destination: ScreenEntry[Built]) -> Built:
        screen_class = destination.load_class()
        for built in self._built:
            if isinstance(built, screen_class):
                return built
        screen = screen_class(self.context)
        self._built.append(screen)
        self.addWidget(screen)
        return screen

    def _show_on_map(self, concept_id: str) -> None:
        screen = self.visit(MAP)
        if concept_id:
            screen.select(concept_id)

    def _open_lesson(self, concept_id: str, step_id: str) -> None:
        # Shown first, the screen would open the last lesson and record a visit to it.
        self._screen_at(LESSON).open_concept(concept_id, step_id)
        self.visit(LESSON)

    def _open_practice(self, concept_id: str, activity: str = "") -> None:
        self.visit(PRACTICE).open_concept(concept_id, activity)

    def _open_scene(self, scene: "Scene", point: str = "") -> None:
        self.visit(WORKBENCH).open_scene(scene, "", point)
