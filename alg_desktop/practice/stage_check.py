"""Judging someone's scores, weights, output or gradients, and finding where they first depart."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from alg_desktop.attention import Trace, attend, backward
from alg_desktop.attention.scene import DIRECT_INPUTS
from alg_desktop.errors import InputError
from alg_desktop.nn import ops
from alg_desktop.nn.ops import Array
from alg_desktop.numbers.tensors import Tensor
from alg_desktop.practice import slipped_stages
from alg_desktop.practice.allowance import Allowance, allowance
from alg_desktop.practice.answer_axes import SQUARE_STAGES, lay_over
from alg_desktop.practice.marking import NONE_FITS
from alg_desktop.practice.precision import Precision
from alg_desktop.practice.slipped_stages import Candidate, first_step
from alg_desktop.practice.weight_check import (
    Asking,
    Judgement,
    check_weights,
    doubt,
    kindest,
    should_be,
)
from alg_desktop.practice.weight_slips import forms_for
from alg_desktop.scenes.axes import Choices
from alg_desktop.scenes.stages import upstream_of
from alg_desktop.scenes.tensor_names import GRADIENTS, STAGES
from alg_desktop.scenes.tensor_scene import ReadScene

TITLES = {"scores": "scores", "scaled": "scaled scores", "weights": "weights", "output": "output"}
TITLES |= {stage: f"gradient of {stage.removeprefix('grad_').upper()}" for stage in GRADIENTS}

_HIDDEN_SCORE = -1e4
_NUMBERS_TO_NAME_A_PAIR = 6
_MORE_DIGITS = "Give more digits: these are too few to show whether the numbers are right."
_IF_CAUSAL = "These are right under a causal mask. If you meant one, turn it on in the scene."
_NEAR_MISS = (
    "They are close, but do not agree to the precision given, and no known slip fits. "
    "Rounding along the way does that, and so does half precision."
)


@dataclass(frozen=True, eq=False)
class StageCheck:
    stage: str
    verdict: Judgement
    difference: Array  # theirs less ours, a matrix for each head given; NaN where one is no number
    shown: int = 0  # the matrix of `difference` that departs first
    step: str = ""  # where the slip was made, if one is named
    note: str = ""  # how the axes were read


def check_stages(
    reading: ReadScene, answers: Mapping[str, Tensor], choices: Choices, asking: Asking
) -> list[StageCheck]:
    """In the order of calculation, up to the first that is wrong."""
    scene = reading.scene
    if asking.head is not None and asking.head not in range(scene.heads):
        raise InputError(
            f"There is no head {asking.head + asking.first_head}: this scene has {scene.heads}, "
            f"counted from {asking.first_head}."
        )
    laid = {s: lay_over(reading, s, answers[s], choices) for s in STAGES if s in answers}
    trace, checks = attend(scene), []
    for stage, (stack, note) in laid.items():
        numbers = stage, stack, Precision.of_tensor(answers[stage]), asking
        with np.errstate(all="ignore"):
            check = _check(trace, *numbers)
            if check.verdict.advice == NONE_FITS and not scene.causal:
                causal = _check(attend(replace(scene, causal=True)), *numbers).verdict
                advice = _IF_CAUSAL if causal.correct else NONE_FITS
                check = replace(check, verdict=replace(check.verdict, advice=advice))
        checks.append(replace(check, note=note))
        if not check.verdict.correct:
            break
    return checks


def departure(checks: list[StageCheck], head_count: int, first_head: int) -> str:
    """One sentence on where the numbers first go wrong, or none."""
    *agreeing, last = checks
    if last.verdict.correct:
        return ""
    heads = last.verdict.heads
    whose = f", head {heads[0] + first_head}" if head_count > 1 and len(heads) == 1 else ""
    before = f"Right so far: {', '.join(TITLES[c.stage] for c in agreeing)}. " if agreeing else ""
    cause = f" It starts at {last.step}." if last.step else ""
    return f"{before}First difference: {TITLES[last.stage]}{whose}.{cause}"


def _check(trace: Trace, stage: str, given: Array, how: Precision, asking: Asking) -> StageCheck:
    if stage == "weights":
        return _check_weights(trace, given, how, asking)
    if stage in SQUARE_STAGES:
        return _check_scores(trace, stage, given, how, asking)
    if stage == "output":
        by_head = given.shape != (1, *trace.output.shape)

        def output(made: Trace) -> Array:
            return made.head_outputs if by_head else made.output[None]

        # Without a projection to mix them, each head still has its own columns of the output.
        judge = _Judge(trace, stage, given, output, how, asking, by_head, trace.scene.w_o is None)
        singles, pairs = (slipped_stages.slipped_outputs(trace, by_head, p) for p in (False, True))
        return judge.check(singles, pairs)
    return _check_gradient(trace, stage, given, how, asking)


def _check_weights(trace: Trace, given: Array, how: Precision, asking: Asking) -> StageCheck:
    verdict = check_weights(trace, given, how, asking)
    head = verdict.heads[0]
    right = trace.weights if len(given) > 1 else trace.weights[head, None]
    difference = given - right if given.shape == right.shape else np.zeros((0, 0, 0))
    named = verdict.explanations[0] if verdict.explanations else ()
    forms = tuple(form for form in forms_for(trace, head) if form.slip in named)
    step = first_step(forms) if forms else ""
    return StageCheck("weights", verdict, difference, head if len(given) > 1 else 0, step)


def _check_scores(
    trace: Trace, stage: str, given: Array, how: Precision, asking: Asking
) -> StageCheck:
    """Code calls all three forms "scores", so each is accepted, and the verdict says which."""
    # A score that is truly this low is no mask.
    hidden = given <= min(_HIDDEN_SCORE * 0.99, 2 * float(trace.scores.min()))
    given = np.where(hidden, -np.inf, given)
    forms = {"masked": "scaled and masked"} if hidden.any() else {"scaled": "scaled"}
    if stage == "scores":
        forms["scores"] = "not yet scaled"
    checks = []
    for form, words in forms.items():

        def scores(made: Trace, form: str = form) -> Array:
            plain: Array = getattr(made, form)
            return ops.mask_scores(plain, made.allowed) if hidden.any() else plain

        judge = _Judge(trace, stage, given, scores, how, asking, by_head=True)
        check = judge.check(slipped_stages.slipped_scores(trace, next(iter(forms))))
        if check.verdict.correct:
            words += "" if hidden.any() or trace.allowed is None else ", and not yet masked"
            finding = f"{check.verdict.finding} These scores are {words}."
            return replace(check, verdict=replace(check.verdict, finding=finding))
        checks.append(check)
    if len(checks) > 1 and not checks[0].verdict.explanations:
        unscaled = judge.check(slipped_stages.slipped_scores(trace, "scores"))
        return unscaled if unscaled.verdict.explanations else min(checks, key=_distance)
    return checks[0]


def _check_gradient(
    trace: Trace, stage: str, given: Array, how: Precision, asking: Asking
) -> StageCheck:
    scene, name = trace.scene, stage.removeprefix("grad_")
    shape, by_head, is_direct = scene.inputs[name].shape, len(given) > 1, name in DIRECT_INPUTS
    # A key head that several query heads share gets the sum of their gradients.
    group = shape[0] * shape[1] // given.size
    if group > 1:
        given, by_head = ops.merge_heads(given)[None], False
    elif not by_head and given.shape[1:] != shape:
        finding = f"This is transposed: the gradient has the shape of {name}."
        verdict = Judgement(False, (), finding, (("gradient-transposed",),))
        return StageCheck(stage, verdict, np.zeros((0, 0, 0)))
    losses = {"": upstream_of(scene)}
    if scene.upstream is None:
        losses = {
            " The loss was taken as output.sum().": np.ones(scene.output_shape),
            " The upstream gradient was taken as Backward shows it.": upstream_of(scene),
        }

    def laid(flat: Array) -> Array:
        if group > 1:
            grouped = flat.reshape(shape[0], -1, group, shape[1] // scene.heads)
            return np.reshape(grouped.sum(axis=2), given.shape)
        return ops.split_heads(flat[0], scene.heads) if by_head else flat

    checks = []
    for words, upstream in losses.items():

        def gradient(made: Trace, upstream: Array = upstream) -> Array:
            return laid(backward(made, upstream).inputs[name][None])

        judge = _Judge(
            trace, stage, given, gradient, how, asking, by_head, is_direct and group == 1
        )
        check = judge.check(slipped_stages.slipped_gradients(trace, upstream, name, laid))
        finding = check.verdict.finding + words
        checks.append(replace(check, verdict=replace(check.verdict, finding=finding)))
    return min(checks, key=lambda c: (not c.verdict.correct, not c.step, _distance(c)))


def _distance(check: StageCheck) -> float:
    return float(np.abs(np.nan_to_num(check.difference)).mean())


def _gaps(given: Array, made: Array) -> Array:
    same = (given == made) | (np.isnan(given) & np.isnan(made))
    gaps: Array = np.nan_to_num(np.abs(given - made), nan=np.inf, posinf=np.inf)
    return np.where(same, 0, gaps)


class _Judge:
    """Compares one stage with what `compute` makes of the trace, and then with each slip."""

    def __init__(
        self,
        trace: Trace,
        stage: str,
        given: Array,
        compute: Callable[[Trace], Array],
        how: Precision,
        asking: Asking,
        by_head: bool,
        heads_in_columns: bool = False,
    ) -> None:
        scene = trace.scene
        self._stage, self._how, self._asking, self._by_head = stage, how, asking, by_head
        self._heads = tuple(range(scene.heads))
        self._column_heads = scene.heads if heads_in_columns and not by_head else 0
        self._part = slice(None)
        if by_head and (len(given) < scene.heads or asking.head is not None):
            head = asking.single_head
            self._heads, self._part = (head,), slice(head, head + 1)
        self._given = given[self._part] if len(given) > 1 else given
        self._right = compute(trace)[self._part]
        self._allowed = allowance(
            scene, lambda each: compute(each)[self._part], self._right, self._given, how
        )
        if asking.tolerance is not None:
            fixed = np.full(self._given.shape, asking.tolerance + 1e-12)
            self._allowed = Allowance(fixed, fixed)

    def check(self, singles: Iterable[Candidate], pairs: Iterable[Candidate] = ()) -> StageCheck:
        gaps, tolerance = _gaps(self._given, self._right), self._asking.tolerance
        wrong, own_misfit = gaps > self._allowed.limit, self._misfit(gaps)
        fits = self._fits(singles, own_misfit, lenient=bool(wrong.any()))
        if wrong.any() and not fits and self._given.size >= _NUMBERS_TO_NAME_A_PAIR:
            fits = self._fits(pairs, own_misfit, lenient=False)
        if not wrong.any():
            unexplained = (gaps > self._allowed.rounding).any()
            better = [fit for fit in fits if unexplained and 4 * fit[0] < own_misfit]
            if not better:
                return self._agreement([each for misfit, each in fits if misfit <= 2 * own_misfit])
            fits, wrong = better, gaps > self._allowed.rounding
        fits = [fit for fit in fits if fit[0] <= max(2 * fits[0][0], 0.5)]
        named = kindest([tuple(dict.fromkeys(f.slip for f in each.forms)) for _, each in fits])
        close = tolerance is None and (gaps <= 0.02 * self._largest(self._right)).all()
        advice = "" if fits else _NEAR_MISS if close else NONE_FITS

        matrix, row, column = map(int, np.unravel_index(wrong.argmax(), wrong.shape))
        heads = (self._heads[matrix],) if self._by_head else self._heads
        if self._column_heads:
            by_head = ops.split_heads(wrong[0].astype(np.float64), self._column_heads)
            head, row, column = map(int, np.unravel_index(by_head.argmax(), by_head.shape))
            heads, column = (head,), column + head * by_head.shape[-1]
        mismatch = should_be(self._right[matrix, row, column], self._given[matrix, row, column])
        finding = f"Row {row + 1}, column {column + 1} {mismatch}."
        verdict = Judgement(False, heads, finding, named, advice=advice)
        step = first_step(fits[0][1].forms) if fits else ""
        return StageCheck(self._stage, verdict, self._difference(), matrix, step)

    def _agreement(self, rivals: list[Candidate]) -> StageCheck:
        tolerance = self._asking.tolerance
        doubts = list(dict.fromkeys(each.forms[0].slip for each in rivals))
        within = f"agrees to {self._how.words}" if tolerance is None else f"is within {tolerance:g}"
        advice = doubt(doubts, tolerance, "numbers") if doubts else ""
        verdict = Judgement(True, self._heads, f"Every number {within}.", (), tuple(doubts), advice)
        # Numbers that are rounded away to nothing agree with anything small.
        if tolerance is None and not self._given.any() and self._largest(self._right) > 1e-9:
            verdict = Judgement(False, self._heads, "Every number is 0.", advice=_MORE_DIGITS)
        return StageCheck(self._stage, verdict, self._difference())

    def _difference(self) -> Array:
        return np.where(self._given == self._right, 0, self._given - self._right)

    @staticmethod
    def _largest(values: Array) -> float:
        return float(np.abs(values[np.isfinite(values)]).max(initial=0))

    def _misfit(self, gaps: Array, rows: slice = slice(None)) -> float:
        """A typical gap, in units of what rounding explains."""
        return float(np.sqrt(np.mean(np.square(gaps / self._allowed.rounding[:, rows]))))

    def _fits(
        self, candidates: Iterable[Candidate], own_misfit: float, lenient: bool
    ) -> list[tuple[float, Candidate]]:
        """A slip magnifies rounding in its own way, so if `lenient` it need only be far nearer."""
        fits, last = [], slice(-1, None)
        reach = min(5.0, own_misfit / 10) if lenient else 0.0
        for each in candidates:
            if self._given.size > 64:
                gaps = _gaps(self._given[:, last], each.make(True)[self._part, last])
                fitting = bool((gaps <= self._allowed.limit[:, last]).all())
                if not fitting and self._misfit(gaps, last) > 4 * reach:
                    continue
            made = each.make(False)[self._part]
            gaps = _gaps(self._given, made)
            fitting = bool((gaps <= self._allowed.limit).all()) or self._misfit(gaps) <= reach
            differs = _gaps(self._right, made).max() > 1e-9 * self._largest(self._right) + 1e-15
            if fitting and differs:
                fits.append((self._misfit(gaps), each))
        return sorted(fits, key=lambda fit: round(fit[0], 6))
