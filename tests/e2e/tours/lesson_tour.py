from PySide6.QtWidgets import QAbstractButton

from alg_desktop.ui.widgets.rich_text import RichPage, RichText
from tests.e2e.driver import Driver

_LONGEST_TOUR = 60  # lessons


def skip_questions(driver: Driver) -> None:
    while driver.find_all(QAbstractButton, "Skip"):
        driver.click("Skip")


def next_step(driver: Driver) -> None:
    skip_questions(driver)
    driver.click("Next")


def read_to_the_end(driver: Driver) -> None:
    skip_questions(driver)
    while not driver.find_all(QAbstractButton, "Finish"):
        driver.click("Next")
        skip_questions(driver)
    driver.click("Finish")


def _read_the_source(driver: Driver) -> None:
    driver.click("Open the source")
    page = driver.find(RichPage, "Source")
    driver.wait_until(lambda: page.is_typeset, "the source is typeset")
    driver.check(page.marked or "Broken" in driver.text(), "the passage is highlighted")
    driver.shot("lesson-source")


def tour(driver: Driver) -> None:
    tutor = driver.context.tutor
    route = tutor.route()[-_LONGEST_TOUR:]
    for concept_id in tutor.route()[:-_LONGEST_TOUR]:
        tutor.set_known(concept_id, True)
    driver.context.lesson_requested.emit(route[0], "")
    driver.settle()
    driver.check(driver.find(RichText, "Step text").toPlainText(), "the first step has text")
    driver.shot("lesson-first-step")

    source_seen = False
    for concept_id in route:
        title = tutor.course.concepts_by_id[concept_id].title
        driver.check(title in driver.text().splitlines(), f"the route leads to {title}")
        if not source_seen and driver.find_all(QAbstractButton, "Open the source"):
            _read_the_source(driver)
            source_seen = True
        if concept_id == tutor.goal:
            driver.shot("lesson-goal")
        read_to_the_end(driver)
        if concept_id == route[0]:
            driver.shot("lesson-wrap-up")
        if concept_id != tutor.goal:
            driver.click("Next lesson: ")
    driver.expect("The way here")
    driver.check("reached your goal" not in driver.text(), "reading alone reaches no goal")
    driver.shot("lesson-recap")
    driver.click("Back to the map")
    driver.shot("map-route-read")
