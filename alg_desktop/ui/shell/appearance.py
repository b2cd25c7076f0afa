"""The learner's choice of colours and text size."""

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from alg_desktop.progress.store import ProgressStore
from alg_desktop.ui.shell.style import apply_style

SCHEMES = {"system": "&Follow the system", "light": "L&ight", "dark": "&Dark"}
TEXT_SIZES = (85, 100, 115, 130, 150, 175, 200)  # per cent


class Appearance(QObject):
    def __init__(self, store: ProgressStore, window: QWidget) -> None:
        super().__init__(window)
        self._store, self._window = store, window
        QGuiApplication.styleHints().colorSchemeChanged.connect(self.apply)
        self.apply()

    @property
    def scheme(self) -> str:
        saved = self._store.setting("colours")
        return str(saved) if saved in tuple(SCHEMES) else "system"

    @property
    def text_size(self) -> int:
        saved = self._store.setting("text-size")
        return int(saved) if saved in TEXT_SIZES else 100

    def set_scheme(self, scheme: str) -> None:
        self._store.set_setting("colours", scheme)
        self.apply()

    def set_text_size(self, size: int) -> None:
        self._store.set_setting("text-size", size)
        self.apply()

    def step_text_size(self, steps: int) -> None:
        index = TEXT_SIZES.index(self.text_size) + steps
        self.set_text_size(TEXT_SIZES[max(0, min(index, len(TEXT_SIZES) - 1))])

    def apply(self) -> None:
        system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        dark = system_is_dark if self.scheme == "system" else self.scheme == "dark"
        apply_style(dark, self.text_size / 100, self._window)
