from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from alg_desktop.attention import attend, backward
from alg_desktop.numbers import read_number
from alg_desktop.scenes.arithmetic import explain
from alg_desktop.scenes.listing import numpy_script
from alg_desktop.scenes.presets import opening_scene, presets
from alg_desktop.scenes.spans import plain
from alg_desktop.scenes.stages import PER_HEAD, Cell, Region, Stages
from alg_desktop.scenes.verdict import verdict
from tests.attention.scenes import random_scene

SIDE_BY_SIDE = ["q", "k", "v", "q_rotated", "k_rotated", "concatenated"]


@pytest.mark.slow
def test_every_number_is_the_result_of_its_own_arithmetic():
    written_sums = 0
    for seed in range(40):
        stages, rng = Stages(random_scene(seed)), np.random.default_rng(seed)
        names = [*sorted(PER_HEAD), *SIDE_BY_SIDE, "mixed", "output"]
        names += [f"grad_{name}" for name in (*SIDE_BY_SIDE, *stages.scene.inputs)]
        for stage in [*names, *(["x_placed"] if stages.scene.projected else [])] * 2:
            head = int(rng.integers(stages.scene.heads))
            matrix = stages.matrix(stage, head)
            cell = Cell(stage, *(int(n) for n in rng.integers(matrix.shape)), head)
            working = explain(stages, cell)
            assert working.value == pytest.approx(matrix[cell.row, cell.column], abs=1e-9), cell
            assert all(stages.values(source).size for source in working.sources)
            text = plain(working.sum_spans).split("=")[0]
            if text and "terms" not in text and "∞" not in text:
                written_sums += 1  # What is printed must add up too, to its rounding.
                assert read_number(text) == pytest.approx(working.value, abs=0.03, rel=0.01), text
    assert written_sums > 1000


def test_the_words_and_the_lit_cells_of_a_score():
    explanation = explain(Stages(opening_scene()), Cell("scores", 0, 3))
    assert plain(explanation.spans) == "Scores, key 4:  query · key\n2 × (−1) + (−1) × 1 = −3"
    assert explanation.sources == [Region("q", 0, 0, 1, 2), Region("k", 3, 0, 4, 2)]


@pytest.mark.parametrize(
    ("weights", "sentence"),
    [
        ([0.2, 0.7, 0.1], "Key 2 wins with weight 0.700, which is 0.5 more than key 1."),
        ([0.4, 0.2, 0.4], "A tie: key 1 and key 3 each get weight 0.400."),
        ([0.5, 0.5], "A tie: all 2 keys each get weight 0.500."),
        ([0.0, 0.0], "Every key is masked, so every weight is 0 and so is the output."),
    ],
)
def test_the_verdict(weights, sentence):
    assert plain(verdict(np.array(weights))) == sentence


def test_the_copied_script_gives_the_same_numbers(capsys):
    scenes = [random_scene(seed) for seed in range(40)] + [each.scene for each in presets()]
    scenes.append(replace(opening_scene(), tokens=("'", '"""', "a\nb", "\\")))
    for scene in scenes:
        names, trace = {}, attend(scene)
        with np.printoptions():
            exec(numpy_script(scene), names)
        assert_allclose(names["weights"].reshape(trace.weights.shape), trace.weights, atol=1e-12)
        assert_allclose(names["output"], trace.output, atol=1e-12)
        if scene.upstream is not None:
            for name, grad in backward(trace, scene.upstream).inputs.items():
                assert_allclose(names[f"grad_{name.upper()}"], grad, atol=1e-10)
    assert capsys.readouterr().out.endswith("output\n[[1.174  0.7643]]\n")
