"""Opening a course, whatever form it was saved in. Content decides the reader, not the name.

Each reader is imported when it is used, since a usual launch reads no course.
"""

import posixpath
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from alg_desktop import files
from alg_desktop.course.model import Course
from alg_desktop.course.problems import CourseError, Places, refusal
from alg_desktop.course.readers.trees import MANIFEST, FolderTree, Tree, is_hidden, is_zip, open_zip
from alg_desktop.errors import InputError

_FORMS = "a folder with course.toml, a zip of one, or an Atomic Learning Graph OPML or JSON file"
# Notepad adds .txt when it saves.
_MANIFESTS = (MANIFEST, f"{MANIFEST}.txt")


@dataclass(frozen=True)
class LoadedCourse:
    course: Course
    path: Path  # the folder, for a course in our own format that is not zipped
    notices: tuple[str, ...] = ()  # what was repaired or left out while reading
    places: Places = field(default_factory=Places, compare=False)


def load_course(path: Path) -> LoadedCourse:
    """Raises `InputError`; for a fault inside the course, a `CourseError` with file and line."""
    try:
        path = _course_folder_of(path) or path
        if path.is_dir():
            return _load_tree(FolderTree(path), path, zipped=False)
        if path.exists() and not path.is_file():
            raise InputError(f"{path} is not an ordinary file.")
        if is_zip(path):
            with open_zip(path) as archive:
                archive.require_small()
                return _load_tree(archive, path, zipped=True)
        return _load_file(files.read_bytes(path), path.name, path, lambda: _renderings_beside(path))
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror or 'it has gone'}.") from None


def _course_folder_of(path: Path) -> Path | None:
    """Opening a course's manifest, or one of its concept files, opens the course."""
    if not path.is_file():
        return None
    if path.name.lower() in _MANIFESTS:
        return path.parent
    root = path.absolute().parent.parent
    is_concept = path.suffix == ".md" and path.absolute().parent.name == "concepts"
    return root if is_concept and (root / MANIFEST).is_file() else None


def _load_tree(tree: Tree, path: Path, zipped: bool) -> LoadedCourse:
    names = tree.names(None if zipped else "")
    if not zipped and not _with_base_name(names, *_MANIFESTS):
        # Unpacking a zip often leaves the course one folder down.
        inner = [each for each in path.iterdir() if each.is_dir() and not is_hidden(each.name)]
        if len(inner) == 1 and any((inner[0] / each).is_file() for each in _MANIFESTS):
            return load_course(inner[0])
    manifests = _with_base_name(names, MANIFEST) or _with_base_name(names, *_MANIFESTS)
    opml = [name for name in names if name.lower().endswith(".opml")]
    renderings = _with_base_name(names, "renderings.json")
    json = [name for name in names if name.lower().endswith(".json") and name not in renderings]
    found = manifests or _with_base_name(names, "graph.json") or opml
    if zipped and not found:
        found = json or (names if len(names) == 1 else [])
    if not found:
        raise InputError(f"{path} holds no course. A course is {_FORMS}.")
    if len(found) > 1:
        raise InputError(f"{path} holds several courses: {', '.join(found[:5])}. Open one of them.")
    if manifests:
        from alg_desktop.course.readers.folder import FolderReader

        reader = FolderReader(tree, found[0])
        return _checked(reader.read(), path, reader.notices, reader.places)
    if not zipped:
        return load_course(path / found[0])
    folder, name = posixpath.split(found[0])
    beside = _with_base_name(tree.names(folder), "renderings.json")
    return _load_file(
        tree.read(found[0]), name, path, lambda: tree.read(beside[0]) if beside else None
    )


def _with_base_name(names: list[str], *wanted: str) -> list[str]:
    return [name for name in names if posixpath.basename(name).lower() in wanted]


def _renderings_beside(path: Path) -> bytes | None:
    for name in ("renderings.json", "Renderings.json", "renderings.JSON", "RENDERINGS.JSON"):
        if (path.parent / name).is_file():
            return files.read_bytes(path.parent / name)
    return None


def _load_file(
    data: bytes, name: str, path: Path, renderings: Callable[[], bytes | None]
) -> LoadedCourse:
    from alg_desktop.course.readers.alg_json import JsonReader
    from alg_desktop.course.readers.alg_opml import OpmlReader
    from alg_desktop.course.readers.decoding import declared_encoding, decode
    from alg_desktop.course.readers.json_tables import JSON_START, OBJECT_START

    notices: list[str] = []
    text = decode(data, name, notices, declared_encoding(data)).lstrip("\ufeff")
    start = text.lstrip()[:1000].lower()
    if not start:
        raise refusal("The file is empty.", name)
    if start.startswith(("<!doctype html", "<html")):
        raise refusal("This is a web page, not a course. Download the raw file instead.", name)
    if start.startswith("{\\rtf"):
        raise refusal("This is rich text. Save it again as plain text.", name)
    reader: OpmlReader | JsonReader
    if not re.match(r'\{\s*"', start) and re.search(r"<opml[\s>]", text):
        reader = OpmlReader(text, name, notices)
    elif JSON_START.match(text) or ('"concepts"' in text and OBJECT_START.search(text)):
        reader = JsonReader(text, name, notices, renderings)
    elif re.search("<!doctype|<!entity", start):
        raise refusal("The file declares a DTD or an entity, and is not a course.", name)
    else:
        what = "XML, but not OPML" if start.startswith("<") else "not a course"
        raise refusal(f"This is {what}. A course is {_FORMS}.", name)
    return _checked(reader.read(), path, notices, reader.places)


def _checked(course: Course, path: Path, notices: list[str], places: Places) -> LoadedCourse:
    from alg_desktop.course.readers.structure import structure_problems

    if problems := structure_problems(course, places):
        raise CourseError(problems)
    return LoadedCourse(course, path, tuple(notices), places)
