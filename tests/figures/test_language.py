"""The figures of the first lesson and of the language-model chapter."""

import json
import math
import random
from collections import Counter

import numpy as np
import pytest

from alg_desktop import paths
from alg_desktop.course.examples import step_names
from alg_desktop.course.model import Figure
from alg_desktop.course.readers import load_course
from alg_desktop.figures import figure_problem
from alg_desktop.figures.kind import State
from alg_desktop.figures.kinds import KINDS
from alg_desktop.figures.parts import Bars, Button, Options, Tokens
from alg_desktop.figures.starter import STORY, read, starter, word
from alg_desktop.pretrained.naming import starter_folder
from alg_desktop.training.byte_pairs import learn_merges
from alg_desktop.training.texts import stories
from tests.pretrained.in_memory import in_memory

WITH_TEXT = [name for name, kind in KINDS.items() if "text" in kind.parameters]


def state(kind, **inputs):
    made = State(KINDS[kind], {})
    made.inputs.update(inputs)
    return made


def drawn(kind, **inputs):
    return state(kind, **inputs).draw()


def part(drawing, sort):
    return next(each for each in drawing.parts if isinstance(each, sort))


def press(figure, text):
    next(p for p in figure.draw().parts if isinstance(p, Button) and p.text == text).act()


def test_two_guesses_that_differ_by_a_space_are_told_apart():
    labels = part(drawn("prompt", text=f"{STORY} The kite belonged to"), Bars).labels
    assert labels[0] == "Tom" and "Tom (no space)" in labels


@pytest.mark.parametrize("thing", stories.THINGS)
def test_the_prompt_follows_the_story_only_with_attention(thing):
    text = f"{STORY} They played with the".replace("kite", thing)
    on, off = (drawn("prompt", text=text, show="switch", attention=a) for a in (True, False))
    assert on.values["favourite"] == thing
    assert on.sentence.startswith(f"It looks hardest at “{thing}”.")
    assert off.values["favourite"] in stories.PLACES
    assert not part(off, Tokens).values.any()


def test_the_first_lesson_s_second_ending_looks_at_the_finder():
    drawing = drawn("prompt", text=f"{STORY} The kite belonged to", show="look")
    assert drawing.sentence.startswith("It looks hardest at “Tom”. Its best guess is “Tom”")


@pytest.mark.slow
def test_the_head_that_is_shown_looks_at_the_word_to_be_recalled():
    rng, hits = random.Random(5), 0
    for question in ("owner", "thing") * 10:
        begun = stories.scenario(rng)
        case = begun.recall(question)
        reading = read(begun.text + case.prompt)
        hits += word(reading.ids[reading.look.argmax()]) == case.answer.strip()
    assert hits >= 18


def test_the_prompt_writes_to_a_full_stop_and_starts_again_after_the_end():
    figure = state("prompt", text=f"{STORY} They played with ")
    press(figure, "Write to the full stop")
    assert figure.inputs["text"] == f"{STORY} They played with the kite."
    figure.inputs["text"] += " Tom gave the kite to Mia. They both laughed."
    assert "expects the story to end" in figure.draw().sentence
    press(figure, "Add its best guess")
    assert figure.inputs["text"] == ""


def test_the_prompt_says_why_it_will_do_badly():
    assert "no token for" not in drawn("prompt").sentence
    assert "no token for “dragon”" in drawn("prompt", text="Tom found a dragon").sentence
    assert "missed the start" in drawn("prompt", text=f"{STORY} " * 5).sentence


@pytest.mark.parametrize("kind", WITH_TEXT)
@pytest.mark.parametrize("text", ["", "  ", "a", "<b>é🙂</b>\t", "a b c d e f g h i " * 40])
def test_any_text_makes_a_figure(kind, text):
    drawing = drawn(kind, text=text)
    assert drawing.sentence.endswith(".")
    assert all(np.isfinite(drawing.values[name]).all() for name in drawing.plotted)


@pytest.mark.parametrize("text", [3, "two\nlines", "a" * 201])
def test_a_course_s_text_is_one_short_line(text):
    problem = figure_problem(Figure(kind="prompt", parameters={"text": text}))
    assert "text must be up to 200 characters on one line" in problem


def test_a_picked_row_sees_nothing_after_it():
    figure = state("every-row")
    figure.cursors["tokens"] = (9, 0)
    picked, alone = (
        figure.draw(),
        drawn("every-row", text="Mia and Tom went to the park. Tom found"),
    )
    assert picked.values["favourite"] == "a"
    np.testing.assert_array_equal(picked.values["stream"], alone.values["stream"])


def test_the_loss_is_the_mean_surprise_at_each_next_token():
    ids = starter().encode(STORY)
    given = [starter().run(ids[:n]).next_probabilities[ids[n]] for n in range(1, len(ids))]
    loss = drawn("surprise", text=STORY).values["loss"]
    assert loss == pytest.approx(-np.log(given).mean(), abs=1e-4)


@pytest.mark.parametrize(
    ("dials", "kept"), [({"top_k": 2}, 2), ({"top_p": 0.55}, 3), ({"temperature": 0}, 1)]
)
def test_a_cut_keeps_the_likeliest_and_draws_only_from_them(dials, kept):
    figure = state("sampling", **dials)
    values, opening, written = figure.draw().values, figure.inputs["text"], set()
    share = values["model"][:kept] / values["model"][:kept].sum()
    assert values["p"] == pytest.approx([*share, *[0] * (7 - kept)])
    for _ in range(30):
        press(figure, "Draw a token")
        written.add(figure.inputs["text"])
        figure.inputs["text"] = opening
    assert len(written) == kept


@pytest.mark.parametrize(("u", "token"), [(0, 0), (0.09, 0), (0.1, 1), (0.3, 2), (0.99, 2)])
def test_the_draw_is_the_first_total_above_u(u, token):
    assert drawn("draw-a-token", weights=np.array([0.1, 0.2, 0.7]), u=u).values["drawn"] == token


@pytest.mark.parametrize("show", ["pieces", "words", "characters"])
def test_a_cut_text_joins_up_again(show):
    text = "Tom's  2 dragons, <b>won</b>."
    assert "".join(part(drawn("tokeniser", text=text, show=show), Tokens).pieces) == text


def test_the_merges_are_those_that_training_learns():
    text = "banana bandana aaa ban anna"
    merges = learn_merges(Counter(text.split()), 12)
    for done, pair in enumerate(merges):
        sentence = drawn("byte-pairs", text=text, merges=done).sentence
        assert f"The next merge makes “{b''.join(pair).decode()}”" in sentence
    assert len(merges) > 2
    assert "merging stops" in drawn("byte-pairs", text=text, merges=len(merges)).sentence
    assert [drawn("byte-pairs", merges=n).values["count"] for n in range(4)] == [21, 15, 10, 8]


def test_a_bigram_row_with_and_without_smoothing():
    assert drawn("bigram").values["p"] == pytest.approx(np.array([0, 2, 0, 0, 0, 1]) / 3)
    smoothed = drawn("bigram", add_one=True).values["p"]
    assert smoothed == pytest.approx(np.array([1, 3, 1, 1, 1, 2]) / 9)


def test_the_size_figure_opens_on_the_starter_s_own_count():
    arrays = in_memory(starter()).arrays.values()
    assert drawn("gpt-size").values["total"] == sum(each.size for each in arrays)


@pytest.mark.parametrize("show", ["arithmetic", "indexing", "totals"])
def test_each_line_of_numpy_gives_what_its_code_gives(show):
    figure = state("numpy-lines", show=show)
    for line in part(figure.draw(), Options).choices:
        figure.inputs["line"] = line
        drawing = figure.draw()
        expected = eval(drawing.parts[-1].title, {"np": np, "X": figure.inputs["x"]})
        np.testing.assert_array_equal(drawing.values["result"], expected, strict=True)


def test_the_loss_lesson_s_baselines_are_those_of_the_starter_s_run():
    run = json.loads((starter_folder() / "run.json").read_bytes())
    concept = load_course(paths.builtin_course()).course.concepts_by_id["language-loss"]
    given = step_names(concept, next(step for step in concept.steps if step.id == "baselines"))
    assert [given["blind"], given["bigram"], given["trained"]] == pytest.approx(
        [math.log(run["vocabulary"]), run["bigram_loss"], run["held_out_loss"]], abs=0.005
    )
