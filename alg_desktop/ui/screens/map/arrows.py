"""The shape of an arrow on the map."""

import itertools

from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPen

from alg_desktop.course.graph.placement import Point
from alg_desktop.ui.theme import tone_colour
from alg_desktop.ui.widgets.painting import paint_arrowhead

_CORNER = 9


class Arrow:
    """A path with its corners rounded, and a head."""

    def __init__(self, path: list[Point], head: float = 7) -> None:
        legs = [QLineF(*start, *end) for start, end in itertools.pairwise(path) if start != end]
        self._line = QPainterPath(legs[0].p1())
        for arriving, leaving in itertools.pairwise(legs):
            radius = min(_CORNER, arriving.length() / 2, leaving.length() / 2)
            self._line.lineTo(arriving.pointAt(1 - radius / arriving.length()))
            self._line.quadTo(arriving.p2(), leaving.pointAt(radius / leaving.length()))
        last = legs[-1]
        self._tip, self._back = last.p2(), QPointF(last.dx(), last.dy()) * (-head / last.length())
        self._line.lineTo(self._tip + self._back)

    def paint(self, painter: QPainter, tone: str, width: float, dashed: bool = False) -> None:
        style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
        painter.strokePath(self._line, QPen(tone_colour(tone), width, style))
        paint_arrowhead(painter, self._tip, self._back, tone)
