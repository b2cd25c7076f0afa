"""The frame of a practice page: a body that scrolls, above a foot that says what to do next."""

from PySide6.QtCore import QSize, QTimer
from PySide6.QtWidgets import QScrollArea, QWidget
from shiboken6 import isValid

from alg_desktop.ui.screens.base import Move
from alg_desktop.ui.screens.practice.navigator import Navigator
from alg_desktop.ui.theme import px
from alg_desktop.ui.widgets.basics import button, label, rule
from alg_desktop.ui.widgets.focus import announce, reveal_from_top
from alg_desktop.ui.widgets.keys import CTRL_ENTER, on_keys
from alg_desktop.ui.widgets.layouts import (
    STRETCH,
    CentredColumn,
    Item,
    Responsive,
    column,
    refill,
    row,
    scrolling,
)

_WORDY_FOOT_WIDTH = 860


class Page(Responsive):
    def __init__(self, navigator: Navigator) -> None:
        super().__init__()
        self.navigator, self.tutor = navigator, navigator.tutor
        self.primary = button("", lambda: self._primary_move.act(), "primary")
        self._primary_move = Move("", lambda: None)
        self._status = label(tone="muted")
        self._others = row()
        self._body = column()
        self._sought: tuple[QWidget, ...] = ()
        self._seeker = QTimer(self, singleShot=True, interval=0)
        self._seeker.timeout.connect(self._scroll_to_sought)
        foot = row((self._status, 100), STRETCH, self._others, self.primary)
        foot.setContentsMargins(24, 10, 24, 10)
        self.setLayout(column((self._body, 1), rule(), foot, spacing=0))
        on_keys(self, CTRL_ENTER, self.primary.click)

    def set_body(self, body: QWidget) -> None:
        refill(self._body, body)

    def set_column(self, name: str, *items: Item) -> QScrollArea:
        """A body of one centred column."""
        area = scrolling(CentredColumn(column(*items, STRETCH, spacing=12), 700, 28), name)
        self.set_body(area)
        return area

    def offer(self, primary: Move, *others: Move) -> None:
        self._primary_move = primary
        self.primary.setText(primary.text)
        focused = self.focusWidget()
        if focused is not None and focused.hasFocus() and self._others.indexOf(focused) >= 0:
            self.primary.setFocus()
        refill(self._others, *(button(each.text, each.act) for each in others))

    def say(self, text: str) -> None:
        """A line in the foot, which a screen reader speaks."""
        self._status.setText(text)
        announce(self, text)

    def remind(self, text: str) -> None:
        """Say why a press did nothing, even where the foot has no room for words."""
        self.say(text)
        if self._status.isHidden():
            self.navigator.context.message.emit(text)

    def take_focus(self) -> None:
        self.primary.setFocus()

    def reveal(self, *widgets: QWidget) -> None:
        """Scroll to each in turn, once the layouts have made room for them."""
        self._sought = widgets
        self._seeker.start()

    def minimumSizeHint(self) -> QSize:
        return QSize(320, 200)

    def refit(self) -> None:
        # In a narrow window the buttons get the room, since the body repeats the status.
        self._status.setVisible(self.width() >= px(_WORDY_FOOT_WIDTH))

    def _scroll_to_sought(self) -> None:
        for widget in filter(isValid, self._sought):
            reveal_from_top(widget)
