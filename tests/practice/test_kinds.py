"""What must hold for every generated kind."""

import re

import numpy as np
import pytest

from alg_desktop.course.text.tokens import formulas_in
from alg_desktop.course.text.typeset import formula_problem
from alg_desktop.exports.exam import ExamPart
from alg_desktop.practice.attempt import Attempt
from alg_desktop.practice.kinds.question_parts import ordering
from alg_desktop.practice.marking import Verdict, mark_parts, natural_shape
from alg_desktop.practice.question import ChoicePart, NumberPart, right_response
from alg_desktop.practice.registry import KINDS
from alg_desktop.practice.slips import catalogue
from tests.practice.learners import GENERATED, guess, question, right, texts, typed

every_kind = pytest.mark.parametrize("kind", GENERATED)


def rounded(part, values):
    if part.precision.startswith("Give"):
        return typed(values, int(part.precision.split()[1]))
    return typed(values, 3 if part.precision.startswith("Three") else 2)


@pytest.mark.slow
@every_kind
def test_solvable_on_500_seeds_with_the_advised_rounding(kind):
    solutions = set()
    # An investigation runs a model many times, so it gets fewer.
    for seed in range(50 if KINDS[kind].module in ("investigations", "inside_a_model") else 500):
        asked = question(kind, seed)
        attempt = Attempt(asked)
        attempt.check(
            [rounded(s, s.answer) if isinstance(s, NumberPart) else s.answer for s in asked.parts]
        )
        assert attempt.counts, seed
        solutions.add(asked.solution)
    assert len(solutions) >= 25


@pytest.mark.slow
@every_kind
def test_each_slip_is_named_and_alone(kind):
    named = set()
    for seed in range(12):
        asked = question(kind, seed)
        for index, part in enumerate(asked.parts):
            for slip in part.slips:
                responses = right(asked)
                responses[index] = right_response(part, slip)
                mark = mark_parts(asked.parts, responses)[index]
                assert (mark.verdict, mark.slips) == (Verdict.WRONG, (slip,)), seed
                assert catalogue()[slip].name in mark.message
                named.add(slip)
            assert {slip for slip, _ in getattr(part, "rarer_slips", ())} <= catalogue().keys()
    assert len(named) >= 1


@pytest.mark.slow
@every_kind
def test_working_on_from_rounded_results_is_right(kind):
    for seed in range(10):
        asked = question(kind, seed)
        responses, exact, mine = right(asked), [], []
        for index, part in enumerate(asked.parts):
            if isinstance(part, NumberPart):
                values = answer = np.array(part.answer)
                if part.carry:
                    assert np.allclose(np.reshape(part.carry(exact), part.shape), answer)
                    values = np.reshape(part.carry(mine), part.shape)
                responses[index] = rounded(part, values)
                exact.append(natural_shape(answer))
                mine.append(natural_shape(np.array(responses[index], dtype=float)))
            else:
                exact.append(None)
                mine.append(None)
        assert {mark.verdict for mark in mark_parts(asked.parts, responses)} == {Verdict.RIGHT}


@pytest.mark.slow
@every_kind
def test_a_guesser_who_keeps_right_cells_masters_nothing(kind):
    rng = np.random.default_rng(1)
    for seed in range(15):
        attempt = Attempt(question(kind, seed))
        while attempt.why_not_counted is None and not attempt.solved:
            responses = [guess(rng, part) for part in attempt.question.parts]
            for response, mark, old in zip(
                responses, attempt.marks, attempt.responses, strict=True
            ):
                for row, verdicts in enumerate(mark.cells):
                    for column in (c for c, v in enumerate(verdicts) if v is Verdict.RIGHT):
                        response[row][column] = old[row][column]
            attempt.check(responses)
        assert not attempt.counts, seed


@pytest.mark.slow
@every_kind
def test_text_is_finished_and_typesets(kind):
    for text in texts(question(kind, 3)):
        assert text.strip()
        assert not re.search(r"np\.|array\(|\bnan\b|\d\.0\b(?!\d)|-0(?![.\d])|\d{7}", text), text
        assert not re.search(r"[\\{}$]", re.sub(r"\$[^$]+\$", "", text)), text
        for formula, _ in formulas_in(text):
            assert formula_problem(formula) is None, formula


@every_kind
def test_the_seed_decides_the_question(kind):
    assert question(kind, 5) == question(kind, 5)


@pytest.mark.slow
@pytest.mark.parametrize("kind", [name for name in GENERATED if KINDS[name].parameters])
def test_every_parameter_value_changes_the_size_and_is_solvable(kind):
    ((name, values),) = KINDS[kind].parameters.items()
    for value in values:
        for seed in range(20):
            attempt = Attempt(question(kind, seed, **{name: value}))
            attempt.check(right(attempt.question))
            assert attempt.counts
            assert value in attempt.question.parts[0].shape


@pytest.mark.slow
def test_self_attention_gives_its_two_tokens_different_weights():
    for seed in range(100):
        first, second = question("self-attention", seed).parts[-2].answer
        assert abs(first[0] - second[0]) > 0.1, seed


def verdict(asked, index, cells):
    responses = right(asked)
    responses[index] = cells
    return mark_parts(asked.parts, responses)[index].verdict


@pytest.mark.slow
@every_kind
def test_no_slip_zero_or_rough_answer_passes(kind):
    for seed in range(20):
        asked = question(kind, seed)
        for index, part in enumerate(asked.parts):
            if isinstance(part, NumberPart):
                answer = np.array(part.answer)
                rough = [0 * answer, -answer, 0.8 * answer, 1.25 * answer] if answer.any() else []
                slipped = [*part.slips.values(), *(grid for _, grid in part.rarer_slips)]
                for cells in [*map(typed, rough), *(rounded(part, grid) for grid in slipped)]:
                    assert verdict(asked, index, cells) is not Verdict.RIGHT, (seed, index, cells)


@pytest.mark.slow
@pytest.mark.parametrize(
    "kind", [k for k in GENERATED if any(isinstance(p, ChoicePart) for p in question(k).parts)]
)
def test_the_right_choice_and_its_place_both_vary(kind):
    for parts in zip(*(question(kind, seed).parts for seed in range(30)), strict=True):
        if isinstance(parts[0], ChoicePart):
            for answers in ([p.answer for p in parts], [p.options[p.answer] for p in parts]):
                assert max(map(answers.count, answers)) <= 22, parts[0].prompt


@pytest.mark.slow
@every_kind
def test_no_number_can_be_written_from_memory(kind):
    for parts in zip(*(question(kind, seed).parts for seed in range(20)), strict=True):
        if isinstance(parts[0], NumberPart):
            answers = [part.answer for part in parts]
            assert max(map(answers.count, answers)) <= 15, parts[0].prompt


def test_the_gap_in_a_gradient_check_must_be_the_estimates_own_error():
    asked = next(
        each
        for each in (question("gradient-check", seed) for seed in range(20))
        if abs(each.parts[2].answer[0][0] - 0.01) < 1e-9
    )
    assert verdict(asked, 2, [["0.01"]]) is Verdict.RIGHT
    assert {verdict(asked, 2, [[text]]) for text in ("-0.01", "0", "0.02")} == {Verdict.WRONG}
    assert verdict(asked, 0, typed(asked.parts[0].answer, 2)) is Verdict.IMPRECISE


def test_too_few_digits_cost_nothing_and_a_wrong_digit_does():
    asked = next(
        each
        for each in (question("mean-variance", seed) for seed in range(200))
        if each.parts[2].answer == ((3.5,),)
    )
    attempt = Attempt(asked)
    attempt.check([*right(asked)[:3], [["1.9"]]])
    assert attempt.marks[3].verdict is Verdict.IMPRECISE and "digit" in attempt.marks[3].message
    assert not attempt.misses and not attempt.solved
    attempt.check([*right(asked)[:3], [["1.87"]]])
    assert attempt.counts
    assert {verdict(asked, 3, [[text]]) for text in ("1.8", "2", "1.92")} == {Verdict.WRONG}


def test_close_weights_must_still_add_up_and_give_hidden_keys_nothing():
    asked = question("causal-mask")
    answer = np.array(asked.parts[1].answer)
    assert verdict(asked, 1, typed(answer + 0.015 * np.tri(3))) is Verdict.WRONG
    answer[0, :2] = 0.99, 0.01
    assert verdict(asked, 1, typed(answer)) is Verdict.WRONG


def test_identical_pieces_may_change_places_on_screen_and_in_the_exams_key():
    for seed in range(30):
        part = ordering(np.random.default_rng(seed), "Order.", ["a", "b", "a"], "Hint.", "Why.")
        assert part.items != ("a", "b", "a") and part.guess_chance == 2 / 6
        assert mark_parts([part], [part.answer[::-1]])[0].verdict is Verdict.RIGHT
        first, second = ("ABC"[index] for index, item in enumerate(part.items) if item == "a")
        assert f"{first} and {second} are the same" in ExamPart("(a)", part).answer
