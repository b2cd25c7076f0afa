"""Gradients: their shapes, the chain rule, and each layer's backward step."""

import numpy as np

from alg_desktop.nn import activations, layers, ops
from alg_desktop.nn.ops import Array
from alg_desktop.practice.kinds.draws import Rng, distinct, integers, pick, require, tenths, variant
from alg_desktop.practice.kinds.latex import dot_lines, dotted, factor, product_working, tex
from alg_desktop.practice.kinds.question_parts import ask, choice, labels, numbers, shape_part
from alg_desktop.practice.question import ROUNDED, Carry, ChoicePart, NumberPart, Question

_BAR = "A bar over a letter means the gradient of the loss with respect to it."


def gradient_shape(rng: Rng) -> Question:
    grad, nudge = distinct(rng, 4, -6, 6).reshape(2, 2), 0.01
    rows, columns = distinct(rng, 2, 3, 9)
    cells = rng.permutation(list(np.ndindex(2, 2)))
    raised = "|".join(f"$W_{{{i + 1}{j + 1}}}$" for i, j in cells)
    changes = "|".join(f"${tex(grad[i, j] * nudge)}$" for i, j in cells)
    moves = np.array([0.02, -0.01])
    return ask(
        rf"Each entry of a $2 \times 2$ matrix $\mathbf{{W}}$ is raised by {nudge}, one at a time, "
        f"and the loss is measured.\n\n|Entry raised|{raised}|\n|-|-|-|-|-|\n"
        f"|Change in the loss|{changes}|",
        {},
        numbers(
            r"Estimate the gradient $\bar{\mathbf{W}}$.",
            grad,
            "Each slope is a change in the loss divided by the nudge. It goes where its entry is.",
            f"Divide each change by {nudge}, and put it in its entry's place: ${tex(grad)}$.",
            {"rise-without-run": grad * nudge, "gradient-transposed": grad.T},
        ),
        numbers(
            "In row 1, the first entry now rises by 0.02 while the second falls by 0.01. "
            "Estimate the change in the loss.",
            grad[0] @ moves,
            "Multiply each move by its own slope, then add.",
            f"${dotted(grad[0], moves)}$.",
            carry=lambda e: e[0][0] @ moves,
        ),
        shape_part(
            rf"Another matrix has shape ${rows:g} \times {columns:g}$, and the loss is still one "
            "number. What shape is that matrix's gradient?",
            (rows, columns),
            "How many entries could you nudge?",
            r"One slope for each entry, in the same place:",
            {"gradient-transposed": [columns, rows], "gradient-shaped-like-loss": [1, 1]},
        ),
    )


def chain_rule(rng: Rng) -> Question:
    a, x, c = pick(rng, 2, 3, 4), pick(rng, 1, 2, -2), pick(rng, 1, 2, 3)
    y = a * x + c
    jacobian, grad_y = integers(rng, 2, 2), integers(rng, 2, zero=False)
    return ask(
        rf"Let $y = {a}x + {c}$ and let the loss be $\mathcal{{L}} = y^2$, at $x = {x}$. {_BAR}",
        {},
        numbers(
            r"Find $\bar{y}$.",
            2 * y,
            "Go forward to find $y$ first. The slope of $y^2$ is $2y$.",
            rf"$y = {y}$, so $\bar{{y}} = 2y = {2 * y}$.",
            {"value-for-slope": y**2},
        ),
        numbers(
            r"Find $\bar{x}$.",
            2 * y * a,
            r"How much does $y$ move when $x$ does? Combine that with $\bar{y}$.",
            rf"$y$ moves {a} times as fast as $x$: $\bar{{x}} = {2 * y} \times {a} = {2 * y * a}$.",
            {"upstream-left-out": a, "slopes-added": 2 * y + a},
            carry=lambda e: e[0] * a,
        ),
        numbers(
            "Another step has two inputs and two outputs. Its Jacobian, with a row for each "
            "output, "
            rf"is $\mathbf{{J}} = {tex(jacobian)}$, and $\bar{{\mathbf{{y}}}} = {tex(grad_y)}$. "
            r"Find $\bar{\mathbf{x}}$.",
            grad_y @ jacobian,
            r"Input 1 reaches both outputs, with the slopes in column 1. Add the two paths.",
            r"$\bar{\mathbf{x}} = \bar{\mathbf{y}}\mathbf{J}$: dot $\bar{\mathbf{y}}$ with each "
            "column." + dot_lines(labels("Input", 2), jacobian.T, grad_y),
            {"jacobian-transposed": jacobian @ grad_y, "upstream-left-out": jacobian.sum(axis=0)},
        ),
    )


def elementwise_backward(rng: Rng) -> Question:
    x, grad_y = integers(rng, 2, 4, low=-4, high=4, zero=False)
    through_relu = activations.relu_backward(x, grad_y)
    require(x.max() > 0)
    return ask(
        r"A function is applied to each entry of $\mathbf{x}$ by itself, giving $\mathbf{y}$. "
        + _BAR,
        {"x": x, r"\bar{\mathbf{y}}": grad_y},
        numbers(
            r"Find $\bar{\mathbf{x}}$ when $y_i = x_i^2$.",
            2 * x * grad_y,
            "Each entry affects only its own output. Multiply its slope by that output's gradient.",
            rf"The slopes $2x_i$ are ${tex(2 * x)}$. Times $\bar{{\mathbf{{y}}}}$, entry by entry, "
            f"they give ${tex(2 * x * grad_y)}$.",
            {
                "upstream-left-out": 2 * x,
                "value-for-slope": x**2 * grad_y,
                "slopes-added": 2 * x + grad_y,
            },
        ),
        numbers(
            r"Find $\bar{\mathbf{x}}$ when $y_i = \max(0, x_i)$, which is called ReLU.",
            through_relu,
            "The slope is 1 where $x_i$ is positive, and 0 where it is negative.",
            f"The slopes are ${tex(x > 0)}$, so the gradient passes only where $x_i$ is positive: "
            f"${tex(through_relu)}$.",
            {
                "upstream-left-out": x > 0,
                "gated-by-gradient": activations.relu(grad_y),
                "value-for-slope": activations.relu(x) * grad_y,
            },
        ),
    )


def affine_backward(rng: Rng) -> Question:
    x, w, grad_y = integers(rng, 3, 2, 2, low=-2)
    grad_x, grad_w, grad_b = layers.affine_backward(x, w, grad_y)
    return ask(
        r"Two examples went through $\mathbf{Y} = \mathbf{X}\mathbf{W} + \mathbf{b}$. " + _BAR,
        {"X": x, "W": w, r"\bar{\mathbf{Y}}": grad_y},
        numbers(
            r"Find $\bar{\mathbf{W}}$.",
            grad_w,
            "The weight in row $i$, column $j$ joins input $i$ to output $j$, in every example.",
            r"$\bar{\mathbf{W}} = \mathbf{X}^\top \bar{\mathbf{Y}}$. "
            + product_working(x.T, grad_y),
            {"gradient-transposed": grad_w.T, "transpose-ignored": x @ grad_y},
        ),
        numbers(
            r"Find $\bar{\mathbf{b}}$.",
            grad_b,
            "The same bias was added to both rows, so both rows send it a gradient.",
            rf"Add the rows of $\bar{{\mathbf{{Y}}}}$: "
            f"${tex(grad_y[0])} + {tex(grad_y[1])} = {tex(grad_b)}$.",
            {
                "bias-not-summed": grad_y[0],
                "bias-averaged": grad_y.mean(axis=0),
                "bias-summed-across": grad_y.sum(axis=1),
            },
            rarer=[("bias-not-summed", grad_y[1])],
        ),
        numbers(
            r"Find $\bar{\mathbf{X}}$.",
            grad_x,
            r"Input $i$ reaches every output through row $i$ of $\mathbf{W}$.",
            r"$\bar{\mathbf{X}} = \bar{\mathbf{Y}}\mathbf{W}^\top$. "
            + product_working(grad_y, w.T),
            {"transpose-ignored": grad_y @ w, "gradient-transposed": grad_x.T},
            rows=labels("example", 2),
        ),
    )


def gradient_check(rng: Rng) -> Question:
    x, c, h = pick(rng, 1, 2, 3), pick(rng, 2, 3, 4, 5), 0.1
    above, centre, below = (at**3 + c * at for at in (x + h, x, x - h))
    estimate, true = (above - below) / (2 * h), 3 * x**2 + c
    claimed = pick(rng, true, true, true - c, true - x**2)
    verdicts = ["The code agrees with the check", "The code has a bug"]
    return ask(
        f"The loss is $f(x) = x^3 + {c}x$. At $x = {x}$, someone's backward pass "
        f"gives the gradient ${claimed}$. Check it with a central difference and $h = {h}$.",
        {},
        numbers(
            "Find the loss one step above $x$ and one step below.",
            [above, below],
            f"Put ${x + h:g}$ and then ${x - h:g}$ in place of $x$. Keep every decimal.",
            f"$f({x + h:g}) = {tex(above)}$ and $f({x - h:g}) = {tex(below)}$.",
            columns=("above", "below"),
            tolerance=0.0001,  # The next two parts magnify any rounding here.
        ),
        numbers(
            "Estimate the gradient.",
            estimate,
            "Divide the difference of the losses by the distance between the two points.",
            f"$({tex(above)} - {tex(below)})/{2 * h} = {tex(estimate)}$.",
            {
                "divided-by-h": 2 * estimate,
                "one-sided-difference": (above - centre) / h,
                "rise-without-run": above - below,
            },
            carry=lambda e: (e[0][0] - e[0][1]) / (2 * h),
        ),
        numbers(
            "Subtract the code's gradient from your estimate.",
            estimate - claimed,
            f"The code's gradient is ${claimed}$.",
            f"${tex(estimate)} - {claimed} = {tex(estimate - claimed)}$.",
            carry=lambda e: e[1] - claimed,
        ),
        choice(
            rng,
            "What do you conclude?",
            verdicts if claimed == true else verdicts[::-1],
            "The estimate is itself off by about $h^2$. Is the gap much larger than that?",
            "The gap is only about $h^2 = 0.01$, the estimate's own error, so they agree."
            if claimed == true
            else "The gap is far more than the estimate's own error, about $h^2 = 0.01$: a bug.",
        ),
    )


def _through_softmax(letter: str, p: Array, grad_p: Array, carry: Carry) -> NumberPart:
    grad_s, mean = ops.softmax_backward(p, grad_p), p @ grad_p
    return numbers(
        r"Find $\bar{\mathbf{s}}$, for the scores that went into softmax.",
        grad_s,
        rf"Subtract the weighted average of $\bar{{\mathbf{{{letter}}}}}$ from each of its "
        f"entries, then multiply each by its own ${letter}_i$. The results add up to 0.",
        f"The weighted average is ${tex(mean)}$. The first entry is "
        rf"${tex(p[0])} \times ({tex(grad_p[0])} - {factor(mean)}) = {tex(grad_s[0])}$, "
        f"and all three are ${tex(grad_s)}$.",
        {
            "jacobian-diagonal-only": p * (1 - p) * grad_p,
            "weighted-mean-left-out": p * grad_p,
            "plain-average": p * (grad_p - grad_p.mean()),
            "softmax-skipped-backward": grad_p,
        },
        carry=carry,
    )


def softmax_backward(rng: Rng) -> Question:
    p, grad_p = tenths(rng, 3), distinct(rng, 3, -3, 4)
    return ask(
        r"Softmax turned the scores $\mathbf{s}$ into $\mathbf{p}$. " + _BAR,
        {"p": p, r"\bar{\mathbf{p}}": grad_p},
        numbers(
            r"Find the average of $\bar{\mathbf{p}}$, weighted by $\mathbf{p}$.",
            p @ grad_p,
            "It is a dot product.",
            f"${dotted(p, grad_p)}$.",
            {"plain-average": grad_p.mean()},
        ),
        _through_softmax("p", p, grad_p, lambda e: p * (grad_p - e[0])),
        _what_if_part(rng, grad_p),
    )


def _what_if_part(rng: Rng, grad_p: Array) -> ChoicePart:
    if variant(rng, True, False):
        return choice(
            rng,
            r"If $\mathbf{p}$ were very nearly $[1, 0, 0]$, what would $\bar{\mathbf{s}}$ be?",
            ["Nearly 0 everywhere", "Large in entry 1 only", r"Nearly equal to $\bar{\mathbf{p}}$"],
            "What would the weighted average be then? Try entry 1, and then entry 2.",
            "Entry 1 would equal the weighted average, and the others would be multiplied by "
            "nearly 0. A saturated softmax passes almost no gradient back.",
            {"weighted-mean-left-out": 1, "softmax-skipped-backward": 2},
        )
    rises = grad_p[0] > grad_p[1]
    return choice(
        rng,
        r"If $\mathbf{p}$ were very nearly $[0.5, 0.5, 0]$, what would $\bar{\mathbf{s}}$ be?",
        [
            "Positive in entry 1 and negative in entry 2",
            "Negative in entry 1 and positive in entry 2",
            "Nearly 0 everywhere",
        ],
        "What would the weighted average be then? Compare the first two entries with it.",
        f"The weighted average would be ${tex(grad_p[:2].mean())}$, halfway between the first two "
        f"entries. Entry 1 lies {'above' if rises else 'below'} it, and entry 2 on the other side.",
        right=0 if rises else 1,
    )


def attention_backward(rng: Rng) -> Question:
    a, k = tenths(rng, 3), integers(rng, 3, 4, low=-1, high=2)
    v, grad_o = integers(rng, 3, 2, low=-2, high=2), integers(rng, 2, low=-2, high=2, zero=False)
    require(np.linalg.matrix_rank(k) == 3)  # so that some query really gives these weights
    scale, grad_a = ops.default_scale(4), v @ grad_o
    grad_s = ops.softmax_backward(a, grad_a)
    grad_q = scale * grad_s @ k
    return ask(
        r"One query, with $d_k = 4$, gave three keys the weights $\mathbf{a}$ and read the output "
        r"$\mathbf{o} = \mathbf{a}\mathbf{V}$. " + _BAR,
        {"a": a, "K": k, "V": v, r"\bar{\mathbf{o}}": grad_o},
        numbers(
            r"Find $\bar{\mathbf{V}}$.",
            np.outer(a, grad_o),
            "Each value reached the output multiplied by its weight.",
            rf"Row $j$ is $a_j$ times $\bar{{\mathbf{{o}}}}$: ${tex(np.outer(a, grad_o))}$.",
            {"upstream-left-out": np.c_[a, a]},
            rows=labels("value", 3),
        ),
        numbers(
            r"Find $\bar{\mathbf{a}}$.",
            grad_a,
            "Raising a weight moves the output along that weight's value.",
            r"Dot $\bar{\mathbf{o}}$ with each value." + dot_lines(labels("Value", 3), v, grad_o),
            {"upstream-left-out": v.sum(axis=1)},
        ),
        _through_softmax("a", a, grad_a, lambda e: ops.softmax_backward(a, e[1])),
        numbers(
            r"Find $\bar{\mathbf{q}}$.",
            grad_q,
            r"Each score was the query dotted with a key, and then divided by $\sqrt{d_k}$.",
            rf"Blend the keys with $\bar{{\mathbf{{s}}}}$ to get ${tex(grad_s @ k)}$, then divide "
            rf"by $\sqrt{{4}} = 2$: ${tex(grad_q)}$.",
            {
                "scale-left-out-backward": grad_s @ k,
                "divided-by-d": grad_s @ k / 4,
                "softmax-skipped-backward": scale * grad_a @ k,
            },
            carry=lambda e: scale * e[2] @ k,
            tolerance=ROUNDED,
            fine=True,
        ),
    )


def gradient_descent(rng: Rng) -> Question:
    x, rate = integers(rng, 2, low=-5, high=5, zero=False), pick(rng, 0.1, 0.2)
    c = pick(rng, 2, 3, 4)
    steepness = np.array([2, 2 * c])

    def step(at: Array) -> Array:
        moved: Array = at - rate * steepness * at
        return moved

    grad, first = steepness * x, step(x)
    return ask(
        rf"Lower the loss $\mathcal{{L}} = x_1^2 + {c}x_2^2$ by gradient descent, with the "
        rf"learning rate ${rate}$. Start from $\mathbf{{x}}$.",
        {"x": x},
        numbers(
            "Find the gradient at the start.",
            grad,
            "Take one entry at a time, holding the other still. The slope of $x^2$ is $2x$.",
            f"The gradient is $[2x_1, {2 * c}x_2] = {tex(grad)}$.",
            {"value-for-slope": steepness / 2 * x**2},
        ),
        numbers(
            r"Find $\mathbf{x}$ after one step.",
            first,
            "Multiply the gradient by the learning rate, and move against it.",
            rf"${tex(x)} - {rate} \times {tex(grad)} = {tex(first)}$.",
            {"stepped-uphill": x + rate * grad, "learning-rate-left-out": x - grad},
            carry=lambda e: x - rate * e[0],
        ),
        numbers(
            r"Find $\mathbf{x}$ after a second step.",
            step(first),
            "You are at a new point, so you need a new gradient.",
            f"The gradient is now ${tex(steepness * first)}$, so the step ends at "
            f"${tex(step(first))}$.",
            {"stale-gradient": first - rate * grad, "stepped-uphill": 2 * first - step(first)},
            carry=lambda e: step(e[1]),
        ),
    )
