"""What a tensor's axes stand for: B for the batch, H for heads, T for tokens, D for the width."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from alg_desktop.attention.scene import shape_text
from alg_desktop.errors import InputError
from alg_desktop.numbers.phrases import counted
from alg_desktop.numbers.tensors import Tensor

# By the number of axes. The first of each is the usual order, that of PyTorch's attention.
ORDERS = {2: ("TD",), 3: ("HTD", "BTD", "THD", "TBD"), 4: ("BHTD", "BTHD")}
_UNITS = {"B": "batch item", "H": "head", "T": "token"}


@dataclass(frozen=True)
class Choices:
    """What the person has said about their tensors. Each field is named as its flag is."""

    axes: str | None = None
    heads: int | None = None
    batch: int | None = None  # from 0
    mask_true: str | None = None  # "attend" or "hide"
    answer_axes: str | None = None


class Ambiguous(InputError):
    """Answered by setting one field of `Choices` to a key of `options`."""

    def __init__(self, question: str, field: str, options: Mapping[Any, str]) -> None:
        self.question, self.field, self.options = question, field, options
        flag = f"--{field.replace('_', '-')}"
        ways = "; ".join(f"{flag} {value} for {words}" for value, words in options.items())
        if field == "batch":
            ways = f"{flag} N, from 0 to {len(options) - 1}"
        super().__init__(f"{question} Give {ways}.")


def axis_count(tensors: Iterable[Tensor]) -> int:
    """Of the tensor with the most, leaving out any spare leading axes of size 1."""
    count = 2
    for tensor in tensors:
        if (shape := tensor.values.shape)[:-4].count(1) < len(shape[:-4]):
            raise InputError(
                f"{tensor.name} is {shape_text(shape)}. Give one layer's, with four axes at most."
            )
        count = max(count, min(len(shape), 4))
    return count


def arranged(tensor: Tensor, order: str) -> NDArray[Any]:
    """As (B, H, T, D). Missing axes have size 1."""
    shape = ((1,) * 4 + tensor.values.shape)[-len(order) :]
    full = order + "".join(axis for axis in "BH" if axis not in order)
    values = tensor.values.reshape(shape + (1,) * (4 - len(order)))
    return np.transpose(values, [full.index(axis) for axis in "BHTD"])


def distinct(orders: Iterable[str], tensors: Sequence[Tensor]) -> list[str]:
    """Orders that differ only in axes of size 1 read alike, so the first stands for them."""
    by_reading: dict[str, str] = {}
    for order in orders:
        sizes = np.max([arranged(each, order).shape for each in tensors], axis=0)
        by_reading.setdefault("".join(a for a in order if sizes["BHTD".index(a)] > 1), order)
    return list(by_reading.values())


def in_words(tensor: Tensor, order: str, last: str = "width") -> str:
    """Such as "2 heads, 5 tokens, width 4". With `last` as "key", the rows are queries."""
    sizes = dict(zip("BHTD", arranged(tensor, order).shape, strict=True))
    words = {axis: counted(sizes[axis], unit) for axis, unit in _UNITS.items()}
    words["D"] = f"width {sizes['D']}"
    if last == "key":
        words |= {"T": counted(sizes["T"], "query", "queries"), "D": counted(sizes["D"], "key")}
    return ", ".join(words[axis] for axis in order)


def how_read(tensor: Tensor, order: str, item: int, last: str = "width") -> str:
    kind = f", {tensor.stored}" if tensor.stored else ""
    chosen = f"; took batch item {item}, from 0" if len(arranged(tensor, order)) > 1 else ""
    shape = shape_text(tensor.values.shape) or "1"
    return f"Read {tensor.name} ({shape}{kind}) as {in_words(tensor, order, last)}{chosen}."


def batch_item(name: str, size: int, chosen: int | None) -> int:
    if size == 1:
        return 0
    if chosen is None:
        question = f"{name} holds a batch of {size}, and a scene is one sequence. Which one?"
        raise Ambiguous(question, "batch", {n: f"batch item {n}" for n in range(size)})
    if chosen not in range(size):
        raise InputError(f"There is no batch item {chosen}: {name} has {size}, counted from 0.")
    return chosen
