"""Verdicts on weights over many sizes and precisions. The wrong ones are made without the app."""

import itertools
import json

import numpy as np
import pytest

from alg_desktop.attention import Scene, attend
from alg_desktop.cli import main
from alg_desktop.errors import InputError
from alg_desktop.numbers.tensors import printed_tensor
from alg_desktop.practice.altered_pass import AlteredPass
from alg_desktop.practice.answer_axes import read_weights
from alg_desktop.practice.marking import NONE_FITS
from alg_desktop.practice.precision import Precision
from alg_desktop.practice.weight_slips import forms_for, method_with
from tests.practice.test_weight_slips import check_weights, judged, soft


def scene_of(seed, queries, keys, width=6, spread=1.0, **options):
    rng = np.random.default_rng(seed)
    q, k = (spread * rng.standard_normal((count, width)) for count in (queries, keys))
    return Scene(q=q, k=k, v=k, **options)


def printed(weights, style):
    return "\n".join(" ".join(format(each, style) for each in row) for row in weights)


def made_with(scene, *slips):
    """A causal scene's weights, from code that makes these slips."""
    width, count = scene.d_k, scene.key_count
    scores = scene.k @ scene.q.T if "scores-transposed" in slips else scene.q @ scene.k.T
    divisors = {"no-scaling": 1, "divided-by-d": width, "scale-upside-down": width**-0.5}
    scores = scores / next((divisors[s] for s in slips if s in divisors), width**0.5)
    allowed = np.tri(count, k=int("mask-off-by-one" in slips))
    allowed = allowed.T if "mask-flipped" in slips else allowed
    if "mask-added" in slips:
        scores = scores + allowed
    if "masked-with-zero" in slips:
        scores = scores * allowed
    hides = not {"mask-ignored", "mask-added", "masked-with-zero"} & set(slips)
    weights = soft(scores, allowed if hides else 1, 0 if "softmax-over-columns" in slips else -1)
    weights = soft(weights) if "softmax-twice" in slips else weights
    if "dropout-left-on" in slips:
        weights = weights * (np.random.default_rng(0).random(weights.shape) > 0.2) / 0.8
    return weights.T if "weights-transposed" in slips else weights


STEPS = (
    ("no-scaling", "divided-by-d", "scale-upside-down"),
    ("scores-transposed",),
    ("mask-ignored", "mask-flipped", "mask-off-by-one", "mask-added", "masked-with-zero"),
    ("softmax-over-columns",),
    ("softmax-twice",),
    ("dropout-left-on",),
    ("weights-transposed",),
)
SINGLES = [slip for step in STEPS for slip in step]
PAIRS = [pair for two in itertools.combinations(STEPS, 2) for pair in itertools.product(*two)]
SIZES = [(1, 2), (1, 4), (3, 3), (6, 6), (4, 12), (1, 50), (20, 20), (2, 100)]


@pytest.mark.slow
@pytest.mark.parametrize("style", [".2f", ".3f", ".4f", ".2g", ".4e", ".8f", ".17g"])
def test_right_weights_are_correct_unless_rounding_has_eaten_their_sum(style):
    for seed, (size, spread) in enumerate(itertools.product(SIZES, (0.3, 1, 3))):
        scene = scene_of(seed, *size, spread=spread, causal=seed % 2 == 0)
        text = printed(attend(scene).weights[0], style)
        check = judged(scene, text)
        lost = np.abs(read_weights(text, *size).sum(axis=-1) - 1).max()
        assert check.correct or (lost > 0.1 and "more digits" in check.advice), (size, spread)
        assert not check.slips


def test_a_float32_print_is_correct():
    for seed, spread in itertools.product(range(5), (0.3, 1, 4)):
        scene = scene_of(seed, 8, 8, 64, spread)
        q, k = scene.q.astype(np.float32), scene.k.astype(np.float32)
        scores = q @ k.T / np.float32(8)
        weights = soft(scores - scores.max(axis=1, keepdims=True))
        assert judged(scene, str(weights.tolist())).correct


def test_two_decimals_by_hand_keep_their_allowance():
    for seed in range(40):
        rng = np.random.default_rng(seed)
        q, k = rng.integers(-2, 3, (1, 2)), rng.integers(-2, 3, (4, 2))
        powers = np.exp((q @ k.T * 0.71).round(1)).round(2)
        weights = (powers / powers.sum()).round(2)
        assert judged(Scene(q=q, k=k, v=k), printed(weights, ".2f")).correct, seed


@pytest.mark.slow
@pytest.mark.parametrize("decimals", [2, 3, 4, 8])
@pytest.mark.parametrize("slip", ["no-scaling", "divided-by-d"])
def test_a_slip_is_never_plainly_correct(slip, decimals):
    for seed, (size, spread) in enumerate(itertools.product(SIZES, (0.15, 0.5, 1))):
        scene = scene_of(seed, *size, 2, spread)
        weights = soft(scene.q @ scene.k.T / (1 if slip == "no-scaling" else 2))
        check = judged(scene, printed(weights, f".{decimals}f"))
        if np.abs(weights - attend(scene).weights[0]).max() > 2.1 * 10**-decimals:
            assert not check.correct and slip in check.slips, (size, spread)
        elif check.correct:
            assert slip in check.cannot_rule_out and "more digits" in check.advice


@pytest.mark.slow
@pytest.mark.parametrize("tokens", [5, pytest.param(70, marks=pytest.mark.slow)])
def test_each_slip_and_each_pair_is_named(tokens):
    scene = scene_of(1, tokens, tokens, spread=0.8, causal=True)
    for made in [*zip(SINGLES), *PAIRS]:
        weights = made_with(scene, *made)
        check = judged(scene, printed(weights, ".4f" if tokens == 5 else ".6f"))
        assert not check.correct and check.explanations, made
        if set(made) not in map(set, check.explanations):
            # One slip alone may give the very same numbers, and is then the simpler story.
            assert np.allclose(made_with(scene, *check.explanations[0]), weights), made


@pytest.mark.slow
def test_random_weights_are_wrong_and_seldom_blamed_on_a_slip():
    blamed = 0
    for seed in range(60):
        weights = np.random.default_rng(seed).dirichlet(np.ones(4), 1 + seed % 3)
        check = judged(scene_of(seed, len(weights), 4), printed(weights, ".2f"))
        assert not check.correct
        blamed += bool(check.slips)
    assert blamed <= 2


def test_a_long_print_must_agree_closely_and_a_tolerance_overrules_that():
    scene = scene_of(0, 1, 4)
    text = printed(attend(scene).weights[0] + [0.003, -0.003, 0, 0], ".4f")
    check = judged(scene, text)
    assert not check.correct and "half precision" in check.advice
    assert judged(scene, text, tolerance=0.004).correct
    assert not judged(scene, text, tolerance=0.002).correct
    assert judged(scene_of(0, 1, 100, spread=0.1), "0 " * 100, tolerance=0.02).correct


def test_trailing_zeros_are_digits_and_rows_must_add_up():
    scene = Scene(q=[[1.0]], k=[[0.04], [0]], v=[[1], [2]])
    assert judged(scene, "0.5 0.5").correct and not judged(scene, "0.5000 0.5000").correct
    check = judged(scene, "0.52 0.51")
    assert not check.correct and "add up to 1.03" in check.finding


def test_one_decimal_is_asked_for_another():
    keys = [[1, 0], [0, 1], [1, 1], [-1, 1]]
    check = judged(Scene(q=[[2, -1]], k=keys, v=keys), "0.6 0.1 0.3 0.0")
    assert not check.correct and "more digits" in check.advice


def test_heads_one_at_a_time_and_all_at_once():
    scene = scene_of(0, 4, 4, heads=3)
    weights = attend(scene).weights.round(4)
    assert check_weights(scene, weights).heads == (0, 1, 2)
    assert check_weights(scene, weights[2], head=2).correct
    check = check_weights(scene, weights[2])
    assert (check.correct, check.slips) == (False, ("wrong-head",)) and "head 2" in check.advice
    weights[1] = soft(scene.q[:, 2:4] @ scene.k[:, 2:4].T).round(4)
    check = check_weights(scene, weights)
    assert (check.correct, check.heads, check.slips) == (False, (1,), ("no-scaling",))
    assert set(check_weights(scene, weights[1]).explanations[0]) == {"no-scaling", "wrong-head"}
    with pytest.raises(InputError, match="no head 3"):
        check_weights(scene, weights[0], head=3)
    with pytest.raises(InputError, match="holds a batch of 2"):
        check_weights(scene, weights[:2])


def test_cached_queries_are_a_convention_with_rotary_positions_too():
    whole = scene_of(0, 5, 5, causal=True, positions="rotary")
    last = Scene(q=whole.q[3:], k=whole.k, v=whole.v, causal=True, positions="rotary")
    check = check_weights(last, attend(whole).weights[0, 3:].round(4))
    assert (check.correct, check.conventions) == (False, ("cached-queries",))


def test_an_altered_pass_yields_every_stage():
    trace = attend(scene_of(0, 3, 3, heads=2, causal=True))
    stages = AlteredPass(trace).run(method_with(trace), 1)
    for name in ("k", "v", "scores", "scaled", "masked", "weights"):
        assert np.allclose(getattr(stages, name), getattr(trace, name)[1])
    assert np.allclose(stages.weights @ stages.v, trace.head_outputs[1])
    unscaled = next(form for form in forms_for(trace) if form.slip == "no-scaling")
    assert np.allclose(
        AlteredPass(trace).run(method_with(trace, unscaled), 1).scaled, stages.scores
    )


CASES = [
    ("mark100", "zeros100.csv", False, [], "add up to 0,"),
    ("small", "small-unscaled.txt", False, ["no-scaling"], "0.1734"),
    ("cache", "cache-weights.txt", False, ["cached-queries"], "convention"),
    ("causal", "ones-mask-added.txt", False, ["mask-added"], "added"),
    ("causal", "softmax-twice.txt", False, ["softmax-twice"], "twice"),
    ("causal", "one-token-ahead.txt", False, ["mask-off-by-one"], "off by one"),
    ("causal", "two-slips.txt", False, ["no-scaling", "mask-ignored"], "together"),
    ("plain", "dropout-on.txt", False, ["dropout-left-on"], "Dropout"),
    ("heads", "heads-averaged.txt", False, ["heads-averaged"], "PyTorch"),
    ("padcausal", "padding-on-queries.txt", False, ["padding-hides-queries"], "queries"),
    ("rope", "rotary-neighbours.txt", False, ["rotary-neighbours"], "convention"),
    ("sin", "sines-then-cosines.txt", False, ["sines-then-cosines"], "convention"),
    ("sin", "exponent-from-column.txt", False, ["exponent-from-column"], "column"),
    ("causal", "masked-scores.txt", False, ["softmax-skipped"], "scores"),
    ("mask-boolprint", "causal-right.txt", True, [], "Correct."),
    ("mask-addprint", "causal-right.txt", True, [], "Correct."),
    ("padrow", "pad-right.txt", True, [], "Correct."),
    ("plain", "commented.txt", True, [], "Correct."),
    ("plain", "shape-line.txt", True, [], "Correct."),
    ("heads", "heads-first.txt", True, [], "head 0"),
    ("heads", "all-heads.txt", True, [], "all 2 heads"),
]


@pytest.mark.parametrize(("scene", "weights", "correct", "slips", "words"), CASES)
def test_shared_cases(shared, capsys, scene, weights, correct, slips, words):
    folder = shared / "cases"
    main(["mark", str(folder / f"{scene}.json"), "--weights", str(folder / weights), "--json"])
    said = json.loads(capsys.readouterr().out)
    assert (said["correct"], said["slips"]) == (correct, slips)
    assert words in said["message"]
    assert not slips or NONE_FITS not in said["message"]


def in_half(values, half):
    if half == "float16":
        return values.astype(np.float16).astype(np.float64)
    mantissa, power = np.frexp(values)
    return np.ldexp(np.round(mantissa * 256) / 256, power)


@pytest.mark.slow
@pytest.mark.parametrize("style", [".18e", ".3e", ".6f", ""])
@pytest.mark.parametrize("half", ["float16", "bfloat16"])
def test_half_precision_is_recognised_in_a_print_that_does_not_name_it(half, style):
    scene = scene_of(1, 8, 8)
    scores = in_half(in_half(scene.q, half) @ in_half(scene.k, half).T, half)
    right, unscaled = (in_half(soft(in_half(scores * s, half)), half) for s in (6**-0.5, 1))
    check = judged(scene, printed(right, style))
    assert check.correct and f"to {half}’s precision" in check.finding
    assert judged(scene, printed(unscaled, style)).slips == ("no-scaling",)
    wrong = in_half(soft(scores * 1.1 * 6**-0.5), half)
    assert not judged(scene, printed(wrong, style)).correct


@pytest.mark.parametrize(
    "text",
    [
        "0.50000000 0.25000000 0.12500000 0.06250000 0.04687500 0.01562500",
        "129.0000 131.0000 64.5000 65.5000 17.2500 3.0625",
        "0.0312 0.0004 0.0021 0.0187 0.0056 0.3003",
        *(printed(attend(scene_of(s, 6, 6)).weights[0], f) for s in (0, 1) for f in (".3e", ".4f")),
    ],
    ids=range(7),
)
def test_ordinary_numbers_get_no_allowance_for_half_precision(text):
    assert not Precision.of_tensor(printed_tensor("weights", text)).half
