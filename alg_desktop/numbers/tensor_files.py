"""Reading .npy, .npz and safetensors files. Sizes are checked first, and nothing is unpickled."""

import io
import json
import math
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tokenize import TokenError
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open

from alg_desktop import files
from alg_desktop.errors import InputError
from alg_desktop.numbers.cells import MAX_SIDE
from alg_desktop.numbers.tensors import Tensor

SUFFIXES = (".npy", ".npz", ".safetensors")
MAX_NUMBERS = 32 * MAX_SIDE**2
_PICKLE_SUFFIXES = (".pt", ".pth", ".pkl", ".pickle", ".ckpt", ".joblib", ".bin")
_NPY_HEADER_BYTES = 2**14
_SAFETENSORS_HEADER_BYTES = 2**22
_MAX_TENSORS = 10_000
_SAFETENSORS_TYPES = {
    **{"F64": "<f8", "F32": "<f4", "F16": "<f2", "BF16": "<u2", "BOOL": "?"},
    **{"I64": "<i8", "I32": "<i4", "I16": "<i2", "I8": "i1", "U8": "u1"},
}
_DAMAGE = (ValueError, EOFError, TokenError, SyntaxError, RuntimeError, zlib.error)


def is_tensor_file(path: Path) -> bool:
    """Pickles count, so that they get an answer about tensors."""
    return path.suffix.lower() in SUFFIXES + _PICKLE_SUFFIXES


class TensorFile:
    """A file's tensors by name, each read when asked for. The one in a .npy has the name ""."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._table: dict[str, Any] = {}  # of a safetensors file
        self._members: dict[str, str] = {}  # of a .npz
        with self._opened() as file:
            start = file.read(9)
            if start.startswith(npy.MAGIC_PREFIX):
                self.names = [""]
            elif start[8:] == b"{":
                self.names = self._list_safetensors(file, int.from_bytes(start[:8], "little"))
            elif start.startswith(b"PK"):
                self.names = self._list_archive(file)
            elif start.startswith(b"\x80"):
                raise _pickle_refusal(path.name)
            else:
                what = "is not a .npy, .npz or safetensors file" if start else "is empty"
                raise InputError(f"{path.name} {what}.")
        if not 0 < len(self.names) <= _MAX_TENSORS:
            raise InputError(f"{path.name} must hold from 1 to {_MAX_TENSORS:,} tensors.")

    def read(self, name: str) -> Tensor:
        label = f"{name} in {self.path.name}" if name else self.path.name
        if name not in self.names:
            raise InputError(f"{self.path.name} has no “{name}”. It holds {self.listing()}.")
        with self._opened() as file:
            if self._table:
                return self._read_safetensor(file, name, label)
            if not self._members:
                return _read_npy(file, label)
            with zipfile.ZipFile(file) as archive, archive.open(self._members[name]) as member:
                return _read_npy(member, label)

    def listing(self) -> str:
        shown = ", ".join(name[:40] or "one tensor with no name" for name in self.names[:12])
        return shown + " and more" * (len(self.names) > 12)

    @contextmanager
    def _opened(self) -> Iterator[IO[bytes]]:
        try:
            with files.reading(self.path), self.path.open("rb") as file:
                yield file
        except (*_DAMAGE, zipfile.BadZipFile, SafetensorError) as error:
            cause = str(error).partition("\n")[0][:120]
            raise InputError(f"{self.path.name} is cut off or damaged ({cause}).") from None

    def _list_archive(self, file: IO[bytes]) -> list[str]:
        with zipfile.ZipFile(file) as archive:
            members = archive.namelist()
        if any(member.endswith(".pkl") for member in members):
            raise _pickle_refusal(self.path.name)
        self._members = {each.removesuffix(".npy"): each for each in members}
        return list(self._members)

    def _list_safetensors(self, file: IO[bytes], length: int) -> list[str]:
        if length > _SAFETENSORS_HEADER_BYTES:
            raise ValueError(f"its header claims {length:,} bytes")
        # The library checks the header. NumPy has no bfloat16, so the numbers are read here.
        with safe_open(self.path, "numpy", backend="pread"):
            file.seek(8)
            self._table, self._start = json.loads(file.read(length)), 8 + length
        return [name for name in self._table if name != "__metadata__"]

    def _read_safetensor(self, file: IO[bytes], name: str, label: str) -> Tensor:
        entry = self._table[name]
        if (kind := entry["dtype"]) not in _SAFETENSORS_TYPES:
            raise InputError(f"{label} is stored as {kind}. Save it as float32.")
        file.seek(self._start + entry["data_offsets"][0])
        values = _read_numbers(file, label, entry["shape"], np.dtype(_SAFETENSORS_TYPES[kind]))
        if kind == "BF16":  # the upper half of a float32
            widened = np.asarray(values.astype(np.uint32) << 16)
            return Tensor(label, widened.view(np.float32), "bfloat16")
        return Tensor(label, values, values.dtype.name)


def _read_npy(file: IO[bytes], label: str) -> Tensor:
    # A header states its own length, so it is parsed from a piece of known size.
    start = io.BytesIO(file.read(_NPY_HEADER_BYTES))
    first_version = npy.read_magic(start) == (1, 0)
    read_header = npy.read_array_header_1_0 if first_version else npy.read_array_header_2_0
    shape, by_columns, dtype = read_header(start)
    if dtype.hasobject:
        raise _pickle_refusal(label)
    if dtype.kind not in "biuf":
        raise InputError(f"{label} holds {dtype.name}, not real numbers. Save it as float32.")
    file.seek(start.tell())
    values = _read_numbers(file, label, shape[::-1] if by_columns else shape, dtype)
    return Tensor(label, values.T if by_columns else values, dtype.name)


def _read_numbers(
    file: IO[bytes], label: str, shape: tuple[int, ...], dtype: np.dtype[Any]
) -> NDArray[Any]:
    sizes, count = " x ".join(map(str, shape)), math.prod(shape)
    if min(shape, default=1) < 1:
        raise InputError(f"{label} is empty: its shape is {sizes}.")
    if count > MAX_NUMBERS:
        raise InputError(
            f"{label} is {sizes}; the limit is {MAX_NUMBERS:,} numbers. Save one batch item."
        )
    data = file.read(count * dtype.itemsize)
    if len(data) < count * dtype.itemsize:
        raise InputError(f"{label} is cut off: it has too few numbers for its shape, {sizes}.")
    return np.frombuffer(data, dtype).reshape(shape)


def _pickle_refusal(name: str) -> InputError:
    return InputError(
        f"{name} is a pickle, which can run code, so it is never opened. Save plain numbers "
        'instead: np.savez("scene.npz", q=q.detach().float().cpu().numpy(), k=..., v=...), '
        "or safetensors.torch.save_file."
    )
