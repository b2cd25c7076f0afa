"""Getting, listing and removing models for `heads`."""

import json
import sys
from pathlib import Path

from alg_desktop.pretrained import require_extra
from alg_desktop.pretrained.catalogue import SUGGESTIONS, format_size
from alg_desktop.pretrained.library import Library


def find_or_download(name: str) -> Path:
    library = Library()
    if installed := library.find(name):
        return installed.folder
    require_extra()
    from alg_desktop.pretrained import hub

    offer = hub.describe(name)
    print(
        f"Downloading {offer.name} ({format_size(offer.size)}, licence: {offer.licence}) "
        f"to {library.folder}. Ctrl+C cancels.",
        file=sys.stderr,
    )
    shown = -1

    def show(done: int, total: int) -> None:
        nonlocal shown
        if (percent := 100 * done // total) != shown and sys.stderr.isatty():
            shown = percent
            print(f"\r{percent:3}%", end="\n" if done == total else "", file=sys.stderr, flush=True)

    return hub.download(offer, library, show).folder


def list_models(as_json: bool) -> None:
    library = Library()
    models = library.installed()
    if as_json:
        listed = [
            {"name": each.name, "bytes": each.size, "licence": each.licence} for each in models
        ]
        print(json.dumps({"folder": str(library.folder), "models": listed}))
        return
    for model in models:
        print(f"{model.name}  {format_size(model.size)}  {model.licence}  {model.folder}")
    if not models:
        print("No model is downloaded. Naming one of these gets it:")
        for each in SUGGESTIONS:
            print(f"  {each.name}  {format_size(each.size)}  {each.licence}")


def remove_model(name: str, as_json: bool) -> None:
    model = Library().remove(name)
    told = f"Removed {model.name}, freeing {format_size(model.size)}."
    print(json.dumps({"removed": model.name}) if as_json else told)
