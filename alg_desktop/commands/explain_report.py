"""What `explain` prints, as words or as JSON."""

import json
import textwrap

from alg_desktop.interpret import findings
from alg_desktop.interpret.contributions import contributions
from alg_desktop.interpret.findings import percent, signed
from alg_desktop.interpret.lens import lens
from alg_desktop.interpret.ranking import by_size
from alg_desktop.interpret.sweeps import Sweep, completed, patch_each, switch_off_each
from alg_desktop.interpret.target import Target
from alg_desktop.interpret.trace import ModelTrace
from alg_desktop.numbers.formatting import format_number

_ROWS = 8
_WIDTH = 88


def print_json(
    trace: ModelTrace, target: Target, switch_off: bool, against: ModelTrace | None
) -> None:
    piece, found = trace.model.tokenizer.piece, contributions(trace, target)
    report = {
        "tokens": trace.run.tokens,
        "token_ids": trace.run.ids,
        "target": piece(target.token),
        "versus": None if target.versus is None else piece(target.versus),
        "probability": float(trace.probabilities[target.token]),
        "lens": lens(trace).probabilities[:, target.token].tolist(),
        "logit": found.logit,
        "embedding": found.embedding,
        "heads": found.heads.tolist(),
        "feed_forward": found.feed_forward.tolist(),
        "biases": found.biases,
    }
    if switch_off:
        report["switched_off"] = completed(switch_off_each(trace, target)).logits.tolist()
    if against:
        sweep = completed(patch_each(trace, against, target))
        report |= {"logit_against": sweep.logit, "patched": sweep.logits.tolist()}
    print(json.dumps(report))


def print_text(
    trace: ModelTrace, target: Target, switch_off: bool, against: ModelTrace | None
) -> None:
    """Prints each answer as soon as it has it."""
    print(findings.prediction_finding(trace, target))
    _print_lens(trace, target)
    _print_contributions(trace, target)
    if switch_off:
        sweep = completed(switch_off_each(trace, target))
        _section(findings.SWITCHING_OFF, findings.switch_off_finding(trace, sweep), _effects(sweep))
    if against:
        sweep = completed(patch_each(trace, against, target))
        _section(findings.PATCHING, findings.patch_finding(trace, sweep), _effects(sweep))
    if not (switch_off or against):
        print("\nTo find which heads are needed, add --switch-off or --against TEXT.")


def _print_lens(trace: ModelTrace, target: Target) -> None:
    seen, label = lens(trace), trace.model.label
    rows = [f"layer  {label(target.token):>10}  best guesses"]
    for layer, chance in enumerate(seen.probabilities[:, target.token]):
        guesses = ", ".join(f"{label(each)} {percent(p)}" for each, p in seen.guesses(layer, 3))
        rows.append(f"{layer:5}  {percent(chance):>10}  {guesses}")
    _section(findings.LENS, findings.lens_finding(trace, seen, target), rows)


def _print_contributions(trace: ModelTrace, target: Target) -> None:
    found = contributions(trace, target)
    parts = found.ranked()
    amounts = [(part.amount, part.name) for part in parts[:_ROWS]]
    if rest := parts[_ROWS:]:
        amounts.append((sum(part.amount for part in rest), f"the other {len(rest)} together"))
    amounts.append((found.logit, "in all"))
    rows = [f"{signed(amount):>8}  {name}" for amount, name in amounts]
    _section(findings.CONTRIBUTIONS, findings.contributions_finding(trace, found, target), rows)


def _effects(sweep: Sweep) -> list[str]:
    def row(logit: float, chance: float, name: str) -> str:
        return f"{format_number(logit, 2):>8}  {percent(chance):>11}  {name}"

    rows = [f"{'logit':>8}  probability", row(sweep.logit, sweep.chance, "no head changed")]
    for head, _ in by_size(abs(sweep.effects))[:_ROWS]:
        rows.append(row(sweep.logits[head], sweep.chances[head], findings.head_name(head)))
    return rows


def _section(method: findings.Method, finding: str, rows: list[str]) -> None:
    print(f"\n{method.question} ({method.title.lower()})")
    print(textwrap.fill(finding, _WIDTH), end="\n\n")
    print(*(f"  {row}" for row in rows), sep="\n", end="\n\n")
    print(textwrap.fill(method.limit, _WIDTH), flush=True)
