"""One chapter as a button: its name, a dot for each concept, and its progress."""

from functools import cached_property

from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QFont,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QPen,
    QPixmap,
)
from PySide6.QtWidgets import QAbstractButton, QToolTip, QWidget

from alg_desktop.course.graph.chapters import Chapter, Sketch, sketch
from alg_desktop.course.model import Course
from alg_desktop.tutor import ConceptState
from alg_desktop.tutor.standing import STATE_MARKS, Standing
from alg_desktop.ui import theme
from alg_desktop.ui.screens.map.lettering import paint_flag, sized, width_of, wrapped, write
from alg_desktop.ui.theme import px, tone_colour
from alg_desktop.ui.widgets.basics import tooltip
from alg_desktop.ui.widgets.icons import paint_icon
from alg_desktop.ui.widgets.keys import ENTER
from alg_desktop.ui.widgets.painting import paint_box, paint_disc

FLAG_ROOM = 11  # above the frame, at 100% text, for the half of a flag that stands out
_DOT_RADIUS = 5.5
_LEAST_SKETCH = 20


class ChapterPlate(QAbstractButton):
    def __init__(
        self, parent: QWidget, course: Course, chapter: Chapter, standing: Standing
    ) -> None:
        super().__init__(parent)
        self.chapter, self._course = chapter, course
        self.dots: dict[str, QPointF] = {}  # as last painted
        self.pressed_dot: str | None = None
        self._picture = QPixmap()
        self._pictured: object = None  # all that the picture depends on
        self.setCheckable(True)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setAccessibleName(f"Chapter {chapter.number}: {chapter.title}")
        self._destinations = [each for each in course.destinations if each.goal in chapter.concepts]
        self.show_standing(standing, "")

    def show_standing(self, standing: Standing, selected: str) -> None:
        self._standing = standing
        self._selected = selected if selected in self.chapter.concepts else ""
        leads_to = (f"Destination: {each.title}" for each in self._destinations)
        self.setAccessibleDescription(
            " · ".join((standing.describe(self.chapter.concepts), *leads_to))
        )
        if self._selected:
            self.setChecked(True)
        self.update()

    @property
    def on_route(self) -> bool:
        return not self._standing.route.isdisjoint(self.chapter.concepts)

    def frame(self) -> QRectF:
        return QRectF(self.rect()).adjusted(2, px(FLAG_ROOM) + 1, -2, -2)

    def _dot_at(self, point: QPointF) -> str | None:
        reach = ((QLineF(point, dot).length(), each) for each, dot in self.dots.items())
        distance, nearest = min(reach, default=(0, None))
        return nearest if distance <= px(_DOT_RADIUS + 3) else None

    @cached_property
    def _sketch(self) -> Sketch:
        return sketch(self._course, self.chapter)

    def paintEvent(self, event: QPaintEvent) -> None:
        # A sketch takes milliseconds, and scrolling or an arrow key repaints every plate.
        ratio, state = self.devicePixelRatio(), (self.hasFocus(), self.underMouse(), self._selected)
        look = (self.size(), ratio, theme.colours(), theme.text_scale(), state, self._standing)
        if look != self._pictured:
            self._picture, self._pictured = QPixmap(self.size() * ratio), look
            self._picture.setDevicePixelRatio(ratio)
            self._picture.fill(Qt.GlobalColor.transparent)
            self._paint_picture()
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._picture)

    def _paint_picture(self) -> None:
        with QPainter(self._picture) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._paint_frame(painter)
            roomy = self.height() >= px(120)
            across, down = (px(14), px(12)) if roomy else (px(9), px(5))
            room = self.frame().adjusted(across, down, -across, -down)
            room.setBottom(self._paint_progress(painter, room) - px(4 if roomy else 0))
            room.setTop(self._paint_title(painter, room, roomy) + px(2))
            room.setTop(self._paint_subtitle(painter, room) + px(4))
            self.dots = {}
            if room.height() >= px(_LEAST_SKETCH):
                self._paint_sketch(painter, room)
            right = self.frame().right() - px(8)
            for each in dict.fromkeys((self._standing.goal, self._standing.next_concept)):
                if each is not None and each in self.chapter.concepts:
                    is_goal, flag = each == self._standing.goal, self._standing.flag(each)
                    top, scale = self.frame().top() - px(2), theme.text_scale()
                    right = paint_flag(painter, right, top, flag, is_goal, scale) - 4

    def _paint_frame(self, painter: QPainter) -> None:
        edge, width = ("accent", 1.4) if self.on_route else ("line", 1)
        if self.hasFocus():
            edge, width = "ink", 3
        fill = "surface" if self.on_route else "sunken"
        fill = "accent_soft" if self.underMouse() else fill
        paint_box(painter, self.frame(), fill, edge, width, radius=12)

    def _paint_title(self, painter: QPainter, room: QRectF, roomy: bool) -> float:
        """Returns where it ends. The type depends on the plate's size, so all plates match."""
        number, title = str(self.chapter.number), self.chapter.title
        size = 14 if not roomy else 19 if self.width() >= px(245) else 16
        font = sized("heading", px(size))
        left = room.x() + width_of(number, font) + px(7)
        leading, baseline = px(size + 3), room.y() + px(size - 1)
        write(painter, room.x(), baseline, number, font, "accent" if self.on_route else "muted")
        most = max(1, min(3, int(room.height() / leading)))
        for line in wrapped(title, font, room.right() - left, most):
            write(painter, left, baseline, line, font, "ink")
            baseline += leading
        return baseline - leading + px(5)

    def _paint_subtitle(self, painter: QPainter, room: QRectF) -> float:
        """The destinations that end here, then what it covers if there is room. Returns the end."""
        top, leading = room.y(), px(16)
        for destination in self._destinations[:2]:
            if top + leading > room.bottom():
                break
            font = sized("eyebrow", px(12))
            paint_icon(painter, "flag", QRectF(room.x() - 2, top + px(2), px(13), px(13)), "accent")
            name = "Destination" if destination.title == self.chapter.title else destination.title
            for line in wrapped(name, font, room.width() - px(15), 1):
                write(painter, room.x() + px(15), top + px(13), line, font, "accent")
            top += leading
        spare = min(3, int((room.bottom() - top - px(56)) / leading))
        if spare > 1:
            font = sized("small", px(12))
            for line in self._contents(font, room.width(), spare):
                write(painter, room.x(), top + px(13), line, font, "muted")
                top += leading
        return top

    def _contents(self, font: QFont, width: float, most: int) -> tuple[str, ...]:
        """As many whole titles as fit in so many lines."""
        concepts = self.chapter.concepts
        titles = [self._course.concepts_by_id[each].title for each in concepts[:8]]
        for count in range(len(titles), 0, -1):
            more = [f"{len(concepts) - count} more"] if count < len(concepts) else []
            lines = wrapped(" · ".join(titles[:count] + more), font, width, most + 1)
            if len(lines) <= most:
                return lines
        return ()

    def _paint_progress(self, painter: QPainter, room: QRectF) -> float:
        """Returns where it begins."""
        concepts = self.chapter.concepts
        share = len(self._standing.done.intersection(concepts)) / len(concepts)
        words, tone = self._standing.progress(concepts), "good" if share == 1 else "muted"
        end = write(painter, room.x(), room.bottom() - px(2), words, sized("small", px(12)), tone)
        bar = QRectF(end + px(8), room.bottom() - px(8), room.right() - end - px(8), px(4))
        for fill, length in (("line", bar.width()), ("good", bar.width() * share)):
            bar.setWidth(max(0, length))
            paint_box(painter, bar, fill, radius=2)
        return room.bottom() - px(14)

    def _paint_sketch(self, painter: QPainter, room: QRectF) -> None:
        columns, route = self._sketch.columns, self._standing.route
        across = min(px(52), room.width() / len(columns))
        down = min(px(22), room.height() / max(map(len, columns)))
        radius = max(1, min(px(_DOT_RADIUS), 0.38 * min(across, down)))
        left, middle = room.center().x() - (len(columns) - 1) / 2 * across, room.center().y()
        for number, column in enumerate(columns):
            top = middle - (len(column) - 1) / 2 * down
            for place, each in enumerate(column):
                self.dots[each] = QPointF(left + number * across, top + place * down)
        for start, end in sorted(self._sketch.links, key=route.issuperset):
            a, b = self.dots[start], self.dots[end]
            link, bend = QPainterPath(a), QPointF((b.x() - a.x()) / 2, 0)
            link.cubicTo(a + bend, b - bend, b)
            lit = start in route and end in route
            tone, width = ("accent", 1.8) if lit else ("outline", 0.9)
            painter.strokePath(link, QPen(tone_colour(tone), width))
        for each, centre in self.dots.items():
            self._paint_dot(painter, each, centre, radius)

    def _paint_dot(
        self, painter: QPainter, concept_id: str, centre: QPointF, radius: float
    ) -> None:
        standing = self._standing
        mark, on_route = standing.marks[concept_id], concept_id in standing.route
        edge, fill = "accent" if on_route else "outline", "surface"
        if concept_id in standing.done:
            edge = fill = "warn" if mark.tone == "warn" else "good"
        elif concept_id == standing.next_concept or mark is STATE_MARKS[ConceptState.IN_PROGRESS]:
            fill = edge
        if concept_id == self._selected:
            paint_disc(painter, centre, radius + 4.5, "surface", "ink", 1.6)
        if concept_id == standing.goal:
            radius, fill = radius + 2.5, edge
        paint_disc(painter, centre, radius, fill, edge, min(radius / 2, 1.8 if on_route else 1.1))
        if radius >= 4 and (concept_id == standing.goal or concept_id in standing.done):
            inside = QRectF(-radius, -radius, 2 * radius, 2 * radius).translated(centre)
            name = "flag" if concept_id == standing.goal else "tick"
            inset = 1.5 if name == "flag" else 0
            paint_icon(painter, name, inside.adjusted(inset, inset, -inset, -inset), "surface")

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.pressed_dot = self._dot_at(event.position())
        super().mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self.pressed_dot = None
        if event.key() in ENTER:
            self.click()
        elif event.key() == Qt.Key.Key_Space:
            super().keyPressEvent(event)
        else:
            event.ignore()  # Qt would make an arrow key press the next plate.

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip and isinstance(event, QHelpEvent):
            dot = self._dot_at(QPointF(event.pos()))
            title = self._course.concepts_by_id[dot].title if dot else self.chapter.title
            QToolTip.showText(event.globalPos(), tooltip(title), self)
            return True
        return super().event(event)
