"""Opening SQLite files, and telling a full disk from a damaged file from a bug."""

import errno
import re
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path, PurePath

from alg_desktop.progress.migrations import DamagedError, has_schema, migrate, schema_version

LOCK_PATIENCE = 3.0  # seconds to wait for another program's write

_FULL = "the disk is full"
_READ_ONLY = "the folder is read-only"
_LOCKED = "another program has locked the file"
_OBSTACLES = {
    sqlite3.SQLITE_FULL: _FULL,
    sqlite3.SQLITE_READONLY: _READ_ONLY,
    sqlite3.SQLITE_PERM: _READ_ONLY,
    sqlite3.SQLITE_CANTOPEN: "the folder is read-only or cannot be reached",
    sqlite3.SQLITE_IOERR: "the disk is full or is refusing writes",
    sqlite3.SQLITE_BUSY: _LOCKED,
    sqlite3.SQLITE_LOCKED: _LOCKED,
    sqlite3.SQLITE_PROTOCOL: _LOCKED,
}


def _code(error: Exception) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def is_damage(error: Exception) -> bool:
    if isinstance(error, DamagedError):
        return True
    return _code(error) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def obstacle(error: Exception) -> str | None:
    """What stands in the way of saving, in words. None means that the error is a bug."""
    if not isinstance(error, OSError):
        return _OBSTACLES.get(_code(error))
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return _FULL
    if error.errno in (errno.EROFS, errno.EACCES, errno.EPERM):
        return _READ_ONLY
    return f"the folder cannot be used ({error.strerror})"


def uri(path: PurePath) -> str:
    """SQLite refuses a host in a URI, so a Windows share's server goes in the path."""
    return re.sub("^file://(?!/)", "file:////", path.as_uri())


def _connect(target: str, patience: float = LOCK_PATIENCE) -> sqlite3.Connection:
    connection = sqlite3.connect(target, timeout=patience, isolation_level=None, uri=True)
    # One damaged byte in a note should cost a letter, not the notebook.
    connection.text_factory = lambda data: data.decode(errors="replace")
    return connection


@contextmanager
def closed_on_error(connection: sqlite3.Connection) -> Iterator[sqlite3.Connection]:
    """For a connection that is to stay open if setting it up succeeds."""
    try:
        yield connection
    except BaseException:
        connection.close()
        raise


def in_memory(original: sqlite3.Connection | None = None) -> sqlite3.Connection:
    """An up-to-date database in memory: a copy of `original`, or empty."""
    with closed_on_error(_connect(":memory:")) as connection:
        if original is not None:
            # The backup call retries a lock for ever, whereas a read gives up.
            with original:
                original.execute("BEGIN")
                schema_version(original)
                original.backup(connection)
        migrate(connection)
    return connection


def for_reading(path: Path) -> sqlite3.Connection:
    """Open without changing a byte of the file, even on a disk that takes no side files."""
    address = uri(path.absolute())
    has_log = any(Path(f"{path}{side}").exists() for side in ("-wal", "-journal"))
    if has_log:
        connection = _connect(f"{address}?mode=ro")
        try:
            connection.execute("SELECT count(*) FROM sqlite_master").fetchall()
        except sqlite3.Error as error:
            connection.close()
            if obstacle(error) is None:
                raise
        else:
            return connection
    return _connect(f"{address}?immutable=1")


def check_soundness(connection: sqlite3.Connection) -> None:
    try:
        version = schema_version(connection)
        # quick_check passes an index that disagrees with its table, on which writes then fail.
        verdict = connection.execute("PRAGMA integrity_check(1)").fetchone()[0]
        if verdict == "ok" and not has_schema(connection, version):
            verdict = "the tables are not those of its version"
    except UnicodeDecodeError as error:  # SQLite's complaint quotes the damaged bytes
        raise DamagedError from error
    except sqlite3.Error as error:
        if obstacle(error) is not None:
            raise
        raise DamagedError from error
    if verdict != "ok":
        raise DamagedError(verdict)


def copy_in_memory(path: Path) -> sqlite3.Connection:
    """A checked, up-to-date copy of the file, which stays as it is."""
    with closing(for_reading(path)) as original:
        check_soundness(original)
        return in_memory(original)


def for_writing(path: Path, patience: float = LOCK_PATIENCE) -> sqlite3.Connection:
    """Open or create the file, checked but not yet migrated."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if Path(f"{path}-wal").exists() and path.exists():
        # Closing a writable connection folds the log into the file, so look first.
        with closing(for_reading(path)) as reader:
            check_soundness(reader)
    with closed_on_error(_connect(uri(path.absolute()), patience)) as connection:
        check_soundness(connection)
        # On macOS a plain fsync leaves the data in the drive's cache. Elsewhere this does nothing.
        connection.execute("PRAGMA fullfsync = ON")
        _use_write_ahead_log(connection, patience)
    return connection


def _use_write_ahead_log(connection: sqlite3.Connection, patience: float) -> None:
    # This one pragma ignores the busy timeout when two windows create the file together.
    deadline = time.monotonic() + patience
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL").fetchall()
            return
        except sqlite3.OperationalError as error:
            if _code(error) != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.01)
