"""Numbers, sums, counts and lists as they read in a sentence."""

from collections.abc import Iterable, Sequence

from alg_desktop.numbers import format_short

UNKNOWN = "?"  # stands for a number that the reader is to work out


def number(value: float, decimals: int = 2) -> str:
    return format_short(round(float(value), decimals), decimals)


def fine(value: float) -> str:
    return number(value, 3)


def share(value: float) -> str:
    """A probability or weight. Only a true 0 or 1 is written as one."""
    text = fine(value)
    return f"≈{text}" if text in ("0", "1") and value not in (0, 1) else text


def vector(values: Iterable[float], decimals: int = 2) -> str:
    entries = [number(each, decimals) for each in values]
    comma = ",\u00a0" if len(entries) <= 4 else ", "  # A short one stays on one line.
    return f"[{comma.join(entries)}]"


def factor(value: float, decimals: int = 2) -> str:
    """A number that follows a sign, in brackets if it is negative."""
    text = number(value, decimals)
    return f"({text})" if round(value, decimals) < 0 else text


def added(values: Iterable[float], decimals: int = 2) -> str:
    first, *rest = values
    return " + ".join([number(first, decimals), *(factor(each, decimals) for each in rest)])


def equals(value: float, decimals: int = 2) -> str:
    """The sign and the result: "= 7", or "≈ 0.33" when it has been rounded."""
    sign = "=" if abs(round(value, decimals) - value) < 1e-12 else "≈"
    return f"{sign}\u00a0{number(value, decimals)}"


def dotted(first: Iterable[float], second: Iterable[float]) -> str:
    """A dot product written out with its result, and no line break inside a product."""
    pairs = list(zip(first, second, strict=True))
    terms = " + ".join(f"{factor(a)}\u00a0×\u00a0{factor(b)}" for a, b in pairs)
    return f"{terms} {equals(sum(a * b for a, b in pairs))}"


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(names: Iterable[str]) -> str:
    *most, last = names
    return f"{', '.join(most)} and {last}" if most else last


def first_few(names: Sequence[str], most: int) -> str:
    """Such as "a, b and 3 more"."""
    more = len(names) - most
    return ", ".join(names[:most]) + (f" and {more:,} more" if more > 0 else "")


def numbered(count: int, noun: str = "", start: int = 1) -> list[str]:
    return [f"{noun} {place}".strip() for place in range(start, start + count)]


def named(labels: Sequence[str], count: int, noun: str = "word") -> list[str]:
    """The first `count` labels, carried on with numbers if there are too few."""
    return [*labels, *numbered(count, noun)[len(labels) :]][:count]


def leaders(values: Iterable[float], names: Iterable[str]) -> list[str]:
    """The name of the largest value, or several if they tie."""
    pairs = list(zip(values, names, strict=True))
    top = max(value for value, _ in pairs)
    return [name for value, name in pairs if top - value < 1e-9]


def verdict(values: Iterable[float], names: Iterable[str]) -> str:
    """Who leads, as the end of a sentence."""
    first = leaders(values, names)
    return f"the winner is {first[0]}" if len(first) == 1 else f"{listed(first)} tie for first"
