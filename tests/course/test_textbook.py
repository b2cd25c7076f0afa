import hashlib
import json
import re
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from alg_desktop import downloads, paths
from alg_desktop.course.model import Course, Receipt
from alg_desktop.course.sources.citing import textbook_receipt_block
from alg_desktop.course.sources.fingerprints import fingerprint
from alg_desktop.course.sources.receipts import ReceiptChecker, Status
from alg_desktop.course.sources.textbook import Textbook
from alg_desktop.course.sources.works import Section, Work, all_sections
from alg_desktop.errors import InputError

PROSE = """# Baking
:label:`sec_baking`

An oven needs time to warm. A cold one
spoils the crust of any loaf.

## [**Cooling Down**]

A loaf keeps cooking on the rack.
"""
WITH_CODE = "```{.python .input}\n# Setup\nx = 1\n```\n\n" + PROSE.replace(
    "\nA loaf",
    "\n```{.python .input}\n# Not a heading\n\nprint('all of this is code.')\n```\nA loaf",
)
FILES = {"baking.md": WITH_CODE.encode(), "toast.md": b"# Toast\n\n" + b"Crumbs. " * 9000}
COOKING = Work("d2l", "Cooking", "A cook", "MIT", "kitchen/book", "0" * 40, "first")
SECTIONS = [
    Section(
        COOKING,
        f"1.{n}",
        name[:-3].title(),
        f"food/{name}",
        name,
        len(data),
        hashlib.sha256(data).hexdigest(),
    )
    for n, (name, data) in enumerate(FILES.items(), 1)
]


def textbook_of(folder, text=None):
    (folder / "first").mkdir(parents=True, exist_ok=True)
    if text:
        (folder / "first/baking.md").write_bytes(text.encode())
    return Textbook(folder, SECTIONS)


def check(textbook, passage, heading):
    course = Course(id="c", title="C", goal="g", concepts=(), sources=(SECTIONS[0].source(),))
    receipt = Receipt(source="d2l-1.1", heading=heading, fingerprint=fingerprint(passage))
    return ReceiptChecker(course, textbook).check(receipt)


@pytest.mark.parametrize("text", [PROSE, WITH_CODE, WITH_CODE.replace("\n", "\r\n")])
@pytest.mark.parametrize(
    ("passage", "heading"),
    [
        ("A cold one\nspoils the crust of any loaf.", "Baking"),
        ("A loaf keeps cooking on the rack.", "Cooling Down"),
    ],
)
def test_a_fingerprint_holds_with_or_without_code_blocks(tmp_path, text, passage, heading):
    textbook = textbook_of(tmp_path, text)
    assert textbook_receipt_block(textbook, " ".join(passage.split())) == (
        f"::: receipt d2l-1.1\nheading: {heading}\nfingerprint: {fingerprint(passage)}\n:::\n"
    )
    checked = check(textbook, passage, heading)
    assert (checked.status, checked.passage) == (Status.VERIFIED, passage)


def test_a_passage_may_run_through_its_equation_but_not_on_to_where_code_could_stand(tmp_path):
    whole = "The baking time is given by\n\n$$t = 3m,$$\n\nwhere the mass is in pounds."
    textbook = textbook_of(tmp_path, f"# Baking\n\n{whole}\n\n$$u = 4m$$\n\nThen let it cool.\n")
    assert fingerprint(whole) in textbook_receipt_block(textbook, whole)
    assert check(textbook, whole, "Baking").passage == whole
    with pytest.raises(InputError, match="one paragraph"):
        textbook_receipt_block(textbook, f"{whole} $$u = 4m$$")


def test_the_fingerprint_s_form_is_fixed():
    assert fingerprint(" a\n b ") == hashlib.sha256(b"a b").hexdigest()[:24] + ":3"


def test_a_receipt_waits_for_the_book_and_breaks_if_the_book_differs(tmp_path):
    passage = "An oven needs time to warm."
    assert check(textbook_of(tmp_path), passage, "Baking").status is Status.AWAITING_SOURCE
    assert "under “Baking”" in check(textbook_of(tmp_path, PROSE), passage, "Toast").problem
    altered = textbook_of(tmp_path, PROSE.replace("needs", "takes"))
    assert check(altered, passage, "Baking").status is Status.BROKEN


@pytest.mark.parametrize(
    ("passage", "cause"),
    [
        ("spoils the crust of any loaf.", "starts at a sentence.*“A cold one"),
        ("A cold one spoils the crust of any loaf. ## [**Cooling", "one paragraph"),
        ("print('all of this is code.')", "code block"),
        ("A cold one", "too short"),
        ("A warm one spoils the crust.", "is not in"),
    ],
)
def test_a_passage_that_would_not_hold_gets_no_fingerprint(tmp_path, passage, cause):
    with pytest.raises(InputError, match=cause):
        textbook_receipt_block(textbook_of(tmp_path, WITH_CODE), passage)


def test_a_web_page_s_settings_get_no_fingerprint(tmp_path):
    page = f"---\ndescription: An oven is hot inside it.\n---\n{PROSE}"
    with pytest.raises(InputError, match="page's settings"):
        textbook_receipt_block(textbook_of(tmp_path, page), "An oven is hot inside it.")


def test_the_pinned_list_is_the_manifests(shared):
    manifests = [shared / "textbook/manifest.json", *shared.glob("sources/*/manifest.json")]
    keys = ("section", "url", "upstream_bytes", "upstream_sha256")
    listed = [each for file in manifests for each in json.loads(file.read_bytes())["sections"]]
    assert sorted(tuple(each[key] for key in keys) for each in listed) == sorted(
        (s.number, f"{s.work.download_address}/{s.path}", s.size, s.sha256) for s in all_sections()
    )


def test_every_work_is_found_in_a_folder_that_holds_them(shared, works):
    assert (len(works.works), works.missing) == (5, [])
    for work in ("cs231n", "scaling-book"):  # Both have a file of this name.
        original = (shared / "sources" / work / "transformers.md").read_text("utf-8")
        assert works.text(f"{work}-transformers") == original


def test_the_book_is_added_from_a_zip(shared, tmp_path):
    shutil.make_archive(tmp_path / "book", "zip", shared, "textbook")
    textbook = Textbook(tmp_path / "mine")
    assert len(textbook.add(tmp_path / "book.zip")) == 21
    assert len(textbook.missing) == len(all_sections()) - 21


def test_a_textbook_that_the_first_release_stored_is_found(shared, home):
    shutil.copytree(shared / "textbook", home / "textbook/v1.0.3")
    assert len(Textbook().missing) == len(all_sections()) - 21


@pytest.mark.slow
def test_a_passage_of_each_section_gets_a_fingerprint_that_verifies(works):
    for section in all_sections():
        text = works.section_text(section.id)
        paragraphs = (text.text[slice(*text.paragraph_around(s))] for s in text.sentence_starts)
        passage = [p for p in paragraphs if len(p) > 200 and p[0].isalpha()][-1]
        block = textbook_receipt_block(works, passage, section.id).split("\n")[1:-2]
        receipt = Receipt(source=section.id, **dict(line.split(": ", 1) for line in block))
        course = Course(id="c", title="C", goal="g", concepts=(), sources=(section.source(),))
        assert ReceiptChecker(course, works).check(receipt).passage == passage.strip()


@pytest.mark.parametrize("as_lines", [True, False])
def test_a_notebook_verifies_as_its_markdown_cells_do(tmp_path, as_lines):
    parts = [
        ("markdown", "# Baking"),
        ("code", "# Oven\nx = 1"),
        ("markdown", PROSE.split("\n\n")[1]),
    ]
    cells = [{"cell_type": k, "source": t.splitlines(True) if as_lines else t} for k, t in parts]
    (tmp_path / "given").mkdir()
    textbook = Textbook(tmp_path / "mine", [SECTIONS[0]._replace(path="food/Baking.ipynb")])
    for damaged in ('{"cells": [1]}', "{", '{"cells": []}'):
        (tmp_path / "given/Baking.ipynb").write_text(damaged)
        with pytest.raises(InputError, match="holds no section"):
            textbook.add(tmp_path / "given")
    (tmp_path / "given/Baking.ipynb").write_text(json.dumps({"cells": cells}))
    textbook.add(tmp_path / "given")
    assert check(textbook, "An oven needs time to warm.", "Baking").status is Status.VERIFIED
    assert "x = 1" not in textbook.text("d2l-1.1")


def test_adding_tells_sections_by_title_and_keeps_a_pinned_copy(tmp_path):
    for folder, text in (("a", "# Baking Clay\n"), ("b", PROSE)):
        (tmp_path / "repository" / folder).mkdir(parents=True)
        (tmp_path / "repository" / folder / "baking.md").write_bytes(text.encode())
    textbook = textbook_of(tmp_path / "mine")
    with pytest.raises(InputError, match="holds no section"):
        textbook.add(tmp_path / "repository" / "a")
    textbook.add(tmp_path / "repository")
    assert (textbook.text("d2l-1.1"), textbook.missing) == (PROSE, SECTIONS[1:])
    textbook = textbook_of(tmp_path / "mine", WITH_CODE)
    textbook.add(tmp_path / "repository")
    assert textbook.text("d2l-1.1") == WITH_CODE


def test_an_installer_s_copy_is_used_when_the_learner_has_none(tmp_path, monkeypatch):
    textbook_of(tmp_path, PROSE)
    monkeypatch.setattr(paths, "bundled_textbook", lambda: tmp_path)
    assert Textbook(sections=SECTIONS).text("d2l-1.1") == PROSE


class Mirror(BaseHTTPRequestHandler):
    def do_GET(self):
        name = self.path.removeprefix("/food/")
        self.server.asked.append(name)
        answer = self.server.answers.get(name)
        if answer == "stall":
            self.server.released.wait(10)
        elif answer is None:
            self.send_error(404)
        else:
            self.send_response(200)
            self.end_headers()
            self.wfile.write(answer)

    def log_message(self, *_):
        pass


@pytest.fixture
def mirror(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Mirror) as server:
        server.answers, server.asked, server.released = dict(FILES), [], threading.Event()
        server.address = f"http://127.0.0.1:{server.server_port}"
        server.handle_error = lambda *_: None  # A client that cancels hangs up.
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        yield server
        server.released.set()
        server.shutdown()
        thread.join()


def test_a_download_reports_progress_and_is_not_repeated(tmp_path, mirror):
    textbook, reports = textbook_of(tmp_path), []
    assert textbook.download(lambda *report: reports.append(report), address=mirror.address)
    total = sum(map(len, FILES.values()))
    assert (reports[0], reports[-1], sorted(reports)) == ((0, total), (total, total), reports)
    assert len(set(reports)) > 2
    assert {path.name: path.read_bytes() for path in (tmp_path / "first").iterdir()} == FILES
    assert textbook.download(address=mirror.address)
    assert mirror.asked == list(FILES)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (None, "answered 404"),
        ("stall", "took too long"),
        (FILES["toast.md"].replace(b"C", b"c"), "hash differs"),
        (FILES["toast.md"][:-1], "hash differs"),
        (FILES["toast.md"] * 3, "hash differs"),
    ],
    ids=["absent", "stalled", "altered", "short", "long"],
)
def test_a_failed_download_keeps_only_what_was_checked(
    tmp_path, mirror, answer, cause, monkeypatch
):
    monkeypatch.setattr(downloads, "TIMEOUT_SECONDS", 0.1 if answer == "stall" else 20)
    textbook = textbook_of(tmp_path, WITH_CODE)
    mirror.answers["toast.md"] = answer
    with pytest.raises(InputError, match=f"{re.escape('toast.md')}.*{cause}"):
        textbook.download(address=mirror.address)
    assert [path.name for path in (tmp_path / "first").iterdir()] == ["baking.md"]


def test_a_download_can_be_cancelled(tmp_path, mirror):
    textbook = textbook_of(tmp_path)
    assert not textbook.download(cancelled=lambda: len(mirror.asked) == 2, address=mirror.address)
    assert textbook.missing == SECTIONS[1:]


def test_a_mirror_holds_each_further_work_under_its_id_or_not_at_all(tmp_path, mirror):
    other = SECTIONS[1]._replace(work=COOKING._replace(id="snacks", folder="snacks"))
    textbook = Textbook(tmp_path, [SECTIONS[0], other])
    assert textbook.download(address=mirror.address)
    assert textbook.missing == [other]
    mirror.answers["/snacks/food/toast.md"] = b"# Toast\n"
    with pytest.raises(InputError, match="hash differs"):
        textbook.download(address=mirror.address)
    mirror.answers["/snacks/food/toast.md"] = FILES["toast.md"]
    assert textbook.download(address=mirror.address)
    assert not textbook.missing
