"""Where each stage stands in a picture of the flow, by column and lane."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from alg_desktop.attention import Scene
from alg_desktop.scenes.flow import Step


class Place(NamedTuple):
    column: int
    lane: int = 0
    lanes: int = 1
    columns: int = 1


Places: TypeAlias = dict[str, Place]


def _lanes(column: int, pattern: str, names: str = "qkv") -> Places:
    return {pattern.format(name): Place(column, lane) for lane, name in enumerate(names)}


def _queries_keys_values(scene: Scene, column: int) -> tuple[Places, int]:
    """Also returns the next free column."""
    places = _lanes(column, "{}")
    if scene.positions == "rotary":
        return places | _lanes(column + 1, "{}_rotated", "qk"), column + 2
    return places, column + 1


def forward_line(scene: Scene) -> Places:
    """From left to right. V runs beneath the scores, to meet the weights at the end."""
    first = ["x"] * scene.projected + ["x_placed"] * (scene.positions == "sinusoidal")
    places = {name: Place(column, 0, 3) for column, name in enumerate(first)}
    middle, start = _queries_keys_values(scene, len(first))
    for column, name in enumerate(("scores", "scaled", "masked", "weights"), start):
        middle[name] = Place(column, 0, 2)
    return places | middle | {"concatenated": Place(start + 4, 0, 3)}


def forward_board(scene: Scene, with_extras: bool) -> Places:
    """The line, folded so that every stage has room for its numbers, and any bars and lines."""
    places: Places = {}
    if scene.positions == "sinusoidal":
        places = {"x": Place(0, 0), "x_placed": Place(0, 1)}
    elif scene.projected:
        places = {"x": Place(0, 1)}
    if scene.projected:
        places |= _lanes(1, "w_{}")
    middle, at = _queries_keys_values(scene, 2 * scene.projected)
    places |= middle | {
        "scores": Place(at, 0),
        "scaled": Place(at + 1, 0),
        "masked": Place(at + 1, 1),
        "weights": Place(at + 1, 2),
        "concatenated": Place(at, 2),
    }
    if with_extras:
        places["bars"] = Place(at, 1) if scene.projected else Place(at + 2, 2)
        places["lines"] = Place(0, 2) if scene.projected else Place(at + 2, 1)
    return places


def backward_line(scene: Scene, stage: str) -> Places:
    """Each gradient stands where its variable does in the forward line.

    That has no W_Q, W_K or W_V, so theirs stand in for X's while one of them is the `stage`.
    """
    at = int(scene.projected)
    places = {"upstream": Place(at + 4, 0, 3)}
    if scene.w_o is not None:
        places = {"upstream": Place(at + 5, 0, 2), "grad_w_o": Place(at + 5, 2)}
        places["grad_concatenated"] = Place(at + 4, 0, 3)
    for back, name in enumerate(("weights", "scaled", "scores")):
        places[f"grad_{name}"] = Place(at + 3 - back, 0, 2)
    places |= _lanes(at, "grad_{}")
    if scene.projected:
        learned = _lanes(0, "grad_w_{}")
        places |= learned if stage in learned else {"grad_x": Place(0, 0, 3)}
    return places


def backward_board(scene: Scene) -> Places:
    at = 1 + scene.projected
    places = {"upstream": Place(at + 2, 2)}
    if scene.w_o is not None:
        places = {"upstream": Place(at + 3, 2), "grad_w_o": Place(at + 3, 1)}
        places["grad_concatenated"] = Place(at + 2, 2)
    places |= {"grad_weights": Place(at + 2, 1), "grad_scaled": Place(at + 2, 0)}
    places |= {"grad_scores": Place(at + 1, 0)} | _lanes(at, "grad_{}")
    if scene.projected:
        places |= _lanes(1, "grad_w_{}") | {"grad_x": Place(0, 1)}
    return places | {"weights": Place(at + 1, 1), "sizes": Place(0, 0)}


def close_up(step: Step, given: Sequence[str], beside: Sequence[str], leftwards: bool) -> Places:
    """What a step is made from, its result, and any plots `beside` it.

    Before them all come the `given`: the input to play with, and any plots under that.
    """
    near = [step.factor] if step.factor else list(step.operands)
    far = [*given, *step.sources * bool(step.factor)]
    far = [each for each in dict.fromkeys(far) if each not in (*near, step.stage)]
    columns = [each for each in (far, near, [step.stage], beside) if each]
    lanes = max(map(len, columns))
    places = {}
    for index, names in enumerate(columns):
        column = len(columns) - 1 - index if leftwards else index
        for lane, name in enumerate(names):
            places[name] = Place(column, lane, lanes - lane if name == names[-1] else 1)
    # Where the plots must wrap, the result comes next to the input, so that an edit shows.
    return {name: places[name] for name in (*(given or near)[:1], step.stage, *near, *places)}
