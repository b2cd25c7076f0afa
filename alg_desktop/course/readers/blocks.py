"""Cutting a concept file into text, headings and `:::` blocks, and reading a block's rows."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from alg_desktop.course.problems import excerpt, refusal

# A marker opens a line. The pattern starts with the line break because that is faster to search.
_MARKER = re.compile(
    r"\n(?:(?P<colons>:{3,})|(?P<hashes>\#{1,2})(?!\S)|[ \t]*+(?P<fence>`{3,}+(?!.*`)|~{3,}))"
    r"(?P<rest>.*)"
)
# Two colons between spaces. For the same reason, the pattern starts with the colons.
_ROW_SEPARATOR = re.compile(r"::(?<!\S::)(?!\S)")


class Heading(NamedTuple):
    level: int
    text: str
    line: int


class Text(NamedTuple):
    text: str
    line: int


class Block(NamedTuple):
    name: str
    argument: str
    body: str
    file: str
    line: int

    def entries(self) -> list[Text]:
        """The body's lines, with each indented line joined to the one before."""
        found: list[tuple[list[str], int]] = []
        for number, line in enumerate(self.body.split("\n"), self.line + 1):
            if not line.strip():
                continue
            if found and line[0] in " \t":
                found[-1][0].append(line.strip())
            else:
                found.append(([line.strip()], number))
        return [Text(" ".join(parts), number) for parts, number in found]

    def fields(
        self, single: Collection[str], repeated: Collection[str] = (), needed: Collection[str] = ()
    ) -> dict[str, list[Text]]:
        """The `key: value` lines, by key."""
        found: dict[str, list[Text]] = {}
        for entry, line in self.entries():
            key, colon, value = entry.partition(":")
            if not colon or (key not in single and key not in repeated):
                raise refusal(
                    f"Each line of this {self.name} block starts with one of "
                    f"{', '.join(f'{each}:' for each in (*single, *repeated))} or is indented to "
                    f"continue the line before, but this one is {excerpt(entry, 40)}.",
                    self.file,
                    line,
                )
            if key in found and key in single:
                raise refusal(f"This {self.name} block gives {key} twice.", self.file, line)
            found.setdefault(key, []).append(Text(value.strip(), line))
        if missing := [key for key in needed if key not in found]:
            message = f"This {self.name} block lacks a line that starts with {missing[0]}:."
            raise refusal(message, self.file, self.line)
        return found

    def settings(self, keys: Collection[str], needed: Collection[str] = ()) -> dict[str, str]:
        """The text of each `key: value` line, in a block that gives no key twice."""
        return {key: values[0].text for key, values in self.fields(keys, (), needed).items()}

    def cells(self, entry: Text, names: tuple[str, ...], optional: int = 0) -> list[str]:
        """One `first :: second` row, with absent optional cells as empty strings."""
        cells = [cell.strip() for cell in _ROW_SEPARATOR.split(entry.text)]
        if not len(names) - optional <= len(cells) <= len(names):
            raise refusal(
                f"In a {self.name} block, write {' :: '.join(names)}. "
                f"This row is {excerpt(entry.text, 40)}.",
                self.file,
                entry.line,
            )
        return cells + [""] * (len(names) - len(cells))


def scan(text: str, file: str, first_line: int) -> Iterator[Text | Heading | Block]:
    """The parts that are not blank. `text` starts at the end of its first line."""
    done, done_line = 0, first_line
    position, line = 0, first_line
    fence, fence_line = "", 0
    opening, opening_colons = "", ""
    for marker in _MARKER.finditer(text):
        colons, hashes, its_fence, rest = marker.groups("")
        start, rest = marker.start() + 1, rest.strip()
        position, line = start, line + text.count("\n", position, start)
        if opening:
            if colons != opening_colons:
                continue
            if rest:
                break
            name, _, argument = " ".join(opening.split()).partition(" ")
            yield Block(name, argument, text[done + 1 : start], file, done_line)
            opening = ""
        elif fence:
            if not rest and its_fence.startswith(fence):
                fence = ""
            continue
        elif its_fence:
            fence, fence_line = its_fence, line
            continue
        else:
            if (before := text[done:start]).strip():
                yield Text(before, done_line)
            if hashes:
                yield Heading(len(hashes), rest, line)
            elif rest:
                opening, opening_colons = rest, colons
            else:
                raise refusal("This ::: closes no block.", file, line)
        done, done_line = marker.end(), line
    if opening:
        message = f"This block is never closed. End it with a line of {opening_colons}."
        raise refusal(message, file, done_line)
    if fence:
        raise refusal(
            f"This code is never closed. End it with a line of {fence}.", file, fence_line
        )
    if text[done:].strip():
        yield Text(text[done:], done_line)
