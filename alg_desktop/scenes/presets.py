"""Ready-made scenes, each making one point."""

from dataclasses import dataclass, replace

import numpy as np

from alg_desktop.attention.scene import Scene
from alg_desktop.nn.ops import padding_mask


@dataclass(frozen=True)
class Preset:
    title: str
    point: str
    scene: Scene
    view: str = ""  # where it shows best, if that is not where such a scene usually opens


def opening_scene() -> Scene:
    """One query and four keys: where the workbench and "attention by hand" begin."""
    return Scene(
        q=np.array([[2.0, -1]]),
        k=np.array([[1.0, 0], [0, 1], [1, 1], [-1, 1]]),
        v=np.array([[1.0, 0], [0, 2], [2, 2], [-2, 1]]),
    )


def sentence_scene() -> Scene:
    """Four tokens of width three, so that T x T and d x d cannot be confused."""
    return Scene(
        tokens=("the", "cat", "sat", "down"),
        x=np.array([[1.0, 0, 0], [0, 2, 0], [0, 1, 2], [1, 1, 0]]),
        w_q=np.array([[1, 0.5], [0, 1], [1, -0.5]]),
        w_k=np.array([[0, -1], [1, 0], [-0.5, 1]]),
        w_v=np.array([[1.0, 0], [0, 1], [1, -1]]),
    )


def two_heads_scene() -> Scene:
    """The sentence scene is its first head."""
    first = sentence_scene()
    return replace(
        first,
        heads=2,
        w_q=np.hstack([first.inputs["w_q"], [[0, 1], [1, -0.5], [-0.5, 1]]]),
        w_k=np.hstack([first.inputs["w_k"], [[2, 0], [-0.5, 0], [0, 1]]]),
        w_v=np.hstack([first.inputs["w_v"], [[-1, 1], [0.5, 0], [0, 1]]]),
        w_o=np.array([[1, 0, 0], [0, 0.5, 0], [0, -1, 0.5], [0.5, 0, -1]]),
        residual=True,
    )


def presets() -> list[Preset]:
    return [*_one_query_presets(), *_sequence_presets()]


def _one_query_presets() -> list[Preset]:
    start = opening_scene()
    long_key = np.array([[1, -0.5], [0, 1], [3, 2], [-1, 1]])
    return [
        Preset(
            "One query, four keys",
            "The key with the largest dot product gets the most weight, but never all of it.",
            start,
        ),
        Preset(
            "A tie",
            "Keys 1 and 3 differ only in a direction that the query ignores, so they tie.",
            replace(start, q=np.array([[1.0, 0]])),
        ),
        Preset(
            "Length beats direction",
            "Key 1 points exactly along the query, yet the longer key 3 wins.",
            replace(start, k=long_key),
        ),
        Preset(
            "A zero query averages",
            "Every score is 0, so the weights are equal and the output is the values' mean.",
            replace(start, q=np.zeros((1, 2))),
        ),
        Preset(
            "A long query picks one",
            "The same direction at five times the length: softmax all but picks one value.",
            replace(start, q=np.array([[10.0, -5]])),
        ),
        Preset(
            "Masking the winner",
            "Key 1 is masked, and the others share its weight in their old proportions.",
            replace(start, mask=np.array([[False, True, True, True]])),
        ),
    ]


def _sequence_presets() -> list[Preset]:
    start = sentence_scene()
    x = start.inputs["x"]
    repeated = replace(start, tokens=("the", "cat", "saw", "the"), x=x[[0, 1, 2, 0]])
    padded = np.vstack([x[:3], np.zeros((2, 3))])
    return [
        Preset(
            "Four tokens",
            "Every token asks and every token answers, so the weights are T × T whatever d is.",
            start,
        ),
        Preset(
            "No looking ahead",
            "With a causal mask the first token sees only itself, and each row still sums to 1.",
            replace(start, causal=True),
        ),
        Preset(
            "Padding",
            "The two filler tokens are masked as keys, so no real token takes anything from them.",
            replace(
                start,
                tokens=("the", "cat", "sat", "pad", "pad"),
                x=padded,
                mask=padding_mask(5, 5, 3),
            ),
        ),
        Preset(
            "Blind to order",
            "Both copies of “the” get the same output: nothing tells attention where a token is.",
            repeated,
        ),
        Preset(
            "Positions tell them apart",
            "With positions added to X, the two copies of “the” get different outputs.",
            replace(repeated, positions="sinusoidal"),
        ),
        Preset(
            "Rotary: look one back",
            "All tokens are alike, so only distance matters: each prefers the one before it.",
            Scene(
                tokens=("la",) * 5,
                x=np.ones((5, 1)),
                w_q=np.array([[1.6, -2.5]]),  # one radian behind the key
                w_k=np.array([[3.0, 0]]),
                w_v=np.array([[1.0, -1]]),
                positions="rotary",
                causal=True,
            ),
        ),
        Preset(
            "Cross-attention",
            "Two queries read three keys from another sequence, so the weights are not square.",
            Scene(
                tokens=("le", "chat", "dort"),
                q=np.array([[2.0, 0], [0, 2]]),
                k=np.array([[-1.0, -1], [2, 0], [0, 2]]),
                v=np.eye(3),
            ),
        ),
        Preset(
            "Two heads",
            "The same tokens, read in two ways at once. W_O then mixes what the heads found.",
            two_heads_scene(),
        ),
        Preset(
            "Saturated softmax",
            "At this scale each query picks one key. Q and K get almost no gradient; V still does.",
            replace(start, scale=12.0),
            "backward",
        ),
    ]
