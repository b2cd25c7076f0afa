import json
import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from alg_desktop.errors import InputError
from alg_desktop.numbers import (
    format_exact,
    format_number,
    format_short,
    read_array,
    read_matrix,
    read_number,
    read_stack,
)

M = [[3.5, -1.0, 0.0], [0.75, 2.0, 6.0]]


def test_the_reference_forms(shared):
    cases = json.loads((shared / "reference/pasted-matrices.json").read_text("utf-8"))
    for case in cases["read"]:
        assert read_matrix(case["text"]).tolist() == cases["matrix"], case["form"]
    for case in cases["refuse"]:
        with pytest.raises(InputError) as refusal:
            read_matrix(case["text"])
        assert case["mentions"] in str(refusal.value).lower(), case["form"]


@pytest.mark.parametrize(
    "text",
    [
        "3.5 -1 0; .75 2 6",
        "3.5, -1, 0; .75, 2, 6",
        "3.5 -1 0;\n.75 2 6;",
        "3.5,-1,0;\n.75,2,6",
        "3,5 -1 0\n0,75 2 6",
        "3.5\t-1 0\n0.75\t2 6",
        "[3.5 -1 0\n .75 2 6]",
        "[3.5, -1, 0]\n[0.75, 2, 6]",
        "((3.5, -1, 0), (0.75, 2, 6))",
        "[(3.5, -1, 0), (0.75, 2, 6)]",
        "{{7/2, -1, 0}, {3/4, 2, 6}}",
        "[array([3.5, -1, 0]), array([0.75, 2, 6])]",
        "Parameter containing:\ntensor([[3.5, -1, 0],\n [0.75, 2, 6]], requires_grad=True)",
        "<tf.Tensor: shape=(2, 3), dtype=float32, numpy=\n"
        "array([[3.5, -1, 0],\n [0.75, 2, 6]], dtype=float32)>",
        "tf.Tensor(\n[[3.5 -1 0]\n [0.75 2 6]], shape=(2, 3), dtype=float32)",
        "Out[4]: Array([[3.5, -1, 0], [0.75, 2, 6]], dtype=float32, weak_type=True)",
        "```python\nk = torch.tensor([[3.5, -1, 0],  # the\n [0.75, 2, 6]])\n```",
        ">>> k\narray([[3.5, -1, 0], [0.75, 2, 6]])",
        "2×3 Matrix{Float64}:\n 3.5 -1.0 0.0\n 0.75 2.0 6.0",
        "     [,1] [,2] [,3]\n[1,] 3.50 -1 0\n[2,] 0.75 2 6",
        "      0  1  2\n0  3.50 -1  0\n1  0.75  2  6",
        "      a  e  c\n0  3.50 -1  0\n1  0.75  2  6",
        ",0,1,2\n0,3.5,-1,0\n1,0.75,2,6",
        ",0,1,2\nthe,3.5,-1,0\ncat,0.75,2,6",
        'token,a,b,c\n",",3.5,-1,0\n1984,0.75,2,6',
        '"3,5","-1","0"\n"0,75","2","6"',
        "a,b,c,note\n3.5,-1,0,first\n0.75,2,6,",
        "[CLS]\t3.5\t-1\t0\n##ing\t0.75\t2\t6",
        "K = 3.5 -1 0\n    0.75 2 6",
        "K = 3.5, -1, 0\n    0.75, 2, 6",
        "Token,1,2,3\n1,3.5,-1,0\n2,0.75,2,6",
        "# tensor([[3.5, -1, 0],\n#         [0.75, 2, 6]])",
        "print(k)\n#> 3.5 -1 0\n#> 0.75 2 6",
        "# 9 9 9\n3.5 -1 0\n0.75 2 6",
        "#1 3.5 -1 0\n#2 0.75 2 6",
        "# 3.5 -1 0\ncat 0.75 2 6",
        "the 3.5 -1 0\ntrue 0.75 2 6",
        "the: 3.5, -1, 0\ncat: 0.75, 2, 6",
        "Fig 3,3.5,-1,0\nTab 7,0.75,2,6",
        "the 3.5, -1, 0\ncat 0.75, 2, 6",
        "torch.Size([2, 3])\ntensor([[3.5, -1, 0], [0.75, 2, 6]])",
        "k: torch.Size([4, 2, 3]) tensor([[3.5, -1, 0], [0.75, 2, 6]])",
        "(2, 3)\n[[3.5 -1 0]\n [0.75 2 6]]",
        "[[3.5 -1 0]\n [0.75 2 6]]\nk.shape = (2, 3)",
        "Keys (2x3)\n3.5 -1 0\n0.75 2 6",
        "2 x 3\n3.5 -1 0\n0.75 2 6",
        "1: 3.5, -1, 0\n2: 0.75, 2, 6",
        "1) 3.5 -1 0\n2) 0.75 2 6",
        "Row 1 3.5 -1 0\nRow 2 0.75 2 6",
        "row 0: [3.5, -1, 0]\nrow 1: [0.75, 2, 6]",
        "0 tensor([3.5, -1, 0])\n1 tensor([0.75, 2, 6])",
        "[0] 3.5 -1 0\n[1] 0.75 2 6",
        "Layer 3\n3.5 -1 0\n0.75 2 6",
        "sep=;\n;3,5;-1;0;\n;0,75;2;6;",
        "K =\n Columns 1 through 2\n 3.5 -1\n 0.75 2\n Column 3\n 0\n 6",
        r"$K = \frac{1}{4}\begin{pmatrix} 14 & -4 & 0 \\ 3 & 8 & 24 \\ \end{pmatrix}$",
        r"\left[\begin{array}{cc} 3.5 & \tfrac34 \\ -1 & \sqrt{4} \\ 0 & 6\end{array}\right]^\top",
        "\ufeff3½\u00a0–1 0\r¾ 2 6",
    ],
)
def test_other_notations(text):
    assert read_matrix(text).tolist() == M


@pytest.mark.parametrize("show", [str, repr, lambda matrix: str(matrix.tolist())])
@pytest.mark.parametrize("shape", [(12,), (31,), (3, 20), (5, 1), (1, 1, 4, 9)])
def test_whatever_numpy_prints_reads_back(show, shape):
    matrix = np.random.default_rng(1).standard_normal(shape)
    np.testing.assert_allclose(read_matrix(show(matrix)), matrix.reshape(-1, shape[-1]), atol=1e-7)


@pytest.mark.parametrize(
    ("text", "columns", "matrix"),
    [
        ("1,5", 1, [[1.5]]),
        ("1,5", 2, [[1, 5]]),
        ("1,5\n2", 1, [[1.5], [2]]),
        ("1,5;2,5;3,5", 3, [[1.5, 2.5, 3.5]]),
        ("1,5;2,5;3,5", 2, [[1, 5], [2, 5], [3, 5]]),
        ("a,b\n1,5\n2,5", None, [[1, 5], [2, 5]]),
        ("0,6, 0,4", 2, [[0.6, 0.4]]),
        ("1,2, 3,4", 4, [[1, 2, 3, 4]]),
        ("1,0\n0, 1", None, [[1, 0], [0, 1]]),
        ("1,5 2,5\n3,5 4,5", None, [[1.5, 2.5], [3.5, 4.5]]),
        ("row 1,5\nrow 2,6", None, [[5], [6]]),
        ("Head 1 of 2\n1,5", 2, [[1, 5]]),
        ("Head 1 of 2\n1,5 -0,25", None, [[1.5, -0.25]]),
        ("K =\n\n  0 0 1\n  1 1 1", None, [[0, 0, 1], [1, 1, 1]]),
        ("My keys\n1 0 1\n2 1 1", None, [[1, 0, 1], [2, 1, 1]]),
        ("a  b\n0  0  1\n1  1  1", None, [[0, 1], [1, 1]]),
        ("1, 5", None, [[1, 5]]),
        ("1,2,3", None, [[1, 2, 3]]),
        ("1;2;3", 3, [[1, 2, 3]]),
        ("1;2;3", 1, [[1], [2], [3]]),
        ("q = (2, -1)", None, [[2, -1]]),
        ("1,234\t0.5", None, [[1234, 0.5]]),
        ("1,234\t0,5", None, [[1.234, 0.5]]),
        ("Keys\n0 1\n1 1", None, [[0, 1], [1, 1]]),
    ],
)
def test_context_settles_commas(text, columns, matrix):
    assert read_matrix(text, columns).tolist() == matrix


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1,5", "comma"),
        ("1; 2", "a row or a column"),
        ("t,a,b\nwe,1,0\nthen,0,1\nsum,1,1", "“sum”, is ambiguous"),
        ("word 1 2\ncat 3 4", "a header or a token"),
        ("V = 5\n7\n9", "“V”"),
        ("torch.Size([3, 2])\n[[1, 2], [3, 4]]", "given as 3 x 2, but the numbers are 2 x 2"),
        ("[[0, -inf]]", "row 1, column 2: -inf"),
        ("[[[1, 2]], [3, 4]]", "more brackets"),
        ("[[[1, 2]], [[3]]]", "differ in size"),
        ("Head 2\n1 2\nHead 1\n3 4", "in order"),
        ("1,2\n" * 100_000, "too long"),
        ("1 2;" * 100_000, "too long"),
        ("1," * 100_000, "too long"),
        ("1,234\t2", "comma"),
        ("[[1, 2], [3, 4]].T", ".T"),
        ("[[1, 2], [3, 4]] / 2", "/2"),
        ("np.exp([[1, 2]])", "exp"),
        ("[[[1, 2]], [[3, 4]]]", "2 matrices"),
        ("[[1, 2], [3, 4", "not closed"),
        ("[[1, 2], 3]", "3"),
        ("nan,nan\n1,2", "nan"),
        ("1,,3\n4,5,6", "row 1, column 2"),
        ("1 2\nfoo bar\n3 4", "foo"),
        ("x 2\n3 4", "x"),
        ("Q: 1 2\n3 4", "Q:"),
        ("0,1, 0,2, 0,7", "comma"),
        ("1,2,3\n4,5", "row 2"),
        ("1\t2024-01-05", "2024-01-05"),
        ("[1e999]", "too large"),
        ("[]", "empty"),
        ("hello", "hello"),
        ("1 2\n" * 1025, "1,024"),
        ("1 " * 1025, "1,024"),
    ],
    ids=lambda value: value[:30],
)
def test_refusals_name_the_cause(text, cause):
    with pytest.raises(InputError) as refusal:
        read_matrix(text)
    assert cause in str(refusal.value)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1,5", 1.5),
        (" −.5 ", -0.5),
        ("1/sqrt(2)", 1 / math.sqrt(2)),
        ("1/sqrt2", 1 / math.sqrt(2)),
        ("1/(2√2)", 8**-0.5),
        ("1/2*3π", 1.5 * math.pi),
        ("1/√2", 1 / math.sqrt(2)),
        ("exp(1,414)/6.754", math.exp(1.414) / 6.754),
        ("-2^2", -4),
        ("2**-1", 0.5),
        ("e^2", math.e**2),
        ("2π", math.tau),
        ("1.5×10⁻³", 0.0015),
        ("61%", 0.61),
        ("1,234.5", 1234.5),
        ("=3-1", 2),
        ("007", 7),
        ("2x7 + 0 x -3", 14),
    ],
)
def test_arithmetic(text, value):
    assert read_number(text) == pytest.approx(value)


@pytest.mark.parametrize(
    ("text", "cause"),
    [("1/2√2", "brackets"), ("1/2pi", "brackets"), ("sin(30°)", "“°” is out of place")],
)
def test_a_doubtful_calculation_names_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        read_number(text)


@pytest.mark.parametrize(
    ("text", "rows", "matrix"),
    [
        ("t,a,b\nwe,1,0\nthen,0,1\nsum,1,1", 3, [[1, 0], [0, 1], [1, 1]]),
        ("t,a,b\nwe,1,0\nthen,0,1\nTotal,1,1", 2, [[1, 0], [0, 1]]),
        ("t,a,b\nwe,1,0\nthen,0,1\nsum,1,5", None, [[1, 0], [0, 1], [1, 5]]),
        ("word 1 2\ncat 3 4", 2, [[1, 2], [3, 4]]),
        ("word 1 2\ncat 3 4", 1, [[3, 4]]),
        ("(2, 2)\n(1, 0)\n(0, 1)", None, [[2, 2], [1, 0], [0, 1]]),
        ("pi -pi\n1 2", None, [[math.pi, -math.pi], [1, 2]]),
        ("0 5 6\n1 7 8", 2, [[0, 5, 6], [1, 7, 8]]),
    ],
)
def test_a_row_or_column_is_dropped_only_when_nothing_else_fits(text, rows, matrix):
    assert read_matrix(text, 2, rows=rows).tolist() == matrix


@pytest.mark.parametrize(
    "text",
    [
        "tensor([[ True, False],\n        [ True,  True]])",
        "[[ True False]\n [ True  True]]",
        "[[np.True_, np.False_], [np.True_, np.True_]]",
        "TRUE,FALSE\nTRUE,TRUE",
        "      0      1\n0  True  False\n1  True   True",
        "| | a | b |\n|-|-|-|\n| a | true | false |\n| b | true | true |",
        "     [,1]  [,2]\n[1,] TRUE FALSE\n[2,] TRUE  TRUE",
    ],
)
def test_booleans(text):
    assert read_matrix(text).tolist() == [[1, 0], [1, 1]]


@pytest.mark.parametrize(
    "cell", ["-inf", "-Inf", "−∞", "-np.inf", "float('-inf')", '-float("inf")', "-Infinity"]
)
@pytest.mark.parametrize("form", ["[[{0}, {0}], [0, 1]]", "{0}\t{0}\n0\t1"])
def test_minus_infinity(form, cell):
    assert read_array(form.format(cell)).tolist() == [[-math.inf, -math.inf], [0, 1]]


@pytest.mark.parametrize("show", [str, repr])
@pytest.mark.parametrize("shape", [(2, 3, 4), (2, 1, 15), (2, 3, 1, 2), (1, 2, 3, 20)])
def test_a_printed_tensor_keeps_its_axes(show, shape):
    tensor = np.random.default_rng(1).standard_normal(shape)
    np.testing.assert_allclose(read_array(show(tensor)), tensor, atol=1e-7, strict=True)


@pytest.mark.parametrize(
    "text",
    [
        "tensor([[[[.5, .5], [1, 0]],\n\n [[nan, nan], [.2, .8]]]], grad_fn=<ViewBackward0>)",
        "tensor([[.5, .5], [1, 0]])\ntensor([[nan, nan], [.2, .8]])",
        "Head 0: [[.5, .5], [1, 0]]\nHead 1: [[nan, nan], [.2, .8]]",
        "Head 1\n1: .5 .5\n2: 1 0\n\nHead 2\n1: nan nan\n2: .2 .8",
        "w(:,:,1) =\n.5 .5\n1 0\nw(:,:,2) =\nNaN NaN\n.2 .8",
        ".5 .5\n1 0\n\nnan nan\n.2 .8",
        "1 .5 .5\n2 1 0\n\n1 nan nan\n2 .2 .8",
    ],
)
def test_every_head_at_once(text):
    expected = [[[0.5, 0.5], [1, 0]], [[math.nan, math.nan], [0.2, 0.8]]]
    np.testing.assert_array_equal(read_stack(text, 2, rows=2), expected, strict=True)


def test_a_stack_keeps_what_is_not_numbering_and_refuses_a_batch():
    assert read_stack("1 0 0\n.5 .5 0", 2, rows=2).shape == (1, 2, 3)
    assert read_stack("0,1,2\n.2,.3,.5", 3, rows=1).tolist() == [[[0.2, 0.3, 0.5]]]
    with pytest.raises(InputError, match="2 x 3 x 2 x 2"):
        read_stack(str(np.ones((2, 3, 2, 2))), 2, rows=2)


def test_a_count_may_group_thousands():
    assert read_number("2,304", whole=True) == 2304


@pytest.mark.parametrize(
    "text",
    ["", "-", "1e", "1,", "1 2", "1/0", "sqrt(-1)", "9^9^9", "nan", "(1", "__import__('os')"],
)
def test_what_is_not_a_number(text):
    with pytest.raises(InputError):
        read_number(text)


@pytest.mark.slow
@settings(max_examples=400, deadline=None, derandomize=True, database=None)
@given(st.text('01259.,;-e[](){}\t\n |"a\\&#=*/^:', max_size=24))
def test_any_text_gives_finite_numbers_or_a_message(text):
    try:
        matrix = read_matrix(text)
    except InputError as error:
        assert str(error)
    else:
        assert matrix.ndim == 2 and matrix.size and np.isfinite(matrix).all()


def test_formatting():
    assert format_number(-0.0001) == "0.000"
    assert format_number(-1.23456, 2) == "−1.23"
    assert format_number(-math.inf) == "−∞"
    assert format_number(2.5e30) == "2.5e30"
    assert [format_short(n) for n in (20.0, 0.5, 3e-9)] == ["20", "0.5", "3e−9"]
    assert read_number(format_exact(0.1 + 0.2)) == 0.1 + 0.2


@pytest.mark.parametrize("factor", ["tensor(1.00000e-02 *", "scale *", "1 / np.sqrt(2) *"])
def test_a_factor_on_the_line_above_is_not_dropped(factor):
    with pytest.raises(InputError):
        read_matrix(f"{factor}\n[[1., 2.], [3., 4.]]")
    assert read_matrix("**Keys**\n[[1., 2.], [3., 4.]]").tolist() == [[1, 2], [3, 4]]


def test_a_numbered_list_is_settled_by_the_width_or_refused():
    text = "1. 0.5 0.2\n2. 0.1 0.3"
    assert read_matrix(text, 2).tolist() == [[0.5, 0.2], [0.1, 0.3]]
    assert read_matrix(text, 3).tolist() == [[1, 0.5, 0.2], [2, 0.1, 0.3]]
    assert read_matrix("1. 5.\n2. 7.").tolist() == [[1, 5], [2, 7]]
    with pytest.raises(InputError, match="ambiguous"):
        read_matrix(text)
