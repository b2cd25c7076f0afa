"""Markdown with mathematics: `RichText` is as tall as its text, and `RichPage` scrolls."""

import math
import time
from collections.abc import Iterator

from PySide6.QtCore import (
    QCoreApplication,
    QEvent,
    QMimeData,
    QPoint,
    QSize,
    Qt,
    QTimer,
    QUrl,
    Signal,
)
from PySide6.QtGui import (
    QAccessible,
    QDesktopServices,
    QKeyEvent,
    QResizeEvent,
    QTextCursor,
    QTextDocument,
    QWheelEvent,
)
from PySide6.QtWidgets import QSizePolicy, QTextBrowser

from alg_desktop.course.text import typeset
from alg_desktop.course.text.speech import spoken
from alg_desktop.course.text.tokens import prepared
from alg_desktop.ui import theme
from alg_desktop.ui.background import IdleWork
from alg_desktop.ui.text.document import Positions, TextStyle, append_markdown, write_markdown
from alg_desktop.ui.text.formulas import FORMULA, OBJECT_CHARACTER, TEX, TRAIL, FormulaObject
from alg_desktop.ui.text.pictures import PICTURE, PictureObject
from alg_desktop.ui.theme import FontRole
from alg_desktop.ui.widgets.lab_link import LabLinkEvent

_SELECTING = Qt.KeyboardModifier.ShiftModifier


def install_formulas(document: QTextDocument) -> None:
    document.documentLayout().registerHandler(FORMULA, FormulaObject(document))
    document.documentLayout().registerHandler(PICTURE, PictureObject(document))


def open_address(address: str | QUrl) -> None:
    """Hand a web address to the browser. Any other kind of address is ignored."""
    if QUrl(address).scheme() in ("http", "https"):
        QDesktopServices.openUrl(QUrl(address))


class _MarkdownView(QTextBrowser):
    link_followed = Signal(str)  # the part after # of a link such as [text](#part)

    _defers_formulas = False

    def __init__(self, style: TextStyle, name: str) -> None:
        super().__init__()
        self.markdown = ""
        self._style = style
        self._positions = Positions()
        self._look = (theme.colours(), theme.text_scale())
        self.setAccessibleName(name)
        self.setOpenLinks(False)
        self.setFrameShape(QTextBrowser.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.document().setDocumentMargin(0)
        install_formulas(self.document())
        self.anchorClicked.connect(self._follow)

    def set_markdown(self, markdown: str) -> None:
        self.markdown = markdown
        self._look = (theme.colours(), theme.text_scale())
        self._positions = write_markdown(
            self.document(), markdown, self._style, self._defers_formulas
        )
        self.moveCursor(QTextCursor.MoveOperation.Start)

    def selected_text(self) -> str:
        """The selection, with each formula as its LaTeX."""
        selection = self.textCursor()
        probe = QTextCursor(self.document())
        position, characters = selection.selectionStart(), []
        for character in selection.selectedText():
            position += 2 if ord(character) > 0xFFFF else 1  # Qt counts UTF-16 units.
            if character == OBJECT_CHARACTER:
                probe.setPosition(position)
                formula = probe.charFormat()
                tex = formula.stringProperty(TEX)
                character = f"${tex}${formula.stringProperty(TRAIL)}" if tex else ""
            characters.append("\n" if character in "\u2028\u2029\ufdd0\ufdd1" else character)
        return "".join(characters).replace("\u00a0", " ")

    def createMimeDataFromSelection(self) -> QMimeData:
        data = QMimeData()
        data.setText(self.selected_text())
        return data

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if theme.is_restyle(event) and self._look != (theme.colours(), theme.text_scale()):
            self.set_markdown(self.markdown)

    def _follow(self, address: QUrl) -> None:
        if address.scheme() == "lab":
            link = LabLinkEvent(bytes(address.toEncoded().data()).decode())
            QCoreApplication.sendEvent(self.window(), link)
        elif address.scheme():
            open_address(address)
        else:
            self.link_followed.emit(address.fragment(QUrl.ComponentFormattingOption.FullyDecoded))


class RichText(_MarkdownView):
    """A paragraph or a few, for use in a layout as a label would be."""

    def __init__(
        self,
        markdown: str = "",
        role: FontRole = "body",
        tone: str = "ink",
        *,
        name: str = "Text",
        roles: bool = True,
        fills_column: bool = False,
    ) -> None:
        super().__init__(TextStyle(role, tone, roles), name)
        self._fills_column = fills_column
        self._heights: dict[int, int] = {}
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        policy = QSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self.set_markdown(markdown)

    def set_markdown(self, markdown: str) -> None:
        super().set_markdown(markdown)
        has_links = "](" in markdown or "<http" in markdown
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus if has_links else Qt.FocusPolicy.ClickFocus)
        if QAccessible.isActive():
            self.setAccessibleDescription(spoken(markdown) if "$" in markdown else "")
        self._heights.clear()
        self.updateGeometry()

    def heightForWidth(self, width: int) -> int:
        if width not in self._heights:
            document = self.document()
            shown_width = document.textWidth()
            if shown_width != width:  # Qt lays it all out again even for the same width.
                document.setTextWidth(width)
            self._heights[width] = math.ceil(document.size().height())
            if shown_width != width:
                document.setTextWidth(shown_width)
        return self._heights[width]

    def sizeHint(self) -> QSize:
        # Each layout around the text measures it at this width too, which is spared if it is the
        # real one. Where the hint decides the width, that would keep the text from widening.
        width = max(self.width(), 60)
        return QSize(width if self._fills_column else theme.px(360), self.heightForWidth(width))

    def minimumSizeHint(self) -> QSize:
        return QSize(60, self.fontMetrics().height())

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        self.verticalScrollBar().setValue(0)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        # Paging and arrow keys belong to the page around this text.
        if event.key() in range(Qt.Key.Key_Home, Qt.Key.Key_PageDown + 1):
            event.ignore()
        else:
            super().keyPressEvent(event)


class RichPage(_MarkdownView):
    """A long text. It opens at once at its marked passage, and typesets outwards from there."""

    _defers_formulas = True
    _SLICE_SECONDS = 0.02

    def __init__(self, name: str, role: FontRole = "quote", roles: bool = False) -> None:
        super().__init__(TextStyle(role, roles=roles), name)
        self.setProperty("page", "true")
        self.document().setDocumentMargin(12)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self._following_mark = False
        self.verticalScrollBar().actionTriggered.connect(self._stop_following)
        self._typesetter = QTimer(self, interval=0)
        self._typesetter.timeout.connect(self._typeset_some)
        self._appender = IdleWork(self)

    @property
    def marked(self) -> tuple[int, int] | None:
        return self._positions.marked

    @property
    def is_typeset(self) -> bool:
        return not self._positions.waiting and not self._appender.isActive()

    def set_sections(self, first: str, *rest: str) -> None:
        """Show the first at once, and add the rest below it between events."""
        self.set_markdown(first)
        self.markdown = "".join((first, *rest))
        self._appender.work_through(self._append(*rest))

    def _append(self, *sections: str) -> Iterator[object]:
        for section in sections:
            # Typeset first, since each formula that arrives late lays its table out again.
            yield from prepared(section)
            yield append_markdown(self.document(), section, self._style)

    def set_markdown(self, markdown: str) -> None:
        self._appender.stop()
        super().set_markdown(markdown)
        centre = self.marked[0] if self.marked else 0
        self._positions.waiting.sort(key=lambda waiting: -abs(waiting[0] - centre))
        self._following_mark = self.marked is not None
        self._typeset_some()
        self._typesetter.start()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._follow_mark()

    def focusNextPrevChild(self, forwards: bool) -> bool:
        # Qt would stop at every link, and a glossary has hundreds.
        return self.window().focusNextPrevChild(forwards)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        sideways = event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right)
        if sideways and not event.modifiers() & _SELECTING and "](" in self.markdown:
            super().focusNextPrevChild(event.key() == Qt.Key.Key_Right)
        else:
            super().keyPressEvent(event)

    def scroll_to_mark(self) -> None:
        self._following_mark = True
        self._follow_mark()

    def _stop_following(self) -> None:
        self._following_mark = False

    def _top_of(self, position: int) -> float:
        block = self.document().findBlock(position)
        top = self.document().documentLayout().blockBoundingRect(block).top()
        line = block.layout().lineForTextPosition(position - block.position())
        return top + (line.y() if line.isValid() else 0)

    def _follow_mark(self) -> None:
        if self._following_mark and self.marked:
            self._scroll_to(self._top_of(self.marked[0]) - self.viewport().height() / 4)

    def _scroll_to(self, top: float) -> None:
        bar = self.verticalScrollBar()
        # Long documents are laid out lazily, so the bar may not reach that far yet.
        bar.setMaximum(max(0, round(self.document().size().height()) - self.viewport().height()))
        bar.setValue(round(top))

    def _typeset_some(self) -> None:
        anchor = self.cursorForPosition(QPoint(0, 0)).position()
        offset = self.verticalScrollBar().value() - self._top_of(anchor)
        deadline = time.perf_counter() + self._SLICE_SECONDS
        batch = QTextCursor(self.document())
        batch.beginEditBlock()  # One layout pass for the whole slice.
        while self._positions.waiting and time.perf_counter() < deadline:
            position, tex, display = self._positions.waiting.pop()
            if typeset.formula_svg(tex, display) is None:
                self._show_as_text(position, tex)
            else:
                self.document().markContentsDirty(position, 1)
        batch.endEditBlock()
        self._scroll_to(self._top_of(anchor) + offset)
        self._follow_mark()
        if not self._positions.waiting:
            self._typesetter.stop()

    def _show_as_text(self, position: int, tex: str) -> None:
        """A formula that fails is shown as written, which moves everything after it."""
        cursor = QTextCursor(self.document())
        cursor.setPosition(position)
        cursor.setPosition(position + 1, QTextCursor.MoveMode.KeepAnchor)
        cursor.insertText(tex + cursor.charFormat().stringProperty(TRAIL), cursor.blockCharFormat())
        shift = cursor.position() - position - 1

        def moved(old: int) -> int:
            return old + shift if old > position else old

        positions = self._positions
        positions.waiting = [(moved(old), tex, display) for old, tex, display in positions.waiting]
        if positions.marked:
            positions.marked = (moved(positions.marked[0]), moved(positions.marked[1]))
