"""`train`: train a small GPT on a text, and save it as a model folder."""

import argparse
import json
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from alg_desktop.commands import add_json_flag
from alg_desktop.commands.train_progress import ProgressBar
from alg_desktop.errors import InputError
from alg_desktop.training.checkpoint import read_checkpoint
from alg_desktop.training.diagnosis import diagnose, trainer_leaks
from alg_desktop.training.engine import OURS
from alg_desktop.training.recipe import SIZES, STANDARD, Recipe
from alg_desktop.training.run import Run
from alg_desktop.training.text import text_from_string
from alg_desktop.training.text_files import text_from_path
from alg_desktop.training.texts import BUILT_IN, BuiltInText

_INTERRUPTED = 130
_SETTINGS: dict[str, tuple[type, str]] = {
    "vocabulary": (int, f"the most tokens, with --tokens bpe (default: {STANDARD.vocabulary})"),
    "steps": (int, "updates of the weights"),
    "seed": (int, "the same seed repeats a run (default: 0)"),
    "layers": (int, "blocks"),
    "heads": (int, "attention heads in each block"),
    "width": (int, "features of each token"),
    "context": (int, "tokens that the model sees at once"),
    "batch": (int, "windows of text in each step"),
    "rate": (float, "the learning rate at its peak"),
    "dropout": (float, "the share of values dropped while training (default: 0)"),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "text", metavar="TEXT", help=f"a text file, a folder of them, or {', '.join(BUILT_IN)}"
    )
    parser.add_argument("--out", type=Path, required=True, metavar="FOLDER", help="for the model")
    parser.add_argument("--size", choices=SIZES, help="default: standard, about a minute")
    parser.add_argument("--family", choices=("gpt2", "llama"), help="default: gpt2")
    parser.add_argument("--tokens", choices=("characters", "bpe"), help="default: characters")
    for name, (kind, purpose) in _SETTINGS.items():
        parser.add_argument(f"--{name}", type=kind, metavar="N", help=purpose)
    parser.add_argument(
        "--code", type=Path, metavar="FOLDER", help="train with the functions in this export"
    )
    existing = parser.add_mutually_exclusive_group()
    existing.add_argument("--resume", action="store_true", help="go on with the run in FOLDER")
    existing.add_argument("--force", action="store_true", help="replace the run in FOLDER")
    add_json_flag(parser)


def run(options: argparse.Namespace) -> int:
    began = time.perf_counter()
    if not options.text.strip():  # As a path, it would be the whole current folder.
        raise InputError("TEXT is empty. Name a text file or a folder of them.")
    built_in, engine = _built_in(options.text, options.out), OURS
    text_settings = dict(built_in.recipe) if built_in else {}
    if built_in:
        text = text_from_string(built_in.title, built_in.text)
    else:
        text = text_from_path(Path(options.text))
    own = None
    if options.code is not None:
        from alg_desktop.practice.scratch.own_code import OwnCode  # Other runs start sooner.

        own = OwnCode(options.code)
        engine = own.engine
    if options.resume:
        began_with = read_checkpoint(options.out).record.recipe
        _require_same(_recipe(options, began_with, text_settings), began_with)
        training = Run.resume(text, options.out, engine)
    else:
        recipe = _recipe(options, replace(STANDARD, **text_settings), text_settings)
        recipe = own.fitted(recipe) if own else recipe
        training = Run.start(text, recipe, options.out, engine, options.force)
    earlier_seconds = training.record.seconds
    for notice in (*text.notices, *(own.notes if own else ())):
        print(notice, file=sys.stderr)

    with _stop_requests() as stop, closing(ProgressBar(training.record)) as bar:
        for event in training.train():
            bar.show(event)
            if stop.is_set():
                training.save()
                break
    if training.record.status != "finished":
        print(
            f"Stopped after step {training.record.step:,}, and saved in {options.out}. "
            "To go on, run the command again with --resume.",
            file=sys.stderr,
        )
        return _INTERRUPTED
    _print_result(training, earlier_seconds + time.perf_counter() - began, options.json)
    return 0


def _built_in(name: str, out: Path) -> BuiltInText | None:
    """Someone's own file or folder of that name comes first."""
    if name not in BUILT_IN or (Path(name).exists() and Path(name).resolve() != out.resolve()):
        return None
    if source := BUILT_IN[name].missing_source():
        print(f"Downloading {source.url}\n{source.credit}", file=sys.stderr)
    return BUILT_IN[name]


def _recipe(options: argparse.Namespace, usual: Recipe, text_settings: dict[str, Any]) -> Recipe:
    """The flags overrule the text's own settings, which overrule the size."""
    given = {name: getattr(options, name) for name in ("family", "tokens", *_SETTINGS)}
    given = {name: value for name, value in given.items() if value is not None}
    if options.size:
        usual, given = SIZES[options.size], text_settings | given
    recipe = replace(usual, **given)
    if options.vocabulary is not None and recipe.tokens != "bpe":
        options.usage_error("--vocabulary goes with --tokens bpe")
    return recipe


def _require_same(asked: Recipe, began_with: Recipe) -> None:
    for name in ("family", "tokens", *_SETTINGS):
        if (now := getattr(asked, name)) != (then := getattr(began_with, name)):
            raise InputError(
                f"This run began with --{name} {then}, so it cannot go on with {now}. "
                "With no settings, --resume uses the run's own."
            )


@contextmanager
def _stop_requests() -> Iterator[threading.Event]:
    """Ctrl+C or a polite kill waits for the step to end. A second one does not wait."""
    stop = threading.Event()

    def request(*_: object) -> None:
        if stop.is_set():
            raise KeyboardInterrupt
        stop.set()

    earlier = {each: signal.signal(each, request) for each in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield stop
    finally:
        for each, handler in earlier.items():
            signal.signal(each, handler)


def _print_result(training: Run, seconds: float, as_json: bool) -> None:
    record = training.record
    diagnosis = diagnose(record, trainer_leaks(training.trainer))
    if as_json:
        result = {
            "held_out_loss": record.held_out_loss,
            "bigram_loss": record.bigram_loss,
            "steps": record.step,
            "parameters": record.parameters,
            "seconds": round(seconds, 3),
            "diagnosis": diagnosis and diagnosis.name,
        }
        print(json.dumps(result))
        return
    print(f"Trained {record.parameters:,} parameters for {record.step:,} steps in {seconds:.0f} s.")
    print(
        f"Held-out loss: {record.held_out_loss:.3f} nats a token. "
        f"A bigram model gets {record.bigram_loss:.3f}."
    )
    if diagnosis:
        print(f"{diagnosis.title}. {diagnosis.words}")
    print(f"The model is in {training.folder}.")
