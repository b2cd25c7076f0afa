import pytest
from PySide6.QtWidgets import QAbstractButton, QApplication

from alg_desktop.course.sources import works as listed
from alg_desktop.course.sources.citing import textbook_receipt_block
from alg_desktop.course.sources.textbook import Textbook
from alg_desktop.ui.screens import textbook_sheet
from alg_desktop.ui.shell import works_offer
from alg_desktop.ui.widgets.rich_text import RichPage, RichText
from tests.course.test_measuring import HOLDS
from tests.course.test_textbook import FILES, SECTIONS, mirror  # noqa: F401
from tests.e2e.test_lesson import highlighted

NOTE = "Every token gathers a little from those before it."


@pytest.fixture
def course(tmp_path, works):
    text = works.section_text("cs231n-attention")
    paragraphs = (text.text[slice(*text.paragraph_around(s))] for s in text.sentence_starts)
    cited = textbook_receipt_block(works, next(p for p in paragraphs if "\\\\(" in p))
    folder = tmp_path / "course"
    (folder / "concepts").mkdir(parents=True)
    (folder / "course.toml").write_text(
        'format = 2\nid = "r"\ntitle = "R"\ngoal = "a"\n'
        f'[[source]]\nid = "notes"\ntitle = "Notes"\nkind = "handbook"\ntext = "{NOTE}"\n'
    )
    (folder / "concepts/a.md").write_text(
        '+++\ntitle = "A"\n+++\n## One\n::: given\ns = [2, 5]\nunused = 77\n:::\n'
        f"They add up to {{{{sum(s)}}}}.\n::: receipt notes\n{NOTE}\n:::\n{HOLDS}{cited}"
        f"## Two\nText.\n{HOLDS.replace('least', 'most')}{HOLDS.replace('starter', 'gpt2')}",
        "utf-8",
    )
    return folder


@pytest.fixture
def lesson(launch, course):
    app = launch(course)
    app.click("Start the lesson")
    return app


def press(app, name):
    app.find(QAbstractButton, name).setFocus()
    app.press("Space")


@pytest.mark.slow
def test_the_own_passage_stands_in_until_the_outside_work_is_here(lesson, shared):
    assert NOTE in lesson.find(RichText, "The course’s own passage").toPlainText()
    assert "Quoted" not in lesson.text()
    press(lesson, "Get CS231n")
    lesson.click("Use a folder")
    lesson.pick_path(shared)
    assert "1 of the 1" in lesson.text()
    lesson.click("Close")
    places = [lesson.text().index(w) for w in ("Quoted: CS231n", "Measured", "Computed", "Own")]
    assert places == sorted(places) and not lesson.find_all(RichText, "The course’s own")
    press(lesson, "Open the source")
    page = lesson.find(RichPage, "Source")
    lesson.wait_until(lambda: page.is_typeset, "the source is typeset")
    assert "\ufffc" in highlighted(page).selectedText() and "Karpathy" in lesson.text()
    page.setTextCursor(highlighted(page))
    lesson.click("Copy as receipt")
    cited = lesson.context.course.concepts[0].steps[0].receipts[1]
    assert cited.fingerprint in QApplication.clipboard().text()


def test_a_passage_of_the_notes_opens_and_is_copied_as_a_receipt(lesson):
    press(lesson, "Open the source")
    page = lesson.find(RichPage, "Source")
    page.setTextCursor(highlighted(page))
    lesson.click("Copy as receipt")
    assert QApplication.clipboard().text() == f"::: receipt notes\n{NOTE}\n:::\n"


def test_a_computed_receipt_opens_to_its_inputs_and_arithmetic(lesson):
    press(lesson, "Computed")
    shown = lesson.find(RichText, "Inputs and arithmetic").toPlainText()
    assert "[2, 5]" in shown and "sum(s) gives 7" in shown and "77" not in shown
    press(lesson, "Computed")
    assert not lesson.find_all(RichText, "Inputs and arithmetic")


@pytest.mark.slow
def test_a_button_measures_a_true_a_false_and_a_waiting_claim(lesson):
    press(lesson, "Measured")
    press(lesson, "Measure it now")
    lesson.expect("which is at least 0.5")
    lesson.click("Next")
    assert "at least 0.5" not in lesson.text()
    press(lesson, "Measured")
    for each in lesson.find_all(QAbstractButton, "Measure it now"):
        lesson.click(each)
    lesson.expect("but the course claims at most 0.5")
    lesson.expect("gpt2 is not on this computer")


@pytest.mark.slow
def test_the_works_are_offered_once_and_one_action_fetches_them(
    launch,
    course,
    mirror,  # noqa: F811
    monkeypatch,
    qtbot,
):
    monkeypatch.setattr(works_offer, "_DELAY_MS", 0)
    monkeypatch.setattr(listed.Work, "download_address", mirror.address)
    monkeypatch.setattr(textbook_sheet, "cited_sections", lambda _course: SECTIONS)
    app = launch(course)
    works_offer.offer_works_later(app.window)
    app.expect("not on this computer yet")
    assert mirror.asked == []
    app.click("Get them")
    app.click("Download them")
    app.expect("2 of the 2")
    assert mirror.asked == list(FILES) and not Textbook(sections=SECTIONS).missing
    app.click("Close")
    works_offer.offer_works_later(app.window)
    qtbot.wait(200)
    assert "not on this computer yet" not in app.text()
