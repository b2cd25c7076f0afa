"""Checking the keys of a model's JSON files, without pydantic, whose import slows `heads`."""

import sys
from collections.abc import Callable
from typing import Any, NamedTuple

from alg_desktop.errors import InputError

_NO_DEFAULT = object()


class Kind(NamedTuple):
    words: str  # for a message
    accepts: Callable[[Any], bool]
    convert: Callable[[Any], Any] = lambda value: value
    default: Any = _NO_DEFAULT


def _is_positive(value: Any) -> bool:
    return type(value) in (int, float) and 0 < value <= sys.float_info.max


COUNT = Kind("a whole number from 1 up", lambda value: type(value) is int and value >= 1)
POSITIVE = Kind("a finite number above 0", _is_positive, float)
FLAG = Kind("true or false", lambda value: isinstance(value, bool))
TABLE = Kind("an object with keys", lambda value: isinstance(value, dict))


def optional(kind: Kind, default: Any) -> Kind:
    """A key that may be left out. Where the default is None, it may also be null."""
    return kind._replace(default=default)


def one_of(*values: Any) -> Kind:
    return Kind(" or ".join(map(repr, values)), lambda value: value in values)


def checked(
    data: dict[str, Any], file: str = "config.json", /, **kinds: Kind | tuple[str, Kind]
) -> dict[str, Any]:
    """These keys of the file, with their defaults filled in. name=(key, kind) renames a key."""
    values = {}
    for name, wanted in kinds.items():
        key, kind = (name, wanted) if isinstance(wanted, Kind) else wanted
        if key not in data and kind.default is _NO_DEFAULT:
            raise InputError(f"{file} has no {key}.")
        if key not in data or data[key] is None is kind.default:
            values[name] = kind.default
        elif kind.accepts(data[key]):
            values[name] = kind.convert(data[key])
        else:
            raise InputError(
                f"{file} gives {key} as {data[key]!r:.60}. "
                f"For the app to run this model, it should be {kind.words}."
            )
    return values
