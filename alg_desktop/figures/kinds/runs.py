"""Figures of whole training runs, each of which really trains a small model on the stories."""

import threading
from dataclasses import replace
from functools import cache
from typing import Annotated

import numpy as np

from alg_desktop.figures.charts import Chart, Curve, Dot, Line
from alg_desktop.figures.kind import State, kind
from alg_desktop.figures.parameters import Numbers
from alg_desktop.figures.parts import Button, Drawing, Flow, Slider, Switch
from alg_desktop.figures.toy_training import guessing_loss, story_text, table_run
from alg_desktop.nn import Array
from alg_desktop.numbers.phrases import counted, number
from alg_desktop.numbers.ranges import decades, span
from alg_desktop.training.bigram import bigram_loss
from alg_desktop.training.corpus import read_corpus
from alg_desktop.training.recipe import Recipe
from alg_desktop.training.text import text_from_string
from alg_desktop.training.trainer import Trainer

_STEADY = Recipe(steps=96, batch=32, warm_up=0, cool_down=0, weight_decay=0)
_RATES = decades(0.001, 10, (1, 3))
_TINY_GPT = Recipe(
    layers=1, heads=2, width=32, context=12, batch=12, steps=300, rate=0.015, deviation=0.1
)
_STRIDE = 20


def _loss_chart(steps: int, *curves: tuple[str, str, Array], height: int = 220) -> Chart:
    """Each curve is its tone, its name and its points."""
    top = span((0, guessing_loss() + 0.3), np.concatenate([each[2][:, 1] for each in curves]))[1]
    chart = Chart("The loss at each step", ((0, steps), (0, top * 1.3)), height, ("step", "loss"))
    chart.add(*(Curve(points, tone, name) for tone, name, points in curves))
    chart.legend = [(tone, name) for tone, name, _ in curves]
    return chart


@kind("rate-sweep")
def rate_sweep(state: State, rate: Annotated[float, Numbers(0.001, "", 0.001, 10)]) -> Drawing:
    """A small model learns the stories' next character, in 96 steps of Adam. Each rate that you
    try adds a dot below."""
    run, tried = table_run(replace(_STEADY, rate=rate)), state.input("tried", dict[float, float]())
    tried[rate] = loss = float(run.held_out[-1])
    curve = _loss_chart(
        _STEADY.steps, ("accent", "Held out", np.c_[run.steps, run.held_out]), height=140
    )
    top, titles = span((0, 5), tried.values(), 0.5)[1], ("rate", "last loss")
    ends = Chart("Where each rate ended", ((-3.2, 1.2), (0, top)), 130, titles, axes=False)
    ends.log_bases, ends.x_ticks = (10, None), {n: f"{10.0**n:g}" for n in range(-3, 2)}
    ends.add(*(Dot((np.log10(r), end), "muted", name="A run") for r, end in tried.items()))
    untrained = [(-3.2, run.held_out[0]), (1.2, run.held_out[0])]
    ends.add(Line(untrained, "muted", "untrained", dashed=True, width=1))
    ends.add(Dot((np.log10(rate), loss), "accent", "this run"))
    sentence = f"At a rate of {rate:g}, the loss goes from {number(run.held_out[0])} to "
    layout = curve, ends, Slider("rate", "Learning rate, η", _RATES)
    return Drawing(layout, f"{sentence}{number(loss)}.", loss=loss)


@kind("rate-schedule")
def rate_schedule(
    rate: Annotated[float, Numbers(1, "", 0.001, 10)], warm_up: bool = False, decay: bool = False
) -> Drawing:
    """The same model and the same batches, with a steady rate and with a schedule."""
    steady = replace(_STEADY, rate=rate)
    recipe = replace(steady, warm_up=0.2 * warm_up, cool_down=0.7 * decay)
    plain, run = table_run(steady), table_run(recipe)
    window, titles = ((0, recipe.steps), (0, 1.6 * rate)), ("step", "rate")
    rates = Chart("The rate at each step", window, 100, titles, grows=False)
    points = [(step, recipe.rate_at(step)) for step in range(1, recipe.steps + 1)]
    rates.add(Curve(points, "accent", "The rate"))
    losses = _loss_chart(
        recipe.steps,
        ("muted", "Steady", np.c_[plain.steps, plain.held_out]),
        ("accent", "Your schedule", np.c_[run.steps, run.held_out]),
        height=150,
    )
    switches = Flow([Switch("warm_up", "Warm up"), Switch("decay", "Decay")])
    loss, usual = run.held_out[-1], plain.held_out[-1]
    sentence = f"The held-out loss ends at {number(loss)}, against {number(usual)} when steady."
    layout = rates, losses, switches, Slider("rate", "Peak rate", _RATES)
    return Drawing(layout, sentence, loss=loss, steady=usual)


@kind("overfitting")
def overfitting(
    characters: Annotated[int, Numbers(250, "", 125, 8000, whole=True)], decay: float = 0
) -> Drawing:
    """A small model learns the next character from a short text. The held-out text is always the
    same 1,000 characters."""
    run = table_run(replace(_STEADY, steps=240, rate=0.15, weight_decay=decay), characters)
    chart = _loss_chart(
        int(run.steps[-1]),
        ("accent", "Training", np.c_[run.steps, run.training]),
        ("warn", "Held out", np.c_[run.steps, run.held_out]),
    )
    best = int(run.held_out.argmin())
    chart.add(Dot((run.steps[best], run.held_out[best]), "warn", "best"))
    sliders = (
        Slider("characters", "Characters to train on", [125 * 2**n for n in range(7)]),
        Slider("decay", "Weight decay, λ", (0.0, 0.01, 0.03, 0.1, 0.3, 1.0)),
    )
    training, held_out = run.training[-1], run.held_out[-1]
    sentence = (
        f"It ends at {number(training)} on its training text, and {number(held_out)} held out. "
        f"The best held-out loss was {number(run.held_out[best])}, at step {run.steps[best]:.0f}."
    )
    numbers = {"training": training, "held_out": held_out, "best": run.held_out[best]}
    return Drawing([chart, *sliders], sentence, **numbers)


class _TinyRun:
    """One seed gives one run, so every figure shares it, and no step is taken twice."""

    def __init__(self) -> None:
        stories = read_corpus(text_from_string("Stories", story_text()), _TINY_GPT)
        self.bigram = bigram_loss(stories.training, stories.held_out, stories.tokens.size)
        self._trainer, self._lock = Trainer(stories, _TINY_GPT), threading.Lock()
        self._points = [(0, self._trainer.held_out_loss())]

    def points_to(self, step: int) -> list[tuple[int, float]]:
        with self._lock:  # A course may be verified on another thread.
            while self._trainer.step + _STRIDE <= step:
                for _ in range(_STRIDE):
                    self._trainer.take_step()
                self._points.append((self._trainer.step, self._trainer.held_out_loss()))
            return self._points[: step // _STRIDE + 1]


_tiny_run = cache(_TinyRun)


@kind("training-loop")
def training_loop(
    state: State, steps: Annotated[int, Numbers(0, "", 0, _TINY_GPT.steps, whole=True)]
) -> Drawing:
    """A real GPT of one block, with the Lab's trainer. Train it until it passes the bigram."""
    run = _tiny_run()
    points = run.points_to(steps)
    step, loss = points[-1]
    chart = _loss_chart(_TINY_GPT.steps, ("accent", "The GPT, held out", np.array(points)))
    chart.add(Line([(0, run.bigram), (_TINY_GPT.steps, run.bigram)], "muted", dashed=True))
    chart.add(Dot((step, loss), "accent"))
    chart.legend = [*chart.legend, ("muted", "The bigram")]
    further = min(step + _STRIDE, _TINY_GPT.steps)
    buttons = (
        Button(f"Take {_STRIDE} steps", lambda: state.inputs.update(steps=further), step < further),
        Button("Start again", lambda: state.inputs.update(steps=0)),
    )
    sentence = (
        f"After {counted(step, 'step')}, the held-out loss is {number(loss)}. "
        f"The bigram gets {number(run.bigram)}."
    )
    return Drawing([chart, Flow(buttons)], sentence, loss=loss, bigram=run.bigram)
