import re
import shutil
import subprocess

import pytest

from alg_desktop.cli import main
from alg_desktop.course.graph.routes import route
from alg_desktop.course.text import markup, typeset
from alg_desktop.exports.exam import set_exam
from alg_desktop.numbers import read_matrix
from alg_desktop.practice.formula_marking import formula_fault
from alg_desktop.practice.question import ChoicePart, FormulaPart, NumberPart
from alg_desktop.ui import theme
from alg_desktop.ui.exam import layout, page_items
from alg_desktop.ui.exam.printer import ExamPrinter
from tests.exports.samples import REAL, builtin, real_course, small_course

needs_poppler = pytest.mark.skipif(not shutil.which("pdftotext"), reason="poppler is not installed")


def poppler(pdf, *command):
    return subprocess.run(command, input=pdf, capture_output=True, check=True).stdout


def pages_of(pdf):
    return poppler(pdf, "pdftotext", "-layout", "-", "-").decode().split("\f")[:-1]


@pytest.mark.slow
@pytest.mark.parametrize("name", REAL)
def test_a_seed_sets_one_paper_along_the_route(name, request):
    course = real_course(name, request)
    exam = set_exam(course, 7)
    assert list(exam.texts()) == list(set_exam(course, 7).texts())
    assert list(exam.texts()) != list(set_exam(course, 8).texts())
    places = [route(course).index(each.question.concept) for each in exam.questions]
    assert places == sorted(set(places)) and places[-1] == len(route(course)) - 1
    assert len(places) == min(10, len(route(course)))


@pytest.mark.slow
def test_every_concept_has_a_question_fit_for_paper_and_a_right_key():
    for seed, concept in enumerate(builtin().concepts):
        question = set_exam(builtin(), seed, concept.id).questions[-1]
        assert question.question.concept == concept.id
        assert "field" not in question.prompt
        for part in question.parts:
            asked = part.asked
            if isinstance(asked, NumberPart):
                tex = markup.formulas(part.answer)[0].tex
                rows = re.sub(r"\\(begin|end)\{bmatrix\}|[\[\]]", "", tex).split(r"\\")
                key = read_matrix("\n".join(re.sub("&|, ", " ", row) for row in rows))
                assert abs(key - asked.answer).max() <= asked.tolerance
            elif isinstance(asked, FormulaPart):
                assert formula_fault(asked, asked.answer) is None and markup.formulas(part.answer)
            else:
                letters = re.findall("[A-Z]", part.answer.split("**")[1])
                if isinstance(asked, ChoicePart):
                    right = [asked.options[asked.answer]]
                else:
                    right = [asked.items[index] for index in asked.answer]
                assert [part.options[letter] for letter in letters] == right


@pytest.mark.slow
@needs_poppler
def test_the_key_starts_on_a_sheet_of_its_own(qapp):
    exam = set_exam(builtin(), 3, "dot-product")
    pages = pages_of(ExamPrinter(exam).print_all())
    start = next(number for number, page in enumerate(pages) if "ANSWER KEY 3" in page)
    assert start % 2 == 0
    for half in ("".join(pages[:start]), "".join(pages[start:])):
        assert "Licence: MIT" in half and "$" not in half and "\\" not in half
        assert sum(map(int, re.findall(r"\[(\d)\]", half))) == exam.marks
        assert all(each.title in half for each in exam.questions)
    formulas = (each.tex for text in exam.texts() for each in markup.formulas(text))
    assert not any(map(typeset.formula_problem, formulas))


@pytest.mark.slow
@needs_poppler
def test_the_window_s_colours_and_text_size_do_not_reach_the_paper(qapp):
    exam = set_exam(builtin(), 1, "vectors")
    usual = ExamPrinter(exam).print_all()
    printer = ExamPrinter(exam)
    theme.select(True, 2)
    try:
        assert {(theme.colours().dark, theme.text_scale()) for _ in printer.steps()} == {(True, 2)}
    finally:
        theme.select(False, 1)
    picture = ("pdftoppm", "-r", "40", "-")
    assert poppler(printer.pdf, *picture) == poppler(usual, *picture)


@needs_poppler
def test_a_course_with_no_exercises_is_examined_on_its_passages(qapp):
    quote = "Glaciers carve valleys slowly, carrying boulders downhill across frozen centuries."
    course = small_course("Rivers deposit sediment along winding plains.", title="<b>", quote=quote)
    text = "".join(pages_of(ExamPrinter(set_exam(course, 1)).print_all()))
    assert "from memory" in text and "<b>" in text and "A. Writer" in text


def test_text_longer_than_a_page_is_divided(qapp):
    parts = page_items.markdown_items("Many words in a row. " * 900, page_items.WIDTH)
    pages = layout.paginate([[parts]])
    assert len(pages) > 2 and all(page.height <= page_items.HEIGHT for page in pages)


@needs_poppler
def test_the_text_layer_holds_every_character(qapp):
    words = "softmax after offers first flat fjord office shuffle fifty (A-Z) 2x3 a->b 10:30"
    course = small_course(words, ids=("first",), title="Left (A-Z) 2x3", quote=words)
    course = course.model_copy(update={"author": words})
    text = " ".join("".join(pages_of(ExamPrinter(set_exam(course, 1)).print_all())).split())
    # The credit is in the sans-serif face, and the passage in the reading face.
    assert f"Author: {words}" in text and words in text.replace(f"Author: {words}", "")
    assert "Left (A-Z) 2x3 Paper 1" in text


@pytest.mark.slow
def test_the_key_can_be_a_file_of_its_own(qapp, tmp_path, capsys):
    paper, key = tmp_path / "paper.pdf", tmp_path / "key.pdf"
    command = ["export", "--to", "exam", "--goal", "symbols", "--out", str(paper), "--key"]
    key.write_text("mine")
    for taken, reason in ((paper, "the same file"), (key, "exists already")):
        assert main([*command, str(taken)]) != 0 and reason in capsys.readouterr().err
    assert not paper.exists() and key.read_text() == "mine"
    assert main([*command, str(key), "--force"]) == 0
    assert all("Paper 1 · page" in page for page in pages_of(paper.read_bytes()))
    assert all("Answer key 1 · page" in page for page in pages_of(key.read_bytes()))
