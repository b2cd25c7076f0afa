import re

import pytest
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QAbstractButton, QComboBox, QWidget

from alg_desktop.course.sources.textbook import Textbook
from alg_desktop.tutor import ConceptState
from alg_desktop.ui.widgets.rich_text import RichPage, RichText
from tests.bench.synthetic import write_course
from tests.e2e.tours import lesson_tour

RAW = re.compile(r"\\[a-zA-Z]{2,}|\$|\{\{|:(?:label|numref|cite|eqref|eqlabel|begin_tab):")


@pytest.fixture
def opml(shared):
    return shared / "courses" / "atomic-learning-graph.opml"


def open_lesson(app, concept_id, step_id=""):
    app.context.lesson_requested.emit(concept_id, step_id)
    app.settle()
    return app.context.course.concepts_by_id[concept_id]


def step_of(concept, step_id):
    return next(step for step in concept.steps if step.id == step_id)


def highlighted(page):
    cursor = QTextCursor(page.document())
    cursor.setPosition(page.marked[0])
    assert page.viewport().rect().contains(page.cursorRect(cursor).center())
    cursor.setPosition(page.marked[1], QTextCursor.MoveMode.KeepAnchor)
    return cursor


@pytest.mark.slow
def test_back_next_and_depth(app):
    steps = open_lesson(app, "softmax").steps
    core = sum(step.tier == "core" for step in steps)
    assert f"Step 1 of {core}" in app.text()
    lesson_tour.skip_questions(app)
    app.press("Right")
    lesson_tour.next_step(app)
    app.click("Back")
    assert f"Step 2 of {core}" in app.text()
    app.click("Thorough")
    assert f"Step 2 of {len(steps)}" in app.text()
    assert steps[1].title in app.text()


@pytest.mark.slow
def test_a_link_reaches_a_deep_step_at_the_quick_depth(app):
    step = step_of(open_lesson(app, "softmax", "code"), "code")
    assert step.title in app.text().splitlines() and "in depth" in app.text()
    assert app.context.tutor.depth == "quick"


@pytest.mark.slow
def test_reading_to_the_end_is_not_mastery_and_leads_on(app):
    app.click("Start the lesson")
    lesson_tour.read_to_the_end(app)
    assert app.context.tutor.state("what-a-model-does") is ConceptState.READ
    assert app.find(QAbstractButton, "Practise it").property("kind") == "primary"
    app.click("Next lesson: ")
    following = app.context.course.concepts_by_id[app.context.tutor.route()[1]]
    assert following.title in app.text().splitlines() and "Step 1 of" in app.text()


@pytest.mark.slow
def test_the_learner_comes_back_to_the_same_step(launch):
    first = launch()
    open_lesson(first, "dot-product")
    lesson_tour.next_step(first)
    lesson_tour.next_step(first)
    text = first.find(RichText, "Step text").toPlainText()
    first.window.close()
    again = launch()
    assert "Step 3 of" in again.text()
    assert again.find(RichText, "Step text").toPlainText() == text


@pytest.mark.slow
def test_the_last_page_shows_the_figure_where_it_has_no_source(app):
    open_lesson(app, "symbols")
    app.press("S")
    for _ in app.context.tutor.steps("symbols"):
        app.press("Right")
    app.press("Right")  # One press went on showing the text that follows a question.
    assert "What to keep" in app.text() and "Try it" in app.text()
    assert "cites no source" not in app.text()


@pytest.mark.slow
def test_one_key_enters_the_figure_and_another_leaves(app):
    app.click("Start the lesson")
    app.press("F")
    app.press("Right")
    assert app.find(QWidget, "Live figure").isAncestorOf(app.window.focusWidget())
    assert "Step 1 of" in app.text()
    app.press("Esc")
    app.press("Right")
    assert "Step 2 of" in app.text()


@pytest.mark.slow
def test_a_narrow_window_shows_one_pane_at_a_time(launch):
    app = launch(size=(1024, 640))
    app.window.appearance.set_text_size(200)
    open_lesson(app, "softmax")
    assert app.window.size().toTuple() == (1024, 640)
    assert app.find(RichText, "Step text").width() > 700
    app.press("S")
    assert app.find_all(RichPage, "Source") and not app.find_all(RichText, "Step text")
    app.press("Esc")
    assert app.find_all(RichText, "Step text")


@pytest.mark.slow
def test_the_real_course_carries_a_learner_to_its_goal(launch, opml):
    app = launch(opml)
    lesson_tour.tour(app)
    assert "5 of 5 concepts done" in app.text()


@pytest.mark.slow
def test_analogies_and_alternates_of_the_real_course(launch, shared):
    app = launch(shared / "courses" / "graph.json")
    concept = open_lesson(app, "vectors")
    assert "an illustration" in app.text()
    themes = app.find(QComboBox, "Theme of the analogy")
    themes.setFocus()
    app.press("Down")
    wanted = list(concept.steps[0].analogies.values())[1]
    assert app.find(RichText, "Analogy").toPlainText() == wanted
    app.find(QComboBox, "Explanation").setFocus()
    app.press("Down")
    assert concept.alternates[0].title in app.text()


@pytest.mark.slow
def test_a_changed_word_shows_as_broken_and_the_course_opens(launch, shared, tmp_path):
    text = (shared / "courses" / "graph.json").read_text("utf-8")
    changed = tmp_path / "graph.json"
    changed.write_text(
        text.replace('"quotedText": "When vectors', '"quotedText": "When tensors'), "utf-8"
    )
    app = launch(changed)
    open_lesson(app, "vectors")
    assert "Broken receipt" in app.text()
    app.expect("This course has")
    app.click("Next")
    assert "Quoted: " in app.text()


@pytest.mark.slow
@pytest.mark.parametrize("imported", [True, False])
def test_no_step_shows_raw_markup_or_outgrows_a_small_window(launch, opml, shared, imported):
    Textbook().add(shared)
    app = launch(opml if imported else None, size=(1024, 640))
    app.context.tutor.set_depth("thorough")
    for concept in app.context.course.concepts:
        open_lesson(app, concept.id)
        for number, step in enumerate(concept.steps, 1):
            assert app.find(QWidget, f"Step {number} of {len(concept.steps)}")
            lesson_tour.skip_questions(app)
            for text in app.find_all(RichText):
                assert text.document().size().width() <= text.width() + 1, (concept.id, step.id)
                prose = re.sub(r"```.*?```|`[^`]*`", "", text.markdown, flags=re.S)
                in_code = set(RAW.findall(text.markdown)) - set(RAW.findall(prose))
                assert set(RAW.findall(text.toPlainText())) <= in_code, (concept.id, step.id)
            app.click("Next" if number < len(concept.steps) else "Finish")


@pytest.mark.slow
def test_no_source_of_the_real_course_shows_raw_markup(launch, opml):
    app = launch(opml)
    app.click("Reference")
    app.click("Sources")
    for number in range(4):
        if number:
            app.click("Next source")
        page = app.find(RichPage, "Source")
        app.wait_until(lambda page=page: page.is_typeset, "the source is typeset")
        assert page.document().blockCount() > 15
        assert not RAW.findall(page.toPlainText())


@pytest.mark.slow
def test_a_very_long_source_opens_at_the_part_with_the_passage(launch, tmp_path):
    folder = write_course(tmp_path / "course", 3)
    notes = folder / "notes.md"
    filler = "".join(f"Filler paragraph {number}.\n\n" for number in range(4000))
    notes.write_text(filler + notes.read_text("utf-8"), "utf-8")
    app = launch(folder)
    app.click("Start the lesson")
    quote = app.context.course.concepts[0].steps[0].receipts[0].quote
    page = app.find(RichPage, "Source")
    assert highlighted(page).selectedText() == quote
    assert app.find(QComboBox, "Part of the text").currentText() == "Part 4 of 4"
    app.click("Previous part")
    assert "Filler" in page.toPlainText() and quote not in page.toPlainText()
    app.click("Open the source")
    assert highlighted(page).selectedText() == quote


@pytest.mark.slow
def test_a_very_long_glossary_comes_in_parts_and_is_searched_whole(launch, tmp_path):
    app = launch(write_course(tmp_path / "course", 500))
    app.click("Reference")
    page = app.find(RichPage, "Reference page")
    assert "Topic 0:" in page.toPlainText() and "Topic 99:" not in page.toPlainText()
    app.click("Next part")
    assert "Topic 0:" not in page.toPlainText()
    app.type_into("Search this page", "topic 99")
    app.expect("Topic 99:")
    assert not app.find_all(QComboBox, "Part of the text")
