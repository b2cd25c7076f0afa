"""Finding the slips, alone or in pairs, whose weights fit the ones that someone gave."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from alg_desktop.attention import Trace
from alg_desktop.nn.ops import Array, Mask
from alg_desktop.practice.allowance import lost_in_print
from alg_desktop.practice.altered_pass import AlteredHead, AlteredPass, Indices, Method
from alg_desktop.practice.precision import HAND_DECIMALS, WORKING_PLACES, Precision
from alg_desktop.practice.question import ROUNDED
from alg_desktop.practice.weight_slips import Form, forms_for, method_with, scores_as_they_are

# However few the digits, the allowance stays well under an average weight or down to rounding.
_SHARE_OF_AVERAGE_WEIGHT = 0.2
# Weights that differ by less are the same, however many digits are printed.
_SAME = 1e-6
# Above this many weights, a method must fit a few rows before it is run on them all.
_LARGE = 64 * 64
_SAMPLE_ROWS = 6
_HIDDEN_SCORE = -1e4  # and below: how code prints a masked score


@dataclass(frozen=True, eq=False)
class Fit:
    forms: tuple[Form, ...]  # empty for the right weights
    weights: Array
    gaps: Array
    excess: float  # the sum of the gaps that rounding does not explain, in last places

    @property
    def slips(self) -> tuple[str, ...]:
        return tuple(form.slip for form in self.forms)

    def differs_from(self, other: "Fit") -> bool:
        return not np.allclose(self.weights, other.weights, rtol=0, atol=_SAME)


class WeightFitter:
    """One head's given weights, with the allowance that their digits earn."""

    def __init__(
        self, trace: Trace, head: int, given: Array, precision: Precision, tolerance: float | None
    ) -> None:
        self.trace, self.head, self.given = trace, head, given
        self._pass, self._forms = AlteredPass(trace), list(forms_for(trace, head))
        self._finite = np.where(np.isfinite(given) & (given > _HIDDEN_SCORE), given, 0)
        self.place, self._spacing = precision.last_place(self._finite), precision.spacing
        # Code in float32 is off by a share of each weight, which grows with the scores.
        share = min(1e-5 * (10 + float(np.abs(trace.scaled[head]).max())), 2e-3)
        # So are the weights of inputs that were rounded for a print.
        lost = max(np.max(lost_in_print(each)) for each in trace.scene.inputs.values())
        lengths = sum(np.linalg.norm(each[head], axis=-1).max() for each in (trace.q, trace.k))
        share += min(float(2 * lost * abs(trace.scale) * lengths), 2e-3)
        noise = _SAME + share * np.abs(self._finite)
        self.rounding = self.place / 2 + noise
        self.place = self.place + noise
        ceiling = min(ROUNDED, _SHARE_OF_AVERAGE_WEIGHT / trace.scene.key_count)
        working = np.minimum(WORKING_PLACES * (self.place - noise), ceiling)
        if precision.half:  # Its own rounding is all the slack that it needs.
            self.rounding, working = self.place, np.minimum(working, 2 * self.place)
        self.allowance = np.maximum(self.rounding, working)
        if tolerance is not None:
            self.allowance, self._spacing = np.full(given.shape, tolerance), 0.0
        # Work by hand strays further from pure rounding than a print does.
        self.clear_excess = 1.0 if precision.decimals <= HAND_DECIMALS + 1 else 0.2

    def right(self) -> Fit:
        weights = self.trace.weights[self.head]
        gaps = np.full(self.given.shape, np.inf)
        if weights.shape == self.given.shape:
            gaps = np.nan_to_num(np.abs(self.given - weights), nan=np.inf, posinf=np.inf)
            gaps = self._less_drift(gaps, weights, self.trace.scaled[self.head])
        return self._fit_of((), weights, gaps)

    def clearly_better(self, fit: Fit, other: Fit) -> bool:
        return other.excess >= max(self.clear_excess, 4 * fit.excess)

    @property
    def digits(self) -> float:
        """Roughly how many digits the answer holds, beyond those fixed by its rows' sums."""
        digits = np.log10(1 + np.abs(self._finite) / self.place)
        return float(digits.sum() - digits.max(axis=-1).sum())

    def singles(self) -> list[Fit]:
        return self._fits((form,) for form in self._forms)

    def pairs(self) -> list[Fit]:
        """There are so many that one must fit to the last place, or it could be chance."""
        pairs = [two for two in itertools.combinations(self._forms, 2) if two[0].goes_with(two[1])]
        # A shared total can need a whole pass, so those pairs wait until the others have failed.
        for shared in (False, True):
            batch = (p for p in pairs if any("shared_total" in f.changes for f in p) == shared)
            if fits := [fit for fit in self._fits(batch) if (fit.gaps <= 1.01 * self.place).all()]:
                return fits
        return []

    def _fits(self, candidates: Iterable[Sequence[Form]]) -> list[Fit]:
        with np.errstate(all="ignore"):
            return sorted(self._fitting(candidates), key=lambda fit: round(fit.excess, 6))

    def _fitting(self, candidates: Iterable[Sequence[Form]]) -> Iterator[Fit]:
        shape = self.trace.weights.shape[1:]
        for forms in candidates:
            method = method_with(self.trace, *forms)
            turned = method.transposed
            if self.given.shape != (shape[::-1] if turned != method.swap_q_and_k else shape):
                continue
            given, allowance = (a.T if turned else a for a in (self.given, self.allowance))
            if given.size > _LARGE and not self._sample_fits(method, given, allowance):
                continue
            weights, gaps = self._compare(method, given)
            # Tiny weights round to 0 under any slip, so nothing but zeros is no evidence.
            if (gaps <= allowance + 1e-9).all() and (self._finite.any() or not weights.any()):
                yield self._fit_of(tuple(forms), *(a.T if turned else a for a in (weights, gaps)))

    def _sample_fits(self, method: Method, given: Array, allowance: Array) -> bool:
        """A quick test on a few rows, which a method that fits them all always passes."""
        rows = np.linspace(0, len(given) - 1, _SAMPLE_ROWS).astype(np.intp)
        if not method.shared_total:
            return bool((self._compare(method, given, rows)[1] <= allowance[rows] + 1e-9).all())
        if method.twice or method.dropout or method.average_heads:
            return True
        # A few rows have the wrong totals, but the right proportions down each column.
        made, sample = map(np.nan_to_num, (self._compare(method, given, rows)[0], given[rows]))
        rescaled = np.nan_to_num(made / made.sum(axis=0)) * sample.sum(axis=0)
        return bool((np.abs(rescaled - sample) <= 2 * allowance[rows].sum(axis=0) + 1e-9).all())

    def _compare(
        self, method: Method, given: Array, rows: Indices | None = None
    ) -> tuple[Array, Array]:
        """The method's weights, and how far the given ones are from them."""
        stages = self._pass.run(method, self.head, rows)
        given = given if rows is None else given[rows]
        weights = _dropped_out(stages.weights, given) if method.dropout else stages.weights
        gaps = self._less_drift(np.abs(given - weights), weights, stages.scaled)
        if not (given > _HIDDEN_SCORE).all():
            gaps[_written_another_way(method, stages, given)] = 0
        return weights, gaps

    def _less_drift(self, gaps: Array, weights: Array, scaled: Array) -> Array:
        """Half precision rounds the scores too, which moves a weight by softmax's slope."""
        if not self._spacing:
            return gaps
        slope = np.abs(weights * (1 - weights))
        drift = 1.5 * self._spacing * np.abs(scaled).max(axis=-1, keepdims=True) * slope
        left: Array = np.maximum(gaps - np.nan_to_num(drift, posinf=0), 0)
        return left

    def _fit_of(self, forms: tuple[Form, ...], weights: Array, gaps: Array) -> Fit:
        with np.errstate(over="ignore"):
            excess = (np.maximum(gaps - self.rounding, 0) / self.place).sum()
        return Fit(forms, weights, gaps, float(excess))


def _written_another_way(method: Method, stages: AlteredHead, given: Array) -> Mask:
    """Where we have 0, code may have NaN for a softmax over nothing, or -inf for a hidden score."""
    axis = 0 if method.shared_total == "column" else 1
    empty = np.isneginf(stages.masked).all(axis=axis, keepdims=True)
    same: Mask = np.isnan(given) & (np.isnan(stages.weights) | empty)
    if method.normalise is scores_as_they_are:
        same |= (given <= _HIDDEN_SCORE) & np.isneginf(stages.masked)
    return same


def _dropped_out(weights: Array, given: Array) -> Array:
    """The weights under the dropout that comes nearest to `given`; NaN if none is believable."""
    kept = np.abs(given) > 0
    rate = np.round(1 - weights[kept].sum() / given[kept].sum(), 2)
    # Smaller weights may have been rounded to 0, so they do not count as dropped.
    telling = weights >= np.abs(given[kept]).min(initial=np.inf) * (1 - rate) / 2
    spread = np.sqrt(rate * (1 - rate) * telling.sum())
    dropped = (telling & ~kept).sum()
    if kept.sum() > 1 and 0.05 <= rate <= 0.9 and abs(dropped - rate * telling.sum()) <= 4 * spread:
        return np.where(kept, weights / (1 - rate), 0)
    return np.full(weights.shape, np.nan)
