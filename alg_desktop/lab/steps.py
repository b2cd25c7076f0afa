"""What each step through the model says and plots, from the real numbers."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from alg_desktop.interpret.findings import percent, prediction_finding, where_it_looks
from alg_desktop.interpret.target import Target
from alg_desktop.lab.prediction import Prediction
from alg_desktop.nn.ops import Array
from alg_desktop.numbers import format_number
from alg_desktop.numbers.phrases import counted
from alg_desktop.pretrained.recorder import Head

_MOST_BARS, _MOST_ROWS, _MOST_COLUMNS = 8, 8, 5


class Step(NamedTuple):
    words: str
    plot_title: str = ""
    values: Array | None = None  # a list is drawn as bars, and a matrix as a heatmap
    rows: Sequence[str] = ()


def _tokens(shown: Prediction, head: Head, target: Target) -> Step:
    run = shown.trace.run
    words = f"Your text is {counted(len(run.ids), 'token')}. The last, "
    words += f"“{run.labels[-1]}”, is number {run.ids[-1]:,} in a list of "
    words += f"{run.config.vocabulary:,}. We follow that token, because its row makes the "
    words += "prediction." + " A dot (·) marks a space." * any("·" in each for each in run.labels)
    return Step(words)


def _embedding(shown: Prediction, head: Head, target: Target) -> Step:
    traced, config = shown.trace, shown.trace.run.config
    words = f"Here a row has {config.d:,} numbers. The picture stands the first few under each "
    words += "token as colours: orange is positive and blue negative."
    words += {
        "learned": " A second row, for the token's position, has been added to each.",
        "rotary": " This model puts positions in later, by turning queries and keys.",
    }.get(config.positions, "")
    corner = traced.streams[0, -_MOST_ROWS:, :_MOST_COLUMNS]
    return Step(words, "The start of each row", corner, traced.run.labels[-_MOST_ROWS:])


def _stream(shown: Prediction, head: Head, target: Target) -> Step:
    traced, layer = shown.trace, head[0]
    words = f"The striped band is the row of “{traced.run.labels[-1]}”, a stripe for each of its "
    words += f"first numbers. At each + a change is added. In layer {layer}:"
    stages = (
        traced.streams[layer, -1],
        traced.attention[layer],
        traced.feed_forward[layer],
        traced.streams[layer + 1, -1],
    )
    names = ("comes in", "+ attention", "+ feed-forward", "= goes out")
    return Step(words, "The start of the row", np.stack(stages)[:, : _MOST_COLUMNS - 1], names)


def _norm(shown: Prediction, head: Head, target: Target) -> Step:
    sizes = np.sqrt(np.square(shown.trace.streams[:, -1]).mean(axis=1))
    words = f"The row's numbers have a typical size of {format_number(sizes[0], 2)} at the start, "
    words += f"and {format_number(sizes[-1], 2)} after the last layer. With a norm before it, a "
    words += "part need not care. The stream itself is left as it is."
    names = ["at the start", *(f"after layer {layer}" for layer in range(len(sizes) - 1))]
    return Step(words, "Typical size (root mean square)", sizes, names)


def _attention(shown: Prediction, head: Head, target: Target) -> Step:
    run, weights = shown.trace.run, shown.trace.looks[head]
    words = f"Layer {head[0]}, head {head[1]} {where_it_looks(shown.trace, head)}."
    if head in run.off:
        words += " It is switched off, so it fetches nothing."
    keys = np.sort(np.argsort(-weights, kind="stable")[:_MOST_BARS])
    names = [f"{key + 1}  {run.labels[key]}" for key in keys]
    return Step(words, f"Where “{run.labels[-1]}” looks most", weights[keys], names)


def _feed_forward(shown: Prediction, head: Head, target: Target) -> Step:
    hidden, config = shown.trace.hidden[head[0]], shown.trace.run.config
    words = f"It widens the row from {config.d:,} numbers to {len(hidden):,} units, lets each "
    words += "respond or stay quiet, and narrows the result to a change for the stream."
    names = [f"unit {unit}" for unit in range(len(hidden))]
    return Step(words, f"The units of layer {head[0]}", hidden, names)


def _block(shown: Prediction, head: Head, target: Target) -> Step:
    count, layer = len(shown.layer_guesses), head[0]
    name = shown.trace.model.label(target.token)
    words = f"This model has {count}. Pick one in the picture's strip to open it. The stronger "
    words += f"its shade, the likelier “{name}” would be if the model stopped there."
    guesses = shown.guesses(shown.lens.probabilities[layer], target.token)
    chances, names = np.array([each.chance for each in guesses]), [each.label for each in guesses]
    return Step(words, f"Best guesses after layer {layer}", chances, names)


def _scores(shown: Prediction, head: Head, target: Target) -> Step:
    traced = shown.trace
    guesses = shown.guesses(traced.probabilities, target.token, _MOST_BARS)
    words = f"Each of the {len(traced.logits):,} tokens has a row of its own. Its score is the dot "
    words += "product of that row with the last token's. Only the gaps between scores matter."
    scores = traced.logits[[each.token for each in guesses]]
    return Step(words, "The highest scores", scores, [each.label for each in guesses])


def _probabilities(shown: Prediction, head: Head, target: Target) -> Step:
    traced = shown.trace
    guesses = shown.guesses(traced.probabilities, target.token, _MOST_BARS)
    chances = np.array([each.chance for each in guesses])
    words = f"{prediction_finding(traced, target)} All the tokens that are not shown share "
    words += f"{percent(1 - chances.sum())}. Next, three ways to ask why."
    return Step(words, "The likeliest next tokens", chances, [each.label for each in guesses])


# By the name of the part, in the order that they are stepped through.
STEPS: dict[str, Callable[[Prediction, Head, Target], Step]] = {
    "tokens": _tokens,
    "embedding": _embedding,
    "stream": _stream,
    "norm": _norm,
    "attention": _attention,
    "feed-forward": _feed_forward,
    "block": _block,
    "scores": _scores,
    "probabilities": _probabilities,
}
