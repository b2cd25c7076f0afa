"""How a step's numbers came about: the inputs that they rest on, and each line of arithmetic."""

import ast
import math
import re
from typing import TYPE_CHECKING, NamedTuple

from alg_desktop.course.examples import example_errors, step_givens
from alg_desktop.course.model import Concept, Step
from alg_desktop.course.text import markup

if TYPE_CHECKING:
    from alg_desktop.course.examples.functions import Value

_MOST_SHOWN = 64
_ARITHMETIC = (ast.BinOp, ast.Call, ast.Compare)


class WorkedLine(NamedTuple):
    name: str  # empty for an expression in the step's text
    expression: str
    is_input: bool
    shown: str = ""  # its value, as Markdown


def is_worked(concept: Concept, step: Step) -> bool:
    """Whether the text shows a computed result. Repeating an input computes nothing."""
    if not markup.PLACEHOLDER.search(step.text) or example_errors(concept, step):
        return False
    return not all(each.is_input for each in _used(concept, step))


def worked_lines(concept: Concept, step: Step) -> list[WorkedLine]:
    """For a step that `is_worked`: only the lines that its text depends on, in their order."""
    from alg_desktop.course.examples.language import evaluate

    values: dict[str, Value] = {}
    lines = []
    for name, expression, is_input, _ in _used(concept, step):
        values[name] = value = evaluate(expression, values)
        written = " ".join(re.sub(r"(?m)#[^\"'\n]*$", "", expression).split())
        lines.append(WorkedLine(name, written, is_input, _shown(value)))
    return lines


def working_markdown(concept: Concept, step: Step) -> str:
    lines = worked_lines(concept, step)
    inputs = [f"`{each.name}` = {each.shown}" for each in lines if each.is_input]
    arithmetic = [
        f"`` {f'{each.name} = ' * bool(each.name)}{each.expression} `` gives {each.shown}"
        for each in lines
        if not each.is_input
    ]
    groups = (("Inputs", inputs), ("Arithmetic", arithmetic))
    return "\n\n".join(f"**{title}**\n\n- " + "\n- ".join(each) for title, each in groups if each)


def _shown(value: "Value") -> str:
    from alg_desktop.course.examples.formatting import shown_value

    if value.ndim > 2 or value.size > _MOST_SHOWN:
        return f"{' × '.join(map(str, value.shape))} numbers"
    sizes = [abs(each) for each in value.ravel().tolist() if isinstance(each, float)]
    if any(map(math.isnan, sizes)):
        return "something that is not a number"
    # With the usual three decimals, a small number would read as 0.
    largest = max(sizes, default=0.0)
    decimals = min(2 - math.floor(math.log10(largest)), 20) if 0 < largest < 0.01 else None
    return shown_value(value, decimals, in_formula=False)


def _used(concept: Concept, step: Step) -> list[WorkedLine]:
    from alg_desktop.course.examples.language import assignments, parsed

    shown = dict.fromkeys(
        found[1].partition("|")[0].strip()
        for piece in markup.pieces(step.text)
        if piece.kind != "code"
        for found in markup.PLACEHOLDER.finditer(piece.text)
    )
    statements = [each for given in step_givens(concept, step) for each in assignments(given)]
    statements += (("", expression) for expression in shown)
    wanted: set[str] = set()
    used = []
    for name, expression in reversed(statements):
        if name and name not in wanted:
            continue
        nodes = list(ast.walk(parsed(expression)))
        wanted = wanted - {name} | {node.id for node in nodes if isinstance(node, ast.Name)}
        computes = any(isinstance(node, _ARITHMETIC) for node in nodes)
        if name or computes:
            used.append(WorkedLine(name, expression, not computes))
    return used[::-1]
