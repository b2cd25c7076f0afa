import re
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text("utf-8"))


def anchors(page):
    """As GitHub names headings."""
    found = tokens(page)
    titles = (found[n + 1].content for n, each in enumerate(found) if each.type == "heading_open")
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def faults(page):
    for block in tokens(page):
        if block.type == "inline" and re.search(r"^\|", block.content, re.M):
            yield f"a row outside any table: {block.content}"
        for each in block.children or ():
            link = each.attrs.get("href") or each.attrs.get("src")
            if link and "://" not in link:
                name, _, anchor = link.partition("#")
                target = page.parent / name if name else page
                if not target.exists() or (anchor and anchor not in anchors(target)):
                    yield f"a link to nowhere: {link}"


@pytest.mark.slow
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere_and_tables_are_whole(page):
    assert list(faults(page)) == []


@pytest.mark.parametrize(
    "text", ["[a](gone.md)", "# Here\n[a](#there)", "| a |\n|---|\n| b |\n\nWords.\n| c |"]
)
def test_a_broken_page_is_noticed(tmp_path, text):
    (page := tmp_path / "page.md").write_text(text, "utf-8")
    assert len(list(faults(page))) == 1
