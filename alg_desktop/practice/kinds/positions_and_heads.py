"""Telling tokens where they stand, and splitting attention into heads."""

import numpy as np

from alg_desktop.nn import ops
from alg_desktop.nn.ops import Array
from alg_desktop.practice.kinds.draws import Rng, integers, pick, require, variant
from alg_desktop.practice.kinds.latex import dotted, equals, softmax_working, tex
from alg_desktop.practice.kinds.question_parts import ask, labels, numbers
from alg_desktop.practice.question import ROUNDED, NumberPart, Question


def _waves(angles: Array) -> Array:
    return np.column_stack([np.sin(angles), np.cos(angles)]).ravel()


def positional_encoding(rng: Rng) -> Question:
    position, x = pick(rng, 1, 2, 3, 4, 5), integers(rng, 4, zero=False)
    place = ("second", "third", "fourth", "fifth", "sixth")[position - 1]
    angles, next_angles = ops.position_angles(position + 2, 4)[position:]
    encoding = ops.sinusoidal_positions(position + 1, 4)[position]
    return ask(
        rf"The {place} token of a text has the embedding $\mathbf{{x}}$, with $d = 4$. Give it a "
        "sinusoidal encoding. Pair $j$ of the entries, for $j = 0$ and $j = 1$, has as its angle "
        "the token's position divided by $10000^{2j/d}$.",
        {"x": x},
        numbers(
            "Find the two angles, in radians.",
            angles,
            "The first token has position 0. A power of $1/2$ is a square root.",
            f"The position is {position}. The divisors are $10000^0 = 1$ and "
            f"$10000^{{1/2}} = 100$, so the angles are ${tex(angles)}$.",
            {"position-from-one": next_angles, "one-frequency": [position, position]},
            columns=("first pair", "second pair"),
        ),
        numbers(
            "Find the encoding.",
            encoding,
            "Each angle fills two neighbouring entries: its sine, then its cosine.",
            rf"$[\sin {tex(angles[0])}, \cos {tex(angles[0])}, \sin {tex(angles[1])}, "
            rf"\cos {tex(angles[1])}]$ is about ${tex(encoding)}$.",
            {
                "degrees-for-radians": _waves(np.radians(angles)),
                "sine-cosine-swapped": encoding[[1, 0, 3, 2]],
                "position-from-one": _waves(next_angles),
            },
            carry=lambda e: _waves(e[0]),
            fine=True,
            columns=labels("entry", 4),
        ),
        numbers(
            "Find the vector that attention receives for this token.",
            x + encoding,
            "The embedding and the encoding are combined entry by entry, and keep their width.",
            f"Add the encoding to the embedding: ${tex(x + encoding)}$.",
            {"positions-multiplied": x * encoding, "positions-left-out": x},
            carry=lambda e: x + e[1],
            fine=True,
            columns=labels("entry", 4),
        ),
    )


def _turn(vector: Array, quarters: float) -> Array:
    return ops.rotate(vector, np.array([quarters * np.pi / 2])).round(9)


def _turn_part(role: str, vector: Array, position: int) -> NumberPart:
    path = r" \to ".join(tex(_turn(vector, step)) for step in range(position + 1))
    slips = {
        "positions-left-out": vector,
        "degrees-for-radians": _turn(vector, np.radians(position)),
    }
    return numbers(
        f"The {role} stands at position {position}. Turn it.",
        _turn(vector, position),
        "One quarter turn takes $[x_1, x_2]$ to $[-x_2, x_1]$. Do that once for each position.",
        f"A quarter turn at a time: ${path}$.",
        slips | ({"turned-backwards": _turn(vector, -position)} if position % 2 else {}),
    )


def rotary_positions(rng: Rng) -> Question:
    q, k = integers(rng, 2, 2, low=-4, high=4, zero=False)
    (here, there), shift = pick(rng, (2, 1), (3, 2)), pick(rng, 5, 7, 9, 11)
    score = _turn(q, here) @ _turn(k, there)
    return ask(
        "Rotary positions turn a query or a key anticlockwise by its position times a speed. "
        r"To keep the numbers whole, the speed here is $\omega = \pi/2$: a quarter turn for "
        "each position.",
        {"q": q, "k": k},
        _turn_part("query", q, here),
        _turn_part("key", k, there),
        numbers(
            "Find their dot product after turning.",
            score,
            "Use the two turned vectors.",
            f"${dotted(_turn(q, here), _turn(k, there))}$.",
            {"positions-left-out": q @ k},
            carry=lambda e: e[0] @ e[1],
        ),
        numbers(
            f"Find the dot product with the query at position {here + shift} and the key at "
            f"position {there + shift}.",
            _turn(q, here + shift) @ _turn(k, there + shift),
            "Has the angle between the two vectors changed?",
            f"Both turn {shift} steps further, so the angle between them is the same and the dot "
            f"product is still ${tex(score)}$. Position enters only through the offset.",
            carry=lambda e: e[2],
        ),
    )


def multi_head(rng: Rng) -> Question:
    heads, (q, k) = variant(rng, 3, 2), integers(rng, 2, 2, 6, low=-2, high=2)
    head, width = pick(rng, *range(heads)), 6 // heads
    q_head, k_head = ops.split_heads(q, heads)[head], ops.split_heads(k, heads)[head]
    scores, scale = k_head @ q_head[0], ops.default_scale(width)
    require(np.abs(scores).max() <= 4)

    def split_part(letter: str, whole: Array, part: Array) -> NumberPart:
        return numbers(
            rf"Write head {head + 1}'s part of $\mathbf{{{letter}}}$.",
            part,
            "Every head sees every token, but only its own block of neighbouring columns.",
            f"Each head gets $d_h = 6/{heads} = {width}$ columns. Head {head + 1} has columns "
            f"{width * head + 1} {'and' if width == 2 else 'to'} {width * (head + 1)}: "
            f"${tex(part)}$.",
            {
                "heads-not-transposed": whole.reshape(heads, 2, width)[head],
                "heads-interleaved": whole[:, head::heads],
            },
            rows=labels("token", 2),
        )

    return ask(
        "Two tokens have queries and keys of width $d = 6$, "
        f"to be split among $H = {heads}$ heads.",
        {"Q": q, "K": k},
        split_part("Q", q, q_head),
        split_part("K", k, k_head),
        numbers(
            "Find the scale that multiplies this head's dot products.",
            scale,
            "How many terms are there in one of this head's dot products?",
            rf"$1/\sqrt{{d_h}} = 1/\sqrt{{{width}}} {equals(scale)}$.",
            {
                "scale-from-d": ops.default_scale(6),
                "divided-by-d": 1 / width,
                "no-scaling": 1,
                "scale-upside-down": 1 / scale,
            },
        ),
        numbers(
            "Find token 1's weights in this head.",
            ops.softmax(scores * scale),
            "Dot the head's first query with the head's two keys, scale, then take the softmax.",
            f"The dot products are ${tex(scores)}$, and are then scaled. "
            + softmax_working(scores * scale),
            {
                "scale-from-d": ops.softmax(scores * ops.default_scale(6)),
                "no-scaling": ops.softmax(scores),
                "heads-not-split": ops.attention_weights(q, k)[0],
            },
            carry=lambda e: ops.softmax(e[1] @ e[0][0] * e[2]),
            columns=labels("key", 2),
            tolerance=ROUNDED,
        ),
    )


def output_projection(rng: Rng) -> Question:
    outputs, w_o = integers(rng, 2, 2, 2, low=-2), integers(rng, 4, 4, low=-1, high=1)
    x, joined = integers(rng, 4, zero=False), ops.merge_heads(outputs)
    mixed = joined[0] @ w_o
    return ask(
        r"Two heads gave the outputs $\mathbf{O}_1$ and $\mathbf{O}_2$, with one row for each of "
        r"two tokens. Token 1 entered the layer as $\mathbf{x}$.",
        {"O_1": outputs[0], "O_2": outputs[1], "W_O": w_o, "x": x},
        numbers(
            "Join the heads into one matrix.",
            joined,
            "A token's row holds its result from head 1, then its result from head 2.",
            f"Put the two matrices side by side: ${tex(joined)}$.",
            {"heads-not-transposed": outputs.reshape(2, 4)},
            rows=labels("token", 2),
        ),
        numbers(
            "Apply the output projection to token 1.",
            mixed,
            r"Dot token 1's joined row with each column of $\mathbf{W}_O$.",
            f"Column 1 gives ${dotted(joined[0], w_o[:, 0])}$. All four give ${tex(mixed)}$.",
            {"output-projection-skipped": joined[0], "rows-with-rows": w_o @ joined[0]},
            carry=lambda e: e[0][0] @ w_o,
        ),
        numbers(
            "Find token 1 after the residual connection.",
            x + mixed,
            "The layer's result is a change to the token, not a replacement for it.",
            f"${tex(x)} + {tex(mixed)} = {tex(x + mixed)}$.",
            {"residual-left-out": mixed, "output-projection-skipped": x + joined[0]},
            carry=lambda e: x + e[1],
        ),
    )
