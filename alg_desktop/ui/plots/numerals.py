"""The numbers in a matrix's cells: how many decimals they get, and painting them."""

import math
from collections.abc import Callable
from functools import cache, lru_cache
from itertools import repeat
from operator import ne

import numpy as np
from PySide6.QtCore import QRect
from PySide6.QtGui import QPainter

from alg_desktop.nn.ops import Array
from alg_desktop.numbers import format_number
from alg_desktop.ui.plots.grid import Grid
from alg_desktop.ui.plots.lettering import Lettering, Shaped, lettering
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


def shared_decimals(values: Array, characters: int, most: int) -> int:
    """The most decimals with which every finite value fits, so that a matrix uses one number."""
    low, high = extremes(values)
    if not -math.inf < low <= high < math.inf:
        finite = values[np.isfinite(values)]
        low, high = extremes(finite) if finite.size else (0, 0)
    for decimals in range(most, 0, -1):
        if len(f"{low:z.{decimals}f}") <= characters >= len(f"{high:z.{decimals}f}"):
            return decimals
    return 0


def needed_decimals(values: Array, most: int) -> int:
    """The fewest decimals that write every value in full, or else `most`."""
    return min(most, max(map(_own_decimals, values.ravel().tolist()), default=0))


@lru_cache(maxsize=1024)
def _own_decimals(value: float) -> int:
    fraction = value % 1 if math.isfinite(value) else 0
    return next((n for n in range(6) if abs(round(fraction, n) - fraction) < 1e-6), 6)


@cache
def _shaper(letters: Lettering, characters: int, decimals: int) -> Callable[[str], Shaped]:
    """It is given rounded values, as text, so that most have been seen before."""

    @lru_cache(2048)
    def shape(value: str) -> Shaped:
        text = cell_text(float(value), characters, decimals)
        # The next cell would cut it short, and then it would read as another number.
        return letters.shaped(text if len(text) <= characters else "…")

    return shape


class Numerals:
    """The cells of a matrix that is small enough to number, each with its colour."""

    def __init__(
        self, grid: Grid, scale: ColourScale, decimals: int, is_change: bool, masked_word: str
    ) -> None:
        self._is_change = is_change
        self._scale, self._columns, self._top = scale, grid.columns, grid.area.y()
        width, self._height = int(grid.cell_width), int(grid.cell_height)
        roomy = width >= px(26 + 12 * decimals) and self._height >= px(22)
        size = 13 if roomy else 11 if width >= px(38) else 10
        if width >= px(76) and self._height >= px(46):
            size = 16
        self._letters = letters = lettering(size)
        slack = px(1) if decimals < 3 else -px(3)  # A third decimal is not worth crowding for.
        self._characters = int((width + slack) / letters.width("0"))
        self._most = self._decimals = decimals
        word_fits = letters.width(masked_word) + px(4) < width
        self._hidden = letters.shaped(masked_word if word_fits else "–")
        self._texts: list[str] = []
        # Each cell's level and text; then its box, twice its middle, and the top of its text.
        self._cells = [(MASKED, "")] * (grid.rows * grid.columns)
        self._places: list[tuple[QRect, int, int]] = []
        for row, column in np.ndindex(grid.rows, grid.columns):
            box = grid.span(row, column, row + 1, column + 1)
            top = box.y() + (self._height - letters.height + 1) // 2
            inside_gaps = box.adjusted(int(column > 0), int(row > 0), 0, 0)
            self._places.append((inside_gaps, 2 * box.x() + width + 1, top))

    def write(self, values: Array) -> float:
        """Returns the least colour limit at which a cell that reads as zero is all but blank."""
        self._decimals = decimals = shared_decimals(values, self._characters, self._most)
        self._texts = list(map(format, values.ravel().tolist(), repeat(f"z.{decimals}f")))
        return 10.0 ** (1 - decimals)

    def colour(self, levels: Levels) -> range:
        """Returns the rows that now look different."""
        cells = list(zip(levels.ravel().tolist(), self._texts, strict=True))
        differs, self._cells = bytes(map(ne, cells, self._cells)), cells
        return changed_rows(differs, self._columns)

    def paint(self, painter: QPainter, exposed: QRect) -> None:
        height, columns = self._height, self._columns
        first = max(0, (exposed.top() - self._top) // height) * columns
        end = max(0, (exposed.bottom() - self._top) // height + 1) * columns
        shape = _shaper(self._letters, self._characters, self._decimals)
        fills, inks, pen = self._scale.fills, self._scale.inks, None
        fill, draw = painter.fillRect, painter.drawStaticText
        painter.setFont(self._letters.font)
        cells = zip(self._cells[first:end], self._places[first:end], strict=True)
        for (level, text), (box, middles, top) in cells:
            fill(box, fills[level])
            if inks[level] is not pen:
                pen = inks[level]
                painter.setPen(pen)
            is_hidden = level == MASKED and (self._is_change or not float(text))
            shaped, length = self._hidden if is_hidden else shape(text)
            draw((middles - length) // 2, top, shaped)
