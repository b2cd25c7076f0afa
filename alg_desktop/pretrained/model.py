"""Opening a model's folder, and running it on a text."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from alg_desktop import nn
from alg_desktop.errors import InputError
from alg_desktop.nn import Array, Ids
from alg_desktop.pretrained.checkpoint import Reader, open_checkpoint
from alg_desktop.pretrained.config import config_from_data
from alg_desktop.pretrained.model_files import CONFIG, model_folder, read_json
from alg_desktop.pretrained.naming import starter_folder
from alg_desktop.pretrained.recorder import (
    AllRecorded,
    Head,
    LayerHeads,
    Recorder,
    require_finite,
    switching_off,
)
from alg_desktop.pretrained.streamed import Streamed
from alg_desktop.pretrained.threaded_ops import THREADED
from alg_desktop.pretrained.tokenizer import Tokenizer, visible
from alg_desktop.transformer.config import Config
from alg_desktop.transformer.forward import forward
from alg_desktop.transformer.weights import Weights

if TYPE_CHECKING:
    from alg_desktop.attention import Scene
    from alg_desktop.transformer.generation import Writer


@dataclass(frozen=True, eq=False)
class ForwardPass:
    """Everything that one forward pass did."""

    config: Config
    ids: tuple[int, ...]
    tokens: tuple[str, ...]
    off: frozenset[Head]
    layers: tuple[LayerHeads, ...]
    next_probabilities: Array | None  # (V,)

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(map(visible, self.tokens))

    def weights(self, layer: int, head: int) -> Array:
        """(T, T)"""
        self.config.require_head(layer, head)
        return self.layers[layer].weights(head)

    def scene(self, layer: int, head: int) -> "Scene":
        """One head's real Q, K and V, with any rotary positions already applied."""
        from alg_desktop.attention import Scene  # `heads` starts sooner without it.

        self.config.require_head(layer, head)
        heads = self.layers[layer]
        return Scene(
            q=heads.q[head],
            k=heads.k[head],
            v=heads.v[head],
            causal=self.config.causal,
            scale=None if heads.scale == nn.default_scale(self.config.d_h) else heads.scale,
            tokens=self.labels,
        )


class Model:
    """Keeps no file open, and no large tensor until `held` is used. Runs from any thread."""

    def __init__(self, path: Path, tokenizer: Callable[[], Tokenizer] | None = None) -> None:
        """`tokenizer` waits for one that is already being loaded in another thread."""
        self.folder = model_folder(path)
        settings = read_json(self.folder / CONFIG)
        self.config, self._stored = open_checkpoint(self.folder, config_from_data(settings))
        self.endings = _endings(settings.get("eos_token_id"))  # the tokens that end a text
        self._vectors: dict[str, Array] = {}
        self.tokenizer = tokenizer() if tokenizer else Tokenizer(self.folder)

    @contextmanager
    def streamed(self) -> Iterator[Weights]:
        """The weights for `forward`, read from their files as they are used."""
        with closing(Reader()) as reader:
            yield Streamed(self._stored, self._vectors, reader)

    @cached_property
    def held(self) -> Weights:
        """The weights for work of many passes. Each matrix stays in memory once it is used."""
        from alg_desktop.pretrained.held import Held

        return Held(self._stored, self._vectors)

    def writer(self, off: Collection[Head] = ()) -> "Writer":
        """With a key-value cache of its own. The heads in `off` give zeros."""
        from alg_desktop.transformer.generation import Writer

        return Writer(self.config, self.held, THREADED, switching_off(off))

    def label(self, token: int) -> str:
        return visible(self.tokenizer.piece(token))

    def segments(self, ids: list[int]) -> Ids | None:
        """For BERT, 1 for each token after the first [SEP], where a second sentence begins."""
        markers = self.tokenizer.encode("") if self.config.segments > 1 else []
        if not markers or markers[-1] not in ids:
            return None
        return (np.arange(len(ids)) > ids.index(markers[-1])).astype(int)

    def encode(self, text: str) -> list[int]:
        if not self.tokenizer.encode(text, markers=False):
            raise InputError("The text has no tokens. Type a word or a sentence.")
        ids = self.tokenizer.encode(text)
        self.require_known(ids)
        return ids

    @np.errstate(all="ignore")
    def run(
        self,
        ids: list[int],
        off: Collection[Head] = (),
        cancelled: Callable[[], bool] = lambda: False,
        predict: bool = True,
    ) -> ForwardPass:
        """The heads in `off` still weigh the keys, but their output is replaced by zeros.

        Without `predict` there is no next token, which spares reading the largest matrix.
        """
        config = self.config
        self.require_runnable(ids, off)
        recorder = Recorder(config, len(ids), off, cancelled, predict and config.predicts)
        scores, segments = None, self.segments(ids)
        with self.streamed() as weights, suppress(AllRecorded):
            (scores,) = forward(
                config, weights, np.array(ids), THREADED, recorder, segments=segments
            )
        if scores is not None:
            require_finite(scores, "the next token's scores")
        return self.recorded(ids, off, recorder, None if scores is None else nn.softmax(scores))

    def recorded(
        self, ids: Sequence[int], off: Collection[Head], recorder: Recorder, chances: Array | None
    ) -> ForwardPass:
        return ForwardPass(
            config=self.config,
            ids=tuple(ids),
            tokens=tuple(map(self.tokenizer.piece, ids)),
            off=frozenset(off),
            layers=tuple(recorder.layers),
            next_probabilities=chances,
        )

    def require_runnable(self, ids: Sequence[int], off: Collection[Head] = ()) -> None:
        if len(ids) > self.config.token_limit:
            raise InputError(
                f"The text has {len(ids):,} tokens, and the limit for this model is "
                f"{self.config.token_limit}. Shorten it; nothing has been cut."
            )
        self.require_known(ids)
        for head in off:
            self.config.require_head(*head)

    def require_known(self, ids: Sequence[int]) -> None:
        if max(ids) >= self.config.vocabulary:
            raise InputError(
                f"The tokenizer gave token {max(ids)}, but the model knows only "
                f"{self.config.vocabulary:,}: these files do not belong together."
            )


@cache
def starter_model() -> Model:
    """Lessons, receipts and the Lab share it, since each tokenizer takes 3 MB."""
    return Model(starter_folder())


def _endings(listed: object) -> frozenset[int]:
    """config.json gives one id, several, or none."""
    ids = listed if isinstance(listed, list) else [listed]
    return frozenset(each for each in ids if isinstance(each, int))
