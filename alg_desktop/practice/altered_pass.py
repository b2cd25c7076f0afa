"""Attention's forward pass with every step open to change, so that a slip can be made on purpose.

A `Method` says how each step is done, and its defaults are the right ones. `weight_slips` lists
the changes that people make.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from alg_desktop.attention import Trace
from alg_desktop.nn import ops
from alg_desktop.nn.ops import Array, Mask

Indices: TypeAlias = NDArray[np.intp]


@dataclass(frozen=True)
class Projecting:
    """How the heads' queries, keys and values are made."""

    positions: bool = True
    first_position: int = 0
    first_query: int = 0  # how many tokens come before the first query
    angle_unit: float = 1.0
    # A column's angle is the position over base ** (exponent(column) / width).
    exponent: Callable[[Indices], Indices] = lambda column: column - column % 2
    cosine_first: bool = False
    other_layout: bool = False  # all sines before all cosines; neighbours as rotary pairs
    split: Callable[[Array, int], Array] = ops.split_heads


@dataclass(frozen=True, eq=False)
class Method:
    scale: float
    causal: Callable[[Indices, Indices], Mask] | None  # from the query's and the key's index
    drawn: Mask | None
    projecting: Projecting = Projecting()
    head: int | None = None  # used in place of the head that is asked for
    swap_q_and_k: bool = False
    invert_mask: bool = False
    hide: Callable[[Array, Mask], Array] = ops.mask_scores
    normalise: Callable[[Array], Array] = ops.softmax
    shared_total: str = ""  # "column", "head" or "all", when a row's total is not its own
    twice: bool = False
    factor_after: float = 1.0
    zero_after: bool = False
    average_heads: bool = False
    # These two are left to whoever compares the weights: which were dropped is known only then.
    dropout: bool = False
    transposed: bool = False


@dataclass(frozen=True, eq=False)
class AlteredHead:
    """Those of one head's stages that are compared or blended, named as in a `Trace`."""

    k: Array
    v: Array
    scores: Array
    scaled: Array
    masked: Array
    weights: Array


class AlteredPass:
    """Runs one scene under many methods, and keeps the projections that they share."""

    def __init__(self, trace: Trace) -> None:
        self.trace = trace
        self._projected: dict[Projecting, Sequence[Array]] = {
            Projecting(): (trace.q, trace.k, trace.v)
        }

    @np.errstate(all="ignore")
    def run(self, method: Method, head: int, rows: Indices | None = None) -> AlteredHead:
        """`rows` limits the work to those queries, which is sound unless a total is shared."""
        if method.projecting not in self._projected:
            self._projected[method.projecting] = self._project(method.projecting)
        q, k, v = self._projected[method.projecting]
        head = head if method.head is None else method.head
        if not method.average_heads and method.shared_total != "all":
            q, k, v = (each[head, None] for each in (q, k, v))
            head = 0
        drawn = method.drawn
        if method.swap_q_and_k:
            q, k = k, q
            if drawn is not None and drawn.shape != drawn.T.shape:
                drawn = drawn.T
        rows = np.arange(q.shape[1]) if rows is None else rows

        allowed = None if drawn is None else drawn[rows]
        if method.causal is not None:
            causal = method.causal(rows[:, None], np.arange(k.shape[1]))
            allowed = causal if allowed is None else allowed & causal
        if method.invert_mask and allowed is not None:
            allowed = ~allowed

        scores = q[:, rows] @ k.mT
        scaled = scores * method.scale
        masked = scaled if allowed is None else method.hide(scaled, allowed)
        weights = method.normalise(masked)
        if method.twice:
            weights = ops.softmax(weights)
        if method.zero_after and allowed is not None:
            weights = np.where(allowed, weights, 0)
        final = weights.mean(axis=0) if method.average_heads else weights[head]
        final = final * method.factor_after
        return AlteredHead(k[head], v[head], scores[head], scaled[head], masked[head], final)

    def _project(self, how: Projecting) -> Sequence[Array]:
        trace, scene = self.trace, self.trace.scene
        flat = [ops.merge_heads(each) for each in (trace.q_unrotated, trace.k_unrotated, trace.v)]
        if scene.positions == "sinusoidal":
            x = scene.inputs["x"]
            x = x + _waves(how, *x.shape) if how.positions else x
            flat = [x @ scene.inputs[name] for name in ("w_q", "w_k", "w_v")]
        q, k, v = (how.split(each, scene.heads) for each in flat)
        if scene.positions == "rotary" and how.positions:
            q, k = _rotated(how, q, how.first_query), _rotated(how, k, 0)
        return q, k, v


def _angles(how: Projecting, tokens: int, width: int, start: int = 0) -> Array:
    speeds = ops.POSITION_BASE ** (-how.exponent(np.arange(width)) / width)
    return np.outer(np.arange(tokens) + how.first_position + start, speeds * how.angle_unit)


def _waves(how: Projecting, tokens: int, width: int) -> Array:
    angles = _angles(how, tokens, width)
    table = np.where(np.arange(width) % 2 == how.cosine_first, np.sin(angles), np.cos(angles))
    return _even_columns_first(table) if how.other_layout else table


def _rotated(how: Projecting, x: Array, start: int) -> Array:
    # Queries and keys are reordered alike, which leaves their dot products as they were.
    paired = _even_columns_first(x) if how.other_layout else x
    return ops.rotate(paired, _angles(how, x.shape[1], x.shape[2], start)[:, ::2])


def _even_columns_first(x: Array) -> Array:
    return np.concatenate([x[..., 0::2], x[..., 1::2]], axis=-1)
