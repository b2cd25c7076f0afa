"""Attention as matrices: projections, the weights of every query, and masks."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations

import numpy as np

from alg_desktop.attention import Scene, Trace, attend
from alg_desktop.nn import ops
from alg_desktop.nn.ops import Array
from alg_desktop.practice.kinds.draws import Rng, distinct, integers, pick, require, variant
from alg_desktop.practice.kinds.latex import dotted, equals, product_working, softmax_working, tex
from alg_desktop.practice.kinds.question_parts import ask, choice, labels, numbers, shape_part
from alg_desktop.practice.question import ROUNDED, Carry, ChoicePart, NumberPart, Question
from alg_desktop.practice.weight_slips import slipped_weights, weights_under

_AXIS_SLIPS = ("softmax-over-columns", "softmax-over-whole-matrix")
_MASK_SLIPS = ("mask-ignored", "mask-flipped", "masked-with-zero", "masked-after-softmax")


def _projection_parts(x: Array, w: Array) -> list[NumberPart]:
    return [
        numbers(
            rf"Find the {role} $\mathbf{{{letter}}}$.",
            x @ w[index],
            rf"Dot each row of $\mathbf{{X}}$ with each column of $\mathbf{{W}}_{letter}$.",
            rf"$\mathbf{{{letter}}} = \mathbf{{X}}\mathbf{{W}}_{letter}$. "
            + product_working(x, w[index]),
            {"projection-skipped": x, "order-swapped": w[index] @ x},
            rarer=[
                *(("wrong-projection", x @ other) for other in np.delete(w, index, axis=0)),
                ("entry-by-entry", x * w[index]),
                ("rows-with-rows", x @ w[index].T),
            ],
            rows=labels("token", len(x)),
        )
        for index, letter, role in ((0, "Q", "queries"), (1, "K", "keys"), (2, "V", "values"))
    ]


def _scores_part(trace: Trace, carry: Carry | None = None) -> NumberPart:
    scores = trace.scores[0]
    require(np.abs(trace.scaled).max() <= 3)
    return numbers(
        "Find the dot product of every query with every key.",
        scores,
        r"Row $i$, column $j$ is row $i$ of $\mathbf{Q}$ dotted with row $j$ of $\mathbf{K}$.",
        f"Query 1 with key 2 gives ${dotted(trace.q[0, 0], trace.k[0, 1])}$. "
        rf"All together, $\mathbf{{Q}}\mathbf{{K}}^\top = {tex(scores)}$.",
        {"scores-transposed": scores.T} if scores.shape == scores.T.shape else {},
        carry=carry,
        rows=labels("query", len(scores)),
        columns=labels("key", scores.shape[1]),
    )


def _weights_part(trace: Trace, slips: Sequence[str], scores_index: int) -> NumberPart:
    weights, width = trace.weights[0], trace.scene.d_k
    return numbers(
        r"Scale those scores, and find the weights $\mathbf{A}$.",
        weights,
        rf"Divide every score by $\sqrt{{{width}}}$, then take the softmax of each row by itself.",
        rf"Divide by $\sqrt{{{width}}}$, and start with row 1. "
        f"{softmax_working(trace.scaled[0, 0])} "
        rf"With every row done alike, $\mathbf{{A}} {equals(weights)}$.",
        weights_under(trace, "no-scaling", "divided-by-d", *slips),
        rarer=slipped_weights(trace),
        carry=lambda e: ops.softmax(e[scores_index] * trace.scale),
        rows=labels("query", len(weights)),
        columns=labels("key", weights.shape[1]),
        tolerance=ROUNDED,
    )


def _output_part(trace: Trace, slips: Mapping[str, Array], carry: Carry) -> NumberPart:
    return numbers(
        r"Find the output $\mathbf{O}$.",
        trace.output,
        r"Each row of weights blends the rows of $\mathbf{V}$.",
        rf"$\mathbf{{O}} = \mathbf{{A}}\mathbf{{V}}$. "
        f"{product_working(trace.weights[0], trace.v[0])}",
        {**slips, "plain-average": np.broadcast_to(trace.v[0].mean(axis=0), trace.output.shape)},
        carry=carry,
        rows=labels("query", len(trace.output)),
        tolerance=ROUNDED,
    )


def learned_projections(rng: Rng) -> Question:
    x, w = integers(rng, 2, 2, low=-2), integers(rng, 3, 2, 2, low=-1, high=2)
    require(len({(x @ each).tobytes() for each in w}) == 3)
    tokens, width, d_k = pick(rng, 5, 7, 10), pick(rng, 12, 16), pick(rng, 4, 6, 8)
    return ask(
        r"Each row of $\mathbf{X}$ is a token. Give every token its three roles.",
        {"X": x, "W_Q": w[0], "W_K": w[1], "W_V": w[2]},
        *_projection_parts(x, w),
        shape_part(
            f"Another layer reads {tokens} tokens of width $d = {width}$, and has $d_k = {d_k}$. "
            r"What shape is its $\mathbf{W}_Q$?",
            (width, d_k),
            "It turns one token into one query, however many tokens there are.",
            r"It takes $d$ numbers in and gives $d_k$ out:",
            rarer=[("parameters-per-example", [tokens, d_k])],
        ),
    )


def attention_matrix(rng: Rng) -> Question:
    q, k = integers(rng, 2, 2, 4, low=-1, high=2)
    trace = attend(Scene(q=q, k=k, v=k))
    tokens, d_k = pick(rng, 5, 7, 10, 12), pick(rng, 8, 16, 64)
    return ask(
        "Two tokens each have a query and a key, one a row, with $d_k = 4$.",
        {"Q": q, "K": k},
        _scores_part(trace),
        _weights_part(trace, (*_AXIS_SLIPS, "scores-transposed", "scaled-after-softmax"), 0),
        shape_part(
            f"What shape are the weights for {tokens} tokens with $d_k = {d_k}$?",
            (tokens, tokens),
            "What does one row stand for, and what does one column stand for?",
            r"A row for each query and a column for each key:",
            {"width-for-tokens": [tokens, d_k]},
            rarer=[("width-for-tokens", [d_k, d_k])],
        ),
    )


def self_attention(rng: Rng) -> Question:
    x, w = integers(rng, 2, 2, low=-1, high=2), integers(rng, 3, 2, 2, low=-1, high=1)
    q, k, v = x @ w
    require(np.count_nonzero(x @ w) >= 9 and q[0] @ k[1] != q[1] @ k[0])
    require(np.count_nonzero(v) >= 3)
    trace = attend(Scene(x=x, w_q=w[0], w_k=w[1], w_v=w[2]))
    a = trace.weights[0]
    require(abs(a[0, 0] - a[1, 0]) > 0.1)  # The point is that each token gets its own blend.
    return ask(
        r"Run self-attention on two tokens, the rows of $\mathbf{X}$.",
        {"X": x, "W_Q": w[0], "W_K": w[1], "W_V": w[2]},
        *_projection_parts(x, w),
        _scores_part(trace, lambda e: e[0] @ e[1].T),
        _weights_part(trace, (*_AXIS_SLIPS, "scores-transposed"), 3),
        _output_part(
            trace,
            {"keys-blended": a @ k, "weights-transposed": a.T @ v, "projection-skipped": a @ x},
            lambda e: e[4] @ e[2],
        ),
    )


def _from_scores(scores: Array, allowed: ops.Mask | None = None) -> Trace:
    """A trace whose scaled scores are these, under the mask, or else the causal one."""
    keys = np.eye(scores.shape[1])
    return attend(Scene(q=scores, k=keys, v=keys, scale=1, mask=allowed, causal=allowed is None))


def _rarer_mask_slips(trace: Trace) -> Iterator[tuple[str, Array]]:
    return slipped_weights(trace, 0, *_MASK_SLIPS, *_AXIS_SLIPS, "no-exponential")


def _mask_rows(queries: Sequence[int], tokens: int) -> NumberPart:
    """Some rows of a causal mask. A whole one could be written from memory."""
    chosen = list(queries)
    whole = ops.causal_mask(tokens, tokens)
    allowed = whole[chosen]
    task = "Write 1 where the query may attend to the key, and 0 where it may not."
    return numbers(
        task if len(chosen) == tokens else f"First, take a longer text of {tokens} tokens. {task}",
        allowed,
        "A token may look at itself and at the tokens before it.",
        f"Query $i$ sees keys 1 to $i$: ${tex(allowed)}$.",
        {"mask-flipped": whole.T[chosen], "diagonal-hidden": np.tri(tokens, k=-1)[chosen]},
        rarer=[("mask-flipped", ~allowed), ("mask-ignored", np.ones(allowed.shape))],
        rows=[f"query {each + 1}" for each in chosen],
        columns=labels("key", tokens),
    )


def causal_mask(rng: Rng) -> Question:
    scores = integers(rng, 3, 3, low=-1, high=2)
    require(scores[1, 0] != scores[1, 1] and len(set(scores[2])) > 1)
    trace = _from_scores(scores)
    queries, tokens = variant(rng, ((0, 1, 2), 3), *((two, 5) for two in combinations(range(5), 2)))
    return ask(
        "These scores of three tokens are already scaled. Apply a causal mask.",
        {"S": scores},
        _mask_rows(queries, tokens),
        numbers(
            "Find the three tokens' weights.",
            trace.weights[0],
            "In each row, take the softmax of the allowed scores alone. The rest get 0.",
            "Query 1 has only key 1, which gets everything. Query 2 has two keys. "
            f"{softmax_working(scores[1, :2])} With query 3, which has all three, the weights "
            f"are ${tex(trace.weights[0])}$.",
            weights_under(trace, *_MASK_SLIPS, "softmax-over-columns"),
            rarer=_rarer_mask_slips(trace),
            rows=labels("query", 3),
            columns=labels("key", 3),
            tolerance=ROUNDED,
        ),
    )


def padding_mask(rng: Rng) -> Question:
    real, scores = pick(rng, 2, 3), integers(rng, 1, 4, low=-1, high=2)
    v = integers(rng, 4, 2, low=-2, high=4)
    require(len(set(scores[0, :real])) > 1)
    trace = _from_scores(scores, ops.padding_mask(1, 4, real))
    weights = trace.weights[0, 0]
    return ask(
        f"A text of {real} tokens is padded at the end to length 4, with no causal mask. "
        r"Its first query has the scaled scores $\mathbf{s}$. The values are the rows of "
        r"$\mathbf{V}$.",
        {"s": scores[0], "V": v},
        numbers(
            "Find that query's weights.",
            weights,
            "Padding must get no weight, and the real tokens' weights must still add up to 1.",
            f"Only the first {real} keys take part. {softmax_working(scores[0, :real])} "
            "The padding gets 0.",
            weights_under(trace, *_MASK_SLIPS),
            rarer=_rarer_mask_slips(trace),
            columns=labels("key", 4),
            tolerance=ROUNDED,
        ),
        numbers(
            "Find its output.",
            weights @ v,
            "Blend the values with the weights. A weight of 0 removes a value altogether.",
            f"The first entry is ${dotted(weights, v[:, 0])}$, and the output is "
            f"${tex(weights @ v)}$.",
            {"mask-ignored": ops.softmax(scores[0]) @ v, "plain-average": v[:real].mean(axis=0)},
            carry=lambda e: e[0] @ v,
            tolerance=ROUNDED,
        ),
        _more_padding_part(rng),
    )


def _more_padding_part(rng: Rng) -> ChoicePart:
    code, right, why = variant(
        rng,
        ("", 0, "Padding gets weight 0 and adds nothing to the total, so nothing changes."),
        (
            ", in code that sets the padding's weights to 0 only after softmax",
            1,
            "More padding takes more of the total, and that share is then thrown away.",
        ),
        (
            ", in code that forgets the mask",
            2,
            "Each padding token takes some weight, so more of them pull the blend their way.",
        ),
    )
    return choice(
        rng,
        f"The same text is padded to length 8 instead{code}. What happens to that output?",
        ["It stays the same", "It shrinks towards 0", "It moves towards the padding's value"],
        "How much weight does each extra padding token get?",
        why,
        {} if right else {"masked-after-softmax": 1, "mask-ignored": 2},
        right,
    )


def cross_attention(rng: Rng) -> Question:
    q, (k, v) = integers(rng, 2, 2, low=-1, high=2), integers(rng, 2, 3, 2, low=-1, high=2)
    trace = attend(Scene(q=q, k=k, v=v))
    t_q, t_k, d_k, d_v = distinct(rng, 4, 4, 12)
    return ask(
        "A translation of two tokens so far reads from a source sentence of three tokens.",
        {"Q": q, "K": k, "V": v},
        _scores_part(trace),
        _weights_part(trace, _AXIS_SLIPS, 0),
        _output_part(trace, {"keys-blended": trace.weights[0] @ k}, lambda e: e[1] @ v),
        shape_part(
            f"Now the source has {t_k:g} tokens and the translation {t_q:g}, with "
            f"$d_k = {d_k:g}$ and $d_v = {d_v:g}$. What shape is the output?",
            (t_q, d_v),
            "Which sequence asks the questions, and what is each answer a blend of?",
            "The translation supplies the queries, and each gets one blend of values:",
            {"output-per-key": [t_k, d_v], "output-as-wide-as-keys": [t_q, d_k]},
        ),
    )
