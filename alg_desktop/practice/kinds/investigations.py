"""Predicting what the starter model does, marked by running it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from alg_desktop.interpret.contributions import contributions
from alg_desktop.interpret.findings import head_name
from alg_desktop.interpret.links import LabLink
from alg_desktop.interpret.sweeps import completed, switch_off_each
from alg_desktop.interpret.trace import ModelTrace
from alg_desktop.practice.kinds.draws import Rng, pick, require
from alg_desktop.practice.kinds.question_parts import choice
from alg_desktop.practice.kinds.riddles import (
    Riddle,
    clear_winner,
    gaze_table,
    head_table,
    investigation,
    predicts,
    reading,
    riddle,
    run,
    shown,
    table,
    token_name,
    token_of,
    two,
    which_head,
    which_token,
)
from alg_desktop.practice.question import Question
from alg_desktop.training.texts import stories

_MOST = 0.5  # of a head's weight, for it to be said to look at a token
_WORD_CLASSES = (stories.NAMES, stories.THINGS, stories.PLACES)


def _habits(story: Riddle) -> dict[str, int]:
    """Where the last token would look under each habit."""
    last = len(story.trace.run.ids) - 1
    names = (
        at for at, token in enumerate(story.trace.run.tokens) if token.strip() in stories.NAMES
    )
    return {
        "It looks one token back.": last - 1,
        "It looks at the word that should come next.": story.position(story.answer),
        "It looks at the latest name, whoever that is.": max(names),
        "It looks at the first token.": 0,
        "It looks at the last token itself.": last,
    }


def predict_attention(rng: Rng) -> Question:
    asks_for = pick(rng, "owner", "other", "thing")
    drawn = [riddle(rng, asks_for) for _ in range(5)]
    places = [_habits(each) for each in drawn]
    habits = list(places[0])
    # (habit, story, L, H): a head has a habit only if it shows it in every story.
    weights = np.array(
        [[s.trace.looks[..., at[h]] for s, at in zip(drawn, places, strict=True)] for h in habits]
    )
    followers = [np.argwhere(each.min(axis=0) > _MOST).tolist() for each in weights[:-1]]
    require(any(followers))
    index = pick(rng, *(n for n, heads in enumerate(followers) if heads))
    habit, head = habits[index], tuple(pick(rng, *followers[index]))

    def found(n: int) -> str:
        where = token_name(drawn[n].trace, places[n][habit])
        return f"It puts {two(weights[index, n][head])} of its weight on {where}."

    fitting = [each for each in habits if all(at[each] == at[habit] for at in places[:2])]
    require(fitting == [habit])
    examples = "\n\n".join(shown(drawn[n].text) + found(n) for n in range(2))
    return investigation(
        f"Here is what {head_name(head)} of the starter model does at the last token of two "
        f"stories.\n\n{examples}\n\nFind its habit, and predict what it does in three more.",
        {"Try stories in the Lab": LabLink("heads", drawn[0].text, layer=head[0], head=head[1])},
        "",
        choice(
            rng,
            "What is this head's habit?",
            habits,
            "The word differs from story to story. What is the same about the part that it plays?",
            f"{habit} No other habit fits both stories.",
            right=index,
        ),
        *(
            which_token(
                rng,
                drawn[n].trace,
                f"{shown(drawn[n].text)}Where will it put most weight at the last token?",
                places[n][habit],
                "Find the word that plays the same part as in the two examples.",
                found(n),
                {"query-taken-for-key": places[n][habits[-1]]},
                places[n].values(),
                count=8,
            )
            for n in range(2, 5)
        ),
    )


def name_carrier(rng: Rng) -> Question:
    story = riddle(rng, pick(rng, "owner", "other"))
    traced, shares = story.trace, contributions(story.trace, story.target).heads
    head = clear_winner(shares)
    key = int(traced.looks[head].argmax())
    require(traced.looks[head][key] > _MOST)
    without = completed(switch_off_each(traced, story.target)).logits
    last = len(traced.run.ids) - 1
    return investigation(
        f"{story.introduction} Find the head that carries the name to the last token.",
        {"Open this story in the Lab": story.link("contributions")},
        head_table("Each head's direct contribution to the lead:", lambda h: two(shares[h]))
        + gaze_table(traced, last)
        + head_table("The lead with that head switched off:", lambda h: two(without[h])),
        which_head(
            f"Which head adds most to {story.lead_name}?",
            head,
            "Ask who wrote that, and pass over the feed-forward layers.",
            f"Its direct contribution is {two(shares[head])}, the largest of any head.",
        ),
        which_token(
            rng,
            traced,
            "On which token does that head put most of the last token's weight?",
            key,
            "Open that head, and read the last token's row.",
            f"It puts {two(traced.looks[head][key])} on {token_name(traced, key)}.",
            {"query-taken-for-key": last},
            map(story.position, (story.answer, story.rival)),
        ),
        reading(
            "Give that head's direct contribution, and the lead once it is switched off.",
            [shares[head], without[head]],
            "The first comes from who wrote that, and the second from who is needed.",
            f"It adds {two(shares[head])} to a lead of {two(story.lead)}. Without it the lead is "
            f"{two(without[head])}, which need not be the difference: all that comes after the "
            "head, the final norm too, now reads another stream.",
            columns=("contribution", "lead without it"),
        ),
    )


@dataclass(frozen=True)
class _Edit:
    text: str  # the whole story, changed
    old: str
    new: str
    sentence: int

    def __str__(self) -> str:
        return f"“{self.old}” to “{self.new}” in sentence {self.sentence}"


def _edits(text: str) -> Iterator[_Edit]:
    """Every way to change one name, thing or place into another."""
    for word in re.finditer(r"\w+", text):
        before, after = text[: word.start()], text[word.end() :]
        alike = next((each for each in _WORD_CLASSES if word[0] in each), ())
        for new in (each for each in alike if each != word[0]):
            yield _Edit(before + new + after, word[0], new, before.count(".") + 1)


def _stated(story: Riddle) -> int:
    """The number of the sentence that says who has the thing."""
    return story.trace.run.tokens[: story.position(story.answer)].count(".") + 1


def _harmless_edits(rng: Rng, story: Riddle, count: int) -> list[tuple[_Edit, ModelTrace]]:
    """Edits that change neither the story's answer nor the model's."""
    settling = (_stated(story), story.text.count(".") + 1)
    edits = [each for each in _edits(story.text) if each.sentence not in settling]
    edits = [edits[index] for index in rng.permutation(len(edits))]
    # Those that bring in the wanted word look most like the right one.
    edits.sort(key=lambda each: each.new != story.rival)
    tried = ((each, run(each.text)) for each in edits[: 2 * count])
    kept = [(each, traced) for each, traced in tried if predicts(traced, story.answer)]
    require(len(kept) >= count)
    return kept[:count]


def flip_prediction(rng: Rng) -> Question:
    story = riddle(rng, "owner")
    stated = _stated(story)
    told = [
        each for each in _edits(story.text) if (each.old, each.sentence) == (story.answer, stated)
    ]
    (flip,) = (each for each in told if each.new == story.rival)
    fresh = pick(rng, *(each for each in told if each.new not in story.text))
    flipped = run(flip.text)
    require(predicts(flipped, story.rival))
    *harmless, (idle, _) = _harmless_edits(rng, story, 6)
    second, outcome = pick(rng, (fresh, fresh.new), (idle, story.answer))
    require(predicts(after := run(second.text), outcome))
    candidates = (story.answer, story.rival, fresh.new, second.new, *stories.NAMES)
    words = list(dict.fromkeys(candidates))[:5]
    target = story.target
    leads = [story.lead, float(target.logit(flipped.logits))]
    logits = [
        [name, two(each.logits[target.token]), two(each.logits[token_of(story.rival)])]
        for name, each in (("As it is", story.trace), ("After the flip", flipped))
    ]
    return investigation(
        story.introduction,
        {"Try changes in the Lab": story.link("contributions")},
        table("The logits:", ["Story", story.answer, story.rival], logits),
        choice(
            rng,
            f"Which change of one word makes it go on with “{story.rival}” instead?",
            [str(flip), *(str(each) for each, _ in harmless)],
            "Which sentence settles the answer? A change anywhere else leaves it standing.",
            f"Changing {flip} gives “{story.rival}” a probability of "
            f"{two(flipped.probabilities[token_of(story.rival)])}. After each of the others, the "
            f"model still goes on with “{story.answer}”.",
        ),
        reading(
            f"Find {story.lead_name}, before and after that change.",
            leads,
            "Keep the two words in the same order. A word that is behind has a negative lead.",
            f"It goes from {two(leads[0])} to {two(leads[1])}.",
            {"lead-lost-its-sign": np.abs(leads)},
            columns=("before", "after"),
        ),
        choice(
            rng,
            f"Start again from the story above, and change {second}. What comes next now?",
            [f"“{each}”" for each in words],
            "Read the changed story yourself. Does the change touch what the last sentence asks?",
            f"The model gives “{outcome}” a probability of "
            f"{two(after.probabilities[token_of(outcome)])}.",
            right=words.index(outcome),
        ),
    )
