"""Starting a course of one's own from the small one in the resources."""

import re
import uuid
from pathlib import Path

from alg_desktop import files, paths
from alg_desktop.course.readers.trees import MANIFEST, FolderTree
from alg_desktop.errors import InputError, refusals_as


def start_course(folder: Path) -> None:
    """The folder must be new or empty, so that nobody's files are overwritten."""
    template = FolderTree(paths.resource("starter-course"))
    with refusals_as(f"{folder} cannot be made"):
        if folder.exists() and not folder.is_dir():
            raise InputError(f"{folder} is a file. Name a new or empty folder.")
        if folder.exists() and any(not each.name.startswith(".") for each in folder.iterdir()):
            raise InputError(f"{folder} is not empty. Name a new or empty folder.")
        # The manifest goes last, so that an interrupted start is not taken for a course.
        for name in sorted(template.names(), key=lambda each: each == MANIFEST):
            text = files.decode_text(template.read(name), name)
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            files.write_atomically(
                folder / name, _personalised(text, folder) if name == MANIFEST else text
            )


def _personalised(manifest: str, folder: Path) -> str:
    import tomlkit

    words = re.findall(r"[^\W_]+", folder.resolve().name) or ["course"]
    title = " ".join(words)
    settings = tomlkit.parse(manifest)
    # The random part keeps the progress of two courses with one name apart.
    settings["id"] = f"{'-'.join(words).lower()[:40]}-{uuid.uuid4().hex[:8]}"
    settings["title"] = title[0].upper() + title[1:]
    # The notes are there to be replaced, and then they are the author's own.
    for source in settings["source"]:
        source["author"] = ""
    return tomlkit.dumps(settings)
