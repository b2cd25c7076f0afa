import os
import subprocess
import sys
from pathlib import Path

import pytest

from alg_desktop.cli import main
from alg_desktop.exports import FORMATS


@pytest.fixture
def course(tmp_path, capsys):
    assert main(["new", str(tmp_path / "my course")]) == 0
    capsys.readouterr()
    return str(tmp_path / "my course")


@pytest.mark.slow
@pytest.mark.parametrize("name", FORMATS)
def test_it_writes_once_and_again_only_with_force(name, course, tmp_path, capsys, qapp):
    command = ["export", course, "--to", name, "--out", str(tmp_path / "out é")]
    assert main(command) == 0
    assert (tmp_path / "out é").is_dir() == FORMATS[name].is_folder
    assert main(command) == 1
    assert "--force" in capsys.readouterr().err
    assert main([*command, "--force"]) == 0
    assert sorted(each.name for each in tmp_path.iterdir()) == ["my course", "out é"]


def test_a_course_is_never_exported_over_itself(course, capsys):
    assert main(["export", course, "--to", "course", "--out", course, "--force"]) == 1
    assert "the course itself" in capsys.readouterr().err


@pytest.mark.parametrize(
    "flags", [["--to", "docx"], ["--to", "exam", "--seed", "-1"], ["--to", "org", "--seed", "1"]]
)
def test_wrong_usage(flags, tmp_path):
    with pytest.raises(SystemExit, match="2"):
        main(["export", *flags, "--out", str(tmp_path / "out")])


def test_an_unknown_goal_writes_nothing(course, tmp_path, capsys):
    assert main(["export", course, "--to", "exam", "--goal", "x", "--out", f"{tmp_path}/e"]) == 1
    assert "no concept with the id x" in capsys.readouterr().err
    assert not (tmp_path / "e").exists()


@pytest.mark.slow
def test_an_exam_needs_no_display(course, tmp_path):
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    result = subprocess.run(
        [sys.executable, "-m", "alg_desktop", "export", course, "--to=exam", "--out=e.pdf"],
        cwd=tmp_path,
        env={name: value for name, value in os.environ.items() if name not in hidden},
        capture_output=True,
    )
    assert (result.returncode, result.stderr) == (0, b"")
    assert (tmp_path / "e.pdf").read_bytes().startswith(b"%PDF")


def test_a_folder_name_is_not_taken_for_a_file_name(course, tmp_path, capsys):
    assert main(["export", course, "--to", "json", "--out", f"{tmp_path}/notes/"]) == 1
    assert "one file" in capsys.readouterr().err and not (tmp_path / "notes").exists()


@pytest.mark.slow
def test_opml_says_that_textbook_receipts_become_citations(tmp_path, capsys):
    assert main(["export", "--to", "opml", "--out", str(tmp_path / "a.opml")]) == 0
    assert "textbook receipts" in capsys.readouterr().err


def snapshot(folder):
    return {file: file.read_bytes() for file in Path(folder).rglob("*") if file.is_file()}


@pytest.mark.slow
@pytest.mark.parametrize("name", FORMATS)
def test_no_part_of_a_course_is_replaced_or_added_to(name, course, tmp_path, capsys):
    folder = Path(course)
    (folder / "sources/notes.md").rename(folder / "My Notes.md.txt")
    manifest = folder / "course.toml"
    manifest.write_text(manifest.read_text().replace("sources/notes.md", "my notes.md"))
    (tmp_path / "hard link").hardlink_to(folder / "concepts/softmax.md")
    parts = ["concepts/softmax.md", "concepts/new.md", "concepts", "sources", "course.toml"]
    parts += ["My Notes.md.txt", "sources/../concepts/shares.md", "../hard link"]
    if sys.platform != "win32":
        (tmp_path / "file link").symlink_to(manifest)
        (tmp_path / "folder link").symlink_to(folder / "concepts")
        parts += ["../file link", "../folder link", "../folder link/softmax.md"]
    before = snapshot(tmp_path)
    for part in parts:
        for opened in (folder, manifest):
            out = str(folder / part)
            assert main(["export", str(opened), "--to", name, "--out", out, "--force"]) == 1
            assert "part of it" in capsys.readouterr().err
    assert snapshot(tmp_path) == before


@pytest.mark.parametrize("inside", ["CREDITS.md", "concepts/softmax.md"])
def test_a_folder_is_not_written_over_a_course_that_lies_in_it(inside, course, tmp_path, capsys):
    # Content decides how a course is read, so its file can have any name.
    file = tmp_path / "out" / inside
    file.parent.mkdir(parents=True)
    assert main(["export", course, "--to", "json", "--out", str(file)]) == 0
    before = snapshot(tmp_path)
    command = ["export", str(file), "--to", "course", "--out", str(tmp_path / "out"), "--force"]
    assert main(command) == 1 and "part of it" in capsys.readouterr().err
    assert snapshot(tmp_path) == before


def test_a_json_course_keeps_its_renderings(course, tmp_path, capsys):
    graph, renderings = str(tmp_path / "graph.json"), str(tmp_path / "renderings.json")
    for out in (graph, renderings):
        assert main(["export", course, "--to", "json", "--out", out]) == 0
    for out in (graph, renderings):
        assert main(["export", graph, "--to", "opml", "--out", out, "--force"]) == 1
        assert "part of it" in capsys.readouterr().err


@pytest.mark.slow
@pytest.mark.parametrize("name", ["markdown", "obsidian", "course"])
def test_an_export_may_lie_beside_the_manifest(name, course):
    command = ["export", course, "--to", name, "--out", f"{course}/exported", "--force"]
    assert (main(command), main(command), main(["verify", course])) == (0, 0, 0)
