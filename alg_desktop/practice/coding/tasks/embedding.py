"""Token ids to rows, and the gradients of the two tables."""

from collections.abc import Iterator

import numpy as np

from alg_desktop.nn import Array, Ids
from alg_desktop.practice.coding import gradients
from alg_desktop.practice.coding.awkward import with_entries
from alg_desktop.practice.coding.task import Arguments, Inputs, Rng, Sizes, Slipped, Task

_SHAPES = {
    "ids": "(T,) whole numbers from 0",
    "E": "(V, d), a row for each token",
    "P": "(context, d), a row for each position",
}


def _random_arguments(rng: Rng, sizes: Sizes) -> Arguments:
    vocabulary, context = sizes.keys, max(sizes.keys, sizes.queries) + 1
    tables = (rng.standard_normal((rows, sizes.d_k)) for rows in (vocabulary, context))
    return rng.integers(vocabulary, size=sizes.queries), *tables


def _separating_inputs(ids: Ids, e: Array, p: Array, *rest: Array) -> Iterator[Inputs]:
    yield Inputs((np.full_like(ids, 1), e, p, *rest), "every token is the same")
    ends = np.resize([len(e) - 1, 0], len(ids))
    yield Inputs((ends, e, p, *rest), "the ids are the last and the first")
    yield Inputs((ids, e, p[: len(ids)], *rest), "the text fills the context")
    yield Inputs((ids, with_entries(e, ids[0], 0), p, *rest), "one token's row is all zeros")


def embed(ids: Ids, e: Array, p: Array) -> Array:
    return e[ids] + p[: len(ids)]


def _slips(ids: Ids, e: Array, p: Array) -> Iterator[Slipped]:
    tokens = len(ids)
    yield Slipped("positions-left-out", e[ids])
    yield Slipped("positions-multiplied", e[ids] * p[:tokens])
    yield Slipped("ids-from-one", embed(ids - 1, e, p))
    yield Slipped("table-order-kept", embed(np.sort(ids), e, p))
    yield Slipped("wrong-position-rows", e[ids] + p[0])
    yield Slipped("wrong-position-rows", e[ids] + p[-tokens:])
    if ids.max() < len(p):
        yield Slipped("positions-by-id", e[ids] + p[ids])
    if tokens < len(p):
        yield Slipped("wrong-position-rows", embed(ids, e, p[1:]))


def _backward_slips(ids: Ids, e: Array, p: Array, grad_x: Array) -> Iterator[Slipped]:
    tokens, uses = len(ids), np.eye(len(e))[ids]
    grad_e, grad_p = uses.T @ grad_x, with_entries(np.zeros_like(p), np.s_[:tokens], grad_x)
    yield from gradients.usual_slips((grad_e, grad_p), tokens)
    yield Slipped("repeats-overwritten", with_entries(np.zeros_like(e), ids, grad_x))
    yield Slipped("repeats-averaged", grad_e / np.maximum(uses.sum(axis=0), 1)[:, None])
    for index, (table, grad) in enumerate(((e, grad_e), (p, grad_p))):
        yield Slipped("gradient-of-used-rows", grad_x, index)
        yield Slipped("gradient-added-to-table", table + grad, index)
    for shift in (1, len(p) - tokens):
        yield Slipped("wrong-position-rows", np.roll(grad_p, shift, axis=0), 1)


FORWARD = Task(
    id="embedding",
    title="Tokens and positions",
    concept="whole-gpt",
    function="embed",
    parts=("embedding", "positions"),
    parameters=_SHAPES,
    returns={"X": "(T, d)"},
    goal="Give each token the row of `E` that its id names, plus the row of `P` for its place in "
    "the text, counting from 0. The text may be shorter than the context.",
    hint="An array of ids can be an index: `E[ids]` has a row for each. A slice of `P` gives its "
    "first rows.",
    skeleton="tokens = ...  # (T, d)\npositions = ...  # (T, d)\nreturn ...",
    example=(np.array([2, 0, 2]), np.array([[1.0, 2], [3, 4], [5, 6]]), np.c_[0:4, 4:8] / 10),
    solve=embed,
    random_arguments=_random_arguments,
    separating_inputs=_separating_inputs,
    slips=_slips,
)
BACKWARD = Task(
    id="embedding-backward",
    title="The embedding backward pass",
    concept="backpropagation",
    function="embed_backward",
    parts=("backward",),
    parameters=_SHAPES | {"grad_X": "(T, d)"},
    returns={"grad_E": "(V, d)", "grad_P": "(context, d)"},
    goal="For `X = E[ids] + P[:T]`, return the gradients of `E` and `P`, in that order. A token "
    "may appear many times, or not at all.",
    hint="Start from zeros. `grad_E[ids] += grad_X` keeps only one of a repeated token's rows, so "
    "use a loop or `np.add.at`.",
    skeleton="grad_E, grad_P = np.zeros_like(E), np.zeros_like(P)\n"
    "for place in np.arange(len(ids)):\n"
    "    ...  # add grad_X[place] to a row of each\n"
    "return grad_E, grad_P",
    example=(*FORWARD.example, np.array([[1.0, 2], [3, 4], [10, 20]])),
    solve=lambda ids, e, p, grad_x: gradients.measured(lambda e, p: embed(ids, e, p), grad_x, e, p),
    random_arguments=gradients.with_upstream(_random_arguments, embed),
    separating_inputs=_separating_inputs,
    slips=_backward_slips,
    by_finite_differences=True,
)
