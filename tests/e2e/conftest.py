import pytest
from PySide6.QtTest import QTest

from alg_desktop import paths
from alg_desktop.course.readers import load_course
from alg_desktop.progress.store import ProgressStore
from alg_desktop.ui.shell.window import MainWindow
from tests.e2e.driver import Driver


@pytest.fixture
def launch(qtbot, home):
    """Opens the real window on a course, as the command does, and returns its driver."""
    opened = []

    def open_window(course=None, size=(1280, 800)):
        window = MainWindow(ProgressStore(home), load_course(course or paths.builtin_course()))
        window.resize(*size)
        window.show()
        window.activateWindow()
        assert QTest.qWaitForWindowActive(window)
        driver = Driver(window)
        opened.append(driver)
        driver.settle()
        return driver

    yield open_window
    for driver in opened:
        store = driver.window.store
        driver.window.close()
        driver.window.deleteLater()
        driver.settle()
        store.close()  # A window with unsaved work refuses to close, and so leaves it open.


@pytest.fixture
def app(launch):
    """The window on the built-in course, for a new learner."""
    return launch()


@pytest.fixture
def bench(launch):
    """The window, on the workbench. Which course is open makes no difference there."""
    driver = launch(paths.resource("starter-course"))
    driver.click("Workbench")
    return driver
