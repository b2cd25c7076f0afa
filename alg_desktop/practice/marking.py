"""Marking a response cell by cell, and finding the slip behind a wrong one."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Any

import numpy as np

from alg_desktop.errors import InputError
from alg_desktop.nn.ops import Array
from alg_desktop.numbers import read_number
from alg_desktop.practice import slips
from alg_desktop.practice.question import (
    ROUNDED,
    ChoicePart,
    FormulaPart,
    GoalPart,
    NumberPart,
    OrderPart,
    Part,
    Reply,
    Response,
)

NONE_FITS = "None of the known slips gives these numbers. Go over how you got them."
CARRIED_FORWARD = "The method here is right: this follows from your earlier numbers. Mend those."
ANOTHER_DIGIT = "That is rounded too far to tell. Give another digit. This does not count as a try."


class Verdict(Enum):
    BLANK = "blank"
    UNREADABLE = "unreadable"  # or incomplete; not an attempt
    IMPRECISE = "imprecise"  # rounded too far to tell; not an attempt
    RIGHT = "right"
    CARRIED = "carried"  # rightly worked from an earlier wrong answer
    WRONG = "wrong"


@dataclass(frozen=True)
class Mark:
    verdict: Verdict
    cells: tuple[tuple[Verdict, ...], ...] = ()  # for a grid of numbers
    slips: tuple[str, ...] = ()  # empty when none fits
    message: str = ""  # Markdown
    problem: str = ""  # plain, since it may quote what was typed: why it is unreadable


def within(given: Any, expected: Any, tolerance: Any) -> Any:
    # The allowance keeps a gap of exactly the tolerance, such as 0.52 - 0.5, inside it.
    return np.abs(np.subtract(given, expected)) <= tolerance + 1e-9


def explain_combinations(explanations: Iterable[Sequence[str]]) -> str:
    """Markdown on rival explanations, each of which is one slip or several made together."""
    return "\n\nOr: ".join(
        "\n\nTogether with: ".join(
            f"**{each.name}.** {each.why}" for each in map(slips.slip, together)
        )
        for together in explanations
    )


def explain(slip_ids: Sequence[str]) -> str:
    """Each slip's name and why it is wrong, or that none fits."""
    return explain_combinations([each] for each in slip_ids) or NONE_FITS


def read_cells(
    cells: Sequence[Sequence[str]], shape: tuple[int, int], whole: bool = False
) -> Array | Mark:
    """The typed numbers, or the mark that says why they are not an attempt."""
    if not any(text.strip() for row in cells for text in row):
        return Mark(Verdict.BLANK)
    if [len(row) for row in cells] != [shape[1]] * shape[0]:
        return Mark(Verdict.UNREADABLE, problem=f"This needs {shape[0]} × {shape[1]} numbers.")
    values = np.zeros(shape)
    verdicts = [[Verdict.BLANK] * shape[1] for _ in cells]
    problems = []
    for row, column in np.ndindex(shape):
        try:
            if not cells[row][column].strip():
                raise InputError("Fill in every cell of this part before checking it.")
            values[row, column] = read_number(cells[row][column], whole=whole)
        except InputError as error:
            verdicts[row][column] = Verdict.UNREADABLE
            problems.append(str(error))
    if problems:
        return Mark(Verdict.UNREADABLE, tuple(map(tuple, verdicts)), problem=problems[0])
    return values


def mark_parts(parts: Sequence[Part], responses: Sequence[Response]) -> tuple[Mark, ...]:
    marks: list[Mark] = []
    earlier: list[Any] = []  # the learner's numbers where there are any, else the right ones
    after_error = False
    for part, response in zip(parts, responses, strict=True):
        if not isinstance(part, NumberPart):
            if isinstance(part, FormulaPart | GoalPart):
                marks.append(_mark_by_working_out(part, response))
            else:
                marks.append(_mark_selection(part, response))
            earlier.append(None)
            continue
        typed: Any = response or ()
        # In a count, 2,304 is thousands and not a decimal comma.
        values = read_cells(typed, part.shape, whole=bool(np.min(part.answer) >= 100))
        if isinstance(values, Mark):
            marks.append(values)
            values = np.array(part.answer)
        else:
            marks.append(_mark_numbers(part, values, earlier, after_error))
        after_error |= marks[-1].verdict is Verdict.WRONG
        earlier.append(natural_shape(values))
    return tuple(marks)


def natural_shape(grid: Array) -> Any:
    """One cell as a number and one row as a vector, which is how a `Carry` takes them."""
    return grid[0, 0] if grid.size == 1 else grid[0] if len(grid) == 1 else grid


def _mark_numbers(part: NumberPart, values: Array, earlier: list[Any], after_error: bool) -> Mark:
    answer = carried = np.array(part.answer)
    if part.carry is not None:
        with np.errstate(all="ignore"):
            carried = np.reshape(part.carry(earlier), part.shape)
    right, follows = (within(values, each, part.tolerance) for each in (answer, carried))
    if not after_error:
        right |= follows  # worked from the learner's own, rightly rounded, earlier numbers
    are_shares = _are_shares(part)
    if are_shares:
        # No rounding makes a weight negative, or gives any to a hidden key.
        possible = np.where(answer == 0, values == 0, values >= 0)
        right, follows = right & possible, follows & (possible | after_error)
    short = _rounded_too_far(values, answer) | _rounded_too_far(values, carried)
    kinds = np.array([Verdict.RIGHT, Verdict.CARRIED, Verdict.IMPRECISE, Verdict.WRONG])

    def cells(imprecise: Any = False) -> tuple[tuple[Verdict, ...], ...]:
        return tuple(map(tuple, kinds[np.select([right, follows, imprecise], [0, 1, 2], 3)]))

    if right.all():
        if are_shares and (message := _wrong_total(values)):
            return Mark(Verdict.WRONG, cells(), message=message)
        return Mark(Verdict.RIGHT, cells(), message=part.explanation or "")
    if (right | follows).all():
        return Mark(Verdict.CARRIED, cells(), message=CARRIED_FORWARD)
    for grid, reply in part.wrongs:
        if within(values, grid, part.tolerance).all():
            return _replied(reply, cells())
    fitting = _slips_that_give(part, values)
    if not fitting and values.any() and (right | follows | short).all():
        return Mark(Verdict.IMPRECISE, cells(short), message=ANOTHER_DIGIT)
    if not fitting and values.any():
        # An exact answer has a tight tolerance, but a mistake's numbers may need rounding.
        for grid, reply in part.wrongs:
            if _rounded_too_far(values, np.array(grid)).all():
                return _replied(reply, cells())
    return Mark(Verdict.WRONG, cells(), fitting, explain(fitting))


def _replied(reply: Reply, cells: tuple[tuple[Verdict, ...], ...] = ()) -> Mark:
    return Mark(Verdict.WRONG, cells, (reply.slip,) if reply.slip else (), reply.text)


def _mark_by_working_out(part: FormulaPart | GoalPart, response: Any) -> Mark:
    # Imported here, since the app's own exercises need neither language.
    from alg_desktop.practice.formula_marking import formula_fault
    from alg_desktop.practice.goal_marking import goal_fault

    if not response or not str(response).strip():
        return Mark(Verdict.BLANK)
    try:
        if isinstance(part, FormulaPart):
            fault = formula_fault(part, response)
        else:
            fault = goal_fault(part, response)
    except InputError as error:
        return Mark(Verdict.UNREADABLE, problem=str(error))
    return _replied(fault) if fault else Mark(Verdict.RIGHT, message=part.explanation or "")


def _slips_that_give(part: NumberPart, values: Array) -> tuple[str, ...]:
    for candidates in (tuple(part.slips.items()), part.rarer_slips):
        found = (slip for slip, grid in candidates if within(values, grid, part.tolerance).all())
        if fitting := tuple(dict.fromkeys(found)):
            return fitting
    return ()


def _rounded_too_far(values: Array, exact: Array) -> Any:
    """Where a value is the exact one, rightly rounded to one, two or three decimals."""
    return np.any(
        [
            within(values, values.round(decimals), 0) & within(values, exact, 0.5 / 10**decimals)
            for decimals in (1, 2, 3)
        ],
        axis=0,
    )


def _are_shares(part: NumberPart) -> bool:
    """Whether each row of the answer is weights or probabilities that need rounding."""
    answer = np.array(part.answer)
    add_up = answer.size > 1 and answer.min() >= 0 and np.allclose(answer.sum(axis=1), 1)
    return part.tolerance >= ROUNDED and bool(add_up)


def _wrong_total(shares: Array) -> str:
    # With five shares or more, right rounding alone can miss by more than the usual allowance.
    allowance = max(ROUNDED, 0.005 * shares.shape[1])
    for total in shares.sum(axis=1):
        if not within(total, 1, allowance):
            return (
                f"Each weight is close, but together they make ${total:.3g}$, and "
                "weights add up to 1. Keep another decimal as you work."
            )
    return ""


def _mark_selection(part: ChoicePart | OrderPart, response: Any) -> Mark:
    if response is None:
        return Mark(Verdict.BLANK)
    if isinstance(part, OrderPart):
        response, reply, plain_no = tuple(response), Reply(""), "That is not the order."
        if sorted(response) != sorted(part.answer):
            return Mark(Verdict.UNREADABLE, problem="Place every item, each one once.")
        # Identical items may change places.
        is_right = [part.items[i] for i in response] == [part.items[i] for i in part.answer]
    elif response in range(len(part.options)):
        reply, plain_no = part.replies[response] if part.replies else Reply(""), "Not that one."
        is_right = response == part.answer
    else:
        return Mark(Verdict.BLANK)
    if is_right:
        return Mark(Verdict.RIGHT, message=f"{reply.text}\n\n{part.explanation or ''}".strip())
    if reply.text:
        return _replied(reply)
    fitting = tuple(slip for slip, made in part.slips.items() if made == response)
    return Mark(Verdict.WRONG, slips=fitting, message=explain(fitting) if fitting else plain_no)
