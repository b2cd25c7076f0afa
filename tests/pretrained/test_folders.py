"""Folders as people have them, sound and broken."""

import json

import numpy as np
import pytest

from alg_desktop.errors import InputError
from alg_desktop.pretrained.model import Model
from tests.pretrained.miniature import write_miniature
from tests.pretrained.variants import TEXT, edit_json, rewrite

_LINEAR = {"rope_type": "linear", "factor": 2.0}


@pytest.mark.parametrize(
    ("family", "changes", "cause"),
    [
        ("gpt2", {"model_type": "t5"}, "architecture is t5"),
        ("gpt2", {"model_type": None}, "no model_type"),
        ("gpt2", {"n_head": 5}, "does not split into 5 heads"),
        ("gpt2", {"n_layer": "3"}, "n_layer as '3'.* a whole number"),
        ("gpt2", {"n_layer": 10**9}, "lack h.3.ln_1.weight"),
        ("gpt2", {"n_embd": 48}, "wte.weight has shape"),
        ("gpt2", {"layer_norm_epsilon": "tiny"}, "layer_norm_epsilon as 'tiny'.* number"),
        ("gpt2", {"activation_function": "mish"}, "mish"),
        ("bert", {"position_embedding_type": "relative_key"}, "relative_key"),
        ("llama", {"rope_scaling": {"rope_type": "yarn"}}, "yarn"),
        ("llama", {"rope_interleaved": True}, "rotate-half"),
        ("llama", {"num_key_value_heads": 3}, "unevenly"),
        ("llama", {"quantization_config": {"bits": 4}}, "quantised"),
        ("llama", {"rope_scaling": _LINEAR, "rope_parameters": {"rope_theta": 9.0}}, "disagree"),
        ("llama", {"rope_parameters": {"full_attention": _LINEAR}}, "each kind of layer"),
        ("llama", {"rope_parameters": {"partial_rotary_factor": 0.5}}, "rotate-half"),
        ("llama", {"rope_scaling": {"type": "linear"}}, "has no factor"),
        ("llama", {"rope_scaling": "linear"}, "rope_scaling"),
        ("llama", {"mlp_bias": True}, "lack layers.0.mlp.gate_proj.bias"),
        ("llama", {"head_dim": 5}, "5 wide"),
        ("gpt2", {"is_causal": "false"}, "is_causal"),
        ("gpt2", {"n_layer": True}, "n_layer"),
        ("gpt2", {"n_embd": ...}, "has no n_embd"),
        ("gpt2", {"model_type": ["gpt2"]}, "architecture is"),
        ("bert", {"pruned_heads": {"0": [1]}}, "pruned_heads"),
    ],
)
def test_a_config_that_cannot_run_is_named(tmp_path, family, changes, cause):
    edit_json(write_miniature(tmp_path, family) / "config.json", **changes)
    with pytest.raises(InputError, match=cause):
        Model(tmp_path)


@pytest.mark.parametrize("name", ["config.json", "tokenizer.json", "model.safetensors"])
@pytest.mark.parametrize("kept", [0, 0.01, 0.999])
def test_a_cut_off_file_is_named(tmp_path, name, kept):
    path = write_miniature(tmp_path) / name
    path.write_bytes(path.read_bytes()[: int(kept * path.stat().st_size)])
    with pytest.raises(InputError, match=f"{path.stem}.* cut off"):
        Model(tmp_path)


@pytest.mark.parametrize("name", ["config.json", "tokenizer.json", "model.safetensors"])
def test_a_missing_file_is_named(tmp_path, name):
    (write_miniature(tmp_path) / name).unlink()
    with pytest.raises(InputError, match=f"has no {name}"):
        Model(tmp_path)


def test_pickled_weights_are_refused(tmp_path):
    (write_miniature(tmp_path) / "model.safetensors").rename(tmp_path / "pytorch_model.bin")
    with pytest.raises(InputError, match="pickle"):
        Model(tmp_path)


def test_a_clone_without_its_large_files_is_explained(tmp_path):
    (write_miniature(tmp_path) / "model.safetensors").write_text("version https://git-lfs.x/v1\n")
    with pytest.raises(InputError, match="git lfs pull"):
        Model(tmp_path)


def test_an_index_may_name_only_files_beside_it(tmp_path):
    (write_miniature(tmp_path) / "model.safetensors").unlink()
    index = {"weight_map": {"wte.weight": "../other.safetensors"}}
    (tmp_path / "model.safetensors.index.json").write_text(json.dumps(index))
    with pytest.raises(InputError, match="not a safetensors file beside it"):
        Model(tmp_path)


@pytest.mark.parametrize(
    ("name", "spoil", "cause"),
    [
        ("h.1.attn.c_attn.weight", lambda w: w * np.nan, "not finite in layer 1"),
        ("ln_f.weight", lambda w: w * np.inf, "not finite in the next token"),
        ("wte.weight", lambda w: w.astype(np.int8), "stored as I8"),
    ],
)
def test_unusable_numbers_are_named(tmp_path, name, spoil, cause):
    rewrite(write_miniature(tmp_path), lambda tensors: tensors | {name: spoil(tensors[name])})
    with pytest.raises(InputError, match=cause):
        Model(tmp_path).run([1, 2, 3])


def test_another_models_tokenizer_is_noticed(tmp_path):
    model = Model(write_miniature(tmp_path, vocab_size=50))
    with pytest.raises(InputError, match="do not belong together"):
        model.run(model.encode(TEXT))


def test_weights_that_shrink_or_vanish_while_open_are_named(tmp_path):
    model, path = Model(write_miniature(tmp_path)), tmp_path / "model.safetensors"
    path.write_bytes(path.read_bytes()[:5000])
    with pytest.raises(InputError, match="cut off while"):
        model.run([1])
    path.unlink()
    with pytest.raises(InputError, match="no longer be read"):
        model.run([1])


def test_a_file_or_a_hub_cache_folder_stands_for_the_model(tmp_path):
    snapshot = write_miniature(tmp_path / "modèle à moi" / "snapshots" / "abc")
    assert Model(tmp_path / "modèle à moi").folder == snapshot
    assert Model(snapshot / "model.safetensors").folder == snapshot


@pytest.mark.parametrize(
    ("changes", "limit"),
    [
        ({"model_type": "mistral", "use_sliding_window": False}, 4),
        ({"model_type": "mistral", "sliding_window": None}, 512),
        ({"model_type": "qwen2", "use_sliding_window": True}, 4),
    ],
)
def test_a_text_longer_than_a_sliding_window_is_refused(tmp_path, changes, limit):
    model = Model(write_miniature(tmp_path, "llama", **{"sliding_window": 4} | changes))
    with pytest.raises(InputError, match=f"limit for this model is {limit}\\."):
        model.run([1] * (limit + 1))
