"""The backward passes of the affine layer, softmax and attention."""

from collections.abc import Iterator

import numpy as np

from alg_desktop.nn import layers, ops
from alg_desktop.nn.ops import Array
from alg_desktop.practice.coding import gradients
from alg_desktop.practice.coding.awkward import with_entries
from alg_desktop.practice.coding.task import Arguments, Inputs, Rng, Sizes, Slipped, Task
from alg_desktop.practice.coding.tasks.attention import (
    QKV_SHAPES,
    blend,
    random_qkv,
    separating_scores,
)
from alg_desktop.practice.coding.tasks.softmax import LARGE_SCORES, coding_slips


def _random_affine(rng: Rng, sizes: Sizes) -> Arguments:
    examples, d_in, d_out = sizes.queries, sizes.d_k, sizes.d_v
    shapes = (examples, d_in), (d_in, d_out), (examples, d_out)
    return tuple(rng.standard_normal(shape) for shape in shapes)


def _affine_inputs(x: Array, w: Array, grad_y: Array) -> Iterator[Inputs]:
    yield Inputs((with_entries(x, 0, 0), with_entries(w, 0, 0), grad_y), "X and W have exact zeros")
    yield Inputs((with_entries(x, 1, x[0]), w, grad_y), "two examples are equal")


def _affine_slips(x: Array, w: Array, grad_y: Array) -> Iterator[Slipped]:
    grad_x, grad_w, _ = layers.affine_backward(x, w, grad_y)
    yield from gradients.usual_slips((grad_x, grad_w), len(x))
    yield Slipped("bias-not-summed", grad_y, 2)
    yield Slipped("bias-not-summed", grad_y[0], 2)
    yield Slipped("bias-averaged", grad_y.mean(axis=0), 2)
    yield Slipped("bias-summed-across", grad_y.sum(axis=1), 2)
    yield Slipped("bias-summed-across", np.asarray(grad_y.sum()), 2)
    if x.shape == w.shape == grad_y.shape:
        yield Slipped("jacobian-transposed", grad_y @ w, 0)
        yield Slipped("transpose-ignored", x @ grad_y, 1)


def _random_softmax(rng: Rng, sizes: Sizes) -> Arguments:
    s, grad_p = rng.standard_normal((2, sizes.queries, sizes.keys))
    return ops.softmax(s), grad_p


def _softmax_inputs(p: Array, grad_p: Array) -> Iterator[Inputs]:
    s = np.log(p)
    for scores, feature in (
        (with_entries(s, np.s_[:, 1], -np.inf), "some probabilities are exactly 0"),
        (with_entries(s, np.s_[0, 1:], -np.inf), "one probability is exactly 1"),
        (with_entries(s, 0, 0), "one row's probabilities are equal"),
        (s * 10, "some probabilities are tiny"),
    ):
        yield Inputs((ops.softmax(scores), grad_p), feature)


def _softmax_slips(p: Array, grad_p: Array) -> Iterator[Slipped]:
    yield Slipped("jacobian-diagonal-only", p * (1 - p) * grad_p)
    yield Slipped("weighted-mean-left-out", p * grad_p)
    yield Slipped("plain-average", p * (grad_p - grad_p.mean(axis=-1, keepdims=True)))
    yield Slipped("softmax-skipped-backward", grad_p)
    yield Slipped("softmax-over-columns", ops.softmax_backward(p.T, grad_p.T).T)
    yield Slipped("softmax-over-whole-matrix", p * (grad_p - (p * grad_p).sum()))
    yield Slipped("softmax-twice", ops.softmax_backward(ops.softmax(p), grad_p))
    yield Slipped("divided-by-batch-size", ops.softmax_backward(p, grad_p) / len(p))
    if p.shape == p.T.shape:
        yield Slipped("keepdims-left-out", p * (grad_p - (p * grad_p).sum(axis=-1)))


def _attention_slips(q: Array, k: Array, v: Array, grad_o: Array) -> Iterator[Slipped]:
    scale = ops.default_scale(q.shape[1])
    weights, grad_weights = ops.attention_weights(q, k), grad_o @ v.T
    grad_scaled = ops.softmax_backward(weights, grad_weights)
    grad_scores = scale * grad_scaled

    wrong_grad_scores = [
        Slipped(slip, scale * value) for slip, value, _ in _softmax_slips(weights, grad_weights)
    ]
    wrong_grad_scores.append(Slipped("scale-left-out-backward", grad_scaled))
    wrong_grad_scores.append(Slipped("scale-upside-down", grad_scaled / scale))
    for slip, wrong_scale in (("no-scaling", 1), ("divided-by-d", 1 / q.shape[1])):
        wrong_weights = ops.attention_weights(q, k, scale=wrong_scale)
        through_softmax = ops.softmax_backward(wrong_weights, grad_weights)
        wrong_grad_scores += [Slipped(slip, by * through_softmax) for by in (wrong_scale, scale)]
    for slip, wrong_weights, _ in coding_slips(scale * q @ k.T):
        through_softmax = ops.softmax_backward(wrong_weights, grad_weights)
        wrong_grad_scores.append(Slipped(slip, scale * through_softmax))
    for slip, value, _ in wrong_grad_scores:
        yield Slipped(slip, value @ k, 0)
        yield Slipped(slip, value.T @ q, 1)

    right = grad_scores @ k, grad_scores.T @ q, weights.T @ grad_o
    yield from gradients.usual_slips(right, len(q))
    if len(q) == len(k):
        yield Slipped("transpose-ignored", grad_scores @ q, 1)
        yield Slipped("weights-transposed", weights @ grad_o, 2)


TASKS = (
    Task(
        id="affine-backward",
        title="The affine backward pass",
        concept="affine-backward",
        function="affine_backward",
        parts=("backward",),
        skeleton="grad_X = ...\ngrad_W = ...\ngrad_b = ...\nreturn grad_X, grad_W, grad_b",
        parameters={"X": "(N, d_in)", "W": "(d_in, d_out)", "grad_Y": "(N, d_out)"},
        returns={"grad_X": "(N, d_in)", "grad_W": "(d_in, d_out)", "grad_b": "(d_out,)"},
        goal="For `Y = X @ W + b`, return the gradients of `X`, `W` and `b`, in that order.",
        hint="Each gradient has its variable's shape, and only one product of the other two "
        "matrices gives that shape. Every row of `Y` used the same `b`.",
        solve=lambda x, w, grad_y: gradients.measured(
            layers.affine, grad_y, x, w, np.zeros(w.shape[1])
        ),
        random_arguments=_random_affine,
        separating_inputs=_affine_inputs,
        slips=_affine_slips,
        by_finite_differences=True,
    ),
    Task(
        id="softmax-backward",
        title="The softmax backward pass",
        concept="softmax-backward",
        function="softmax_backward",
        parts=("backward",),
        skeleton="mean = ...  # of each row of grad_P, weighted by P, (N, 1)\nreturn ...",
        example=(np.array([[0.5, 0.3, 0.2], [0.1, 0.9, 0]]), np.array([[1.0, 0, -1], [2, 1, 3]])),
        parameters={"P": "(N, C)", "grad_P": "(N, C)"},
        returns={"grad_S": "(N, C)"},
        goal="Each row of `P` is the softmax of a row of scores, and may hold exact zeros, as a "
        "mask leaves. Return the gradient of the scores.",
        hint="For each row, find the mean of `grad_P` weighted by `P`. Subtract it, then multiply "
        "by `P`.",
        solve=lambda p, grad_p: gradients.measured(ops.softmax, grad_p, np.log(p)),
        random_arguments=_random_softmax,
        separating_inputs=_softmax_inputs,
        slips=_softmax_slips,
        by_finite_differences=True,
    ),
    Task(
        id="attention-backward",
        title="The attention backward pass",
        concept="attention-backward",
        function="attention_backward",
        parts=("backward",),
        skeleton="scale = ...\n"
        "weights = softmax(...)\n"
        "grad_V = ...\n"
        "grad_weights = ...\n"
        "grad_scores = softmax_backward(weights, grad_weights) * scale\n"
        "return ..., ..., grad_V",
        parameters=QKV_SHAPES | {"grad_O": "(T_q, d_v)"},
        returns={f"grad_{name}": shape for name, shape in QKV_SHAPES.items()},
        goal="For scaled dot-product attention with no mask, return the gradients of `Q`, `K` and "
        f"`V`, in that order. {LARGE_SCORES}",
        hint="Work out the weights again. Then go back through the blend, the softmax, the scale "
        "and the dot products, in that order.",
        solve=lambda q, k, v, grad_o: gradients.measured(blend, grad_o, q, k, v),
        random_arguments=gradients.with_upstream(random_qkv, blend),
        separating_inputs=separating_scores,
        slips=_attention_slips,
        by_finite_differences=True,
    ),
)
