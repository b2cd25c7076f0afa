"""Formulas as objects inside a text document, sitting on the text's baseline."""

from functools import lru_cache

from PySide6.QtCore import QPointF, QRect, QRectF, QSizeF
from PySide6.QtGui import (
    QFontMetricsF,
    QPainter,
    QPyTextObject,
    QTextCharFormat,
    QTextDocument,
    QTextFormat,
)
from PySide6.QtSvg import QSvgRenderer

from alg_desktop.course.text import typeset
from alg_desktop.ui import theme

FORMULA = QTextFormat.ObjectTypes.UserObject.value + 1
# TRAIL is the punctuation after a formula. It is drawn with the formula, because Qt may break a
# line after any object.
TEX, DISPLAY, ROLES, INDENT, TRAIL = (QTextFormat.Property.UserProperty.value + n for n in range(5))
OBJECT_CHARACTER = "\ufffc"
# The mathematics font has smaller letters than the text fonts at the same size.
_SIZE_RATIO = 1.04


def formula_format(text: QTextCharFormat, tex: str, display: bool, roles: bool) -> QTextCharFormat:
    made = QTextCharFormat(text)
    made.setObjectType(FORMULA)
    made.setVerticalAlignment(QTextCharFormat.VerticalAlignment.AlignMiddle)
    made.setProperty(TEX, tex)
    made.setProperty(DISPLAY, display)
    made.setProperty(ROLES, roles)
    return made


@lru_cache(maxsize=32)  # Each holds about 45 kB, and takes 0.2 ms to make again.
def _renderer(formula: typeset.Typeset, ink: str, role_colours: tuple[str, ...]) -> QSvgRenderer:
    svg = formula.svg.replace(typeset.INK, ink)
    # Without this, a PDF outlines every glyph and the mathematics prints bold.
    svg = svg.replace("<svg ", '<svg stroke="none" stroke-width="0" ', 1)
    for stand_in, colour in zip(typeset.ROLE_COLOURS.values(), role_colours, strict=True):
        svg = svg.replace(stand_in, colour)
    return QSvgRenderer(svg.encode())


class FormulaObject(QPyTextObject):
    """Draws a document's formulas. One not yet typeset holds its place until it is."""

    def intrinsicSize(self, doc: QTextDocument, position: int, format: QTextFormat) -> QSizeF:
        font = format.toCharFormat().font()
        formula = _ready(format)
        if formula is None:
            return QSizeF(font.pixelSize() * 1.5, 1)
        scale = _scale(formula, doc, format)
        # Qt centres the object a quarter of an x-height above the baseline.
        centre = QFontMetricsF(font).xHeight() / 4
        half = max(formula.ascent * scale - centre, formula.descent * scale + centre)
        if format.boolProperty(DISPLAY):
            return QSizeF(formula.width * scale, (formula.ascent + formula.descent) * scale)
        return QSizeF(formula.width * scale + _trail_width(format), 2 * half)

    def drawObject(
        self,
        painter: QPainter,
        rect: QRectF | QRect,
        doc: QTextDocument,
        position: int,
        format: QTextFormat,
    ) -> None:
        if (formula := _ready(format)) is None:
            return
        width = rect.width() - _trail_width(format)
        scale = width / formula.width
        area = QRectF(rect.x(), rect.y(), width, (formula.ascent + formula.descent) * scale)
        painter.save()
        if not format.boolProperty(DISPLAY):
            block = doc.findBlock(position)
            line = block.layout().lineForTextPosition(position - block.position())
            baseline = rect.center().y() - line.height() / 2 + line.ascent()
            area.moveTop(baseline - formula.ascent * scale)
            painter.setFont(format.toCharFormat().font())
            painter.setPen(format.foreground().color())
            painter.drawText(QPointF(area.right(), baseline), format.stringProperty(TRAIL))
        ink, roles = format.foreground().color().name(), format.boolProperty(ROLES)
        colours = tuple(getattr(theme.colours(), r) if roles else ink for r in typeset.ROLE_COLOURS)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        _renderer(formula, ink, colours).render(painter, area)
        painter.restore()


def _trail_width(format: QTextFormat) -> float:
    if trail := format.stringProperty(TRAIL):
        return QFontMetricsF(format.toCharFormat().font()).horizontalAdvance(trail)
    return 0


def _ready(format: QTextFormat) -> typeset.Typeset | None:
    key = format.stringProperty(TEX), format.boolProperty(DISPLAY)
    return typeset.formula_svg(*key) if typeset.is_cached(*key) else None


def _scale(formula: typeset.Typeset, doc: QTextDocument, format: QTextFormat) -> float:
    """The text's size, or less where the formula would be wider than the column."""
    natural = format.toCharFormat().font().pixelSize() * _SIZE_RATIO / typeset.EM
    room = doc.textWidth() - 2 * doc.documentMargin() - format.doubleProperty(INDENT) - 4
    return min(natural, room / formula.width) if room > 0 else natural
