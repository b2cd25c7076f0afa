from contextlib import closing
from datetime import datetime, timedelta
from itertools import count, pairwise

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from alg_desktop.course.model import QuestionBlock
from alg_desktop.practice.find_the_bug import FIND_THE_BUG
from alg_desktop.progress.records import Mode, Outcome
from alg_desktop.progress.store import ProgressStore
from alg_desktop.tutor import Tutor, advice, mastery, review_plan
from alg_desktop.tutor.missed_questions import missed_questions, note_miss
from alg_desktop.tutor.review_plan import WHY, missed_for_today
from tests.exports.samples import builtin
from tests.progress.support import WindableClock, concept, course_of
from tests.tutor.learners import miss, sit, solve

CLEAN, SOLVED, MISSED, SHOWN = Outcome.CLEAN, Outcome.SOLVED, Outcome.MISSED, Outcome.SHOWN
IDS = ["vectors", "dot-product", "layer-norm", "self-attention"]
DOUBLING = "n = integers(2, 99)\nask: Double {{n}}.\nanswer: 2 * n"
# What a day records, from the best to the worst.
MASTERING = [[CLEAN], [MISSED, SOLVED], [MISSED, SHOWN, CLEAN], [SHOWN, Outcome.HELPED, CLEAN]]
REVIEWING = [[CLEAN], [MISSED, SOLVED], [MISSED, MISSED, CLEAN], [MISSED, SHOWN, CLEAN]]


@pytest.fixture
def tutor(store, clock):
    made = Tutor(builtin(), store, clock)
    for each in IDS:
        solve(sit(made, each))
    clock.advance(days=3)
    return made


@pytest.mark.slow
def test_a_worse_history_never_gets_a_later_review(home):
    seeds, course = count(), course_of([concept(each, kinds=["vectors"]) for each in "ab"], [])
    ranks = st.lists(st.integers(0, 3), min_size=2, max_size=2).map(sorted)

    @settings(max_examples=60, deadline=None, suppress_health_check=list(HealthCheck))
    @given(st.lists(st.tuples(ranks, st.integers(0, 400)), min_size=1, max_size=6))
    def holds(days):
        clock = WindableClock()
        tutor = Tutor(course.model_copy(update={"id": f"c{next(seeds)}"}), store, clock)
        for number, (pair, lateness) in enumerate(days):
            mode, results = (Mode.REVIEW, REVIEWING) if number else (Mode.PRACTICE, MASTERING)
            for concept_id, rank in zip("ab", pair, strict=True):
                for outcome in results[rank]:
                    mastery.record_answer(tutor, concept_id, "vectors", next(seeds), mode, outcome)
            better, worse = (tutor.record(each).due_at for each in "ab")
            assert worse <= better
            wait = datetime.fromtimestamp(better, clock().tzinfo) - clock()
            clock.advance(days=wait / timedelta(days=1) + lateness)

    with closing(ProgressStore(home)) as store:
        holds()


def test_misses_between_reviews_do_not_count_against_the_next(store, clock):
    tutor = Tutor(builtin(), store, clock)
    solve(sit(tutor, "vectors"))
    miss(sit(tutor, "vectors")).abandon()
    clock.advance(days=3)
    assert solve(sit(tutor, "vectors", Mode.REVIEW)).outcome is CLEAN


def test_a_review_mixes_problems_with_bugs_and_whys(tutor, clock):
    orders = set()
    for _ in range(20):
        plan = review_plan.review_plan(tutor, IDS)
        assert sorted(each.concept for each in plan if not each.is_quick) == sorted(IDS)
        assert {each.exercise.kind for each in plan if each.is_quick} == {WHY, FIND_THE_BUG}
        assert all(one.concept != other.concept for one, other in pairwise(plan))
        orders.add(tuple(each.concept for each in plan))
        clock.advance(days=1)
    assert len(orders) > 10


def test_a_missed_short_question_returns_and_none_moves_the_schedule(tutor, clock):
    def short():
        return [each for each in review_plan.review_plan(tutor, ["layer-norm"]) if each.is_quick]

    before, (bug,) = tutor.record("layer-norm"), short()
    sitting = bug.sit(tutor)
    sitting.check([(sitting.attempt.question.parts[0].answer + 1) % 3])
    assert solve(sitting).outcome is Outcome.HELPED and short() == []
    clock.advance(days=1)
    assert short() == [bug] and solve(bug.sit(tutor)).outcome is CLEAN
    clock.advance(days=1)
    assert short()[0].exercise.kind == WHY
    assert tutor.record("layer-norm") == before and advice.reviewed_today(tutor) == set()


def asking(uses, number):
    return tuple(QuestionBlock(id=f"q{n}", uses=(uses,), body=DOUBLING) for n in range(number))


def test_missed_lesson_questions_come_next_day_a_few_at_a_time_until_right(store, clock):
    plain = concept("a")
    step = plain.steps[0].model_copy(update={"questions": asking("step", 6)})
    tutor = Tutor(course_of([plain.model_copy(update={"steps": (step,)})], []), store, clock)
    tutor.visit("a", step.id)
    for block in step.questions:
        note_miss(tutor, "a", block.id)
    note_miss(tutor, "a", "since-removed")
    assert missed_for_today(tutor) == []
    clock.advance(days=1)
    assert advice.advise(tutor).action is advice.Recommended.REVIEW
    wobbly, *others = review_plan.review_plan(tutor, [])
    solve(miss(wobbly.sit(tutor)))
    for each in others:
        solve(each.sit(tutor))
    assert len(others) == 3 and missed_for_today(tutor) == []
    clock.advance(days=1)
    assert len(missed_questions(tutor, "a")) == 3 and missed_for_today(tutor)[-1] == wobbly
    assert not mastery.gate(tutor, "a").passed


def test_a_concepts_review_questions_keep_taking_turns(store, clock):
    own = concept("vectors").model_copy(update={"questions": asking("review", 2)})
    tutor, asked = Tutor(course_of([own], []), store, clock), []
    for _ in range(5):
        exercise = mastery.exercise_to_review(tutor, "vectors")
        asked.append(solve(sit(tutor, "vectors", Mode.REVIEW, exercise)).exercise.parameters["id"])
    assert asked == ["q0", "q1", "q0", "q1", "q0"]
