import errno
import json
import tracemalloc
from dataclasses import replace
from itertools import count
from pathlib import Path

import numpy as np
import pytest

from alg_desktop import files
from alg_desktop.errors import InputError
from alg_desktop.pretrained.model import Model
from alg_desktop.training.engine import Engine
from alg_desktop.training.memory import bytes_needed
from alg_desktop.training.record import read_record
from alg_desktop.training.run import Run
from alg_desktop.training.run_folder import OUR_FILES
from alg_desktop.training.text import text_from_string
from alg_desktop.training.trainer import Diverged
from alg_desktop.transformer.forward import forward
from tests.pretrained.in_memory import in_memory
from tests.training.small import RECIPE, TEXT, WORDS, contents, finish, stopped_at, trained

WEIGHTS = "model.safetensors"


def outcome(folder):
    return replace(read_record(folder), seconds=0), (folder / WEIGHTS).read_bytes()


@pytest.mark.parametrize("changes", [{}, {"family": "llama", "tokens": "bpe"}])
def test_the_folder_opens_as_the_model_that_was_trained(tmp_path, changes):
    trainer, model = trained(tmp_path, replace(RECIPE, **changes)).trainer, Model(tmp_path)
    ids = trainer.corpus.tokens.encode(" 猫 café\n")
    assert (model.config, model.encode(" 猫 café\n")) == (trainer.config, ids.tolist())
    np.testing.assert_allclose(
        forward(model.config, in_memory(model), ids), trainer.logits(ids), atol=1e-5
    )


@pytest.mark.slow
@pytest.mark.parametrize("changes", [{}, {"family": "llama", "tokens": "bpe", "dropout": 0.2}])
def test_resuming_ends_where_an_unbroken_run_does(tmp_path, changes, monkeypatch):
    monkeypatch.setattr("alg_desktop.training.run.POINTS", 3)
    recipe = replace(RECIPE, **changes)
    trained(tmp_path / "whole", recipe)
    for step in (6, recipe.steps):
        folder = stopped_at(step, tmp_path / str(step), recipe).folder
        assert (read_record(folder).status, read_record(folder).step) == ("unfinished", step)
        finish(Run.resume(TEXT, folder))
        assert outcome(folder) == outcome(tmp_path / "whole")
    assert finish(Run.resume(TEXT, folder)).record.status == "finished"


class Killed(BaseException):
    pass


def fail_at(patch, owner, name, call, error):
    original, calls = getattr(owner, name), count()

    def failing(*arguments):
        if next(calls) == call:
            raise error
        return original(*arguments)

    patch.setattr(owner, name, failing)


@pytest.mark.slow
@pytest.mark.parametrize("file", range(len(OUR_FILES)))
def test_a_full_disk_leaves_the_last_checkpoint(tmp_path, monkeypatch, file):
    run = stopped_at(3, tmp_path)
    before = contents(tmp_path)
    fail_at(monkeypatch, files, "write_new", file, OSError(errno.ENOSPC, "No space left"))
    with pytest.raises(InputError, match="No space left"):
        finish(run)
    assert contents(tmp_path) == before


@pytest.mark.slow
@pytest.mark.parametrize("file", range(1, len(OUR_FILES)))
def test_a_kill_while_replacing_a_run_never_mixes_the_two(tmp_path, monkeypatch, file):
    trained(tmp_path / "whole")
    folder = trained(tmp_path / "out", replace(RECIPE, tokens="bpe")).folder
    with monkeypatch.context() as patch, pytest.raises(Killed):
        fail_at(patch, Path, "replace", file, Killed)
        stopped_at(3, folder, force=True)
    assert not (folder / WEIGHTS).exists()
    finish(Run.resume(TEXT, folder))
    assert outcome(folder) == outcome(tmp_path / "whole")


def test_only_force_replaces_a_run_and_other_files_stay(tmp_path):
    trained(tmp_path)
    (tmp_path / "notes.txt").write_text("mine")
    before = contents(tmp_path)
    with pytest.raises(InputError, match="--force"):
        trained(tmp_path)
    with pytest.raises(InputError, match="too short"):
        trained(tmp_path, text=text_from_string("t", "short"), force=True)
    with pytest.raises(Diverged):
        trained(tmp_path, replace(RECIPE, rate=1e30), force=True)
    assert contents(tmp_path) == before
    trained(tmp_path, replace(RECIPE, seed=1), force=True)
    after = contents(tmp_path)
    assert (after.keys(), after["notes.txt"]) == (before.keys(), b"mine")
    assert after[WEIGHTS] != before[WEIGHTS]


@pytest.mark.parametrize("name", [*OUR_FILES, "special_tokens_map.json"])
def test_force_never_replaces_what_training_did_not_write(tmp_path, name):
    (tmp_path / name).write_text("{}")
    for out in (tmp_path, tmp_path / name):
        with pytest.raises(InputError, match="Choose another"):
            trained(out, force=True)
    assert contents(tmp_path) == {name: b"{}"}


def test_a_second_run_in_the_same_folder_stops(tmp_path):
    second = Run.start(TEXT, replace(RECIPE, seed=1), tmp_path)
    trained(tmp_path)
    before = contents(tmp_path)
    with pytest.raises(InputError, match="Another run"):
        finish(second)
    assert contents(tmp_path) == before


def test_resuming_needs_the_same_text_and_engine(tmp_path):
    stopped_at(2, tmp_path)
    with pytest.raises(InputError, match="not the text"):
        Run.resume(text_from_string("words", WORDS[::-1]), tmp_path)
    for engine in (Engine(experiment="other"), Engine(code="other")):
        with pytest.raises(InputError, match="other"):
            Run.resume(TEXT, tmp_path, engine)


@pytest.mark.parametrize(
    "damage",
    [lambda b: b"", lambda b: b[:-99], lambda b: b[:9000] + b"oops" + b[9004:], lambda b: b"text"],
)
def test_a_damaged_checkpoint_is_noticed(tmp_path, damage):
    path = stopped_at(2, tmp_path).folder / "checkpoint.npz"
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(InputError, match="damaged"):
        Run.resume(TEXT, tmp_path)


@pytest.mark.parametrize(("change", "cause"), [({"format": 2}, "Update"), ({"step": []}, "step")])
def test_a_newer_or_damaged_record_is_refused(tmp_path, change, cause):
    path = trained(tmp_path).folder / "run.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    with pytest.raises(InputError, match=cause):
        read_record(tmp_path)


def test_an_experiment_is_not_a_model_folder_even_over_one(tmp_path):
    trained(tmp_path)
    trained(tmp_path, engine=Engine(experiment="no mask", form={"causal": False}), force=True)
    assert contents(tmp_path).keys() == {"run.json", "checkpoint.npz"}


def test_divergence_is_recorded_and_not_resumed(tmp_path):
    with pytest.raises(Diverged, match="rate"):
        trained(tmp_path, replace(RECIPE, rate=1e30))
    assert read_record(tmp_path).status == "diverged"
    with pytest.raises(InputError, match="diverged"):
        Run.resume(TEXT, tmp_path)


@pytest.mark.parametrize(
    "changes", [{"width": 2**16, "layers": 99}, {"batch": 2**16, "width": 8192}]
)
def test_a_model_too_large_is_refused_before_anything_is_written(tmp_path, changes):
    with pytest.raises(InputError, match="too large for memory"):
        trained(tmp_path / "out", replace(RECIPE, **changes))
    assert not (tmp_path / "out").exists()


@pytest.mark.slow
@pytest.mark.parametrize(
    "changes",
    [
        {"width": 512},
        {"context": 256, "batch": 32, "dropout": 0.1},
        {"batch": 3000, "family": "llama"},
    ],
)
def test_the_estimate_of_memory_is_a_little_above_the_truth(tmp_path, changes):
    run = Run.start(TEXT, replace(RECIPE, steps=1, **changes), tmp_path)
    tracemalloc.start()
    finish(run)
    peak = tracemalloc.get_traced_memory()[1] + 3 * run.trainer.optimiser.theta.nbytes
    tracemalloc.stop()
    assert peak < bytes_needed(run.trainer.config, run.record.recipe) < 5 * peak
