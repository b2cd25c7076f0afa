"""Naming a passage of an outside work without holding its words: a hash and a length."""

import hashlib
import re
from bisect import bisect_right
from functools import cached_property

from alg_desktop.course.sources.passages import FoldedText, Span, fold
from alg_desktop.course.text import markup

_DIGITS = 24
FINGERPRINT = re.compile(rf"([0-9a-f]{{{_DIGITS}}}):([1-9][0-9]{{0,5}})")

_AFTER_SENTENCE = r"(?:[.?!:][)\]*_\"'”’$]*|\$\$)\s+"
_BULLET = r"^[ \t]*(?:[*+-]|\d+\.)[ \t]+"
_AFTER_BREAK = r"\A\s*|\n[ \t]*\n\s*|^(?:#+ .*|:\w+:(?:`[^`\n]*`)? *|[ \t]*```.*)\n\s*"
_AFTER_MARKUP = r"^[ \t]*(?:>[ \t]*)+|<(?:/summary|d-footnote|p|li|div\b[^<>]*)>\s*"
_BLOCK_START = r"^[ \t]*(?=\$\$|[*+-] |\d+\. )"
_SENTENCE_STARTS = [
    re.compile(rf"(?:{before})(?=\S)", re.MULTILINE)
    for before in (_AFTER_SENTENCE, _BULLET, _AFTER_BREAK, _AFTER_MARKUP, _BLOCK_START)
]
FRONT_MATTER = re.compile(r"\A---[ \t]*\n.*?\n---[ \t]*\n", re.DOTALL)
# A sentence runs on into its equation or list, and out of an equation, with no code in between.
_RUNS_ON = r"(?<![.?!`])(?<!\*\))\n\n(?:\$\$|[*+-] |1\. )|(?<=\$\$)\n\n[a-z]"
_PARAGRAPH_BREAK = re.compile(rf"(?!{_RUNS_ON})\n[ \t]*\n|^[ \t]*```", re.MULTILINE)


def fingerprint(passage: str) -> str:
    folded = fold(passage)
    return f"{_digest(folded)}:{len(folded)}"


def _digest(folded: str) -> str:
    return hashlib.sha256(folded.encode()).hexdigest()[:_DIGITS]


def plain_heading(heading: str) -> str:
    """Without the brackets and stars that mark slides, or an `[[anchor]]`."""
    return fold(re.sub(r"\[\[[^\[\]]*\]\]\s*$|[\[(]\*\*|\*\*[\])]|[*`]", "", heading))


class SectionText(FoldedText):
    """One section of a work, with or without its code blocks."""

    @cached_property
    def _code(self) -> list[Span]:
        fenced = (p for p in markup.pieces(self.text) if p.text.lstrip().startswith("```"))
        return [(piece.start, piece.start + len(piece.text)) for piece in fenced]

    def in_code(self, offset: int) -> bool:
        before = bisect_right(self._code, (offset, len(self.text)))
        return before > 0 and offset < self._code[before - 1][1]

    @cached_property
    def sentence_starts(self) -> list[int]:
        found = {m.end() for pattern in _SENTENCE_STARTS for m in pattern.finditer(self.text)}
        return sorted(start for start in found if not self.in_code(start))

    def sentence_start(self, offset: int) -> int:
        return self.sentence_starts[bisect_right(self.sentence_starts, offset) - 1]

    @cached_property
    def _folded_starts(self) -> list[int]:
        return [self.folded_offset(start) for start in self.sentence_starts]

    @cached_property
    def _headings(self) -> list[tuple[int, str]]:
        found = re.compile(r"^#{1,6} +(.+)", re.MULTILINE).finditer(self.text, self.body_start)
        return [(m.start(), plain_heading(m[1])) for m in found if not self.in_code(m.start())]

    @cached_property
    def body_start(self) -> int:
        settings = FRONT_MATTER.match(self.text)
        return settings.end() if settings else 0

    @property
    def titles(self) -> list[str]:
        """The title that a web page's settings give, and the first heading."""
        stated = re.findall(r'(?m)^title: *"?(.*?)"? *$', self.text[: self.body_start])
        return [*stated, *(heading for _, heading in self._headings[:1])]

    def heading_at(self, offset: int) -> str:
        before = bisect_right(self._headings, offset, key=lambda heading: heading[0])
        return self._headings[before - 1][1] if before else ""

    def paragraph_around(self, offset: int) -> Span:
        breaks = _PARAGRAPH_BREAK.finditer(self.text, 0, offset)
        after = _PARAGRAPH_BREAK.search(self.text, offset)
        start = max((each.end() for each in breaks), default=0)
        return start, after.start() if after else len(self.text)

    def find_fingerprint(self, wanted: str, heading: str = "") -> Span | None:
        """The passage, preferably under `heading`. Passages begin where sentences do."""
        parts = FINGERPRINT.fullmatch(wanted)
        if not parts:
            return None
        digest, length = parts[1], int(parts[2])
        elsewhere = None
        for start in self._folded_starts:
            if start + length > len(self.folded):
                break
            if _digest(self.folded[start : start + length]) == digest:
                span = self.span(start, length)
                if not heading or self.heading_at(span[0]) == heading:
                    return span
                elsewhere = elsewhere or span
        return elsewhere
