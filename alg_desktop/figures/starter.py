"""The starter model, as the figures that run it see it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import product
from typing import TYPE_CHECKING

import numpy as np

from alg_desktop import nn
from alg_desktop.figures.parts import Tokens
from alg_desktop.nn import Array
from alg_desktop.transformer.generation import window_start

if TYPE_CHECKING:
    from alg_desktop.interpret.trace import ModelTrace
    from alg_desktop.pretrained.model import Model
    from alg_desktop.pretrained.recorder import Head

STORY = "Mia and Tom went to the park. Tom found a kite."
# A model cannot guess from nothing. This is what it read before each story in training.
_NEW_STORY = "\n"


def starter() -> "Model":
    """Opened on first use, so that a figure with no model does not load a tokenizer."""
    from alg_desktop.pretrained.model import starter_model

    return starter_model()


@dataclass(frozen=True, eq=False)
class ReadText:
    """One text, read by the starter model."""

    ids: tuple[int, ...]  # those that fit the context
    unseen: int  # how many of the first tokens do not
    attention: bool

    @cached_property
    def trace(self) -> "ModelTrace":
        return self.trace_to(len(self.ids))

    def trace_to(self, count: int) -> "ModelTrace":
        from alg_desktop.interpret.trace import trace

        return trace(starter(), self.ids[:count], self._off)

    @cached_property
    def surprise(self) -> Array:
        """(T,) nats, with NaN for the first token."""
        return starter().writer(self._off).surprise(self.ids)

    @cached_property
    def look(self) -> Array:
        """(T,): the last token's weights, in the head that gives most to one token."""
        if not self.attention:
            return np.zeros(len(self.ids))
        looks = self.trace.looks.reshape(-1, len(self.ids))
        weights: Array = looks[looks.max(axis=1).argmax()]
        return weights

    @property
    def caution(self) -> str:
        """Sentences on whatever will make the model do badly here, each after a space."""
        said = ""
        if self.unseen:
            said = f" It can read only {starter().config.context} tokens, so it missed the start."
        words = re.findall(r"[^\W\d_]+", starter().tokenizer.decode(list(self.ids)))
        whole = {starter().tokenizer.piece(token).strip() for token in self.ids}
        if strange := [word for word in words if word not in whole]:
            said += f" It has no token for “{strange[-1][:24]}”, so it had to read that in pieces."
        return said

    def tokens(self, name: str, title: str, values: Array, column: str, limit: float = 1) -> Tokens:
        pieces = [starter().tokenizer.piece(token) for token in self.ids]
        return Tokens(name, title, pieces, values, column, limit)

    @property
    def _off(self) -> "list[Head]":
        config = starter().config
        return [] if self.attention else list(product(range(config.layers), range(config.heads)))


@lru_cache(maxsize=16)
def read(text: str, attention: bool = True) -> ReadText:
    """A token carries the space before it, so a space at the end is waiting for its word."""
    ids = starter().encode(text.rstrip() or _NEW_STORY)
    start = window_start(starter().config, ids)
    return ReadText(tuple(ids[start:]), start, attention)


def word(token: int) -> str:
    """A token as a newcomer would write it."""
    piece = starter().tokenizer.piece(token)
    return "(the end)" if piece == _NEW_STORY else piece.strip() or starter().label(token)


def candidates(tokens: Iterable[int]) -> list[str]:
    """Their words. Where two read alike, the one with no space before it says so."""
    pairs = [(word(token), starter().tokenizer.piece(token)) for token in tokens]
    words = [each for each, _ in pairs]
    return [f"{w} (no space)" if w == piece and words.count(w) > 1 else w for w, piece in pairs]


def ends_story(token: int) -> bool:
    return token == starter().config.line_break


def continued(text: str, token: int) -> str:
    """The text with one more token. After the end of a story, a new one starts."""
    return "" if ends_story(token) else text.rstrip() + starter().tokenizer.decode([token])


def probabilities_of(logits: Array) -> Array:
    """In double precision, so that a near certainty is not rounded to 1."""
    return nn.softmax(logits.astype(float))
