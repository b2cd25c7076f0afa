"""The exercise page and attention by hand, in the real window."""

import math
import re

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel, QLineEdit, QScrollArea, QTextEdit, QWidget

from alg_desktop.numbers import format_short
from alg_desktop.practice.question import ChoicePart, right_response
from alg_desktop.practice.registry import BY_HAND
from alg_desktop.tutor import ConceptState
from alg_desktop.ui.screens.practice.arrows import Arrows
from tests.e2e import practice_moves as moves


def all_that_could_be_read(page):
    """Shown or hidden: text, LaTeX, tool tips, placeholders and what a screen reader is told."""
    found = []
    for widget in page.findChildren(QWidget):
        found += [widget.toolTip(), widget.accessibleName(), widget.accessibleDescription()]
        if isinstance(widget, QLineEdit):
            found += [widget.text(), widget.placeholderText()]
        elif isinstance(widget, QLabel | QTextEdit):
            found.append(
                widget.text() if isinstance(widget, QLabel) else getattr(widget, "markdown", "")
            )
    return "\n".join(found)


def gives_away(page):
    return re.findall(r"0\.70|0\.6[01]|0\.07|0\.30|1\.17|0\.76", all_that_could_be_read(page))


def values(app, name):
    return [field.text() for field in app.find_all(QLineEdit, name)]


@pytest.fixture
def by_hand(app):
    return moves.open_practice(app, BY_HAND)


@pytest.mark.slow
def test_no_number_shows_before_the_prediction(app, by_hand):
    app.click("Show the numbers")
    everything = all_that_could_be_read(by_hand)
    assert "Choose a key" in app.text() and "mathbf" not in everything
    assert "The query is long and points right and a little down." in everything
    assert "key 3" not in app.text(), "the key to promote is never the winner"
    moves.predict(app)
    assert r"\mathbf{q}" in all_that_could_be_read(by_hand)


@pytest.mark.slow
def test_the_ladder_opens_with_checked_attempts_and_only_its_top_gives_the_answer(app, by_hand):
    moves.predict(app)
    opened = {}
    for attempt in range(1, 10):
        assert gives_away(by_hand) == []
        for weight in ("half", str(attempt + 1)):  # unreadable input is not an attempt
            moves.type_cells(app, "Weights", [weight, "5", "5", "5"])
            app.press("Return")
        assert ("1 try" if attempt == 1 else f"{attempt} tries") in app.text()
        for rung in re.findall(r"^(?:Hint: .*|The answer)$", app.text(), re.MULTILINE):
            opened.setdefault(rung, attempt)
    assert list(opened.values()) == [3, 5, 7, 9] and gives_away(by_hand)


@pytest.mark.slow
def test_the_opening_scene_from_arithmetic_to_the_notebook(app, by_hand):
    moves.predict(app, key=3, share=1)
    moves.type_cells(app, "Dot products", ["2", "-1", "2-1", "-3"])
    moves.type_cells(app, "Scale", ["1/sqrt(2)"])
    moves.type_cells(app, "Weights", ["exp(1.414)/6.754", "0,07", "0.3", "0.02"])
    moves.type_cells(app, "Output", ["1.17", "0.76"])
    app.click("Check")
    assert "The weights: 4 of 4 parts right" in app.text()
    for tie in (["1", "0"], ["0", "0"]):
        moves.type_cells(app, "Query", tie)
        app.click("Check")
        assert "only ties" in app.text() and "key 3 does not win yet" in app.text()
    arrows = app.find(Arrows)
    step = round(arrows.height() / 5.5)
    app.click(arrows, arrows.rect().center() + QPoint(step, -step))
    assert values(app, "Query") == ["1", "1"]
    app.click("Check")
    assert "You predicted that key 3 would win" in app.text()
    app.type_into(app.front.focusWidget(), "<b>Direction</b> picks the key")
    app.click("Save takeaway")
    assert app.context.tutor.state(BY_HAND) is not ConceptState.MASTERED
    app.choose("Notebook")
    assert "<b>Direction</b> picks the key" in app.text()


@pytest.mark.slow
def test_mending_an_early_part_settles_those_that_followed_from_it(app, by_hand):
    moves.predict(app)
    moves.type_cells(app, "Dot products", ["2", "-1", "1", "-3"])
    moves.type_cells(app, "Scale", ["1"])
    moves.type_cells(app, "Weights", ["0.702", "0.035", "0.258", "0.005"])
    app.click("Check")
    assert "Weights · right method" in app.text()
    app.type_into("Scale", "0.707")
    app.click("Check")
    assert "Scale · right" in app.text() and "Weights · not yet" in app.text()


@pytest.mark.slow
def test_unchecked_typing_is_there_in_the_next_window(launch):
    first = launch()
    moves.open_practice(first, BY_HAND)
    moves.predict(first)
    first.type_into("Scale", "1/sq")
    moves.open_practice(first, "vectors")
    question = moves.attempt(first).question
    first.type_into("Part 1", "4+")
    second = launch()  # the first is never closed, as after a crash
    assert moves.attempt(second).question == question
    assert values(second, "Part 1")[0] == "4+"
    moves.open_practice(second, BY_HAND)
    assert values(second, "Scale") == ["1/sq"]


@pytest.mark.slow
def test_marks_hint_solution_and_new_numbers(app):
    moves.open_practice(app, "vectors")
    first_parts = moves.parts(app)
    (right,) = right_response(moves.parts(app)[0])
    assert "Hint" not in app.text() and "Not mastered yet" in app.text()
    moves.answer(app, 0, [[*right[:-1], "987"]])
    app.click("Check")
    fields = app.find_all(QLineEdit, "Part 1")
    assert [each.accessibleDescription() for each in fields[-2:]] == ["right", "wrong"]
    assert fields[-1].hasFocus() and "None of the known slips" in app.text()
    assert "Hint" in app.text() and "Show me" not in app.text()
    app.type_into(fields[-1], "986")
    app.press("Return")
    app.click("Show me")
    assert "Worked solution" in app.text() and fields[-1].isReadOnly()
    app.click("New numbers")
    assert moves.parts(app) != first_parts
    assert set(values(app, "Part 1")) == {""}


@pytest.mark.slow
def test_right_and_wrong_differ_in_shape_as_well_as_colour(app):
    moves.open_practice(app, "vectors")
    (right,) = right_response(moves.parts(app)[0])
    moves.answer(app, 0, [["987", *right[1:-1], "987"]])
    app.click("Check")

    def mark_of(field):
        image = field.grab().toImage()
        corner = [(x, y) for x in range(-22, -5) for y in range(5, image.height() - 5)]
        return {
            (x, y) for x, y in corner if image.pixelColor(image.width() + x, y).lightness() < 170
        }

    fields = app.find_all(QLineEdit, "Part 1")
    tick, cross = mark_of(fields[1]), mark_of(fields[-1])
    assert len(tick) > 8 and len(cross) > 8 and len(tick ^ cross) > 8


@pytest.mark.slow
def test_a_slip_leads_to_its_step_and_the_exercise_waits(app):
    page = moves.open_practice(app, "attention-pooling")
    moves.make_slip(app, "keys-blended")
    app.click("Reread: ")
    tutor = app.context.tutor
    steps = tutor.course.concepts_by_id[tutor.last_concept].steps
    place = next(step for step in steps if step.id == tutor.record(tutor.last_concept).step)
    assert app.screen_title == "Lesson" and "keys-blended" in place.slips
    app.click("Practice")
    assert moves.page(app) is page and "Keys instead of values" in app.text()


@pytest.mark.slow
def test_a_whole_exercise_from_the_keyboard(app):
    app.press("Ctrl+4")
    for _ in range(40):
        if app.front.focusWidget().accessibleName() == "Find a concept to practise":
            break
        app.press("Tab")
    app.type_into(app.front.focusWidget(), "blend" * 9)
    app.press("Return")  # no match, so nothing opens
    app.type_into(app.front.focusWidget(), app.context.course.concepts_by_id["qkv"].title)
    app.press("Return")
    for part in moves.parts(app):
        if isinstance(part, ChoicePart):
            for key in ("Space", *["Down"] * part.answer, "Return"):
                app.press(key)
            continue
        for text in (text for row in right_response(part) for text in row):
            app.type_into(app.front.focusWidget(), text)
            app.press("Return")
    assert app.context.tutor.state("qkv") is ConceptState.MASTERED
    assert app.front.focusWidget().text().startswith("Next lesson")


@pytest.mark.slow
def test_tab_follows_the_page_as_it_reads(app):
    moves.open_practice(app, "qkv", "qkv")
    visited = []
    while not visited or visited[-1] != "Check":
        visited.append(app.front.focusWidget().accessibleName())
        app.press("Tab")
        assert len(visited) < 30
    assert visited == [f.accessibleName() for f in app.find_all(QLineEdit, "Part")] + [
        "Skip to mastery",
        "New numbers",
        "Check",
    ]


@pytest.mark.slow
def test_fields_work_out_arithmetic_and_take_a_pasted_matrix(app):
    moves.open_practice(app, "self-attention", "self-attention")
    app.type_into("Part 1", "exp(1)/2")
    app.type_into("Calculator", "sqrt(2)*3")
    assert "exp(1)/2 = 1.3591" in app.text() and "= 4.2426" in app.text()
    app.find(QLineEdit, "Part 1").setFocus()
    QApplication.clipboard().setText("[[1, 2], [3, -4.5]]")
    for _ in range(2):
        app.press("Ctrl+V")
        assert values(app, "Part 1") == ["1", "2", "3", "-4.5"]


@pytest.mark.slow
def test_a_typed_list_fills_its_row_and_x_multiplies(app):
    moves.open_practice(app, "self-attention", "self-attention")
    app.type_into("Part 1", "[6, 10]")
    assert values(app, "Part 1") == ["6", "10", "", ""]
    app.type_into("Part 1", "2x7")
    assert "2x7 = 14" in app.text()
    assert values(app, "Part 1") == ["2x7", "10", "", ""]


@pytest.mark.slow
def test_large_text_in_a_small_window_never_scrolls_sideways(launch):
    app = launch(size=(1024, 640))
    app.window.appearance.set_text_size(200)
    try:
        for concept_id, activity in (
            ("multi-head", ""),
            (BY_HAND, ""),
            ("self-attention", "code/attention"),
        ):
            page = moves.open_practice(app, concept_id, activity)
            areas = [each for each in page.findChildren(QScrollArea) if each.isVisible()]
            assert {each.horizontalScrollBar().maximum() for each in areas} == {0}
            assert app.window.width() == 1024
    finally:
        app.window.appearance.set_text_size(100)


@pytest.mark.slow
def test_enter_visits_every_wrong_cell_before_it_spends_the_correction(app):
    moves.open_practice(app, "softmax")
    scores = moves.attempt(app).question.givens[0].values[0]
    for typed in (["999"] * len(scores), [f"exp({score})" for score in scores]):
        for text in typed:
            QTest.keyClicks(app.window.focusWidget(), text)
            app.press("Return")
    assert moves.attempt(app).misses == 1
    assert f"= {format_short(math.exp(scores[0]), 4)}, " in app.text()
    moves.solve(app)
    assert app.context.tutor.state("softmax") is ConceptState.MASTERED
