"""Markdown, Obsidian and Org, read as other programs would read them."""

import json
import posixpath
import random
import re
import shutil
import subprocess
from functools import cache
from urllib.parse import unquote

import pytest
from markdown_it import MarkdownIt

from alg_desktop.course.examples import step_markdown
from alg_desktop.course.graph.routes import route
from alg_desktop.course.text import markup
from alg_desktop.course.text.markdown import parser
from alg_desktop.exports import build
from alg_desktop.exports.pages import Pages
from alg_desktop.exports.text import BREAK
from alg_desktop.exports.text.markdown import Markdown
from alg_desktop.exports.text.org import Org
from tests.exports.samples import LIVE_TEXTS, REAL, builtin, real_course, small_course

_built = {}


def exported(name, form, request):
    if (name, form) not in _built:
        _built[name, form] = build(real_course(name, request), form).content
    return real_course(name, request), _built[name, form]


@cache
def trusting_parser():
    """Like a viewer that allows HTML and any link, and knows no mathematics."""
    made = MarkdownIt("commonmark", {"html": True}).enable("table")
    made.validateLink = lambda address: True
    return made


def tokens(reader, text):
    return [token for block in reader.parse(text) for token in (block, *(block.children or ()))]


@pytest.mark.slow
@pytest.mark.parametrize("name", REAL)
def test_one_file_holds_the_course_with_working_links_and_credit(name, request):
    course, text = exported(name, "markdown", request)
    headings = re.findall(r"(?m)^## (.*)", text)
    anchors = {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}
    links = {unquote(each) for each in re.findall(r"\]\(#([^)]*)\)", text)}
    assert len(course.concepts) < len(links) and links <= anchors
    assert not re.search(r"\{\{|fingerprint|not found there", text)
    assert "$$" in text.partition("## Appendix: Formula sheet")[2].partition("## Appendix")[0]
    credits = text.partition("## Appendix: Sources and licences")[2]
    assert all(each.author in credits and each.licence in credits for each in course.sources)
    assert course.licence in credits


@pytest.mark.slow
def test_rewriting_keeps_every_word_and_formula_of_the_built_in_course():
    def meaning(text):
        kept = ("text", "code_inline", "fence", "math_inline", "math_block", "math_inline_double")
        content = "".join(t.content for t in tokens(parser(), text) if t.type in kept)
        return re.sub(rf"\s|{BREAK}|\{{\}}", "", content.replace(r"\|", r"\Vert"))

    for concept in builtin().concepts:
        for step in concept.steps:
            text = step_markdown(concept, step)
            written = Markdown().page([text])
            assert meaning(written) == meaning(text)
            assert len(markup.formulas(written)) == len(markup.formulas(text))


@pytest.mark.slow
def test_lessons_come_after_their_prerequisites():
    order = [each.id for each in Pages(builtin()).concepts]
    assert sorted(order) == sorted(builtin().concepts_by_id)
    needs = (edge for edges in builtin().needs.values() for edge in edges)
    assert all(order.index(edge.start) < order.index(edge.end) for edge in needs)


@pytest.mark.slow
@pytest.mark.parametrize("name", REAL)
def test_a_vault_starts_in_route_order_and_has_no_dead_link(name, request):
    course, vault = exported(name, "obsidian", request)
    links = {
        (posixpath.dirname(path), target.removesuffix(".md"))
        for path, text in vault.items()
        for piece in markup.pieces(text)
        if piece.kind == "prose"
        for target in re.findall(r"\[\[([^\]|\\]+)", piece.text)
    }
    # Any other link is looked up in the whole vault, which may have a note of the same name.
    assert all(target.startswith(("./", "../")) for _, target in links)
    assert {f"{posixpath.normpath(posixpath.join(*link))}.md" for link in links} == set(vault)
    listed = re.findall(r"(?m)^\d+\. \[\[(?:[^\]|]*\|)?([^\]]*)", vault["Start here.md"])
    assert listed == [course.concepts_by_id[each].title for each in route(course)]
    assert all("Licence: " in text for path, text in vault.items() if "/" in path)


@pytest.mark.slow
@pytest.mark.parametrize("name", REAL)
def test_org_notes_start_in_route_order_and_have_no_dead_link(name, request):
    course, folder = exported(name, "org", request)
    targets = {
        posixpath.normpath(posixpath.join(posixpath.dirname(path), target))
        for path, text in folder.items()
        for target in re.findall(r"\[\[file:([^\]]*)\]", text)
    }
    assert targets == set(folder)
    listed = re.findall(r"(?m)^\d+\. \[\[[^\]]*\]\[([^\]]*)", folder["Start here.org"])
    assert listed == [course.concepts_by_id[each].title for each in route(course)]
    assert all("Licence: " in text for path, text in folder.items() if "/" in path)


@pytest.mark.slow
def test_textbook_receipts_are_citations(request):
    note = exported("built-in", "obsidian", request)[1]["Concepts/Dot product.md"]
    assert re.search(r"section 2\.3: Linear Algebra\]\(https://\S+\), under “Dot Products”", note)


def test_a_passage_that_is_not_in_its_source_is_marked():
    course = small_course()
    course = course.model_copy(update={"sources": ()})
    assert "not found there" in build(course, "markdown").content


def test_org_markup():
    text = (
        "**Bold**ly `a @ b` $x_1$ and /not/ this\n\n$$y$$\n\n1. one\n   - two\n\n```python\n*a\n```"
    )
    assert Org().page([text]) == (
        f"*Bold*{BREAK}ly ~a @ b~ \\(x_1\\) and {BREAK}/{BREAK}not/ this\n\n\\[ y \\]\n\n"
        "1. one\n\n   - two\n\n#+begin_example\n,*a\n#+end_example\n"
    )


@pytest.mark.slow
@pytest.mark.parametrize("form", ["markdown", "obsidian", "course"])
@pytest.mark.parametrize("text", LIVE_TEXTS)
def test_course_text_stays_text_in_markdown(text, form):
    content = build(small_course(text, title=text), form).content
    pages = [content["CREDITS.md"]] if form == "course" else [content]
    for page in content.values() if form == "obsidian" else pages:
        for token in tokens(trusting_parser(), page):
            assert token.type not in ("html_inline", "html_block", "image")
            assert token.info == "" or token.type != "fence"
            assert token.attrs.get("href", "#").startswith(("#", "http://"))
            assert token.type != "code_inline" or not token.content.startswith(("=", "$="))
        assert "<%" not in page and "![[" not in page
        assert not any(re.search(r"\\(href|input)", each.tex) for each in markup.formulas(page))


@pytest.mark.slow
def test_no_mixture_of_markup_comes_out_live():
    pieces = [*"[]()!<>`$*_\\|#-:& \n", "\n\n", "$$", "```", "<b>", "&lt;", "](x:y)", "[a]", "- "]
    pieces += ["[a](http://a)", "[](#no)", "&#96;", "&#10;", "> ", "    ", "a|b\n-|-\n", "~~~", "a"]
    rng = random.Random(1)
    for _ in range(1500):
        text = "".join(rng.choices(pieces, k=rng.randint(2, 12)))
        for token in tokens(trusting_parser(), Markdown().page([text])):
            assert token.type not in ("html_inline", "html_block", "image"), text
            assert token.attrs.get("href", "http://a") == "http://a", text
            assert token.type != "fence" or not token.info, text


@pytest.mark.parametrize("dialect", [Markdown, Org])
def test_no_cell_starts_a_spreadsheet_formula(dialect):
    rows = dialect().page([LIVE_TEXTS[-1]]).splitlines()[2:]
    cells = [cell.strip() for row in rows for cell in row.strip("|").split("|")]
    assert [cell for cell in cells if not cell.startswith(BREAK)] == ["-2.5"]


def live_org():
    return build(small_course("\n\n".join(LIVE_TEXTS), title=" ".join(LIVE_TEXTS)), "org").content


def test_course_text_stays_text_in_org():
    for page in live_org().values():
        assert "local variables:" not in page.lower()
        page = re.sub(r"(?ms)^ *#\+begin_example$.*?^ *#\+end_example$", "", page)
        page = re.sub(r"\[\[file:[^\]]*\.org\]|(?m:^#\+filetags: [\w:]+$)", "", page)
        assert not re.search(r"src_|call_|\{\{\{|@@|%%\(|\b(?:shell|elisp|file):\S", page)
        keywords = set(re.findall(r"(?m)^[ \t]*#\+(\w+)", page))
        assert keywords <= {"title", "options", "filetags", "begin_quote", "end_quote"}


@pytest.mark.skipif(not shutil.which("pandoc"), reason="pandoc is not installed")
def test_pandoc_finds_nothing_live_in_org():
    def nodes(value):
        if isinstance(value, dict):
            yield value
        if isinstance(value, dict | list):
            for each in value.values() if isinstance(value, dict) else value:
                yield from nodes(each)

    page = next(text for path, text in live_org().items() if path.startswith("Concepts/"))
    page = page.partition("\n\n")[2]  # pandoc passes our own keywords through as raw Org.
    command = ["pandoc", "--from=org", "--to=json"]
    result = subprocess.run(command, input=page.encode(), capture_output=True, check=True)
    found = list(nodes(json.loads(result.stdout)["blocks"]))
    assert not {"Image", "RawBlock", "RawInline"} & {each.get("t") for each in found}
    addresses = [each["c"][2][0] for each in found if each.get("t") == "Link"]
    assert addresses and all(re.search(r"^http://|\.org$", each) for each in addresses)


@pytest.mark.parametrize("dialect", [Markdown, Org])
@pytest.mark.parametrize(
    "text",
    [
        "".join(f"{'  ' * depth}- item\n" for depth in range(12)) + "  " * 12 + "- inmost",
        "> " * 300 + "inmost",
        "*a **b " * 400 + "inmost" + "** c*" * 400,
    ],
    ids=["list", "quotation", "emphasis"],
)
def test_deep_nesting_loses_no_words(text, dialect):
    content = dialect().page([f"{text}\n\nAfterwards."])
    assert "inmost" in content and "Afterwards." in content
