"""Course Markdown rewritten for other programs.

Nothing is passed through. Text is parsed as the window parses it and written out again from the
tree, so only what a dialect writes on purpose is markup there.
"""

import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple, TypeAlias
from urllib.parse import unquote

from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode as Node

from alg_desktop.course.text.markdown import parser
from alg_desktop.exports.credit import is_web_address
from alg_desktop.exports.text.formulas import is_only_mathematics, portable

# Invisible, but enough to stop another program from recognising its own syntax.
BREAK = "\N{ZERO WIDTH SPACE}"
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f\x85\u2028\u2029]")
_SPREADSHEET_FORMULA = re.compile(r"\s*(?![-+]?[\d.,]*\s*$)(?:[-+=@]|:=)")


class Heading(NamedTuple):
    level: int
    text: str  # plain


class Quote(NamedTuple):
    parts: Sequence[str]


# A string is Markdown. Each is parsed alone, so an unclosed fence cannot swallow the next.
Part: TypeAlias = str | Heading | Quote


class Dialect(ABC):
    def __init__(self, targets: Mapping[str, str] | None = None) -> None:
        """`targets` says where each `#name` link leads. Any other such link becomes plain text."""
        self._targets = targets or {}
        self._level = 0
        self.in_table = False

    def page(self, parts: Iterable[Part], under_level: int = 0) -> str:
        self._level = under_level
        written = []
        for part in parts:
            if isinstance(part, Heading):
                self._level = part.level
                written.append(self.heading(part.level, self.plain(part.text)))
            elif isinstance(part, Quote):
                written.append(self.quote(paragraphs(self._markdown(e, True) for e in part.parts)))
            else:
                written.append(self._markdown(part, False))
        return paragraphs(written) + "\n"

    def plain(self, text: str) -> str:
        return self.text(" ".join(_CONTROL.sub(" ", text).split()))

    def _markdown(self, markdown: str, nested: bool) -> str:
        tokens = _without_repeated_emphasis(parser().parse(markdown))
        return paragraphs(self._blocks(Node(tokens), nested))

    def _blocks(self, parent: Node, nested: bool = True) -> Iterator[str]:
        top = min((int(n.tag[1]) for n in parent.children if n.type == "heading"), default=1)
        for node in parent.children:
            match node.type:
                case "paragraph":
                    yield from self._paragraphs(node.children[0].children)
                case "heading":
                    words = self._inline(node.children[0].children, one_line=True)
                    level = min(6, self._level + 1 + int(node.tag[1]) - top)
                    yield self.paragraph(words) if nested else self.heading(level, words)
                case "math_block" | "math_block_label":
                    yield self._display(node.content)
                case "fence" | "code_block":
                    yield self.listing(_CONTROL.sub(" ", node.content).rstrip(), node.info.strip())
                case "bullet_list" | "ordered_list":
                    start = int(node.attrs.get("start", 1)) if node.type == "ordered_list" else None
                    yield self.items([paragraphs(self._blocks(n)) for n in node.children], start)
                case "blockquote":
                    yield self.quote(paragraphs(self._blocks(node)))
                case "table":
                    self.in_table = True
                    rows = [row for section in node.children for row in section.children]
                    yield self.table([[self._cell(cell) for cell in row.children] for row in rows])
                    self.in_table = False

    def _paragraphs(self, nodes: Sequence[Node]) -> Iterator[str]:
        for is_display, run in groupby(nodes, lambda node: node.type == "math_inline_double"):
            if is_display:
                yield from (self._display(node.content) for node in run)
            elif words := self._inline(list(run)).strip():
                yield self.paragraph(words)

    def _display(self, tex: str) -> str:
        if is_only_mathematics(tex):
            return self.display(portable(tex, False))
        return self.listing(_CONTROL.sub(" ", tex).strip(), "")

    def _cell(self, cell: Node) -> str:
        words = self._inline(cell.children[0].children, one_line=True)
        return BREAK + words if _SPREADSHEET_FORMULA.match(_words_of(cell)) else words

    def _inline(self, nodes: Sequence[Node], one_line: bool = False) -> str:
        spans = []
        # Neighbouring texts are escaped as one, or they could spell markup between them.
        for is_text, run in groupby(self._flattened(nodes), lambda n: _is_text(n, one_line)):
            if is_text:
                spans.append(self.text(re.sub(r"[\n\t]", " ", "".join(map(_words_of, run)))))
            else:
                spans += (self._span(node) for node in run)
        return self.join(spans)

    def _flattened(self, nodes: Sequence[Node]) -> Iterator[Node]:
        for node in nodes:
            if node.type == "link" and not self._leads_somewhere(str(node.attrs["href"])):
                yield from self._flattened(node.children)
            elif node.type != "text" or node.content:
                yield node

    def _leads_somewhere(self, address: str) -> bool:
        is_known = address.startswith("#") and unquote(address[1:]) in self._targets
        return is_known or is_web_address(address)

    def _span(self, node: Node) -> str:
        match node.type:
            case "hardbreak":
                return self.line_break()
            case "strong" | "em":
                return self.emphasis(self._inline(node.children, True), node.type == "strong")
            case "link":
                address, words = str(node.attrs["href"]), " ".join(_words_of(node).split())
                if is_web_address(address):
                    return self.web_link(words or address, address)
                return self.own_link(words, self._targets[unquote(address[1:])])
            case "math_inline" | "math_inline_double" if is_only_mathematics(node.content):
                return self.formula(portable(node.content, self.in_table))
            case _:
                return self.code(_words_of(node).replace("\n", " "))

    def join(self, spans: Sequence[str]) -> str:
        return "".join(spans)

    def own_link(self, words: str, target: str) -> str:
        return self.web_link(words, target)

    def items(self, items: Sequence[str], start: int | None) -> str:
        """Markdown and Org write lists alike."""
        written = []
        for number, item in enumerate(items, start or 0):
            marker = "- " if start is None else f"{number}. "
            written.append(marker + re.sub(r"\n(?=.)", "\n" + " " * len(marker), item))
        return "\n".join(written)

    # `text`, `code`, `listing` and the links are given plain text; the rest, what is written.
    @abstractmethod
    def text(self, words: str) -> str: ...
    @abstractmethod
    def code(self, words: str) -> str: ...
    @abstractmethod
    def listing(self, code: str, language: str) -> str: ...
    @abstractmethod
    def web_link(self, words: str, address: str) -> str: ...
    @abstractmethod
    def formula(self, tex: str) -> str: ...
    @abstractmethod
    def display(self, tex: str) -> str: ...
    @abstractmethod
    def line_break(self) -> str: ...
    @abstractmethod
    def emphasis(self, inner: str, strong: bool) -> str: ...
    @abstractmethod
    def paragraph(self, inner: str) -> str: ...
    @abstractmethod
    def heading(self, level: int, inner: str) -> str: ...
    @abstractmethod
    def quote(self, inner: str) -> str: ...
    @abstractmethod
    def table(self, rows: Sequence[Sequence[str]]) -> str: ...


def _without_repeated_emphasis(tokens: Sequence[Token]) -> list[Token]:
    """Bold within bold looks no different, and the parser sets no limit on its depth."""
    kept = []
    depths: Counter[str] = Counter()
    for token in tokens:
        if token.children:
            token.children = _without_repeated_emphasis(token.children)
        if token.tag in ("em", "strong"):
            before = depths[token.tag]
            depths[token.tag] += token.nesting
            if before and depths[token.tag]:
                continue
        kept.append(token)
    return kept


def paragraphs(blocks: Iterable[str]) -> str:
    return "\n\n".join(filter(None, blocks))


def _is_text(node: Node, one_line: bool) -> bool:
    """An image is its description, as in the window."""
    return node.type in ("text", "softbreak", "image") or (one_line and node.type == "hardbreak")


def _words_of(node: Node) -> str:
    if node.type in ("softbreak", "hardbreak"):
        return " "
    if node.children or node.is_nested:
        return "".join(map(_words_of, node.children))
    return _CONTROL.sub(" ", node.content)
