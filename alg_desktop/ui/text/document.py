"""Writes Markdown into a text document. No HTML is made, so no address is ever loaded."""

import re
from dataclasses import dataclass, field
from itertools import zip_longest

from markdown_it.token import Token
from PySide6.QtCore import Qt
from PySide6.QtGui import (
    QFont,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextFrameFormat,
    QTextOption,
    QTextTable,
    QTextTableCellFormat,
    QTextTableFormat,
)

from alg_desktop.course.text import typeset
from alg_desktop.course.text.code_colours import coloured_runs
from alg_desktop.course.text.tokens import DISPLAY_MATH, parse
from alg_desktop.ui import theme
from alg_desktop.ui.text.formulas import INDENT, OBJECT_CHARACTER, TRAIL, formula_format
from alg_desktop.ui.text.pictures import picture_format
from alg_desktop.ui.theme import FontRole, tone_colour

MARK_START, MARK_END = "\ue000", "\ue001"
_TRAIL = re.compile(r"(?:['’]s\b)?[.,;:?!)”]{0,3}")
_SHORT_VECTOR = re.compile(r"\[[−\d., ]{1,30}\]")
# Cells in a row of up to this many characters never wrap. Qt would wrap them with room to spare.
_SHORT_ROW = 44
_HEADING_SIZES = {"h1": 1.5, "h2": 1.25, "h3": 1.1}


@dataclass(frozen=True)
class TextStyle:
    role: FontRole = "body"
    tone: str = "ink"  # a field of `theme.Colours`
    roles: bool = True  # colour bold q, k and v as query, key and value


@dataclass
class Positions:
    """Positions in the document, found while writing it."""

    marked: tuple[int, int] | None = None
    waiting: list[tuple[int, str, bool]] = field(default_factory=list)  # formulas not typeset yet


def write_markdown(
    document: QTextDocument, markdown: str, style: TextStyle, defer_formulas: bool = False
) -> Positions:
    document.clear()
    document.setUndoRedoEnabled(False)
    document.setDefaultFont(theme.font(style.role))
    return append_markdown(document, markdown, style, defer_formulas)


def append_markdown(
    document: QTextDocument, markdown: str, style: TextStyle, defer_formulas: bool = False
) -> Positions:
    writer = _Writer(document, style, defer_formulas)
    writer.cursor.beginEditBlock()
    writer.write_blocks(parse(markdown, style.role == "reading"))
    writer.cursor.endEditBlock()
    return writer.positions


def _unbreakable(found: re.Match[str]) -> str:
    return found[0].replace(" ", "\u00a0")


class _Writer:
    def __init__(self, document: QTextDocument, style: TextStyle, defer_formulas: bool) -> None:
        self.cursor = QTextCursor(document)
        self.cursor.movePosition(QTextCursor.MoveOperation.End)
        self.positions = Positions()
        self._style, self._defer = style, defer_formulas
        self._size = theme.font(style.role).pixelSize()
        self._plain = QTextCharFormat()
        self._plain.setFont(theme.font(style.role))
        self._plain.setForeground(tone_colour(style.tone))
        self._base = self._plain
        self._block_is_unused = self.cursor.atBlockStart()
        self._counters: list[int | None] = []  # for each open list; None when bulleted
        self._bullet = ""
        self._quote_depth = 0
        self._mark_start: int | None = None
        self._table: QTextTable | None = None
        self._cell_index = 0

    def write_blocks(self, tokens: list[Token]) -> None:
        for index, token in enumerate(tokens):
            match token.type:
                case "paragraph_open":
                    opens_list = index > 1 and tokens[index - 2].type.endswith("list_open")
                    self._start_block(0.3 if token.hidden and not opens_list else 0.7)
                case "heading_open":
                    self._start_block(1.2)
                    self._base = self._bold(self._plain, _HEADING_SIZES.get(token.tag, 1))
                case "heading_close":
                    self._base = self._plain
                case "inline":
                    self._write_inline(token.children or [])
                case "math_block" | "math_block_label":
                    self._write_display(token.content.strip())
                case "fence" | "code_block":
                    self._write_code(token.content.rstrip("\n"), token.info.strip())
                case "bullet_list_open":
                    self._counters.append(None)
                case "ordered_list_open":
                    self._counters.append(int(token.attrs.get("start", 1)))
                case "bullet_list_close" | "ordered_list_close":
                    self._counters.pop()
                case "list_item_open":
                    number = self._counters[-1]
                    self._bullet = "•" if number is None else f"{number}."
                    self._counters[-1] = None if number is None else number + 1
                case "blockquote_open" | "blockquote_close":
                    self._quote_depth += token.nesting
                case "table_open":
                    self._start_table(tokens[index:])
                case "th_open" | "td_open":
                    self._start_cell(token, tokens[index + 1].content)
                case "th_close" | "td_close":
                    # Gives a cell that holds only a formula the same baseline as its neighbours.
                    self.cursor.insertText("\u200a", self._base)
                case "table_close":
                    self._base, self._table = self._plain, None
                    self._leave_frame()

    def _indent(self) -> float:
        return self._size * (1.5 * len(self._counters) + self._quote_depth)

    def _start_block(self, space_above: float, centred: bool = False) -> None:
        block = QTextBlockFormat()
        block.setLineHeight(
            self._size * 0.14, QTextBlockFormat.LineHeightTypes.LineDistanceHeight.value
        )
        block.setTopMargin(0 if self._block_is_unused else self._size * space_above)
        block.setLeftMargin(self._indent())
        if centred:
            block.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        if self._bullet:
            block.setTextIndent(-1.5 * self._size)
            block.setTabPositions([QTextOption.Tab(1.5 * self._size, QTextOption.TabType.LeftTab)])
        if self._block_is_unused:
            self.cursor.setBlockFormat(block)
            self.cursor.setBlockCharFormat(self._plain)
        else:
            self.cursor.insertBlock(block, self._plain)
        self._block_is_unused = False
        if self._bullet:
            self.cursor.insertText(f"{self._bullet}\t", self._plain)
            self._bullet = ""

    def _bold(self, text: QTextCharFormat, size: float = 1) -> QTextCharFormat:
        bold = QTextCharFormat(text)
        bold.setFontWeight(QFont.Weight.DemiBold.value)
        if size != 1:
            bold.setProperty(QTextFormat.Property.FontPixelSize, round(self._size * size))
        return bold

    def _caption(self, text: QTextCharFormat) -> QTextCharFormat:
        caption = QTextCharFormat(text)
        caption.setFont(theme.font("small"))
        caption.setForeground(tone_colour("muted"))
        return caption

    def _monospaced(self, text: QTextCharFormat, pixels: int) -> QTextCharFormat:
        code = QTextCharFormat(text)
        font = theme.font("code")
        font.setPixelSize(pixels)
        font.setFeature(QFont.Tag("calt"), 0)  # Learners must see the characters to type.
        code.setFont(font)
        return code

    def _write_inline(self, tokens: list[Token]) -> None:
        formats = [self._base]
        after_display = False
        trail = ""
        for token, following in zip_longest(tokens, tokens[1:]):
            text, content, trail = formats[-1], token.content[len(trail) :], ""
            if after_display and token.type not in DISPLAY_MATH:
                content = content.lstrip()
                if not content.strip(MARK_START + MARK_END) and not token.nesting:
                    self._write_text(content, text)
                    continue
                self._start_block(0.6)
                after_display = False
            match token.type:
                case "image" if picture := picture_format(text, str(token.attrs["src"])):
                    if content and not self.cursor.atBlockStart():  # to stand over its caption
                        self._write_text("\u2028", text)
                    self.cursor.insertText(OBJECT_CHARACTER, picture)
                    if content:
                        self._write_text(f"\u2028{content}", self._caption(text))
                case "text" | "image":
                    self._write_text(_SHORT_VECTOR.sub(_unbreakable, content), text)
                case "softbreak":
                    self._write_text(" ", text)
                case "hardbreak":
                    self._write_text("\u2028", text)
                case "code_inline":
                    self._write_text(content, self._monospaced(text, round(self._size * 0.84)))
                case "math_inline":
                    if following is not None and following.type == "text":
                        trail = found[0] if (found := _TRAIL.match(following.content)) else ""
                    self._write_formula(content.strip(), False, text, trail)
                case "math_inline_double":
                    self._write_display(content.strip())
                    after_display = True
                case "strong_open" | "em_open" | "link_open":
                    formats.append(self._emphasised(text, token))
                case "strong_close" | "em_close" | "link_close":
                    formats.pop()

    def _emphasised(self, text: QTextCharFormat, token: Token) -> QTextCharFormat:
        if token.type == "strong_open":
            return self._bold(text)
        changed = QTextCharFormat(text)
        address = str(token.attrs.get("href", ""))
        if token.type == "em_open":
            changed.setFontItalic(True)
        elif address.lower().startswith(("http://", "https://", "#", "lab:")):
            changed.setAnchor(True)
            changed.setAnchorHref(address)
            changed.setFontUnderline(True)
            changed.setForeground(tone_colour("accent"))
        return changed

    def _marked(self, text: QTextCharFormat) -> QTextCharFormat:
        if self._mark_start is None:
            return text
        lit = QTextCharFormat(text)
        lit.setBackground(tone_colour("highlight"))
        return lit

    def _write_text(self, content: str, text: QTextCharFormat) -> None:
        before, opened, content = content.rpartition(MARK_START)
        if opened:
            self.cursor.insertText(before, self._marked(text))
            self._mark_start = self.cursor.position()
        inside, closed, after = content.partition(MARK_END)
        self.cursor.insertText(inside, self._marked(text))
        if closed:
            if self._mark_start is not None:
                self.positions.marked = (self._mark_start, self.cursor.position())
            self._mark_start = None
            self.cursor.insertText(after, text)

    def _write_display(self, tex: str) -> None:
        if self.cursor.atBlockStart() and not self._block_is_unused:
            block = self.cursor.blockFormat()
            block.setAlignment(Qt.AlignmentFlag.AlignHCenter)
            self.cursor.setBlockFormat(block)
        else:
            self._start_block(0.7, centred=True)
        self._write_formula(tex, True, self._base)

    def _write_formula(
        self, tex: str, display: bool, text: QTextCharFormat, trail: str = ""
    ) -> None:
        if self._defer and not typeset.is_cached(tex, display):
            self.positions.waiting.append((self.cursor.position(), tex, display))
        elif typeset.formula_svg(tex, display) is None:
            self._write_text(tex + trail, self._monospaced(text, round(self._size * 0.84)))
            return
        formula = formula_format(self._marked(text), tex, display, self._style.roles)
        formula.setProperty(INDENT, self._indent())
        formula.setProperty(TRAIL, trail)
        self.cursor.insertText(OBJECT_CHARACTER, formula)

    def _write_code(self, code: str, language: str) -> None:
        frame = QTextFrameFormat()
        frame.setBackground(tone_colour("sunken"))
        frame.setPadding(10)
        self._space_frame(frame)
        self.cursor.insertFrame(frame)
        plain = self._monospaced(self._plain, theme.font("code").pixelSize())
        self.cursor.setBlockFormat(QTextBlockFormat())
        self.cursor.setBlockCharFormat(plain)
        for run, tone in coloured_runs(code, language):
            plain.setForeground(tone_colour(tone))
            self._write_text(run, plain)
        self._leave_frame()

    def _space_frame(self, frame: QTextFrameFormat) -> None:
        frame.setTopMargin(0 if self._block_is_unused else self._size * 0.7)
        frame.setBottomMargin(self._size * 0.7)
        if self._block_is_unused:
            self._shrink_block()

    def _leave_frame(self) -> None:
        self.cursor.movePosition(QTextCursor.MoveOperation.End)
        self._shrink_block()
        self._block_is_unused = True

    def _shrink_block(self) -> None:
        """Qt keeps an empty block on each side of a frame, which should take no room."""
        block = QTextBlockFormat()
        block.setLineHeight(1, QTextBlockFormat.LineHeightTypes.FixedHeight.value)
        self.cursor.setBlockFormat(block)

    def _start_table(self, tokens: list[Token]) -> None:
        kinds = [token.type for token in tokens]
        kinds = kinds[: kinds.index("table_close")]
        table = QTextTableFormat()
        table.setBorder(0)
        table.setBorderCollapse(True)
        table.setCellSpacing(0)
        table.setCellPadding(self._size * 0.3)
        self._space_frame(table)
        self._table = self.cursor.insertTable(kinds.count("tr_open"), kinds.count("th_open"), table)
        self._cell_index = 0

    def _start_cell(self, token: Token, content: str) -> None:
        assert self._table is not None
        cell = self._table.cellAt(*divmod(self._cell_index, self._table.columns()))
        self._cell_index += 1
        edges = QTextTableCellFormat()
        edges.setBottomBorder(1)
        edges.setBottomBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
        edges.setBottomBorderBrush(tone_colour("line"))
        edges.setRightPadding(self._size * 0.8)
        cell.setFormat(edges)
        self.cursor.setPosition(cell.firstCursorPosition().position())
        block = QTextBlockFormat()
        block.setNonBreakableLines(len(content) * self._table.columns() <= _SHORT_ROW)
        self.cursor.setBlockFormat(block)
        self._base = self._bold(self._plain) if token.type == "th_open" else self._plain
