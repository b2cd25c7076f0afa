"""The learner's `scratch` package: their functions, with ours in the gaps.

An exported folder does the same in `resources/own_gpt/scratch/__init__.py`.
"""

import builtins
import sys
import threading
from collections.abc import Callable, Iterable, Mapping
from contextlib import redirect_stderr, redirect_stdout
from functools import cache, partial
from types import CodeType, ModuleType
from typing import Any, TextIO

import numpy as np

from alg_desktop import paths
from alg_desktop.practice.coding.result import GIVEN_NAME, CappedOutput, code_name
from alg_desktop.practice.coding.task import Task
from alg_desktop.practice.coding.tasks import TASKS, earlier_tasks


@cache
def program_file(name: str) -> str:
    """A file of the exported program. They are resources, since a frozen build has no sources."""
    return paths.resource("own_gpt", name).read_text(encoding="utf-8")


@cache
def _compiled(source: str, name: str) -> CodeType:
    return compile(source.removeprefix("\ufeff"), name, "exec", dont_inherit=True)


@cache
def _batching() -> Callable[..., Any]:
    namespace: dict[str, Any] = {}
    exec(_compiled(program_file("batching.py"), "<batching.py>"), namespace)
    call: Callable[..., Any] = namespace["call"]
    return call


class Package:
    """`code` is by task id. A file is run only when its function is first called."""

    def __init__(
        self, code: Mapping[str, str], given: str | None = None, output: TextIO | None = None
    ) -> None:
        self.used: set[str] = set()  # the ids of the learner's functions that have been called
        self._code = code
        self._given_source = program_file("given.py") if given is None else given
        self._given: dict[str, Any] = {}
        self._loaded: dict[str, Callable[..., Any]] = {}
        self._output = CappedOutput(output)
        # Training calls from two threads, and a learner's function may keep state.
        self._one_at_a_time = threading.RLock()

    def function(self, task_id: str) -> Callable[..., Any]:
        """It accepts leading batch axes, whoever wrote it."""
        if task_id in self._code:
            return partial(self._call_theirs, TASKS[task_id])
        return partial(self.call_ours, TASKS[task_id].function)

    def call_ours(self, name: str, /, *arguments: Any, **named: Any) -> Any:
        if not self._given:
            namespace = {"__name__": "given", **self._importing(TASKS.values())}
            exec(_compiled(self._given_source, GIVEN_NAME), namespace)
            self._given = namespace
        return self._given[name](*arguments, **named)

    def names_for(self, task: Task) -> dict[str, Any]:
        """What a task's code starts with. Only earlier functions, so that none can call itself."""
        earlier = earlier_tasks(task)
        functions = {each.function: self.function(each.id) for each in earlier}
        return {"np": np, **functions, **self._importing(earlier)}

    def as_written(self, task: Task) -> Callable[..., Any]:
        if task.id not in self._loaded:
            name = f"scratch_{task.function}"
            module = sys.modules[name] = ModuleType(name)
            vars(module).update(self.names_for(task))
            exec(_compiled(self._code[task.id], code_name(task.function)), vars(module))
            if not callable(function := getattr(module, task.function, None)):
                raise NameError(f"there is no function called {task.function}")
            self._loaded[task.id] = function
        return self._loaded[task.id]

    def _call_theirs(self, task: Task, /, *arguments: Any, **named: Any) -> Any:
        with self._one_at_a_time, redirect_stdout(self._output), redirect_stderr(self._output):
            self.used.add(task.id)
            return _batching()(task.function, self.as_written(task), *arguments, **named)

    def _importing(self, tasks: Iterable[Task]) -> dict[str, Any]:
        """Globals under which `import scratch` gives these functions of this package."""
        scratch = ModuleType("scratch")
        functions = {each.function: self.function(each.id) for each in tasks}
        yours = {TASKS[each].function for each in self._code}
        vars(scratch).update(functions, __all__=list(functions), YOURS=yours)

        def importing(name: str, *rest: Any, **named: Any) -> Any:
            return scratch if name == "scratch" else builtins.__import__(name, *rest, **named)

        return {"__builtins__": vars(builtins) | {"__import__": importing}}
