import hashlib
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from licences import read_notices, write_licences
from product import BuildError
from stage import copy_textbook, fetch_textbook, receipts_left_waiting

from alg_desktop.course.sources.works import Section, Work, all_sections

TEXTS = {"Kites": b"# Kites\n\nThey need wind.\n", "Boats": b"# Boats\n\nThey need water.\n"}
TOYS = Work("d2l", "Toys", "A maker", "MIT", "toys/book", "0" * 40, "first", ("2020 A maker",))
BOOK = [
    Section(
        TOYS,
        f"1.{n}",
        title,
        f"part/{title.lower()}.md",
        f"{title.lower()}.md",
        len(text),
        hashlib.sha256(text).hexdigest(),
    )
    for n, (title, text) in enumerate(TEXTS.items())
]


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


@pytest.fixture
def site(tmp_path):
    (tmp_path / "site/part").mkdir(parents=True)
    for section in BOOK:
        (tmp_path / "site" / section.path).write_bytes(TEXTS[section.title])
    return tmp_path / "site"


@pytest.fixture
def fetch(site, tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=site)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        address = f"http://127.0.0.1:{server.server_port}/"
        yield lambda: fetch_textbook(address, tmp_path / "downloads", tmp_path / "staged", BOOK)
        server.shutdown()


def staged(tmp_path):
    return {file.name: file.read_bytes() for file in (tmp_path / "staged").rglob("*.md")}


def test_fetching_stages_exactly_the_pinned_files(fetch, tmp_path):
    (tmp_path / "staged").mkdir()
    (tmp_path / "staged/from-last-time.md").touch()
    fetch()
    assert staged(tmp_path) == {"kites.md": TEXTS["Kites"], "boats.md": TEXTS["Boats"]}


def test_a_file_with_another_hash_stops_the_build_and_names_the_ways_out(fetch, site, tmp_path):
    (site / "part/boats.md").write_bytes(b"# Boats\n\nThey need juice.\n")
    with pytest.raises(BuildError, match=r"(?s)boats\.md.*hash.*--textbook PATH or --no-textbook"):
        fetch()
    assert not (tmp_path / "staged").exists()


def test_a_second_build_fetches_only_what_was_damaged(fetch, site, tmp_path):
    fetch()
    (site / "part/kites.md").unlink()
    (tmp_path / "downloads/first/boats.md").write_text("# Boats\n")
    fetch()
    assert staged(tmp_path)["boats.md"] == TEXTS["Boats"]


def test_a_given_copy_may_be_edited_and_the_build_says_so(site, tmp_path):
    (site / "part/boats.md").write_text("# Boats\n")
    assert "1 are the pinned files" in copy_textbook(site, tmp_path / "staged", BOOK)
    assert set(staged(tmp_path)) == {"kites.md", "boats.md"}


@pytest.mark.slow
def test_the_real_sections_are_staged_and_nothing_else(shared, tmp_path):
    copy_textbook(shared, tmp_path / "staged")
    assert set(staged(tmp_path)) == {section.file for section in all_sections()}
    assert receipts_left_waiting(tmp_path / "staged") == 0


def test_a_folder_with_only_some_sections_leaves_the_others_receipts_waiting(shared, tmp_path):
    assert "2 sections" in copy_textbook(shared / "sources/scaling-book", tmp_path / "few")
    assert "21 sections" in copy_textbook(shared / "textbook", tmp_path / "book")
    assert receipts_left_waiting(tmp_path / "book") < receipts_left_waiting(tmp_path / "few")


@pytest.mark.slow
def test_each_bundled_work_gets_its_credit_and_licence(tmp_path):
    works = {section.work.id: section.work for section in all_sections()}
    names = [f"alg_desktop/_data/textbook/{works[each].folder}/a.md" for each in ("d2l", "cs231n")]
    spdx = {name for notice in read_notices().values() for name in notice.licences}
    standard = {name: f"The terms of {name}" for name in (*spdx, "CC-BY-SA-4.0", "MIT")}
    write_licences([(name, name, "DATA") for name in names], tmp_path, standard)
    written = {file.stem: file.read_text("utf-8") for file in tmp_path.glob("Cited-work-*")}
    assert written.keys() == {"Cited-work-d2l", "Cited-work-cs231n"}
    assert "Copyright (c) 2015 Andrej Karpathy" in written["Cited-work-cs231n"]
    assert "Aston Zhang" in written["Cited-work-d2l"]
    assert written["Cited-work-d2l"].endswith("The terms of CC-BY-SA-4.0\n")
