"""Starting Qt, with a plain message wherever Qt itself would abort."""

import ctypes
import os
import sys
from typing import TYPE_CHECKING

from alg_desktop.errors import InputError
from alg_desktop.ui.shell.quick_start import tune_interpreter

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication

_WITHOUT_A_DISPLAY = "The commands, such as verify and train, need none. See alg-desktop --help."
# Each library, with its Debian package. Qt's own message blames xcb-cursor whichever is missing.
_X11_LIBRARIES = {
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}


def create_application(need_display: bool = True) -> "QApplication":
    """The one QApplication. Unless `need_display`, it runs off screen where there is none."""
    try:
        from PySide6.QtWidgets import QApplication
    except ImportError as error:
        raise InputError(
            f"Qt cannot start: {error}. In a checkout, python packaging/dev.py run names the "
            "system libraries to install."
        ) from None
    if isinstance(running := QApplication.instance(), QApplication):
        return running
    arguments = ["alg-desktop", "-style", "Fusion"]
    if obstacle := _display_obstacle():
        if need_display:
            raise InputError(f"{obstacle} {_WITHOUT_A_DISPLAY}")
        arguments += ["-platform", "offscreen"]
    tune_interpreter()
    return QApplication(arguments)


def _display_obstacle() -> str:
    environment = os.environ
    if sys.platform in ("win32", "darwin") or environment.get("QT_QPA_PLATFORM"):
        return ""
    if environment.get("WAYLAND_DISPLAY"):
        return ""
    if not environment.get("DISPLAY"):
        return "There is no display to open the window on."
    if missing := [package for name, package in _X11_LIBRARIES.items() if not _loads(name)]:
        return (
            "The display needs libraries that are missing. On Debian or Ubuntu: "
            f"sudo apt-get install {' '.join(missing)}."
        )
    if not _x_server_answers():
        return f"The display {environment['DISPLAY']} does not answer."
    return ""


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def _x_server_answers() -> bool:
    xcb = ctypes.CDLL("libxcb.so.1")
    xcb.xcb_connect.restype = ctypes.c_void_p
    # The connection stays open, because an X server restarts when its last client leaves.
    connection = ctypes.c_void_p(xcb.xcb_connect(None, None))
    return not xcb.xcb_connection_has_error(connection)
