import os
import sys
import time
from pathlib import Path

import pytest

from alg_desktop import paths
from alg_desktop.errors import InputError
from alg_desktop.practice.coding.checks import check_code
from alg_desktop.practice.coding.result import MAX_OUTPUT, Ending
from alg_desktop.practice.coding.runner import run_code
from alg_desktop.practice.coding.tasks import TASKS
from tests.practice.solutions import USUAL, changed


def test_slips_that_agree_on_one_case_are_told_apart_on_the_others():
    code = changed("np.sqrt(K.shape[1])", "K.shape[1]")
    named = {check_code(TASKS["attention"], code, seed).slips for seed in range(12)}
    assert named == {("divided-by-d",)}


def test_the_first_mismatch_is_shown_when_no_slip_fits():
    result = check_code(TASKS["affine-backward"], changed("X.T @ grad_Y", "X.T @ grad_Y + 1"), 0)
    assert result.slips == ()
    assert "grad_W[0, 0] is " in result.message and "finite differences give" in result.message


@pytest.mark.parametrize(
    ("code", "line", "words"),
    [
        ("x = 1\ndef softmax(S)\n    pass", 2, "SyntaxError"),
        ("def softmax(S):\n\n    return np.sum(S, axis=7)", 3, "AxisError"),
        ("def softmax(S):\n    return softmax(S)", 2, "RecursionError"),
        ("import sys\nsys.exit(3)", 2, "SystemExit"),
        ("def soft_max(S): ...", None, "no function called softmax"),
        ("def softmax(S): return 'P'", None, "array of numbers, not str"),
        ("def softmax(S): return S, S", None, "P alone"),
    ],
)
def test_errors_name_the_learners_line(code, line, words):
    result = check_code(TASKS["softmax"], code, 0)
    assert not result.passed and result.line == line and words in result.message


@pytest.mark.slow
def test_the_child_runs_the_code_and_caps_what_it_prints():
    result = run_code("heads", USUAL + "for _ in range(10**5): print('é√')")
    assert result.passed and result.output.startswith("é√\n")
    assert result.output.endswith("cut off.]") and len(result.output) < MAX_OUTPUT + 50
    assert run_code("attention", changed("Q @ K.T", "K @ Q.T")).slips == ("scores-transposed",)


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().split()[2] != "Z"
    except OSError:
        return False


@pytest.mark.slow
def test_an_endless_loop_is_stopped_with_what_it_started():
    sleeper = "[sys.executable, '-c', 'import time; time.sleep(60)']"
    code = f"import subprocess, sys\nprint(subprocess.Popen({sleeper}).pid)\nwhile True: pass"
    result = run_code("softmax", code, seconds=2)
    assert (result.outcome, result.line) == (Ending.TIMED_OUT, 3)
    deadline = time.monotonic() + 20
    while is_running(int(result.output)) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert not is_running(int(result.output))


@pytest.mark.slow
def test_cancel_ends_the_child_and_removes_its_folder(tmp_path):
    flag = tmp_path / "flag"
    code = (
        f"import os, pathlib\npathlib.Path('x').write_text(f'{{os.getpid()}}|{{os.getcwd()}}')\n"
        f"import shutil; shutil.move('x', {str(flag)!r})\nwhile True: pass"
    )
    result = run_code("softmax", code, cancelled=lambda: flag.exists() and "|" in flag.read_text())
    pid, folder = flag.read_text().split("|")
    assert result.outcome is Ending.CANCELLED
    assert int(pid) != os.getpid() and not is_running(pid) and not Path(folder).exists()


def test_a_crash_is_reported():
    result = run_code("softmax", "import os\nprint('before')\nos.abort()")
    assert (result.outcome, result.output) == (Ending.CRASHED, "before\n")


@pytest.mark.skipif(sys.platform == "darwin", reason="macOS does not enforce the limit")
def test_memory_is_limited():
    result = run_code("softmax", "big = np.empty(3 * 2**30, dtype='uint8')")
    assert result.line == 1 and "too much memory" in result.message


def test_a_frozen_program_starts_itself(monkeypatch):
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    assert paths.own_command() == [sys.executable]


def test_a_checker_that_does_not_start_is_no_verdict_on_the_code(monkeypatch):
    monkeypatch.setattr(paths, "own_command", lambda: [sys.executable, "-S", "-c", ""])
    with pytest.raises(InputError, match="has not run"):
        run_code("softmax", USUAL)
