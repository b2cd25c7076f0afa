"""Recall questions for a concept with no generated kind, built from its receipts."""

import re
from collections import Counter
from collections.abc import Iterable

import numpy as np

from alg_desktop.course.model import Concept, Course
from alg_desktop.course.sources.display import quote_markdown
from alg_desktop.practice.kinds.draws import Rng
from alg_desktop.practice.kinds.question_parts import choice, ordering
from alg_desktop.practice.question import GUESS_LIMIT, Part, Question

GAPS = 5
OPTIONS = 5
_WORDS_FOR_A_QUESTION = 12
_MAX_PASSAGE = 500
_MAX_PIECES = 7
_NEARBY_CONCEPTS = 40  # enough wrong words to choose from, however large the course

# Mathematics, code, link targets and commands come first, so that no word in them is blanked.
_TOKEN = re.compile(
    r"\$\$.*?\$\$|\$[^$]*\$|`[^`]*`|\]\([^)]*\)|\\[A-Za-z]+|&\w+;|(?<![^\W_])([^\W\d_]{4,20})(?![^\W_])"
)
_FILLER = re.compile(
    r"about|after|also|an?other|because|been|before|being|between|both|call(ed)?|[cw]ould|does"
    r"|each|even|every|from|given|have|here|however|into|just|like|make|many|might|more|most|much"
    r"|must|note|often|only|over|said|same|should|simply|since|some|such|than|that|the(ir|m|n|y)"
    r"|there(fore)?|th[eo]se|this|thus|under|used|using|very|well|were|what|when|where|which|while"
    r"|will|with(out)?|your"
)


def recall(rng: Rng, course: Course, concept: Concept) -> Question:
    passages = _choose_passages(rng, concept)
    shown = _words(passages)
    others = [each for each in course.concepts if each.id != concept.id]
    nearby = (others[index] for index in rng.permutation(len(others))[:_NEARBY_CONCEPTS])
    elsewhere = Counter(word for each in nearby for word in _words(_quotes(each) or _lesson(each)))
    # Words that the lesson uses too, and other concepts do not, are the ones that carry the idea.
    taught = set(_words([concept.title, *_lesson(concept)]))
    merit = {
        word: 2 * (word in taught) - min(elsewhere[word], 3) / 3 + rng.random() for word in shown
    }
    text = " ".join(passages).lower()
    # Two gaps side by side leave too little of a sentence to go on, so those come last.
    best: list[str] = []
    for _ in range(min(GAPS, (len(shown) + 1) // 2)):
        crowded = {w for w in shown for b in best if f"{w} {b}" in text or f"{b} {w}" in text}
        left = (word for word in shown if word not in best)
        best.append(max(left, key=lambda word: (word not in crowded, merit[word])))
    hidden = [word for word in shown if word in best]

    wrong_words = [word for word in elsewhere if word not in shown]
    parts = [_gap(rng, hidden, word, wrong_words or hidden) for word in hidden]
    gaps = Question(
        "Fill the gaps from memory.\n\n"
        + "\n\n".join(f"> {_blanked(passage, hidden)}" for passage in passages),
        (),
        tuple(parts),
    )
    return gaps if gaps.guess_chance <= GUESS_LIMIT else _in_order(rng, " ".join(passages))


def _quotes(concept: Concept) -> list[str]:
    receipts = (*concept.receipts, *(each for step in concept.steps for each in step.receipts))
    return list(dict.fromkeys(each.quote for each in receipts if each.quote))


def _lesson(concept: Concept) -> list[str]:
    """The concept's own plain paragraphs: no lists, tables, listings or unfilled placeholders."""
    texts = (concept.summary, *(step.text for step in concept.steps))
    prose = (re.sub(r"(?s)```.*?```", "", text) for text in texts)
    paragraphs = (each.strip() for text in prose for each in text.split("\n\n"))
    return [each for each in paragraphs if each[:1].isalpha() and "{{" not in each]


def _choose_passages(rng: Rng, concept: Concept) -> list[str]:
    """Receipts first, and the lesson's words only where those run short."""
    chosen: list[str] = []
    for texts in ([quote_markdown(each) for each in _quotes(concept)], _lesson(concept)):
        shuffled = [" ".join(texts[index].split()) for index in rng.permutation(len(texts))]
        for text in sorted(shuffled, key=lambda each: len(each) > _MAX_PASSAGE):
            repeats = any(text in other or other in text for other in chosen)
            if (
                len(_words(chosen)) < _WORDS_FOR_A_QUESTION
                and not repeats
                and (not chosen or _words([text]))
            ):
                chosen.append(text)
    return chosen or [quote_markdown(concept.title)]


def _words(texts: Iterable[str]) -> list[str]:
    found = (token[1].lower() for text in texts for token in _TOKEN.finditer(text) if token[1])
    return [word for word in dict.fromkeys(found) if not _FILLER.fullmatch(word)]


def _blanked(passage: str, hidden: list[str]) -> str:
    def blank(token: re.Match[str]) -> str:
        word = (token[1] or "").lower()
        return rf"\[gap {hidden.index(word) + 1}\]" if word in hidden else token[0]

    return _TOKEN.sub(blank, passage)


def _ending(word: str) -> str:
    return next((end for end in ("ing", "ion", "ed", "ly", "s") if word.endswith(end)), "")


def _gap(rng: Rng, hidden: list[str], word: str, wrong_words: list[str]) -> Part:
    shuffled = (wrong_words[index] for index in rng.permutation(len(wrong_words)))
    # With the same ending, grammar alone does not give the answer away.
    rivals = sorted(
        (each for each in shuffled if each[:4] != word[:4]),
        key=lambda each: _ending(each) != _ending(word),
    )
    number = hidden.index(word) + 1
    return choice(
        rng,
        f"Which word belongs in gap {number}?",
        [word, *rivals[: OPTIONS - 1]],
        f"It has {len(word)} letters and begins with “{word[0]}”.",
        f"Gap {number} is *{word}*.",
    )


def _in_order(rng: Rng, passage: str) -> Question:
    """For text with too few words to blank, or written without spaces."""
    units = re.findall(r"(?:\$\$.*?\$\$|\$[^$]*\$|`[^`]*`|\S)+\s*", passage)
    if len(units) < _MAX_PIECES and not re.search(r"[$`\\]", passage):
        units = list(passage.replace(" ", ""))
    runs = np.array_split(np.arange(len(units)), min(_MAX_PIECES, len(units)))
    pieces = ["".join(units[index] for index in run).strip() for run in runs]
    part = ordering(
        rng,
        "Put the pieces back in order.",
        pieces,
        f"It begins: {pieces[0]}",
        f"It reads: {passage}",
    )
    return Question("Rebuild this passage from memory.", (), (part,))
