"""Crowded plots, which zoom and pan in a pyqtgraph view."""

from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QColor, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from alg_desktop.ui import theme
from alg_desktop.ui.plots.bars import Bars
from alg_desktop.ui.plots.curve import Curve, Series
from alg_desktop.ui.plots.heatmap import Heatmap
from alg_desktop.ui.plots.saving import save_picture

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def opened(qtbot):
    def show(plot):
        qtbot.addWidget(plot)
        plot.resize(520, 420)
        plot.show()
        qtbot.waitExposed(plot)
        return plot

    return show


def place_of(plot, x, y):
    """In the zoom view's own pixels."""
    plot.grab()  # pyqtgraph lays itself out as it paints.
    return plot.zoom_view.box.mapViewToScene(QPointF(x, y)).toPoint()


def colour_at(plot, x, y):
    at = place_of(plot, x, y)
    return plot.zoom_view.grab().toImage().pixelColor(at)


def one_weight(row, column):
    weights = np.zeros((1024, 1024))
    weights[row, column] = 1
    return weights


def test_a_heatmap_zooms_to_its_selection_follows_edits_and_comes_back(opened, tmp_path):
    plot = opened(Heatmap("Weights", weights=True))
    plot.set_values(one_weight(700, 20), 1.0)
    plot.set_selected((700, 21))
    whole = plot.grab().toImage()
    QTest.keyClicks(plot, "+" * 7)
    pale, deep = (QColor(theme.colours().sequential[end]) for end in (0, -1))
    assert (colour_at(plot, 20.15, 700.15), colour_at(plot, 21.15, 699.15)) == (deep, pale)
    save_picture(tmp_path / "zoomed.svg", plot)
    assert "1.000" in (tmp_path / "zoomed.svg").read_text("utf-8")
    plot.set_values(one_weight(699, 21), 1.0)
    assert (colour_at(plot, 20.15, 700.15), colour_at(plot, 21.15, 699.15)) == (pale, deep)
    plot.set_values(one_weight(700, 20), 1.0)
    QTest.keyClicks(plot, "0")
    assert not plot.in_zoom_view and plot.grab().toImage() == whole


def test_a_zoomed_heatmap_is_clicked_dragged_and_walked(opened, qtbot):
    plot = opened(Heatmap("Scores"))
    plot.set_values(np.random.default_rng(0).normal(size=(200, 300)))
    plot.set_selected((50, 100))
    plot.zoom(16)
    view, box = plot.zoom_view.viewport(), plot.zoom_view.box
    with qtbot.waitSignal(plot.activated) as click:
        QTest.mouseClick(view, LEFT, pos=place_of(plot, 102.5, 51.5))
    assert click.args == [51, 102]
    left, start = box.viewRect().left(), place_of(plot, 102.5, 51.5)
    QTest.mousePress(view, LEFT, pos=start)
    for step in (30, 60):
        QTest.mouseMove(view, start + QPoint(step, 0), delay=20)
    QTest.mouseRelease(view, LEFT, pos=start + QPoint(60, 0))
    assert box.viewRect().left() < left - 1 and plot.cell == (51, 102)
    for _ in range(5):
        QTest.keyClick(plot, Qt.Key.Key_Down, Qt.KeyboardModifier.ShiftModifier)
    assert box.viewRect().contains(QPointF(102.5, 101.5))


def test_the_hand_over_to_the_zoom_view_moves_no_cell_and_changes_no_colour(opened):
    plot = opened(Heatmap("Weights", weights=True))
    plot.set_labels(*[[f"token {n}" for n in range(1024)]] * 2)
    plot.set_values(np.random.default_rng(0).dirichlet([0.3] * 1024, 1024))
    plot.grab()
    before = plot.limit, plot.cell_rect(700, 20), plot.data_area
    plot.always_in_zoom_view = True
    plot.zoom(0)
    assert (plot.limit, plot.cell_rect(700, 20), plot.zoom_view.geometry()) == before
    plot.set_selected((700, 20))
    plot.zoom(100)
    middle = place_of(plot, 20.5, 700.5) + plot.zoom_view.pos()
    assert (plot.cell_rect(700, 20).center() - middle).manhattanLength() <= 3


def test_a_lone_weight_shows_even_when_cells_share_a_pixel(opened):
    plot = opened(Heatmap(weights=True))
    plot.set_values(one_weight(701, 23), 1.0)
    plot.always_in_zoom_view = True
    plot.zoom(0)
    at, picture = place_of(plot, 23.5, 701.5), plot.zoom_view.grab().toImage()
    near = {picture.pixelColor(at + QPoint(x - 2, y - 2)).name() for x, y in np.ndindex(5, 5)}
    assert theme.colours().sequential[-1].lower() in near


def test_a_plot_that_fits_does_not_zoom(opened):
    plot = opened(Heatmap())
    plot.set_values(np.eye(3))
    plot.grab()
    QTest.keyClicks(plot, "+")
    assert plot.zoom_view is None


def test_many_bars_zoom_and_can_be_picked(opened, qtbot):
    plot, values = opened(Bars()), np.full(1024, 0.0005)
    values[600] = 0.4
    plot.set_values(values)
    plot.set_selected((602, 0))
    plot.zoom(100)
    accent = QColor(theme.colours().accent)
    assert colour_at(plot, 600.5, 0.35) == accent != colour_at(plot, 600.5, 0.5)
    assert colour_at(plot, 601.5, 0.2) != accent
    with qtbot.waitSignal(plot.selected) as click:
        QTest.mouseClick(plot.zoom_view.viewport(), LEFT, pos=place_of(plot, 600.5, 0.2))
    assert click.args == [600, 0]


def test_signed_bars_run_either_way_from_zero(opened):
    plot = opened(Bars())
    plot.set_values(np.array([2.0, -2.0]), ("up", "down"), reach=(-4, 4))
    picture, accent = plot.grab().toImage(), QColor(theme.colours().accent)
    up, down = (
        [x for x in range(plot.width()) if picture.pixelColor(x, track.center().y()) == accent]
        for track in map(plot.cell_rect, (0, 1))
    )
    assert max(down) < min(up) and len(up) == pytest.approx(len(down), abs=2) and len(up) > 50


def test_a_curve_draws_series_at_their_own_steps_and_a_level(opened):
    plot, colours = opened(Curve("Loss")), theme.colours()
    plot.set_series(
        Series("training", [4.0] * 30 + [np.nan, np.inf]),
        Series("held out", [3.0, 3.0], "good", steps=[0, 60]),
        Series("bigram", [2.5], "muted", is_level=True),
    )

    def has_line(x, y, colour):  # Its edges are smoothed, so the colour is only near.
        found, wanted = colour_at(plot, x, y).getRgb(), QColor(colour).getRgb()
        return found == pytest.approx(wanted, abs=70)

    assert has_line(20, 4, colours.accent) and has_line(55, 3, colours.good)
    assert not has_line(55, 4, colours.accent)
    numbers = plot.numbers()
    assert numbers.rows[-1] == "step 60"
    assert [numbers.text(-1, column) for column in range(3)] == ["", "3.0000", "2.5000"]
    plot.set_series(Series("training", [4.0, 3.0]))
    assert not has_line(45, 3, colours.good)


def written(plot, tmp_path):
    save_picture(tmp_path / "plot.svg", plot)
    return [each.text for each in ElementTree.parse(tmp_path / "plot.svg").iterfind(".//{*}text")]


def test_zoomed_bars_say_masked_and_another_list_starts_from_the_whole(opened, tmp_path):
    plot, allowed = opened(Bars()), np.arange(1024) <= 600
    plot.set_values(allowed / 601, allowed=allowed)
    plot.set_selected((600, 0))
    plot.zoom(200)
    texts = written(plot, tmp_path)
    assert (texts.count("0.0017"), texts.count("masked")) == (3, 2)
    assert [plot.numbers().text(row, 0) for row in (600, 601)] == ["0.0017", "masked"]
    plot.set_values(np.full(4, 0.25))
    assert not plot.in_zoom_view


def test_a_table_opens_at_the_selection_and_leaves_it_alone(opened):
    plot = opened(Heatmap())
    plot.set_values(one_weight(700, 20))
    plot.set_selected((700, 20))
    plot.setFocus()
    QTest.keyClicks(plot, "t")
    twin = plot.twin
    assert twin.viewport().rect().intersects(twin.visualRect(twin.currentIndex()))
    QTest.keyClick(twin, Qt.Key.Key_Right)
    assert plot.cell == (700, 21)


def test_the_control_key_makes_the_wheel_zoom_round_the_pointer(opened):
    def turn(modifiers):
        at, turned = QPointF(plot.cell_rect(200, 800).center()), QPoint(0, 720)
        rest = Qt.MouseButton.NoButton, modifiers, Qt.ScrollPhase.NoScrollPhase, False
        QApplication.sendEvent(plot, QWheelEvent(at, at, QPoint(), turned, *rest))

    plot = opened(Heatmap())
    plot.set_values(one_weight(700, 20))
    turn(Qt.KeyboardModifier.NoModifier)
    assert not plot.in_zoom_view
    turn(Qt.KeyboardModifier.ControlModifier)
    seen = plot.zoom_view.box.viewRect()
    assert seen.width() == pytest.approx(128) and seen.contains(800, 200)


def test_the_last_column_number_clears_the_one_before(opened, tmp_path):
    plot = opened(Heatmap())
    plot.set_values(np.zeros((3, 1024)))
    plot.resize(560, 200)
    assert "1024" in (texts := written(plot, tmp_path)) and "960" not in texts


def test_a_number_is_never_cut_short_and_a_change_has_no_infinity(opened, tmp_path):
    plot = opened(Heatmap(largest_cell=(28, 30)))
    plot.set_values(np.array([[-7e199, 7e19, -np.inf]]))
    assert written(plot, tmp_path)[-3:] == ["…", "7e19", "−∞"]
    plot.is_change = True
    plot.rearrange()
    assert (written(plot, tmp_path)[-1], plot.numbers().text(0, 2)) == ("–", "masked")
