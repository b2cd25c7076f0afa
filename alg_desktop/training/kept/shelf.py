"""The folders of the kept runs: making, reading, listing and removing them."""

import re
import shutil
from dataclasses import dataclass, field
from pathlib import Path

from alg_desktop import files, paths
from alg_desktop.errors import refusals_as
from alg_desktop.training.diagnosis import Diagnosis, diagnose
from alg_desktop.training.kept.frames import Frame, ReplayHeading, read_replay
from alg_desktop.training.kept.plan import PLAN, Plan, read_plan
from alg_desktop.training.record import RECORD, Record, read_record


@dataclass
class KeptRun:
    folder: Path
    plan: Plan
    record: Record | None = None  # None until its text has been read
    heading: ReplayHeading | None = None
    frames: list[Frame] = field(default_factory=list)

    @property
    def title(self) -> str:
        return f"Run {_number(self.folder)}: {self.plan.title}"

    @property
    def has_ended(self) -> bool:
        return self.record is not None and self.record.status != "unfinished"

    @property
    def is_finished(self) -> bool:
        return self.record is not None and self.record.status == "finished"

    @property
    def diagnosis(self) -> Diagnosis | None:
        leaks = any(frame.leaks for frame in self.frames)
        return diagnose(self.record, leaks) if self.record else None


def runs_folder() -> Path:
    return paths.home() / "runs"


def run_folders() -> list[Path]:
    """The newest first."""
    return sorted((each.parent for each in runs_folder().glob(f"*/{PLAN}")), key=_number)[::-1]


def new_run(plan: Plan) -> KeptRun:
    number = max(map(_number, runs_folder().glob("*")), default=0) + 1
    words = "-".join(re.findall(r"\w+", plan.title.lower()))[:40]
    folder = runs_folder() / f"{number}-{words}"
    files.make_folder(folder)
    plan.write(folder)
    return KeptRun(folder, plan)


def read_run(folder: Path, with_frames: bool = True) -> KeptRun:
    """Frames after the last checkpoint are left out, since resuming takes them again."""
    run = KeptRun(folder, read_plan(folder))
    if (folder / RECORD).exists():
        run.record = record = read_record(folder)
        if with_frames:
            run.heading, frames = read_replay(folder)
            run.frames = [each for each in frames if each.step <= record.step]
    return run


def remove_run(folder: Path) -> None:
    with refusals_as(f"{folder} cannot be removed"):
        shutil.rmtree(folder)


def _number(folder: Path) -> int:
    digits = re.match(r"[0-9]+", folder.name)
    return int(digits[0]) if digits else 0
