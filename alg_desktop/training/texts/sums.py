"""Sums of two numbers below 100. A tenth of the pairs, in either order, never appear."""

import random
from functools import cache

from alg_desktop.training.texts.skills import Case


@cache
def _pairs(seen: bool) -> list[tuple[int, int]]:
    pairs = [(small, large) for large in range(100) for small in range(large + 1)]
    random.Random(0).shuffle(pairs)
    return pairs[len(pairs) // 10 :] if seen else pairs[: len(pairs) // 10]


def _sum(rng: random.Random, pairs: list[tuple[int, int]]) -> Case:
    first, second = rng.sample(rng.choice(pairs), 2)
    return Case(f"{first:02}+{second:02}=", f"{first + second:03}")


def write(rng: random.Random) -> str:
    return "".join("".join(_sum(rng, _pairs(seen=True))) + "\n" for _ in range(60_000))


def case(rng: random.Random) -> Case:
    return _sum(rng, _pairs(seen=False))
