"""Safetensors files, read a few rows at a time so that a model is never whole in memory."""

import io
import json
import math
import re
import threading
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open

from alg_desktop.errors import InputError
from alg_desktop.nn.ops import Array
from alg_desktop.pretrained.layout import layout
from alg_desktop.pretrained.model_files import WEIGHTS, WEIGHTS_INDEX, read_json, shard_names
from alg_desktop.transformer.config import Config

# NumPy has no bfloat16, which is why the rows are read here and not by the library.
_STORAGE: dict[str, np.dtype[Any]] = {
    "F32": np.dtype("<f4"),
    "F16": np.dtype("<f2"),
    "BF16": np.dtype("<u2"),
    "F64": np.dtype("<f8"),
}
# torch.compile adds _orig_mod to the name of whatever it wraps; the rest are a model's outer class.
_WRAPPERS = re.compile(r"^(_orig_mod\.)?(transformer|bert|model)\.|\b_orig_mod\.")
_LARGE_FILE_POINTER = b"version https://git-lfs"
_per_thread = threading.local()


@dataclass(frozen=True)
class Tensor:
    path: str
    offset: int
    kind: str
    shape: tuple[int, ...]


@dataclass(frozen=True)
class Stored:
    """One of the transformer's arrays, as the tensors that lie side by side in it."""

    tensors: tuple[Tensor, ...]
    transposed: bool


class Reader:
    """Reads tensors through files that stay open until `close`, one set for each thread."""

    def __init__(self) -> None:
        self._files: dict[tuple[int, str], io.FileIO] = {}

    def close(self) -> None:
        for file in self._files.values():
            file.close()

    def read(self, tensor: Tensor, rows: slice = slice(None)) -> Array:
        """These rows, as float32."""
        return self.borrow(tensor, rows).copy()

    def borrow(self, tensor: Tensor, rows: slice) -> Array:
        """As `read`, but good only until this thread reads again."""
        start, stop, _ = rows.indices(tensor.shape[0])
        storage, width = _STORAGE[tensor.kind], math.prod(tensor.shape[1:])
        count = (stop - start) * width
        stored = _scratch("stored", count * storage.itemsize)
        self._fill(stored.data, tensor.path, tensor.offset + start * width * storage.itemsize)
        numbers = stored.view(storage)
        if tensor.kind == "BF16":
            # A bfloat16 is the upper half of a float32. Writing each as a 32-bit integer, two bytes
            # further on than the floats are read, puts it in that half with no shift.
            wide = _scratch("wide", 4 * count + 2)
            wide[:2] = 0
            wide[2:].view("<u4")[:] = numbers
            numbers = wide[:-2].view("<f4")
        return numbers.astype(np.float32, copy=False).reshape(stop - start, *tensor.shape[1:])

    def _fill(self, unread: memoryview, path: str, offset: int) -> None:
        try:
            if (key := (threading.get_ident(), path)) not in self._files:
                self._files[key] = io.FileIO(path)
            file = self._files[key]
            file.seek(offset)
            while unread and (count := file.readinto(unread)):
                unread = unread[count:]
        except OSError as error:
            raise InputError(f"{path} can no longer be read: {error.strerror}.") from None
        if unread:
            raise InputError(f"{path} was cut off while the model was open.")


def _scratch(name: str, size: int) -> NDArray[np.uint8]:
    """This thread's reusable bytes: fresh memory for each piece would cost as much as reading."""
    buffers: dict[str, NDArray[np.uint8]] = vars(_per_thread)
    if name not in buffers or len(buffers[name]) < size:
        buffers[name] = np.empty(size, np.uint8)
    return buffers[name][:size]


def open_checkpoint(folder: Path, config: Config) -> tuple[Config, dict[str, Stored]]:
    """Where each array lies, and the config as the weights settle it.

    As in transformers, tensors that the config has no use for are left alone.
    """
    tensors = _all_tensors(folder)
    if config.predicts and config.tied and "lm_head.weight" in tensors:
        # transformers uses such a table, whatever the config says. It may be the only one saved.
        (embedding,) = next(layout(config)).tensors
        if tensors.setdefault(embedding, tensors["lm_head.weight"]) != tensors["lm_head.weight"]:
            config = replace(config, tied=False)
    stored = {}
    for place in layout(config):
        found = (_readable(tensors, name, shape) for name, shape in place.tensors.items())
        stored[place.name] = Stored(tuple(found), place.transposed)
    return config, stored


def _all_tensors(folder: Path) -> dict[str, Tensor]:
    whole = (folder / WEIGHTS).exists()
    names = [WEIGHTS] if whole else shard_names(read_json(folder / WEIGHTS_INDEX))
    tensors: dict[str, Tensor] = {}
    for name in names:
        path = str(folder / name)
        start, header = _header(folder / name)
        for key, entry in header.items():
            if key != "__metadata__":
                offset, shape = start + entry["data_offsets"][0], tuple(entry["shape"])
                tensors[_plain_name(key)] = Tensor(path, offset, entry["dtype"], shape)
    return tensors


def _readable(tensors: dict[str, Tensor], name: str, shape: tuple[int, ...]) -> Tensor:
    if (tensor := tensors.get(name)) is None:
        raise InputError(f"The weights lack {name}, which config.json calls for.")
    if tensor.kind not in _STORAGE:
        raise InputError(f"{name} is stored as {tensor.kind}; the app reads 16 to 64-bit floats.")
    if tensor.shape != shape:
        raise InputError(f"{name} has shape {tensor.shape}, but config.json calls for {shape}.")
    return tensor


def _plain_name(key: str) -> str:
    return _WRAPPERS.sub("", key).replace(".gamma", ".weight").replace(".beta", ".bias")


def _header(path: Path) -> tuple[int, dict[str, Any]]:
    """Where the numbers start, and the table of contents, once the library has checked it."""
    try:
        with path.open("rb") as file:
            if file.read(len(_LARGE_FILE_POINTER)) == _LARGE_FILE_POINTER:
                raise InputError(
                    f"{path.name} is a Git LFS pointer, not the weights. Run git lfs pull there."
                )
            with safe_open(path, "numpy", backend="pread"):
                file.seek(0)
                length = int.from_bytes(file.read(8), "little")
                return 8 + length, json.loads(file.read(length))
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror or error}.") from None
    except SafetensorError as error:
        raise InputError(
            f"{path.name} is cut off or damaged ({error}). Get the model again."
        ) from None
