import html
import json
import zipfile
from xml.dom import minidom

import pytest

from alg_desktop import files
from alg_desktop.audit import audit_course
from alg_desktop.course.examples import step_markdown
from alg_desktop.course.graph.routes import route
from alg_desktop.course.readers import load_course
from alg_desktop.course.sources.passages import fold
from alg_desktop.course.sources.receipts import ReceiptChecker, Status
from alg_desktop.course.text.tokens import parse
from alg_desktop.errors import InputError
from tests.course.samples import graph, graph_json, load_text, opml

REAL = ("atomic-learning-graph.opml", "graph.json", "copied-from-browser.txt")


def lessons(course):
    def quotes(holder):
        return [(each.source, fold(each.quote)) for each in holder.receipts]

    return {
        c.id: (
            (c.title, c.summary, c.lesson_title, sorted(c.tags), quotes(c)),
            [(step.id, step.tier, step.text, quotes(step)) for step in c.steps],
        )
        for c in course.concepts
    }


@pytest.mark.parametrize("name", REAL)
def test_each_form_of_the_real_course_reads_and_verifies(shared, name):
    loaded = load_course(shared / "courses" / name)
    course, report = loaded.course, audit_course(loaded)
    assert report.counts == {"concepts": 10, "edges": 9, "steps": 52, "sources": 4, "questions": 0}
    assert (report.receipts[Status.VERIFIED], report.problems) == (62, ())
    assert sum(step.tier == "core" for c in course.concepts for step in c.steps) == 40
    assert route(course) == ["vectors", "dot-product", "softmax", "qkv", "self-attention"]
    assert any("repaired" in each for each in loaded.notices) == name.endswith(".txt")
    assert bool(loaded.notices) == name.endswith(".txt")

    reference = load_course(shared / "courses" / "graph.json").course
    assert (course.id, lessons(course), course.edges) == (
        reference.id,
        lessons(reference),
        reference.edges,
    )
    for source in course.sources:
        assert fold(source.text) == fold(reference.sources_by_id[source.id].text)
        assert source.author and source.licence and source.address


def test_the_real_json_keeps_its_wording_analogies_and_alternates(shared):
    course = load_course(shared / "courses" / "graph.json").course
    raw = json.loads((shared / "courses" / "graph.json").read_bytes())
    others = json.loads((shared / "courses" / "renderings.json").read_bytes())["renderings"]
    for concept, original in zip(course.concepts, raw["concepts"], strict=True):
        for step, wanted in zip(concept.steps, original["lesson"]["steps"], strict=True):
            assert step_markdown(concept, step) == wanted["text"].replace("\x03", "")
            assert step.analogies == wanted.get("analogies", {})
    assert sum(len(concept.alternates) for concept in course.concepts) == len(others)


def test_both_formats_give_one_course_and_other_courses_get_other_ids(tmp_path):
    course = load_text(tmp_path, opml()).course
    assert load_text(tmp_path, graph_json(), "g.json").course == course
    reworded = graph_json().replace("Mix flour", "Stir flour").replace('"Dough"', '"Paste"')
    assert load_text(tmp_path, reworded, "g.json").course.id == course.id
    for old, new in (("rising", "proving"), ('"notes"', '"book"')):
        assert load_text(tmp_path, graph_json().replace(old, new), "g.json").course.id != course.id


def declared(encoding):
    return opml().replace("UTF-8", encoding)


def from_a_browser(text):
    return "Raw\nBlame\n1\n2\n" + html.unescape(text.replace("&#10;", " ")) + "Footer"


SAVED = {
    "mark": (opml().encode("utf-8-sig"), None),
    "utf-16": (declared("UTF-16").encode("utf-16"), None),
    "utf-16 that says utf-8": (opml().encode("utf-16-be"), None),
    "utf-8 that says utf-16": (declared("UTF-16"), None),
    "windows": (declared("windows-1252").encode("cp1252"), None),
    "latin-1": (declared("ISO-8859-1").encode("latin-1", "xmlcharrefreplace"), None),
    "macintosh": (declared("macintosh").encode("mac-roman"), None),
    "shift-jis": (declared("Shift_JIS").encode("shift-jis", "xmlcharrefreplace"), None),
    "crlf": (opml().replace("\n", "\r\n"), None),
    "blank lines": ("\n\n  " + opml(), None),
    "one line": (opml().replace("\n", ""), None),
    "attribute a line": (opml().replace('" ALG', '"\n\t\tALG'), None),
    "undeclared": (opml().encode("cp1252"), "Windows-1252"),
    "saved again": (declared("windows-1252"), "it is UTF-8"),
    "page text": ("This XML file has no style <information>.\n" + opml(), "before its XML"),
    "page braces": ("{ menu }\n" + opml(), "before its XML"),
    "page names the tag": ("How to read <opml> files\n" + opml(), "before its XML"),
    "bare ampersand": (opml().replace("&amp;", "&"), "bare &"),
    "html names": (opml().replace("é", "&eacute;").replace("<head>", "<head>&nbsp;"), "&nbsp;"),
    "bare quote": (opml().replace("&quot;knead&quot;", '"knead"'), "quotation marks"),
    "raw line breaks": (opml().replace("&#10;", "\n"), None),
    "control character": (opml().replace("Mix", "M\x03i&#27;x&#x1F;"), "control character"),
    "soft line break": (opml().replace("Mix flour", "Mix&#11;flour"), "control character"),
    "json comments": ("// {mine}\n" + graph_json().replace("{", '{ /* "} */', 1), None),
    "browser": (from_a_browser(opml()), "copied from a web page"),
    "no-break spaces": (opml().replace('" ALG', '"\u00a0ALG'), "no-break spaces"),
    "no-break labels": (opml().replace("Step 2 (", "Step&nbsp;2&nbsp;("), "&nbsp;"),
    "crlf inside values": (opml().replace("&#10;", "&#13;&#10;"), None),
    "numbered lines": (from_a_browser(opml()).replace("\n  <out", "\n12\t<out"), "a web page"),
    "folding signs": (from_a_browser(opml()).replace("\n  <out", "\n- <out"), "a web page"),
    "json no-break indent": (graph_json().replace("\n  ", "\n\u00a0\u00a0"), "no-break spaces"),
    "json from a browser": ("Pretty-print" + json.dumps(graph()), "around its JSON"),
    "json last comma": (graph_json().replace('"baking"\n', '"baking",\n'), None),
    "json utf-16": (graph_json().encode("utf-16"), None),
    "json crlf": (graph_json().replace("\n", "\r\n").encode("utf-8-sig"), None),
    "json page text": (f"[Raw] 1 2\n{graph_json()}\nFooter", "around its JSON"),
}


@pytest.mark.parametrize("way", SAVED)
def test_files_as_people_save_them_give_the_same_course(tmp_path, way):
    data, notice = SAVED[way]
    loaded = load_text(tmp_path, data, "Mon cours é.TXT")
    assert loaded.course == load_text(tmp_path, opml()).course
    assert notice in " ".join(loaded.notices) if notice else loaded.notices == ()


def test_xml_indented_by_another_program_gives_the_same_course(tmp_path):
    pretty = minidom.parseString(opml()).toprettyxml(indent="\t")
    assert load_text(tmp_path, pretty).course == load_text(tmp_path, opml()).course


def test_a_line_break_inside_a_json_string_is_kept_and_so_are_line_numbers(tmp_path):
    text = graph_json().replace("Mix flour", "Mix\nflour")
    assert "Mix\nflour" in load_text(tmp_path, text).course.concepts[0].steps[0].text
    with pytest.raises(InputError, match=f"line {text.rstrip().count(chr(10)) + 1}: .*damaged"):
        load_text(tmp_path, text.rstrip()[:-1] + "x}")


def test_the_only_file_in_a_zip_is_read_whatever_its_name(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("bread.opml.txt", opml())
    assert load_course(tmp_path / "a.zip").course == load_text(tmp_path, opml()).course


@pytest.mark.parametrize("encoding", ["Shift_JIS", "EUC-JP", "ISO-2022-JP"])
def test_japanese_is_read_in_the_encoding_that_is_declared(tmp_path, encoding):
    data = declared(encoding).replace("Mix", "日本語").encode(encoding, "xmlcharrefreplace")
    assert "日本語" in load_text(tmp_path, data).course.concepts[0].steps[0].text


@pytest.mark.parametrize("encoding", ["ISO-8859-1", "NAME"])
def test_a_declaration_that_a_lesson_quotes_says_nothing_of_its_file(tmp_path, encoding):
    quoted = f"é <?xml version='1.0' encoding='{encoding}'?>"
    loaded = load_text(tmp_path, graph_json().replace("Mix", quoted), "graph.json")
    assert quoted in loaded.course.concepts[0].steps[0].text and loaded.notices == ()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_file_cut_inside_a_character_is_called_cut_off(tmp_path, encoding):
    start = opml()[: opml().rindex("é") + 1]
    with pytest.raises(InputError, match="is cut off"):
        load_text(tmp_path, start.encode(encoding)[:-1])


def edited(change):
    data = graph()
    change(data)
    return graph_json(data)


OUTLINE = "<opml><body>\n<outline text='Shopping' {}/></body></opml>"
REFUSED = {
    "outline": (OUTLINE.format(""), "line 2: This is an ordinary outline"),
    "feeds": (OUTLINE.format("xmlUrl='feed'"), "news feeds"),
    "cut off": (opml()[:1200], "line 5: The file is cut off"),
    "newer": (opml().replace('Version="2"', 'Version="3"'), "line 3: .* format version 3"),
    "dtd": (
        opml().replace("<opml", '<!DOCTYPE opml [<!ENTITY a "b">]>\n<opml', 1),
        "line 2: .*DTD",
    ),
    "deep": (opml().replace("<head>", "<a>" * 101 + "</a>" * 101 + "<head>"), "100 levels"),
    "unbalanced": (opml().replace("</outline>", ""), "line 10: .* mismatched tag"),
    "no steps": (opml().replace("Step ", "Part "), "line 4: The concept dough .* no steps"),
    "tier": (opml().replace("(deep)", "(hard)"), r"step 2 is marked \(hard\)"),
    "unclear quotes": (opml().replace("Mix flour", 'Mix" ALGId="x'), "line 4: .* unclear"),
    "unclear steps": (from_a_browser(opml().replace("Mix", "Step 2 (core) mix")), "unclear"),
    "encoding": (declared("klingon").encode("cp1252"), "klingon is not known"),
    "page": ("<!DOCTYPE html><html></html>", "a web page"),
    "other xml": ("<?xml version='1.0'?><rss/>", "not OPML"),
    "prose": ("Dear diary", "not a course"),
    "empty": ("\n", "empty"),
    "binary": (b"\x89PNG\r\n\x1a\n\0\0\0\r\x81", "not a text file"),
    "json cut off": (graph_json()[:700], "line 2.: The file is cut off"),
    "json damaged": (graph_json().replace('"Dough",', '"Dough"'), "line 6: .* column 7"),
    "json damaged late": (graph_json()[:-2] + " x}", "is damaged"),
    "json list": ("[1, 2]", "JSON list"),
    "json other": ('{"renderings": []}', "graph.json beside it"),
    "json deep": ('{"a":' * 5000 + "1" + "}" * 5000, "100 levels"),
    "json half pair": (graph_json().replace("Mix", "\\ud83d"), "surrogate pair"),
    "json newer": (edited(lambda g: g.update(formatVersion=2)), "format version 2"),
    "json type": (graph_json().replace('"Mix flour & water."', "7"), "concept dough: text must"),
    "duplicate": (edited(lambda g: g["concepts"].append(g["concepts"][1])), "the id rising"),
    "nowhere": (edited(lambda g: g["edges"][0].update(to="toast")), "dough to toast"),
    "cycle": (edited(lambda g: g["edges"][1].update(to="dough")), "cycle: .*rising -> dough"),
    "goal": (edited(lambda g: g.update(goalId="toast")), "goal is toast"),
    "path as id": (graph_json().replace('"dough"', '"../dough"'), "cannot be the id"),
    "too many": (edited(lambda g: g.update(concepts=[{}] * 5001)), "limit is 5,000"),
}


@pytest.mark.parametrize("fault", REFUSED)
def test_what_is_not_a_course_gets_its_cause_and_place(tmp_path, fault):
    data, message = REFUSED[fault]
    with pytest.raises(InputError, match=message):
        load_text(tmp_path, data)


@pytest.mark.slow
def test_a_file_over_the_limit_is_refused(tmp_path):
    with (tmp_path / "big.opml").open("wb") as file:
        file.truncate(files.MAX_BYTES + 1)
    with pytest.raises(InputError, match="50 MB"):
        load_course(tmp_path / "big.opml")


@pytest.mark.parametrize("copy", range(3))
def test_changing_a_word_in_any_verbatim_copy_breaks_one_receipt(tmp_path, copy):
    parts = opml().split("Yeast feeds")
    text = (
        "Yeast feeds".join(parts[: copy + 1])
        + "Yeast lives"
        + "Yeast feeds".join(parts[copy + 1 :])
    )
    report = audit_course(load_text(tmp_path, text))
    assert (report.receipts[Status.VERIFIED], report.receipts[Status.BROKEN]) == (6, 1)
    assert (report.problems[0].line, "rising" in report.problems[0].message) == (5, True)


def test_what_the_opml_reader_ignores_is_said(tmp_path):
    extra = 'ALGId="baking" _note="Rewritten in an outliner" ALGPrerequisites="dough"'
    notices = load_text(tmp_path, opml().replace('ALGId="baking"', extra)).notices
    assert ["_note" in notices[0], "ALGPrerequisites" in notices[1]] == [True, True]


def test_titles_reasons_and_ids_are_read_where_present(tmp_path):
    data = graph() | {"id": "bread", "title": "Bread"}
    data["edges"][0]["why"] = "Yeast needs dough."
    data["concepts"][0]["lesson"]["steps"][1] |= {"id": "words", "title": "A word"}
    text = (
        opml()
        .replace("ALGGoalId", 'ALGCourseId="bread" ALGTitle="Bread" ALGGoalId')
        .replace('ALGFrom="dough"', 'ALGFrom="dough" ALGWhy="Yeast needs dough."')
        .replace('ALGId="dough"', 'ALGId="dough" ALGStep2Id="words" ALGStep2Title="A word"')
    )
    course = load_text(tmp_path, text).course
    assert course == load_text(tmp_path, graph_json(data), "g.json").course
    assert (course.id, course.title, course.edges[0].why) == (
        "bread",
        "Bread",
        "Yeast needs dough.",
    )
    assert (course.concepts[0].steps[1].id, course.concepts[0].steps[1].title) == (
        "words",
        "A word",
    )


@pytest.mark.parametrize(
    "text",
    ["2*3*4 and _x_", "# one", "<b>&amp;</b> <https://a.test>", "![a](b.png) `c`", r"{{x}} a\*b"],
)
def test_plain_text_stays_as_it_was_written(tmp_path, text):
    changed = edited(lambda g: g["concepts"][0]["lesson"]["steps"][0].update(text=text))
    concept = load_text(tmp_path, changed).course.concepts[0]
    opening, inline, _ = parse(step_markdown(concept, concept.steps[0]))
    assert opening.type == "paragraph_open"
    assert [(token.type, token.content) for token in inline.children] == [("text", text)]


def renderings(concept="dough", source="notes", quote="Flour & water make a dough"):
    step = {"text": "Another way.", "citation": {"sourceId": source, "quotedText": quote}}
    return json.dumps({"renderings": [{"conceptId": concept, "format": "why", "steps": [step]}]})


def test_alternates_are_checked_but_not_counted(tmp_path):
    (tmp_path / "renderings.json").write_text(renderings(quote="Words that the notes never use"))
    report = audit_course(load_text(tmp_path, graph_json(), "graph.json"))
    assert (report.receipts[Status.VERIFIED], report.receipts[Status.BROKEN]) == (7, 0)
    assert [problem.file for problem in report.problems] == ["renderings.json"]


@pytest.mark.parametrize("text", [renderings()[:40], renderings("toast"), renderings(source="x")])
def test_unusable_alternates_leave_the_course_open(tmp_path, text):
    (tmp_path / "renderings.json").write_text(text)
    loaded = load_text(tmp_path, graph_json(), "graph.json")
    assert "left out" in loaded.notices[0]
    assert not any(concept.alternates for concept in loaded.course.concepts)


def test_a_zipped_graph_brings_its_alternates(tmp_path):
    with zipfile.ZipFile(tmp_path / "z.zip", "w") as archive:
        archive.writestr("data/graph.json", graph_json())
        archive.writestr("data/renderings.json", renderings())
    course = load_course(tmp_path / "z.zip").course
    receipt = course.concepts[0].alternates[0].steps[0].receipts[0]
    assert ReceiptChecker(course).check(receipt).status is Status.VERIFIED
