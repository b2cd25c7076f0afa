"""The starter model's contributions, lens and patches, measured on three stories."""

from functools import cache
from typing import Annotated, NamedTuple, TypeAlias

import numpy as np

from alg_desktop.figures.kind import State, kind
from alg_desktop.figures.kinds.common import shares
from alg_desktop.figures.parameters import Choice
from alg_desktop.figures.parts import (
    Bars,
    Column,
    Drawing,
    Grid,
    Link,
    Options,
    Slider,
    Switch,
    Text,
)
from alg_desktop.figures.starter import read, starter
from alg_desktop.interpret.contributions import contributions
from alg_desktop.interpret.findings import head_name, percent
from alg_desktop.interpret.lens import lens
from alg_desktop.interpret.links import LabLink, MethodName
from alg_desktop.interpret.ranking import by_size
from alg_desktop.interpret.sweeps import Sweep, completed, patch_each, switch_off_each
from alg_desktop.interpret.target import Target, token_named
from alg_desktop.nn import Array
from alg_desktop.numbers.phrases import number, numbered

_OPENING = "Mia and Tom went to the park. "
_FOUND = _OPENING + "Tom found a kite. Mia sat down. "
_SWAPPED = _OPENING + "Mia found a kite. Tom sat down. "
_LEADS = (-12, 12)


class _Story(NamedTuple):
    title: str
    text: str
    answer: str
    against: str  # a second story, whose answer is the rival
    rival: str

    @property
    def target(self) -> Target:
        return Target(*(token_named(starter(), f" {each}") for each in (self.answer, self.rival)))

    def link(self, method: MethodName) -> Link:
        against = self.against if method == "patch" else None
        target, versus = f" {self.answer}", f" {self.rival}"
        to = LabLink(
            "follow", self.text, target=target, versus=versus, against=against, method=method
        )
        return Link("Open this story in the Lab", to)


_STORIES = {
    "owner": _Story(
        "Whose?", _FOUND + "The kite belonged to", "Tom", _SWAPPED + "The kite belonged to", "Mia"
    ),
    "thing": _Story(
        "With what?",
        _FOUND + "They played with the",
        "kite",
        _FOUND.replace("kite", "ball") + "They played with the",
        "ball",
    ),
    "gift": _Story(
        "To whom?", _FOUND + "Tom gave the kite to", "Mia", _SWAPPED + "Mia gave the kite to", "Tom"
    ),
}
_CHOOSER = Options("story", "Story", {name: each.title for name, each in _STORIES.items()})
StoryName: TypeAlias = Annotated[str, Choice(tuple(_STORIES))]


@cache
def _sweep(story: _Story, patched: bool) -> Sweep:
    if patched:
        return completed(
            patch_each(read(story.text).trace, read(story.against).trace, story.target)
        )
    return completed(switch_off_each(read(story.text).trace, story.target))


def _layer_grid(name: str, title: str, values: Array, *after_heads: str) -> Grid:
    rows = numbered(len(values), "layer", 0)
    columns = [*numbered(starter().config.heads, "head", 0), *after_heads]
    return Grid(name, title, values.round(2), "accent", None, rows, columns, shade="signed")


@kind("residual-stream")
def residual_stream(state: State, story: StoryName) -> Drawing:
    """The starter model, running now. A part that adds a positive amount speaks for the story's
    answer, and a negative one for its rival."""
    told = _STORIES[story]
    found = contributions(read(told.text).trace, told.target)
    parts = {
        "embedding": found.embedding,
        "all heads": found.heads.sum(),
        "all feed-forward": found.feed_forward.sum(),
        "biases": found.biases,
    }
    column = Column("amounts", "Adds", np.array([*parts.values()]), "accent", _LEADS, total=True)
    each = np.c_[found.heads, found.feed_forward]
    layer, place = state.cell("parts", each.shape, divmod(int(each.argmax()), each.shape[1]))
    part = f"head {place}" if place < found.heads.shape[1] else "the feed-forward network"
    layout = (
        _CHOOSER,
        Text(f"{told.text} ___", "strong"),
        _layer_grid("parts", "What each head and feed-forward network adds", each, "FFN"),
        Bars("What each kind of part adds to the lead", list(parts), column),
        told.link("contributions"),
    )
    return Drawing(
        layout,
        f"“{told.answer}” leads “{told.rival}” by {number(found.logit)}. In layer {layer}, "
        f"{part} adds {number(each[layer, place])}.",
        lead=found.logit,
    )


@kind("logit-lens")
def logit_lens(story: StoryName, layer: int = 0) -> Drawing:
    """The starter model, running now. Stop it after each layer, and read its guesses."""
    told = _STORIES[story]
    traced, token = read(told.text).trace, told.target.token
    seen = lens(traced)
    tokens, chances = zip(*seen.guesses(layer), strict=True)
    names, layers = [starter().label(each) for each in tokens], len(seen.probabilities)
    answer = shares("answer", f"Chance of “{told.answer}”", seen.probabilities[:, token])
    layout = (
        _CHOOSER,
        Text(f"{told.text} ___", "strong"),
        Slider("layer", "Stop after layer", range(layers)),
        Bars("The best guesses", names, shares("guesses", "Best guesses", np.array(chances))),
        Bars("The answer, layer by layer", numbered(layers, "layer", 0), answer),
        told.link("lens"),
    )
    return Drawing(
        layout,
        f"After layer {layer}, the best guess is “{names[0]}”, at {percent(chances[0])}. "
        f"“{told.answer}” is in place {seen.ranks(token)[layer]}.",
    )


@kind("patching")
def patching(
    state: State, story: StoryName, show: Annotated[str, Choice(("patch", "switch-off"))]
) -> Drawing:
    """The starter model, running now. Pick a head in the grid. Each cell is a run of its own, with
    that one head changed."""
    told, patched = _STORIES[story], not state.input("off", show == "switch-off")
    sweep, first = _sweep(told, patched), float(told.target.logit(read(told.text).trace.logits))
    (strongest, _), *_ = by_size(np.abs(sweep.effects))
    head = state.cell("moves", sweep.logits.shape, strongest)
    lead, before = float(sweep.logits[head]), sweep.logit
    leads = {"first story": first, "head off": lead}
    change = (
        f"Switching off {head_name(head)} takes the lead from {number(first)} to {number(lead)}."
    )
    if patched:
        leads = {"first story": first, "second story": before, "second, patched": lead}
        change = (
            f"Patching {head_name(head)} takes the second story's lead from {number(before)} to "
            f"{number(lead)}, which is {number((lead - before) / (first - before))} of the gap."
        )
    title = f"Lead of “{told.answer}” over “{told.rival}”"
    column = Column("leads", title, np.array([*leads.values()]), "accent", _LEADS)
    stories = f"First: {told.text} ___" + f"\nSecond: {told.against} ___" * patched
    layout = (
        _CHOOSER,
        Text(stories, "strong"),
        Switch("off", "Switch the head off instead of patching it"),
        _layer_grid("moves", "How far each head moves the lead", sweep.effects),
        Bars(title, list(leads), column),
        told.link("patch" if patched else "switch_off"),
    )
    return Drawing(layout, change)
