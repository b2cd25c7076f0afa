"""A file, or a folder of files, as a text to train on."""

import re
import stat
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from alg_desktop import files
from alg_desktop.errors import InputError
from alg_desktop.numbers.phrases import first_few
from alg_desktop.training.run_folder import OUR_FILES, holds_a_run
from alg_desktop.training.text import PIECE, Text

MAX_BYTES = 100 * 2**20
_SAMPLE = 2**16  # bytes
_CONTROLS = re.compile("[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_MOST_NAMED = 5


class _NotText(InputError):
    def __init__(self, path: Path) -> None:
        super().__init__(
            f"{path} is not a text file: it has zero bytes or other binary codes. "
            "Save its words as UTF-8 text."
        )


@dataclass(frozen=True)
class _File:
    path: Path
    encoding: str
    version: tuple[int, int]


def text_from_path(path: Path) -> Text:
    """A folder's files are read in the order of their names, each beginning on a new line."""
    with files.reading(path):
        is_folder, found, size = path.is_dir(), [], 0
        for each in _files_below(path) if is_folder else [path]:
            found.append(each)
            if (size := size + each.stat().st_size) > MAX_BYTES:
                raise InputError(f"{path} is larger than the limit of {MAX_BYTES // 2**20} MB.")
        texts, left_out = [], []
        for each in found:
            try:
                texts.append(_File(each, _encoding(each), _version(each)))
            except _NotText:
                if not is_folder:
                    raise
                left_out.append(each.relative_to(path).as_posix())
    if not texts:
        raise InputError(f"{path} has no text files, only binary or hidden ones, or is empty.")
    notices = (f"Left out, as not text: {first_few(left_out, _MOST_NAMED)}.",) if left_out else ()
    return Text(path.absolute().name or str(path), lambda: _joined(texts), notices)


def _files_below(folder: Path, above: tuple[Path, ...] = ()) -> Iterator[Path]:
    """Leaves out hidden files, and a run's own, since a run may be saved beside its text."""
    if (real := folder.resolve()) in above:  # a link that leads back up
        return
    ours = OUR_FILES if holds_a_run(folder) else ()
    for each in sorted(folder.iterdir(), key=lambda each: each.name):
        if each.name.startswith(".") or each.name in ("desktop.ini", *ours):
            continue
        if each.is_dir():
            yield from _files_below(each, (*above, real))
        elif each.is_file():
            yield each


def _version(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_size, status.st_mtime_ns


def _encoding(path: Path) -> str:
    """That of the first stretch that is not plain ASCII."""
    if not stat.S_ISREG(path.stat().st_mode):
        raise InputError(f"{path} is not an ordinary file. Save the text in one first.")
    with path.open("rb") as file:
        while (sample := file.read(_SAMPLE)).isascii() and b"\0" not in sample:
            _require_text(sample.decode(), path)
            if not sample:
                return "utf_8"
        sample += file.read(_SAMPLE)
    # Almost any bytes pass as Windows-1252, and a model would learn the wrong letters. So here
    # the judge is a library that knows each language's letter pairs, though it is slow to load.
    import chardet

    found = chardet.detect(sample, max_bytes=_SAMPLE, compat_names=False)["encoding"]
    if found is None:
        raise _NotText(path)
    _require_text(text := sample.decode(found, "ignore"), path)
    if found.startswith("utf"):
        return found
    beyond_ascii = len(sample) - len(sample.decode("ascii", "ignore"))
    if len(sample) - len(sample.decode(errors="ignore").encode()) < beyond_ascii / 4:
        raise _damaged(path, "utf_8")
    if text != sample.decode(files.WINDOWS_1252, "replace"):
        raise InputError(
            f"{path} is in an older encoding, perhaps {found}, and does not say which. "
            "Save it as UTF-8 text."
        )
    return files.WINDOWS_1252


def _require_text(sample: str, path: Path) -> None:
    if "\0" in sample or len(_CONTROLS.findall(sample)) > len(sample) / 50 + 1:
        raise _NotText(path)


def _damaged(path: Path, encoding: str) -> InputError:
    return InputError(
        f"{path} begins as {encoding.upper().replace('_', '-')} text, but has bytes that are not: "
        "it is damaged, cut off or of mixed encodings. Save it again as UTF-8 text."
    )


def _joined(texts: list[_File]) -> Iterator[str]:
    last = "\n"
    for each in texts:
        if not last.endswith("\n"):
            yield (last := "\n")
        for last in _pieces(each):
            yield last


def _pieces(source: _File) -> Iterator[str]:
    path = source.path
    with files.reading(path), path.open(encoding=source.encoding) as file:
        if _version(path) != source.version:
            raise InputError(f"{path} changed while it was being read. Try again.")
        try:
            piece = file.read(PIECE).removeprefix("\ufeff")
            while piece:
                if "\0" in piece:
                    raise _NotText(path)
                yield piece
                piece = file.read(PIECE)
        except UnicodeError:
            raise _damaged(path, source.encoding) from None
