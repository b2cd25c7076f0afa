"""One draw of a question's inputs, and the values and texts that follow from it."""

import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from alg_desktop.course.examples.chance import chance_functions
from alg_desktop.course.examples.formatting import fill
from alg_desktop.course.examples.functions import Value, as_setting
from alg_desktop.course.examples.language import WorkLimit, evaluate, truth
from alg_desktop.course.model import Course
from alg_desktop.course.problems import ExampleError, near_miss
from alg_desktop.course.question_script import Line, Lines, QuestionError
from alg_desktop.errors import InputError
from alg_desktop.practice import slips
from alg_desktop.practice.question import Reply

_NAMED_SLIP = re.compile(r"#([\w-]+)\s*(.*)", re.DOTALL)


def _refuse_chance(*_: object, **__: object) -> None:
    raise ExampleError("only an input is drawn at random, so put it on a name = … line above")


_NO_CHANCE = dict.fromkeys(chance_functions(np.random.default_rng(0)), _refuse_chance)


class Unfair(QuestionError):
    """These inputs do not make a fair question, so others are drawn."""


@contextmanager
def at(line: Line) -> Iterator[None]:
    """Gives any fault the line's number."""
    try:
        yield
    except QuestionError:
        raise
    except InputError as error:
        raise QuestionError(str(error), line.number) from None


@dataclass
class Draw:
    course: Course
    names: dict[str, Value]
    rng: np.random.Generator
    limit: WorkLimit
    right_options: set[int] = field(default_factory=set)  # by line

    def draw_inputs(self, script: Lines, kept: Collection[str] = ()) -> None:
        """The inputs in `kept` stay as the step gave them."""
        chance = chance_functions(self.rng)
        for line in script.every("=", "require"):
            with at(line):
                if line.key == "=":
                    name, expression = line.assignment()
                    if name not in kept:
                        self.names[name] = evaluate(expression, self.names, self.limit, chance)
                elif not self.holds(line):
                    raise Unfair("This condition is not met", line.number)

    def value(self, line: Line, expression: str = "") -> Value:
        with at(line):
            return evaluate(expression or line.text, self.names, self.limit, _NO_CHANCE)

    def holds(self, line: Line, condition: str = "") -> bool:
        with at(line):
            return truth(self.value(line, condition))

    def filled(self, line: Line, text: str) -> str:
        if "{{" not in text:
            return text
        errors: list[ExampleError] = []
        text = fill(text, self.names, errors, self.limit)
        if errors:
            raise QuestionError(str(errors[0]), line.number)
        return text

    def text(self, lines: Lines, key: str) -> str:
        return "\n\n".join(self.filled(line, line.text) for line in lines.every(key))

    def reply(self, line: Line, text: str) -> Reply:
        """A reply that starts with `#slip-id` names that slip first."""
        if not (named := _NAMED_SLIP.match(text)):
            return Reply(self.filled(line, text))
        known = slips.known_in(self.course)
        if named[1] not in known:
            message = f"There is no slip named {named[1]}.{near_miss(named[1], known)}"
            raise QuestionError(message, line.number)
        slip = known[named[1]]
        return Reply(f"**{slip.name}.** {self.filled(line, named[2]) or slip.why}", slip.id)

    def settings(self, lines: Lines, key: str) -> dict[str, Any]:
        """The figure's inputs that `start:` or `play:` lines set."""
        found = {}
        for line in lines.every(key):
            name, expression = line.assignment()
            found[name] = as_setting(self.value(line, expression))
        return found
