"""`verify`: check a course, and list its faults with file and line."""

import argparse
import json

from alg_desktop.audit import Report, audit_course
from alg_desktop.commands import add_course_argument, add_json_flag
from alg_desktop.course.problems import CourseError
from alg_desktop.course.readers import load_course
from alg_desktop.course.sources.backing import BACKINGS
from alg_desktop.course.sources.receipts import Status
from alg_desktop.errors import InputError
from alg_desktop.numbers.phrases import counted


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_course_argument(parser)
    add_json_flag(parser)


def run(options: argparse.Namespace) -> int:
    try:
        loaded = load_course(options.course)
    except InputError as error:
        if options.json:
            reasons = error.problems if isinstance(error, CourseError) else [error]
            print(json.dumps(_refused([str(reason) for reason in reasons]), indent=2))
        raise
    report = audit_course(loaded)
    if options.json:
        print(json.dumps(_as_data(report, loaded.notices), indent=2))
    else:
        print(_as_text(report, loaded.notices))
    if count := len(report.problems):
        first = "" if count == 1 else "The first: "
        raise InputError(f"The course has {counted(count, 'problem')}. {first}{report.problems[0]}")
    return 0


def _as_data(report: Report, notices: tuple[str, ...]) -> dict[str, object]:
    return {
        "title": report.course.title,
        "goal": report.course.goal,
        "destinations": [each.model_dump() for each in report.course.destinations],
        **report.counts,
        "receipts": {status.value: report.receipts[status] for status in Status},
        "measurements": {status.value: report.measurements[status] for status in Status},
        "backing": {kind: report.backing[kind] for kind in BACKINGS},
        "problems": [str(problem) for problem in report.problems],
        "notices": notices,
    }


def _refused(problems: list[str]) -> dict[str, object]:
    return {
        **dict.fromkeys(("title", "goal")),
        "destinations": [],
        **dict.fromkeys(("concepts", "edges", "steps", "sources", "questions"), 0),
        "receipts": {status.value: 0 for status in Status},
        "measurements": {status.value: 0 for status in Status},
        "backing": dict.fromkeys(BACKINGS, 0),
        "problems": problems,
        "notices": [],
    }


def _as_text(report: Report, notices: tuple[str, ...]) -> str:
    awaiting = report.receipts[Status.AWAITING_SOURCE]
    lines = [
        report.course.title,
        f"Goal: {report.course.goal}",
        *(f"Destination: {each.title} ({each.goal})" for each in report.course.destinations),
        ", ".join(counted(number, noun[:-1]) for noun, number in report.counts.items()),
        f"Receipts: {report.receipts[Status.VERIFIED]:,} verified, "
        f"{awaiting:,} awaiting their source, {report.receipts[Status.BROKEN]:,} broken",
    ]
    if (measured := report.measurements).total():
        lines.append(
            f"Measurements: {measured[Status.VERIFIED]:,} hold, "
            f"{measured[Status.AWAITING_SOURCE]:,} awaiting their model, "
            f"{measured[Status.BROKEN]:,} broken"
        )
    best = (f"{report.backing[kind]:,} {kind or 'none'}" for kind in (*BACKINGS, None))
    lines.append(f"Steps by their best receipt: {', '.join(best)}")
    lines += (f"Notice: {notice}" for notice in notices)
    if awaiting:
        lines.append("To check those that are waiting, run alg-desktop textbook get.")
    return "\n".join(
        [*lines, *(map(str, report.problems) if report.problems else ["No problems."])]
    )
