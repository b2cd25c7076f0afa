"""The scores, outputs and gradients that each slip gives, to compare someone's own with."""

import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from alg_desktop.attention import Scene, Trace, attend, backward
from alg_desktop.nn import ops
from alg_desktop.nn.ops import Array
from alg_desktop.practice.altered_pass import AlteredPass, Indices
from alg_desktop.practice.weight_slips import Form, forms_for, method_with

# The steps of the pass in order, each with the fields of a method that change it.
_STEPS = {
    "the positions": "positions first_position first_query angle_unit exponent cosine_first "
    "other_layout",
    "the split into heads": "split head",
    "the scores": "swap_q_and_k",
    "the scale": "scale",
    "the mask": "causal drawn invert_mask hide zero_after",
    "softmax": "normalise shared_total twice factor_after",
    "the weights": "average_heads dropout transposed",
    "the blend of values": "blend",
    "the joining of heads": "join",
    "the output projection": "project",
    "the residual": "residual",
    "the backward pass": "backward",
}
_AFTER_SCORES = set(f"{_STEPS['softmax']} {_STEPS['the weights']} zero_after head".split())
_ENDING = {"blend", "join", "project", "residual"}
_FEW_WEIGHTS = 2**14  # Up to this many, every pair of slips is tried.


@dataclass(frozen=True, eq=False)
class Candidate:
    """A slip or a pair of them, which may explain someone's numbers."""

    forms: tuple[Form, ...]
    # A stack of matrices. Given true, only the last row of each need be right, which is quick.
    make: Callable[[bool], Array]


def first_step(forms: tuple[Form, ...]) -> str:
    changed = {field for form in forms for field in form.changes}
    return next(step for step, fields in _STEPS.items() if changed & set(fields.split()))


def _rows(trace: Trace, quick: bool) -> Indices:
    """A plain reshape builds the last row of the output from as many rows as there are heads."""
    count = trace.scene.query_count
    return np.arange(max(0, count - trace.scene.heads) if quick else 0, count)


def slipped_scores(trace: Trace, stage: str) -> Iterator[Candidate]:
    """`stage` is "scores", "scaled" or "masked"."""
    altered, scene = AlteredPass(trace), trace.scene

    def slipped(*forms: Form) -> Candidate:
        def make(quick: bool) -> Array:
            method, rows = method_with(trace, *forms), _rows(trace, quick)[-1:] if quick else None
            runs = (altered.run(method, head, rows) for head in range(scene.heads))
            return np.stack([getattr(each, stage) for each in runs])

        return Candidate(forms, make)

    square = scene.query_count == scene.key_count
    for form in forms_for(trace):
        if not _AFTER_SCORES & form.changes.keys() and (square or form.slip != "scores-transposed"):
            yield slipped(form)


def slipped_outputs(trace: Trace, by_head: bool, pairs: bool) -> Iterator[Candidate]:
    """Each head's output if `by_head`, else the final one. Single slips, or else `pairs`."""
    altered, scene = AlteredPass(trace), trace.scene
    small, square = trace.weights.size <= _FEW_WEIGHTS, scene.query_count == scene.key_count

    def slipped(*forms: Form) -> Candidate:
        ending = {k: v for form in forms for k, v in form.changes.items() if k in _ENDING}
        method = method_with(trace, *(form for form in forms if not _ENDING & form.changes.keys()))

        def make(quick: bool) -> Array:
            rows = _rows(trace, quick and not (method.shared_total or method.transposed))
            outputs = np.zeros_like(trace.head_outputs)
            for head in range(scene.heads):
                run = altered.run(method, head, rows)
                weights = run.weights.T if method.transposed else run.weights
                outputs[head, rows] = weights @ getattr(run, ending.get("blend", "v"))
            if by_head:
                return outputs
            joined: Array = ending.get("join", ops.merge_heads)(outputs)
            if (w_o := ending.get("project", scene.w_o)) is not None:
                joined = joined @ w_o
            adds = ending.get("residual", scene.residual)
            return (joined + trace.x if adds and trace.x is not None else joined)[None]

        return Candidate(forms, make)

    def is_possible(form: Form) -> bool:
        changes = form.changes
        turned = "swap_q_and_k" in changes or "transposed" in changes
        # These take a whole pass, or one for each head.
        costly = "shared_total" in changes or "transposed" in changes
        too_costly = changes.get("shared_total") in ("head", "all") and not small
        skipped = "dropout" in changes or "head" in changes or too_costly
        return not skipped and (square or not turned) and not (costly and pairs and not small)

    early = list(filter(is_possible, forms_for(trace)))
    late = [form for form in _ending_forms(scene) if not by_head or "blend" in form.changes]
    if not pairs:
        yield from map(slipped, early + late)
        # Code that forgets the transpose on the way in mostly forgets it on the way out too.
        both = [form for form in early + late if form.slip == "heads-not-transposed"]
        yield from (slipped(*two) for two in itertools.combinations(both, 2))
        return
    mixed = itertools.combinations(early + late, 2) if small else itertools.product(early, late)
    yield from (slipped(a, b) for a, b in mixed if a.goes_with(b))


def _reshaped(by_head: Array) -> Array:
    return by_head.reshape(by_head.shape[1], -1)


def _interleaved(by_head: Array) -> Array:
    return by_head.transpose(1, 2, 0).reshape(by_head.shape[1], -1)


def _ending_forms(scene: Scene) -> Iterator[Form]:
    if scene.d_k == scene.d_v:
        yield Form("keys-blended", blend="k")
    if scene.heads > 1:
        yield Form("heads-not-transposed", join=_reshaped)
        yield Form("heads-interleaved", join=_interleaved)
    if scene.w_o is not None and scene.w_o.shape == scene.w_o.T.shape:
        yield Form("output-projection-skipped", project=None)
        yield Form("rows-with-rows", project=scene.w_o.T)
    if scene.residual:
        yield Form("residual-left-out", residual=False)


def slipped_gradients(
    trace: Trace, upstream: Array, name: str, laid: Callable[[Array], Array]
) -> Iterator[Candidate]:
    """The gradient of the input `name`, after a slip going back, or going forward with autograd.

    `laid` arranges each as the learner's numbers are.
    """
    scene, right = trace.scene, backward(trace, upstream)
    weights, scale, grad = trace.weights, trace.scale, right.inputs[name]

    def slipped(slip: str, make: Callable[[], Array], field: str = "backward") -> Candidate:
        return Candidate((Form(slip, **{field: None}),), lambda quick: laid(make()[None]))

    def onward(
        scores: Array,
        turn: Callable[[Array], Array] = np.matrix_transpose,
        join: Callable[[Array], Array] = ops.merge_heads,
    ) -> Array:
        """From the gradient of the scores to that of the input."""
        by_role: dict[str, Array] = {"q": scores @ trace.k, "k": turn(scores) @ trace.q}
        if scene.positions == "rotary":
            for role, each in by_role.items():
                angles = ops.position_angles(each.shape[1], scene.d_k)
                by_role[role] = ops.rotate_backward(each, angles)
        by_role["v"] = turn(weights) @ right.head_outputs
        flat = {role: join(each) for role, each in by_role.items()}
        if trace.x is None or name == "w_o":
            return flat.get(name, grad)
        if name != "x":
            return trace.x.T @ flat[name.removeprefix("w_")]
        through: Array = np.sum([g @ scene.inputs[f"w_{r}"].T for r, g in flat.items()], axis=0)
        return through + upstream * scene.residual

    def under(other: Scene) -> Array:
        return backward(attend(other), upstream).inputs[name]

    yield slipped("gradient-sign-flipped", lambda: -grad)
    if grad.shape == grad.T.shape:
        yield slipped("gradient-transposed", lambda: grad.T)
    yield slipped("scale-left-out-backward", lambda: onward(right.scaled))
    yield slipped("softmax-skipped-backward", lambda: onward(right.weights * scale))
    yield slipped("weighted-mean-left-out", lambda: onward(right.weights * weights * scale))
    yield slipped(
        "jacobian-diagonal-only", lambda: onward(right.weights * weights * (1 - weights) * scale)
    )
    if scene.query_count == scene.key_count:
        yield slipped("transpose-ignored", lambda: onward(right.scores, turn=np.asarray))
    if scene.heads > 1:
        yield slipped("heads-not-transposed", lambda: onward(right.scores, join=_reshaped))
    yield slipped("no-scaling", lambda: under(replace(scene, scale=1.0)), "scale")
    yield slipped("divided-by-d", lambda: under(replace(scene, scale=1 / scene.d_k)), "scale")
    if scene.heads > 1:
        by_all = ops.default_scale(scene.heads * scene.d_k)
        yield slipped("scale-from-d", lambda: under(replace(scene, scale=by_all)), "scale")
    if trace.allowed is not None:
        unmasked = replace(scene, causal=False, mask=None)
        flipped = replace(unmasked, mask=~trace.allowed)
        yield slipped("mask-ignored", lambda: under(unmasked), "drawn")
        yield slipped("mask-flipped", lambda: under(flipped), "drawn")
