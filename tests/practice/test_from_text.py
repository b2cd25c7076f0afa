"""Recall and Write it: questions made from a course's own text."""

import re

import numpy as np
import pytest

from alg_desktop import paths
from alg_desktop.course.model import Derivation, DerivationLine, Equation, Exercise, Receipt, Step
from alg_desktop.course.readers import load_course
from alg_desktop.course.text.tokens import formulas_in
from alg_desktop.course.text.typeset import formula_problem
from alg_desktop.errors import InputError
from alg_desktop.practice.attempt import Attempt
from alg_desktop.practice.registry import make_question
from alg_desktop.practice.write_it import equation_to_compare, write_it_exercises
from tests.practice.learners import concept, course_of, guess, right

RECALL = Exercise(kind="recall")
BREAD = (
    "Yeast feeds on the sugars in flour, and the gas that yeast releases, "
    "$x + width$, lifts the dough into an airy loaf."
)
TIDES = (
    "The moon pulls the oceans towards itself, raising bulges of water "
    "which sweep along every coast twice daily."
)


def quoting(name, quote):
    return concept(
        name, steps=(Step(id="one", text="", receipts=(Receipt(source="s", quote=quote),)),)
    )


def solved(asked):
    attempt = Attempt(asked)
    attempt.check(right(asked))
    assert attempt.solved
    return attempt


def test_recall_blanks_every_copy_of_a_word_and_leaves_formulas_alone():
    course, rng = (
        course_of(quoting("bread", BREAD), quoting("tides", TIDES)),
        np.random.default_rng(0),
    )
    for seed in range(100):
        asked = make_question(course, "bread", RECALL, seed)
        assert "$x + width$" in asked.prompt and solved(asked).counts
        for part in asked.parts:
            word = part.options[part.answer]
            assert word in BREAD.lower() and not re.search(rf"(?i)\b{word}\b", asked.prompt)
            assert all(each in TIDES for each in part.options if each != word)
        guesser = Attempt(asked)
        guesser.check([guess(rng, part) for part in asked.parts])
        assert not guesser.counts


@pytest.mark.parametrize(
    "only",
    [
        quoting("bread", BREAD),
        quoting("short", "It is as big as a cat is."),
        quoting("zh", "注意力是对数值的加权平均。"),
        concept("Untitled idea"),
    ],
)
def test_a_one_concept_course_with_little_text_can_still_be_mastered(only):
    for seed in range(10):
        assert solved(make_question(course_of(only), only.id, RECALL, seed)).counts


@pytest.mark.slow
def test_recall_works_on_every_concept_of_a_real_course(shared):
    course = load_course(shared / "courses/graph.json").course
    for each in course.concepts:
        for seed in range(10):
            asked = make_question(course, each.id, RECALL, seed)
            assert len(asked.parts) == 5 and solved(asked).counts, each.id


LINES = [r"y = (a + b)^2", r"y = (a + b)(a + b)", r"y = a^2 + 2ab + b^2", r"y - b^2 = a^2 + 2ab"]
SQUARE = concept(
    "square",
    derivations=(
        Derivation(title="A square", lines=[DerivationLine(tex=t, reason="Why.") for t in LINES]),
    ),
)


def test_a_derivation_is_ordered_and_completed_but_is_too_short_to_count():
    order, gaps = write_it_exercises(SQUARE)
    for seed in range(20):
        asked = make_question(course_of(SQUARE), "square", order, seed)
        (part,) = asked.parts
        assert [part.items[i].split("$")[1] for i in part.answer] == LINES
        assert part.answer != (0, 1, 2, 3) and not solved(asked).counts

        asked = make_question(course_of(SQUARE), "square", gaps, seed)
        visible = [tex for tex, _ in formulas_in(asked.prompt)]
        answers = [part.options[part.answer].strip("$") for part in asked.parts]
        assert sorted(visible + answers) == sorted(LINES) and visible[0] == LINES[0]
        assert [len(set(part.options)) for part in asked.parts] == [4, 4]
        for part in asked.parts:  # Each wrong option is a small change to the line, and no other.
            line = part.options[part.answer]
            assert all(abs(len(each) - len(line)) <= 4 for each in part.options)
            assert [each.strip("$") in LINES for each in part.options].count(True) == 1


def test_a_concept_with_no_derivation_offers_none():
    bare = concept("bare")
    assert write_it_exercises(bare) == ()
    with pytest.raises(InputError, match="no derivation"):
        make_question(course_of(bare), "bare", Exercise(kind="derivation-order"), 0)


@pytest.mark.slow
def test_wrong_lines_made_from_built_in_derivations_typeset():
    course = load_course(paths.builtin_course()).course
    with_derivations = [each for each in course.concepts if write_it_exercises(each)]
    assert with_derivations
    for each in with_derivations[::4]:
        for part in make_question(course, each.id, Exercise(kind="derivation-gaps"), 0).parts:
            assert [
                formula_problem(tex) for each in part.options for tex, _ in formulas_in(each)
            ] == [None] * 4


def test_an_equation_shows_only_after_something_is_written():
    tex = r"\operatorname{softmax}(\mathbf{Q}\mathbf{K}^\top / \sqrt{d_k})"
    equation = Equation(name="The weights", tex=tex, aloud="Softmax of the scores.")
    with pytest.raises(InputError, match="what you remember"):
        equation_to_compare(equation, "  ")
    shown = equation_to_compare(equation, "Softmax(Q @ K.T)")
    assert tex in shown and "It has a square root: does yours?" in shown
    assert "does yours?" not in equation_to_compare(equation, "softmax(QKᵀ/√d)")
