import json
from dataclasses import replace

import numpy as np
import pytest

from alg_desktop.attention import Scene, attend
from alg_desktop.cli import main
from alg_desktop.errors import InputError
from alg_desktop.practice.answer_axes import printed_answer
from alg_desktop.practice.slips import catalogue
from alg_desktop.practice.stage_check import check_stages
from alg_desktop.practice.weight_check import Asking
from alg_desktop.practice.weight_slips import slipped_weights
from alg_desktop.scenes.axes import Choices
from alg_desktop.scenes.scene_file import scene_from_data, write_scene
from alg_desktop.scenes.tensor_scene import ReadScene


def soft(scores, allowed=True, axis=-1):
    powers = np.exp(scores) * allowed
    total = powers.sum(axis=axis, keepdims=True)
    return powers / np.where(total == 0, 1, total)


def judged(scene, text, tolerance=None, head=None):
    answers = {"weights": printed_answer(scene, "weights", "weights", text)}
    return check_stages(ReadScene(scene), answers, Choices(), Asking(head, tolerance))[0].verdict


def check_weights(scene, weights, tolerance=None, head=None):
    return judged(scene, str(weights.tolist()), tolerance, head)


# From the dot products, the scale, d_k and the mask.
MADE = {
    "no-scaling": lambda s, c, d, m: soft(s, m),
    "divided-by-d": lambda s, c, d, m: soft(s / d, m),
    "no-exponential": lambda s, c, d, m: s * m / (s * m).sum(axis=1, keepdims=True),
    "scaled-after-softmax": lambda s, c, d, m: soft(s, m) * c,
    "softmax-over-columns": lambda s, c, d, m: soft(s * c, m, axis=0),
    "softmax-over-whole-matrix": lambda s, c, d, m: soft(s * c, m, axis=None),
    "scores-transposed": lambda s, c, d, m: soft(s.T * c, m if m.shape == m.T.shape else m.T),
    "mask-ignored": lambda s, c, d, m: soft(s * c),
    "mask-flipped": lambda s, c, d, m: soft(s * c, ~m),
    "masked-with-zero": lambda s, c, d, m: soft(s * c * m),
    "masked-after-softmax": lambda s, c, d, m: soft(s * c) * m,
}
DRAWN = np.array([[1, 0, 1, 1], [1, 1, 0, 1], [0, 1, 1, 0], [1, 0, 0, 1]], dtype=bool)
SCENES = {
    "causal": {"causal": True},
    "drawn mask": {"mask": DRAWN},
    "both masks": {"mask": DRAWN, "causal": True},
    "custom scale": {"causal": True, "scale": 0.8},
    "three heads": {"causal": True, "heads": 3},
    "non-square": {"mask": DRAWN[:3], "queries": 3},
}


def scene_with(queries=4, heads=1, **options):
    q, k, v = np.random.default_rng(2).standard_normal((3, 4, 4 * heads))
    return Scene(q=q[:queries], k=k, v=v, heads=heads, **options)


@pytest.mark.parametrize("options", SCENES.values(), ids=SCENES)
@pytest.mark.parametrize("name", MADE)
def test_each_slip_is_named_from_two_decimals(name, options):
    scene = scene_with(**options)
    allowed = np.ones((scene.query_count, 4), dtype=bool) if scene.mask is None else scene.mask
    allowed = np.tril(allowed) if scene.causal else allowed
    made = MADE[name](scene.q[:, :4] @ scene.k[:, :4].T, scene.scale or 0.5, 4, allowed)
    check = check_weights(scene, made.round(2))
    assert not check.correct and check.slips == (name,)


def test_other_forms_of_a_flipped_mask():
    scene = scene_with(causal=True)
    scaled = scene.q @ scene.k.T / 2
    filled = np.where(np.tri(4), -1e9, scaled)
    for made in (soft(scaled, np.tri(4).T), soft(filled - filled.max(axis=1, keepdims=True))):
        assert check_weights(scene, made).slips == ("mask-flipped",)


def test_slips_of_heads_and_positions():
    scene = scene_with(heads=3)
    wide = soft(scene.q[:, 4:8] @ scene.k[:, 4:8].T / np.sqrt(12))
    assert check_weights(scene, wide, 0.001, head=1).slips == ("scale-from-d",)
    q, k = scene.q.reshape(3, 4, 4)[0], scene.k.reshape(3, 4, 4)[0]
    assert check_weights(scene, soft(q @ k.T / 2)).slips == ("heads-not-transposed",)

    x, w_q, w_k = np.random.default_rng(0).standard_normal((3, 3, 3))
    plain = Scene(x=x, w_q=w_q, w_k=w_k, w_v=w_k)
    for bare, positions in ((plain, "sinusoidal"), (scene, "rotary")):
        check = check_weights(replace(bare, positions=positions), attend(bare).weights[0], 1e-6)
        assert check.slips == ("positions-left-out",)


def test_says_when_no_slip_fits_and_where_the_first_mismatch_is():
    scene = scene_with()
    weights = attend(scene).weights[0].copy()
    weights[2, 1] += 0.1
    check = check_weights(scene, weights)
    assert check.slips == () and "None of the known slips" in check.advice
    assert "Query 3, key 2" in check.finding
    assert check_weights(scene, weights, tolerance=0.1).correct
    with pytest.raises(InputError, match=r"2 x 4, but this scene's are 4 x 4"):
        check_weights(scene, weights[:2])


@pytest.mark.slow
def test_reference_weights_are_correct_and_no_scene_breaks_the_search(shared):
    for case in json.loads((shared / "reference/attention.json").read_text())["cases"]:
        scene, weights = scene_from_data(case["input"]), np.array(case["expect"]["weights"][0])
        assert check_weights(scene, weights.round(2)).correct, case["name"]
        assert not check_weights(scene, weights + 0.05).correct, case["name"]
        with np.errstate(all="ignore"):
            names = {name for name, _ in slipped_weights(attend(scene))}
        assert names <= catalogue().keys()


@pytest.fixture
def mark(tmp_path, capsys):
    keys = [[1, 0], [0, 1], [1, 1], [-1, 1]]
    write_scene(tmp_path / "scene.json", Scene(q=[[2, -1]], k=keys, v=keys))

    def run(weights, *options):
        status = main(["mark", str(tmp_path / "scene.json"), "--weights", weights, *options])
        return status, *capsys.readouterr()

    return run


@pytest.mark.parametrize(
    ("arguments", "correct", "slips"),
    [
        (["[[0.61, 0.07, 0.30, 0.02]]"], True, []),
        (["0,61\n0,07\n0,30\n0,02"], True, []),
        (["0.61 0.07 0.30 0.02", "--tolerance", "0,001"], False, []),
        (["0.70 0.03 0.26 0.00"], False, ["no-scaling"]),
        (["-2,1,-1,3"], False, ["no-exponential"]),
    ],
)
def test_mark_command_json(mark, arguments, correct, slips):
    status, out, _ = mark(*arguments, "--json")
    said = json.loads(out)
    assert (status, said["correct"], said["slips"]) == (0, correct, slips)


def test_mark_command_in_words(mark):
    status, out, _ = mark("0.70 0.03 0.26 0.00")
    assert status == 0 and "no-scaling" in out and "sqrt(d_k)" in out
    status, out, error = mark("0.5 0.5")
    assert (status, out) == (1, "") and "1 x 4" in error
    with pytest.raises(SystemExit, match="2"):
        mark("1 0 0 0", "--tolerance", "-1")


@pytest.mark.parametrize("printed", [repr, str, lambda w: f"tensor({w.tolist()})"])
def test_an_inverted_causal_mask_is_named_though_its_last_row_is_nan(printed, tmp_path, capsys):
    scene = scene_with(causal=True)
    powers = np.triu(np.exp(scene.q @ scene.k.T / 2), 1)
    with np.errstate(invalid="ignore"):
        made = (powers / powers.sum(axis=1, keepdims=True)).round(3)
    write_scene(tmp_path / "s.json", scene)
    assert main(["mark", str(tmp_path / "s.json"), "--weights", printed(made), "--json"]) == 0
    said = json.loads(capsys.readouterr().out)
    assert (said["correct"], said["slips"]) == (False, ["mask-flipped"])


def test_nan_is_never_right_and_explains_nothing_by_itself():
    scene = scene_with(mask=DRAWN & [[True], [False], [True], [True]])
    weights = attend(scene).weights[0].copy()
    weights[1] = np.nan
    check = check_weights(scene, weights)
    assert not check.correct and "Query 2 may attend to no key" in check.finding
    check = check_weights(scene, np.full((4, 4), np.nan))
    assert (check.correct, check.slips) == (False, ())


def test_slips_are_named_however_the_mask_was_applied():
    scene = scene_with(mask=DRAWN & [True, True, True, False])
    scores = scene.q @ scene.k.T
    shares = scores / scores.sum(axis=1, keepdims=True) * scene.mask
    assert check_weights(scene, shares.round(2)).slips == ("no-exponential",)
    columns = soft(scores / 2, scene.mask, axis=0)
    for hidden in (0.25, np.nan):  # as a big negative number gives, and as minus infinity does
        columns[:, 3] = hidden
        assert check_weights(scene, columns.round(2)).slips == ("softmax-over-columns",)


@pytest.mark.parametrize(
    ("axis", "name"), [(0, "softmax-over-columns"), (None, "softmax-over-whole-matrix")]
)
def test_the_wrong_total_is_named_after_each_rows_largest_score_was_taken_off(axis, name):
    scene = scene_with()
    scores = scene.q @ scene.k.T / 2
    made = soft(scores - scores.max(axis=1, keepdims=True), axis=axis)
    assert check_weights(scene, made.round(2)).slips == (name,)


def test_a_causal_mask_that_hides_the_diagonal_is_named():
    scene = scene_with(causal=True)
    made = soft(scene.q @ scene.k.T / 2, np.tri(4, k=-1))
    assert check_weights(scene, made.round(2)).slips == ("diagonal-hidden",)


def test_the_usual_scale_is_named_when_the_scene_sets_its_own():
    scene = scene_with(scale=1.5)
    made = soft(scene.q @ scene.k.T / 2)
    assert check_weights(scene, made.round(2)).slips == ("custom-scale-ignored",)
