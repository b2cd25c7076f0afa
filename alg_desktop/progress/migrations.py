"""The schema, as numbered steps. A released step is never edited: add the next one."""

import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing

from alg_desktop.progress import version_2

APPLICATION_ID = 0x414C4744  # "ALGD": tells our file from any other SQLite database

# Times are seconds since 1970. Rows name concepts by id and never by title or position, and
# nothing is deleted when a course drops a concept, so an edit to a course loses no progress.
MIGRATIONS: list[Sequence[str | Callable[[sqlite3.Connection], None]]] = [
    (
        "CREATE TABLE settings (key TEXT PRIMARY KEY, value TEXT NOT NULL)",
        """CREATE TABLE course_settings (
            course TEXT NOT NULL, key TEXT NOT NULL, value TEXT NOT NULL,
            PRIMARY KEY (course, key))""",
        """CREATE TABLE concepts (
            course TEXT NOT NULL, concept TEXT NOT NULL,
            step TEXT, step_index INTEGER, visited_at REAL, read_at REAL,
            known_by TEXT, mastered_at REAL, due_at REAL, card TEXT,
            PRIMARY KEY (course, concept))""",
        """CREATE TABLE attempts (
            id INTEGER PRIMARY KEY, course TEXT NOT NULL, concept TEXT NOT NULL,
            exercise TEXT NOT NULL, seed INTEGER NOT NULL, mode TEXT NOT NULL,
            outcome TEXT NOT NULL, slips TEXT NOT NULL, at REAL NOT NULL)""",
        "CREATE INDEX attempts_by_concept ON attempts (course, concept)",
        """CREATE TABLE notes (
            id TEXT PRIMARY KEY, course TEXT NOT NULL, concept TEXT NOT NULL,
            kind TEXT NOT NULL, text TEXT NOT NULL, at REAL NOT NULL)""",
        """CREATE TABLE drafts (
            course TEXT NOT NULL, key TEXT NOT NULL, text TEXT NOT NULL,
            PRIMARY KEY (course, key))""",
    ),
    (
        "ALTER TABLE attempts RENAME COLUMN exercise TO kind",
        # Version 1 offered only the first exercise of each kind, which an empty key stands for.
        "ALTER TABLE attempts ADD COLUMN exercise_key TEXT NOT NULL DEFAULT ''",
        "ALTER TABLE drafts ADD COLUMN is_begun INTEGER NOT NULL DEFAULT 1",
        version_2.rewrite_sittings,
        version_2.separate_unrelated_courses,
    ),
]

COURSE_TABLES = ("course_settings", "concepts", "attempts", "notes", "drafts")
TABLES = ("settings", *COURSE_TABLES)


class NewerSchemaError(Exception):
    """The database was written by a later release."""


class DamagedError(Exception):
    """The database failed SQLite's own check, or is not a profile."""


def schema_version(connection: sqlite3.Connection) -> int:
    """0 for an empty database. Raises if this release must not write to it."""
    # One statement, so that another window cannot migrate between the three readings.
    version, owner, tables = connection.execute(
        "SELECT user_version, application_id, (SELECT count(*) FROM sqlite_master)"
        " FROM pragma_user_version, pragma_application_id"
    ).fetchone()
    if version > len(MIGRATIONS) and owner in (0, APPLICATION_ID):
        raise NewerSchemaError(version)
    if owner != APPLICATION_ID and (tables or version):
        raise DamagedError
    return int(version)


def has_schema(connection: sqlite3.Connection, version: int) -> bool:
    """Whether the columns of that version are all there. SQLite's own check cannot know."""
    query = (
        "SELECT tables.name, columns.name FROM sqlite_master AS tables,"
        " pragma_table_info(tables.name) AS columns WHERE tables.type = 'table'"
    )
    with closing(sqlite3.connect(":memory:")) as model:
        _apply(model, slice(version))
        return version >= 0 and set(model.execute(query)) <= set(connection.execute(query))


def migrate(connection: sqlite3.Connection) -> None:
    """Bring the schema up to date: every missing step, or none."""
    if schema_version(connection) == len(MIGRATIONS):
        return
    with connection:
        connection.execute("BEGIN IMMEDIATE")
        # Read again under the lock: another window may have got there first.
        _apply(connection, slice(schema_version(connection), None))
        connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        connection.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")


def _apply(connection: sqlite3.Connection, steps: slice) -> None:
    for step in MIGRATIONS[steps]:
        for change in step:
            if isinstance(change, str):
                connection.execute(change)
            else:
                change(connection)
