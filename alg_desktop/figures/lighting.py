"""Lighting named numbers in a drawing of any kind."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from alg_desktop.errors import InputError
from alg_desktop.figures.charts import Arrow, Chart, Dot
from alg_desktop.figures.focus import FocusTarget
from alg_desktop.figures.kind import State
from alg_desktop.figures.named_cells import Chosen
from alg_desktop.figures.parts import Bars, Drawing, Grid, Options, Part, Slider, Switch


def point_at_lit(state: State, targets: Sequence[FocusTarget]) -> None:
    """Move each cursor to what is lit, so that the kind's own sentence is about that."""
    drawing = state.draw()
    chosen = Chosen(state, drawing, [each for each in targets if each.index]).named
    for part in drawing.parts:
        if isinstance(part, Bars):
            names = [column.name for column in part.columns]
            rows = [int(chosen[name].argmax()) for name in names if name in chosen]
            for name in names if rows else ():
                state.point_at(name, (rows[0], 0))
        elif isinstance(part, Grid) and part.name in chosen:
            with suppress(ValueError):  # An input may be drawn in another shape than it has.
                cells = np.atleast_2d(chosen[part.name].reshape(part.values.shape))
                row, column = np.unravel_index(cells.argmax(), cells.shape)
                state.point_at(part.name, (int(row), int(column)))


def lit(state: State, drawing: Drawing, targets: Sequence[FocusTarget]) -> Drawing:
    if not targets:
        return drawing
    chosen = Chosen(state, drawing, targets)
    shown = drawing.with_parts(lambda part: _lit_part(part, chosen))
    shown.values, shown.plotted = drawing.values, drawing.plotted
    shown.lit_controls = {each.name for each in targets}
    return shown


def require_visible(state: State, target: FocusTarget) -> None:
    """Raises `InputError` if lighting it would change nothing on the screen."""
    drawing = state.draw()
    chosen = Chosen(state, drawing, [target])
    for part in drawing.parts:
        is_control = isinstance(part, Slider | Switch | Options) and part.name == target.name
        if getattr(part, "shown", True) and (is_control or _lit_part(part, chosen) is not part):
            return
    raise InputError(f"The {state.kind.name} figure does not draw {target}, so it cannot be lit.")


def _lit_part(part: Part, chosen: Chosen) -> Part:
    match part:
        case Grid() if (cells := chosen.cells_of(part.name, part.values)).any():
            return replace(part, lit=np.atleast_2d(cells))
        case Bars():
            masks = [chosen.rows_of(column) for column in part.columns]
            if any(mask.any() for mask in masks):
                pairs = zip(part.columns, masks, strict=True)
                columns = (column._replace(lit=mask) for column, mask in pairs)
                return Bars(part.title, part.labels, *columns)
        case Chart() if not part.bare:
            places = (mark[0] for mark in part.marks if isinstance(mark, Arrow | Dot))
            if points := [place for place in places if chosen.has_point(place)]:
                return replace(part, lit=points)
    return part
