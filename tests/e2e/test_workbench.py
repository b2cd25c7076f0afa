"""The five views, worked with mouse and keys in the real window."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PySide6.QtCore import QPoint, QRect, QSize, Qt, QTimer
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QComboBox, QPlainTextEdit, QSlider

from alg_desktop.attention import Scene, attend
from alg_desktop.scenes.arithmetic import explain
from alg_desktop.scenes.presets import opening_scene, presets
from alg_desktop.scenes.stages import Cell, Stages, is_one_query
from alg_desktop.ui import theme
from alg_desktop.ui.plots.bars import Bars
from alg_desktop.ui.plots.heatmap import Heatmap
from alg_desktop.ui.plots.lettering import lay_out
from alg_desktop.ui.plots.matrix_editor import MatrixEditor
from alg_desktop.ui.plots.plane import Plane
from alg_desktop.ui.plots.plot import Plot
from alg_desktop.ui.plots.token_lines import TokenLines
from alg_desktop.ui.screens.workbench.embedded import EmbeddedWorkbench
from alg_desktop.ui.screens.workbench.views.base import View
from tests.attention.scenes import random_scene
from tests.e2e import workbench_moves as moves
from tests.e2e.workbench_helpers import entries, on_screen, open_scene, saved_scene

VIEWS_OF_SEQUENCE = ("Self-attention", "Heads", "Backward")
DIRECT = Qt.FindChildOption.FindDirectChildrenOnly
TABLE = "From scores to weights"


def bar_share(bars, index):
    """How much of its track a bar fills, in painted pixels."""
    track, picture = bars.cell_rect(index), bars.grab().toImage()
    row = [picture.pixelColor(x, track.center().y()) for x in range(track.left(), track.right())]
    return row.count(QColor(theme.colours().accent)) / (track.width() - 48)


def test_it_opens_on_one_query_and_follows_typing(bench):
    assert_allclose(
        bench.find(Heatmap, TABLE).values[:, -1], [0.6090, 0.0730, 0.3003, 0.0177], atol=5e-5
    )
    assert_allclose(bench.find(Heatmap, "Output").values, [[1.1740, 0.7643]], atol=5e-5)
    bars = bench.find(Bars)
    assert bar_share(bars, 0) == pytest.approx(0.609, abs=0.03)
    moves.type_in_cell(bench, "Query", 0, 1, "1,5")
    bench.expect("Key 3 wins")
    assert entries(bench, "Query").tolist() == [[2, 1.5]]
    assert bar_share(bars, 2) == pytest.approx(bars.values[2], abs=0.03)
    bench.type_into(bench.find(MatrixEditor, "Query").field, "0")
    bench.expect("A tie: key 1 and key 3")


def test_a_fast_drag_computes_once_and_undoes_in_one_step(bench):
    plane, view = bench.find(Plane, "The query among"), bench.find(View, "One query")
    redraws = view.redraws
    moves.drag(bench, plane, (2, -1), (-1.5, 0.5), moves=50)
    assert view.redraws == redraws + 1
    assert entries(bench, "Query").tolist() == [[-1.5, 0.5]]
    shaft = plane.view.to_screen((-0.75, 0.25)).toPoint()
    assert plane.grab().toImage().pixelColor(shaft) == QColor(theme.colours().query)
    moves.drag(bench, bench.find(Plane, "The output among"), (-2, 1), (-2, -2))
    assert entries(bench, "Values")[3].tolist() == [-2, -2]
    bench.press("Ctrl+Z")
    bench.press("Ctrl+Z")
    assert entries(bench, "Query").tolist() == [[2, -1]]
    bench.press("Ctrl+Shift+Z")
    bench.expect("Key 4 wins")


def test_arrows_move_from_the_keyboard(bench):
    bench.find(Plane, "The query among").setFocus()
    for keys in ("Left", "Shift+Up", "Space", "Down"):
        bench.press(keys)
    assert entries(bench, "Query").tolist() == [[1.9, 0]]
    assert entries(bench, "Keys")[0].tolist() == [1, -0.1]


@pytest.mark.slow
def test_the_keyboard_lands_on_each_views_first_input(launch):
    app = launch(size=(1024, 640))
    app.press("Ctrl+3")
    for name in ("Query", "X", "Head 1 weights", "Upstream gradient", "Run"):
        focused = app.window.focusWidget()
        assert focused.accessibleName() == name and not focused.visibleRegion().isEmpty()
        app.press("Ctrl+PgDown")
    app.press("7")
    assert entries(app, "Query").tolist() == [[7, -1]]


@pytest.mark.slow
def test_the_focus_does_not_stay_on_the_old_views_tab(bench):
    bench.find(QAbstractButton, "One query").setFocus()
    bench.press("Right")
    assert bench.window.focusWidget().text() == "Self-attention"
    bench.click("Backward")
    assert bench.window.focusWidget().text() == "Backward"
    bench.press("Ctrl+PgUp")
    assert bench.window.focusWidget().accessibleName() == "Head 1 weights"


def test_tabbing_into_a_plane_rings_the_arrow_that_will_move(bench):
    plane = bench.find(Plane, "The query among")
    tip = QRect(plane.view.to_screen((2, -1)).toPoint(), QSize(1, 1)).adjusted(-14, -14, 14, 14)
    before = plane.grab(tip).toImage()
    bench.find(QAbstractButton, "Sizes, scale").setFocus()
    bench.press("Tab")
    assert plane.grab(tip).toImage() != before
    assert "Move query" in plane.accessibleDescription()


def test_a_selected_number_shows_its_arithmetic_and_lights_its_sources(bench):
    moves.click_cell(bench, TABLE, 3, 0)
    bench.expect("2 × (−1) + (−1) × 1 = −3")
    keys = bench.find(MatrixEditor, "Keys")
    picture = keys.grab().toImage()
    fills = [
        picture.pixelColor(keys.cell_rect(row, 0).topLeft() + QPoint(8, 8)) for row in range(4)
    ]
    colours = theme.colours()
    assert fills == [QColor(colours.surface)] * 3 + [QColor(colours.highlight)]
    bench.press("Right")
    bench.expect("−3 × 0.707 = −2.1213")


def test_opening_a_scene_takes_away_the_arithmetic_of_the_one_before(bench):
    moves.click_cell(bench, TABLE, 3, 0)
    bench.expect("2 × (−1) + (−1) × 1 = −3")
    open_scene(bench, Scene(q=np.ones((1, 2)), k=np.eye(2), v=np.eye(2)))
    assert "= −3" not in bench.text()
    assert not bench.find_all(QAbstractButton, "Clear the selection")


@pytest.mark.slow
def test_masks_positions_and_sizes(bench):
    bench.open_view("Self-attention")
    bench.click("All stages")
    bench.click("Bars and lines")
    weights = moves.click_cell(bench, "Weights", 1, 2)
    assert bench.find(TokenLines).row == 1
    assert_allclose(bench.find(Bars).values, weights.values[1])
    deep = moves.cell_colour(weights, 1, 2)
    assert deep.lightness() < moves.cell_colour(weights, 2, 1).lightness() - 20  # not transposed
    moves.click_cell(bench, "Masked", 1, 2)
    bench.expect("the mask hides this key")
    assert moves.cell_colour(weights, 1, 2) == QColor(theme.colours().line)
    bench.press("Space")
    assert saved_scene(bench).mask is None
    bench.click("More padded keys")
    assert not weights.values[:, 3].any()
    bench.click("Scale")
    assert_allclose(bench.find(Heatmap, "Scaled").values, bench.find(Heatmap, "Scores").values)
    bench.choose_in(bench.find(QComboBox, "Positions"), "Sinusoidal positions")
    assert_allclose(bench.find(Heatmap, "X + P").values[0], [1, 1, 0])
    bench.click("Tokens and sizes")
    bench.click("More features")
    bench.type_into("Token names", "a <b>c</b> d_e f g")
    bench.press("Return")
    assert (entries(bench, "X").shape, weights.values.shape) == ((5, 4), (5, 5))
    moves.click_cell(bench, "Scores", 1, 2)
    bench.expect("“<b>c</b>” to “d_e”")


@pytest.mark.slow
def test_heads_stand_apart_and_the_residual_needs_the_projection(bench):
    bench.open_view("Heads")
    bench.click("More heads")
    trace = attend(saved_scene(bench))
    for head in range(3):
        assert_allclose(bench.find(Heatmap, f"Head {head + 1} weights").values, trace.weights[head])
    moves.click_cell(bench, "Head 2 output", 0, 1)
    assert [bool(bench.find(Heatmap, f"Head {n} weights").lit) for n in (1, 2)] == [False, True]
    bench.click("Output projection")
    assert bench.find(Heatmap, "Output").values.shape == (4, 6)
    bench.click("Residual")
    bench.expect("x is 4 x 3 and w_v is 3 x 6")
    assert not saved_scene(bench).residual


def test_the_heads_equation_follows_its_switches(bench):
    bench.open_view("Heads")
    bench.expect("head H) W_O + X\n")
    bench.click("Residual")
    bench.expect("head H) W_O\n")
    bench.click("Output projection")
    bench.expect("head H)\n")


@pytest.mark.slow
def test_with_one_head_the_two_head_example_is_a_click_away(bench):
    bench.open_view("Self-attention")
    moves.type_in_cell(bench, "X", 0, 0, "3")
    bench.open_view("Heads")
    bench.expect("only one head")
    bench.click("Open the two-head example")
    assert saved_scene(bench).heads == 2 and "only one head" not in bench.text()
    bench.click("Undo")
    restored = saved_scene(bench)
    assert (restored.heads, restored.x[0, 0]) == (1, 3)


@pytest.mark.slow
def test_a_fully_masked_row_is_explained_and_left_out_of_the_average(bench):
    open_scene(bench, Scene(q=np.zeros((2, 1)), k=[[1], [2]], v=[[1], [2]]))
    bars = bench.find(Bars)
    for key, note in enumerate(("for query 1", "every key is masked for query 1")):
        moves.click_cell(bench, "Masked", 0, key)
        assert bars.caption.note == note
    moves.click_cell(bench, "Weights", 1, 0)
    assert bars.caption.note == "for query 2"
    bench.open_view("Backward")
    bench.expect("averages 0.500, fully masked rows aside")
    open_scene(bench, Scene(q=1, k=1, v=1, mask=[False]))
    bench.open_view("Backward")
    bench.expect("No gradient reaches")


def test_no_line_breaks_inside_the_count_of_smaller_terms(qapp):
    stages = Stages(Scene(q=np.ones(64), k=np.ones((2, 64)), v=np.ones((2, 1))))
    spans = explain(stages, Cell("scores", 0, 0)).spans
    for width in range(200, 500, 7):
        layout = lay_out(spans, theme.font("body"), width)
        first, last = (layout.text().index(word) for word in ("59", "terms"))
        lines = {layout.lineForTextPosition(at).lineNumber() for at in (first - 2, last)}
        assert len(lines) == 1


@pytest.mark.slow
def test_a_high_scale_starves_q_and_k_but_not_v(bench):
    bench.open_view("Backward")
    bench.click("All stages")
    moves.type_in_cell(bench, "Upstream", 0, 0, "2")
    grad_q, grad_v = (bench.find(Heatmap, f"Gradient of {name}") for name in "QV")
    assert_allclose(grad_v.values[:, 0], 2 * attend(opening_scene()).weights[0, 0])
    blank = QColor(theme.colours().diverging[2])
    assert moves.cell_colour(grad_q, 0, 1) != blank
    bench.find(QSlider, "Scale").setFocus()
    bench.press("End")
    bench.expect("Softmax is saturated")
    assert moves.cell_colour(grad_q, 0, 1) == blank != moves.cell_colour(grad_v, 0, 0)
    bench.click("Of the sequence")
    bench.click("Stage: Gradient of Q")
    assert bench.find(Heatmap, "Gradient of W_Q").values.shape == (3, 2)
    bench.click("Check by finite differences")
    bench.expect("agrees with central differences at 30 entries")
    moves.type_in_cell(bench, "Upstream", 0, 0, "1e308")
    bench.expect("would overflow")
    assert "agrees" not in bench.text()


@pytest.mark.slow
def test_learning_runs_pauses_and_resets(bench):
    def losses():
        return bench.find(Plot, "Loss").numbers().values

    bench.open_view("Watch it learn")
    weights = bench.find(Heatmap, "Weights")
    pale = moves.cell_colour(weights, 0, 5)
    (timer,) = bench.find(View, "Watch it learn").findChildren(QTimer, options=DIRECT)
    timer.setInterval(0)
    bench.click("Run")
    bench.wait_until(lambda: len(losses()) > 31, "it runs")
    bench.open_view("Heads")
    assert not timer.isActive()
    bench.open_view("Watch it learn")
    assert losses()[-1] < losses()[0] / 5
    assert moves.cell_colour(weights, 0, 5).lightness() < pale.lightness() - 80
    bench.click("Reset")
    bench.expect("Step 0")
    assert moves.cell_colour(weights, 0, 5) == pale


@pytest.mark.slow
def test_pin_and_compare(bench):
    before = bench.find(Heatmap, "Output").values
    bench.click("Pin")
    moves.type_in_cell(bench, "Query", 0, 0, "0")
    moves.click_cell(bench, TABLE, 0, 3)
    bench.expect("pinned: 0.609")
    bench.click("Change")
    assert_allclose(
        bench.find(Heatmap, "Δ Output").values, attend(saved_scene(bench)).output - before
    )
    bench.click("Swap")
    assert entries(bench, "Query").tolist() == [[2, -1]]


@pytest.mark.slow
def test_a_hidden_view_does_no_work(bench):
    bench.open_view("Self-attention")
    bench.open_view("Backward")
    backward = bench.find(View, "Backward")
    bench.open_view("Self-attention")
    redraws = backward.redraws
    moves.type_in_cell(bench, "X", 0, 0, "3")
    assert backward.redraws == redraws
    assert "gradients" not in vars(backward.workspace.stages)
    bench.open_view("Backward")
    assert_allclose(bench.find(Heatmap, "Weights").values, attend(saved_scene(bench)).weights[0])


@pytest.mark.slow
@pytest.mark.parametrize("all_stages", [False, True])
@pytest.mark.parametrize("tokens", [4, 24, 300])
def test_partial_repaints_leave_the_same_pixels_as_a_full_one(bench, tokens, all_stages):
    rng = np.random.default_rng(tokens)
    x, (w_q, w_k, w_v) = rng.standard_normal((tokens, 3)).round(1), rng.standard_normal((3, 3, 2))
    open_scene(bench, Scene(x=x, w_q=w_q, w_k=w_k, w_v=w_v, causal=True))
    if all_stages:
        bench.click("All stages")
    bench.settle()
    bench.find(MatrixEditor, "X").setFocus()
    before = on_screen(bench)
    for keys in ["Down", "Alt+Up", *["Alt+Shift+Up"] * 6, "Right", "Alt+Down"]:
        bench.press(keys)
    patched = on_screen(bench)
    for plot in bench.find_all(Plot):
        plot.rearrange()
    bench.window.update()
    assert before != patched == on_screen(bench)


@pytest.mark.slow
def test_check_my_numbers_names_the_slip(bench):
    bench.choose("Check my numbers")
    for text, answer in (
        ("tensor([[0.7020, 0.0350, 0.2583, 0.0047]])", "No scaling"),
        ("0.61 0.07 0.3 0.02", "Correct. Every weight"),
        ("0.6 oops", "“oops” is not a number"),
    ):
        bench.type_into(bench.find(QPlainTextEdit), text)
        bench.click("Check")
        bench.expect(answer)


@pytest.mark.slow
def test_any_scene_draws_in_every_view_with_a_selection_and_a_pin(bench):
    rng = np.random.default_rng(0)
    q, k, v = rng.standard_normal((3, 512, 64), dtype=np.float32)
    scenes = [each.scene for each in presets()[::3]] + [random_scene(seed) for seed in range(5)]
    scenes += [Scene(q=q, k=k, v=v, causal=True), Scene(q=q[0], k=k, v=v), Scene(q=1, k=1, v=1)]
    scenes += [Scene(q=[1e150], k=[[1e150], [-1e150]], v=[[1e300], [-1e300]], mask=[False, True])]
    for number, scene in enumerate(scenes):
        open_scene(bench, scene)
        one_query = is_one_query(scene)
        for title in ("One query", "Backward") if one_query else VIEWS_OF_SEQUENCE:
            bench.open_view(title)
            bench.find_all(Heatmap)[-1].setFocus()
            bench.press("Right")
            if bench.find(QAbstractButton, "Pin").isChecked():
                bench.click("Change" if number % 2 else "Now")
            plots = bench.find_all(Plot)
            assert plots and not any(np.isnan(plot.numbers().values).any() for plot in plots)
            assert "undefined" not in bench.text()
        if not bench.find(QAbstractButton, "Pin").isChecked():
            bench.click("Pin")


def test_the_embedded_form_edits_its_own_copy_and_hands_it_over(bench, qtbot):
    embedded = EmbeddedWorkbench(opening_scene(), bench.context)
    qtbot.addWidget(embedded)
    embedded.resize(420, 540)
    embedded.show()
    table = next(t for t in embedded.findChildren(MatrixEditor) if t.accessibleName() == "Query")
    QTest.keyClicks(table, "7")
    assert table.numbers().values.tolist() == [[7, -1]]
    assert embedded.width() == 420
    assert entries(bench, "Query").tolist() == [[2, -1]]
    link = next(each for each in embedded.children() if "Open in" in getattr(each, "text", str)())
    bench.click(link)
    assert entries(bench, "Query").tolist() == [[7, -1]]


@pytest.mark.slow
def test_the_buttons_that_change_head_say_so_in_their_tool_tips(bench):
    bench.open_view("Heads")
    bench.click("More heads")
    bench.open_view("Self-attention")
    for name in ("Previous head", "Next head"):
        assert name in bench.find(QAbstractButton, name).toolTip()
