"""The two kinds of further training that turn a language model into an assistant."""

from typing import Annotated

import numpy as np

from alg_desktop import nn
from alg_desktop.figures.kind import State, kind
from alg_desktop.figures.kinds.common import Words, shares
from alg_desktop.figures.parameters import Labels, Numbers
from alg_desktop.figures.parts import Bars, Column, Drawing, Slider, Switch
from alg_desktop.nn import Array
from alg_desktop.numbers.phrases import counted, fine, verdict
from alg_desktop.numbers.ranges import decades

_CHAT = ["Whose", "kite?", "[end]", "[assistant]", "Tom's", "kite.", "[end]"]
_REPLIES = ["right answer", "more questions", "flattery"]


@kind("chat-loss")
def chat_loss(
    state: State,
    chances: Annotated[Array, Numbers([0.1, 0.05, 0.5, 0.9, 0.25, 0.5, 0.8], "n", 0.01, 1)],
    labels: Annotated[Words, Labels(_CHAT, "n")],
    reply: Annotated[int, Numbers(3, low=1, high=8, whole=True)],
    masked: bool = True,
) -> Drawing:
    """A chat is one text. Drag the chance that the model gave to a token, and see whether the loss
    cares."""
    count = min(reply, len(chances)) if masked else len(chances)
    counts = np.arange(len(chances)) >= len(chances) - count
    surprise = np.where(counts, -np.log(chances), 0)
    bars = Bars(
        "The tokens after [user]",
        labels,
        Column("chances", "Chance given", chances, "accent", (0, 1), 0.05),
        Column("surprise", "Surprise counted", surprise, "warn", (0, 3)),
    )
    loss, picked = surprise.sum() / count, state.row("chances", len(chances))
    effect = "counts" if counts[picked] else "does not count"
    return Drawing(
        [bars, Switch("masked", "Count only the reply")],
        f"“{labels[picked]}” got a chance of {fine(chances[picked])}, which {effect}. "
        f"The loss is the mean surprise over {counted(count, 'token')}: {fine(loss)} nats.",
        loss=loss,
    )


@kind("preferences")
def preferences(
    logits: Annotated[Array, Numbers([0, 1, -2], "n")],
    rewards: Annotated[Array, Numbers([2, -1, 1], "n")],
    labels: Annotated[Words, Labels(_REPLIES, "n")],
    leash: Annotated[float, Numbers(1, low=0.1, high=10)],
) -> Drawing:
    """Drag a reward, and the tuned model moves its chances towards the replies that earn most. A
    strong leash keeps it near where it began."""
    before, after = nn.softmax(logits), nn.softmax(logits + rewards / leash)
    layout = (
        Bars("The judge", labels, Column("rewards", "Reward", rewards, "query", (-4, 4), 0.5)),
        Bars(
            "The model",
            labels,
            shares("before", "Before", before, "muted"),
            shares("after", "After tuning", after),
        ),
        Slider("leash", "Leash, β", decades(0.1, 10)),
    )
    return Drawing(
        layout,
        f"After tuning, {verdict(after, (f'“{each}”' for each in labels))}, with a chance of "
        f"{fine(after.max())}.",
    )
