import json
import os
import signal
import subprocess
import sys

import pytest

from alg_desktop.cli import main
from alg_desktop.training.record import read_record
from tests.training.small import FLAGS, WORDS


@pytest.fixture
def command(tmp_path):
    (tmp_path / "words.txt").write_text(WORDS, encoding="utf-8")
    return lambda out: ["train", str(tmp_path / "words.txt"), "--out", str(tmp_path / out), *FLAGS]


def test_json_is_alone_on_the_output_and_the_bar_is_not(command, capsys, tmp_path):
    assert main([*command("out"), "--json"]) == 0
    printed, record = capsys.readouterr(), read_record(tmp_path / "out")
    result = json.loads(printed.out)
    assert result.pop("seconds") > 0
    assert result == {
        "held_out_loss": record.held_out_loss,
        "bigram_loss": record.bigram_loss,
        "steps": 12,
        "diagnosis": "stuck",
        "parameters": record.parameters,
    }
    assert "100%" in printed.err


def test_heads_opens_the_folder_and_names_an_unseen_character(command, capsys, tmp_path):
    main(command("out"))
    heads = ["heads", "--layer=0", "--head=1", "--json", str(tmp_path / "out")]
    capsys.readouterr()
    assert main([*heads, "a 猫\n"]) == 0
    assert json.loads(capsys.readouterr().out)["tokens"] == ["a", " ", "猫", "\n"]
    assert main([*heads, "a Ω cat"]) == 1
    assert "'Ω' (U+03A9" in capsys.readouterr().err


@pytest.mark.slow
@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--resume", "--steps=13"], "--steps 12"),
        (["--force", "--width=15"], "multiple of 2"),
        ([], "--resume"),
    ],
)
def test_a_refusal_names_its_cause(command, capsys, flags, cause):
    main(command("out"))
    assert main([*command("out"), *flags]) == 1
    assert cause in capsys.readouterr().err


def test_resume_needs_no_settings_but_needs_a_run(command, capsys):
    assert main([*command("out"), "--resume"]) == 1
    assert "no run to resume" in capsys.readouterr().err
    main([*command("out"), "--tokens=bpe", "--vocabulary=260"])
    assert main([*command("out")[:4], "--resume"]) == 0


@pytest.mark.slow
@pytest.mark.skipif(os.name == "nt", reason="needs signals")
@pytest.mark.parametrize(("name", "status"), [("SIGINT", 130), ("SIGTERM", 130), ("SIGKILL", -9)])
def test_after_a_signal_the_run_resumes_to_the_same_weights(command, tmp_path, name, status):
    broken, whole = ([*command(out), "--steps=300"] for out in ("broken", "whole"))
    launch = [sys.executable, "-m", "alg_desktop", *broken]
    with subprocess.Popen(launch, stderr=subprocess.PIPE, text=True) as child:
        child.stderr.readline()
        child.send_signal(getattr(signal, name))
        assert "Traceback" not in child.stderr.read()
    assert (child.returncode, read_record(tmp_path / "broken").status) == (status, "unfinished")
    assert main([*broken, "--resume"]) == main(whole) == 0
    weights = {(tmp_path / out / "model.safetensors").read_bytes() for out in ("broken", "whole")}
    assert len(weights) == 1
