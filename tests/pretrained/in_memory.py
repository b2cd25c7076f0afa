"""A model's weights read whole, as the reference for the passes that stream them."""

from contextlib import closing

import numpy as np

from alg_desktop.pretrained.checkpoint import Reader, open_checkpoint
from alg_desktop.transformer.weights import InMemory


def in_memory(model):
    arrays = {}
    with closing(Reader()) as reader:
        for name, stored in open_checkpoint(model.folder, model.config)[1].items():
            pieces = [reader.read(tensor) for tensor in stored.tensors]
            arrays[name] = np.concatenate([p.T if stored.transposed else p for p in pieces], -1)
    return InMemory(arrays)
