"""A figure as a step shows it, and what `verify` finds wrong with that."""

from collections.abc import Iterator, Sequence

from alg_desktop.course.model import Concept, Course, Figure, Step
from alg_desktop.course.problems import ExampleError
from alg_desktop.errors import InputError
from alg_desktop.figures import WORKBENCH, figure_for, figure_problem
from alg_desktop.figures.driving import Settings, figure_numbers, scene_with, state_with
from alg_desktop.figures.focus import FocusTarget, Spotlight, spotlight_for
from alg_desktop.figures.hiding import require_result, veiled
from alg_desktop.figures.kind import State
from alg_desktop.figures.lighting import lit, point_at_lit, require_visible
from alg_desktop.figures.named_cells import require_known
from alg_desktop.figures.parts import Drawing
from alg_desktop.figures.worksheet import worksheet


def opening_state(figure: Figure, settings: Settings, spotlight: Spotlight) -> State:
    is_scene = figure.kind == WORKBENCH
    state = worksheet(scene_with(figure, settings)) if is_scene else state_with(figure, settings)
    if spotlight.lit:
        point_at_lit(state, spotlight.lit)
    return state


def drawn(state: State, lights: Sequence[FocusTarget], hides: Sequence[FocusTarget]) -> Drawing:
    return veiled(state, lit(state, state.draw(), lights), hides)


def focus_faults(course: Course, concept: Concept, step: Step) -> Iterator[ExampleError]:
    """Why the step's figure cannot follow it. A fault of the figure itself is told elsewhere."""
    if (figure := figure_for(course, concept, step)) is None:
        yield ExampleError("This step has a focus block, but no figure.")
        return
    if figure_problem(figure):
        return
    try:
        spotlight = spotlight_for(course, concept, step)
        figure_numbers(figure, spotlight.start)
        if not spotlight.names_numbers:
            return
        state = opening_state(figure, spotlight.start, Spotlight())
    except InputError as error:
        yield error if isinstance(error, ExampleError) else ExampleError(str(error), "set:")
        return
    for key, targets, require in (
        ("light:", spotlight.lit, require_visible),
        ("hide:", spotlight.hidden, require_result),
        ("later:", spotlight.later, require_result),
    ):
        for target in targets:
            try:
                require_known(state, target)
                require(state, target)
            except InputError as error:
                yield ExampleError(str(error), key)
