"""A workbench scene laid out as on paper, for a step that lights or hides some of its stages."""

from dataclasses import replace

import numpy as np

from alg_desktop.attention import Scene
from alg_desktop.errors import InputError
from alg_desktop.figures import WORKBENCH
from alg_desktop.figures.kind import Kind, State
from alg_desktop.figures.parts import Bars, Column, Drawing, Grid, Part, Table
from alg_desktop.numbers.phrases import dotted, fine, numbered, share, vector
from alg_desktop.scenes.stages import Stages, tone

_MOST_TOKENS, _MOST_WIDTH = 6, 4
_LIMITS = (-99.0, 99.0)
_TITLES = {"q": "Queries", "k": "Keys", "v": "Values"}


def worksheet(scene: Scene) -> State:
    widest = max(scene.d_k, scene.d_v)
    is_large = max(scene.query_count, scene.key_count) > _MOST_TOKENS or widest > _MOST_WIDTH
    if is_large or scene.heads > 1 or scene.w_o is not None or scene.residual or scene.positions:
        raise InputError(
            f"To be lit or hidden, a scene has up to {_MOST_TOKENS} tokens of width {_MOST_WIDTH}, "
            "one head, and no positions, w_o or residual."
        )

    def draw(state: State) -> Drawing:
        inputs = {
            name: state.input(name, np.array(matrix), _LIMITS)
            for name, matrix in scene.inputs.items()
        }
        return _drawing(state, Stages(replace(scene, **inputs)))  # type: ignore[arg-type]

    return State(Kind(WORKBENCH, "", {}, {}, draw, compact=True), {})


def _drawing(state: State, stages: Stages) -> Drawing:
    scene = stages.scene
    keys = stages.key_names or numbered(scene.key_count)
    queries = stages.query_names or numbered(scene.query_count)
    is_single = scene.query_count == 1

    def given(name: str) -> Grid:
        values = state.inputs[name] if name in state.inputs else stages.matrix(name)
        if name == "q" and is_single:
            return Grid(name, "Query", values, "query")
        rows = {"q": queries, "k": keys}.get(name, ())
        return Grid(name, _TITLES[name], values, tone(name), rows=rows)

    q, k, v = map(given, "qkv")
    output = stages.matrix("output")
    layout: list[Part | Table]
    if is_single:
        scores, scaled, raised, weights = (
            stages.matrix(name)[0] for name in ("scores", "masked", "exponentials", "weights")
        )
        bars = Bars(
            "From dot products to weights",
            keys,
            Column("scores", "Dot product", scores, "muted", (-4, 4)),
            Column("scaled", "Scaled", scaled, "muted", (-4, 4), write=fine),
            Column("exponentials", "Exponential", raised, "warn", (0, 10), total=True, write=fine),
            Column("weights", "Weight", weights, "accent", (0, 1), total=True, write=share),
        )
        layout = [Table([q, k, v]), bars, Grid("output", "Output", output[0], "accent")]
        j = state.row("k", len(keys))
        sentence = f"The query dotted with key {keys[j]} is {dotted(q.values[0], k.values[j])}. "
        return Drawing(layout, sentence + f"The output is {vector(output[0], 3)}.")

    def square(name: str, title: str, stage: str) -> Grid:
        grid = Grid(name, title, stages.matrix(stage), "accent", rows=queries, columns=keys)
        return replace(grid, shade="weights") if name == "weights" else grid

    i = state.row("weights", len(queries))
    layout = [
        Table([q, k, v]),
        Table(
            [square("scores", "Dot products", "scores"), square("scaled", "Scaled", "masked")],
            [
                square("weights", "Weights", "weights"),
                Grid("output", "Output", output, "accent", rows=queries, columns=[""] * scene.d_v),
            ],
        ),
    ]
    weights = vector(stages.matrix("weights")[i], 3)
    return Drawing(
        layout, f"In row {queries[i]}, the weights {weights} give {vector(output[i], 3)}."
    )
