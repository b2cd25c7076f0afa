"""Where each of the transformer's arrays lies in its family's files, and in what shape."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from alg_desktop.nn import Array
from alg_desktop.pretrained.families import FAMILIES
from alg_desktop.transformer.config import Config
from alg_desktop.transformer.weights import TABLES, shapes


@dataclass(frozen=True)
class ArrayPlace:
    name: str  # ours
    tensors: dict[str, tuple[int, ...]]  # the file's names and shapes, side by side in our array
    transposed: bool


def layout(config: Config) -> Iterator[ArrayPlace]:
    family = FAMILIES[config.family]
    for name, (*inputs, outputs) in shapes(config):
        *layer, part, kind = name.split(".")
        names = [f"{each.format(*layer)}.{kind}" for each in family.tensors[part]]
        separate_qkv = part == "qkv" and len(names) == 3
        widths = config.qkv_widths if separate_qkv else [outputs // len(names)] * len(names)
        transposed = family.outputs_first and part not in TABLES
        sizes = [(width, *inputs) if transposed else (*inputs, width) for width in widths]
        yield ArrayPlace(name, dict(zip(names, sizes, strict=True)), transposed)


def file_tensors(config: Config, arrays: dict[str, Array]) -> dict[str, Array]:
    """Our arrays, under the names and in the shapes that the family's files have."""
    tensors = {}
    for place in layout(config):
        whole, start = arrays[place.name], 0
        for name, shape in place.tensors.items():
            piece = whole[..., start : start + shape[0 if place.transposed else -1]]
            tensors[name] = np.ascontiguousarray(piece.T if place.transposed else piece)
            start += piece.shape[-1]
    return tensors
