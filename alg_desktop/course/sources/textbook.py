"""The copies of the cited works on this computer."""

import io
import posixpath
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from alg_desktop import files, paths
from alg_desktop.course.readers.trees import FolderTree, Tree, is_zip, open_zip
from alg_desktop.course.sources.copies import is_notebook, is_pinned, section_text
from alg_desktop.course.sources.fingerprints import SectionText
from alg_desktop.course.sources.works import Section, Work, all_sections
from alg_desktop.errors import Cancelled, InputError

_ADVICE = "The sections fetched so far are kept. Try again, or add a copy from a folder or zip."


class Textbook:
    """The learner's copy of each section, or failing that the one that installers carry."""

    def __init__(
        self, folder: Path | None = None, sections: Sequence[Section] | None = None
    ) -> None:
        self.folder = folder or paths.home() / "textbook"
        self.sections = {s.id: s for s in (all_sections() if sections is None else sections)}
        self._texts: dict[str, SectionText] = {}

    @property
    def works(self) -> dict[Work, list[Section]]:
        grouped: dict[Work, list[Section]] = {}
        for section in self.sections.values():
            grouped.setdefault(section.work, []).append(section)
        return grouped

    @property
    def missing(self) -> list[Section]:
        return [each for each in self.sections.values() if self.section_text(each.id) is None]

    def text(self, source_id: str) -> str | None:
        section = self.section_text(source_id)
        return section.text if section else None

    def section_text(self, source_id: str) -> SectionText | None:
        if source_id in self.sections and source_id not in self._texts:
            section = self.sections[source_id]
            for data in _copies(section, self.folder, paths.bundled_textbook()):
                if text := section_text(data, section):
                    self._texts[source_id] = text
                    break
        return self._texts.get(source_id)

    def add(self, path: Path) -> list[Section]:
        """Copy in the sections found in a folder or zip, with or without their code blocks."""
        with files.reading(path):
            is_folder = path.is_dir()
        if is_folder:
            found = self._sections_in(FolderTree(path))
        elif is_zip(path):
            with open_zip(path) as archive:
                found = self._sections_in(archive)
        elif path.exists():
            raise InputError(f"{path} is neither a folder nor a zip file.")
        else:
            raise InputError(f"{path} does not exist.")
        if not found:
            examples = (f"{each[0].file} of {work.title}" for work, each in self.works.items())
            raise InputError(
                f"{path} holds no section of a cited work. The sections are English Markdown "
                f"files or notebooks, such as {next(examples, 'those of the textbook')}."
            )
        for section, data in found.items():
            if not self.has_pinned_copy(section):
                self._store(section, data)
        return list(found)

    def download(
        self,
        progress: Callable[[int, int], None] = lambda done, total: None,
        cancelled: Callable[[], bool] = lambda: False,
        address: str | None = None,
    ) -> bool:
        """Fetch the pinned files that are not here yet, reporting bytes. False if cancelled.

        `address` is a mirror of the first work's repository, which may hold each other work in a
        folder named by its id.
        """
        from alg_desktop.downloads import NotThere, download  # slow to import

        total = sum(section.size for section in self.sections.values())
        done = 0

        def report(received: int) -> None:
            progress(done + received, total)

        for section in self.sections.values():
            work = section.work
            is_extra = address is not None and work.id != all_sections()[0].work.id
            base = work.download_address if address is None else address.rstrip("/")
            url = "/".join([base, *([work.id] if is_extra else []), section.path])
            if not self.has_pinned_copy(section):
                data = io.BytesIO()
                try:
                    download(url, data, section.size, section.sha256, report, cancelled)
                except Cancelled:
                    return False
                except InputError as error:
                    if not (is_extra and isinstance(error, NotThere)):
                        raise InputError(f"{error} {_ADVICE}") from None
                else:
                    self._store(section, data.getvalue())
            done += section.size
        progress(total, total)
        return True

    def has_pinned_copy(self, section: Section) -> bool:
        return any(is_pinned(data, section) for data in _copies(section, self.folder))

    def _store(self, section: Section, data: bytes) -> None:
        notebook, markdown = _places(section, self.folder)
        files.make_folder(markdown.parent)
        files.write_atomically(notebook if is_notebook(data, section) else markdown, data)
        self._texts.pop(section.id, None)

    def _sections_in(self, tree: Tree) -> dict[Section, bytes]:
        by_file: dict[str, list[Section]] = {}
        for section in self.sections.values():
            for name in {section.file.lower(), posixpath.basename(section.path).lower()}:
                by_file.setdefault(name, []).append(section)
        found: dict[Section, bytes] = {}
        for name in tree.names():
            if not (candidates := by_file.get(posixpath.basename(name).lower())):
                continue
            try:
                data = tree.read(name)
            except FileNotFoundError:
                continue
            for each in candidates:
                if is_pinned(data, each) or (each not in found and section_text(data, each)):
                    found[each] = data
        return found


def _places(section: Section, folder: Path) -> tuple[Path, Path]:
    """Where a notebook is kept, and where Markdown is."""
    markdown = folder / section.work.folder / section.file
    return markdown.with_suffix(".ipynb"), markdown


def _copies(section: Section, *folders: Path) -> Iterator[bytes]:
    for folder in folders:
        for place in _places(section, folder):
            try:
                yield files.read_bytes(place)
            except InputError:
                continue  # An unreadable copy counts as absent, so that it is fetched again.
