"""Back through the attention layer and the block.

These have too many weights for finite differences on every case, so the tests try those once.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from alg_desktop import nn
from alg_desktop.nn import Array
from alg_desktop.practice.coding import gradients
from alg_desktop.practice.coding.task import Arguments, Inputs, Rng, Sizes, Slipped, Task
from alg_desktop.practice.coding.tasks import model
from alg_desktop.practice.coding.tasks.feed_forward import feed_forward_backward
from alg_desktop.practice.coding.tasks.layer_norm_backward import layer_norm_backward
from alg_desktop.practice.coding.tasks.model import Weights

_LAYER_SLIPS = (
    *("mask-ignored", "scale-left-out-backward", "softmax-skipped-backward"),
    *("output-projection-skipped", "heads-not-transposed", "roles-out-of-order"),
)
_BLOCK_SLIPS = (
    *("residual-left-out", "residual-from-start", "norm-skipped-backward"),
    *("wrong-input-backward", "norm-weights-reused"),
)


def _layer_backward(
    x: Array, w_qkv: Array, b_qkv: Array, w_o: Array, heads: int, grad_y: Array, *, slip: str = ""
) -> tuple[Array, ...]:
    q, k, v = model.heads_of(x, w_qkv, b_qkv, heads)
    allowed = None if slip == "mask-ignored" else np.tri(len(x), dtype=bool)
    weights = nn.attention_weights(q, k, allowed)
    grad_joined, *output = nn.affine_backward(nn.merge_heads(weights @ v), w_o, grad_y)
    grad_o = nn.split_heads(grad_y if slip == "output-projection-skipped" else grad_joined, heads)
    grad_s, grad_v = nn.mix_values_backward(weights, v, grad_o)
    if slip != "softmax-skipped-backward":
        grad_s = nn.softmax_backward(weights, grad_s)
    if slip != "scale-left-out-backward":
        grad_s *= nn.default_scale(q.shape[-1])
    grads = [grad_s @ k, grad_s.mT @ q, grad_v]
    if slip == "roles-out-of-order":
        grads[:2] = grads[1::-1]
    joined = [
        each.reshape(x.shape) if slip == "heads-not-transposed" else nn.merge_heads(each)
        for each in grads
    ]
    return *nn.affine_backward(x, w_qkv, np.hstack(joined)), *output


def _random_layer(rng: Rng, sizes: Sizes) -> Arguments:
    x, w_qkv, b_qkv, w_o, _, heads = model.random_layer(rng, sizes)
    return x, w_qkv, b_qkv, w_o, heads, rng.standard_normal(x.shape)


def _layer_inputs(*arguments: Any) -> Iterator[Inputs]:
    yield Inputs((*arguments[:4], 1, arguments[5]), "there is one head")


def _layer_slips(*arguments: Any) -> Iterator[Slipped]:
    yield from (Slipped(slip, _layer_backward(*arguments, slip=slip)[0]) for slip in _LAYER_SLIPS)
    yield from gradients.usual_slips(_layer_backward(*arguments), len(arguments[0]))


def _block_backward(
    x: Array, p: Weights, heads: int, grad_y: Array, slip: str = "", half: int = 0
) -> tuple[Array, ...]:
    """`half` is the one in which the slip is made, or 0 for both."""

    def slips_in(which: int) -> str:
        return slip if half in (0, which) else ""

    def back_to_stream(which: int, given: Array, grad: Array, kept: Array) -> tuple[Array, ...]:
        gain = p[f"gain_{3 - which if slips_in(which) == 'norm-weights-reused' else which}"]
        through, *learned = layer_norm_backward(given, gain, grad)
        through = grad if slips_in(which) == "norm-skipped-backward" else through
        return through + (slips_in(which) != "residual-left-out") * kept, *learned

    def branch_input(which: int, given: Array) -> Array:
        return given if slips_in(which) == "wrong-input-backward" else model.norm(given, p, which)

    u = x + model.attend(model.norm(x, p, 1), p, heads)
    grad, *second = feed_forward_backward(branch_input(2, u), p["W_1"], p["b_1"], p["W_2"], grad_y)
    grad_u, *norm_2 = back_to_stream(2, u, grad, grad_y)
    grad, *first = _layer_backward(
        branch_input(1, x), p["W_qkv"], p["b_qkv"], p["W_O"], heads, grad_u
    )
    kept = grad_y if slips_in(1) == "residual-from-start" else grad_u
    return *back_to_stream(1, x, grad, kept), *first, *norm_2, *second


def _block_slips(x: Array, p: Weights, heads: int, grad_y: Array) -> Iterator[Slipped]:
    for slip in _BLOCK_SLIPS:
        for half in (0, 1, 2):
            if (slip, half) != ("residual-from-start", 2):
                yield Slipped(slip, _block_backward(x, p, heads, grad_y, slip, half)[0])
    yield from gradients.usual_slips(_block_backward(x, p, heads, grad_y), len(x))


TASKS = (
    Task(
        id="attention-layer-backward",
        title="The attention layer’s backward pass",
        concept="backpropagation",
        function="attention_layer_backward",
        parts=("backward",),
        parameters=model.LAYER_SHAPES | {"H": "how many heads", "grad_Y": "(T, d)"},
        returns={f"grad_{name}": shape for name, shape in model.LAYER_SHAPES.items()}
        | {"grad_b_O": "(d,)"},
        goal="For `attention_layer`, with its causal mask, return the gradients of `X`, `W_qkv`, "
        "`b_qkv`, `W_O` and `b_O`, in that order.",
        hint="`attention_backward` has no mask, so work out the masked weights here. A hidden "
        "score has weight 0, and `softmax_backward` then gives it gradient 0. Splitting heads and "
        "joining them are each other's backward step. Transpose a stack with `swapaxes(-1, -2)`.",
        skeleton="T, d = X.shape\n"
        "def split(M):\n    return M.reshape(T, H, -1).swapaxes(0, 1)\n"
        "def join(M):\n    return M.swapaxes(0, 1).reshape(T, d)\n"
        "Q, K, V = np.split(X @ W_qkv + b_qkv, 3, axis=1)\n"
        "q, k, v = split(Q), split(K), split(V)\n"
        "weights = ...  # (H, T, T), masked\n"
        "grad_joined, grad_W_O, grad_b_O = affine_backward(..., W_O, ...)\n"
        "grad_heads = split(grad_joined)\n"
        "grad_scores = ...\n"
        "grad_qkv = np.hstack([join(...), join(...), join(...)])  # side by side\n"
        "grad_X, grad_W_qkv, grad_b_qkv = affine_backward(X, W_qkv, grad_qkv)\n"
        "return grad_X, grad_W_qkv, grad_b_qkv, grad_W_O, grad_b_O",
        solve=_layer_backward,
        random_arguments=_random_layer,
        separating_inputs=_layer_inputs,
        slips=_layer_slips,
    ),
    Task(
        id="block-backward",
        title="The block’s backward pass",
        concept="backpropagation",
        function="block_backward",
        parts=("backward",),
        parameters=model.BLOCK_SHAPES | {"grad_Y": "(T, d)"},
        returns={"grad_X": "(T, d)", "grad_p": "a dict with the same keys and shapes as p"},
        keys=model.BLOCK_KEYS,
        goal="For `block`, return the gradient of `X`, and a dict with the gradient of each array "
        "in `p`.",
        hint="Run the block as far as the second norm, and then take its steps in reverse. Rows "
        "that feed both a sum and a branch get the two gradients added together.",
        skeleton='Z_1 = layer_norm(X, p["gain_1"], p["bias_1"])\n'
        "U = ...\n"
        "Z_2 = ...\n"
        "g = {}\n"
        'grad, g["W_1"], g["b_1"], g["W_2"], g["b_2"] = (\n    feed_forward_backward(...)\n)\n'
        'grad, g["gain_2"], g["bias_2"] = layer_norm_backward(...)\n'
        "grad_U = ...\n"
        'grad, g["W_qkv"], g["b_qkv"], g["W_O"], g["b_O"] = (\n'
        "    attention_layer_backward(...)\n)\n"
        'grad, g["gain_1"], g["bias_1"] = layer_norm_backward(...)\n'
        "return ..., g",
        solve=_block_backward,
        random_arguments=gradients.with_upstream(model.random_block, model.block),
        separating_inputs=model.block_inputs,
        slips=_block_slips,
    ),
)
