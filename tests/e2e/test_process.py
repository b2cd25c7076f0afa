"""The program as a whole, in a process of its own."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from alg_desktop import paths
from alg_desktop.course.readers import load_course
from alg_desktop.progress.one_window import WindowLock
from alg_desktop.progress.store import ProgressStore
from alg_desktop.ui.shell.app import answer_later_launches
from tests.bench.xvfb import xvfb

COMMAND = [sys.executable, "-m", "alg_desktop"]
NO_DISPLAY = {"DISPLAY": "", "WAYLAND_DISPLAY": "", "QT_QPA_PLATFORM": ""}


def run(*arguments, **environment):
    return subprocess.run(
        [*COMMAND, *map(str, arguments)],
        env=os.environ | environment,
        capture_output=True,
        text=True,
        timeout=900,
    )


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_with_no_display_it_says_what_works():
    result = run(**NO_DISPLAY)
    assert result.returncode == 1
    assert "no display" in result.stderr and "verify" in result.stderr
    assert len(result.stderr.splitlines()) == 1


def test_wrong_input_is_1_and_wrong_usage_is_2(tmp_path):
    missing = run(tmp_path / "nothing.opml")
    assert missing.returncode == 1
    assert "nothing.opml" in missing.stderr and "Traceback" not in missing.stderr
    assert run("--no-such-flag").returncode == 2


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_output_to_a_full_disk_gets_a_plain_message():
    with Path("/dev/full").open("w") as full:
        result = subprocess.run([*COMMAND, "route"], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (result.returncode, result.stderr) == (1, "alg-desktop: The disk is full.\n")


@pytest.mark.slow
def test_self_test_photographs_every_screen_and_leaves_the_profile_alone(tmp_path, home):
    result = run("self-test", "--screenshots", tmp_path)
    assert result.returncode == 0, result.stdout + result.stderr
    areas = {picture.stem.split("-")[0] for picture in tmp_path.glob("*.png")}
    assert areas >= {"map", "lesson", "workbench", "practice", "reference", "dark"}
    assert list(home.iterdir()) == []


@pytest.mark.slow
def test_the_map_paints_without_the_heavy_libraries():
    program = (
        "import sys; from alg_desktop import paths; from alg_desktop.ui.shell import startup, app\n"
        "from alg_desktop.course.readers import load_course\n"
        "application = startup.create_application()\n"
        "loaded = load_course(paths.builtin_course())\n"
        "window = app.MainWindow(app.ProgressStore(paths.home()), loaded)\n"
        "window.grab(); app.dispose(window)\n"
        "print(sorted({'numpy', 'pyqtgraph', 'ziamath', 'markdown_it'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "[]"


@pytest.mark.slow
@pytest.mark.skipif(
    not (shutil.which("Xvfb") and shutil.which("xdotool")), reason="needs Xvfb and xdotool"
)
def test_a_real_x_window_takes_keys_and_exits_cleanly(home):
    with xvfb() as display:
        environment = os.environ | display | {"QT_QPA_PLATFORM": ""}

        def xdotool(*arguments):
            return subprocess.check_output(
                ["xdotool", *arguments], env=environment, timeout=120, text=True
            )

        with subprocess.Popen(COMMAND, env=environment, stderr=subprocess.PIPE, text=True) as app:
            try:
                window = xdotool(
                    "search", "--sync", "--onlyvisible", "--name", "Atomic Learning"
                ).split()[0]
                xdotool("windowfocus", "--sync", window)
                time.sleep(1)
                xdotool("key", "--delay", "400", "Return", "Right", "ctrl+3", "ctrl+q")
                errors = app.communicate(timeout=120)[1]
            finally:
                app.kill()
    assert (app.returncode, errors) == (0, "")
    store = ProgressStore(home)
    assert store.read("SELECT concept, step_index FROM concepts") == [("what-a-model-does", 1)]
    store.close()


@pytest.mark.slow
def test_a_second_launch_hands_its_course_to_the_open_window(app, home, tmp_path):
    def beside_the_window(*arguments):
        with subprocess.Popen([*COMMAND, *map(str, arguments)]) as process:
            app.wait_until(lambda: process.poll() is not None, "the command ends")
        return process.returncode

    starter = paths.resource("starter-course")
    lock = WindowLock(home)
    assert lock.acquire_or_hand_over(None)
    try:
        answer_later_launches(app.window, lock)
        assert beside_the_window(starter) == 0
        app.expect(load_course(starter).course.title)
        app.type_into("Search concepts", "half typed")
        for arguments, status in (((), 0), ((starter,), 0), (("route",), 0), (("absent",), 1)):
            assert beside_the_window(*arguments) == status
            app.wait_until(lambda: "Reading " not in app.text(), "any reading ends")
            assert "half typed" in app.text()
        assert beside_the_window(tmp_path / "absent.opml", "--errors-in-window") == 0
        app.expect("That course did not open")
    finally:
        lock.release()
