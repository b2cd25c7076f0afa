"""The flow: thumbnails, the stepper, masks, zooming, and pictures that leave the app."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PySide6.QtCore import QPoint
from PySide6.QtGui import QColor, QImage
from PySide6.QtWidgets import QAbstractButton, QApplication, QMenu, QSlider, QTableView

from alg_desktop import paths
from alg_desktop.attention import Scene, attend
from alg_desktop.numbers import read_matrix
from alg_desktop.scenes.presets import sentence_scene, two_heads_scene
from alg_desktop.ui import theme
from alg_desktop.ui.plots.bars import Bars
from alg_desktop.ui.plots.heatmap import Heatmap
from alg_desktop.ui.plots.matrix_editor import MatrixEditor
from alg_desktop.ui.plots.plot import Plot
from alg_desktop.ui.screens.workbench.wiring import Wiring
from tests.e2e import workbench_moves as moves
from tests.e2e.workbench_helpers import entries, open_scene, saved_scene


def chosen_stage(driver):
    (chosen,) = (each for each in driver.find_all(QAbstractButton, "Stage:") if each.isChecked())
    return chosen.accessibleName().removeprefix("Stage: ")


def choose_for(plot, item):
    menu = QMenu(plot)
    plot.fill_menu(menu)
    next(each for each in menu.actions() if each.text().startswith(item)).trigger()
    menu.deleteLater()


@pytest.mark.slow
def test_the_keyboard_steps_through_the_equation(bench):
    bench.open_view("Self-attention")
    bench.expect("Weights = softmax(Masked)")
    bench.click("Stage: X")
    assert not bench.find(QAbstractButton, "Previous stage").isEnabled()
    for stage in ("Q", "K", "V", "Scores", "Scaled", "Masked", "Weights", "Output"):
        bench.press("Right")
        assert chosen_stage(bench) == stage
        assert bench.find(Heatmap, stage).width() == max(p.width() for p in bench.find_all(Plot))
    assert_allclose(bench.find(Heatmap, "Output").values, attend(sentence_scene()).output)
    bench.find(Heatmap, "Output").setFocus()
    bench.press("Ctrl+[")
    assert bench.window.focusWidget().accessibleName() == "Weights"
    bench.press("T")
    assert bench.find(QTableView, "Weights, as a table").model().rowCount() == 4


@pytest.mark.slow
def test_thumbnails_follow_an_edit_only_where_it_reaches(bench):
    def pictures():
        return {
            e.accessibleName()[7:]: e.grab().toImage()
            for e in bench.find_all(QAbstractButton, "Stage:")
        }

    bench.open_view("Self-attention")
    bench.click("Stage: V")
    moves.click_input(bench, "W_V", 0, 0)
    before = pictures()
    moves.type_in_cell(bench, "W_V", 0, 0, "-4")
    assert {name for name, now in pictures().items() if now != before[name]} == {"V", "Output"}


@pytest.mark.slow
def test_all_stages_shows_each_once_and_keeps_the_focus_in_the_view(bench):
    bench.open_view("Self-attention")
    bench.click("Stage: Scaled")
    bench.click("All stages")
    assert bench.window.focusWidget().accessibleName() == "Scaled"
    names = sorted(each.accessibleName() for each in bench.find_all(Heatmap))
    assert names == ["K", "Masked", "Output", "Q", "Scaled", "Scores", "V", "Weights"]
    assert len(bench.find_all(MatrixEditor)) == 4


@pytest.mark.slow
def test_backward_runs_from_right_to_left(bench):
    bench.open_view("Self-attention")
    bench.open_view("Backward")
    lefts = []
    bench.click("Stage: Gradient of weights")
    for stage in ("scaled", "scores", "Q"):
        bench.press("Left")
        assert chosen_stage(bench) == f"Gradient of {stage}"
        lefts.append(bench.window.focusWidget().x())
    assert lefts[0] > lefts[1] > lefts[2]
    bench.expect("∂Q = ∂Scores K")
    assert bench.find(Heatmap, "Gradient of Q").x() < bench.find(Heatmap, "K, forward").x()
    for stage in ("K", "W_Q", "W_K", "W_V", "X"):
        bench.press("Left")
        assert bench.window.focusWidget().accessibleName() == f"Stage: Gradient of {stage}"


def test_heads_are_named_on_the_rows_of_w_o(bench):
    bench.open_view("Heads")
    assert list(bench.find(MatrixEditor, "W_O").numbers().rows) == ["head 1"] * 2 + ["head 2"] * 2
    assert entries(bench, "W_O").shape[1] == entries(bench, "X").shape[1]


@pytest.mark.slow
def test_a_mask_is_pasted_on_masked_and_shows_in_the_weights(bench):
    bench.open_view("Self-attention")
    QApplication.clipboard().setText("[0, -inf, 0, 0]")
    bench.find(Heatmap, "Weights").setFocus()
    bench.press("Ctrl+V")
    bench.expect("a mask into Masked")
    bench.find(Heatmap, "Masked").setFocus()
    bench.press("Ctrl+V")
    weights = bench.find(Heatmap, "Weights")
    masked = [moves.cell_colour(weights, 2, j) == QColor(theme.colours().line) for j in range(4)]
    assert masked == [False, True, False, False]
    bench.click("Stage: Masked")
    QApplication.clipboard().setText("1 0; 0 1")
    bench.click("Paste a mask")
    bench.expect("Nothing was pasted")
    assert not saved_scene(bench).mask[:, 1].any()
    bench.click("Undo")
    assert saved_scene(bench).mask is None


@pytest.mark.slow
def test_1024_tokens_zoom_down_to_single_numbers(bench):
    q, k, v = np.random.default_rng(0).standard_normal((3, 1024, 4))
    open_scene(bench, Scene(q=q, k=k, v=v, causal=True))
    weights = moves.click_cell(bench, "Weights", 700, 300)
    for _ in range(5):
        bench.click("Zoom in")
    seen = weights.zoom_view.box.viewRect()
    assert seen.width() < 5 and seen.contains(weights.cell[1] + 0.5, weights.cell[0] + 0.5)
    for _ in range(6):
        bench.click("Zoom out")
    assert not weights.in_zoom_view
    bench.click("Zoom in")
    open_scene(bench, sentence_scene())
    assert not weights.in_zoom_view


@pytest.mark.slow
def test_a_slide_is_white_and_the_same_whatever_is_selected_or_the_theme(bench, tmp_path):
    def slide(name):
        choose_for(weights, "Save for a slide")
        bench.pick_path(tmp_path / name)
        return QImage(str(tmp_path / name))

    open_scene(bench, replace(sentence_scene(), causal=True))
    weights = bench.find(Heatmap, "Weights")
    plain = slide("plain.png")
    assert (plain.width(), plain.height(), plain.pixelColor(0, 0)) == (1920, 1080, QColor("white"))
    assert plain.pixelColor(1400, 330) == QColor(theme.LIGHT.line)  # a masked weight
    moves.click_cell(bench, "Weights", 2, 1)
    bench.choose("Dark")
    size = weights.size()
    try:
        assert slide("selected.png") == plain
        assert weights.size() == size and weights.has_selection
        assert moves.cell_colour(weights, 0, 3) == QColor(theme.DARK.line)
    finally:
        bench.choose("Light")


@pytest.mark.slow
def test_any_plot_is_copied_as_a_picture_and_as_latex(bench):
    clipboard = QApplication.clipboard()
    for plot in bench.find_all(Plot):
        clipboard.clear()
        choose_for(plot, "Copy as a picture")
        picture = clipboard.image()
        assert picture.width() > 100 and not picture.allGray(), plot.accessibleName()
        choose_for(plot, "Copy as LaTeX")
        assert_allclose(read_matrix(clipboard.text()), plot.numbers().values, atol=1e-4)
    clipboard.clear()


@pytest.mark.slow
def test_full_screen_comes_and_goes(bench):
    bench.press("F11")
    assert bench.window.isFullScreen()
    bench.press("F11")
    assert not bench.window.isFullScreen()


@pytest.mark.slow
def test_a_small_window_with_large_text_shows_the_whole_large_stage(launch):
    app = launch(paths.resource("starter-course"), (1024, 640))
    app.window.appearance.set_text_size(150)
    try:
        app.click("Workbench")
        for view, stage in (
            ("Self-attention", "Weights"),
            ("Backward", "Gradient of scaled"),
            ("Backward", "Gradient of X"),
        ):
            app.open_view(view)
            app.click(f"Stage: {stage}")
            large = app.find(Heatmap, stage)
            assert all(large.width() > 1.8 * p.width() for p in app.find_all(Plot) if p != large)
            assert large.visibleRegion().boundingRect().contains(large.data_area)
        assert not app.find_all(QSlider)
        app.click("Controls")
        scale = app.find(QSlider, "Scale")
        assert scale.visibleRegion().boundingRect() == scale.rect()
    finally:
        app.window.appearance.set_text_size(100)


@pytest.mark.slow
def test_a_masked_key_has_no_bar_unlike_one_with_no_weight(bench):
    def tracks(**options):
        open_scene(bench, Scene(q=np.ones((2, 1)), k=np.c_[[0.0, -50]], v=np.eye(2), **options))
        bars = bench.find(Bars, "Weights of one query")
        image = bars.grab().toImage()
        return [image.pixelColor(bars.cell_rect(key).center()) != bars.ground for key in (0, 1)]

    assert tracks() == [True, True]
    assert tracks(causal=True) == [True, False]


@pytest.mark.slow
def test_a_table_says_masked_where_its_picture_does(bench):
    def row_of(name):
        plot = bench.find(Heatmap, name)
        plot.show_table(True)
        table = plot.twin.model()
        return [table.index(0, column).data() for column in range(table.columnCount())]

    k = np.c_[[0.0, -50, 0]]
    open_scene(bench, Scene(q=np.ones((1, 1)), k=k, v=k, mask=np.array([False, True, True])))
    assert row_of("From scores") == ["0.0000", "0.0000", "−∞", "masked", "masked"]
    open_scene(bench, Scene(q=np.ones((2, 1)), k=k, v=k, mask=np.array([False, True, True])))
    assert row_of("Weights") == ["masked", "0.0000", "1.0000"]


@pytest.mark.slow
@pytest.mark.parametrize("residual", [True, False])
def test_backward_draws_the_residual_beneath_every_stage(bench, residual):
    open_scene(bench, replace(two_heads_scene(), residual=residual))
    bench.open_view("Backward")
    line = bench.find(Wiring, "The stages")
    links = [link for link in line.links if link[:2] == ("upstream", "grad_x")]
    assert len(links) == residual
    lowest = max(each.geometry().bottom() for each in bench.find_all(QAbstractButton, "Stage:"))
    assert all(max(corner.y() for corner in line.route(link)) > lowest for link in links)


@pytest.mark.slow
def test_the_token_lines_pick_a_query_by_mouse_keys_and_table(bench):
    bench.open_view("Self-attention")
    assert not bench.find_all(Plot, "Token to token")
    bench.click("Token lines")
    lines, bars = bench.find(Plot, "Token to token"), bench.find(Bars, "Weights of one query")
    bench.click(lines, lines.data_area.topLeft() + QPoint(5, 40))
    assert bars.caption.note == "for “cat”"
    bench.press("Down")
    assert bars.caption.note == "for “sat”"
    bench.press("T")
    bench.press("Down")
    assert bars.caption.note == "for “down”"


@pytest.mark.slow
def test_the_gradient_of_many_scores_is_not_blank(bench):
    q, k, v = np.random.default_rng(0).standard_normal((3, 256, 4))
    open_scene(bench, Scene(q=q, k=k, v=v))
    bench.open_view("Backward")
    plot = bench.find(Heatmap, "Gradient of scaled")
    bench.wait_until(plot.isEnabled, "the gradients arrive")
    plot.ensure_arranged()
    assert plot.cell_levels.std() > 8


@pytest.mark.slow
def test_backward_says_when_a_gradient_overflows_and_comes_back(bench):
    bench.open_view("Self-attention")
    open_scene(bench, Scene(q=[[1e150], [1]], k=[[1e-150], [-1e-150]], v=[[1e300], [-1e300]]))
    bench.open_view("Backward")
    bench.expect("would overflow")
    assert not bench.find_all(Heatmap)
    bench.click("Undo")
    assert "overflow" not in bench.text() and bench.find_all(QAbstractButton, "Stage:")


def test_many_heads_come_a_page_at_a_time(bench):
    q, k, v = np.random.default_rng(0).standard_normal((3, 3, 14))
    open_scene(bench, scene := Scene(q=q, k=k, v=v, heads=14))
    bench.open_view("Heads")
    bench.click("Next heads")
    assert not bench.find_all(Heatmap, "Head 12")
    assert_allclose(bench.find(Heatmap, "Head 14 weights").values, attend(scene).weights[13])
