import json
import os
import subprocess
import sys

import numpy as np
import pytest
from PySide6.QtGui import QImage

from alg_desktop import pretrained
from alg_desktop.cli import main
from alg_desktop.ui.screens.lab import picture
from tests.pretrained.real import require_extra

require_extra()

from tests.pretrained.loopback_hub import serving  # noqa: E402
from tests.pretrained.miniature import write_miniature  # noqa: E402

HEAD = ["--layer", "2", "--head", "1"]
DISPLAY_VARIABLES = ("DISPLAY", "QT_QPA_PLATFORM")


@pytest.fixture
def tiny(tmp_path):
    return str(write_miniature(tmp_path / "tiny"))


def report(capsys, *arguments):
    assert main(["heads", *arguments, "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_json_has_tokens_weights_and_next_tokens(tiny, capsys):
    printed = report(capsys, tiny, "a cat sat", *HEAD)
    assert printed["tokens"] == ["a", " cat", " sat"]
    assert len(printed["token_ids"]) == 3
    np.testing.assert_allclose(np.tril(printed["weights"]).sum(axis=1), 1, atol=1e-6)
    chances = [chance for _, chance in printed["next_top5"]]
    assert chances == sorted(chances, reverse=True)
    switched = report(capsys, tiny, "a cat sat", *HEAD, "--off", "2,1")
    assert switched["weights"] == printed["weights"]
    assert switched["next_top5"] != printed["next_top5"]


def test_bert_has_no_next_token(tmp_path, capsys):
    assert "next_top5" not in report(capsys, str(write_miniature(tmp_path, "bert")), "cat", *HEAD)


@pytest.mark.parametrize(
    ("count", "first_row"), [(3, "·cat 1.000 0.000 0.000"), (20, "1.000 on 1")]
)
def test_text_output_suits_short_and_long_texts(tiny, capsys, count, first_row):
    assert main(["heads", tiny, " cat" * count, *HEAD]) == 0
    printed = capsys.readouterr().out
    assert first_row in printed
    assert "Next token" in printed


@pytest.mark.slow
def test_naming_a_hub_model_downloads_it_once_then_works_offline(tmp_path, monkeypatch, capsys):
    with serving(tmp_path, monkeypatch):
        assert main(["heads", "school/tiny", "a cat", *HEAD, "--json"]) == 0
    first = capsys.readouterr()
    assert "kB, licence: mit" in first.err
    assert report(capsys, "school/tiny", "a cat", *HEAD) == json.loads(first.out)
    assert [each["name"] for each in report(capsys, "--list")["models"]] == ["school/tiny"]
    assert main(["heads", "--remove", "tiny"]) == 0
    assert main(["heads", "school/tiny", "a cat", *HEAD]) == 1
    assert "no connection" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["cat", "--layer", "3", "--head", "0"], "no layer 3: this model's layers are 0 to 2"),
        (["cat", "--layer", "0", "--head", "-1"], "no head -1"),
        (["cat", *HEAD, "--off", "0,9"], "no head 9"),
        (["", *HEAD], "no tokens"),
        ([" cat" * 513, *HEAD], "513 tokens"),
    ],
)
def test_bad_input_exits_1_with_its_cause(tiny, capsys, arguments, cause):
    assert main(["heads", tiny, *arguments]) == 1
    printed = capsys.readouterr()
    assert (cause in printed.err, printed.out) == (True, "")


def test_a_missing_folder_is_not_taken_for_a_hub_name(tmp_path, capsys):
    assert main(["heads", str(tmp_path / "absent"), "cat", *HEAD]) == 1
    assert "does not exist" in capsys.readouterr().err


@pytest.mark.parametrize("arguments", [[], ["./m", "cat"], ["./m", "cat", "--layer", "0"]])
def test_wrong_usage_exits_2(arguments):
    with pytest.raises(SystemExit, match="2"):
        main(["heads", *arguments])


def test_only_a_download_needs_the_extra(tiny, capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "huggingface_hub", None)
    assert main(["heads", tiny, "cat", *HEAD]) == 0
    assert main(["heads", "school/tiny", "cat", *HEAD]) == 1
    assert pretrained.INSTALL_COMMAND in capsys.readouterr().err


@pytest.mark.slow
def test_the_picture_draws_each_heads_own_weights_without_a_display(tiny, tmp_path, capsys):
    out = tmp_path / "maps.png"
    command = [sys.executable, "-m", "alg_desktop", "heads", tiny, "a cat sat", "--picture", out]
    bare = {key: value for key, value in os.environ.items() if key not in DISPLAY_VARIABLES}
    finished = subprocess.run(command, env=bare, capture_output=True, check=True)
    assert finished.stdout == finished.stderr == b""
    image, weights = QImage(out), report(capsys, tiny, "a cat sat", "--layer", "2", "--head", "3")
    left, top = (size - picture.MARGIN - picture.MAP for size in image.size().toTuple())
    middles = [picture.MAP * sixth // 6 for sixth in (1, 3, 5)]
    shades = [[image.pixelColor(left + x, top + y).lightness() for x in middles] for y in middles]
    assert np.corrcoef(np.ravel(shades), np.ravel(weights["weights"]))[0, 1] < -0.98


@pytest.mark.parametrize(("name", "cause"), [("m.jpg", "end in .png"), ("no/m.png", "be written")])
def test_a_picture_that_cannot_be_saved_is_named(qapp, tiny, tmp_path, capsys, name, cause):
    assert main(["heads", tiny, "cat", "--picture", str(tmp_path / name)]) == 1
    assert cause in capsys.readouterr().err
