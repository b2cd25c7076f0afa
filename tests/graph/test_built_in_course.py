"""What the built-in course promises its reader."""

import json
import re
import sys

import numpy as np
import pytest

from alg_desktop import paths
from alg_desktop.attention import attend
from alg_desktop.audit import audit_course
from alg_desktop.course.examples import step_markdown, step_scene
from alg_desktop.course.graph.routes import ancestors, route
from alg_desktop.course.readers import load_course
from alg_desktop.course.reference import reading_order
from alg_desktop.course.sources.display import MARK_END, MARK_START, source_markdown
from alg_desktop.course.sources.display.receipt_text import passage_markdown
from alg_desktop.course.sources.fingerprints import SectionText
from alg_desktop.course.sources.receipts import ReceiptChecker, Status
from alg_desktop.course.sources.works import is_web_page
from alg_desktop.course.text import markup
from alg_desktop.course.text.tokens import formulas_in
from alg_desktop.practice.coding.listing import run_script
from alg_desktop.practice.coding.result import Ending
from tests.course.test_display import on_screen
from tests.listings import fenced_code

TEN = (
    *("vectors", "vector-norm", "dot-product", "matrix-vector-product", "softmax"),
    *("softmax-ordering", "qkv", "attention-pooling", "self-attention", "positional-encoding"),
)
FIRST_LOOK = "what-a-model-does"  # It has no formulas and no code.
CONCEPT_IDS = sorted(path.stem for path in paths.builtin_course().glob("concepts/*.md"))
CHAPTERS = sorted(paths.builtin_course().glob("handbook/*.md"))


@pytest.fixture(scope="module")
def loaded():
    return load_course(paths.builtin_course())


@pytest.fixture(scope="module")
def course(loaded):
    return loaded.course


@pytest.fixture(params=CONCEPT_IDS)
def concept(course, request):
    return course.concepts_by_id[request.param]


def cites(course, step, kind):
    return [each for each in step.receipts if course.sources_by_id[each.source].kind == kind]


@pytest.mark.slow
def test_it_verifies_without_the_textbook(loaded):
    report = audit_course(loaded)
    assert [*map(str, report.problems), *loaded.notices] == []
    assert report.receipts[Status.AWAITING_SOURCE] >= 120


@pytest.mark.slow
def test_the_map_is_whole(course):
    assert len(course.concepts) >= 40
    assert set(TEN) <= course.concepts_by_id.keys()
    assert [edge for edge in course.edges if len(edge.why.split()) < 3] == []
    assert len([source for source in course.sources if source.kind == "handbook"]) == len(CHAPTERS)


def test_no_concept_needs_one_that_is_listed_later(course):
    assert [each.id for each in reading_order(course)] == list(course.concepts_by_id)


@pytest.mark.parametrize(
    ("goal", "foundation", "use"),
    [
        ("self-attention", "mean-variance", "scaling"),
        ("self-attention", "probabilities", "softmax"),
        ("self-attention", "affine-layer", "learned-projections"),
        ("build-a-gpt", "sine-radians", "positional-encoding"),
        ("build-a-gpt", "derivative", "gradient-shape"),
    ],
)
def test_a_foundation_is_taught_just_before_it_is_needed(course, goal, foundation, use):
    path = route(course, goal)
    assert path.index(use) - path.index(foundation) == 1


def test_the_real_course_s_prerequisites_hold(course, shared):
    edges = json.loads((shared / "courses" / "graph.json").read_bytes())["edges"]
    assert len(edges) == 9
    assert [edge for edge in edges if edge["from"] not in ancestors(course, edge["to"])] == []


def test_the_default_route_passes_the_hard_parts(course):
    path = route(course)
    assert (path[0], path[-1]) == (FIRST_LOOK, "self-attention")
    assert {"scaling", "attention-by-hand", "learned-projections", "attention-matrix"} <= set(path)


def test_a_concept_has_every_part(course, concept):
    assert 5 <= len(concept.steps) <= 9
    assert {step.tier for step in concept.steps} == {"core", "deep"}
    parts = ("summary", "chapter", "teach", "figure")
    assert bool(concept.equations) == (concept.id != FIRST_LOOK)
    assert concept.exercises or any("gate" in each.uses for each in concept.questions)
    assert [part for part in parts if not getattr(concept, part)] == []
    assert [part for part, content in concept.teach if not content] == []


@pytest.mark.slow
def test_a_concept_s_arithmetic_is_computed_and_its_formulas_reach_the_window(concept):
    assert any(markup.PLACEHOLDER.search(step.text) for step in concept.steps)
    for step in markup.every_step(concept):
        text = step_markdown(concept, step)
        checked = [formula.tex.split() for formula in markup.formulas(text)]
        assert [tex.split() for tex, _ in formulas_in(text)] == checked, step.id


def test_no_question_has_a_placeholder_inside_code_where_it_would_stay_unfilled(concept):
    for block, _ in markup.every_question(concept):
        spans = re.findall(r"`[^`\n]*`", block.body)
        assert [span for span in spans if "{{" in span] == [], block.id


@pytest.mark.slow
def test_enough_steps_have_a_textbook_receipt_that_verifies(course, works):
    checker = ReceiptChecker(course, works)
    cited = [(c.id, s) for c in course.concepts for s in c.steps if cites(course, s, "textbook")]
    assert len(cited) >= 120
    assert set(TEN) <= {concept_id for concept_id, step in cited if step.id == "statement"}
    for concept_id, step in cited:
        for checked in map(checker.check, cites(course, step, "textbook")):
            assert checked.status is Status.VERIFIED, (concept_id, step.id, checked.problem)
            assert not checked.receipt.quote
            start, end = checked.span
            assert end <= SectionText(checked.text).paragraph_around(start)[1]


@pytest.mark.slow
def test_every_receipt_shows_typeset_and_is_lit_in_its_source(course, works):
    checker = ReceiptChecker(course, works)
    for receipt in {r for c in course.concepts for step in c.steps for r in step.receipts}:
        checked = checker.check(receipt)
        if "```" not in checked.passage:
            quote = on_screen(passage_markdown(checked))
            assert not re.search(r"\\[A-Za-z]{2}|\$|:[a-z_]+:", quote), receipt
        shown = source_markdown(checked.text, checked.span, is_web_page(checked.source))
        assert shown.index(MARK_START) + 1 < shown.index(MARK_END), receipt


def run_listings(texts):
    namespace = {"__name__": "listing"}
    listings = [code for text in texts for code in fenced_code(text)]
    for code in listings:
        imported = set(re.findall(r"^\s*(?:import|from) (\w+)", code, re.MULTILINE))
        assert imported <= {"numpy", *sys.stdlib_module_names}
        assert "assert" in code
        exec(code, namespace)
    return len(listings)


@pytest.mark.slow
def test_a_concept_s_listings_run(concept):
    """Each alone, as its Run button runs it."""
    texts = [step.text for step in markup.every_step(concept)]
    for code in (code for text in texts for code in fenced_code(text)):
        assert run_listings([f"```python\n{code}\n```"]) == 1
        result = run_script(code)
        assert result.outcome is Ending.RAN, result.message
    with_buttons = [
        each.code
        for text in texts
        for each in markup.around_listings(text)
        if isinstance(each, markup.Fenced) and each.language == "python"
    ]
    assert bool(with_buttons) == (concept.id != FIRST_LOOK)
    assert with_buttons == [c for text in texts for c in fenced_code(text)]


@pytest.mark.parametrize("chapter", CHAPTERS, ids=lambda path: path.stem)
def test_a_handbook_chapter_s_listings_run(chapter):
    assert run_listings([chapter.read_text("utf-8")]) > 0


def test_no_attention_example_is_uniform_unless_that_is_its_point(course):
    scenes = {(c.id, s.id): step_scene(c, s) for c in course.concepts for s in c.steps if s.scene}
    assert {"attention-by-hand", "self-attention", "multi-head"} <= {each for each, _ in scenes}
    for (concept_id, step_id), scene in scenes.items():
        weights = attend(scene).weights
        smallest_allowed = np.where(weights > 0, weights, np.inf).min(axis=-1)
        spread = (weights.max(axis=-1) - smallest_allowed).max()
        assert spread > 0.01 or "uniform" in step_id, (concept_id, step_id)
