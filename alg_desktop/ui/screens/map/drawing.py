"""Paints the map's chapters, cards and arrows, in layout units."""

from functools import reduce
from itertools import compress

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QPen

from alg_desktop.course.graph.layout import MapLayout, Reference, Region
from alg_desktop.course.graph.placement import (
    CARD_HEIGHT,
    CARD_WIDTH,
    REFERENCE_HEIGHT,
    REFERENCE_WIDTH,
    Point,
)
from alg_desktop.course.model import Course, Edge
from alg_desktop.tutor import ConceptState
from alg_desktop.tutor.standing import STATE_MARKS, Standing
from alg_desktop.ui import theme
from alg_desktop.ui.screens.map.arrows import Arrow
from alg_desktop.ui.screens.map.landmarks import paint_landmarks
from alg_desktop.ui.screens.map.lettering import paint_flag, sized, wrapped, write
from alg_desktop.ui.theme import tone_colour
from alg_desktop.ui.widgets.icons import paint_icon
from alg_desktop.ui.widgets.painting import paint_box

_LEGIBLE_SCALE = 0.5  # below this scale, cards are dots, and some are named
_MOST_JOINED = 200  # With more dots in view, their arrows would be a blur.
_DETAILED_SCALE = 0.8  # below this, a card gives all its room to its title
_CORNER = 9
HEADING_HEIGHT = 40


class MapDrawing:
    def __init__(self, course: Course, layout: MapLayout) -> None:
        self._course = course
        self.cards = {
            each: _box(centre, CARD_WIDTH, CARD_HEIGHT) for each, centre in layout.centres.items()
        }
        self.regions = [(each, QRectF(*each.box)) for each in layout.regions]
        self.references = [
            (each, _box(each.centre, REFERENCE_WIDTH, REFERENCE_HEIGHT))
            for each in layout.references
        ]
        self._chapter_numbers = {
            each: region.chapter.number
            for region in layout.regions
            for each in region.chapter.concepts
        }
        self._implied = layout.implied
        self._routes = layout.arrows
        self._route_boxes = [_bounding_box(path) for _, path in layout.arrows]
        self._arrows: dict[int, Arrow] = {}
        self.landmarks: dict[str, QRectF] = {}  # the names that were last painted beside dots
        parts = [box for _, box in self.regions] or [*self.cards.values(), *self._route_boxes]
        self.bounds = reduce(QRectF.united, parts, QRectF())
        across, down = (16, 16) if self.regions else (24, 30)
        self.bounds.adjust(-across, -down, across, down)

    def region_of(self, concept_id: str) -> QRectF | None:
        return next(
            (box for each, box in self.regions if concept_id in each.chapter.concepts), None
        )

    def contents_with(self, concept_id: str) -> QRectF:
        """The box round the cards of its chapter, or round the whole of a map that has none."""
        if (region := self.region_of(concept_id)) is None:
            return self.bounds
        boxes = (*self.cards.values(), *(box for _, box in self.references))
        return reduce(QRectF.united, filter(region.contains, boxes)).adjusted(-12, -70, 12, 20)

    def concept_at(self, point: QPointF, selected: str) -> str | None:
        """The concept of the card or the reference that is showing there."""
        for each, box in self.landmarks.items():
            if box.contains(point):
                return each
        for reference, box in self.references:
            if box.contains(point) and self._shows_reference(reference, selected):
                return reference.concept
        return next((each for each, box in self.cards.items() if box.contains(point)), None)

    def paint(self, painter: QPainter, area: QRectF, standing: Standing, selected: str) -> None:
        """`area` is all that is in view."""
        near, scale = area.adjusted(-20, -20, 20, 20), painter.transform().m11()
        # There may be thousands of boxes, and `compress` is several times quicker than a loop.
        visible = list(compress(self.cards, map(near.intersects, self.cards.values())))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.landmarks = {}
        if scale < _LEGIBLE_SCALE * theme.text_scale():
            self._paint_from_afar(painter, area, visible, standing, selected)
            return
        regions = [(each, box) for each, box in self.regions if box.intersects(near)]
        for _, box in regions:
            paint_box(painter, box, "sunken", radius=14)
        self._paint_arrows(painter, near, standing, selected)
        detailed = scale >= _DETAILED_SCALE * theme.text_scale()
        for reference, box in self.references:
            if box.intersects(near) and self._shows_reference(reference, selected):
                lit = reference.concept == selected
                self._paint_reference(painter, reference.concept, box, standing, lit, detailed)
        for each in visible:
            self._paint_card(painter, each, standing, each == selected, detailed)
        for region, box in regions:
            _paint_heading(painter, region, box.intersected(area), standing)

    def _shows_edge(self, start: str, end: str, selected: str) -> bool:
        return (start, end) not in self._implied or selected in (start, end)

    def _shows_reference(self, reference: Reference, selected: str) -> bool:
        return any(
            self._shows_edge(reference.concept, end, selected) for end in reference.needed_by
        )

    def _paint_from_afar(
        self, painter: QPainter, area: QRectF, visible: list[str], standing: Standing, selected: str
    ) -> None:
        to_view = painter.transform()
        dots = {each: to_view.map(self.cards[each].center()) for each in visible}
        painter.resetTransform()
        for edge, _ in self._routes if len(dots) <= _MOST_JOINED else ():
            ends = edge.start, edge.end
            if all(each in dots for each in ends) and self._shows_edge(*ends, selected):
                on_route = all(each in standing.route for each in ends)
                tone = "accent" if on_route else "line"
                painter.setPen(QPen(tone_colour("ink" if selected in ends else tone), 1.2))
                painter.drawLine(dots[edge.start], dots[edge.end])
        room = to_view.mapRect(area)
        names = paint_landmarks(painter, self._course, dots, room, standing, selected)
        self.landmarks = {each: to_view.inverted()[0].mapRect(box) for each, box in names.items()}

    def _paint_arrows(
        self, painter: QPainter, area: QRectF, standing: Standing, selected: str
    ) -> None:
        looks = (("outline", 1.1), ("accent", 1.7), ("ink", 2.3))

        def emphasis(edge: Edge) -> int:
            if selected in (edge.start, edge.end):
                return 2
            return int(edge.start in standing.route and edge.end in standing.route)

        in_view = compress(enumerate(self._routes), map(area.intersects, self._route_boxes))
        visible = [
            (emphasis(edge), number)
            for number, (edge, _) in in_view
            if self._shows_edge(edge.start, edge.end, selected)
        ]
        for level, number in sorted(visible):
            edge, path = self._routes[number]
            if number not in self._arrows:
                self._arrows[number] = Arrow(path)
            tone, width = looks[level]
            implied = (edge.start, edge.end) in self._implied
            self._arrows[number].paint(painter, tone, 1.5 if implied else width, implied)

    def _paint_reference(
        self,
        painter: QPainter,
        concept_id: str,
        box: QRectF,
        standing: Standing,
        lit: bool,
        detailed: bool,
    ) -> None:
        paint_box(painter, box, "paper", "ink" if lit else "line", 1.6 if lit else 1, _CORNER)
        left, mark = box.x() + 28, standing.marks[concept_id]
        paint_icon(painter, mark.icon, QRectF(box.x() + 8, box.center().y() - 7, 14, 14), mark.tone)
        title = self._course.concepts_by_id[concept_id].title
        font = sized("small", 12 if detailed else 14)
        lines = wrapped(title, font, box.right() - left - 4, 1 if detailed else 2)
        baseline = box.center().y() + 12.5 - 7.5 * (len(lines) + detailed)
        if detailed:
            source = f"From chapter {self._chapter_numbers[concept_id]}"
            write(painter, left, baseline, source, sized("small", 11), "muted")
        for number, line in enumerate(lines, detailed):
            write(painter, left, baseline + 15 * number, line, font, "ink")

    def _paint_card(
        self, painter: QPainter, concept_id: str, standing: Standing, selected: bool, detailed: bool
    ) -> None:
        box, mark = self.cards[concept_id], standing.marks[concept_id]
        on_route = concept_id in standing.route
        edge, width = ("ink", 2.6) if selected else ("accent", 1.4) if on_route else ("outline", 1)
        fill = "surface"
        if mark is STATE_MARKS[ConceptState.NOT_READY]:
            fill = "surface" if on_route else "paper"
        elif mark.tone != "muted" and mark is not STATE_MARKS[ConceptState.READ]:
            fill = f"{mark.tone}_soft"
        paint_box(painter, box, fill, edge, width, _CORNER)

        size, inset = (13, 10) if detailed else (17, 6)
        icon = QRectF(box.x() + inset, box.center().y() - 10, 20, 20)
        paint_icon(painter, mark.icon, icon, mark.tone)
        font, left = sized("strong", size), icon.right() + inset - 2
        title = self._course.concepts_by_id[concept_id].title
        lines = wrapped(title, font, box.right() - left - 4)
        if not detailed and "…" in "".join(lines):  # Smaller type is better than half a title.
            font = sized("strong", 14)
            lines = wrapped(title, font, box.right() - left - 4)
        baseline = box.center().y() + (size + 3) * (0.8 - (len(lines) + detailed) / 2)
        for line in lines:
            write(painter, left, baseline, line, font, "ink")
            baseline += size + 3
        if detailed:
            write(painter, left, baseline, mark.word, sized("small", 11), mark.tone)
        if flag := standing.flag(concept_id):
            is_goal = concept_id == standing.goal
            paint_flag(painter, box.right() + 6, box.top() - 2, flag, is_goal, size / 13)


def _paint_heading(painter: QPainter, region: Region, shown: QRectF, standing: Standing) -> None:
    """It stays in view for as long as its chapter does."""
    if shown.height() < HEADING_HEIGHT + 14:
        return
    chapter, font, small = region.chapter, sized("heading", 21), sized("small", 13)
    if shown.y() > region.box[1] + 10:  # Cards are passing beneath it.
        band = QRectF(shown.x(), shown.y() - 2, shown.width(), HEADING_HEIGHT + 2)
        paint_box(painter, band, "sunken")
        painter.setPen(QPen(tone_colour("line"), 1))
        painter.drawLine(band.bottomLeft(), band.bottomRight())
    baseline = shown.y() + 29
    left = write(painter, shown.x() + 18, baseline, str(chapter.number), font, "accent") + 10
    for line in wrapped(chapter.title, font, shown.right() - left - 120, 1):
        left = write(painter, left, baseline, line, font, "ink")
    write(painter, left + 14, baseline, standing.progress(chapter.concepts), small, "muted")


def _box(centre: Point, width: float, height: float) -> QRectF:
    return QRectF(centre[0] - width / 2, centre[1] - height / 2, width, height)


def _bounding_box(path: list[Point]) -> QRectF:
    xs, ys = zip(*path, strict=True)
    return QRectF(min(xs) - 1, min(ys) - 1, max(xs) - min(xs) + 2, max(ys) - min(ys) + 2)
