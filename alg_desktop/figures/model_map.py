"""The parts of a whole model, and what its one picture shows of them."""

from dataclasses import dataclass
from typing import NamedTuple

from alg_desktop.nn.ops import Array
from alg_desktop.pretrained.thumbnails import Levels


class ModelPart(NamedTuple):
    title: str
    job: str
    lessons: tuple[str, ...]  # concept ids; the first that a course has is the one to link to


# In the order of the computation. The first lesson shows every job, so none assumes a later word.
PARTS = {
    "model": ModelPart(
        "The model",
        "The model turns a text into a probability for each token that could come next.",
        ("whole-gpt", "next-token"),
    ),
    "tokens": ModelPart(
        "Tokens",
        "The text is cut into tokens: words, or pieces of words, from a fixed list.",
        ("tokenisation", "embeddings"),
    ),
    "embedding": ModelPart(
        "Embedding",
        "Each token is swapped for its own row of numbers, from a table that training filled in.",
        ("embeddings",),
    ),
    "positions": ModelPart(
        "Positions",
        "Positions tell the model which token came first, which second, and so on.",
        ("positional-encoding",),
    ),
    "stream": ModelPart(
        "Residual stream",
        "Each token's row runs down through the model. Every part reads it, and adds a change.",
        ("residual-stream", "output-projection"),
    ),
    "block": ModelPart(
        "Block",
        "A block is attention and then a feed-forward layer. Each layer of the model is one block.",
        ("transformer-block",),
    ),
    "norm": ModelPart(
        "Norm",
        "A norm brings a row to a standard size before the next part reads it.",
        ("layer-norm",),
    ),
    "attention": ModelPart(
        "Attention",
        "Attention lets a token fetch from other tokens. It takes several looks, called heads.",
        ("self-attention",),
    ),
    "projections": ModelPart(
        "Q, K, V",
        "Each row is turned into a query to ask with, a key to be found by, and a value to give.",
        ("learned-projections",),
    ),
    "match": ModelPart(
        "Match",
        "Each token gets a score for how well it fits what another is looking for.",
        ("scaling",),
    ),
    "mask": ModelPart("Mask", "The mask hides the tokens that come later.", ("causal-mask",)),
    "weights": ModelPart(
        "Softmax", "Softmax turns the matches into weights that add up to 1.", ("softmax",)
    ),
    "mix": ModelPart(
        "Mix",
        "What the tokens have to give is mixed by weight, so the best match counts most.",
        ("attention-pooling",),
    ),
    "join": ModelPart(
        "Join heads",
        "Each look, or head, gives a mix. They are joined, and make one change to the row.",
        ("output-projection",),
    ),
    "feed-forward": ModelPart(
        "Feed-forward",
        "The feed-forward layer reworks each token's row on its own, looking at no other token.",
        ("feed-forward",),
    ),
    "scores": ModelPart(
        "Scores",
        "The last token's row gives a score, called a logit, to every token that could come next.",
        ("next-token",),
    ),
    "probabilities": ModelPart(
        "Probabilities",
        "Softmax turns the scores into probabilities that add up to 1.",
        ("softmax",),
    ),
    "sampling": ModelPart(
        "Next token",
        "One token is drawn by those probabilities and joins the text. Then it all runs again.",
        ("sampling", "temperature"),
    ),
    "loss": ModelPart(
        "Loss",
        "In training, the loss says how little probability went to the token that really came.",
        ("language-loss", "cross-entropy"),
    ),
    "backward": ModelPart(
        "Gradients",
        "The backward pass finds how each of the model's numbers would change the loss.",
        ("backpropagation", "chain-rule"),
    ),
    "update": ModelPart(
        "Update",
        "Each of the model's numbers takes a small step that lowers the loss.",
        ("adam", "gradient-descent"),
    ),
}
IN_ATTENTION = ("projections", "match", "mask", "weights", "mix", "join")


class Guess(NamedTuple):
    token: int
    label: str
    chance: float


@dataclass(frozen=True, eq=False)
class ModelNumbers:
    """One real prediction, with one block open. What has no T axis is the last token's."""

    labels: tuple[str, ...]  # (T,)
    embeddings: Array  # (T, d)
    layer_guesses: tuple[Guess, ...]  # (L,): the best guess after each layer
    layer_chances: Array  # (L,): the target's probability after each layer
    layer: int
    head: int
    stream: Array  # (3, d): entering the block, after attention, and leaving
    maps: Levels  # (H, n, n)
    off: frozenset[int]  # this layer's heads that are switched off
    looks: Array  # (T,): the chosen head's weights
    hidden: Array  # (d_ff,)
    guesses: tuple[Guess, ...]
    target: int
    vocabulary: int


@dataclass(frozen=True)
class ModelMap:
    """A schematic, or with `numbers` a real model at work."""

    lit: str = ""
    marked: frozenset[str] = frozenset()  # the parts that run the learner's own code
    numbers: ModelNumbers | None = None
    name: str = "part"  # in a lesson's figure, the input that a click changes

    def __post_init__(self) -> None:
        if unknown := {self.lit, *self.marked} - {"", *PARTS}:
            raise ValueError(f"The model has no part called {', '.join(sorted(unknown))}.")
