import json
import random
import re
from collections import Counter, defaultdict
from dataclasses import replace
from functools import partial
from itertools import pairwise

import numpy as np
import pytest

from alg_desktop import cli, paths
from alg_desktop.pretrained.model import Model
from alg_desktop.training.texts import BUILT_IN, public, skills, stories
from alg_desktop.transformer.forward import forward
from alg_desktop.transformer.generation import Sampling, Writer, window_start
from tests.pretrained.in_memory import in_memory

STARTER = paths.resource("starter-model")


def skill_of(folder, name):
    model = Model(folder)
    logits = partial(forward, model.config, in_memory(model))
    return skills.score(BUILT_IN[name].cases, model.encode, logits, model.config.context)


def test_a_case_counts_only_if_every_token_is_right():
    cases = [skills.Case("12", "34"), skills.Case("5", "68"), skills.Case("1234", "9")]

    def counting(ids):
        return np.eye(11)[ids + 1]

    assert skills.score(cases, lambda text: [*map(int, text)], counting, 3) == 1 / 3


@pytest.mark.slow
def test_no_sum_that_is_scored_was_seen_in_either_order():
    seen = {frozenset(line[:5].split("+")) for line in BUILT_IN["sums"].text.split()}
    for prompt, answer in BUILT_IN["sums"].cases:
        assert frozenset(prompt[:5].split("+")) not in seen
        assert int(prompt[:2]) + int(prompt[3:5]) == int(answer)


@pytest.mark.slow
def test_the_starter_knows_who_did_what_where_a_bigram_guesses():
    assert sum(each.stat().st_size for each in STARTER.iterdir()) < 2_000_000
    assert skill_of(STARTER, "stories") >= 0.95
    text, after = BUILT_IN["stories"], defaultdict(Counter)
    for word, following in pairwise(re.findall(r"\w+", text.text)):
        if following in stories.NAMES:
            after[word][following] += 1
    guesses = [after[each.prompt.split()[-1]].most_common(1)[0][0] for each in text.cases]
    right = sum(f" {guess}" == each.answer for guess, each in zip(guesses, text.cases, strict=True))
    assert right / len(guesses) < 2 / len(stories.NAMES)


def test_past_its_context_the_starter_still_tells_whole_stories():
    model = Model(STARTER)
    writer = Writer(model.config, in_memory(model))
    written = writer.write(model.encode("One day"), 400, Sampling(temperature=0.7), seed=1)
    lines = "".join(model.tokenizer.piece(each.token) for each in written).split("\n")[:-1]
    people = [set(re.findall(r"\w+", line)) & set(stories.NAMES) for line in lines]
    assert len(lines) > 7
    assert {len(each) for each in people} == {2}


def test_a_window_begins_at_a_line_start_only_when_it_holds_one():
    config = replace(Model(STARTER).config, context=4, line_break=0)
    texts = ([1, 0, 1, 1], [1, 1, 0, 1, 1], [0, 1, 1, 0, 1], [1, 1, 1, 1, 0])
    assert [window_start(config, ids) for ids in texts] == [0, 3, 1, 1]


def test_a_story_names_two_people_and_fits_the_context():
    model, rng = Model(STARTER), random.Random(5)
    for _ in range(300):
        story = stories.story(rng)
        assert len(model.encode(story)) <= model.config.context + 2
        assert len(set(re.findall(r"\w+", story)) & set(stories.NAMES)) == 2


@pytest.mark.slow
def test_sums_are_learned_by_name(tmp_path, capsys):
    assert cli.main(["train", "sums", "--steps", "600", "--out", str(tmp_path), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["steps"] == 600
    assert skill_of(tmp_path, "sums") > 0.9
    assert Model(tmp_path).config.line_break == 0


def test_ones_own_file_comes_before_a_built_in_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "sums").write_text("xyz " * 500)
    assert cli.main(["train", "sums", "--steps", "1", "--out", "model"]) == 0
    assert Model(tmp_path / "model").config.vocabulary == 4


def test_the_public_texts_are_the_shared_ones_and_an_altered_copy_is_not_used(shared, home):
    (home / "texts").mkdir()
    for text in public.PUBLIC_TEXTS:
        data = (shared / "corpora" / text.file).read_bytes()
        (home / "texts" / text.file).write_bytes(data[:-1])
        assert text.path() is None
        (home / "texts" / text.file).write_bytes(data)
        assert (text.path(), len(data)) == (home / "texts" / text.file, text.size)
