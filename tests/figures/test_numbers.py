"""Figures on numbers other than their defaults, against the engine or an independent sum."""

import itertools
import math
from decimal import Decimal

import numpy as np
import pytest
from numpy.testing import assert_allclose

from alg_desktop.attention import Scene, attend
from alg_desktop.attention.gradient_check import central_differences
from alg_desktop.figures.chart_table import chart_numbers
from alg_desktop.figures.kind import State
from alg_desktop.figures.kinds import KINDS
from alg_desktop.figures.parts import Button, Grid, Text
from alg_desktop.nn import activations, layers, ops
from alg_desktop.numbers.phrases import vector

Q = np.array([[1.0, -2], [0.5, 1], [3, 0]])
K = np.array([[2.0, 1], [-1, 0.5], [0, -2]])
V = np.array([[1.0, 4], [-3, 0], [2, 2]])
X = np.array([[1.0, -2, 0, 3], [2, 2, -1, 0], [0, 1, 4, 1]])


def opened(kind, **parameters):
    return State(KINDS[kind], {name: np.array(each).tolist() for name, each in parameters.items()})


def drawn(state, **inputs):
    state.draw()  # Some inputs only exist once the figure has opened.
    assert inputs.keys() <= state.inputs.keys()
    state.inputs.update(inputs)
    return state.draw()


def values(kind, **parameters):
    return opened(kind, **parameters).draw().values


def said(state, **inputs):
    return " ".join(drawn(state, **inputs).sentence.split())


def press(state, text):
    next(
        each for each in state.draw().parts if isinstance(each, Button) and each.text == text
    ).act()


def type_over(state, name, place, number):
    state.draw()
    state.inputs[name][place] = number
    state.point_at(name, (0, 0))
    return state.draw()


@pytest.mark.parametrize(
    ("kind", "parameters", "words"),
    [
        ("weighted-average", {"numbers": [10, 2], "weights": [0.75, 0.25]}, "7.5 + 0.5 = 8."),
        ("shapes", {"x": [[1, 2, 3], [7, 5, 6]]}, "X₂₁ is 7: row 2"),
        ("broadcasting", {"x": [[1, 2], [3, 4]], "b": [-5, 6]}, "3 + (−5) = −2."),
        ("broadcasting", {"x": [[1, 2], [3, 9]], "show": "column"}, "3 ÷ 12 = 0.25."),
        ("exp-log", {"x": -1}, "exp(−1) ≈ 0.368."),
        ("probabilities", {"counts": [1, 3], "prizes": [8, 4]}, "= 0.25. The expected prize is 5."),
        ("mean-variance", {"numbers": [0, 6]}, "mean is 3. The squared deviations average 9:"),
        ("sine-radians", {"angle": math.pi / 6}, "The point is 0.866 across and 0.5 up"),
        ("derivative", {"x": -1, "nudge": 0.5}, "rate of −1.5."),
        ("derivative", {"x": -1}, "the rate settles on −2."),
        ("vectors", {"a": [4, 0], "b": [0, 8], "show": "blend"}, "make [3, 2]"),
        ("vector-norm", {"a": [-6, 8]}, "= √100 = 10."),
        ("dot-product", {"a": [1, 2], "b": [-4, 2]}, "= 0. The arrows are at right angles."),
        ("dot-product", {"a": [1, 2], "b": [-4, 1]}, "= −2. The arrows are more than"),
        ("matrix-vector-product", {"x": [1, -1], "show": "matrix-first"}, "the same [−2, 1, −2]"),
        ("matrix-product", {"x": [[1, 1], [2, -1]]}, "2 × 1 + (−1) × 3 = −1."),
        ("transpose", {"a": [[1, 5]]}, "1 × (−1) + 5 × 2 = 9."),
        ("affine-layer", {"b": [-3, 0, 0]}, "5 + (−3) = 2."),
        ("softmax-ordering", {"scores": [1, -5, 1, 2]}, ": 4, 1 = 3, 2."),
        ("softmax-ordering", {"scores": [1, 2], "labels": ["Tom", "Mia"]}, ": Mia, Tom."),
        ("cross-entropy", {"scores": [0, 0], "target": [1, 0]}, "minus its log, 0.693."),
        ("cross-entropy", {"scores": [3, 3], "target": [0.5, 0.5]}, "entropy, and 0 is KL"),
        ("embeddings", {"ids": [5, 2]}, "Row 2 of X is a copy of row 2 of E, [0, 1, 1, 2]."),
        ("gradient-check", {"x": 1, "nudge": 0.5}, "4.75. Stepping to both sides measures 3.25"),
        ("learning-rate", {"rate": 1.5}, "x is −8. It flies apart."),
    ],
)  # fmt: skip
def test_the_sentence_has_the_right_arithmetic(kind, parameters, words):
    assert words in said(opened(kind, **parameters))


def test_the_softmax_family():
    scores = np.array([0.5, -2, 3, 1])
    assert_allclose(values("softmax", scores=scores)["p"], ops.softmax(scores))
    assert_allclose(
        values("temperature", scores=scores, temperature=4)["p"], ops.softmax(scores / 4)
    )
    ordering = drawn(opened("softmax-ordering", scores=scores), shift=77, stretch=2)
    assert_allclose(ordering.values["p"], ops.softmax(2 * scores))


@pytest.mark.parametrize(("top", "words"), [(710, "overflow"), (700, "both"), (-800, "underflow")])
def test_only_the_stable_recipe_survives(top, words):
    drawing = drawn(opened("stable-softmax", scores=[5, 3]), top=top)
    assert words in drawing.sentence
    assert np.isfinite(drawing.values["plain_p"]).all() == (words == "both")
    assert_allclose(drawing.values["p"], ops.softmax(np.array([5.0, 3])))


def test_the_scale_arrives_only_with_its_own_lesson():
    plain = attend(Scene(q=Q[:1], k=K, v=V, scale=1))
    assert_allclose(values("qkv", q=Q[0], k=K)["weights"], plain.weights[0, 0])
    pooling = opened("attention-pooling", q=Q[0], k=K, v=V)
    assert "≈ [{:g}, {:g}]".format(*plain.output[0].round(3)) in said(pooling)
    scaling = values("scaling", q=X[0], k=X)
    for name, divisor in (("unscaled", 1), ("by_root", 2), ("by_width", 4)):
        assert_allclose(scaling[name], ops.softmax(X @ X[0] / divisor))


def test_a_guess_is_marked_only_once_it_is_made():
    state = opened("guess-the-key", q=Q[0], k=K)
    assert "winner" not in said(state)
    assert said(state, guess="key 1").startswith("Not key 1: the winner is key 3.")
    assert said(state, guess="key 3").startswith("Yes")


def test_whole_texts():
    trace = attend(Scene(q=Q, k=K, v=V))
    assert_allclose(values("attention-matrix", q=Q, k=K, show="weights")["table"], trace.weights[0])
    assert_allclose(values("cross-attention", q=Q[:2], k=K, v=V)["outputs"], trace.output[:2])
    assert_allclose(values("kv-cache", q=Q, k=K, v=V)["weights"][:, 0], trace.weights[0, -1])
    own = opened("self-attention", table=X, ids=[3, 1])
    projections = {name: own.inputs[name] for name in ("w_q", "w_k", "w_v")}
    assert_allclose(own.draw().values["outputs"], attend(Scene(x=X[[2, 0]], **projections)).output)
    assert_allclose(values("learned-projections", x=X)["k"], X @ projections["w_k"])


def test_the_sentence_follows_the_projection_that_was_used_last():
    state = opened("learned-projections", x=X)
    assert said(state).startswith("The query of 3")
    state.point_at("v", (0, 1))
    assert said(state).startswith("The value of 1 is [1, −2]. Entry 2")
    state.point_at("x", (1, 1))
    assert said(state).startswith("The value of 1")
    assert state.outlined == {"v"}


def test_only_the_true_causal_mask_hides_the_last_key():
    state = opened("causal-mask", q=Q, k=K)
    masked = attend(Scene(q=Q, k=K, v=V, causal=True)).weights[0]
    assert_allclose(state.draw().values["weights"], masked)
    for way, number, leaks in (("mask", 5, False), ("zero-weights", -5, True), ("none", 1, True)):
        before = drawn(state, show=way).values["weights"][:-1]
        after = type_over(state, "k", (-1, 0), number).values["weights"][:-1]
        assert np.allclose(after, before) != leaks


def test_masked_padding_changes_nothing():
    state = opened("padding-mask", q=Q, k=K)
    assert_allclose(drawn(state, pads=3).values["weights"][:3, :3], ops.attention_weights(Q, K))
    assert (drawn(state, masked=False).values["weights"][:3, 3:] > 0).all()


def grid(drawing, name):
    return next(each for each in drawing.parts if isinstance(each, Grid) and each.name == name)


def test_positions():
    table = grid(opened("positional-encoding", width=6, position=40).draw(), "rows")
    assert_allclose(table.values[table.lit], ops.sinusoidal_positions(41, 6)[40])
    order = opened("word-order", x=Q)
    assert "The order is lost" in said(order)
    assert "when first, but" in said(order, show="with-positions")
    dots = drawn(opened("rotary-positions", q=Q[0], k=K[1]), start=13).values["dots"]
    q, k = np.tile(Q[0], (4, 1)), np.tile(K[1], (4, 1))
    assert_allclose(dots, attend(Scene(q=q, k=k, v=k, positions="rotary")).scores[0])


def test_heads():
    heads = opened("multi-head", q=X[1], k=X, v=X)
    assert_allclose(heads.draw().values["weights"][1], ops.attention_weights(X[1, 2:], X[:, 2:]))
    heads.point_at("weights", (1, 0))
    assert_allclose(X[grid(heads.draw(), "k").lit], X[:, 2:])
    mixing = opened("output-projection", x=X)
    same, w_o = np.eye(4), mixing.inputs["w_o"]
    scene = Scene(x=X, w_q=same, w_k=same, w_v=same, w_o=w_o, heads=2, residual=True)
    assert_allclose(mixing.draw().values["result"], attend(scene).output[0])
    assert_allclose(drawn(mixing, head_1=False, head_2=False).values["result"], X[0])
    grouped = opened("grouped-queries", k=K)
    weights, one_head = (
        grouped.draw().values["weights"],
        ops.attention_weights(grouped.inputs["q"], K),
    )
    assert_allclose(weights[:3], one_head[:3])
    assert not np.allclose(weights[3:], one_head[3:])
    assert_allclose(drawn(grouped, shared=1).values["weights"], one_head)


@pytest.mark.parametrize(
    ("habit", "keys"),
    [("previous", [0, 0, 1, 2, 3]), ("duplicate", [0, 0, 0, 1, 2]), ("induction", [0, 0, 0, 2, 3])],
)
def test_each_habit_puts_its_weight_where_it_should(habit, keys):
    weights = values("real-heads", labels=list("xabab"), show=habit)["weights"]
    assert weights.argmax(axis=1).tolist() == keys


def test_the_parts_of_a_block():
    shifted = drawn(opened("layer-norm", x=X[0]), shift=40)
    assert_allclose(shifted.values["y"], layers.layer_norm(X[0]))
    sentence = said(opened("feed-forward", x=[-1, 2]))
    assert "switches off unit 2. The second layer turns [1, 0, 4] into [13, 5]." in sentence


@pytest.mark.parametrize("switches", list(itertools.product([True, False], repeat=4)))
def test_each_switch_of_the_block_takes_out_its_own_part(switches):
    norm, attention, feed_forward, residual = switches
    normalised = layers.layer_norm if norm else np.copy
    z = ops.split_heads(normalised(X), 2)
    halfway = residual * X + attention * ops.merge_heads(ops.attention_weights(z, z) @ z)
    leaves = residual * halfway + feed_forward * activations.relu(normalised(halfway)) / 2
    inputs = dict(zip(("norm", "attention", "feed_forward", "residual"), switches, strict=True))
    drawing = drawn(opened("transformer-block", x=X), **inputs)
    assert_allclose(drawing.values["halfway"], halfway, atol=1e-12)
    assert_allclose(drawing.values["y"], leaves, atol=1e-12)
    assert f"leaves as {vector(leaves[0])}" in drawing.sentence


def test_writing_takes_the_favourite_each_time():
    state = opened("next-token", ids=[1])
    for _ in range(3):
        press(state, "Take the favourite")
    assert Text("the cat sat down ___", "reading") in state.draw().parts


def test_gradients_match_nudging():
    nudged = central_differences(lambda w: ((w - K) ** 2).sum(), Q)
    assert_allclose(values("gradient-shape", w=Q, target=K)["gradient"], nudged)
    upstream = np.array([2.0, -1, 3])
    nudged = central_differences(lambda x: upstream @ [x[0] * x[1], x.sum(), 3 * x[1]], Q[0])
    assert_allclose(values("chain-rule", x=Q[0], upstream=upstream)["gradient"], nudged)
    nudged = central_differences(lambda x: (-2.5 * x[0]) ** 2, np.array([1.5]))
    assert_allclose(values("one-path", x=1.5, multiplier=-2.5)["gradient"], nudged[0])
    affine = opened("affine-backward", x=Q, w=K[:2], upstream=V)
    nudged = central_differences(lambda w: (Q @ w * V).sum(), K[:2])
    assert_allclose(affine.draw().values["gradient"], nudged)
    nudged = central_differences(lambda x: (x @ K[:2] * V).sum(), Q)
    assert_allclose(drawn(affine, which="X").values["gradient"], nudged)
    soft = values("softmax-backward", scores=V[:, 0], upstream=upstream)
    nudged = central_differences(lambda s: ops.softmax(s) @ upstream, V[:, 0])
    assert_allclose(soft["gradient"], nudged, atol=1e-8)
    whole = values("attention-backward", q=Q[1], k=K, v=V, upstream=Q[0])
    nudged = central_differences(lambda s: ops.softmax(s) @ V @ Q[0], K @ Q[1] / math.sqrt(2))
    assert_allclose(whole["grad_scores"], nudged, atol=1e-8)


@pytest.mark.parametrize(("show", "step"), [("relu", lambda x: x.clip(0)), ("square", np.square)])
def test_an_elementwise_gradient_matches_nudging(show, step):
    x, upstream = np.array([1.5, -2, 4]), np.array([-3.0, 7, 2])
    found = values("elementwise-backward", x=x, upstream=upstream, show=show)["gradient"]
    assert_allclose(found, central_differences(lambda x: step(x) @ upstream, x), atol=1e-7)


def test_a_product_s_rate_for_one_side_is_the_other_side():
    rates = [values("partial-derivative", a=3, b=4.5, show=each)["rate"] for each in "ab"]
    assert_allclose(rates, [4.5, 3])


def test_descent_steps_against_the_gradient():
    def loss(q):
        return ((ops.attention_weights(q, K) @ V - V[2]) ** 2).sum()

    state = opened("gradient-descent", q=Q[1], k=K, v=V, target=V[2], rate=0.1)
    press(state, "Take a step")
    assert_allclose(state.inputs["q"], Q[1] - 0.1 * central_differences(loss, Q[1]), atol=1e-7)
    press(state, "Take ten")
    assert said(state).startswith("After 11 steps")
    assert loss(state.inputs["q"]) < loss(Q[1]) / 2
    assert said(state, q=Q[0].copy()).startswith("After 0 steps")


@pytest.mark.parametrize("weights", [[0.25, 0.5, 0.25], [1 / 3] * 3, [0.33] * 3, [0.125] * 8])
def test_a_weighted_average_can_be_checked_from_the_digits_shown(weights):
    numbers = [4, 8, 2.5, -7.25, 1, 3, 99.99, 5][: len(weights)]
    state = opened("weighted-average", numbers=numbers, weights=weights)
    edits = ("weights", 0, 0.75), ("numbers", 1, 1 / 3), ("weights", 1, 2 / 7), ("weights", 2, 0.99)
    for edit in edits:
        drawing = type_over(state, *edit)
        xs, shares, terms = (
            [Decimal(column.write(each).replace("−", "-")) for each in column.values]
            for column in drawing.parts[0].columns
        )
        assert [x * share for x, share in zip(xs, shares, strict=True)] == terms
        assert sum(shares) == 1
        assert Decimal(drawing.sentence.split()[-1].removesuffix(".")) == sum(terms)
    assert state.inputs["weights"][2] == 0.99


def test_a_weight_moved_away_and_back_leaves_the_others_as_they_were():
    state = opened("weighted-average")
    for weight in (0.75, 0.99, 0.25):
        type_over(state, "weights", 0, weight)
    assert state.inputs["weights"].tolist() == [0.25, 0.5, 0.25]


def test_a_chart_whose_only_points_are_handles_lists_them():
    table = chart_numbers(opened("mean-variance", numbers=[2, 6]).draw().parts[0])
    assert table.spoken().endswith("Number 1: across 2. Number 2: across 6.")
