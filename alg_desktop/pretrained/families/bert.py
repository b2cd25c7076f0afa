"""BERT: learned positions and segments, no mask, and a norm after each half of a block."""

from typing import Any

from alg_desktop.pretrained.checked_keys import COUNT, FLAG, POSITIVE, checked, one_of, optional
from alg_desktop.pretrained.families.description import Description, activation, head_width
from alg_desktop.transformer.config import Config


def _read_config(data: dict[str, Any]) -> Config:
    checked(data, position_embedding_type=optional(one_of("absolute", None), "absolute"))
    given = checked(
        data,
        layers=("num_hidden_layers", COUNT),
        heads=("num_attention_heads", COUNT),
        d=("hidden_size", COUNT),
        d_ff=("intermediate_size", COUNT),
        vocabulary=("vocab_size", COUNT),
        context=("max_position_embeddings", optional(COUNT, 512)),
        segments=("type_vocab_size", optional(COUNT, 2)),
        epsilon=("layer_norm_eps", optional(POSITIVE, 1e-12)),
        activation=("hidden_act", activation("gelu")),
    )
    masking = checked(data, is_decoder=optional(FLAG, False), is_causal=optional(FLAG, True))
    given["causal"] = masking["is_decoder"] and masking["is_causal"]
    heads, d_h = given["heads"], head_width(given["d"], given["heads"])
    return Config(**given, family="bert", kv_heads=heads, d_h=d_h, norm_first=False, predicts=False)


DESCRIPTION = Description(
    title="BERT",
    model_types=("bert",),
    read_config=_read_config,
    tensors={
        "tokens": ("embeddings.word_embeddings",),
        "positions": ("embeddings.position_embeddings",),
        "segments": ("embeddings.token_type_embeddings",),
        "embedding_norm": ("embeddings.LayerNorm",),
        "qkv": (
            "encoder.layer.{}.attention.self.query",
            "encoder.layer.{}.attention.self.key",
            "encoder.layer.{}.attention.self.value",
        ),
        "attention_output": ("encoder.layer.{}.attention.output.dense",),
        "attention_norm": ("encoder.layer.{}.attention.output.LayerNorm",),
        "up": ("encoder.layer.{}.intermediate.dense",),
        "down": ("encoder.layer.{}.output.dense",),
        "feed_forward_norm": ("encoder.layer.{}.output.LayerNorm",),
    },
    outputs_first=True,
)
