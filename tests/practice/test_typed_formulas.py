"""Typed formulas: equal forms pass, wrong ones fail with a name, and junk costs no try."""

import random

import pytest

from alg_desktop import paths
from alg_desktop.course.readers import load_course
from alg_desktop.course.text.typeset import formula_problem
from alg_desktop.practice.formula_marking import typed_tex
from alg_desktop.practice.marking import Verdict, mark_parts
from alg_desktop.practice.question import FormulaPart
from alg_desktop.practice.write_it import equation_question


def asking(answer, using, **more):
    return FormulaPart(prompt="", hint="", solution="", answer=answer, using=using, **more)


def mark(part, text):
    return mark_parts([part], [text])[0]


ATTENTION = asking("softmax(Q K^T / sqrt(d_k)) V", "Q[T, d_k], K[T, d_k], V[T, d_v]")
SOFTMAX = asking("exp(s_i) / sum_j exp(s_j)", "s[C]", without=("softmax",))
PRODUCT = asking("sum_r X_ir W_rj", "X[T, d], W[d, m]", without=("dot",))
DESCENT = asking("W - eta Wbar", "W[d, m], Wbar[d, m], eta > 0")
SQUARE = asking("(a + b)^2", "a, b")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("part", "text"),
    [
        (ATTENTION, "O = Softmax(QK^T/sqrt(dk))V"),
        (ATTENTION, "softmax(Q @ K.T / np.sqrt(d_k)) @ V"),
        (ATTENTION, "softmax(QKᵀ/√d_k)·V"),
        (ATTENTION, "softmax((K Q')' * d_k**-0.5) V"),
        (ATTENTION, r"\mathrm{softmax}\left(\frac{\mathbf{Q}K^\top}{\sqrt{d_{k}}}\right)V"),
        (ATTENTION, "sum_j exp(q_i·k_j/sqrt(d_k)) / (sum_m exp(q_i·k_m/sqrt(d_k))) v_j"),
        (SOFTMAX, "p = exp(s) / sum(exp(s))"),
        (SOFTMAX, "p_i = e^s_i / sum_{j=1}^{C} e^{s_j}"),
        (SOFTMAX, "exp(s[i] - max(s)) / Σ_j exp(s[j] - max(s))"),
        (PRODUCT, "sum(W_{k,j} X_{i,k})"),
        (DESCENT, "W ← W − η dW"),
        (DESCENT, r"-\eta \bar{W} + W"),
        (SQUARE, "a² + 2ab + b²"),
    ],
)
def test_an_equal_form_passes_and_typesets(part, text):
    assert mark(part, text).verdict is Verdict.RIGHT
    assert formula_problem(typed_tex(part, text)) is None


@pytest.mark.parametrize(
    ("part", "text", "said"),
    [
        (ATTENTION, "softmax(Q K^T) V", "division is missing"),
        (ATTENTION, "softmax(Q K^T / d_k) V", "square root is missing"),
        (ATTENTION, "softmax(Q K / sqrt(d_k)) V", "transpose is missing"),
        (ATTENTION, "Q K^T V / sqrt(d_k)", "softmax is missing"),
        (ATTENTION, "softmax(Q K^T / sqrt(d_v)) V", "`d_v` stands where another name"),
        (ATTENTION, "softmax(Q K^T / 2) V", "other results"),
        (ATTENTION, "V V", "cannot be multiplied"),
        (ATTENTION, "T", "one number"),
        (SOFTMAX, "exp(s_i) / sum_{j=2}^C exp(s_j)", "other results"),
        (SOFTMAX, "exp(s_i) / sum_{j=1}^{1e9} exp(s_j)", "runs outside"),
        (DESCENT, "W + eta Wbar", "sign is wrong"),
        (SQUARE, "(|a| + |b|)^2", "other results"),
        (SQUARE, "1/0", "other results"),
        (asking("x / 1e12", "x"), "0", "other results"),
    ],
)
def test_a_wrong_formula_fails_and_is_named(part, text, said):
    marked = mark(part, text)
    assert marked.verdict is Verdict.WRONG and said in marked.message


@pytest.mark.parametrize(
    ("part", "text", "said"),
    [
        (ATTENTION, "softmax(Q K^T", "closing )"),
        (ATTENTION, "Q + Z", "not a name here"),
        (ATTENTION, "Q * K^T", "entry by entry"),
        (SOFTMAX, "softmax(s)", "without softmax"),
        (PRODUCT, "X W", "without a product"),
        (SQUARE, "(" * 140 + "a" + ")" * 140, "nested too deeply"),
        (SQUARE, "a+" * 200, "300 characters"),
        (SOFTMAX, "".join(f"s_{letter} " for letter in "abdfghijklm"), "too much"),
    ],
)
def test_what_is_no_answer_costs_no_try(part, text, said):
    marked = mark(part, text)
    assert marked.verdict is Verdict.UNREADABLE and said in marked.problem


@pytest.mark.slow
def test_junk_is_never_right_and_never_a_crash():
    rng = random.Random(0)
    pieces = [
        *"QKVT()[]{}^_|/*+-,'=2 ",
        "sum",
        "_j",
        "_i",
        "max",
        "diag",
        "softmax",
        "frac",
        "norm",
    ]
    for _ in range(3000):
        text = "".join(rng.choices(pieces, k=rng.randint(1, 7)))
        assert mark(ATTENTION, text).verdict is not Verdict.RIGHT, text


@pytest.mark.slow
def test_every_built_in_equation_is_marked():
    course = load_course(paths.builtin_course()).course
    for concept in course.concepts:
        for equation in concept.equations:
            question = equation_question(course, concept, equation)
            assert question is not None, equation.name
            for part in question.parts:
                assert mark(part, part.answer).verdict is Verdict.RIGHT
                assert mark(part, f"1.01 ({part.answer}) + 0.01").verdict is Verdict.WRONG


@pytest.mark.parametrize(
    ("answer", "equal", "wrong"),
    [
        ("min(relu(x), 6)", "max(0, min(6, x))", "relu(x)"),
        ("max(x, -3)", "relu(x + 3) - 3", "x"),
        ("max(abs(x), 0.01)", "max(0.01, sqrt(x^2))", "abs(x)"),
        ("x", "relu(x) - relu(-x)", "min(x, 100)"),
        ("log(1 + exp(x))", "relu(x) + log(1 + exp(-abs(x)))", "min(log(1 + exp(x)), 9)"),
    ],
)
def test_a_threshold_far_from_one_is_told_apart(answer, equal, wrong):
    part = asking(answer, "x")
    assert mark(part, equal).verdict is Verdict.RIGHT
    assert mark(part, wrong).verdict is Verdict.WRONG


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("softmax(K Q^T / sqrt(d_k)) V", "`K` and `Q` have changed places"),
        ("softmax(Q Q^T / sqrt(d_k)) V", "`Q` stands where another name belongs"),
        ("softmax(K Q^T / d_v) V", "gives other results"),
    ],
)
def test_names_that_are_mixed_up_are_named(text, said):
    marked = mark(ATTENTION, text)
    assert marked.verdict is Verdict.WRONG and said in marked.message
