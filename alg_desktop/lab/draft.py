"""A text that a model is writing, and its reading of it."""

import threading
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace

import numpy as np

from alg_desktop import nn
from alg_desktop.nn.ops import Array
from alg_desktop.pretrained.model import Model
from alg_desktop.pretrained.recorder import Head

_LONGEST_CHARACTER = 4  # bytes, and so tokens


@dataclass(frozen=True, eq=False)
class Draft:
    ids: tuple[int, ...]
    typed: int  # how many of them are the beginning
    surprises: Array  # (T,), in nats

    def with_token(self, place: int, token: int, logits: Array) -> "Draft":
        """The text up to `place`, and then this token, which had these logits."""
        surprises = np.append(self.surprises[:place], -nn.log_softmax(logits)[token])
        return replace(self, ids=(*self.ids[:place], token), surprises=surprises)


class Reader:
    """One key-value cache, which overtaken work may still be using when new work starts."""

    def __init__(self, model: Model, off: Collection[Head]) -> None:
        self._writer, self._turn = model.writer(off), threading.Lock()

    def draft(self, ids: tuple[int, ...], typed: int, cancelled: Callable[[], bool]) -> Draft:
        with self._turn:
            return Draft(ids, typed, self._writer.surprise(ids, cancelled))

    def logits(self, ids: tuple[int, ...], cancelled: Callable[[], bool]) -> Array:
        with self._turn:
            return self._writer.logits(ids, cancelled)


def as_read(model: Model, ids: tuple[int, ...]) -> list[str]:
    """Each token's text. A character that is cut into bytes shows whole, on its last token."""
    texts, start = [model.tokenizer.piece(each) for each in ids], 0
    for end, text in enumerate(list(texts), 1):
        if "\\x" not in text and not text.startswith("<0x"):
            start = end
        elif "\ufffd" not in (whole := model.tokenizer.decode(list(ids[start:end]))):
            texts[start:end], start = [*[""] * (end - start - 1), whole], end
        elif end - start >= 2 * _LONGEST_CHARACTER:
            start = end
    return texts
