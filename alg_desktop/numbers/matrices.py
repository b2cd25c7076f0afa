"""Reading a pasted matrix, or a printed tensor of several, in whatever notation it came."""

import re
from itertools import islice
from typing import TYPE_CHECKING, Any, TypeAlias

from alg_desktop.errors import InputError
from alg_desktop.numbers.arithmetic import plain_signs
from alg_desktop.numbers.cells import MAX_SIDE, SIZE_LIMIT, check_size, counts_up
from alg_desktop.numbers.literals import read_brackets, read_latex
from alg_desktop.numbers.printouts import (
    is_numbered_list,
    split_heads,
    split_off_shape,
    without_decoration,
)
from alg_desktop.numbers.tables import read_table

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Array: TypeAlias = "NDArray[np.float64]"

MAX_CHARACTERS = 32 * MAX_SIDE**2
_MAX_ROWS_IN_ALL = 64 * MAX_SIDE
_MAX_ROW_CHARACTERS = 100 * MAX_SIDE


def read_matrix(text: str, columns: int | None = None, *, rows: int | None = None) -> Array:
    """One matrix of finite numbers. A flat list is one row, and true and false are 1 and 0.

    The expected `columns` and `rows` only settle an ambiguous text; the result may differ.
    """
    import numpy as np

    array = read_array(text, columns, rows=rows)
    if (count := array[..., 0, 0].size) > 1:
        raise InputError(f"This holds {count} matrices. Give one at a time.")
    matrix = array.reshape(array.shape[-2:])
    for row, column in np.argwhere(~np.isfinite(matrix))[:1]:
        raise InputError(
            f"In row {row + 1}, column {column + 1}: {matrix[row, column]} is not a finite number."
        )
    return matrix


def read_stack(text: str, columns: int, *, rows: int) -> Array:
    """A matrix for each head, as (heads, rows, columns). Infinities and NaN are kept.

    The size is known here, so bare row or column numbers are left out if the rest then has it.
    """
    stack = read_array(text, columns, rows=rows)
    if sum(size > 1 for size in stack.shape[:-2]) > 1:
        shape = " x ".join(map(str, stack.shape))
        raise InputError(f"This is {shape}. Give the heads of one text and one layer.")
    stack = stack.reshape(-1, *stack.shape[-2:])

    def is_numbering(lines: Array) -> bool:
        return lines.shape[1] > 1 and all(counts_up([f"{n:g}" for n in line]) for line in lines)

    if stack.shape[1:] == (rows, columns + 1) and is_numbering(stack[:, :, 0]):
        return stack[:, :, 1:]
    if stack.shape[1:] == (rows + 1, columns) and is_numbering(stack[:, 0]) and stack[0, 0, -1] > 1:
        return stack[:, 1:]
    return stack


def read_array(text: str, columns: int | None = None, *, rows: int | None = None) -> Array:
    """The numbers with the axes that they were printed in, at least two. They may be infinite."""
    import numpy as np

    text = text.replace("\r\n", "\n").replace("\r", "\n")
    _refuse_oversized(text)
    text, stated_shape = split_off_shape(without_decoration(plain_signs(text)))
    if not text.strip():
        raise InputError("The matrix is empty.")
    if "..." in text or re.search(r"[⋮⋯⋱]|\\[cvdl]?dots", text):
        raise InputError(
            "Some numbers were left out and replaced by “...”. Print the whole matrix, "
            "for example with .tolist()."
        )
    heads = [_read_one_notation(part, columns, rows) for part in split_heads(text, rows)]
    try:
        array = np.array(heads if len(heads) > 1 else heads[0], dtype=np.float64)
    except ValueError:
        raise InputError("These matrices differ in size.") from None
    check_size(*array.shape[-2:])
    if array.shape[-1] != columns and is_numbered_list(text, len(array)):
        if array.shape[-1] - 1 != columns:
            raise InputError(
                "The “1.” at the start of a row is ambiguous: it may number the row or be its "
                "first entry. Write 1: or 1.0, and likewise in the other rows."
            )
        array = array[..., 1:]
    _check_stated_shape(stated_shape, array.shape)
    return array


def _read_one_notation(text: str, columns: int | None, rows: int | None) -> list[Any]:
    return read_latex(text) or read_brackets(text, columns) or read_table(text, columns, rows)


def _check_stated_shape(stated: tuple[int, ...], found: tuple[int, ...]) -> None:
    """People print a tensor's shape and then one slice of it, so only its last axes must agree."""
    stated_sizes, found_sizes = ([size for size in shape if size != 1] for shape in (stated, found))
    if stated and found_sizes and stated_sizes[-len(found_sizes) :] != found_sizes:
        said, seen = (" x ".join(map(str, shape)) for shape in (stated, found))
        raise InputError(f"The shape is given as {said}, but the numbers are {seen}.")


def _refuse_oversized(text: str) -> None:
    """By counting alone, since parsing millions of rows would take many seconds."""
    # Brackets, and MATLAB's blocks of columns, let one row run over many lines.
    rows_may_wrap = re.search(r"\[\s*\[|Columns? \d", text[:2000])
    max_lines = MAX_SIDE**2 if rows_may_wrap else _MAX_ROWS_IN_ALL
    if (
        len(text) > MAX_CHARACTERS
        or text.count("[") > _MAX_ROWS_IN_ALL
        or text.count(";") > (text.count("\n") + 1) * _MAX_ROWS_IN_ALL
        or len(text) > (sum(map(text.count, "\n;[({\\")) + 1) * _MAX_ROW_CHARACTERS
        or any(islice(re.finditer(r"\w.*", text), max_lines, None))
    ):
        raise InputError(f"This text is too long; {SIZE_LIMIT}.")
