"""Weights that stay in their file. Each matrix is read in pieces as it is used."""

import math
from dataclasses import dataclass

import numpy as np

from alg_desktop.nn import Array, Ids
from alg_desktop.pretrained.checkpoint import Reader, Stored, Tensor
from alg_desktop.pretrained.cores import share, slices
from alg_desktop.transformer.hooks import Ops

PIECE = 2**19  # numbers of a matrix that one core holds at a time
_WORTH_SHARING = 2**22  # multiplications; for fewer, waking a helper costs more than it saves
_READING_COST = 16  # reading a matrix takes as long as multiplying this many tokens by it


@dataclass(frozen=True)
class Streamed:
    """No matrix is ever whole here, so `ops.embed` and `ops.affine` are not used."""

    stored: dict[str, Stored]
    vectors: dict[str, Array]  # Gains and biases are small, so they are kept once read.
    reader: Reader

    def rows(self, table: str, ids: Ids, ops: Ops) -> Array:
        (tensor,) = self.stored[f"{table}.weight"].tensors
        flat = ids.ravel()
        # Neighbouring ids, such as positions, are read together.
        runs = np.split(flat, np.flatnonzero(np.diff(flat) != 1) + 1)
        rows = [self.reader.read(tensor, slice(int(run[0]), int(run[-1]) + 1)) for run in runs]
        return np.concatenate(rows).reshape(*ids.shape, -1)

    def score_rows(self, table: str, x: Array, ops: Ops) -> Array:
        return self._times_transposed(x, self.stored[f"{table}.weight"].tensors)

    def affine(self, part: str, x: Array, ops: Ops) -> Array:
        w = self.stored[f"{part}.weight"]
        y = self._times_transposed(x, w.tensors) if w.transposed else self._times(x, *w.tensors)
        if (bias := self.vector(f"{part}.bias")) is not None:
            y += bias
        return y

    def vector(self, name: str) -> Array | None:
        if name in self.stored and name not in self.vectors:
            pieces = [self.reader.read(tensor) for tensor in self.stored[name].tensors]
            self.vectors[name] = np.concatenate(pieces)
        return self.vectors.get(name)

    def _times(self, x: Array, w: Tensor) -> Array:
        """x @ W, where each piece of W's rows gives a part of every sum."""
        flat = x.reshape(-1, x.shape[-1])
        y, *rest = share(lambda rows: flat[:, rows] @ self.reader.borrow(w, rows), _pieces(w, flat))
        for part in rest:
            y += part
        return y.reshape(*x.shape[:-1], -1)

    def _times_transposed(self, x: Array, matrices: tuple[Tensor, ...]) -> Array:
        """x @ W.T for each W, side by side, where each piece of W's rows gives some outputs."""
        flat, heights = x.reshape(-1, x.shape[-1]), [w.shape[0] for w in matrices]
        y = np.empty((sum(heights), len(flat)), np.float32)

        def multiply(piece: tuple[Tensor, int, slice]) -> None:
            w, first, rows = piece
            np.matmul(self.reader.borrow(w, rows), flat.T, out=y[first:][rows])

        pieces = [
            (w, sum(heights[:index]), rows)
            for index, w in enumerate(matrices)
            for rows in _pieces(w, flat)
        ]
        share(multiply, pieces)
        return y.T.reshape(*x.shape[:-1], -1)


def worth_sharing(matrix_size: int, tokens: int) -> bool:
    return matrix_size * (tokens + _READING_COST) >= _WORTH_SHARING


def _pieces(w: Tensor, x: Array) -> list[slice]:
    """Independent of the number of cores, so that every machine adds in the same order."""
    size = math.prod(w.shape)
    if not worth_sharing(size, len(x)):
        return slices(w.shape[0], 1)
    return slices(w.shape[0], 2 * math.ceil(size / (2 * PIECE)))
