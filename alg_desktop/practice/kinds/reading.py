"""Reading mathematics: subscripts, shapes and broadcasting."""

import numpy as np

from alg_desktop.practice.kinds.draws import Rng, distinct, integers, pick
from alg_desktop.practice.kinds.latex import added, factor, tex
from alg_desktop.practice.kinds.question_parts import ask, numbers, shape_part
from alg_desktop.practice.question import Question


def symbols(rng: Rng) -> Question:
    x = distinct(rng, 5, 1, 9)
    index, start, d_k = pick(rng, 2, 3, 4), pick(rng, 1, 2), pick(rng, 9, 25, 36, 49)
    terms = x[start - 1 : start + 2]
    return ask(
        "Here is a list of five numbers, called $x_1$ to $x_5$ in order: "
        f"${', '.join(map(tex, x))}$.",
        {},
        numbers(
            f"What is $x_{index}$?",
            x[index - 1],
            "The small number says which place in the list. Count from 1.",
            f"Number {index} in the list is ${tex(x[index - 1])}$.",
            {"counted-from-zero": x[index]},
        ),
        numbers(
            rf"Find $\sum_{{i={start}}}^{{{start + 2}}} x_i$.",
            terms.sum(),
            "Let $i$ run from the bottom number to the top one, and add each $x_i$ that you meet.",
            f"$x_{start} + x_{start + 1} + x_{start + 2} = {added(terms)} = {tex(terms.sum())}$.",
            {
                "summed-everything": x.sum(),
                "stopped-one-short": terms[:-1].sum(),
                "counted-from-zero": x[start : start + 3].sum(),
            },
        ),
        numbers(
            r"Find $\sum_{i=1}^{2} x_i^2$.",
            x[:2] @ x[:2],
            "The low $i$ picks a number and the high 2 squares it. Add last.",
            f"${tex(x[0])}^2 + {tex(x[1])}^2 = {added(x[:2] ** 2)} = {tex(x[:2] @ x[:2])}$.",
            {"squared-the-sum": x[:2].sum() ** 2},
        ),
        numbers(
            rf"A page says that $d = 8$, $k = 2$ and $d_k = {d_k}$. What is $\sqrt{{d_k}}$?",
            np.sqrt(d_k),
            "$d_k$ is one name for one number.",
            rf"$d_k$ has nothing to do with $d$ times $k$: $\sqrt{{{d_k}}} = {np.sqrt(d_k):g}$.",
            {"subscript-as-product": np.sqrt(8 * 2)},
        ),
    )


def shapes(rng: Rng) -> Question:
    rows, columns = pick(rng, (3, 4), (4, 3), (3, 5))
    x = distinct(rng, rows * columns, 1, 20).reshape(rows, columns)
    i, j = pick(rng, (1, 2), (2, 1), (1, 3), (3, 1), (2, 3), (3, 2))
    batch, tokens, width = distinct(rng, 3, 2, 8)
    return ask(
        r"Each row of the matrix $\mathbf{X}$ is the vector of one token.",
        {"X": x},
        shape_part(
            r"What shape is $\mathbf{X}$?",
            (rows, columns),
            "A row runs across the page. Count the rows first.",
            rf"It has {rows} rows of {columns} numbers each:",
        ),
        numbers(
            f"What is entry {j} of token {i}?",
            x[i - 1, j - 1],
            "The token picks the row and the entry picks the column. Count from 1.",
            f"Row {i}, column {j} holds ${tex(x[i - 1, j - 1])}$.",
            {"rows-and-columns-swapped": x[j - 1, i - 1]},
        ),
        shape_part(
            f"A batch holds {batch:g} sequences. Each has {tokens:g} tokens, and each token is "
            f"{width:g} numbers. What shape is the matrix for one sequence?",
            (tokens, width),
            "Each token is one row.",
            r"A row for each token, and a column for each number:",
        ),
        numbers(
            "How many numbers are in that whole batch?",
            batch * tokens * width,
            "Multiply the sizes of all three axes.",
            rf"${batch:g} \times {tokens:g} \times {width:g} = {batch * tokens * width:g}$.",
            carry=lambda e: batch * e[2].prod(),
        ),
    )


def broadcasting(rng: Rng) -> Question:
    x, row = integers(rng, 2, 2, low=0, high=6), 10 * distinct(rng, 2, 1, 5)
    column = distinct(rng, 2, 1, 4)[:, None]
    rows, columns = distinct(rng, 2, 3, 8)
    return ask(
        "These arrays differ in shape. Combine them by broadcasting.",
        {"X": x, "b": row, "A": column},
        numbers(
            r"Find $\mathbf{X} + \mathbf{b}$.",
            x + row,
            r"Write $\mathbf{b}$ out once for each row of $\mathbf{X}$, then add.",
            f"Every row gets ${tex(row)}$: ${tex(x + row)}$.",
            {"broadcast-wrong-way": x + row[:, None], "broadcast-once": [x[0] + row, x[1]]},
        ),
        numbers(
            r"Find $\mathbf{X} - \mathbf{A}$.",
            x - column,
            r"$\mathbf{A}$ is a column, so it has one number for each row.",
            f"Row 1 loses ${factor(column[0, 0])}$ and row 2 loses ${factor(column[1, 0])}$: "
            f"${tex(x - column)}$.",
            {"broadcast-wrong-way": x - column.T},
        ),
        shape_part(
            rf"An array of shape $1 \times {columns:g}$ is added to one of shape "
            rf"${rows:g} \times 1$. What shape is the result?",
            (rows, columns),
            "Compare the shapes axis by axis. A size of 1 stretches to match the other.",
            r"Each 1 stretches to the other array's size:",
        ),
    )
