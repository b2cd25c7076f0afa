"""The three reference models, against what transformers computed for them."""

import json
from functools import cache

import numpy as np
import pytest

from alg_desktop import paths
from alg_desktop.cli import main
from alg_desktop.interpret import badges, patterns
from alg_desktop.pretrained.catalogue import DEFAULT, SUGGESTIONS, format_size, suggestion
from alg_desktop.pretrained.model import Model
from alg_desktop.transformer.generation import likeliest
from tests.pretrained.real import real_folder

NAMES = [each.name for each in SUGGESTIONS]


@cache
def real(name):
    return Model(real_folder(name))


@cache
def run(name, text, off=()):
    return real(name).run(real(name).encode(text), off)


def cases(shared, name):
    reference = json.loads((shared / "reference" / "models.json").read_text(encoding="utf-8"))
    assert reference["revisions"][name] == suggestion(name).revision
    found = [case for case in reference["cases"] if case["model"] == name]
    assert found
    return found


@pytest.mark.slow
@pytest.mark.parametrize("name", NAMES)
def test_every_reference_case(shared, name):
    for case in cases(shared, name):
        result = run(name, case["text"])
        assert list(result.ids) == case["token_ids"]
        weights = result.weights(case["layer"], case["head"])
        np.testing.assert_allclose(weights, case["weights"], atol=1e-4, rtol=0)
        chances = result.next_probabilities
        top = [] if chances is None else [[each, chances[each]] for each in likeliest(chances)]
        np.testing.assert_allclose(top, case.get("next_top5", []), atol=1e-4, rtol=0)


@pytest.mark.slow
@pytest.mark.parametrize("name", NAMES)
def test_the_command_prints_a_reference_case(shared, capsys, name):
    case = cases(shared, name)[3]
    chosen = ["--layer", str(case["layer"]), "--head", str(case["head"])]
    assert main(["heads", str(real_folder(name)), case["text"], *chosen, "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert printed["token_ids"] == case["token_ids"]
    for key in ("weights", "next_top5"):
        np.testing.assert_allclose(printed.get(key, []), case.get(key, []), atol=1e-4, rtol=0)


def test_a_sentence_pair_has_two_segments(shared):
    case = json.loads((shared / "cases" / "pair-expected.json").read_text())
    result = run(suggestion("all-MiniLM-L6-v2").name, "the owl hunts [SEP] it is hungry")
    assert list(result.ids) == case["token_ids"]
    weights = result.weights(case["layer"], case["head"])
    np.testing.assert_allclose(weights, case["weights"], atol=1e-4, rtol=0)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["distilgpt2", "all-MiniLM-L6-v2"])
def test_badges_find_the_reference_heads(shared, name):
    notable = json.loads((shared / "reference" / "notable-heads.json").read_text())["heads"][name]
    shares = badges.measure(real(suggestion(name).name))
    for pattern in patterns.PATTERNS:
        listed = notable["first" if pattern.name == "sink" else pattern.name]
        for layer, head, share in listed:
            # The probe texts differ from the reference's, so the shares agree only roughly.
            assert shares[pattern.name][layer, head] == pytest.approx(share, abs=0.1)
            assert (pattern in patterns.earned(shares, layer, head)) == (share >= 0.5)


@pytest.mark.parametrize("offered", SUGGESTIONS, ids=NAMES)
def test_the_stated_size_is_true(offered):
    files = [each for each in real_folder(offered.name).iterdir() if each.name != "download.json"]
    # An earlier download lacks a few kilobytes of tokenizer settings, and is as good.
    assert format_size(sum(each.stat().st_size for each in files)) == format_size(offered.size)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "example"),
    [(offered.name, example) for offered in SUGGESTIONS for example in offered.examples],
)
def test_each_example_shows_what_it_promises(name, example):
    result = run(name, example.text)
    count = len(result.ids)
    targets = patterns.targets(result.ids, result.config.causal)
    target = {
        "Previous token": targets["previous"],
        "Next token": np.eye(count, k=1, dtype=bool),
    }.get(example.title, targets["induction"])
    weights = result.weights(example.layer, example.head)
    assert patterns.share(weights, target) > 0.5
    assert target[example.query, weights[example.query].argmax()]


@pytest.mark.slow
def test_switching_the_induction_head_off_weakens_the_guess():
    example = DEFAULT.examples[-1]
    on = run(DEFAULT.name, example.text).next_probabilities
    off = run(DEFAULT.name, example.text, ((example.layer, example.head),)).next_probabilities
    assert real(DEFAULT.name).tokenizer.piece(int(on.argmax())) == " O"
    assert off.argmax() == on.argmax()
    assert 0.5 < off.max() / on.max() < 0.6


def test_what_the_guided_concept_says_of_its_two_heads():
    sentence = "I saw Mira Okafor and later Mira Okafor left"
    assert sentence in (paths.builtin_course() / "concepts" / "real-heads.md").read_text("utf-8")
    result = run(DEFAULT.name, sentence)
    pieces = [token.strip() for token in result.tokens]
    assert pieces[2:7] == pieces[9:14] == ["Mir", "a", "O", "ka", "for"]
    assert np.diagonal(result.weights(2, 11), -1)[1:].min() > 0.95
    assert result.weights(3, 10).argmax(axis=1).tolist() == [0] * 9 + [3, 4, 5, 6, 7, 0]
