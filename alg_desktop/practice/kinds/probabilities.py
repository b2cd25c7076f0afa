"""From scores to probabilities, and scoring the result."""

import numpy as np

from alg_desktop.nn import losses, ops
from alg_desktop.nn.ops import Array
from alg_desktop.practice.kinds.draws import Rng, distinct, pick, require, tenths, variant
from alg_desktop.practice.kinds.latex import added, equals, softmax_working, tex
from alg_desktop.practice.kinds.question_parts import ask, choice, labels, numbers, ordering
from alg_desktop.practice.question import ROUNDED, Carry, ChoicePart, NumberPart, Question


def softmax(rng: Rng, scores: int = 3) -> Question:
    s = distinct(rng, scores, -2, 3)
    powers, p = np.exp(s), ops.softmax(s)
    return ask(
        "Turn these scores into probabilities. The fields take arithmetic, such as `exp(4)`.",
        {"s": s},
        numbers(
            "Find the exponential of each score.",
            powers,
            r"$\exp(0)$ is 1, and a negative score gives a small positive number.",
            rf"$\exp$ of each score gives ${tex(powers)}$.",
            {"multiplied-by-e": np.e * s, "no-exponential": s},
            columns=labels("score", scores),
        ),
        numbers(
            "Add them up.",
            powers.sum(),
            "Add the exponentials, not the scores.",
            rf"${added(powers)} \approx {tex(powers.sum())}$.",
            {"no-exponential": s.sum()},
            carry=lambda e: e[0].sum(),
        ),
        numbers(
            r"Find the probabilities $\mathbf{p} = \mathrm{softmax}(\mathbf{s})$.",
            p,
            "Divide each exponential by the total. The results add up to 1.",
            f"${tex(powers)} / {tex(powers.sum())} {equals(p)}$.",
            {"no-exponential": s / s.sum(), "hard-maximum": s == s.max(), "not-normalised": powers},
            carry=lambda e: e[0] / e[1],
            columns=labels("score", scores),
        ),
    )


def softmax_ordering(rng: Rng) -> Question:
    s, shift = distinct(rng, 5, -7, 6), pick(rng, 3, 5, 10)
    order = np.argsort(-s)
    best, second = order[:2]
    gap = s[best] - s[second]
    require(len(set(np.abs(s))) == 5 and gap <= 3)
    return ask(
        r"Let $\mathbf{p} = \mathrm{softmax}(\mathbf{s})$. You need not work the softmax out.",
        {"s": s},
        ordering(
            rng,
            "Put the probabilities in order, largest first.",
            [f"$p_{index + 1}$" for index in order],
            "A larger score has a larger exponential, and all share one total.",
            f"Softmax keeps the scores' order: ${' > '.join(map(tex, s[order]))}$.",
            {
                "ordered-by-size": np.argsort(-np.abs(s[order])).tolist(),
                "order-reversed": range(4, -1, -1),
            },
        ),
        numbers(
            "Find the largest probability divided by the second largest.",
            np.exp(gap),
            r"The shared total cancels, and $\exp(a)/\exp(b) = \exp(a - b)$.",
            rf"The top two scores are {gap:g} apart, so the ratio is "
            rf"$\exp({gap:g}) {equals(np.exp(gap))}$.",
            {"ratio-is-the-gap": gap},
            rarer=[("no-exponential", s[best] / s[second])],
        ),
        _change_part(rng, s, shift),
    )


def _change_part(rng: Rng, s: Array, shift: int) -> ChoicePart:
    change, right, why = variant(
        rng,
        (
            f"{shift} is added to every score",
            0,
            rf"Top and bottom are both multiplied by $\exp({shift})$, which cancels. "
            f"It is still ${tex(ops.softmax(s).max())}$.",
        ),
        (f"every score is multiplied by {shift}", 1, "Every gap widens, so the leader takes more."),
        (f"every score is divided by {shift}", 2, "Every gap narrows, so the leader takes less."),
    )
    return choice(
        rng,
        f"Now {change}. What happens to the largest probability?",
        ["It stays the same", "It grows", "It shrinks"],
        "Does any gap between two scores change?",
        why,
        {} if right else {"shift-changes-softmax": 1},
        right,
    )


def stable_softmax(rng: Rng) -> Question:
    s = pick(rng, 800, 1000, 2000, 5000) + distinct(rng, 3, 0, 4)
    shifted = s - s.max()
    return ask(
        "The exponentials of these scores are too large for a computer. Find their softmax anyway.",
        {"s": s},
        numbers(
            "Shift the scores, so that the largest exponential is 1.",
            shifted,
            "Subtract the same number from each, so that the largest becomes 0.",
            f"Subtract the largest, ${tex(s.max())}$, from each: ${tex(shifted)}$.",
            {"subtracted-the-minimum": s - s.min(), "subtracted-backwards": -shifted},
            columns=labels("score", 3),
        ),
        numbers(
            "Find the probabilities.",
            ops.softmax(s),
            "A shift changes nothing, so take the ordinary softmax of the shifted scores.",
            softmax_working(shifted),
            {"no-exponential": s / s.sum(), "not-normalised": np.exp(shifted)},
            carry=lambda e: ops.softmax(e[0]),
            columns=labels("score", 3),
        ),
    )


def temperature(rng: Rng) -> Question:
    tau = pick(rng, 0.5, 2, 4)
    cooled = distinct(rng, 3, -2, 4) / (1 if tau < 1 else 2)
    s = cooled * tau
    cold = bool(rng.integers(2))
    limits = ["Nearly all on the largest score", "Nearly equal", "Nearly all on the smallest score"]
    return ask(
        rf"Apply softmax to these scores at the temperature $\tau = {tau}$.",
        {"s": s},
        numbers(
            "Find the scores after the temperature is applied.",
            cooled,
            "A high temperature must bring the scores closer together.",
            rf"Divide by $\tau$: ${tex(s)} / {tau} = {tex(cooled)}$.",
            {"temperature-multiplied": s * tau, "temperature-ignored": s},
            columns=labels("score", 3),
        ),
        numbers(
            "Find the probabilities.",
            ops.softmax(cooled),
            "Take the ordinary softmax of the divided scores.",
            softmax_working(cooled),
            {
                "temperature-multiplied": ops.softmax(s * tau),
                "temperature-ignored": ops.softmax(s),
                "temperature-after-softmax": ops.softmax(s) / tau,
            },
            carry=lambda e: ops.softmax(e[0]),
            columns=labels("score", 3),
        ),
        choice(
            rng,
            rf"What would the probabilities be at $\tau = {0.01 if cold else 100}$?",
            limits if cold else [limits[1], limits[0], limits[2]],
            r"What does dividing by this $\tau$ do to the gaps between the scores?",
            "The gaps grow a hundredfold, so the largest score takes nearly everything."
            if cold
            else "The gaps shrink almost to 0, so the probabilities are nearly equal.",
            {"temperature-multiplied": 1},
        ),
    )


def loss_part(prompt: str, p: Array, truth: int, carry: Carry | None = None) -> NumberPart:
    loss = losses.cross_entropy(np.eye(len(p))[truth], p)
    return numbers(
        prompt,
        loss,
        "Take the probability given to the right answer, then minus its natural logarithm.",
        rf"The right answer was given ${tex(p[truth])}$, so the loss is "
        rf"$-\log {tex(p[truth])} {equals(loss)}$.",
        {
            "minus-sign-dropped": -loss,
            "log-base-ten": loss / np.log(10),
            "log-base-two": loss / np.log(2),
            "scored-the-favourite": -np.log(p.max()),
        },
        carry=carry,
    )


def cross_entropy(rng: Rng) -> Question:
    p, target, truth = tenths(rng, 3), tenths(rng, 3), pick(rng, 0, 1, 2)
    mixed, entropy = losses.cross_entropy(target, p), losses.cross_entropy(target, target)
    require(mixed - entropy > 0.1)

    def working(inside: Array) -> str:
        return " ".join(rf"- {tex(y)} \log {tex(each)}" for y, each in np.c_[target, inside])

    return ask(
        r"A model gives three candidates the probabilities $\mathbf{p}$. "
        "The fields take arithmetic, such as `-log(0.25)`.",
        {"p": p},
        loss_part(
            f"Candidate {truth + 1} is the right one. Find the cross-entropy loss.", p, truth
        ),
        numbers(
            rf"Now the target is spread out, as $\mathbf{{y}} = {tex(target)}$. "
            "Find the cross-entropy.",
            mixed,
            r"Weight each candidate's $-\log p_i$ by its target $y_i$, then add.",
            f"${working(p)} {equals(mixed)}$.",
            {
                "minus-sign-dropped": -mixed,
                "target-and-prediction-swapped": losses.cross_entropy(p, target),
                "log-base-ten": mixed / np.log(10),
            },
            tolerance=ROUNDED,
        ),
        numbers(
            r"Find the entropy of $\mathbf{y}$: the loss if the model predicted it exactly.",
            entropy,
            r"Do the same sum, with $\mathbf{y}$ inside the logarithms too.",
            f"${working(target)} {equals(entropy)}$.",
            {"minus-sign-dropped": -entropy, "log-base-two": entropy / np.log(2)},
            tolerance=ROUNDED,
        ),
        numbers(
            r"Find the KL divergence: the extra loss from predicting $\mathbf{p}$ instead.",
            mixed - entropy,
            "Compare the cross-entropy with the least that it could be.",
            rf"${tex(mixed)} - {tex(entropy)} \approx {tex(mixed - entropy)}$.",
            {"subtracted-backwards": entropy - mixed},
            carry=lambda e: e[1] - e[2],
            tolerance=ROUNDED,
        ),
    )
