"""A text as its tokens, each of which can be picked and shaded."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRect, QSize, Qt
from PySide6.QtGui import QFont, QFontMetrics, QKeyEvent, QPainter
from PySide6.QtWidgets import QSizePolicy

from alg_desktop.nn.ops import Array
from alg_desktop.numbers.labelled import Numbers
from alg_desktop.ui import theme
from alg_desktop.ui.plots.caption import Caption
from alg_desktop.ui.plots.cells import Cells
from alg_desktop.ui.plots.palette import colour_scale
from alg_desktop.ui.theme import px, tone_colour
from alg_desktop.ui.widgets.keys import ARROW_STEPS
from alg_desktop.ui.widgets.painting import paint_box

_LINE, _LETTERS, _LEAST_HEIGHT = 38, 21, 120


class Token(NamedTuple):
    text: str  # as it reads
    label: str  # with its spaces made visible
    tone: str = "ink"


class TokenText(Cells):
    """As tall as its lines. A thin rule under each token shows where the text is cut."""

    list_width = 1

    def __init__(self, column: str, limit: float, least_height: int = _LEAST_HEIGHT) -> None:
        """Each token has a number, called `column` in the table. `limit` gets the deepest shade."""
        super().__init__(Caption(), least_height)
        self.tokens: Sequence[Token] = ()
        self.values: Array = np.zeros(0)
        self._column, self._limit, self._shaded = column, limit, False
        self._boxes: list[QRect] = []
        policy = QSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def set_tokens(self, tokens: Sequence[Token], values: Array, shaded: bool) -> None:
        self.tokens, self.values, self._shaded = tokens, values, shaded
        self.setAccessibleDescription("".join(each.text for each in tokens))
        self.updateGeometry()
        self.rearrange()

    def numbers(self) -> Numbers:
        return Numbers(self.values[:, None], [each.label for each in self.tokens], (self._column,))

    def cell_rect(self, row: int, column: int = 0) -> QRect:
        self.ensure_arranged()
        return self._boxes[row]

    def heightForWidth(self, width: int) -> int:
        boxes = self._wrap(QRect(2, 2, width - 5, 1))
        return max(px(self._preferred_height), boxes[-1].bottom() + px(12) if boxes else 0)

    def sizeHint(self) -> QSize:
        return QSize(px(400), px(self._preferred_height))

    def arrange(self, room: QRect) -> QRect:
        self._boxes = self._wrap(room)
        return room

    def _wrap(self, room: QRect) -> list[QRect]:
        scale = theme.text_scale()
        boxes: list[QRect] = []
        x, y, word = room.left(), room.top(), 0  # `word` is the first token of the present word
        for at, token in enumerate(self.tokens):
            width = min(_width(token.text, scale), room.width())
            if token.text[:1].isspace():
                word = at
            if x + width > room.right() + 1:
                # A word that began on this line moves down whole.
                moving = [each for each in boxes[word:] if boxes[word].left() > room.left()]
                x, y = room.left(), y + px(_LINE)
                for box in moving:
                    box.moveTo(x, y)
                    x += box.width()
            boxes.append(QRect(x, y, width, px(_LINE - 6)))
            x += width
            if "\n" in token.text:
                x, y, word = room.left(), y + px(_LINE), at + 1
        return boxes

    def paint_data(self, painter: QPainter, exposed: QRect) -> None:
        painter.setFont(_font())
        scale = colour_scale(signed=False)
        levels = scale.levels(np.nan_to_num(self.values), self._limit).tolist()
        for token, box, level, value in zip(
            self.tokens, self._boxes, levels, self.values, strict=True
        ):
            if not box.intersects(exposed):
                continue
            inside, ink = box.adjusted(1, 0, -1, 0), tone_colour(token.tone)
            if self._shaded and not math.isnan(value):
                painter.fillRect(inside, scale.fills[level])
                ink = scale.inks[level]
            rule = tone_colour("line" if token.tone == "ink" else token.tone, 0.8)
            painter.fillRect(inside.left(), box.bottom() - 1, inside.width(), 2, rule)
            painter.setPen(ink)
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, _drawn(token.text))
        if self.has_selection and self.cell[0] < len(self._boxes):
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            paint_box(painter, self._boxes[self.cell[0]], edge="query", width=2, radius=4)

    def cell_at(self, place: QPointF) -> tuple[int, int] | None:
        under = (at for at, box in enumerate(self._boxes) if box.contains(place.toPoint()))
        return next(((at, 0) for at in under), None)

    def key_pressed(self, event: QKeyEvent) -> bool:
        if event.key() not in (Qt.Key.Key_Home, Qt.Key.Key_End):
            return event.key() in ARROW_STEPS and super().key_pressed(event)
        self.move_to(0 if event.key() == Qt.Key.Key_Home else len(self.tokens) - 1, 0)
        return True


def _font() -> QFont:
    font = theme.font("reading")
    font.setPixelSize(px(_LETTERS))
    return font


@lru_cache(maxsize=4096)  # A layout asks for the height at dozens of widths.
def _width(text: str, _text_scale: float) -> int:
    return max(QFontMetrics(_font()).horizontalAdvance(_drawn(text)), px(4)) + 2


def _drawn(text: str) -> str:
    return "".join("↵" if each == "\n" else each if each.isprintable() else " " for each in text)
