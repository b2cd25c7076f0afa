"""A draft begun on a question that has since been made fairer still opens on that question."""

import json
import zlib
from pathlib import Path

import pytest

from alg_desktop.course.model import Exercise
from alg_desktop.practice.attempt import Attempt
from alg_desktop.practice.registry import make_question
from alg_desktop.tutor import Tutor
from alg_desktop.tutor.mastery import draft_name
from tests.practice.learners import concept, course_of
from tests.tutor.learners import miss, sit

# The fingerprints that the first release saved for seeds 0, 1 and 2.
RELEASED = {
    "softmax-ordering": ["c6d42702669c9dfc", "485ce0ce7f6714f5", "d61e2fda71486c37"],
    "padding-mask": ["24b011f73d77c763", "444527cbaf7b693b", "73c2d170e5cd6047"],
    "softmax-backward": ["f232d77813fcb514", "945a9f8e35dac5e2", "236eb647cc5e93bc"],
    "causal-mask": ["c54e62421fc934ec", "3a31d38c3d3c4e61", "9d596f815b6d4dc8"],
    "multi-head": ["30e8ec11712fb22c", "820cd710cf6fc168", "04991277d0bfdd98"],
    "attention-by-hand": ["c701ccf386e857d5", "2af49b27ec9da2a9", "8f565e8b88f8c360"],
    "self-attention": ["2f0f919cb0a56610", "c647d9663348c3cf", "1c243b031ccbd5f9"],
}
# For every kind of that release, a checksum of the givens and solutions that it set on five seeds.
NUMBERS = json.loads(Path(__file__).with_name("first_edition.json").read_text("utf-8"))


@pytest.mark.parametrize("kind", NUMBERS)
def test_the_first_edition_still_sets_the_numbers_of_the_first_release(kind):
    course, exercise = course_of(concept("vectors")), Exercise(kind=kind)
    questions = [make_question(course, "vectors", exercise, seed, True) for seed in range(5)]
    texts = (text for q in questions for text in (*(g.tex for g in q.givens), q.solution))
    assert f"{zlib.crc32(''.join(texts).encode()):08x}" == NUMBERS[kind]


@pytest.mark.slow
@pytest.mark.parametrize("kind", RELEASED)
def test_a_half_done_draft_from_the_first_release_opens(store, clock, kind):
    tutor = Tutor(course_of(concept("vectors")), store, clock)
    exercise, changed = Exercise(kind=kind), 0
    for seed, fingerprint in enumerate(RELEASED[kind]):
        sitting = sit(tutor, "vectors", exercise=exercise)
        sitting.attempt = Attempt(make_question(tutor.course, "vectors", exercise, seed, True))
        saved = json.dumps(miss(sitting).attempt.to_data())
        assert fingerprint in saved
        assert json.dumps(sit(tutor, "vectors", exercise=exercise).attempt.to_data()) == saved
        upgraded = json.dumps(json.loads(saved) | {"fingerprint": None})
        tutor.records.save_draft(f"practice/vectors/{draft_name(exercise)}", upgraded)
        assert json.dumps(sit(tutor, "vectors", exercise=exercise).attempt.to_data()) == saved
        changed += (
            make_question(tutor.course, "vectors", exercise, seed) != sitting.attempt.question
        )
    assert changed
