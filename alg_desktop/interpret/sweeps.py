"""Who is needed: each head in turn switched off, or patched in from a run on another text.

A changed head cannot affect earlier layers, nor, under a causal mask, the tokens before the texts
first differ. So each run starts from the kept stream, and a layer's heads go through as one batch.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from alg_desktop import nn
from alg_desktop.errors import Cancelled, InputError
from alg_desktop.interpret.target import Target, spelt
from alg_desktop.interpret.trace import ModelTrace
from alg_desktop.nn import Array
from alg_desktop.pretrained.model import Model
from alg_desktop.pretrained.recorder import require_finite, silenced
from alg_desktop.pretrained.threaded_ops import THREADED
from alg_desktop.transformer.forward import Steps
from alg_desktop.transformer.generation import never, shared_length

_ROWS_AT_ONCE = 1024  # heads in a batch, times tokens


@dataclass(frozen=True, eq=False)
class Sweep:
    """What becomes of the target as each head is changed. NaN marks a head not yet tried."""

    target: Target
    logit: float  # with nothing changed; when patching, on the second text
    chance: float  # the target token's probability, likewise
    logits: Array  # (L, H)
    chances: Array  # (L, H)

    @property
    def unchanged(self) -> float:
        """The lead over a rival, or else the probability, since a lone logit says little."""
        return self.chance if self.target.versus is None else self.logit

    def figure_in(self, trace: ModelTrace) -> float:
        """That same figure in another run, such as the one that heads are patched in from."""
        if self.target.versus is None:
            return float(trace.probabilities[self.target.token])
        return float(self.target.logit(trace.logits))

    @property
    def effects(self) -> Array:
        """(L, H): how far each head moves the figure."""
        return (self.chances if self.target.versus is None else self.logits) - self.unchanged

    @property
    def done(self) -> int:
        return int(np.isfinite(self.logits).sum())

    @property
    def finished(self) -> bool:
        return self.done == self.logits.size


def switch_off_each(
    trace: ModelTrace, target: Target, cancelled: Callable[[], bool] = never
) -> Iterator[Sweep]:
    """Each head's output replaced by zeros at every position. Yields as it goes."""
    zeros = np.broadcast_to(np.float32(0), trace.head_outputs.shape)
    return _sweep(trace, zeros, 0, target, cancelled)


def patch_each(
    trace: ModelTrace, against: ModelTrace, target: Target, cancelled: Callable[[], bool] = never
) -> Iterator[Sweep]:
    """The run on `against`, with each head's output taken from `trace`. Yields as it goes."""
    ids, other = trace.run.ids, against.run.ids
    require_pair(trace.model, ids, other)
    alike = trace.model.config.causal and trace.run.off == against.run.off
    start = shared_length(ids, other) if alike else 0
    return _sweep(against, trace.head_outputs, start, target, cancelled)


def completed(sweeps: Iterator[Sweep]) -> Sweep:
    *_, last = sweeps
    return last


def require_pair(model: Model, ids: Sequence[int], against: Sequence[int]) -> None:
    same = shared_length(ids, against)
    if same == len(ids) == len(against):
        raise InputError("The two texts are the same, so patching changes nothing. Change a word.")
    if len(ids) != len(against):
        start = max(0, same - 1)
        raise InputError(
            "Patching swaps outputs position by position, so the texts need equally many tokens, "
            f"but they have {len(ids):,} and {len(against):,}. From token {start + 1} they read:\n"
            f"{spelt(model, list(ids[start:]))}\n{spelt(model, list(against[start:]))}"
        )


def _sweep(
    base: ModelTrace, outputs: Array, start: int, target: Target, cancelled: Callable[[], bool]
) -> Iterator[Sweep]:
    layers, heads, tokens, _ = outputs.shape
    logits, chances = np.full((2, layers, heads), np.nan)
    unchanged = float(target.logit(base.logits)), float(base.probabilities[target.token])
    batch = max(1, _ROWS_AT_ONCE // tokens)
    for layer in reversed(range(layers)):  # The last layers are the quickest.
        for first in range(0, heads, batch):
            chosen = range(first, min(first + batch, heads))
            scores = _rerun(base, layer, chosen, outputs[layer], start, cancelled)
            logits[layer, chosen] = target.logit(scores)
            chances[layer, chosen] = nn.softmax(scores)[:, target.token]
            yield Sweep(target, *unchanged, logits.copy(), chances.copy())


@np.errstate(all="ignore")
def _rerun(
    base: ModelTrace,
    changed_layer: int,
    heads: range,
    outputs: Array,
    start: int,
    cancelled: Callable[[], bool],
) -> Array:
    """(len(heads), V): the last token's logits, with each of these heads giving `outputs`."""
    config = base.model.config

    def tap(name: str, layer: int, value: Array) -> Array:
        if name in ("k", "v") and start:
            earlier = getattr(base.run.layers[layer], name)[:: config.group, :start]
            earlier = np.broadcast_to(earlier, (len(value), *earlier.shape))
            return np.concatenate([earlier, value], axis=-2)
        if name in ("q", "halfway") and layer == config.layers - 1:
            return value[..., -1:, :]  # Only the last token predicts.
        if name == "heads":
            value = silenced(value, layer, base.run.off)
            if layer == changed_layer:
                value = value.repeat(len(heads), axis=0)  # One run becomes a batch here.
                value[range(len(heads)), heads] = outputs[heads, -value.shape[-2] :]
        return value

    steps = Steps(config, base.model.held, THREADED, tap, start)
    x = base.streams[changed_layer, None, start:]
    for layer in range(changed_layer, config.layers):
        if cancelled():
            raise Cancelled
        x = steps.block(x, layer)
    scores = steps.unembed(x[:, -1])
    require_finite(scores, "the next token's scores")
    return scores
