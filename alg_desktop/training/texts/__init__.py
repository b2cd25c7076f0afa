"""The texts that can be trained on by name: three of our own with a skill each, and two public."""

import random
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from alg_desktop import files
from alg_desktop.training.texts import public, repeats, stories, sums
from alg_desktop.training.texts.skills import Case

CASES = 200
# Our texts hold one example a line. Every setting that their scores depend on is stated here.
_BY_LINES: dict[str, Any] = {
    "from_line_starts": True,
    "layers": 2,
    "heads": 4,
    "width": 64,
    "context": 32,
    "batch": 16,
    "deviation": 0.1,
    "warm_up": 0.05,
    "cool_down": 0.3,
}


@dataclass(frozen=True)
class Skill:
    title: str
    write: Callable[[random.Random], str]
    case: Callable[[random.Random], Case]


@dataclass(frozen=True)
class BuiltInText:
    title: str
    about: str
    source: Skill | public.PublicText
    beginning: str  # what samples go on from
    sentence: str  # what the heads' maps are drawn on
    recipe: Mapping[str, Any] = field(default_factory=dict)  # where it differs from the default

    def missing_source(self) -> public.PublicText | None:
        """The public text to download first, if it is not on this computer."""
        return None if isinstance(self.source, Skill) or self.source.path() else self.source

    @cached_property
    def text(self) -> str:
        """The same on every computer. A public text that is not here is fetched."""
        if isinstance(self.source, Skill):
            return self.source.write(random.Random(1))
        return files.read_text(self.source.path() or self.source.fetch())

    @cached_property
    def cases(self) -> tuple[Case, ...]:
        """Cases of the skill whose prompts stand nowhere in the text; none for a public text."""
        found: dict[Case, None] = {}
        rng = random.Random(2)
        while isinstance(self.source, Skill) and len(found) < CASES:
            if (case := self.source.case(rng)).prompt not in self.text:
                found[case] = None
        return tuple(found)


BUILT_IN = {
    "stories": BuiltInText(
        "Little stories",
        "The right word depends on who did what earlier in the story.",
        Skill("Remembers who did what", stories.write, stories.case),
        "One day",
        "Mia and Tom went to the park. Tom found a kite. Tom gave the kite to",
        _BY_LINES | {"tokens": "bpe", "context": 48, "steps": 3600, "rate": 2.5e-3},
    ),
    "repeats": BuiltInText(
        "Repeats",
        "Random letters, said three times. The model must learn to look back and copy.",
        Skill("Copies the next letter", repeats.write, repeats.case),
        "kqzmv ",
        "kqzmvt kqzmvt",
        # Copying comes far sooner with rotary positions.
        _BY_LINES | {"family": "llama", "steps": 1600, "rate": 3e-3},
    ),
    "sums": BuiltInText(
        "Sums",
        "Lines such as 47+38=085. It is scored on pairs of numbers that it never saw.",
        Skill("Gets the sum right", sums.write, sums.case),
        "47+38=",
        "47+38=085",
        _BY_LINES | {"context": 10, "batch": 64, "steps": 1200, "rate": 4e-3, "deviation": 0.05},
    ),
    "shakespeare": BuiltInText(
        "Tiny Shakespeare",
        "A million characters of the plays.",
        public.SHAKESPEARE,
        "ROMEO:\n",
        "To be, or not to be",
    ),
    "names": BuiltInText(
        "First names",
        "32,033 names, one to a line. The model invents more.",
        public.NAMES,
        "\n",
        "annabella",
    ),
}
