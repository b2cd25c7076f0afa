"""Causal attention for a whole batch at once, and how much time that saves."""

import sys
import timeit
from collections.abc import Callable, Iterator
from types import FrameType
from typing import Any

import numpy as np

from alg_desktop.nn import ops
from alg_desktop.nn.ops import Array
from alg_desktop.practice.coding.awkward import with_entries
from alg_desktop.practice.coding.result import CODE_NAME, CodeResult, Ending
from alg_desktop.practice.coding.task import Arguments, Inputs, Rng, Sizes, Slipped, Task
from alg_desktop.practice.coding.tasks.attention import causal_blend, separating_scores
from alg_desktop.practice.coding.tasks.softmax import LARGE_SCORES, coding_slips

_TIMED_SHAPE = (32, 4, 16, 16)
_TIMINGS = 5


def _random_arguments(rng: Rng, sizes: Sizes) -> Arguments:
    leading = sizes.keys, sizes.heads, sizes.queries
    return tuple(rng.standard_normal((*leading, d)) for d in (sizes.d_k, sizes.d_k, sizes.d_v))


def _separating_inputs(q: Array, k: Array, v: Array) -> Iterator[Inputs]:
    yield Inputs((q[0], k[0], v[0]), "there is one leading axis")
    yield Inputs((q[0, 0], k[0, 0], v[0, 0]), "there is no leading axis")
    for (one_q, one_k), feature, tolerance in separating_scores(q[0, 0], k[0, 0]):
        awkward_q, awkward_k = with_entries(q, (0, 0), one_q), with_entries(k, (0, 0), one_k)
        yield Inputs((awkward_q, awkward_k, v), f"{feature}, in the first head", tolerance)


def _slips(q: Array, k: Array, v: Array) -> Iterator[Slipped]:
    allowed = np.tri(q.shape[-2], dtype=bool)
    scaled = q @ k.mT * ops.default_scale(q.shape[-1])
    masked = ops.mask_scores(scaled, allowed)
    yield Slipped("no-scaling", causal_blend(q, k, v, scale=1))
    for size in q.shape[:-1]:
        yield Slipped("scale-from-wrong-axis", causal_blend(q, k, v, scale=ops.default_scale(size)))
    yield Slipped("mask-ignored", ops.softmax(scaled) @ v)
    yield Slipped("mask-flipped", ops.softmax(ops.mask_scores(scaled, allowed.T)) @ v)
    yield Slipped("masked-with-zero", ops.softmax(scaled * allowed) @ v)
    yield Slipped("scores-transposed", causal_blend(k, q, v))
    yield Slipped("softmax-over-columns", ops.softmax(masked, -2) @ v)
    yield from (Slipped(slip, weights @ v) for slip, weights, _ in coding_slips(masked))


def _lines_run(function: Callable[..., Any], shape: tuple[int, ...]) -> int:
    """Of the learner's own code. A count, unlike a timing, is the same on every computer."""
    count = 0

    def trace(frame: FrameType, event: str, argument: object) -> Any:
        nonlocal count
        if frame.f_code.co_filename != CODE_NAME:
            return None
        count += 1
        return trace

    earlier = sys.gettrace()
    sys.settrace(trace)
    try:
        function(*np.random.default_rng(0).standard_normal((3, *shape)))
    finally:
        sys.settrace(earlier)
    return count


def _measure_gain(function: Callable[..., Any]) -> CodeResult:
    if _lines_run(function, (6, 5, 4, 3)) > _lines_run(function, (2, 2, 4, 3)):
        message = "But a larger batch runs more lines of your code, so it still has a loop."
        return CodeResult(Ending.WRONG, message, ("looped-over-batch",))
    batch = np.random.default_rng(0).standard_normal((3, *_TIMED_SHAPE), np.float32)
    sequences, heads = _TIMED_SHAPE[:2]

    def seconds(work: Callable[[Array], object]) -> float:
        return min(timeit.repeat(lambda: work(batch.copy()), number=1, repeat=_TIMINGS))

    at_once = seconds(lambda qkv: function(*qkv))
    looped = seconds(lambda qkv: [function(*qkv[:, *at]) for at in np.ndindex(sequences, heads)])
    return CodeResult(
        Ending.PASSED,
        f"On {sequences} sequences of {heads} heads, your function took {at_once * 1000:.2f} ms in "
        f"one call, and {looped * 1000:.2f} ms when called for each head in turn: "
        f"{looped / at_once:.1f} times as long.",
    )


TASK = Task(
    id="batched-attention",
    title="A whole batch at once",
    concept="minibatches",
    function="batched_attention",
    parts=("match", "mask", "mix"),
    parameters={"Q": "(..., T, d_k)", "K": "(..., T, d_k)", "V": "(..., T, d_v)"},
    returns={"O": "(..., T, d_v)"},
    goal="Return causal attention for arrays with any leading axes, such as `(B, H, T, d_k)` for "
    "`B` sequences of `H` heads. Use no loop over those axes, and none of your earlier attention "
    f"functions. The check then times one call against a loop. {LARGE_SCORES}",
    hint="`@` multiplies the last two axes and repeats over the rest. `K.T` reverses every axis, "
    "so use `K.swapaxes(-1, -2)`, and count axes from the end. A `(T, T)` mask broadcasts.",
    skeleton="T, d_k = Q.shape[-2:]\n"
    "scaled = ...  # (..., T, T)\n"
    "masked = ...\n"
    "return softmax(masked) @ V",
    withheld=("attention", "causal-attention", "heads"),
    solve=causal_blend,
    random_arguments=_random_arguments,
    separating_inputs=_separating_inputs,
    slips=_slips,
    last_check=_measure_gain,
)
