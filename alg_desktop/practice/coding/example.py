"""Trying a learner's function on one small example, with every number in view."""

import copy
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from alg_desktop.practice.coding.cases import Case
from alg_desktop.practice.coding.checks import first_failure, load_function
from alg_desktop.practice.coding.faults import error_result
from alg_desktop.practice.coding.package import Package
from alg_desktop.practice.coding.result import CodeResult, Ending
from alg_desktop.practice.coding.task import Inputs, Sizes, Task

_SMALL = Sizes(queries=2, keys=3, d_k=2, d_v=2, heads=2)


def _rounded(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _rounded(each) for name, each in value.items()}
    if isinstance(value, tuple | list):
        return type(value)(map(_rounded, value))
    return value.round(1) + 0 if isinstance(value, np.ndarray) else value  # + 0 turns −0 into 0


def try_example(task: Task, code: str, package: Package, file: str | None = None) -> CodeResult:
    """Never a pass, since one example proves little."""
    function = load_function(task, code, package, file)
    if isinstance(function, CodeResult):
        return function
    example = task.example or _rounded(task.random_arguments(np.random.default_rng(1), _SMALL))
    case = Case(task, Inputs(example))
    inputs = dict(zip(task.parameters, case.arguments, strict=True))
    weights = {name: inputs.pop(name) for name in list(inputs) if isinstance(inputs[name], dict)}
    right = dict(zip(task.results, case.expected, strict=True))
    try:
        returned = function(*copy.deepcopy(case.arguments))
    except BaseException as error:
        listing = _listing({"Given": inputs, "It should return": right, "The weights": weights})
        return replace(error_result(error), listing=listing)
    several = len(task.returns) > 1 and isinstance(returned, tuple | list)
    if several and len(returned) == len(task.returns):
        yours = dict(zip(task.returns, returned, strict=True))
    else:
        yours = {", ".join(task.returns): returned}
    failure = first_failure(task, lambda *_: returned, [case])
    message = failure.report.message if failure else "Yours agrees here. The check tries far more."
    sections = {"Given": inputs, "Yours returned": yours, "It should return": right}
    listing = _listing(sections | {"The weights": weights})
    return CodeResult(Ending.WRONG if failure else Ending.AGREES, message, listing=listing)


def _listing(sections: dict[str, dict[str, Any]]) -> str:
    with np.printoptions(precision=3, suppress=True, linewidth=48, threshold=200):
        return "\n\n".join(
            "\n".join(
                [f"# {title}", *(line for each in values.items() for line in value_lines(*each))]
            )
            for title, values in sections.items()
            if values
        )


def value_lines(name: str, value: Any) -> Iterator[str]:
    if isinstance(value, list) and value and isinstance(value[0], dict):
        value = dict(enumerate(value))
    if isinstance(value, dict):
        for key, each in value.items():
            yield from value_lines(f"{name}[{key!r}]", each)
        return
    is_numpy = isinstance(value, np.ndarray | np.generic | float)
    text = (np.array2string(np.asarray(value), separator=", ") if is_numpy else repr(value))[:2000]
    yield f"{name} =\n{text}" if "\n" in text else f"{name} = {text}"
