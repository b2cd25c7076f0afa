"""Laying someone's scores, weights, output or gradient over the scene's own."""

from contextlib import suppress

import numpy as np

from alg_desktop.attention import Scene
from alg_desktop.attention.scene import shape_text
from alg_desktop.errors import InputError, faults_prefixed
from alg_desktop.nn import ops
from alg_desktop.nn.ops import Array
from alg_desktop.numbers import read_stack
from alg_desktop.numbers.tensors import Tensor, is_nested, printed_tensor
from alg_desktop.scenes import axes
from alg_desktop.scenes.axes import Ambiguous, Choices, arranged
from alg_desktop.scenes.tensor_scene import ReadScene

SQUARE_STAGES = ("scores", "scaled", "weights")


def shapes_of(scene: Scene, stage: str) -> list[tuple[int, ...]]:
    """The (heads, rows, columns) that the stage may come in, the plainest first."""
    heads, queries = scene.heads, scene.query_count
    if stage in SQUARE_STAGES:
        return [(count, queries, scene.key_count) for count in (1, heads)]
    if stage == "output":
        return [(1, *scene.output_shape), (heads, queries, scene.d_v), (1, queries, scene.d_v)]
    if (name := stage.removeprefix("grad_")) not in scene.inputs:
        raise InputError(f"This scene has no {name}, so it has no gradient of {name}.")
    rows, width = scene.inputs[name].shape
    if name not in ("q", "k", "v"):
        return [(1, rows, width), (1, width, rows)]
    counts = (heads, heads if name == "q" else _key_heads(scene))
    return [(1, rows, width), *((count, rows, width // heads) for count in counts)]


def _key_heads(scene: Scene) -> int:
    """How many there were before each was repeated for its group of query heads."""
    heads, k = scene.heads, ops.split_heads(scene.inputs["k"], scene.heads)
    groups = (size for size in range(heads, 0, -1) if heads % size == 0)
    return next(heads // n for n in groups if np.array_equal(k[::n].repeat(n, axis=0), k))


def read_weights(text: str, queries: int, keys: int) -> Array:
    """A matrix for each head given. NaN and -inf are kept, since slips produce them."""
    # The expected shape settles what commas mean, also for weights written transposed.
    for rows, columns in dict.fromkeys([(queries, keys), (keys, queries)]):
        with suppress(InputError):
            weights = read_stack(text, columns, rows=rows)
            if weights.shape[1:] == (rows, columns):
                return weights
    return read_stack(text, keys, rows=queries)


def printed_answer(scene: Scene, stage: str, name: str, text: str) -> Tensor:
    """The sizes that the scene calls for settle what a text leaves open."""
    _, rows, columns = shapes_of(scene, stage)[0]
    with faults_prefixed(f"{name}:"):
        if is_nested(text):
            return printed_tensor(name, text)
        square = stage in SQUARE_STAGES
        stack = (
            read_weights(text, rows, columns) if square else read_stack(text, columns, rows=rows)
        )
    return printed_tensor(name, text, stack[0] if len(stack) == 1 else stack)


def lay_over(reading: ReadScene, stage: str, tensor: Tensor, choices: Choices) -> tuple[Array, str]:
    """A matrix for each head given, or one for them all, and a note on how the axes were read."""
    shapes, last = shapes_of(reading.scene, stage), "key" if stage in SQUARE_STAGES else "width"
    if stage == "weights":  # Some slips transpose them.
        shapes += [(heads, keys, queries) for heads, queries, keys in shapes]
    orders = axes.ORDERS[axes.axis_count([tensor])]
    if orders == ("TD",) and (stage == "weights" or arranged(tensor, "TD").shape[1:] in shapes):
        note = "" if tensor.text else axes.how_read(tensor, "TD", 0, last)
        return arranged(tensor, "TD")[0].astype(np.float64), note
    fitting = [
        order
        for order in orders
        if choices.answer_axes in (None, order)
        and (last == "width" or order.endswith("TD"))
        and arranged(tensor, order).shape[1:] in shapes
        and (reading.batch_size is None or len(arranged(tensor, order)) in (1, reading.batch_size))
    ]
    if not fitting:
        wanted = dict.fromkeys(shape_text(s[s[0] == 1 :]) for s in shapes_of(reading.scene, stage))
        batch = f", for a batch of {reading.batch_size}" if (reading.batch_size or 1) > 1 else ""
        raise InputError(
            f"{tensor.name} is {shape_text(tensor.values.shape)}, but this scene's "
            f"would be {' or '.join(wanted)}{batch}."
        )
    order = _settled(reading, tensor, axes.distinct(fitting, [tensor]), choices, last)
    batches = arranged(tensor, order)
    item = axes.batch_item(tensor.name, len(batches), choices.batch)
    return batches[item].astype(np.float64), axes.how_read(tensor, order, item, last)


def _settled(
    reading: ReadScene, tensor: Tensor, orders: list[str], choices: Choices, last: str
) -> str:
    if choices.batch is None:  # Nobody has spoken of a batch, so the scene's own heads come first.
        orders = [order for order in orders if len(arranged(tensor, order)) == 1] or orders
    if len(orders) == 1:
        return orders[0]
    raise Ambiguous(
        f"{tensor.name} is {shape_text(tensor.values.shape)}. What do its axes stand for?",
        "answer_axes",
        {order: axes.in_words(tensor, order, last) for order in orders},
    )
