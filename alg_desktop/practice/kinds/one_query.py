"""Attention for a single query."""

from dataclasses import replace

import numpy as np

from alg_desktop.attention import Scene, attend
from alg_desktop.nn.ops import Array, default_scale, softmax
from alg_desktop.practice.kinds.draws import (
    Rng,
    distinct,
    integers,
    pick,
    require,
    tenths,
    variant,
    words,
)
from alg_desktop.practice.kinds.latex import dot_lines, dotted, equals, factor, softmax_working, tex
from alg_desktop.practice.kinds.question_parts import ask, labels, numbers, shape_part
from alg_desktop.practice.question import EXACT, ROUNDED, Carry, NumberPart, Question
from alg_desktop.practice.weight_slips import slipped_weights, weights_under


def embeddings(rng: Rng) -> Question:
    names = words(rng, 4)
    table = integers(rng, 4, 3)
    first, second = rng.permutation(4)[:2]
    ids = [first, second, first]
    x = table[ids]
    vocabulary, width, tokens = pick(rng, 50, 100, 200), *distinct(rng, 2, 4, 9)
    return ask(
        rf"The rows of the embedding table $\mathbf{{E}}$ belong, from the top, to the tokens "
        f"{', '.join(f'*{word}*' for word in names)}. The numbers are random.",
        {"E": table},
        numbers(
            rf"Write the matrix $\mathbf{{X}}$ for the text *{' '.join(names[i] for i in ids)}*.",
            x,
            "Copy out one row for each token of the text, in the text's order.",
            f"Copy rows {first + 1}, {second + 1} and {first + 1} again: ${tex(x)}$. "
            "The same token always gets the same row.",
            {"table-order-kept": table[:3]},
            rows=labels("token", 3),
        ),
        numbers(
            f"How alike are *{names[first]}* and *{names[second]}*? Find their dot product.",
            x[0] @ x[1],
            "Multiply the two rows entry by entry, then add.",
            f"Dot the two rows: ${dotted(x[0], x[1])}$.",
            carry=lambda e: e[0][0] @ e[0][1],
        ),
        shape_part(
            f"Another model has a vocabulary of {vocabulary} tokens and width {width:g}. "
            rf"What shape is its $\mathbf{{X}}$ for a text of {tokens:g} tokens?",
            (tokens, width),
            r"$\mathbf{X}$ has a row for each token of the text, not of the vocabulary.",
            r"One row a token, each as wide as the table:",
            {"table-for-text": [vocabulary, width], "rows-and-columns-swapped": [width, tokens]},
        ),
    )


def _keys_and_values(k: Array, v: Array) -> dict[str, Array]:
    keys = {f"k_{number}": row for number, row in enumerate(k, 1)}
    return keys | {f"v_{number}": row for number, row in enumerate(v, 1)}


def _scores_part(q: Array, k: Array, v: Array) -> NumberPart:
    return numbers(
        "Find the dot product of the query with each key.",
        k @ q,
        r"The query $\mathbf{q}$ is compared with the keys. The values play no part yet.",
        "Dot the query with each key." + dot_lines(labels("Key", len(k)), k, q),
        {"scored-the-values": v @ q, "dropped-signs": np.abs(k * q).sum(axis=1)},
        columns=labels("key", len(k)),
    )


def _blend_part(weights: Array, k: Array, v: Array, carry: Carry, fine: bool = False) -> NumberPart:
    terms = " + ".join(rf"{factor(a)} \times {factor(x)}" for a, x in np.c_[weights, v[:, 0]])
    output = weights @ v
    return numbers(
        r"Find the output $\mathbf{o}$.",
        output,
        "Multiply each value by its own weight, then add the results entry by entry.",
        f"The first entry is ${terms} {equals(output[0])}$. "
        rf"With the second done alike, $\mathbf{{o}} {equals(output)}$.",
        {
            "keys-blended": weights @ k,
            "plain-average": v.mean(axis=0),
            "winner-takes-all": v[weights.argmax()],
        },
        carry=carry,
        columns=labels("entry", v.shape[1]),
        tolerance=ROUNDED,
        fine=fine,
    )


def qkv(rng: Rng, keys: int = 3) -> Question:
    q, (k, v) = integers(rng, 2, low=-2, high=2, zero=False), integers(rng, 2, keys, 2, low=-2)
    scores = k @ q
    require(np.abs(scores).max() <= 3 and len(set(scores)) == keys)
    return ask(
        "A query is compared with every key. Here the scores are plain dot products.",
        {"q": q} | _keys_and_values(k, v),
        _scores_part(q, k, v),
        numbers(
            "Turn the scores into weights with softmax.",
            softmax(scores),
            "Take $e$ to the power of each score, then divide by the total of those.",
            softmax_working(scores),
            {"no-exponential": scores / scores.sum(), "hard-maximum": scores == scores.max()},
            carry=lambda e: softmax(e[0]),
            columns=labels("key", keys),
        ),
        numbers(
            "One key matches best. Write the vector that its token hands over.",
            v[scores.argmax()],
            "A key is only a label for matching. What does it label?",
            f"Key {scores.argmax() + 1} has the largest weight, and what its token hands over is "
            f"the value, ${tex(v[scores.argmax()])}$.",
            {"keys-blended": k[scores.argmax()]},
            carry=lambda e: v[e[1].argmax()],
        ),
    )


def attention_pooling(rng: Rng, keys: int = 3) -> Question:
    weights, (k, v) = tenths(rng, keys), integers(rng, 2, keys, 2, low=-4, high=5)
    return ask(
        r"A query has already given these keys the weights $\mathbf{a}$. Find the output.",
        {"a": weights} | _keys_and_values(k, v),
        numbers(
            "Each token adds one weighted vector to the output. Write those vectors.",
            weights[:, None] * v,
            "A weight multiplies both entries of the value that belongs to its key.",
            rf"Row $j$ is $a_j \mathbf{{v}}_j$: ${tex(weights[:, None] * v)}$.",
            {"keys-blended": weights[:, None] * k},
            rows=labels("token", keys),
        ),
        _blend_part(weights, k, v, lambda e: e[0].sum(axis=0), fine=True),
    )


def scaling(rng: Rng) -> Question:
    width, wider = pick(rng, 4, 9, 16), pick(rng, 25, 36, 64, 100)
    root = np.sqrt(width)
    scaled = distinct(rng, 3, -2, 3) / pick(rng, 1, 2)
    scores = scaled * root
    return ask(
        rf"A query and three keys each have $d_k = {width}$ entries. "
        "Here are their dot products, not yet scaled.",
        {r"\mathrm{dots}": scores},
        numbers(
            "Find the scaled scores.",
            scaled,
            "Divide by the square root of the width, not by the width.",
            rf"$\sqrt{{{width}}} = {root:g}$, and ${tex(scores)} / {root:g} = {tex(scaled)}$.",
            {
                "no-scaling": scores,
                "divided-by-d": scores / width,
                "scale-upside-down": scores * root,
            },
            columns=labels("key", 3),
        ),
        numbers(
            "Find the weights.",
            softmax(scaled),
            "Softmax is applied to the scores after they are scaled.",
            softmax_working(scaled),
            {
                "no-scaling": softmax(scores),
                "divided-by-d": softmax(scores / width),
                "scaled-after-softmax": softmax(scores) / root,
            },
            carry=lambda e: softmax(e[0]),
            columns=labels("key", 3),
        ),
        numbers(
            f"Now let $d_k = {wider}$, with independent entries of mean 0 and variance 1. "
            "What is the standard deviation of a dot product, before and after scaling?",
            [np.sqrt(wider), 1],
            "Each product has variance 1, and the variances of independent terms add.",
            f"The {wider} products give variance {wider}, so the standard deviation is "
            rf"$\sqrt{{{wider}}} = {np.sqrt(wider):g}$. Dividing by that leaves 1.",
            {"variance-for-deviation": [wider, 1]},
            columns=("before scaling", "after scaling"),
        ),
    )


def by_hand_question(scene: Scene) -> Question:
    """Dot products, scale, weights and output, for a scene with one query."""
    trace = attend(scene)
    q, k, v, weights = trace.q[0, 0], trace.k[0], trace.v[0], trace.weights[0, 0]
    width = scene.d_k
    slips = ("no-scaling", "divided-by-d", "no-exponential", "scaled-after-softmax")
    return ask(
        f"One query reads from {len(k)} keys and their values. Work out what it gets.",
        {"q": q} | _keys_and_values(k, v),
        _scores_part(q, k, v),
        numbers(
            "Find the scale that multiplies every dot product, as arithmetic or to three decimals.",
            default_scale(width),
            "The scale is one over the square root of the number of entries in a key.",
            rf"A key has $d_k = {width}$ entries: $1/\sqrt{{{width}}} {equals(trace.scale)}$.",
            {"no-scaling": 1, "divided-by-d": 1 / width, "scale-upside-down": np.sqrt(width)},
            tolerance=EXACT,
        ),
        numbers(
            "Find the weights.",
            weights,
            "Scale each dot product, take $e$ to that power, then divide by the total.",
            f"Scale the dot products first. {softmax_working(trace.scaled[0, 0])}",
            weights_under(trace, *slips, "softmax-over-columns", "softmax-skipped"),
            rarer=slipped_weights(trace),
            carry=lambda e: softmax(e[0] * e[1]),
            columns=labels("key", len(k)),
            tolerance=ROUNDED,
        ),
        # Attention by hand promises one allowance, however small the output is.
        replace(_blend_part(weights, k, v, lambda e: e[2] @ v), tolerance=ROUNDED),
    )


def by_hand_scene(rng: Rng, width: int = 2) -> Scene:
    """Four different keys, one of which wins outright without taking everything."""
    q = integers(rng, 1, width, low=-2, high=2, zero=False)
    k = integers(rng, 4, width, low=-2, high=2)
    scores = np.sort(k @ q[0])
    require(len({tuple(key) for key in k}) == 4 and np.abs(k).sum(axis=1).all())
    require(np.abs(scores).max() <= 4 and 0 < scores[-1] - scores[-2] <= 3)
    return Scene(q=q, k=k, v=integers(rng, 4, width, low=-2))


def attention_by_hand(rng: Rng) -> Question:
    return by_hand_question(by_hand_scene(rng, variant(rng, 2, 3, 4)))
