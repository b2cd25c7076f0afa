"""The numbers in a matrix's cells: how many decimals they get, and painting them."""

import math
from functools import lru_cache
from itertools import starmap
from operator import ne

import numpy as np
from PySide6.QtCore import QPointF, QRect
from PySide6.QtGui import QPainter

from alg_desktop.nn.ops import Array
from alg_desktop.numbers import format_number
from alg_desktop.numbers.ranges import Limits
from alg_desktop.ui.plots.digits import Digits, characters_in
from alg_desktop.ui.plots.grid import Grid
from alg_desktop.ui.plots.lettering import lettering
from alg_desktop.ui.plots.palette import MASKED, ColourScale, Levels, extremes
from alg_desktop.ui.plots.pixels import changed_rows
from alg_desktop.ui.theme import px


def numbers_fit(grid: Grid) -> bool:
    return grid.cell_width >= px(27) and grid.cell_height >= px(15)


def cell_text(value: float, characters: int, decimals: int) -> str:
    """As many of the `decimals` as fit, then e-notation."""
    text = format_number(value, decimals)
    while len(text) > characters and decimals:
        decimals -= 1
        text = format_number(value, decimals)
    if len(text) > characters:
        digits, _, exponent = f"{value:.0e}".partition("e")
        return f"{digits}e{int(exponent or 0)}".replace("-", "−")
    return text


def shared_form(values: Array, ends: Limits, characters: int, most: int) -> tuple[int, int]:
    """The most decimals with which every finite value fits, and the longest one's length.

    So a matrix uses one number of decimals. `ends` are the values' `extremes`.
    """
    low, high = ends
    if not -math.inf < low <= high < math.inf:
        finite = values[np.isfinite(values)]
        low, high = extremes(finite) if finite.size else (0, 0)
    for decimals in range(most, -1, -1):
        length = max(len(f"{low:z.{decimals}f}"), len(f"{high:z.{decimals}f}"))
        if length <= characters:
            return decimals, length
    return 0, max(1, characters)


def needed_decimals(values: Array, most: int) -> int:
    """The fewest decimals that write every value in full, or else `most`."""
    return min(most, max(map(own_decimals, values.ravel().tolist()), default=0))


@lru_cache(maxsize=1024)
def own_decimals(value: float) -> int:
    fraction = value % 1 if math.isfinite(value) else 0
    return next((n for n in range(6) if abs(round(fraction, n) - fraction) < 1e-6), 6)


class Numerals:
    """The cells of a matrix that is small enough to number, each with its colour."""

    def __init__(
        self, grid: Grid, scale: ColourScale, decimals: int, is_change: bool, masked_word: str
    ) -> None:
        self._is_change, self._scale, self._top = is_change, scale, grid.area.y()
        self._width, self._height = width, height = int(grid.cell_width), int(grid.cell_height)
        roomy = width >= px(26 + 12 * decimals) and height >= px(22)
        size = 13 if roomy else 11 if width >= px(38) else 10
        if width >= px(76) and height >= px(46):
            size = 16
        self._letters = letters = lettering(size)
        margin = px(3 if decimals < 3 else 6)  # A third decimal is not worth crowding for.
        self._characters = characters_in(letters, width - margin)
        self._most, self._form = decimals, (-1, -1)
        self._hidden = masked_word if letters.width(masked_word) + px(4) < width else "–"
        self._values: list[list[float]] = []
        self._rows: list[tuple[list[int], str]] = [([], "")] * grid.rows  # levels and text
        self._places: list[tuple[list[QRect], QPointF]] = []  # cells, and the corner of their text
        for row in range(grid.rows):
            boxes = [grid.span(row, at, row + 1, at + 1) for at in range(grid.columns)]
            corner = QPointF(boxes[0].x(), boxes[0].y() + (height - letters.height + 1) // 2)
            inside_gaps = [box.adjusted(at > 0, row > 0, 0, 0) for at, box in enumerate(boxes)]
            self._places.append((inside_gaps, corner))

    def write(self, values: Array, ends: Limits) -> float:
        """Returns the least colour limit at which a cell that reads as zero is all but blank."""
        if (form := shared_form(values, ends, self._characters, self._most)) != self._form:
            middles = [((at + 0.5) * self._width + 0.5, 0) for at in range(values.shape[1])]
            self._form, self._digits = form, Digits(self._letters, middles, *form)
        self._values = values.tolist()
        return 10.0 ** (1 - form[0])

    def colour(self, levels: Levels) -> range:
        """Returns the rows that now look different."""
        texts = starmap(self._digits.write, self._values)
        rows = list(zip(levels.tolist(), texts, strict=True))
        differs, self._rows = bytes(map(ne, rows, self._rows)), rows
        return changed_rows(differs, 1)

    def paint(self, painter: QPainter, exposed: QRect, as_words: bool) -> None:
        """`as_words` is for a file that should hold the numbers as text."""
        digits, scale, pen = self._digits, self._scale, None
        fill, fills, ink_of = painter.fillRect, scale.fills, scale.ink_levels.__getitem__
        first = max(0, (exposed.top() - self._top) // self._height)
        end = min(len(self._rows), (exposed.bottom() - self._top) // self._height + 1)
        for row in range(first, end):
            (levels, text), (boxes, corner) = self._rows[row], self._places[row]
            for box, level in zip(boxes, levels, strict=True):
                fill(box, fills[level])
            inks = set(map(ink_of, levels))
            for ink in inks:
                if ink != pen:
                    painter.setPen(scale.inks[pen := ink])
                if len(inks) > 1:
                    in_ink = [ink_of(level) == ink for level in levels]
                    text = digits.write_some(self._values[row], in_ink)
                if as_words or ink == MASKED or not digits.paint(painter, corner, text):
                    self._paint_words(painter, row, ink)

    def _paint_words(self, painter: QPainter, row: int, ink: int) -> None:
        """A row's cells in one ink, one by one: the masked, and any too long to line up."""
        letters, (boxes, corner), decimals = self._letters, self._places[row], self._form[0]
        painter.setFont(letters.font)
        for value, level, box in zip(self._values[row], self._rows[row][0], boxes, strict=True):
            if self._scale.ink_levels[level] != ink:
                continue
            if level == MASKED and (self._is_change or not round(value, decimals)):
                text = self._hidden
            elif len(text := cell_text(value, self._characters, decimals)) > self._characters:
                text = "…"  # The next cell would cut it short, and it would read as another number.
            shaped, length = letters.shaped(text)
            painter.drawStaticText(
                box.right() + 1 - (self._width + length) // 2, int(corner.y()), shaped
            )
