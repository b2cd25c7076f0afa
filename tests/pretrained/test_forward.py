import json
import math
import threading

import numpy as np
import pytest
from safetensors.numpy import load_file, save_file

from alg_desktop.attention import attend
from alg_desktop.errors import Cancelled, InputError
from alg_desktop.nn.activations import gelu_erf, silu
from alg_desktop.pretrained import cores, recorder, streamed, threaded_ops
from alg_desktop.pretrained.model import Model
from alg_desktop.pretrained.tokenizer import visible
from alg_desktop.transformer.forward import forward
from alg_desktop.transformer.generation import likeliest
from tests.pretrained.in_memory import in_memory
from tests.pretrained.miniature import write_miniature
from tests.pretrained.variants import (
    EXPECTED,
    OFF,
    TEXT,
    VARIANTS,
    rewrite,
    save_bfloat16,
    write_variant,
)

FAMILIES = ("gpt2", "bert", "llama")


def run(folder, text=TEXT, off=()):
    model = Model(folder)
    return model.run(model.encode(text), off)


def all_weights(result):
    return np.stack([layer.weights() for layer in result.layers])


@pytest.mark.slow
@pytest.mark.parametrize("name", VARIANTS)
@pytest.mark.parametrize("state", ["on", "off"])
def test_each_variant_matches_transformers(tmp_path, name, state):
    expected = json.loads(EXPECTED.read_text())[name]
    assert expected["on"] != expected["off"]
    result = run(write_variant(tmp_path, name), off=[OFF] if state == "off" else [])
    weights = result.weights(2, 3)
    assert weights.dtype == np.float32
    np.testing.assert_allclose(weights[-2], expected[state]["weights"], atol=2e-5)
    if "next" in expected[state]:
        assert result.next_probabilities.dtype == np.float32
        np.testing.assert_allclose(result.next_probabilities[:8], expected[state]["next"], 2e-4)
    else:
        assert result.next_probabilities is None


@pytest.mark.parametrize("family", FAMILIES)
def test_small_pieces_and_recomputed_maps_give_the_same_numbers(tmp_path, monkeypatch, family):
    whole = run(write_miniature(tmp_path, family))
    for name, value in (("PIECE", 100), ("_WORTH_SHARING", 0)):
        monkeypatch.setattr(streamed, name, value)
    for name in ("_WEIGHTS_AT_ONCE", "_ACTIVATED_AT_ONCE"):
        monkeypatch.setattr(threaded_ops, name, 50)
    monkeypatch.setattr(recorder, "KEPT_WEIGHTS", 0)
    pieced = run(tmp_path)
    assert all(layer.kept is None for layer in pieced.layers)
    np.testing.assert_allclose(all_weights(pieced), all_weights(whole), atol=2e-5)


@pytest.mark.parametrize("name", ["gpt2 scaled by depth", "bert", "llama"])
def test_a_heads_scene_gives_its_weights_in_the_workbench_engine(tmp_path, name):
    result = run(write_variant(tmp_path, name))
    trace = attend(result.scene(2, 1))
    np.testing.assert_allclose(trace.weights[0], result.weights(2, 1), atol=1e-6)
    assert trace.scene.tokens == result.labels


@pytest.mark.parametrize("name", ["gpt2 untied, relu", "bert", "llama biases"])
def test_streamed_weights_give_what_weights_in_memory_give_for_a_batch(tmp_path, name):
    model, ids = Model(write_variant(tmp_path, name)), np.array([[5, 6, 7, 2], [9, 9, 1, 0]])
    with model.streamed() as weights:
        found = forward(model.config, weights, ids, threaded_ops.THREADED)
    np.testing.assert_allclose(found, forward(model.config, in_memory(model), ids), atol=2e-5)


def test_a_second_sentence_begins_after_the_first_separator(tmp_path):
    model = Model(write_miniature(tmp_path, "bert"))
    assert model.segments(model.encode("cat sat")).tolist() == [0, 0, 0, 0]
    assert model.segments(model.encode("cat [SEP] sat [SEP] on")).tolist() == [0, 0, 0, 1, 1, 1, 1]


def test_switching_a_head_off_changes_only_later_layers(tmp_path):
    on, off = run(write_miniature(tmp_path)), run(tmp_path, off=[(1, 0)])
    np.testing.assert_array_equal(all_weights(on)[:2], all_weights(off)[:2])
    assert np.abs(all_weights(on)[2] - all_weights(off)[2]).max() > 1e-3


@pytest.mark.parametrize(
    ("family", "prefix"),
    [
        ("gpt2", "transformer."),
        ("bert", "bert."),
        ("llama", "model."),
        ("gpt2", "_orig_mod."),
        ("gpt2", "_orig_mod.transformer."),
        ("llama", "model._orig_mod."),
    ],
)
def test_prefixes_and_old_norm_names_are_understood(tmp_path, family, prefix):
    def old(name):
        name = name.replace("LayerNorm.weight", "LayerNorm.gamma")
        return prefix + name.replace("LayerNorm.bias", "LayerNorm.beta")

    expected = all_weights(run(write_miniature(tmp_path, family)))
    rewrite(tmp_path, lambda tensors: {old(name): each for name, each in tensors.items()})
    np.testing.assert_array_equal(all_weights(run(tmp_path)), expected)


@pytest.mark.parametrize("storage", ["float16", "bfloat16", "float64", "shards"])
def test_every_way_of_storing_the_same_numbers_agrees(tmp_path, storage):
    path = write_miniature(tmp_path, "llama") / "model.safetensors"
    rewrite(tmp_path, lambda tensors: {n: np.round(t * 64) / 64 for n, t in tensors.items()})
    expected = run(tmp_path).next_probabilities
    tensors = {name: each.copy() for name, each in load_file(path).items()}
    path.unlink()
    if storage == "bfloat16":
        save_bfloat16(tensors, path)
    elif storage == "shards":
        homes = {name: f"part-{index % 2}.safetensors" for index, name in enumerate(tensors)}
        for file in set(homes.values()):
            save_file({n: t for n, t in tensors.items() if homes[n] == file}, tmp_path / file)
        (tmp_path / "model.safetensors.index.json").write_text(json.dumps({"weight_map": homes}))
    else:
        save_file({name: each.astype(storage) for name, each in tensors.items()}, path)
    np.testing.assert_array_equal(run(tmp_path).next_probabilities, expected)


@pytest.mark.parametrize(("context", "limit"), [(600, 512), (20, 20)])
def test_the_limit_is_the_context_or_512_and_nothing_is_cut(tmp_path, context, limit):
    model = Model(write_miniature(tmp_path, n_positions=context))
    assert len(model.run(model.encode(" cat" * limit)).tokens) == limit
    with pytest.raises(InputError, match=f"has {limit + 1} tokens.* is {limit}"):
        model.run(model.encode(" cat" * (limit + 1)))


def test_a_tokenizer_file_may_not_pad_or_cut(tmp_path):
    path = write_miniature(tmp_path, "bert") / "tokenizer.json"
    padding = {"strategy": {"Fixed": 6}, "direction": "Right", "pad_id": 0, "pad_type_id": 0}
    settings = {
        "truncation": {"max_length": 6, "strategy": "LongestFirst", "stride": 0},
        "padding": padding | {"pad_token": "[PAD]"},
    }
    path.write_text(json.dumps(json.loads(path.read_text()) | settings))
    assert run(tmp_path, "Cat").tokens == ("[CLS]", "cat", "[SEP]")
    assert len(run(tmp_path, "cat " * 20).tokens) == 22


def test_tokens_read_as_text_and_part_of_a_character_as_bytes(tmp_path):
    result = run(write_miniature(tmp_path), "<b cat\né")
    assert result.tokens == ("<", "b", " cat", "\n", r"\xc3", r"\xa9")
    assert result.labels[2:4] == ("·cat", r"\n")
    assert visible("\u202e") == r"\u202e"


@pytest.mark.parametrize(
    ("family", "text", "cause"),
    [("gpt2", "", "no tokens"), ("bert", "  \n", "no tokens"), ("gpt2", "a\udcff", "Unicode")],
)
def test_text_without_tokens_is_refused(tmp_path, family, text, cause):
    with pytest.raises(InputError, match=cause):
        run(write_miniature(tmp_path, family), text)


def test_a_pass_can_be_cancelled(tmp_path):
    with pytest.raises(Cancelled):
        Model(write_miniature(tmp_path)).run([1, 2], cancelled=lambda: True)


def test_activations_match_their_definitions_without_overflow():
    x = np.concatenate([np.linspace(-8, 8, 2001), [-300, 300]])
    exact = [each * (1 + math.erf(each / math.sqrt(2))) / 2 for each in x]
    np.testing.assert_allclose(gelu_erf(x.astype(np.float32)), exact, atol=1e-6)
    np.testing.assert_allclose(silu(x.astype(np.float32)), x / (1 + np.exp(-x)), atol=2e-6)


def test_likeliest_is_in_order_and_copes_with_a_small_vocabulary():
    assert likeliest(np.array([0.2, 0.5, 0.3])) == [1, 2, 0]


def test_a_helpers_failure_reaches_the_caller(monkeypatch):
    monkeypatch.setattr(cores, "_HELPERS", 1)
    caller, helped = threading.current_thread(), threading.Event()

    def work(_):
        if threading.current_thread() is caller:
            return helped.wait(30)
        helped.set()
        raise InputError("from the helper")

    with pytest.raises(InputError, match="from the helper"):
        cores.share(work, [0, 1])


@pytest.mark.parametrize("family", FAMILIES)
def test_a_pass_that_predicts_nothing_has_the_same_maps(tmp_path, family):
    model = Model(write_miniature(tmp_path, family))
    whole, short = (model.run(model.encode(TEXT), [OFF], predict=each) for each in (True, False))
    assert np.array_equal(all_weights(short), all_weights(whole))
    assert short.next_probabilities is None
