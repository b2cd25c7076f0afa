"""The kinds of live figure that a course may name, and which one goes with a step.

The kinds compute with NumPy, so they are imported on first use and not at start-up.
"""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from alg_desktop.course.examples import step_scene
from alg_desktop.course.model import Concept, Course, Figure, Step
from alg_desktop.course.problems import near_miss
from alg_desktop.errors import InputError, faults_prefixed

if TYPE_CHECKING:
    from alg_desktop.attention import Scene
    from alg_desktop.figures.kind import Kind, State

WORKBENCH = "workbench"
MOST_SCENE_TOKENS = 16
MOST_SCENE_WIDTH = 16

_WORKBENCH_CAPTION = "Change a number, and watch the weights follow."
# Another course's attention lesson may already use the scale, so it gets the whole computation.
_ONE_QUERY_CONCEPTS = ("qkv", "attention-pooling", "attention-by-hand")


def figure_kinds() -> "Mapping[str, Kind]":
    """Every kind but the workbench, by name."""
    from alg_desktop.figures.kinds import KINDS

    return KINDS


def figure_for(course: Course, concept: Concept, step: Step | None = None) -> Figure | None:
    """The step's figure, else the concept's, else in an import the usual one for its id."""
    figure = (step.figure if step else None) or concept.figure
    if figure is None and course.match_by_id:
        figure = _usual_figure(concept.id)
    if figure is not None and figure.kind == WORKBENCH and not figure.parameters:
        return _on_nearest_scene(figure, concept, step)
    return figure


def figure_problem(figure: Figure) -> str | None:
    try:
        (figure_scene if figure.kind == WORKBENCH else figure_state)(figure)
    except InputError as error:
        return str(error)
    return None


def figure_caption(figure: Figure) -> str:
    usual = _WORKBENCH_CAPTION if figure.kind == WORKBENCH else figure_kinds()[figure.kind].caption
    return figure.caption or usual


def figure_state(figure: Figure) -> "State":
    """A figure as it opens, with its parameters checked and the defaults filled in."""
    from alg_desktop.figures.kind import State

    if figure.kind not in figure_kinds():
        name = figure.kind[:60]
        hint = near_miss(name, [*figure_kinds(), WORKBENCH])
        raise InputError(f"No figure is called {name}.{hint}")
    try:
        return State(figure_kinds()[figure.kind], figure.parameters)
    except InputError as error:
        raise InputError(f"The {figure.kind} figure cannot be drawn: {error}.") from None


def figure_scene(figure: Figure) -> "Scene":
    """The scene that a workbench figure opens on."""
    from alg_desktop.attention import attend
    from alg_desktop.scenes.presets import opening_scene
    from alg_desktop.scenes.scene_file import scene_from_data

    with faults_prefixed("The workbench figure cannot be drawn:"):
        if unknown := [name for name in figure.parameters if name != "scene"]:
            raise InputError(f"it has no parameter called {unknown[0][:40]} (it takes scene).")
        if not figure.parameters:
            return opening_scene()
        data = figure.parameters["scene"]
        if not isinstance(data, dict):
            raise InputError("scene must be a table, with the keys of a scene file.")
        scene = scene_from_data(data)
        widest = max(matrix.shape[1] for matrix in scene.inputs.values())
        if max(scene.query_count, scene.key_count) > MOST_SCENE_TOKENS or widest > MOST_SCENE_WIDTH:
            raise InputError(
                f"a lesson has room for {MOST_SCENE_TOKENS} tokens of width {MOST_SCENE_WIDTH}."
            )
        attend(scene)
    return scene


def core_steps_before(concept: Concept, step: Step) -> list[Step]:
    """A quick reader skips the deep steps, so what those do to a figure does not carry on."""
    place = concept.steps.index(step) if step in concept.steps else 0
    return [each for each in concept.steps[:place] if each.tier == "core"]


def _usual_figure(concept_id: str) -> Figure | None:
    if concept_id in _ONE_QUERY_CONCEPTS:
        return Figure(kind=WORKBENCH)
    if concept_id == "self-attention":
        from alg_desktop.scenes.presets import sentence_scene

        return _on_scene(Figure(kind=WORKBENCH), sentence_scene())
    return Figure(kind=concept_id) if concept_id in figure_kinds() else None


def _on_nearest_scene(figure: Figure, concept: Concept, step: Step | None) -> Figure:
    """The figure on the step's own scene, else the latest before it, else the concept's first."""
    earlier = [*core_steps_before(concept, step), step] if step else []
    for candidate in (*reversed(earlier), *concept.steps):
        if (scene := step_scene(concept, candidate)) is not None:
            return _on_scene(figure, scene)
    return figure


def _on_scene(figure: Figure, scene: "Scene") -> Figure:
    from alg_desktop.scenes.scene_file import scene_to_data

    return figure.model_copy(update={"parameters": {"scene": scene_to_data(scene)}})
