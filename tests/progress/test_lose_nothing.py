"""Crashes, second windows, bad disks and bad files."""

import json
import os
import random
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import pytest

from alg_desktop.progress import connections
from alg_desktop.progress.records import CourseRecords
from alg_desktop.progress.store import FILE_NAME, ProgressStore

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs fork and resource limits")
PRELUDE = """
import json, os, sys
from pathlib import Path
from alg_desktop.progress.records import CourseRecords
from alg_desktop.progress.store import ProgressStore
folder = Path(sys.argv[1])
"""


def child(script, *arguments):
    command = [sys.executable, "-c", PRELUDE + script, *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)


def said_by(process):
    output = process.communicate(timeout=120)[0]
    assert process.returncode == 0
    return json.loads(output)


def note(store, text):
    CourseRecords(store, "course").add_note("concept", "takeaway", text, 1.0)


def notes(store):
    return [each.text for each in CourseRecords(store, "course").notes()]


def profile_with(folder, *texts):
    with closing(ProgressStore(folder)) as store:
        for text in texts:
            note(store, text)
    return folder / FILE_NAME


def saved_notes(folder):
    with closing(ProgressStore(folder)) as store:
        assert store.notices == []
        return notes(store)


@pytest.mark.slow
@posix_only
def test_200_kills_during_writes_lose_nothing_acknowledged(home):
    script = Path(__file__).with_name("kill_writers.py")
    run = subprocess.run([sys.executable, script, home, "200"], capture_output=True, check=True)
    rounds = [json.loads(line) for line in run.stdout.splitlines()]
    assert len(rounds) == 200
    for found in rounds:
        assert found["killed"] and found["notices"] == []
        for name in ("draft", "scene", "notes", "attempts"):
            assert found[name] - found["acknowledged"] in (0, 1), found
        assert found["draft_length"] == 6000
        assert found["mastered"] == found["attempts"], "half a transaction was kept"
    assert rounds[-1]["acknowledged"] > 0
    assert any(found["draft"] != found["attempts"] for found in rounds), "no kill fell mid-way"


@pytest.mark.slow
def test_windows_that_start_and_write_together_keep_every_note(home):
    script = """
store = ProgressStore(folder)
for number in range(40):
    CourseRecords(store, "course").add_note("concept", "takeaway", f"{sys.argv[2]}{number}", 1.0)
print(json.dumps(store.retry()))
store.close()
"""
    writers = [child(script, home, name) for name in "abc"]
    assert [said_by(each) for each in writers] == [True] * 3
    assert sorted(saved_notes(home)) == sorted(f"{n}{i}" for n in "abc" for i in range(40))


def test_a_window_notices_the_other_windows_writes_but_not_its_own(home):
    with closing(ProgressStore(home)) as one, closing(ProgressStore(home)) as other:
        note(one, "from one")
        assert not one.changed_elsewhere()
        assert other.changed_elsewhere() and not other.changed_elsewhere()
        assert notes(other) == ["from one"]


def test_a_lock_held_too_long_delays_a_write_without_losing_it(home, monkeypatch):
    monkeypatch.setattr(connections.for_writing, "__defaults__", (0.01,))
    store = ProgressStore(home)
    with closing(store), closing(sqlite3.connect(store.path, isolation_level=None)) as hog:
        hog.execute("BEGIN IMMEDIATE")
        hog.execute("INSERT INTO notes VALUES ('h', 'course', 'concept', '', 'theirs', 0)")
        note(store, "mine")
        assert "locked" in store.notices[0] and notes(store) == ["mine"]
        hog.execute("COMMIT")
    assert saved_notes(home) == ["theirs", "mine"]


def test_a_full_disk_is_named_and_the_write_is_kept(home):
    heard = []
    with closing(ProgressStore(home)) as store:
        store.on_trouble = heard.append
        store.read("PRAGMA max_page_count = 1")  # SQLite's own "disk full", for this connection
        note(store, "long " * 5000)
    assert "the disk is full" in heard[0] and "Saving works again" in heard[1]
    assert saved_notes(home) == ["long " * 5000]


@posix_only
@pytest.mark.parametrize("full_from_the_start", [True, False])
def test_work_goes_on_while_no_byte_can_be_written_and_is_saved_afterwards(
    home, full_from_the_start
):
    profile_with(home, "before")
    script = """
from resource import RLIMIT_FSIZE, getrlimit, setrlimit
room = getrlimit(RLIMIT_FSIZE)
if sys.argv[2] == "True":
    setrlimit(RLIMIT_FSIZE, (0, room[1]))
store = ProgressStore(folder)
setrlimit(RLIMIT_FSIZE, (0, room[1]))
records = CourseRecords(store, "course")
for text in ("one", "two"):
    records.add_note("concept", "takeaway", text, 2.0)
print(json.dumps([store.saving, store.notices, [each.text for each in records.notes()]]))
setrlimit(RLIMIT_FSIZE, room)
records.add_note("concept", "takeaway", "after", 3.0)
sys.stdout.flush()
os._exit(0)
"""
    saving, notices, shown = said_by(child(script, home, full_from_the_start))
    assert not saving and shown == ["before", "one", "two"]
    assert len(notices) == 1 and "full" in notices[0] and "carry on" in notices[0]
    assert saved_notes(home) == ["before", "one", "two", "after"]


@posix_only
def test_a_read_only_folder_still_shows_progress_and_can_be_backed_up(home):
    script = """
if os.getuid() == 0:
    os.setuid(65534)  # permissions do not bind root
store = ProgressStore(folder / "profile")
CourseRecords(store, "course").add_note("concept", "takeaway", "new", 2.0)
store.back_up(folder / "rescue.algbackup")
print(json.dumps(store.notices))
store.close()
"""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        path = profile_with(folder / "profile", "old")
        before = path.read_bytes()
        folder.chmod(0o777), path.chmod(0o444), path.parent.chmod(0o555)
        (notice,) = said_by(child(script, folder))
        assert "read-only" in notice and path.read_bytes() == before
        with closing(ProgressStore(home)) as store:
            store.restore(folder / "rescue.algbackup")
            assert notes(store) == ["old", "new"]


def test_a_file_where_the_folder_should_be_is_reported(home):
    (home / "taken").write_text("mine")
    with closing(ProgressStore(home / "taken")) as store:
        store.set_setting("theme", "dark")
        assert store.setting("theme") == "dark" and "cannot be saved" in store.notices[0]
    assert (home / "taken").read_text() == "mine"


@pytest.mark.parametrize(
    "spoil",
    [
        lambda data: b"This is no database. " * 40,
        lambda data: data[: len(data) // 2],
        lambda data: data[:8192] + b"\xff" * (len(data) - 8192),
    ],
    ids=["overwritten", "cut off", "bad pages"],
)
def test_a_damaged_database_is_set_aside_and_the_backup_offered(home, spoil):
    path = profile_with(home, "precious")
    damaged = spoil(path.read_bytes())
    path.write_bytes(damaged)
    with closing(ProgressStore(home)) as store:
        (aside,) = home.glob("damaged-*.sqlite3")
        assert aside.read_bytes() == damaged and aside.name in store.notices[0]
        assert store.saving and notes(store) == []
        note(store, "written before answering")
    with closing(ProgressStore(home)) as store:  # the offer outlives a restart
        store.restore(store.recovery)
        assert notes(store) == ["precious"] and store.recovery is None


def test_an_emptied_database_offers_the_newest_backup_that_is_sound(home):
    path = profile_with(home, "precious")
    (home / "backups" / "2999-01-01-000000-000000-daily.algbackup").write_text("rotten")
    path.write_bytes(b"")
    with closing(ProgressStore(home)) as store:
        store.restore(store.recovery)
        assert notes(store) == ["precious"]


def test_damage_while_the_app_is_open_is_survived(home):
    path = profile_with(home, "precious")
    with closing(ProgressStore(home)) as store:
        with path.open("r+b") as file:
            file.seek(4096)
            file.write(b"\xff" * (path.stat().st_size - 4096))
        store.read("PRAGMA shrink_memory")
        note(store, "after the damage")
        assert "set aside" in store.notices[0] and store.recovery is not None
    assert saved_notes(home) == ["after the damage"]


@pytest.mark.slow
def test_random_damage_never_stops_the_app(tmp_path):
    sound = profile_with(tmp_path / "sound", *map(str, range(30))).read_bytes()
    chance = random.Random(4)
    set_aside = 0
    for number in range(80):
        data = bytearray(sound)
        for _ in range(chance.choice([1, 4, 40])):
            data[chance.randrange(chance.choice([100, 4096, len(data)]))] = chance.randrange(256)
        folder = tmp_path / str(number)
        folder.mkdir()
        (folder / FILE_NAME).write_bytes(data)
        with closing(ProgressStore(folder)) as store:
            note(store, "still working")
            assert "still working" in notes(store)
            assert CourseRecords(store, "course").concepts() == {}
        set_aside += any(folder.glob("damaged-*"))
    assert set_aside > 10


@pytest.mark.parametrize("crashed", [False, True])
def test_a_newer_database_is_refused_untouched(home, crashed):
    profile_with(home, "from the future")
    script = """
import sqlite3
connection = sqlite3.connect(folder / "progress.sqlite3", isolation_level=None)
connection.execute("PRAGMA user_version = 99")
print("null", flush=True)
os._exit(0) if sys.argv[2] == "True" else connection.close()
"""
    said_by(child(script, home, crashed))

    def everything():  # but for SQLite's index of the log, which holds no data
        files = (each for each in home.rglob("*") if each.is_file())
        return {each: each.read_bytes() for each in files if not each.name.endswith("-shm")}

    before = everything()
    with closing(ProgressStore(home)) as store:
        note(store, "today")
        assert notes(store) == ["today"] and not store.saving
        assert "newer version" in store.notices[0]
    assert everything() == before


def test_a_bug_is_not_passed_off_as_a_disk_fault(home):
    with closing(ProgressStore(home)) as store:
        with pytest.raises(sqlite3.OperationalError, match="no such table"):
            store.write(("DELETE FROM nowhere", ()))
        assert store.saving and store.notices == []
