import itertools
import math

import pytest

from alg_desktop import paths
from alg_desktop.course.graph.chapters import chapters
from alg_desktop.course.graph.layout import lay_out
from alg_desktop.course.graph.placement import CARD_HEIGHT, CARD_WIDTH
from alg_desktop.course.graph.routes import ancestors, implied_edges, route
from alg_desktop.course.model import Concept, Course, Edge
from alg_desktop.course.readers import load_course
from alg_desktop.errors import InputError
from tests.bench.synthetic import write_course


@pytest.fixture(scope="module")
def course():
    return load_course(paths.builtin_course()).course


def assert_clear(layout):
    for a, b in itertools.combinations(layout.centres.values(), 2):
        assert abs(a[0] - b[0]) >= CARD_WIDTH or abs(a[1] - b[1]) >= CARD_HEIGHT
    for edge, path in layout.arrows:
        for (x1, y1), (x2, y2) in itertools.pairwise(path):
            for name, (x, y) in layout.centres.items():
                across = (
                    min(x1, x2) < x + CARD_WIDTH / 2 - 1 and max(x1, x2) > x - CARD_WIDTH / 2 + 1
                )
                down = (
                    min(y1, y2) < y + CARD_HEIGHT / 2 - 1 and max(y1, y2) > y - CARD_HEIGHT / 2 + 1
                )
                assert not (across and down), (edge, name)


@pytest.mark.slow
def test_prerequisites_stand_above_and_no_arrow_crosses_a_card(course):
    for shown in (route(course), course.concepts_by_id):
        layout = lay_out(course, shown)
        assert_clear(layout)
        assert all(path[0][1] < path[-1][1] for _, path in layout.arrows)


def test_each_card_is_in_its_chapter_and_each_arrow_joins_what_it_names(course):
    layout = lay_out(course, course.concepts_by_id)
    region_of = {each: region for region in layout.regions for each in region.chapter.concepts}

    def inside(point, region):
        left, top, width, height = region.box
        return left < point[0] < left + width and top < point[1] < top + height

    def touches(point, centre):
        return math.dist(point, centre) <= math.hypot(CARD_WIDTH, CARD_HEIGHT) / 2

    for concept in course.concepts:
        assert region_of[concept.id].chapter.title == concept.chapter
        assert inside(layout.centres[concept.id], region_of[concept.id])
    assert {edge for edge, _ in layout.arrows} == {e for e in course.edges if e.type == "prereq"}
    for edge, path in layout.arrows:
        (region,) = (each for each in layout.regions if all(inside(at, each) for at in path))
        here = {each: layout.centres[each] for each in region.chapter.concepts}
        here |= {r.concept: r.centre for r in layout.references if inside(r.centre, region)}
        assert touches(path[0], here[edge.start]) and touches(path[-1], here[edge.end])
    assert layout.centres["symbols"][1] < layout.centres["shapes"][1], "by way of Vectors"


def test_an_edge_is_implied_exactly_when_a_longer_way_exists(tmp_path):
    course = load_course(write_course(tmp_path, 120)).course
    expected = {
        (edge.start, edge.end)
        for edge in course.edges
        if any(edge.start in ancestors(course, other.start) for other in course.needs[edge.end])
    }
    assert 0 < len(expected) < len(course.edges)
    assert implied_edges(course, course.concepts_by_id) == expected


@pytest.mark.parametrize(
    ("names", "titles"),
    [
        (["", ""], []),
        (["A", "A "], []),
        (["", "B", "A", "B"], ["B", "A", "Other concepts"]),
        ([str(number) for number in range(101)], []),
    ],
)
def test_which_courses_have_chapters(names, titles):
    concepts = (Concept(id=str(n), title="", steps=(), chapter=c) for n, c in enumerate(names))
    course = Course(id="x", title="X", goal="0", concepts=tuple(concepts))
    assert [each.title for each in chapters(course)] == titles


def placed(**positions):
    concepts = tuple(Concept(id=n, title=n, steps=(), position=at) for n, at in positions.items())
    edges = (Edge(start="a", end="b"), Edge(start="a", end="c"))
    return lay_out(Course(id="x", title="X", goal="c", concepts=concepts, edges=edges), positions)


def test_an_authors_positions_are_kept_in_any_unit():
    layout = placed(a=(0, 0), b=(0.5, 0), c=(1, 0))
    assert layout.centres["a"][0] < layout.centres["b"][0] < layout.centres["c"][0]
    assert len({y for _, y in layout.centres.values()}) == 1
    assert_clear(layout)


def test_positions_that_coincide_give_way_to_layers():
    assert_clear(placed(a=(0, 0), b=(0, 0), c=(1, 0)))


def test_a_child_process_gives_the_same_layout_and_it_is_cached(course, tmp_path):
    shown = course.concepts_by_id
    with pytest.raises(InputError, match="cancelled"):
        lay_out(course, shown, tmp_path, cancelled=lambda: True)
    assert lay_out(course, shown, tmp_path) == lay_out(course, shown)
    assert lay_out(course, shown, tmp_path, cancelled=lambda: True) == lay_out(course, shown)
