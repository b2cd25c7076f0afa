from PySide6.QtGui import QColor

from alg_desktop.ui import theme
from alg_desktop.ui.shell.navigation import SCREENS
from tests.e2e.driver import Driver


def tour(driver: Driver) -> None:
    for item, words, name in (
        ("Keyboard shortcuts", "Everywhere", "shortcuts"),
        ("About and licences", "MIT", "about"),
        ("Cited works", "cited sections", "textbook"),
    ):
        driver.choose(item)
        driver.expect(words)
        driver.shot(name)
        driver.click("Close")

    driver.choose("Dark")
    driver.context.lesson_requested.emit(driver.context.tutor.goal, "")
    for screen in SCREENS:
        driver.click(screen.title)
        driver.shot(f"dark-{screen.name}")
    picture = driver.window.grab().toImage()
    rail = picture.pixelColor(2, picture.height() // 2)
    driver.check(rail == QColor(theme.DARK.sunken), "the window turns dark")
