"""Judging someone's attention weights by the digits that they gave, and saying what went wrong."""

import math
from dataclasses import dataclass, replace

import numpy as np

from alg_desktop.attention import Trace
from alg_desktop.errors import InputError
from alg_desktop.nn.ops import Array, Mask
from alg_desktop.practice import slips
from alg_desktop.practice.marking import NONE_FITS, within
from alg_desktop.practice.precision import HAND_DECIMALS, Precision
from alg_desktop.practice.question import ROUNDED
from alg_desktop.practice.weight_fit import Fit, WeightFitter

# Rounding may take a row's sum this far from 1 at most. Beyond it, too little is left to judge.
_MOST_LOST_TO_ROUNDING = 0.1
# With fewer digits than these, some pair of slips would often fit by chance.
_DIGITS_TO_NAME_A_PAIR = 2.5
_DIGITS_TO_FAIL_BY_A_PAIR = 6
_MOST_EXPLANATIONS = 4

_MORE_DIGITS = "Give more digits: these are too few to show whether the weights are right."
_NEAR_MISS = (
    "The weights are close, but they do not agree to the digits given, and no known "
    "slip fits. Rounding along the way does that, and so does half precision."
)


@dataclass(frozen=True)
class Asking:
    head: int | None = None  # the only one to check
    tolerance: float | None = None
    first_head: int = 0  # what messages count heads from
    lone_head: int = 0  # whose numbers one head's matrix holds, unless `head` says

    @property
    def single_head(self) -> int:
        return self.lone_head if self.head is None else self.head


@dataclass(frozen=True)
class Judgement:
    """On the weights or on any other stage. Its texts are plain."""

    correct: bool
    heads: tuple[int, ...]  # that this verdict is about, from 0
    finding: str  # how closely they agree, or the first thing that is wrong
    # Each is one slip, or two made together, that gives these numbers. The closest is first.
    explanations: tuple[tuple[str, ...], ...] = ()
    cannot_rule_out: tuple[str, ...] = ()  # slips that fit correct weights just as well
    advice: str = ""

    @property
    def slips(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(slip for each in self.explanations for slip in each))

    @property
    def conventions(self) -> tuple[str, ...]:
        return tuple(slip for slip in self.slips if slips.slip(slip).convention)

    @property
    def headline(self) -> str:
        if self.correct:
            return "Correct as far as these digits go." if self.cannot_rule_out else "Correct."
        by_convention = self.slips and self.slips == self.conventions
        return "Right under another convention." if by_convention else "Not correct."


def check_weights(trace: Trace, stack: Array, precision: Precision, asking: Asking) -> Judgement:
    """Check one head's weights or every head's. Raises `InputError` for a shape that no slip gives.

    A tolerance alone decides what is correct. Without one, the `precision` does.
    """
    scene, tolerance = trace.scene, asking.tolerance
    if len(stack) == 1:
        by_head = {asking.single_head: stack[0]}
    else:
        by_head = {each: given for each, given in enumerate(stack) if asking.head in (None, each)}
    checks = []
    for each, given in by_head.items():
        if scene.query_count == 1 and given.shape == (scene.key_count, 1):
            given = given.T  # One query's weights, written down the page.
        fitter = WeightFitter(trace, each, given, precision, tolerance)
        checks.append(_check_head(fitter, precision, tolerance, asking.first_head))
        if not checks[-1].correct:
            return checks[-1]
    # Code makes a slip in every head, so one head that rules it out is enough.
    doubts = [s for s in checks[0].cannot_rule_out if all(s in c.cannot_rule_out for c in checks)]
    return replace(
        checks[0],
        heads=tuple(by_head),
        cannot_rule_out=tuple(doubts),
        advice=doubt(doubts, tolerance, "weights") if doubts else "",
    )


def _check_head(
    fitter: WeightFitter, precision: Precision, tolerance: float | None, first_head: int
) -> Judgement:
    trace, heads, given = fitter.trace, (fitter.head,), fitter.given
    right = fitter.right()
    if given.shape != right.weights.shape:
        return _check_other_shape(fitter, right)
    wrong = ~within(right.gaps, 0, fitter.allowance)
    bad_sum = _bad_sum(fitter, right) if tolerance is None else ""
    if bad_sum and not right.excess:
        return Judgement(False, heads, bad_sum, advice=_MORE_DIGITS)
    if keyless := _keyless_query(trace, given, wrong):
        advice = "Softmax over no keys divides 0 by 0. Set such a row to zeros afterwards."
        return Judgement(False, heads, keyless, advice=advice)

    close = not wrong.any() and not bad_sum
    fits = _best_fits(fitter, right, _DIGITS_TO_FAIL_BY_A_PAIR if close else _DIGITS_TO_NAME_A_PAIR)
    if close:
        better = [fit for fit in fits if fitter.clearly_better(fit, right)]
        if tolerance is not None or not better:
            rivals = (fit for fit in fits if len(fit.forms) == 1 and fit.excess <= right.excess)
            doubts = tuple(dict.fromkeys(fit.slips[0] for fit in rivals))
            finding = (
                f"Every weight agrees to {precision.words}."
                if tolerance is None and not right.excess
                else f"Every weight is within {float(fitter.allowance.max()):.2g}."
            )
            return Judgement(True, heads, finding, cannot_rule_out=doubts)
        fits, wrong = better, right.gaps > fitter.rounding

    finding = _first_mismatch(given, right, wrong) if wrong.any() else ""
    if bad_sum and not (fits and finding):
        finding = f"{bad_sum} {finding}".strip()
    if fits:
        advice = _whose(fits[0], first_head)
    elif precision.decimals == 1 and within(right.gaps, 0, 0.05).all():
        advice = _MORE_DIGITS
    elif tolerance is None and precision.decimals > HAND_DECIMALS:
        near = np.minimum(ROUNDED / 2, right.weights.max(axis=-1, keepdims=True) / 10)
        advice = _NEAR_MISS if within(right.gaps, 0, near).all() else NONE_FITS
    else:
        advice = NONE_FITS
    return Judgement(False, heads, finding, kindest([fit.slips for fit in fits]), advice=advice)


def _best_fits(fitter: WeightFitter, right: Fit, digits_for_a_pair: float) -> list[Fit]:
    """The slips that fit, less any that another fits clearly better."""
    fits = fitter.singles()
    nearest = min([right, *fits], key=lambda fit: fit.excess)
    if nearest.excess >= fitter.clear_excess and fitter.digits >= digits_for_a_pair:
        fits = [fit for fit in fitter.pairs() if fitter.clearly_better(fit, nearest)] or fits
    return [
        fit
        for fit in fits
        if not fitter.clearly_better(fits[0], fit)
        and (fit.weights.shape != right.weights.shape or fit.differs_from(right))
    ]


def kindest(explanations: list[tuple[str, ...]]) -> tuple[tuple[str, ...], ...]:
    """Nobody is blamed for a slip when a convention gives the same numbers."""
    blame = [sum(not slips.slip(each).convention for each in ids) for ids in explanations]
    least = (ids for ids, n in zip(explanations, blame, strict=True) if n == min(blame))
    return tuple(dict.fromkeys(least))[:_MOST_EXPLANATIONS]


def _check_other_shape(fitter: WeightFitter, right: Fit) -> Judgement:
    (rows, columns), (queries, keys) = fitter.given.shape, right.weights.shape
    finding = (
        f"The weights are {rows} x {columns}, but this scene's are {queries} x {keys}: "
        "a row for each query, a column for each key."
    )
    if not (fits := _best_fits(fitter, right, _DIGITS_TO_NAME_A_PAIR)):
        raise InputError(finding)
    return Judgement(False, (fitter.head,), finding, kindest([fit.slips for fit in fits]))


def _bad_sum(fitter: WeightFitter, right: Fit) -> str:
    """Words on the first row that misses its sum by more than rounding would."""
    wanted = right.weights.sum(axis=-1)
    # Rounding errors mostly cancel, so their sum grows with the root of their number.
    by_rounding = max(2, math.sqrt(right.weights.shape[1])) * fitter.place.max(axis=-1)
    slack = np.maximum(fitter.allowance.max(axis=-1), by_rounding) if right.excess else np.inf
    with np.errstate(all="ignore"):
        sums = fitter.given.sum(axis=-1)
        off = ~within(sums, wanted, np.minimum(slack, _MOST_LOST_TO_ROUNDING))
    if not (rows := np.flatnonzero(off & np.isfinite(sums))).size:
        return ""
    row = rows[0]
    return f"The weights of query {row + 1} add up to {sums[row]:.6g}, not {wanted[row]:.0f}."


def _keyless_query(trace: Trace, given: Array, wrong: Mask) -> str:
    """Words for weights whose only fault is NaN for a query that may attend to no key."""
    if trace.allowed is None or not wrong.any():
        return ""
    excused = np.isnan(given) & ~trace.allowed.any(axis=-1, keepdims=True)
    if (wrong & ~excused).any():
        return ""
    query = np.argwhere(wrong)[0][0] + 1
    return f"Query {query} may attend to no key, so its weights should be 0, not NaN."


def _first_mismatch(given: Array, right: Fit, wrong: Mask) -> str:
    row, column = np.unravel_index(wrong.argmax(), wrong.shape)
    mismatch = should_be(right.weights[row, column], given[row, column])
    return f"Query {row + 1}, key {column + 1} {mismatch}."


def should_be(wanted: float, given: float) -> str:
    """With enough digits to tell the two apart."""
    digits = next((n for n in range(4, 17) if f"{wanted:.{n}g}" != f"{given:.{n}g}"), 17)
    return f"should be {wanted:.{digits}g}, not {given:.{digits}g}"


def _whose(fit: Fit, first_head: int) -> str:
    heads = [form.changes["head"] for form in fit.forms if form.slip == "wrong-head"]
    return f"These weights belong to head {heads[0] + first_head}." if heads else ""


def doubt(slip_ids: list[str], tolerance: float | None, what: str) -> str:
    names = "; ".join(slips.slip(each).name for each in slip_ids[:_MOST_EXPLANATIONS])
    others = "; and others" if len(slip_ids) > _MOST_EXPLANATIONS else ""
    remedy = "Give more digits" if tolerance is None else "Give more digits and a lower tolerance"
    return f"These digits cannot tell the right {what} from: {names}{others}. {remedy} to be sure."
