import io
import json
import subprocess
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from alg_desktop.cli import main
from alg_desktop.numbers.tensor_files import TensorFile
from alg_desktop.numbers.tensors import printed_tensor
from alg_desktop.practice.stage_check import check_stages
from alg_desktop.practice.weight_check import Asking
from alg_desktop.scenes.axes import Choices
from alg_desktop.scenes.tensor_scene import scene_from_tensors, scene_tensors
from tests.pretrained.real import pytorch_python

KINDS = ("float32", "float16", "bfloat16")


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder, script = (
        tmp_path_factory.mktemp("torch"),
        Path(__file__).with_name("pytorch_tensors.py"),
    )
    subprocess.run([pytorch_python(), script], cwd=folder, check=True)
    return folder


@pytest.fixture
def run(capsys):
    def command(line):
        status, (out, error) = main([*line.split(), "--json"]), capsys.readouterr()
        return error if status else json.loads(out)

    return command


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("form", ["safetensors", "npz", "txt"])
def test_pytorchs_right_and_wrong_answers(saved, run, monkeypatch, kind, form):
    monkeypatch.chdir(saved)
    scene, answer = f"{kind}.{form} --batch 1", f"{kind}.{form}:{{}}"
    if form == "txt":
        scene, answer = " ".join(f"--{n} {kind}-{n}.txt" for n in "qkv"), f"{kind}-{{}}.txt"
    for flag, name, slips in (
        ("weights", "weights", None),
        ("output", "out", None),
        ("output", "_joined", None),
        ("weights", "_unscaled_weights", {"no-scaling"}),
        ("output", "_reshaped", {"heads-not-transposed"}),
        ("output", "_both", {"heads-not-transposed"}),
        ("output", "_unscaled", {"no-scaling"}),
        ("output", "_unmasked", {"mask-ignored"}),
        ("output", "_unmasked_reshaped", {"mask-ignored", "heads-not-transposed"}),
        ("output", "_too_large", set()),
    ):
        result = run(f"mark {scene} --causal --{flag} {answer.format(name)}")
        assert result["correct"] == (slips is None), (name, result)
        assert set(result["slips"]) == (slips or set()), (name, result)


def slips_in(tensors, stage, answer, choices, causal=True):
    """As Check my numbers finds them: None for a right answer."""
    reading = scene_from_tensors(tensors, choices)
    reading = replace(reading, scene=replace(reading.scene, causal=causal))
    verdict = check_stages(reading, {stage: answer}, choices, Asking())[-1].verdict
    return None if verdict.correct else {slip for each in verdict.explanations for slip in each}


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("form", ["safetensors", "npz", "txt"])
def test_pytorchs_right_and_wrong_scores_and_gradients(saved, kind, form):
    def read(name):
        if form == "txt":
            return printed_tensor(name, (saved / f"{kind}-{name}.txt").read_text())
        return TensorFile(saved / f"{kind}.{form}").read(name)

    inputs, choices = {n: read(n) for n in "qkv"}, Choices(batch=None if form == "txt" else 1)
    expected = {
        ("scores", "scores"): None,
        ("scores", "_plain_scores"): None,
        ("scaled", "_filled_scores"): None,
        ("scaled", "_plain_scores"): {"no-scaling"},
        ("scores", "_scores_over_d"): {"divided-by-d"},
        ("scores", "_scores_turned"): {"scores-transposed"},
        ("scores", "_scores_flipped"): {"mask-flipped"},
        ("grad_q", "dq"): None,
        ("grad_k", "dk"): None,
        ("grad_v", "dv"): None,
        ("grad_q", "_dq_by_hand"): None,
        ("grad_q", "_dq_unscaled"): {"no-scaling"},
        ("grad_v", "_dv_unmasked"): {"mask-ignored"},
        ("grad_q", "_dq_no_scale"): {"scale-left-out-backward"},
        ("grad_q", "_dq_no_mean"): {"weighted-mean-left-out"},
        ("grad_k", "_dk_untransposed"): {"transpose-ignored"},
        ("grad_k", "_dk_too_large"): set(),
    }
    assert {(s, name): slips_in(inputs, s, read(name), choices) for s, name in expected} == expected


@pytest.mark.slow
def test_the_gradients_of_multihead_attention_agree(saved):
    file, choices = TensorFile(saved / "back.npz"), Choices("TBD", 2, 2, "hide")

    def slips(stage, name):
        return slips_in(scene_tensors(file), stage, file.read(name), choices, causal=False)

    for name in ("x", "w_q", "w_k", "w_v", "w_o"):
        assert slips(f"grad_{name}", f"d{name}") is None
    assert slips("grad_w_o", "_dw_o_as_stored") == {"gradient-transposed"}
    assert slips("grad_w_q", "dw_k") is not None


@pytest.mark.slow
@pytest.mark.parametrize("key_heads", [1, 2])
def test_grouped_key_heads_are_shared_as_pytorch_shares_them(saved, run, monkeypatch, key_heads):
    monkeypatch.chdir(saved)
    file = TensorFile(Path(f"grouped-{key_heads}.npz"))
    result = run(f"mark {file.path} --causal --output {file.path}")
    assert result["correct"] and f"to {4 // key_heads} query heads" in result["message"]
    inputs = scene_tensors(file)
    for name in "qkv":
        assert slips_in(inputs, f"grad_{name}", file.read(f"d{name}"), Choices()) is None
    assert slips_in(inputs, "grad_k", file.read("_dk_averaged"), Choices()) is not None


@pytest.mark.slow
def test_multihead_attention_is_asked_about_and_then_agrees(saved, run, monkeypatch):
    monkeypatch.chdir(saved)
    line = "mark layer.npz --heads 2 --output layer.npz"
    for flag in ("--axes TBD", "--batch 2", "--mask-true hide"):
        assert flag.split()[0] in run(line)
        line += f" {flag}"
    assert run(line)["correct"]
    averaged = run(f"{line} --weights layer.npz")
    assert (averaged["stage"], averaged["slips"]) == ("weights", ["heads-averaged"])
    assert "np.savez" in run("attend q.pt")


def test_either_order_of_axes_gives_the_same_attention(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    q, k, v = np.random.default_rng(0).normal(size=(3, 2, 5, 4))
    np.savez("usual.npz", q=np.asfortranarray(q), k=k.astype(">f8"), v=v)
    np.savez("turned.npz", query=q.swapaxes(0, 1), key=k.swapaxes(0, 1), value=v.swapaxes(0, 1))
    usual = run("attend usual.npz --heads 2 --mask 1,1,1,0,0")
    np.testing.assert_allclose(usual["scores"], q @ k.mT)
    assert not np.array(usual["weights"])[..., 3:].any()
    assert "2 heads, 5 tokens, width 4" in usual["read_as"][0]
    assert "--axes THD for 5 tokens, 2 heads" in run("attend turned.npz")
    assert run("attend turned.npz --axes THD --mask 1,1,1,0,0")["output"] == usual["output"]


def test_three_axes_are_not_taken_for_heads_or_a_batch_unasked(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    q, k, v = np.random.default_rng(0).normal(size=(3, 2, 5, 4))
    np.savez("two.npz", q=q, k=k, v=v)
    np.savez("one.npz", q=q[1:], k=k[1:], v=v[1:])
    question = run("attend two.npz")
    assert "--axes HTD for 2 heads" in question and "--axes BTD for 2 batch items" in question
    assert run("attend two.npz --batch 1")["output"] == run("attend one.npz")["output"]
    np.save("each.npy", np.stack([np.tri(5), np.eye(5)]).astype(bool))
    assert "one head at a time" in run("attend two.npz --axes HTD --mask each.npy")


@pytest.mark.parametrize("mask", ["padding.npy", "False,False,False,True,True"])
def test_a_mask_that_may_be_a_key_padding_mask_is_asked_about(run, tmp_path, monkeypatch, mask):
    monkeypatch.chdir(tmp_path)
    q, k, v = np.random.default_rng(0).normal(size=(3, 5, 4))
    np.savez("scene.npz", q=q, k=k, v=v)
    np.save("padding.npy", np.arange(5)[None] >= 3)
    line = f"attend scene.npz --mask {mask}"
    assert "--mask-true hide" in run(line)
    for meaning, as_numbers in (("hide", "1,1,1,0,0"), ("attend", "0,0,0,1,1")):
        same = run(f"attend scene.npz --mask {as_numbers}")
        assert run(f"{line} --mask-true {meaning}")["weights"] == same["weights"]
    scene = {"q": q.tolist(), "k": k.tolist(), "v": v.tolist(), "mask": [False] * 3 + [True] * 2}
    Path("scene.json").write_text(json.dumps(scene))
    result = run("attend scene.json")
    assert result["weights"] == same["weights"] and "key_padding_mask" in result["read_as"][0]


def test_bad_files_are_refused_by_their_cause(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, shape in (("huge", (10**6, 10**6)), ("short", (9, 9))):
        header = io.BytesIO()
        fields = {"descr": "<f4", "fortran_order": False, "shape": shape}
        np.lib.format.write_array_header_1_0(header, fields)
        Path(f"{name}.npy").write_bytes(header.getvalue())
    np.save("objects.npy", {"q": 1})
    Path("lying.safetensors").write_bytes((2**60).to_bytes(8, "little") + b"{}")
    Path("cut.npz").write_bytes(b"PK\x03\x04")
    for file, cause in (
        ("huge.npy", "the limit is"),
        ("short.npy", "cut off"),
        ("objects.npy", "pickle"),
        ("lying.safetensors", "header claims"),
        ("cut.npz", "damaged"),
    ):
        assert cause in run(f"attend --q {file} --k 1 --v 1")
