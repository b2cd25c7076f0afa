"""The child process's side: run the request in a folder, and leave the result there."""

import faulthandler
import json
import sys
from dataclasses import asdict
from pathlib import Path

from alg_desktop import files
from alg_desktop.practice.coding.checks import check_code, package_before
from alg_desktop.practice.coding.example import try_example
from alg_desktop.practice.coding.faults import blaming_a_gap
from alg_desktop.practice.coding.listing import run_script
from alg_desktop.practice.coding.processes import Exchange, limit_this_process
from alg_desktop.practice.coding.result import CappedOutput
from alg_desktop.practice.coding.tasks import TASKS


def serve(folder: Path) -> None:
    exchange = Exchange(folder.resolve())  # The learner's code may change directory.
    request = json.loads(files.read_text(exchange.request))
    limit_this_process()
    with (
        exchange.output.open("w", encoding="utf-8", errors="replace") as output,
        exchange.stack.open("w", encoding="utf-8") as stack,
    ):
        sys.stdout = sys.stderr = CappedOutput(output)
        faulthandler.enable(stack)
        # The child keeps its own time, so that it ends even if the app has gone.
        faulthandler.dump_traceback_later(request["seconds"], file=stack, exit=True)
        if file := request["file"]:
            # Last, so that the learner's other files cannot hide a library of the same name.
            sys.path.append(str(Path(file).parent))
            sys.dont_write_bytecode = True
        task, code = TASKS[request["task"]] if request["task"] else None, request["code"]
        if task is None:
            result = run_script(code)
        elif request["example"]:
            result = try_example(task, code, package_before(task, request["passed"]), file)
        else:
            result = check_code(task, code, request["seed"], file, request["passed"])
        files.write_atomically(exchange.result, json.dumps(asdict(blaming_a_gap(result, code))))
