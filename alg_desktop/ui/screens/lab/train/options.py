"""Cards of which one is chosen."""

from collections.abc import Mapping

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QButtonGroup, QLayout

from alg_desktop.ui.widgets.basics import label, literal
from alg_desktop.ui.widgets.layouts import STRETCH, column
from alg_desktop.ui.widgets.radio_card import RadioCard
from alg_desktop.ui.widgets.reflow import Reflow


class Option(RadioCard):
    """A radio button with a line about it."""

    def __init__(self, title: str, about: str) -> None:
        super().__init__()
        self.about = label(role="small", tone="muted")
        self.radio.setProperty("role", "strong")
        self.about.setIndent(4)
        self._lines = column(self.radio, self.about, STRETCH, spacing=2, margins=(12, 10, 12, 10))
        self.setLayout(self._lines)
        self.describe(title, about)

    def add(self, controls: QLayout) -> None:
        self._lines.addLayout(controls)

    def describe(self, title: str, about: str) -> None:
        self.radio.setText(literal(title))
        self.radio.setAccessibleName(title)
        self.radio.setAccessibleDescription(about)
        self.about.setText(about)


class CardGrid(Reflow):
    changed = Signal()

    def __init__(self, name: str, options: Mapping[str, Option]) -> None:
        super().__init__(*options.values(), narrowest=250, gap=8)
        self.options = options
        self.setAccessibleName(name)
        self.set_items(list(options.values()), 3)
        self._group = QButtonGroup(self)
        for option in options.values():
            self._group.addButton(option.radio)
        self._group.buttonToggled.connect(lambda _, chosen: self.changed.emit() if chosen else None)
        self.choose(next(iter(options)))

    def current(self) -> str:
        return next(key for key, option in self.options.items() if option.radio.isChecked())

    def choose(self, key: str) -> None:
        self.options[key].radio.setChecked(True)
