import random
import re

import pytest

from alg_desktop.course.model import Source
from alg_desktop.course.readers import load_course
from alg_desktop.course.sources.citing import receipt_for_selection
from alg_desktop.course.sources.display import MARK_END, MARK_START, quote_markdown, source_markdown
from alg_desktop.course.sources.display import selected_span as find
from alg_desktop.course.sources.fingerprints import SectionText, plain_heading
from alg_desktop.course.sources.passages import fold
from alg_desktop.course.sources.receipts import ReceiptChecker, Status
from alg_desktop.course.sources.works import all_sections
from alg_desktop.course.text import markup
from alg_desktop.course.text.tokens import parse
from alg_desktop.errors import InputError
from tests.course.samples import concept, write_folder

LEFTOVER = re.compile(r"\\[A-Za-z]|\$(?!\d)|\*\*|~~|:[a-z_]+:|\]\(|#+ |`")


def on_screen(markdown):
    """The text as the window's own parser leaves it, with U+FFFC for each formula."""
    blocks = []
    for block in parse(markdown):
        tokens = block.children or [block]
        assert not {"image", "code_block"} & {token.type for token in tokens}
        stand_ins = {"softbreak": " ", "hardbreak": " "}
        blocks.append(
            "".join(
                "\ufffc" if t.type.startswith("math") else stand_ins.get(t.type, t.content)
                for t in tokens
            )
        )
    return "\n".join(filter(None, blocks))


def headings(markdown):
    return re.findall(r"^#+ (.*?) *$", markdown, re.MULTILINE)


def first_book(shared):
    return [each for each in all_sections()[:41] if (shared / "textbook" / each.file).exists()]


@pytest.fixture(scope="module")
def real_texts(shared, works):
    course = load_course(shared / "courses" / "atomic-learning-graph.opml").course
    return [s.text for s in course.sources] + [works.text(s.id) for s in first_book(shared)]


@pytest.mark.slow
def test_no_real_source_shows_a_directive_or_raw_latex(real_texts):
    for text in real_texts:
        shown = on_screen(source_markdown(text))
        assert LEFTOVER.findall(shown) == []
        assert shown.count("\ufffc") >= len(markup.formulas(text))


@pytest.mark.slow
def test_no_listed_web_page_shows_its_tags_or_settings(works):
    markup_left = re.compile(r"</?[A-Za-z][^>]*>|\\[A-Za-z]{2}|\\\(|\{%|\[\[|\[!|permalink")
    pages = [each for each in all_sections() if each.work.web_pages]
    assert len(pages) == 21
    for section in pages:
        shown = source_markdown(works.text(section.id), web_page=True)
        prose = " ".join(piece.text for piece in markup.pieces(shown) if piece.kind == "prose")
        assert markup_left.findall(prose) == [], section.id


def test_tags_are_taken_out_of_a_web_page_alone():
    page = r"Stir <b>twice</b> for \\(t\_1\\) or $$t_2$$ minutes, if 1 <x and y> 2."
    shown = on_screen(source_markdown(page, web_page=True)).replace("\u200a", "")
    assert shown == "Stir twice for \ufffc or \ufffc minutes, if 1 <x and y> 2."
    assert "<b>twice</b>" in on_screen(source_markdown(page))


def test_run_on_sources_get_the_book_s_headings_and_short_paragraphs(shared):
    for name in ("atomic-learning-graph.opml", "copied-from-browser.txt"):
        for source in load_course(shared / "courses" / name).course.sources:
            original = (shared / "textbook" / source.address.rpartition("/")[2]).read_text("utf-8")
            shown = source_markdown(source.text)
            assert headings(shown) == [
                plain_heading(h).replace("--", "–") for h in headings(original)
            ]
            assert max(map(len, on_screen(shown).split("\n"))) < 1100


def test_headings_are_found_in_the_other_sections_when_they_are_run_on(shared, works):
    found = wanted = 0
    for section in first_book(shared):
        text = works.text(section.id)
        restored = headings(source_markdown(fold(re.sub(r"\*+|\[(?=\*)|(?<=\*)\]", "", text))))
        originals = [fold(each) for each in headings(source_markdown(text))]
        found += sum(each in restored for each in originals)
        wanted += len(originals)
    assert found / wanted > 0.9


def test_every_real_quote_is_typeset_and_marked_in_its_source(shared):
    course = load_course(shared / "courses" / "graph.json").course
    checker = ReceiptChecker(course)
    receipts = {r for c in course.concepts for s in (c, *markup.every_step(c)) for r in s.receipts}
    for checked in map(checker.check, receipts):
        for source in ((), (checked.text, checked.span)):
            assert LEFTOVER.findall(on_screen(quote_markdown(checked.passage, *source))) == []
        shown = source_markdown(checked.text, checked.span)
        lit = shown[shown.index(MARK_START) + 1 : shown.index(MARK_END)]
        assert re.sub(r"\W", "", checked.passage) in re.sub(r"\W", "", lit)
        assert len(lit) < len(checked.passage) + 200


@pytest.mark.slow
def test_marks_never_change_what_is_shown(real_texts):
    rng = random.Random(0)
    for text in real_texts:
        section = SectionText(text)
        start = rng.choice(section.sentence_starts)
        low, high = max(0, start - 1500), start + 1500
        around = text[section.paragraph_around(low)[0] : section.paragraph_around(high)[1]]
        plain = fold(on_screen(source_markdown(around)))
        for _ in range(6):
            start = rng.choice(SectionText(around).sentence_starts)
            shown = on_screen(source_markdown(around, (start, start + rng.randrange(20, 300))))
            assert shown.count(MARK_START) == shown.count(MARK_END)
            assert fold(re.sub(f"[{MARK_START}{MARK_END}]", "", shown)) == plain


@pytest.mark.parametrize(
    ("text", "passage", "shown"),
    [
        ("So $a + b$ holds.", "+ b$ holds", "So <$a + b$ holds>."),
        ("- **Rule.** Knead it.", "- **Rule.**", "- **<Rule.>** Knead it."),
        ("## Rye\n\nDark.", "## Rye\n\nDark.", "## <Rye\n\nDark.>"),
        ("```\nx = 1\n```", "```\nx = 1\n```", "```\n<x = 1>\n```"),
        ("See [it](http://a.test) now", "See [it](http:", "<See [it](http://a.test)> now"),
        ("Not \ue000mine. Ours.", "Ours", "Not mine. <Ours>."),
    ],
)
def test_marks_stand_inside_markup_and_outside_formulas(text, passage, shown):
    span = text.index(passage), text.index(passage) + len(passage)
    assert source_markdown(text, span).translate({0xE000: "<", 0xE001: ">"}) == shown


BOOK = """# Rye
:label:`sec_rye`

:numref:`fig_loaf` and :numref:`sec_warm_ovens` agree :cite:`Ann.Bo.Cy.2001,dee1999crust`,
as :citet:`Eve.Fay.1980` found with :eqref:`eq_1`. (**Loaves rise**) 2$\\times$---or more.

![A loaf of width $w$.](https://images.test/loaf.png)
:width:`400px`

```{.python .input}
%%tab mxnet
bake(1)
```

```{.python .input}
%%tab pytorch
bake(2)
```

:begin_tab:`jax`
Use `a--b` here.
:end_tab:

:begin_tab:`jax`
[Discussions](https://forum.test/1)
:end_tab:
"""


def test_the_book_s_directives_become_words():
    assert [fold(line) for line in on_screen(source_markdown(BOOK)).split("\n") if line] == [
        "Rye",
        "The figure and the “warm ovens” section agree (Ann et al., 2001; Dee, 1999), as Eve and "
        "Fay (1980) found with the equation. Loaves rise 2 \ufffc—or more.",
        "Figure (not shown): A loaf of width \ufffc.",
        "bake(2)",
        "In JAX: Use a--b here.",
    ]


def test_ordinary_markdown_is_left_as_it_is():
    text = "# Rye\n\nIt is (**very**) dark--so. " + "Bake it well. " * 200 + "\n\n|a|b|\n|---|---|"
    assert source_markdown(text) == text


@pytest.mark.parametrize(
    ("passage", "shown"),
    [
        (r"\alpha_i = \frac{a}{b + c}", r"$\alpha_i = \frac{a}{b + c}$"),
        (r"so that \sqrt{d} + 1 is small", r"so that $\sqrt{d} + 1$ is small"),
        ("plain words with o_i", "plain words with o_i"),
    ],
)
def test_bare_latex_in_a_quote_is_wrapped(passage, shown):
    assert quote_markdown(passage) == shown


def test_a_quote_that_cuts_a_formula_shows_it_whole():
    text = r"Thus $\frac{a}{b} = c$ for all loaves."
    assert quote_markdown(text[14:], text, (14, len(text))) == text[5:]


@pytest.mark.slow
def test_any_line_on_screen_maps_back_to_its_source(real_texts):
    rng = random.Random(1)
    for text in real_texts:
        lines = on_screen(source_markdown(text)).split("\n")
        for line in rng.sample([each for each in lines if len(each) > 80], 2):
            span = find(text, line)
            lit = on_screen(source_markdown(text, span)).partition(MARK_START)[2]
            assert re.findall(r"\w+", lit.partition(MARK_END)[0]) == re.findall(r"\w+", line)


def test_a_copied_receipt_verifies_when_pasted(tmp_path):
    text = "# Notes\n\n1. A *good* oven &amp; tin\n   reach $t_{\\max}$ quickly, always.\n"
    source = Source(id="notes", title="Notes", text=text)
    for selected in (
        "1.\tA good oven & tin reach \ufffc quick",
        "A good oven & tin reach $t$ quickly",
    ):
        block = receipt_for_selection(source, text, selected)
        assert (
            block == "::: receipt notes\nA *good* oven &amp; tin reach $t_{\\max}$ quickly,\n:::\n"
        )
    folder = write_folder(tmp_path, dough=concept(f"## A\nText.\n{block}"))
    (folder / "notes.md").write_text(text)
    course = load_course(folder).course
    checked = ReceiptChecker(course).check(course.concepts[0].steps[0].receipts[0])
    assert checked.status is Status.VERIFIED
    for selected, cause in (("good oven", "too short"), ("words from elsewhere", "own text")):
        with pytest.raises(InputError, match=cause):
            receipt_for_selection(source, text, selected)


def test_a_selection_in_the_textbook_is_cited_from_its_sentence_s_start():
    block = receipt_for_selection(all_sections()[0].source(), BOOK, "Eve and Fay (1980) found with")
    span = SectionText(BOOK).find_fingerprint(re.search(r"fingerprint: (.*)", block)[1])
    assert BOOK[slice(*span)] == BOOK[BOOK.index(":numref") : BOOK.index(" :eqref")]
