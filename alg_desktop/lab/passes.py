"""One run of a model, with everything that the view shows of it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from alg_desktop.interpret.ranking import without_first
from alg_desktop.nn.ops import Array
from alg_desktop.pretrained.thumbnails import Levels, shrink
from alg_desktop.transformer.generation import likeliest

if TYPE_CHECKING:
    from alg_desktop.pretrained.model import ForwardPass, Model

THUMBNAIL_DOTS = 24


@dataclass(frozen=True, eq=False)
class Pass:
    model: "Model"
    text: str
    run: "ForwardPass"
    thumbnails: Levels  # (L, H, n, n)
    hides_first: bool  # whether the pictures leave out the first token
    chances_before: Array | None  # (V,), with every head on
    guesses: list[int]  # the next tokens to show


def compute(
    model: "Model",
    text: str,
    ids: list[int],
    off: frozenset[tuple[int, int]],
    hide_first: bool,
    previous: Pass | None,
    cancelled: Callable[[], bool],
) -> Pass:
    run = model.run(ids, off, cancelled)
    before = chances = run.next_probabilities
    guesses: list[int] = []
    if off and chances is not None:
        if previous is not None and previous.run.ids == run.ids:
            before = previous.chances_before
        else:
            before = model.run(ids, (), cancelled).next_probabilities
    if chances is not None and before is not None:
        # The old favourites keep their rows, so that what moves is the bars.
        guesses = list(dict.fromkeys(likeliest(before) + likeliest(chances, 2)))
    hides_first = hide_first and len(ids) > 1
    maps = (layer.weights() for layer in run.layers)
    thumbnails = [
        shrink(without_first(each) if hides_first else each, THUMBNAIL_DOTS) for each in maps
    ]
    return Pass(model, text, run, np.stack(thumbnails), hides_first, before, guesses)
