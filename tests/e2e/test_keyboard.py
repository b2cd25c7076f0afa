"""A learner with no mouse. Keys go to whatever has the focus, and nothing is focused for them."""

import pytest
from PySide6.QtCore import QRect
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QLineEdit, QRadioButton

from alg_desktop.practice.question import ChoicePart, right_response
from alg_desktop.tutor import ConceptState
from tests.e2e import practice_moves as moves
from tests.progress.support import WindableClock

FIRST = "Chapter 1: First look"


def focused():
    widget = QApplication.focusWidget()
    return widget.accessibleName() or widget.text()


def in_view(widget):
    return widget.visibleRegion().contains(QRect(widget.rect().center(), widget.rect().center()))


def press(app, *keys):
    for each in keys:
        app.press(each)


def tab_round(app, key="Tab"):
    stops = []
    while len(stops) < 80:
        app.press(key)
        if stops and QApplication.focusWidget() is stops[0][0]:
            return [name for _, name in stops]
        stops.append((QApplication.focusWidget(), focused()))
    pytest.fail(f"Tab never came round: {[name for _, name in stops]}")


def tab_to(app, name):
    for _ in range(40):
        app.press("Tab")
        if focused().startswith(name):
            return
    pytest.fail(f"Tab does not reach {name}")


def open_a_lesson_of_plain_steps(app):
    app.context.lesson_requested.emit("symbols", "")
    app.settle()


def type_the_answers(app):
    for part in moves.parts(app):
        if isinstance(part, ChoicePart):
            press(app, "Space", *["Down"] * part.answer)
            assert in_view(QApplication.focusWidget())
            app.press("Return")
            continue
        for text in (each for line in right_response(part) for each in line):
            QTest.keyClicks(QApplication.focusWidget(), text.replace(".", ","))
            assert in_view(QApplication.focusWidget())
            app.press("Return")


@pytest.mark.slow
@pytest.mark.parametrize("text_size", [100, 200])
def test_from_first_launch_to_a_mastered_concept_and_its_review(launch, text_size):
    app = launch(size=(1024, 640))
    app.window.appearance.set_text_size(text_size)
    tutor = app.context.tutor
    tutor.clock = clock = WindableClock()
    first, second = tutor.route()[:2]
    app.press("Return")
    for _ in range(20):  # Right also passes over a question that holds text back.
        if not tutor.is_done(first):
            app.press("Right")
    assert tutor.state(first) is ConceptState.READ
    app.press("Return")
    type_the_answers(app)
    assert tutor.state(first) is ConceptState.MASTERED
    app.press("Return")
    assert (app.screen_title, tutor.last_concept) == ("Lesson", second)

    clock.advance(days=3)
    press(app, "Ctrl+4", "Return")
    for number in (1, 2):  # its problem and a why-question, in either order
        assert f"Review {number} of 2" in app.text()
        if moves.is_asking(app):
            type_the_answers(app)
        else:
            assert focused() == "Your reason"
            app.press("Ctrl+Return")
        app.press("Return")
    assert "All reviewed" in app.text()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("keys", "in_order"),
    [
        (
            (),
            ["Everything", "Picture", "Search concepts", "Destinations", FIRST, "Start the lesson"],
        ),
        (("Return", "Right"), ["Quick", "Figure", "Back", "Skip", "Check", "Your story"]),
        (("Ctrl+4",), ["Today", "Take the placement check", "Concepts"]),
        (("Ctrl+5",), ["Glossary", "Search this page", "Reference page"]),
    ],
    ids=["map", "lesson", "practice", "reference"],
)
def test_tab_goes_round_a_screen_in_reading_order_and_back(app, keys, in_order):
    press(app, *keys)
    tab_to(app, "Map")
    forwards = tab_round(app)
    assert [name for name in dict.fromkeys(forwards) if name in in_order] == in_order
    assert tab_round(app, "Shift+Tab") == forwards[::-1]


@pytest.mark.slow
def test_arrows_turn_the_page_while_a_button_has_the_focus(app):
    open_a_lesson_of_plain_steps(app)
    tab_to(app, "Next")
    press(app, "Right", "Right", "Left")
    assert "Step 2 of" in app.text() and focused() == "Check", "the same button, now that it asks"


@pytest.mark.slow
def test_space_shows_the_rest_of_a_step_before_it_turns_the_page(launch):
    app = launch(size=(1024, 640))
    open_a_lesson_of_plain_steps(app)
    receipt = app.find(QAbstractButton, "Open the source")
    assert not in_view(receipt)
    for _ in range(6):
        seen = in_view(receipt)
        app.press("Space")
        if "Step 2 of" in app.text():
            break
    assert seen and "Step 2 of" in app.text()


@pytest.mark.slow
def test_arrows_walk_through_the_practice_tabs(app):
    app.press("Ctrl+4")
    tab_to(app, "Today")
    press(app, "Right", "Right")
    assert "functions are yours" in app.text() and focused() == "Your code"
    press(app, "Right")
    assert "Your most frequent slips" in app.text() and focused() == "Progress"


@pytest.mark.slow
def test_enter_picks_a_choice_and_then_moves_on(app):
    moves.open_practice(app, "attention-by-hand")
    press(app, "Down", "Return")
    assert app.find(QRadioButton, "The winner, choice 2").isChecked()
    press(app, "Return", "Return", "Return")
    assert "You predicted key 2" in app.text() and focused().startswith("Dot products")


@pytest.mark.slow
def test_a_glossary_link_is_followed_by_arrow_and_enter(app):
    press(app, "Ctrl+5", "Right", "Return")
    assert app.screen_title == "Lesson"


@pytest.mark.slow
def test_enter_in_a_dialog_field_goes_on_rather_than_cancelling(app):
    app.choose("Export course")
    sheet, accepted = app.front, []
    sheet.accepted.connect(lambda: accepted.append(True))
    app.press("Tab")
    assert isinstance(sheet.focusWidget(), QLineEdit)
    app.press("Return")
    assert accepted


def test_enter_alone_does_not_reset_progress(app):
    app.context.tutor.set_known("vectors", True)
    app.choose("Reset progress")
    app.press("Return")
    assert app.front is app.window and app.context.tutor.is_done("vectors")


@pytest.mark.slow
def test_the_goal_leads_on_to_a_new_one(app):
    tutor = app.context.tutor
    reached = tutor.goal
    for each in tutor.full_route():
        tutor.set_known(each, True)
    press(app, "Ctrl+4")
    assert focused() == "Choose a new goal"
    app.press("Return")
    tab_to(app, "Build a GPT")
    app.press("Down")
    tab_to(app, "Next goal: See inside a model")
    app.press("Return")
    assert (reached, tutor.goal) == ("self-attention", "patching")
    assert focused().startswith("Start: ")
