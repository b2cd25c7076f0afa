"""What generators build questions from. Each part refuses numbers that would not be fair."""

import itertools
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from alg_desktop.practice.kinds.draws import FirstEdition, Rng, require
from alg_desktop.practice.kinds.latex import tex
from alg_desktop.practice.question import (
    EXACT,
    FINE,
    ROUNDED,
    Carry,
    ChoicePart,
    Given,
    Grid,
    NumberPart,
    OrderPart,
    Part,
    Question,
)

SHAPE = ("rows", "columns")
# Results must be this many tolerances apart. Beyond two, no typed answer can fit both, and the
# extra half allows for rounding.
SLIP_MARGIN = 2.5


def labels(word: str, count: int) -> tuple[str, ...]:
    return tuple(f"{word} {number}" for number in range(1, count + 1))


def ask(prompt: str, givens: Mapping[str, Any], *parts: Part) -> Question:
    """The givens' names are LaTeX, and a leading letter is set in bold: `W_1` is a matrix."""
    named = {re.sub(r"^[A-Za-z]", r"\\mathbf{\g<0>}", name): each for name, each in givens.items()}
    shown = (Given(name, as_grid(each), f"{name} = {tex(each)}") for name, each in named.items())
    return Question(prompt, tuple(shown), parts)


def numbers(
    prompt: str,
    answer: Any,
    hint: str,
    solution: str,
    slips: Mapping[str, Any] | None = None,
    *,
    rarer: Iterable[tuple[str, Any]] = (),
    carry: Carry | None = None,
    rows: Sequence[str] = (),
    columns: Sequence[str] = (),
    tolerance: float | None = None,
    fine: bool = False,
) -> NumberPart:
    """A grid to fill in: exact if two decimals hold the answer, unless a tolerance is given.

    `fine` is for answers with small entries that matter, and is implied when all are small.
    """
    slips = slips or {}
    outcomes = np.array([np.ravel(each) for each in (answer, *slips.values())], dtype=float)
    require(np.isfinite(outcomes).all())
    if tolerance is None:
        exact = np.abs(outcomes[0] - outcomes[0].round(2)).max() < 1e-9
        tolerance = EXACT if exact else ROUNDED
    for first, second in itertools.combinations(outcomes, 2):
        require(np.abs(first - second).max() > SLIP_MARGIN * tolerance)
    size = np.abs(outcomes[0]).max()
    if fine or size < 10 * tolerance:
        tolerance = min(tolerance, EXACT if 0 < size < 10 * FINE else FINE)
    return NumberPart(
        prompt=prompt,
        hint=hint,
        solution=solution,
        answer=as_grid(answer),
        tolerance=tolerance,
        row_labels=tuple(rows),
        column_labels=tuple(columns),
        slips={slip: as_grid(np.reshape(each, np.shape(answer))) for slip, each in slips.items()},
        rarer_slips=tuple(
            (slip, as_grid(each))
            for slip, each in rarer
            if np.shape(np.atleast_2d(each)) == np.shape(np.atleast_2d(answer))
            and np.isfinite(each).all()
        ),
        carry=carry,
    )


def shape_part(
    prompt: str,
    shape: tuple[float, float],
    hint: str,
    reason: str,
    slips: Mapping[str, Any] | None = None,
    rarer: Iterable[tuple[str, Any]] = (),
) -> NumberPart:
    """Asks for rows and columns. The solution is `reason` followed by the shape."""
    solution = rf"{reason} ${shape[0]:g} \times {shape[1]:g}$."
    slips = slips or {"rows-and-columns-swapped": shape[::-1]}
    return numbers(prompt, shape, hint, solution, slips, rarer=rarer, columns=SHAPE)


def choice(
    rng: Rng,
    prompt: str,
    options: Sequence[str],
    hint: str,
    solution: str,
    slips: Mapping[str, int] | None = None,
    right: int = 0,
) -> ChoicePart:
    """`right` and `slips` point into `options` as given, before they are shuffled."""
    require(len(set(options)) == len(options))
    order = rng.permutation(len(options)).tolist()
    return ChoicePart(
        prompt=prompt,
        hint=hint,
        solution=solution,
        options=tuple(options[index] for index in order),
        answer=order.index(right),
        slips={slip: order.index(index) for slip, index in (slips or {}).items()},
    )


def ordering(
    rng: Rng,
    prompt: str,
    items: Sequence[str],
    hint: str,
    solution: str,
    slips: Mapping[str, Sequence[int]] | None = None,
) -> OrderPart:
    """`items` are given in the right order, and are never shown in it."""
    in_order = list(range(len(items)))
    outcomes = [tuple(in_order), *map(tuple, (slips or {}).values())]
    require(len(set(outcomes)) == len(outcomes))
    shown = in_order
    # Identical items may change places, so it is the reading that must differ.
    reading = in_order if isinstance(rng, FirstEdition) else items
    while [reading[index] for index in shown] == list(reading) and len(set(reading)) > 1:
        shown = rng.permutation(len(items)).tolist()
    return OrderPart(
        prompt=prompt,
        hint=hint,
        solution=solution,
        items=tuple(items[index] for index in shown),
        answer=tuple(map(shown.index, in_order)),
        slips={slip: tuple(map(shown.index, made)) for slip, made in (slips or {}).items()},
    )


def as_grid(values: Any) -> Grid:
    return tuple(map(tuple, (np.array(values, dtype=float, ndmin=2) + 0.0).tolist()))
