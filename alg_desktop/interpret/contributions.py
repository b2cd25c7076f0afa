"""Who wrote a logit. The stream is a sum, so each part's share of a dot product can be read off."""

from dataclasses import dataclass

import numpy as np

from alg_desktop import nn
from alg_desktop.interpret.target import Target
from alg_desktop.interpret.trace import ModelTrace
from alg_desktop.nn import Array


@dataclass(frozen=True)
class Part:
    name: str
    amount: float
    layer: int | None = None
    head: int | None = None


@dataclass(frozen=True, eq=False)
class Contributions:
    logit: float  # from the pass itself; the rest add up to it
    embedding: float  # with any learned position
    heads: Array  # (L, H)
    feed_forward: Array  # (L,), each with its own bias
    biases: float  # of the attention layers' output projections and of the final norm

    def ranked(self) -> list[Part]:
        """Every part, the largest for or against first."""
        parts = [Part("the embedding", self.embedding), Part("the biases", self.biases)]
        for layer, amounts in enumerate(self.heads.tolist()):
            for head, amount in enumerate(amounts):
                parts.append(Part(f"layer {layer}, head {head}", amount, layer, head))
            amount = float(self.feed_forward[layer])
            parts.append(Part(f"layer {layer}, feed-forward", amount, layer))
        return sorted(parts, key=lambda part: -abs(part.amount))


def contributions(trace: ModelTrace, target: Target) -> Contributions:
    config, weights = trace.model.config, trace.model.held

    def row(token: int) -> Array:
        return weights.rows(config.unembedding, np.array([token]), nn).ravel().astype(float)

    def share_of_bias(name: str, along: Array) -> float:
        bias = weights.vector(f"{name}.bias")
        return 0.0 if bias is None else float(bias @ along)

    unembedding = row(target.token) - (0 if target.versus is None else row(target.versus))
    # With its divisor fixed at the real one, the final norm is linear. It is then folded into one
    # direction, and a part's contribution is its dot product with that.
    gain, final = weights.vector("final_norm.weight"), trace.streams[-1, -1].astype(float)
    assert gain is not None
    direction = unembedding * gain
    if config.norm == "layer_norm":
        direction, final = nn.centre(direction), nn.centre(final)
    direction = direction / nn.root_mean_square(final, config.epsilon)
    projections = (f"{layer}.attention_output" for layer in range(config.layers))
    return Contributions(
        logit=float(target.logit(trace.logits)),
        embedding=float(trace.streams[0, -1] @ direction),
        heads=trace.head_writes @ direction,
        feed_forward=trace.feed_forward @ direction,
        biases=share_of_bias("final_norm", unembedding)
        + sum(share_of_bias(name, direction) for name in projections),
    )
