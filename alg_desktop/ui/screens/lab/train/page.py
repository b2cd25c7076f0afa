"""A title above, one page in the middle, and the one filled button in a corner that it keeps."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QSizePolicy, QWidget

from alg_desktop.ui import theme
from alg_desktop.ui.widgets.basics import Notice, button, label, rule
from alg_desktop.ui.widgets.focus import holds_focus
from alg_desktop.ui.widgets.layouts import Responsive, column, row, scrolling

_BUTTON_WIDTH = 168  # fits every action, so that the button never changes size


class Action(NamedTuple):
    """What the one filled button says and does. With nothing to do, it is greyed."""

    text: str
    do: Callable[[], object] | None = None


class TrainPage(QWidget):
    changed = Signal()  # Its title or its action may be different now.

    title: str
    foot: QWidget  # stands beside the filled button, and never scrolls away

    def action(self) -> Action:
        raise NotImplementedError


class PageFrame(Responsive):
    def __init__(self, pages: Sequence[TrainPage], *links: QWidget) -> None:
        super().__init__()
        self._pages, self.page = pages, pages[0]
        self._title, self._problem = label(role="heading", wrap=False), Notice()
        self._title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._button = button("", self._act, "primary")
        self._area = scrolling(column(*pages, margins=(0, 4, 0, 8)), "Train")
        foot = row(*((each.foot, 1) for each in pages), spacing=12, margins=(1, 10, 1, 0))
        foot.addWidget(self._button, 0, Qt.AlignmentFlag.AlignBottom)
        self.setLayout(
            column(
                row((self._title, 1), *links, spacing=4, margins=(1, 0, 0, 2)),
                self._problem,
                (self._area, 1),
                rule(),
                foot,
                spacing=0,
            )
        )
        for page in pages:
            page.changed.connect(self._follow_page)

    def turn_to(self, page: TrainPage) -> None:
        had_focus = holds_focus(self)
        self.page = page
        for each in sorted(self._pages, key=lambda each: each is page):
            each.setVisible(each is page)
            each.foot.setVisible(each is page)
        self._area.verticalScrollBar().setValue(0)
        self.complain("")
        self._follow_page()
        if had_focus and self.isVisible():  # What had it may be hidden now.
            self.focus_action()

    def focus_action(self) -> None:
        self._button.setFocus()

    def complain(self, problem: str) -> None:
        self._problem.show_message(problem, "bad")

    def refit(self) -> None:
        self._button.setFixedWidth(theme.px(_BUTTON_WIDTH))

    def _follow_page(self) -> None:
        self._title.setText(self.page.title)
        action = self.page.action()
        if action.text != self._button.text():
            self._button.setText(action.text)
        self._button.setEnabled(action.do is not None)

    def _act(self) -> None:
        if do := self.page.action().do:
            self.complain("")
            do()
