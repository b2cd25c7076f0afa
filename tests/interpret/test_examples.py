"""What each worked example tells the learner to look for is measured here."""

import numpy as np
import pytest

from alg_desktop.interpret.contributions import contributions
from alg_desktop.interpret.examples import worked_examples
from alg_desktop.interpret.findings import head_name
from alg_desktop.interpret.lens import lens
from alg_desktop.interpret.ranking import by_size
from alg_desktop.interpret.sweeps import completed, patch_each, switch_off_each
from alg_desktop.interpret.target import Target, token_named
from alg_desktop.interpret.trace import trace
from alg_desktop.pretrained.model import Model
from alg_desktop.pretrained.naming import STARTER, starter_folder, title_of
from tests.pretrained.real import real_folder

DOWNLOADED = ("distilbert/distilgpt2", "HuggingFaceTB/SmolLM2-135M-Instruct")
CASES = [
    pytest.param(title, each, id=each.title, marks=[pytest.mark.slow] * (title != STARTER))
    for title in (STARTER, *DOWNLOADED)
    for each in worked_examples(title)
]
# Where an example tells what its head looks at, the position of that token.
LOOKS_AT = {
    "Whose kite?": 8,
    "One head carries the kite": 11,
    "Who finishes the name?": 4,
    "She or he?": 0,
    "Why Mary?": 9,
}
assert LOOKS_AT.keys() <= {each.id for each in CASES}


def amounts(example, traced, target):
    """(L, H), where more means that the method puts the head higher."""
    if example.method == "contributions":
        found = contributions(traced, target)
        assert found.heads.max() == max(part.amount for part in found.ranked())
        return found.heads
    if example.method == "switch_off":
        return -completed(switch_off_each(traced, target)).effects
    second = trace(traced.model, traced.model.encode(example.against))
    return completed(patch_each(traced, second, target)).effects


@pytest.mark.slow
@pytest.mark.parametrize(("title", "example"), CASES)
def test_a_worked_example_holds_on_its_model(title, example):
    model = Model(starter_folder() if title == STARTER else real_folder(title))
    assert title_of(model.folder) == title
    traced = trace(model, model.encode(example.text))
    named = (each for each in (example.target, example.versus) if each is not None)
    target = Target(*(token_named(model, each) for each in named))
    assert traced.logits.argmax() == target.token
    if example.method == "lens" or example.layer is not None:
        assert lens(traced).settles(target.token) == example.layer
    if example.method != "lens":
        (head, most), (_, runner_up), *_ = by_size(amounts(example, traced, target))
        assert head == example.head and most > 1.05 * runner_up
        assert head_name(head) in example.look_for.lower()
    if example.title in LOOKS_AT:
        assert np.argmax(traced.looks[example.head]) == LOOKS_AT[example.title]
