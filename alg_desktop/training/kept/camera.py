"""Takes a frame of a model in training: a sample, the skill's score and every head's map."""

from collections.abc import Callable

import numpy as np

from alg_desktop.nn import Array, Ids
from alg_desktop.training.diagnosis import trainer_leaks
from alg_desktop.training.kept.frames import Frame, ReplayHeading, packed
from alg_desktop.training.record import Point
from alg_desktop.training.texts import BuiltInText, Skill, skills
from alg_desktop.training.trainer import Trainer
from alg_desktop.transformer.forward import forward
from alg_desktop.transformer.generation import Sampling, draw
from alg_desktop.transformer.hooks import Tape

SAMPLE_TOKENS = 120
TEMPERATURE = 0.7
_LONGEST_SENTENCE, _OWN_SENTENCE, _OWN_BEGINNING = 64, 20, 5  # tokens

# (N, V) logits, a temperature and (N,) uniform numbers -> (N,) ids
Sampler = Callable[[Array, float, Array], Ids]


class Camera:
    def __init__(self, trainer: Trainer, text: BuiltInText | None, sampler: Sampler | None) -> None:
        self._trainer, self._sampler = trainer, sampler
        self._cases = text.cases if text else ()
        self._leaks = trainer_leaks(trainer)
        tokens = trainer.corpus.tokens
        if text:
            beginning, sentence = tokens.encode(text.beginning), tokens.encode(text.sentence)
        else:
            sentence = self._from_a_line_start(trainer.corpus.held_out[:400])[:_OWN_SENTENCE]
            beginning = self._whole_characters(sentence)
        self._beginning = beginning.tolist()
        self._sentence = sentence[: min(trainer.recipe.context, _LONGEST_SENTENCE)].astype(np.intp)
        ids = self._sentence.tolist()
        self.heading = ReplayHeading(
            beginning=tokens.decode(self._beginning),
            tokens=[tokens.decode([each]) for each in ids],
            ids=ids,
            skill=text.source.title if text and isinstance(text.source, Skill) else "",
            notes=[],
        )

    @np.errstate(all="ignore")  # A run that diverges is worth watching too.
    def frame(self, point: Point) -> Frame:
        trainer, maps, skill = self._trainer, self._maps(), None
        if self._cases:
            encode, context = trainer.corpus.tokens.encode, trainer.recipe.context
            skill = skills.score(self._cases, encode, trainer.logits, context)
        return Frame(
            step=point.step,
            training_loss=point.training_loss,
            held_out_estimate=point.held_out_estimate,
            sample=self._sample(),
            skill=skill,
            leaks=self._leaks,
            maps_shape=list(maps.shape),
            packed_maps=packed(maps),
        )

    def _maps(self) -> Array:
        trainer, engine = self._trainer, self._trainer.engine
        tape = Tape(engine.tap)
        forward(trainer.config, trainer.weights, self._sentence[None], engine.ops, tape)
        return np.concatenate([tape.used["weights", n] for n in range(trainer.config.layers)])

    def _sample(self) -> str:
        """Every frame has the same random numbers, so only the model differs between two."""
        trainer, ids = self._trainer, list(self._beginning)
        for place in range(SAMPLE_TOKENS):
            window = np.array(ids[-trainer.recipe.context :])
            if trainer.recipe.from_line_starts and len(window) < len(ids):
                window = self._from_a_line_start(window)
            logits = trainer.logits(window[None])[:, -1]
            if not np.isfinite(logits).all():
                break
            if self._sampler is None:
                ids.append(draw(Sampling(TEMPERATURE).chances(logits[0]), 0, place))
            else:
                uniform = np.random.default_rng([0, place]).random(1)
                ids.append(int(self._sampler(logits, TEMPERATURE, uniform)[0]))
                # A wrong sampler has its note already, and should not end the training.
                if not 0 <= ids[-1] < logits.shape[-1]:
                    ids.pop()
                    break
        return trainer.corpus.tokens.decode(ids)

    def _from_a_line_start(self, ids: Ids) -> Ids:
        decode = self._trainer.corpus.tokens.decode
        starts = (at + 1 for at, each in enumerate(ids[:-1]) if decode([each]).endswith("\n"))
        return ids[next(starts, 0) :]

    def _whole_characters(self, ids: Ids) -> Ids:
        """The first few tokens. A byte pair may be only part of a character."""
        decode = self._trainer.corpus.tokens.decode
        ends = (n for n in range(_OWN_BEGINNING, len(ids)) if decode(ids[:n])[-1] != "\ufffd")
        return ids[: next(ends, len(ids))]
