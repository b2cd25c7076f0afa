"""How many digits an answer is given to, and so how closely it must agree."""

import re
from dataclasses import dataclass, replace
from itertools import product
from statistics import median_high

import numpy as np

from alg_desktop.nn.ops import Array
from alg_desktop.numbers.tensors import Tensor

HAND_DECIMALS = 2
# Working with rounded numbers moves a result by a few in its last place.
WORKING_PLACES = 5
_ENOUGH_TEXT = 20_000  # characters from each end; a long print is in one format throughout
_NUMBER = r"(?i)(?<![\w.])(\d*)(?:{point}(\d*))?(?:e([-+]?\d{{1,3}}))?(%?)"
# The gap between neighbouring numbers, as a share of either, at its widest.
_SPACING = {"float16": 2.0**-10, "bfloat16": 2.0**-7}
_SMALLEST_FLOAT16 = 2.0**-24
_FLOAT32_SPACING = 2.0**-23
_MOST_BY_CHANCE = 1e-4
_HIDDEN_SCORE = 9_900  # and larger: how code prints a masked score


@dataclass(frozen=True)
class Precision:
    decimals: int  # of a typical entry
    significant: int  # of the longest entry
    half: str = ""  # "float16" or "bfloat16", for numbers that were worked out in one

    @classmethod
    def of_tensor(cls, tensor: Tensor) -> "Precision":
        digits = cls.of_text(tensor.text) if tensor.text else cls(30, 17)
        if tensor.stored in _SPACING:
            return replace(digits, half=tensor.stored)
        return digits._with_half_of(tensor.values.ravel()[-10_000:].astype(np.float64))

    @property
    def spacing(self) -> float:
        return _SPACING.get(self.half, 0.0)

    @property
    def words(self) -> str:
        if self.half:
            return f"{self.half}’s precision"
        return "the precision of float32" if self.decimals >= 30 else "the digits given"

    @classmethod
    def of_text(cls, text: str) -> "Precision":
        """From the text and not its values, in which 0.2500 and 0.25 are the same."""
        if len(text) > 2 * _ENOUGH_TEXT:
            text = f"{text[:_ENOUGH_TEXT]} {text[-_ENOUGH_TEXT:]}"
        point = r"\." if re.search(r"\.\d", text) else ","
        decimals, significant = [], 0
        for whole, fraction, exponent, percent in re.findall(_NUMBER.format(point=point), text):
            digits = (whole + fraction).lstrip("0")
            places = len(fraction) - int(exponent or 0) + 2 * len(percent)
            # An exact 0 or 1 is often written short, so it says nothing about the rest.
            if digits and places > 0 and (places > 1 or fraction != "0"):
                decimals.append(places)
                significant = max(significant, len(digits))
        return cls(median_high(decimals), significant) if decimals else cls(0, 0)

    def _with_half_of(self, values: Array) -> "Precision":
        """Half precision that was printed, or saved as a wider type, still lies on its own grid."""
        sizes = np.unique(np.abs(values))
        sizes = sizes[(sizes > 1e-30) & (sizes < _HIDDEN_SCORE)]
        # A print has a fixed number of decimals, or of significant figures.
        places = [
            form.last_place(sizes) + 2 * _FLOAT32_SPACING * sizes
            for form in (self, replace(self, decimals=30))
        ]
        # NumPy prints a float16 with the fewest digits that name it.
        is_shortest = (sizes.astype(np.float16).astype(str).astype(np.float64) == sizes).all()
        for half, place in product(("bfloat16", "float16"), places):
            gaps, chance = _off_grid(half, sizes, place)
            named = half == "float16" and place is places[0] and is_shortest
            if chance <= _MOST_BY_CHANCE and (named or (gaps <= 0.501 * place).all()):
                return replace(self, half=half)
        return self

    def last_place(self, values: Array) -> Array:
        """What 1 in each value's last digit is worth, and never more than in the second decimal."""
        with np.errstate(all="ignore"):
            by_figures = 10 ** (np.floor(np.log10(np.abs(values))) + 1 - self.significant)
        by_decimals = 10.0 ** -min(self.decimals, 15)
        place: Array = np.minimum(np.fmax(by_figures, by_decimals), 10.0**-HAND_DECIMALS)
        if not self.half:
            return place
        least = _SMALLEST_FLOAT16 if self.half == "float16" else 0
        return np.maximum(place, self.spacing * np.abs(values) + least)


def _off_grid(half: str, sizes: Array, place: Array) -> tuple[Array, float]:
    """Each size's gap to one that the type can hold, and the chance that all fit by accident."""
    power = 2.0 ** np.floor(np.log2(sizes))
    step = np.maximum(_SPACING[half] * power, _SMALLEST_FLOAT16 if half == "float16" else 0)
    nearest = np.round(sizes / step) * step
    # Numbers such as 17.5 and 1/64 are exact in any type, so they are no evidence.
    telling = (nearest % 2.0**-5 != 0) & (nearest % (power / 8) != 0)
    chances = np.minimum(place / step, 1)[telling]
    return np.abs(sizes - nearest), float(chances.prod()) if len(chances) > 1 else 1.0
