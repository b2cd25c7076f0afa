from itertools import pairwise

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton

from alg_desktop.course.graph.layout import lay_out
from alg_desktop.tutor import ConceptState
from alg_desktop.ui import theme
from alg_desktop.ui.screens.map.canvas import MapCanvas
from alg_desktop.ui.screens.map.outline import Outline
from tests.bench.synthetic import write_course
from tests.e2e.tours.map_tour import click_card


def card_colour(app, concept_id):
    canvas = app.find(MapCanvas)
    inside = canvas.card_area(concept_id).bottomRight().toPoint() - QPoint(9, 6)
    return canvas.viewport().grab().toImage().pixelColor(inside)


@pytest.mark.slow
def test_a_new_learner_sees_where_to_start_at_a_readable_zoom(app):
    app.click("My route")
    canvas = app.find(MapCanvas)
    assert "Welcome" in app.text()
    assert canvas.selected == "what-a-model-does"
    assert canvas.zoom > 0.8
    assert canvas.viewport().rect().contains(canvas.card_area("what-a-model-does").toRect())
    assert card_colour(app, "what-a-model-does") == QColor(theme.LIGHT.accent_soft)
    app.click("Start the lesson")
    assert "Step 1 of" in app.text()


@pytest.mark.slow
def test_selecting_shows_needs_and_unlocks_and_keeps_the_goal(app):
    click_card(app, "dot-product")
    needs, unlocks = app.text().partition("\nNeeds\n")[2].split("\nUnlocks\n")
    course = app.context.course
    for edge in course.needs["dot-product"]:
        assert course.concepts_by_id[edge.start].title in needs
    assert "Matrix-vector product" in unlocks and "Matrix-vector product" not in needs
    assert app.context.tutor.goal == "self-attention"


@pytest.mark.slow
def test_making_a_goal_shortens_the_route(app):
    app.click("My route")
    click_card(app, "dot-product")
    app.click("Make this my goal")
    cards = set(app.find(MapCanvas).drawing.cards)
    assert cards == {"what-a-model-does", "symbols", "vectors", "vector-norm", "dot-product"}
    assert "0 of 5 concepts done on your route to Dot product" in app.text()


@pytest.mark.slow
def test_knowing_a_concept_readies_the_next_and_can_be_undone(app):
    app.click("My route")
    assert card_colour(app, "symbols") == QColor(theme.LIGHT.surface)
    place = app.find(QAbstractButton, "I know this").geometry()
    app.click("I know this")
    assert app.find(QAbstractButton, "Relearn this").geometry().contains(place.center())
    assert card_colour(app, "symbols") == QColor(theme.LIGHT.accent_soft)
    assert "what-a-model-does" not in app.context.tutor.route()
    app.click("Relearn this")
    assert app.context.tutor.state("symbols") is ConceptState.NOT_READY


@pytest.mark.slow
def test_arrow_keys_move_between_layers_and_enter_opens(app):
    app.click("My route")
    canvas = app.find(MapCanvas)
    top = canvas.drawing.cards["what-a-model-does"].y()
    app.press("Down")
    chosen = canvas.selected
    assert canvas.drawing.cards[chosen].y() > top
    app.press("Return")
    assert app.screen_title == "Lesson"
    assert app.context.course.concepts_by_id[chosen].title in app.text().splitlines()
    assert "This builds on “" in app.text()


@pytest.mark.slow
def test_a_double_click_in_the_outline_opens_the_lesson_once(app):
    app.click("My route")
    app.click("Outline")
    app.window.resize(1100, 700)
    app.settle()
    opened = []
    app.context.lesson_requested.connect(lambda concept, _step: opened.append(concept))
    outline = app.find(Outline)
    place = outline.visualRect(outline.model().index(0, 0)).center()
    QTest.mouseClick(outline.viewport(), Qt.MouseButton.LeftButton, pos=place)
    QTest.mouseDClick(outline.viewport(), Qt.MouseButton.LeftButton, pos=place)
    assert opened == ["what-a-model-does"]


def test_a_course_without_chapters_pans_zooms_and_fits(launch, tmp_path):
    app = launch(write_course(tmp_path / "course", 30))
    app.click("Everything")
    assert not app.find_all(QAbstractButton, "Chapter")
    canvas = app.find(MapCanvas)
    for _ in range(3):
        app.click("Zoom in")
    canvas.verticalScrollBar().setValue(0)
    before = canvas.card_area("c0010")
    QTest.mousePress(canvas.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(300, 400))
    QTest.mouseMove(canvas.viewport(), QPoint(300, 250))
    QTest.mouseRelease(canvas.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(300, 250))
    assert canvas.card_area("c0010").y() == before.y() - 150
    assert canvas.selected == "c0000"
    app.click("Zoom in")
    assert canvas.card_area("c0010").width() > before.width()
    app.click("Fit the whole map")
    view = canvas.viewport().rect()
    assert all(view.contains(canvas.card_area(each).toRect()) for each in canvas.drawing.cards)


@pytest.mark.slow
def test_search_finds_titles_first_then_lesson_text_off_the_route_too(app):
    app.press("Ctrl+F")
    QTest.keyClicks(app.window.focusWidget(), "rotary")
    assert app.find(Outline).ids[0] == "rotary-positions"
    app.press("Return")
    assert app.find(MapCanvas).selected == "rotary-positions"
    assert "rotary-positions" in app.find(MapCanvas).drawing.cards
    app.type_into("Search concepts", "muddy")
    assert "qkv" in app.find(Outline).ids
    app.type_into("Search concepts", "<b>zzz")
    assert "No matches" in app.text()


@pytest.mark.slow
def test_the_outline_says_in_words_what_the_picture_shows(app):
    app.click("My route")
    app.click("Outline")
    model = app.find(Outline).model()
    rows = [[model.index(r, c).data() for c in range(3)] for r in range(model.rowCount())]
    assert rows[0][:2] == ["What a model does", "Ready · Start here"]
    assert rows[-1][:2] == ["Self-attention", "Not yet ready · Goal · Destination"]
    assert len(rows) == len(app.context.tutor.route())


@pytest.mark.slow
def test_the_main_button_stays_put_whatever_is_selected(app):
    def place():
        (main,) = (b for b in app.find_all(QAbstractButton) if b.property("kind") == "primary")
        return main.mapTo(app.window, QPoint()), main.size()

    first, seen = place(), set()
    for concept_id in ("what-a-model-does", "self-attention", "kv-cache"):
        app.context.map_requested.emit(concept_id)
        app.settle()
        assert place() == first
        seen.add(app.find(QAbstractButton, "Practise").mapTo(app.window, QPoint()).y())
        app.click("I know this")
        assert place() == first
    assert len(seen) > 1, "the links above it did take different numbers of lines"


@pytest.mark.slow
def test_undo_puts_back_exactly_what_was_there(app):
    tutor = app.context.tutor
    app.click("I know this")
    app.click("Undo")
    assert tutor.state("what-a-model-does") is ConceptState.READY
    assert not app.find_all(QAbstractButton, "Undo")
    tutor.credit(["what-a-model-does"])
    app.context.progress_changed.emit()
    app.click("Relearn this")
    app.press("Ctrl+Z")
    assert tutor.record("what-a-model-does").known_by == "placement"
    app.click("Make this my goal")
    app.click("Undo")
    assert tutor.goal == "self-attention"


@pytest.mark.slow
@pytest.mark.parametrize("scope", ["My route", "Everything"])
def test_the_outline_keeps_the_selection(app, scope):
    app.click(scope)
    click_card(app, "attention-matrix")
    app.click("Outline")
    for _ in range(2):
        outline = app.find(Outline)
        assert outline.currentIndex().data() == "The attention matrix"
        assert outline.viewport().rect().contains(outline.visualRect(outline.currentIndex()))
        app.click("I know this" if "I know this" in app.text() else "Picture")
    assert app.find(MapCanvas).selected == "attention-matrix"


@pytest.mark.slow
def test_an_implied_arrow_shows_only_while_one_of_its_ends_is_selected(app):
    def is_inked():
        canvas = app.find(MapCanvas)
        layout = lay_out(app.context.course, app.context.course.concepts_by_id)
        path = next(p for e, p in layout.arrows if (e.start, e.end) == ("vectors", "dot-product"))
        start, end = max(pairwise(path), key=lambda leg: abs(leg[0][1] - leg[1][1]))
        middle = QPointF(start[0], (start[1] + end[1]) / 2) - QPointF(*layout.centres["vectors"])
        at = (canvas.card_area("vectors").center() + middle * canvas.zoom).toPoint()
        image = canvas.viewport().grab().toImage()
        return any(
            image.pixelColor(at + QPoint(0, dy)) != QColor(theme.LIGHT.sunken) for dy in range(8)
        )

    click_card(app, "vector-norm")
    assert not is_inked()
    click_card(app, "dot-product")
    assert is_inked()
