import os
import re
import time
from html.parser import HTMLParser
from pathlib import Path

import pytest
from anki.collection import Collection, ImportAnkiPackageRequest

from alg_desktop.cli import main
from alg_desktop.course.graph.chapters import chapters
from alg_desktop.exports import anki_dates, build
from tests.course.samples import edition
from tests.exports.samples import LIVE_TEXTS, REAL, builtin, real_course, small_course


@pytest.fixture
def collection(tmp_path):
    opened = Collection(str(tmp_path / "collection.anki2"))
    yield opened
    opened.close()


def import_course(collection, course, folder):
    (folder / "deck.apkg").write_bytes(build(course, "anki").content)
    request = ImportAnkiPackageRequest(package_path=str(folder / "deck.apkg"))
    return collection.import_anki_package(request).log


def cards(collection):
    return [collection.get_card(each) for each in collection.find_cards("")]


@pytest.mark.slow
@pytest.mark.parametrize("name", REAL)
def test_a_real_course_imports_with_mathjax_and_credit(name, request, collection, tmp_path):
    course = real_course(name, request)
    import_course(collection, course, tmp_path)
    answers = [card.answer() for card in cards(collection)]
    assert len(collection.find_notes("tag:idea")) == len(course.concepts)
    assert all("Licence: " in each for each in answers)
    assert any(r"\(" in each or r"\[" in each for each in answers)
    for each in answers:
        assert "$" not in each
        assert each.count(r"\(") == each.count(r"\)") and each.count(r"\[") == each.count(r"\]")


def test_importing_after_an_edit_updates_and_keeps_the_schedule(collection, tmp_path, monkeypatch):
    first = import_course(collection, small_course("It is $x < 1$."), tmp_path)
    collection.decks.select(cards(collection)[0].did)
    card = collection.sched.getCard()
    collection.sched.answerCard(card, 4)
    before = {each.id: (each.ivl, each.reps) for each in cards(collection)}
    later = time.time() + 60
    monkeypatch.setattr(time, "time", lambda: later)
    edited = small_course("It is $x < 2$.", ids=("new", "first", "second"), title="Renamed")
    second = import_course(collection, edited, tmp_path)
    assert (len(first.new), len(second.updated), len(second.new)) == (4, 4, 2)
    after = {each.id: (each.ivl, each.reps) for each in cards(collection)}
    assert before[card.id][1] == 1 and before.items() <= after.items()
    assert r"\(x &lt; 2\)" in collection.get_card(card.id).answer()


def test_two_courses_do_not_share_notes(collection, tmp_path):
    import_course(collection, small_course(), tmp_path)
    other = small_course().model_copy(update={"id": "other"})
    assert len(import_course(collection, other, tmp_path).new) == 4


def test_course_text_stays_text(collection, tmp_path):
    class Tags(HTMLParser):
        def handle_starttag(self, tag, attributes):
            assert tag not in ("script", "img")
            assert all(name == "href" and value.startswith("http://") for name, value in attributes)

    import_course(collection, small_course("\n\n".join(LIVE_TEXTS), title="=1+1 <b>"), tmp_path)
    assert len(cards(collection)) == 4
    for card in cards(collection):
        assert card.answer_av_tags() == []
        for field in card.note().fields:
            Tags().feed(field)
            assert field.startswith("<")
            assert not re.search(r"\[(?:sound|latex|\$)", field)
            assert not any("href" in tex for tex in re.findall(r"\\[(\[](.*?)\\[)\]]", field))


def test_a_course_with_no_id_keeps_its_notes_when_a_concept_is_added(collection, tmp_path):
    first = import_course(collection, edition(tmp_path, ("dough", "rising")), tmp_path)
    grown = import_course(collection, edition(tmp_path, ("dough", "rising", "crust")), tmp_path)
    other = import_course(collection, edition(tmp_path, ("dough",), "book"), tmp_path)
    assert [len(each.new) for each in (first, grown, other)] == [2, 1, 1]


@pytest.fixture
def studied(collection, tmp_path, monkeypatch):
    """A course written yesterday, whose every note the learner has since edited and tagged."""
    folder, deck = tmp_path / "course", tmp_path / "deck.apkg"
    assert main(["new", str(folder)]) == 0
    for file in folder.rglob("*"):
        os.utime(file, (time.time() - 86_400,) * 2)

    def export_and_import():
        assert main(["export", str(folder), "--to", "anki", "--out", str(deck), "--force"]) == 0
        return collection.import_anki_package(ImportAnkiPackageRequest(package_path=str(deck))).log

    export_and_import()
    for note in map(collection.get_note, collection.find_notes("")):
        note["Back"] += " My mnemonic."
        note.add_tag("mine")
        collection.update_note(note)
    note_type = collection.models.by_name("alg-desktop")
    note_type["css"] += "/* my style */"
    collection.models.update_dict(note_type)
    later = time.time() + 60
    monkeypatch.setattr(time, "time", lambda: later)
    return folder, export_and_import


def edited_notes(collection):
    return len(collection.find_notes("tag:mine mnemonic"))


@pytest.mark.slow
@pytest.mark.parametrize("meanwhile", ["nothing", "files touched", "dates lost", "dates damaged"])
def test_an_unchanged_deck_keeps_the_learners_edits(meanwhile, studied, collection, home):
    folder, export_and_import = studied
    if meanwhile == "files touched":
        for file in folder.rglob("*"):
            os.utime(file, (time.time(),) * 2)
    elif meanwhile == "dates lost":
        (home / anki_dates.FILE_NAME).unlink()
    elif meanwhile == "dates damaged":
        (home / anki_dates.FILE_NAME).write_text('{"notes": [')
    log = export_and_import()
    assert not log.updated and not log.new
    assert edited_notes(collection) == collection.note_count() > 2
    assert "my style" in collection.models.by_name("alg-desktop")["css"]


def test_only_the_note_that_changed_is_replaced(studied, collection):
    folder, export_and_import = studied
    file = folder / "concepts/softmax.md"
    text, count = re.subn(r"(?m)^(summary = [\"']+)", r"\1Reworded. ", file.read_text("utf-8"))
    file.write_text(text, "utf-8")
    assert count == len(export_and_import().updated) == len(collection.find_notes("Reworded")) == 1
    assert edited_notes(collection) == collection.note_count() - 1
    assert not export_and_import().updated


def test_a_date_from_a_clock_that_ran_ahead_is_not_kept(monkeypatch):
    now = time.time()
    monkeypatch.setattr(time, "time", lambda: now + 365 * 86_400)
    dates = anki_dates.NoteDates()
    dates.date("guid", ["first"])
    assert dates.date("guid", ["text"]) > now and dates.save() == ()
    monkeypatch.setattr(time, "time", lambda: now)
    assert anki_dates.NoteDates().date("guid", ["text"]) < now


def test_a_deck_is_made_even_if_its_dates_cannot_be_kept(home):
    (home / anki_dates.FILE_NAME).mkdir()
    deck = build(small_course(), "anki")
    assert deck.content.startswith(b"PK") and "cannot be written" in deck.notices[0]


@pytest.mark.slow
def test_each_chapter_has_a_subdeck_and_no_card_asks_for_a_plain_letter(collection, tmp_path):
    import_course(collection, builtin(), tmp_path)
    for chapter in chapters(builtin()):
        deck = f"{builtin().title}::{chapter.number:02} {chapter.title}"
        assert len(collection.find_notes(f'"deck:{deck}" tag:idea')) == len(chapter.concepts)
    fronts = (collection.get_note(each)["Front"] for each in collection.find_notes("tag:symbol"))
    signs = [re.search(r"\\\[(.*)\\\]", front, re.DOTALL)[1].strip() for front in fronts]
    assert len(signs) == len(set(signs)) and {r"\sum", "d_k"} <= set(signs)
    assert not {"x", "c_i", r"\mathbf{X}", r"\bar{\mathbf{W}}"} & set(signs)


def test_a_deck_from_the_last_release_keeps_its_cards_and_edits(collection, tmp_path):
    """The course's files are newer than the edits, as they are after an upgrade or a copy."""
    released = Path(__file__).with_name("decks") / "release.apkg"
    collection.import_anki_package(ImportAnkiPackageRequest(package_path=str(released)))
    collection.decks.select(cards(collection)[0].did)
    collection.sched.answerCard(collection.sched.getCard(), 4)
    for note in map(collection.get_note, collection.find_notes("")):
        note["Back"] += " My mnemonic."
        note.add_tag("mine")
        collection.update_note(note)
    collection.db.execute("UPDATE notes SET mod = mod - 3600")
    before = {each.id: (each.ivl, each.reps, each.did) for each in cards(collection)}
    course = small_course("Reworded.", ids=("first", "second", "third"))
    divided = tuple(each.model_copy(update={"chapter": each.id}) for each in course.concepts)
    log = import_course(collection, course.model_copy(update={"concepts": divided}), tmp_path)
    after = {each.id: (each.ivl, each.reps, each.did) for each in cards(collection)}
    assert before.items() <= after.items() and edited_notes(collection) == len(before) == 4
    assert len(log.new) == len(collection.find_notes('"deck:A title::03 third"')) == 2
