"""Text and flags that cards and chapter plates paint alike."""

from functools import cache, lru_cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QPainter

from alg_desktop.ui import theme
from alg_desktop.ui.theme import tone_colour
from alg_desktop.ui.widgets.icons import paint_icon
from alg_desktop.ui.widgets.painting import glyph_runs, paint_box


@cache
def sized(role: theme.FontRole, pixels: float) -> QFont:
    """The font is shared, so change only a copy of it."""
    font = theme.font(role, scaled=False)
    font.setPixelSize(round(pixels))
    return font


# Panning paints the same few titles many times a second, and setting them is slow.
@lru_cache(maxsize=1024)
def width_of(text: str, font: QFont) -> float:
    return QFontMetricsF(font).horizontalAdvance(text)


@lru_cache(maxsize=1024)
def wrapped(text: str, font: QFont, width: float, most: int = 2) -> tuple[str, ...]:
    """The text in at most so many lines, shortened if it needs more."""
    words = text[:200].split()
    lines: list[str] = []
    while words and width_of(rest := " ".join(words), font) > width:
        split = len(words) if len(lines) == most - 1 else 1
        while split < len(words) and width_of(" ".join(words[: split + 1]), font) <= width:
            split += 1
        line, words = " ".join(words[:split]), words[split:]
        lines.append(QFontMetricsF(font).elidedText(line, Qt.TextElideMode.ElideRight, width))
    return (*lines, rest) if words else tuple(lines)


def write(
    painter: QPainter, left: float, baseline: float, text: str, font: QFont, tone: str
) -> float:
    """Returns where the text ends."""
    painter.setPen(tone_colour(tone))
    runs, ascent = glyph_runs(text, font)
    for run in runs:
        painter.drawGlyphRun(QPointF(left, baseline - ascent), run)
    return left + width_of(text, font)


def paint_flag(
    painter: QPainter, right: float, middle: float, text: str, is_goal: bool, scale: float = 1
) -> float:
    """A pill such as Next or Goal. Returns its left edge."""
    font = sized("eyebrow", 11 * scale)
    width = width_of(text, font) + (30 if is_goal else 16) * scale
    pill = QRectF(right - width, middle - 9.5 * scale, width, 19 * scale)
    paint_box(painter, pill, "accent", radius=9.5 * scale)
    if is_goal:
        icon = QRectF(pill.x() + 6 * scale, pill.y() + 3 * scale, 13 * scale, 13 * scale)
        paint_icon(painter, "flag", icon, "on_accent")
        pill.adjust(13 * scale, 0, 0, 0)
    painter.setFont(font)
    painter.setPen(tone_colour("on_accent"))
    painter.drawText(pill, Qt.AlignmentFlag.AlignCenter, text)
    return right - width
