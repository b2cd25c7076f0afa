"""The step indicator: a dash for each step of the lesson."""

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from alg_desktop.ui.widgets.painting import paint_box


class StepBar(QWidget):
    """Clicking jumps to a step. It takes no focus, since Back and Next do the same by keyboard."""

    chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self._count, self._current = 1, 0
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def show_place(self, current: int, count: int) -> None:
        self._current, self._count = current, count
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(80, 20)

    def paintEvent(self, event: QPaintEvent) -> None:
        pitch = self.width() / self._count
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for index in range(self._count):
                half = 4 if index == self._current else 2
                dash = QRectF(index * pitch, self.height() / 2 - half, max(pitch - 5, 1), 2 * half)
                tone = "accent" if index <= self._current else "line"
                paint_box(painter, dash, tone, radius=half)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        index = int(event.position().x() * self._count / self.width())
        self.chosen.emit(min(index, self._count - 1))
