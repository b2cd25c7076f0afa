"""Running a learner's code in a child process. This guards against accidents; it is no sandbox."""

import json
import re
import tempfile
import time
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from subprocess import Popen

from alg_desktop.errors import InputError, refusals_as
from alg_desktop.practice.coding.processes import Exchange, end_child, start_child
from alg_desktop.practice.coding.result import (
    CODE_NAME,
    MAX_OUTPUT,
    CodeResult,
    Ending,
    function_in,
)

TIME_LIMIT = 10.0
_START_LIMIT = 60.0  # A first start can be slow, and is not the learner's time.
_GRACE = 2.0  # for the child to stop itself and say where it was
_POLL = 0.02


def run_code(
    task_id: str | None,
    code: str,
    seed: int = 0,
    cancelled: Callable[[], bool] = lambda: False,
    seconds: float = TIME_LIMIT,
    file: Path | None = None,
    passed: Mapping[str, str] | None = None,
    example: bool = False,
) -> CodeResult:
    """Blocks until the child has ended, so call it off the window's thread.

    Code with no task is run as a script. `file` is where the code came from, if it was not typed,
    and `passed` is the learner's other functions. With `example`, only the visible example is
    tried. Raises `InputError` if the code could not be run at all, which is no fault of the code.
    """
    request = {"task": task_id, "code": code, "seed": seed, "file": file and str(file.absolute())}
    options = {"passed": dict(passed or {}), "example": example, "seconds": seconds}
    with (
        refusals_as("Your code could not be started"),
        tempfile.TemporaryDirectory(prefix="alg-code-", ignore_cleanup_errors=True) as name,
    ):
        exchange = Exchange(Path(name))
        exchange.request.write_text(json.dumps(request | options), encoding="utf-8")
        child = start_child(Path(name))
        try:
            stopped = _wait(child, exchange, cancelled, seconds)
        finally:
            end_child(child)
        result = _read_result(exchange, stopped, seconds)
        return replace(result, output=_read_start(exchange.output))


def _wait(
    child: Popen[bytes], exchange: Exchange, cancelled: Callable[[], bool], seconds: float
) -> Ending | None:
    """Returns why the child must be stopped, or None if it has finished by itself."""
    deadline, started = time.monotonic() + _START_LIMIT, False
    while child.poll() is None and not exchange.result.exists():
        if cancelled():
            return Ending.CANCELLED
        if not started and exchange.stack.exists():
            deadline, started = time.monotonic() + seconds + _GRACE, True
        if time.monotonic() > deadline:
            return Ending.TIMED_OUT
        time.sleep(_POLL)
    return None


def _read_result(exchange: Exchange, stopped: Ending | None, seconds: float) -> CodeResult:
    if stopped is Ending.CANCELLED:
        return CodeResult(stopped, "Stopped.")
    if exchange.result.exists():
        data = json.loads(exchange.result.read_bytes())
        data |= {"outcome": Ending(data["outcome"]), "slips": tuple(data["slips"])}
        return CodeResult(**data)
    if not exchange.stack.exists():
        raise InputError("The checker did not start, so your code has not run.")
    stack = _read_start(exchange.stack)
    found = re.search(rf'"{re.escape(CODE_NAME)}", line (\d+)', stack)
    line = int(found[1]) if found else None
    where = f" at line {line}" if line else ""
    frames = re.findall(r'File "(.*)", line (\d+)', stack[: found.start()] if found else "")
    if inside := [(function_in(file), number) for file, number in frames if function_in(file)]:
        where += ", inside your {} at its line {}".format(*inside[0])
    if stopped is Ending.TIMED_OUT or stack.startswith("Timeout"):
        message = f"Stopped{where}, at the limit of {seconds:g} seconds. Does a loop never end?"
        return CodeResult(Ending.TIMED_OUT, message, line=line)
    return CodeResult(Ending.CRASHED, f"Your code ended its own process{where}.", line=line)


def _read_start(path: Path) -> str:
    try:
        with path.open(encoding="utf-8", errors="replace") as file:
            return file.read(2 * MAX_OUTPUT)
    except FileNotFoundError:
        return ""
