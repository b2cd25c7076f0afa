"""What went wrong with a run, named as slips are. A healthy run gets no diagnosis."""

from dataclasses import dataclass

import numpy as np

from alg_desktop.training.record import Record
from alg_desktop.training.trainer import Trainer
from alg_desktop.transformer.weights import initial_weights

BIGRAM_MARGIN = 0.05  # the share of the bigram's loss by which a run must beat it
BLOWN_UP = 1.5  # times the loss of the untrained model
OVERFIT_RISE = 0.1  # nats a token above the best held-out estimate
_FRESH_DEVIATION = 0.05
_LEAK = 1e-3  # in a logit; rounding stays far below this


@dataclass(frozen=True)
class Diagnosis:
    name: str
    title: str
    words: str
    lesson: str


@np.errstate(all="ignore")
def trainer_leaks(trainer: Trainer) -> bool:
    """Change the later tokens of a window. Under a sound mask no earlier logit moves.

    It is tried on fresh weights, since those of a run that blew up can magnify rounding.
    """
    config, engine = trainer.config, trainer.engine
    weights = initial_weights(config, np.random.default_rng(0), _FRESH_DEVIATION)
    ids = trainer.corpus.held_out[: config.context].astype(np.intp)
    (before,) = engine.forward(config, weights, ids[None], engine.ops, engine.tap)
    for cut in {1, len(ids) // 2, len(ids) - 1} - {0}:
        changed = np.concatenate([ids[:cut], (ids[cut:] + 1) % config.vocabulary])
        (after,) = engine.forward(config, weights, changed[None], engine.ops, engine.tap)
        moved = np.abs(after[:cut] - before[:cut])
        if (moved > _LEAK * np.maximum(1, np.abs(before[:cut]))).any():
            return True
    return False


def is_at_bigram(loss: float, bigram_loss: float) -> bool:
    return loss > (1 - BIGRAM_MARGIN) * bigram_loss


def blew_up(record: Record) -> bool:
    """Its numbers overflowed, or its loss shot up and never came back below the bigram's."""
    if record.status == "diverged":
        return True
    losses = [point.training_loss for point in record.history]
    rose = bool(losses) and max(losses) > BLOWN_UP * losses[0]
    return rose and is_at_bigram(losses[-1], record.bigram_loss)


def diagnose(record: Record, leaks: bool) -> Diagnosis | None:
    """The first that fits. A leak comes first, since it makes every loss meaningless."""
    if leaks:
        return Diagnosis(
            "leak",
            "Too good to be true: the mask leaks",
            "Changing a later token changed an earlier prediction. The model can see what it is "
            "asked to predict, so its loss says nothing about how well it writes.",
            "causal-mask",
        )
    return _diverged(record) or _overfitting(record) or _stuck(record)


def _suspect(record: Record, usual: str) -> str:
    """An experiment's cause is known, so it needs no advice."""
    if record.experiment:
        return ""
    return f" {usual}" + (" Check your own functions too." if record.code else "")


def _diverged(record: Record) -> Diagnosis | None:
    if record.status == "unfinished" or not blew_up(record):
        return None
    if record.status == "diverged":
        seen = f"After step {record.step:,} its numbers were no longer finite."
    else:
        losses = [point.training_loss for point in record.history]
        seen = f"The loss rose from {losses[0]:.2f} to {max(losses):.3g}, and did not recover."
    advice = _suspect(
        record, f"Steps that are too long do this: try a rate below {record.recipe.rate:g}."
    )
    return Diagnosis("diverged", "It diverged", seen + advice, "learning-rate")


def _overfitting(record: Record) -> Diagnosis | None:
    if record.status != "finished" or not record.history:
        return None
    best, last = min(record.history, key=lambda point: point.held_out_estimate), record.history[-1]
    rose = last.held_out_estimate - best.held_out_estimate > OVERFIT_RISE
    fell = last.training_loss < min(best.training_loss, last.held_out_estimate - OVERFIT_RISE)
    if not (rose and fell):
        return None
    return Diagnosis(
        "overfitting",
        "It is overfitting",
        f"After step {best.step:,} the held-out loss rose from {best.held_out_estimate:.2f} to "
        f"{last.held_out_estimate:.2f}, while the training loss fell to {last.training_loss:.2f}. "
        "It is learning its text by heart."
        + _suspect(record, "Give it more text, fewer steps or some dropout."),
        "overfitting",
    )


def _stuck(record: Record) -> Diagnosis | None:
    loss = record.held_out_loss
    if loss is None or not is_at_bigram(loss, record.bigram_loss):
        return None
    place = "above" if loss > (1 + BIGRAM_MARGIN) * record.bigram_loss else "at"
    return Diagnosis(
        "stuck",
        f"Stuck {place} the bigram’s level",
        f"It ended at {loss:.2f}, and a bigram model, which sees only the last token, gets "
        f"{record.bigram_loss:.2f}. So it makes little or no use of earlier tokens."
        + _suspect(record, "Give it more steps, or try another rate."),
        "build-a-gpt",
    )
