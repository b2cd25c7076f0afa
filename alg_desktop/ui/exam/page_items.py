"""What a printed page is made of. Lengths are in dots, at `RESOLUTION` to the inch."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QLineF, QRectF, QSizeF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetricsF,
    QPainter,
    QPen,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
)

from alg_desktop.ui import theme
from alg_desktop.ui.text.document import TextStyle, write_markdown
from alg_desktop.ui.theme import FontRole
from alg_desktop.ui.widgets.rich_text import install_formulas

RESOLUTION = 120  # makes the 18-pixel reading face about 11 points
WIDTH, HEIGHT = 812, 1190  # of A4, inside the margins
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
CENTRE = Qt.AlignmentFlag.AlignCenter
_CELL_HEIGHT = 40
_CAPTION_HEIGHT = 22
_RULE_THICKNESS = 0.8
# Qt finds a PDF's text from each glyph's character. A ligature such as "ft", or a hyphen raised
# between capitals, has none, and would be missing from searches, copies and screen readers.
_GLYPH_SUBSTITUTIONS = ("liga", "clig", "calt")


@dataclass(frozen=True)
class PageItem:
    """Painted with its top left corner at the origin, and never divided between pages."""

    width: float
    height: float
    paint: Callable[[QPainter], object] = lambda painter: None
    share: int = 0  # of the page's spare room
    first_line: float = 0  # the height of a text's first line


def gap(height: float, share: int = 0) -> PageItem:
    return PageItem(0, height, share=share)


def placed(*items: tuple[PageItem, float, float]) -> PageItem:
    """Several items as one, each at its own x and y."""

    def paint(painter: QPainter) -> None:
        for item, x, y in items:
            painter.save()
            painter.translate(x, y)
            item.paint(painter)
            painter.restore()

    width = max((x + item.width for item, x, _ in items), default=0)
    return PageItem(width, max((y + item.height for item, _, y in items), default=0), paint)


def flowed(items: Sequence[PageItem], width: float, spacing: float = 36) -> list[PageItem]:
    """Side by side, in as many rows as it takes."""
    rows: list[list[tuple[PageItem, float]]] = []
    x = width
    for item in items:
        if not rows or x + item.width > width:
            rows.append([])
            x = 0
        rows[-1].append((item, x))
        x += item.width + spacing
    heights = [max(item.height for item, _ in row) for row in rows]
    return [
        placed(*((item, x, 8 + (height - item.height) / 2) for item, x in row))
        for row, height in zip(rows, heights, strict=True)
    ]


def markdown_items(markdown: str, width: float, role: FontRole = "reading") -> list[PageItem]:
    """One item, unless the text is too long for a page."""
    document = QTextDocument()
    document.setDocumentMargin(0)
    document.setUseDesignMetrics(True)
    install_formulas(document)
    document.setTextWidth(width)
    write_markdown(document, markdown, TextStyle(role, roles=False))
    _keep_one_glyph_a_character(document)

    def item(top: float, height: float) -> PageItem:
        def paint(painter: QPainter) -> None:
            painter.translate(0, -top)
            document.drawContents(painter, QRectF(-2, top, width + 4, height))

        lines = document.firstBlock().layout()
        first_line = lines.lineAt(0).height() if lines.lineCount() else 0
        return PageItem(document.idealWidth(), height, paint, first_line=first_line)

    if document.size().height() < HEIGHT * 0.8:
        return [item(0, document.size().height())]
    document.setPageSize(QSizeF(width, HEIGHT // 3))
    return [item(n * (HEIGHT // 3), HEIGHT // 3) for n in range(document.pageCount())]


def _keep_one_glyph_a_character(document: QTextDocument) -> None:
    plain = QTextCharFormat()
    plain.setFontFeatures({QFont.Tag.fromString(name): 0 for name in _GLYPH_SUBSTITUTIONS})
    cursor = QTextCursor(document)
    cursor.select(QTextCursor.SelectionType.Document)
    cursor.mergeCharFormat(plain)


def text_line(
    text: str,
    width: float,
    height: float,
    role: FontRole = "body",
    align: Qt.AlignmentFlag = LEFT,
    tone: str = "ink",
) -> PageItem:
    """One line of plain text, shortened if it must be."""
    font = theme.font(role)
    font.setHintingPreference(font.HintingPreference.PreferNoHinting)
    for name in _GLYPH_SUBSTITUTIONS:
        font.setFeature(QFont.Tag.fromString(name), 0)
    shown = QFontMetricsF(font).elidedText(
        " ".join(text.split()), Qt.TextElideMode.ElideRight, width
    )

    def paint(painter: QPainter) -> None:
        painter.setFont(font)
        painter.setPen(QColor(getattr(theme.LIGHT, tone)))
        painter.drawText(QRectF(0, 0, width, height), align, shown)

    return PageItem(width, height, paint)


def rule(width: float) -> PageItem:
    def paint(painter: QPainter) -> None:
        painter.setPen(QPen(QColor(theme.LIGHT.outline), _RULE_THICKNESS))
        painter.drawLine(QLineF(0, 0, width, 0))

    return PageItem(width, _RULE_THICKNESS, paint)


def box(width: float, height: float) -> PageItem:
    def paint(painter: QPainter) -> None:
        painter.setPen(QPen(QColor(theme.LIGHT.muted), 0.9))
        painter.drawRect(QRectF(0, 0, width, height))

    return PageItem(width, height, paint)


def grid(
    shape: tuple[int, int], row_labels: Sequence[str], column_labels: Sequence[str], room: float
) -> PageItem:
    """Empty boxes to write in."""
    advance = QFontMetricsF(theme.font("small")).horizontalAdvance
    left = max((advance(each) + 14 for each in row_labels), default=0)
    wanted = max([130 if shape == (1, 1) else 78, *(advance(each) + 14 for each in column_labels)])
    width = min(wanted, (room - left) / shape[1])
    top = _CAPTION_HEIGHT if column_labels else 0
    items: list[tuple[PageItem, float, float]] = [
        (box(width, _CELL_HEIGHT), left + column * width, top + row * _CELL_HEIGHT)
        for row in range(shape[0])
        for column in range(shape[1])
    ]
    for row, text in enumerate(row_labels):
        caption = text_line(text, left - 8, _CELL_HEIGHT, "small", RIGHT, "muted")
        items.append((caption, 0, top + row * _CELL_HEIGHT))
    for column, text in enumerate(column_labels):
        caption = text_line(text, width, top, "small", CENTRE, "muted")
        items.append((caption, left + column * width, 0))
    return placed(*items)
