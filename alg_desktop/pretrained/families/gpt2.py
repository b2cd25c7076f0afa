"""GPT-2: learned positions, a causal mask, and a norm before each half of a block."""

from typing import Any

from alg_desktop.pretrained.checked_keys import COUNT, FLAG, POSITIVE, checked, optional
from alg_desktop.pretrained.families.description import Description, activation, head_width
from alg_desktop.transformer.config import Config

_OTHER_NAMES = {
    "hidden_size": "n_embd",
    "max_position_embeddings": "n_positions",
    "num_attention_heads": "n_head",
    "num_hidden_layers": "n_layer",
}


def _read_config(data: dict[str, Any]) -> Config:
    # Where a file has both names, transformers goes by the longer.
    renamed = {short: data[long] for long, short in _OTHER_NAMES.items() if long in data}
    given = checked(
        data | renamed,
        layers=("n_layer", COUNT),
        heads=("n_head", COUNT),
        d=("n_embd", COUNT),
        d_ff=("n_inner", optional(COUNT, None)),
        vocabulary=("vocab_size", COUNT),
        context=("n_positions", optional(COUNT, 1024)),
        epsilon=("layer_norm_epsilon", optional(POSITIVE, 1e-5)),
        activation=("activation_function", activation("gelu_new")),
        causal=("is_causal", optional(FLAG, True)),
        tied=("tie_word_embeddings", optional(FLAG, True)),
        scaled=("scale_attn_weights", optional(FLAG, True)),
        scaled_by_depth=("scale_attn_by_inverse_layer_idx", optional(FLAG, False)),
    )
    given["d_ff"] = given["d_ff"] or 4 * given["d"]
    return Config(**given, kv_heads=given["heads"], d_h=head_width(given["d"], given["heads"]))


DESCRIPTION = Description(
    title="GPT-2",
    model_types=("gpt2",),
    read_config=_read_config,
    tensors={
        "tokens": ("wte",),
        "positions": ("wpe",),
        "attention_norm": ("h.{}.ln_1",),
        "qkv": ("h.{}.attn.c_attn",),
        "attention_output": ("h.{}.attn.c_proj",),
        "feed_forward_norm": ("h.{}.ln_2",),
        "up": ("h.{}.mlp.c_fc",),
        "down": ("h.{}.mlp.c_proj",),
        "final_norm": ("ln_f",),
        "unembedding": ("lm_head",),
    },
    outputs_first=False,
)
