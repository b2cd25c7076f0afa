"""`mark`: say whether these are a scene's weights or output, and which slip explains wrong ones."""

import argparse
import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from alg_desktop.attention import Scene
from alg_desktop.commands import add_json_flag
from alg_desktop.commands.matrix_arguments import matrix_text, saved_tensor
from alg_desktop.commands.scene_arguments import (
    AXES,
    add_scene_arguments,
    choices_of,
    read_scene_arguments,
)
from alg_desktop.errors import InputError
from alg_desktop.numbers import read_number
from alg_desktop.numbers.tensors import Tensor
from alg_desktop.practice.answer_axes import printed_answer
from alg_desktop.practice.slips import slip
from alg_desktop.practice.stage_check import check_stages, departure
from alg_desktop.practice.weight_check import Asking, Judgement


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_scene_arguments(parser)
    parser.add_argument(
        "--weights",
        metavar="M",
        help="one head's weights, a row for each query, or every head's: as text, or a file",
    )
    parser.add_argument("--output", metavar="M", help="the final output, or each head's")
    parser.add_argument(
        "--answer-axes", type=str.upper, choices=AXES, help="as --axes, for the numbers to check"
    )
    parser.add_argument(
        "--tolerance",
        type=_tolerance,
        help="how far each number may be off (default: judged by the precision given)",
    )
    parser.add_argument(
        "--head", metavar="N", type=int, help="which head to check, counted from 0 (default: 0)"
    )
    add_json_flag(parser)


def _tolerance(text: str) -> float:
    with suppress(InputError):
        if (value := read_number(text)) >= 0:
            return value
    raise argparse.ArgumentTypeError(f"must be a number from 0 up, not {text}")


def run(options: argparse.Namespace) -> int:
    values = {s: text for s in ("weights", "output") if (text := getattr(options, s)) is not None}
    if not values:
        options.usage_error("give --weights, --output or both")
    reading = read_scene_arguments(options)
    scene, choices = reading.scene, replace(choices_of(options), answer_axes=options.answer_axes)
    answers = {stage: _answer(scene, stage, value) for stage, value in values.items()}
    checks = check_stages(reading, answers, choices, Asking(options.head, options.tolerance))
    last, notes = checks[-1], [*reading.notes, *(each.note for each in checks if each.note)]
    where = departure(checks, scene.heads, 0) if "output" in values else ""
    message = "\n".join([*_report(last.verdict, scene.heads, where), *notes])
    if options.json:
        keys = ("correct", "slips", "explanations", "conventions", "cannot_rule_out", "heads")
        more = {"stage": last.stage, "step": last.step, "read_as": notes, "message": message}
        print(json.dumps({key: getattr(last.verdict, key) for key in keys} | more))
    else:
        print(message)
    return 0


def _answer(scene: Scene, stage: str, value: str) -> Tensor:
    return saved_tensor(stage, value) or printed_answer(
        scene, stage, *matrix_text(f"--{stage}", value)
    )


def _report(check: Judgement, head_count: int, where: str) -> Iterator[str]:
    yield f"{check.headline} {check.finding}"
    if where:
        yield where
    elif len(check.heads) > 1:
        yield f"Checked all {head_count} heads."
    elif head_count > 1:
        yield f"Checked head {check.heads[0]} of heads 0 to {head_count - 1}; --head picks another."
    for number, explanation in enumerate(check.explanations):
        if len(explanation) > 1:
            yield "Or these two together:" if number else "These two together give your numbers:"
        for each in map(slip, explanation):
            lead = "  " if len(explanation) > 1 else "Or " if number else ""
            yield f"{lead}{each.id}: {each.name}. {each.plain_why}"
    if check.advice:
        yield check.advice
