"""The scene that `attend` and `mark` work on: a file, or q, k and v one by one."""

import argparse
from dataclasses import replace
from pathlib import Path

from alg_desktop.commands.matrix_arguments import (
    allow_negative_matrices,
    matrix_text,
    read_q_k_v,
    saved_tensor,
)
from alg_desktop.errors import InputError
from alg_desktop.numbers import read_array
from alg_desktop.numbers.tensor_files import TensorFile, is_tensor_file
from alg_desktop.numbers.tensors import Tensor
from alg_desktop.scenes.axes import ORDERS, Choices
from alg_desktop.scenes.scene_file import may_mark_padding, read_scene
from alg_desktop.scenes.tensor_scene import ReadScene, scene_from_tensors, scene_tensors, with_mask

AXES = [order for orders in ORDERS.values() for order in orders]
_AS_A_SCENE_SAYS = (
    "Read the mask as true or 1 may attend, so it hides the first keys. "
    "PyTorch's key_padding_mask means the opposite."
)


def add_scene_arguments(parser: argparse.ArgumentParser) -> None:
    allow_negative_matrices(parser)
    add = parser.add_argument
    add("scene", metavar="SCENE", nargs="?", type=Path, help="a .json, .npz or safetensors scene")
    for name, what in (("q", "queries"), ("k", "keys"), ("v", "values")):
        add(f"--{name}", metavar="M", help=f"the {what}: a matrix or tensor as text, or its file")
    add("--causal", action="store_true", help="let query i see keys 1 to i only")
    add("--mask", metavar="M", help="true or 1 where a query may attend; or 0 and -inf, to add")
    add("--mask-true", choices=("attend", "hide"), help="what true means in a mask of tensors")
    add("--heads", metavar="H", type=int, help="how many heads share the width")
    add("--axes", type=str.upper, choices=AXES, help="the order of batch, heads, tokens and width")
    add("--batch", metavar="N", type=int, help="which item of a batch, counted from 0")


def choices_of(options: argparse.Namespace) -> Choices:
    return Choices(options.axes, options.heads, options.batch, options.mask_true)


def read_scene_arguments(options: argparse.Namespace) -> ReadScene:
    reading = _unmasked(options)
    if options.mask is not None:
        if reading.scene.mask is not None:
            raise InputError("The scene has a mask already. Leave out that one or --mask.")
        mask = _mask(options.mask, reading.scene.key_count)
        reading = with_mask(reading, mask, choices_of(options))
    return (
        replace(reading, scene=replace(reading.scene, causal=True)) if options.causal else reading
    )


def _unmasked(options: argparse.Namespace) -> ReadScene:
    texts = {name: text for name in "qkv" if (text := getattr(options, name)) is not None}
    if options.scene is None:
        if len(texts) < 3:
            options.usage_error("give a scene file, or all of --q, --k and --v")
        tensors = read_q_k_v(texts)
        reading = scene_from_tensors(tensors, choices_of(options))
        typed_matrices = all(each.text and each.values.ndim == 2 for each in tensors.values())
        return replace(reading, notes=()) if typed_matrices else reading
    if texts:
        options.usage_error("give a scene file or --q, --k and --v, not both")
    if is_tensor_file(options.scene):
        return scene_from_tensors(scene_tensors(TensorFile(options.scene)), choices_of(options))
    if options.axes or (options.mask_true and options.mask is None):
        options.usage_error("--axes and --mask-true are for tensors, and this scene is JSON")
    scene = read_scene(options.scene)
    doubtful = scene.mask is not None and may_mark_padding(scene.mask)
    notes = (_AS_A_SCENE_SAYS,) if doubtful else ()
    return ReadScene(scene if options.heads is None else replace(scene, heads=options.heads), notes)


def _mask(value: str, keys: int) -> Tensor:
    if tensor := saved_tensor("mask", value):
        return tensor
    label, text = matrix_text("--mask", value)
    try:
        return Tensor("the mask", read_array(text, keys), text=text)
    except InputError as error:
        raise InputError(f"{label}: {error}") from None
