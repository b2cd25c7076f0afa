"""The Practice screen: a bar of sections above whichever page is open."""

from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from alg_desktop.practice.coding.tasks import TASKS
from alg_desktop.practice.registry import BY_HAND
from alg_desktop.tutor import activities, mastery
from alg_desktop.tutor.activities import EQUATIONS, GROUPS, GUIDED, TEACH, Activity
from alg_desktop.tutor.mastery import awaits_run
from alg_desktop.ui.context import Context
from alg_desktop.ui.screens.base import Screen
from alg_desktop.ui.screens.practice.by_hand_page import ByHandPage
from alg_desktop.ui.screens.practice.code_page import CodePage
from alg_desktop.ui.screens.practice.equations_page import EquationsPage
from alg_desktop.ui.screens.practice.exercise_page import ExercisePage
from alg_desktop.ui.screens.practice.navigator import Navigator
from alg_desktop.ui.screens.practice.notebook_page import NotebookPage
from alg_desktop.ui.screens.practice.own_run_page import OwnRunPage
from alg_desktop.ui.screens.practice.page import Page
from alg_desktop.ui.screens.practice.page_parts import link
from alg_desktop.ui.screens.practice.placement_page import PlacementPage
from alg_desktop.ui.screens.practice.progress_page import ProgressPage
from alg_desktop.ui.screens.practice.question_page import QuestionPage
from alg_desktop.ui.screens.practice.review_page import ReviewPage
from alg_desktop.ui.screens.practice.teach_page import TeachPage
from alg_desktop.ui.screens.practice.today_page import TodayPage
from alg_desktop.ui.screens.practice.your_code_page import YourCodePage
from alg_desktop.ui.widgets.basics import Segmented, button, rule
from alg_desktop.ui.widgets.layouts import STRETCH, Item, clear, column, holding, refill, row

_PLACE = "practice-place"  # a page's name, or a concept and an activity
_SECTIONS = {
    "today": "Today",
    "review": "Review",
    "code": "Your code",
    "progress": "Progress",
    "notebook": "Notebook",
}
_PAGES: dict[str, Callable[[Navigator], Page]] = {
    "today": TodayPage,
    "review": ReviewPage,
    "placement": PlacementPage,
    "code": YourCodePage,
    "progress": ProgressPage,
    "notebook": NotebookPage,
}
_TASK_PAGES = {mastery.CODE + task_id: task_id for task_id in TASKS}


class PracticeScreen(Screen):
    SHORTCUTS = (
        ("Enter", "Go to the next empty or wrong cell, or check the answer"),
        ("Ctrl+Enter", "Press the page’s main button: check, run or go on"),
        ("Up, Down", "Bring back the calculator’s earlier lines"),
        ("Tab, Shift+Tab", "Indent and outdent in the code editor"),
        ("Esc, then Tab", "Leave the code editor"),
    )

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._navigator = Navigator(context, self)
        self._navigator.page_requested.connect(self.open_page)
        self._navigator.concept_requested.connect(self.open_concept)
        self._navigator.passed.connect(lambda: self._remember("today"))
        self._navigator.finished.connect(self._put_away)
        context.progress_changed.connect(self._catch_up)
        self.page: Page | None = None
        self._section = "today"  # "" while a concept is open
        self._is_out_of_date = True
        self._arrival = QTimer(self, singleShot=True, interval=0)
        self._arrival.timeout.connect(self._resume)
        self._bar, self._body = row(margins=(20, 8, 20, 8)), column()
        self.setLayout(column(self._bar, rule(), (self._body, 1), spacing=0))

    def open_code(self, task_id: str = "") -> None:
        self.open_page(mastery.CODE + task_id if task_id else "code")

    def open_page(self, name: str) -> None:
        self._section = name
        self._remember(name)
        if name in _SECTIONS:
            self._sections = Segmented("Practice sections", _SECTIONS, name)
            self._sections.changed.connect(self.open_page)
            self._standing = self._snapshot()
            self._count_reviews()
            self._show(_PAGES[name](self._navigator), STRETCH, self._sections, STRETCH)
        elif name in _TASK_PAGES:
            self._show(CodePage(self._navigator, _TASK_PAGES[name]), self._back_to("code"), STRETCH)
        else:
            self._show(_PAGES[name](self._navigator), self._back_to("today"), STRETCH)

    def open_concept(self, concept_id: str, activity: str = "") -> None:
        navigator = self._navigator
        offered = activities.activities(navigator.course, concept_id)
        chosen = activities.find_activity(offered, activity, activity)
        chosen = chosen or activities.usual_activity(navigator.tutor, concept_id)
        firsts = {each.group: each.key for each in reversed(offered)} | {"work": ""}
        names = {group: name for group, name in GROUPS.items() if group in firsts}
        groups = Segmented("Ways to practise", names, chosen.group)
        groups.changed.connect(lambda group: self.open_concept(concept_id, firsts[group]))
        self._section = ""
        self._remember([concept_id, chosen.key])
        page = self._page_for(concept_id, chosen, offered)
        self._show(page, (row(self._back_to("today"), STRETCH), 1), groups, (row(STRETCH), 1))

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous():
            self._arrival.start()  # Wait a moment, since the caller may yet ask for a page.

    def hideEvent(self, event: QHideEvent) -> None:
        self._is_out_of_date |= not event.spontaneous()

    def _remember(self, place: str | list[str]) -> None:
        self.context.tutor.records.set_setting(_PLACE, place)

    def _resume(self) -> None:
        """On coming back: keep a question as it was left, but build a summary afresh."""
        asking = isinstance(self.page, QuestionPage) and self.page.is_asking
        is_summary = self._section in _SECTIONS or isinstance(self.page, OwnRunPage)
        if self.page is not None and (asking or not is_summary):
            self._is_out_of_date = False
            self.page.take_focus()
            return
        match self.context.tutor.records.setting(_PLACE):
            case [concept_id, _] if concept_id in self.context.tutor.due():
                self.open_page("today")  # Practising it would not count as its review.
            case [concept_id, activity] if concept_id in self._navigator.course.concepts_by_id:
                self.open_concept(concept_id, activity)
            case str(name) if name in _PAGES or name in _TASK_PAGES:
                self.open_page(name)
            case _:
                self.open_page("today")

    def _snapshot(self) -> object:
        return self.context.tutor.due(), self.context.tutor.states()

    def _count_reviews(self) -> None:
        due = len(self.context.tutor.due())
        self._sections.buttons["review"].setText(f"Review · {due}" if due else "Review")

    def _catch_up(self) -> None:
        """Bring a summary up to date after an answer, or when a new day has begun."""
        if self._is_out_of_date or self._section not in _SECTIONS:
            return
        self._count_reviews()
        if self._section in ("today", "progress") and self._standing != self._snapshot():
            self.open_page(self._section)

    def _put_away(self) -> None:
        self.page, self._section, self._is_out_of_date = None, "today", True
        self._remember(self._section)
        clear(self._body)

    def _back_to(self, section: str) -> QWidget:
        return button(_SECTIONS[section], lambda: self.open_page(section), "quiet", "left")

    def _page_for(self, concept_id: str, chosen: Activity, offered: list[Activity]) -> Page:
        navigator = self._navigator
        if chosen.key == TEACH:
            return TeachPage(navigator, concept_id)
        siblings = [each for each in offered if each.group == chosen.group and each != chosen]
        others = self._sibling_links(concept_id, siblings)
        if chosen.exercise is not None and chosen.exercise.kind == BY_HAND:
            return ByHandPage(navigator, concept_id, chosen.exercise, chosen.key == GUIDED, others)
        if chosen == offered[0] and awaits_run(navigator.tutor, concept_id):
            return OwnRunPage(navigator, concept_id, others)
        if chosen.exercise is not None:
            return ExercisePage(navigator, concept_id, chosen.exercise, others)
        if chosen.key == EQUATIONS:
            return EquationsPage(navigator, concept_id, others)
        return CodePage(navigator, _TASK_PAGES[chosen.key], concept_id, others)

    def _sibling_links(self, concept_id: str, siblings: list[Activity]) -> QWidget:
        navigator = self._navigator
        passed = activities.passed_activities(navigator.tutor, concept_id)
        links = [
            link(
                navigator.to_practice(each.title, concept_id, each.key),
                "tick" if each.key in passed else "pencil",
            )
            for each in siblings
        ]
        lesson = link(navigator.to_lesson("Open the lesson", concept_id), "book")
        return holding(column(*links, lesson, spacing=0))

    def _show(self, page: Page, *bar: Item) -> None:
        self.page, self._is_out_of_date = page, False
        self._arrival.stop()
        # The arrow keys must be able to pass through one tab on the way to the next.
        focused = self.focusWidget()
        walking_tabs = focused and focused.hasFocus() and focused.property("kind") == "segment"
        refill(self._bar, *bar)
        refill(self._body, page)
        page.show()
        tabs = next((each for each in bar if isinstance(each, Segmented)), None)
        if walking_tabs and tabs is not None:
            tabs.buttons[tabs.current()].setFocus()
        else:
            page.take_focus()
