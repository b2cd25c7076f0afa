import time
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtWidgets import QAbstractButton, QLineEdit, QProgressBar, QScrollArea, QWidget

from alg_desktop import nn
from alg_desktop.interpret import sweeps
from alg_desktop.interpret.links import LabLink
from alg_desktop.lab.steps import STEPS
from alg_desktop.pretrained.model import Model
from alg_desktop.pretrained.naming import starter_folder
from alg_desktop.progress.store import ProgressStore
from alg_desktop.ui.background import Job
from alg_desktop.ui.plots.bars import Bars
from alg_desktop.ui.plots.heatmap import Heatmap
from alg_desktop.ui.plots.model_picture import ModelPicture
from alg_desktop.ui.plots.token_text import TokenText
from alg_desktop.ui.widgets.basics import Segmented
from tests.e2e.workbench_helpers import saved_scene
from tests.pretrained.miniature import write_miniature
from tests.pretrained.real import real_folder

TEXT = "Mia and Tom went to the park. Tom found a kite. Tom gave the kite to"
OTHER = "Zoe and Tom went to the park. Tom found a kite. Tom gave the kite to"


@pytest.fixture(scope="module")
def model():
    return Model(starter_folder())


def chances(model, text=TEXT, off=(), more=()):
    """By the streamed pass, which Write and Follow do not use."""
    return model.run([*model.encode(text), *more], off).next_probabilities


def idle(app):
    app.wait_until(lambda: not app.window.findChildren(Job), "the work ends")


def visit(app, view, text=TEXT, **rest):
    app.context.lab_requested.emit(LabLink(view, text, **rest))
    idle(app)


def filled(app):
    (only,) = (b for b in app.find_all(QAbstractButton) if b.property("kind") == "primary")
    return only


def enter(app, field, text):
    app.type_into(field, text)
    app.press("Return")
    idle(app)


def written(app):
    return [each.label for each in app.find(TokenText).tokens[:-1]]


def pick_bar(app, name, row):
    bars = app.find(Bars, name)
    app.click(bars, bars.cell_rect(row).center())
    idle(app)


@pytest.mark.slow
def test_the_lab_opens_on_the_starter_and_the_old_shortcuts_keep_their_screens(app):
    app.press("Ctrl+6")
    app.expect("The model gives")
    assert "The starter is tiny" in app.text()
    for number, title in enumerate(("Map", "Lesson", "Workbench", "Practice", "Reference"), 1):
        app.press(f"Ctrl+{number}")
        assert app.screen_title == title


@pytest.mark.slow
def test_next_goes_through_every_part_and_question_without_moving(app):
    visit(app, "follow")
    place, lit = filled(app).geometry(), []
    for page in range(len(STEPS) + 3):
        app.click(filled(app))
        idle(app)
        lit.append(app.find(ModelPicture).shown.lit)
        assert filled(app).geometry() == place
        assert ("What this does not prove" in app.text()) == (page >= len(STEPS))
        app.shot(f"follow-{page}")
    assert lit[: len(STEPS)] == list(STEPS)


@pytest.mark.slow
def test_the_picture_has_the_models_numbers_and_the_keyboard_reaches_them(app, model):
    visit(app, "follow", layer=0, head=0)
    picture, run = app.find(ModelPicture), model.run(model.encode(TEXT))
    picture.setFocus()
    for key in ("PgDown", "Right", "Right"):
        app.press(key)
    numbers = picture.shown.numbers
    assert (numbers.layer, numbers.head) == (1, 2)
    np.testing.assert_allclose(numbers.looks, run.weights(1, 2)[-1], atol=1e-5)
    assert numbers.guesses[0].chance == pytest.approx(run.next_probabilities.max(), abs=1e-5)
    app.press("T")
    assert app.find(QWidget, "The whole model, as a table").source.rowCount() > len(run.ids)
    app.click("Open this head in the workbench")
    np.testing.assert_allclose(saved_scene(app).q, run.layers[1].q[2], atol=1e-4)
    assert saved_scene(app).tokens == run.labels
    grid = app.find(Heatmap, "Weights").grid
    assert grid.row_names and grid.column_names


@pytest.mark.slow
def test_a_part_links_to_its_lesson(app):
    visit(app, "follow")
    picture = app.find(ModelPicture)
    app.click(picture, picture.box_of("feed-forward").center())
    app.click("Lesson: ")
    assert app.screen_title == "Lesson"
    assert app.context.course.concepts_by_id["feed-forward"].title in app.text()


@pytest.mark.slow
def test_the_ranked_contributions_add_up_to_the_lead_over_a_typed_rival(app, model):
    visit(app, "follow")
    app.click("Who wrote that?")
    enter(app, "Target token", "Mia")
    enter(app, "Rival token", "Tom")
    assert app.find(QLineEdit, "Rival token").text() == "·Tom"
    mia, tom = (np.log(chances(model)[model.encode(each)[0]]) for each in (" Mia", " Tom"))
    assert app.find(Bars, "Contributions").values.sum() == pytest.approx(mia - tom, abs=2e-3)
    enter(app, "Rival token", "Mia")
    assert "Choose two different tokens" in app.text()
    enter(app, "Rival token", "Tom went")
    assert "A prediction is one token" in app.text()


@pytest.mark.slow
def test_the_lens_ends_at_the_models_own_probability(app, model):
    visit(app, "follow", method="lens")
    by_layer = app.find(Bars, "Probability after each layer").values
    assert by_layer[-1] == pytest.approx(chances(model).max(), abs=1e-4)
    pick_bar(app, "Probability after each layer", 0)
    assert app.find(ModelPicture).shown.numbers.layer == 0


@pytest.mark.slow
def test_each_head_is_switched_off_and_then_patched(app, model):
    visit(app, "follow", method="switch_off")
    table, whole = app.find(Heatmap, "Each head's effect"), chances(model)
    best = whole.argmax()
    for head in np.ndindex(table.values.shape):
        change = chances(model, off=[head])[best] - whole[best]
        assert table.values[head] == pytest.approx(change, abs=1e-4)
    numbers = app.find(ModelPicture).shown.numbers
    assert table.values[numbers.layer, numbers.head] == table.values.min()
    enter(app, "A second text", "Mia")
    assert "equally many tokens" in app.text()
    enter(app, "A second text", OTHER)
    assert "patched in" in app.text() and "equally many" not in app.text()


@pytest.mark.slow
def test_a_sweep_fills_in_as_it_goes_and_can_be_cancelled(app, monkeypatch):
    rerun = sweeps._rerun

    def only_the_last_layer(base, layer, *rest):
        while layer < base.model.config.layers - 1 and not rest[-1]():
            time.sleep(0.005)
        return rerun(base, layer, *rest)

    visit(app, "follow")
    monkeypatch.setattr(sweeps, "_rerun", only_the_last_layer)
    monkeypatch.setattr("alg_desktop.ui.screens.lab.session._MOST_NUMBERS_TO_BE_QUICK", 0)
    app.click("Who is needed?")
    table = app.find(Heatmap, "Each head's effect")
    app.wait_until(lambda: app.find(QProgressBar, "Heads tried").value(), "a layer is tried")
    app.click("Cancel")
    idle(app)
    assert np.isfinite(table.values[-1]).all() and not np.isfinite(table.values[:-1]).any()
    monkeypatch.setattr(sweeps, "_rerun", rerun)
    app.click("Try every head again")
    idle(app)
    assert np.isfinite(table.values).all()


@pytest.mark.slow
def test_heads_that_are_off_are_off_in_every_view(app, model):
    visit(app, "follow", off=True)
    every = list(np.ndindex(model.config.layers, model.config.heads))
    without = chances(model, off=every).max()
    assert app.find(ModelPicture).shown.numbers.guesses[0].chance == pytest.approx(
        without, abs=1e-4
    )
    app.open_view("Write")
    idle(app)
    assert app.find(Bars, "Candidates").values[0] == pytest.approx(without, abs=1e-4)
    app.click("Switch all on")
    idle(app)
    assert app.find(Bars, "Candidates").values[0] == pytest.approx(chances(model).max(), abs=1e-4)


@pytest.mark.slow
def test_the_controls_reshape_the_candidates(app, model):
    visit(app, "write", "Mia and")
    bars, own = app.find(Bars, "Candidates"), np.sort(chances(model, "Mia and"))[::-1]
    enter(app, "Temperature, as a number", "2")
    np.testing.assert_allclose(bars.values, nn.softmax(np.log(own) / 2)[:8], atol=1e-4)
    np.testing.assert_allclose(bars.shown.pinned, own[:8], atol=1e-4)
    enter(app, "Top-k, as a number", "3")
    assert np.count_nonzero(bars.values) == 3
    enter(app, "Top-p, as a number", "0.1")
    assert bars.values.tolist() == [1, *[0] * 7]


@pytest.mark.slow
def test_at_temperature_0_it_writes_the_likeliest_until_it_is_stopped(app, model):
    visit(app, "write")
    enter(app, "Temperature, as a number", "0")
    typed = len(written(app))
    app.click(filled(app))
    app.wait_until(lambda: len(written(app)) >= typed + 3, "it writes")
    app.click("Stop")
    idle(app)
    more = []
    for _ in written(app)[typed:]:
        more.append(int(chances(model, more=more).argmax()))
    assert written(app)[typed:] == [model.label(each) for each in more]


@pytest.mark.slow
def test_a_rival_can_be_taken_explained_and_undone(app, model):
    visit(app, "write")
    typed, second = written(app), int(np.argsort(-chances(model))[1])
    pick_bar(app, "Candidates", 1)
    assert written(app) == [*typed, model.label(second)]
    text = app.find(TokenText)
    assert text.values[len(typed)] == pytest.approx(-np.log(chances(model)[second]), abs=1e-3)
    plain = text.grab().toImage()
    app.click("Shade by surprise")
    assert text.grab().toImage() != plain
    text.setFocus()
    app.press("Left")
    app.click("Why this token?")
    idle(app)
    assert app.find(ModelPicture).shown.numbers.target == second
    assert app.find_all(Bars, "Contributions")
    app.open_view("Write")
    idle(app)
    assert written(app) == [*typed, model.label(second)]
    app.click("Undo")
    assert written(app) == typed


@pytest.mark.slow
def test_heads_leaves_out_the_first_token_and_ranks_by_a_token(app, model):
    visit(app, "heads", layer=1, head=2)
    run, heatmap = model.run(model.encode(TEXT)), app.find(Heatmap, "Weights")
    assert heatmap.caption.subject == "starter, layer 1, head 2"
    app.click("Leave out the first token")
    app.click("Rank heads")
    idle(app)
    rest = run.weights(1, 2)[-1, 1:]
    np.testing.assert_allclose(heatmap.values[-1], [0, *rest / rest.sum()], atol=1e-4)
    on_second = np.array([layer.weights()[:, -1, 1] for layer in run.layers])
    assert app.find(Bars, "Heads, ranked").values[0] == pytest.approx(on_second.max(), abs=1e-5)
    pick_bar(app, "Heads, ranked", 0)
    app.expect("Layer {}, head {}".format(*np.unravel_index(on_second.argmax(), on_second.shape)))


@pytest.mark.slow
@pytest.mark.parametrize("view", ["write", "follow"])
def test_bad_text_and_a_model_that_cannot_write_are_named(app, tmp_path, view):
    visit(app, view)
    enter(app, "Text for the model", "")
    assert "has no tokens" in app.text()
    visit(app, view, "a cat", model=str(write_miniature(tmp_path, "bert")))
    assert "predicts no next token" in app.text() and not filled(app).isEnabled()
    visit(app, view, "a cat", model="school/absent")
    assert "school/absent is not on this computer" in app.text()


@pytest.mark.slow
def test_runs_and_opened_folders_stay_in_the_list(launch, home, tmp_path):
    write_miniature(home / "runs" / "my run")
    first = launch()
    visit(first, "write", "a cat", model=str(write_miniature(tmp_path / "opened")))
    visit(first, "write")
    first.window.close()
    second = launch()
    second.click("Model: starter")
    assert second.find_all(QAbstractButton, "Open my run")
    second.click("Open opened")
    idle(second)
    assert written(second) == ["a", "·cat"]
    second.click("Model: opened")
    second.click("Forget opened")
    assert not second.find_all(QAbstractButton, "Open opened") and (tmp_path / "opened").exists()


@pytest.mark.slow
def test_a_profile_left_on_the_workbenchs_real_model_reopens_on_heads(launch, home, tmp_path):
    first = launch()
    first.click("Workbench")
    first.window.close()
    store, folder = ProgressStore(home), str(write_miniature(tmp_path / "old"))
    store.set_setting("workbench.view", "model")
    store.set_setting(
        "model view", {"version": 1, "head": [1, 2], "folder": folder, "text": "a cat"}
    )
    store.close()
    app = launch()
    app.expect("2 of 512 tokens")
    assert app.screen_title == "Lab" and "Layer 1, head 2" in app.text()


@pytest.mark.slow
def test_why_mary_is_answered_in_one_click_on_smollm2(app):
    visit(app, "follow", "A", model=str(real_folder("HuggingFaceTB/SmolLM2-135M-Instruct")))
    enter(app, "Text for the model", "When Mary and John went to the store, John gave a drink to")
    app.expect("“·Mary” 86%")
    app.click("Who wrote that?")
    assert "the lead of “·mary” over “·john”" in app.text().lower()
    assert "layer 23, head 3" in app.find(Bars, "Contributions").shown.labels


@pytest.mark.slow
def test_every_question_can_be_reached_in_a_small_window_with_large_text(launch):
    app = launch(size=(1024, 640))
    app.window.appearance.set_text_size(150)
    visit(app, "follow", method="contributions")
    tabs = app.find(Segmented, "Question")
    assert all(tabs.rect().contains(each.geometry()) for each in tabs.buttons.values())
    assert app.find(QScrollArea, "The explanation").horizontalScrollBar().maximum() == 0


@pytest.mark.slow
def test_a_heads_table_stays_while_the_keyboard_moves_in_it(app):
    visit(app, "heads")
    app.find(Heatmap, "Weights").setFocus()
    for key in ("T", "Down", "Down"):
        app.press(key)
    assert app.find_all(QWidget, "Weights, as a table")
    app.press("T")
    assert not app.find_all(QWidget, "Weights, as a table")


@pytest.mark.slow
def test_weight_on_tokens_that_do_not_fit_still_has_an_arc(launch):
    app, text = launch(size=(1024, 640)), f"{TEXT} Mia. The sun was warm. They played with the"
    app.window.appearance.set_text_size(150)
    visit(app, "follow", text, layer=0, head=0)
    picture = app.find(ModelPicture)
    shown, pictures = picture.shown, []
    for weight in (0.0, 0.9):
        looks = np.zeros_like(shown.numbers.looks)
        looks[0], looks[-1] = weight, 0.95  # The last keeps the picture's words the same.
        picture.show_map(replace(shown, numbers=replace(shown.numbers, looks=looks)))
        pictures.append(picture.grab().toImage())
    assert pictures[0] != pictures[1]
