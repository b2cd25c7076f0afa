"""How far a score, an output or a gradient may be off, given how it was stored or printed."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from alg_desktop.attention import Scene
from alg_desktop.nn.ops import Array
from alg_desktop.practice.precision import WORKING_PLACES, Precision
from alg_desktop.practice.question import ROUNDED

_FLOAT32_ERROR = 4e-6  # Long sums lose more than one rounding does.
_PRINTED_DECIMALS = 4  # by PyTorch
_TRIALS = 4
_MARGIN = 3
_SHARE_OF_TYPICAL_VALUE = 0.1


@dataclass(frozen=True, eq=False)
class Allowance:
    rounding: Array  # what the number format explains
    limit: Array  # that, or what working with rounded numbers explains


def allowance(
    scene: Scene, compute: Callable[[Scene], Array], right: Array, given: Array, how: Precision
) -> Allowance:
    """Rounding hurts where the result is sensitive, so that is measured: by shaking the inputs."""
    error, rng = how.spacing / 2 or _FLOAT32_ERROR, np.random.default_rng(0)
    right, given = (np.nan_to_num(each, posinf=0, neginf=0) for each in (right, given))
    moved = np.zeros((*right.shape[:-1], 1))
    for _ in range(_TRIALS):
        shaken = replace(scene)
        for name, matrix in scene.inputs.items():
            reach = error * np.abs(matrix) + _lost_in_print(matrix)
            shaken = shaken.with_values(name, matrix + reach * rng.uniform(-1, 1, matrix.shape))
        change = np.abs(np.nan_to_num(compute(shaken), neginf=0) - right)
        moved = np.maximum(moved, change.max(axis=-1, keepdims=True))
    typical = float(np.sqrt(np.mean(np.square(right))))
    place = how.last_place(given)
    rounding = place / 2 + _MARGIN * moved + error * (np.abs(right) + typical)
    ceiling = 0 if how.half else min(ROUNDED, _SHARE_OF_TYPICAL_VALUE * typical)
    return Allowance(rounding, np.maximum(rounding, np.minimum(WORKING_PLACES * place, ceiling)))


def _lost_in_print(matrix: Array) -> float:
    """Inputs that were pasted from a print are not quite those that the code used."""
    printed = np.array_equal(matrix, matrix.round(_PRINTED_DECIMALS))
    shorter = np.array_equal(matrix, matrix.round(_PRINTED_DECIMALS - 1))
    return 0.5 * 10.0**-_PRINTED_DECIMALS if printed and not shorter else 0.0
