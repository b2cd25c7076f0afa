import re
from pathlib import Path

import pytest

from alg_desktop.audit import audit_course
from alg_desktop.course.examples.functions import FUNCTIONS
from alg_desktop.course.graph.routes import route
from alg_desktop.course.readers import load_course
from alg_desktop.course.starter import start_course
from tests.listings import fenced_code

DOCS = Path(__file__).resolve().parents[2] / "docs"


@pytest.mark.slow
def test_the_walk_through_gives_a_course_that_verifies(tmp_path):
    page = (DOCS / "authoring.md").read_text("utf-8")
    (example,) = fenced_code(page, "markdown")
    questions = [each for each in fenced_code(page, "text") if each.startswith((":::", "##"))]
    assert len(questions) == 4
    example = "\n\n".join([example, *questions])
    start_course(tmp_path)
    (tmp_path / "concepts" / "temperature.md").write_text(example, "utf-8")
    loaded = load_course(tmp_path)
    assert audit_course(loaded).problems == ()
    assert route(loaded.course, "temperature") == ["shares", "softmax", "temperature"]


def test_every_function_of_the_example_language_is_listed():
    listed = re.findall(r"`(\w+)", (DOCS / "formats.md").read_text("utf-8"))
    assert set(FUNCTIONS) - set(listed) == set()


@pytest.mark.slow
def test_the_questions_on_their_page_verify(tmp_path):
    blocks = fenced_code((DOCS / "questions.md").read_text("utf-8"), "text")
    start_course(tmp_path)
    opening = '+++\ntitle = "A"\n[figure]\nkind = "softmax"\n+++\n## One\n'
    symbols = "\n::: symbols\np :: p :: precision\nh :: h :: hits\nf :: f :: false alarms\n:::"
    (tmp_path / "concepts" / "a.md").write_text(opening + "\n".join(blocks) + symbols, "utf-8")
    report = audit_course(load_course(tmp_path))
    assert report.problems == () and report.counts["questions"] > 6
