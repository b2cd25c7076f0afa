"""What keys mean, wherever they are pressed."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QWidget

_SHIFT = Qt.KeyboardModifier.ShiftModifier
ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)  # the main key, and the keypad's
CTRL_ENTER = "Ctrl+Return; Ctrl+Enter"
ARROW_STEPS = {  # down, across
    Qt.Key.Key_Up.value: (-1, 0),
    Qt.Key.Key_Down.value: (1, 0),
    Qt.Key.Key_Left.value: (0, -1),
    Qt.Key.Key_Right.value: (0, 1),
}


def stride(event: QKeyEvent) -> int:
    """Shift makes any step ten times as long."""
    return 10 if _SHIFT in event.modifiers() else 1


def on_keys(widget: QWidget, keys: str, act: Callable[[], object], inside: bool = False) -> None:
    """A shortcut for while the widget shows, or only while the focus is `inside` it.

    `keys` may list several, with "; " between them.
    """
    shortcut = QShortcut(widget)
    shortcut.setKeys(QKeySequence.listFromString(keys))
    if inside:
        shortcut.setContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
    shortcut.activated.connect(act)
