"""The map's picture: pan, zoom, click and arrow keys."""

from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QFocusEvent,
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QTransform,
    QWheelEvent,
)
from PySide6.QtWidgets import QAbstractScrollArea, QApplication

from alg_desktop.course.graph.layout import MapLayout
from alg_desktop.course.model import Course
from alg_desktop.tutor.standing import Standing
from alg_desktop.ui import theme
from alg_desktop.ui.screens.map.drawing import HEADING_HEIGHT, MapDrawing
from alg_desktop.ui.theme import tone_colour
from alg_desktop.ui.widgets.basics import button, icon_button, panel
from alg_desktop.ui.widgets.keys import ARROW_STEPS, ENTER
from alg_desktop.ui.widgets.layouts import STRETCH, column, own_viewport, row
from alg_desktop.ui.widgets.painting import paint_box

ZOOM_STEP = 1.25
_BY_TAB = (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason)
_MAX_ZOOM = 2.5
_READABLE_ZOOM = 0.82
_CRAMPED_WIDTH, _CRAMPED_ZOOM = 560, 0.63  # Cards then show only their titles, in larger type.
_CHAPTERS_ZOOM = 0.55  # Further out than this, a course with chapters shows those instead.
_NOT_LAID_OUT = MapLayout(centres={}, arrows=[], implied=frozenset(), regions=[], references=[])


class MapCanvas(QAbstractScrollArea):
    chosen = Signal(str)
    opened = Signal(str)
    zoomed_out = Signal()  # past the cards, to the chapters

    def __init__(self, course: Course, standing: Standing, has_chapters: bool) -> None:
        super().__init__()
        self.setAccessibleName("Concept map")
        self.setAccessibleDescription("A picture. The outline lists the same concepts as text.")
        self.setFrameShape(QAbstractScrollArea.Shape.NoFrame)
        own_viewport(self).setMouseTracking(True)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.drawing = MapDrawing(course, _NOT_LAID_OUT)
        self.standing = standing
        self._has_chapters = has_chapters
        self.selected = ""
        self.zoom = 1.0
        self._placed_by_learner = False
        self._press: QPoint | None = None
        self._clicked: str | None = None
        self._dragging = False
        self._keyboard_focus = False
        fit = (
            button("Chapters", self.fit, "quiet", "fit")
            if has_chapters
            else icon_button("fit", "Fit the whole map", self.fit)
        )
        zoom_buttons = row(
            icon_button("minus", "Zoom out", lambda: self.zoom_by(1 / ZOOM_STEP)),
            icon_button("plus", "Zoom in", lambda: self.zoom_by(ZOOM_STEP)),
            fit,
            spacing=0,
            margins=2,
        )
        self._buttons = panel(zoom_buttons)
        self.setLayout(column(STRETCH, row(STRETCH, self._buttons), margins=(0, 0, 18, 18)))

    def show_drawing(self, drawing: MapDrawing) -> None:
        self.drawing = drawing
        self.start_afresh()

    def start_afresh(self) -> None:
        self._placed_by_learner = False
        self._reset_view()

    def select(self, concept_id: str) -> None:
        self.selected = concept_id
        if concept_id in self.drawing.cards:
            card = self.card_area(concept_id).toRect().adjusted(-8, -14, 8, 14)
            room = self.viewport().rect().adjusted(0, self._heading_height(), 0, 0)
            if not room.contains(card) or card.intersects(self._buttons.geometry()):
                self._bring_into_view()
        self.viewport().update()

    def card_area(self, concept_id: str) -> QRectF:
        """Where a card is in the viewport."""
        return self._transform().mapRect(self.drawing.cards[concept_id])

    def zoom_by(self, factor: float, about: QPointF | None = None) -> None:
        if self._has_chapters and factor < 1 and self.zoom * factor < _CHAPTERS_ZOOM:
            self.zoomed_out.emit()
            return
        about = QRectF(self.viewport().rect()).center() if about is None else about
        fixed_point = self._to_layout().map(about)
        self.zoom = max(min(self._fitting_zoom(), 0.5), min(self.zoom * factor, _MAX_ZOOM))
        self._placed_by_learner = True
        self._resize_scroll_bars()
        self._pan(self._transform().map(fixed_point) - about)

    def fit(self) -> None:
        if self._has_chapters:
            self.zoomed_out.emit()
        else:
            self.zoom_by(min(self._fitting_zoom(), 1.2) / self.zoom)

    def _fitting_zoom(self) -> float:
        size, bounds = self.maximumViewportSize(), self.drawing.bounds
        fitting = min((size.width() - 2) / bounds.width(), (size.height() - 2) / bounds.height())
        return max(fitting / theme.text_scale(), 1e-4)

    def _reset_view(self) -> None:
        """A readable zoom on the selection, with all of its chapter in view where that allows."""
        contents, size = self.drawing.contents_with(self.selected), self.size() / theme.text_scale()
        across, down = (size.width() - 14) / contents.width(), size.height() / contents.height()
        least = _CRAMPED_ZOOM if self.drawing.regions else _READABLE_ZOOM
        fitting = min(across, max(_READABLE_ZOOM, down)) if self.drawing.regions else across
        cramped = self.width() < theme.px(_CRAMPED_WIDTH)
        self.zoom = _CRAMPED_ZOOM if cramped else min(1.0, max(least, fitting))
        self._resize_scroll_bars()
        self._bring_into_view()

    def _bring_into_view(self) -> None:
        """Show the selected card: under its chapter's heading if both fit, or else centred."""
        centre = self.drawing.cards.get(self.selected, self.drawing.bounds).center()
        self._pan(self._transform().map(centre) - QRectF(self.viewport().rect()).center())
        if (region := self.drawing.region_of(self.selected)) is not None:
            contents = self._transform().mapRect(self.drawing.contents_with(self.selected))
            if contents.width() <= self.viewport().width():
                self._pan(QPointF(contents.center().x() - self.viewport().width() / 2, 0))
            top = self._transform().mapRect(region).top() - 12
            if self.card_area(self.selected).bottom() - top <= self._buttons.y():
                self._pan(QPointF(0, top))

    def _heading_height(self) -> int:
        return theme.px(HEADING_HEIGHT * self.zoom) if self.drawing.regions else 0

    def _transform(self) -> QTransform:
        scale, bounds, view = self.zoom * theme.text_scale(), self.drawing.bounds, self.viewport()
        left = max(0, (view.width() - bounds.width() * scale) / 2)
        top = max(0, (view.height() - bounds.height() * scale) / 2)
        left -= self.horizontalScrollBar().value() + bounds.x() * scale
        top -= self.verticalScrollBar().value() + bounds.y() * scale
        return QTransform(scale, 0, 0, scale, round(left), round(top))

    def _to_layout(self) -> QTransform:
        return self._transform().inverted()[0]

    def _resize_scroll_bars(self) -> None:
        size = self.drawing.bounds.size() * self.zoom * theme.text_scale()
        for bar, whole, shown in (
            (self.horizontalScrollBar(), size.width(), self.viewport().width()),
            (self.verticalScrollBar(), size.height(), self.viewport().height()),
        ):
            bar.setRange(0, max(0, int(whole) - shown))
            bar.setPageStep(shown)
            bar.setSingleStep(24)
        self.viewport().update()

    def _pan(self, by: QPointF) -> None:
        for bar, step in ((self.horizontalScrollBar(), by.x()), (self.verticalScrollBar(), by.y())):
            bar.setValue(bar.value() + round(step))

    def _card_at(self, position: QPointF) -> str | None:
        point = self._to_layout().map(position)
        under_heading = position.y() < self._heading_height()
        return None if under_heading else self.drawing.concept_at(point, self.selected)

    def _neighbour(self, dy: int, dx: int) -> str | None:
        if self.selected not in self.drawing.cards:
            return next(iter(self.drawing.cards), None)
        origin = self.drawing.cards[self.selected].center()
        candidates = []
        for each, box in self.drawing.cards.items():
            offset = box.center() - origin
            ahead, aside = offset.x() * dx + offset.y() * dy, offset.x() * dy + offset.y() * dx
            if ahead > 1:
                # Left and right keep to the layer; up and down go to the next one.
                candidates.append((ahead + abs(aside) * (20 if dx else 0.05), each))
        return min(candidates)[1] if candidates else None

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), tone_colour("paper"))
            painter.setTransform(self._transform())
            area = self._to_layout().mapRect(QRectF(self.viewport().rect()))
            self.drawing.paint(painter, area, self.standing, self.selected)
            if self.hasFocus() and self._keyboard_focus:
                painter.resetTransform()
                ring = self.viewport().rect().adjusted(1, 1, -1, -1)
                paint_box(painter, ring, edge="accent", width=2)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._placed_by_learner:
            self._resize_scroll_bars()
        else:
            self._reset_view()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if theme.is_restyle(event):
            self._reset_view()

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._keyboard_focus = event.reason() in _BY_TAB
        self.viewport().update()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.viewport().update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._press, self._dragging = event.position().toPoint(), False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        position = event.position().toPoint()
        if self._press is None:
            over_card = self._card_at(event.position()) is not None
            shapes = Qt.CursorShape
            self.viewport().setCursor(
                shapes.PointingHandCursor if over_card else shapes.OpenHandCursor
            )
            return
        moved = self._press - position
        if self._dragging or moved.manhattanLength() >= QApplication.startDragDistance():
            self._press, self._dragging, self._placed_by_learner = position, True, True
            self._pan(QPointF(moved))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        clicked = self._press is not None and not self._dragging
        self._press = None
        self._clicked = self._card_at(event.position()) if clicked else None
        if self._clicked:
            self.chosen.emit(self._clicked)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        # The first click may have opened a chapter or followed a reference, and moved the map.
        if (card := self._card_at(event.position())) and card == self._clicked:
            self.opened.emit(card)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.zoom_by(ZOOM_STEP ** (event.angleDelta().y() / 120), event.position())
        else:
            super().wheelEvent(event)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QNativeGestureEvent):
            if event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
                self.zoom_by(1 + event.value(), event.position())
            return True
        return super().viewportEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key()
        if key in ARROW_STEPS:
            if neighbour := self._neighbour(*ARROW_STEPS[key]):
                self.chosen.emit(neighbour)
        elif key in (*ENTER, Qt.Key.Key_Space):
            self.opened.emit(self.selected)
        elif key in (Qt.Key.Key_Plus, Qt.Key.Key_Equal, Qt.Key.Key_Minus):
            self.zoom_by(1 / ZOOM_STEP if key == Qt.Key.Key_Minus else ZOOM_STEP)
        elif key == Qt.Key.Key_0:
            self.fit()
        else:
            super().keyPressEvent(event)
