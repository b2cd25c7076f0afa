"""Writing the receipt block for a passage, as an author pastes it into a concept file."""

import re
import textwrap

from alg_desktop.course.model import Source
from alg_desktop.course.problems import excerpt
from alg_desktop.course.sources.display import selected_span
from alg_desktop.course.sources.fingerprints import SectionText, fingerprint
from alg_desktop.course.sources.passages import Span, fold, too_short
from alg_desktop.course.sources.receipts import TOO_SHORT
from alg_desktop.course.sources.textbook import Textbook
from alg_desktop.course.sources.works import is_web_page
from alg_desktop.errors import InputError


def receipt_for_selection(source: Source, text: str, selected: str) -> str:
    """The block for what was selected in the displayed source, as `display.selected_span` takes.

    A textbook passage is widened to its sentence's start.
    """
    span = selected_span(text, selected, is_web_page(source))
    if span is None:
        raise InputError("Select a passage of the source's own text, such as a whole sentence.")
    passage = text[span[0] : span[1]]
    if source.kind == "textbook":
        section = SectionText(text)
        start = span[0] + len(passage) - len(passage.lstrip())
        end = span[0] + len(passage.rstrip())
        sentence = min(start, section.sentence_start(start))
        return _fingerprint_block(source.id, section, (sentence, end))
    if too_short(fold(passage)):
        raise InputError(TOO_SHORT)
    lines = textwrap.wrap(fold(passage), 88, break_long_words=False, break_on_hyphens=False)
    colons = ":" * max(3, 1 + max(map(len, re.findall(":*", passage))))
    return "\n".join([f"{colons} receipt {source.id}", *lines, colons, ""])


def textbook_receipt_block(textbook: Textbook, passage: str, source_id: str | None = None) -> str:
    """The block for a passage copied from a work's Markdown, in whichever section has it."""
    wanted = fold(passage)
    if too_short(wanted):
        raise InputError(TOO_SHORT)
    ids = [source_id] if source_id else list(textbook.sections)
    texts = {each: text for each in ids if (text := textbook.section_text(each))}
    if not texts:
        raise InputError(
            f"{source_id or 'The textbook'} is not on this computer. Run alg-desktop textbook get."
        )
    found = {each: span for each, text in texts.items() if (span := text.find(wanted))}
    if not found:
        raise InputError(
            f"{excerpt(wanted)} is not in {source_id or 'any work on this computer'}. "
            "Copy the passage exactly from the work's Markdown, formulas and markup included."
        )
    if len(found) > 1:
        raise InputError(f"The passage is in {' and '.join(found)}. Choose one with --section.")
    ((cited, span),) = found.items()
    return _fingerprint_block(cited, texts[cited], span)


def _fingerprint_block(source_id: str, section: SectionText, span: Span) -> str:
    start, end = span
    passage = section.text[start:end]
    if too_short(fold(passage)):
        raise InputError(TOO_SHORT)
    if section.in_code(start):
        raise InputError("The passage is in a code block, and some copies of a work lack those.")
    if start < section.body_start:
        raise InputError("The passage is among the page's settings, which a reader never sees.")
    paragraph_end = section.paragraph_around(start)[1]
    if end > paragraph_end:
        last_words = " ".join(section.text[start:paragraph_end].split()[-6:])
        raise InputError(
            f"A passage stays inside one paragraph. This one's ends at “{last_words}”."
        )
    heading = section.heading_at(start)
    if section.find_fingerprint(fingerprint(passage), heading) is None:
        opening = excerpt(section.text[section.sentence_start(start) : end])
        raise InputError(f"A passage starts at a sentence. This one's sentence starts {opening}.")
    under = f"heading: {heading}\n" if heading else ""
    return f"::: receipt {source_id}\n{under}fingerprint: {fingerprint(passage)}\n:::\n"
