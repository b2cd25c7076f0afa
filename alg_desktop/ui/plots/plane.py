"""A plane, a graph or a diagram, with handles that the mouse and the arrow keys can move."""

from PySide6.QtCore import QLineF, QPointF, QRect, QSize, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QSizePolicy

from alg_desktop.figures.chart_table import chart_numbers
from alg_desktop.figures.charts import Chart, Handle, Point
from alg_desktop.numbers.labelled import Numbers
from alg_desktop.numbers.phrases import vector
from alg_desktop.numbers.ranges import UNLIMITED, snapped
from alg_desktop.ui.plots.canvas import Canvas, Viewport
from alg_desktop.ui.plots.caption import Caption
from alg_desktop.ui.plots.marks import paint_mark
from alg_desktop.ui.plots.plot import Plot
from alg_desktop.ui.theme import px, tone_colour
from alg_desktop.ui.widgets.keys import ARROW_STEPS, stride
from alg_desktop.ui.widgets.painting import paint_disc

_MOST_HALOS = 32


class Plane(Plot):
    """Draws a `Chart`. The owner answers a handle's `move` by calling `show_chart` again.

    Tab or Space picks the next handle. A card may have dozens, so it is one stop for Tab.
    """

    grab_distance = 18  # how near a press must be to take a handle

    def __init__(self, chart: Chart) -> None:
        super().__init__(Caption(chart.title if chart.card else ""), chart.height)
        self.dragging, self.rings_focus = False, chart.card
        self._active = -1  # the handle that is being dragged, or that the arrow keys would move
        self.setAccessibleName(chart.title)
        self.setMouseTracking(True)
        self.show_chart(chart)
        if not chart.card:
            policy = QSizePolicy.Policy
            tall = policy.MinimumExpanding if chart.grows else policy.Fixed
            self.setSizePolicy(policy.Expanding, tall)
            if not self._stops():
                self.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    def show_chart(self, chart: Chart) -> None:
        self.shown = chart
        if not self.dragging:  # The ground must not shift under the pointer.
            self._window = chart.window
        self.data_changed()

    def numbers(self) -> Numbers:
        return chart_numbers(self.shown)

    def sizeHint(self) -> QSize:
        return QSize(px(240), super().sizeHint().height())

    def arrange(self, room: QRect) -> QRect:
        return room if self.shown.card else self.rect()

    @property
    def view(self) -> Viewport:
        self.ensure_arranged()
        return Viewport(self.shown, self._window, self.data_area.toRectF())

    def paint_data(self, painter: QPainter, exposed: QRect) -> None:
        chart, canvas = self.shown, Canvas(painter, self.view)
        painter.setClipRect(self.data_area)
        if chart.card:
            canvas.paint_card()
        elif not chart.bare:
            canvas.paint_axes()
        painter.setRenderHints(
            QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
        )
        painter.setClipRect(canvas.view.area)
        places = [canvas.view.to_screen(each.place) for each in chart.handles]
        for place in places:
            canvas.keep_clear(place, px(9))
        for point in chart.lit:
            paint_disc(painter, canvas.view.to_screen(point), px(16), "highlight", "warn")
        for mark in chart.marks:
            paint_mark(canvas, mark)
        canvas.paint_words()
        painter.setClipRect(self.data_area)
        for index, (place, handle) in enumerate(zip(places, chart.handles, strict=True)):
            focused = index == self._active and self.hasFocus()
            if focused or len(places) <= _MOST_HALOS:
                self._paint_handle(painter, place, handle.tone, focused)

    def _paint_handle(self, painter: QPainter, place: QPointF, tone: str, focused: bool) -> None:
        card = self.shown.card
        edge, width = ("ink", 2) if focused else ("" if card else tone, 1.2)
        paint_disc(painter, place, px(10 + card), tone_colour(tone, 0.18), edge, width)
        if not card:
            paint_disc(painter, place, px(2.5), tone)

    # The mouse.

    @property
    def active(self) -> Handle | None:
        handles = self.shown.handles
        return handles[self._active] if 0 <= self._active < len(handles) else None

    def _near(self, place: QPointF) -> int:
        """The nearest handle in reach, or -1. Of two in one place, the later is on top."""
        view, handles = self.view, reversed(list(enumerate(self.shown.handles)))
        distances = {n: QLineF(view.to_screen(each.place), place).length() for n, each in handles}
        distances[-1] = px(self.grab_distance)
        return min(distances, key=distances.__getitem__)

    def _move(self, handle: Handle, point: Point) -> None:
        handle.move(point)
        self.changed.emit()

    def pressed_at(self, place: QPointF) -> None:
        self.pick(self._near(place))
        self.dragging = self.active is not None

    def drag_to(self, place: QPointF) -> None:
        if self.dragging and (handle := self.active) is not None:
            point, step = self.view.from_screen(place), handle.step
            self._move(
                handle, [snapped(each, step, UNLIMITED) for each in point] if step else point
            )

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.drag_to(event.position())
        over = self.dragging or self._near(event.position()) >= 0
        self.setCursor(Qt.CursorShape.OpenHandCursor if over else Qt.CursorShape.ArrowCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self.dragging:
            self.dragging = False
            self.finished.emit()
            self.show_chart(self.shown)

    # The keyboard.

    def _stops(self) -> list[int]:
        return [index for index, each in enumerate(self.shown.handles) if each.step is not None]

    def cursor_words(self) -> str:
        if (handle := self.active) is None or handle.step is None:
            return ""
        return (
            f"{handle.name} from {vector(handle.place)} by the arrow keys. Space picks the next. "
        )

    def pick(self, index: int) -> None:
        self._active = index
        self.describe()
        self.update()

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        reasons, stops, card = Qt.FocusReason, self._stops(), self.shown.card
        tabbed = event.reason() in (reasons.TabFocusReason, reasons.BacktabFocusReason)
        if stops and (self._active not in stops or (tabbed and not card)):
            self.pick(stops[-1 if card or event.reason() == reasons.BacktabFocusReason else 0])

    def focusNextPrevChild(self, forwards: bool) -> bool:
        stops = self._stops()[:: 1 if forwards else -1]
        if self.hasFocus() and not self.shown.card and self._active in stops[:-1]:
            self.pick(stops[stops.index(self._active) + 1])
            return True
        return super().focusNextPrevChild(forwards)

    def key_pressed(self, event: QKeyEvent) -> bool:
        stops = self._stops()
        if not stops or event.key() not in (*ARROW_STEPS, Qt.Key.Key_Space):
            return False
        index = self._active if self._active in stops else stops[-1]
        if event.key() == Qt.Key.Key_Space:
            self.finished.emit()
            index = stops[(stops.index(index) + 1) % len(stops)]
        else:
            handle, (down, across) = self.shown.handles[index], ARROW_STEPS[event.key()]
            (x, y), step = map(float, handle.place), (handle.step or 0) * stride(event)
            self._move(handle, (round(x + across * step, 10), round(y - down * step, 10)))
        self.pick(index)
        return True
