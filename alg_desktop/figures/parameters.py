"""What a figure's parameters may be. A course is untrusted, so every size and number is bounded."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

from alg_desktop.errors import InputError

LONGEST_LABEL = 16
LONGEST_LINE = 200
# The sizes that a shape may name. Parameters of one figure that share a letter must agree on it.
SIZES = {"n": (2, 8), "T": (2, 6), "N": (1, 4), "d": (1, 4), "m": (1, 4)}

Sizes: TypeAlias = dict[str, tuple[int, str]]  # letter -> its size, and the parameter that set it
# A check that sizes and bounds cannot express. It is given the parameter's name and all settings.
Rule: TypeAlias = Callable[[str, Mapping[str, Any]], None]


@dataclass(frozen=True)
class Numbers:
    """One number, a list or a matrix, as `shape` has no, one or two sizes."""

    default: Any
    shape: str = ""
    low: float = -9
    high: float = 9
    whole: bool = False
    rule: Rule | None = None

    def check(self, name: str, value: Any, sizes: Sizes) -> None:
        axes = self.shape.split()
        form = ("one number", "a list of numbers", "a list of rows of numbers")[len(axes)]
        level = [value]
        for depth, axis in enumerate(axes):
            if not all(isinstance(each, list) for each in level):
                raise InputError(f"{name} must be {form}")
            if len({len(each) for each in level}) > 1:
                raise InputError(f"the rows of {name} have different lengths")
            unit = "entries" if len(axes) == 1 else ("rows", "columns")[depth]
            _check_size(name, len(level[0]), unit, axis, sizes)
            level = [entry for each in level for entry in each]
        for number in level:
            if isinstance(number, bool) or not isinstance(number, int | float):
                raise InputError(f"{name} must be {form}")
            if not self.low <= number <= self.high or (self.whole and number % 1):
                sort = "whole numbers" if self.whole else "numbers"
                raise InputError(f"{name} takes {sort} from {self.low:g} to {self.high:g}")


@dataclass(frozen=True)
class Labels:
    """A name for each item. Without them, a course's own items are numbered."""

    default: list[str]
    shape: str

    def check(self, name: str, value: Any, sizes: Sizes) -> None:
        if not isinstance(value, list) or not all(isinstance(each, str) for each in value):
            raise InputError(f"{name} must be a list of words")
        _check_size(name, len(value), "entries", self.shape, sizes)
        if not all(each.isprintable() and 0 < len(each) <= LONGEST_LABEL for each in value):
            raise InputError(f"each of {name} must be 1 to {LONGEST_LABEL} characters on one line")


@dataclass(frozen=True)
class Choice:
    """One of a few words. The first is the default."""

    options: tuple[str, ...]

    @property
    def default(self) -> str:
        return self.options[0]

    def check(self, name: str, value: Any, sizes: Sizes) -> None:
        if value not in self.options:
            raise InputError(f"{name} must be one of {', '.join(self.options)}")


@dataclass(frozen=True)
class Typed:
    """A line of text, as one would type it."""

    default: str

    def check(self, name: str, value: Any, sizes: Sizes) -> None:
        if not isinstance(value, str) or not value.isprintable() or len(value) > LONGEST_LINE:
            raise InputError(f"{name} must be up to {LONGEST_LINE} characters on one line")


Parameter: TypeAlias = Numbers | Labels | Choice | Typed


def checked_settings(
    parameters: Mapping[str, Parameter], given: Mapping[str, Any]
) -> dict[str, Any]:
    """Every parameter's value, given or default. Raises `InputError` for a bad one."""
    if unknown := [name for name in given if name not in parameters]:
        known = ", ".join(parameters)
        raise InputError(f"it has no parameter called {unknown[0][:40]} (it takes {known})")
    sizes: Sizes = {}
    for name, value in given.items():
        parameters[name].check(name, value, sizes)
    sized_by_course = set(sizes)
    values = dict(given)
    for name, parameter in parameters.items():
        if name in given:
            continue
        values[name] = parameter.default
        if isinstance(parameter, Labels) and parameter.shape in sized_by_course:
            values[name] = [str(place + 1) for place in range(sizes[parameter.shape][0])]
        try:
            parameter.check(name, values[name], sizes)
        except InputError:
            raise InputError(f"give {name} too, as its default is another size") from None
    for name, parameter in parameters.items():
        if isinstance(parameter, Numbers) and parameter.rule:
            parameter.rule(name, values)
    return values


def adds_up_to_one(name: str, settings: Mapping[str, Any]) -> None:
    if abs(sum(settings[name]) - 1) > 0.011:  # Three shares of 0.33 are near enough.
        raise InputError(f"{name} must add up to 1")


def counts_the_labels(name: str, settings: Mapping[str, Any]) -> None:
    if max(settings[name]) > len(settings["labels"]):
        raise InputError(f"{name} must be from 1 to {len(settings['labels'])}, one for each word")


def _check_size(name: str, count: int, unit: str, axis: str, sizes: Sizes) -> None:
    fewest, most = (int(axis), int(axis)) if axis.isdigit() else SIZES[axis]
    if not fewest <= count <= most:
        wanted = str(most) if fewest == most else f"{fewest} to {most}"
        raise InputError(f"{name} needs {wanted} {unit}, not {count}")
    if axis in SIZES:
        size, other = sizes.setdefault(axis, (count, name))
        if size != count:
            raise InputError(f"{name} needs {size} {unit} to fit {other}, not {count}")
