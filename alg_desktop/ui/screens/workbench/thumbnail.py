"""One stage of the flow as a small live picture, which is also the button that enlarges it."""

from collections.abc import Sequence
from operator import gt

from PySide6.QtCore import QEvent, QPointF, QRect, QSize, Qt
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QAbstractButton, QSizePolicy

from alg_desktop.nn.ops import Array, Mask
from alg_desktop.numbers.ranges import round_limit
from alg_desktop.numbers.thinning import thinned
from alg_desktop.scenes.spans import Span
from alg_desktop.ui import theme
from alg_desktop.ui.plots.cells import Block
from alg_desktop.ui.plots.lettering import lay_out, lettering
from alg_desktop.ui.plots.palette import (
    MANY_ROWS,
    MASKED,
    Levels,
    colour_scale,
    extremes,
    ground_colour,
    unmasked,
    without_outliers,
)
from alg_desktop.ui.plots.pixels import Pixels
from alg_desktop.ui.theme import px, tone_colour
from alg_desktop.ui.widgets.keys import ARROW_STEPS
from alg_desktop.ui.widgets.painting import paint_box, set_paint

_FAINTEST = 0.1  # The least colour limit, so that a gradient that has died looks blank.


class _Picture:
    """A matrix in colours, with at most one cell for each pixel of `area`."""

    def __init__(
        self, area: QRect, values: Array, limit: float | None, weights: bool, allowed: Mask | None
    ) -> None:
        self.area, self._room = area, (area.height(), area.width())
        self._shape, self._weights = values.shape, weights
        self._is_crowded = any(map(gt, values.shape, self._room))
        self._scale = colour_scale(signed=not weights)
        self.pixels = Pixels(self._scale.pixels, self._levels(values, limit, allowed))

    def suits(self, values: Array, weights: bool) -> bool:
        return values.shape == self._shape and weights == self._weights

    def show(self, values: Array, limit: float | None, allowed: Mask | None) -> bool:
        """Returns whether it now looks different."""
        return self.pixels.colour_all(self._levels(values, limit, allowed))

    def _levels(self, values: Array, limit: float | None, allowed: Mask | None) -> Levels:
        crowded, weights = self._is_crowded, self._weights
        self.drawn_from = values, limit, weights, allowed
        if crowded:
            values = thinned(values, *self._room, peaks=weights)
        values, hidden, largest = unmasked(values, extremes(values))
        if allowed is not None:
            hidden = ~thinned(allowed, *self._room, peaks=True)
            if crowded and weights:  # A causal mask's first rows would blank the rest.
                limit = round_limit(min(largest, 6 * float(values.mean())))
        usual = without_outliers(values, largest) if self._shape[0] > MANY_ROWS else largest
        limit = limit or round_limit(max(usual / (1 + crowded), _FAINTEST / 10**weights))
        levels = self._scale.levels(values, limit, within=largest <= limit)
        if hidden is not None:
            levels[hidden] = MASKED
        return levels


class Thumbnail(QAbstractButton):
    def __init__(self, tone: str) -> None:
        super().__init__()
        self._tone = tone or "ink"
        self._label = self._shape = ""
        self._is_low = self.pictured = False
        self._size = (1, 1)
        self._lit: Sequence[Block] = ()
        self._picture: _Picture | None = None
        self.setCheckable(True)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def set_names(self, label: str, shape: str, is_low: bool) -> None:
        """A low thumbnail sets them closer and smaller."""
        self._label, self._shape, self._is_low = label, shape, is_low
        self.updateGeometry()
        self._arrange()

    def clear(self) -> None:
        self._picture = None
        self.update()

    def set_values(
        self, values: Array, limit: float | None, weights: bool, allowed: Mask | None
    ) -> None:
        if (picture := self._picture) is None or not picture.suits(values, weights):
            self._size = values.shape
            self._picture = _Picture(self._place_picture(), values, limit, weights, allowed)
            self.update()
        elif picture.show(values, limit, allowed):
            self.update(picture.area)

    def set_lit(self, blocks: Sequence[Block]) -> None:
        if blocks != self._lit:
            self._lit = blocks
            self.update()

    @property
    def _is_tall(self) -> bool:
        return self.height() >= px(50 if self._is_low else 70)

    def _arrange(self) -> None:
        # The style sheet clears this on any button, and then each edit would repaint the arrows.
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        if self._picture is not None:
            self._picture = _Picture(self._place_picture(), *self._picture.drawn_from)
        self.update()

    def _place_picture(self) -> QRect:
        edge, (rows, columns) = px(4 if self._is_low else 6), self._size
        room = self.rect().adjusted(edge, edge, -edge, -edge)
        if self._is_tall:
            room.adjust(0, px(15 if self._is_low else 17), 0, -px(12 if self._is_low else 14))
        else:
            room.setLeft(room.right() + 1 - min(px(28), room.width() // 3))
        # Square cells show the shape, until the picture would be a sliver.
        cell = min(room.width() / columns, room.height() / rows)
        width, height = (max(px(8), int(cell * count)) for count in (columns, rows))
        area = QRect(0, 0, width, height)
        area.moveCenter(room.center())
        return area

    def sizeHint(self) -> QSize:
        return QSize(px(90), self.minimumSizeHint().height())

    def minimumSizeHint(self) -> QSize:
        return QSize(px(30), px(28 if self._is_low else 42))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def showEvent(self, event: QShowEvent) -> None:
        self._arrange()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if theme.is_restyle(event):
            self._arrange()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ARROW_STEPS:
            event.ignore()  # The view steps in the order of calculation, not by what is nearest.
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        picture, painter = self._picture, QPainter(self)
        if picture is None or picture.area != event.rect():
            self._paint_card(painter, self._place_picture())
        if picture is not None:
            painter.drawImage(picture.area, picture.pixels.image)
            if self._lit and not self.pictured:
                self._paint_lit(painter, picture.area)
        painter.end()

    def _paint_lit(self, painter: QPainter, area: QRect) -> None:
        rows, columns = self._size
        across, down = area.width() / columns, area.height() / rows
        painter.setClipRect(area)
        set_paint(painter, edge="warn", width=2)
        for top, left, bottom, right in self._lit:
            x, y = area.x() + int(left * across), area.y() + int(top * down)
            painter.drawRect(x, y, int((right - left) * across), int((bottom - top) * down))

    def _paint_card(self, painter: QPainter, area: QRect) -> None:
        chosen, low = self.isChecked(), self._is_low
        painter.fillRect(self.rect(), ground_colour(self))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        edge = "ink" if self.hasFocus() else "accent" if chosen else "line"
        card, fill = self.rect().adjusted(1, 1, -1, -1), "accent_soft" if chosen else "surface"
        paint_box(painter, card, fill, edge, 1 if edge == "line" else 2, px(7))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.fillRect(area.adjusted(-1, -1, 1, 1), tone_colour("line"))
        room = self.width() - 4 if self._is_tall else area.x() - px(7)
        tops = area.top() - px(17 if low else 20), area.bottom() + px(2 if low else 4)
        lines = Span(self._label, self._tone, strong=True), Span(self._shape, "muted")
        if not self._is_tall:
            tops = (0, px(13)) if low else (px(4), px(22))
        for line, top, largest in zip(lines, tops, (12, 10) if low else (13, 11), strict=True):
            tries = [(line, size) for size in range(largest, 7, -1)]
            if line.strong:  # Part of a name is better than none.
                tries += [(line._replace(text=f"{line.text[:n]}…"), 9) for n in (5, 3, 1)]
            texts = (lay_out([each], lettering(size).font) for each, size in tries)
            if text := next((each for each in texts if each.maximumWidth() <= room), None):
                x = (self.width() - text.maximumWidth()) / 2 if self._is_tall else px(6)
                text.draw(painter, QPointF(x, top))
