"""Every page of the Practice screen, on whichever course is open."""

from datetime import timedelta

from PySide6.QtWidgets import QCheckBox, QLineEdit, QPlainTextEdit

from alg_desktop.practice.question import NumberPart
from alg_desktop.practice.registry import BY_HAND, KINDS, RECALL
from alg_desktop.tutor import ConceptState
from alg_desktop.tutor.activities import EQUATIONS, GUIDED, TEACH, activities
from alg_desktop.tutor.mastery import gate_exercise
from alg_desktop.ui.screens.practice.code_editor import CodeEditor
from tests.e2e import practice_moves as moves
from tests.e2e.driver import Driver

_ATTENTION = """import numpy as np


def attention(Q, K, V):
    S = Q @ K.T{scale}
    E = np.exp(S - S.max(axis=-1, keepdims=True))
    return E / E.sum(axis=-1, keepdims=True) @ V
"""


def tour(driver: Driver) -> None:
    course = driver.context.course
    driver.click("Practice")
    driver.click("Today")
    driver.expect("Practise any concept")
    driver.shot("practice-today")
    # A course need not offer every activity; each is toured at the last concept that has it.
    homes: dict[str, str] = {}
    for concept_id in driver.context.tutor.full_route():
        homes |= {each.key: concept_id for each in activities(course, concept_id)}
    for concept_id in course.concepts_by_id:
        homes = {each.key: concept_id for each in activities(course, concept_id)} | homes
    _placement(driver)
    for key, visit in (
        (GUIDED, _by_hand),
        ("derivation-order", _derivation),
        ("derivation-gaps", _derivation),
        (EQUATIONS, _equations),
        ("code/attention", _code),
        (TEACH, _teach),
    ):
        if key in homes:
            moves.open_practice(driver, homes[key], key)
            visit(driver)
    gates = {gate_exercise(course, each).kind: each for each in course.concepts_by_id}
    generated = [
        kind for kind in gates if kind not in (BY_HAND, "question") and not KINDS[kind].from_text
    ]
    if generated:
        _exercise(
            driver, gates["self-attention" if "self-attention" in generated else generated[0]]
        )
    if RECALL in gates:
        moves.open_practice(driver, gates[RECALL])
        driver.shot("practice-recall")
        if moves.is_asking(driver):
            moves.solve(driver)
            driver.check("Part 1 · right" in driver.text(), "recall is marked right")
    _keeping(driver)


def _placement(driver: Driver) -> None:
    driver.context.placement_requested.emit()
    driver.expect("Skip what you already know")
    driver.shot("practice-placement")
    driver.click("Begin")
    if moves.is_asking(driver):
        driver.shot("practice-placement-question")
        moves.solve(driver)
        driver.expect("That credits")
        driver.click("Continue")
    while moves.is_asking(driver):
        driver.click("I don’t know this yet")
    driver.shot("practice-placement-result")


def _exercise(driver: Driver, concept_id: str) -> None:
    moves.open_practice(driver, concept_id)
    driver.expect("Not mastered yet")
    driver.shot("practice-exercise")
    typed = [part for part in moves.parts(driver) if isinstance(part, NumberPart)]
    if slip_ids := [slip for part in reversed(typed) for slip in part.slips]:
        moves.make_slip(driver, slip_ids[0])
        driver.expect("Hint")
        driver.shot("practice-slip")
    moves.solve(driver)
    mastered = driver.context.tutor.state(concept_id) is ConceptState.MASTERED
    driver.check(mastered, "a right answer on fresh numbers masters the concept")
    driver.shot("practice-mastered")
    driver.click("Worked solution")
    driver.shot("practice-solution")


def _by_hand(driver: Driver) -> None:
    driver.expect("Which key gets the most weight?")
    driver.shot("practice-by-hand-predict")
    moves.predict(driver)
    moves.type_cells(driver, "Dot products", ["2", "-1", "1", "-3"])
    for scale in ("1", "2", "1/2"):
        driver.type_into("Scale", scale)
        driver.click("Check")
    driver.expect("Hint: a question")
    driver.shot("practice-by-hand-work")
    moves.work_by_hand(driver)
    moves.type_cells(driver, "Query", ["1", "0"])
    driver.click("Check")
    driver.expect("only ties")
    driver.shot("practice-by-hand-query")
    moves.win_with_query(driver)
    driver.expect("You predicted that key 1")
    takeaway = "The query picks a direction, and the key that reaches furthest that way wins."
    driver.type_into(driver.find(QPlainTextEdit, "Your takeaway"), takeaway)
    driver.shot("practice-by-hand-compare")
    driver.click("Save takeaway")
    driver.expect("On fresh numbers")


def _derivation(driver: Driver) -> None:
    driver.shot(f"practice-derivation-{driver.screens_seen}")
    moves.solve(driver)
    driver.check("Part 1 · right" in driver.text(), "the derivation is marked right")


def _equations(driver: Driver) -> None:
    driver.type_into(driver.find(QLineEdit, "Part 1, formula"), "2 + 2")
    driver.press("Return")
    driver.expect("Part 1 · not yet")
    driver.shot("practice-equations")


def _code(driver: Driver) -> None:
    for scale, verdict, name in (
        ("", "Not yet", "practice-code-slip"),
        (" / np.sqrt(K.shape[-1])", "It passes", "practice-code-passed"),
    ):
        driver.find(CodeEditor, "Your code").replace_code(_ATTENTION.format(scale=scale))
        driver.click("Run and check")
        driver.wait_until(lambda: "Running…" not in driver.text(), "the code finishes")
        driver.check(verdict in driver.text(), f"the code is told {verdict!r}: {driver.text()}")
        driver.shot(name)


def _teach(driver: Driver) -> None:
    words = "Each token asks a question, and takes a weighted average of what the others offer."
    driver.type_into(driver.find(QPlainTextEdit, "Your explanation"), words)
    driver.shot("practice-teach")
    driver.click("Compare with the key points")
    driver.click(driver.find(QCheckBox, "I covered point 1"))
    driver.shot("practice-teach-points")
    while moves.main_button(driver).text() != "Save to the notebook":
        driver.type_into(driver.find_all(QPlainTextEdit, "Your reply")[-1], "Not quite.")
        driver.click("See a teacher’s reply")
    driver.shot("practice-teach-replies")
    driver.click("Save to the notebook")
    driver.expect(words)
    driver.shot("practice-notebook")


def _keeping(driver: Driver) -> None:
    tutor = driver.context.tutor
    clock = tutor.clock
    tutor.clock = lambda: clock() + timedelta(days=5)
    try:
        due = tutor.due()
        driver.click("Today")
        driver.shot("practice-today-later")
        driver.click("Progress")
        driver.expect("most frequent slips")
        driver.shot("practice-progress")
        driver.click("Review")
        if due:
            driver.shot("practice-review")
        moves.pass_review(driver)
        driver.check(len(tutor.due()) < max(1, len(due)), "reviewing shortens the queue")
        driver.shot("practice-review-done")
    finally:
        tutor.clock = clock
