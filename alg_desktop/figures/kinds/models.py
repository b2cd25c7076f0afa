"""Figures of whole models: their parts, writing, the cache, shared heads and heads' habits."""

from typing import Annotated

import numpy as np

from alg_desktop import nn
from alg_desktop.figures import parts
from alg_desktop.figures.charts import Box, Chart, Line
from alg_desktop.figures.kind import State, kind
from alg_desktop.figures.kinds.common import ThreeRows, Words, shares, weight_grid
from alg_desktop.figures.model_map import PARTS, ModelMap
from alg_desktop.figures.parameters import Choice, Labels, Numbers, counts_the_labels
from alg_desktop.figures.parts import Bars, Button, Column, Drawing, Grid, Options, Slider, Table
from alg_desktop.interpret.links import LabLink
from alg_desktop.nn import Array, Ids
from alg_desktop.numbers.phrases import counted, fine, numbered, vector, verdict
from alg_desktop.numbers.ranges import decades, steps

_WORDS_SHOWN = 8
_MOST_CACHED = 8
_HABITS = ("previous", "duplicate", "induction", "sink")
_REPEATED_NAME = ["saw", "Mira", "Okafor", "and", "later", "Mira", "Okafor"]


@kind("whole-model")
def whole_model(state: State, here: Annotated[str, Choice(tuple(PARTS))]) -> Drawing:
    """The text goes in at the top, and the next token comes out below. Pick a part to see its
    job."""
    is_home = here == state.opening("here") != "model"
    lead = f"You are here: {PARTS[here].title}. " if is_home else ""
    return Drawing([ModelMap(lit=here, name="here")], lead + PARTS[here].job)


@kind("next-token", compact=True)
def next_token(
    state: State,
    rows: Annotated[Array, Numbers([[2, 0], [0, 2], [-1, 1], [0, -2]], "n d")],
    unembedding: Annotated[Array, Numbers([[0, 1, 0, -1], [-1, 0, 1, 1]], "d n")],
    ids: Annotated[Ids, Numbers([1, 2, 3], "N", 1, 8, whole=True, rule=counts_the_labels)],
    labels: Annotated[Words, Labels(["the", "cat", "sat", "down"], "n")],
    temperature: float = 1,
) -> Drawing:
    """Write a few words by taking the favourite, then by sampling. In this toy, the last row
    depends on the last word alone."""
    last, words = rows[ids[-1] - 1], [labels[token - 1] for token in ids]
    logits, rng = last @ unembedding, state.input("rng", np.random.default_rng(0))
    p = nn.softmax(logits / temperature)

    def write(token: int | np.integer) -> None:
        state.inputs["ids"] = np.append(ids, token + 1)

    favourite = Button("Take the favourite", lambda: write(p.argmax()))
    buttons = parts.Flow([favourite, Button("Sample", lambda: write(rng.choice(len(p), p=p)))])
    earlier = "… " if len(words) > _WORDS_SHOWN else ""
    written = parts.Text(f"{earlier}{' '.join(words[-_WORDS_SHOWN:])} ___", "reading")
    columns = Column("logits", "Logit", logits, "muted", (-3, 3)), shares("p", "Chance", p)
    bars = Bars("What comes next", labels, *columns)
    slider = Slider("temperature", "Temperature", decades(0.1, 10))
    return Drawing(
        [buttons, written, Grid("rows", "The last row", last), bars, slider],
        f"Token {len(words)} is “{words[-1]}”. For the next place, "
        f"{verdict(p, (f'“{word}”' for word in labels))}, with a chance of {fine(p.max())}.",
    )


@kind("kv-cache", compact=True)
def kv_cache(
    state: State,
    q: Annotated[Array, Numbers([[1, 0], [0, 1], [2, -1]], "T 2")],
    k: ThreeRows,
    v: Annotated[Array, Numbers([[1, 0], [0, 2], [2, 2]], "T 2")],
    cached: bool = True,
) -> Drawing:
    """Add random tokens. Only the lit row is worked out each time. Switch the cache off to see
    the same numbers cost far more."""
    count = state.input("tokens", len(q))
    q, k, v = (state.extend(name, (_MOST_CACHED, 2), n)[:count] for n, name in enumerate("qkv"))
    weights = nn.attention_weights(q[-1], k)
    fresh, forgotten = (np.s_[-1:], np.s_[:-1]) if cached else (np.s_[:], None)
    grids = [
        Grid("queries", "Queries", q, "query", fresh, numbered(count), blank=forgotten),
        Grid("keys", "Keys", k, "key", fresh),
        Grid("values", "Values", v, "value", fresh),
        Grid("weights", "Weight", weights[:, None], "accent", shade="weights"),
    ]
    rows, title = np.array([count, count * (count + 1) / 2]), "Rows worked out so far"
    column = Column("work", title, rows, "accent", (0, _MOST_CACHED * (_MOST_CACHED + 1) / 2))
    work = f"has to work out {counted(count, 'row')} from the start"
    if cached:
        held = f"which now holds {k.size + v.size} numbers"
        work = f"works out 1 row and reads {count - 1} from the cache, {held}"
    slider = Slider("tokens", "Tokens, T", range(1, _MOST_CACHED + 1))
    caching = parts.Switch("cached", "Keep a cache")
    bars = Bars(title, ("cache", "no cache"), column)
    sentence = f"Token {count} {work}. Its output is {vector(weights @ v, 3)} either way."
    return Drawing([slider, caching, bars, Table(grids)], sentence, output=weights @ v)


@kind("grouped-queries", compact=True)
def grouped_queries(
    state: State,
    q: Annotated[Array, Numbers([[2, -1], [-1, 2], [1, 1], [-2, 0], [0, -2], [1, 2]], "6 2")],
    k: ThreeRows,
    shared: int = 2,
) -> Drawing:
    """Use fewer key-value heads. The cache shrinks, yet every query head still has weights of its
    own."""
    heads, tokens, head = len(q), len(state.opening("k")), state.row("weights", len(q))
    k, size = state.extend("k", (heads * tokens, 2), 2).reshape(heads, tokens, 2), heads // shared
    groups, window = np.arange(heads) // size, ((-0.5, heads - 0.5), (-0.35, 1.3))
    weights, used = nn.attention_weights(q[:, None], k[groups])[:, 0], groups == groups[head]
    diagram = Chart("Which query heads share keys and values", window, 110, grows=False, bare=True)
    above = [Box((n, 1), f"Q {n + 1}", tone="query") for n in range(heads)]
    below = [Box((n * size + (size - 1) / 2, 0), f"KV {n + 1}", tone="key") for n in range(shared)]
    for box, group, lit in zip(above, groups, used, strict=True):
        diagram.add(Line([box.point, below[group].point], "accent" if lit else "outline"))
    diagram.add(*above, *below)
    queries = Grid("q", "Query", q, "query", used, numbered(heads, "head"))
    grid = Grid("weights", "Weights on the tokens", weights, "accent", head, shade="weights")
    choice = Options("shared", "Key-value heads", {n: str(n) for n in (6, 3, 2, 1)}, True)
    stored = 2 * k[0].size
    return Drawing(
        [choice, diagram, Table([queries, grid])],
        f"Head {head + 1} uses key-value head {groups[head] + 1}, which serves "
        f"{counted(size, 'query head')}. The cache holds {shared * stored} numbers, where "
        f"{heads} separate heads need {heads * stored}.",
        cache_size=shared * stored,
    )


@kind("real-heads", compact=True)
def real_heads(
    state: State,
    labels: Annotated[Words, Labels(_REPEATED_NAME, "n")],
    show: Annotated[str, Choice(_HABITS)],
    strength: float = 12,
) -> Drawing:
    """These heads are drawn by rule, so that you know each shape when you meet it in a real model.
    Weaken the queries, and the habit fades to a smudge."""
    count, i = len(labels), state.row("weights", len(labels), opening=len(labels) - 1)
    targets = [_wanted_key(show, labels, place) for place in range(count)]
    # Each key marks its own place. A query with nothing to fetch rests on the first.
    keys, allowed = np.eye(count), nn.causal_mask(count, count)
    p = nn.attention_weights(strength * keys[[each or 0 for each in targets]], keys, allowed)
    hits = [p[place, key] for place, key in enumerate(targets) if key is not None]
    score = f"The habit scores {fine(np.mean(hits))}." if hits else "No word is repeated."
    sentence = f"Token {i + 1} has nothing to fetch, so it rests on the first token. {score}"
    if (j := targets[i]) is not None:
        gift = f"{fine(p[i, j])} to token {j + 1}, “{labels[j]}”"
        sentence = f"Token {i + 1}, “{labels[i]}”, gives {gift}. {score}"
    lit = i, j or 0
    layout = (
        Options("show", "Habit", {name: name.title() for name in _HABITS}),
        Slider("strength", "Query length", steps(0, 20, 0.5)),
        weight_grid("Weights", p, lit, labels, labels, blank=~allowed),
        parts.Link("Look inside a real model", LabLink("heads", model="")),
    )
    return Drawing(layout, sentence)


def _wanted_key(habit: str, words: Words, i: int) -> int | None:
    """The key that the habit names for query i, if there is one."""
    if habit in ("previous", "sink"):
        return None if i == 0 else i - 1 if habit == "previous" else 0
    copies = [j for j in range(i) if words[j] == words[i]]
    return copies[-1] + (habit == "induction") if copies else None
