"""What the tasks on a backward pass share: the right answer, and the usual slips."""

from collections.abc import Callable, Iterator

from alg_desktop.attention.gradient_check import central_differences
from alg_desktop.nn.ops import Array
from alg_desktop.practice.coding.task import Arguments, Rng, Sizes, Slipped


def measured(forward: Callable[..., Array], upstream: Array, *inputs: Array) -> tuple[Array, ...]:
    """Each input's gradient by central differences, independent of any backward formula."""

    def gradient(index: int) -> Array:
        def loss(value: Array) -> float:
            return float((forward(*inputs[:index], value, *inputs[index + 1 :]) * upstream).sum())

        return central_differences(loss, inputs[index])

    return tuple(map(gradient, range(len(inputs))))


def with_upstream(
    random_arguments: Callable[[Rng, Sizes], Arguments], forward: Callable[..., Array]
) -> Callable[[Rng, Sizes], Arguments]:
    """A forward step's random arguments, followed by a random gradient for its result."""

    def drawn(rng: Rng, sizes: Sizes) -> Arguments:
        arguments = random_arguments(rng, sizes)
        return *arguments, rng.standard_normal(forward(*arguments).shape)

    return drawn


def usual_slips(gradients: tuple[Array, ...], rows: int) -> Iterator[Slipped]:
    for index, right in enumerate(gradients):
        yield Slipped("divided-by-batch-size", right / rows, index)
        yield Slipped("gradient-transposed", right.T, index)
