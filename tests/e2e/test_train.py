import hashlib
import threading
from contextlib import suppress
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QPlainTextEdit,
    QProgressBar,
    QSlider,
    QTreeWidget,
)

from alg_desktop.training.kept.shelf import read_run, run_folders
from alg_desktop.training.texts import BUILT_IN
from alg_desktop.tutor.own_code import keep_passed
from alg_desktop.ui.plots.plot import Plot
from alg_desktop.ui.screens.lab.train.settings import RecipeFields
from alg_desktop.ui.screens.lab.train.view import TrainView
from tests.training.small import WORDS

pytestmark = pytest.mark.slow
SMALL = {"Layers": "1", "Heads": "2", "Width": "16", "Context": "8", "Batch": "6", "Steps": "6"}


def visit(driver):
    driver.click("Lab")
    driver.click("Train")
    return driver


@pytest.fixture
def train(app):
    return visit(app)


@pytest.fixture
def words(tmp_path):
    (path := tmp_path / "words & more.txt").write_text(WORDS, encoding="utf-8")
    return path


def drop(driver, *paths):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(each)) for each in paths])
    keys = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    driver.find(TrainView).dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, *keys))
    driver.settle()


def set_up(driver, **settings):
    if driver.find(QAbstractButton, "Size and settings").accessibleDescription() == "collapsed":
        driver.click("Size and settings")
    for name, value in (SMALL | settings).items():
        driver.type_into(name, value)


def offered(driver, name):
    driver.wait_until(lambda: driver.find_all(QAbstractButton, name), f"it offers {name}")
    return driver.find(QAbstractButton, name)


def trained(driver, path, **settings):
    drop(driver, path)
    set_up(driver, **settings)
    driver.click("Start training")
    offered(driver, "Write with it")
    return read_run(run_folders()[0])


def test_a_dropped_file_is_trained_on_replayed_and_opened(train, words):
    place = train.find(QAbstractButton, "Start training").geometry()
    run = trained(train, words)
    assert train.find(QAbstractButton, "Write with it").geometry() == place
    assert "Run 1: words & more.txt" in train.text()
    losses = train.find(Plot, "Loss").numbers()
    column = dict(zip(losses.columns, losses.values.T, strict=True))
    assert column["Held-out"][-6:].tolist() == [p.held_out_estimate for p in run.record.history]
    assert (column["Bigram"] == run.record.bigram_loss).all()
    assert train.find(QPlainTextEdit, "Sample").toPlainText() == run.frames[-1].sample

    train.find(QSlider, "Step").setFocus()
    train.press("Home")
    assert train.find(QPlainTextEdit, "Sample").toPlainText() == run.frames[0].sample
    train.find(Plot, "Heads").setFocus()
    train.press("Right")
    train.press("Right")
    shown = train.find(Plot, "Layer 0, head 1")
    np.testing.assert_array_equal(shown.numbers().values, run.frames[0].maps()[0, 1])
    train.press("T")
    assert train.find(Plot, "Heads").twin is not None
    train.click("Replay")
    last = run.frames[-1].maps()[0, 1]
    train.wait_until(lambda: (shown.numbers().values == last).all(), "the replay reaches the end")
    train.shot("train")

    train.expect("Stuck above the bigram")
    train.click("Lesson: ")
    assert train.screen_title != "Lab"
    train.click("Lab")
    train.click("Write with it")
    train.expect(run.folder.name)


def test_pause_leave_stop_quit_and_resume(launch, words):
    first = visit(launch())
    drop(first, words)
    set_up(first, Steps="1000000")
    first.click("Start training")
    progress, child = first.find(QProgressBar, "Training"), first.find(TrainView).child
    first.wait_until(lambda: progress.value() > 5, "it trains")
    first.click("Pause")
    folder = run_folders()[0]
    first.wait_until(lambda: read_run(folder).record.step == progress.value(), "a pause saves")
    paused_at = progress.value()
    first.click("Resume")
    first.click("Workbench")
    first.wait_until(lambda: child.step > paused_at, "it goes on out of sight")
    first.click("Lab")
    first.click("Stop")
    first.expect("Stopped at step")
    assert child.process.poll() == 0
    stopped_at = read_run(folder).record.step
    first.click("Resume")
    first.wait_until(lambda: progress.value() > stopped_at, "it goes on")
    child = first.find(TrainView).child
    first.window.close()
    assert child.process.wait(30) == 0
    quit_at = read_run(folder).record.step
    assert quit_at > stopped_at

    second = visit(launch())
    second.expect(f"Stopped at step {quit_at:,}")
    second.click("Resume")
    second.wait_until(lambda: second.find(QProgressBar, "Training").value() > quit_at, "it resumes")

    second.click("New run")  # Starting another stops this one, and keeps it.
    trained(second, words)
    assert quit_at < read_run(folder).record.step < 1_000_000


def test_an_experiment_needs_a_prediction_and_is_judged_by_measurement(train, words):
    unchanged = trained(train, words)
    train.click("Try an experiment")
    train.click("No causal mask")
    train.click("Predict first")
    assert len(run_folders()) == 1
    train.click("Higher, but")
    train.click("Run the experiment")
    offered(train, "Another experiment")
    run = read_run(run_folders()[0])
    train.expect("You predicted “higher, but still better than a bigram”. Measured")
    train.expect(f"{run.record.held_out_loss:.2f}, against {unchanged.record.held_out_loss:.2f}")
    train.expect("the mask leaks")
    assert "Unchanged" in train.find(Plot, "Loss").numbers().columns
    assert not (run.folder / "config.json").exists()

    train.click("Why?")
    train.expect("Changing a later token")
    train.click("Open the lesson")
    assert train.screen_title == "Lesson"
    train.click("Lab")
    train.click("Another experiment")
    train.click("No scale")
    train.click("About the same")
    train.click("Run the experiment")
    train.expect("As you predicted")
    assert "the mask leaks" not in train.text()


def test_runs_are_compared_and_removed(train, words):
    first = trained(train, words)
    trained(train, words, Seed="1")
    train.click("Your runs")
    train.find(QTreeWidget, "Your runs").setFocus()
    train.press("Shift+Down")
    train.click("Compare")
    train.expect(f"{first.record.held_out_loss:.2f} in “Run 1")
    assert train.find(QPlainTextEdit, "The other").toPlainText() == first.frames[-1].sample
    train.click("Your runs")
    train.click("Remove")
    train.click("Cancel")
    assert len(run_folders()) == 2
    train.click("Remove")
    train.click("Remove")
    assert run_folders() == [first.folder]
    assert words.exists()


def test_my_code_is_what_trains(train, words):
    def with_softmax(body):
        keep_passed(train.context.tutor.records, "softmax", f"import numpy as np\n{body}")
        train.context.your_code_requested.emit("")
        train.settle()
        train.click("Train with my code")
        assert train.screen_title == "Lab"
        assert train.find(QAbstractButton, "Train with my code").isChecked()

    assert not train.find_all(QAbstractButton, "Train with my code")
    right = "def softmax(x):\n e = np.exp(x - x.max(-1, keepdims=True))\n print(e)\n return e"
    with_softmax(f"{right} / e.sum(-1, keepdims=True)")
    first = trained(train, words)
    train.click("What runs your code")
    train.expect("Each step runs your softmax")
    with_softmax(right)
    assert trained(train, words).record.held_out_loss != first.record.held_out_loss
    with_softmax("def softmax(x):\n return 1 / 0")
    train.click("Start training")
    train.expect("Your softmax, line 3: ZeroDivisionError")
    assert len(run_folders()) == 2


def test_bad_input_is_named_and_leaves_no_run(train, words):
    drop(train, words, words)
    train.expect("put them in a folder")
    words.write_text("too short")
    drop(train, words)
    set_up(train, Width="15")
    train.click("Start training")
    train.expect("a multiple of 2")
    set_up(train, Rate="fast")
    train.click("Start training")
    train.expect("Rate: ")
    set_up(train, Rate="")
    train.click("Start training")
    train.expect("is too short")
    assert not run_folders()
    assert train.find(QAbstractButton, "Start training").isEnabled()


def test_a_child_that_dies_is_reported_and_the_run_is_kept(train, words):
    drop(train, words)
    set_up(train, Steps="1000000")
    train.click("Start training")
    train.wait_until(lambda: train.find(QProgressBar, "Training").value() > 5, "it trains")
    train.find(TrainView).child.process.kill()
    train.expect("ended early")
    assert train.find(QAbstractButton, "Resume").isEnabled()


@pytest.fixture
def served(monkeypatch):
    """First names, replaced by a text on this computer that stalls half way until told."""
    data, may_finish = ("\nannabella" * 30_000).encode(), threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def log_message(self, *_):
            pass

        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Length", str(len(data)))
            self.end_headers()
            with suppress(OSError):
                self.wfile.write(data[:200_000])
                may_finish.wait(60)
                self.wfile.write(data[200_000:])

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever).start()
        source = replace(
            BUILT_IN["names"].source,
            url=f"http://127.0.0.1:{server.server_port}/names.txt",
            size=len(data),
            sha256=hashlib.sha256(data).hexdigest(),
        )
        monkeypatch.setitem(BUILT_IN, "names", replace(BUILT_IN["names"], source=source))
        yield source, may_finish
        may_finish.set()
        server.shutdown()


def test_a_public_text_is_credited_fetched_and_cancelled(served, train, monkeypatch):
    source, may_finish = served
    # A child would know only the real address, so the run is not started.
    started = []
    monkeypatch.setattr(TrainView, "_train", lambda _, run, is_new: started.append(run.plan))
    train.click("First names")
    train.expect(source.credit)
    train.click("Download and train")
    train.wait_until(lambda: train.find(QProgressBar, "Download").value() > 0, "it shows progress")
    train.click("Cancel")
    assert source.path() is None
    assert not started
    may_finish.set()
    train.click("Download and train")
    train.wait_until(lambda: started, "training follows the download")
    assert source.path() is not None
    assert [each.built_in for each in started] == ["names"]


def test_my_code_keeps_a_skills_steps_and_offers_only_what_it_can_build(train):
    keep_passed(train.context.tutor.records, "softmax", "def softmax(x):\n return x")
    train.click("Size and settings")
    train.click("Llama")
    train.type_into("Dropout", "0.1")
    train.context.own_training_requested.emit()
    train.settle()
    settings = train.find(RecipeFields)
    for title, steps in (("Little stories", 3600), ("First names", 950), ("Repeats", 1600)):
        train.click(title)
        recipe = settings.recipe()
        assert (recipe.family, recipe.dropout, recipe.steps) == ("gpt2", 0, steps)
        assert ("It builds a GPT-2" in train.text()) == (title == "Repeats")
    assert not train.find(QAbstractButton, "Llama").isEnabled()
    train.click("Train with my code")
    assert settings.recipe().family == "llama"


def test_the_focus_goes_from_stop_to_resume(train, words):
    drop(train, words)
    set_up(train, Steps="100000")
    train.click("Start training")
    train.wait_until(lambda: train.find(TrainView).child.step, "training begins")
    train.find(QAbstractButton, "Stop").setFocus()
    train.press("Space")
    train.expect("Stopped at step")
    assert train.window.focusWidget() is train.find(QAbstractButton, "Resume")
