from alg_desktop.ui.screens.map.canvas import MapCanvas
from alg_desktop.ui.screens.map.outline import Outline
from alg_desktop.ui.screens.map.screen import MapScreen
from tests.e2e.driver import Driver


def click_card(driver: Driver, concept_id: str) -> None:
    """By way of its chapter, if the course has chapters."""
    screen = driver.find(MapScreen)
    if plates := [each for each in screen.overview.plates if concept_id in each.chapter.concepts]:
        if screen.canvas.isVisible():
            driver.click("Chapters")
        driver.click(plates[0])
    driver.wait_until(screen.canvas.isVisible, "the map is laid out", seconds=300)
    canvas = screen.canvas
    away = canvas.card_area(concept_id).center().toPoint() - canvas.viewport().rect().center()
    for bar, by in (canvas.horizontalScrollBar(), away.x()), (canvas.verticalScrollBar(), away.y()):
        bar.setValue(bar.value() + by)
    driver.click(canvas.viewport(), canvas.card_area(concept_id).center().toPoint())


def tour(driver: Driver) -> None:
    course = driver.context.course
    goal = course.concepts_by_id[course.goal]
    driver.click("Map")
    driver.expect("Welcome")
    driver.shot("map-first-visit")

    driver.click("Everything")
    click_card(driver, goal.id)
    driver.check(driver.find(MapCanvas).selected == goal.id, "a click selects a card")
    driver.expect("steps · goal")
    driver.shot("map-everything")

    driver.click("Outline")
    outline = driver.find(Outline)
    driver.check(len(outline.ids) == len(course.concepts), "the outline lists every concept")
    driver.shot("map-outline")

    driver.type_into("Search concepts", goal.id)
    driver.check(goal.id in outline.ids, "a search finds the goal")
    driver.shot("map-search")
    driver.press("Esc")
    driver.click("Picture")
    driver.click("My route")

    driver.click("Destinations")
    driver.expect("Choose a new goal")
    driver.shot("map-destinations")
    driver.click("Back to the map")
