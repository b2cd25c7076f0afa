"""The checks on a model's JSON take what is right, and name the key of what is not."""

import math

import pytest

from alg_desktop.errors import InputError
from alg_desktop.pretrained.checked_keys import (
    COUNT,
    FLAG,
    POSITIVE,
    TABLE,
    checked,
    one_of,
    optional,
)

CASES = [
    (COUNT, [1, 4096], [0, -1, 2.0, "2", True, None, [1]]),
    (POSITIVE, [1, 1e-12], [0, -1.0, math.inf, math.nan, 10**400, "1", True, None, {}]),
    (FLAG, [True, False], [0, 1, "true", None]),
    (TABLE, [{}, {"a": 1}], [[], "a", None]),
    (one_of("absolute", None), ["absolute", None], ["relative", ["absolute"], {}, 0]),
    (optional(COUNT, None), [3, None], [0, "3"]),
    (optional(FLAG, True), [False], [None]),
]


@pytest.mark.parametrize(("kind", "right", "wrong"), CASES)
def test_a_value_is_taken_or_refused_by_its_key(kind, right, wrong):
    for value in right:
        assert checked({"theirs": value}, ours=("theirs", kind)) == {"ours": value}
    for value in wrong:
        with pytest.raises(InputError, match=r"config\.json gives theirs as .* it should be"):
            checked({"theirs": value}, ours=("theirs", kind))


def test_a_key_that_is_left_out_needs_a_default():
    assert checked({}, a=optional(COUNT, 7), b=optional(FLAG, None)) == {"a": 7, "b": None}
    with pytest.raises(InputError, match=r"other\.json has no a\."):
        checked({}, "other.json", a=COUNT)
