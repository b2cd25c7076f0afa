"""Text that is quick to redraw: cached labels, and sentences that never ask for a layout pass."""

import math
import re
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import TypeAlias

from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import (
    QFont,
    QFontMetrics,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QShowEvent,
    QStaticText,
    QTextCharFormat,
    QTextLayout,
    QTextOption,
    QTransform,
)
from PySide6.QtWidgets import QLabel, QSizePolicy

from alg_desktop.scenes.spans import Span, plain
from alg_desktop.ui import theme
from alg_desktop.ui.theme import FontRole, px, tone_colour
from alg_desktop.ui.widgets.painting import Paint, colour_of

Shaped: TypeAlias = tuple[QStaticText, int]  # with its width
_SUBSCRIPT = re.compile(r"(?<=\w)_([A-Za-z\d]+)")


class Lettering:
    """One small font, which remembers the shapes of the texts that it has drawn."""

    def __init__(self, pixels: int, strong: bool) -> None:
        self.font = theme.font("eyebrow" if strong else "small")
        self.font.setPixelSize(pixels)
        self.metrics = QFontMetrics(self.font)
        self.height = self.metrics.height()
        self.shaped = lru_cache(maxsize=4096)(self._shape)

    def _shape(self, text: str) -> Shaped:
        shaped = QStaticText(text)
        shaped.setTextFormat(Qt.TextFormat.PlainText)
        shaped.prepare(QTransform(), self.font)
        return shaped, round(shaped.size().width())

    def width(self, text: str) -> int:
        return self.shaped(text)[1]

    def fitted(self, text: str, room: float) -> str:
        text = " ".join(text[:80].split()) or "␣"
        if self.width(text) <= room:
            return text
        return self.metrics.elidedText(text, Qt.TextElideMode.ElideRight, int(room))

    def draw(self, painter: QPainter, x: float, y: float, text: str, anchor: float = 0.5) -> None:
        """Centred on `y`. `anchor` is 0 to start at `x` and 1 to end there. Set the font first."""
        shaped, width = self.shaped(text)
        painter.drawStaticText(round(x - anchor * width), round(y - self.height / 2), shaped)

    def write(
        self, painter: QPainter, x: float, y: float, text: str, anchor: float, room: float = 1e6
    ) -> None:
        """As `draw`, but it sets the font, and cuts the text short to fit the `room`."""
        painter.setFont(self.font)
        self.draw(painter, x, y, self.fitted(text, room), anchor)


_lettering = cache(Lettering)


def lettering(size: float = 12, strong: bool = False) -> Lettering:
    return _lettering(px(size), strong)


def text_width(text: str, size: float, strong: bool = False) -> int:
    return lettering(size, strong).width(text) + 1


def write_in(
    painter: QPainter,
    box: QRect | QRectF,
    text: str,
    colour: Paint,
    size: float = 12,
    anchor: float = 0.5,
    strong: bool = False,
) -> None:
    """One line of text. It shrinks a little to fit the box, and only then is cut short."""
    if text:
        width = box.width()
        letters, shaped, length = _shrunk(text, size, strong, width, theme.text_scale())
        painter.setPen(colour_of(colour))
        painter.setFont(letters.font)
        x, y = box.x() + anchor * (width - length), box.y() + (box.height() - letters.height) / 2
        painter.drawStaticText(round(x), round(y), shaped)


@lru_cache(maxsize=1024)
def _shrunk(
    text: str, size: float, strong: bool, room: float, text_scale: float
) -> tuple[Lettering, QStaticText, int]:
    while size > 9 and text_width(text, size, strong) > room:
        size -= 1
    letters = lettering(size, strong)
    return letters, *letters.shaped(letters.fitted(text, room + 1))


def lay_out(spans: Sequence[Span], font: QFont, width: float = 1e6) -> QTextLayout:
    """Wrap coloured runs, lowering the subscripts of names such as d_k."""
    text, ranges = "", []
    for run in spans:
        pieces = [run.text] if run.verbatim else _SUBSCRIPT.split(run.text)
        for index, piece in enumerate(pieces):
            if run.tone or run.strong or run.lit or index % 2:
                span = QTextLayout.FormatRange()
                span.start, span.length = _utf16_length(text), _utf16_length(piece)
                lowered, dark = index % 2 == 1, theme.colours().dark
                span.format = _format(run.tone, run.strong, run.lit, lowered, dark)
                ranges.append(span)
            text += piece
    layout = QTextLayout(text.replace("\n", "\u2028"), font)
    layout.setCacheEnabled(True)
    layout.setFormats(ranges)
    option = QTextOption()
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    layout.setTextOption(option)
    layout.beginLayout()
    step, top = line_height(font), 0
    while (line := layout.createLine()).isValid():
        line.setLineWidth(width)
        line.setPosition(QPointF(0, top))
        top += step
    layout.endLayout()
    return layout


def line_height(font: QFont) -> int:
    return math.ceil(font.pixelSize() * 1.45)


def _utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le", "replace")) // 2


@cache
def _format(tone: str, strong: bool, lit: bool, lowered: bool, dark: bool) -> QTextCharFormat:
    style = QTextCharFormat()
    if tone:
        style.setForeground(tone_colour(tone))
    if strong:
        style.setFontWeight(600)
    if lit:
        style.setBackground(tone_colour("highlight"))
    if lowered:
        style.setVerticalAlignment(QTextCharFormat.VerticalAlignment.AlignSubScript)
    return style


class LiveText(QLabel):
    """A sentence that changes with every edit. It reserves `lines`, and grows only if it must."""

    def __init__(self, role: FontRole = "body", lines: int = 1, tone: str = "ink") -> None:
        super().__init__()
        self._role, self._reserved, self._tone = role, lines, tone
        self._lines = lines
        self._runs: Sequence[Span] = ()
        self._laid_out: QTextLayout | None = None
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def say(self, *parts: Span | str) -> None:
        spans = [Span(part) if isinstance(part, str) else part for part in parts]
        if spans != self._runs:
            self._runs, self._laid_out = spans, None
            self.setAccessibleName(self.text())
            self._fit(self._lines)
            self.update()

    def reserve(self, lines: int) -> None:
        """Also gives back any lines that an earlier, longer text needed."""
        self._reserved = lines
        self._fit(lines)

    def text(self) -> str:
        return plain(self._runs)

    def sizeHint(self) -> QSize:
        return QSize(px(200), self._lines * line_height(theme.font(self._role)))

    def minimumSizeHint(self) -> QSize:
        return QSize(0, self.sizeHint().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._laid_out = None
            self._fit(self._reserved)

    def showEvent(self, event: QShowEvent) -> None:
        self._laid_out = None
        self._fit(self._reserved)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if theme.is_restyle(event):
            self._laid_out = None
            self._fit(self._reserved)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setPen(tone_colour(self._tone))
            self._wrapped().draw(painter, QPointF(0, px(2)))

    def wrap_width(self) -> int:
        return max(60, self.width())

    def _wrapped(self) -> QTextLayout:
        if self._laid_out is None:
            self._laid_out = lay_out(self._runs, theme.font(self._role), self.wrap_width())
        return self._laid_out

    def _fit(self, at_least: int) -> None:
        if not self.isVisible():  # Its width is not settled yet.
            return
        if (lines := max(at_least, self._wrapped().lineCount())) != self._lines:
            self._lines = lines
            self.updateGeometry()
