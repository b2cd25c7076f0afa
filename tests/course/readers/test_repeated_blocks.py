import pytest

from alg_desktop.course.problems import CourseError, Places
from alg_desktop.course.readers.concept_file import read_concept


@pytest.mark.parametrize(
    ("name", "first", "second", "cause"),
    [
        ("focus", "light: a", "light: b", "block already"),
        ("figure", 'kind = "softmax"', "kind = ", "not valid TOML"),
    ],
)
def test_a_fault_in_a_second_block_is_named_whatever_its_argument(name, first, second, cause):
    one = f'+++\ntitle = "T"\n+++\n## Step\nText.\n::: {name}\n{first}\n:::\n'
    assert getattr(read_concept("c", one, "c.md", Places())[0].steps[0], name)
    with pytest.raises(CourseError, match=cause):
        read_concept("c", f"{one}::: {name} other\n{second}\n:::\n", "c.md", Places())
