"""A trained model's tokens: single characters, or byte pairs. Each is also a tokenizer.json."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from alg_desktop.nn import Ids
from alg_desktop.pretrained.unseen import unseen_characters
from alg_desktop.pretrained.vocabularies import BYTE_OF
from alg_desktop.training.byte_pairs import LearnMerges, Pair, learn_merges
from alg_desktop.training.recipe import BYTES

Description: TypeAlias = dict[str, Any]  # the contents of a tokenizer.json

# No token crosses from one word to the next. The classes are spelled out, because Python and the
# tokenizers library disagree about \w and \s. Each digit stands alone, which makes sums learnable.
_MARKS = (
    "!-/:-@\\[-`{-~\u00a1-\u00bf\u2010-\u205e\u3001-\u3004\u3008-\u3020\uff01-\uff0f\uff1a-\uff1f"
)
_LETTER = f"[^ \t\n0-9{_MARKS}]"
WORD = re.compile(
    f" ?{_LETTER}{{1,24}}| ?[0-9]| ?[{_MARKS}]{{1,8}}|[ \t]{{1,16}}(?![^ \t\n])|\n{{1,4}}|[ \t]"
)
# Merges are learned from the commonest words. Without spaces, nearly every word is a new one.
_MOST_WORD_BYTES = 400_000
_LETTER_OF = {byte: letter for letter, byte in BYTE_OF.items()}


def code_points(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")


def id_type(size: int) -> np.dtype[Any]:
    """The narrowest that holds every id, since the ids are most of a large text's memory."""
    return np.min_scalar_type(size - 1)


class Characters:
    def __init__(self, alphabet: str) -> None:
        self._alphabet, self.size = alphabet, len(alphabet)
        codes = code_points(alphabet)
        self._id_of = np.full(int(codes.max()) + 2, -1, np.int32)
        self._id_of[codes] = np.arange(len(codes))

    def encode(self, text: str) -> Ids:
        ids = self._id_of.take(code_points(text), mode="clip")
        if (ids < 0).any():
            raise unseen_characters(each for each in text if each not in self._alphabet)
        return ids

    def decode(self, ids: Iterable[int]) -> str:
        return "".join(self._alphabet[each] for each in ids)

    def description(self) -> Description:
        # The unknown token is left out of the vocabulary on purpose. Every reader then stops at a
        # character that the model never saw, and none drops it.
        vocabulary = {character: index for index, character in enumerate(self._alphabet)}
        model = {"type": "WordLevel", "vocab": vocabulary, "unk_token": "<unseen>"}
        return _described(model, _split("[\\s\\S]"), {"type": "Fuse"})


class BytePairs:
    """Every byte is a token, so any text can be written in these."""

    def __init__(self, merges: list[Pair]) -> None:
        import tokenizers  # A run on characters starts sooner without it.

        self._merges = merges
        single = (bytes([byte]) for byte in range(BYTES))
        self._pieces = list(dict.fromkeys([*single, *map(b"".join, merges)]))
        self.size = len(self._pieces)
        # Training uses the very tokenizer that is saved, so the two cannot differ.
        self._compiled = tokenizers.Tokenizer.from_str(json.dumps(self.description())).compile()

    @classmethod
    def learned_from(
        cls, pieces: Iterable[str], size: int, learn: LearnMerges = learn_merges
    ) -> "BytePairs":
        counts: Counter[str] = Counter()
        for piece in pieces:
            counts.update(WORD.findall(piece))
        commonest, room = {}, _MOST_WORD_BYTES
        for word, count in counts.most_common():
            if (room := room - len(word.encode())) < 0:
                break
            commonest[word] = count
        return cls(learn(commonest, size - BYTES))

    def encode(self, text: str) -> Ids:
        return np.array(self._compiled.encode(text).ids, np.int32)

    def decode(self, ids: Iterable[int]) -> str:
        return b"".join(self._pieces[each] for each in ids).decode(errors="replace")

    def description(self) -> Description:
        def written(piece: bytes) -> str:
            return "".join(_LETTER_OF[byte] for byte in piece)

        model = {
            "type": "BPE",
            "vocab": {written(piece): index for index, piece in enumerate(self._pieces)},
            "merges": [[written(first), written(second)] for first, second in self._merges],
        }
        flags = dict.fromkeys(("add_prefix_space", "trim_offsets", "use_regex"), False)
        as_bytes = {"type": "ByteLevel", **flags}
        steps = {"type": "Sequence", "pretokenizers": [_split(WORD.pattern), as_bytes]}
        return _described(model, steps, as_bytes)


Tokens: TypeAlias = Characters | BytePairs


def tokens_from_description(description: Description) -> Tokens:
    model = description["model"]
    if model["type"] == "WordLevel":
        return Characters("".join(sorted(model["vocab"], key=model["vocab"].get)))

    def read(written: str) -> bytes:
        return bytes(BYTE_OF[letter] for letter in written)

    return BytePairs([(read(first), read(second)) for first, second in model["merges"]])


def cut_between_words(pieces: Iterable[str]) -> Iterator[str]:
    """The same text, with each cut moved back to where a line's or a word's tokens end anyway."""
    rest = ""
    for piece in pieces:
        text = rest + piece
        last_gap = re.match("(?s).*[^ \t\n](?=[ \t\n])", text)
        cut = last_gap.end() if last_gap else len(text)
        rest = text[cut:]
        yield text[:cut]
    yield rest


def _split(pattern: str) -> Description:
    return {"type": "Split", "pattern": {"Regex": pattern}, "behavior": "Isolated", "invert": False}


def _described(model: Description, splitter: Description, decoder: Description) -> Description:
    return {
        "version": "1.0",
        "added_tokens": [],
        "pre_tokenizer": splitter,
        "decoder": decoder,
        "model": model,
    }
