"""Running a model to find the quantity that a claim names."""

import re
from collections.abc import Callable
from itertools import product

import numpy as np

from alg_desktop.course.problems import excerpt
from alg_desktop.course.sources.claims import Claim
from alg_desktop.errors import InputError
from alg_desktop.interpret import badges
from alg_desktop.interpret.contributions import contributions
from alg_desktop.interpret.lens import lens
from alg_desktop.interpret.patterns import PATTERNS
from alg_desktop.interpret.sweeps import patch_each
from alg_desktop.interpret.target import Target, spelt, token_named
from alg_desktop.interpret.trace import ModelTrace, trace
from alg_desktop.nn import Array, Ids
from alg_desktop.pretrained.model import Model
from alg_desktop.pretrained.naming import STARTER
from alg_desktop.pretrained.recorder import Head, switching_off
from alg_desktop.pretrained.threaded_ops import THREADED
from alg_desktop.training.memory import parameter_count
from alg_desktop.training.texts import BUILT_IN, Skill, skills
from alg_desktop.transformer.forward import forward
from alg_desktop.transformer.generation import require_prediction


class Quantities:
    """Each public method is a quantity of `claims.QUANTITIES`."""

    def __init__(self, model: Model, claim: Claim, cancelled: Callable[[], bool]) -> None:
        self._model, self._claim, self._cancelled = model, claim, cancelled
        self._given = claim.settings

    def probability(self) -> float:
        return float(self._trace().probabilities[self._target().token])

    def rank(self) -> float:
        logits = self._trace().logits
        return float((logits > logits[self._target().token]).sum() + 1)

    def lead(self) -> float:
        return float(self._target().logit(self._trace().logits))

    def loss(self) -> float:
        require_prediction(self._model.config)
        ids, off = self._ids(), self._off()
        self._model.require_runnable(ids, off)
        if len(ids) < 2:
            raise InputError("A loss needs a text of two tokens or more.")
        return float(self._model.writer(off).surprise(ids, self._cancelled)[1:].mean())

    def tokens(self) -> float:
        return len(self._model.tokenizer.encode(self._given["text"], markers=False))

    def parameters(self) -> float:
        return parameter_count(self._model.config)

    def weight(self) -> float:
        ids = self._ids()
        run = self._model.run(ids, self._off(), self._cancelled, predict=False)
        query = self._position(ids, "query") if "query" in self._given else -1
        return float(run.weights(*self._head())[query, self._position(ids, "key")])

    def habit(self) -> float:
        head, names = self._head(), [pattern.name for pattern in PATTERNS]
        if self._given["habit"] not in names:
            raise InputError(f"habit: is one of {', '.join(names)}.")
        return float(badges.measure(self._model, self._cancelled)[self._given["habit"]][head])

    def lens(self) -> float:
        layer = self._layer(self._given["layer"])
        return float(lens(self._trace()).probabilities[layer, self._target().token])

    def contribution(self) -> float:
        found, part = contributions(self._trace(), self._target()), self._given["part"]
        if part == "embedding":
            return found.embedding
        if part.startswith("feed-forward "):
            return float(found.feed_forward[self._layer(part.removeprefix("feed-forward "))])
        return float(found.heads[self._head(part)])

    def patched(self) -> float:
        head, against = self._head(), self._trace("against")
        sweeps = patch_each(self._trace(), against, self._target(), self._cancelled)
        return float(next(s.effects[head] for s in sweeps if np.isfinite(s.effects[head])))

    def skill(self) -> float:
        model, off = self._model, self._off()
        names = [name for name, text in BUILT_IN.items() if isinstance(text.source, Skill)]
        if self._given["skill"] not in names or self._claim.model.lower() != STARTER:
            raise InputError(f"skill: is one of {', '.join(names)}, and its model is {STARTER}.")

        def logits(ids: Ids) -> Array:
            return forward(model.config, model.held, ids, THREADED, switching_off(off))

        cases = BUILT_IN[self._given["skill"]].cases
        return skills.score(cases, model.encode, logits, model.config.token_limit)

    def _ids(self, key: str = "text") -> list[int]:
        return self._model.encode(self._given[key])

    def _trace(self, key: str = "text") -> ModelTrace:
        return trace(self._model, self._ids(key), self._off(), self._cancelled)

    def _target(self) -> Target:
        named = (self._given[key] for key in ("token", "versus") if key in self._given)
        return Target(*(token_named(self._model, each) for each in named))

    def _position(self, ids: list[int], key: str) -> int:
        named = self._given[key]
        if re.fullmatch(r"#[0-9]{1,6}", named):
            if not 1 <= int(named[1:]) <= len(ids):
                raise InputError(f"The text's tokens are #1 to #{len(ids)}, not {named}.")
            return int(named[1:]) - 1
        word = named.replace("·", " ").strip()
        piece = self._model.tokenizer.piece
        places = [place for place, token in enumerate(ids) if piece(token).strip() == word]
        if not places:
            tokens = spelt(self._model, ids)
            raise InputError(f"{excerpt(named)} is no token of the text, which reads {tokens}.")
        if len(places) > 1:
            choices = " or ".join(f"#{place + 1}" for place in places)
            raise InputError(f"{excerpt(named)} stands more than once. Write {key}: {choices}.")
        return places[0]

    def _layer(self, text: str) -> int:
        if not re.fullmatch(r"[0-9]{1,6}", text):
            raise InputError(f"A layer is a whole number, counted from 0, not {excerpt(text)}.")
        self._model.config.require_head(int(text), 0)
        return int(text)

    def _head(self, text: str | None = None) -> Head:
        text = self._given["head"] if text is None else text
        if not (parts := re.fullmatch(r"([0-9]{1,6})\.([0-9]{1,6})", text)):
            raise InputError(f"A head is LAYER.HEAD, such as 1.0, not {excerpt(text)}.")
        self._model.config.require_head(int(parts[1]), int(parts[2]))
        return int(parts[1]), int(parts[2])

    def _off(self) -> set[Head]:
        config, listed = self._model.config, self._given.get("off")
        off: set[Head] = set()
        for each in map(str.strip, [] if listed is None else listed.split(",")):
            if each == "all":
                off.update(product(range(config.layers), range(config.heads)))
            elif each.startswith("layer "):
                layer = self._layer(each.removeprefix("layer "))
                off.update((layer, head) for head in range(config.heads))
            else:
                off.add(self._head(each))
        return off
