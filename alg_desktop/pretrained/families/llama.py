"""Llama, Mistral and Qwen2: rotary positions, shared keys, RMS norms and a gated feed-forward."""

from typing import Any

from alg_desktop.errors import InputError
from alg_desktop.pretrained.checked_keys import (
    COUNT,
    FLAG,
    POSITIVE,
    TABLE,
    checked,
    one_of,
    optional,
)
from alg_desktop.pretrained.families.description import Description, activation, head_width
from alg_desktop.transformer.config import LLAMA_FORM, Config, Rotary

# What transformers takes for a key that the file leaves out.
_DEFAULTS: dict[str, dict[str, int]] = {
    "llama": {"max_position_embeddings": 2048},
    "mistral": {
        "max_position_embeddings": 131_072,
        "num_key_value_heads": 8,
        "sliding_window": 4096,
    },
    "qwen2": {"max_position_embeddings": 32_768, "num_key_value_heads": 32, "sliding_window": 4096},
}


def _read_config(data: dict[str, Any]) -> Config:
    kind = data["model_type"]
    given = checked(
        _DEFAULTS[kind] | data,
        layers=("num_hidden_layers", COUNT),
        heads=("num_attention_heads", COUNT),
        kv_heads=("num_key_value_heads", optional(COUNT, None)),
        d=("hidden_size", COUNT),
        d_h=("head_dim", optional(COUNT, None)),
        d_ff=("intermediate_size", COUNT),
        vocabulary=("vocab_size", COUNT),
        context=("max_position_embeddings", COUNT),
        epsilon=("rms_norm_eps", optional(POSITIVE, 1e-6)),
        activation=("hidden_act", activation("silu")),
        causal=("is_causal", optional(FLAG, True)),
        tied=("tie_word_embeddings", optional(FLAG, False)),
    )
    given["biases"] = _biases(kind, data)
    (is_sliding,) = checked(data, use_sliding_window=optional(FLAG, None)).values()
    # Mistral's window is on whatever use_sliding_window says, and Llama has none.
    if kind == "mistral" or (kind == "qwen2" and is_sliding):
        (window,) = checked(_DEFAULTS[kind] | data, sliding_window=optional(COUNT, None)).values()
        if window:  # Up to here it hides nothing.
            given["context"] = min(given["context"], window)
    given["kv_heads"] = given["kv_heads"] or given["heads"]
    given["d_h"] = given["d_h"] or head_width(given["d"], given["heads"])
    return Config(**LLAMA_FORM | given, rotary=_rotary(data))


def _biases(kind: str, data: dict[str, Any]) -> frozenset[str]:
    """Only Llama heeds the flags: Mistral has no biases, and Qwen2 always has these."""
    given = checked(data, attention_bias=optional(FLAG, False), mlp_bias=optional(FLAG, False))
    if kind != "llama":
        return frozenset({"qkv"} if kind == "qwen2" else ())
    attention = ("qkv", "attention_output") if given["attention_bias"] else ()
    return frozenset(attention + (("up", "down") if given["mlp_bias"] else ()))


def _rotary(data: dict[str, Any]) -> Rotary:
    nested = optional(TABLE, None)
    newer, older = checked(data, rope_parameters=nested, rope_scaling=nested).values()
    if not (newer and older):
        return _rotary_from(data, newer or older or {})
    if (rotary := _rotary_from(data, older)) != _rotary_from(data, newer):
        raise InputError(
            "config.json has both rope_parameters and rope_scaling, and they disagree. "
            "Keep the one that the model was trained with."
        )
    return rotary


def _rotary_from(data: dict[str, Any], nested: dict[str, Any]) -> Rotary:
    if any(isinstance(each, dict) for each in nested.values()):
        raise InputError("config.json has rotary settings for each kind of layer; the app has one.")
    rope = data | {"rope_type": nested.get("type", "default")} | nested
    if rope.get("rope_interleaved") or rope.get("partial_rotary_factor") not in (None, 1):
        raise InputError("This model's rotary positions are not in the plain rotate-half form.")
    kind, base = checked(
        rope,
        rope_type=one_of("default", "dynamic", "linear", "llama3"),
        rope_theta=optional(POSITIVE, 10_000.0),
    ).values()
    if kind == "linear":
        return Rotary(base=base, slowdown=checked(nested, factor=POSITIVE)["factor"])
    if kind == "llama3":
        # For this one key, transformers prefers the outer value to the nested one.
        outer = {key: data[key] for key in data.keys() & {"original_max_position_embeddings"}}
        slowdown, low, high, trained = checked(
            nested | outer,
            factor=POSITIVE,
            low_freq_factor=POSITIVE,
            high_freq_factor=POSITIVE,
            original_max_position_embeddings=COUNT,
        ).values()
        if high < low:
            raise InputError("config.json gives a high_freq_factor below its low_freq_factor.")
        return Rotary(base=base, slowdown=slowdown, turns=(low, high), trained_context=trained)
    return Rotary(base=base)  # Dynamic scaling starts only beyond the context.


DESCRIPTION = Description(
    title="Llama-style",
    model_types=tuple(_DEFAULTS),
    read_config=_read_config,
    tensors={
        "tokens": ("embed_tokens",),
        "attention_norm": ("layers.{}.input_layernorm",),
        "qkv": (
            "layers.{}.self_attn.q_proj",
            "layers.{}.self_attn.k_proj",
            "layers.{}.self_attn.v_proj",
        ),
        "attention_output": ("layers.{}.self_attn.o_proj",),
        "feed_forward_norm": ("layers.{}.post_attention_layernorm",),
        "up": ("layers.{}.mlp.gate_proj", "layers.{}.mlp.up_proj"),
        "down": ("layers.{}.mlp.down_proj",),
        "final_norm": ("norm",),
        "unembedding": ("lm_head",),
    },
    outputs_first=True,
)
