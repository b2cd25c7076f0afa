"""A whole source, typeset, with its credit and one passage highlighted."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from alg_desktop.course.model import Source
from alg_desktop.course.sources.citing import receipt_for_selection
from alg_desktop.course.sources.display import source_markdown
from alg_desktop.course.sources.display.receipt_text import HANDBOOK_CAVEAT
from alg_desktop.course.sources.passages import Span
from alg_desktop.course.sources.works import is_web_page
from alg_desktop.course.text.parts import cut_part, part_at
from alg_desktop.ui.context import Context
from alg_desktop.ui.theme import FontRole
from alg_desktop.ui.widgets import dialogs
from alg_desktop.ui.widgets.basics import button, label, rule, tooltip
from alg_desktop.ui.widgets.layouts import FlowLayout, column
from alg_desktop.ui.widgets.part_switch import PartSwitch
from alg_desktop.ui.widgets.rich_text import RichPage, open_address


class SourceView(QWidget):
    def __init__(self, context: Context, role: FontRole = "quote") -> None:
        super().__init__()
        self._context = context
        self._source, self._text = Source(id="", title=""), ""
        self._span: Span | None = None
        self._title, self._credit = label("", "strong"), label("", "small", "muted")
        self._online = button("Read it online", lambda: open_address(self._source.address), "link")
        self._copy = button("Copy as receipt", self._copy_receipt, "link")
        self._copy.setEnabled(False)
        self._copy.setToolTip(tooltip("For course authors: select a passage, then copy it."))
        self.page = RichPage("Source", role)
        self.page.setTextInteractionFlags(
            self.page.textInteractionFlags() | Qt.TextInteractionFlag.TextSelectableByKeyboard
        )
        self.page.copyAvailable.connect(self._copy.setEnabled)
        self.page.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.page.customContextMenuRequested.connect(self._offer_menu)
        self._menu = QMenu(self)
        self._menu.addAction("Copy", self.page.copy)
        self._menu.addAction("Copy as receipt", self._copy_receipt)
        self._parts = PartSwitch()
        self._parts.chosen.connect(self._show_part)
        heading = column(self._title, self._credit, spacing=2, margins=(13, 4, 13, 8))
        links = column(FlowLayout(self._online, self._copy), margins=(8, 2, 8, 2))
        self.setLayout(
            column(heading, rule(), (self.page, 1), self._parts, rule(), links, spacing=0)
        )
        self.setFocusProxy(self.page)

    def show_source(self, source: Source, text: str, span: Span | None = None) -> None:
        part = part_at(text, span[0]) if span else 0
        if (source, text, span, part) == (self._source, self._text, self._span, self._parts.number):
            self.page.scroll_to_mark()
            return
        self._source, self._text, self._span = source, text, span
        self._title.setText(source.title)
        notes = [" · ".join(filter(None, (source.author, source.licence)))]
        notes += [HANDBOOK_CAVEAT if source.kind == "handbook" else source.modification_notice]
        self._credit.setText("\n".join(filter(None, notes)))
        self._online.setVisible(source.address.lower().startswith(("http://", "https://")))
        self._online.setToolTip(tooltip(source.address))
        self._parts.list_parts(text, part)
        self._show_part()

    def _show_part(self) -> None:
        part, span = cut_part(self._text, self._parts.number, self._span)
        self.page.set_markdown(source_markdown(part, span, is_web_page(self._source)))

    def _offer_menu(self, position: QPoint) -> None:
        for action in self._menu.actions():
            action.setEnabled(self.page.textCursor().hasSelection())
        self._menu.popup(self.page.viewport().mapToGlobal(position))

    def _copy_receipt(self) -> None:
        def copy() -> None:
            block = receipt_for_selection(self._source, self._text, self.page.selected_text())
            QApplication.clipboard().setText(block)
            self._context.message.emit("Copied. Paste it under a step in a concept’s file.")

        dialogs.attempt(self, copy, "That cannot be a receipt")
