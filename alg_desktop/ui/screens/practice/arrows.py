"""The query and the keys as arrows, with no number anywhere."""

import math
from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF, QSize, Signal

from alg_desktop.figures.charts import Arrow, Chart, Handle, Line, Point, arc
from alg_desktop.numbers.labelled import Numbers
from alg_desktop.practice.arrows_in_words import arrow_in_words
from alg_desktop.ui.plots.plane import Plane
from alg_desktop.ui.theme import px

_NAME = "The query and the keys, drawn as arrows"
_REACH = 2.75  # from the origin to the nearest edge, in the vectors' own units
_WINDOW = ((-_REACH, _REACH), (-_REACH, _REACH))


class Arrows(Plane):
    dragged = Signal(float, float)  # where the query's tip was put, to the nearest half
    grab_distance = 10_000  # A click anywhere puts the tip there.

    def __init__(self, query: Point, keys: Sequence[Point], height: int) -> None:
        super().__init__(Chart(_NAME, _WINDOW, height, grows=False))
        self._keys, self._draggable = keys, False
        self.set_query(query)

    def set_query(self, query: Point) -> None:
        self.query = query
        # A long query is drawn to the edge, since it is the direction that picks the winner.
        tip = np.multiply(query, 2.3 / max(2.3, *map(abs, query)))
        chart = Chart(_NAME, _WINDOW, square=True, bare=True)
        chart.add(*(arc((0, 0), radius, math.tau, "line", 1) for radius in (1, 2)))
        chart.add(*(Line([-end, end], "line", width=1) for end in _REACH * np.eye(2)))
        chart.add(Arrow(tip, "query", "query", width=3.2))
        chart.add(
            *(Arrow(key, "key", f"key {n}", width=1.8) for n, key in enumerate(self._keys, 1))
        )
        if self._draggable:
            chart.add(Handle("Move the query", tip, self._put_query, "query"))
        self.show_chart(chart)
        self.describe()

    def set_draggable(self, draggable: bool) -> None:
        self._draggable = draggable
        self.set_query(self.query)

    def numbers(self) -> Numbers:
        """What a sighted learner sees of the arrows, and no more."""
        keys = (arrow_in_words(f"Key {n}", *key) for n, key in enumerate(self._keys, 1))
        rows = [arrow_in_words("The query", *self.query), *keys]
        return Numbers(np.zeros((len(rows), 0)), rows)

    def sizeHint(self) -> QSize:
        return QSize(px(280), min(super().sizeHint().height(), 380))

    def minimumSizeHint(self) -> QSize:
        return QSize(px(60), self.sizeHint().height())

    def pressed_at(self, place: QPointF) -> None:
        super().pressed_at(place)
        self.drag_to(place)

    def _put_query(self, to: Point) -> None:
        self.dragged.emit(round(2 * to[0]) / 2, round(2 * to[1]) / 2)
