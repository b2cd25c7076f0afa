"""The feed-forward network, forward and back."""

from collections.abc import Iterator

import numpy as np

from alg_desktop import nn
from alg_desktop.nn import Array
from alg_desktop.practice.coding import gradients
from alg_desktop.practice.coding.awkward import scaled_inputs, with_entries
from alg_desktop.practice.coding.task import Arguments, Inputs, Rng, Sizes, Slipped, Task

_SHAPES = {"X": "(T, d)", "W_1": "(d, d_ff)", "b_1": "(d_ff,)", "W_2": "(d_ff, d)"}
# Finite differences are wrong across ReLU's bend.
_CLEAR_OF_THE_BEND = 1e-3


def feed_forward(x: Array, w_1: Array, b_1: Array, w_2: Array, b_2: Array | float = 0) -> Array:
    return nn.relu(x @ w_1 + b_1) @ w_2 + b_2


def feed_forward_backward(
    x: Array, w_1: Array, b_1: Array, w_2: Array, grad_y: Array
) -> tuple[Array, ...]:
    up = x @ w_1 + b_1
    grad_hidden, *second = nn.affine_backward(nn.relu(up), w_2, grad_y)
    return *nn.affine_backward(x, w_1, nn.relu_backward(up, grad_hidden)), *second


def _random_layers(rng: Rng, sizes: Sizes) -> Arguments:
    d, d_ff = sizes.d_k, sizes.keys
    while True:
        shapes = (sizes.queries, d), (d, d_ff), (d_ff,), (d_ff, d)
        x, w_1, b_1, w_2 = (rng.standard_normal(shape) for shape in shapes)
        if np.abs(x @ w_1 + b_1).min() > _CLEAR_OF_THE_BEND:
            return x, w_1, b_1, w_2


def _switched(x: Array, w_1: Array, b_1: Array, *rest: Array) -> Iterator[Inputs]:
    yield Inputs((x, w_1, b_1 - 100, *rest), "every hidden unit is off")
    yield Inputs((x, w_1, b_1 + 100, *rest), "every hidden unit is on", 0.01)
    yield Inputs((with_entries(x, 1, x[0]), w_1, b_1, *rest), "two tokens are equal")


def _separating_inputs(
    x: Array, w_1: Array, b_1: Array, w_2: Array, b_2: Array
) -> Iterator[Inputs]:
    yield from _switched(x, w_1, b_1, w_2, b_2)
    yield Inputs((with_entries(x, 0, 0), w_1, 0 * b_1, w_2, b_2), "some hidden units are exactly 0")
    yield from scaled_inputs((x, w_1, b_1, w_2, b_2), "X and the biases are", 0, 2, 4)


def _slips(x: Array, w_1: Array, b_1: Array, w_2: Array, b_2: Array) -> Iterator[Slipped]:
    up, right = x @ w_1 + b_1, feed_forward(x, w_1, b_1, w_2, b_2)
    yield Slipped("relu-skipped", up @ w_2 + b_2)
    yield Slipped("relu-as-size", np.abs(up) @ w_2 + b_2)
    yield Slipped("relu-misplaced", (nn.relu(x @ w_1) + b_1) @ w_2 + b_2)
    yield Slipped("relu-misplaced", (nn.relu(x) @ w_1 + b_1) @ w_2 + b_2)
    yield Slipped("relu-misplaced", nn.relu(up @ w_2 + b_2))
    yield Slipped("relu-misplaced", nn.relu(right))
    for first, second in ((0, 1), (1, 0), (0, 0)):
        yield Slipped("bias-left-out", feed_forward(x, w_1, first * b_1, w_2, second * b_2))
    yield Slipped("residual-added-twice", x + right)


def _backward_slips(
    x: Array, w_1: Array, b_1: Array, w_2: Array, grad_y: Array
) -> Iterator[Slipped]:
    up, grad_hidden = x @ w_1 + b_1, grad_y @ w_2.T
    grad_up = grad_hidden * (up > 0)
    for slip, wrong in (
        ("relu-skipped", grad_hidden),
        ("gated-by-gradient", nn.relu(grad_hidden)),
        ("value-for-slope", grad_hidden * nn.relu(up)),
        ("bias-left-out", grad_hidden * (x @ w_1 > 0)),
    ):
        yield Slipped(slip, wrong @ w_1.T)
    yield Slipped("relu-skipped", up.T @ grad_y, 3)
    yield from gradients.usual_slips(feed_forward_backward(x, w_1, b_1, w_2, grad_y), len(x))
    for index, rows in ((2, grad_up), (4, grad_y)):
        yield Slipped("bias-not-summed", rows, index)
        yield Slipped("bias-summed-across", rows.sum(axis=1), index)


FORWARD = Task(
    id="feed-forward",
    title="The feed-forward network",
    concept="feed-forward",
    function="feed_forward",
    parts=("feed-forward",),
    parameters=_SHAPES | {"b_2": "(d,)"},
    returns={"Y": "(T, d)"},
    goal="Widen each token's row with the first affine layer, apply ReLU, and narrow it with the "
    "second. The residual is not added here.",
    hint="`np.maximum(Z, 0)` is ReLU. It comes after the first bias, and nowhere else.",
    skeleton="widened = ...  # (T, d_ff)\nhidden = ...  # with each negative entry replaced by 0\n"
    "return ...",
    solve=feed_forward,
    random_arguments=lambda rng, sizes: (
        *_random_layers(rng, sizes),
        rng.standard_normal(sizes.d_k),
    ),
    separating_inputs=_separating_inputs,
    slips=_slips,
)
BACKWARD = Task(
    id="feed-forward-backward",
    title="The feed-forward backward pass",
    concept="backpropagation",
    function="feed_forward_backward",
    parts=("backward",),
    parameters=_SHAPES | {"grad_Y": "(T, d)"},
    returns={f"grad_{name}": shape for name, shape in FORWARD.parameters.items()},
    goal="For `Y = relu(X @ W_1 + b_1) @ W_2 + b_2`, return the gradients of `X`, `W_1`, `b_1`, "
    "`W_2` and `b_2`, in that order.",
    hint="Work out the hidden units again. Go back through the second layer, let the gradient "
    "through only where a unit was on, and go back through the first.",
    skeleton="hidden = ...\n"
    "grad_hidden, grad_W_2, grad_b_2 = affine_backward(..., ..., ...)\n"
    "grad_widened = ...\n"
    "grad_X, grad_W_1, grad_b_1 = affine_backward(..., ..., ...)\n"
    "return grad_X, grad_W_1, grad_b_1, grad_W_2, grad_b_2",
    example=(
        np.array([[1.0, -1], [2, 1]]),
        np.array([[1.0, 0, -1], [2, -2, 1]]),
        np.array([0.0, 1, 4]),
        np.array([[1.0, 0], [-1, 2], [3, 1]]),
        np.array([[1.0, 0], [0, -1]]),
    ),
    solve=lambda x, w_1, b_1, w_2, grad_y: gradients.measured(
        feed_forward, grad_y, x, w_1, b_1, w_2, np.zeros(x.shape[1])
    ),
    random_arguments=gradients.with_upstream(_random_layers, feed_forward),
    separating_inputs=_switched,
    slips=_backward_slips,
    by_finite_differences=True,
)
