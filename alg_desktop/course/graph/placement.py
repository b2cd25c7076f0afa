"""Places numbered boxes and their links. The only user of graphlay.

It knows nothing of courses, so that the child process for a large map starts quickly.
"""

import hashlib
import json
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeAlias

from alg_desktop import files, paths
from alg_desktop.errors import InputError

CARD_WIDTH, CARD_HEIGHT = 176, 62
REFERENCE_WIDTH, REFERENCE_HEIGHT = 164, 38
QUICK_LAYOUT = 80  # concepts; more are laid out off the UI thread, and cached
_CACHE_VERSION = 2
_CACHED_LAYOUTS = 30
_OPTIONS = {
    "direction": "topbottom",
    "coords": {"branch_style": "symmetric"},
    "spacing": {"layer_gap": 34.0, "node_gap": 18.0, "dummy_gap": 16.0, "reroute_node_gap": 16.0},
}

Point: TypeAlias = tuple[float, float]
# How many cards and references, the links between them by number, and any positions.
Request: TypeAlias = tuple[int, int, list[tuple[int, int]], list[Point] | None]
Drawing: TypeAlias = tuple[list[Point], list[list[Point]]]  # centres, and the links' paths


def box_sizes(cards: int, references: int) -> list[tuple[int, int]]:
    return [(CARD_WIDTH, CARD_HEIGHT)] * cards + [(REFERENCE_WIDTH, REFERENCE_HEIGHT)] * references


def compute_cached(cache: Path, requests: list[Request], cancelled: Callable[[], bool]) -> Any:
    request = json.dumps(requests)
    key = json.dumps([_CACHE_VERSION, _OPTIONS, box_sizes(1, 1), request])
    file = cache / f"{hashlib.sha256(key.encode()).hexdigest()[:32]}.json"
    with suppress(OSError, ValueError):
        return json.loads(file.read_bytes())
    try:
        drawing = _in_child_process(request, cancelled)
    except OSError:
        return compute(requests)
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
    sizes = enumerate(box_sizes(cards, references))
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
