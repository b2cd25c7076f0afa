"""The models downloaded to this computer."""

import hashlib
import json
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from alg_desktop import files, paths
from alg_desktop.errors import InputError, Interrupted, refusals_as
from alg_desktop.pretrained import model_files
from alg_desktop.pretrained.catalogue import short_name, suggestion

RECORD = "download.json"
RECORD_VERSION = 2
_UNFINISHED = ".partial-"
_ABANDONED_SECONDS = 24 * 3600


@dataclass(frozen=True)
class Installed:
    name: str
    folder: Path
    size: int
    licence: str
    asked_as: str  # the hub answers to a model's old names too


class Library:
    def __init__(self, folder: Path | None = None) -> None:
        self.folder = paths.home() / "models" if folder is None else folder

    def installed(self) -> list[Installed]:
        found = []
        for folder in sorted(self.folder.glob("[!.]*")):
            with suppress(OSError):  # not a folder, or removed meanwhile
                found.append(_installed(folder))
        return found

    def find(self, name: str) -> Installed | None:
        """By the full name, the name it was asked for by, or a short name that fits only one."""
        known = suggestion(name)
        wanted, models = (known.name if known else name).lower(), self.installed()
        matches = [each for each in models if wanted in (each.name.lower(), each.asked_as.lower())]
        matches = matches or [each for each in models if wanted == short_name(each.name).lower()]
        if len(matches) > 1:
            raise InputError(f"{name} could be {' or '.join(each.name for each in matches)}.")
        return matches[0] if matches else None

    def remove(self, name: str) -> Installed:
        model = self.find(name)
        if model is None:
            raise InputError(f"{name} is not among the downloaded models.")
        with refusals_as(f"{model.folder} cannot be removed"):
            if model.folder.is_symlink():
                model.folder.unlink()
            else:
                shutil.rmtree(model.folder)
        return model

    @contextmanager
    def adding(self, name: str, licence: str, revision: str, asked_as: str) -> Iterator[Path]:
        """A folder to fill. It joins the library whole, or waits for the next try."""
        self.folder.mkdir(parents=True, exist_ok=True)
        self._clear_abandoned()
        staging = Path(tempfile.mkdtemp(prefix=_UNFINISHED, dir=self.folder))
        edition = hashlib.sha256(f"{name} {revision}".encode()).hexdigest()[:16]
        interrupted = self.folder / f"{_UNFINISHED}{edition}"
        with suppress(FileNotFoundError):
            # Renaming claims it, so that two downloads never write to one folder.
            claimed = interrupted.rename(f"{staging}-resumed")
            staging.rmdir()
            staging = claimed
        try:
            yield staging
            record = {"version": RECORD_VERSION, "name": name, "licence": licence}
            record |= {"revision": revision, "asked_as": asked_as}
            files.write_atomically(staging / RECORD, json.dumps(record, indent=2))
            target = self.folder / name.replace("/", "--")
            if target.exists():
                self.remove(name)
            staging.rename(target)
        except Interrupted as error:
            with suppress(OSError):
                staging.rename(interrupted)
            raise InputError(f"{error} Try again within a day to carry on from there.") from None
        finally:
            shutil.rmtree(staging, ignore_errors=True)

    def _clear_abandoned(self) -> None:
        """What killed and interrupted downloads left. One that is still running is recent."""
        for folder in self.folder.glob(f"{_UNFINISHED}*"):
            with suppress(OSError):
                touched = max(each.stat().st_mtime for each in (folder, *folder.iterdir()))
                if time.time() - touched > _ABANDONED_SECONDS:
                    shutil.rmtree(folder)


def _installed(folder: Path) -> Installed:
    record = {}
    with suppress(InputError):  # The model may be sound all the same, and must stay removable.
        record = model_files.read_json(folder / RECORD)
        if record.get("version") == 1:
            _add_tokenizer_settings(folder)
    size = sum(each.stat().st_size for each in folder.iterdir())
    return Installed(
        name=folder.name.replace("--", "/"),
        folder=folder,
        size=size,
        licence=str(record.get("licence", "not stated")),
        asked_as=str(record.get("asked_as", "")),
    )


def _add_tokenizer_settings(folder: Path) -> None:
    """Version 1 left them on the hub. A class's defaults would lowercase a cased BERT's text."""
    settings = folder / model_files.TOKENIZER_SETTINGS
    if (folder / model_files.TOKENIZER).exists() and not settings.exists():
        generic = {"tokenizer_class": model_files.GENERIC_TOKENIZER}
        files.write_atomically(settings, json.dumps(generic))
