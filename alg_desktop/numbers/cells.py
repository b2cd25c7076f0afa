"""Turning rows of cell texts into rows of numbers."""

import math
import re
from typing import TypeAlias

from alg_desktop.errors import InputError
from alg_desktop.numbers.arithmetic import quoted, read_number

MAX_SIDE = 1024
SIZE_LIMIT = f"the limit is {MAX_SIDE:,} tokens and width {MAX_SIDE:,}"

Cells: TypeAlias = list[list[str]]
Rows: TypeAlias = list[list[float]]

_DATE = re.compile(r"\d{1,4}([-/.])\d{1,2}\1\d{2,4}\b")
# "5 -2" is two cells that were not split, though as arithmetic it would be 3.
_TWO_NUMBERS = re.compile(r"[\d.)]\s+[-+][\d.]")
_SPACED_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}(?: \d{3})+(?:[.,]\d+)?")
_COMMA_OR_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
_POINT_OR_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}\.\d{3}")
_NOT_FINITE = re.compile(
    r"""(?i)([-+]?) ?(?:\w+\.)?(?:(?:float\d*|tensor)\(["']?([-+]?))?"""
    r"""(?:inf|infinity|∞|\\infty|(nan))(?:["']?\))?"""
)
_BOOLEAN = re.compile(r"(?i)\b(?:np\.)?(?:(true)|false)_?\b")


def check_size(rows: int, columns: int) -> None:
    if max(rows, columns) > MAX_SIDE:
        count, what = (rows, "rows") if rows > MAX_SIDE else (columns, "columns")
        raise InputError(f"This matrix has {count:,} {what}; {SIZE_LIMIT}.")


def counts_up(cells: list[str]) -> bool:
    """Whether these are 0, 1, 2 and so on, or 1, 2, 3."""
    return any(cells == [str(n + start) for n in range(len(cells))] for start in (0, 1))


def booleans_as_digits(text: str) -> str:
    """With a point each, so that the comma between two is not taken for a decimal mark."""
    return _BOOLEAN.sub(lambda word: "1.0" if word[1] else "0.0", text)


def is_numeric(cell: str) -> bool:
    """Whether this is meant as a number rather than a label. NaN is meant as one."""
    try:
        float(cell)
    except ValueError:
        if cell.startswith("#") or not re.search(r"\d|\bpi\b|[π∞]|inf", cell):
            return cell.startswith("#") and cell.endswith(("!", "?", "/A"))  # #REF!, #N/A
        try:
            _read_cell(cell, grouped=False)
        except InputError:
            return False
    return True


def split_outside_brackets(text: str, separator: str | None) -> list[str]:
    """Split on a comma, or on white space (None), leaving `sqrt(1 + 2)` in one piece."""
    pieces = text.split(separator)
    if "(" not in text:
        return [piece.strip() for piece in pieces]
    cells: list[str] = []
    depth = 0
    for piece in pieces:
        if depth > 0 and len(cells[-1]) < 1000:
            cells[-1] += (separator or " ") + piece
        else:
            cells.append(piece)
        depth += piece.count("(") - piece.count(")")
    return [cell.strip() for cell in cells]


def read_cells(cells: Cells) -> Rows:
    if not any(cells):
        raise InputError("The matrix is empty.")
    check_size(len(cells), max(map(len, cells)))
    grouped = _commas_group_thousands(cells)
    rows = [_read_row(row, number, grouped) for number, row in enumerate(cells, 1)]
    for number, row in enumerate(rows, 1):
        if len(row) != len(rows[0]):
            raise InputError(
                f"The rows differ in length: row {number} has {len(row)} "
                f"{'number' if len(row) == 1 else 'numbers'}, and row 1 has {len(rows[0])}."
            )
    return rows


def _read_row(row: list[str], number: int, grouped: bool) -> list[float]:
    values = []
    for column, cell in enumerate(row, 1):
        try:
            values.append(_read_cell(cell, grouped))
        except InputError as error:
            raise InputError(f"In row {number}, column {column}: {error}") from None
    return values


def _read_cell(cell: str, grouped: bool) -> float:
    try:
        value = float(cell if grouped else cell.replace(",", "."))
    except ValueError:
        pass
    else:
        if math.isfinite(value) and "_" not in cell:
            return value
    if special := _NOT_FINITE.fullmatch(cell):
        is_negative = (special[1] == "-") != (special[2] == "-")
        return math.nan if special[3] else -math.inf if is_negative else math.inf
    if not cell:
        raise InputError("the cell is empty.")
    if _DATE.match(cell) or _TWO_NUMBERS.search(cell):
        raise InputError(f"{quoted(cell)} is not one number.")
    if re.fullmatch(r"\([\d.,]+\)", cell):
        raise InputError(f"{quoted(cell)} may be negative or not. Write it without brackets.")
    if _SPACED_THOUSANDS.fullmatch(cell):
        cell = cell.replace(" ", "")
    return read_number(cell, whole=grouped)


def _commas_group_thousands(cells: Cells) -> bool:
    """Whether 1,234 means 1234 here, going by how the other cells are written."""
    with_comma = [cell for row in cells for cell in row if "," in cell]
    if not with_comma:
        return False
    with_point = [cell for row in cells for cell in row if "." in cell]
    doubtful = [cell for cell in with_comma if _COMMA_OR_THOUSANDS.fullmatch(cell)]
    if any(
        cell.count(",") == 1 and cell.rfind(",") > cell.rfind(".")
        for cell in set(with_comma).difference(doubtful)
    ):
        for cell in filter(_POINT_OR_THOUSANDS.fullmatch, with_point):
            raise InputError(
                f"{quoted(cell)} is ambiguous among decimal commas. "
                f"Write {cell.replace('.', ',')} or {cell.replace('.', '')}."
            )
        return False
    if len(doubtful) == len(with_comma) and not with_point:
        cell = doubtful[0]
        raise InputError(
            f"The comma in {quoted(cell)} is ambiguous. "
            f"Write {cell.replace(',', '.')} or {cell.replace(',', '')}."
        )
    return True
