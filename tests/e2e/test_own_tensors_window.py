import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QApplication, QComboBox, QPlainTextEdit

from alg_desktop.attention import Scene, attend, backward
from alg_desktop.ui.plots.heatmap import Heatmap
from alg_desktop.ui.plots.matrix_editor import MatrixEditor
from tests.e2e.workbench_helpers import saved_scene

Q, K, V = np.random.default_rng(0).normal(size=(3, 2, 5, 4))
FLAT = {name: np.hstack(each) for name, each in zip("qkv", (Q, K, V), strict=True)}


def holding(*files):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(file)) for file in files])
    return data


def drop(bench, *files):
    data, keys = holding(*files), (Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
    bench.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, *keys))
    bench.settle()


@pytest.mark.slow
def test_a_dropped_file_is_asked_about_and_its_results_are_checked(bench, tmp_path):
    trace, file = attend(Scene(**FLAT, heads=2)), tmp_path / "mine.npz"
    output = trace.head_outputs.reshape(5, 8)
    np.savez(file, q=Q, k=K, v=V, scores=trace.scaled, weights=trace.weights, out=output)
    drop(bench, file)
    bench.expect("What do its axes stand for?")
    bench.click("Read it so")
    bench.expect("2 heads, 5 tokens, width 4")
    bench.choose("Check my numbers")
    bench.click("File for")
    bench.pick_path(file)
    bench.expect("First difference: output, head 1. It starts at the joining of heads.")
    np.testing.assert_allclose(bench.find(Heatmap, "Yours").values, output - trace.output)

    grad = backward(trace, np.ones((5, 8))).inputs["q"]
    for stage, numbers, words in (
        ("Gradient of Q", grad, "Correct."),
        ("Gradient of Q", grad * 2, "The scale was left out going back"),
        ("Scaled scores", trace.scores, "No scaling"),
        ("Scores", trace.scores, "not yet scaled"),
    ):
        bench.choose_in(bench.find(QComboBox, "What to check"), stage)
        bench.find(QPlainTextEdit).setPlainText(repr(numbers))
        bench.click("Check")
        bench.expect(words)


@pytest.mark.slow
def test_pasted_prints_make_a_scene_and_a_fault_loses_none(bench):
    bench.choose("Use my own tensors")
    for name, tensor in zip("QK", (Q, K), strict=True):
        bench.find(QPlainTextEdit, name).setPlainText(repr(tensor))
    bench.click("Open")
    bench.expect("V: The matrix is empty")
    bench.find(QPlainTextEdit, "V").setPlainText(repr(V))
    bench.click("Open")
    bench.click("Read it so")
    scene = saved_scene(bench)
    assert scene.heads == 2
    np.testing.assert_allclose(scene.k, FLAT["k"], atol=1e-7)


@pytest.mark.slow
def test_a_stacked_print_is_pasted_after_a_question(bench):
    QApplication.clipboard().setText(repr(K))
    bench.find(MatrixEditor, "Keys").setFocus()
    bench.press("Ctrl+V")
    assert bench.find(QPlainTextEdit, "K").toPlainText() == repr(K)
    bench.front.close()

    bench.open_view("Self-attention")
    batch = np.arange(24.0).reshape(2, 4, 3)
    QApplication.clipboard().setText(repr(batch))
    bench.find(MatrixEditor, "X").paste()
    for answer in ("2 batch items, 4 tokens, width 3", "Batch item 1"):
        bench.choose_in(bench.find(QComboBox, "Read it as"), answer)
        bench.click("Read it so")
    np.testing.assert_array_equal(saved_scene(bench).x, batch[1])


@pytest.mark.slow
def test_single_files_fill_the_sheet_and_a_verdict_names_what_it_checked(bench, tmp_path):
    files = [tmp_path / f"{name}.npy" for name in ("query", "k", "v", "other")]
    for file, tensor in zip(files, (Q, K, V, V), strict=True):
        np.save(file, tensor)
    drop(bench, *files)
    bench.expect("call them q, k, v and mask")
    bench.front.close()
    drop(bench, *files[:2])
    bench.find(QPlainTextEdit, "V").insertFromMimeData(holding(files[3]))
    bench.type_into("Heads", "two")
    bench.click("Open")
    bench.expect("Heads must be a whole number")
    bench.type_into("Heads", "2")
    bench.click("Open")
    bench.click("Read it so")
    np.testing.assert_array_equal(saved_scene(bench).v, FLAT["v"])

    weights = attend(Scene(**FLAT, heads=2)).weights
    np.savez(tmp_path / "batch.npz", q=Q, attn=[weights * np.nan, weights])
    bench.choose("Check my numbers")
    bench.choose_in(bench.find(QComboBox, "What to check"), "Output")
    for item, words in ((1, "Checked: weights."), (0, "Grey: one side is NaN")):
        bench.find(QPlainTextEdit).insertFromMimeData(holding(tmp_path / "batch.npz"))
        bench.expect("Which one?")
        bench.choose_in(bench.find(QComboBox, "Read it as"), f"Batch item {item}")
        bench.click("Read it so")
        bench.expect(words)


@pytest.mark.slow
def test_a_pasted_mask_that_is_true_on_the_future_is_asked_about(bench):
    bench.open_view("Self-attention")
    QApplication.clipboard().setText(repr(~np.tri(4, dtype=bool)))
    bench.click("Stage: Masked")
    bench.click("Paste a mask")
    bench.expect("What does true mean?")
    bench.click("Read it so")
    np.testing.assert_array_equal(saved_scene(bench).mask, np.tri(4))
