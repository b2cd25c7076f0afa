from contextlib import closing
from itertools import pairwise

import pytest

from alg_desktop.course.model import Exercise
from alg_desktop.practice.by_hand import QUERY
from alg_desktop.practice.question import right_response
from alg_desktop.progress.records import Mode, Outcome
from alg_desktop.progress.store import ProgressStore
from alg_desktop.tutor import ConceptState, Tutor, advice, mastery
from alg_desktop.tutor.activities import GUIDED, usual_activity
from alg_desktop.tutor.advice import Advice, Recommended
from alg_desktop.tutor.sittings import ByHandSitting
from tests.practice.learners import enter
from tests.progress.support import concept, course_of
from tests.tutor.learners import miss, sit, slip, solve

IDS = ("vectors", "dot-product", "qkv", "attention-pooling", "attention-by-hand")


@pytest.fixture
def tutor(store, clock):
    return Tutor(course_of([concept(each) for each in IDS], pairwise(IDS)), store, clock)


def mastered(tutor):
    return [each for each, state in tutor.states().items() if state is ConceptState.MASTERED]


def test_a_right_answer_masters_its_concept_and_no_other(tutor):
    assert not mastery.gate(tutor, "qkv").passed
    assert solve(sit(tutor, "qkv")).outcome is Outcome.CLEAN
    assert mastered(tutor) == ["qkv"] and mastery.gate(tutor, "qkv").passed


def test_one_correction_is_forgiven_and_two_are_not(tutor):
    assert solve(miss(miss(sit(tutor, "qkv")), "986")).outcome is Outcome.HELPED
    assert mastered(tutor) == []
    assert solve(miss(sit(tutor, "qkv"))).outcome is Outcome.SOLVED
    assert mastered(tutor) == ["qkv"]


def test_restarting_neither_loses_typing_nor_wipes_misses(tutor, store):
    first = miss(miss(sit(tutor, "vectors")), "986")
    with closing(ProgressStore(store.folder)) as reopened:
        again = sit(Tutor(tutor.course, reopened), "vectors")
        assert again.attempt.responses == first.attempt.responses
        assert solve(again).outcome is Outcome.HELPED


def test_a_solution_seen_in_one_window_earns_nothing_in_another(tutor, store):
    here = sit(tutor, "vectors")
    with closing(ProgressStore(store.folder)) as second:
        miss(miss(sit(Tutor(tutor.course, second), "vectors")), "986").show()
    assert solve(here).outcome is Outcome.HELPED and mastered(tutor) == []


def test_further_practice_is_not_the_gate(tutor):
    assert solve(sit(tutor, "qkv", exercise=Exercise(kind="vectors"))).outcome is Outcome.CLEAN
    mastery.record_answer(tutor, "qkv", "code/attention", 1, Mode.PRACTICE, Outcome.CLEAN)
    assert mastered(tutor) == []
    assert mastery.stars_earned(tutor) == {"qkv": 3}


def test_numbers_are_never_drawn_twice_even_after_a_reset(tutor, store):
    seeds = [mastery.fresh_seed(tutor) for _ in range(200)]
    store.reset(tutor.course.id)
    assert len({*seeds, sit(tutor, "vectors").attempt.question.seed}) == 201


def pass_by_hand(sitting):
    work = sitting.attempt
    work.predict(0, 0)
    for index, part in enumerate(work.question.parts[:QUERY]):
        enter(sitting, index, right_response(part)[0])
    assert mastered(sitting.tutor) == [], "the weights are only half of the gate"
    grid = ((x, y) for x in range(-2, 3) for y in range(-2, 3))
    scored = ((query, work.scene.k @ query) for query in grid)
    query = next(query for query, scores in scored if (scores >= scores[work.target]).sum() == 1)
    enter(sitting, QUERY, [str(each) for each in query])
    assert work.solved


def test_by_hand_is_guided_first_and_mastered_only_on_fresh_numbers(tutor):
    assert usual_activity(tutor, IDS[-1]).key == GUIDED
    pass_by_hand(ByHandSitting(tutor, IDS[-1], Exercise(kind=IDS[-1]), Mode.GUIDED))
    assert mastered(tutor) == [] and usual_activity(tutor, IDS[-1]).key == IDS[-1]
    pass_by_hand(ByHandSitting(tutor, IDS[-1], Exercise(kind=IDS[-1]), Mode.PRACTICE))
    assert mastered(tutor) == [IDS[-1]]


def test_a_review_falls_due_at_the_start_of_its_local_day(tutor, clock):
    solve(sit(tutor, "vectors"))
    assert mastery.next_review(tutor, "vectors") == "in 2 days"
    clock.advance(days=1, hours=14, minutes=59)
    assert tutor.due() == [] and mastery.next_review(tutor, "vectors") == "tomorrow"
    clock.advance(minutes=2)
    assert tutor.due() == ["vectors"] and mastery.next_review(tutor, "vectors") == "today"


def test_practice_between_reviews_leaves_the_schedule_alone(tutor):
    solve(sit(tutor, "vectors"))
    before = tutor.record("vectors")
    solve(sit(tutor, "vectors"))
    miss(miss(sit(tutor, "vectors")), "986").show()
    assert tutor.record("vectors") == before


def test_a_lapse_comes_back_sooner_and_stays_mastered(tutor, clock):
    first = [solve(sit(tutor, each)).attempt.question.seed for each in IDS[:3]]
    clock.advance(days=3)
    good = solve(sit(tutor, "vectors", Mode.REVIEW))
    miss(miss(sit(tutor, "dot-product", Mode.REVIEW)), "986").show()
    miss(sit(tutor, "qkv")).abandon()  # rerolling after a miss is no way round it
    due = [tutor.record(each).due_at for each in IDS[:3]]
    assert good.attempt.question.seed not in first
    assert tutor.due() == [] and due[1] == due[2] < due[0] and mastered(tutor) == list(IDS[:3])


def test_the_daily_queue_is_capped_at_the_longest_overdue(store, clock):
    ids = [f"c{number:02}" for number in range(11)]
    course = course_of([concept(each, kinds=["vectors"]) for each in ids], pairwise(ids))
    tutor = Tutor(course, store, clock)
    for each in reversed(ids):
        solve(sit(tutor, each))
        clock.advance(minutes=1)
    clock.advance(days=40)
    assert advice.daily_queue(tutor) == ids[:2:-1]
    for each in ids[3:]:
        solve(sit(tutor, each, Mode.REVIEW))
    assert advice.daily_queue(tutor) == [] and len(tutor.due()) == 3
    clock.advance(days=1)
    assert advice.daily_queue(tutor) == ids[2::-1]


def test_a_repeated_slip_points_back_until_the_prerequisite_is_passed(tutor, clock):
    def blend_the_keys():
        slip(slip(sit(tutor, "attention-pooling"), "keys-blended"), "keys-blended").abandon()

    blend_the_keys()
    assert advice.repeated_slips(tutor) == [], "twice in one question is once"
    blend_the_keys()
    assert advice.repeated_slips(tutor) == [advice.FrequentSlip("keys-blended", 2, "qkv")]
    assert advice.advise(tutor) == Advice(Recommended.GO_BACK, "qkv", *advice.repeated_slips(tutor))
    clock.advance(days=31)
    assert advice.repeated_slips(tutor) == []
    clock.advance(days=-31)
    solve(sit(tutor, "qkv"))
    assert advice.repeated_slips(tutor) == []
    assert advice.frequent_slips(tutor) == [advice.FrequentSlip("keys-blended", 2, IDS[3])]


def test_advice_runs_from_reading_to_practice_to_review_to_rest(tutor, clock):
    tutor.set_goal("vectors")
    assert advice.advise(tutor) == Advice(Recommended.READ, "vectors")
    tutor.finish_reading("vectors")
    assert advice.advise(tutor) == Advice(Recommended.PRACTISE, "vectors")
    solve(sit(tutor, "vectors"))
    assert advice.advise(tutor) == Advice(Recommended.REST)
    clock.advance(days=5)
    assert advice.advise(tutor) == Advice(Recommended.REVIEW, "vectors")


def test_a_run_with_the_clock_a_year_ahead_spoils_no_review(tutor, clock):
    for each in IDS[:2]:
        solve(sit(tutor, each))
    clock.advance(days=365)
    solve(sit(tutor, "vectors", Mode.REVIEW))
    solve(sit(tutor, "qkv"))
    clock.advance(days=-364)
    tutor = Tutor(tutor.course, tutor.store, clock)
    tutor.finish_reading("vectors")
    assert [mastery.next_review(tutor, each) for each in IDS[:3]] == ["tomorrow"] * 2 + ["today"]
    assert advice.reviewed_today(tutor) == set() and mastered(tutor) == list(IDS[:3])
    clock.advance(days=1)
    for each in IDS[:3]:
        solve(sit(tutor, each, Mode.REVIEW))
    assert tutor.record("vectors").due_at == tutor.record("dot-product").due_at
    assert mastery.next_review(tutor, "qkv") == "in 2 days"


def test_a_run_with_the_clock_behind_leaves_the_schedule_as_it_was(tutor, clock):
    solve(sit(tutor, "vectors"))
    before = tutor.record("vectors").due_at
    clock.advance(days=-3000)
    Tutor(tutor.course, tutor.store, clock).finish_reading("vectors")
    clock.advance(days=3000)
    assert Tutor(tutor.course, tutor.store, clock).record("vectors").due_at == before
