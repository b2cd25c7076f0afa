"""Figures of the parts around a GPT: tokens, counted pairs, a draw, and the model's size."""

import re
from collections import Counter
from itertools import pairwise
from typing import Annotated

import numpy as np

from alg_desktop.figures import parts
from alg_desktop.figures.charts import Area, Chart, Dot, Handle, Note, Point
from alg_desktop.figures.kind import State, kind
from alg_desktop.figures.kinds.common import Words, shares
from alg_desktop.figures.parameters import Choice, Labels, Numbers, Typed, adds_up_to_one
from alg_desktop.figures.parts import Bars, Column, Drawing, Entry, Grid, Options, Slider, Tokens
from alg_desktop.figures.starter import starter
from alg_desktop.nn import Array
from alg_desktop.numbers.phrases import counted, number, share
from alg_desktop.numbers.ranges import steps

_PAIRS_SHOWN = 4
_MOST_MERGES = 12
_MOST_WORDS = 7
_DRAWS = steps(0, 0.99, 0.01)
_CUTS = {"pieces": "The starter's pieces", "words": "Words", "characters": "Characters"}


@kind("tokeniser")
def tokeniser(
    text: Annotated[str, Typed("Tom found a kite. Zoe found two dragons.")],
    show: Annotated[str, Choice(tuple(_CUTS))],
) -> Drawing:
    """Type anything, and see it cut three ways. The colour changes at each cut."""
    if show == "pieces":
        ids = starter().tokenizer.encode(text)
        pieces = [starter().tokenizer.piece(token) for token in ids]
        scope = f"The starter's vocabulary has {starter().config.vocabulary}, and spells any text."
    else:
        pieces = list(text) if show == "characters" else re.findall(r"\s*(?:\w+|\S)", text)
        vocabulary = sorted(set(pieces))
        ids = [vocabulary.index(piece) for piece in pieces]
        scope = f"A vocabulary of these {show} has {len(vocabulary)}, and can spell no others."
    layout = (
        Entry("text", "Your text"),
        Options("show", "Cut into", _CUTS),
        Tokens("ids", "Tokens", pieces, np.array(ids), "Id", limit=0),
        parts.Text(f"Ids: {', '.join(map(str, ids)) or 'none'}", "strong"),
    )
    sentence = f"The text has {counted(len(text), 'character')} and {counted(len(ids), 'token')}."
    return Drawing(layout, f"{sentence} {scope}", count=len(ids), characters=len(text))


@kind("byte-pairs")
def byte_pairs(
    text: Annotated[str, Typed("the then they the hen then")], merges: int = 0
) -> Drawing:
    """Add merges one at a time. The pair at the top of the count is the next to be joined."""
    words, done = [list(each) for each in text.split()], 0
    while (ranked := _ranked_pairs(words)) and done < merges and ranked[0][1] > 1:
        words, done = [_merged(each, ranked[0][0]) for each in words], done + 1
    pieces = [" " * (at == 0) + token for each in words for at, token in enumerate(each)]
    shown = [(" + ".join(pair)[:16], count) for pair, count in ranked[:_PAIRS_SHOWN]]
    labels, counts = zip(*shown or [("no pair", 0)], strict=True)
    lengths = np.array([len(piece.strip()) for piece in pieces])
    following = "No pair occurs twice, so merging stops."
    if ranked and ranked[0][1] > 1:
        following = f"The next merge makes “{''.join(ranked[0][0])}”, in {ranked[0][1]} places."
    layout = (
        Entry("text", "The text to learn from"),
        Slider("merges", "Merges", range(_MOST_MERGES + 1)),
        Tokens("lengths", "Tokens", pieces, lengths, "Characters", limit=6),
        Bars("Pairs", labels, Column("counts", "Count", np.array(counts) * 1.0, "accent", (0, 6))),
    )
    size = len(set("".join(text.split()))) + done
    return Drawing(
        layout,
        f"After {counted(done, 'merge')}, the text is {counted(len(pieces), 'token')} long and "
        f"the vocabulary has {size}. {following}",
        count=len(pieces),
    )


def _ranked_pairs(words: list[list[str]]) -> list[tuple[tuple[str, str], int]]:
    """The commonest first, and ties in alphabetical order, as in training."""
    counts = Counter(pair for each in words for pair in pairwise(each))
    return sorted(counts.items(), key=lambda item: (-item[1], item[0]))


def _merged(tokens: list[str], pair: tuple[str, str]) -> list[str]:
    merged: list[str] = []
    for token in tokens:
        if merged and (merged[-1], token) == pair:
            merged[-1] += token
        else:
            merged.append(token)
    return merged


@kind("bigram", compact=True)
def bigram(
    state: State,
    text: Annotated[str, Typed("the cat sat . the cat ran . the dog sat .")],
    add_one: bool = False,
) -> Drawing:
    """Each row counts what followed one word. Pick a row to see its chances, or add to the
    text."""
    words = re.findall(r"\w+|\S", text)
    vocabulary = list(dict.fromkeys(words))[:_MOST_WORDS] or ["."]
    counts = np.full((len(vocabulary),) * 2, float(add_one))
    for first, second in pairwise(words):
        if first in vocabulary and second in vocabulary:
            counts[vocabulary.index(first), vocabulary.index(second)] += 1
    row, labels = state.row("counts", len(vocabulary)), [each[:8] for each in vocabulary]
    total = counts[row].sum()
    p = counts[row] / max(total, 1)
    sentence = f"Nothing followed “{labels[row]}”, so its row gives no chances."
    if total:
        sentence = (
            f"The row for “{labels[row]}” adds up to {number(total)}, so “{labels[p.argmax()]}” "
            f"gets {number(counts[row].max())} ÷ {number(total)}, or {share(p.max())}."
        )
    if set(words) - set(vocabulary):
        sentence += f" The table has room for only the first {_MOST_WORDS} different words."
    counts_title, p_title = "This word (row), then that (column)", f"Chances after “{labels[row]}”"
    layout = (
        Entry("text", "The training text"),
        Grid("counts", counts_title, counts, "accent", row, labels, labels),
        parts.Switch("add_one", "Add 1 to every count"),
        Grid("p", p_title, p[None], rows=[labels[row]], columns=labels, shade="weights"),
    )
    return Drawing(layout, sentence, p=p, after_first_word=vocabulary[counts[0].argmax()])


@kind("draw-a-token")
def draw_a_token(
    state: State,
    weights: Annotated[Array, Numbers([0.5, 0.3, 0.2], "n", 0, 1, rule=adds_up_to_one)],
    labels: Annotated[Words, Labels(["found", "won", "sang"], "n")],
    u: float = 0.35,
) -> Drawing:
    """The chances lie end to end, from 0 to 1. Move the random number, and see where it lands."""
    p = weights / weights.sum()
    # Rounded, so that 0.1 + 0.2 is not above a u of 0.3.
    totals = p.cumsum().round(9)
    drawn = int((totals > u).argmax())
    ticks = {float(each): number(each) for each in (0, *totals)}
    chart = Chart(
        "The line", ((-0.04, 1.04), (0, 1.5)), 130, x_ticks=ticks, y_ticks={}, grows=False
    )
    for at, (start, end) in enumerate(pairwise([0, *totals])):
        tone = "accent" if at == drawn else "muted"
        chart.add(Area([(start, 0), (end, 0), (end, 1), (start, 1)], tone, 0.15 + at % 2 / 8))
        if end - start >= 0.1:
            chart.add(Note(((start + end) / 2, 0.5), labels[at], "ink"))

    def move(to: Point) -> None:
        state.slide("u", _DRAWS, to[0])

    chart.add(Dot((u, 1), "accent", "u"), Handle("Move u", (u, 1), move))
    columns = shares("p", "Chance", p), shares("totals", "Running total", totals, "muted")
    return Drawing(
        [chart, Slider("u", "Random number, u", _DRAWS), Bars("Candidates", labels, *columns)],
        f"The first running total above {number(u)} is {share(totals[drawn])}, so the draw is "
        f"“{labels[drawn]}”.",
        drawn=drawn,
    )


@kind("gpt-size")
def gpt_size(
    state: State,
    vocabulary: Annotated[int, Numbers(438, low=2, high=200_000, whole=True)],
    context: Annotated[int, Numbers(48, low=1, high=8192, whole=True)],
    width: Annotated[int, Numbers(64, low=1, high=16_384, whole=True)],
    layers: Annotated[int, Numbers(3, low=1, high=96, whole=True)],
) -> Drawing:
    """Change each size, and see where a GPT keeps its parameters."""
    d = width
    counts = {
        "token table": vocabulary * d,
        "position table": context * d,
        "attention": layers * (4 * d * d + 4 * d),
        "feed-forward": layers * (8 * d * d + 5 * d),
        "norms": (2 * layers + 1) * 2 * d,
    }
    total = sum(counts.values())
    sliders = (
        Slider(name, label, sorted({*stops, state.opening(name)}))
        for name, label, stops in (
            ("vocabulary", "Vocabulary, V", (65, 256, 438, 1024, 8192, 50_257, 200_000)),
            ("context", "Context", (16, 48, 128, 256, 1024, 8192)),
            ("width", "Width, d", (16, 32, 64, 128, 256, 512, 768, 1024, 1600)),
            ("layers", "Blocks, L", (1, 2, 3, 4, 6, 12, 24, 48)),
        )
    )
    values = np.array(list(counts.values()), float)
    column = Column("counts", "Parameters", values, "accent", (0, total), write="{:,.0f}".format)
    return Drawing(
        [*sliders, Bars("Where they are", list(counts), column)],
        f"This GPT has {total:,} parameters. The largest part is the "
        f"{max(counts, key=counts.__getitem__)}, with {values.max() / total:.0%} of them.",
        total=total,
    )
