"""What came of running a learner's code, and what it printed."""

import io
from dataclasses import dataclass
from enum import StrEnum
from typing import TextIO

CODE_NAME = "<your code>"
GIVEN_NAME = "<given.py>"
MAX_OUTPUT = 10_000
MAX_CODE_BYTES = 2**20


def code_name(function: str) -> str:
    """What a traceback calls the file of a function that the learner passed earlier."""
    return f"<scratch.{function}>"


def function_in(file: str) -> str:
    """The reverse of `code_name`, or "" for any other file."""
    return file.removeprefix("<scratch.")[:-1] if file.startswith("<scratch.") else ""


class Ending(StrEnum):
    PASSED = "passed"
    AGREES = "agrees"  # on the visible example alone
    RAN = "ran"  # a lesson's listing, which nothing marks
    WRONG = "wrong"
    ERROR = "error"
    TIMED_OUT = "timed-out"
    CRASHED = "crashed"
    CANCELLED = "cancelled"


@dataclass(frozen=True)
class CodeResult:
    outcome: Ending
    message: str  # plain
    slips: tuple[str, ...] = ()
    line: int | None = None  # of the learner's code, from 1
    output: str = ""  # what it printed
    blamed: str = ""  # an earlier task, whose function went wrong when this right code called it
    listing: str = ""  # the example's numbers

    @property
    def passed(self) -> bool:
        return self.outcome is Ending.PASSED


class CappedOutput(io.TextIOBase):
    """Writes straight through, so that what was printed survives a crash."""

    def __init__(self, file: TextIO | None) -> None:
        self._file, self._room = file, MAX_OUTPUT

    def write(self, text: str) -> int:
        if self._file is not None and self._room >= 0:
            cut = "\n[The rest was cut off.]" if len(text) > self._room else ""
            self._file.write(text[: self._room] + cut)
            self._file.flush()
            self._room -= len(text)
        return len(text)

    def flush(self) -> None:
        pass
