import pytest
from PySide6.QtWidgets import QAbstractButton, QScrollArea, QSlider, QWidget

from alg_desktop.cli import main
from alg_desktop.ui.plots.bars import Bars
from alg_desktop.ui.plots.matrix import Matrix
from tests.e2e.tours import figures_tour


def open_lesson(driver, concept, step=""):
    driver.context.lesson_requested.emit(concept, step)
    driver.settle()


@pytest.mark.slow
def test_every_kind_of_figure_opens_in_its_lesson(app):
    figures_tour.tour(app)
    assert app.screens_seen == 5


@pytest.mark.slow
def test_keys_work_the_figure_and_its_numbers_outlast_a_page_turn(app):
    open_lesson(app, "softmax", "statement")
    app.find(Bars).setFocus()
    app.press("Right")
    app.expect("The score for tea is 2.1")
    app.click("Next")
    assert "The score for tea is 2.1" not in app.text()  # That step opens on its own numbers.
    app.click("Back")
    assert "The score for tea is 2.1" in app.text()
    assert app.find(QScrollArea, "Live figure").verticalScrollBar().maximum() == 0


@pytest.mark.slow
def test_a_half_typed_entry_does_not_follow_a_change_of_view(app):
    open_lesson(app, "matrix-vector-product", "idea")
    grid = app.find(Matrix, "x")
    app.click(grid, grid.cell_rect(0, 0).center())
    app.press("7")
    app.click("Matrix first")
    app.press("8")
    x, w = (app.find(Matrix, name).numbers().values for name in ("x", "A"))
    assert (x.ravel().tolist(), w[0, 0]) == ([7, 1], 1)


@pytest.mark.slow
def test_a_step_can_bring_its_own_figure(app):
    open_lesson(app, "gradient-descent", "rate")
    app.find(QSlider, "Learning rate").setFocus()
    app.press("End")
    app.expect("It flies apart")
    app.click("Back")
    assert app.find(QAbstractButton, "Take a step")


@pytest.mark.slow
def test_an_imported_course_has_figures(launch, shared):
    app = launch(shared / "courses" / "graph.json")
    open_lesson(app, "dot-product")
    assert app.find(QAbstractButton, "Reset the figure") and "dot product" in app.text()
    open_lesson(app, "self-attention")
    assert app.find(QAbstractButton, "Open in") and app.find(QWidget, "Weights")


@pytest.mark.slow
def test_a_lesson_with_a_bad_figure_still_reads(launch, tmp_path):
    assert main(["new", str(tmp_path / "course")]) == 0
    file = tmp_path / "course" / "concepts" / "softmax.md"
    file.write_text(file.read_text("utf-8").replace("scores = [", "scores = [1e9, "), "utf-8")
    assert main(["verify", str(tmp_path / "course")]) == 1
    app = launch(tmp_path / "course")
    open_lesson(app, "softmax")
    app.expect("scores takes numbers from -100 to 100. The rest of the lesson works as usual.")
    assert "Step 1 of" in app.text()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("concept", "step"),
    [
        ("affine-layer", "example"),
        ("learned-projections", "example"),
        ("positional-encoding", "example"),
        ("transformer-block", "example"),
        ("attention-backward", "example"),
        ("self-attention", "example"),
    ],
)
def test_the_tallest_figures_fit_a_small_window(app, concept, step):
    app.window.resize(1024, 640)
    open_lesson(app, concept, step)
    app.settle()
    assert app.find(QScrollArea, "Live figure").verticalScrollBar().maximum() == 0
