"""A run's replay: a line of JSON for its heading, and then one for each frame."""

import base64
import json
import zlib
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

import numpy as np

from alg_desktop import files
from alg_desktop.errors import InputError
from alg_desktop.nn import Array
from alg_desktop.training.record import FORMAT_VERSION, without_version

REPLAY = "replay.jsonl"


@dataclass(frozen=True)
class ReplayHeading:
    beginning: str  # what every sample goes on from
    tokens: list[str]  # of the sentence that the maps are drawn on
    ids: list[int]
    skill: str  # its title, or "" for a text with none
    notes: list[str]  # on the learner's code
    # The tasks whose learner's function each step called. None, if one gave wrong numbers.
    own_tasks: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Frame:
    step: int
    training_loss: float
    held_out_estimate: float
    sample: str
    skill: float | None
    leaks: bool
    maps_shape: list[int]
    packed_maps: str

    def maps(self) -> Array:
        """(L, H, T, T)"""
        data = zlib.decompress(base64.b64decode(self.packed_maps))
        return np.frombuffer(data, "<f2").reshape(self.maps_shape).astype(float)


def packed(maps: Array) -> str:
    return base64.b64encode(zlib.compress(np.nan_to_num(maps).astype("<f2").tobytes())).decode()


def begin_replay(folder: Path, heading: ReplayHeading, frames: Sequence[Frame]) -> None:
    lines = [{"format": FORMAT_VERSION} | asdict(heading), *map(asdict, frames)]
    files.write_atomically(folder / REPLAY, "".join(f"{json.dumps(line)}\n" for line in lines))


def add_frame(folder: Path, frame: Frame) -> None:
    with files.writing(folder), (folder / REPLAY).open("a", encoding="ascii") as file:
        file.write(f"{json.dumps(asdict(frame))}\n")


def read_replay(folder: Path) -> tuple[ReplayHeading | None, list[Frame]]:
    """A last line that a kill cut short is left out."""
    path = folder / REPLAY
    if not path.exists():
        return None, []
    try:
        first, *rest = map(json.loads, files.read_bytes(path).split(b"\n")[:-1])
        return ReplayHeading(**without_version(first, path)), [Frame(**each) for each in rest]
    except (ValueError, TypeError, AttributeError):
        raise InputError(f"{path} is damaged.") from None
