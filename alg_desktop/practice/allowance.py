"""How far a score, an output or a gradient may be off, given how it was stored or printed."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from alg_desktop.attention import Scene, Trace, attend
from alg_desktop.nn.ops import Array
from alg_desktop.practice.precision import WORKING_PLACES, Precision
from alg_desktop.practice.question import ROUNDED

_FLOAT32_ERROR = 4e-6  # Long sums lose more than one rounding does.
_PRINTED_DECIMALS = 4  # by PyTorch, in 0.1234 and in 1.2345e-01
_TRIALS = 8
_MARGIN = 3
_SHARE_OF_TYPICAL_VALUE = 0.1


@dataclass(frozen=True, eq=False)
class Allowance:
    rounding: Array  # what the number format explains
    limit: Array  # that, or what working with rounded numbers explains


def allowance(
    scene: Scene, compute: Callable[[Trace], Array], right: Array, given: Array, how: Precision
) -> Allowance:
    """Rounding hurts where the result is sensitive, so that is measured: by shaking the inputs."""
    error, rng = how.spacing / 2 or _FLOAT32_ERROR, np.random.default_rng(0)
    right, given = (np.nan_to_num(each, posinf=0, neginf=0) for each in (right, given))
    moved = np.zeros((*right.shape[:-1], 1))
    for _ in range(_TRIALS):
        shaken = replace(scene)
        for name, matrix in scene.inputs.items():
            shake = rng.uniform(-1, 1, matrix.shape)
            moves = error * np.abs(matrix) * shake + lost_in_print(matrix) * np.sign(shake)
            shaken = shaken.with_values(name, matrix + moves)
        # Going back through softmax, near-equal terms cancel and the weights' own rounding is left.
        trace = attend(shaken)
        weights = trace.weights * (1 + error * rng.choice((-1, 1), trace.weights.shape))
        change = np.abs(np.nan_to_num(compute(replace(trace, weights=weights)), neginf=0) - right)
        moved = np.maximum(moved, change.max(axis=-1, keepdims=True))
    typical = float(np.sqrt(np.mean(np.square(right))))
    place = how.last_place(given)
    rounding = place / 2 + _MARGIN * moved + error * (np.abs(right) + typical)
    ceiling = 0 if how.half else min(ROUNDED, _SHARE_OF_TYPICAL_VALUE * typical)
    return Allowance(rounding, np.maximum(rounding, np.minimum(WORKING_PLACES * place, ceiling)))


def lost_in_print(matrix: Array) -> Array | float:
    """Inputs that were pasted from a print are not quite those that the code used."""
    for power in (1.0, 10 ** np.floor(np.log10(np.abs(matrix) + (matrix == 0)))):
        place = power * 10.0**-_PRINTED_DECIMALS
        printed, shorter = (
            np.allclose(n, n.round(), 0, 1e-6) for n in (matrix / place, matrix / place / 10)
        )
        if printed:
            return 0.0 if shorter else place / 2
    return 0.0
