"""A scene from tensors as someone's code has them, with heads and batches on axes of their own."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from alg_desktop.attention.scene import MATRICES, Scene, allowed_by, shape_text
from alg_desktop.errors import InputError
from alg_desktop.nn import ops
from alg_desktop.nn.ops import Array, Mask
from alg_desktop.numbers.tensor_files import TensorFile
from alg_desktop.numbers.tensors import Tensor
from alg_desktop.scenes import axes
from alg_desktop.scenes.axes import Ambiguous, Choices, arranged
from alg_desktop.scenes.scene_file import known_entries, may_mark_padding, scene_from_data
from alg_desktop.scenes.tensor_names import STAGES, by_our_names

_BY_TOKEN = ("q", "k", "v", "x")


@dataclass(frozen=True)
class ReadScene:
    """A scene, and how it was made from what was given."""

    scene: Scene
    notes: tuple[str, ...] = ()
    order: str = ""
    batch_size: int | None = None  # None when the scene did not come from tensors
    summary: str = ""  # the notes, less those that repeat the first for k and v


def scene_tensors(file: TensorFile) -> dict[str, Tensor]:
    """The file's inputs and options. Results that were saved beside them are left for checking."""
    names = {ours: theirs for ours, theirs in by_our_names(file).items() if ours not in STAGES}
    if not names.keys() & {"q", "x"}:
        raise InputError(
            f"{file.path.name} holds {file.listing()}. A scene needs tensors called q, k and v, "
            'as from np.savez("scene.npz", q=q, k=k, v=v).'
        )
    return {ours: file.read(theirs) for ours, theirs in known_entries(names.items()).items()}


def scene_from_tensors(
    tensors: Mapping[str, Tensor], choices: Choices, *, always_ask: bool = False
) -> ReadScene:
    """With `always_ask`, even the usual order of axes is put as a question if another fits."""
    data: dict[str, Any] = {}
    for name, tensor in tensors.items():
        if name not in MATRICES:
            if tensor.values.size != 1:
                raise InputError(f"{tensor.name} must be one number.")
            data[name] = tensor.values.item()
        elif name not in (*_BY_TOKEN, "mask", "upstream"):
            data[name] = tensor.values.astype(np.float64)
    by_token = {name: tensors[name] for name in _BY_TOKEN if name in tensors}
    heads = data.get("heads") if choices.heads is None else choices.heads
    order = _order(by_token, heads, choices, always_ask)
    first = next(iter(by_token.values()))
    batch_size, own_heads = arranged(first, order).shape[:2]
    item = axes.batch_item(first.name, batch_size, choices.batch)
    notes = [axes.how_read(tensor, order, item) for tensor in by_token.values()]
    for name, tensor in by_token.items():
        stack = arranged(tensor, order)[item].astype(np.float64)
        data[name] = ops.merge_heads(stack.repeat(group := own_heads // len(stack), axis=0))
        if name == "k" and group > 1:
            notes.append(f"Gave each head of k and v to {group} query heads in a row.")
    scene = scene_from_data(data | {"heads": own_heads if heads is None else heads})
    if scene.heads > own_heads:
        notes.append(f"Split the width into {scene.heads} heads.")
    if scene.projected:
        notes.append("Took Q as x @ w_q. The weight of an nn.Linear is the transpose of that.")
    if (upstream := tensors.get("upstream")) is not None:
        its_order = order if axes.axis_count([upstream]) == len(order) else "BTD"
        stack = arranged(upstream, its_order) if upstream.values.ndim <= len(its_order) else None
        if stack is None or len(stack) not in (1, batch_size):
            raise InputError(f"{upstream.name} must be shaped as the output is.")
        chosen = stack[item if len(stack) > 1 else 0]
        scene = replace(scene, upstream=ops.merge_heads(chosen).astype(np.float64))
    reading = ReadScene(scene, tuple(notes), order, batch_size)
    if "mask" in tensors:
        reading = with_mask(reading, tensors["mask"], choices)
    return replace(reading, summary=" ".join((notes[0], *reading.notes[len(by_token) :])))


def _order(tensors: Mapping[str, Tensor], heads: Any, choices: Choices, always_ask: bool) -> str:
    given = list(tensors.values())
    orders = axes.ORDERS[axes.axis_count(given)]
    shapes = ", ".join(f"{each.name} is {shape_text(each.values.shape)}" for each in given)
    if choices.axes is not None and choices.axes not in orders:
        raise InputError(f"{shapes}, so --axes must be one of {', '.join(orders)}.")
    fitting = [
        order
        for order in orders
        if choices.axes in (None, order) and _fits(tensors, order, heads, choices.batch)
    ]
    if len(orders) == 1 and not choices.batch:
        return orders[0]  # The scene itself says best what is wrong with plain matrices.
    if not fitting:
        wanted = "" if heads is None else f" with {heads} heads"
        wanted += f" with a batch item {choices.batch}" if choices.batch else ""
        raise InputError(
            f"{shapes}, and no order of axes makes a scene of that{wanted}. All need the same "
            "batch, q and k the same width, and k and v the same tokens and heads. The heads of q "
            "must be as many, or a multiple."
        )
    if choices.batch is not None:
        fitting = [order for order in fitting if "B" in order] or fitting
    fitting = axes.distinct(fitting, given)
    if len(fitting) == 1:
        return fitting[0]
    # Heads usually come before tokens and are fewer. Anything else may be a missing transpose.
    usual = fitting[0]
    batch, own_heads, tokens, _ = arranged(given[0], usual).shape
    plain = max(own_heads, batch if len(usual) == 3 else 1) < tokens
    alike = {"HTD", "BTD"} <= set(fitting)  # Even a count of heads may be the batch's size too.
    confirmed = heads == own_heads != tokens and "H" in usual
    if not (always_ask or alike) and usual.endswith("TD") and (plain or confirmed):
        return usual
    raise Ambiguous(
        f"{given[0].name} is {shape_text(given[0].values.shape)}. What do its axes stand for?",
        "axes",
        {order: axes.in_words(given[0], order) for order in fitting},
    )


def _fits(tensors: Mapping[str, Tensor], order: str, heads: Any, item: int | None) -> bool:
    shapes = {name: arranged(tensor, order).shape for name, tensor in tensors.items()}
    first = next(iter(shapes.values()))
    batch, own_heads, _, width = first
    q, k, v = (shapes.get(name, first) for name in "qkv")
    if k[0] != batch or k[:3] != v[:3] or q[3] != k[3] or own_heads % max(1, k[1]):
        return False
    if item and batch == 1:
        return False
    if "x" in shapes:
        return bool(own_heads == 1)
    return heads in (None, own_heads) or (own_heads == 1 and (heads < 1 or width % heads == 0))


def as_matrix(tensor: Tensor, choices: Choices) -> Array:
    """One batch item, with any heads side by side."""
    order = _order({"q": tensor}, None, choices, always_ask=True)
    stacks = arranged(tensor, order)
    item = axes.batch_item(tensor.name, len(stacks), choices.batch)
    return ops.merge_heads(stacks[item].astype(np.float64))


def with_mask(reading: ReadScene, tensor: Tensor, choices: Choices) -> ReadScene:
    """A mask as PyTorch broadcasts it, or a row of padding for each batch item."""
    scene, values = reading.scene, np.atleast_2d(tensor.values)
    if "false" in tensor.text.lower() and not values.any():  # As numbers it would be ambiguous.
        values = values.astype(bool)
    is_additive = values.dtype != bool and bool((values < 0).any())
    mask = values if values.dtype == bool else allowed_by(values.astype(np.float64))
    rows, batch, shape = len(mask), reading.batch_size or 1, shape_text(tensor.values.shape)
    if mask.ndim == 2 and rows == batch > 1:
        if rows == scene.query_count:
            raise InputError(
                f"{tensor.name} is {shape}, which may be a row for each query or for each batch "
                "item. Give it four axes: (1, 1, T, T) or (B, 1, 1, T)."
            )
        mask = mask[:, None, None]
    elif mask.ndim == 3 and rows in (batch * scene.heads, batch * ("H" not in reading.order)):
        mask = mask.reshape(batch, -1, *mask.shape[1:])  # nn.MultiheadAttention's is (B H, T, T).
    by_head = arranged(Tensor(tensor.name, mask), "BHTD") if mask.ndim <= 4 else None
    if by_head is None or (reading.batch_size and len(by_head) not in (1, batch)):
        raise InputError(f"{tensor.name} is {shape}, which does not fit this batch.")
    chosen = by_head[axes.batch_item(tensor.name, len(by_head), choices.batch)]
    if (chosen != chosen[0]).any():
        raise InputError(
            f"{tensor.name} differs from head to head, and a scene has one mask for all. Give one "
            "head at a time: for (B, H, T, d_h), take [:, h] of q, k, v and the mask."
        )
    hides = not is_additive and _true_hides(tensor, chosen[0], choices.mask_true)
    allowed = ~chosen[0] if hides else chosen[0]
    meaning = "true or 1 hides a key" if hides else "true or 1 may attend"
    note = (
        f"Read {tensor.name} ({shape}) as {'added to the scores' if is_additive else meaning}: "
        f"it hides {np.count_nonzero(~allowed)} of {allowed.size}."
    )
    return replace(reading, scene=replace(scene, mask=allowed), notes=(*reading.notes, note))


def _true_hides(tensor: Tensor, mask: Mask, said: str | None) -> bool:
    """PyTorch's two attentions give true opposite meanings."""
    future = mask[~ops.causal_mask(*mask.shape)]
    causal = future.size and future.all() and (mask != mask[0]).any()  # perhaps with padding
    # A tokenizer's mask, where 1 may attend, holds numbers. A key_padding_mask never does.
    is_boolean = tensor.values.dtype == bool or "true" in tensor.text.lower()
    padding = is_boolean and may_mark_padding(mask)
    if said is None and (padding or causal):
        hider = "padding at the end" if padding else "a causal mask"
        raise Ambiguous(
            f"{tensor.name} is true where {hider} would hide a key. What does true mean?",
            "mask_true",
            {
                "hide": "hidden, as in nn.MultiheadAttention",
                "attend": "may attend, as in scaled_dot_product_attention",
            },
        )
    return said == "hide"
