"""Boxes, discs, arrowheads and glyphs for widgets that paint. The map uses them, so no NumPy."""

from functools import lru_cache
from typing import TypeAlias

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QGlyphRun, QPainter, QPen, QTextLayout

from alg_desktop.ui.theme import tone_colour

Paint: TypeAlias = str | QColor  # A text names a tone, or is empty for no paint.
_NO_BRUSH, _NO_PEN = Qt.BrushStyle.NoBrush, Qt.PenStyle.NoPen


def colour_of(paint: Paint) -> QColor:
    return tone_colour(paint) if isinstance(paint, str) else paint


def set_paint(painter: QPainter, fill: Paint = "", edge: Paint = "", width: float = 1) -> None:
    painter.setBrush(colour_of(fill) if fill else _NO_BRUSH)
    painter.setPen(QPen(colour_of(edge), width) if edge else _NO_PEN)


def paint_box(
    painter: QPainter,
    box: QRect | QRectF,
    fill: Paint = "",
    edge: Paint = "",
    width: float = 1,
    radius: float = 0,
) -> None:
    set_paint(painter, fill, edge, width)
    if radius:
        painter.drawRoundedRect(box, radius, radius)
    else:
        painter.drawRect(box)


def paint_disc(
    painter: QPainter, at: QPointF, radius: float, fill: Paint, edge: Paint = "", width: float = 1
) -> None:
    set_paint(painter, fill, edge, width)
    painter.drawEllipse(at, radius, radius)


def paint_arrowhead(
    painter: QPainter, tip: QPointF, back: QPointF, fill: Paint, spread: float = 0.6
) -> None:
    """`back` runs from the tip to the middle of its base."""
    side = QPointF(back.y(), -back.x()) * spread
    set_paint(painter, fill)
    painter.drawPolygon([tip, tip + back + side, tip + back - side])


@lru_cache(maxsize=256)
def glyph_runs(text: str, font: QFont) -> tuple[list[QGlyphRun], float]:
    """A run for each font that the text needs, and how far down their baseline lies."""
    layout = QTextLayout(text, font)
    layout.beginLayout()
    line = layout.createLine()
    layout.endLayout()
    return layout.glyphRuns(), line.ascent()
