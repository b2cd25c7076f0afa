"""Working a formula out on one sample of its inputs."""

from collections.abc import Callable, Collection, Mapping
from typing import Any

import numpy as np

from alg_desktop.course.examples.functions import FUNCTIONS as EXAMPLE_FUNCTIONS
from alg_desktop.course.examples.functions import Value
from alg_desktop.course.formulas.inputs import Sample
from alg_desktop.course.formulas.tree import FormulaError, Node, ShapeError
from alg_desktop.errors import InputError

PRODUCT = "dot"  # what `without` calls a product of two arrays
CONSTANTS = {"e": np.e, "pi": np.pi}
REDUCTIONS: Mapping[str, Callable[..., Any]] = {
    "sum": np.sum,
    "prod": np.prod,
    "mean": np.mean,
    "max": np.max,
    "min": np.min,
}
_SHARED = (
    *("sqrt", "exp", "log", "log2", "sin", "cos", "tanh", "abs", "var", "std", "argmax", "norm"),
    *("softmax", "relu", "gelu", "diag"),
)
FUNCTIONS: Mapping[str, Callable[..., Any]] = {
    **{name: EXAMPLE_FUNCTIONS[name] for name in _SHARED},
    **REDUCTIONS,
    "tan": np.tan,
    "sigmoid": lambda x: 1 / (1 + np.exp(-x)),
}
_ENTRY_BY_ENTRY: Mapping[str, tuple[Callable[..., Any], str]] = {
    "plus": (np.add, "added"),
    "minus": (np.subtract, "subtracted"),
    "star": (np.multiply, "multiplied entry by entry"),
    "divide": (np.divide, "divided"),
    "power": (np.power, "made a power"),
    "max": (np.maximum, "compared"),
    "min": (np.minimum, "compared"),
}
_MAX_STEPS = 20_000
_MAX_ENTRIES = 10_000


def formula_value(formula: Node, sample: Sample, without: Collection[str] = ()) -> Value:
    """Each index that is left free becomes an axis, in the order of the alphabet."""
    with np.errstate(all="ignore"):
        return _Evaluator(sample, without).spread(formula, {})


def shape_in_words(value: Value, sample: Sample) -> str:
    sizes = " × ".join(sample.size_names.get(size, str(size)) for size in value.shape)
    return ("one number", f"a list of {sizes}", f"a {sizes} array")[min(value.ndim, 2)]


class _Evaluator:
    def __init__(self, sample: Sample, without: Collection[str]) -> None:
        self._sample, self._without = sample, without
        self._steps_left = _MAX_STEPS

    def spread(self, node: Node, places: Mapping[str, int]) -> Value:
        if not (free := {use[0] for use in node.free_indices()} - places.keys()):
            return self._value(node, places)
        letter = min(free)
        each_place = range(1, self._length(node, letter) + 1)
        return self._small(np.array([self.spread(node, {**places, letter: n}) for n in each_place]))

    def _small(self, value: Value) -> Value:
        self._steps_left -= 1
        if self._steps_left < 0 or value.size > _MAX_ENTRIES:
            raise FormulaError("That is too much to work out. Use fewer sums and subscripts.")
        return value

    def _length(self, node: Node, letter: str) -> int:
        uses = (use for use in node.free_indices() if use[0] == letter)
        lengths = {self._sample.values[name].shape[axis] for _, name, axis in uses}
        if not lengths:
            raise FormulaError(f"No subscript is {letter}.")
        if len(lengths) > 1:
            names = sorted(self._sample.size_names.get(each, str(each)) for each in lengths)
            raise ShapeError(
                f"The index {letter} runs to {names[0]} in one place and to {names[1]} in another."
            )
        return int(lengths.pop())

    def _value(self, node: Node, places: Mapping[str, int]) -> Value:
        return self._small(np.asarray(self._compute(node, places), dtype=float))

    def _compute(self, node: Node, places: Mapping[str, int]) -> Any:
        if node.operation == "number":
            return float(node.text)
        if node.operation == "name":
            return self._entry(node, places)
        if node.operation == "over":
            return self._over(node, places)
        first, *others = (self._value(each, places) for each in node.operands)
        match node.operation:
            case "negative":
                return -first
            case "transpose" if first.ndim == 0 and "T" in self._sample.values:
                return first ** self._sample.values["T"]
            case "transpose":
                return first if first.ndim < 2 else np.swapaxes(first, -1, -2)
            case "beside" | "dot":
                return self._product(first, others[0])
            case "call" if not others:
                return self._call(node.text, first)
        return self._entry_by_entry(node.text or node.operation, first, others[0])

    def _entry(self, node: Node, places: Mapping[str, int]) -> Any:
        if node.text not in self._sample.values:
            return CONSTANTS[node.text]
        array = self._sample.values[node.text]
        index = tuple(places.get(letter, 0) + offset - 1 for letter, offset in node.subscripts)
        if not all(0 <= each < size for each, size in zip(index, array.shape, strict=False)):
            raise ShapeError(f"A subscript runs outside {node.text}. Places count from 1.")
        return array[index]

    def _over(self, node: Node, places: Mapping[str, int]) -> Any:
        body, *limits = node.operands
        letter = node.subscripts[0].letter
        self._allow(node.text)
        ends = [np.asarray(1), np.asarray(self._length(body, letter))]
        ends[: len(limits)] = [self._value(each, places) for each in limits]
        if any(end.ndim or not float(end).is_integer() for end in ends) or ends[0] > ends[1]:
            raise ShapeError(f"The limits of the {node.text} must be whole numbers, low to high.")
        each_place = range(int(ends[0]), int(ends[1]) + 1)
        return REDUCTIONS[node.text](
            [self._value(body, {**places, letter: n}) for n in each_place], 0
        )

    def _allow(self, name: str) -> None:
        if name in self._without:
            what = "a product of whole arrays" if name == PRODUCT else name
            raise FormulaError(f"Write it out, without {what}.")

    def _call(self, name: str, argument: Value) -> Any:
        self._allow(name)
        if name in ("softmax", "diag") and argument.ndim == 0:
            raise FormulaError(f"{name} takes a whole list, so leave the subscripts off inside it.")
        try:
            return (self._sample.functions.get(name) or FUNCTIONS[name])(argument)
        except (InputError, ValueError):
            raise ShapeError(f"{name} cannot be taken of that.") from None

    def _product(self, left: Value, right: Value) -> Any:
        if left.ndim == 0 or right.ndim == 0:
            return left * right
        self._allow(PRODUCT)
        try:
            return left @ right
        except ValueError:
            raise self._misfit(left, right, "multiplied: the inner sizes differ") from None

    def _entry_by_entry(self, name: str, left: Value, right: Value) -> Any:
        if name not in _ENTRY_BY_ENTRY:
            raise FormulaError(f"{name} takes one argument.")
        self._allow(name)
        function, done = _ENTRY_BY_ENTRY[name]
        try:
            return function(left, right)
        except ValueError:
            if name == "star" and left.shape[-1] == right.shape[-min(right.ndim, 2)]:
                raise FormulaError(
                    "* multiplies entry by entry. For a matrix product, use a space or @."
                ) from None
            raise self._misfit(left, right, done) from None

    def _misfit(self, left: Value, right: Value, done: str) -> ShapeError:
        first, second = (shape_in_words(each, self._sample) for each in (left, right))
        return ShapeError(f"{first[0].upper()}{first[1:]} and {second} cannot be {done}.")
