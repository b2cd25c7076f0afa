import socket
import sys
import threading
from pathlib import Path

import pytest
from PySide6.QtCore import QFileSystemWatcher, QMimeData, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QColor, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import (
    QApplication,
    QComboBox,
    QLabel,
    QLineEdit,
    QListWidget,
    QWidget,
    QWidgetItem,
)
from shiboken6 import getAllValidWrappers

from alg_desktop import cli, paths
from alg_desktop.course.readers import load_course
from alg_desktop.progress.store import ProgressStore
from alg_desktop.ui import theme
from alg_desktop.ui.screens.lab.heads.token_list import TokenList
from alg_desktop.ui.shell import courses
from alg_desktop.ui.shell.crashes import LOG_NAME, report_crashes
from alg_desktop.ui.shell.navigation import SCREENS
from alg_desktop.ui.shell.window import MainWindow
from alg_desktop.ui.widgets.rich_text import RichText
from tests.bench.synthetic import write_course


@pytest.fixture
def folder(tmp_path):
    made = tmp_path / "my coursé"
    assert cli.main(["new", str(made)]) == 0
    return made


@pytest.mark.slow
def test_a_course_opens_from_the_menu_and_is_then_recent(app, folder):
    app.choose("Open course folder")
    app.pick_path(folder)
    app.wait_until(lambda: app.context.course.id != "attention", "the course opens")
    title = app.context.course.title
    app.choose("The built-in course")
    app.expect("Attention, from vectors up")
    app.choose("my coursé")
    app.expect(title)


@pytest.mark.slow
def test_a_dropped_course_opens(app, folder):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(folder))])
    how = (
        Qt.DropAction.CopyAction,
        data,
        Qt.MouseButton.LeftButton,
        Qt.KeyboardModifier.NoModifier,
    )
    QApplication.sendEvent(app.window, QDragEnterEvent(QPointF(400, 300), *how))
    QApplication.sendEvent(app.window, QDropEvent(QPointF(400, 300), *how))
    app.expect(load_course(folder).course.title)


@pytest.mark.slow
def test_a_refused_course_names_the_cause_and_the_open_one_stays(app, tmp_path):
    feeds = tmp_path / "feeds.opml"
    feeds.write_text(
        '<opml><body><outline text="News" xmlUrl="http://example.org/"/></body></opml>'
    )
    app.choose("Open course…")
    app.pick_path(feeds)
    app.expect("That course did not open")
    assert "feed" in app.text().replace("feeds.opml", "")
    app.click("Close")
    assert "Attention, from vectors up" in app.text()


def test_a_repaired_course_says_so(launch, shared):
    app = launch(shared / "courses" / "copied-from-browser.txt")
    assert "copied-from-browser.txt was repaired while reading." in app.text()
    app.click("Details")
    assert app.find(QListWidget).count() == len(app.window.courses.loaded.notices) > 1


@pytest.mark.slow
def test_the_map_of_a_newly_opened_course_has_the_focus(app, folder):
    app.choose("Open course folder")
    app.pick_path(folder)
    app.expect(load_course(folder).course.title)
    assert app.window.focusWidget() is app.find(QWidget, "Concept map")


@pytest.mark.slow
def test_a_saved_folder_reloads_in_place_and_lists_its_problems(launch, folder):
    app = launch(folder)
    app.click("Start the lesson")
    app.click("Next")
    concept_id = app.context.tutor.last_concept
    second = app.context.tutor.steps(concept_id)[1]
    file = folder / "concepts" / f"{concept_id}.md"
    good = file.read_text("utf-8").replace(f"## {second.title}", "## A new title")
    file.write_text(good, "utf-8")
    app.expect("A new title")
    assert "Step 2 of" in app.text()

    file.write_text(good + "\n::: nonsense\n:::\n", "utf-8")
    app.expect("the last version that opened")
    assert "A new title" in app.text()
    app.click("List the problems")
    line = good.count("\n") + 2
    assert f"{file.name}, line {line}" in app.find(QListWidget).item(0).text()
    app.click("Close")
    file.write_text(good, "utf-8")
    app.wait_until(lambda: "last version" not in app.text(), "the notice goes")


@pytest.mark.slow
def test_every_file_of_a_large_course_is_watched_and_none_of_the_one_before(app, tmp_path):
    folder = write_course(tmp_path / "large", 450).resolve()
    watcher = app.window.findChild(QFileSystemWatcher)
    app.choose("Open course folder")
    app.pick_path(folder)
    files = {each for each in folder.rglob("*") if each.is_file()}
    app.wait_until(lambda: set(map(Path, watcher.files())) == files, "all are watched", seconds=20)
    last = Path(watcher.files()[-1])
    last.write_text(last.read_text("utf-8").replace('title = "', 'title = "New '), "utf-8")
    app.wait_until(
        lambda: app.context.course.concepts_by_id[last.stem].title.startswith("New "),
        "the course is read again",
        seconds=20,
    )


@pytest.mark.slow
def test_the_window_says_what_it_is_reading_and_nothing_moves(app, folder, monkeypatch):
    may_finish = threading.Event()
    monkeypatch.setattr(courses, "load_course", lambda at: may_finish.wait(9) and load_course(at))
    before = app.window.screens.geometry()
    app.choose("Open course folder")
    app.pick_path(folder)
    app.expect("Reading my coursé…")
    assert app.window.screens.geometry() == before
    may_finish.set()
    app.expect(load_course(folder).course.title)
    assert "Reading my" not in app.text()


@pytest.mark.slow
def test_course_text_is_never_read_as_html(launch, folder):
    trap = "<img src='x'><b>bold</b> & co"
    for file in (folder / "course.toml", *folder.glob("concepts/*.md")):
        text = file.read_text("utf-8").replace('title = "', f'title = "{trap}')
        file.write_text(text.replace("}\n\n", f"}}\n\n{trap} ", 1), "utf-8")
    app = launch(folder)
    for screen in ("Map", "Practice", "Lesson"):
        app.click(screen)
        trapped = [label for label in app.find_all(QLabel) if "<b>" in label.text()]
        assert trapped
        assert all(label.textFormat() == Qt.TextFormat.PlainText for label in trapped)
    assert "<b>bold</b> & co" in app.find(RichText, "Step text").toPlainText()


@pytest.mark.slow
def test_dark_and_text_size_are_remembered(launch):
    first = launch()
    height = first.find(QLabel, "Welcome").height()
    first.choose("Dark")
    first.press("Ctrl+=")
    first.window.close()
    again = launch()
    assert again.window.grab().toImage().pixelColor(2, 500) == QColor(theme.DARK.sunken)
    assert again.find(QLabel, "Welcome").height() > height


@pytest.mark.qt_no_exception_capture
def test_an_unexpected_error_is_logged_and_explained(app, home, monkeypatch):
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    report_crashes(app.window, home)
    app.click("I know this")
    QTimer.singleShot(0, lambda: 1 / 0)
    app.expect("Something went wrong")
    assert "ZeroDivisionError" not in app.text()
    assert "ZeroDivisionError" in (home / LOG_NAME).read_text()
    app.click("Close")
    assert "1 of" in app.text()


@pytest.mark.slow
def test_no_screen_touches_the_network(launch, monkeypatch):
    calls = []

    def refuse(*arguments, **_):
        calls.append(arguments)
        raise OSError("no network in this test")

    for owner, name in (
        (socket.socket, "connect"),
        (socket.socket, "sendto"),
        (socket, "getaddrinfo"),
    ):
        monkeypatch.setattr(owner, name, refuse)
    app = launch()
    for screen in SCREENS:
        app.click(screen.title)
    app.click("Lab")
    app.click("Model:")
    app.choose("Cited works")
    app.expect("cited sections")
    assert calls == []
    assert "PySide6.QtNetwork" not in sys.modules


@pytest.mark.slow
def test_quitting_with_work_that_cannot_be_saved_asks_first(launch, home):
    (home / "progress.sqlite3").mkdir()
    app = launch()
    app.click("I know this")
    app.choose("Quit")
    assert app.window.isVisible() and "Back up progress" in app.text()
    app.click("Quit anyway")
    assert not app.window.isVisible()


def test_a_first_window_leaves_room_for_its_title_bar(qtbot, home):
    window = MainWindow(ProgressStore(home), load_course(paths.resource("starter-course")))
    qtbot.addWidget(window)
    room = window.screen().availableSize()
    assert window.height() <= room.height() - 30


def test_placeholder_text_is_legible(app):
    colour = app.find(QLineEdit, "Search").palette().placeholderText().color()
    assert colour.alpha() == 255 and theme.contrast(colour.name(), theme.colours().surface) >= 4.5


def test_tabbing_wraps_no_layout_item(app):
    """PySide would hand such a wrapper to whatever next takes the freed item's address."""

    def wrapped():
        return {each for each in getAllValidWrappers() if isinstance(each, QWidgetItem)}

    before, first = wrapped(), app.window.focusWidget()
    app.press("Tab")
    assert app.window.focusWidget() is not first and wrapped() <= before


@pytest.mark.slow
def test_a_drop_down_list_shows_its_entries_whole(launch):
    app = launch(size=(1024, 640))
    app.window.appearance.set_text_size(150)
    app.click("Workbench")
    tokens = TokenList("Token")
    tokens.setParent(app.window)
    tokens.list_tokens(["a", "·misunderstandings"])
    for box in (app.find(QComboBox, "View"), tokens):
        box.showPopup()
        app.settle()
        view = box.view()
        last = view.visualRect(box.model().index(box.count() - 1, 0))
        assert view.viewport().rect().contains(last) and last.width() >= view.sizeHintForColumn(0)
        box.hidePopup()
    tokens.list_tokens(["a"] * 40)
    tokens.showPopup()
    app.settle()
    assert tokens.view().verticalScrollBar().isVisible()
    tokens.hidePopup()
