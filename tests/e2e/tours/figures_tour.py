from PySide6.QtWidgets import QSlider

from alg_desktop.figures import WORKBENCH, figure_for, figure_problem
from alg_desktop.figures.focus import spotlight_for
from alg_desktop.ui.figures.panel import FigurePanel
from alg_desktop.ui.screens.lesson.figure_choice import WorkbenchPanel
from tests.e2e.driver import Driver

_PHOTOGRAPHED = ("dot-product", "softmax", "self-attention", "transformer-block")


def tour(driver: Driver) -> None:
    """Open one lesson for each kind of figure in the course."""
    seen = set()
    course = driver.context.course
    for concept in course.concepts:
        for step in driver.context.tutor.steps(concept.id):
            figure = figure_for(course, concept, step)
            if figure is None or figure.kind in seen or figure_problem(figure):
                continue
            seen.add(figure.kind)
            driver.context.lesson_requested.emit(concept.id, step.id)
            driver.settle()
            if figure.kind == WORKBENCH and not spotlight_for(course, concept, step).names_numbers:
                driver.find(WorkbenchPanel)
            else:
                _use(driver, driver.find(FigurePanel))
            if figure.kind in (*_PHOTOGRAPHED, WORKBENCH):
                driver.shot(f"figure-{figure.kind}")


def _use(driver: Driver, panel: FigurePanel) -> None:
    opening, kind = panel.sentence.text(), panel.figure.kind
    driver.check(opening, f"the {kind} figure says what it shows")
    for slider in driver.find_all(QSlider):
        slider.setFocus()
        driver.press("End")
    driver.click("Reset the figure")
    driver.check(panel.sentence.text() == opening, f"Reset restores the {kind} figure")
