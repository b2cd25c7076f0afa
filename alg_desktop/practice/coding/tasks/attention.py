"""Attention: plain, causal and with several heads."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from alg_desktop.attention import Scene, attend
from alg_desktop.nn import ops
from alg_desktop.nn.ops import Array
from alg_desktop.practice.coding.awkward import scaled_inputs, with_entries
from alg_desktop.practice.coding.task import Inputs, Rng, Sizes, Slipped, Task
from alg_desktop.practice.coding.tasks.softmax import (
    LARGE_SCORES,
    ROWS_FAR_APART,
    SCORES_FAR_APART,
    coding_slips,
    far_apart,
)
from alg_desktop.practice.weight_slips import slipped_weights

QKV_SHAPES = {"Q": "(T_q, d_k)", "K": "(T_k, d_k)", "V": "(T_k, d_v)"}
# In float32, a score near 1000 keeps only four decimals.
_LARGE_SCORE_TOLERANCE = 0.01


def blend(
    q: Array, k: Array, v: Array, *, causal: bool = False, scale: float | None = None
) -> Array:
    """Attention's output, for any leading axes."""
    allowed = np.tri(q.shape[-2], dtype=bool) if causal else None
    return ops.attention_weights(q, k, allowed, scale) @ v


causal_blend = partial(blend, causal=True)


def random_qkv(rng: Rng, sizes: Sizes, heads: int = 1) -> tuple[Array, Array, Array]:
    return (
        rng.standard_normal((sizes.queries, heads * sizes.d_k)),
        rng.standard_normal((sizes.keys, heads * sizes.d_k)),
        rng.standard_normal((sizes.keys, heads * sizes.d_v)),
    )


def _random_self_attention(rng: Rng, sizes: Sizes, heads: int = 1) -> tuple[Array, Array, Array]:
    return random_qkv(rng, sizes._replace(keys=sizes.queries), heads)


def separating_scores(q: Array, k: Array, *rest: object, heads: int = 1) -> Iterator[Inputs]:
    """Queries and keys with awkward scores. The rest of the arguments are passed on."""
    d_k = q.shape[1] // heads

    def adding(by_query: Array | float, by_key: Array | float) -> tuple[Array, Array]:
        """Each head's first feature then adds `by_query[i] * by_key[j]` to a scaled score."""
        first_features = np.s_[:, ::d_k]
        # Sharing the size between Q and K keeps both gradients moderate.
        balance = np.sqrt(np.abs(by_query).max() / np.abs(by_key).max())
        return (
            with_entries(q, first_features, np.c_[by_query] * np.sqrt(d_k) / balance),
            with_entries(k, first_features, np.c_[by_key] * balance),
        )

    yield Inputs((with_entries(q, 0, 0), with_entries(k, 1, 0), *rest), "some scores are exactly 0")
    yield Inputs((with_entries(q, 1, q[0]), with_entries(k, 1, k[0]), *rest), "two keys are equal")
    yield Inputs((q, with_entries(k, np.s_[:], k[0]), *rest), "all the keys are equal")
    yield Inputs((q / 100, k, *rest), "the scores are tiny")
    for pair, feature in (
        (adding(far_apart(len(q)), 1), ROWS_FAR_APART),
        # The first key, which every query sees, is among the highest. Otherwise, code that masks
        # after softmax and divides again, which is right on paper, would divide by 0.
        (adding(1, -far_apart(len(k))), SCORES_FAR_APART),
        (adding(1, 200 * np.eye(len(k))[-1]), "the last key's scores are near 200"),
    ):
        yield Inputs((*pair, *rest), feature, _LARGE_SCORE_TOLERANCE)


def _separating_inputs(q: Array, k: Array, v: Array, *heads: int) -> Iterator[Inputs]:
    yield from separating_scores(q, k, v, *heads, heads=heads[0] if heads else 1)
    yield Inputs((q, k, with_entries(v, 1, 0), *heads), "one value is all zeros")
    yield from scaled_inputs((q, k, v, *heads), "V is", 2)


def _output(q: Array, k: Array, v: Array, heads: int = 1, causal: bool = False) -> Array:
    return attend(Scene(q=q, k=k, v=v, heads=heads, causal=causal)).output


def _slips(q: Array, k: Array, v: Array, heads: int = 1, causal: bool = False) -> Iterator[Slipped]:
    trace = attend(Scene(q=q, k=k, v=v, heads=heads, causal=causal))
    by_head = [list(slipped_weights(trace, head)) for head in range(heads)]
    wrong_weights = [
        Slipped(forms[0][0], np.stack([weights for _, weights in forms]))
        for forms in zip(*by_head, strict=True)
    ]
    wrong_weights += coding_slips(trace.masked)
    if trace.allowed is not None:
        for fill in (-10, -20, -30, -50, -99, -100, -999, -1000):
            for hidden in (fill, trace.scaled + fill):
                weights = ops.softmax(np.where(trace.allowed, trace.scaled, hidden))
                wrong_weights.append(Slipped("mask-too-weak", weights))

    for slip, weights, _ in wrong_weights:
        if weights.shape == trace.weights.shape:
            blends = weights @ trace.v
            yield Slipped(slip, ops.merge_heads(blends))
            if not (has_key := weights.any(axis=-1, keepdims=True)).all():
                # Code gives NaN for a softmax over nothing, where ours gives zeros.
                yield Slipped(slip, ops.merge_heads(np.where(has_key, blends, np.nan)))
    yield Slipped("keys-blended", ops.merge_heads(trace.weights @ trace.k))
    yield Slipped("values-left-out", ops.merge_heads(trace.weights))


def _head_slips(q: Array, k: Array, v: Array, heads: int) -> Iterator[Slipped]:
    yield from _slips(q, k, v, heads)
    tokens = len(q)
    right = ops.split_heads(_output(q, k, v, heads), heads)  # (H, T, d_v)
    yield Slipped("heads-summed", right.sum(axis=0))
    yield Slipped("heads-summed", right.mean(axis=0))
    for unjoined in (right, right.swapaxes(0, 1), np.vstack(list(right))):
        yield Slipped("heads-not-joined", unjoined)
    yield Slipped("heads-not-split", _output(q, k, v))
    reshaped = blend(*(x.reshape(heads, tokens, -1) for x in (q, k, v)))
    for joined in (reshaped, ops.merge_heads(reshaped), right):
        yield Slipped("heads-not-transposed", joined.reshape(tokens, -1))
    alternate = blend(*(x.reshape(tokens, -1, heads).transpose(2, 0, 1) for x in (q, k, v)))
    for joined in (ops.merge_heads(alternate), alternate.transpose(1, 2, 0)):
        yield Slipped("heads-interleaved", joined.reshape(tokens, -1))


TASKS = (
    Task(
        id="attention",
        title="Attention",
        concept="self-attention",
        function="attention",
        parts=("match", "mix"),
        skeleton="scores = ...  # each query with each key, (T_q, T_k)\n"
        "scaled = ...\n"
        "weights = softmax(scaled)\n"
        "return ...  # the values, blended",
        parameters=QKV_SHAPES,
        returns={"O": "(T_q, d_v)"},
        goal="Return the output of scaled dot-product attention, with one row for each query. "
        + LARGE_SCORES,
        hint="Score with `Q @ K.T`, and divide by the root of a key's width, `K.shape[-1]`. Call "
        "`softmax`, which copes with large scores, and use the weights to blend `V`.",
        solve=_output,
        random_arguments=random_qkv,
        separating_inputs=_separating_inputs,
        slips=_slips,
    ),
    Task(
        id="causal-attention",
        title="Causal attention",
        concept="causal-mask",
        function="causal_attention",
        parts=("match", "mask", "mix"),
        skeleton="scaled = ...  # (T, T)\n"
        "allowed = ...  # True where the key is not after the query\n"
        "weights = softmax(np.where(allowed, scaled, ...))\n"
        "return ...",
        parameters={"Q": "(T, d_k)", "K": "(T, d_k)", "V": "(T, d_v)"},
        returns={"O": "(T, d_v)"},
        goal="Return the output of scaled dot-product attention in which each token attends only "
        f"to itself and the tokens before it. {LARGE_SCORES}",
        hint="`np.tri(T, dtype=bool)` is true where a query may attend. Use `np.where` to put "
        "`-np.inf` everywhere else, before the softmax.",
        solve=partial(_output, causal=True),
        random_arguments=_random_self_attention,
        separating_inputs=_separating_inputs,
        slips=partial(_slips, causal=True),
    ),
    Task(
        id="heads",
        title="Several heads",
        concept="multi-head",
        function="multi_head_attention",
        parts=("join",),
        skeleton="outputs = []\n"
        "for q, k, v in zip(*(np.split(M, H, axis=1) for M in (Q, K, V))):\n"
        "    outputs.append(...)  # one head, (T, d_v)\n"
        "return ...  # side by side",
        parameters={
            "Q": "(T, H * d_h)",
            "K": "(T, H * d_h)",
            "V": "(T, H * d_v)",
            "H": "how many heads",
        },
        returns={"O": "(T, H * d_v)"},
        goal="Give each head its own block of neighbouring columns, run scaled dot-product "
        "attention in each, and put the results side by side. There is no mask and no output "
        f"projection. {LARGE_SCORES}",
        hint="`Q.reshape(T, H, -1).swapaxes(0, 1)` has one matrix for each head. Scale by one "
        "head's width, and swap the axes back before the last reshape. A loop over heads is fine "
        "too.",
        solve=_output,
        random_arguments=lambda rng, sizes: (
            *_random_self_attention(rng, sizes, sizes.heads),
            sizes.heads,
        ),
        separating_inputs=_separating_inputs,
        slips=_head_slips,
    ),
)
