import pytest

from alg_desktop.course.text.typeset import ROLE_COLOURS, formula_problem, formula_svg


def width(tex):
    return formula_svg(tex).width


@pytest.mark.slow
@pytest.mark.parametrize(
    ("tex", "cause"),
    [
        (r"\nosuch x", r"\nosuch"),
        (r"\frac{1}{2", "braces"),
        ("x" * 4001, "4,000"),
        (r"\left( x", "LaTeX"),
    ],
)
def test_a_fault_is_named(tex, cause):
    assert cause in formula_problem(tex)
    assert formula_svg(tex) is None


@pytest.mark.slow
@pytest.mark.parametrize(
    ("written", "meant"),
    [(r"\mathbf{AB}", r"\mathbf{A}\mathbf{B}"), (r"\mathbf{\hat{y}}", r"\hat{\mathbf{y}}")],
)
def test_bold_survives(written, meant):
    assert formula_svg(written).svg == formula_svg(meant).svg
    assert formula_svg(written).svg != formula_svg(written.replace(r"\mathbf", "")).svg


def test_a_typeface_needs_no_braces():
    assert formula_svg(r"\mathbb R^n").svg == formula_svg(r"\mathbb{R}^n").svg


def test_a_wrapped_relation_is_drawn():
    assert width(r"a \mathrel{\stackrel{\textrm{def}}{=}} b") > width("a = b") - 1


def test_a_sign_is_closer_than_a_subtraction():
    assert width("[2, -1]") - width("[2, 1]") < width("[2 - 1]") - width("[21]") - 4


def test_only_bold_q_k_and_v_are_coloured():
    assert ROLE_COLOURS["key"] in formula_svg(r"\mathbf{K}^\top").svg
    assert ROLE_COLOURS["key"] not in formula_svg(r"d_k \mathbf{W}_K").svg


def test_brackets_around_a_sum_are_about_as_tall_as_the_sum():
    bare, bracketed = (formula_svg(t, True) for t in (r"\sum_j x", r"\left(\sum_j x\right)"))
    assert bracketed.ascent + bracketed.descent < 1.5 * (bare.ascent + bare.descent)


def test_mathematics_inside_words_is_set_as_mathematics():
    assert formula_svg(r"\textrm{for any $C$}").svg == formula_svg(r"\text{for any }C").svg
