"""Where the cards and arrows go."""

import itertools
from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

from alg_desktop.course.graph.chapters import Chapter, chapters
from alg_desktop.course.graph.placement import (
    CARD_HEIGHT,
    CARD_WIDTH,
    Drawing,
    Point,
    Request,
    box_sizes,
    compute,
    compute_cached,
)
from alg_desktop.course.graph.routes import implied_edges
from alg_desktop.course.model import Course, Edge

_HEADING, _PADDING, _LEAST_REGION = 56, 18, 520
_MAX_PLACED = 400

Implied: TypeAlias = frozenset[tuple[str, str]]  # the edges that others imply, as (start, end)


@dataclass(frozen=True)
class Region:
    chapter: Chapter
    box: tuple[float, float, float, float]  # left, top, width, height


@dataclass(frozen=True)
class Reference:
    """Stands in a chapter for a concept of another, so that no arrow has to cross the map."""

    concept: str
    centre: Point
    needed_by: tuple[str, ...]


@dataclass(frozen=True)
class MapLayout:
    centres: dict[str, Point]
    arrows: list[tuple[Edge, list[Point]]]
    implied: Implied
    regions: list[Region]
    references: list[Reference]


class _Diagram:
    """Some cards, then references to what they need from elsewhere, and the edges into them."""

    def __init__(
        self, course: Course, cards: Collection[str], shown: Collection[str], implied: Implied
    ) -> None:
        self.cards = sorted(cards)
        self.edges = [e for each in self.cards for e in course.needs[each] if e.start in shown]
        self.references = sorted({edge.start for edge in self.edges}.difference(cards))
        # A route may leave a chapter and return. Without its way out, its start would float free.
        always_shown = {e.start for e in self.edges if (e.start, e.end) not in implied}
        self.ways_out = [
            edge
            for each in self.references
            for edge in course.needs[each]
            if each in always_shown and edge.start in cards
        ]

    def request(self, positions: list[Point] | None) -> Request:
        index = {each: number for number, each in enumerate(self.cards + self.references)}
        links = [(index[edge.start], index[edge.end]) for edge in self.edges + self.ways_out]
        return len(self.cards), len(self.references), links, positions


def lay_out(
    course: Course,
    shown: Collection[str],
    cache: Path | None = None,
    cancelled: Callable[[], bool] = lambda: False,
) -> MapLayout:
    """Prerequisite layers, a chapter under a chapter; or else the course's own positions.

    With a `cache` folder, the work is done once, in a child process.
    """
    shown = set(shown)
    positions = _spread([course.concepts_by_id[each].position for each in sorted(shown)])
    parts = [] if positions else chapters(course, shown)
    groups: list[Collection[str]] = [each.concepts for each in parts] or [shown]
    implied = implied_edges(course, shown)
    diagrams = [_Diagram(course, cards, shown, implied) for cards in groups]
    requests = [each.request(positions) for each in diagrams]
    drawings = compute_cached(cache, requests, cancelled) if cache else compute(requests)

    layout = MapLayout({}, [], implied, [], [])
    extents = [_extent(each, drawing) for each, drawing in zip(diagrams, drawings, strict=True)]
    width = max(_LEAST_REGION, *(right - left + 2 * _PADDING for left, _, right, _ in extents))
    top = 0.0
    for number, (left, first, right, last) in enumerate(extents):
        shift = ((width - left - right) / 2, top + _HEADING - first)
        _place(layout, diagrams[number], drawings[number], shift)
        height = _HEADING + last - first + _PADDING
        if parts:
            layout.regions.append(Region(parts[number], (0, top, width, height)))
        top += height + _PADDING
    return layout


def _extent(diagram: _Diagram, drawing: Drawing) -> tuple[float, float, float, float]:
    """Left, top, right and bottom."""
    centres, routes = drawing
    points = [point for path in routes for point in path]
    sizes = box_sizes(len(diagram.cards), len(diagram.references))
    for (x, y), (width, height) in zip(centres, sizes, strict=True):
        points += [(x - width / 2, y - height / 2), (x + width / 2, y + height / 2)]
    xs, ys = zip(*points, strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def _place(layout: MapLayout, diagram: _Diagram, drawing: Drawing, shift: Point) -> None:
    def moved(points: list[Point]) -> list[Point]:
        return [(x + shift[0], y + shift[1]) for x, y in points]

    centres, count = moved(drawing[0]), len(diagram.cards)
    layout.centres.update(zip(diagram.cards, centres[:count], strict=True))
    layout.arrows.extend(zip(diagram.edges + diagram.ways_out, map(moved, drawing[1]), strict=True))
    for each, centre in zip(diagram.references, centres[count:], strict=True):
        needed_by = tuple(edge.end for edge in diagram.edges if edge.start == each)
        layout.references.append(Reference(each, centre, needed_by))


def _spread(positions: list[Point | None]) -> list[Point] | None:
    """An author's positions, in any unit, scaled until the closest cards just clear each other."""
    placed = [position for position in positions if position is not None]
    if not 1 < len(placed) == len(positions) <= _MAX_PLACED:
        return None
    closest = min(
        max(abs(a[0] - b[0]) / (CARD_WIDTH + 44), abs(a[1] - b[1]) / (CARD_HEIGHT + 44))
        for a, b in itertools.combinations(placed, 2)
    )
    reach = max(abs(coordinate) for position in placed for coordinate in position)
    if not reach < closest * 1e5:
        return None
    return [(x / closest, y / closest) for x, y in placed]
