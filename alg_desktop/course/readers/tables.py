"""Typed access to parsed TOML and JSON, with messages that name the key at fault."""

import re
import tomllib
from collections.abc import Collection
from typing import Any, NamedTuple, TypeVar

from alg_desktop.course.limits import MAX_NESTING
from alg_desktop.course.problems import CourseError, excerpt, near_miss, refusal

TOO_DEEP = f"The file is nested more than {MAX_NESTING} levels deep, which is the limit."
_TOML_HINTS = (
    (r"=\s*[“„‘]", "Use straight quotation marks, not curly ones."),
    (r'^[^"]*\u00a0', "The line holds a no-break space; type an ordinary one."),
    (r'"[^"]*\\', "Put text that holds a backslash in 'single quotes'."),
)

Word = TypeVar("Word", bound=str)


def suggestion(word: str, known: Collection[str]) -> str:
    return near_miss(word, known).strip() or f"The choices are {', '.join(known)}."


def nested_too_deeply(value: object) -> bool:
    level = [value]
    for _ in range(MAX_NESTING):
        level = [
            child
            for each in level
            if isinstance(each, dict | list)
            for child in (each.values() if isinstance(each, dict) else each)
            if isinstance(child, dict | list)
        ]
        if not level:
            return False
    return True


class JsonObject(dict[str, Any]):
    line = 0  # on which it opens


_KEY = re.compile(r"""^[ \t\[]*["']?([^\s"'=\]]+)""", re.MULTILINE)


class Table(NamedTuple):
    values: dict[str, Any]
    file: str
    name: str = ""  # for messages, such as "entry 2 of steps"
    toml: str = ""
    line: int = 0  # where the table starts, which is the first line of `toml`

    def line_of(self, key: str) -> int:
        for match in _KEY.finditer(self.toml):
            if match[1] == key:
                return self.line + self.toml.count("\n", 0, match.start())
        return self.line

    def refusal(self, key: str, message: str) -> CourseError:
        place = f"In {self.name}: " if self.name else ""
        return refusal(place + message, self.file, self.line_of(key) or None)

    def allow_only(self, known: Collection[str]) -> None:
        for key in self.values:
            if key not in known:
                message = f"{excerpt(key)} is not a known key. {suggestion(key, known)}"
                raise self.refusal(key, message)

    def text(self, key: str, default: str | None = "") -> str:
        """A default of None makes the key required."""
        value = self.values.get(key)
        if value is None:
            if default is None:
                raise self.refusal(key, f"{key} is missing.")
            return default
        if not isinstance(value, str):
            raise self.refusal(key, f"{key} must be text, in quotation marks.")
        return value

    def choice(self, key: str, choices: Collection[Word], default: Word) -> Word:
        value = self.text(key, default)
        for each in choices:
            if each == value.strip().lower():
                return each
        raise self.refusal(key, f"{key} cannot be {excerpt(value)}. {suggestion(value, choices)}")

    def flag(self, key: str, default: bool) -> bool:
        if not isinstance(value := self.values.get(key, default), bool):
            raise self.refusal(key, f"{key} must be true or false, without quotation marks.")
        return value

    def items(self, key: str) -> list[Any]:
        value = self.values.get(key)
        if not isinstance(value, list | None):
            raise self.refusal(key, f"{key} must be a list, in square brackets.")
        return value or []

    def texts(self, key: str) -> tuple[str, ...]:
        if not all(isinstance(each, str) for each in self.items(key)):
            raise self.refusal(key, f"Each entry of {key} must be text, in quotation marks.")
        return tuple(self.items(key))

    def numbers(self, key: str) -> list[float]:
        if not all(isinstance(each, int | float) and abs(each) < 1e15 for each in self.items(key)):
            raise self.refusal(key, f"{key} must hold finite numbers.")
        return [float(each) for each in self.items(key)]

    def table(self, key: str) -> "Table":
        value = self.values.get(key)
        return self._child(key, {} if value is None else value)

    def tables(self, key: str, shorthand: str = "") -> list["Table"]:
        """With `shorthand`, an entry that is only text is taken as the value of that key."""
        entries = [
            {shorthand: each} if shorthand and isinstance(each, str) else each
            for each in self.items(key)
        ]
        holders = self._sections(key) if self.toml and entries else []
        if len(holders) != len(entries):
            holders = [self] * len(entries)
        pairs = enumerate(zip(holders, entries, strict=True), 1)
        return [holder._child(key, entry, number) for number, (holder, entry) in pairs]

    def _sections(self, key: str) -> list["Table"]:
        """This table again for each `[[key]]` header, with only that entry's lines."""
        before, *texts = re.split(rf"(?m)^(?=[ \t]*\[\[[ \t]*{key}[ \t]*\]\])", self.toml)
        sections, line = [], self.line + before.count("\n")
        for text in texts:
            sections.append(self._replace(toml=text, line=line))
            line += text.count("\n")
        return sections

    def _child(self, key: str, value: object, number: int | None = None) -> "Table":
        label = key if number is None else f"entry {number} of {key}"
        if not isinstance(value, dict):
            raise self.refusal(key, f"{label} must be a table of keys and values.")
        name = f"{label} of {self.name}" if self.name else label
        if isinstance(value, JsonObject):
            return Table(value, self.file, name, line=value.line)
        line = self.line_of(key)
        return Table(value, self.file, name, self.toml.split("\n", line - self.line)[-1], line)


def parse_toml(text: str, file: str, first_line: int) -> Table:
    try:
        values = tomllib.loads(text)
    except RecursionError:
        raise refusal(TOO_DEEP, file, first_line) from None
    except ValueError as error:
        place = re.search(r" \(at (?:line (\d+).*|end of document)\)", str(error))
        line = int(place[1]) if place and place[1] else text.rstrip().count("\n") + 1
        cause = str(error)[: place.start() if place else 100]
        at_fault = "".join(text.split("\n")[line - 1 : line])
        hint = next((f" {hint}" for sign, hint in _TOML_HINTS if re.search(sign, at_fault)), "")
        raise refusal(
            f"This is not valid TOML: {cause}.{hint}", file, first_line + line - 1
        ) from None
    if nested_too_deeply(values):
        raise refusal(TOO_DEEP, file, first_line)
    return Table(values, file, toml=text, line=first_line)
