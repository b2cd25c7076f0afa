"""Ranges of numbers: widening them, stepping through them and keeping within them."""

import math
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from typing import TypeAlias

from alg_desktop.errors import InputError
from alg_desktop.numbers import format_short, read_number

Limits: TypeAlias = tuple[float, float]
UNLIMITED: Limits = (-math.inf, math.inf)
_ROUND = [step * 10.0**power for power in range(-30, 301) for step in (1, 2, 5)]


def span(least: Limits, values: Iterable[float], margin: float = 0) -> Limits:
    """The range, widened to hold every finite value with a margin."""
    finite = [float(each) for each in values if math.isfinite(each)]
    return (
        min([least[0], *(each - margin for each in finite)]),
        max([least[1], *(each + margin for each in finite)]),
    )


def steps(low: float, high: float, step: float) -> list[float]:
    return [round(float(low + n * step), 10) for n in range(round((high - low) / step) + 1)]


def decades(low: float, high: float, leads: Sequence[float] = (1, 1.5, 2, 3, 5, 7)) -> list[float]:
    """Round numbers that are about evenly spaced on a log scale."""
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    every = (float(f"{lead}e{power}") for power in powers for lead in leads)
    return [each for each in every if low <= each <= high]


def snapped(value: float, step: float, limits: Limits) -> float:
    return min(max(round(round(value / step) * step, 10), limits[0]), limits[1])


def round_limit(largest: float) -> float:
    """The next of 1, 2, 5, 10 and so on, so that most edits leave a plot's scale alone."""
    if not 1e-30 < largest < 1e300:
        return max(1.0, min(largest, 1e308))
    return _ROUND[bisect_left(_ROUND, largest)]


def read_within(text: str, limits: Limits, whole: bool = False) -> float:
    value = read_number(text)
    if not limits[0] <= value <= limits[1] or (whole and value % 1):
        low, high = (format_short(each) for each in limits)
        raise InputError(f"Use a {'whole ' if whole else ''}number from {low} to {high}.")
    return value
