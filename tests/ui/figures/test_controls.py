import subprocess
import sys

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel

from alg_desktop.interpret.links import LabLink
from alg_desktop.ui import theme
from alg_desktop.ui.plots.plane import Plane
from alg_desktop.ui.shell.style import apply_style
from tests.ui.figures.using import (
    LEFT_BUTTON,
    Key,
    click,
    drag,
    named,
    pick,
    pixels,
    said,
    settle,
    shown,
    slide,
    type_over,
)


def on_track(bars, row, column, share):
    number = bars.cell_rect(row, column)
    return QPoint(round(number.x() + share * number.width()), number.bottom() + 7)


def test_dragging_a_tip_snaps_it_and_moves_the_sum(show):
    panel = show("dot-product")
    plane = named(panel, "The vectors as arrows")
    drag(plane, 1, (-1.1, 2.1))
    assert named(panel, "b").values.tolist() == [[-1, 2]]
    assert "right angles" in said(panel)


def test_the_query_lies_on_top_of_a_key_in_the_same_place(show):
    plane = named(show("qkv"), "The query and the keys as arrows")
    QTest.mouseClick(plane, LEFT_BUTTON, pos=plane.view.to_screen((1, 1)).toPoint())
    assert plane.active.name == "Move the query"


def test_the_plane_holds_still_during_a_drag_and_then_makes_room(show):
    panel = show("dot-product", a=[1, 1], b=[9, 9])
    plane = named(panel, "The vectors as arrows")
    before = plane.view.up
    QTest.mousePress(plane, LEFT_BUTTON, pos=plane.view.to_screen((9, 9)).toPoint())
    QTest.mouseMove(plane, plane.view.to_screen((2, 2)).toPoint())
    assert plane.view.up == before
    QTest.mouseRelease(plane, LEFT_BUTTON)
    assert plane.view.up[1] < before[1]


def test_a_drag_round_the_circle_carries_on_into_the_second_lap(show):
    panel = show("sine-radians")
    circle = named(panel, "A point on the unit circle")
    for place in ((0, 1), (-1, 0), (0, -1), (1, 0), (0, 1)):
        drag(circle, 0, place)
    assert named(panel, "Angle in radians").value == pytest.approx(7.85, abs=0.06)


def test_dragging_a_weight_keeps_the_total_at_one(show):
    bars = named(show("weighted-average"), "The terms of the sum")
    QTest.mousePress(bars, LEFT_BUTTON, pos=on_track(bars, 0, 1, 0.25))
    QTest.mouseMove(bars, on_track(bars, 0, 1, 0.7))
    assert bars.shown.columns[1].values == pytest.approx([0.7, 0.2, 0.1])
    QTest.mouseMove(bars, QPoint(5000, 0))
    QTest.mouseRelease(bars, LEFT_BUTTON)
    assert bars.shown.columns[1].values.tolist() == [1, 0, 0]


def test_a_picked_cell_lights_its_row_and_column(show):
    panel = show("matrix-product")
    left, top, result = (named(panel, name) for name in ("X, 2 × 2", "W, 2 × 3", "X W, 2 × 3"))
    before = pixels(top)
    pick(result, 0, 2)
    assert left.lit.tolist() == [[True, True], [False, False]]
    assert top.lit.tolist() == [[False, False, True]] * 2
    place = top.cell_rect(0, 2).topLeft() + QPoint(8, 8)
    assert f"#{pixels(top)[place.y(), place.x()] & 0xFFFFFF:06X}" == theme.LIGHT.highlight
    assert before[place.y(), place.x()] != pixels(top)[place.y(), place.x()]


@pytest.mark.parametrize(("text", "value"), [("1,5", 1.5), ("-3/4", -0.75), ("sqrt(16)", 4)])
def test_cells_and_sliders_read_numbers_as_the_rest_of_the_app_does(show, text, value):
    panel = show("softmax-ordering")
    bars, shift = named(panel, "From scores to probabilities"), named(panel, "Add to all")
    type_over(bars, 2, 0, text)
    slide(shift, text)
    assert panel.view.state.inputs["scores"][2] == shift.value == value


@pytest.mark.slow
@pytest.mark.parametrize("text", ["abc", "1/0", "nan", "inf", "1e999", "5000", "2 +", "<b>"])
def test_an_unusable_entry_is_explained_and_changes_nothing(show, text):
    panel = show("softmax-ordering")
    bars, stretch = named(panel, "From scores to probabilities"), named(panel, "Multiply all by")
    type_over(bars, 1, 0, text)
    assert said(panel).endswith("The number is still 3.")
    slide(stretch, text)
    assert said(panel).endswith("The number is still 1.")
    assert panel.view.state.inputs["scores"].tolist() == [0, 3, -4, 1]
    assert (stretch.value, stretch.field.text()) == (1, "1")
    slide(stretch, 2)
    assert said(panel).startswith("From first to last")


def test_a_count_must_be_whole(show):
    panel = show("shapes")
    slide(named(panel, "Tokens, T"), "2.5")
    assert said(panel).startswith("Use a whole number from 1 to 6.")


def test_escape_puts_the_old_number_back(show):
    grid = named(show("matrix-product"), "X, 2 × 2")
    type_over(grid, 0, 1, 8, then=Key.Key_Escape)
    assert grid.values[0, 1] == 1
    assert grid.hasFocus()
    QTest.keyClick(grid, Key.Key_Up, Qt.KeyboardModifier.AltModifier)
    assert grid.values[0, 1] == 1.1


def test_tab_keeps_the_entry_and_goes_to_the_next_block(show):
    panel = show("dot-product")
    type_over(named(panel, "a"), 0, 1, 8, then=Key.Key_Tab)
    assert panel.view.state.inputs["a"].tolist() == [2, 8]
    assert named(panel, "b").hasFocus()


def test_a_tiny_probability_is_not_passed_off_as_zero(show):
    bars = named(show("softmax", scores=[0, 12]), "From scores to probabilities")
    assert "Share ≈0" in bars.accessibleDescription()
    assert "Share ≈1" in bars.accessibleDescription()


def test_typing_into_a_copy_changes_the_one_vector(show):
    panel = show("broadcasting")
    type_over(named(panel, "+ b, copied down"), 2, 1, 7)
    assert named(panel, "= X + b").values[:, 1].tolist() == [7, 10, 12]


def test_tab_goes_from_top_to_bottom_even_after_a_reset(show):
    panel = show("dot-product")
    click(panel, "Reset")
    next(each for each in shown(panel, QAbstractButton) if each.text() == "Reset").setFocus()
    names = []
    for _ in range(4):
        QTest.keyClick(QApplication.focusWidget(), Key.Key_Tab)
        focused = QApplication.focusWidget()
        names.append(
            focused.active.name if isinstance(focused, Plane) else focused.accessibleName()
        )
    assert names == ["Move a", "Move b", "a", "b"]


def test_a_screen_reader_is_given_the_numbers(show):
    bars = named(show("softmax"), "From scores to probabilities")
    assert "coffee: Score 1, Exponential 2.718, Share 0.259" in bars.accessibleDescription()
    assert "sat: 4, 5" in named(show("shapes"), "X, 3 × 2").accessibleDescription()


def test_a_figure_follows_the_theme_and_the_text_size(show, pane):
    panel = show("rotary-positions")
    chart = named(panel, "The query and key, before and after turning")
    grid = named(panel, "Dot products, by position")
    height = grid.height()
    try:
        apply_style(True, 2.0)
        settle()
        assert f"#{pixels(chart)[20, -20] & 0xFFFFFF:06X}" == theme.DARK.surface
        assert grid.height() == 2 * height
    finally:
        apply_style(False, 1.0)


def test_the_real_model_is_one_click_away(show, context, qtbot):
    with qtbot.waitSignal(context.lab_requested) as request:
        click(show("real-heads"), "Look inside a real model")
    assert request.args == [LabLink("heads", model="")]


def test_a_bad_figure_is_a_note_in_plain_text(show):
    note = shown(show("<img src=x>"), QLabel)[0]
    assert note.text().startswith("No figure is called <img src=x>.")
    assert note.textFormat() == Qt.TextFormat.PlainText


def test_purpose_made_figures_do_not_wait_for_the_plotting_library():
    check = "import sys, alg_desktop.ui.figures; sys.exit('pyqtgraph' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0
