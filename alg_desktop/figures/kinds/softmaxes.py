"""Figures of softmax and its relatives, as bars that read from left to right."""

from itertools import pairwise
from typing import Annotated, TypeAlias

import numpy as np

from alg_desktop.figures.charts import Area, Chart, Curve, Dot, Line, Note
from alg_desktop.figures.kind import State, kind
from alg_desktop.figures.kinds.common import Words, shares
from alg_desktop.figures.parameters import Labels, Numbers, adds_up_to_one
from alg_desktop.figures.parts import Bars, Column, Drawing, Options, Slider, Text
from alg_desktop.nn import Array, cross_entropy, log_softmax, softmax
from alg_desktop.numbers import format_short, phrases
from alg_desktop.numbers.phrases import fine, leaders, listed, number, numbered, share, vector
from alg_desktop.numbers.ranges import decades, span, steps

_Drinks: TypeAlias = Annotated[Words, Labels(["tea", "coffee", "gravel"], "n")]


def _raw(value: float) -> str:
    """As the computer holds it, including the "nan" that the lesson warns of."""
    return "nan" if np.isnan(value) else format_short(value)


def _score_column(state: State) -> Column:
    reach = span((-4, 4), state.opening("scores"), margin=1)
    return Column("scores", "Score", state.inputs["scores"], "muted", reach)


def _bars(labels: Words, *columns: Column) -> Bars:
    return Bars("From scores to probabilities", labels, *columns)


@kind("softmax")
def scores_to_shares(
    state: State, scores: Annotated[Array, Numbers([2, 1, -1], "n", -100, 100)], labels: _Drinks
) -> Drawing:
    """Drag a score. Its exponential stays positive however low you go, and what one share gains,
    the others lose."""
    raised, p, picked = np.exp(scores), softmax(scores), state.row("scores", len(scores))
    first = _score_column(state)
    second = Column("exponentials", "Exponential", raised, "warn", (0, 10), total=True, write=_raw)
    whole = Chart("The shares, end to end", ((0, 1), (-1, 1)), 54, grows=False, bare=True)
    for i, (left, right) in enumerate(pairwise([0, *np.cumsum(p)])):
        corners = (left, 0), (right, 0), (right, 0.8), (left, 0.8)
        whole.add(Area(corners, "accent", 1 if i == picked else 0.4), Line(corners[1:3], "paper"))
        if p[i] > 0.02 * len(labels[i]) + 0.02:  # The label has room.
            whole.add(Note(((left + right) / 2, -0.45), labels[i], "ink"))
    across, top = span(first.reach, scores, margin=0.5), 1.2 * max(10, raised.max())
    window, inputs = (across, (-0.12 * top, top)), np.linspace(across[0], np.log(top), 100)
    chart = Chart("The scores on the curve of exp", window, 130, ("score", "exponential"))
    chart.add(Curve(np.c_[inputs, np.exp(inputs)], "ink", "Curve of exp", width=1.5))
    for name, x, y in zip(labels, scores, raised, strict=True):
        chart.add(Line([(x, 0), (x, y)], "warn", width=5), Dot((x, y), "warn", name))
    return Drawing(
        [_bars(labels, first, second, shares("p", "Share", p, total=True)), whole, chart],
        f"The score for {labels[picked]} is {number(scores[picked])}, and its exponential is "
        f"{_raw(raised[picked])}. Divide by the total, {_raw(raised.sum())}, and its share is "
        f"{_raw(p[picked])}.",
    )


@kind("softmax-ordering")
def softmax_ordering(
    state: State,
    scores: Annotated[Array, Numbers([0, 3, -4, 1], "n", -100, 100)],
    labels: Annotated[Words, Labels(["1", "2", "3", "4"], "n")],
    shift: float = 0,
    stretch: float = 1,
) -> Drawing:
    """Drag one score past another, and their probabilities cross at the same moment. Adding to all
    of them changes nothing; multiplying does."""
    moved, first = scores * stretch + shift, _score_column(state)
    second = Column("moved", "After the sliders", moved, "warn", first.reach)
    bars = _bars(labels, first, second, shares("p", "Probability", softmax(moved), total=True))
    levels = sorted(set(moved.round(9)), reverse=True)  # np.unique would stall to import np.ma.
    order = ", ".join(" = ".join(np.array(labels)[moved.round(9) == each]) for each in levels)
    sentence = f"From first to last, by score and by probability alike: {order}."
    if stretch != 1:
        sentence += " Multiplying has changed the gaps, and so the shares."
    elif shift:
        sentence += " Adding has left every gap, and every share, as it was."
    adding = Slider("shift", "Add to all", steps(-100, 100, 1))
    multiplying = Slider("stretch", "Multiply all by", steps(-2, 3, 0.25))
    return Drawing([bars, adding, multiplying], sentence)


@kind("stable-softmax")
def stable_softmax(
    state: State, scores: Annotated[Array, Numbers([1000, 1002, 999], "n", -2000, 2000)]
) -> Drawing:
    """Slide the scores down until the plain recipe works, then on until it fails again. The stable
    recipe never notices."""
    shifted, top = scores - scores.max(), state.input("top", scores.max())
    p, names, limits = softmax(shifted + top), numbered(len(scores)), state.limits["scores"]
    with np.errstate(all="ignore"):
        raised = np.exp(shifted + top)
        naive = raised / raised.sum()
    plain = [
        Column("moved", "Score", shifted + top, "muted", limits),
        Column("plain_exponentials", "Exponential", raised, "warn", (0, 1), write=_raw),
        Column("plain_p", "Share", naive, "accent", (0, 1), write=_raw),
    ]
    stable = [
        Column("shifted", "Shifted", shifted, "muted", (-4, 0)),
        Column("exponentials", "Exponential", np.exp(shifted), "warn", (0, 1), write=_raw),
        Column("p", "Share", p, "accent", (0, 1), write=_raw),
    ]
    sentence = f"The exponentials fit in the computer, so both recipes give {vector(p, 3)}."
    if not np.allclose(naive, p, atol=5e-4):
        fault = "overflow to infinity" if top > 0 else "underflow towards zero"
        sentence = f"The plain exponentials {fault}, and dividing them fails. "
        sentence += f"The stable recipe still gives {vector(p, 3)}."
    above = Text("As written", "strong"), Bars("The plain recipe", names, *plain)
    below = Text("With the largest subtracted", "strong"), Bars("The stable recipe", names, *stable)
    return Drawing([Slider("top", "Largest score", steps(*limits, 2)), *above, *below], sentence)


@kind("temperature")
def softmax_temperature(
    state: State,
    scores: Annotated[Array, Numbers([2, 1, 0], "n", -100, 100)],
    temperature: Annotated[float, Numbers(1, "", 0.1, 100)],
) -> Drawing:
    """Turn the temperature down, then up. The gaps stretch and shrink, and the favourite never
    changes."""
    p, names, first = softmax(scores / temperature), numbered(len(scores)), _score_column(state)
    second = Column("divided", "Score ÷ τ", scores / temperature, "warn", first.reach)
    window, titles = ((-1.1, 2.1), (-0.05, 1.08)), ("τ", "probability")
    chart = Chart("Each probability at every temperature", window, 140, titles, axes=False)
    chart.log_bases, chart.x_ticks = (10, None), {-1: "0.1", 0: "1", 1: "10", 2: "100"}
    powers, power = np.linspace(-1, 2, 80), np.log10(temperature)
    chart.add(Line([(power, -1), (power, 2)], "muted", dashed=True))
    for i, curve in enumerate(softmax(scores / 10 ** powers[:, None]).T):
        chart.add(Curve(np.c_[powers, curve], "accent", f"Curve of {names[i]}", width=1.5))
        chart.add(Dot((power, p[i]), "accent", names[i]))
    slider = Slider("temperature", "Temperature, τ", decades(*state.limits["temperature"]))
    gaps = f"{number(1 / temperature)} times as wide" if temperature != 1 else "as they were"
    return Drawing(
        [_bars(names, first, second, shares("p", "Probability", p)), chart, slider],
        f"At a temperature of {number(temperature)}, the gaps are {gaps}. As at every temperature, "
        f"{phrases.verdict(scores, numbered(len(p), 'candidate'))}, with {share(p.max())}.",
    )


@kind("cross-entropy")
def prediction_loss(
    state: State,
    scores: Annotated[Array, Numbers([2, 1, -1], "n")],
    target: Annotated[Array, Numbers([0, 1, 0], "n", 0, 1, rule=adds_up_to_one)],
    labels: _Drinks,
) -> Drawing:
    """Drag the scores to make the loss small. Then make the model sure and wrong, and watch the
    point climb the curve."""
    mix, choices = target / target.sum(), dict[int | None, str](enumerate(labels))
    if mix.max() < 1:
        choices[None] = "a mix"
    real = state.input("real", None if None in choices else int(mix.argmax()))
    y = mix if real is None else np.eye(len(scores))[real]
    p, surprise = softmax(scores), -log_softmax(scores)
    loss, entropy = float(cross_entropy(y, p)), float(cross_entropy(y, y))
    columns = shares("p", "Prediction", p), Column("y", "Target", y, "good", (0, 1))
    top = span((0, 4.5), surprise[y > 0], margin=0.6)[1]
    window, titles = ((-0.03, 1.03), (-0.06 * top, top)), ("probability", "surprise")
    chart = Chart("Surprise against the probability given", window, 140, titles)
    heights = np.linspace(0, top + 1, 100)
    chart.add(Curve(np.c_[np.exp(-heights), heights], "ink", "The curve", width=1.5))
    for i in np.flatnonzero(y):
        chart.add(Line([(p[i], 0), (p[i], surprise[i])], "bad", dashed=True))
        chart.add(Dot((p[i], surprise[i]), "bad", f"{labels[i]} {number(surprise[i])}"))
    sentence = (
        f"The loss is {fine(loss)}. Of that, {fine(entropy)} is the target's entropy, and "
        f"{fine(loss - entropy)} is KL, the model's own fault."
        if real is None
        else f"The model gave {labels[real]} the probability {format_short(p[real])}, so the loss "
        f"is minus its log, {fine(loss)}. It favoured {listed(leaders(p, labels))}."
    )
    truth = Options("real", "The real word", choices, shows_label=True)
    bars = _bars(labels, _score_column(state), *columns)
    return Drawing([truth, bars, chart], sentence, loss=loss, entropy=entropy)
