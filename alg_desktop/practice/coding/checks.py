"""Running a learner's function on a task's cases. In the app, only the child process does this."""

import copy
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass, replace
from types import ModuleType
from typing import Any

import numpy as np

from alg_desktop.nn.ops import Array
from alg_desktop.practice.coding.cases import Case, cases_for
from alg_desktop.practice.coding.faults import error_result
from alg_desktop.practice.coding.package import Package
from alg_desktop.practice.coding.result import CODE_NAME, CappedOutput, CodeResult, Ending
from alg_desktop.practice.coding.task import Task
from alg_desktop.practice.coding.tasks import earlier_tasks


class _UnusableResult(Exception):
    """The function returned something that cannot be compared."""


@dataclass(frozen=True, eq=False)
class Failure:
    case: Case
    report: CodeResult
    index: int = 0  # of the first result that is wrong
    given: Array | None = None  # that result, if the function got as far as returning it

    def fitting_slips(self) -> list[str]:
        if self.given is None:
            return []
        forms = (each for each in self.case.slipped if each.result == self.index)
        return list(dict.fromkeys(s for s, value, _ in forms if self._explains(self.given, value)))

    def _explains(self, given: Array, slipped: Array) -> bool:
        """When the error is barely over the tolerance, any slip with a small effect is as close."""
        expected = self.case.expected[self.index]
        if not self.case.same(given, slipped):
            return False
        if given.shape != expected.shape or not np.isfinite([given, expected]).all():
            return True
        return bool(np.abs(given - slipped).max() <= np.abs(given - expected).max() / 10)


def check_code(
    task: Task,
    code: str,
    seed: int,
    file: str | None = None,
    passed: Mapping[str, str] | None = None,
) -> CodeResult:
    """`passed` is the learner's other functions. Ours stand in for those not yet written.

    Right code passes whichever of them are there, so the order of the work does not matter.
    """
    cases, package = cases_for(task, seed), package_before(task, passed or {})
    result = _check(task, code, cases, package, file)
    if result.passed or not (passed and package.used):
        return result
    with redirect_stdout(CappedOutput(None)), redirect_stderr(CappedOutput(None)):
        alone = _check(task, code, cases, Package({}), file)
        if not alone.passed:
            # An error with ours may only mean that theirs takes an argument of their own.
            return alone if alone.outcome is Ending.WRONG else result
        trusted: dict[str, str] = {}
        for earlier in (each for each in earlier_tasks(task) if each.id in package.used):
            trusted[earlier.id] = passed[earlier.id]
            if not (fault := _check(task, code, cases, Package(trusted), file)).passed:
                message = (
                    f"{alone.message} That is with our {earlier.function}, because yours goes "
                    f"wrong when it is called from here. Mend it in “{earlier.title}”.\n"
                    f"{fault.message}"
                )
                return replace(alone, message=message, blamed=earlier.id)
    return result


def package_before(task: Task, passed: Mapping[str, str]) -> Package:
    return Package({each.id: passed[each.id] for each in earlier_tasks(task) if each.id in passed})


def load_function(
    task: Task, code: str, package: Package, file: str | None
) -> Callable[..., Any] | CodeResult:
    """Code from a `file` is run as an import would run it, and typed code as a script."""
    namespace: dict[str, Any] = {"__name__": "__main__"}
    if file is not None:
        module = sys.modules["learner_code"] = ModuleType("learner_code")
        module.__file__, namespace = file, vars(module)
    namespace |= package.names_for(task)
    try:
        exec(compile(code.removeprefix("\ufeff"), CODE_NAME, "exec"), namespace)
    except BaseException as error:  # including the learner's own sys.exit()
        return error_result(error)
    function: Callable[..., Any] | None = namespace.get(task.function)
    if not callable(function):
        return CodeResult(Ending.ERROR, f"There is no function called {task.function} to check.")
    return function


def _check(
    task: Task, code: str, cases: list[Case], package: Package, file: str | None
) -> CodeResult:
    function = load_function(task, code, package, file)
    if isinstance(function, CodeResult):
        return function
    if failure := first_failure(task, function, cases):
        return replace(failure.report, slips=_diagnose(task, function, cases, failure))
    method = ", against finite differences" if task.by_finite_differences else ""
    right = f"Right on all {len(cases)} cases{method}."
    if task.last_check is None:
        return CodeResult(Ending.PASSED, right)
    try:
        verdict = task.last_check(function)
    except BaseException as error:
        return error_result(error)
    return replace(verdict, message=f"{right} {verdict.message}")


def first_failure(
    task: Task, function: Callable[..., Any], cases: Sequence[Case]
) -> Failure | None:
    return next(filter(None, (_try_case(task, function, case) for case in cases)), None)


def _diagnose(
    task: Task, function: Callable[..., Any], cases: list[Case], failure: Failure
) -> tuple[str, ...]:
    """The slips that give this failure, and that agree with how the code does elsewhere."""
    position = cases.index(failure.case)
    slips = failure.fitting_slips()
    if not slips and not failure.case.feature:
        square = [case for case in cases[position + 1 :] if case.is_square]
        if on_square := first_failure(task, function, square):
            return tuple(on_square.fitting_slips())
    # On extreme inputs many slips give the same numbers, but most would have failed sooner.
    for passed in cases[:position]:
        slips = [slip for slip in slips if _could_pass(passed, slip)]
    # Two slips can also agree by chance, as d_k = 2 does with the root of 4 keys.
    for case in cases[position + 1 :]:
        if len(slips) < 2:
            break
        if other := _try_case(task, function, case):
            fitting = other.fitting_slips()
            slips = [slip for slip in slips if slip in fitting] or slips
        else:
            slips = [slip for slip in slips if _could_pass(case, slip)] or slips
    return tuple(slips)


def _could_pass(case: Case, slip: str) -> bool:
    forms = [each for each in case.slipped if each.slip == slip]
    return not forms or any(case.same(value, case.expected[index]) for _, value, index in forms)


def _try_case(task: Task, function: Callable[..., Any], case: Case) -> Failure | None:
    try:
        results = _as_arrays(task, function(*copy.deepcopy(case.arguments)))
    except _UnusableResult as problem:
        return Failure(case, CodeResult(Ending.WRONG, f"{task.function} {problem}"))
    except BaseException as error:
        report = error_result(error)
        message = f"{report.message}\nThe inputs were {_describe(task, case)}."
        return Failure(case, replace(report, message=message))
    for index, (given, expected) in enumerate(zip(results, case.expected, strict=True)):
        if given.shape == (1, *expected.shape) and expected.ndim == 1:
            given = given[0]  # a bias gradient summed with keepdims
        if not case.same(given, expected):
            message = f"With {_describe(task, case)}: {_mismatch(task, case, index, given)}"
            return Failure(case, CodeResult(Ending.WRONG, message), index, given)
    return None


def _describe(task: Task, case: Case) -> str:
    shapes = ", ".join(
        f"{name} {value.shape}" if isinstance(value, np.ndarray) else f"{name} = {value}"
        for name, value in zip(task.parameters, case.arguments, strict=True)
        if not isinstance(value, dict)
    )
    return f"{shapes}, where {case.feature}" if case.feature else shapes


def _mismatch(task: Task, case: Case, index: int, given: Array) -> str:
    name, expected = task.results[index], case.expected[index]
    if isinstance(case.arguments[0], list):  # short, and clearest when seen whole
        got = np.array2string(given, separator=", ", formatter={"float": "{:g}".format})
        return f"{name} is {got}, but it should be {expected.tolist()}."
    if given.shape != expected.shape:
        return f"{name} has shape {given.shape}, but should have shape {expected.shape}."
    place = tuple(np.argwhere(~case.close(given, expected))[0].tolist())
    source = "finite differences give" if task.by_finite_differences else "it should be"
    return f"{name}{list(place) or ''} is {given[place]:.6g}, but {source} {expected[place]:.6g}."


def _as_arrays(task: Task, returned: Any) -> list[Array]:
    wanted = ", ".join(task.returns)
    if returned is None:
        raise _UnusableResult(f"returned nothing. End it with: return {wanted}")
    several = len(task.returns) > 1
    if several and not (isinstance(returned, tuple | list) and len(returned) == len(task.returns)):
        raise _UnusableResult(f"must return {len(task.returns)} arrays: {wanted}.")
    if not several and isinstance(returned, tuple):
        raise _UnusableResult(f"must return {wanted} alone, not {len(returned)} things.")
    values = list(returned) if several else [returned]
    if task.keys:
        if not isinstance(last := values.pop(), dict) or last.keys() != set(task.keys):
            raise _UnusableResult(f"must end with a dict whose keys are {', '.join(task.keys)}.")
        values += (last[key] for key in task.keys)
    arrays: list[Array] = []
    for name, value in zip(task.results, values, strict=True):
        try:
            arrays.append(np.asarray(value).astype(np.float64, casting="same_kind"))
        except (TypeError, ValueError):
            kind = type(value).__name__
            raise _UnusableResult(f"must give {name} as an array of numbers, not {kind}.") from None
    return arrays
