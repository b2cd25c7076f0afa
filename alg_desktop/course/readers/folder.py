"""Our own format: `course.toml`, a Markdown file for each concept, and the sources' texts."""

import posixpath
import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress

from alg_desktop.course.model import (
    PLAYGROUNDS,
    SOURCE_KINDS,
    Concept,
    Course,
    Destination,
    Edge,
    Picture,
    Source,
)
from alg_desktop.course.pictures import named_pictures, read_picture
from alg_desktop.course.problems import CourseError, Places, Problem, near_miss, refusal
from alg_desktop.course.readers.concept_file import read_concept
from alg_desktop.course.readers.decoding import decode
from alg_desktop.course.readers.structure import newer_version, require_few_concepts
from alg_desktop.course.readers.tables import Table, parse_toml
from alg_desktop.course.readers.trees import MANIFEST, Tree, leaves_its_folder
from alg_desktop.course.sources.works import all_sections
from alg_desktop.course.text import markup

FORMAT_VERSION = 2
_BUILT_IN_ID = "attention"
_KEYS = (
    "format",
    "id",
    "title",
    "description",
    "author",
    "licence",
    "goal",
    "order",
    "source",
    "destination",
    "match_by_id",
)
# Notepad adds .txt when it saves.
_CONCEPT_FILE = re.compile(r"(.+)\.(?:md|markdown)(?:\.txt)?", re.IGNORECASE)
_SOURCE_DETAILS = ("author", "licence", "address", "modification_notice")


class FolderReader:
    def __init__(self, tree: Tree, manifest: str = MANIFEST) -> None:
        self._tree = tree
        self._root, self._manifest = posixpath.split(manifest)
        self.places = Places(self._manifest)
        self.notices: list[str] = []

    def read(self) -> Course:
        settings = self._settings()
        sources = [self._source(table) for table in settings.tables("source")]
        concepts: list[Concept] = []
        pictured: list[Concept] = []  # those worth searching for pictures
        edges: list[Edge] = []
        problems: list[Problem] = []
        for concept_id, file in self._concept_files(settings.texts("order")):
            try:
                text = self._text(file)
                concept, its_edges = read_concept(concept_id, text, file, self.places)
            except CourseError as error:
                problems += error.problems
            except FileNotFoundError:
                problems.append(Problem("This is no longer there, or is not a file.", file))
            else:
                concepts.append(concept)
                pictured += [concept] * ("![" in text)
                edges += its_edges
        if problems:
            raise CourseError(problems)
        if float(settings.values["format"]) < (needed := version_needed(concepts)):
            message = (
                f"Questions, slips and measured blocks are part of format {needed}, "
                f"so write format = {needed}."
            )
            raise settings.refusal("format", message)
        course = Course(
            id=settings.text("id", None),
            title=settings.text("title", None),
            description=settings.text("description"),
            author=settings.text("author"),
            licence=settings.text("licence"),
            goal=settings.text("goal"),
            concepts=tuple(concepts),
            edges=tuple(edges),
            pictures=self._pictures(pictured),
            sources=(*sources, *implied_sources(concepts, sources)),
            destinations=tuple(map(self._destination, settings.tables("destination"))),
        )
        # A folder with a derived id is an import that was exported.
        is_a_copy = course.id_is_derived or course.id == _BUILT_IN_ID
        match_by_id = settings.flag("match_by_id", default=is_a_copy)
        return course.model_copy(update={"match_by_id": match_by_id})

    def _pictures(self, concepts: list[Concept]) -> tuple[Picture, ...]:
        addresses = dict.fromkeys(a for each in concepts for _, a in named_pictures(each))
        return tuple(
            read_picture(address, "concepts", self._read_in_any_case) for address in addresses
        )

    def _text(self, file: str) -> str:
        return decode(self._tree.read(posixpath.join(self._root, file)), file, self.notices)

    def _settings(self) -> Table:
        try:
            text = self._text(self._manifest)
        except FileNotFoundError:
            raise refusal("This is no longer there, or is not a file.", self._manifest) from None
        self.places.keep_text(self._manifest, text)
        settings = parse_toml(text, self._manifest, 1)
        version = settings.values.get("format")
        if not version:
            raise settings.refusal("format", f"The file needs the line format = {FORMAT_VERSION}.")
        if message := newer_version(version, FORMAT_VERSION):
            raise settings.refusal("format", message)
        settings = _with_licence_key(settings)
        settings.allow_only(_KEYS)
        if not settings.text("id", None).strip():
            raise settings.refusal("id", "id is empty. Progress is kept under it, so name it.")
        self.places.goal_line = settings.line_of("goal")
        return settings

    def _concept_files(self, order: tuple[str, ...]) -> list[tuple[str, str]]:
        """Each concept's id and file: first those that `order` names, then the rest by id."""
        for folder in ("concepts", "Concepts", "CONCEPTS"):
            if names := self._tree.names(posixpath.join(self._root, folder)):
                break
        found = []
        for name in map(posixpath.basename, names):
            match, file = _CONCEPT_FILE.fullmatch(name), f"{folder}/{name}"
            if match and (match[1].lower() != "readme" or self._has_settings(file)):
                found.append((unicodedata.normalize("NFC", match[1]), file))
            elif name.lower().endswith(".txt"):
                self.notices.append(f"{file} was not read. A concept's file name ends in .md.")
        inside = posixpath.join(self._root, folder)
        for inner in self._tree.folders(inside):
            if any(map(_CONCEPT_FILE.fullmatch, self._tree.names(f"{inside}/{inner}"))):
                self.notices.append(
                    f"{folder}/{inner} was not read. Put its concepts directly in {folder}."
                )
        if not found:
            advice = "Each is a file such as concepts/vectors.md."
            raise refusal(f"The course has no concepts. {advice}", self._manifest)
        require_few_concepts(len(found), self._manifest)
        stems = {stem for stem, _ in found}
        if unknown := [each for each in order if each not in stems]:
            self.notices.append(
                f"order in {self._manifest} names {', '.join(unknown[:5])}, but {folder} has no "
                f"such file.{near_miss(unknown[0], stems)}"
            )
        rank = {concept_id: number for number, concept_id in enumerate(order)}
        return sorted(found, key=lambda each: (rank.get(each[0], len(order)), each))

    def _has_settings(self, file: str) -> bool:
        try:
            return self._text(file).lstrip().startswith("+++")
        except FileNotFoundError:
            return False

    def _read_in_any_case(self, file: str) -> bytes:
        """Letter case is ignored, as on Windows and macOS, where the course may be from."""
        with suppress(FileNotFoundError):
            return self._tree.read(posixpath.join(self._root, file))
        folder = self._root
        *parents, name = posixpath.normpath(file).split("/")
        for parent in parents:
            folder = posixpath.join(folder, _same_name(self._tree.folders(folder), parent))
        names = [posixpath.basename(each) for each in self._tree.names(folder)]
        found = posixpath.join(folder, _same_name(names, name, f"{name}.txt"))
        return self._tree.read(found)

    def _destination(self, table: Table) -> Destination:
        table.allow_only(Destination.model_fields)
        for key in ("title", "goal"):
            if not table.text(key, None).strip():
                raise table.refusal(key, f"{key} is empty.")
        destination = Destination(
            **{key: table.text(key) for key in ("title", "goal", "outcome", "challenge")},
            challenge_in=table.choice("challenge_in", PLAYGROUNDS, "none"),
        )
        return self.places.note(destination, self._manifest, table.line_of("goal"))

    def _source(self, table: Table) -> Source:
        table = _with_licence_key(table)
        table.allow_only(("id", "title", "kind", "file", "text", *_SOURCE_DETAILS))
        kind = table.choice("kind", SOURCE_KINDS, "outside")
        has_file = kind != "textbook" and "text" not in table.values
        file = table.text("file", None if has_file else "").replace("\\", "/")
        if has_file and not file.strip():
            raise table.refusal("file", "file is empty. Name the file that holds the text.")
        if leaves_its_folder(file):
            raise table.refusal("file", f"{file} lies outside the course's folder.")
        text = ""
        try:
            text = decode(self._read_in_any_case(file), file, self.notices) if has_file else ""
        except FileNotFoundError:
            self.notices.append(f"{file} is missing, so the receipts that quote it are broken.")
        source = Source(
            id=table.text("id", None),
            title=table.text("title", None),
            kind=kind,
            text=text or table.text("text"),
            **{key: table.text(key) for key in _SOURCE_DETAILS},
        )
        self.places.note(source, self._manifest, table.line)
        if text:
            self.places.note_text_file(source, file)
            self.places.keep_text(file, text)
        return source


def version_needed(concepts: Iterable[Concept]) -> int:
    """The oldest format that holds them, so that an older program can say why it cannot."""
    for each in concepts:
        if each.slips or markup.every_question(each) or any(e.question for e in each.equations):
            return 2
        if any(step.focus or step.measurements for step in markup.every_step(each)):
            return 2
    return 1


def _with_licence_key(table: Table) -> Table:
    """The table with the American spelling, `license`, read as `licence`."""
    if "licence" in table.values:
        return table
    values = {"licence" if key == "license" else key: each for key, each in table.values.items()}
    return table._replace(values=values)


def _same_name(names: list[str], *wanted: str) -> str:
    def plain(name: str) -> str:
        return unicodedata.normalize("NFC", name).casefold()

    found = [name for name in names if plain(name) in map(plain, wanted)]
    if len(found) != 1:
        raise FileNotFoundError(wanted[0])
    return found[0]


def implied_sources(concepts: Iterable[Concept], listed: Iterable[Source] = ()) -> list[Source]:
    """The sections of the listed works that are cited. A course need not list those itself."""
    cited = {each.source for concept in concepts for each in markup.every_receipt(concept)}
    cited -= {source.id for source in listed}
    return [each.source() for each in all_sections() if each.id in cited] if cited else []
