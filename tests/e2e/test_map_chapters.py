from itertools import combinations

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QColor, QWheelEvent
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel

from alg_desktop.ui import theme
from alg_desktop.ui.screens.map.canvas import MapCanvas
from alg_desktop.ui.screens.map.outline import Outline
from alg_desktop.ui.screens.map.overview import Overview
from tests.bench.synthetic import write_course
from tests.e2e.tours.map_tour import click_card


def plate_of(app, concept_id):
    plates = app.find_all(QAbstractButton, "Chapter ")
    return next(each for each in plates if concept_id in each.chapter.concepts)


def wholly_shown(widget):
    return widget.visibleRegion().boundingRect() == widget.rect()


def test_a_new_learner_sees_every_chapter_with_its_progress_and_the_route(app):
    course = app.context.course
    titles = dict.fromkeys(each.chapter for each in course.concepts)
    plates = app.find_all(QAbstractButton, "Chapter ")
    assert [each.accessibleName() for each in plates] == [
        f"Chapter {number}: {title}" for number, title in enumerate(titles, 1)
    ]
    assert all(map(wholly_shown, plates))
    first = app.context.tutor.next_concept()
    assert "Start here" in plate_of(app, first).accessibleDescription()
    assert "Goal" in plate_of(app, course.goal).accessibleDescription()
    assert "on your route" not in plate_of(app, "kv-cache").accessibleDescription()
    app.click("I know this")
    assert plate_of(app, first).accessibleDescription().startswith("1 of ")


def test_the_dots_show_what_is_done_and_what_is_next(app):
    def colour(concept_id):
        plate = plate_of(app, concept_id)
        image = plate.grab().toImage()
        return image.pixelColor((plate.dots[concept_id] - QPointF(1, 3)).toPoint())

    first = app.context.tutor.next_concept()
    assert colour(first) == QColor(theme.LIGHT.accent)
    assert colour("kv-cache") == QColor(theme.LIGHT.surface)
    app.click("I know this")
    assert colour(first) == QColor(theme.LIGHT.good)


def test_a_plate_is_painted_afresh_for_each_change_of_its_look(app):
    plate = plate_of(app, "kv-cache")
    inside = plate.rect().adjusted(2, 30, -30, -15)  # None of the page behind it shows here.
    for change in (
        plate.setFocus,
        lambda: app.find(Overview).select("kv-cache"),
        lambda: app.choose("Dark"),
        lambda: plate.setAttribute(Qt.WidgetAttribute.WA_UnderMouse),
        lambda: plate.resize(plate.width() - 20, plate.height()),
    ):
        before = plate.grab(inside).toImage()
        change()
        assert plate.grab(inside).toImage() != before


def test_twelve_chapters_of_seventy_concepts_fit_the_window(launch, tmp_path):
    folder = write_course(tmp_path / "course", 72)
    for number, file in enumerate(sorted((folder / "concepts").iterdir())):
        text = file.read_text("utf-8").replace('chapter = "', f'chapter = "{number // 6}"\n# ')
        file.write_text(text, "utf-8")
    plates = launch(folder).find_all(QAbstractButton, "Chapter ")
    assert len(plates) == 12 and all(map(wholly_shown, plates))
    assert not any(a.geometry().intersects(b.geometry()) for a, b in combinations(plates, 2))
    assert all(each.grab() and len(each.dots) == 6 for each in plates)


@pytest.mark.slow
def test_a_dot_opens_its_card_and_zooming_out_returns(app):
    plate = plate_of(app, "temperature")
    plate.grab()
    app.click(plate, plate.dots["temperature"].toPoint())
    canvas = app.find(MapCanvas)
    assert canvas.selected == "temperature"
    assert canvas.viewport().rect().contains(canvas.card_area("temperature").toRect())
    for _ in range(3):
        if canvas.isVisible():
            app.click("Zoom out")
    assert app.window.focusWidget() is plate_of(app, "temperature")


def test_zooming_in_opens_the_chapter_under_the_pointer(app):
    plate, viewport = plate_of(app, "kv-cache"), app.find(Overview).viewport()
    at = plate.mapToGlobal(QPointF(plate.rect().center()))
    turn = QPoint(), QPoint(0, 120), Qt.MouseButton.NoButton, Qt.KeyboardModifier.ControlModifier
    wheel = QWheelEvent(viewport.mapFromGlobal(at), at, *turn, Qt.ScrollPhase.NoScrollPhase, False)
    QApplication.sendEvent(viewport, wheel)
    assert app.find(MapCanvas).selected in plate.chapter.concepts


@pytest.mark.slow
def test_the_keyboard_walks_the_chapters_goes_in_and_comes_back(app):
    app.press("Right")
    assert app.window.focusWidget().accessibleName().startswith("Chapter 1")
    app.press("Right")
    second = app.window.focusWidget()
    assert second.accessibleName().startswith("Chapter 2")
    app.press("Down")
    below = app.window.focusWidget()
    assert below.x() == second.x() and below.y() > second.y()
    app.press("Return")
    assert app.window.focusWidget() is app.find(MapCanvas)
    assert app.find(MapCanvas).selected in below.chapter.concepts
    app.press("Esc")
    assert app.window.focusWidget() is below


@pytest.mark.slow
def test_a_stand_in_leads_to_the_card_in_its_own_chapter(app):
    click_card(app, "qkv")
    canvas = app.find(MapCanvas)
    box = next(
        box
        for each, box in canvas.drawing.references
        if each.concept == "softmax" and "qkv" in each.needed_by
    )
    offset = (box.center() - canvas.drawing.cards["qkv"].center()) * canvas.zoom
    app.click(canvas.viewport(), (canvas.card_area("qkv").center() + offset).toPoint())
    assert canvas.selected == "softmax"
    assert canvas.viewport().rect().contains(canvas.card_area("softmax").toRect())


@pytest.mark.slow
def test_the_outline_says_what_each_chapter_shows(app):
    plates = app.find_all(QAbstractButton, "Chapter ")
    app.click("Outline")
    model = app.find(Outline).model()
    rows = {model.index(r, 0).data(): model.index(r, 1).data() for r in range(model.rowCount())}
    for plate in plates:
        standing = rows[plate.accessibleName()]
        assert "done" in standing and plate.accessibleDescription().startswith(standing)


@pytest.mark.slow
def test_a_small_window_with_large_text_shows_the_summary_and_many_cards(launch):
    app = launch(size=(1024, 640))
    app.window.appearance.set_text_size(150)
    app.settle()
    course, first = app.context.course, app.context.tutor.next_concept()
    assert wholly_shown(app.find(QLabel, "0 of "))
    assert wholly_shown(app.find(QLabel, course.concepts_by_id[first].summary[:20]))
    assert sum(map(wholly_shown, app.find_all(QAbstractButton, "Chapter "))) >= 6
    click_card(app, "scaling")
    canvas = app.find(MapCanvas)
    view = canvas.viewport().rect()
    assert sum(view.contains(canvas.card_area(each).toRect()) for each in canvas.drawing.cards) >= 5
    app.context.map_requested.emit("build-a-gpt")
    app.settle()
    buttons = app.find(QAbstractButton, "Zoom out").parentWidget().geometry()
    assert not buttons.intersects(canvas.card_area("build-a-gpt").toRect())


@pytest.mark.slow
def test_every_chapter_opens_with_all_its_cards_within_the_width(app):
    for chapter in [each.chapter for each in app.find(Overview).plates]:
        app.click(plate_of(app, chapter.concepts[0]), QPoint(14, 24))
        canvas = app.find(MapCanvas)
        for card in map(canvas.card_area, chapter.concepts):
            assert card.left() >= 0 and card.right() <= canvas.viewport().width(), chapter.title
        app.click("Chapters")


@pytest.mark.slow
def test_a_crowd_of_dots_has_names_all_over_it(launch, tmp_path):
    folder = write_course(tmp_path / "course", 200)
    for file in (folder / "concepts").iterdir():
        file.write_text(file.read_text("utf-8").replace('chapter = "', '# "'), "utf-8")
    app = launch(folder)
    app.click("Everything")
    app.wait_until(lambda: app.find_all(MapCanvas), "the map is laid out")
    app.click("Fit the whole map")
    names = app.find(MapCanvas).drawing.landmarks
    assert len(names) > 15
    assert not any(one.intersects(other) for one, other in combinations(names.values(), 2))


def test_a_course_without_chapters_fitted_whole_names_its_landmarks(launch, tmp_path):
    (tmp_path / "concepts").mkdir()
    (tmp_path / "course.toml").write_text(
        'format = 2\nid = "chain"\ntitle = "Chain"\ngoal = "c29"\n'
    )
    for n in range(30):
        needs = f'[needs]\nc{n - 1} = "It comes first."\n' * bool(n)
        text = f'+++\ntitle = "Idea {n}"\nsummary = "One."\n{needs}+++\n\n## A\n\nText.\n'
        (tmp_path / f"concepts/c{n}.md").write_text(text)
    app = launch(tmp_path)
    app.click("Fit the whole map")
    canvas = app.find(MapCanvas)
    names = canvas.drawing.landmarks
    assert {"c0", "c29"} <= set(names) and len(names) > 20
    assert not any(one.intersects(other) for one, other in combinations(names.values(), 2))
    assert min(box.height() for box in names.values()) * canvas.zoom >= 11
    aside = (names["c29"].center() - canvas.drawing.cards["c29"].center()) * canvas.zoom
    app.click(canvas.viewport(), (canvas.card_area("c29").center() + aside).toPoint())
    assert canvas.selected == "c29"


@pytest.mark.slow
def test_text_made_larger_on_another_screen_is_not_cut_on_coming_back(app):
    app.context.map_requested.emit("build-a-gpt")
    app.click("Reference")
    app.window.appearance.set_text_size(150)
    app.settle()
    app.click("Map")
    summary = app.find(QLabel, app.context.course.concepts_by_id["build-a-gpt"].summary[:20])
    assert summary.height() >= summary.heightForWidth(summary.width())


def test_every_chapter_keeps_its_dots_under_a_banner(launch):
    plates = launch(size=(1280, 748)).find_all(QAbstractButton, "Chapter ")
    assert plates and all(each.grab() and each.dots for each in plates)
