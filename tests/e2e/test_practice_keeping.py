"""Placement, review, the notebook and the profile's dialogs, in the real window."""

import errno
import re
from contextlib import closing

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QPlainTextEdit, QScrollArea, QToolButton, QTreeView

from alg_desktop import paths
from alg_desktop.course.graph import routes
from alg_desktop.course.readers import load_course
from alg_desktop.progress import connections
from alg_desktop.progress.store import FILE_NAME, ProgressStore
from alg_desktop.tutor import ConceptState, Tutor, advice
from tests.e2e import practice_moves as moves
from tests.e2e.tours.practice_tour import tour
from tests.progress.support import WindableClock
from tests.tutor.learners import sit, slip, solve


def having(app, state):
    return {each for each, found in app.context.tutor.states().items() if found is state}


@pytest.mark.slow
def test_the_tour_works_on_an_imported_course(launch, shared):
    app = launch(shared / "courses" / "atomic-learning-graph.opml")
    tour(app)
    assert app.screens_seen >= 18 and having(app, ConceptState.MASTERED)


@pytest.mark.slow
def test_placement_credits_a_pass_gives_no_hints_and_can_be_undone(app):
    app.click("Practice")
    app.click("Take the placement check")
    app.click("Begin")
    moves.solve(app)
    (first,) = (each.concept for each in app.context.tutor.records.attempts())
    credited = routes.ancestors(app.context.course, first) | {first}
    assert having(app, ConceptState.KNOWN) == credited
    app.click("Continue")
    part = moves.parts(app)[0]
    for wrong in ("987", "986"):
        moves.answer(app, 0, [[wrong] * part.shape[1]] * part.shape[0])
        app.click("Check")
        assert "Hint" not in app.text() and "Show me" not in app.text()
    assert "stays on your route" in app.text()
    app.click("Continue")
    while moves.is_asking(app):
        app.click("I don’t know this yet")
    assert f"{len(credited)} concepts credited" in app.text()
    app.click("Undo the credit")
    assert having(app, ConceptState.KNOWN) == set()


@pytest.mark.slow
def test_the_days_reviews_from_today_to_an_empty_queue(app):
    tutor = app.context.tutor
    tutor.clock = clock = WindableClock()
    for each in ("dot-product", "vectors"):
        solve(sit(tutor, each))
    app.click("Practice")
    clock.advance(days=3)
    app.context.progress_changed.emit()  # as when the window is returned to next morning
    app.settle()
    assert "2 concepts to review" in app.text()
    assert app.find(QToolButton, "Practice").accessibleDescription() == "2 due for review"
    app.click("Start the review")
    assert "Review 1 of 4" in app.text() and "Review · 2" in app.text()
    moves.pass_review(app)
    assert "All reviewed" in app.text() and tutor.due() == []


@pytest.mark.slow
def test_a_repeated_slip_is_counted_and_points_back(app):
    for _ in range(2):
        slip(sit(app.context.tutor, "attention-pooling"), "keys-blended").abandon()
    app.click("Practice")
    app.click("Progress")
    assert "Keys instead of values\n2 times" in app.text()
    app.click("Today")
    app.click(f"Practise {app.context.course.concepts_by_id['qkv'].title}")
    assert moves.is_practising(app, "qkv")


@pytest.mark.slow
def test_notes_are_added_edited_exported_and_deleted(app, tmp_path):
    app.choose("Notebook")
    app.type_into(app.find(QPlainTextEdit, "A new takeaway"), "First thought")
    app.click("Add the takeaway")
    app.click("Edit the note: First thought")
    app.type_into(app.find(QPlainTextEdit, "Edit the note"), "Second thought")
    app.click("Export as Markdown")
    app.pick_path(tmp_path / "notes.md")
    assert (tmp_path / "notes.md").read_text(encoding="utf-8").endswith("\nSecond thought\n")
    app.click("Done")
    for answer, left in (("Cancel", 1), ("Delete", 0)):
        app.click("Delete the note")
        app.click(answer)
        assert len(app.context.tutor.records.notes()) == left


@pytest.mark.slow
def test_back_up_reset_and_restore_from_the_file_menu(app, tmp_path):
    solve(sit(app.context.tutor, "vectors"))
    app.choose("Back up progress")
    app.pick_path(tmp_path / "mine.algbackup")
    for answer, left in (("Cancel", {"vectors"}), ("Reset", set())):
        app.choose("Reset progress")
        app.click(answer)
        assert having(app, ConceptState.MASTERED) == left
    (tmp_path / "photo.jpg").write_bytes(b"\xff\xd8" * 400)
    app.choose("Restore progress")
    app.pick_path(tmp_path / "photo.jpg")
    assert "photo.jpg is not a backup" in app.text()
    app.click("Close")
    app.choose("Restore progress")
    app.pick_path(tmp_path / "mine.algbackup")
    assert "1 concept mastered" in app.text()
    app.click("Restore")
    assert having(app, ConceptState.MASTERED) == {"vectors"}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("answer", "mastered", "asked_again"),
    [("Restore", {"vectors"}, False), ("Start afresh", set(), False), ("Cancel", set(), True)],
)
def test_a_damaged_profile_offers_its_backup(launch, home, answer, mastered, asked_again):
    course = load_course(paths.builtin_course()).course
    with closing(ProgressStore(home)) as store:
        solve(sit(Tutor(course, store), "vectors"))
    (home / FILE_NAME).write_text("damaged " * 100)
    app = launch()
    assert isinstance(app.front, QDialog) and "1 concept mastered" in app.text()
    app.click(answer)
    assert having(app, ConceptState.MASTERED) == mastered
    assert (app.context.store.recovery is not None) == asked_again


@pytest.mark.slow
def test_a_full_disk_gets_a_notice_and_the_exercise_goes_on(app, monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(connections, "for_writing", refuse)
    app.context.store.read("PRAGMA max_page_count = 1")
    app.context.tutor.records.save_draft("long", "x" * 50_000)
    moves.open_practice(app, "vectors")
    moves.solve(app)
    assert "the disk is full" in app.text() and "You have mastered" in app.text()


@pytest.mark.slow
def test_a_passed_exercise_is_not_asked_again_at_the_next_launch(launch):
    app = launch()
    moves.open_practice(app, "vectors")
    moves.solve(app)
    app.window.close()
    assert "Practise any concept" in launch().text()


@pytest.mark.slow
def test_progress_offers_no_review_once_the_days_share_is_done(app, monkeypatch):
    monkeypatch.setattr(advice, "DAILY_REVIEWS", 1)
    tutor = app.context.tutor
    tutor.clock = clock = WindableClock()
    for each in ("dot-product", "vectors"):
        solve(sit(tutor, each))
    clock.advance(days=3)
    app.click("Practice")
    assert "1 more concept can wait" in app.text()
    app.click("Start the review")
    moves.pass_review(app)
    app.click("Progress")
    assert tutor.due() and moves.main_button(app).text() == "What to do next"


@pytest.mark.slow
def test_a_long_notebook_fills_as_it_is_scrolled(app):
    for number in range(50):
        app.context.tutor.records.add_note("vectors", "takeaway", f"Thought {number}.", number)
    app.choose("Notebook")
    assert "Thought 0." in app.text() and "Thought 49." not in app.text()
    bar = app.find(QScrollArea, "Notebook").verticalScrollBar()
    for _ in range(4):
        bar.setValue(bar.maximum())
        app.settle()
    assert re.findall(r"^Thought (\d+)", app.text(), re.MULTILINE) == [*map(str, range(50))]
    assert "More notes" not in app.text()


@pytest.mark.slow
def test_the_list_of_concepts_shows_stars_and_opens_by_click_and_by_key(app):
    tutor = app.context.tutor
    solve(sit(tutor, "vectors"))
    route = tutor.full_route()
    app.click("Practice")
    concepts = app.find(QTreeView, "Concepts")
    cells = [concepts.model().index(1 + route.index("vectors"), column) for column in range(3)]
    title = tutor.course.concepts_by_id["vectors"].title
    assert [each.data() for each in cells] == [title, "★", "Mastered · review in 2 days"]
    app.click(concepts.viewport(), concepts.visualRect(cells[0]).center())
    assert moves.is_practising(app, "vectors")
    app.click("Today")
    app.find(QTreeView, "Concepts").setFocus(Qt.FocusReason.TabFocusReason)
    for key in ("Down", "Return"):
        app.press(key)
    assert moves.is_practising(app, route[1])
