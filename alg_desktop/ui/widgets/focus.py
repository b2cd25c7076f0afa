"""Leading the learner's attention: the keyboard's focus, scrolling into view, and announcements.

Tab visits controls as they are laid out, however late each was added. Qt's own chain is the order
of creation, and it skips whatever precedes a screen's focus proxy.
"""

from collections.abc import Callable, Iterator

from PySide6.QtCore import QCoreApplication, QEvent, QPoint, Qt, QTimer
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QAbstractButton, QLayout, QScrollArea, QTextBrowser, QWidget

from alg_desktop.ui.widgets.basics import restyle

_LAYOUT_PAUSE = 50  # ms
_LAYOUT_ROUNDS = 6  # Each level of layouts takes a round of events.


def tab_onward(window: QWidget, forwards: bool) -> bool:
    """Move the focus one stop. False leaves it to Qt, as when the focused control has gone."""
    current = window.focusWidget()
    if current is None or not (current.isVisible() and current.isEnabled()):
        return False
    order = list(_in_reading_order(window))
    if current not in order:
        return False
    place = order.index(current)
    others = order[place + 1 :] + order[:place]
    stops = (each for each in (others if forwards else reversed(others)) if _is_stop(each, current))
    if (target := next(stops, None)) is None:
        return False
    if isinstance(target, QScrollArea | QTextBrowser):
        restyle(target, tabbed="true")  # Only Tab shows the focus ring, not a click.
    go_to(target, Qt.FocusReason.TabFocusReason if forwards else Qt.FocusReason.BacktabFocusReason)
    return True


def stops_in(widget: QWidget) -> Iterator[QWidget]:
    return (each for each in _in_reading_order(widget) if _is_stop(each, widget))


def go_to(widget: QWidget, reason: Qt.FocusReason = Qt.FocusReason.OtherFocusReason) -> None:
    widget.setFocus(reason)
    reveal(widget)


def after_layout(owner: QWidget, act: Callable[[], object]) -> None:
    """Act once new widgets have their places. On a busy computer a pause alone is not enough."""

    def finish() -> None:
        settle_layouts()
        act()

    QTimer.singleShot(_LAYOUT_PAUSE, owner, finish)


def settle_layouts() -> None:
    for _ in range(_LAYOUT_ROUNDS):
        QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)


def holds_focus(widget: QWidget) -> bool:
    """Whether the focus is on the widget or inside it, even while the window is not active."""
    return widget.isAncestorOf(widget.window().focusWidget() or widget.window())


def announce(widget: QWidget, text: str) -> None:
    """Have a screen reader say this now."""
    if text and QAccessible.isActive():
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(widget, text))


def scroll_areas(widget: QWidget) -> Iterator[QScrollArea]:
    """Those that hold the widget, the nearest first."""
    ancestor = widget.parentWidget()
    while ancestor is not None:
        if isinstance(ancestor, QScrollArea):
            yield ancestor
        ancestor = ancestor.parentWidget()


def reveal(widget: QWidget, margin: int = 50) -> None:
    for area in scroll_areas(widget):
        area.ensureWidgetVisible(widget, margin, margin)


def reveal_from_top(widget: QWidget, above: int = 12, below: int = 12) -> None:
    """Show all of the widget and its margins if they fit, and otherwise its beginning."""
    settle_layouts()
    for area in scroll_areas(widget):
        top, bar = widget.mapTo(area.viewport(), QPoint()).y(), area.verticalScrollBar()
        hidden = top + widget.height() + below - area.viewport().height()
        bar.setValue(bar.value() + min(top - above, max(0, hidden)))


def _in_reading_order(widget: QWidget) -> Iterator[QWidget]:
    yield widget
    children = [each for each in widget.children() if isinstance(each, QWidget)]
    children = [each for each in children if each.isVisible() and not each.isWindow()]
    laid_out = _placed_by(layout, children) if (layout := widget.layout()) is not None else ()
    for child in dict.fromkeys((*laid_out, *children)):
        yield from _in_reading_order(child)


def _placed_by(layout: QLayout, widgets: list[QWidget]) -> Iterator[QWidget]:
    # `itemAt` would corrupt memory: PySide keeps its wrapper after Qt frees the item.
    inner = (each for each in layout.children() if isinstance(each, QLayout))
    entries: list[QWidget | QLayout] = [*widgets, *inner]
    places = {layout.indexOf(each): each for each in entries}
    for entry in (places[index] for index in sorted(places) if index >= 0):
        yield from _placed_by(entry, widgets) if isinstance(entry, QLayout) else (entry,)


def _is_stop(widget: QWidget, current: QWidget) -> bool:
    if not widget.isEnabled() or widget.focusProxy() is not None:
        return False
    if isinstance(widget, QAbstractButton) and (group := widget.group()) and group.exclusive():
        # Tab stops once in a group of choices. The arrow keys move within it.
        offered = [each for each in group.buttons() if each.isVisible() and each.isEnabled()]
        entry = group.checkedButton() if group.checkedButton() in offered else offered[0]
        return widget is entry and current not in offered
    if isinstance(widget, QScrollArea):
        return widget.verticalScrollBar().maximum() + widget.horizontalScrollBar().maximum() > 0
    return bool(widget.focusPolicy() & Qt.FocusPolicy.TabFocus)
