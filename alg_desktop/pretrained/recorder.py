"""The tap that keeps what each head did, and switches heads off."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from alg_desktop import nn
from alg_desktop.errors import Cancelled, InputError
from alg_desktop.nn import Array, Mask
from alg_desktop.transformer.config import Config
from alg_desktop.transformer.hooks import Tap

Head: TypeAlias = tuple[int, int]  # (layer, head), both from 0

# Beyond this many weights in all (64 MB), each map is computed again from Q and K when asked for.
KEPT_WEIGHTS = 2**24


@dataclass(frozen=True, eq=False)
class LayerHeads:
    q: Array  # (H, T, d_h), after any rotary positions
    k: Array  # (H, T, d_h), repeated where heads share keys
    v: Array  # (H, T, d_h)
    allowed: Mask | None  # (T, T)
    scale: float
    kept: Array | None  # (H, T, T)

    def weights(self, heads: int | slice = slice(None)) -> Array:
        if self.kept is not None:
            return self.kept[heads]
        return nn.attention_weights(self.q[heads], self.k[heads], self.allowed, self.scale)

    def row(self, query: int) -> Array:
        """(H, T): one query's weights in every head."""
        if self.kept is not None:
            return self.kept[:, query]
        allowed = None if self.allowed is None else self.allowed[[query]]
        return nn.attention_weights(self.q[:, [query]], self.k, allowed, self.scale)[:, 0]


class AllRecorded(Exception):
    """Ends a pass at its last heads, when nobody wants the next token."""


class Recorder:
    """For a pass over one text. With `predict`, the pass gives the last token's logits alone."""

    def __init__(
        self,
        config: Config,
        tokens: int,
        off: Collection[Head],
        cancelled: Callable[[], bool],
        predict: bool,
    ) -> None:
        self.layers: list[LayerHeads] = []
        self._config, self._off, self._cancelled, self._predict = config, off, cancelled, predict
        self._allowed = nn.causal_mask(tokens, tokens) if config.causal else None
        keep_maps = config.layers * config.heads * tokens**2 <= KEPT_WEIGHTS
        self._wanted = ("q", "k", "v", "weights") if keep_maps else ("q", "k", "v")
        self._seen: dict[str, Array] = {}

    def __call__(self, name: str, layer: int, value: Array) -> Array:
        if name in self._wanted:
            self._seen[name] = value
        elif name == "heads":
            return self._record(layer, value)
        elif name == "halfway" and layer == self._config.layers - 1:
            return value[-1:]  # Tokens mix no more, and only the last one predicts.
        return value

    def _record(self, layer: int, heads: Array) -> Array:
        if self._cancelled():
            raise Cancelled
        require_finite(heads, f"layer {layer}")
        config, seen = self._config, self._seen
        k, v = (nn.repeat_heads(seen[name], config.group) for name in "kv")
        self.layers.append(
            LayerHeads(seen["q"], k, v, self._allowed, config.scale(layer), seen.get("weights"))
        )
        if not self._predict and layer == config.layers - 1:
            raise AllRecorded
        return silenced(heads, layer, self._off)


def switching_off(off: Collection[Head]) -> Tap:
    """The tap under which these heads give zeros."""
    return lambda name, layer, value: silenced(value, layer, off) if name == "heads" else value


def silenced(outputs: Array, layer: int, off: Collection[Head]) -> Array:
    """(..., H, T, d_h), with zeros for this layer's heads that are off."""
    if heads := [head for off_layer, head in off if off_layer == layer]:
        outputs = outputs.copy()
        outputs[..., heads, :, :] = 0
    return outputs


def require_finite(values: Array, where: str) -> None:
    if not np.isfinite(values).all():
        raise InputError(f"The numbers are not finite in {where}: the model's weights are damaged.")
