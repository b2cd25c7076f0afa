"""Putting the parts together: the attention layer, the block and the whole forward pass."""

from collections.abc import Iterator
from functools import partial, reduce
from typing import Any, TypeAlias

import numpy as np

from alg_desktop import nn
from alg_desktop.nn import Array, Ids
from alg_desktop.practice.coding.awkward import with_entries
from alg_desktop.practice.coding.task import Arguments, Inputs, Rng, Sizes, Slipped, Task
from alg_desktop.practice.coding.tasks.attention import blend, causal_blend
from alg_desktop.practice.coding.tasks.embedding import embed
from alg_desktop.practice.coding.tasks.feed_forward import feed_forward

Weights: TypeAlias = dict[str, Any]

ATTENTION_KEYS = ("W_qkv", "b_qkv", "W_O", "b_O")
FEED_FORWARD_KEYS = ("W_1", "b_1", "W_2", "b_2")
BLOCK_KEYS = ("gain_1", "bias_1", *ATTENTION_KEYS, "gain_2", "bias_2", *FEED_FORWARD_KEYS)
LAYER_SHAPES = {"X": "(T, d)", "W_qkv": "(d, 3 * d)", "b_qkv": "(3 * d,)", "W_O": "(d, d)"}
BLOCK_SHAPES = {"X": "(T, d)", "p": f"a dict of {', '.join(BLOCK_KEYS)}", "H": "how many heads"}


def random_block(rng: Rng, sizes: Sizes) -> tuple[Array, Weights, int]:
    """The weights keep every stage's numbers near 1."""
    d, d_ff = sizes.heads * sizes.d_k, sizes.keys
    matrices = {"W_qkv": (d, 3 * d), "W_O": (d, d), "W_1": (d, d_ff), "W_2": (d_ff, d)}
    p = {
        key: rng.standard_normal(matrices[key]) / np.sqrt(matrices[key][0])
        if key in matrices
        else rng.standard_normal({"b_qkv": 3 * d, "b_1": d_ff}.get(key, d)) / 2 + ("gain" in key)
        for key in BLOCK_KEYS
    }
    return rng.standard_normal((sizes.queries, d)), p, sizes.heads


def random_layer(rng: Rng, sizes: Sizes) -> Arguments:
    x, p, heads = random_block(rng, sizes)
    return x, *(p[key] for key in ATTENTION_KEYS), heads


def norm(x: Array, p: Weights, which: int | None = None) -> Array:
    suffix = f"_{which}" if which else ""
    return nn.rescale(nn.layer_norm(x), p[f"gain{suffix}"], p[f"bias{suffix}"])


def heads_of(x: Array, w_qkv: Array, b_qkv: Array, heads: int) -> list[Array]:
    return [nn.split_heads(each, heads) for each in np.split(x @ w_qkv + b_qkv, 3, axis=1)]


def _layer(x: Array, w_qkv: Array, b_qkv: Array, w_o: Array, b_o: Array, heads: int) -> Array:
    return nn.merge_heads(causal_blend(*heads_of(x, w_qkv, b_qkv, heads))) @ w_o + b_o


def _layer_inputs(x: Array, *rest: Any) -> Iterator[Inputs]:
    *weights, _ = rest
    yield Inputs((x, *weights, 1), "there is one head")
    yield Inputs((with_entries(x, 1, x[0]), *rest), "two tokens are equal")
    yield Inputs((with_entries(x, 1, 0), rest[0], 0 * rest[1], *rest[2:]), "some scores are 0")
    yield Inputs((x * 10, *rest), "some weights are tiny", 0.01)


def _layer_slips(
    x: Array, w_qkv: Array, b_qkv: Array, w_o: Array, b_o: Array, heads: int
) -> Iterator[Slipped]:
    q, k, v = heads_of(x, w_qkv, b_qkv, heads)
    right, qkv = causal_blend(q, k, v), x @ w_qkv + b_qkv
    reshaped = causal_blend(*(each.reshape(q.shape) for each in np.split(qkv, 3, axis=1)))
    for slip, by_head in (
        ("mask-ignored", blend(q, k, v)),
        ("no-scaling", causal_blend(q, k, v, scale=1)),
        ("scale-from-d", causal_blend(q, k, v, scale=nn.default_scale(x.shape[1]))),
        ("scores-transposed", causal_blend(k, q, v)),
        ("heads-not-split", causal_blend(*heads_of(x, w_qkv, b_qkv, 1))),
        ("heads-not-transposed", right.reshape(1, *x.shape)),
        ("heads-not-transposed", reshaped.reshape(1, *x.shape)),
        ("heads-before-roles", causal_blend(*np.split(nn.split_heads(qkv, heads), 3, 2))),
    ):
        yield Slipped(slip, nn.merge_heads(by_head) @ w_o + b_o)
    yield Slipped("output-projection-skipped", nn.merge_heads(right))
    for first, second in ((0, 1), (1, 0), (0, 0)):
        yield Slipped("bias-left-out", _layer(x, w_qkv, first * b_qkv, w_o, second * b_o, heads))
    yield Slipped("residual-added-twice", x + _layer(x, w_qkv, b_qkv, w_o, b_o, heads))


def attend(x: Array, p: Weights, heads: int) -> Array:
    return _layer(x, p["W_qkv"], p["b_qkv"], p["W_O"], p["b_O"], heads)


def _rework(x: Array, p: Weights) -> Array:
    return feed_forward(x, *(p[key] for key in FEED_FORWARD_KEYS))


def block(x: Array, p: Weights, heads: int) -> Array:
    u = x + attend(norm(x, p, 1), p, heads)
    return u + _rework(norm(u, p, 2), p)


def block_inputs(x: Array, p: Weights, heads: int, *rest: Array) -> Iterator[Inputs]:
    yield Inputs((x, p, 1, *rest), "there is one head")
    yield Inputs((with_entries(x, 1, x[0]), p, heads, *rest), "two tokens are equal")
    yield Inputs((x * 100, p, heads, *rest), "X is large", 0.01)
    # Epsilon shows only where the variance is about as small as it is.
    yield Inputs((x / 300, p, heads, *rest), "X is tiny", 0.01)


def _block_slips(x: Array, p: Weights, heads: int) -> Iterator[Slipped]:
    first, second = partial(attend, p=p, heads=heads), partial(_rework, p=p)
    z = norm(x, p, 1)
    change = first(z)
    u = x + change

    def finish(u: Array) -> Array:
        return u + second(norm(u, p, 2))

    for skipped in (finish(change), second(norm(u, p, 2)), second(norm(change, p, 2))):
        yield Slipped("residual-left-out", skipped)
    yield Slipped("residual-from-normalised", finish(z + change))
    for normed in (norm(u, p, 2), norm(z + change, p, 2)):
        yield Slipped("residual-from-normalised", normed + second(normed))
    yield Slipped("residual-from-start", x + second(norm(u, p, 2)))
    bare = x + first(x)
    for unnormed in (bare + second(bare), finish(bare), u + second(u)):
        yield Slipped("norm-left-out", unnormed)
    after = norm(bare, p, 1)
    yield Slipped("norm-after-sum", norm(after + second(after), p, 2))
    yield Slipped("norm-weights-reused", u + second(norm(u, p, 1)))
    for stale in (norm(x, p, 2), z):
        yield Slipped("second-half-reads-input", u + second(stale))


def _random_model(rng: Rng, sizes: Sizes) -> Arguments:
    blocks = [random_block(rng, sizes)[1] for _ in range(3)]
    vocabulary, d = sizes.d_v + 1, sizes.heads * sizes.d_k
    model = {
        "E": rng.standard_normal((vocabulary, d)),
        "P": rng.standard_normal((sizes.queries + 1, d)),
        "blocks": blocks,
        "gain": 1 + rng.standard_normal(d) / 2,
        "bias": rng.standard_normal(d) / 2,
    }
    return rng.integers(vocabulary, size=sizes.queries), model, sizes.heads


def _through(x: Array, blocks: list[Weights], heads: int) -> Array:
    return reduce(lambda x, p: block(x, p, heads), blocks, x)


def _score(x: Array, model: Weights) -> Array:
    logits: Array = norm(x, model) @ model["E"].T
    return logits


def _gpt(ids: Ids, model: Weights, heads: int) -> Array:
    x = embed(ids, model["E"], model["P"])
    return _score(_through(x, model["blocks"], heads), model)


def _model_inputs(ids: Ids, model: Weights, heads: int) -> Iterator[Inputs]:
    blocks = model["blocks"]
    yield Inputs((ids, model | {"blocks": blocks[:1]}, heads), "there is one block")
    yield Inputs((ids, model | {"blocks": blocks + blocks[:2]}, heads), "there are five blocks")
    yield Inputs((ids, model | {"P": model["P"][: len(ids)]}, heads), "the text fills the context")
    yield Inputs((np.zeros_like(ids), model, heads), "every id is 0")


def _model_slips(ids: Ids, model: Weights, heads: int) -> Iterator[Slipped]:
    blocks, right = model["blocks"], _gpt(ids, model, heads)
    x = embed(ids, model["E"], model["P"])
    last = _through(x, blocks, heads)
    yield Slipped("positions-left-out", _gpt(ids, model | {"P": 0 * model["P"]}, heads))
    for some in (blocks[:1], blocks[-1:], blocks[:-1], blocks[:2], blocks[::-1]):
        yield Slipped("blocks-not-chained", _score(_through(x, some, heads), model))
    doubled = reduce(lambda x, p: x + block(x, p, heads), blocks, x)
    yield Slipped("residual-added-twice", _score(doubled, model))
    yield Slipped("norm-left-out", last @ model["E"].T)
    yield Slipped("stream-for-logits", norm(last, model))
    yield Slipped("stream-for-logits", last)
    yield Slipped("probabilities-for-logits", nn.softmax(right))
    yield Slipped("last-row-only", right[-1])
    yield Slipped("last-row-only", right[-1:])


TASKS = (
    Task(
        id="attention-layer",
        title="The attention layer",
        concept="whole-gpt",
        function="attention_layer",
        parts=("attention", "projections", "join"),
        parameters=LAYER_SHAPES | {"b_O": "(d,)", "H": "how many heads"},
        returns={"Y": "(T, d)"},
        goal="`X @ W_qkv + b_qkv` holds the queries, the keys and the values side by side, each "
        "`d` wide. Give each head its own block of neighbouring columns of each, run causal "
        "attention, join the heads, and apply the output projection. The residual is not added "
        "here.",
        hint="`np.split(..., 3, axis=1)` gives `Q`, `K` and `V`. `Q.reshape(T, H, -1)"
        ".swapaxes(0, 1)` has one matrix for each head, as `batched_attention` takes them.",
        skeleton="T, d = X.shape\n"
        "Q, K, V = np.split(..., 3, axis=1)\n"
        "q = ...  # (H, T, d / H)\n"
        "k = ...\n"
        "v = ...\n"
        "heads = batched_attention(q, k, v)\n"
        "joined = ...  # (T, d)\n"
        "return ...",
        solve=_layer,
        random_arguments=random_layer,
        separating_inputs=_layer_inputs,
        slips=_layer_slips,
    ),
    Task(
        id="block",
        title="The block",
        concept="transformer-block",
        function="block",
        parts=("block", "stream"),
        parameters=BLOCK_SHAPES,
        returns={"Y": "(T, d)"},
        goal="Twice, normalise a copy of the rows, work out a change from the copy, and add it to "
        "the rows. The first change is `attention_layer`, after a norm with `gain_1` and `bias_1`. "
        "The second is `feed_forward`, after a norm with `gain_2` and `bias_2`.",
        hint="`U = X + attention_layer(layer_norm(X, ...), ...)`. The second half does the same, "
        "starting from `U`.",
        skeleton='Z = layer_norm(..., p["gain_1"], p["bias_1"])\n'
        'change = attention_layer(\n    ..., p["W_qkv"], p["b_qkv"], p["W_O"], p["b_O"], H\n)\n'
        "U = ...\n"
        "Z = ...\n"
        'change = feed_forward(..., p["W_1"], p["b_1"], p["W_2"], p["b_2"])\n'
        "return ...",
        solve=block,
        random_arguments=random_block,
        separating_inputs=block_inputs,
        slips=_block_slips,
    ),
    Task(
        id="gpt",
        title="The whole forward pass",
        concept="whole-gpt",
        function="gpt",
        parts=("model", "scores"),
        parameters={
            "ids": "(T,) whole numbers from 0",
            "model": "a dict of E (V, d), P (context, d), blocks (a list of each block's p), "
            "gain (d,) and bias (d,)",
            "H": "how many heads",
        },
        returns={"logits": "(T, V)"},
        goal="Embed the tokens, run them through every block in order, and apply a last layer norm "
        "with `gain` and `bias`. Then score each row against every row of `E`, the same table that "
        "embedded the tokens. Return those scores for every position, before any softmax.",
        hint="Keep one `X`, and replace it with `block(X, p, H)` for each `p` in the list. "
        'The scores are a product with `model["E"].T`.',
        skeleton='X = embed(ids, ..., ...)\nfor p in model["blocks"]:\n    ...\n'
        "X = ...  # the last norm\nreturn ...",
        solve=_gpt,
        random_arguments=_random_model,
        separating_inputs=_model_inputs,
        slips=_model_slips,
    ),
)
