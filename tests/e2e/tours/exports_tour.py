"""Writes every format from the File menu, and reads each back."""

import tempfile
import zipfile
from pathlib import Path

from alg_desktop.course.readers import load_course
from alg_desktop.exports import FORMATS
from alg_desktop.ui.selftest.tours import start_export
from tests.e2e.driver import Driver


def tour(driver: Driver) -> None:
    driver.choose("Export course")
    driver.expect("worked answer key")
    driver.shot("export")
    driver.click("Cancel")
    for each in FORMATS.values():
        with tempfile.TemporaryDirectory() as temporary:
            folder = Path(temporary)
            start_export(driver, each, folder if each.is_folder else folder / f"out{each.suffix}")
            driver.wait_until(lambda: not driver.front.windowTitle().endswith("…"), "it finishes")
            driver.check("Wrote" in driver.text(), f"{each.name} is written: {driver.text()}")
            driver.click("Close")
            (written,) = folder.iterdir()
            driver.check(_is_sound(driver, each.name, written), f"the {each.name} export is sound")


def _is_sound(driver: Driver, name: str, path: Path) -> bool:
    concepts = driver.context.course.concepts
    match name:
        case "course" | "json" | "opml":
            return [each.id for each in load_course(path).course.concepts] == [
                c.id for c in concepts
            ]
        case "obsidian" | "org":
            return len(list((path / "Concepts").iterdir())) == len(concepts)
        case "markdown":
            return path.read_text("utf-8").count("\n## Lesson ") == len(concepts)
        case "anki":
            with zipfile.ZipFile(path) as package:
                return package.read("collection.anki2").startswith(b"SQLite")
        case _:
            return path.read_bytes().startswith(b"%PDF") and b"/FontFile" in path.read_bytes()
