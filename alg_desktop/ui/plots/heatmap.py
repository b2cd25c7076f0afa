"""A matrix as coloured cells, with its numbers wherever they fit."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import TYPE_CHECKING, TypeAlias

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRect, QRectF
from PySide6.QtGui import QColor, QKeyEvent, QPainter

from alg_desktop.nn.ops import Array, Mask
from alg_desktop.numbers import format_shape, format_short
from alg_desktop.numbers.labelled import Numbers
from alg_desktop.numbers.ranges import Limits, round_limit
from alg_desktop.numbers.thinning import Entry, thinned
from alg_desktop.ui.plots.caption import Caption, axes_note
from alg_desktop.ui.plots.cells import Block, Cells
from alg_desktop.ui.plots.grid import WHOLE_PIXELS_FROM, Grid
from alg_desktop.ui.plots.lettering import lettering
from alg_desktop.ui.plots.numerals import Numerals, numbers_fit
from alg_desktop.ui.plots.palette import (
    LEVELS,
    MANY_ROWS,
    MASKED,
    ColourScale,
    Levels,
    colour_scale,
    extremes,
    unmasked,
    without_outliers,
)
from alg_desktop.ui.plots.pixels import Pixels, Tiles, paint_cells
from alg_desktop.ui.theme import px, tone_colour
from alg_desktop.ui.widgets.painting import paint_box

if TYPE_CHECKING:
    from alg_desktop.ui.plots.zoom_view import ZoomView

_Sides: TypeAlias = list[tuple[QRect, QColor]]
_CROWD = 1024  # cells
_GAPS_FROM = WHOLE_PIXELS_FROM + 4  # Smaller cells touch.


class Heatmap(Cells):
    """Signed values get the diverging scale, `weights` the sequential one, and -inf is masked."""

    frames_zoom_view = True
    rings_focus = False
    masked_word = "masked"
    is_change = False  # In a difference, -inf is no value: the cell is masked on either side.

    def __init__(
        self,
        title: str = "",
        *,
        axes: tuple[str, str] = ("", ""),
        tone: str = "ink",
        weights: bool = False,
        decimals: int = 2,
        largest_cell: tuple[int, int] = (64, 36),
        height: int = 170,
    ) -> None:
        super().__init__(Caption(title, tone, note=axes_note(*axes)), height)
        self.covers_data_area, self.has_selection = True, False
        self.values: Array = np.zeros((1, 1))
        self.limit = 1.0  # the value that gets the deepest colour
        self.lit: Sequence[Block] = ()
        self.shows_weights, self.decimals = weights, decimals
        self._largest_cell = largest_cell
        self._labels: tuple[Sequence[str], Sequence[str]] = ((), ())
        self._given_limit: float | None = None
        self._row: int | None = None
        self._heads = 1
        self._allowed: Mask | None = None
        self.cell_levels: Levels = np.zeros((0, 0), np.uint8)

    def set_values(self, values: Array, limit: float | None = None) -> None:
        """`limit` fixes the colour scale, so that plots can share one."""
        same_shape = values.shape == self.values.shape
        self.values, self._given_limit = values, limit
        if not same_shape:
            self.has_selection = False
            if self.in_zoom_view:  # Another matrix starts from the whole of it.
                self.rearrange()
                self.zoom(0)
        if not (same_shape and self._arranged):
            self.rearrange()
            return
        limit, rows = self.limit, self._refresh_cells()
        if limit != self.limit and not self.shows_numbers:
            self.data_changed(self.rect())  # The legend changes too.
        elif rows:
            self.data_changed(self._band(rows.start, rows.stop))
        elif self.twin is not None or self.in_zoom_view:
            self.data_changed()

    def set_labels(self, rows: Sequence[str] = (), columns: Sequence[str] = ()) -> None:
        if (rows, columns) != self._labels:
            self._labels = (rows, columns)
            self.rearrange()

    def set_allowed(self, allowed: Mask | None) -> None:
        """Cells that are not allowed look masked. It takes effect with the next `set_values`."""
        self._allowed = allowed

    def set_heads(self, heads: int) -> None:
        """Mark the columns as equal shares of so many heads."""
        if heads != self._heads:
            self._heads = heads
            self.rearrange()

    def set_largest_cell(self, largest_cell: tuple[int, int]) -> None:
        if largest_cell != self._largest_cell:
            self._largest_cell = largest_cell
            self.rearrange()

    def set_weights(self, weights: bool) -> None:
        """Switch between the sequential and the diverging scale."""
        if weights != self.shows_weights:
            self.shows_weights = weights
            self.rearrange()

    def set_row(self, row: int | None) -> None:
        """Mark the row that other plots are showing."""
        if row != self._row:
            self._row = row
            self.data_changed(self.rect())

    def set_lit(self, blocks: Sequence[Block]) -> None:
        if list(blocks) != list(self.lit):
            self.lit = blocks
            self.data_changed()

    def cell_rect(self, row: int, column: int) -> QRect:
        self.ensure_arranged()
        return self.grid.span(row, column, row + 1, column + 1)

    def numbers(self) -> Numbers:
        plain, allowed = Numbers(self.values, *self._labels), self._allowed
        if self.is_change:
            allowed = np.isfinite(self.values)
        if allowed is None or allowed.shape != self.values.shape:
            return plain
        word = self.masked_word
        return plain._replace(write=lambda i, j: plain.text(i, j) if allowed[i, j] else word)

    def size_text(self) -> str:
        return format_shape(self.values.shape) if self.caption.shape else ""

    def arrange(self, room: QRect) -> QRect:
        labels, shape = self._labels, self.values.shape
        room = room.adjusted(0, px(6) * (self._heads > 1), 0, 0)
        self.grid = grid = Grid.fit(room, shape, labels, self._largest_cell)
        self.shows_numbers = numbers_fit(grid)
        if not self.shows_numbers:  # A legend stands in for the numbers.
            above_legend = room.adjusted(0, 0, 0, -px(15))
            self.grid = grid = Grid.fit(above_legend, shape, labels, self._largest_cell)
        self.scale, self.zoomable = self.colours(), self.in_zoom_view or not self.shows_numbers
        self._cells: Numerals | Tiles | Pixels | None = None
        if self.shows_numbers:
            self._cells = Numerals(
                grid, self.scale, self.decimals, self.is_change, self.masked_word
            )
        elif min(grid.cell_width, grid.cell_height) >= _GAPS_FROM:
            self._cells = Tiles(self.scale.pixels, shape, grid.span(0, 0, 1, 1).size(), self.ground)
        self._whole, self._is_thinned = grid, min(grid.cell_width, grid.cell_height) < 1
        self._rings: Callable[..., _Sides] = lru_cache(64)(partial(_rings, grid))
        self._band = lru_cache(maxsize=64)(partial(grid.band, of=len(self._thinned(self.values))))
        self._refresh_cells()
        return grid.area

    def look_at(self, seen: QRectF) -> None:
        """Fit the labels and outlines to the cells that the zoom view shows."""
        if (grid := self._whole.zoomed(seen)) != self.grid:
            self.grid, self._rings = grid, partial(_rings, grid)
            self.update()

    def _refresh_cells(self) -> range:
        """Bring the colours and the numbers up to date. Returns the rows of them that changed."""
        cells, values, is_zoomed = self._cells, self.values, self.in_zoom_view
        if isinstance(cells, Numerals):
            ends = extremes(values)
            levels = self.levels(values, ends, self._given_limit, cells.write(values, ends))
        else:
            shown = self._thinned(values, self.shows_weights) if self._is_thinned else values
            levels = self.levels(shown, extremes(shown), self._given_limit, 0)
        if is_zoomed:  # The view gets every cell, in the colours that they had before the zoom.
            levels = self.levels(values, extremes(values), self.limit, 0)
        self.cell_levels = levels
        if (allowed := self._allowed) is not None and allowed.shape == values.shape:
            levels[~(allowed if is_zoomed else self._thinned(allowed, peaks=True))] = MASKED
        if is_zoomed:
            return range(0)
        if cells is None:
            cells = self._cells = Pixels(self.scale.pixels, levels)
        return cells.colour(levels)

    def colours(self) -> ColourScale:
        return colour_scale(signed=not self.shows_weights)

    def levels(self, shown: Array, ends: Limits, given_limit: float | None, least: float) -> Levels:
        """With a limit of `least` or more, what is written as zero is not painted as large."""
        # Numbered cells get headroom, as the deepest colours shout. In a crowd of cells the
        # extremes are rare, and a scale that reached them would leave the rest blank.
        reach = 1.25 if shown.size <= _CROWD else 1 / 3
        if self.shows_weights:
            low, high = ends
            fixed = given_limit or (1.0 if self.shows_numbers else None)
            if not fixed and self._allowed is not None and shown.size > _CROWD:
                # A causal mask's first rows have weights near 1, which would blank the rest.
                high = min(high, 30 * float(shown[::3, ::3].mean())) or high
            self.limit = limit = fixed or min(1.0, round_limit(reach * high))
            return self.scale.levels(shown, limit, within=low >= 0 and high <= limit)
        shown, masked, largest = unmasked(shown, ends)
        is_tall_crowd = shown.size > _CROWD and len(self.values) > MANY_ROWS
        usual = without_outliers(shown, largest) if is_tall_crowd else largest
        self.limit = limit = max(given_limit or round_limit(reach * usual), least)
        levels = self.scale.levels(shown, limit, within=largest <= limit)
        if masked is not None:
            levels[masked] = MASKED
        return levels

    def _thinned(self, cells: NDArray[Entry], peaks: bool = False) -> NDArray[Entry]:
        """At most one cell a pixel."""
        area = self._whole.area
        return thinned(cells, area.height(), area.width(), peaks) if self._is_thinned else cells

    def make_zoom_view(self) -> "ZoomView":
        from alg_desktop.ui.plots.zoomed import ZoomedHeatmap

        return ZoomedHeatmap(self)

    def paint_frame(self, painter: QPainter) -> None:
        row = None if self.pictured else self._row
        self.grid.paint_labels(painter, *self._labels, row, self._heads)
        paint_box(painter, self.grid.area.adjusted(-1, -1, 0, 0), edge="line")
        if self._keyboard_focus and not self.pictured:
            paint_box(painter, self.grid.area.adjusted(-1, -1, 1, 1), edge="accent", width=2)
        if not self.shows_numbers:
            self._paint_legend(painter, self.grid.area)

    def _paint_legend(self, painter: QPainter, area: QRect) -> None:
        letters = lettering(10)
        painter.setFont(letters.font)
        painter.setPen(tone_colour("muted"))
        clipped = self.cell_levels.size > _CROWD and not (self.shows_weights and self.limit == 1)
        low = "0" if self.shows_weights else "≤ " * clipped + format_short(-self.limit)
        high = "≥ " * clipped + format_short(self.limit)
        middle = area.bottom() + px(10)
        strip = QRect(area.x() + letters.width(low) + px(4), middle - px(3), px(48), px(6))
        paint_cells(painter, strip, self.scale.pixels, np.arange(LEVELS)[None])
        letters.draw(painter, area.x(), middle, low, 0)
        letters.draw(painter, strip.right() + px(5), middle, high, 0)

    def paint_data(self, painter: QPainter, exposed: QRect) -> None:
        if isinstance(cells := self._cells, Numerals):
            painter.fillRect(exposed & self.data_area, self.ground)  # for the gaps
            cells.paint(painter, exposed, self.drawing_vectors)
        elif self.drawing_vectors and self.values.size == self.cell_levels.size <= 4 * _CROWD:
            self._paint_squares(painter)
        elif cells is not None:
            painter.drawImage(self.data_area, cells.image)
        if self._heads > 1 or self.lit or self.has_selection or self._row is not None:
            self.paint_marks(painter)

    def paint_marks(self, painter: QPainter) -> None:
        grid = self.grid
        if self._heads > 1 and grid.columns * grid.cell_width >= 6 * self._heads:
            for head in range(1, self._heads):
                edge = grid.span(0, head * grid.columns // self._heads, grid.rows, grid.columns)
                painter.fillRect(edge.x() - 1, edge.y(), 2, edge.height(), tone_colour("ink"))
        for outline in self._outlines():
            for side in self._rings(*outline):
                painter.fillRect(*side)

    def _outlines(self) -> list[tuple[Block, str, int]]:
        """The marked row, the lit blocks and the selection, each with its tone and thickness."""
        outlines = [(block, "warn", 2) for block in self.lit]
        if (row := self._row) is not None and row < self.grid.rows:
            outlines.insert(0, ((row, 0, row + 1, self.grid.columns), "query", 1))
        if self.has_selection:
            row, column = self.cell
            outlines.append(((row, column, row + 1, column + 1), "ink", 2))
        return [] if outlines and self.pictured else outlines

    def _paint_squares(self, painter: QPainter) -> None:
        """For SVG, whose viewers would blur an enlarged image."""
        gap = isinstance(self._cells, Tiles)
        for (i, j), level in np.ndenumerate(self.cell_levels):
            box = self.grid.span(i, j, i + 1, j + 1).adjusted(gap and j > 0, gap and i > 0, 0, 0)
            painter.fillRect(box, self.scale.fills[level])

    def pressed_at(self, place: QPointF) -> None:
        if (cell := self.grid.cell_at(place.x(), place.y())) is not None:
            if cell[1] >= 0:
                self.click_cell(*cell)
            else:  # on the row's name
                self.move_to(cell[0], 0)

    def key_pressed(self, event: QKeyEvent) -> bool:
        if not self.has_selection:
            self.cell = self._row or 0, 0
        return super().key_pressed(event)


def _rings(grid: Grid, block: Block, tone: str, width: int) -> _Sides:
    """The sides of a block's outline."""
    box = grid.span(*block) & grid.area
    rings = [(box, width, tone)]
    if width > 1 and min(box.width(), box.height()) > 12:  # A halo, to show on any colour.
        rings.append((box.adjusted(2, 2, -2, -2), 1, "highlight" if tone == "warn" else "surface"))
    sides = []
    for ring, by, ink in rings:
        across, down = ring.width() - by, ring.height() - by
        cuts = (0, 0, 0, -down), (0, down, 0, 0), (0, 0, -across, 0), (across, 0, 0, 0)
        sides += [(ring.adjusted(*cut), tone_colour(ink)) for cut in cuts if not ring.isEmpty()]
    return sides
