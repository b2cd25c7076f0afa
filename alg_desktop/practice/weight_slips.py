"""The slips and conventions that change attention's weights, each as a change to the method."""

import math
from collections.abc import Iterator
from dataclasses import fields, replace
from functools import partial
from typing import Any

import numpy as np

from alg_desktop.attention import Trace
from alg_desktop.nn import ops
from alg_desktop.nn.ops import Array, Mask
from alg_desktop.practice import slips
from alg_desktop.practice.altered_pass import AlteredPass, Method, Projecting

_PROJECTING_STEPS = {each.name for each in fields(Projecting)}
_BIG_NEGATIVE = -1e9
_FLOAT32_OVERFLOW = 88  # exp of more than this does not fit in float32


class Form:
    """One way of making a slip. Most slips can be made in several."""

    def __init__(self, slip: str, **changes: Any) -> None:
        self.slip = slip
        self.changes = changes  # fields of `Method` or of `Projecting`

    def goes_with(self, other: "Form") -> bool:
        return self.slip != other.slip and not self.changes.keys() & other.changes.keys()


def method_with(trace: Trace, *made: Form) -> Method:
    """The scene's own method, with these slips made in it."""
    changes = {name: value for form in made for name, value in form.changes.items()}
    projecting = {name: changes.pop(name) for name in _PROJECTING_STEPS & changes.keys()}
    causal = np.greater_equal if trace.scene.causal else None
    right = Method(trace.scale, causal, trace.scene.mask, Projecting(**projecting))
    return replace(right, **changes)


def forms_for(trace: Trace, head: int = 0) -> Iterator[Form]:
    """Every form of every slip and convention that this scene leaves room for."""
    scene = trace.scene
    yield from _scale_forms(trace)
    yield from _softmax_forms(trace)
    yield Form("scores-transposed", swap_q_and_k=True)
    if scene.causal and scene.query_count != scene.key_count:
        yield Form("scores-transposed", swap_q_and_k=True, causal=np.less_equal)
    yield Form("weights-transposed", transposed=True)
    yield Form("dropout-left-on", dropout=True)
    if trace.allowed is not None:
        yield from _mask_forms(trace, trace.allowed)
    if scene.heads > 1:
        yield from _head_forms(scene.heads, head)
    if scene.positions:
        yield from _position_forms(scene.positions == "rotary")
    if (cached := scene.key_count - scene.query_count) > 0:
        lined_up = {"causal": lambda query, key: key <= query + cached} if scene.causal else {}
        if lined_up:
            yield Form("cached-queries", **lined_up)
        if scene.positions:
            yield Form("cached-queries", **lined_up, first_query=cached)


def slipped_weights(trace: Trace, head: int = 0, *only: str) -> Iterator[tuple[str, Array]]:
    """The weights under each form of each slip, or of those named. Conventions are left out."""
    altered = AlteredPass(trace)
    for form in forms_for(trace, head):
        if only and form.slip not in only:
            continue
        method = method_with(trace, form)
        if not (slips.slip(form.slip).convention or method.dropout or method.head is not None):
            weights = altered.run(method, head).weights
            yield form.slip, weights.T if method.transposed else weights


def weights_under(trace: Trace, *slip_ids: str) -> dict[str, Array]:
    """The first head's weights under the first form of each of these slips."""
    first_forms = dict(reversed(list(slipped_weights(trace, 0, *slip_ids))))
    return {slip: first_forms[slip] for slip in slip_ids}


def _scale_forms(trace: Trace) -> Iterator[Form]:
    scene = trace.scene
    yield Form("no-scaling", scale=1.0)
    yield Form("divided-by-d", scale=1 / scene.d_k)
    yield Form("scaled-after-softmax", scale=1.0, factor_after=trace.scale)
    if trace.scale:
        yield Form("scale-upside-down", scale=1 / trace.scale)
    if scene.scale is not None:
        yield Form("custom-scale-ignored", scale=ops.default_scale(scene.d_k))
        return
    if scene.heads > 1:
        yield Form("scale-from-d", scale=ops.default_scale(scene.heads * scene.d_k))
    already_named = {1, scene.d_k, scene.d_k**2, scene.heads * scene.d_k}
    for size in sorted({scene.query_count, scene.key_count, scene.d_v} - already_named):
        yield Form("scale-from-wrong-axis", scale=ops.default_scale(size))


def scores_as_they_are(masked: Array) -> Array:
    return np.where(np.isneginf(masked), 0, masked)


def _shares_of_the_sum(masked: Array) -> Array:
    kept = scores_as_they_are(masked)
    total = kept.sum(axis=-1, keepdims=True)
    # Scores that cancel on paper must still cancel once they are scaled.
    total[np.abs(total) < 1e-12 * np.abs(kept).sum(axis=-1, keepdims=True)] = 0
    return np.where(np.isneginf(masked), 0, kept / total)


def _shifted_powers(masked: Array) -> Array:
    powers: Array = np.exp(masked - np.nan_to_num(masked.max(axis=-1, keepdims=True), neginf=0))
    return powers


def _share(powers: Array, axis: int | tuple[int, ...]) -> Array:
    shares: Array = powers / powers.sum(axis=axis, keepdims=True)
    return shares


def _softmax_forms(trace: Trace) -> Iterator[Form]:
    masked = trace.allowed is not None
    yield Form("no-exponential", normalise=_shares_of_the_sum)
    if masked:
        yield Form("no-exponential", normalise=_shares_of_the_sum, hide=_unhidden, zero_after=True)

    down_columns = partial(Form, "softmax-over-columns", shared_total="column")
    yield down_columns(normalise=partial(ops.softmax, axis=-2))
    if masked:
        yield down_columns(normalise=partial(ops.softmax, axis=-2), hide=_filled_in)
    yield down_columns(normalise=lambda s: _share(_shifted_powers(s), -2))
    for total, normalise in (
        ("head", lambda s: ops.softmax(s.reshape(len(s), -1)).reshape(s.shape)),
        ("head", lambda s: _share(_shifted_powers(s), (-2, -1))),
        ("all", lambda s: ops.softmax(s.ravel()).reshape(s.shape)),
    ):
        if (trace.scene.query_count if total == "head" else trace.scene.heads) > 1:
            yield Form("softmax-over-whole-matrix", shared_total=total, normalise=normalise)

    yield Form("softmax-skipped", normalise=scores_as_they_are)
    yield Form("softmax-twice", twice=True)
    yield Form("not-normalised", normalise=np.exp)
    yield Form("not-normalised", normalise=_shifted_powers)
    if np.abs(trace.scaled).max() > _FLOAT32_OVERFLOW:
        yield Form("overflowed", normalise=lambda s: _share(np.exp(s), -1))
        yield Form("overflowed", normalise=lambda s: _share(np.exp(s.astype(np.float32)), -1))


def _unhidden(scaled: Array, allowed: Mask) -> Array:
    return scaled


def _filled_in(scaled: Array, allowed: Mask) -> Array:
    return np.where(allowed, scaled, _BIG_NEGATIVE)


def _pushed_down(scaled: Array, allowed: Mask) -> Array:
    return scaled + np.where(allowed, 0, _BIG_NEGATIVE)


def _mask_forms(trace: Trace, allowed: Mask) -> Iterator[Form]:
    scene = trace.scene
    yield Form("mask-ignored", causal=None, drawn=None)
    if scene.causal and scene.mask is not None:
        yield Form("mask-ignored", drawn=None)
        yield Form("mask-ignored", causal=None)
    yield Form("masked-with-zero", hide=lambda scaled, allowed: scaled * allowed)
    yield Form("masked-after-softmax", hide=_unhidden, zero_after=True)
    yield Form("mask-added", hide=lambda scaled, allowed: scaled + allowed)
    yield Form("mask-added", hide=lambda scaled, allowed: scaled + ~allowed)
    yield Form("mask-added", hide=lambda scaled, allowed: scaled + allowed * trace.scale)
    if scene.causal:
        yield Form("mask-off-by-one", causal=lambda query, key: key <= query + 1)

    # A query with no key gets zeros here. Code that hides by a big negative number gives it
    # equal weights, or the unmasked ones, so each wrong mask is tried in all three ways.
    for wrong in _wrong_masks(trace):
        yield wrong
        for hide in (_filled_in, _pushed_down):
            yield Form(wrong.slip, **wrong.changes, hide=hide)
    if not allowed.any(axis=-1).all():
        for hide in (_filled_in, _pushed_down):
            yield Form("keyless-query-spread", hide=hide)


def _wrong_masks(trace: Trace) -> Iterator[Form]:
    scene, drawn = trace.scene, trace.scene.mask
    yield Form("mask-flipped", invert_mask=True)
    if scene.causal:
        yield Form("mask-flipped", causal=np.less_equal)
        yield Form("diagonal-hidden", causal=np.greater)
    if drawn is None:
        return
    if scene.causal:
        yield Form("mask-flipped", causal=np.less)
        yield Form("mask-flipped", drawn=~drawn)
    if drawn.shape != drawn.T.shape:
        return
    if (drawn == drawn[0]).all():  # The same keys are hidden from every query: padding.
        yield Form("padding-hides-queries", drawn=drawn.T)
        yield Form("padding-hides-queries", drawn=drawn & drawn.T)
    else:
        yield Form("mask-flipped", drawn=drawn.T, causal=np.less_equal if scene.causal else None)


def _head_forms(heads: int, head: int) -> Iterator[Form]:
    yield Form("heads-not-transposed", split=lambda x, heads: x.reshape(heads, len(x), -1))
    yield Form(
        "heads-interleaved", split=lambda x, heads: x.reshape(len(x), -1, heads).transpose(2, 0, 1)
    )
    yield Form("heads-averaged", average_heads=True, head=None)
    for other in range(heads):
        if other != head:
            yield Form("wrong-head", head=other)


def _position_forms(rotary: bool) -> Iterator[Form]:
    yield Form("positions-left-out", positions=False)
    yield Form("degrees-for-radians", angle_unit=math.pi / 180)
    yield Form("one-frequency", exponent=lambda column: 0 * column)
    yield Form("exponent-from-column", exponent=lambda column: 2 * column)
    if rotary:
        yield Form("rotary-neighbours", other_layout=True)
        yield Form("turned-backwards", angle_unit=-1.0)
        return
    yield Form("exponent-from-column", exponent=lambda column: column)
    yield Form("exponent-from-column", exponent=lambda column: 2 * (column - column % 2))
    yield Form("sines-then-cosines", other_layout=True)
    yield Form("sine-cosine-swapped", cosine_first=True)
    yield Form("position-from-one", first_position=1)
