"""Matrices laid out as tables: spreadsheet cells, CSV, Markdown and printed columns."""

import csv
import math
import re
from collections.abc import Iterator
from typing import NamedTuple

from alg_desktop.errors import InputError
from alg_desktop.numbers.arithmetic import quoted
from alg_desktop.numbers.cells import (
    MAX_SIDE,
    Cells,
    Rows,
    booleans_as_digits,
    check_size,
    counts_up,
    is_numeric,
    read_cells,
    split_outside_brackets,
)

_RULE = re.compile(r"(?=.*?(?:[-=─]{2}|\|))[\s|+:=─-╿-]+")
_COMMON_FACTOR = re.compile(r"(?m)^[ \t]*(\d\.\d*e[-+]\d+)[ \t]*\*[ \t]*$")
_COLUMN_BLOCK = re.compile(r"(?m)^[ \t]*Columns? \d+(?: (?:through|and) \d+)?:?[ \t]*$")
_DECIMAL_COMMA = r"[-+]?\d+(?:,\d+(?:[eE][-+]?\d+)?)?"
_DECIMAL_COMMAS_BY_SPACE = re.compile(rf"\s*{_DECIMAL_COMMA}(?: +{_DECIMAL_COMMA})+\s*")
_DECIMAL_COMMAS_BY_COMMA = re.compile(rf"\s*{_DECIMAL_COMMA}(?:, +{_DECIMAL_COMMA})+\s*")
_LABEL_HEADINGS = {"", "#", "id", "index", "row", "token", "tokens", "word", "name", "label"}
_FOOTERS = {"total", "totals", "sum", "grand total"}
_ROW_OF_BOOLEANS = re.compile(r'(?i)[^.,;\s]*?(?:[\s,;|"]*\b(?:true|false))+[\s,;|"]*')
# In "cat: 1,2" and "cat 1, 2", no comma parts the label from the first number.
_LABEL_THEN_LIST = re.compile(r"^\s*([^\W\d][^\s,]*(?::|(?= +[^\s,]+, ))) +(?=[-+.\d])")
_SAMPLE_LINES = 40


class _Reading(NamedTuple):
    """One way to understand a table. `doubt` asks the user to choose, if others fit as well."""

    rows: Rows
    doubt: str


def read_table(text: str, columns: int | None, rows: int | None) -> Rows:
    factor = 1.0
    if found := _COMMON_FACTOR.search(text):  # MATLAB's "1.0e+02 *"
        factor, text = float(found[1]), text[found.end() :]
    # MATLAB prints a wide matrix as blocks of columns, one below another.
    parts = _COLUMN_BLOCK.split(text)
    blocks = [_read_block(part, columns, rows) for part in parts[1:] or parts]
    if len({len(block) for block in blocks}) > 1:
        raise InputError("The blocks of columns have different numbers of rows.")
    joined = [[value for piece in row for value in piece] for row in zip(*blocks, strict=True)]
    if factor == 1:
        return joined
    # Without the rounding, 0.0150 times 100 would not be exactly 1.5.
    return [[float(f"{value * factor:.15g}") for value in row] for row in joined]


def _read_block(text: str, columns: int | None, rows: int | None) -> Rows:
    lines = [line for line in text.replace("│", "|").split("\n") if line.strip()]
    if len(lines) > MAX_SIDE + _SAMPLE_LINES:
        check_size(sum(bool(re.match(r"(?!\s*#).*\d", line)) for line in lines), 1)
    lines = [line for line in lines if not (_RULE.fullmatch(line) or _is_comment(line, lines[-1]))]
    # Elsewhere "true" is more likely a token, or a note beside the numbers.
    if lines and _ROW_OF_BOOLEANS.fullmatch(lines[-1].strip("| ")):
        lines = [booleans_as_digits(line) for line in lines]
    lines = _without_title(_without_name(lines))
    readings: list[_Reading] = []
    faults: list[InputError] = []
    for cells in _ways_to_split(lines):
        try:
            found = [
                _Reading(read_cells(body), doubt or _separator_doubt(lines))
                for body, doubt in _possible_bodies(cells)
            ]
        except InputError as fault:
            faults.append(fault)
            continue
        # When the likeliest way fails, only the expected width can vouch for another.
        if readings or not faults or len(found[0].rows[0]) == columns:
            readings += [new for new in found if all(new.rows != old.rows for old in readings)]
    if not readings:
        raise faults[0]
    readings = [each for each in readings if len(each.rows) == rows] or readings
    readings = [each for each in readings if len(each.rows[0]) == columns] or readings
    if len(readings) > 1:
        raise InputError(readings[1].doubt)
    return readings[0].rows


def _is_comment(line: str, last_line: str) -> bool:
    if not re.match(r"\s*(# |//|sep=)", line):
        return False
    # Among rows that start with their tokens, "#" and "//" may be tokens too.
    cells, last_cells = line.split(), last_line.split()
    is_row = len(cells) == len(last_cells) > 1 and all(map(is_numeric, cells[1:]))
    return not is_row or is_numeric(last_cells[0])


def _without_name(lines: list[str]) -> list[str]:
    """Drop the "K =" that starts the first row, unless it is a title or one of the rows' labels."""
    name = re.match(r"\s*[A-Za-z_]\w*\s*([=:])", lines[0]) if lines else None
    if not name:
        return lines
    bare = [lines[0][name.end() :], *lines[1:]]
    first, last = (len(re.findall(r"[^\s,;]+", line)) for line in (bare[0], bare[-1]))
    starts_a_row = name[1] == "=" and first == last > 1 and "=" not in bare[0] + bare[-1]
    return bare if len(lines) == 1 or starts_a_row else lines


def _without_title(lines: list[str]) -> list[str]:
    """Drop a first line that could pass for a header over an index, and cost the first column."""
    if len(lines) < 2 or _is_word(lines[-1].lstrip()):
        return lines
    first = lines[0].rstrip()
    # A printed header is padded into columns, and a title is spaced as prose.
    prose = re.fullmatch(r"[^\W\d][^\s,;|]*(?: [^\s,;|]+)+", first)
    short = len(first.split()) == len(lines[-1].split()) - 1
    return lines[1:] if prose and short else lines


def _separator_doubt(lines: list[str]) -> str:
    if example := re.search(r"-?\d+,\d+", "\n".join(lines)):
        return (
            f"The comma in {quoted(example[0])} is ambiguous: it may be a decimal comma or part "
            f"two numbers. Write {example[0].replace(',', '.')} for one number, or "
            f"{example[0].replace(',', ', ')} with a space for two."
        )
    return (
        f"{quoted(lines[0])} is ambiguous: it may be a row or a column. "
        "Write a row as [1, 2], and a column as [1; 2]."
    )


def _ways_to_split(lines: list[str]) -> list[Cells]:
    """The lines as cells, in each way that they could be meant, likeliest first."""
    sample = lines[-_SAMPLE_LINES:]
    present = [mark for mark in "\t|;," if any(mark in line for line in sample)]
    if sample and not _is_word(sample[-1].lstrip()):  # The numbers in a title have no say.
        sample = [line for line in sample if not re.match(r"\s*[^\W\d]", line)]
    scores = {
        mark: sum(map(is_numeric, (cell for row in _split(sample, mark) for cell in row[:50])))
        for mark in (*present, " ")
    }
    # A tab, bar or semicolon that parts numbers outranks the commas and spaces within cells.
    best = max(scores, key=lambda mark: scores[mark] * (2.5 if mark in "\t|;" else 1))
    if len(lines) == 1 and ";" in present and not {"\t", "|"} & set(present):
        pieces = [piece for piece in lines[0].split(";") if piece.strip()]
        as_row = _split(lines, ";")
        as_rows = _ways_to_split(pieces)[0] if pieces else []
        if not all(is_numeric(piece.strip(' "')) for piece in pieces):
            return [as_rows]
        return [as_row, as_rows]
    if best == "," and all(map(_LABEL_THEN_LIST.match, lines)):
        lines = [_LABEL_THEN_LIST.sub(r"\1,", line) for line in lines]
    cells = _split(lines, best)
    if best == "\t" and not any(map(is_numeric, cells[-1][-1:])) and scores[" "] > scores[best]:
        return [_split(lines, " ")]  # Tabs and spaces mixed.
    if best == ";" and all(line.rstrip().endswith(";") for line in lines[:-1]):
        bare = [line.rstrip().rstrip(";") for line in lines]
        if not any(";" in line for line in bare):
            return _ways_to_split(bare)
    if best == "," and _may_be_decimal_commas(lines):
        return [cells, [[line.strip()] for line in lines]]
    if best == "," and all(map(_DECIMAL_COMMAS_BY_SPACE.fullmatch, sample)):
        return [_split(lines, " ")]
    if best == "," and _may_be_lists_of_decimal_commas(lines):
        return [cells, [re.split(r",\s+", line.strip()) for line in lines]]
    if best != ";" and ";" in present and all(line.count(";") <= 1 for line in lines):
        ended = [line.rstrip().removesuffix(";") for line in lines]
        return [_split(ended, best)]
    return [cells]


def _may_be_decimal_commas(lines: list[str]) -> bool:
    """Whether this could be one column, such as 1,5 over 2,25. A header can settle it."""
    numbers = [line for line in lines if re.match(r"\s*[-+\d]", line)]
    headed = any("," in line.strip(", ") for line in lines if re.match(r'\s*"?[^\W\d]', line))
    pattern = re.compile(rf"\s*{_DECIMAL_COMMA}\s*")
    return bool(numbers) and not headed and all(map(pattern.fullmatch, numbers))


def _may_be_lists_of_decimal_commas(lines: list[str]) -> bool:
    """Whether a comma with a space may part numbers that have one without, as in 0,6, 0,4."""
    has_bare_comma = any(re.search(r",\d", line) for line in lines)
    return has_bare_comma and all(map(_DECIMAL_COMMAS_BY_COMMA.fullmatch, lines))


def _split(lines: list[str], mark: str) -> Cells:
    if mark == " ":
        cells = [split_outside_brackets(line, None) for line in lines]
        return [[cell.strip('"') for cell in row] for row in cells]
    if mark == "|":
        return [[cell.strip(" *`") for cell in re.split(r"(?<!\\)\|", line)] for line in lines]
    try:
        reader = (next(csv.reader([line], delimiter=mark, skipinitialspace=True)) for line in lines)
        return [[cell.strip() for cell in row] for row in reader]
    except csv.Error:
        raise InputError("This is not a table of numbers: one cell is far too long.") from None


def _possible_bodies(cells: Cells) -> Iterator[tuple[Cells, str]]:
    """The numbers alone. A row that may be a header or a total gives a body with it and without."""
    cells = [row for row in cells if any(row)]
    if not cells:
        raise InputError("The matrix is empty.")
    margin = min(next(index for index, cell in enumerate(row) if cell) for row in cells)
    cells = [row[margin : max(i for i, cell in enumerate(row) if cell) + 1] for row in cells]
    first = _first_row_of_numbers(cells)
    header, body = cells[first - 1] if first else [], cells[first:]
    choices = [(header, body, "")]
    if len(body) > 1 and _numbers_the_columns(body[0], body[1:]):
        doubt = (
            f"The row {quoted(' '.join(body[0]))} is ambiguous: it may be a header or a token. "
            "Delete a header, or give the token another name."
        )
        may_be_token = not header and body[0][0] and _is_word(body[0][0]) and _is_word(body[1][0])
        choices = [*(choices if may_be_token else []), (body[0], body[1:], doubt)]
    for header, body, doubt in choices:
        numbers = _without_labels(header, body)
        yield numbers, doubt
        if _is_total(body[-1][0], numbers):
            total_doubt = (
                f"The last row, {quoted(body[-1][0])}, is ambiguous: it may be a token or the "
                "total of the others. Delete a total, or give the token another name."
            )
            yield numbers[:-1], total_doubt


def _without_labels(header: list[str], body: Cells) -> Cells:
    # Under a header, a last column with no number in it is notes or labels.
    while len(header) == len(body[0]) > 1 and len(body) > 1 and _ends_with_words(body):
        header, body = header[:-1], [row[: len(header) - 1] for row in body]
    while len(body[0]) > 1 and _starts_with_labels(header, body):
        header = header[1:] if len(header) >= len(body[0]) else header
        body = [row[1:] for row in body]
    return body


def _first_row_of_numbers(cells: Cells) -> int:
    width, labelled = len(cells[-1]), not is_numeric(cells[-1][0])
    for index, row in enumerate(cells):
        if any(map(is_numeric, row)):
            # A title may hold a number too, as in "Layer 3".
            title = _is_word(row[0]) and len(row) != width
            rest = [cell for cell in row[1:] if cell != "="]
            is_name = width > 1 or len(row[0].rstrip(":=")) == 1 or "=" in row
            if not labelled and is_name and len(rest) == width and all(map(is_numeric, rest)):
                title = False  # A name and then a whole row: dropping it would lose numbers.
            headed = any(not any(map(is_numeric, later)) for later in cells[index : index + 4])
            if not (title and (headed or not labelled)):
                return index
        elif len(row) > 1 and not any(map(_is_word, row)):
            return index
    return len(cells) - 1


def _is_total(label: str, numbers: Cells) -> bool:
    """Whether the last row is called a total, and adds up the others to within their rounding."""
    if len(numbers) < 2 or label.lower().rstrip(":") not in _FOOTERS:
        return False
    *above, last = read_cells(numbers)
    sums = map(sum, zip(*above, strict=True))
    rounding = 0.006 * len(numbers)
    return all(math.isclose(a, b, abs_tol=rounding) for a, b in zip(sums, last, strict=True))


def _ends_with_words(body: Cells) -> bool:
    return not any(is_numeric(cell) for row in body for cell in row[len(body[0]) - 1 :])


def _is_word(cell: str) -> bool:
    return bool(re.match(r"[^-+.\d]", cell))


def _numbers_the_columns(row: list[str], below: Cells) -> bool:
    """A header such as the 0, 1, 2 that pandas prints over an index column."""
    names = row[1:] if row[0].lower() in _LABEL_HEADINGS else row
    firsts = [each[0] for each in below]
    return (
        counts_up(names)
        and (names is not row or names[0] == "0")
        and all(len(each) == len(names) + 1 for each in below)
        and (counts_up(firsts) or not any(map(is_numeric, firsts)))
    )


def _starts_with_labels(header: list[str], body: Cells) -> bool:
    firsts = [row[0] for row in body if row]
    if not any(map(is_numeric, firsts)):
        return bool(header) or len(body) > 1 or firsts[0].endswith((":", "]"))
    full_header = len(header) == len(body[0])
    if full_header and header[0].lower() in _LABEL_HEADINGS:
        return counts_up(firsts) or not all(map(is_numeric, firsts))
    return len(header) == len(body[0]) - 1 > 1 and len(body) > 1 and counts_up(firsts)
