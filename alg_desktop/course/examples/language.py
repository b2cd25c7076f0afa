"""The arithmetic of `given` blocks. Python parses it; only the forms listed here are computed."""

import ast
import operator
import re
import threading
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache, reduce
from typing import Any, NamedTuple

import numpy as np

from alg_desktop.course.examples.functions import (
    FUNCTIONS,
    JOINING,
    Value,
    require_small,
    require_small_together,
    whole,
)
from alg_desktop.course.limits import MAX_FORMULA_LENGTH
from alg_desktop.course.problems import ExampleError, excerpt
from alg_desktop.errors import InputError

_CONSTANTS = {"true": True, "false": False, "inf": np.inf, "pi": np.pi}
_MAX_WORD_LENGTH = 100
_MAX_STORED_ENTRIES = 2**20
_MAX_ALLOWED_ENTRIES = 2**12
_MAX_SIDES = 20
_ENTRIES_A_STEP = 64
_OPERATORS: dict[type[ast.AST], Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
    ast.MatMult: operator.matmul,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
}
# The window checks a course in the background, and ast.parse is not thread-safe in Python 3.11.
_PARSING = threading.Lock()
_TYPESET_SIGNS = str.maketrans("−×\u00a0", "-* ")
_ASSIGNMENT = re.compile(r"([^\W\d]\w*)\s*=(?!=)(.*)", re.DOTALL)


class Names(NamedTuple):
    values: dict[str, Value]
    errors: tuple[ExampleError, ...]  # of the last block alone


@dataclass
class WorkLimit:
    """Bounds the work of something that is computed many times over, such as a question."""

    steps_left: int

    def spend(self, value: Value) -> None:
        self.steps_left -= 1 + value.size // _ENTRIES_A_STEP
        if value.size > _MAX_ALLOWED_ENTRIES:
            raise ExampleError(f"a question's arrays hold at most {_MAX_ALLOWED_ENTRIES:,} numbers")
        if self.steps_left < 0:
            raise ExampleError("the question takes too much work")


def truth(value: Value) -> bool:
    """A condition on an array holds if it does for every entry."""
    if value.dtype.kind != "b":
        raise ExampleError("A condition is needed here, such as a > b.")
    return bool(value.all())


@lru_cache(maxsize=32)
def names_from(givens: tuple[str, ...]) -> Names:
    """Run `given` blocks in order. A line that fails leaves its name undefined."""
    values: dict[str, Value] = {}
    errors: list[ExampleError] = []
    stored = 0
    for given in givens:
        errors = []
        for statement in _statements(given):
            if not (parts := _ASSIGNMENT.fullmatch(statement)):
                message = f"Write name = expression in a given block, not {excerpt(statement)}."
                errors.append(ExampleError(message, statement))
            elif stored > _MAX_STORED_ENTRIES:
                message = f"A concept's examples hold at most {_MAX_STORED_ENTRIES:,} numbers."
                errors.append(ExampleError(message, statement))
                break
            else:
                try:
                    values[parts[1]] = evaluate(parts[2], values)
                    stored += values[parts[1]].size
                except ExampleError as error:
                    values.pop(parts[1], None)
                    errors.append(ExampleError(str(error), statement))
    return Names(values, tuple(errors))


def assignments(given: str) -> list[tuple[str, str]]:
    """The name and expression of each well-formed line."""
    found = map(_ASSIGNMENT.fullmatch, _statements(given))
    return [(parts[1], parts[2]) for parts in found if parts]


def split_at_commas(text: str) -> list[str]:
    """The items of a list. A comma inside brackets belongs to its item."""
    items, depth = [""], 0
    for character in text:
        depth += (character in "([") - (character in ")]")
        if character == "," and depth == 0:
            items.append("")
        else:
            items[-1] += character
    return [item.strip() for item in items if item.strip()]


def _statements(given: str) -> Iterator[str]:
    """A statement is one line, unless a bracket is still open or the next line is indented."""
    pending: list[str] = []
    depth = 0
    for line in given.split("\n"):
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        if pending and depth <= 0 and (line[0] not in " \t" or _ASSIGNMENT.match(line.strip())):
            yield "\n".join(pending).strip()
            pending, depth = [], 0
        pending.append(line)
        code = re.sub(r"\"[^\"]*\"|'[^']*'|#.*", "", line)
        depth += sum(map(code.count, "([")) - sum(map(code.count, ")]"))
    if pending:
        yield "\n".join(pending).strip()


@lru_cache(maxsize=128)
def parsed(expression: str) -> ast.expr:
    with _PARSING:
        return ast.parse(f"({expression.translate(_TYPESET_SIGNS)}\n)", mode="eval").body


def evaluate(
    expression: str,
    names: Mapping[str, Value],
    limit: WorkLimit | None = None,
    more_functions: Mapping[str, Callable[..., Any]] | None = None,
) -> Value:
    try:
        if len(expression) > MAX_FORMULA_LENGTH:
            raise ExampleError(f"it is longer than {MAX_FORMULA_LENGTH:,} characters")
        if "\\" in re.sub("#.*", "", expression):
            raise ExampleError("it holds a backslash, but this is arithmetic, not LaTeX")
        with np.errstate(all="ignore"):
            return _Evaluator(names, limit, more_functions or {}).value(parsed(expression))
    except SyntaxError:
        cause = "it is not a complete expression"
    except (RecursionError, MemoryError):
        cause = "it is nested too deeply"
    except (InputError, ValueError, TypeError, IndexError, ArithmeticError, Warning) as error:
        cause = re.sub(r"^\S*\(\) ", "the function ", str(error)).strip().rstrip(".")
    raise ExampleError(f"{excerpt(expression)} cannot be computed: {cause}.", expression)


def _as_value(result: object) -> Value:
    value = np.asarray(result)
    require_small(value.size)
    if value.size == 0:
        raise ExampleError("it makes an empty array")
    return value if value.dtype.kind in "bU" else value.astype(np.float64)


def _as_numbers(value: Value) -> Value:
    if value.dtype.kind == "U":
        raise ExampleError("words cannot be used in arithmetic")
    return value.astype(np.float64, copy=False)


def _operated(op: ast.AST, a: Value, b: Value) -> Any:
    require_small_together(a, b)
    try:
        return _OPERATORS[type(op)](a, b)
    except ValueError:
        raise ExampleError(f"the shapes {a.shape} and {b.shape} do not fit") from None


def _compared(op: ast.AST, a: Value, b: Value) -> Any:
    if a.dtype.kind == b.dtype.kind == "U" and isinstance(op, ast.Eq | ast.NotEq):
        return _operated(op, a, b)
    return _operated(op, _as_numbers(a), _as_numbers(b))


@dataclass
class _Evaluator:
    names: Mapping[str, Value]
    limit: WorkLimit | None
    more_functions: Mapping[str, Callable[..., Any]]

    def value(self, node: ast.expr) -> Value:
        value = _as_value(self._compute(node))
        if self.limit is not None:
            self.limit.spend(value)
        return value

    def _compute(self, node: ast.expr) -> object:
        match node:
            case ast.Constant(value=bool() as flag):
                return flag
            case ast.Constant(value=int() | float() as number):
                return float(number)
            case ast.Constant(value=str() as word) if len(word) <= _MAX_WORD_LENGTH:
                return word
            case ast.Name(id=name) if name in self.names:
                return self.names[name]
            case ast.Name(id=name) if name in _CONSTANTS:
                return _CONSTANTS[name]
            case ast.Name(id=name) if self.limit is not None:
                raise ExampleError(f"{name} is not given on an earlier line")
            case ast.Name(id=name):
                raise ExampleError(
                    f"{name} is not given in this step or an earlier one "
                    "(a core step cannot use a deep step's names)"
                )
            case ast.List() | ast.Tuple():
                parts = self._parts(node)
                if len({(part.shape, part.dtype.kind == "U") for part in parts}) > 1:
                    raise ExampleError("the entries of a list must have the same shape and kind")
                return parts
            case ast.UnaryOp(op=ast.USub(), operand=operand):
                return -self._numbers(operand)
            case ast.UnaryOp(op=ast.UAdd(), operand=operand):
                return self._numbers(operand)
            case ast.BinOp(left=left, op=op, right=right) if type(op) in _OPERATORS:
                return _operated(op, self._numbers(left), self._numbers(right))
            case ast.Compare(ops=ops) if all(type(op) in _OPERATORS for op in ops):
                sides = self._sides([node.left, *node.comparators])
                return reduce(np.logical_and, map(_compared, ops, sides, sides[1:]))
            case ast.BoolOp(op=op, values=operands):
                sides = [_as_numbers(each) for each in self._sides(operands)]
                return reduce(np.logical_and if isinstance(op, ast.And) else np.logical_or, sides)
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                return np.logical_not(self._numbers(operand))
            case ast.BinOp(op=ast.BitXor()):
                raise ExampleError("a power is written ** here, not ^")
            case ast.Attribute(value=matrix, attr="T"):
                return self.value(matrix).T
            case ast.Subscript(value=array, slice=index):
                return self._select(self.value(array), index)
            case ast.Call(func=ast.Name(id=name)):
                return self._call(name, node)
        raise ExampleError(f"{excerpt(ast.unparse(node))} is not part of the example language")

    def _numbers(self, node: ast.expr) -> Value:
        return _as_numbers(self.value(node))

    def _sides(self, nodes: list[ast.expr]) -> list[Value]:
        if len(nodes) > _MAX_SIDES:
            raise ExampleError(f"a condition joins at most {_MAX_SIDES} things")
        sides = [self.value(each) for each in nodes]
        require_small_together(*sides)
        return sides

    def _parts(self, node: ast.expr) -> list[Value]:
        if not isinstance(node, ast.List | ast.Tuple):
            return list(self.value(node))
        parts, entries = [], 0
        for each in node.elts:
            parts.append(self.value(each))
            entries += parts[-1].size
            require_small(entries)
        return parts

    def _select(self, array: Value, index: ast.expr) -> object:
        parts = index.elts if isinstance(index, ast.Tuple) else [index]
        chosen = tuple(map(self._index, parts))
        lists = [each.size for each in chosen if isinstance(each, np.ndarray)]
        if lists:
            require_small(max(lists), array.size // max(min(array.shape, default=1), 1))
        return array[chosen]

    def _index(self, node: ast.expr) -> Any:
        if isinstance(node, ast.Slice):
            bounds = (node.lower, node.upper, node.step)
            return slice(*(None if each is None else whole(self.value(each)) for each in bounds))
        if isinstance(node, ast.Constant) and node.value is None:
            return None
        value = self.value(node)
        if value.dtype.kind == "b":
            return value
        if value.ndim > 1:
            raise ExampleError("an index is a number or a list of numbers")
        return np.array([whole(each) for each in value], dtype=int) if value.ndim else whole(value)

    def _call(self, name: str, node: ast.Call) -> object:
        if (function := FUNCTIONS.get(name) or self.more_functions.get(name)) is None:
            raise ExampleError(f"there is no function {name}")
        keywords = {each.arg or "**": self.value(each.value) for each in node.keywords}
        if name in JOINING and node.args:
            rest = map(self.value, node.args[1:])
            return function(self._parts(node.args[0]), *rest, **keywords)
        arguments = [self.value(each) for each in node.args]
        require_small_together(*arguments, *keywords.values())
        return function(*arguments, **keywords)
