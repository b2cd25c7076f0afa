"""The profile's database. It keeps working, in memory, when the disk does not."""

import json
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, TypeAlias

from alg_desktop.errors import InputError
from alg_desktop.progress import backups, connections, migrations
from alg_desktop.progress.clock import Clock, local_now

FILE_NAME = "progress.sqlite3"
_RECOVERY = "recovery-offer"
_SET = "INSERT OR REPLACE INTO settings VALUES (?, ?)"
_RETRY_PATIENCE = 0.05  # seconds; a retry must not stall the lesson
# A course's rows that take more than opening a page to make.
_WORK = (
    "concepts WHERE course = ? AND coalesce(read_at, known_by, mastered_at) IS NOT NULL",
    "attempts WHERE course = ?",
    "notes WHERE course = ?",
    "drafts WHERE course = ? AND is_begun AND text != ''",
)

Statement: TypeAlias = tuple[str, Sequence[object]]


class ProgressStore:
    """Opening never raises for the disk's faults: `notices` says what happened."""

    def __init__(self, folder: Path, clock: Clock = local_now) -> None:
        self.folder = folder
        self.path = folder / FILE_NAME
        self.clock = clock
        self.rotation = backups.Rotation(folder / "backups", clock)
        self.notices: list[str] = []
        self.on_trouble: Callable[[str], None] | None = None
        # While the disk refuses, writes go to a copy in memory and wait here for their turn.
        self._waiting: list[Sequence[Statement]] | None = None
        self._refused = False
        self._closed = False
        self._changed = False
        self._connection = self._open()
        self._seen_version = self._data_version()
        if not self.rotation.has_daily():
            self._back_up_daily()

    @property
    def saving(self) -> bool:
        """Whether writes are reaching the disk."""
        return self._waiting is None

    def setting(self, key: str, default: Any = None) -> Any:
        rows = self.read("SELECT value FROM settings WHERE key = ?", (key,))
        return from_json(rows[0][0], default) if rows else default

    def set_setting(self, key: str, value: object) -> None:
        self.write((_SET, (key, json.dumps(value))), flush=False)

    def read(self, query: str, values: Sequence[object] = ()) -> list[Any]:
        try:
            return self._connection.execute(query, values).fetchall()
        except sqlite3.Error as error:
            self._survive(error)
            return self._connection.execute(query, values).fetchall()

    def write(self, *statements: Statement, flush: bool = True) -> None:
        """One transaction. It survives a crash once this returns, and a power cut if `flush`."""
        self._changed = True
        if self.saving:
            try:
                self._connection.execute(f"PRAGMA synchronous = {'FULL' if flush else 'NORMAL'}")
                _commit(self._connection, statements)
                return
            except sqlite3.Error as error:
                self._survive(error)
        _commit(self._connection, statements)
        if self._waiting is not None and not self._refused:
            self._waiting.append(statements)
            self.retry()

    def retry(self) -> bool:
        """Try to put waiting writes on the disk. True if nothing is left unsaved."""
        if self._waiting is None or self._refused:
            return self.saving
        try:
            disk = connections.for_writing(self.path, _RETRY_PATIENCE)
            with connections.closed_on_error(disk):
                migrations.migrate(disk)
                _commit(disk, [statement for write in self._waiting for statement in write])
        except Exception as error:
            newer = isinstance(error, migrations.NewerSchemaError)
            if not (newer or connections.obstacle(error) or connections.is_damage(error)):
                raise
            return False
        disk.execute(f"PRAGMA busy_timeout = {int(connections.LOCK_PATIENCE * 1000)}")
        self._connection.close()
        self._connection, self._waiting = disk, None
        self._tell("Saving works again, and everything from the meantime has been saved.")
        return True

    def changed_elsewhere(self) -> bool:
        """Whether another window has written since this was last asked."""
        before, self._seen_version = self._seen_version, self._data_version()
        return before != self._seen_version

    def back_up(self, path: Path) -> None:
        if path.resolve() == self.path.resolve():
            raise InputError(f"{path.name} is the profile in use. Choose another name.")
        backups.write(self._connection, path)

    def restore(self, path: Path) -> None:
        """Replace the whole profile with a backup, after keeping a copy of what was there."""
        statements: list[Statement] = []
        with closing(backups.read(path)) as backup:
            for table in migrations.TABLES:
                statements.append((f"DELETE FROM {table}", ()))
                for row in backup.execute(f"SELECT * FROM {table}"):
                    marks = ", ".join("?" * len(row))
                    statements.append((f"INSERT INTO {table} VALUES ({marks})", row))
        self._keep_copy("before-restore")
        self.write(*statements, (_SET, (_RECOVERY, "null")))

    def reset(self, progress_id: str) -> Path | None:
        """Forget one course's progress, notes and drafts. Returns the copy that undoes this."""
        # Resetting again must not put an empty copy in front of the one that holds the work.
        has_work = any(self.read(f"SELECT 1 FROM {rows} LIMIT 1", (progress_id,)) for rows in _WORK)
        copy = self._keep_copy("before-reset" if has_work else "unstarted")
        tables = migrations.COURSE_TABLES
        self.write(*((f"DELETE FROM {table} WHERE course = ?", (progress_id,)) for table in tables))
        return copy

    @property
    def recovery(self) -> Path | None:
        """The backup to offer after the profile was lost, until the learner has answered."""
        name = self.setting(_RECOVERY)
        return next((path for path in self.rotation.newest_first() if path.name == name), None)

    def decline_recovery(self) -> None:
        if (offered := self.recovery) is not None:
            with suppress(OSError):  # Out of the daily rotation, in case of second thoughts.
                offered.rename(offered.with_name(offered.name.replace("-daily", "-unrestored")))
        self.set_setting(_RECOVERY, None)

    def close(self) -> None:
        if self._closed:
            return
        self.on_trouble = None
        if self.retry() and self._changed:
            self._back_up_daily()
        self._closed = True
        self._connection.close()

    def _open(self, may_set_aside: bool = True) -> sqlite3.Connection:
        try:
            return self._open_on_disk()
        except migrations.NewerSchemaError:
            self._refused, self._waiting = True, []
            self._tell(
                f"Your progress in {self.folder} was saved by a newer version of the app, and has "
                "been left untouched. Update the app to use it. Until then, nothing is saved."
            )
            return connections.in_memory()
        except Exception as error:
            if connections.is_damage(error) and may_set_aside:
                return self._start_afresh()
            return self._fall_back(error)

    def _open_on_disk(self) -> sqlite3.Connection:
        with connections.closed_on_error(connections.for_writing(self.path)) as connection:
            version = migrations.schema_version(connection)
            if 0 < version < len(migrations.MIGRATIONS):
                with suppress(InputError):  # a disk that refuses this will refuse the migration
                    self.rotation.add(connection, "before-upgrade")
            migrations.migrate(connection)
            if version == 0 and (latest := self.rotation.latest_sound()):
                _commit(connection, [(_SET, (_RECOVERY, json.dumps(latest.name)))])
            # A read-only file opens happily, so ask for the write lock to find out now.
            _commit(connection, [("DELETE FROM settings WHERE key IS NULL", ())])
        return connection

    def _start_afresh(self) -> sqlite3.Connection:
        stamp = f"{self.clock():%Y-%m-%d-%H%M%S}"
        names = (self.folder / f"damaged-{stamp}-{number}.sqlite3" for number in range(1, 10**6))
        aside = next(name for name in names if not name.exists())
        try:
            for side in ("-wal", "-journal", "-shm", ""):
                with suppress(FileNotFoundError):
                    Path(f"{self.path}{side}").rename(f"{aside}{side}")
        except OSError as error:
            self._tell(f"Your progress file, {self.path}, is damaged and could not be moved aside.")
            return self._fall_back(error)
        self._tell(f"Your progress file was damaged. It has been set aside as {aside}.")
        return self._open(may_set_aside=False)

    def _fall_back(self, error: Exception) -> sqlite3.Connection:
        cause = "the file is damaged" if connections.is_damage(error) else None
        if (cause := cause or connections.obstacle(error)) is None:
            raise error
        self._waiting = []
        self._tell(
            f"Progress cannot be saved in {self.folder}: {cause}. You can carry on. What you do is "
            "kept while the app is open, and saved as soon as that is possible. To keep it "
            "elsewhere, choose File > Back up."
        )
        try:
            return connections.copy_in_memory(self.path)
        except (sqlite3.Error, OSError, migrations.DamagedError):
            return connections.in_memory()
        except migrations.NewerSchemaError:
            self._refused = True
            return connections.in_memory()

    def _survive(self, error: sqlite3.Error) -> None:
        """Swap the connection for one that works, unless the error is a bug."""
        damaged = connections.is_damage(error)
        if not (self.saving and (damaged or connections.obstacle(error))):
            raise error
        broken = self._connection
        if damaged:
            broken.close()
            self._connection = self._open()
        else:
            self._connection = self._fall_back(error)
            broken.close()

    def _tell(self, message: str) -> None:
        self.notices.append(message)
        if self.on_trouble is not None:
            self.on_trouble(message)

    def _data_version(self) -> int:
        return int(self.read("PRAGMA data_version")[0][0])

    def _has_progress(self) -> bool:
        return any(self.read(f"SELECT 1 FROM {name} LIMIT 1") for name in migrations.COURSE_TABLES)

    def _keep_copy(self, occasion: str) -> Path | None:
        is_worth_it = self.saving and self._has_progress()
        return self.rotation.add(self._connection, occasion) if is_worth_it else None

    def _back_up_daily(self) -> None:
        # An empty or unrecovered profile must not push the good copies out.
        if self.saving and self._has_progress() and self.recovery is None:
            with suppress(InputError, sqlite3.Error, migrations.DamagedError):
                connections.check_soundness(self._connection)
                self.rotation.add(self._connection, "daily")


def from_json(text: str, default: Any = None) -> Any:
    try:
        return json.loads(text)
    except ValueError:
        return default


def _commit(connection: sqlite3.Connection, statements: Sequence[Statement]) -> None:
    with connection:
        connection.execute("BEGIN IMMEDIATE")
        for query, values in statements:
            connection.execute(query, [_storable(value) for value in values])


def _storable(value: object) -> object:
    # Half of a surrogate pair can arrive from the clipboard, and SQLite refuses it.
    return value.encode(errors="replace").decode() if isinstance(value, str) else value
