"""The reference screen: pages generated from the course, and its sources to read through."""

import re

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QComboBox, QLineEdit, QStackedWidget

from alg_desktop.course import reference
from alg_desktop.course.model import Source
from alg_desktop.course.sources.textbook import Textbook
from alg_desktop.course.text.parts import cut_part
from alg_desktop.ui.context import Context
from alg_desktop.ui.screens.base import Screen
from alg_desktop.ui.screens.reference.source_view import SourceView
from alg_desktop.ui.widgets.basics import Segmented, button, label, named
from alg_desktop.ui.widgets.layouts import CentredColumn, FlowLayout, column
from alg_desktop.ui.widgets.part_switch import PartSwitch
from alg_desktop.ui.widgets.rich_text import RichPage

_PAGES = {
    "glossary": ("Glossary", reference.glossary_markdown),
    "notation": ("Notation", reference.notation_markdown),
    "formulas": ("Formula sheet", reference.formula_sheet_markdown),
}
_TYPING_PAUSE_MS = 150
# A section ends before the next chapter, or before the first entry after a screenful of text.
_SECTION = re.compile(r".{1,4000}?\n\n(?=## )|.{4000,}?\n\n(?=## |\*\*)|.+", re.DOTALL)


class ReferenceScreen(Screen):
    SHORTCUTS = (("→  ←", "Next link, previous link"), ("Enter", "Open the linked lesson"))

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._readable: list[tuple[Source, str]] = []
        has_handbook = any(source.kind == "handbook" for source in context.course.sources)
        titles = {key: title for key, (title, _) in _PAGES.items()}
        titles["sources"] = "Handbook" if has_handbook else "Sources"
        self._tabs = Segmented("Page", titles)
        self._tabs.changed.connect(self._show_page)
        self._search = named(QLineEdit(placeholderText="Search", maxLength=200), "Search this page")
        pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        pause.timeout.connect(self._show_page)
        self._search.textChanged.connect(lambda: pause.start())
        self._chapters = named(QComboBox(), "Chapter or source")
        self._chapters.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self._chapters.setMinimumContentsLength(30)
        self._chapters.activated.connect(self._show_page)
        self._next_source = button(
            "Next chapter" if has_handbook else "Next source", self._show_next_source, "link"
        )
        self._page = RichPage("Reference page", roles=context.colours_roles)
        self._page.link_followed.connect(lambda id_: context.lesson_requested.emit(id_, ""))
        self._markdown = ""
        self._parts = PartSwitch()
        self._parts.chosen.connect(self._show_part)
        self._source = SourceView(context, "reading")
        self._views = QStackedWidget()
        self._views.addWidget(self._page)
        self._views.addWidget(self._source)
        tools = FlowLayout(self._tabs, self._search, self._chapters, self._next_source)
        heading = column(label("Reference", "title"), tools, margins=(12, 0, 0, 0))
        self.setLayout(
            column(CentredColumn(column(heading, (self._views, 1), self._parts), 880, 16))
        )
        self.setFocusProxy(self._page)
        context.textbook_changed.connect(self._list_sources)
        self._list_sources()

    def open_glossary(self) -> None:
        self._tabs.set_current("glossary")
        self._show_page()
        self.start_search()

    def start_search(self) -> None:
        if self._tabs.current() == "sources":
            self.open_glossary()
        self._search.setFocus()
        self._search.selectAll()

    def _list_sources(self) -> None:
        book = Textbook()
        texts = (
            (each, book.text(each.id) if each.kind == "textbook" else each.text)
            for each in self.context.course.sources
        )
        self._readable = [(source, text) for source, text in texts if text]
        self._chapters.clear()
        self._chapters.addItems([source.title for source, _ in self._readable])
        self._show_page()

    def _show_next_source(self) -> None:
        self._chapters.setCurrentIndex(self._chapters.currentIndex() + 1)
        self._source.setFocus()
        self._show_page()

    def _show_page(self) -> None:
        tab, query = self._tabs.current(), self._search.text().strip()
        reading = tab == "sources" and bool(self._readable)
        self._search.setVisible(tab != "sources")
        self._chapters.setVisible(reading)
        has_next = self._chapters.currentIndex() + 1 < len(self._readable)
        self._next_source.setVisible(reading and has_next)
        view = self._source if reading else self._page
        self._views.setCurrentWidget(view)
        self.setFocusProxy(view)
        if reading:
            self._parts.hide()  # The source has a switch of its own.
            self._source.show_source(*self._readable[self._chapters.currentIndex()])
            return
        markdown = _PAGES[tab][1](self.context.course, query) if tab in _PAGES else ""
        nothing = f"Nothing here matches “{query}”." if query else "This course has none."
        self._markdown = markdown or reference.escape(nothing)
        self._parts.list_parts(self._markdown)
        self._show_part()

    def _show_part(self) -> None:
        part, _ = cut_part(self._markdown, self._parts.number)
        self._page.set_sections(*_SECTION.findall(part))
