"""Widgets in columns and lanes, joined by arrows that carry operators."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from PySide6.QtCore import QEvent, QPoint, QPointF, QRect, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from alg_desktop.scenes.flow import RESIDUAL, SKIPPED, Link
from alg_desktop.scenes.flow_places import Place, Places
from alg_desktop.scenes.spans import Span
from alg_desktop.ui.plots.lettering import lay_out, lettering, line_height
from alg_desktop.ui.plots.plot import Plot
from alg_desktop.ui.theme import px, tone_colour
from alg_desktop.ui.widgets.painting import paint_arrowhead
from alg_desktop.ui.widgets.reflow import FittedGrid


class Spacing(NamedTuple):
    """In pixels at 100% text."""

    narrowest: int  # column; with less room the widgets wrap, in the order given
    across: int  # the widest gap between columns
    down: int
    above: int = 0  # room for the operators over the first lane


class Wiring(FittedGrid):
    def __init__(self, spacing: Spacing) -> None:
        super().__init__()
        self.spacing = spacing
        self._widgets: Mapping[str, QWidget] = {}
        self._wanted: Places = {}
        self._places: Places = {}
        self._large = self._lit = ""
        self.links: Sequence[Link] = ()
        self.share = 2  # the large widget's width, in columns

    def show_flow(
        self,
        widgets: Mapping[str, QWidget],
        places: Places,
        links: Sequence[Link],
        lit: str = "",
        large: str = "",
    ) -> None:
        """Show the widgets that have places. The arrows into `lit` stand out."""
        self._widgets, self._wanted, self.links = widgets, places, links
        self._lit, self._large = lit, large
        self.refit()
        self.update()

    def refit(self) -> None:
        places, grid, (narrowest, across, down, above) = self._wanted, self._grid, self.spacing
        columns = max((each.column + each.columns for each in places.values()), default=1)
        gap = min(px(across), int(0.42 * self.width() / columns))
        large = self._large
        narrowest += narrowest // 3 * bool(large)
        if (self.width() + gap) // columns - gap < px(narrowest):
            gap = px(across) // 2
            columns = max(1, (self.width() + gap) // (px(narrowest) + gap))
            places, large = _wrapped(places, columns, large), ""
        grid.setHorizontalSpacing(gap)
        grid.setVerticalSpacing(px(down))
        grid.setContentsMargins(0, px(above), 0, min(px(down), px(8)))
        self._places = places
        cells = {
            self._widgets[n]: (p.lane, p.column, p.lanes, p.columns) for n, p in places.items()
        }
        wide = places[large].column if large in places else None
        lanes = max((each.lane + each.lanes for each in places.values()), default=0)
        self._fill(cells, [self.share if index == wide else 1 for index in range(columns)], lanes)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            self.update()  # Qt repaints only the widgets that move, and not the arrows between.
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for link in sorted(self.links, key=lambda each: each.target == self._lit):
                if points := self.route(link):
                    self._paint_link(painter, link, points)

    def route(self, link: Link) -> list[QPoint]:
        """The corners of a link's line. Once the widgets wrap, only neighbours are joined."""
        start, end = self._places[link.source], self._places[link.target]
        source, target = (self._box(name) for name in link[:2])
        is_wrapped = self._places != self._wanted
        if start.column <= end.column < start.column + start.columns:
            if is_wrapped and abs(start.lane - end.lane) > 1:
                return []
            x = target.x() + min(target.width() // 2, px(90))
            above, below = (self._widgets[name].geometry() for name in link[:2])
            if start.lane < end.lane:
                return [QPoint(x, above.bottom() + 2), QPoint(x, below.top() - 1)]
            return [QPoint(x, above.top() - 1), QPoint(x, below.bottom() + 2)]
        way = 1 if start.column < end.column else -1
        left, right = (start, end)[::way]
        if is_wrapped and (start.lane != end.lane or left.column + left.columns < right.column):
            return []
        first = source.right() + 2 if way > 0 else source.left() - 1
        last = target.left() - 1 if way > 0 else target.right() + 2
        top, bottom = max(source.top(), target.top()), min(source.bottom(), target.bottom())
        leaves, arrives = source.center().y(), target.center().y()
        if bottom - top > px(16):
            leaves = arrives = (top + bottom) // 2
        bend = first + way * px(7)
        corners = [(first, leaves), (bend, leaves), (bend, arrives)]
        in_the_way = [name for name, at in self._places.items() if _lies_between(at, start, end)]
        if in_the_way:
            passed = self._places if link.operator == RESIDUAL else [link.source]
            under = max(self._widgets[name].geometry().bottom() for name in passed)
            under = min(under + px(self.spacing.down) // 2 + 1, self.height() - 2)
            arrives = min(max(under, target.top() + px(14)), target.bottom() - px(14))
            turn = last - way * (self._grid.horizontalSpacing() - px(7))
            corners[2:] = [(bend, under), (turn, under), (turn, arrives)]
        return [QPoint(*each) for each in (*corners, (last, arrives))]

    def _box(self, name: str) -> QRect:
        """As wide as the widget, and as tall as what it draws."""
        widget = self._widgets[name]
        box = widget.geometry()
        if isinstance(widget, Plot):
            widget.ensure_arranged()
            area = widget.data_area
            return QRect(box.x(), box.y() + area.y(), box.width(), area.height())
        return box

    def _paint_link(self, painter: QPainter, link: Link, points: list[QPoint]) -> None:
        lit = link.target == self._lit
        colour = tone_colour("accent" if lit else "outline")
        is_indirect = link.operator == SKIPPED or len(points) > 4
        dashes = Qt.PenStyle.DashLine if is_indirect else Qt.PenStyle.SolidLine
        painter.setPen(QPen(colour, 2 if lit else 1.4, dashes))
        tip, run = points[-1].toPointF(), (points[-1] - points[-2]).toPointF()
        back = run * (px(7) / max(1, run.manhattanLength()))
        painter.drawPolyline([*(each.toPointF() for each in points[:-1]), tip - back / 2])
        if link.is_arrow:
            paint_arrowhead(painter, tip, -back, colour)
        if link.operator:
            painter.setPen(tone_colour("accent" if lit else "ink"))
            if link.operator == RESIDUAL and is_indirect:
                self._name_detour(painter, link, points[len(points) // 2].y())
            else:
                self._paint_operator(painter, link, tip, run)

    def _name_detour(self, painter: QPainter, link: Link, y: int) -> None:
        """Over the line, where the last lane has a column free."""
        places = self._places.values()
        lanes = max(each.lane + each.lanes for each in places)
        taken = {each.column for each in places if each.lane + each.lanes == lanes}
        left, right = sorted(self._places[name].column for name in link[:2])
        if free := [column for column in range(left + 1, right) if column not in taken]:
            font = lettering(11).font
            text = lay_out([Span(link.operator, strong=True)], font)
            middle = self._grid.cellRect(lanes - 1, free[len(free) // 2]).center().x()
            text.draw(painter, QPointF(middle - text.maximumWidth() / 2, y - line_height(font)))

    def _paint_operator(self, painter: QPainter, link: Link, tip: QPointF, run: QPointF) -> None:
        """Over the end of a level line, or beside an upright one."""
        gap, operator = self._grid.horizontalSpacing(), link.operator
        if gap < px(32):
            operator = operator.replace("× W_", "W_")
        words = [Span(operator, strong=True)]
        room = abs(run.x()) - 2 if run.x() else self.width()
        for size in (18,) if len(operator) == 1 else (12, 11, 10, 9):
            font = lettering(size).font
            text = lay_out(words, font)
            if (width := text.maximumWidth()) <= room:
                break
        height, way = line_height(font), 1 if run.x() > 0 else -1
        if not run.x():
            text.draw(painter, tip - run / 2 + QPointF(px(9), -0.42 * height))
        elif width <= room or len(operator) == 1:  # Turned upright, = would read as two bars.
            middle = tip.x() - way * min(max(width + px(6), gap), abs(run.x())) / 2
            text.draw(painter, QPointF(middle - width / 2, tip.y() - height - 1))
        elif self._widgets[link.target].height() > px(48):
            # Too long for the gap, so it stands upright, unless it would run into the next lane.
            painter.save()
            foot = tip.y() - px(6) if tip.y() > width + px(6) else tip.y() + width + px(6)
            painter.translate(tip.x() - way * abs(run.x()) / 2 - 0.45 * height, foot)
            painter.rotate(-90)
            text.draw(painter, QPointF())
            painter.restore()


def _wrapped(places: Places, columns: int, large: str) -> Places:
    """The `large` widget takes all of its line but one column, so that an input fits beside it."""
    wrapped, at = {}, 0
    for name, place in places.items():
        width = columns if place.columns > 1 else 1
        if name == large:
            width = max(1, columns - max(1, at % columns))
        lane, column = divmod(at, columns)
        wrapped[name] = Place(column, lane, 1, width)
        at += width
    return wrapped


def _lies_between(place: Place, start: Place, end: Place) -> bool:
    """Whether it blocks the level line from `start` to `end`."""
    lane = (start if start.lanes <= end.lanes else end).lane
    left, right = sorted((start.column, end.column))
    return left < place.column < right and place.lane <= lane < place.lane + place.lanes
