"""With no command: open the window."""

import argparse

from alg_desktop import paths
from alg_desktop.commands import add_course_argument
from alg_desktop.errors import InputError
from alg_desktop.progress.one_window import WindowLock
from alg_desktop.ui.shell import quick_start, startup


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_course_argument(parser)
    parser.set_defaults(course=None)  # A second launch with no COURSE leaves the open one alone.
    parser.add_argument(
        "--errors-in-window",
        action="store_true",
        help="if COURSE cannot be read, say so in the window (for launchers with no terminal)",
    )


def run(options: argparse.Namespace) -> int:
    quick_start.before_qt()
    from alg_desktop.course.readers import load_course  # pydantic loads sooner after that call.

    refusal = ""
    try:
        loaded = load_course(options.course) if options.course else quick_start.builtin_course()
    except InputError as error:
        if not options.errors_in_window:
            raise
        loaded, refusal = quick_start.builtin_course(), str(error)
    lock = WindowLock(paths.home())
    if not lock.acquire_or_hand_over(options.course):
        print("The window that is already open has come to the front.")
        return 0
    try:
        application = startup.create_application()

        # Imported only now, so that a missing Qt gets a plain message from the line above.
        from alg_desktop.ui.shell.app import run_window

        return run_window(application, loaded, lock, refusal)
    finally:
        lock.release()
