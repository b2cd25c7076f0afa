"""An unexpected error goes to a log file and one plain dialog, and the app carries on."""

import sys
import traceback
from datetime import datetime
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from alg_desktop import __version__
from alg_desktop.errors import InputError
from alg_desktop.ui.widgets.dialogs import Sheet, tell

LOG_NAME = "errors.log"
_MAX_LOG_BYTES = 1_000_000


def report_crashes(window: QWidget, folder: Path) -> None:
    seen: set[str] = set()

    def show(title: str, text: str) -> None:
        if not any(sheet.windowTitle() == title for sheet in window.findChildren(Sheet)):
            tell(window, title, text)

    def hook(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        title, text = "That did not work", str(error)
        if not isinstance(error, InputError):
            report = "".join(traceback.format_exception(kind, error, trace))
            if report in seen:  # A fault in painting would otherwise repeat without end.
                return
            seen.add(report)
            title = "Something went wrong"
            text = (
                "This is a fault in the app, not something that you did. Your progress is saved, "
                f"and you can carry on.\n\n{_log(folder / LOG_NAME, report)}"
            )
        QTimer.singleShot(0, window, lambda: show(title, text))

    sys.excepthook = hook
    window.destroyed.connect(lambda: setattr(sys, "excepthook", sys.__excepthook__))


def _log(file: Path, report: str) -> str:
    """Append the report, and say where it went."""
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        if file.exists() and file.stat().st_size > _MAX_LOG_BYTES:
            file.replace(file.with_suffix(".old.log"))
        with file.open("a", encoding="utf-8", errors="backslashreplace") as log:
            log.write(f"{datetime.now():%Y-%m-%d %H:%M:%S} alg-desktop {__version__}\n{report}\n")
    except OSError as error:
        return f"The log could not be written ({error.strerror}). {report.splitlines()[-1]}"
    return f"The details are in {file}"
