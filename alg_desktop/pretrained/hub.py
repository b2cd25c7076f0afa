"""Asking the model hub what a download would be, and making it."""

import io
import os
import re
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import httpx2
from huggingface_hub import (
    HfApi,
    constants,
    errors,
    get_hf_file_metadata,
    hf_hub_url,
)

from alg_desktop import downloads
from alg_desktop.errors import Cancelled, InputError
from alg_desktop.pretrained import model_files
from alg_desktop.pretrained.catalogue import format_size, suggestion
from alg_desktop.pretrained.config import config_from_data
from alg_desktop.pretrained.library import Installed, Library
from alg_desktop.pretrained.model import Model

_ANSWER_SECONDS = 30

# Otherwise the library tells the hub which programs are installed and which one started this one.
constants.HF_HUB_DISABLE_TELEMETRY = True


@dataclass(frozen=True)
class RemoteFile:
    name: str
    url: str
    size: int
    sha256: str | None  # The hub has one for large files only.


@dataclass(frozen=True)
class Offer:
    name: str
    asked_as: str
    revision: str
    licence: str
    files: tuple[RemoteFile, ...]

    @property
    def size(self) -> int:
        return sum(each.size for each in self.files)


def describe(name: str) -> Offer:
    """Size and licence. A model that the app could not run is refused here, before its weights."""
    known = suggestion(name)
    name = known.name if known else name
    downloads.client().close()  # A proxy that cannot be used is named before the library meets it.
    with _named_failures(name):
        info = HfApi(_endpoint(), token=False).model_info(
            name, revision=known.revision if known else None, timeout=_ANSWER_SECONDS
        )
        revision = info.sha or "main"
        names = model_files.needed_files([each.rfilename for each in info.siblings or ()], name)

        def read(file: str) -> dict[str, object]:
            remote, text = _remote_file(info.id, file, revision), io.BytesIO()
            downloads.download(remote.url, text, remote.size, None, lambda _: None, lambda: False)
            return model_files.parse_json(text.getvalue().decode(), file)

        config_from_data(read(model_files.CONFIG))
        if model_files.WEIGHTS_INDEX in names:
            names += model_files.shard_names(read(model_files.WEIGHTS_INDEX))
        files = tuple(_remote_file(info.id, file, revision) for file in names)
    licences = [tag.removeprefix("license:") for tag in info.tags or () if "license:" in tag]
    return Offer(info.id, name, revision, ", ".join(licences) or "not stated", files)


def download(
    offer: Offer,
    library: Library,
    progress: Callable[[int, int], object] = lambda done, total: None,
    cancelled: Callable[[], bool] = lambda: False,
) -> Installed:
    """Raises `Cancelled` or `InputError`. Only an interruption leaves anything, to resume from."""
    done, pauses = 0, downloads.LONG_PAUSES

    def report(received: int) -> None:
        progress(done + received, offer.size)

    with (
        _named_failures(offer.name),
        library.adding(offer.name, offer.licence, offer.revision, offer.asked_as) as folder,
    ):
        resumed = sum(each.stat().st_size for each in folder.iterdir())
        if (free := shutil.disk_usage(folder).free) < offer.size - resumed:
            raise InputError(
                f"{offer.name} needs {format_size(offer.size)}, but the disk of "
                f"{library.folder} has {format_size(free)} free."
            )
        for file in offer.files:
            with (folder / file.name).open("a+b") as output:
                downloads.download(
                    file.url, output, file.size, file.sha256, report, cancelled, pauses
                )
                os.fsync(output.fileno())
            done += file.size
        Model(folder)  # Only a model that opens is kept.
        if cancelled():
            raise Cancelled
    installed = library.find(offer.name)
    assert installed is not None
    return installed


def _endpoint() -> str:
    return os.environ.get("HF_ENDPOINT", constants.ENDPOINT).rstrip("/")


def _remote_file(name: str, file: str, revision: str) -> RemoteFile:
    url = hf_hub_url(name, file, revision=revision, endpoint=_endpoint())
    found = get_hf_file_metadata(url, token=False, timeout=_ANSWER_SECONDS, endpoint=_endpoint())
    if found.size is None:
        raise InputError(f"The model hub did not say how large {file} is.")
    is_sha256 = re.fullmatch("[0-9a-f]{64}", found.etag or "")
    return RemoteFile(file, url, found.size, found.etag if is_sha256 else None)


@contextmanager
def _named_failures(name: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except errors.HFValidationError:
        raise InputError(
            f"{name!r} is neither a folder nor a model's name, such as distilbert/distilgpt2."
        ) from None
    except errors.OfflineModeIsEnabled:
        raise InputError(f"{name} cannot be downloaded while HF_HUB_OFFLINE is set.") from None
    except errors.GatedRepoError:
        raise InputError(
            f"{name} is only for people who have signed in and accepted its terms. "
            "Download it yourself, then open its folder."
        ) from None
    except errors.HfHubHTTPError as error:
        if (status := error.response.status_code) in (401, 403, 404):
            raise InputError(f"The model hub has no public model called {name}.") from None
        raise InputError(f"The model hub answered with error {status}. Try again later.") from None
    except (httpx2.HTTPError, ConnectionError) as error:
        raise InputError(
            f"There is no connection to {_endpoint()} ({str(error) or 'no answer'}). "
            f"Getting {name} needs the network once; after that it works offline."
        ) from None
    except ValueError:
        raise InputError(
            f"The answer from {_endpoint()} was not the model hub's. "
            "This network may want you to sign in first."
        ) from None
    except OSError as error:
        raise InputError(f"{name} cannot be saved: {error.strerror or error}.") from None
