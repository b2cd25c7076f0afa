"""Mouse and keyboard moves for the workbench's plots."""

from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QColor, QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from alg_desktop.figures.charts import Point
from alg_desktop.ui.plots.heatmap import Heatmap
from alg_desktop.ui.plots.matrix_editor import MatrixEditor
from alg_desktop.ui.plots.plane import Plane
from tests.e2e.driver import Driver


def click_input(driver: Driver, name: str, row: int, column: int) -> MatrixEditor:
    table = driver.find(MatrixEditor, name)
    driver.click(table, table.cell_rect(row, column).center())
    return table


def type_in_cell(driver: Driver, name: str, row: int, column: int, text: str) -> MatrixEditor:
    """Leaves the cell open, as it is before Enter."""
    table = click_input(driver, name, row, column)
    QTest.keyClicks(table.field, text)
    driver.settle()
    return table


def click_cell(driver: Driver, name: str, row: int, column: int) -> Heatmap:
    plot = driver.find(Heatmap, name)
    driver.click(plot, plot.cell_rect(row, column).center())
    return plot


def cell_colour(plot: Heatmap, row: int, column: int) -> QColor:
    """As painted, beside the cell's number."""
    cell = plot.cell_rect(row, column)
    picture = plot.grab().toImage()
    ratio = picture.devicePixelRatio()
    return QColor(picture.pixel(int(cell.center().x() * ratio), int((cell.top() + 4) * ratio)))


def drag(driver: Driver, plane: Plane, start: Point, end: Point, moves: int = 8) -> None:
    """All the moves arrive before the window can draw any, as in a fast drag."""
    left, none = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    source, target = plane.view.to_screen(start), plane.view.to_screen(end)
    QTest.mousePress(plane, left, pos=source.toPoint())
    for step in range(1, moves + 1):
        at: QPointF = source + (target - source) * (step / moves)
        on_screen = plane.mapToGlobal(at)
        move = QMouseEvent(
            QEvent.Type.MouseMove, at, on_screen, Qt.MouseButton.NoButton, left, none
        )
        QApplication.sendEvent(plane, move)
    driver.settle()
    QTest.mouseRelease(plane, left, pos=target.toPoint())
    driver.settle()
