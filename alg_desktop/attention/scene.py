"""The immutable inputs of one attention computation, checked on the way in."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, TypeAlias

import numpy as np

from alg_desktop.errors import InputError
from alg_desktop.nn.ops import Array, Mask
from alg_desktop.numbers import MAX_SIDE

MAX_TOKENS = MAX_WIDTH = MAX_SIDE
# Every head keeps four T x T stages, so this bounds a trace at about 0.5 GB.
MAX_WEIGHTS = 16 * MAX_TOKENS**2
# Besides -inf, libraries hide a key by adding -10,000, -1e9 or the lowest float to its score.
_ADDITIVE_HIDDEN = -10_000

DIRECT_INPUTS = ("q", "k", "v")
PROJECTED_INPUTS = ("x", "w_q", "w_k", "w_v")
MATRIX_INPUTS = (*DIRECT_INPUTS, *PROJECTED_INPUTS, "w_o")
MATRICES = (*MATRIX_INPUTS, "mask", "upstream")

Positions: TypeAlias = Literal["sinusoidal", "rotary"]


@dataclass(frozen=True, eq=False, kw_only=True)
class Scene:
    """Either `q`, `k`, `v`, or `x` with its projections. Edit with `dataclasses.replace`."""

    q: Array | None = None  # (T_q, H * d_k)
    k: Array | None = None  # (T_k, H * d_k)
    v: Array | None = None  # (T_k, H * d_v)
    x: Array | None = None  # (T, d)
    w_q: Array | None = None  # (d, H * d_k)
    w_k: Array | None = None  # (d, H * d_k)
    w_v: Array | None = None  # (d, H * d_v)
    w_o: Array | None = None  # (H * d_v, d)
    heads: int = 1
    positions: Positions | None = None
    residual: bool = False
    causal: bool = False
    mask: Mask | None = None  # (T_q, T_k), or one row for all; true means may attend
    scale: float | None = None  # None means 1 / sqrt(d_k)
    upstream: Array | None = None  # the output's gradient
    tokens: tuple[str, ...] | None = None  # a name for each key

    def __post_init__(self) -> None:
        for name in MATRICES:
            if (value := getattr(self, name)) is not None:
                object.__setattr__(self, name, _frozen_matrix(name, value))
        if self.tokens is not None:
            object.__setattr__(self, "tokens", tuple(self.tokens))
        _check_form(self)
        _check_shapes(self)
        if self.mask is not None and self.mask.shape == (1, self.key_count):
            every_row = self.mask.repeat(self.query_count, axis=0)
            object.__setattr__(self, "mask", _frozen_matrix("mask", every_row))
        _check_options(self)

    def with_values(self, name: str, values: Array) -> "Scene":
        """As `replace`, for new numbers in an input's own shape, which need no checks of shape."""
        matrix = _frozen_matrix(name, values)
        if matrix.shape != self.inputs[name].shape:
            raise InputError(
                f"{name} is {shape_text(self.inputs[name].shape)}, not {shape_text(matrix.shape)}."
            )
        edited = object.__new__(Scene)
        vars(edited).update(vars(self), inputs=self.inputs | {name: matrix}, **{name: matrix})
        return edited

    @property
    def projected(self) -> bool:
        return self.x is not None

    @cached_property
    def inputs(self) -> dict[str, Array]:
        """The matrices that have gradients, by name. Do not modify it."""
        return {n: value for n in MATRIX_INPUTS if (value := getattr(self, n)) is not None}

    @property
    def query_count(self) -> int:
        return len(self.inputs["x" if self.projected else "q"])

    @property
    def key_count(self) -> int:
        return len(self.inputs["x" if self.projected else "k"])

    @property
    def d_k(self) -> int:
        return int(self.inputs["w_q" if self.projected else "q"].shape[1]) // self.heads

    @property
    def d_v(self) -> int:
        return int(self.inputs["w_v" if self.projected else "v"].shape[1]) // self.heads

    @property
    def output_shape(self) -> tuple[int, int]:
        return self.query_count, self.heads * self.d_v if self.w_o is None else self.w_o.shape[1]


def _frozen_matrix(name: str, value: object) -> Array | Mask:
    try:
        given = np.asarray(value)
    except ValueError:
        raise InputError(f"The rows of {name} have different lengths.") from None
    if given.dtype.kind not in "biuf":
        raise InputError(f"{name} must hold only numbers.")
    if given.size == 0:
        raise InputError(f"{name} is empty.")
    if given.ndim > 2:
        raise InputError(f"{name} must be a matrix, but its shape is {shape_text(given.shape)}.")
    if name == "mask" and given.dtype != bool:
        given = allowed_by(given)
    dtype = bool if name == "mask" else np.float32 if given.dtype == np.float32 else np.float64
    if (
        given.ndim == 2
        and given.dtype == dtype
        and given.base is None
        and not given.flags.writeable
    ):
        return given  # Already frozen by an earlier scene, so an edit copies only what it changes.
    matrix = np.array(given, dtype, order="C", ndmin=2)
    if max(matrix.shape) > MAX_SIDE:
        raise InputError(
            f"{name} is {shape_text(matrix.shape)}; "
            f"the limit is {MAX_TOKENS:,} tokens and width {MAX_WIDTH:,}."
        )
    if not np.isfinite(matrix).all():
        row, column = np.argwhere(~np.isfinite(matrix))[0]
        raise InputError(
            f"{name} has {matrix[row, column]} in row {row + 1}, column {column + 1}; "
            "every entry must be a finite number."
        )
    matrix.flags.writeable = False
    return matrix


def allowed_by(mask: Array) -> Mask:
    """A mask of 1 and 0, or an additive one of 0 and very negative numbers, as true and false."""
    if not mask.any():
        raise InputError(
            "A mask of only zeros is ambiguous: it hides every key, or as an additive mask none. "
            "Write false to hide them, or leave the mask out."
        )
    if np.isin(mask, (0, 1)).all():
        return np.equal(mask, 1)
    if ((mask == 0) | (mask <= _ADDITIVE_HIDDEN)).all():
        return np.equal(mask, 0)
    raise InputError(
        "mask must hold only true (may attend) and false, or 1 and 0, "
        f"or as an additive mask 0 and -inf (or anything from {_ADDITIVE_HIDDEN:,} down)."
    )


def shape_text(shape: tuple[int, ...]) -> str:
    """For messages, which may reach a console that has no ×."""
    return " x ".join(map(str, shape))


def _check_form(scene: Scene) -> None:
    given = scene.inputs
    direct = [name for name in DIRECT_INPUTS if name in given]
    projected = [name for name in PROJECTED_INPUTS if name in given]
    forms = "A scene has either q, k and v, or x, w_q, w_k and w_v"
    if direct and projected:
        raise InputError(f"{forms}; this one has both {direct[0]} and {projected[0]}.")
    needed = PROJECTED_INPUTS if projected else DIRECT_INPUTS
    if missing := [name for name in needed if name not in given]:
        raise InputError(f"{forms}; this one lacks {', '.join(missing)}.")
    if direct and (scene.residual or scene.positions == "sinusoidal"):
        option = "The residual" if scene.residual else "Adding sinusoidal positions"
        raise InputError(f"{option} needs x, and this scene gives q, k and v directly.")


def _check_shapes(scene: Scene) -> None:
    given = scene.inputs

    def agree(first: str, first_axis: int, second: str, second_axis: int, rule: str) -> None:
        a, b = given[first].shape, given[second].shape
        if a[first_axis] != b[second_axis]:
            raise InputError(
                f"{first} is {shape_text(a)} and {second} is {shape_text(b)}, but {rule}."
            )

    q, k, v = ("w_q", "w_k", "w_v") if scene.projected else DIRECT_INPUTS
    agree(q, 1, k, 1, "queries and keys must be equally wide")
    if scene.projected:
        for name in (q, k, v):
            agree("x", 1, name, 0, f"{name} needs one row for each column of x")
    else:
        agree("k", 0, "v", 0, "each key needs exactly one value")
    if "w_o" in given:
        agree(v, 1, "w_o", 0, f"w_o needs one row for each column of {v}")
    if scene.residual:
        last = "w_o" if "w_o" in given else v
        agree("x", 1, last, 1, "x can only be added once w_o has restored its width")
    heads = scene.heads
    if isinstance(heads, bool) or not isinstance(heads, int | np.integer) or heads < 1:
        raise InputError(f"heads must be a whole number from 1 up, not {heads!r}.")
    for name in (q, v):
        if (width := given[name].shape[1]) % heads:
            raise InputError(f"{name} is {width} wide, which does not split into {heads} heads.")


def _check_options(scene: Scene) -> None:
    weights_shape = (scene.query_count, scene.key_count)
    if scene.heads * math.prod(weights_shape) > MAX_WEIGHTS:
        raise InputError(
            f"{scene.heads} heads of {shape_text(weights_shape)} weights pass the limit of "
            f"{MAX_WEIGHTS:,} weights in all. Use fewer heads or fewer tokens."
        )
    for name, matrix, other, shape in (
        ("mask", scene.mask, "the scores are", weights_shape),
        ("upstream", scene.upstream, "the output is", scene.output_shape),
    ):
        if matrix is not None and matrix.shape != shape:
            raise InputError(
                f"{name} is {shape_text(matrix.shape)}, but {other} {shape_text(shape)}."
            )
    if scene.positions not in (None, "sinusoidal", "rotary"):
        raise InputError(f"positions must be sinusoidal or rotary, not {scene.positions!r}.")
    if scene.positions == "rotary" and scene.d_k % 2:
        raise InputError(f"Rotary positions turn pairs, so d_k must be even, not {scene.d_k}.")
    if scene.scale is not None and not math.isfinite(scene.scale):
        raise InputError(f"scale must be a finite number, not {scene.scale}.")
    if scene.tokens is not None and len(scene.tokens) != scene.key_count:
        raise InputError(f"There are {len(scene.tokens)} token names for {scene.key_count} tokens.")
