"""The whole course at a glance: a plate for each chapter, threaded by the learner's route."""

import itertools
import math

from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import (
    QKeyEvent,
    QNativeGestureEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QButtonGroup, QScrollArea, QWidget

from alg_desktop.course.graph.chapters import Chapter
from alg_desktop.course.graph.placement import Point
from alg_desktop.course.model import Course
from alg_desktop.tutor.standing import Standing
from alg_desktop.ui import theme
from alg_desktop.ui.screens.map.arrows import Arrow
from alg_desktop.ui.screens.map.plate import FLAG_ROOM, ChapterPlate
from alg_desktop.ui.theme import px
from alg_desktop.ui.widgets.focus import go_to, reveal
from alg_desktop.ui.widgets.keys import ARROW_STEPS
from alg_desktop.ui.widgets.layouts import own_viewport

_MARGIN, _GAP, _ROW_GAP = 18, 20, 18
_SCROLL_BAR = 12
_LEAST, _MOST = (160, 73), (340, 230)  # a plate's width and height, at 100% text
_PINCH = 0.15  # how far fingers must spread to open a chapter


class _Sheet(QWidget):
    """Holds the plates in rows, and draws the route from one to the next."""

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("scrolled")
        self.plates: list[ChapterPlate] = []
        self.columns = 1

    def arrange(self, width: int, height: int) -> None:
        """Fill this much room if the plates stay legible, or else grow downwards."""

        def plate_size(columns: int, width: int) -> tuple[int, int]:
            rows = math.ceil(len(self.plates) / columns)
            return (
                min(px(_MOST[0]), (width - 2 * _MARGIN + _GAP) // columns - _GAP),
                min(px(_MOST[1]), (height - _MARGIN + _ROW_GAP) // rows - _ROW_GAP),
            )

        def roominess(columns: int) -> float:
            across, down = plate_size(columns, width)
            return min(across / 1.3, down)

        most = (width - 2 * _MARGIN + _GAP) // (px(_LEAST[0]) + _GAP)
        self.columns = max(range(1, max(1, min(most, len(self.plates))) + 1), key=roominess)
        across, down = plate_size(self.columns, width)
        if down < px(_LEAST[1]):
            width -= _SCROLL_BAR
            across, down = plate_size(self.columns, width)[0], px(_LEAST[1])
        left = (width + _GAP - self.columns * (across + _GAP)) // 2
        for number, plate in enumerate(self.plates):
            row, column = divmod(number, self.columns)
            top = _MARGIN // 3 + row * (down + _ROW_GAP)
            plate.setGeometry(left + column * (across + _GAP), top, across, down)
        self.resize(width, self.plates[-1].geometry().bottom() + _MARGIN // 2)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        stops = [number for number, plate in enumerate(self.plates) if plate.on_route]
        exposed = event.rect()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for start, end in itertools.pairwise(stops):
                span = self.plates[start].geometry() | self.plates[end].geometry()
                if span.top() <= exposed.bottom() and exposed.top() <= span.bottom() + _ROW_GAP:
                    Arrow(self._path(start, end), 8).paint(painter, "accent", 2.2)

    def _path(self, start: int, end: int) -> list[Point]:
        """Through the gaps between plates, as a line of text wraps."""
        a, b = (self.plates[n].frame().translated(self.plates[n].pos()) for n in (start, end))
        rows_down = end // self.columns - start // self.columns
        if end == start + 1 and not rows_down:
            return [(a.right(), a.center().y()), (b.left(), a.center().y())]
        # It leaves at the right of a plate and arrives at the left, clear of the flags.
        leaves, arrives = a.right() - 28, b.left() + 28
        below = a.bottom() + _ROW_GAP / 2 + 1
        path = [(leaves, a.bottom()), (leaves, below)]
        if not rows_down:
            return [*path, (arrives, below), (arrives, b.bottom())]
        if rows_down > 1:
            beside, above = b.left() - _GAP / 2 - 2, b.top() - px(FLAG_ROOM) - _ROW_GAP / 2 - 2
            path += [(beside, below), (beside, above)]
        return [*path, (arrives, path[-1][1]), (arrives, b.top())]


class Overview(QScrollArea):
    chosen = Signal(str)  # a concept, to select while the chapters stay in view
    entered = Signal(str)  # a concept, to show among its chapter's cards

    def __init__(self, course: Course, standing: Standing) -> None:
        super().__init__()
        self.setAccessibleName("Chapters")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._course, self._standing, self._selected = course, standing, ""
        self._spread = 0.0
        self._sheet = _Sheet()
        own_viewport(self)
        self.setWidget(self._sheet)
        self._group = QButtonGroup(self)
        self._group.buttonClicked.connect(self._enter)

    @property
    def plates(self) -> list[ChapterPlate]:
        return self._sheet.plates

    def show_chapters(self, chapters: list[Chapter], standing: Standing) -> None:
        self._standing = standing
        if chapters != [each.chapter for each in self.plates]:
            for plate in self.plates:
                self._group.removeButton(plate)
                plate.hide()
                plate.deleteLater()
            self._sheet.plates = [
                ChapterPlate(self._sheet, self._course, each, standing) for each in chapters
            ]
            for plate in self.plates:
                self._group.addButton(plate)
                plate.show()
            self._arrange()

    def select(self, concept_id: str) -> None:
        self._selected = concept_id
        for plate in self.plates:
            plate.show_standing(self._standing, concept_id)
        self._sheet.update()
        self._reveal_current()

    def focus_current(self) -> None:
        if current := self._group.checkedButton():
            go_to(current)

    def _reveal_current(self) -> None:
        if current := self._group.checkedButton():
            reveal(current, 12)

    def _arrange(self) -> None:
        if self.plates:
            self._sheet.arrange(self.width() - 2, self.height() - 2)
            self._reveal_current()

    def _entry(self, plate: ChapterPlate) -> str:
        concepts = plate.chapter.concepts
        return self._selected if self._selected in concepts else self._standing.first_of(concepts)

    def _enter(self, plate: ChapterPlate) -> None:
        dot, plate.pressed_dot = plate.pressed_dot, None
        self.entered.emit(dot or self._entry(plate))

    def _zoom_in(self, place: QPointF) -> None:
        under = self._sheet.childAt(self._sheet.mapFromGlobal(place.toPoint()))
        self.entered.emit(self._entry(under) if isinstance(under, ChapterPlate) else self._selected)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._arrange()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if theme.is_restyle(event):
            self._arrange()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if not event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            super().wheelEvent(event)
        elif event.angleDelta().y() > 0:
            self._zoom_in(event.globalPosition())

    def viewportEvent(self, event: QEvent) -> bool:
        if not isinstance(event, QNativeGestureEvent):
            return super().viewportEvent(event)
        is_pinch = event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture
        self._spread = self._spread + event.value() if is_pinch else 0
        if self._spread > _PINCH:
            self._spread = 0
            self._zoom_in(event.globalPosition())
        return True

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ARROW_STEPS:
            down, across = ARROW_STEPS[event.key()]
            place = next((n for n, plate in enumerate(self.plates) if plate.isChecked()), 0)
            if (place := place + down * self._sheet.columns + across) >= 0:
                self.chosen.emit(self._entry(self.plates[min(place, len(self.plates) - 1)]))
            self.focus_current()
        else:
            super().keyPressEvent(event)
