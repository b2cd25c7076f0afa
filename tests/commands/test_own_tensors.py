import io
import json
import subprocess
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from alg_desktop.attention import Scene, attend
from alg_desktop.cli import main
from alg_desktop.numbers.tensor_files import TensorFile
from alg_desktop.numbers.tensors import Tensor, printed_tensor
from alg_desktop.practice.stage_check import check_stages
from alg_desktop.practice.weight_check import Asking
from alg_desktop.scenes.axes import Choices
from alg_desktop.scenes.tensor_scene import ReadScene, scene_from_tensors, scene_tensors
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
    usual = run("attend usual.npz --axes HTD --mask 1,1,1,0,0")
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
    assert "--axes BTD" in run("attend two.npz --heads 2")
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
    Path("pickled.npy").write_bytes(b"\x80\x04")
    Path("empty.npy").touch()
    np.save("complex.npy", [1j])
    np.save("none.npy", np.zeros((0, 4)))
    np.savez("nothing.npz")
    np.savez("others.npz", a=1, b=2)
    np.savez("twice.npz", q=1, query=2)
    for file, cause in (
        ("pickled.npy", "pickle"),
        ("empty.npy", "is empty"),
        ("complex.npy", "not real numbers"),
        ("none.npy", "its shape is 0 x 4"),
        ("nothing.npz", "must hold from 1"),
        ("others.npz", "none is called q"),
        ("others.npz:c", "It holds a, b"),
        ("twice.npz", "has both"),
        ("huge.npy", "the limit is"),
        ("short.npy", "cut off"),
        ("objects.npy", "pickle"),
        ("lying.safetensors", "header claims"),
        ("cut.npz", "damaged"),
    ):
        assert cause in run(f"attend --q {file} --k 1 --v 1")


@pytest.fixture
def batch(tmp_path, monkeypatch):
    """Saves b.npz, with 2 batch items, 3 heads and 5 tokens, and gives q, k and v."""
    monkeypatch.chdir(tmp_path)
    q, k, v = np.random.default_rng(0).normal(size=(3, 2, 3, 5, 4))
    np.savez("b.npz", q=q, k=k, v=v)
    return q, k, v


def test_each_layout_of_a_mask_reaches_its_batch_item(run, batch):
    padding = np.arange(5) >= np.array([[5], [3]])
    hidden = ~np.tri(5, dtype=bool) | padding[:, None, None]
    for mask, flags in (
        (hidden, ""),
        (hidden.repeat(3, axis=1).reshape(6, 5, 5), ""),
        (padding, "--causal"),
    ):
        np.save("m.npy", mask)
        line = f"attend b.npz --batch 1 --mask m.npy {flags}"
        assert "What does true mean?" in run(line)
        weights = np.array(run(f"{line} --mask-true hide")["weights"])
        assert ((weights == 0) == hidden[1]).all()


def test_what_cannot_be_read_says_why(run, batch):
    q, k, v = batch
    np.save("layers.npy", [q, q])
    np.save("three.npy", np.ones((3, 1, 5, 5), bool))
    np.savez("short.npz", **dict.fromkeys("qkv", q[:, :1, :2]), mask=np.eye(2, dtype=bool))
    np.savez("heads.npz", q=q, k=k, v=v, heads=[1, 2])
    np.savez("upstream.npz", q=q, k=k, v=v, upstream=np.ones((3, 5, 12)))
    np.savez("even.npz", **dict.fromkeys(("q", "k", "v", "out"), q[:, :, :3]))
    for line, cause in (
        ("attend layers.npy", "needs tensors called q, k and v"),
        ("attend --q layers.npy --k 1 --v 1", "four axes at most"),
        ("attend --q [[[1,2],[3]]] --k 1 --v 1", "--q: "),
        ("attend b.npz --batch 2", "no batch item 2"),
        ("attend b.npz --axes HTD", "must be one of BHTD, BTHD"),
        ("attend b.npz --heads 2", "no order of axes"),
        ("attend b.npz --batch 0 --mask three.npy", "does not fit this batch"),
        ("attend b.npz --batch 0 --mask yes,no,what", "--mask: "),
        ("attend short.npz --batch 0", "for each query or for each batch item"),
        ("attend heads.npz", "must be one number"),
        ("attend upstream.npz --batch 0", "shaped as the output"),
        ("mark b.npz --batch 0 --output three.npy", "would be 5 x 12 or 3 x 5 x 4"),
        ("mark even.npz --batch 0 --axes BHTD --output even.npz", "--answer-axes BTHD"),
    ):
        assert cause in run(line), line


@pytest.mark.slow
def test_a_causal_mask_that_the_scene_lacks_is_suggested(run, batch):
    output = np.array(run("attend b.npz --batch 0 --causal")["output"])
    for numbers, suggested in ((output, True), (output + 1, False)):
        np.save("out.npy", numbers)
        result = run("mark b.npz --batch 0 --output out.npy")
        assert not result["correct"] and ("causal mask" in result["message"]) == suggested


def judged(scene, stage, values):
    answers = {stage: Tensor(stage, values)}
    return check_stages(ReadScene(scene), answers, Choices(), Asking())[-1].verdict


@pytest.mark.slow
@pytest.mark.parametrize("style", ["{:.4f}", "{:.4e}"])
def test_what_a_print_of_the_inputs_lost_is_not_held_against_exact_results(style):
    for seed in range(12):
        inputs = dict(zip("qkv", np.random.default_rng(seed).normal(size=(3, 12, 4)), strict=True))
        printed = {n: np.vectorize(style.format)(each).astype(float) for n, each in inputs.items()}
        scene, exact = Scene(**printed), attend(Scene(**inputs))
        off = attend(Scene(**inputs, scale=0.505))
        for stage in ("scaled", "weights", "output"):
            assert judged(scene, stage, getattr(exact, stage)).correct, (seed, stage)
            assert not judged(scene, stage, getattr(off, stage)).correct, (seed, stage)


@pytest.mark.slow
def test_a_sharp_softmax_does_not_fail_float32_gradients():
    for seed in range(20):
        q, k, v = 3 * np.random.default_rng(seed).standard_normal((3, 3, 4), np.float32)
        scene = Scene(q=q.astype(float), k=k.astype(float), v=v.astype(float))
        weights, grad_weights = attend(scene).weights[0].astype(np.float32), v.sum(axis=1)
        grad_q = weights * (grad_weights - (weights @ grad_weights)[:, None]) @ k / 2
        assert judged(scene, "grad_q", grad_q).correct, seed
        assert np.abs(grad_q).max() < 0.01 or not judged(scene, "grad_q", grad_q * 1.1).correct


def test_scores_and_gradients_in_other_forms():
    q, k, v, x = np.random.default_rng(0).normal(size=(4, 5, 4))
    scene = Scene(q=q, k=k, v=v, causal=True)
    assert "not yet masked" in judged(scene, "scaled", q @ k.T / 2).finding
    assert judged(scene, "scores", k @ q.T).slips == ("scores-transposed",)
    assert judged(scene, "output", np.zeros((5, 4))).correct is False
    narrow = Scene(x=x, w_q=q[:4, :2], w_k=k[:4, :2], w_v=v[:4, :2])
    assert judged(narrow, "grad_w_q", np.ones((2, 4))).slips == ("gradient-transposed",)
