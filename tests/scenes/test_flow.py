"""The flow's arrows say truly what is computed from what."""

from dataclasses import replace

import numpy as np
import pytest

from alg_desktop.errors import InputError
from alg_desktop.scenes import flow_places
from alg_desktop.scenes.arithmetic import explain
from alg_desktop.scenes.axes import Choices
from alg_desktop.scenes.flow import backward_steps, formula, forward_steps
from alg_desktop.scenes.pasted_mask import with_pasted_mask
from alg_desktop.scenes.presets import sentence_scene
from alg_desktop.scenes.stages import Cell, Stages
from tests.attention.scenes import random_scene


@pytest.mark.parametrize("seed", range(25))
def test_a_steps_operands_are_what_its_arithmetic_reads(seed):
    scene = replace(random_scene(seed), mask=None, causal=True)
    stages = Stages(scene)
    for steps in (forward_steps(scene), backward_steps(scene)):
        done = set()
        for step in steps:
            assert done >= set(step.sources)
            done.add(step.stage)
            if step.rule:
                # With rotary positions, one step is both the product and the turn back.
                cell = Cell(step.stage + "_rotated" * ("unrotate" in step.rule), 0, 0)
                read = {each.stage for each in explain(stages, cell).sources}
                read.discard("exponentials")  # the inside of softmax
                named = {stages.source(each) for each in step.operands}
                if step.stage == "grad_x":  # Its rule names these, which have no arrows.
                    read -= {"w_q", "w_k", "w_v", "upstream"}
                assert {stages.source(each) for each in read} == named, step.stage


@pytest.mark.parametrize("seed", range(25))
def test_every_step_has_a_place_of_its_own_and_backward_runs_leftwards(seed):
    scene = random_scene(seed)
    for steps, board, way in (
        (forward_steps(scene), flow_places.forward_board(scene, True), 1),
        (backward_steps(scene), flow_places.backward_board(scene), -1),
    ):
        for step in steps:
            line = flow_places.backward_line(scene, step.stage)
            line = flow_places.forward_line(scene) if way > 0 else line
            for places in (line, board):
                assert {step.stage, *step.sources} <= set(places)
                cells = [(p.column, p.lane + n) for p in places.values() for n in range(p.lanes)]
                assert len(cells) == len(set(cells))
            for link in step.links(line):
                assert way * (line[link.target].column - line[link.source].column) >= 0


@pytest.mark.parametrize(
    ("stage", "lit"),
    [("scores", "Q Kᵀ"), ("grad_scaled", "Q Kᵀ ÷ √d_k"), ("masked", "mask(Q Kᵀ ÷ √d_k)")],
)
def test_the_formula_lights_the_part_that_makes_a_stage(stage, lit):
    assert "".join(span.text for span in formula(sentence_scene(), stage) if span.lit) == lit


@pytest.mark.parametrize(
    "text", ["1 1 0 1", "tensor([True, True, False, True])", "[[0, 0, -inf, 0]]", "0 0 -1e9 0"]
)
def test_a_pasted_mask_replaces_the_causal_one(text):
    scene = with_pasted_mask(replace(sentence_scene(), causal=True), text, Choices())
    assert (Stages(scene).trace.allowed == np.array([[True, True, False, True]] * 4)).all()


@pytest.mark.parametrize("text", ["", "hello", "1 0; 0 1", "0 0 0 0", "1 0.5 0 1"])
def test_what_is_not_a_mask_of_this_scene_is_refused(text):
    with pytest.raises(InputError, match=r"mask|matrix|number"):
        with_pasted_mask(sentence_scene(), text, Choices())
