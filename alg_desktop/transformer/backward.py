"""The backward pass: the steps of `forward.py` in reverse, for the GPT-2 and Llama forms.

It reads the values that `forward` left on a `Tape`.
"""

from dataclasses import dataclass, field

import numpy as np

from alg_desktop import nn
from alg_desktop.nn import Array, Ids
from alg_desktop.transformer.config import Config
from alg_desktop.transformer.hooks import Ops, Tap, Tape, untouched
from alg_desktop.transformer.weights import InMemory


def backward(
    config: Config,
    weights: InMemory,
    ids: Ids,
    tape: Tape,
    grad_logits: Array,
    ops: Ops = nn,
    tap: Tap = untouched,
) -> dict[str, Array]:
    """The gradient of each of `weights.arrays`, by the same names.

    `tap` gets each value's gradient under that value's name. Where the forward pass's tap changed
    a value, this one is that change's backward step: for dropout, the same mask again.
    """
    if not (config.norm_first and config.predicts) or config.segments:
        raise ValueError("The backward pass is for the GPT-2 and Llama forms, not BERT's.")
    steps = _Steps(config, weights.arrays, tape, ops, tap)
    streams = [tape.used["embedding", 0]]
    streams += [tape.used["stream", layer] for layer in range(config.layers)]
    grad_x = steps.unembed(streams[-1], grad_logits)
    for layer in reversed(range(config.layers)):
        grad_x = steps.block(streams[layer], grad_x, layer)
    steps.embed(ids, grad_x)
    return {name: steps.grads[name] for name in weights.arrays}


@dataclass(frozen=True)
class _Steps:
    """Each takes the gradient of its result, keeps its weights' and returns its input's."""

    config: Config
    arrays: dict[str, Array]
    tape: Tape
    ops: Ops
    tap: Tap
    grads: dict[str, Array] = field(default_factory=dict)

    def unembed(self, x: Array, grad_logits: Array) -> Array:
        name = f"{self.config.unembedding}.weight"
        grad_normed, grad_table, _ = self.ops.affine_backward(
            self.tape.used["final_norm", 0], self.arrays[name].T, self.tap("logits", 0, grad_logits)
        )
        self.grads[name] = np.ascontiguousarray(grad_table.T)
        return self.norm(x, grad_normed, "final_norm")

    def block(self, x: Array, grad: Array, layer: int) -> Array:
        """The stream feeds both the half and the sum, so its gradient comes from both."""
        halfway = self.tape.used["halfway", layer]
        for half, norm, given, result in (
            (self.feed_forward, "feed_forward_norm", halfway, "stream"),
            (self.attention, "attention_norm", x, "halfway"),
        ):
            grad_kept, grad_change = self.ops.residual_backward(self.tap(result, layer, grad))
            grad = grad_kept + self.norm(given, half(grad_change, layer), norm, layer)
        return grad

    def feed_forward(self, grad_change: Array, layer: int) -> Array:
        ops, tap, activation = self.ops, self.tap, self.config.activation
        grad_change = tap("feed_forward", layer, grad_change)
        grad_hidden = tap("hidden", layer, self.affine("hidden", "down", layer, grad_change))
        up = self.tape.used["up", layer]
        activation_backward = getattr(ops, f"{activation}_backward")
        if self.config.gated:
            grad_halves = ops.swiglu_backward(
                *np.split(up, 2, axis=-1),
                grad_hidden,
                getattr(ops, activation),
                activation_backward,
            )
            grad_up = np.concatenate(grad_halves, axis=-1)
        else:
            grad_up = activation_backward(up, grad_hidden, self.tape.made["hidden", layer])
        return self.affine("feed_forward_norm", "up", layer, tap("up", layer, grad_up))

    def attention(self, grad_change: Array, layer: int) -> Array:
        config, ops, tap, used = self.config, self.ops, self.tap, self.tape.used
        grad_change = tap("attention", layer, grad_change)
        grad_merged = self.affine("merged", "attention_output", layer, grad_change)
        grad_heads = ops.split_heads(tap("merged", layer, grad_merged), config.heads)

        k, v = (ops.repeat_heads(used[name, layer], config.group) for name in "kv")
        grad_weights, grad_v = ops.mix_values_backward(
            used["weights", layer], v, tap("heads", layer, grad_heads)
        )
        grad_q, grad_k = ops.attention_weights_backward(
            used["q", layer],
            k,
            self.tape.made["weights", layer],
            tap("weights", layer, grad_weights),
            config.scale(layer),
            ops.softmax_backward,
        )
        grad_q = tap("q", layer, grad_q)
        grad_k = tap("k", layer, ops.repeat_heads_backward(grad_k, config.group))
        grad_v = tap("v", layer, ops.repeat_heads_backward(grad_v, config.group))
        if config.positions == "rotary":
            angles = config.angles(0, grad_q.shape[-2]).astype(grad_q.dtype)
            grad_q, grad_k = (ops.rotate_backward(grad, angles) for grad in (grad_q, grad_k))

        # Writing through a view by head joins and merges the three in one copy.
        grad_qkv = np.empty((*grad_change.shape[:-1], sum(config.qkv_widths)), grad_q.dtype)
        by_head = nn.split_heads(grad_qkv, config.heads + 2 * config.kv_heads)
        np.concatenate([grad_q, grad_k, grad_v], axis=-3, out=by_head)
        return self.affine("attention_norm", "qkv", layer, grad_qkv)

    def embed(self, ids: Ids, grad_x: Array) -> None:
        grad_x = self.tap("embedding", 0, grad_x)
        self.rows("tokens", ids, grad_x)
        if self.config.positions == "learned":
            # Every sequence of the batch used the same rows.
            self.rows("positions", np.arange(ids.shape[-1]), grad_x.sum(tuple(range(ids.ndim - 1))))

    def rows(self, table: str, ids: Ids, grad_rows: Array) -> None:
        name = f"{table}.weight"
        grad = self.ops.embed_backward(self.arrays[name], ids, self.tap(table, 0, grad_rows))
        # A tied table already has a gradient from scoring the next token.
        self.grads[name] = self.grads[name] + grad if name in self.grads else grad

    def affine(self, given: str, name: str, layer: int, grad_y: Array) -> Array:
        """`given` is the name of the value that went in."""
        weight, bias = f"{layer}.{name}.weight", f"{layer}.{name}.bias"
        grads: tuple[Array, Array, Array] = self.ops.affine_backward(
            self.tape.used[given, layer], self.arrays[weight], grad_y
        )
        grad_x, self.grads[weight], self.grads[bias] = grads
        return grad_x

    def norm(self, x: Array, grad_y: Array, name: str, layer: int | None = None) -> Array:
        part, unit = name if layer is None else f"{layer}.{name}", (f"{name}.unit", layer or 0)
        gain, bias = f"{part}.weight", f"{part}.bias"
        grad_unit, self.grads[gain], self.grads[bias] = self.ops.rescale_backward(
            self.tape.used[unit], self.arrays[gain], self.tap(name, layer or 0, grad_y)
        )
        grad_x: Array = getattr(self.ops, f"{self.config.norm}_backward")(
            x, self.tap(*unit, grad_unit), self.config.epsilon, self.tape.made[unit]
        )
        return grad_x
