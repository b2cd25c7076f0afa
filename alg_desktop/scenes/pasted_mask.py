"""A mask from the clipboard."""

from dataclasses import replace

from alg_desktop.attention import Scene
from alg_desktop.numbers import read_array
from alg_desktop.numbers.tensors import Tensor
from alg_desktop.scenes.axes import Choices
from alg_desktop.scenes.tensor_scene import ReadScene, with_mask


def with_pasted_mask(scene: Scene, text: str, choices: Choices) -> Scene:
    """It replaces the causal mask too, so that the keys hidden are just those that it hides."""
    mask = Tensor("The mask", read_array(text, scene.key_count), text=text)
    masked = with_mask(ReadScene(replace(scene, causal=False)), mask, choices).scene
    return replace(masked, mask=None) if masked.mask is not None and masked.mask.all() else masked
