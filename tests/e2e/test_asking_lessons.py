"""Steps that ask before they tell, figures that follow them, and listings that run."""

import re

import pytest
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QLineEdit, QPlainTextEdit, QWidget

from alg_desktop.tutor import ConceptState
from alg_desktop.tutor.missed_questions import clear_miss, missed_questions
from alg_desktop.ui.plots.plot import Plot
from alg_desktop.ui.plots.saving import copy_numbers
from tests.e2e import practice_moves as moves
from tests.listings import fenced_code

# It claims the built-in course's id.
MANIFEST = 'format = 2\nid = "attention"\ntitle = "Dots"\ngoal = "dots"\n'
CONCEPT = """+++
title = "Dots"
summary = "Multiply and add."
exercises = ["dot-product"]
[figure]
kind = "dot-product"
+++
## Ask {#ask}

::: given
a = [7, 8]
b = [9, 6]
:::

::: focus
set: a = a
set: b = b
light: a
hide: dot
later: products
:::

Try it first.

::: question
first: a, b
a = integers(1, 5, 2)
b = integers(1, 5, 2)
ask: Dot {{a}} with {{b}}.
answer: a @ b
:::

It comes to {{a @ b}}.

## Code {#code}

```python
print("from another course")
```
"""


@pytest.fixture
def open_dots(launch, tmp_path):
    folder = tmp_path / "dots"
    (folder / "concepts").mkdir(parents=True)
    (folder / "course.toml").write_text(MANIFEST, "utf-8")
    (folder / "concepts" / "dots.md").write_text(CONCEPT, "utf-8")

    def open_lesson(step_id="ask"):
        app = launch(folder)
        app.context.lesson_requested.emit("dots", step_id)
        app.settle()
        return app

    return open_lesson


def all_that_is_told(app):
    """What can be read, heard or copied."""
    told = [app.text()]
    told += [f"{w.accessibleName()} {w.accessibleDescription()}" for w in app.find_all(QWidget)]
    for plot in app.find_all(Plot):
        copy_numbers(plot.numbers())
        told += [plot.numbers().spoken(), QApplication.clipboard().text()]
    return "\n".join(told)


def answer(app, text):
    app.type_into(app.find(QLineEdit, "Your turn"), text)
    app.press("Return")


def filled_button(app):
    (found,) = (b for b in app.find_all(QAbstractButton) if b.property("kind") == "primary")
    return found.text(), found.mapTo(app.window, found.rect().topLeft()), found.size()


@pytest.mark.slow
def test_the_answer_is_nowhere_until_it_is_given_by_keyboard(open_dots):
    app = open_dots()
    app.click("Show tables")
    app.press("Escape")
    before = filled_button(app)
    told = all_that_is_told(app)
    assert "Dot [7, 8] with [9, 6]" in told.replace("\u00a0", " ")
    assert not re.search("111|63|48|It comes to", told)
    app.press("Return")
    assert app.window.focusWidget() is app.find(QLineEdit, "Your turn")
    answer(app, "111")
    told = all_that_is_told(app)
    assert "It comes to 111" in told and "63" not in told
    app.click("Show what the figure hides")
    assert "63" in all_that_is_told(app)
    after = filled_button(app)
    assert (before[0], after[0]) == ("Check", "Next") and before[1:] == after[1:]
    app.press("Escape")
    app.press("Return")
    app.press("Return")
    assert "What to keep" in app.text() and filled_button(app)[1:] == before[1:]
    assert missed_questions(app.context.tutor, "dots") == []


@pytest.mark.slow
def test_a_skip_tells_the_rest_and_is_no_miss(open_dots):
    app = open_dots()
    app.press("Right")
    assert "It comes to 111" in app.text()
    app.press("Right")
    app.press("Right")
    assert "What to keep" in app.text() and missed_questions(app.context.tutor, "dots") == []


@pytest.mark.slow
def test_a_miss_comes_back_with_new_numbers_even_after_a_restart(open_dots):
    app = open_dots()
    answer(app, "110")
    assert "111" not in all_that_is_told(app)
    app.click("Show me")
    assert "It comes to 111" in app.text()
    app.window.close()

    app = open_dots("code")
    tutor = app.context.tutor
    app.click("Finish")
    assert "Once more" in app.text() and "What to keep" not in app.text()
    a, b, c, d = map(int, re.findall(r"\d", re.search(r"Dot \[.*", app.text())[0]))
    assert max(a, b, c, d) <= 5
    answer(app, str(a * c + b * d))
    assert "· right" in app.text()
    app.press("Return")
    assert "What to keep" in app.text() and tutor.state("dots") is ConceptState.READ
    assert missed_questions(tutor, "dots") == ["ask"]
    clear_miss(tutor, "dots", "ask")
    assert missed_questions(tutor, "dots") == []


@pytest.mark.slow
def test_a_miss_never_comes_back_on_the_numbers_just_seen(open_dots, tmp_path):
    few = CONCEPT.replace("a = integers(1, 5, 2)", "a = [7, 8]").replace(
        "b = integers(1, 5, 2)", "b = [9, pick(6, 6, 5)]"
    )
    (tmp_path / "dots" / "concepts" / "dots.md").write_text(few, "utf-8")
    app = open_dots()
    answer(app, "110")
    for _ in range(5):
        app.context.lesson_requested.emit("dots", "code")
        app.settle()
        app.click("Finish")
        assert "Once more" in app.text() and "with [9, 5]" in app.text().replace("\u00a0", " ")


@pytest.mark.slow
def test_the_last_page_tells_reading_from_mastery(open_dots):
    app = open_dots("code")
    app.click("Finish")
    assert "shows as read" in app.text() and "You have reached" not in app.text()
    app.click("Practise it")
    moves.solve(app)
    app.click("Lesson")
    assert "You have mastered this, your goal. It comes back" in app.text()
    assert "shows as read" not in app.text() and filled_button(app)[0] == "What next"


@pytest.mark.slow
def test_another_courses_listing_can_only_be_copied(open_dots):
    app = open_dots("code")
    app.click("Copy the listing")
    assert QApplication.clipboard().text() == 'print("from another course")\n'
    assert not app.find_all(QAbstractButton, "Run") and not app.find_all(QAbstractButton, "Edit")


@pytest.mark.slow
def test_a_built_in_listing_is_run_edited_and_stopped(app):
    concept = app.context.course.concepts_by_id["softmax"]
    step = next(each for each in concept.steps if fenced_code(each.text))
    app.context.lesson_requested.emit(concept.id, step.id)
    app.settle()
    app.click("Run the listing")
    app.expect("It ran, and no assert failed.")
    app.click("Edit the listing")
    app.find(QPlainTextEdit, "Your code").setPlainText("x = 6 * 7\nprint('<b>hi')\nassert x == 1")
    app.press("Ctrl+Return")
    app.expect("The assert on line 3 does not hold.")
    assert "x = 42" in app.text() and "<b>hi" in app.text()

    app.click("Back")
    app.context.lesson_requested.emit(concept.id, step.id)
    app.settle()
    editor = app.find(QPlainTextEdit, "Your code")
    assert editor.toPlainText().startswith("x = 6 * 7")
    editor.setPlainText("while True: pass")
    app.click("Run the listing")
    app.click("Stop the listing")
    app.expect("Stopped.")
    app.click("Restore the listing")
    assert editor.toPlainText() == fenced_code(step.text)[0]


def test_a_goal_reads_a_scene_that_is_laid_out_as_on_paper(launch, tmp_path):
    step = (
        "## Win\n::: scene\nq: [1, 0]\nk: eye(2)\nv: eye(2)\n:::\n::: focus\nlight: q\n:::\n"
        "::: question\nask: Make key 2 win.\ngoal: weights[0, 1] > 0.5\nplay: q = [[0, 1]]\n:::"
    )
    (tmp_path / "concepts").mkdir()
    (tmp_path / "course.toml").write_text(MANIFEST, "utf-8")
    opening = '+++\ntitle = "Dots"\n[figure]\nkind = "workbench"\n+++\n'
    (tmp_path / "concepts" / "dots.md").write_text(opening + step, "utf-8")
    app = launch(tmp_path)
    app.context.lesson_requested.emit("dots", "")
    app.settle()
    app.click("Check")
    assert "not yet" in app.text()
    app.find(Plot, "Query").setFocus()
    for key in ("-", "3", "Return"):
        QTest.keySequence(QApplication.focusWidget(), QKeySequence(key))
    app.click("Check")
    assert "· right" in app.text()
