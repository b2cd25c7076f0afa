"""Changes to a scene that touch more than one of its fields. Each returns a new scene."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from alg_desktop.attention.scene import (
    DIRECT_INPUTS,
    MAX_TOKENS,
    MAX_WIDTH,
    PROJECTED_INPUTS,
    Scene,
)
from alg_desktop.errors import InputError
from alg_desktop.nn.ops import Array, Mask
from alg_desktop.scenes.stages import Stages

_FILLERS = (-1, -0.5, 0, 0.5, 1)


class Sizes(NamedTuple):
    queries: int
    keys: int
    d: int  # the width of X and of W_O's result; 0 when there is neither
    d_k: int
    d_v: int
    heads: int


def sizes_of(scene: Scene) -> Sizes:
    wide = scene.x if scene.x is not None else scene.w_o
    d = 0 if wide is None else wide.shape[1]
    return Sizes(scene.query_count, scene.key_count, d, scene.d_k, scene.d_v, scene.heads)


def resized(scene: Scene, **changes: int) -> Scene:
    """Change some of `Sizes`. Numbers that still fit stay, and new cells get small round ones."""
    old = sizes_of(scene)
    if scene.projected and (count := changes.get("keys", changes.get("queries"))) is not None:
        changes |= {"keys": count, "queries": count}
    new = old._replace(**changes)
    if min(new.queries, new.keys, new.d_k, new.d_v, new.heads, new.d if old.d else 1) < 1:
        raise InputError("At least one must remain.")
    widest = max(new.d, new.heads * new.d_k, new.heads * new.d_v)
    if max(new.queries, new.keys) > MAX_TOKENS or widest > MAX_WIDTH:
        raise InputError(f"The limit is {MAX_TOKENS:,} tokens and width {MAX_WIDTH:,}.")
    rng = np.random.default_rng(new)

    def by_head(matrix: Array, rows: int, width: int) -> Array:
        heads = matrix.reshape(len(matrix), old.heads, -1)
        return _fitted(heads, (rows, new.heads, width), rng).reshape(rows, -1)

    fields: dict[str, Any] = {"heads": new.heads}
    for name, matrix in scene.inputs.items():
        if name == "x":
            fields[name] = _fitted(matrix, (new.keys, new.d), rng)
        elif name == "w_o":
            width = new.d if matrix.shape[1] == old.d else matrix.shape[1]
            fields[name] = by_head(matrix.T, width, new.d_v).T
        else:
            rows = new.d if scene.projected else new.queries if name == "q" else new.keys
            fields[name] = by_head(matrix, rows, new.d_v if name[-1] == "v" else new.d_k)
    return _with_attachments_fitted(scene, fields, new.queries, new.keys)


def with_matrix(scene: Scene, name: str, matrix: Array) -> Scene:
    """Replace one input. The other inputs are never altered, so their shapes must agree."""
    change: dict[str, Any] = {name: matrix}
    if name not in scene.inputs:
        return replace(scene, **change)
    if matrix.shape == scene.inputs[name].shape:
        return scene.with_values(name, matrix)
    queries = len(matrix) if name in ("x", "q") else scene.query_count
    keys = len(matrix) if name in ("x", "k") else scene.key_count
    return _with_attachments_fitted(scene, change, queries, keys)


def with_room_for(scene: Scene, name: str, matrix: Array) -> Scene:
    """Replace one input, resizing the others to agree with it."""
    rows, columns = matrix.shape
    width = {"d_v" if name[-1] == "v" else "d_k": max(1, columns // scene.heads)}
    changes = {
        "x": {"keys": rows, "d": columns},
        "q": {"queries": rows, **width},
        "k": {"keys": rows, **width},
        "v": {"keys": rows, **width},
        "w_o": {"d_v": max(1, rows // scene.heads), "d": columns},
    }.get(name, {"d": rows, **width})
    return with_matrix(resized(scene, **changes), name, matrix)


def with_names(scene: Scene, names: Sequence[str]) -> Scene:
    """Name the tokens, adding or removing some to match."""
    if not names:
        return replace(scene, tokens=None)
    counts = {"keys": len(names)}
    if scene.query_count == scene.key_count > 1:
        counts["queries"] = len(names)
    return replace(resized(scene, **counts), tokens=tuple(names))


def with_mask_toggled(scene: Scene, query: int, key: int) -> Scene:
    if scene.causal and key > query:
        raise InputError("The causal mask hides this cell. Turn it off to open the cell.")
    mask = _drawn_mask(scene)
    mask[query, key] = not mask[query, key]
    return replace(scene, mask=None if mask.all() else mask)


def padding_of(scene: Scene) -> int:
    """How many keys at the end are hidden from every query."""
    if scene.mask is None:
        return 0
    seen = np.flatnonzero(scene.mask.any(axis=0))
    return scene.key_count - (int(seen[-1]) + 1 if len(seen) else 0)


def with_padding(scene: Scene, padding: int) -> Scene:
    mask = _drawn_mask(scene)
    mask[:, scene.key_count - padding_of(scene) :] = True
    mask[:, scene.key_count - padding :] = False
    return replace(scene, mask=None if mask.all() else mask)


def with_output_projection(scene: Scene, wanted: bool) -> Scene:
    """Without W_O, the residual stays only if the joined heads happen to be as wide as X."""
    joined = scene.heads * scene.d_v
    d = sizes_of(scene).d or joined
    w_o = np.random.default_rng(joined).choice(_FILLERS, (joined, d)) if wanted else None
    fields = {"w_o": w_o, "residual": scene.residual and (wanted or joined == d)}
    return _with_attachments_fitted(scene, fields, scene.query_count, scene.key_count)


def without_projections(stages: Stages) -> Scene:
    """Q, K and V as inputs, in place of X and its weights."""
    scene = stages.scene
    direct: dict[str, Any] = {name: stages.matrix(name) for name in DIRECT_INPUTS}
    direct |= dict.fromkeys(PROJECTED_INPUTS)
    rotary = scene.positions == "rotary"
    return replace(scene, **direct, residual=False, positions="rotary" if rotary else None)


def _drawn_mask(scene: Scene) -> Mask:
    shape = (scene.query_count, scene.key_count)
    return np.ones(shape, dtype=bool) if scene.mask is None else scene.mask.copy()


def _fitted(matrix: Array, shape: tuple[int, ...], rng: np.random.Generator) -> Array:
    if matrix.shape == shape:
        return matrix
    fitted: Array = rng.choice(_FILLERS, shape).astype(matrix.dtype)
    kept = tuple(slice(min(sizes)) for sizes in zip(matrix.shape, shape, strict=True))
    fitted[kept] = matrix[kept]
    return fitted


def _with_attachments_fitted(
    scene: Scene, fields: dict[str, Any], queries: int, keys: int
) -> Scene:
    """Apply `fields`, then fit the names, the mask and the upstream gradient to the result."""
    bare = replace(scene, **fields, tokens=None, mask=None, upstream=None)
    tokens, mask, upstream = scene.tokens, scene.mask, scene.upstream
    if tokens is not None:
        tokens = (*tokens[:keys], *(f"t{n + 1}" for n in range(len(tokens), keys)))
    if mask is not None:
        mask = mask[:queries, :keys]
        growth = ((0, queries - mask.shape[0]), (0, keys - mask.shape[1]))
        mask = np.pad(mask, growth, constant_values=True)
    if upstream is not None:
        upstream = _fitted(upstream, bare.output_shape, np.random.default_rng(queries))
    return replace(bare, tokens=tokens, mask=mask, upstream=upstream)
