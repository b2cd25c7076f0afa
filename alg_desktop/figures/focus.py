"""What a step does to its figure: the numbers that it opens on, and those it lights and hides."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from alg_desktop.course.examples import step_names
from alg_desktop.course.examples.functions import Value, as_setting
from alg_desktop.course.examples.language import evaluate, split_at_commas
from alg_desktop.course.model import Concept, Course, Figure, Step
from alg_desktop.course.problems import ExampleError, excerpt
from alg_desktop.figures import core_steps_before, figure_for
from alg_desktop.nn.ops import Mask

_TARGET = re.compile(r"([^\W\d]\w*)\s*(\[.*\])?", re.DOTALL)
_PLACES = "places_in_figure"


@dataclass(frozen=True)
class FocusTarget:
    """One of the figure's named values, or the entries of it that `index` picks."""

    name: str
    index: str = ""  # with its brackets, in the worked-example language
    given: Mapping[str, Value] = field(default_factory=dict, compare=False, repr=False)

    def __str__(self) -> str:
        return self.name + self.index

    def cells(self, shape: tuple[int, ...]) -> Mask:
        chosen = np.zeros(shape, dtype=bool)
        places = np.arange(chosen.size, dtype=float).reshape(shape)
        try:
            picked = evaluate(_PLACES + self.index, {**self.given, _PLACES: places})
        except ExampleError as error:
            raise ExampleError(str(error).replace(_PLACES, self.name), str(self)) from None
        chosen.flat[picked.astype(int)] = True
        return chosen


@dataclass(frozen=True)
class Spotlight:
    start: Mapping[str, Any] = field(default_factory=dict)  # as `driving.Settings`
    lit: tuple[FocusTarget, ...] = ()
    hidden: tuple[FocusTarget, ...] = ()  # until the step's questions are answered
    later: tuple[FocusTarget, ...] = ()  # hidden for the whole step

    @property
    def names_numbers(self) -> bool:
        return bool(self.lit or self.hidden or self.later)


def spotlight_for(course: Course, concept: Concept, step: Step | None) -> Spotlight:
    """Raises `ExampleError` for a line that cannot be read or computed."""
    if step is None:
        return Spotlight()
    start = opening_settings(course, concept, step)
    if step.focus is None:
        return Spotlight(start)
    given = step_names(concept, step)
    lines = step.focus.light, step.focus.hide, step.focus.later
    return Spotlight(start, *(tuple(_targets(line, given)) for line in lines))


def opening_settings(course: Course, concept: Concept, step: Step) -> dict[str, Any]:
    """The step's own, else those that the core steps before it left on the same figure."""
    figure: Figure | None = None
    for each in (step, *reversed(core_steps_before(concept, step))):
        if each.focus is not None and each.focus.settings:
            figure = figure or figure_for(course, concept, step)
            if _is_same(figure, figure_for(course, concept, each)):
                given = step_names(concept, each)
                return dict(_setting(line, given) for line in each.focus.settings)
    return {}


def _is_same(one: Figure | None, other: Figure | None) -> bool:
    if one is None or other is None:
        return False
    return (one.kind, one.parameters) == (other.kind, other.parameters)


def _setting(line: str, given: Mapping[str, Value]) -> tuple[str, Any]:
    name, equals, expression = line.partition("=")
    if not equals or not name.strip().isidentifier():
        raise ExampleError(f"Write set: name = expression, not {excerpt(line)}.", line)
    try:
        return name.strip(), as_setting(evaluate(expression, given))
    except ExampleError as error:
        raise ExampleError(str(error), line) from None


def _targets(text: str, given: Mapping[str, Value]) -> Iterator[FocusTarget]:
    for written in split_at_commas(text):
        if found := _TARGET.fullmatch(written):
            yield FocusTarget(found[1], found[2] or "", given)
        else:
            message = f"Name numbers as p, p[0] or y[1, :], not as {excerpt(written)}."
            raise ExampleError(message, written)
