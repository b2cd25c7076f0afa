import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from alg_desktop import cli, paths
from alg_desktop.course.readers import load_course
from alg_desktop.progress.store import FILE_NAME, ProgressStore
from alg_desktop.tutor import Tutor
from tests.progress.test_upgrade import OLD

NOTHING = {"mastered": [], "known": [], "read": [], "attempts": 0, "notes": [], "code": {}}


def report(capsys, *arguments):
    assert cli.main(["progress", *map(str, arguments), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def stored(home):
    """Every byte but SQLite's index of its log, which holds no data."""
    files = (each for each in home.rglob("*") if each.is_file() and each.suffix != ".sqlite3-shm")
    return {each: each.read_bytes() for each in files}


@pytest.mark.slow
def test_an_old_profile_is_reported_and_not_upgraded(home, capsys):
    shutil.copy(OLD, home / FILE_NAME)
    before = stored(home)
    assert report(capsys) == {
        "mastered": ["affine-layer", "dot-product", "vectors"],
        "known": ["symbols"],
        "read": ["affine-layer", "dot-product", "softmax", "vectors"],
        "attempts": 16,
        "notes": ["Weights sum to 1: ∑ aᵢ = 1.", "A query asks.\n\nA key answers."],
        "code": {"softmax": "def softmax(S):\n    return S\n"},
    }
    assert cli.main(["progress"]) == 0
    assert "Known: symbols\n" in capsys.readouterr().out and stored(home) == before


def test_a_new_learner_gets_an_empty_record_and_no_files(home, capsys):
    assert report(capsys, paths.resource("starter-course")) == NOTHING and stored(home) == {}


def test_it_sees_what_an_open_window_has_just_saved(home, capsys, shared):
    french, chemistry = (shared / "cases" / f"{name}.json" for name in ("french", "chemistry"))
    with closing(ProgressStore(home)) as store:
        Tutor(load_course(french).course, store).finish_reading("lesson-1")
        before = stored(home)
        assert report(capsys, french) == NOTHING | {"read": ["lesson-1"]}
        assert report(capsys, chemistry) == NOTHING
        assert stored(home) == before and not store.changed_elsewhere()


@pytest.mark.parametrize("problem", ["damaged", "newer version"])
def test_a_profile_that_cannot_be_read_is_named_and_left_alone(home, capsys, problem):
    if problem == "damaged":
        (home / FILE_NAME).write_text("no database " * 100)
    else:
        with closing(sqlite3.connect(home / FILE_NAME)) as connection:
            connection.execute("PRAGMA user_version = 99")
    before = stored(home)
    assert cli.main(["progress", str(paths.resource("starter-course"))]) == 1
    assert problem in capsys.readouterr().err and stored(home) == before
