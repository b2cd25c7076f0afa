"""How any one computed number was made, with the real numbers filled in."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from alg_desktop.nn import ops
from alg_desktop.numbers import format_short
from alg_desktop.scenes.spans import Span
from alg_desktop.scenes.stages import PER_HEAD, Cell, Region, Stages, title, tone

MOST_TERMS = 6


@dataclass(frozen=True)
class Arithmetic:
    rule: str  # in words
    sum_spans: Sequence[Span]  # the same with numbers
    value: float  # worked out from those numbers, not copied from the trace
    sources: Sequence[Region]
    name: Sequence[Span] = ()  # of the cell

    @property
    def spans(self) -> list[Span]:
        result = Span(format_short(self.value, 4), strong=True)
        sums = [*self.sum_spans, Span(" = ")] if self.sum_spans else []
        return [*self.name, Span(f"  {self.rule}\n", "muted"), *sums, result]


@np.errstate(over="ignore")
def explain(stages: Stages, cell: Cell) -> Arithmetic:
    arithmetic = _Worker(stages, cell).work(stages.source(cell.stage))
    return replace(arithmetic, name=_name(stages, cell))


def _name(stages: Stages, cell: Cell) -> list[Span]:
    def named(names: Sequence[str], index: int, kind: str) -> str:
        return f"“{names[index].strip()[:30]}”" if names else f"{kind} {index + 1}"

    scene = stages.scene
    if cell.stage in PER_HEAD:
        place = [named(stages.key_names, cell.column, "key")]
        if scene.query_count > 1:
            place = [f"{named(stages.query_names, cell.row, 'query')} to {place[0]}"]
        if scene.heads > 1:
            place.append(f"head {cell.head + 1}")
    else:
        place = [named(stages.row_names(cell.stage), cell.row, "row"), f"column {cell.column + 1}"]
    return [
        Span(title(cell.stage), tone(cell.stage), strong=True),
        Span(f", {', '.join(place)}:", verbatim=True),
    ]


def _number(value: float, stage: str = "", bracketed: bool = True) -> Span:
    text = format_short(value, 3 if abs(value) >= 0.1 else 4)
    return Span(f"({text})" if bracketed and value < 0 else text, tone(stage))


def _added(count: int, term: Callable[[int], Iterable[Span]], size: Sequence[float]) -> list[Span]:
    """A sum of terms. Of a long one, the largest are written out."""
    shown: Sequence[int] = range(count)
    if count > MOST_TERMS:
        shown = sorted(np.argsort(size, kind="stable")[1 - MOST_TERMS :].tolist())
    spans = [run for index in shown for run in (Span(" + "), *term(index))][1:]
    if len(shown) < count:
        # One unbroken phrase: at the end of a line, "+ 59" would read as a term.
        spans.append(Span(f" +\u00a0{count - len(shown):,}\u00a0smaller\u00a0terms", "muted"))
    return spans


class _Worker:
    """One method for each kind of step."""

    def __init__(self, stages: Stages, cell: Cell) -> None:
        self.stages, self.scene = stages, stages.scene
        self.i, self.j, self.head = cell.row, cell.column, cell.head
        if cell.stage not in PER_HEAD:
            self.head = cell.column // len(stages.head_columns(cell.stage, 0))

    def work(self, stage: str) -> Arithmetic:
        i, j = self.i, self.j
        row, column, own = self.row, self.column, self.head_row
        variable = stage.removeprefix("grad_")
        rotary = self.scene.positions == "rotary"
        match stage:
            case _ if stage == "upstream" or stage in self.scene.inputs:
                given = self.at(stage)
                return Arithmetic(
                    "an input, given rather than computed", [], self.one(given), [given]
                )
            case "x_placed":
                return self.position_added()
            case "q" | "k" | "v":
                rule = f"the token's row of X, dotted with a column of W_{stage.upper()}"
                return self.dot(rule, row("x_placed", i), column(f"w_{stage}", j))
            case "q_rotated" | "k_rotated":
                return self.rotated(stage[0], 1)
            case "scores":
                return self.dot("query · key", own("q_rotated", i), own("k_rotated", j))
            case "scaled":
                return self.times_scale("scores", "the dot product")
            case "masked":
                return self.masked()
            case "exponentials" | "weights":
                return self.softmax(normalised=stage == "weights")
            case "concatenated":
                rule = "each weight times its value, added up"
                return self.dot(rule, row("weights", i), column("v", j))
            case "mixed":
                rule = "a row of the joined heads, dotted with a column of W_O"
                return self.dot(rule, row("concatenated", i), column("w_o", j))
            case "output":
                parts = self.at("mixed"), self.at("x_placed")
                a, b = map(self.one, parts)
                spans = [_number(a, bracketed=False), Span(" + "), _number(b)]
                return Arithmetic("attention's result plus the layer's input", spans, a + b, parts)
            case "grad_concatenated":
                rule = "a row of the upstream gradient, dotted with a row of W_O"
                return self.dot(rule, row("upstream", i), row("w_o", j))
            case "grad_w_o":
                rule = "joined heads times upstream gradient, added over tokens"
                return self.dot(rule, column("concatenated", i), column("upstream", j))
            case "grad_weights":
                rule = "the gradient of this query's output, dotted with the key's value"
                return self.dot(rule, own("grad_concatenated", i), own("v", j))
            case "grad_v":
                rule = "weight times output gradient, added over queries"
                return self.dot(rule, column("weights", i), column("grad_concatenated", j))
            case "grad_scaled":
                return self.softmax_backward()
            case "grad_scores":
                return self.times_scale("grad_scaled", "the scaled score's gradient")
            case "grad_q" | "grad_k" if rotary:
                return self.rotated(f"{stage}_rotated", -1)
            case "grad_q" | "grad_q_rotated":
                rule = "score gradient times key, added over keys"
                return self.dot(rule, row("grad_scores", i), column("k_rotated", j))
            case "grad_k" | "grad_k_rotated":
                rule = "score gradient times query, added over queries"
                return self.dot(rule, column("grad_scores", i), column("q_rotated", j))
            case "grad_w_q" | "grad_w_k" | "grad_w_v":
                rule = f"X times the gradient of {variable[-1].upper()}, added over tokens"
                return self.dot(rule, column("x_placed", i), column(f"grad_{variable[-1]}", j))
            case "grad_x":
                return self.input_gradient()
        raise KeyError(stage)

    def region(self, stage: str, top: int, left: int, bottom: int, right: int) -> Region:
        head = self.head if stage in PER_HEAD else 0
        return Region(self.stages.source(stage), top, left, bottom, right, head)

    def at(self, stage: str, column: int | None = None) -> Region:
        j = self.j if column is None else column
        return self.region(stage, self.i, j, self.i + 1, j + 1)

    def row(self, stage: str, i: int) -> Region:
        return self.region(stage, i, 0, i + 1, self.stages.matrix(stage).shape[1])

    def head_row(self, stage: str, i: int) -> Region:
        columns = self.stages.head_columns(stage, self.head)
        return self.region(stage, i, columns.start, i + 1, columns.stop)

    def column(self, stage: str, j: int) -> Region:
        return self.region(stage, 0, j, len(self.stages.matrix(stage)), j + 1)

    def one(self, region: Region) -> float:
        return float(self.stages.values(region)[0])

    def dot(self, rule: str, first: Region, second: Region) -> Arithmetic:
        a, b = self.stages.values(first), self.stages.values(second)
        products = a * b
        spans = _added(
            len(a),
            lambda n: (_number(a[n], first.stage), Span(" × "), _number(b[n], second.stage)),
            abs(products).tolist(),
        )
        return Arithmetic(rule, spans, float(products.sum()), [first, second])

    def times_scale(self, stage: str, what: str) -> Arithmetic:
        before, scale = self.at(stage), self.stages.trace.scale
        named = f", 1/√d_k = 1/√{self.scene.d_k}" if self.scene.scale is None else ""
        spans = [_number(self.one(before), bracketed=False), Span(" × "), _number(scale)]
        return Arithmetic(
            f"{what} times the scale{named}", spans, self.one(before) * scale, [before]
        )

    def masked(self) -> Arithmetic:
        scaled, allowed = self.at("scaled"), self.stages.trace.allowed
        if allowed is None or allowed[self.i, self.j]:
            return Arithmetic(
                "not masked, so the scaled score stands", [], self.one(scaled), [scaled]
            )
        later = self.scene.causal and self.j > self.i
        why = "this key comes after the query" if later else "the mask hides this key"
        return Arithmetic(f"{why}, and exp(−∞) will be 0", [], -math.inf, [scaled])

    def softmax(self, normalised: bool) -> Arithmetic:
        stage = "scaled" if self.stages.trace.allowed is None else "masked"
        scores = self.stages.values(whole_row := self.row(stage, self.i)).astype(float)
        shift = self.stages.exponent_shift(scores).item()
        scores -= shift
        powers = np.exp(scores)
        note = f", after taking the largest, {format_short(shift)}, from each" if shift else ""

        def exp(index: int) -> list[Span]:
            return [Span(f"exp({_number(scores[index], bracketed=False).text})")]

        if not normalised:
            rule = f"e to the power of the score{note}"
            return Arithmetic(rule, exp(self.j), float(powers[self.j]), [self.at(stage)])
        if not (total := float(powers.sum())):
            return Arithmetic("every key is masked, so all weights are 0", [], 0, [whole_row])
        spans = [
            *exp(self.j),
            Span(" ÷ ("),
            *_added(len(scores), exp, powers.tolist()),
            Span(") = "),
        ]
        spans += [_number(powers[self.j]), Span(" ÷ "), _number(total)]
        rule = f"softmax: exp of this score over the sum for every key{note}"
        sources = [whole_row, self.row("exponentials", self.i)]
        return Arithmetic(rule, spans, float(powers[self.j]) / total, sources)

    def softmax_backward(self) -> Arithmetic:
        mean = self.dot("", self.row("weights", self.i), self.row("grad_weights", self.i))
        weight, gradient = self.one(self.at("weights")), self.one(self.at("grad_weights"))
        spans = [_number(weight), Span(" × ("), _number(gradient, bracketed=False), Span(" − (")]
        spans += [*mean.sum_spans, Span("))")]
        rule = "the weight, times how far its gradient is above the row's weighted mean"
        return Arithmetic(rule, spans, weight * (gradient - mean.value), mean.sources)

    def position_added(self) -> Arithmetic:
        x = self.at("x")
        angle = ops.position_angles(self.i + 1, self.stages.matrix("x").shape[1])[-1, self.j // 2]
        wave = math.cos if self.j % 2 else math.sin
        spans = [_number(self.one(x), bracketed=False)]
        spans.append(Span(f" + {wave.__name__}({_number(angle).text})"))
        rule = f"X plus this column's wave at position {self.i}, the first token being at 0"
        return Arithmetic(rule, spans, self.one(x) + wave(angle), [x])

    def rotated(self, stage: str, direction: int) -> Arithmetic:
        half = self.scene.d_k // 2
        in_second_half, pair = divmod(self.j % self.scene.d_k, half)
        angle = float(ops.position_angles(self.i + 1, self.scene.d_k)[-1, pair])
        parts = self.at(stage), self.at(stage, self.j + (-half if in_second_half else half))
        own, partner = map(self.one, parts)
        sign, turn = direction * (1 if in_second_half else -1), _number(angle).text
        spans = [_number(own, stage), Span(f" × cos({turn}) {'+' if sign > 0 else '−'} ")]
        spans += [_number(partner, stage), Span(f" × sin({turn})")]
        turned = "turned" if direction > 0 else "turned back"
        rule = f"this feature and its partner, {turned} by the angle for position {self.i}"
        return Arithmetic(
            rule, spans, own * math.cos(angle) + sign * partner * math.sin(angle), parts
        )

    def input_gradient(self) -> Arithmetic:
        paths = [
            self.dot("", self.row(f"grad_{name}", self.i), self.row(f"w_{name}", self.j))
            for name in "qkv"
        ]
        values, sources = [path.value for path in paths], [s for p in paths for s in p.sources]
        rule = "for each of Q, K and V, its gradient's row dotted with a row of its W"
        if self.scene.residual:
            sources.append(self.at("upstream"))
            values.append(self.one(sources[-1]))
            rule += ", and the residual's share"
        spans = _added(len(values), lambda n: [_number(values[n], "qkvx"[n])], values)
        return Arithmetic(rule, spans, sum(values), sources)
