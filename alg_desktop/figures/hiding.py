"""Taking the numbers that a reader is to work out from a drawing of any kind.

They are removed here, before any widget has them, so no table, copy or export can give them away.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from alg_desktop.errors import InputError
from alg_desktop.figures.charts import Area, Arrow, Chart, Dot, Mark, Note, Point, around
from alg_desktop.figures.focus import FocusTarget
from alg_desktop.figures.kind import State
from alg_desktop.figures.named_cells import Chosen, named_values
from alg_desktop.figures.parts import Bars, Column, Drawing, Grid, Part
from alg_desktop.nn.ops import Array
from alg_desktop.numbers.phrases import UNKNOWN, vector

_MARKED = "Each question mark is a number that is still to be worked out."
_UNMARKED = "The result is hidden while you work it out."
_NUMBER = re.compile(r"[−-]?\d+(?:\.\d+)?(?:e[−+-]?\d+)?")


def veiled(state: State, drawing: Drawing, targets: Sequence[FocusTarget]) -> Drawing:
    """The sentence goes too, and so does whatever a chart draws but the inputs."""
    if not targets:
        return drawing
    chosen = Chosen(state, drawing, targets)
    shown = drawing.with_parts(lambda part: _veiled_part(state, part, chosen))
    is_marked = any(np.isnan(shown.values[name]).any() for name in shown.plotted)
    shown.sentence = _MARKED if is_marked else _UNMARKED
    return shown


def require_result(state: State, target: FocusTarget) -> None:
    if target.name in state.inputs:
        results = [name for name in named_values(state, state.draw()) if name not in state.inputs]
        raise InputError(
            f"{target.name} is an input of the {state.kind.name} figure, so it cannot be hidden. "
            f"Its results are {', '.join(results) or 'none'}."
        )


def _veiled_part(state: State, part: Part, chosen: Chosen) -> Part:
    match part:
        case Grid() if (cells := chosen.cells_of(part.name, part.values, copies=True)).any():
            values = np.where(cells, np.nan, part.values)
            return replace(part, values=values, asked=np.atleast_2d(cells))
        case Bars():
            return Bars(part.title, part.labels, *(_veiled_column(c, chosen) for c in part.columns))
        case Chart() if part.shows is None or chosen.named.keys() & part.shows:
            return _inputs_only(state, part)
    return part


def _veiled_column(column: Column, chosen: Chosen) -> Column:
    asked = chosen.rows_of(column, copies=True)
    asked[-1] = asked.any()  # A total would give a missing entry away.
    values = np.where(asked[:-1], np.nan, column.values) if asked[:-1].any() else column.values
    return column._replace(values=values, asked=asked, mark=None)


def _inputs_only(state: State, chart: Chart) -> Chart:
    """A result can be read from where a mark lies, so only the input vectors are left."""
    arrays = (each for each in state.inputs.values() if isinstance(each, np.ndarray))
    points = [row for each in arrays if each.shape[-1:] == (2,) for row in _numbered_rows(each)]
    handles = [h for h in chart.handles if any(np.shares_memory(h.place, p) for _, p in points)]
    marks: list[Mark] = []
    for mark in chart.marks if chart.square else ():
        if isinstance(mark, Dot | Arrow):
            # An input's own mark is drawn from the input's memory, and a result's never is.
            row = next((n for n, point in points if np.shares_memory(mark[0], point)), None)
            if row is not None and not (isinstance(mark, Arrow) and any(mark.start)):
                marks.append(mark._replace(label=_plain_label(mark.label, mark[0], row)))
    if not marks:
        note = Note((0, 0), f"{chart.title}: hidden for now", "muted")
        blank = Chart(chart.title, ((-1, 1), (-1, 1)), chart.height, bare=True, grows=chart.grows)
        blank.add(Area([(-1, -1), (1, -1), (1, 1), (-1, 1)], "accent", 0.06), note)
        return blank
    places = [mark[0] for mark in marks if isinstance(mark, Dot | Arrow)]
    lit = [point for point in chart.lit if any(point is place for place in places)]
    window = around(*places, reach=2)
    return replace(chart, window=window, marks=marks, handles=handles, legend=(), lit=lit)


def _numbered_rows(array: Array) -> list[tuple[int, Point]]:
    return [(0, array)] if array.ndim == 1 else list(enumerate(array, 1))


def _plain_label(label: str, point: Point, row: int) -> str:
    """A label may number its row or give its own place. Any other number is a result."""
    name, place, _ = label.partition(vector(point))
    return (
        _NUMBER.sub(lambda found: found[0] if row and found[0] == str(row) else UNKNOWN, name)
        + place
    )
