"""Colour scales, as tables that NumPy can index."""

import math
from dataclasses import dataclass
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from PySide6.QtGui import QColor

from alg_desktop.nn.ops import Array, Mask
from alg_desktop.ui import theme
from alg_desktop.ui.theme import tone_colour

if TYPE_CHECKING:  # `heads --picture` uses the scales, and must not wait for Qt's widgets.
    from PySide6.QtWidgets import QWidget

Levels: TypeAlias = NDArray[np.integer[Any]]  # each cell's place in a colour scale
LEVELS = 255  # Odd, so that 0 has a level of its own on the diverging scale.
MANY_ROWS = 128  # Past this, a few large numbers could leave all the others blank.
MASKED = LEVELS  # one more entry, for -inf


@dataclass(frozen=True, eq=False)
class ColourScale:
    signed: bool
    pixels: NDArray[np.uint32]  # as QImage's RGB32
    fills: list[QColor]  # the same colours
    inks: list[QColor]  # a readable text colour for each level

    @cached_property
    def ink_levels(self) -> list[int]:
        """For each level, the first that has its ink."""
        first: dict[int, int] = {}
        return [first.setdefault(ink.rgb(), level) for level, ink in enumerate(self.inks)]

    def levels(self, values: Array, limit: float, within: bool = False) -> NDArray[np.uint8]:
        """`within` promises that no value is off the scale."""
        steps = values * ((LEVELS // 2 if self.signed else LEVELS - 0.5) / limit)
        if self.signed:
            steps += LEVELS / 2
        if not within:
            steps.clip(0.0, LEVELS - 1.0, out=steps)
        return steps.astype(np.uint8)


def colour_scale(signed: bool) -> ColourScale:
    return _colour_scale(signed, theme.colours())


@cache
def _colour_scale(signed: bool, colours: theme.Colours) -> ColourScale:
    stops = colours.diverging if signed else colours.sequential
    # Without pyqtgraph's colour maps, so that a lesson's figure need not wait for that import.
    channels = np.array([(c.red(), c.green(), c.blue()) for c in map(QColor, stops)]).T
    places = np.linspace(0, len(stops) - 1, LEVELS)
    table = np.array([np.interp(places, range(len(stops)), each) for each in channels], int).T
    fills = [QColor(*entry) for entry in table.tolist()]
    shared = {name: QColor(name) for name in ("#000000", "#FFFFFF")}
    inks = [*(shared[theme.text_on(fill)] for fill in fills), QColor(colours.muted)]
    fills.append(QColor(colours.line))
    return ColourScale(signed, np.array([each.rgb() for each in fills], np.uint32), fills, inks)


def extremes(values: Array) -> tuple[float, float]:
    """The least and the greatest. On a small array, `min` and `max` take several times as long."""
    return values.item(values.argmin()), values.item(values.argmax())


def unmasked(values: Array, ends: tuple[float, float]) -> tuple[Array, Mask | None, float]:
    """The values with 0 for each -inf, where those are, and the largest size of the rest."""
    low, high = ends
    if low != -math.inf:
        return values, None, high if high > -low else -low
    masked = values == -math.inf
    values = np.where(masked, 0, values)
    return values, masked, max(map(abs, extremes(values)))


def without_outliers(values: Array, largest: float) -> float:
    """`largest`, or less if it dwarfs the usual size, as the first rows of a causal mask do."""
    return min(largest, 8 * float(np.abs(values[::3, ::3]).mean())) or largest


def ground_colour(widget: "QWidget") -> QColor:
    """What lies behind a widget. Painting it ourselves spares Qt repainting every ancestor."""
    ancestor = widget.parentWidget()
    while ancestor is not None:
        kind = ancestor.property("panel")
        if kind in ("card", "side", "sunken"):
            return tone_colour("sunken" if kind == "sunken" else "surface")
        ancestor = ancestor.parentWidget()
    return tone_colour("paper")
