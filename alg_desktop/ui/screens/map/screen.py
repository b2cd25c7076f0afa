"""The map screen: chapters, cards or outline, with the preview beside them; or the goal page."""

from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QKeyEvent, QKeySequence, QShowEvent
from PySide6.QtWidgets import QProgressBar, QStackedWidget, QWidget

from alg_desktop.course.graph.chapters import Chapter, chapters
from alg_desktop.course.graph.layout import MapLayout, lay_out
from alg_desktop.course.graph.placement import QUICK_LAYOUT
from alg_desktop.course.search import ConceptSearch
from alg_desktop.tutor.standing import Standing, suggested_concept
from alg_desktop.ui.background import Worker
from alg_desktop.ui.context import Context
from alg_desktop.ui.screens.base import Screen
from alg_desktop.ui.screens.map.canvas import MapCanvas
from alg_desktop.ui.screens.map.drawing import MapDrawing
from alg_desktop.ui.screens.map.header import Header
from alg_desktop.ui.screens.map.outline import Outline
from alg_desktop.ui.screens.map.overview import Overview
from alg_desktop.ui.screens.map.preview import Preview
from alg_desktop.ui.widgets.basics import label, rule
from alg_desktop.ui.widgets.keys import ARROW_STEPS
from alg_desktop.ui.widgets.layouts import STRETCH, CentredColumn, clear, column, holding, row

if TYPE_CHECKING:
    from alg_desktop.ui.screens.map.goal_page import GoalPage


class MapScreen(Screen):
    SHORTCUTS = (
        ("Arrow keys", "Move between chapters or cards"),
        ("Enter", "Open the selected chapter or lesson"),
        ("+  −  0", "Zoom in, zoom out, see the whole map"),
        ("Ctrl+Z", "Undo marking a concept as known, or a change of goal"),
    )

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._standing = Standing.of(context.tutor)
        self._stale = False
        self._shown: frozenset[str] = frozenset()
        self._laid_out: frozenset[str] = frozenset()
        self._arranging = Worker(self)
        self._has_chapters = bool(chapters(context.course))
        self._goal_page: GoalPage | None = None
        self.selected = suggested_concept(context.tutor)

        self._header = Header(context)
        self.overview = Overview(context.course, self._standing)
        self.canvas = MapCanvas(context.course, self._standing, self._has_chapters)
        self.outline = Outline(context.course, self._standing)
        self._preview = Preview(context)
        self._waiting_text = label("", "body", "muted")
        busy = QProgressBar(minimum=0, maximum=0, textVisible=False)
        self._waiting = CentredColumn(column(STRETCH, self._waiting_text, busy, STRETCH), 380)
        self._list_caption = label("", "small", "muted")
        self._list = holding(column(self._list_caption, self.outline, margins=(24, 10, 16, 16)))
        self._views = QStackedWidget()
        for view in (self.overview, self.canvas, self._list, self._waiting):
            self._views.addWidget(view)
        beside = row((self._views, 1), self._preview, spacing=0)
        self._map = holding(column(self._header, rule(), (beside, 1), spacing=0))
        self._goal_place = column()
        self.setLayout(column(self._map, self._goal_place, spacing=0))

        self._restore_switches()
        self._far_out = self._has_chapters and self._header.scope.current() == "all"
        self._connect()
        self._show_standing()

    def _restore_switches(self) -> None:
        header, records = self._header, self.context.tutor.records
        header.scope.set_current("all" if self._has_chapters else "route")
        for switch, key in ((header.scope, "map-scope"), (header.form, "map-form")):
            if (saved := records.setting(key)) in switch.buttons:
                switch.set_current(saved)
            switch.changed.connect(lambda choice, key=key: records.set_setting(key, choice))

    def _connect(self) -> None:
        self._header.scope.changed.connect(self._change_scope)
        self._header.form.changed.connect(self._refresh)
        self._header.search.textChanged.connect(self._searched)
        self._header.search.returnPressed.connect(self._show_found)
        for source in (self.overview, self.canvas, self.outline, self._preview):
            source.chosen.connect(self._select)
        self.overview.entered.connect(self.select)
        self.canvas.zoomed_out.connect(self._show_chapters)
        self._preview.focus_lost.connect(self.setFocus)
        self.canvas.opened.connect(self._open_lesson)
        self.outline.opened.connect(self._open_lesson)
        self.context.progress_changed.connect(self._progress_changed)

    @cached_property
    def _search_index(self) -> ConceptSearch:
        return ConceptSearch(self.context.course)

    @property
    def _query(self) -> str:
        return self._header.search.text().strip()

    def start_search(self) -> None:
        self._close_goals()
        self._header.search.setFocus()
        self._header.search.selectAll()

    def select(self, concept_id: str) -> None:
        """Select a concept, and bring its card into view."""
        self._close_goals()
        was_far_out, self._far_out = self._far_out, False
        self._select(concept_id)
        self._choose_view()
        if was_far_out:
            self.canvas.start_afresh()
            self.setFocus()

    def open_goals(self) -> None:
        from alg_desktop.ui.screens.map.goal_page import GoalPage  # It needs NumPy.

        clear(self._goal_place)
        self._goal_page = page = GoalPage(self.context)
        page.closed.connect(self._close_goals)
        page.goal_chosen.connect(self._set_goal)
        self._goal_place.addWidget(page)
        self._map.hide()
        page.show()
        self.setFocusProxy(page)
        self.setFocus()

    def _close_goals(self) -> None:
        if self._goal_page is not None:
            self._goal_page = None
            self._map.show()
            self._choose_view()
            if self.isVisible():
                self.setFocus()
            clear(self._goal_place)

    def _set_goal(self, concept_id: str) -> None:
        self._header.search.clear()
        self.selected = concept_id
        self._preview.show_concept(concept_id, self._standing)
        self._close_goals()
        self._preview.make_goal()
        self._preview.main_button.setFocus()

    def _select(self, concept_id: str) -> None:
        self.selected = self.canvas.selected = concept_id
        if concept_id not in self._shown and not self._query:
            self._header.scope.set_current("all")
            self._show_concepts()
        self.overview.select(concept_id)
        self.canvas.select(concept_id)
        self.outline.select(concept_id)
        self._preview.show_concept(concept_id, self._standing)

    def _show_chapters(self) -> None:
        self._far_out = True
        self._choose_view()
        self.overview.focus_current()

    def _open_lesson(self, concept_id: str) -> None:
        self.context.lesson_requested.emit(concept_id, "")

    def _change_scope(self, scope: str) -> None:
        self._far_out = self._has_chapters and scope == "all"
        if scope == "route" and self.selected not in self.context.tutor.full_route():
            self.selected = self._standing.next_concept or self._standing.goal
        self._refresh()

    def _searched(self, query: str) -> None:
        self._show_concepts()
        found = self.outline.ids if self._query else ()
        self._select(found[0] if found else self.selected)
        if not query:
            self.setFocus()

    def _show_found(self) -> None:
        self._header.search.clear()
        self.select(self.selected)

    def _progress_changed(self) -> None:
        if not self.isVisible():
            self._stale = True
        elif Standing.of(self.context.tutor) != self._standing:  # Each activation asks.
            self._refresh()

    def _refresh(self) -> None:
        self._stale = False
        before, self._standing = self._standing, Standing.of(self.context.tutor)
        self._show_standing()
        if self._goal_page is not None and before != self._standing:
            self.open_goals()

    def _show_standing(self) -> None:
        self.canvas.standing, self.canvas.selected = self._standing, self.selected
        self._header.refresh()
        self._show_concepts()
        self._select(self.selected)

    def _show_concepts(self) -> None:
        tutor, whole = self.context.tutor, self._header.scope.current() == "all"
        shown = tutor.learning_order if whole else tutor.full_route()
        self._shown = frozenset(shown)
        parts = chapters(tutor.course, shown)
        self.overview.show_chapters(parts, self._standing)
        rows: list[str | Chapter] = list(shown)
        caption = "In an order in which they can be learned."
        if self._query:
            rows = list(self._search_index.find(self._query))
            caption = (
                f"{len(rows) or 'No'} {'match' if len(rows) == 1 else 'matches'} in titles, tags "
                "and lessons. Esc clears the search."
            )
        elif whole and parts:
            rows = []
            for chapter in parts:
                rows += [chapter, *chapter.concepts]
            caption = "Chapter by chapter."
        self.outline.select(self.selected)
        self.outline.show_concepts(rows, self._standing)
        self._list_caption.setText(caption)
        self._choose_view()

    def _choose_view(self) -> None:
        view: QWidget
        focus: QWidget
        if self._query or self._header.form.current() == "outline":
            view, focus = self._list, self.outline
        elif self._far_out:
            view, focus = self.overview, self._preview.main_button
        else:
            if self._shown != self._laid_out:
                self._lay_out()
            view, focus = self._waiting if self._arranging.busy else self.canvas, self.canvas
        had_focus = self.hasFocus()
        self._views.setCurrentWidget(view)
        self.setFocusProxy(self._goal_page or focus)
        if had_focus:
            self.setFocus()

    def _lay_out(self) -> None:
        shown = self._laid_out = self._shown
        course, cache = self.context.course, self.context.store.folder / "cache" / "layouts"
        self._arranging.cancel()
        if len(shown) <= QUICK_LAYOUT:
            self._show_layout(lay_out(course, shown))
            return
        self._waiting_text.setText(
            f"Arranging {len(shown):,} concepts. The outline and search work meanwhile."
        )
        self._arranging.start(
            lambda job: lay_out(course, shown, cache, job.cancelled), self._show_layout
        )

    def _show_layout(self, layout: MapLayout) -> None:
        self.canvas.show_drawing(MapDrawing(self.context.course, layout))
        self._choose_view()

    def refit(self) -> None:
        self._preview.setMaximumWidth(int(self.width() * 0.38))
        self._header.fit(self.size())

    def showEvent(self, event: QShowEvent) -> None:
        if self._stale:
            self.selected = suggested_concept(self.context.tutor)
            self._refresh()
        if self._goal_page is not None and not event.spontaneous():
            self.open_goals()  # They may have tried one of its suggestions since.

    def hideEvent(self, event: QHideEvent) -> None:
        if event.spontaneous():
            return
        self._preview.offer_undo("", None)
        # Someone who has arrived leaves to try something, and comes back to choose what is next.
        if self._goal_page is not None and not self._goal_page.arrived:
            self._close_goals()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, search = event.key(), self._header.search
        among_chapters = self.overview.isVisible()
        if event.matches(QKeySequence.StandardKey.Undo):
            self._preview.undo()
        elif key == Qt.Key.Key_Escape and search.text():
            search.clear()
        elif key == Qt.Key.Key_Escape and self._has_chapters and self.canvas.isVisible():
            self._show_chapters()
        elif key == Qt.Key.Key_Down and search.hasFocus():
            self.setFocus()
        elif among_chapters and key in ARROW_STEPS:
            self.overview.focus_current()
        elif among_chapters and key in (Qt.Key.Key_Plus, Qt.Key.Key_Equal):
            self.select(self.selected)
        else:
            super().keyPressEvent(event)
