"""One step of AdamW."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from alg_desktop import nn
from alg_desktop.nn import Array
from alg_desktop.practice.coding.task import Arguments, Inputs, Rng, Sizes, Slipped, Task


def _random_arguments(rng: Rng, sizes: Sizes) -> Arguments:
    theta, grad, mean, root = rng.standard_normal((4, sizes.queries * sizes.keys))
    rate, beta1, beta2, decay = rng.uniform([0.2, 0.6, 0.9, 0.2], [0.5, 0.8, 0.95, 0.5]).round(2)
    settings = float(rate), float(beta1), float(beta2), 1e-8, float(decay)
    return theta, grad, mean, root**2, int(rng.integers(2, 5)), *settings


def _separating_inputs(*arguments: Any) -> Iterator[Inputs]:
    theta, grad, mean, square, t, rate, beta1, beta2, epsilon, decay = arguments
    fresh, settings = (0 * mean, 0 * square, 1), (rate, beta1, beta2, epsilon, decay)
    yield Inputs((theta, grad, *fresh, *settings), "it is the first step")
    # Epsilon shows only where the gradient is about as small as it is.
    yield Inputs((theta, grad * epsilon, *fresh, *settings), "the gradient is tiny")
    yield Inputs((theta, 0 * grad, *fresh, *settings), "the gradient is 0")
    yield Inputs((theta, grad, mean, square, 5000, *settings), "it is a late step")
    yield Inputs((theta, grad, mean, square, t, rate, beta1, beta2, 0.1, 0.0), "epsilon is large")
    yield Inputs((theta, grad * 1000, mean, square, t, *settings), "the gradient is large")


def _slips(*arguments: Any) -> Iterator[Slipped]:
    theta, grad, old_mean, old_square, t, rate, beta1, beta2, epsilon, decay = arguments
    _, mean, square = nn.adamw_step(*arguments)
    mean_hat, square_hat = mean / (1 - beta1**t), square / (1 - beta2**t)
    step, kept = mean_hat / (np.sqrt(square_hat) + epsilon), theta * (1 - rate * decay)

    def stepping(top: Array, under_root: Array) -> Array:
        new: Array = kept - rate * top / (np.sqrt(under_root) + epsilon)
        return new

    def changing(**changes: Any) -> Array:
        named = dict(zip(TASK.parameters, arguments, strict=True)) | changes
        return nn.adamw_step(*named.values())[0]

    yield Slipped("stepped-uphill", kept + rate * step)
    yield Slipped("stepped-uphill", theta + rate * (step + decay * theta))
    yield Slipped("learning-rate-left-out", kept - step)
    yield Slipped("learning-rate-left-out", theta - step - decay * theta)
    yield Slipped("learning-rate-left-out", theta * (1 - decay) - rate * step)
    for top, under_root in ((mean, square), (mean_hat, square), (mean, square_hat)):
        yield Slipped("means-not-corrected", stepping(top, under_root))
    yield Slipped("means-not-corrected", changing(t=t + 1))
    yield Slipped("means-not-corrected", stepping(mean / (1 - beta1), square / (1 - beta2)))
    yield Slipped(
        "stale-gradient", stepping(old_mean / (1 - beta1**t), old_square / (1 - beta2**t))
    )
    yield Slipped("adam-root-left-out", kept - rate * mean_hat / (square_hat + epsilon))
    yield Slipped("adam-epsilon-misplaced", kept - rate * mean_hat / np.sqrt(square_hat + epsilon))
    yield Slipped("adam-epsilon-misplaced", changing(epsilon=epsilon / np.sqrt(1 - beta2**t)))
    yield Slipped("adam-epsilon-misplaced", changing(epsilon=0))
    yield Slipped("decay-left-out", changing(decay=0))
    yield Slipped("decay-in-gradient", changing(grad=grad + decay * theta, decay=0))
    yield Slipped("decay-after-step", (theta - rate * step) * (1 - rate * decay))
    yield Slipped("corrected-means-kept", mean_hat, 1)
    yield Slipped("corrected-means-kept", square_hat, 2)


TASK: Task = Task(
    id="adamw",
    title="An AdamW step",
    concept="adam",
    function="adamw_step",
    parts=("update",),
    parameters={
        "theta": "(n,) the weights",
        "grad": "(n,) their gradient",
        "mean": "(n,) the running mean of the gradient",
        "square": "(n,) the running mean of its square",
        "t": "this step's number, from 1",
        "rate": "the learning rate",
        "beta1": "the share of mean that is kept",
        "beta2": "the share of square that is kept",
        "epsilon": "a tiny number",
        "decay": "the weight decay",
    },
    returns={"theta": "(n,)", "mean": "(n,)", "square": "(n,)"},
    goal="Bring `mean` and `square` up to date. Both began at 0, so for this step divide them by "
    "`1 - beta1**t` and `1 - beta2**t`. The step is the first divided by the root of the second, "
    "with `epsilon` added after the root. Take from `theta` the rate times the sum of that step "
    "and `decay * theta`. Return the running means without their correction.",
    hint="`mean = beta1 * mean + (1 - beta1) * grad`, and likewise `square` with `grad**2`. Give "
    "the corrected means new names, so that the plain ones are returned.",
    skeleton="mean = ...\nsquare = ...\nmean_hat, square_hat = ..., ...\nstep = ...\n"
    "return ..., mean, square",
    example=(
        *(np.array([1.0, 1, -2]), np.array([0.01, 100, 0]), np.zeros(3), np.zeros(3)),
        *(1, 0.1, 0.9, 0.99, 1e-8, 0.1),
    ),
    solve=nn.adamw_step,
    random_arguments=_random_arguments,
    separating_inputs=_separating_inputs,
    slips=_slips,
)
