from collections import Counter
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from alg_desktop.errors import InputError
from alg_desktop.training.bigram import bigram_loss
from alg_desktop.training.byte_pairs import learn_merges
from alg_desktop.training.corpus import read_corpus
from alg_desktop.training.text import Text, text_from_string
from alg_desktop.training.tokens import WORD, BytePairs, Characters, cut_between_words
from alg_desktop.training.windows import Batches, scoring_edges
from tests.training.small import RECIPE, TEXT, WORDS

BPE = replace(RECIPE, tokens="bpe")
PAIRS = BytePairs.learned_from([WORDS], 400)


def merge_pair(word, pair):
    merged = []
    for token in word:
        if merged and (merged[-1], token) == pair:
            merged[-1] += token
        else:
            merged.append(token)
    return merged


def by_recounting(word_counts, most):
    words = {word: [bytes([byte]) for byte in word.encode()] for word in word_counts}
    merges = []
    while len(merges) < most:
        counts = Counter()
        for word, tokens in words.items():
            for pair in pairwise(tokens):
                counts[pair] += word_counts[word]
        best = min(counts, key=lambda pair: (-counts[pair], pair), default=None)
        if counts[best] < 2:
            break
        merges.append(best)
        words = {word: merge_pair(tokens, best) for word, tokens in words.items()}
    return merges


@pytest.mark.slow
@settings(deadline=None)
@given(st.dictionaries(st.text("abé", min_size=1, max_size=9), st.integers(1, 5), max_size=9))
def test_merges_are_those_of_counting_afresh_each_time(word_counts):
    assert learn_merges(word_counts, 20) == by_recounting(word_counts, 20)


def test_a_pair_is_merged_from_the_left():
    assert learn_merges({"aaa": 2}, 9) == [(b"a", b"a"), (b"aa", b"a")]


def test_common_words_become_single_tokens_and_digits_do_not():
    pieces = [PAIRS.decode([each]) for each in PAIRS.encode(" the cat sat 12 mat, café")]
    assert pieces == [" the", " cat", " sat", " 1", "2", " mat", ",", " café"]


@pytest.mark.slow
@settings(deadline=None)
@given(st.text() | st.text(" \t\n\r\xa0a1,猫"))
def test_any_text_comes_back_from_byte_pairs(text):
    assert "".join(WORD.findall(text)) == text
    assert PAIRS.decode(PAIRS.encode(text)) == text
    by_word = [each for word in WORD.findall(text) for each in PAIRS.encode(word)]
    assert PAIRS.encode(text).tolist() == by_word


def test_reading_in_pieces_gives_the_tokens_of_the_whole():
    pieces = cut_between_words(WORDS[at : at + 17] for at in range(0, len(WORDS), 17))
    assert np.array_equal(np.concatenate([*map(PAIRS.encode, pieces)]), PAIRS.encode(WORDS))


def test_an_unseen_character_is_named():
    with pytest.raises(InputError, match=r"'é' \(U\+00E9 .*'🙂'"):
        Characters("abc").encode("aéb🙂é")


@pytest.mark.parametrize("recipe", [RECIPE, BPE])
def test_the_last_tenth_is_held_out_whatever_the_pieces(recipe):
    corpus, cut = read_corpus(Text("letters", lambda: iter(WORDS)), recipe), len(WORDS) * 9 // 10
    assert corpus.tokens.decode(corpus.training) == WORDS[:cut]
    assert corpus.tokens.decode(corpus.held_out) == WORDS[cut:]
    assert np.array_equal(corpus.training, read_corpus(TEXT, recipe).training)


def test_merges_are_not_learned_from_the_held_out_text():
    tokens = read_corpus(text_from_string("t", "ab " * 900 + "xy " * 100), BPE).tokens
    assert (len(tokens.encode(" ab")), len(tokens.encode(" xy"))) == (1, 3)


@pytest.mark.parametrize(("letters", "size"), [(256, 1), (257, 2)])
def test_ids_are_as_narrow_as_they_can_be(letters, size):
    text = "".join(chr(0x4E00 + each) for each in range(letters))
    corpus = read_corpus(text_from_string("t", text), RECIPE)
    assert (corpus.training.itemsize, corpus.held_out[-1]) == (size, letters - 1)


@pytest.mark.parametrize(
    ("text", "cause"), [("", "empty"), (" \n" * 99, "empty"), ("ab" * 40, "90")]
)
def test_too_little_text_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        read_corpus(text_from_string("t", text), RECIPE)


def test_the_bigram_level_is_that_of_a_full_table(monkeypatch):
    monkeypatch.setattr("alg_desktop.training.bigram._PIECE", 37)
    corpus = read_corpus(TEXT, BPE)
    training, held_out, size = corpus.training, corpus.held_out, corpus.tokens.size
    table = np.ones((size, size))
    np.add.at(table, (training[:-1], training[1:]), 1)
    expected = -np.log(table / table.sum(1, keepdims=True))[held_out[:-1], held_out[1:]].mean()
    assert bigram_loss(training, held_out, size) == pytest.approx(expected)


@pytest.mark.slow
@pytest.mark.parametrize("length", [9, 10, 17, 500])
def test_windows_stay_inside_the_text_and_in_time_reach_all_of_it(length):
    batches = Batches(np.arange(length), Characters("a"), RECIPE)
    windows = np.concatenate([batches.at(step) for step in range(1, 600)])
    assert (np.diff(windows) == 1).all()
    assert set(windows.ravel()) == set(range(length))


def test_a_pass_takes_no_window_twice():
    batches = Batches(np.arange(500), Characters("a"), RECIPE)
    inputs = np.concatenate([batches.at(step)[:, :-1] for step in range(1, 11)])
    assert len(set(inputs.ravel())) == inputs.size


def test_windows_can_begin_at_line_starts():
    tokens, recipe = Characters("\n.abc"), replace(RECIPE, from_line_starts=True)
    ids = tokens.encode("a..\nb.\nc..........\n" * 9)
    assert set(tokens.decode(Batches(ids, tokens, recipe).at(1)[:, 0])) <= set("abc")
    edges = scoring_edges(ids, tokens, recipe)
    assert (*edges[:4], edges[-1], np.diff(edges).max()) == (0, 7, 15, 23, len(ids) - 1, 8)
