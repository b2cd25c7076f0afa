"""What a scripted learner does on the Practice screen, through its controls."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtWidgets import QAbstractButton, QLineEdit, QRadioButton

from alg_desktop.practice.by_hand import PART_NAMES, QUERY
from alg_desktop.practice.question import (
    ChoicePart,
    FormulaPart,
    NumberPart,
    Part,
    Response,
    right_response,
)
from alg_desktop.ui.questions.selections import Ordering
from alg_desktop.ui.screens.practice.page import Page
from tests.e2e.driver import Driver


def page(driver: Driver) -> Any:
    return driver.find(Page)


def open_practice(driver: Driver, concept_id: str, activity: str = "") -> Any:
    driver.context.activity_requested.emit(concept_id, activity)
    driver.settle()
    return page(driver)


def attempt(driver: Driver) -> Any:
    """The answer key. Questions have random numbers, so no test could know them beforehand."""
    return page(driver).sitting.attempt


def parts(driver: Driver) -> Sequence[Part]:
    return attempt(driver).question.parts


def main_button(driver: Driver) -> QAbstractButton:
    (filled,) = (b for b in driver.find_all(QAbstractButton) if b.property("kind") == "primary")
    return filled


def is_asking(driver: Driver) -> bool:
    return main_button(driver).text() == "Check"


def is_practising(driver: Driver, concept_id: str) -> bool:
    title = driver.context.course.concepts_by_id[concept_id].title
    return is_asking(driver) and any(line.startswith(title) for line in driver.text().splitlines())


def type_cells(driver: Driver, name: str, texts: Sequence[str]) -> None:
    for field, text in zip(driver.find_all(QLineEdit, name), texts, strict=True):
        if not field.isReadOnly():
            driver.type_into(field, text)


def answer(driver: Driver, index: int, response: Response) -> None:
    if f"Part {index + 1} · right" not in driver.text().splitlines():
        enter(driver, f"Part {index + 1}", parts(driver)[index], response)


def enter(driver: Driver, name: str, part: Part, given: Any) -> None:
    if isinstance(part, NumberPart):
        type_cells(driver, name, [text for line in given for text in line])
    elif isinstance(part, FormulaPart):
        driver.type_into(f"{name}, formula", given)
    elif isinstance(part, ChoicePart):
        driver.click(driver.find(QRadioButton, f"{name}, choice {given + 1}:"))
    else:
        lines = driver.find(Ordering, name)
        for place, item in enumerate(given):
            while (now := (lines.response() or list(range(len(given)))).index(item)) > place:
                driver.click(f"{name}, move line {now + 1} up")


def solve(driver: Driver) -> None:
    for index in attempt(driver).asked:
        answer(driver, index, right_response(parts(driver)[index]))
    driver.click("Check")


def make_slip(driver: Driver, slip_id: str) -> None:
    index, part = next((n, s) for n, s in enumerate(parts(driver)) if slip_id in s.slips)
    answer(driver, index, right_response(part, slip_id))
    driver.click("Check")


def predict(driver: Driver, key: int = 1, share: int = 2) -> None:
    driver.click(driver.find(QRadioButton, f"The winner, choice {key}:"))
    driver.click(driver.find(QRadioButton, f"Its share, choice {share}:"))
    driver.click("Show the numbers")


def work_by_hand(driver: Driver) -> None:
    for name, part in zip(PART_NAMES, parts(driver)[:QUERY], strict=False):
        cells: Any = right_response(part)
        type_cells(driver, name, cells[0])
    driver.click("Check")


def win_with_query(driver: Driver) -> None:
    work = attempt(driver)
    keys = work.scene.inputs["k"]
    for query in ((x, y) for x in range(-2, 3) for y in range(-2, 3)):
        scores = keys @ query
        if (scores >= scores[work.target]).sum() == 1:
            type_cells(driver, "Query", [str(each) for each in query])
            break
    driver.click("Check")


def pass_by_hand(driver: Driver) -> None:
    predict(driver)
    work_by_hand(driver)
    win_with_query(driver)


def pass_review(driver: Driver) -> None:
    """Every question that is left, of whatever form."""
    while (text := main_button(driver).text()) in ("Check", "Show the reason"):
        if text == "Check":
            solve(driver)
            driver.expect("That was")
        else:
            driver.click(text)
        driver.click(main_button(driver))
