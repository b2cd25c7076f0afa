"""Putting an export on disk: whole or not at all, and never at the cost of someone's files."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from alg_desktop import files
from alg_desktop.errors import InputError
from alg_desktop.exports import Export
from alg_desktop.exports.course_files import CourseFiles, real_path
from alg_desktop.exports.folders import files_at_risk, save_folder
from alg_desktop.numbers.phrases import first_few


class Occupied(InputError):
    """Something is there already, and nobody has agreed to replace it."""


def check_destination(
    path: Path, is_folder: bool, replace: bool, course: CourseFiles | None = None
) -> None:
    """Raises `InputError` unless the export may go to `path`."""
    with files.writing(path):
        _spare_course(course, [path])
        if not real_path(path).parent.is_dir():
            raise InputError(f"{path} cannot be written: there is no folder {path.parent}.")
        if not path.exists():
            return
        if is_folder and not path.is_dir():
            raise InputError(f"{path} is a file, and this format is a folder. Choose another name.")
        if not is_folder and not path.is_file():
            what = "a folder" if path.is_dir() else "not an ordinary file"
            raise InputError(f"{path} is {what}. This format is one file, so give a file's name.")
        if not replace and (not is_folder or any(path.iterdir())):
            raise Occupied(f"{path} {'is not empty' if is_folder else 'exists already'}.")


def save(
    export: Export, path: Path, replace: bool = False, course: CourseFiles | None = None
) -> list[str]:
    """Returns what the person should be told."""
    check_destination(path, isinstance(export.content, Mapping), replace, course)
    if not isinstance(export.content, Mapping):
        files.write_atomically(real_path(path), export.content)
        return list(export.notices)
    with files.writing(path):
        _spare_course(course, files_at_risk(export.content, real_path(path)))
        kept = save_folder(export.content, real_path(path))
    if not kept:
        return list(export.notices)
    listed = first_few(kept, 5)
    notice = f"Your own versions of some files were in the way. They are now {listed}."
    return [*export.notices, notice]


def _spare_course(course: CourseFiles | None, paths: Iterable[Path]) -> None:
    for path in paths:
        if course is not None and course.includes(path):
            raise InputError(
                f"{path} is the course itself, or part of it. Export to another place."
            )
