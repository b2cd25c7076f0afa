"""What each family says about itself, and what their readers of config.json share."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from alg_desktop.errors import InputError
from alg_desktop.pretrained.checked_keys import Kind, one_of, optional
from alg_desktop.transformer.config import Activation, Config

# By transformers' names. Of several for one function, the first is the usual one.
_ACTIVATIONS: dict[str, Activation] = {
    "gelu": "gelu_erf",
    "gelu_new": "gelu_tanh",
    "gelu_fast": "gelu_tanh",
    "gelu_pytorch_tanh": "gelu_tanh",
    "relu": "relu",
    "relu2": "squared_relu",
    "silu": "silu",
    "swish": "silu",
}


@dataclass(frozen=True)
class Description:
    title: str
    model_types: tuple[str, ...]
    read_config: Callable[[dict[str, Any]], Config]
    # The file's name for each of our parts, where {} is the layer. Several lie side by side.
    tensors: dict[str, tuple[str, ...]]
    outputs_first: bool  # its files hold matrices as (d_out, d_in)


def activation(default: str) -> Kind:
    translated = one_of(*_ACTIVATIONS)._replace(convert=_ACTIVATIONS.__getitem__)
    return optional(translated, _ACTIVATIONS[default])


def activation_name(ours: Activation) -> str:
    """What a config.json calls it."""
    return next(name for name, each in _ACTIVATIONS.items() if each == ours)


def head_width(d: int, heads: int) -> int:
    if d % heads:
        raise InputError(f"config.json gives width {d}, which does not split into {heads} heads.")
    return d // heads
