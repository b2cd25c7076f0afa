"""Vectors, matrices and the affine layer."""

import numpy as np

from alg_desktop.nn.layers import affine
from alg_desktop.practice.kinds.draws import Rng, distinct, integers, pick, require
from alg_desktop.practice.kinds.latex import added, dot_lines, equals, factor, product_working, tex
from alg_desktop.practice.kinds.question_parts import ask, choice, labels, numbers, shape_part
from alg_desktop.practice.question import ROUNDED, Question


def vectors(rng: Rng, width: int = 3) -> Question:
    a, b = integers(rng, 2, width, low=-4, high=5, zero=False)
    c = pick(rng, 2, 3, -2)
    return ask(
        "Stretch one vector, then add another to it.",
        {"a": a, "b": b},
        numbers(
            rf"Find ${c}\mathbf{{a}}$.",
            c * a,
            f"Multiply every entry by ${c}$, one at a time.",
            rf"Each entry is multiplied by ${c}$: ${c}\mathbf{{a}} = {tex(c * a)}$.",
            {"scaled-one-entry": [c * a[0], *a[1:]], "added-the-scalar": a + c},
        ),
        numbers(
            rf"Find ${c}\mathbf{{a}} + \mathbf{{b}}$.",
            c * a + b,
            "Add first entry to first entry, second to second, and so on.",
            f"Matching entries add: ${tex(c * a)} + {tex(b)} = {tex(c * a + b)}$.",
            {"scaled-both-vectors": c * (a + b)},
            carry=lambda e: e[0] + b,
        ),
        numbers(
            r"Find $\mathbf{b} - \mathbf{a}$.",
            b - a,
            r"Start from each entry of $\mathbf{b}$. Taking away a negative number adds.",
            f"${tex(b)} - {tex(a)} = {tex(b - a)}$.",
            {"subtracted-backwards": a - b},
        ),
    )


def vector_norm(rng: Rng, width: int = 3) -> Question:
    x = integers(rng, width, low=-6, high=6, zero=False)
    require(x.min() < 0)
    length = np.linalg.norm(x)
    return ask(
        "Find this vector's length, then shrink the vector to length 1.",
        {"x": x},
        numbers(
            "Square each entry.",
            x**2,
            "A negative number times itself is positive.",
            f"Each entry times itself: ${tex(x**2)}$.",
            {"negative-square": x * np.abs(x)},
        ),
        numbers(
            r"Find the length $\|\mathbf{x}\|$.",
            length,
            "Add the squares, then take the square root of the total.",
            rf"$\|\mathbf{{x}}\| = \sqrt{{{added(x**2)}}} {equals(length)}$.",
            {"no-square-root": x @ x, "added-the-sizes": np.abs(x).sum()},
            carry=lambda e: np.sqrt(e[0].sum()),
        ),
        numbers(
            "Find the vector of length 1 that points the same way.",
            x / length,
            "Divide every entry by the length. Signs stay as they are.",
            f"${tex(x)} / {tex(length)} {equals(x / length)}$.",
            {"divided-by-squared-length": x / (x @ x)},
            carry=lambda e: x / e[1],
            tolerance=ROUNDED,
        ),
    )


def dot_product(rng: Rng, width: int = 3) -> Question:
    a, b = integers(rng, 2, width, low=-4, high=4, zero=False)
    directions = ["More with each other than against", "At right angles", "More against than with"]
    verdict = directions.pop(1 - int(np.sign(a @ b)))
    return ask(
        "Here are two vectors.",
        {"a": a, "b": b},
        numbers(
            "Multiply the matching entries.",
            a * b,
            "First with first, second with second. Two negatives make a positive.",
            ", ".join(rf"${factor(p)} \times {factor(q)} = {tex(p * q)}$" for p, q in np.c_[a, b])
            + ".",
            {"added-the-pairs": a + b, "dropped-signs": np.abs(a * b)},
            columns=labels("pair", width),
        ),
        numbers(
            r"Find $\mathbf{a} \cdot \mathbf{b}$.",
            a @ b,
            "Add the products, keeping their signs.",
            rf"$\mathbf{{a}} \cdot \mathbf{{b}} = {added(a * b)} = {tex(a @ b)}$.",
            {"multiplied-the-sums": a.sum() * b.sum(), "dropped-signs": np.abs(a * b).sum()},
            carry=lambda e: e[0].sum(),
        ),
        choice(
            rng,
            "How do the two vectors point?",
            [verdict, *directions],
            "Only the sign of the dot product matters here.",
            "Positive means with each other, zero at right angles and negative against. "
            f"Here the dot product is ${tex(a @ b)}$.",
        ),
    )


def matrix_vector_product(rng: Rng) -> Question:
    w, x = integers(rng, 3, 3), integers(rng, 3, zero=False)
    rows, columns = distinct(rng, 2, 4, 9)
    return ask(
        "A vector and a matrix multiply through one dot product for each entry of the result.",
        {"x": x, "W": w},
        numbers(
            r"Find $\mathbf{x}\mathbf{W}$.",
            x @ w,
            r"Entry 1 is $\mathbf{x}$ dotted with the first column of $\mathbf{W}$, read "
            "downwards.",
            r"Dot $\mathbf{x}$ with each column." + dot_lines(labels("Column", 3), w.T, x),
            {"used-rows": w @ x, "one-entry-for-all": w.sum(axis=0) * x},
            columns=labels("entry", 3),
        ),
        numbers(
            r"Many books put the matrix first. Find $\mathbf{W}\mathbf{x}$.",
            w @ x,
            "With the matrix on the left, each of its rows gives one entry.",
            r"Dot $\mathbf{x}$ with each row." + dot_lines(labels("Row", 3), w, x),
            {"used-columns": x @ w, "one-entry-for-all": w.sum(axis=1) * x},
            columns=labels("entry", 3),
        ),
        numbers(
            rf"Another $\mathbf{{W}}$ has shape ${rows:g} \times {columns:g}$. In "
            r"$\mathbf{x}\mathbf{W}$, how many entries must go in, and how many come out?",
            [rows, columns],
            "The vector must be as long as one column, and each column gives one number.",
            f"A column has {rows:g} entries, so {rows:g} go in. "
            f"There are {columns:g} columns, so {columns:g} come out.",
            {"rows-and-columns-swapped": [columns, rows]},
            columns=("in", "out"),
        ),
    )


def matrix_product(rng: Rng) -> Question:
    a, b = integers(rng, 2, 2, 2)
    rows, inner, columns = distinct(rng, 3, 3, 9)
    return ask(
        "Here are two matrices.",
        {"A": a, "B": b},
        numbers(
            r"Find $\mathbf{A}\mathbf{B}$.",
            a @ b,
            r"Row $i$, column $j$ of the answer is row $i$ of $\mathbf{A}$ dotted with "
            r"column $j$ of $\mathbf{B}$.",
            product_working(a, b),
            {"entry-by-entry": a * b, "order-swapped": b @ a, "rows-with-rows": a @ b.T},
        ),
        numbers(
            r"Find $\mathbf{A}\mathbf{B}^\top$.",
            a @ b.T,
            r"The columns of $\mathbf{B}^\top$ are the rows of $\mathbf{B}$.",
            rf"$\mathbf{{B}}^\top = {tex(b.T)}$. {product_working(a, b.T)}",
            {"transpose-ignored": a @ b, "transposed-the-product": (a @ b).T},
        ),
        shape_part(
            rf"A matrix of shape ${rows:g} \times {inner:g}$ is followed by one of shape "
            rf"${inner:g} \times {columns:g}$. What shape is their product?",
            (rows, columns),
            "The two inner sizes must match, and they are summed away.",
            rf"The inner {inner:g} is summed away, leaving",
        ),
    )


def affine_layer(rng: Rng) -> Question:
    x, w = integers(rng, 2, 3, low=-2), integers(rng, 3, 2, low=-2, high=2)
    b = integers(rng, 2, zero=False)
    y = affine(x, w, b)
    return ask(
        r"Two examples, the rows of $\mathbf{X}$, go through the layer "
        r"$\mathbf{Y} = \mathbf{X}\mathbf{W} + \mathbf{b}$.",
        {"X": x, "W": w, "b": b},
        numbers(
            r"Find $\mathbf{X}\mathbf{W}$.",
            x @ w,
            r"Dot each example with each column of $\mathbf{W}$.",
            product_working(x, w),
            {"rows-and-columns-swapped": (x @ w).T},
            rows=labels("example", 2),
        ),
        numbers(
            r"Find $\mathbf{Y}$.",
            y,
            r"Every example gets the whole of $\mathbf{b}$ added to its row.",
            f"Add ${tex(b)}$ to each row: ${tex(y)}$.",
            {"bias-left-out": x @ w, "broadcast-wrong-way": x @ w + b[:, None]},
            carry=lambda e: e[0] + b,
            rows=labels("example", 2),
        ),
    )


def parameter_count(rng: Rng) -> Question:
    batch, d_in, d_out = distinct(rng, 3, 4, 12)
    weights = d_in * d_out
    return ask(
        rf"A layer $\mathbf{{Y}} = \mathbf{{X}}\mathbf{{W}} + \mathbf{{b}}$ turns rows of "
        f"width {d_in:g} into rows of width {d_out:g}. It is given {batch:g} examples at once, "
        "one a row.",
        {},
        shape_part(
            r"What shape is $\mathbf{W}$?",
            (d_in, d_out),
            r"$\mathbf{W}$ needs one row for each column of $\mathbf{X}$.",
            r"A row for each input and a column for each output:",
        ),
        shape_part(
            r"What shape is $\mathbf{Y}$?",
            (batch, d_out),
            "Each example still has a row of its own.",
            r"A row for each example and a column for each output:",
        ),
        numbers(
            "How many parameters (numbers to learn) does the layer have?",
            weights + d_out,
            r"Count the entries of $\mathbf{W}$ and of $\mathbf{b}$. The examples share them.",
            rf"${d_in:g} \times {d_out:g} + {d_out:g} = {weights + d_out:g}$: the weights, "
            "and one bias for each output.",
            {
                "bias-left-out": weights,
                "bias-per-input": weights + d_in,
                "parameters-per-example": batch * (weights + d_out),
            },
            carry=lambda e: e[0].prod() + d_out,
        ),
    )


def linear_weight(rng: Rng) -> Question:
    stored, x, b = integers(rng, 2, 3), integers(rng, 3, zero=False), integers(rng, 2, zero=False)
    y = affine(x, stored.T, b)
    return ask(
        "PyTorch's `nn.Linear(3, 2)` stores its `weight` with one row for each *output*. "
        r"Convert it for our form, $\mathbf{y} = \mathbf{x}\mathbf{W} + \mathbf{b}$.",
        {r"\mathrm{weight}": stored, "x": x, "b": b},
        numbers(
            r"Write out $\mathbf{W}$.",
            stored.T,
            r"In our form each output has a *column* of $\mathbf{W}$.",
            rf"Transpose it, so that rows become columns: $\mathbf{{W}} = {tex(stored.T)}$.",
            {"reshaped-not-transposed": stored.reshape(3, 2)},
        ),
        numbers(
            r"Find $\mathbf{y}$.",
            y,
            r"Dot $\mathbf{x}$ with each column of $\mathbf{W}$, then add the bias.",
            rf"$\mathbf{{x}}\mathbf{{W}} = {tex(y - b)}$, and adding ${tex(b)}$ gives ${tex(y)}$.",
            {"bias-left-out": y - b},
            carry=lambda e: affine(x, e[0], b),
        ),
    )
