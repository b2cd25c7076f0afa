"""Each method's answer in plain words, and what it does not prove. All of it is plain text."""

from dataclasses import dataclass

from alg_desktop.interpret.contributions import Contributions
from alg_desktop.interpret.lens import Lens
from alg_desktop.interpret.ranking import by_size
from alg_desktop.interpret.sweeps import Sweep
from alg_desktop.interpret.target import Target
from alg_desktop.interpret.trace import ModelTrace
from alg_desktop.numbers.formatting import format_number
from alg_desktop.pretrained.recorder import Head

_SLIGHT = 0.1  # A smaller share of what there is to explain singles out no head.
_SAME_LOGIT = 0.05  # Texts whose logits differ by less leave nothing for patching to bring back.


@dataclass(frozen=True)
class Method:
    question: str
    title: str
    how: str
    limit: str


LENS = Method(
    "When does the model know?",
    "The lens",
    "The stream after each layer goes straight to the final norm and the unembedding, as if the "
    "model ended there.",
    "A poor guess does not prove that a layer knows nothing. The unembedding was trained to read "
    "only the last layer, and earlier ones may hold the answer in another form.",
)
CONTRIBUTIONS = Method(
    "Who wrote that?",
    "Direct contributions",
    "The last stream is the sum of what every part added, so the logit splits into one share for "
    "each part.",
    "A small share does not prove that a part is idle: it may work through later layers, which "
    "then get the credit. Nor does a large share prove that it is needed.",
)
SWITCHING_OFF = Method(
    "Who is needed?",
    "Each head switched off",
    "One head at a time gives zeros, and the rest of the model runs again.",
    "A small change does not prove that a head is idle, because another may cover for it. A large "
    "one does not prove that it carries the answer: zeros can upset later layers in any text.",
)
PATCHING = Method(
    "Who is needed?",
    "Each head patched",
    "The model runs on the second text, with one head at a time giving what it gave on the first.",
    "Patching finds only what differs between these two texts. A head that does the same vital "
    "job in both shows nothing, and the heads' effects need not add up.",
)


def percent(chance: float) -> str:
    """Never 0% or 100% for what is only nearly so."""
    if chance < 0.001:
        return "under 0.1%"
    return "over 99.9%" if chance > 0.999 else f"{chance:.{0 if 0.1 <= chance <= 0.99 else 1}%}"


def signed(amount: float) -> str:
    return f"{'+' * (round(amount, 2) > 0)}{format_number(amount, 2)}"


def measure_name(trace: ModelTrace, target: Target) -> str:
    """What `Target.logit` gives."""
    if target.versus is None:
        return f"the logit of {_quoted(trace, target.token)}"
    return f"the lead of {_quoted(trace, target.token)} over {_quoted(trace, target.versus)}"


def prediction_finding(trace: ModelTrace, target: Target) -> str:
    tokens = [target.token] if target.versus is None else [target.token, target.versus]
    chances = (f"{_quoted(trace, each)} {percent(trace.probabilities[each])}" for each in tokens)
    told, best = f"The model gives {' and '.join(chances)}.", int(trace.logits.argmax())
    if best in tokens:
        return told
    chance = percent(trace.probabilities[best])
    return f"{told} Its best guess is {_quoted(trace, best)}, at {chance}."


def lens_finding(trace: ModelTrace, lens: Lens, target: Target) -> str:
    name, chances = _quoted(trace, target.token), lens.probabilities[:, target.token]
    last, settled = len(chances) - 1, lens.settles(target.token)
    if settled is None:
        ranks = lens.ranks(target.token)
        told = f"{name} ends as guess number {ranks[-1]:,}, at {percent(chances[-1])}."
        if ranks[peak := int(ranks.argmin())] < ranks[-1]:
            told += f" It stood highest after layer {peak}, as number {ranks[peak]:,}."
    elif settled == last:
        told = f"{name} becomes the best guess only in the last layer, at {percent(chances[-1])}."
    else:
        told = (
            f"{name} is the best guess from layer {settled} on: {percent(chances[settled])} "
            f"there, and {percent(chances[-1])} at the end."
        )
    if settled:
        before = lens.guesses(settled - 1, 1)[0][0]
        told += f" One layer earlier the best guess was {_quoted(trace, before)}."
    if target.versus is not None:
        ahead = chances > lens.probabilities[:, target.versus]
        since = max((layer + 1 for layer in range(last) if ahead[layer] != ahead[-1]), default=0)
        leader, other = (target.token, target.versus)[:: 1 if ahead[-1] else -1]
        told += (
            f" {_quoted(trace, leader)} stays ahead of {_quoted(trace, other)} "
            f"from layer {since} on."
        )
    return told


def contributions_finding(trace: ModelTrace, found: Contributions, target: Target) -> str:
    parts = found.ranked()
    told = f"{_capital(measure_name(trace, target))} is {format_number(found.logit, 2)}."
    for sign, verb in ((1, "adds"), (-1, "takes away")):
        if part := next((each for each in parts if sign * each.amount >= 0.005), None):
            told += f" What {verb} most is {part.name} ({signed(part.amount)})"
            if part.layer is not None and part.head is not None:
                told += f", which {where_it_looks(trace, (part.layer, part.head))}"
            told += "."
    if target.versus is None:
        told += (
            " A part that moves every logit alike changes no probability, so set the token "
            "against a rival to see what decides between them."
        )
    return told


def switch_off_finding(trace: ModelTrace, sweep: Sweep) -> str:
    target = sweep.target
    # Where the rival leads, the heads that are needed are those that keep it ahead.
    sign = -1 if sweep.unchanged < 0 else 1
    head, loss = by_size(-sign * sweep.effects)[0]
    if loss <= _SLIGHT * abs(sweep.unchanged):
        told = (
            f"No single head is needed: switching one off never costs more than {_SLIGHT:.0%} of "
            f"{swept_name(trace, target)}."
        )
    else:
        told = (
            f"{_capital(head_name(head))} is needed most. Without it, "
            f"{move(trace, sweep, head)}. It {where_it_looks(trace, head)}."
        )
    return _so_far(sweep, told)


def patch_finding(trace: ModelTrace, sweep: Sweep) -> str:
    """`trace` is the run on the first text."""
    target, first = sweep.target, sweep.figure_in(trace)
    gap = first - sweep.unchanged
    least = _SAME_LOGIT * (max(first, sweep.chance) if target.versus is None else 1)
    if abs(gap) <= least:
        return (
            f"{_capital(swept_name(trace, target))} is nearly the same for both texts, so there "
            "is nothing to bring back. Choose a second text that changes the answer."
        )
    head, share = by_size(sweep.effects / gap)[0]
    if share < _SLIGHT:
        told = (
            f"No single head brings back even {_SLIGHT:.0%} of the difference between the texts. "
            "Several may share the work, or it may not pass through heads at all."
        )
    else:
        told = (
            f"{_capital(head_name(head))} carries most: patched in, it brings back {share:.0%} of "
            f"the difference between the texts, as {move(trace, sweep, head)}. "
            f"In the first text it {where_it_looks(trace, head)}."
        )
    whole = percent(first) if target.versus is None else format_number(first, 2)
    return _so_far(sweep, f"{told} The first text gives {whole}.")


def where_it_looks(trace: ModelTrace, head: Head) -> str:
    """Such as: puts 81% of the last token's attention on “·Mary” (token 2)."""
    weights = trace.looks[head]
    key = int(weights.argmax())
    told = f"puts {percent(weights[key])} of the last token's attention on {_token(trace, key)}"
    if key == 0 and len(weights) > 1:  # The first token is often only a sink.
        other = 1 + int(weights[1:].argmax())
        if weights[other] >= _SLIGHT:
            told += f" and {percent(weights[other])} on {_token(trace, other)}"
    return told


def move(trace: ModelTrace, sweep: Sweep, head: Head) -> str:
    if sweep.target.versus is None:
        before, after = (
            percent(each) if each >= 0.001 else f"{100 * each:.2g}%"
            for each in (sweep.chance, sweep.chances[head])
        )
    else:
        before, after = format_number(sweep.logit, 2), format_number(sweep.logits[head], 2)
    return f"{swept_name(trace, sweep.target)} goes from {before} to {after}"


def swept_name(trace: ModelTrace, target: Target) -> str:
    if target.versus is None:
        return f"the probability of {_quoted(trace, target.token)}"
    return measure_name(trace, target)


def _so_far(sweep: Sweep, told: str) -> str:
    return told if sweep.finished else f"After {sweep.done} of {sweep.logits.size} heads: {told}"


def head_name(head: Head) -> str:
    return f"layer {head[0]}, head {head[1]}"


def _token(trace: ModelTrace, position: int) -> str:
    return f"{_quoted(trace, trace.run.ids[position])} (token {position + 1})"


def _quoted(trace: ModelTrace, token: int) -> str:
    return f"“{trace.model.label(token)}”"


def _capital(text: str) -> str:
    return text[0].upper() + text[1:]
