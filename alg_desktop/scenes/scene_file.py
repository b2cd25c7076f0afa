"""Scenes as JSON: the stored format, version 1."""

import difflib
import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from alg_desktop import files
from alg_desktop.attention.scene import MATRICES, Scene
from alg_desktop.errors import InputError, faults_prefixed
from alg_desktop.nn.ops import Array, Mask
from alg_desktop.numbers import MAX_SIDE, read_array, read_number
from alg_desktop.numbers.cells import SIZE_LIMIT
from alg_desktop.scenes.matrix_texts import read_together
from alg_desktop.typed_json import JsonFault, parse_json

VERSION = 1
# Room for the largest scene, which holds six matrices of a million numbers.
MAX_BYTES = 200 * 2**20

_DEFAULTS = {"heads": 1, "positions": None, "residual": False, "causal": False, "scale": None}
_KEYS = ("version", "tokens", *_DEFAULTS, *MATRICES)
_DESCRIPTIVE = ("title", "name", "note", "comment", "description")
# What libraries and papers call our keys, where the spelling alone would not find them.
_OTHER_NAMES = {
    "causal": "causal",
    "mask|pad": "mask",
    "head|^h$": "heads",
    "temp|scal": "scale",
    "rope|rotary|^pos": "positions",
    "^quer": "q",
    "^key": "k",
    "^val": "v",
}
# Far more than any scene within the limits holds. Parsing millions would take many seconds.
_MAX_LISTS = 64 * MAX_SIDE
_HUGE_LIST = re.compile(rf"(?:[^\],;\\]*+,){{{_MAX_LISTS}}}")


def options_of(scene: Scene) -> dict[str, Any]:
    """All of a scene file but its matrices."""
    data: dict[str, Any] = {"version": VERSION}
    if scene.tokens is not None:
        data["tokens"] = list(scene.tokens)
    for name, default in _DEFAULTS.items():
        if (value := getattr(scene, name)) != default:
            data[name] = value.item() if hasattr(value, "item") else value
    return data


def scene_to_data(scene: Scene) -> dict[str, Any]:
    data = options_of(scene)
    for name in MATRICES:
        if (matrix := getattr(scene, name)) is not None:
            data[name] = matrix.tolist()
    return data


def scene_from_data(data: object) -> Scene:
    if not isinstance(data, dict):
        raise InputError('A scene is one JSON object, such as {"q": ..., "k": ..., "v": ...}.')
    given = known_entries(data.pairs if isinstance(data, _Entries) else data.items())
    version = _number("version", given.pop("version", VERSION))
    if version != VERSION:
        raise InputError(
            f"This scene has format version {version:g}, "
            f"and this program reads version {VERSION}. "
            "A newer alg-desktop may open it."
        )
    texts = {k: (k, v) for k, v in given.items() if k in MATRICES and isinstance(v, str)}
    fields = {key: _field(key, value) for key, value in given.items() if key not in texts}
    mask_text = texts.pop("mask", None)
    shapes = {key: v.shape for key, v in fields.items() if getattr(v, "ndim", 0) == 2}
    fields |= read_together(texts, shapes)
    if mask_text:
        keys = fields.get("k", fields.get("x", ()))
        fields["mask"] = mask_from_text(mask_text[1], len(np.atleast_2d(keys)))
    return Scene(**fields)


def read_scene(path: Path) -> Scene:
    text = files.read_text(path, MAX_BYTES)
    if not text or text.isspace():
        raise InputError(f"{path.name} is empty.")
    if _is_huge(text):
        raise InputError(f"{path.name} is too large; {SIZE_LIMIT}.")
    try:
        return scene_from_data(parse_json(text, _Entries))
    except JsonFault as fault:
        raise InputError(f"{path.name} is not valid JSON: {fault}.") from None
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from None


def _is_huge(text: str) -> bool:
    _, *lists = text.split("[", _MAX_LISTS + 1)
    long = (each for each in lists if len(each) >= _MAX_LISTS)
    return len(lists) > _MAX_LISTS or any(map(_HUGE_LIST.match, long))


def scene_text(scene: Scene) -> str:
    """JSON with a matrix row on each line, to be pleasant to edit."""
    entries = []
    for key, value in scene_to_data(scene).items():
        if key in MATRICES:
            rows = ",\n".join(f"    {json.dumps(row)}" for row in value)
            entries.append(f'  "{key}": [\n{rows}\n  ]')
        else:
            entries.append(f'  "{key}": {json.dumps(value, ensure_ascii=False)}')
    return "{\n" + ",\n".join(entries) + "\n}\n"


def write_scene(path: Path, scene: Scene) -> None:
    files.write_atomically(path, scene_text(scene))


class _Entries(dict[str, Any]):
    """A JSON object that keeps its pairs, where a key that is given twice can still be seen."""

    def __init__(self, pairs: list[tuple[str, Any]]) -> None:
        super().__init__(pairs)
        self.pairs = pairs


def known_entries(pairs: Iterable[tuple[Any, Any]]) -> dict[str, Any]:
    """Keys may be in any letter case. An unknown one is refused: it may be meant to matter."""
    given: dict[str, Any] = {}
    for spelling, value in pairs:
        key = str(spelling).strip().lower()
        if key in _DESCRIPTIVE or key.startswith("_"):
            continue
        if key not in _KEYS:
            raise InputError(
                f"A scene has no “{str(spelling)[:40]}”. {_what_to_write(key[:40])} "
                "To keep it as a note, start its name with _."
            )
        if value is not None:
            if key in given:
                raise InputError(f"“{key}” is given twice. Keep one.")
            given[key] = value
    return given


def _what_to_write(key: str) -> str:
    if "dropout" in key or "pdrop" in key:
        return "Attention is worked out without dropout, as after model.eval(), so leave it out."
    if "key_padding" in key:
        return "Did you mean “mask”? There true may attend, so give the opposite of PyTorch's."
    meant = [ours for theirs, ours in _OTHER_NAMES.items() if re.search(theirs, key)]
    meant += difflib.get_close_matches(key, _KEYS + _DESCRIPTIVE, n=1)
    return f"Did you mean “{meant[0]}”?" if meant else f"Its keys are {', '.join(_KEYS)}."


def _field(key: str, value: Any) -> Any:
    if key in MATRICES:
        return _matrix(key, value)
    if key in ("causal", "residual"):
        if value not in (True, False):
            raise InputError(f"{key} must be true or false, not {json.dumps(value)}.")
        return bool(value)
    if key == "tokens":
        if not isinstance(value, list | tuple) or not all(isinstance(n, str) for n in value):
            raise InputError('tokens must be a list of names, such as ["the", "cat"].')
        return tuple(value)
    if key == "positions":
        name = value.lower() if isinstance(value, str) else value
        return None if name == "none" else name
    number = _number(key, value)
    return int(number) if key == "heads" and number.is_integer() else number


def _number(where: str, value: object) -> float:
    if isinstance(value, int | float) and not isinstance(value, bool):
        return float(str(value))  # A huge whole number becomes infinite, and is refused later.
    if not isinstance(value, str):
        raise InputError(f"{where} must be a number, not {json.dumps(value, default=str)[:40]}.")
    try:
        return read_number(value)
    except InputError as error:
        raise InputError(f"{where}: {error}") from None


def may_mark_padding(mask: Array | Mask) -> bool:
    """Whether every row is true on just the same last keys, as padding at the end would be."""
    rows = mask.reshape(-1, mask.shape[-1]) != 0
    return bool(not rows[0, 0] and (rows == np.sort(rows[0])).all())


def mask_from_text(text: str, keys: int) -> Any:
    with faults_prefixed("mask:"):
        mask = read_array(text, keys)
    mask = mask.reshape(mask.shape[-2:]) if mask[..., 0, 0].size == 1 else mask
    if "true" in text.lower() and may_mark_padding(mask):
        raise InputError(
            "mask: True is only on the last keys, which is ambiguous: PyTorch's key_padding_mask "
            "marks hidden keys so. Write 1 for a key that may be attended to, and 0 for the rest."
        )
    # As numbers, a mask that is false throughout would be ambiguous.
    return mask.astype(bool) if "false" in text.lower() and not mask.any() else mask


def _matrix(key: str, value: Any) -> Any:
    if not isinstance(value, list):
        return value
    while len(value) == 1 and isinstance(value[0], list):  # a batch of one
        value = value[0]
    rows = value if value and all(isinstance(row, list) for row in value) else [value]
    plain = {float, int, bool} if key == "mask" else {float, int}
    matrix = []
    for number, row in enumerate(rows, 1):
        if len(row) != len(rows[0]):
            raise InputError(
                f"The rows of {key} differ in length: row {number} has {len(row)}, "
                f"and row 1 has {len(rows[0])}."
            )
        if not plain.issuperset(map(type, row)):
            row = [
                -np.inf if n == "-inf" else _number(f"{key}, row {number}, column {c}", n)
                for c, n in enumerate(row, 1)
            ]
        matrix.append(row)
    try:
        return np.array(matrix, dtype=None if key == "mask" else np.float64)
    except OverflowError:
        raise InputError(f"{key} holds a number that is too large.") from None
