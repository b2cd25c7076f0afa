"""Review, second tries and the aids to working, in the real window."""

import pytest
from PySide6.QtWidgets import QLineEdit, QScrollArea, QTextEdit, QTreeView

from alg_desktop.practice.authored import stands_alone
from alg_desktop.practice.question import right_response
from alg_desktop.practice.registry import BY_HAND
from alg_desktop.progress.records import Outcome
from alg_desktop.tutor import ConceptState
from alg_desktop.tutor.missed_questions import missed_questions, note_miss
from alg_desktop.ui.widgets.focus import reveal
from tests.e2e import practice_moves as moves
from tests.e2e.test_practice_exercises import all_that_could_be_read, values
from tests.tutor.learners import sit, solve


def make_due(app, *concept_ids):
    tutor = app.context.tutor
    for each in concept_ids:
        solve(sit(tutor, each))
    tutor.records.update(concept_ids, due_at=tutor.now() - 60)
    tutor.refresh()
    app.context.progress_changed.emit()
    app.click("Practice")
    return [tutor.course.concepts_by_id[each].title for each in concept_ids]


@pytest.mark.slow
def test_a_topic_is_named_only_after_its_answer(app):
    titles = make_due(app, "vectors", "vector-norm", "causal-mask")

    def named():
        return [each for each in titles if each in all_that_could_be_read(moves.page(app))]

    rows = app.find(QTreeView, "Concepts").model()
    standings = {rows.index(row, 2).data() for row in range(rows.rowCount())}
    assert not named() and not any("eview" in each for each in standings)
    app.click("Start the review")
    forms = set()
    for number in range(1, 7):
        assert f"Review {number} of 6" in app.text() and not named()
        forms |= {"Work this out", "Find the bug", "Why is this wrong?"} & {*app.text().split("\n")}
        if moves.is_asking(app):
            moves.solve(app)
        else:
            app.press("Ctrl+Return")
        assert len(named()) == 1
        app.press("Ctrl+Return")
    assert len(forms) == 3 and "All reviewed" in app.text() and not app.context.tutor.due()


@pytest.mark.slow
def test_a_question_missed_in_a_lesson_is_reviewed_with_nothing_mastered(app):
    tutor = app.context.tutor
    steps = tutor.course.concepts_by_id[BY_HAND].steps
    block = next(each for step in steps for each in step.questions if stands_alone(each))
    note_miss(tutor, BY_HAND, block.id)
    app.click("Practice")
    assert "1 question to review" in app.text()
    app.click("Start the review")
    assert "One that you missed before" in app.text() and "Attention by hand" not in app.text()
    moves.pass_review(app)
    assert "All reviewed" in app.text() and missed_questions(tutor, BY_HAND) == []
    assert tutor.state(BY_HAND) is not ConceptState.MASTERED


@pytest.mark.slow
def test_having_forgotten_opens_the_solution_and_is_a_lapse(app):
    make_due(app, "vectors")
    app.click("Start the review")
    if not moves.is_asking(app):
        app.click("Later")
    app.click("I have forgotten")
    assert "Worked solution" in app.text() and "Open the lesson: Vectors" in app.text()
    assert app.context.tutor.records.attempts("vectors")[-1].outcome is Outcome.SHOWN


@pytest.mark.slow
def test_a_second_try_asks_only_what_was_missed(app):
    moves.open_practice(app, "softmax")
    assert "A hint, where there is one, opens after one miss." in app.text()
    for index in (0, 1):
        moves.answer(app, index, right_response(moves.parts(app)[index]))
    for wrong in ("7", "8"):
        moves.type_cells(app, "Part 3", [wrong] * moves.parts(app)[2].shape[1])
        app.click("Check")
    app.click("Show me")
    app.click("Redo what you missed")
    assert "Parts 1, 2 stand" in app.text() and app.text().count("Done for you") == 2
    assert values(app, "Part") == values(app, "Part 3")
    assert app.front.focusWidget().accessibleName().startswith("Part 3")
    moves.solve(app)
    assert app.context.tutor.state("softmax") is ConceptState.MASTERED


@pytest.mark.slow
def test_by_hand_fills_in_what_came_before_the_miss_on_a_second_try(app):
    moves.open_practice(app, BY_HAND, BY_HAND)
    moves.predict(app)
    first = moves.attempt(app)
    for name, part in zip(("Dot products", "Scale"), moves.parts(app), strict=False):
        moves.type_cells(app, name, right_response(part)[0])
    moves.type_cells(app, "Weights", ["5"] * 4)
    for _ in range(9):
        app.click("Check")
    app.click("New numbers")
    moves.predict(app)
    assert "Second try" in app.text() and moves.attempt(app).seed != first.seed
    assert values(app, "Dot products") == right_response(moves.parts(app)[0])[0]
    assert values(app, "Weights") == [""] * 4 and "2 of 4 parts right" in app.text()
    moves.work_by_hand(app)
    moves.win_with_query(app)
    assert app.context.tutor.state(BY_HAND) is ConceptState.MASTERED
    assert app.context.tutor.records.attempts(BY_HAND)[-1].outcome is Outcome.SOLVED


@pytest.mark.slow
def test_a_round_that_cannot_master_says_so_first_and_can_be_skipped(app):
    moves.open_practice(app, BY_HAND)
    assert "cannot earn mastery" in app.text()
    moves.predict(app)
    app.click("Skip to fresh numbers")
    moves.open_practice(app, BY_HAND)
    assert "On fresh numbers" in app.text() and "cannot earn mastery" not in app.text()
    moves.open_practice(app, "affine-layer", "parameter-count")
    assert "cannot earn mastery" in app.text()
    app.click("Skip to mastery")
    assert "This question counts" in app.text()


@pytest.mark.slow
def test_the_optional_boxes_cost_no_try_and_are_kept(app):
    moves.open_practice(app, BY_HAND)
    moves.predict(app)
    moves.type_cells(app, "Dot products", ["2", "-1", "1", "-3"])
    app.type_into("Scale", "0.707")
    app.click("Work the weights in steps")
    moves.type_cells(app, "Working: scaled", ["1.41", "-0.71", "0.71", "2.12"])
    app.press("Return")
    assert app.front.focusWidget().accessibleDescription() == "wrong"
    for text in ("-2.12", "4.1", "0.49", "2.03", "0.12", "6.74"):
        app.type_into(app.front.focusWidget(), text)
        app.press("Return")
    assert app.front.focusWidget().accessibleName().startswith("Weights")
    assert moves.attempt(app).misses == 0
    moves.open_practice(app, BY_HAND)
    assert values(app, "Working: total") == ["6.74"]


@pytest.mark.slow
def test_the_calculator_keeps_lines_names_and_ans(app):
    moves.open_practice(app, "softmax")
    for line in ("total = 3 + 5", "2 / total", "ans * 100"):
        app.type_into("Calculator", line)
        app.press("Return")
    assert "2 / total = 0.25" in app.text() and "ans * 100 = 25" in app.text()
    app.type_into("Calculator", "1 +")
    for key, line in (
        ("Up", "ans * 100"),
        ("Up", "2 / total"),
        ("Down", "ans * 100"),
        ("Down", "1 +"),
    ):
        app.press(key)
        assert values(app, "Calculator") == [line]


@pytest.mark.slow
def test_the_givens_stay_in_view_at_large_text(launch):
    app = launch(size=(1024, 640))
    app.window.appearance.set_text_size(150)
    try:
        for concept_id in ("self-attention", "qkv", BY_HAND):
            moves.open_practice(
                app, concept_id, "self-attention" if concept_id == "self-attention" else ""
            )
            if concept_id == BY_HAND:
                moves.predict(app)
            bar = app.find(QScrollArea, "Your work").verticalScrollBar()
            reveal(app.find_all(QLineEdit)[-1])
            bar.setValue(bar.maximum())
            app.settle()
            givens = app.find_all(QTextEdit, "Given") or app.find_all(QTextEdit, "The problem")
            assert givens and bar.value() > 0
            assert all(g.visibleRegion().boundingRect().height() == g.height() for g in givens)
    finally:
        app.window.appearance.set_text_size(100)
