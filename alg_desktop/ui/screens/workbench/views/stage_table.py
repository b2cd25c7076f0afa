"""One query's way from dot products to weights: a row for each key, a column for each stage."""

import numpy as np

from alg_desktop.nn.ops import Array
from alg_desktop.numbers.ranges import Limits, round_limit
from alg_desktop.ui.plots.heatmap import Heatmap
from alg_desktop.ui.plots.palette import MASKED, ColourScale, Levels, colour_scale

HEADINGS = {
    "scores": "q · k",
    "scaled": "scaled",
    "masked": "masked",
    "exponentials": "exp",
    "weights": "weight",
}


class StageTable(Heatmap):
    """The scores share the diverging scale; exp and the weights, being shares, the sequential."""

    TITLE = "From scores to weights"

    def __init__(self) -> None:
        super().__init__(self.TITLE, decimals=4, largest_cell=(110, 32), height=150)

    def colours(self) -> ColourScale:
        signed, shares = colour_scale(signed=True), colour_scale(signed=False)
        pixels = np.concatenate([signed.pixels, shares.pixels])
        return ColourScale(True, pixels, signed.fills + shares.fills, signed.inks + shares.inks)

    def levels(self, shown: Array, ends: Limits, given_limit: float | None, least: float) -> Levels:
        finite = np.where(np.isfinite(shown), shown, 0)
        self.limit = round_limit(float(abs(finite if self.is_change else finite[:, :2]).max()))
        self.limit = max(self.limit, least)
        levels = colour_scale(signed=True).levels(finite.clip(-self.limit, self.limit), self.limit)
        both = np.where(np.isfinite(shown), levels, MASKED).astype(np.uint16)
        if not self.is_change:
            shares = colour_scale(signed=False).levels(finite[:, -1:], 1)
            both[:, -2:] = shares.astype(np.uint16) + (MASKED + 1)
        return both
