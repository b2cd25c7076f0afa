"""Choosing kinds for a concept, and the slip catalogue's links into a course."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from alg_desktop import paths, practice
from alg_desktop.course.graph import routes
from alg_desktop.course.model import Edge, Exercise, Step
from alg_desktop.course.readers import load_course
from alg_desktop.course.text.tokens import formulas_in
from alg_desktop.course.text.typeset import formula_problem
from alg_desktop.figures.model_map import PARTS
from alg_desktop.practice import slips
from alg_desktop.practice.coding.tasks import TASKS
from alg_desktop.practice.registry import KINDS, exercise_problem, exercises_for, make_question
from alg_desktop.practice.slips import LessonPlace
from tests.practice.learners import concept, course_of


@pytest.fixture(scope="module")
def builtin():
    return load_course(paths.builtin_course()).course


def test_listed_kinds_win_then_the_id_then_recall():
    listed = concept("softmax", exercises=(Exercise(kind="nope"), Exercise(kind="temperature")))
    course = course_of(listed, concept("chain-rule"), concept("knitting"))
    kinds = [[each.kind for each in exercises_for(course, c.id)] for c in course.concepts]
    assert kinds == [["temperature"], ["chain-rule", "elementwise-backward"], ["recall"]]


@pytest.mark.parametrize(
    ("kind", "parameters", "words"),
    [
        ("dot-prodcut", {}, "Did you mean dot-product?"),
        ("dot-product", {"size": 3}, "it takes width"),
        ("dot-product", {"width": 50}, "from 2 to 5, not 50"),
        ("dot-product", {"width": "3"}, "whole number"),
    ],
)
def test_an_authors_mistake_is_explained(kind, parameters, words):
    assert words in exercise_problem(Exercise(kind=kind, parameters=parameters))


@pytest.mark.slow
def test_every_built_in_concept_has_its_kind_and_every_link_lands(builtin):
    for each in builtin.concepts:
        gate = exercises_for(builtin, each.id)[0]
        assert gate.kind == "question" or (gate.kind == each.id and not KINDS[each.id].from_text)
    for task in TASKS.values():
        assert set(task.parts) <= PARTS.keys()
    for slip in slips.catalogue().values():
        assert slip.step in [step.id for step in builtin.concepts_by_id[slip.concept].steps], slip
        assert slip.prerequisite in builtin.concepts_by_id, slip
        assert not any(formula_problem(tex) for tex, _ in formulas_in(slip.why)), slip


@pytest.mark.slow
def test_a_slip_points_back_to_what_was_met_on_the_way(builtin):
    for each in builtin.concepts:
        met = routes.ancestors(builtin, each.id) | {each.id}
        for exercise in exercises_for(builtin, each.id):
            for part in make_question(builtin, each.id, exercise, 0).parts:
                for slip in {*getattr(part, "slips", ()), *dict(getattr(part, "rarer_slips", ()))}:
                    assert slips.reread(builtin, slip, each.id).concept in met, (each.id, slip)
                    assert slips.prerequisite(builtin, slip, each.id) in met, (each.id, slip)


def test_every_slip_in_the_catalogue_can_be_named():
    source = "".join(p.read_text("utf-8") for p in Path(practice.__file__).parent.rglob("*.py"))
    assert slips.catalogue().keys() <= set(re.findall(r'"([a-z-]+)"', source))


def test_a_steps_own_claim_wins_and_an_imported_course_falls_back():
    steps = (Step(id="why", text=""), Step(id="statement", text=""))
    scaling, other = concept("scaling", steps=steps), concept("other")
    claimant = concept("mine", steps=(Step(id="here", text="", slips=("no-scaling",)),))
    assert slips.reread(course_of(scaling, claimant), "no-scaling") == LessonPlace("mine", "here")
    assert slips.reread(course_of(scaling), "no-scaling") == LessonPlace("scaling", "statement")
    imported = course_of(concept("qkv"), other, edges=(Edge(start="other", end="qkv"),))
    assert slips.reread(imported, "no-scaling", "qkv") == LessonPlace("qkv", "one")
    assert slips.reread(imported, "no-scaling") is None
    assert slips.prerequisite(imported, "keys-blended") == "qkv"
    assert slips.prerequisite(imported, "no-scaling", "qkv") == "other"
    assert slips.slip("from-the-future").name == "From the future"


def test_the_manual_lists_every_kind():
    manual = (Path(__file__).parents[2] / "docs/exercises.md").read_text("utf-8")
    assert [name for name in KINDS if f"`{name}`" not in manual] == []


@pytest.mark.slow
def test_the_lists_load_without_numpy():
    modules = ("registry", "slips", "write_it", "coding.runner")
    code = "".join(f"import alg_desktop.practice.{name}\n" for name in modules)
    check = "import sys; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code + check]).returncode == 0
