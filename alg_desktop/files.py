"""Reading text as people save it, and writing files whole or not at all."""

import json
import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from alg_desktop.errors import InputError, refusals_as

MAX_BYTES = 50 * 1024 * 1024
_ORDINARY_MODE = 0o666
WINDOWS_1252 = "cp1252"


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Like `writing`, it turns the system's refusal into a message that names the cause."""
    try:
        yield
    except FileNotFoundError as error:
        raise InputError(f"{error.filename or path} does not exist.") from None
    except OSError as error:
        cause = error.strerror or error
        raise InputError(f"{error.filename or path} cannot be read: {cause}.") from None


def writing(path: Path) -> AbstractContextManager[None]:
    return refusals_as(f"{path} cannot be written")


def make_folder(folder: Path) -> None:
    """With any folders above it. One that is there already is left as it is."""
    with refusals_as(f"{folder} cannot be made"):
        folder.mkdir(parents=True, exist_ok=True)


def read_bytes(path: Path, limit: int = MAX_BYTES) -> bytes:
    with reading(path), path.open("rb") as file:
        data = file.read(limit + 1)
    if len(data) > limit:
        raise InputError(f"{path.name} is larger than the limit of {limit // 2**20} MB.")
    return data


def text_and_encoding(data: bytes, name: str, legacy: str = WINDOWS_1252) -> tuple[str, str]:
    """Unicode in any of its encodings, else the `legacy` one, with every line ending as LF."""
    from charset_normalizer import from_bytes

    # The library judges by what looks like prose, and so takes short files and formulas for
    # Chinese. With no sample to judge, it gives the first encoding that fits every byte.
    unicode = json.detect_encoding(data)  # Plain UTF-8, unless the first bytes say otherwise.
    found = from_bytes(
        data,
        cp_isolation=[unicode, legacy] if unicode == "utf-8" else [unicode.removesuffix("-sig")],
        chunk_size=0,
        steps=1,
        # ISO 2022 is written in ASCII, so only its declaration tells it from UTF-8.
        preemptive_behaviour=legacy.startswith("iso2022"),
    ).best()
    if found is None or "\0" in (text := str(found)):
        raise InputError(f"{name} is not a text file, or is cut off. Save it as UTF-8 text.")
    if "\r" in text:  # Looking for one character is far quicker than for two.
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text, found.encoding


def decode_text(data: bytes, name: str) -> str:
    return text_and_encoding(data, name)[0]


def read_text(path: Path, limit: int = MAX_BYTES) -> str:
    return decode_text(read_bytes(path, limit), path.name)


def write_new(path: Path, data: bytes, mode: int = _ORDINARY_MODE) -> None:
    """Create a file, and wait until it is on the disk."""
    with open(path, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def _mode_of(path: Path) -> int:
    """The old file's permissions, so that a private file stays private. Its owner may write."""
    try:
        return path.stat().st_mode & _ORDINARY_MODE | 0o600
    except OSError:
        return _ORDINARY_MODE


def write_atomically(path: Path, data: bytes | str) -> None:
    """Replace `path` in one step, so that a crash leaves the old file or the new one."""
    partial = path.with_name(f".{os.urandom(8).hex()}.partial")
    with writing(path):
        try:
            write_new(partial, data.encode() if isinstance(data, str) else data, _mode_of(path))
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
