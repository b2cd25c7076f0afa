"""A folder or a zip as one thing: named files, none outside it, within the limit on size.

Names use forward slashes. Hidden files and an editor's leftovers are not listed.
"""

import errno
import os
import posixpath
import re
import stat
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from alg_desktop import files
from alg_desktop.course.limits import MAX_ARCHIVE_MEMBERS
from alg_desktop.errors import InputError

if TYPE_CHECKING:
    from zipfile import ZipFile, ZipInfo

MANIFEST = "course.toml"
# The last two are for a link that leads in a circle, and a name that Windows does not allow.
_NOT_THERE = (errno.ENOENT, errno.ENOTDIR, errno.ELOOP, errno.EINVAL)
_LIMIT = f"the limit of {files.MAX_BYTES // 2**20} MB"


def leaves_its_folder(name: str) -> bool:
    return bool(re.search(r"^[/\\]|^[A-Za-z]:|(?:^|[/\\])\.\.(?:[/\\]|$)|\0", name))


def is_hidden(part: str) -> bool:
    return part.startswith((".", "~$", "#")) or part == "__MACOSX"


class FolderTree:
    def __init__(self, root: Path) -> None:
        self._root = root.resolve()
        self._bytes_left = files.MAX_BYTES
        self._folders: dict[str, Path] = {}  # Resolving each file's path is slow.

    def names(self, folder: str | None = None) -> list[str]:
        """The files directly in `folder` ("" is the top), or by default all of them."""
        found = []
        for parent, folders, names in os.walk(self._root / (folder or "")):
            folders[:] = [each for each in folders if folder is None and not is_hidden(each)]
            prefix = Path(parent).relative_to(self._root).as_posix()
            found += [posixpath.normpath(f"{prefix}/{n}") for n in names if not is_hidden(n)]
            if len(found) > MAX_ARCHIVE_MEMBERS:
                raise InputError(f"{self._root} holds more than {MAX_ARCHIVE_MEMBERS:,} files.")
        return sorted(found)

    def folders(self, folder: str) -> list[str]:
        """The bare names of the folders directly in `folder`."""
        for _, inner, _ in os.walk(self._root / folder):
            return sorted(each for each in inner if not is_hidden(each))
        return []

    def read(self, name: str) -> bytes:
        try:
            path, facts = self._find(name)
        except OSError as error:
            if error.errno in _NOT_THERE:
                raise FileNotFoundError(name) from None
            raise InputError(f"{name[:200]} cannot be read: {error.strerror}.") from None
        if not stat.S_ISREG(facts.st_mode):
            raise FileNotFoundError(name)
        self._bytes_left -= facts.st_size
        if self._bytes_left < 0:
            raise InputError(f"With {name}, the folder's files pass {_LIMIT}.")
        # Reading allocates as much as its limit, so keep the limit close to the file's size.
        return files.read_bytes(path, facts.st_size + 2**16)

    def _find(self, name: str) -> tuple[Path, os.stat_result]:
        folder, file = os.path.split(name)
        if leaves_its_folder(name):
            raise _outside(name)
        if folder not in self._folders:
            self._folders[folder] = self._resolved(self._root / folder, name)
        path = self._folders[folder] / file
        if stat.S_ISLNK((facts := path.lstat()).st_mode):
            path = self._resolved(path, name)
            facts = path.stat()
        return path, facts

    def _resolved(self, path: Path, name: str) -> Path:
        """Resolving catches a link that points out of the folder."""
        if not (path := Path(os.path.realpath(path))).is_relative_to(self._root):
            raise _outside(name)
        return path


def _outside(name: str) -> InputError:
    return InputError(f"{name} lies outside the folder, so it is not read.")


class ZipTree:
    """Members are read in memory, and never unpacked to the disk."""

    def __init__(self, archive: "ZipFile", name: str) -> None:
        self._archive = archive
        self._name = name
        self._bytes_left = files.MAX_BYTES
        self._members: dict[str, ZipInfo] = {}
        if len(archive.infolist()) > MAX_ARCHIVE_MEMBERS:
            raise InputError(f"{name} holds more than {MAX_ARCHIVE_MEMBERS:,} files.")
        for member in archive.infolist():
            if leaves_its_folder(member.filename):
                raise InputError(f"{name} holds {member.filename}, a path outside its own folder.")
            path = posixpath.normpath(_member_name(member))
            is_folder = member.filename.endswith(("/", "\\"))
            if not is_folder and not any(map(is_hidden, path.split("/"))):
                self._members[path] = member

    def require_small(self) -> None:
        if sum(member.file_size for member in self._archive.infolist()) > files.MAX_BYTES:
            raise InputError(f"Unpacked, {self._name} is larger than {_LIMIT}.")

    def names(self, folder: str | None = None) -> list[str]:
        return sorted(n for n in self._members if folder in (None, posixpath.dirname(n)))

    def folders(self, folder: str) -> list[str]:
        prefix = posixpath.join(folder, "")
        below = (name.removeprefix(prefix) for name in self._members if name.startswith(prefix))
        return sorted({name.partition("/")[0] for name in below if "/" in name})

    def read(self, name: str) -> bytes:
        member = self._members.get(unicodedata.normalize("NFC", posixpath.normpath(name)))
        if member is None:
            raise FileNotFoundError(name)
        if member.flag_bits & 1:
            raise InputError(f"{self._name} is protected by a password. Unpack it first.")
        if member.compress_type not in (0, 8):
            # Only stored and deflated members can be unpacked a bounded piece at a time.
            raise InputError(f"{self._name} is compressed in an unusual way. Unpack it first.")
        self._bytes_left -= member.file_size
        if self._bytes_left < 0:
            raise InputError(f"Unpacked, {self._name} is larger than {_LIMIT}.")
        with _damage_reported(self._name), self._archive.open(member) as file:
            return file.read(member.file_size + 1)


Tree: TypeAlias = FolderTree | ZipTree


def _member_name(member: "ZipInfo") -> str:
    name = member.filename.replace("\\", "/")
    if not member.flag_bits & 0x800:
        # macOS and Info-ZIP store UTF-8 names without saying so.
        with_utf8 = name.encode("cp437", "replace").decode("utf-8", "replace")
        name = name if "\ufffd" in with_utf8 else with_utf8
    return unicodedata.normalize("NFC", name)


@contextmanager
def _damage_reported(name: str) -> Iterator[None]:
    import zipfile
    import zlib

    try:
        yield
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OSError):
        raise InputError(f"{name} is a damaged or cut-off zip file. Get a fresh copy.") from None


def is_zip(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return file.read(4) in (b"PK\x03\x04", b"PK\x05\x06")
    except OSError:
        return False


@contextmanager
def open_zip(path: Path) -> Iterator[ZipTree]:
    import zipfile  # Imported late, since start-up does not need it.

    with _damage_reported(path.name):
        archive = zipfile.ZipFile(path)
    with archive:
        yield ZipTree(archive, path.name)
