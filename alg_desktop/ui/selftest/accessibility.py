"""Finds controls that a screen reader could not name."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QComboBox,
    QFileDialog,
    QLabel,
    QWidget,
)


def unnamed_controls(root: QWidget) -> list[str]:
    if isinstance(root, QFileDialog):
        return []
    return [
        f"{type(widget).__name__} in {type(widget.parentWidget()).__name__}"
        for widget in root.findChildren(QWidget)
        if widget.isVisible() and _is_control(widget) and not name_of(widget)
    ]


def _is_control(widget: QWidget) -> bool:
    # Qt's own parts, such as a table's corner or a cell's editor, speak through their owner.
    parent = widget.parentWidget()
    owners = (parent, parent.parentWidget()) if parent else ()
    if any(isinstance(owner, QAbstractItemView | QComboBox) for owner in owners):
        return False
    return widget.focusPolicy() != Qt.FocusPolicy.NoFocus and widget.focusProxy() is None


def name_of(widget: QWidget) -> str:
    own_text = widget.text() if isinstance(widget, QAbstractButton | QLabel) else ""
    return widget.accessibleName() or own_text
