"""Code it, Write it and Teach it, in the real window."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QCheckBox, QFrame, QLineEdit, QPlainTextEdit

from alg_desktop.practice.coding.tasks import TASKS
from alg_desktop.tutor import ConceptState
from alg_desktop.tutor.activities import activities
from alg_desktop.ui import theme
from alg_desktop.ui.questions.selections import ChoiceText, Ordering
from alg_desktop.ui.screens.practice.code_editor import CodeEditor
from tests.e2e import practice_moves as moves

DIRECT = Qt.FindChildOption.FindDirectChildrenOnly
ROOTS = r"""+++
title = "Roots"
summary = "A root undoes a square."
+++

## Undoing {#undoing}

Take the root.

::: equation root
tex: y = \sqrt{x}
aloud: The root.
:::

::: equation square
tex: x = y^2
aloud: The square.
:::
"""


def open_editor(app):
    return moves.open_practice(app, TASKS["softmax"].concept, "code/softmax").editor


def type_lines(app, editor, *lines):
    for line in lines:
        QTest.keyClicks(editor, line)
        app.press("Return")


@pytest.mark.slow
def test_typed_code_is_indented_saved_at_once_and_passes(launch):
    app = launch()
    editor = open_editor(app)
    app.type_into(editor, "")
    type_lines(
        app,
        editor,
        "import numpy as np",
        "def softmax(S):",
        "E = np.exp(S - S.max(1, keepdims=True))",
        "return E / E.sum(1, keepdims=True)",
        "print('<b>hello</b>')",
    )
    code = editor.toPlainText()
    assert [len(line) - len(line.lstrip()) for line in code.splitlines()] == [0, 0, 4, 4, 0]
    app.press("Ctrl+Return")
    app.expect("It passes")
    assert "Printed\n<b>hello</b>" in app.text() and editor.toPlainText() == code
    assert open_editor(launch()).toPlainText() == code


@pytest.mark.slow
def test_tab_indents_and_escape_then_tab_leaves(app):
    editor = open_editor(app)
    editor.replace_code("a\nb")
    editor.selectAll()
    for keys, expected in (
        ("Tab", "    a\n    b"),
        ("Shift+Tab", "a\nb"),
        ("Ctrl+Z", "    a\n    b"),
    ):
        app.press(keys)
        assert editor.toPlainText() == expected and editor.hasFocus()
    app.press("Esc")
    app.press("Tab")
    assert app.front.focusWidget().accessibleName() == "Start again"
    app.press("Space")
    assert editor.toPlainText() == "    a\n    b"
    app.click("Delete it")
    assert editor.toPlainText() == TASKS["softmax"].starter
    editor.undo()
    assert editor.toPlainText() == "    a\n    b"


@pytest.mark.slow
def test_an_endless_loop_leaves_the_window_alive_and_can_be_stopped(app):
    editor = open_editor(app)
    editor.replace_code("while True: pass")
    app.click("Run and check")
    QTest.keyClicks(editor, " # still typing")
    app.click("Stop")
    assert "Stopped" in app.text() and editor.toPlainText().endswith("still typing")
    editor.replace_code("x = 1\ny = x / 0\n")
    app.click("Run and check")
    app.expect("ZeroDivisionError")
    assert [each.cursor.blockNumber() for each in editor.extraSelections()] == [1]


@pytest.mark.parametrize(
    ("line", "column", "tone"), [(0, 0, "accent"), (2, 2, "good"), (4, 7, "ink"), (4, 10, "muted")]
)
def test_colours_follow_strings_across_lines(qtbot, line, column, tone):
    editor = CodeEditor('def f():\n """say\n  if so\n """\n"😀" + x  # note')
    qtbot.addWidget(editor)
    runs = editor.document().findBlockByNumber(line).layout().formats()
    (run,) = (each for each in runs if each.start <= column < each.start + each.length)
    assert run.format.foreground().color().name().upper() == getattr(theme.colours(), tone)


@pytest.mark.slow
def test_an_equation_is_marked_and_shown_only_once_it_is_right(app):
    page = moves.open_practice(app, "softmax", "equations")
    tex = app.context.course.concepts_by_id["softmax"].equations[0].tex

    def shown():
        return any(tex in getattr(each, "markdown", "") for each in page.findChildren(object))

    app.click("Check")
    assert "Write what you remember first" in app.text() and not shown()
    field = app.find(QLineEdit, "Part 1, formula")
    app.type_into(field, "s / sum(s)")
    app.press("Return")
    assert "not yet" in app.text() and not shown()
    field.clear()
    app.type_into(field, "p = exp(s) / sum(exp(s))")
    app.press("Return")
    assert shown()


def test_equations_with_no_typed_formula_are_compared_in_turn(launch, tmp_path):
    (tmp_path / "roots/concepts").mkdir(parents=True)
    (tmp_path / "roots/course.toml").write_text('format = 2\nid = "r"\ntitle = "R"\ngoal = "r"\n')
    (tmp_path / "roots/concepts/r.md").write_text(ROOTS)
    app = launch(tmp_path / "roots")
    moves.open_practice(app, "r", "equations")
    app.click("Show the equation")
    assert "Write what you remember first" in app.text() and "The root." not in app.text()
    app.type_into(app.find(QLineEdit, "Equation 1, from memory"), "y = x")
    app.click("Show the equation")
    assert "The root." in app.text() and "It has a square root" in app.text()
    app.click("Next equation")
    assert "in any notation: square" in app.text() and "The square." not in app.text()


@pytest.mark.slow
def test_teaching_is_self_assessed_resumable_and_ends_in_the_notebook(launch):
    app = launch()
    card = app.context.course.concepts_by_id["softmax"].teach
    moves.open_practice(app, "softmax", "teach")
    app.click("Compare with the key points")
    assert "You assess this yourself" in app.text() and not app.find_all(QCheckBox)
    app.type_into(app.find(QPlainTextEdit, "Your explanation"), "Scores become shares.")
    app.click("Compare with the key points")
    app.click(app.find(QCheckBox, "I covered point 2"))

    app = launch()
    moves.open_practice(app, "softmax", "teach")
    for _ in card.misconceptions:
        app.type_into(app.find_all(QPlainTextEdit, "Your reply")[-1], "Not so.")
        app.click("See a teacher’s reply")
    app.click("Save to the notebook")
    assert "Scores become shares." in app.text() and "self-assessed" in app.text()
    assert f"I covered 1 of {len(card.points)} key points." in app.text()
    assert app.context.tutor.state("softmax") is not ConceptState.MASTERED


@pytest.mark.slow
def test_a_key_point_is_ticked_by_its_words(app):
    moves.open_practice(app, "softmax", "teach")
    app.type_into(app.find(QPlainTextEdit, "Your explanation"), "Shares.")
    app.click("Compare with the key points")
    app.click(app.find(ChoiceText, "Point 1").viewport())
    assert app.find(QCheckBox, "I covered point 1").isChecked()


@pytest.mark.slow
def test_typing_brings_the_caret_back_from_a_result(launch):
    app = launch(size=(800, 560))  # so narrow that the result is below the code
    editor = open_editor(app)
    editor.replace_code("print(*range(30), sep='\\n')")
    app.press("Ctrl+Return")
    app.expect("Not yet")
    app.settle()

    def caret_shows():
        return editor.viewport().visibleRegion().contains(editor.cursorRect().center())

    assert not caret_shows()
    app.press("Left")
    assert caret_shows()


def test_a_line_of_a_derivation_can_be_dragged(app):
    way = next(each for each in activities(app.context.course, "softmax") if each.group == "write")
    moves.open_practice(app, "softmax", way.key)
    lines = app.find(Ordering)
    first, second, *_ = (each.geometry() for each in lines.findChildren(QFrame, options=DIRECT))
    QTest.mousePress(lines, Qt.MouseButton.LeftButton, pos=first.center())
    QTest.mouseMove(lines, second.center() + QPoint(0, 4))
    QTest.mouseRelease(lines, Qt.MouseButton.LeftButton, pos=second.center())
    assert lines.response()[:2] == [1, 0]


@pytest.mark.slow
@pytest.mark.parametrize("depth", ["quick", "thorough"])
def test_a_derivation_says_when_its_steps_may_not_have_been_read(app, depth):
    app.context.tutor.set_depth(depth)
    moves.open_practice(app, "softmax", "derivation-order")
    assert ("only Thorough depth shows" in app.text()) == (depth == "quick")
