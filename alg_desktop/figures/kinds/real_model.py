"""Figures that run the starter model on the learner's own text."""

import math
from typing import Annotated

import numpy as np

from alg_desktop.figures import parts
from alg_desktop.figures.kind import State, kind
from alg_desktop.figures.kinds.common import shares
from alg_desktop.figures.parameters import Choice, Numbers, Typed
from alg_desktop.figures.parts import Bars, Button, Column, Drawing, Entry, Grid, Slider, Switch
from alg_desktop.figures.starter import (
    STORY,
    candidates,
    continued,
    ends_story,
    probabilities_of,
    read,
    starter,
    word,
)
from alg_desktop.interpret.findings import percent
from alg_desktop.interpret.links import LabLink
from alg_desktop.numbers.phrases import counted, number, numbered, share
from alg_desktop.numbers.ranges import steps
from alg_desktop.transformer.generation import Sampling, draw, likeliest

_GUESSES = 4
_CANDIDATES = 7
_ENTRIES_SHOWN = 6
_LONGEST_SENTENCE = 12  # tokens
_NEARLY_TIED = 0.75  # the runner-up's chance, as a share of the favourite's
_DEEPEST_SURPRISE = 4  # nats


@kind("prompt")
def prompt(
    state: State,
    text: Annotated[str, Typed(f"{STORY} They played with the")],
    show: Annotated[str, Choice(("guess", "look", "switch"))],
    attention: bool = True,
) -> Drawing:
    """This is a real model, running on your computer. Change the story, and watch its guess."""
    reading = read(text, attention)
    p = probabilities_of(reading.trace.logits)
    best = likeliest(p, _GUESSES)

    def write(most: int) -> None:
        for _ in range(most):
            token = int(read(state.inputs["text"], attention).trace.logits.argmax())
            state.inputs["text"] = continued(state.inputs["text"], token)
            if word(token) == "." or ends_story(token):
                return

    guess = f"Its best guess is “{word(best[0])}”, with a chance of {percent(p[best[0]])}."
    if ends_story(best[0]):
        guess = "It expects the story to end here. Write on, and it starts a new one."
    elif p[best[1]] > _NEARLY_TIED * p[best[0]]:
        guess = f"It cannot tell what comes next. “{word(best[0])}” only just leads."
    layout: list[parts.Part | parts.Table] = [Entry("text", "Your story")]
    if show == "guess":
        pieces = [starter().tokenizer.piece(token) for token in (*reading.ids, best[0])]
        only_the_guess = np.append(np.full(len(reading.ids), np.nan), p[best[0]])
        layout.append(parts.Tokens("story", "With its guess", pieces, only_the_guess, "Chance", 1))
        one = Button("Add its best guess", lambda: write(1))
        layout.append(
            parts.Flow([one, Button("Write to the full stop", lambda: write(_LONGEST_SENTENCE))])
        )
    else:
        layout.append(reading.tokens("look", "Where it looks", reading.look, "Share of its look"))
        seen = word(reading.ids[reading.look.argmax()])
        lead = f"It looks hardest at “{seen}”."
        if not attention:
            lead = f"It cannot look back, so it sees only “{word(reading.ids[-1])}”."
        guess = f"{lead} {guess}"
    if show == "switch":
        layout.append(Switch("attention", "Attention: let it look back"))
    column = Column("p", "Chance of coming next", p[best], "accent", (0, 1), write=percent)
    layout.append(Bars("What comes next", candidates(best), column))
    layout.append(parts.Link("Open the Lab", LabLink("write")))
    return Drawing(layout, guess + reading.caution, favourite=word(best[0]), chance=p[best[0]])


@kind("sampling")
def sampling(
    state: State,
    text: Annotated[str, Typed("Mia and Tom went to the park. Tom")],
    temperature: float = 1,
    top_k: int = 0,
    top_p: float = 1,
) -> Drawing:
    """Draw a few tokens from the starter model. Then turn each dial, and see which tokens are
    still in the draw."""
    reading, size = read(text), starter().config.vocabulary
    logits, draws = reading.trace.logits, state.input("draws", 0)
    p, best = Sampling(temperature, top_k or None, top_p).chances(logits), likeliest(logits, 6)

    def write() -> None:
        state.inputs.update(text=continued(text, draw(p, draws, 0)), draws=draws + 1)

    columns = (
        shares(name, title, np.append(each[best], np.delete(each, best).sum()), tone)
        for name, title, each, tone in (
            ("model", "The model's", probabilities_of(logits), "muted"),
            ("p", "In the draw", p, "accent"),
        )
    )
    kept = int((p > 0).sum())
    layout = (
        Entry("text", "The text so far"),
        parts.Flow([Button("Draw a token", write)]),
        Bars("Chances", [*map(word, best), "all others"], *columns),
        Slider("temperature", "Temperature", steps(0, 4, 0.25)),
        Slider("top_p", "Top-p", steps(0.05, 1, 0.05)),
        Slider("top_k", "Top-k (0 is off)", range(_CANDIDATES + 1)),
    )
    return Drawing(
        layout,
        f"The draw is among {counted(kept, 'token')} of {size}. “{word(best[0])}” has a chance "
        f"of {share(p[best[0]])}.{reading.caution}",
        kept=kept,
    )


@kind("every-row", compact=True)
def every_row(
    state: State, text: Annotated[str, Typed(f"{STORY} They played with the")]
) -> Drawing:
    """Pick a token. Follow its row down through the starter model, to its guess at the token
    after it."""
    reading, config = read(text), starter().config
    count = len(reading.ids)
    row = state.row("tokens", count, opening=count - 1)
    trace = reading.trace_to(row + 1)
    p = probabilities_of(trace.logits)
    best = likeliest(p, 3)
    stream = trace.streams[:, -1, :_ENTRIES_SHOWN]
    stages = ["embedded", *numbered(config.layers, "block")]
    title = f"Its row: the first {_ENTRIES_SHOWN} of {config.d} numbers"
    layout = (
        Entry("text", "The text"),
        reading.tokens("tokens", "Tokens", np.array(reading.ids), "Id", limit=0),
        Grid("stream", title, stream.round(1), rows=stages, shade="signed"),
        Bars("Its guess", candidates(best), shares("p", "Chance", p[best])),
    )
    return Drawing(
        layout,
        f"The stream is {count} × {config.d}, and the logits are {count} × {config.vocabulary}. "
        f"Row {row + 1}, “{word(reading.ids[row])}”, has seen {counted(row + 1, 'token')} and "
        f"favours “{word(best[0])}”.{reading.caution}",
        favourite=word(best[0]),
    )


@kind("surprise")
def surprise(
    state: State,
    text: Annotated[str, Typed(f"{STORY} Tom gave the kite to Mia.")],
    picked: Annotated[int, Numbers(3, low=1, high=48, whole=True)],
    attention: bool = True,
) -> Drawing:
    """The darker a token, the more it surprised the starter model. Pick one, or change a word."""
    reading = read(text, attention)
    nats, count = np.abs(reading.surprise.astype(float)), len(reading.ids)
    row = state.row("surprise", count, opening=picked - 1)
    loss = nats[1:].mean() if count > 1 else 0.0
    blind = math.log(starter().config.vocabulary)
    column = Column("losses", "Loss, in nats", np.array([loss, blind]), "accent", (0, blind))
    layout = (
        Entry("text", "The text"),
        reading.tokens("surprise", "Surprise at each token", nats, "Nats", _DEEPEST_SURPRISE),
        Switch("attention", "Attention"),
        Bars("Loss", ("this model", "blind guessing"), column),
    )
    if count == 1:
        return Drawing(layout, "Type two tokens or more: nothing predicts the first.", loss=loss)
    said = "Nothing predicts the first token."
    if row:
        said = (
            f"After “{word(reading.ids[row - 1])}”, “{word(reading.ids[row])}” had a chance of "
            f"{share(math.exp(-nats[row]))}, which costs {number(nats[row])} nats."
        )
    return Drawing(
        layout,
        f"{said} The mean of {counted(count - 1, 'prediction')} is {number(loss)} nats, or "
        f"{number(loss / math.log(2))} bits: a perplexity of {math.exp(loss):,.2f}."
        f"{reading.caution}",
        loss=loss,
    )
