"""What a question is. Every text is Markdown with `$` mathematics unless marked plain."""

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple, TypeAlias

from alg_desktop.course.model import Exercise, Figure

Grid: TypeAlias = tuple[tuple[float, ...], ...]
# Typed cells by row, the chosen option, the items' indices in the chosen order, a typed formula,
# or a figure's numbers by name.
Response: TypeAlias = Sequence[Sequence[str]] | int | Sequence[int] | str | Mapping[str, Any] | None
# From the earlier parts' values (a number, a vector or a matrix each) to this part's answer.
Carry: TypeAlias = Callable[[list[Any]], Any]

# Tolerances: for exact answers, for those with small entries, and for other rounded ones.
EXACT = 0.001
FINE = 0.005
ROUNDED = 0.02
# A question that luck passes more often than this never counts towards mastery.
GUESS_LIMIT = 1 / 2000


@dataclass(frozen=True)
class Given:
    name: str  # LaTeX
    values: Grid
    tex: str  # "name = values", ready to typeset


class Reply(NamedTuple):
    """What a course says to one answer."""

    text: str
    slip: str = ""  # the id of the slip that it names, if any


@dataclass(frozen=True, kw_only=True)
class _Part:
    prompt: str
    hint: str
    solution: str
    explanation: str | None = None  # of a course's own question; shown with a right answer
    play: Mapping[str, Any] = field(default_factory=dict)  # the figure's inputs, once it is over


@dataclass(frozen=True, kw_only=True)
class NumberPart(_Part):
    answer: Grid
    tolerance: float
    row_labels: tuple[str, ...] = ()  # plain; empty, or one for each row
    column_labels: tuple[str, ...] = ()
    slips: Mapping[str, Grid] = field(default_factory=dict)  # the numbers each slip gives
    rarer_slips: tuple[tuple[str, Grid], ...] = ()  # tried when none of those fits
    wrongs: tuple[tuple[Grid, Reply], ...] = ()  # tried before any slip
    carry: Carry | None = field(default=None, compare=False, repr=False)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.answer), len(self.answer[0])

    @property
    def decimals(self) -> int:
        """Enough to write the answer well within the tolerance."""
        return max(4, 1 - math.floor(math.log10(self.tolerance) + 1e-9))

    @property
    def precision(self) -> str:
        """Plain advice on rounding; empty when the answer is whole numbers."""
        cells = [cell for row in self.answer for cell in row]
        if self.tolerance <= EXACT and all(abs(cell - round(cell)) < 1e-9 for cell in cells):
            return ""
        if self.decimals > 4:
            return f"Give {self.decimals - 1} decimals."
        two = self.tolerance >= 0.01 or all(abs(cell - round(cell, 2)) < 1e-9 for cell in cells)
        return f"{'Two' if two else 'Three'} decimals are enough."

    @property
    def guess_chance(self) -> float:
        """For a guesser with two tries a cell, who knows that answers are often small integers."""
        cells = (cell for row in self.answer for cell in row)
        return math.prod(2 / 7 if cell in range(-3, 4) else 2 / 20 for cell in cells)


@dataclass(frozen=True, kw_only=True)
class ChoicePart(_Part):
    options: tuple[str, ...]
    answer: int
    slips: Mapping[str, int] = field(default_factory=dict)
    replies: tuple[Reply, ...] = ()  # empty, or one for each option

    @property
    def guess_chance(self) -> float:
        return 1 / len(self.options)


@dataclass(frozen=True, kw_only=True)
class OrderPart(_Part):
    items: tuple[str, ...]  # as first shown, shuffled
    answer: tuple[int, ...]  # indices into `items`
    slips: Mapping[str, tuple[int, ...]] = field(default_factory=dict)

    @property
    def guess_chance(self) -> float:
        right_orders = math.prod(map(math.factorial, Counter(self.items).values()))
        return right_orders / math.factorial(len(self.items))


@dataclass(frozen=True, kw_only=True)
class FormulaPart(_Part):
    answer: str  # plain, as one would type it
    using: str  # its inputs, for `formulas.inputs`
    without: tuple[str, ...] = ()  # the functions that would make it trivial
    wrongs: tuple[tuple[str, Reply], ...] = ()

    # As for two typed numbers: a short formula has few plausible forms.
    guess_chance: ClassVar[float] = 1 / 100


@dataclass(frozen=True, kw_only=True)
class GoalPart(_Part):
    condition: str  # in the example language, on the figure's numbers and `names`
    names: Mapping[str, Any] = field(compare=False)
    wrongs: tuple[tuple[str, Reply], ...] = ()

    # The figure shows when it is there, so a goal proves nothing.
    guess_chance: ClassVar[float] = 1


Part: TypeAlias = NumberPart | ChoicePart | OrderPart | FormulaPart | GoalPart


@dataclass(frozen=True)
class Question:
    """Parts are shown together, so no prompt may give away another part's answer."""

    prompt: str
    givens: tuple[Given, ...]
    parts: tuple[Part, ...]
    figure: Figure | None = None  # for a prediction or a goal
    start: Mapping[str, Any] = field(default_factory=dict)  # that figure's inputs at first
    on_paper: str = ""  # what an exam prints in place of the prompt's links to the Lab
    # The rest is filled in by `registry.make_question`, and is enough to make it again.
    title: str = ""  # plain
    stars: int = 1
    exercise: Exercise = field(default_factory=lambda: Exercise(kind=""))
    concept: str = ""
    seed: int = 0

    @property
    def solution(self) -> str:
        return "\n\n".join(
            f"**Part {number}.** {part.solution}" for number, part in enumerate(self.parts, 1)
        )

    @property
    def guess_chance(self) -> float:
        return math.prod(part.guess_chance for part in self.parts)


def right_response(part: Part, slip: str | None = None) -> Response:
    """What a learner enters who is right, or who makes that one slip."""
    if isinstance(part, NumberPart):
        grid = part.answer if slip is None else part.slips[slip]
        return [
            [f"{cell:.{part.decimals}f}".rstrip("0").rstrip(".") for cell in row] for row in grid
        ]
    if isinstance(part, GoalPart):
        raise TypeError("A goal is answered with its figure's numbers.")
    return part.answer if slip is None or isinstance(part, FormulaPart) else part.slips[slip]
