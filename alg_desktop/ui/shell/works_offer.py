"""Offering once to fetch the cited works. An installer carries them, so only a clone is asked."""

from PySide6.QtCore import QTimer

from alg_desktop.course.model import Course
from alg_desktop.ui.background import in_background
from alg_desktop.ui.shell.window import MainWindow

_OFFERED = "works-offered"
_DELAY_MS = 1000  # so that it takes nothing from start-up
_OFFER = "The lessons quote outside works that are not on this computer yet."


def offer_works_later(window: MainWindow) -> None:
    if not window.store.setting(_OFFERED, False):
        QTimer.singleShot(_DELAY_MS, window, lambda: _look(window))


def _look(window: MainWindow) -> None:
    course = window.context.course

    def offer(lacks_some: bool) -> None:
        if lacks_some and window.isVisible():
            window.store.set_setting(_OFFERED, True)
            window.banners.show_notice("works", _OFFER, "accent")

    in_background(window, lambda _job: _lacks_some(course), offer)


def _lacks_some(course: Course) -> bool:
    from alg_desktop.course.sources.textbook import Textbook
    from alg_desktop.course.sources.works import cited_sections

    return bool(Textbook(sections=cited_sections(course)).missing)
