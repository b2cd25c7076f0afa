"""The parts around attention, and attention at work in a model."""

import numpy as np

from alg_desktop.nn import activations, layers, ops
from alg_desktop.nn.ops import Array
from alg_desktop.practice.kinds.draws import Rng, integers, pick, require, words
from alg_desktop.practice.kinds.latex import added, dot_lines, dotted, softmax_working, tex
from alg_desktop.practice.kinds.probabilities import loss_part
from alg_desktop.practice.kinds.question_parts import ask, choice, labels, numbers, shape_part
from alg_desktop.practice.question import ROUNDED, Question


def _normalise(x: Array) -> Array:
    return layers.layer_norm(x, epsilon=0)


def _norm_working(x: Array) -> str:
    return (
        f"Subtract the mean, ${tex(x.mean())}$, and divide by the standard deviation, "
        f"${tex(x.std())}$: ${tex(_normalise(x))}$."
    )


def layer_norm(rng: Rng) -> Question:
    tokens, gain, bias = integers(rng, 2, 4, low=-2, high=7), pick(rng, 2, 3), pick(rng, 1, -1, 2)
    x = tokens[0]
    require(x.sum() % 4 == 0)
    centred, normal = x - x.mean(), _normalise(x)
    return ask(
        r"Each row of $\mathbf{X}$ is a token. Apply layer norm to token 1, leaving out the tiny "
        "number that guards against dividing by 0.",
        {"X": tokens},
        numbers(
            "Find the mean and the variance that it uses.",
            [x.mean(), x.var()],
            "Use token 1's own four numbers. The variance is their mean squared distance from the "
            "mean.",
            f"The mean is $({added(x)})/4 = {tex(x.mean())}$, and the variance is "
            f"$({added(centred**2)})/4 = {tex(x.var())}$.",
            {
                "divided-by-n-minus-one": [x.mean(), x.var(ddof=1)],
                "normalised-down-columns": [tokens[:, 0].mean(), tokens[:, 0].var()],
            },
            columns=("mean", "variance"),
        ),
        numbers(
            "Find the normalised token.",
            normal,
            "Subtract the mean, then divide by the square root of the variance.",
            _norm_working(x),
            {
                "variance-for-deviation": centred / x.var(),
                "mean-not-subtracted": x / x.std(),
                "divided-by-n-minus-one": centred / x.std(ddof=1),
                "normalised-down-columns": _normalise(tokens.T).T[0],
            },
            carry=lambda e: (x - e[0][0]) / np.sqrt(e[0][1]),
            tolerance=ROUNDED,
        ),
        numbers(
            f"Every entry has the learned gain ${gain}$ and the shift ${bias}$. Find the result.",
            gain * normal + bias,
            "The gain multiplies each normalised entry, and the shift is added afterwards.",
            f"Multiply by ${gain}$, then add ${bias}$: ${tex(gain * normal + bias)}$.",
            {"shifted-before-gain": gain * (normal + bias), "bias-left-out": gain * normal},
            carry=lambda e: gain * e[1] + bias,
            tolerance=ROUNDED,
        ),
    )


def feed_forward(rng: Rng) -> Question:
    x, b_1, b_2 = (integers(rng, width, low=-2, zero=False) for width in (2, 3, 2))
    w_1, w_2 = integers(rng, 2, 3, low=-2, high=2), integers(rng, 3, 2, low=-1, high=2)
    wide = layers.affine(x, w_1, b_1)
    require(wide.max() > 0)
    hidden = activations.relu(wide)
    y = layers.affine(hidden, w_2, b_2)
    return ask(
        r"The token $\mathbf{x}$ goes through a feed-forward network: an affine layer that "
        "widens it, ReLU, and an affine layer that narrows it again.",
        {"x": x, "W_1": w_1, "b_1": b_1, "W_2": w_2, "b_2": b_2},
        numbers(
            "Find the result of the first affine layer.",
            wide,
            r"Dot $\mathbf{x}$ with each column of $\mathbf{W}_1$, then add $\mathbf{b}_1$.",
            rf"$\mathbf{{x}}\mathbf{{W}}_1 = {tex(x @ w_1)}$, and the bias makes it ${tex(wide)}$.",
            {"bias-left-out": x @ w_1},
        ),
        numbers(
            "Apply ReLU.",
            hidden,
            "ReLU takes the larger of each entry and 0.",
            f"Negative entries become 0 and the rest stay: ${tex(hidden)}$.",
            {"relu-skipped": wide, "relu-as-size": np.abs(wide)},
            carry=lambda e: activations.relu(e[0]),
        ),
        numbers(
            "Find the output.",
            y,
            r"Dot ReLU's result with each column of $\mathbf{W}_2$, then add $\mathbf{b}_2$.",
            f"The product is ${tex(y - b_2)}$, and the bias makes it ${tex(y)}$.",
            {"relu-skipped": layers.affine(wide, w_2, b_2), "bias-left-out": y - b_2},
            carry=lambda e: layers.affine(e[1], w_2, b_2),
        ),
    )


def transformer_block(rng: Rng) -> Question:
    # Two entries either side of the mean, so that layer norm comes out whole.
    x, middle = (
        pick(rng, 1, 2, 4) + pick(rng, 2, 3) * rng.permutation([1.0, 1, -1, -1]) for _ in range(2)
    )
    attended, fed = middle - x, integers(rng, 4, zero=False)
    require(np.any(_normalise(x) != _normalise(middle)))
    return ask(
        r"Follow the token $\mathbf{x}$ through a block that normalises *before* each branch, "
        "with gain 1 and shift 0. The changes from the two branches are given to you.",
        {"x": x},
        numbers(
            "What does attention receive for this token?",
            _normalise(x),
            "Apply layer norm: subtract the token's mean, and divide by its standard deviation.",
            _norm_working(x),
            {"variance-for-deviation": (x - x.mean()) / x.var()},
        ),
        numbers(
            f"Attention returns ${tex(attended)}$. Find the token after the first half of the "
            "block.",
            middle,
            "Which vector does the residual connection carry round attention?",
            rf"Add it to $\mathbf{{x}}$ itself: ${tex(x)} + {tex(attended)} = {tex(middle)}$.",
            {"residual-left-out": attended, "residual-from-normalised": _normalise(x) + attended},
        ),
        numbers(
            "What does the feed-forward network receive?",
            _normalise(middle),
            "The second half begins as the first did, from the token as it now stands.",
            _norm_working(middle),
            {"residual-left-out": _normalise(attended)},
            carry=lambda e: _normalise(e[1]),
        ),
        numbers(
            f"The feed-forward network returns ${tex(fed)}$. Find the block's output.",
            middle + fed,
            "There is a second residual connection. Where does it start?",
            "Add it to the first half's result: "
            f"${tex(middle)} + {tex(fed)} = {tex(middle + fed)}$.",
            {
                "residual-left-out": fed,
                "residual-from-normalised": _normalise(middle) + fed,
                "residual-from-start": x + fed,
            },
            carry=lambda e: e[1] + fed,
        ),
    )


def next_token(rng: Rng) -> Question:
    names, truth = words(rng, 3), pick(rng, 0, 1, 2)
    x, w = integers(rng, 3, 2, low=-1, high=2), integers(rng, 2, 3, low=-1, high=2)
    scores = x[-1] @ w
    p = ops.softmax(scores)
    require(np.abs(scores).max() <= 3 and p[truth] > 0.2)
    return ask(
        r"For a text of three tokens, a model's last layer gives the rows of $\mathbf{Z}$. "
        r"The columns of $\mathbf{W}_U$ score its whole vocabulary: "
        f"{', '.join(f'*{name}*' for name in names)}. The temperature is 1.",
        {"Z": x, "W_U": w},
        numbers(
            "Find the logits: the scores for the fourth token.",
            scores,
            "Which row has seen the whole text? Dot it with each column.",
            "Only the last row has seen all three tokens." + dot_lines(names, w.T, x[-1]),
            {"wrong-row-predicts": x[0] @ w},
            rarer=[("wrong-row-predicts", x[1] @ w)],
            columns=names,
        ),
        numbers(
            "Find the probabilities.",
            p,
            "Take the softmax of the scores.",
            softmax_working(scores),
            {"no-exponential": scores / scores.sum(), "hard-maximum": scores == scores.max()},
            carry=lambda e: ops.softmax(e[0]),
            columns=names,
            tolerance=ROUNDED,
        ),
        loss_part(
            f"The fourth token is really *{names[truth]}*. Find the loss.",
            p,
            truth,
            lambda e: -np.log(e[1][truth]),
        ),
    )


def kv_cache(rng: Rng) -> Question:
    q, (k, v) = integers(rng, 1, 2, low=-1, high=2), integers(rng, 2, 3, 2, low=-1, high=2)
    scaled = k @ q[0] * ops.default_scale(2)
    weights = ops.attention_weights(q, k)[0]
    without = np.append(ops.attention_weights(q, k[:2]), 0)
    require(np.abs(scaled).max() <= 3)
    depth, tokens, width = pick(rng, 2, 3, 4), pick(rng, 5, 10), pick(rng, 6, 8, 12)
    each = depth * tokens * width
    return ask(
        r"The cache holds the keys $\mathbf{K}$ and values $\mathbf{V}$ of two tokens. A third "
        r"arrives, with its own $\mathbf{q}$, $\mathbf{k}$ and $\mathbf{v}$.",
        {"K": k[:2], "V": v[:2], "q": q[0], "k": k[2], "v": v[2]},
        numbers(
            "Find the new token's attention weights.",
            weights,
            r"Add the new key to the cache first. Then score, divide by $\sqrt{2}$ and take the "
            "softmax.",
            rf"With the new key added, the dot products are ${tex(k @ q[0])}$. Divide them by "
            rf"$\sqrt{{2}}$. {softmax_working(scaled)}",
            {"new-key-left-out": without, "no-scaling": ops.softmax(k @ q[0])},
            columns=labels("token", 3),
            tolerance=ROUNDED,
        ),
        numbers(
            "Find its output.",
            weights @ v,
            "Blend the two cached values and the new one.",
            f"The first entry is ${dotted(weights, v[:, 0])}$, and the output is "
            f"${tex(weights @ v)}$.",
            {"keys-blended": weights @ k, "new-key-left-out": without @ v},
            carry=lambda e: e[0] @ v,
            tolerance=ROUNDED,
        ),
        numbers(
            f"A model has {depth} layers. In each, a token's query, key and value are {width} "
            f"numbers apiece, over all heads. How many numbers are cached after {tokens} tokens?",
            2 * each,
            "What is kept for one token in one layer? Then count the tokens and the layers.",
            rf"A key and a value for every token in every layer: "
            rf"$2 \times {width} \times {tokens} \times {depth} = {2 * each}$.",
            {"keys-only-counted": each, "queries-cached": 3 * each},
        ),
    )


def grouped_queries(rng: Rng) -> Question:
    heads, shared = pick(rng, (4, 2), (6, 2), (6, 3))
    d_h, tokens = pick(rng, 4, 5, 8), pick(rng, 5, 10, 20)
    group, width = heads // shared, heads * d_h
    owner, cached = np.arange(heads) // group + 1, 2 * shared * d_h * tokens
    return ask(
        f"A layer of width $d = {width}$ has {heads} query heads, which share {shared} "
        f"key-value heads. Every head has $d_h = {d_h}$.",
        {},
        numbers(
            "Which key-value head does each query head use? Count from 1.",
            owner,
            "Split the query heads into equal groups of neighbours.",
            f"Each group has ${heads}/{shared} = {group}$ neighbouring heads: ${tex(owner)}$.",
            {"groups-interleaved": np.arange(heads) % shared + 1},
            rarer=[("counted-from-zero", owner - 1)],
            columns=labels("head", heads),
        ),
        shape_part(
            r"What shape is $\mathbf{W}_K$?",
            (width, shared * d_h),
            "It reads a whole token, and writes one key for each key-value head.",
            rf"It has ${shared} \times {d_h}$ columns, so it is",
            {
                "cache-per-query-head": [width, width],
                "rows-and-columns-swapped": [shared * d_h, width],
            },
        ),
        numbers(
            f"How many numbers does this layer cache for {tokens} tokens?",
            cached,
            "Count a key and a value for each shared head and each token.",
            rf"$2 \times {shared} \times {d_h} \times {tokens} = {cached}$, which is $1/{group}$ "
            "of the cache without sharing.",
            {"cache-per-query-head": cached * group, "keys-only-counted": cached / 2},
            carry=lambda e: 2 * e[1][1] * tokens,
        ),
    )


# For each row of the text "start a b c a b", the key that such a head favours.
_HEAD_PATTERNS = {
    "The token just before (a previous-token head)": (0, 0, 1, 2, 3, 4),
    "The first token (a sink)": (0, 0, 0, 0, 0, 0),
    "An earlier copy of the same token (a duplicate head)": (0, 0, 0, 0, 1, 2),
    "The token that followed an earlier copy (an induction head)": (0, 0, 0, 0, 2, 3),
}


def real_heads(rng: Rng) -> Question:
    a, b, c = words(rng, 3)
    text, pattern = ["start", a, b, c, a, b], pick(rng, *_HEAD_PATTERNS)
    favoured, counts = _HEAD_PATTERNS[pattern], np.zeros((6, 6))
    for row, key in enumerate(favoured):
        counts[row, : row + 1] = rng.multinomial(4, np.full(row + 1, 1 / (row + 1)))
        counts[row, key] += 6
    weights = counts / 10
    previous, targets = np.diagonal(weights, -1), np.add(favoured[4:], 1)
    return ask(
        f"A causal head reads the six tokens *{' '.join(text)}*. Its weights are tidied, in the "
        "style of real ones.",
        {"A": weights},
        numbers(
            "Which key gets the most weight from each of the last two queries? Count from 1.",
            targets,
            "A query's weights run along its row. Find the column of the largest.",
            f"Row 5 peaks in column {targets[0]}, and row 6 in column {targets[1]}.",
            {
                "counted-from-zero": targets - 1,
                "weights-transposed": weights.argmax(axis=0)[4:] + 1,
            },
            columns=("query 5", "query 6"),
        ),
        choice(
            rng,
            "What do those two queries attend to?",
            [pattern, *(other for other in _HEAD_PATTERNS if other != pattern)],
            "Write down each query's token and its favourite key's token. How are they related?",
            f"*{a}* attends to token {targets[0]}, *{text[favoured[4]]}*, and *{b}* to token "
            f"{targets[1]}, *{text[favoured[5]]}*. That is {pattern[0].lower()}{pattern[1:]}.",
        ),
        numbers(
            "How much weight does each query give to the token just before it?",
            previous,
            "Start on the diagonal, and move one column to the left.",
            f"These lie just under the diagonal: ${tex(previous)}$.",
            {"read-the-diagonal": np.diagonal(weights)[1:]},
            columns=labels("query", 6)[1:],
        ),
        numbers(
            "Find the mean of those five: the head's previous-token score.",
            previous.mean(),
            "Add them and divide by 5. Token 1 is left out, since nothing comes before it.",
            f"$({added(previous)})/5 = {tex(previous.mean())}$.",
            {"sum-for-mean": previous.sum()},
            carry=lambda e: e[2].mean(),
        ),
    )
