"""Getting numbers into the workbench, and out again."""

import csv
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from defusedxml import ElementTree
from numpy.testing import assert_allclose, assert_array_equal
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu, QTableView

from alg_desktop import files, paths
from alg_desktop.attention import attend
from alg_desktop.numbers import read_matrix
from alg_desktop.numbers.labelled import Numbers
from alg_desktop.scenes.packing import unpack_scene
from alg_desktop.scenes.presets import sentence_scene
from alg_desktop.ui import theme
from alg_desktop.ui.plots.heatmap import Heatmap
from alg_desktop.ui.plots.saving import MARGIN, as_csv, picture_frame, save_picture
from alg_desktop.ui.screens.workbench.views.base import View
from tests.e2e import workbench_moves as moves
from tests.e2e.workbench_helpers import entries, open_scene, saved_scene, view_title


def paste(driver, name, text):
    QApplication.clipboard().setText(text)
    moves.click_input(driver, name, 0, 0)
    driver.press("Ctrl+V")


def test_a_bad_number_is_marked_in_its_cell_and_the_picture_stays(bench):
    output = bench.find(Heatmap, "Output")
    before = output.grab().toImage()
    keys = moves.type_in_cell(bench, "Keys", 1, 0, "two")
    bench.press("Return")
    bench.expect("Keys, row 2, column 1: “two” is not a number")
    fill = keys.grab().toImage().pixelColor(keys.cell_rect(1, 0).topLeft() + QPoint(8, 8))
    assert fill == QColor(theme.colours().bad_soft)
    assert output.grab().toImage() == before
    bench.press("Return")
    assert keys.field.text() == "two"
    bench.type_into(keys.field, "1e308")
    bench.expect("would overflow")
    bench.press("Escape")
    assert entries(bench, "Keys")[1, 0] == 0
    assert "Keys, row" not in bench.text()


def test_nudging_tabbing_and_undoing_from_an_open_cell(bench):
    moves.click_input(bench, "Query", 0, 0)
    for keys in ("Up", "Up", "Up", "Tab", "Shift+Down"):
        bench.press(keys)
    assert entries(bench, "Query").tolist() == [[2.3, -2]]
    bench.press("Ctrl+Z")
    assert entries(bench, "Query").tolist() == [[2.3, -1]]
    bench.choose("Reset the scene")
    assert entries(bench, "Query").tolist() == [[2, -1]]


@pytest.mark.slow
def test_pasting(bench):
    paste(bench, "Values", "1,5\t2\n3\t4\n5\t6\n7\t8\n")
    assert entries(bench, "Values").tolist() == [[1.5, 2], [3, 4], [5, 6], [7, 8]]
    paste(bench, "Query", "1,5")
    assert entries(bench, "Query").tolist() == [[1, 5]]
    paste(bench, "Keys", "[[1, 2], [3]]")
    bench.expect("row 2 has 1 number")
    paste(bench, "Keys", "array([[1, 2, 3], [4, 5, 6]])")
    bench.expect("q is 1 x 2 and k is 2 x 3")
    assert entries(bench, "Keys").shape == (4, 2)
    bench.click("Resize the others to fit")
    assert entries(bench, "Keys").tolist() == [[1, 2, 3], [4, 5, 6]]
    paste(bench, "Query", "1 0 0; 0 1 0; 0 0 1")
    assert view_title(bench) == "Self-attention"
    assert bench.find(Heatmap, "Weights").values.shape == (3, 2)


@pytest.mark.slow
def test_presets_and_files_are_undoable_and_a_bad_file_changes_nothing(bench, tmp_path):
    moves.type_in_cell(bench, "Query", 0, 0, "9")
    bench.choose("Save the scene")
    bench.pick_path(tmp_path / "mine.json")
    bench.choose("A tie")
    bench.expect("so they tie")
    bench.choose("Open a scene")
    bench.pick_path(tmp_path / "mine.json")
    assert entries(bench, "Query").tolist() == [[9, -1]]
    (tmp_path / "cut.json").write_text('{"q": [[1,')
    bench.choose("Open a scene")
    bench.pick_path(tmp_path / "cut.json")
    bench.expect("cut.json is not valid JSON")
    bench.click("Close")
    for expected in ([[1, 0]], [[9, -1]], [[2, -1]]):
        bench.click("Undo")
        assert entries(bench, "Query").tolist() == expected


@pytest.mark.slow
def test_the_last_scenes_are_there_after_a_restart(bench, launch):
    moves.type_in_cell(bench, "Query", 0, 0, "0.25")
    bench.open_view("Self-attention")
    bench.click("Stage: K")
    moves.type_in_cell(bench, "W_K", 2, 1, "-3")
    bench.window.close()
    again = launch(paths.resource("starter-course"))
    again.click("Stage: K")
    assert entries(again, "W_K")[2, 1] == -3
    again.open_view("One query")
    assert entries(again, "Query")[0, 0] == 0.25


@pytest.mark.slow
def test_a_finished_edit_is_stored_without_waiting(bench):
    def stored():
        return unpack_scene(bench.context.store.setting("workbench.query")).q.tolist()

    bench.choose("A tie")
    assert stored() == [[1, 0]]
    table = moves.click_input(bench, "Query", 0, 1)
    QTest.keyClicks(table.field, "42")
    QTest.keyClick(table.field, Qt.Key.Key_Return)
    assert stored() == [[1, 42]]


@pytest.mark.slow
def test_a_row_or_the_projections_can_be_opened_for_editing(bench):
    bench.choose("Positions tell them apart")
    trace = attend(saved_scene(bench))
    bench.choose("Edit Q, K and V directly")
    assert not saved_scene(bench).projected
    moves.click_cell(bench, "Weights", 2, 0)
    bench.choose("Open this query alone")
    assert view_title(bench) == "One query"
    assert_allclose(bench.find(Heatmap, "Output").values[0], trace.output[2])


@pytest.mark.slow
def test_the_copied_script_runs_by_itself(bench):
    bench.choose("Copy as NumPy")
    script = QApplication.clipboard().text()
    printed = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert "[[0.609  0.073  0.3003 0.0177]]" in printed


@pytest.mark.slow
def test_exports(bench, tmp_path):
    open_scene(bench, replace(sentence_scene(), tokens=("a & <b>", "é", "1984", "=1+1")))
    for kind in ("PNG", "SVG"):
        bench.choose(f"Export the view as {kind}")
        bench.pick_path(tmp_path / f"view.{kind.lower()}")
        bench.expect(f"Saved view.{kind.lower()}")
    view, weights = bench.find(View, "Self-attention"), bench.find(Heatmap, "Weights")
    corner = picture_frame(view, view.unpictured).topLeft()
    spot = (weights.mapTo(view, weights.cell_rect(1, 2).topLeft()) - corner) * 2
    picture = QImage(str(tmp_path / "view.png"))
    exported = picture.pixelColor(spot.x() + 12, spot.y() + 12)
    pixels = np.frombuffer(picture.constBits(), np.uint32).reshape(picture.height(), -1)
    rows, columns = np.nonzero(pixels != pixels[0, 0])
    far_gaps = np.subtract(pixels.shape, (rows.max(), columns.max()))
    assert min(rows.min(), columns.min(), *far_gaps) >= 2 * MARGIN > 0
    assert exported == moves.cell_colour(weights, 1, 2)
    words = {text.strip() for text in ElementTree.parse(tmp_path / "view.svg").getroot().itertext()}
    assert {"Weights", "0.919", "é"} <= words
    assert not {"Causal mask", "Padding", "Tokens T"} & words
    assert f'fill="{exported.name()}"' in (tmp_path / "view.svg").read_text("utf-8")
    (menu,) = (m for m in bench.window.findChildren(QMenu) if m.title() == "Export a matrix as CSV")
    menu.aboutToShow.emit()
    next(each for each in menu.actions() if each.text() == "Weights").trigger()
    bench.pick_path(tmp_path / "weights.csv")
    assert_array_equal(read_matrix(files.read_text(tmp_path / "weights.csv")), weights.values)


def test_an_exported_picture_has_no_focus_ring_and_the_focus_stays(bench, tmp_path):
    output = bench.find(Heatmap, "Output")
    save_picture(tmp_path / "plain.png", output)
    output.setFocus()
    save_picture(tmp_path / "focused.png", output)
    assert QImage(str(tmp_path / "focused.png")) == QImage(str(tmp_path / "plain.png"))
    assert output.hasFocus()


def test_no_exported_cell_starts_a_formula():
    names = ("=SUM(A1)", "+1", "-x", "@a", "\t=b", "a;=1+1", "a\n=2", "nan")
    values = np.where(np.tri(8), -1.5, -np.inf)
    for separator in ",;":
        rows = csv.reader(as_csv(Numbers(values, names, names)).splitlines(), delimiter=separator)
        for cell in (cell for row in rows for cell in row):
            assert cell == "-1.5" or cell[0] not in "=+-@\t"


@pytest.mark.slow
def test_a_table_twin_follows_edits_and_selects(bench):
    bench.open_view("Self-attention")
    bench.click("All stages")
    bench.click("Bars and lines")
    bench.find(Heatmap, "Scores").setFocus()
    bench.press("T")
    twin = bench.find(QTableView, "Scores, as a table")
    bench.press("Down")
    bench.expect("Scores, “cat” to “the”")
    moves.type_in_cell(bench, "X", 0, 0, "2")
    assert twin.model().index(0, 0).data() == "−2.0000"
    bench.choose("Show plots as tables")
    assert sum("as a table" in each.accessibleName() for each in bench.find_all(QTableView)) == 10
    bench.shot("tables")
