"""The outside works that a course can cite by fingerprint, as `resources/works.toml` pins them."""

import posixpath
from functools import cache
from pathlib import Path
from typing import NamedTuple

from alg_desktop import paths
from alg_desktop.course.model import Course, Source


class Work(NamedTuple):
    id: str
    title: str
    authors: str
    licence: str
    repository: str  # on GitHub
    commit: str
    folder: str  # holds its copy on this computer
    copyright: tuple[str, ...] = ()
    spdx: str = ""  # names its licence's standard text
    web_pages: bool = False  # whether its Markdown holds tags and templates

    @property
    def credit(self) -> str:
        return f"{self.title}, by {self.authors} ({self.licence})"

    @property
    def download_address(self) -> str:
        return f"https://raw.githubusercontent.com/{self.repository}/{self.commit}"


class Section(NamedTuple):
    work: Work
    number: str  # or a name, in a work that numbers none
    title: str
    path: str  # in the work's repository
    file: str
    size: int
    sha256: str
    opens: str = ""  # its first heading, where that is not its title

    @property
    def id(self) -> str:
        return f"{self.work.id}-{self.number}"

    def source(self) -> Source:
        work = self.work
        numbered = f", section {self.number}" if self.number[0].isdigit() else ""
        return Source(
            id=self.id,
            title=f"{work.title}{numbered}: {self.title}",
            kind="textbook",
            author=work.authors,
            licence=work.licence,
            address=f"https://github.com/{work.repository}/blob/{work.commit}/{self.path}",
            modification_notice="Shown without figures, and with cross-references reworded.",
        )


def list_file() -> Path:
    return paths.resource("works.toml")


@cache
def all_sections() -> tuple[Section, ...]:
    import tomllib  # Start-up wants only the list's place.

    found: list[Section] = []
    for entry in tomllib.loads(list_file().read_text("utf-8"))["work"]:
        sections = entry.pop("sections")
        work = Work(**entry | {"copyright": tuple(entry["copyright"])})
        for each in sections:
            path = posixpath.join(each.pop("directory", ""), each.pop("original", each["file"]))
            found.append(Section(work, path=path, **each))
    return tuple(found)


def section_of(source: Source) -> Section | None:
    if source.kind != "textbook":
        return None
    return next((each for each in all_sections() if each.id == source.id), None)


def is_web_page(source: Source) -> bool:
    section = section_of(source)
    return section is not None and section.work.web_pages


def cited_sections(course: Course) -> list[Section]:
    cited = {source.id for source in course.sources if source.kind == "textbook"}
    return [section for section in all_sections() if section.id in cited]
