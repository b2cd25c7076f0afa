"""The map under keys, wheel and fingers."""

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QHelpEvent, QNativeGestureEvent, QPointingDevice, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QToolTip

from alg_desktop.ui.screens.map.canvas import MapCanvas
from alg_desktop.ui.screens.map.outline import Outline
from alg_desktop.ui.screens.map.overview import Overview
from tests.e2e.test_map_chapters import plate_of
from tests.e2e.tours.map_tour import click_card


def turn_wheel(view, at, notches, keys=Qt.KeyboardModifier.NoModifier):
    turn = QPoint(), QPoint(0, 120 * notches), Qt.MouseButton.NoButton, keys
    phase = Qt.ScrollPhase.NoScrollPhase
    QApplication.sendEvent(view, QWheelEvent(at, view.mapToGlobal(at), *turn, phase, False))


def pinch(view, at, spread):
    kind, device = Qt.NativeGestureType.ZoomNativeGesture, QPointingDevice.primaryPointingDevice()
    event = QNativeGestureEvent(kind, device, 2, at, at, view.mapToGlobal(at), spread, QPointF())
    QApplication.sendEvent(view, event)


@pytest.mark.slow
@pytest.mark.parametrize("before", [(), ("Right",)], ids=["main button", "chapter"])
def test_plus_minus_and_zero_go_from_chapters_to_cards_and_back(app, before):
    for key in (*before, "+"):
        app.press(key)
    canvas = app.find(MapCanvas)
    zoom = canvas.zoom
    app.press("+")
    assert canvas.zoom > zoom
    app.press("-")
    assert canvas.zoom == pytest.approx(zoom)
    app.press("0")
    assert app.window.focusWidget() is plate_of(app, canvas.selected)


def test_the_wheel_scrolls_and_with_ctrl_or_a_pinch_zooms_about_the_pointer(app):
    click_card(app, "qkv")
    canvas = app.find(MapCanvas)
    before = canvas.card_area("qkv")
    turn_wheel(canvas.viewport(), before.center(), -1)
    scrolled = canvas.card_area("qkv")
    assert scrolled.y() < before.y() and scrolled.width() == pytest.approx(before.width())
    turn_wheel(canvas.viewport(), scrolled.center(), 1, Qt.KeyboardModifier.ControlModifier)
    pinch(canvas.viewport(), scrolled.center(), 0.2)
    zoomed = canvas.card_area("qkv")
    assert zoomed.width() == pytest.approx(before.width() * 1.25 * 1.2)
    assert (zoomed.center() - scrolled.center()).manhattanLength() < 4


def test_a_wide_enough_pinch_opens_the_chapter_under_it(app):
    plate, view = plate_of(app, "kv-cache"), app.find(Overview).viewport()
    at = plate.mapTo(view, QPointF(plate.rect().center()))
    pinch(view, at, 0.1)
    assert plate.isVisible()
    pinch(view, at, 0.1)
    assert app.find(MapCanvas).selected in plate.chapter.concepts


@pytest.mark.slow
def test_a_double_click_opens_a_lesson_only_from_the_card_that_was_first_clicked(app):
    click_card(app, "qkv")
    canvas = app.find(MapCanvas)
    for concept_id, screen in (("scaling", "Map"), ("qkv", "Lesson")):
        at = canvas.card_area(concept_id).center().toPoint()
        QTest.mouseDClick(canvas.viewport(), Qt.MouseButton.LeftButton, pos=at)
        assert app.screen_title == screen
    assert app.context.tutor.last_concept == "qkv"


def test_a_dot_names_its_concept_in_a_tool_tip(app):
    plate = plate_of(app, "temperature")
    plate.grab()
    at = plate.dots["temperature"].toPoint()
    QApplication.sendEvent(plate, QHelpEvent(QHelpEvent.Type.ToolTip, at, plate.mapToGlobal(at)))
    assert "Temperature" in QToolTip.text()
    QToolTip.hideText()


@pytest.mark.slow
def test_the_keyboard_goes_through_search_results_and_the_outline(app):
    app.type_into("Search concepts", "softmax")
    second = app.find(Outline).ids[1]
    for key in ("Down", "Down", "Esc"):
        app.press(key)
    assert app.find(Overview) and plate_of(app, second).isChecked()
    app.click("Outline")
    for key in ("Home", "Return", "Return"):  # A chapter's row leads to its first concept.
        app.press(key)
    assert (app.screen_title, app.context.tutor.last_concept) == ("Lesson", "what-a-model-does")


@pytest.mark.slow
def test_my_route_leaves_a_selection_that_is_off_it(app):
    click_card(app, "kv-cache")
    app.click("My route")
    assert app.find(QAbstractButton, "My route").isChecked()
    assert app.find(MapCanvas).selected == app.context.tutor.next_concept()
