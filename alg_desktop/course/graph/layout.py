"""Where the cards and arrows go. The only user of graphlay."""

import hashlib
import itertools
import json
import time
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

from alg_desktop import files, paths
from alg_desktop.course.graph.chapters import Chapter, chapters
from alg_desktop.course.graph.routes import implied_edges
from alg_desktop.course.model import Course, Edge
from alg_desktop.errors import InputError

CARD_WIDTH, CARD_HEIGHT = 176, 62
REFERENCE_WIDTH, REFERENCE_HEIGHT = 164, 38
QUICK_LAYOUT = 80  # concepts; more are laid out off the UI thread, and cached
_HEADING, _PADDING, _LEAST_REGION = 56, 18, 520
_CACHE_VERSION = 2
_CACHED_LAYOUTS = 30
_MAX_PLACED = 400
_OPTIONS = {
    "direction": "topbottom",
    "coords": {"branch_style": "symmetric"},
    "spacing": {"layer_gap": 34.0, "node_gap": 18.0, "dummy_gap": 16.0, "reroute_node_gap": 16.0},
}

Point: TypeAlias = tuple[float, float]
Implied: TypeAlias = frozenset[tuple[str, str]]  # the edges that others imply, as (start, end)
# How many cards and references, the links between them by number, and any positions.
Request: TypeAlias = tuple[int, int, list[tuple[int, int]], list[Point] | None]
Drawing: TypeAlias = tuple[list[Point], list[list[Point]]]  # centres, and the links' paths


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
    drawings = _cached(cache, json.dumps(requests), cancelled) if cache else compute(requests)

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
    sizes = _sizes(len(diagram.cards), len(diagram.references))
    for (x, y), (width, height) in zip(centres, sizes, strict=True):
        points += [(x - width / 2, y - height / 2), (x + width / 2, y + height / 2)]
    xs, ys = zip(*points, strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def _sizes(cards: int, references: int) -> list[tuple[int, int]]:
    return [(CARD_WIDTH, CARD_HEIGHT)] * cards + [(REFERENCE_WIDTH, REFERENCE_HEIGHT)] * references


def _place(layout: MapLayout, diagram: _Diagram, drawing: Drawing, shift: Point) -> None:
    def moved(points: list[Point]) -> list[Point]:
        return [(x + shift[0], y + shift[1]) for x, y in points]

    centres, count = moved(drawing[0]), len(diagram.cards)
    layout.centres.update(zip(diagram.cards, centres[:count], strict=True))
    layout.arrows.extend(zip(diagram.edges + diagram.ways_out, map(moved, drawing[1]), strict=True))
    for each, centre in zip(diagram.references, centres[count:], strict=True):
        needed_by = tuple(edge.end for edge in diagram.edges if edge.start == each)
        layout.references.append(Reference(each, centre, needed_by))


def _cached(cache: Path, request: str, cancelled: Callable[[], bool]) -> Any:
    key = json.dumps([_CACHE_VERSION, _OPTIONS, _sizes(1, 1), request])
    file = cache / f"{hashlib.sha256(key.encode()).hexdigest()[:32]}.json"
    with suppress(OSError, ValueError):
        return json.loads(file.read_bytes())
    try:
        drawing = _in_child_process(request, cancelled)
    except OSError:
        return compute(json.loads(request))
    with suppress(OSError, InputError):  # The layout still works without a cache.
        cache.mkdir(parents=True, exist_ok=True)
        for old in sorted(cache.iterdir(), key=lambda f: f.stat().st_mtime)[:-_CACHED_LAYOUTS]:
            old.unlink()
        files.write_atomically(file, drawing)
    return json.loads(drawing)


def _in_child_process(request: str, cancelled: Callable[[], bool]) -> bytes:
    """graphlay holds the interpreter's lock, so a thread would still freeze the window."""
    import subprocess
    import tempfile

    with tempfile.TemporaryDirectory() as folder:
        exchange = Path(folder) / "layout.json"
        exchange.write_text(request)
        command = [*paths.own_command(), "--lay-out", str(exchange)]
        no_console = getattr(subprocess, "CREATE_NO_WINDOW", 0)
        with subprocess.Popen(command, stdin=subprocess.DEVNULL, creationflags=no_console) as child:
            while child.poll() is None:
                if cancelled():
                    child.kill()
                    raise InputError("The layout was cancelled.")
                time.sleep(0.01)
        if child.returncode:
            raise OSError(f"the layout process ended with status {child.returncode}")
        return exchange.read_bytes()


def compute(requests: list[Request]) -> list[Drawing]:
    effort = "balanced" if sum(cards for cards, *_ in requests) <= QUICK_LAYOUT else "fast"
    return [_draw(each, effort) for each in requests]


def _draw(request: Request, effort: str) -> Drawing:
    import graphlay

    cards, references, links, positions = request
    sizes = enumerate(_sizes(cards, references))
    nodes = [{"key": str(n), "size": {"width": w, "height": h}} for n, (w, h) in sizes]
    edges = [{"source": start, "target": end} for start, end in links]
    drawing = None
    if positions:
        pairs = zip(nodes, positions, strict=True)
        placed = [node | {"position": {"x": x, "y": y}} for node, (x, y) in pairs]
        drawing = graphlay.reroute({"nodes": placed, "edges": edges}, options=_OPTIONS)
    if drawing is None or drawing.metrics()["node_edge_hits"]:
        options = _OPTIONS | {"effort": effort}
        drawing = graphlay.layout({"nodes": nodes, "edges": edges}, options=options)
    return (
        [(node["center"]["x"], node["center"]["y"]) for node in drawing.nodes],
        [[(point["x"], point["y"]) for point in edge["points"]] for edge in drawing.edges],
    )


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
