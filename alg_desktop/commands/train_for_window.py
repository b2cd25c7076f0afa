"""`--train-for-window`: the program as the child process that starts or resumes a kept run."""

import argparse
import time
import traceback
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path

from alg_desktop.errors import InputError
from alg_desktop.practice.coding.processes import limit_this_process
from alg_desktop.practice.scratch.own_code import OwnCode
from alg_desktop.training.checkpoint import CHECKPOINT
from alg_desktop.training.engine import OURS
from alg_desktop.training.experiments import EXPERIMENTS
from alg_desktop.training.kept.camera import Camera
from alg_desktop.training.kept.channel import Channel
from alg_desktop.training.kept.frames import add_frame, begin_replay, read_replay
from alg_desktop.training.kept.plan import CODE, read_plan
from alg_desktop.training.run import Run, Stepped
from alg_desktop.training.texts import BUILT_IN
from alg_desktop.training.trainer import Diverged

_SECONDS_BETWEEN_REPORTS = 0.2


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, help="holds the run's plan")


def run(options: argparse.Namespace) -> int:
    channel = Channel()
    try:
        with suppress(Diverged):  # The record says so, and the window diagnoses it.
            _train(*_prepare(options.folder), channel)
    except InputError as error:
        channel.report(problem=str(error))
    except Exception as error:  # Nobody reads this process's tracebacks.
        channel.report(problem=f"Training failed: {traceback.format_exception_only(error)[-1]}")
    return 0


def _prepare(folder: Path) -> tuple[Run, Camera]:
    plan = read_plan(folder)
    experiment = EXPERIMENTS.get(plan.experiment)
    engine, recipe = experiment.engine if experiment else OURS, plan.recipe
    own = None
    if plan.own_code:
        limit_this_process()  # A slip in their code must not take all the computer's memory.
        own = OwnCode(folder / CODE)
        engine, recipe = own.engine, own.fitted(recipe)
    if (folder / CHECKPOINT).exists():
        training = Run.resume(plan.text(), folder, engine)
    else:
        training = Run.start(plan.text(), recipe, folder, engine, force=True)
    if plan.text_sha256 not in ("", training.record.text_sha256):
        raise InputError(
            f"{plan.text_title} has changed since the unchanged run, so the two would not "
            "compare. Train on it again first."
        )
    if experiment:
        training.trainer = experiment.narrowed(training.trainer)
    camera = Camera(training.trainer, BUILT_IN.get(plan.built_in), own.sample if own else None)
    if own:
        camera.heading = replace(camera.heading, notes=own.notes, own_tasks=own.working)
    return training, camera


def _train(training: Run, camera: Camera, channel: Channel) -> None:
    folder, reported_at = training.folder, 0.0
    kept = [each for each in read_replay(folder)[1] if each.step <= training.record.step]
    begin_replay(folder, camera.heading, kept)
    training.save()
    channel.report(ready=True)
    for event in training.train():
        if isinstance(event, Stepped) and event.point is not None:
            frame = camera.frame(event.point)
            add_frame(folder, frame)
            channel.report(frame=asdict(frame))
        pausing = not channel.may_go_on.is_set()
        if pausing or time.monotonic() - reported_at > _SECONDS_BETWEEN_REPORTS:
            channel.report(step=training.trainer.step)
            reported_at = time.monotonic()
        if pausing:
            training.save()
            channel.may_go_on.wait()
        if channel.stopping:
            training.save()
            return
