"""Softmax, and the slips in it that the attention tasks share."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from alg_desktop.nn import ops
from alg_desktop.nn.ops import Array
from alg_desktop.practice.coding.awkward import LARGE, with_entries
from alg_desktop.practice.coding.task import Inputs, Slipped, Task

LARGE_SCORES = "It must work for scores as far out as −1000 and 1000."
ROWS_FAR_APART = "one row's scores are near −1000 and another's near 1000"
SCORES_FAR_APART = "each row has scores near −1000 and near 1000"
# What people add to a total so as not to divide by 0.
_GUARDS = (0, 1e-9, 1e-8, 1e-7, 1e-6, 1e-5)


def far_apart(count: int) -> Array:
    return np.resize([-LARGE, LARGE], count)


def _separating_inputs(s: Array) -> Iterator[Inputs]:
    yield Inputs((with_entries(s, np.s_[:, 1], 0),), "some scores are exactly 0")
    tied = with_entries(s, np.s_[:, :2], s.max(axis=-1, keepdims=True))
    yield Inputs((tied,), "the largest score of each row appears more than once")
    yield Inputs((with_entries(s, np.s_[:2], [[0], [-3]]),), "some rows are constant")
    yield Inputs((s / 100,), "the scores are tiny")
    yield Inputs((s * 10,), "some probabilities are tiny", tolerance=1e-5)
    # Each wrong shift first fails on a different one of these, which tells them apart.
    yield Inputs((s + LARGE,), "every score is near 1000")
    yield Inputs((s - LARGE,), "every score is near −1000")
    yield Inputs((with_entries(s, np.s_[:, -1], -LARGE),), "one score in each row is −1000")
    yield Inputs((s + far_apart(len(s))[:, None],), ROWS_FAR_APART)
    yield Inputs((s + far_apart(s.shape[1]),), SCORES_FAR_APART)


def coding_slips(s: Array) -> Iterator[Slipped]:
    """The slips that only code makes, since on paper they are softmax or make no sense."""

    def shifted_by(amount: Any, guard: float = 0) -> Array:
        powers: Array = np.exp(s - amount)
        powers /= powers.sum(axis=-1, keepdims=True) + guard
        return powers

    visible = np.where(np.isneginf(s), np.nan, s)
    yield Slipped("overflowed", shifted_by(np.nanmean(visible, axis=-1, keepdims=True)))
    yield Slipped("subtracted-the-minimum", shifted_by(np.nanmin(visible, axis=-1, keepdims=True)))
    for guard in _GUARDS:
        yield Slipped("overflowed" if s.max() > 0 else "underflowed", shifted_by(0, guard))
        yield Slipped("maximum-of-whole-matrix", shifted_by(s.max(), guard))
    for limit in (10, 20, 30, 50, 60, 80, 88, 100, 250, 500, 700, 709):
        clipped = np.where(np.isneginf(s), s, s.clip(-limit, limit))
        yield Slipped("scores-clipped", ops.softmax(clipped))
    for fill in (-np.inf, -1e9):
        # Unlike ours, a learner's softmax gives NaN for a row with nothing left.
        hidden = np.where((s == 0) | np.isneginf(s), fill, s)
        nothing_left = np.isneginf(hidden).all(axis=-1, keepdims=True)
        yield Slipped("zero-score-hidden", np.where(nothing_left, np.nan, ops.softmax(hidden)))
    if s.shape[-1] == s.shape[-2]:
        row_tops = s.max(axis=-1, keepdims=True)
        for top in (0, s.max(), row_tops, row_tops.mT):
            powers = np.exp(s - top)
            yield Slipped("keepdims-left-out", powers / powers.sum(axis=-1, keepdims=True).mT)
        yield Slipped("keepdims-left-out", ops.softmax(s - row_tops.mT))


def _slips(s: Array) -> Iterator[Slipped]:
    yield Slipped("softmax-over-columns", ops.softmax(s, axis=0))
    yield Slipped("softmax-over-whole-matrix", ops.softmax(s.ravel()).reshape(s.shape))
    # Code may rightly take off each row's largest score, and then sum along another axis.
    shifted = np.exp(s - s.max(axis=-1, keepdims=True))
    yield Slipped("softmax-over-columns", shifted / shifted.sum(axis=0))
    yield Slipped("softmax-over-whole-matrix", shifted / shifted.sum())
    yield Slipped("no-exponential", s / s.sum(axis=-1, keepdims=True))
    yield Slipped("not-normalised", np.exp(s))
    yield Slipped("not-normalised", shifted)
    yield from coding_slips(s)


TASK = Task(
    id="softmax",
    title="Softmax",
    concept="stable-softmax",
    function="softmax",
    parts=("weights", "probabilities"),
    skeleton="top = ...  # each row's largest score, (N, 1)\n"
    "powers = ...  # e to the power of each score less that\n"
    "return ...  # each row divided by its total",
    parameters={"S": "(N, C)"},
    returns={"P": "(N, C)"},
    goal=f"Turn each row of scores into probabilities. {LARGE_SCORES}",
    hint="Subtract each row's largest score before `np.exp`. With `axis=-1, keepdims=True`, "
    "`max` and `sum` give one number a row, ready to broadcast.",
    solve=ops.softmax,
    random_arguments=lambda rng, sizes: (rng.standard_normal((sizes.queries, sizes.keys)),),
    separating_inputs=_separating_inputs,
    slips=_slips,
)
