"""What opens the last gate: a run of the learner's own code that beat the bigram."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import NamedTuple

from alg_desktop.errors import InputError
from alg_desktop.practice.coding.tasks import TASKS
from alg_desktop.training.diagnosis import BIGRAM_MARGIN, is_at_bigram
from alg_desktop.training.kept.shelf import KeptRun, read_run, run_folders

# On less text than this, the bigram's counts are so thin that beating them shows nothing.
LEAST_HELD_OUT = 1000
# Each stage of a step must call the learner's function for one of its tasks.
STAGES: Mapping[str, tuple[str, ...]] = {
    "forward pass": (
        *("attention", "causal-attention", "heads", "batched-attention"),
        *("attention-layer", "block", "gpt"),
    ),
    "loss": ("loss",),
    "backward pass": tuple(each.id for each in TASKS.values() if "backward" in each.parts),
    "update": ("adamw",),
}


class RunJudgement(NamedTuple):
    passed: bool
    words: str  # plain


def missing_stages(task_ids: Collection[str]) -> list[str]:
    return [stage for stage, tasks in STAGES.items() if not set(tasks) & set(task_ids)]


def judge(run: KeptRun) -> RunJudgement:
    if fault := _fault(run):
        return RunJudgement(False, f"“{run.title}” does not count. {fault}")
    assert run.record is not None
    loss, bigram = run.record.held_out_loss, run.record.bigram_loss
    return RunJudgement(True, f"“{run.title}” beat the bigram, by {loss:.2f} to {bigram:.2f}.")


def standing() -> RunJudgement:
    """Of any kept run that counts, or else of the newest, with those of their code first."""
    runs = []
    for folder in run_folders():
        with suppress(InputError):  # The Lab's list says what is wrong with it.
            runs.append(read_run(folder, with_frames=False))
    found = []
    for run in sorted(runs, key=lambda each: not each.plan.own_code):
        with suppress(InputError):
            found.append(judge(read_run(run.folder) if run.plan.own_code else run))
            if found[-1].passed:
                return found[-1]
    return found[0] if found else RunJudgement(False, "You have not trained a model yet.")


def _fault(run: KeptRun) -> str:
    record = run.record
    if run.plan.experiment:
        return "It is an experiment, so its model was changed on purpose."
    if not run.plan.own_code:
        return "It ran none of your code. Tick Train with my code."
    if record is None or record.status == "unfinished":
        return "It has not finished."
    if run.heading is None or (record.status == "finished" and not run.frames):
        return "Its replay is missing, so what it ran cannot be told. Train again."
    if missing := missing_stages(run.heading.own_tasks):
        return (
            f"Its steps ran no working function of yours for the {' or the '.join(missing)}. "
            "See What runs your code, on its page in the Lab."
        )
    if any(frame.leaks for frame in run.frames):
        return "Its mask leaks: the model can see the token that it is asked to predict."
    if (loss := record.held_out_loss) is None:
        return "It diverged. Try a lower rate."
    if record.held_out_tokens < LEAST_HELD_OUT:
        return (
            f"It held out only {record.held_out_tokens:,} tokens, and a fair test needs "
            f"{LEAST_HELD_OUT:,}. Use a longer text."
        )
    if is_at_bigram(loss, record.bigram_loss):
        return (
            f"Its held-out loss is {loss:.2f}, and must be {BIGRAM_MARGIN:.0%} below the bigram’s "
            f"{record.bigram_loss:.2f}. Try more steps, more text or another rate."
        )
    return ""
