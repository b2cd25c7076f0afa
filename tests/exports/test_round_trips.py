import json
from xml.etree import ElementTree

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from alg_desktop.audit import audit_course
from alg_desktop.course.examples import step_markdown
from alg_desktop.course.model import Edge, Exercise, Figure, Step
from alg_desktop.course.readers import load_course
from alg_desktop.course.sources.receipts import ReceiptChecker, Status
from alg_desktop.errors import InputError
from alg_desktop.exports import build
from alg_desktop.exports.destination import save
from tests.exports.samples import AWKWARD_IDS, AWKWARD_TEXTS, REAL, real_course, small_course


def reread(course, name, folder):
    save(build(course, name), folder / "out")
    return load_course(folder / "out")


def comparable(course):
    """A folder keeps each edge with its concept, so their order is not part of a course."""
    return course.model_dump() | {"edges": sorted(map(repr, course.edges))}


def lessons(course):
    def quoted(holder):
        return [(each.source, each.quote) for each in holder.receipts if each.quote]

    return [
        (
            concept.model_dump(include={"id", "title", "summary", "lesson_title", "tags"}),
            quoted(concept),
            [(s.id, s.title, s.tier, step_markdown(concept, s), quoted(s)) for s in concept.steps],
        )
        for concept in course.concepts
    ]


@pytest.mark.slow
@pytest.mark.parametrize("name", REAL)
def test_a_real_course_folder_is_lossless_and_needs_no_escapes(name, request, tmp_path):
    course = real_course(name, request)
    loaded = reread(course, "course", tmp_path)
    assert comparable(loaded.course) == comparable(course)
    assert loaded.notices == ()
    assert not any("::: exact" in each.read_text("utf-8") for each in tmp_path.rglob("*.md"))
    if name != "built-in":  # which is equal to its copy, and is audited in its own tests
        assert not audit_course(loaded).problems


@pytest.mark.slow
@pytest.mark.parametrize("text", AWKWARD_TEXTS)
def test_a_course_folder_keeps_awkward_text(text, tmp_path):
    course = small_course(text, title=text, quote=text)
    assert comparable(reread(course, "course", tmp_path).course) == comparable(course)


PIECES = [":::", "::::", "## ", "# ", "```", "~~~", "+++", "\n", " ", "::", "{#a}", "'", '"', "\\"]
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=8).map("".join)


@pytest.mark.slow
@settings(max_examples=40, deadline=None, derandomize=True, database=None)
@given(texts, texts)
@example("\ufeffmark", "x {deep}")
def test_a_course_folder_keeps_any_text(tmp_path_factory, text, title):
    course = small_course(text, ids=("only",), title=title, quote=text)
    loaded = reread(course, "course", tmp_path_factory.mktemp("any"))
    assert comparable(loaded.course) == comparable(course)


def test_a_course_folder_keeps_settings_and_odd_step_ids(tmp_path):
    figure = Figure(kind="k", parameters={"a b": {"c": [1, 2.0, True]}, "z": -float("inf")})
    step = Step(id="my {odd} id", text="", figure=figure, scene={"q": "a"}, given="a = 1")
    course = small_course()
    changes = {
        "steps": (step,),
        "figure": figure,
        "position": (0.1, -3.0),
        "exercises": (
            Exercise(kind="a"),
            Exercise(kind="a", id="x"),
            Exercise(kind="b", parameters={"n": 3}),
        ),
    }
    concepts = tuple(each.model_copy(update=changes) for each in course.concepts)
    edges = (*course.edges, Edge(start="second", end="first", type="related"))
    course = course.model_copy(update={"concepts": concepts, "edges": edges})
    assert comparable(reread(course, "course", tmp_path).course) == comparable(course)


def test_only_the_awkward_field_leaves_the_readable_form():
    written = build(small_course("Before\n:::\nafter"), "course").content["concepts/first.md"]
    assert "## A title {#one}" in written
    assert "::: receipt book\nA vector" in written
    assert ":::: exact\ntext = '''\nBefore\n:::\nafter'''\n::::" in written


def test_a_mistyped_exact_block_is_refused_with_its_line(tmp_path):
    save(build(small_course(), "course"), tmp_path / "out")
    file = tmp_path / "out/concepts/first.md"
    file.write_text(file.read_text() + "\n::: exact\ntext = 3\n:::\n")
    with pytest.raises(InputError, match=r"first\.md.*\d+.*text is not valid"):
        load_course(tmp_path / "out")


@pytest.mark.parametrize("name", ["course", "json", "opml"])
def test_odd_ids_come_back(name, tmp_path):
    course = small_course(ids=AWKWARD_IDS)
    again = reread(course, name, tmp_path).course
    assert (lessons(again), again.edges) == (lessons(course), course.edges)


@pytest.mark.slow
@pytest.mark.parametrize("form", ["json", "opml"])
@pytest.mark.parametrize("name", REAL)
def test_their_formats_read_back(name, form, request, tmp_path):
    course = real_course(name, request)
    loaded = reread(course, form, tmp_path)
    again = loaded.course
    assert loaded.notices == ()
    assert lessons(again) == lessons(course)
    apart = {"concepts", "destinations"}
    assert again.model_dump(exclude=apart) == course.model_dump(exclude=apart)
    checker = ReceiptChecker(again)
    receipts = [r for c in again.concepts for s in (c, *c.steps) for r in s.receipts if r.quote]
    assert {checker.check(each).status for each in receipts} == {Status.VERIFIED}
    if (name, form) in (("graph.json", "json"), ("atomic-learning-graph.opml", "opml")):
        assert again == course


@pytest.mark.parametrize("form", ["json", "opml"])
@pytest.mark.parametrize("text", [*AWKWARD_TEXTS[:7], AWKWARD_TEXTS[8], '<a b="c">&amp;</opml>'])
def test_their_formats_keep_awkward_text(text, form, tmp_path):
    course = small_course(text, quote=text)
    again = reread(course, form, tmp_path).course
    assert (lessons(again), again.sources) == (lessons(course), course.sources)


def test_opml_says_when_xml_cannot_hold_a_character(tmp_path):
    course = small_course("bell\x07here")
    assert "control characters" in build(course, "opml").notices[0]
    assert reread(course, "opml", tmp_path).course.concepts[0].summary == "bell here"


def test_the_built_in_course_has_every_key_of_the_real_json(shared, request):
    def keys(value, at=""):
        if isinstance(value, list):
            return set.intersection(*(keys(each, at) for each in value)) if value else set()
        if not isinstance(value, dict) or at.endswith("analogies"):
            return set()
        return {path for k, v in value.items() for path in (f"{at}/{k}", *keys(v, f"{at}/{k}"))}

    real = json.loads((shared / "courses/graph.json").read_text())
    ours = json.loads(build(real_course("built-in", request), "json").content)
    # Only a concept that quotes the handbook has a passage to give their tools.
    ours["concepts"] = [each for each in ours["concepts"] if each["id"] in ("vectors", "softmax")]
    for concept in ours["concepts"]:
        assert concept["provenance"]["quotedText"]
        concept["lesson"]["steps"] = [s for s in concept["lesson"]["steps"] if "citation" in s]
    assert keys(real) - keys(ours) <= {"/concepts/lesson/steps/analogies"}


@pytest.mark.slow
def test_the_built_in_course_has_the_records_of_the_real_opml(shared, request):
    def attributes(xml, kind):
        records = ElementTree.fromstring(xml).iterfind(f".//outline[@ALGKind='{kind}']")
        return set.intersection(*({k for k in r.attrib if k.startswith("ALG")} for r in records))

    real = (shared / "courses/atomic-learning-graph.opml").read_bytes()
    ours = build(real_course("built-in", request), "opml").content
    presentation = {"ALGXpos", "ALGYpos", "ALGPresentation", "ALGLicenseDeed"}
    receipt = {"ALGQuotedText", "ALGSourceId"}  # only on the concepts that quote the handbook
    assert all(f" {name}=" in ours for name in receipt)
    presentation |= receipt
    for kind in ("course", "concept", "source", "edge"):
        assert attributes(real, kind) - presentation <= attributes(ours.encode(), kind)
    assert " Rule=" not in ours
    assert "cites Dive into Deep Learning, section 2.3: Linear Algebra, under “Dot" in ours
