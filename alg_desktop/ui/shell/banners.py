"""Messages around the screens: notices that stay at the top, and a passing line at the foot."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QListWidget, QProgressBar, QWidget

from alg_desktop.course.problems import Problem
from alg_desktop.ui.widgets.basics import Notice, NoticeTone, button, icon_button, named
from alg_desktop.ui.widgets.dialogs import Sheet
from alg_desktop.ui.widgets.layouts import Item, column

_TOAST_MS = 5000
_REPAIRED = " was repaired while reading"
_LISTS = {  # For each topic that has details: the link to them, and their title.
    "course": ("Details", "How the course was read"),
    "problems": ("List the problems", "Problems in this course"),
}


class Banners(QWidget):
    works_requested = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._details: dict[str, Sequence[object]] = {}  # by topic
        self._layout = column(spacing=4, margins=(8, 6, 8, 2))
        self.setLayout(self._layout)
        self._notices: dict[str, Notice] = {}
        self.hide()

    def show_notice(self, topic: str, text: str, tone: NoticeTone = "warn") -> None:
        """Replace the topic's notice. Empty text hides it."""
        if text and topic not in self._notices:
            self._notices[topic] = Notice("", tone, *self._controls_for(topic))
            self._layout.addWidget(self._notices[topic])
        if topic in self._notices:
            self._notices[topic].show_message(text, tone)
        self.setVisible(any(notice.text() for notice in self._notices.values()))

    def show_reading_notes(self, notes: Sequence[str]) -> None:
        """What was repaired or left out while reading a course: a line, and the rest on request."""
        self._details["course"] = notes
        repairs = [note for note in notes if _REPAIRED in note]
        text = (
            f"{repairs[0].partition(_REPAIRED)[0]}{_REPAIRED}." if repairs else "".join(notes[:1])
        )
        self.show_notice("course", text, "accent")

    def show_problems(self, problems: Sequence[Problem], stopped_reload: bool) -> None:
        self._details["problems"] = problems
        count = f"{len(problems):,} problem{'' if len(problems) == 1 else 's'}"
        text = (
            f"The saved files have {count}, so this is the last version that opened."
            if stopped_reload
            else f"This course has {count}."
        )
        self.show_notice("problems", f"{text} {str(problems[0])[:160]}" if problems else "")

    def _controls_for(self, topic: str) -> list[Item]:
        dismiss = icon_button("cross", "Dismiss", lambda: self.show_notice(topic, ""))
        if topic in _LISTS:
            link, title = _LISTS[topic]
            return [button(link, lambda: self._open_list(title, topic), "link"), dismiss]
        if topic == "works":
            return [button("Get them…", self._request_works, "link"), dismiss]
        return [dismiss]

    def _request_works(self) -> None:
        self.show_notice("works", "")
        self.works_requested.emit()

    def _open_list(self, title: str, topic: str) -> None:
        listing = named(QListWidget(), title)
        listing.setWordWrap(True)
        listing.addItems([str(each) for each in self._details[topic]])
        sheet = Sheet(self, title, (listing, 1))
        sheet.resize(self.window().size() * 0.7)
        sheet.open()


class Toast(Notice):
    """Floats over the foot of its parent for a few seconds."""

    def __init__(self, parent: QWidget, busy: bool = False) -> None:
        """A `busy` one has a moving bar, and stays until it is given an empty text."""
        bar = QProgressBar(minimum=0, maximum=0, textVisible=False) if busy else 0
        super().__init__("", "accent", bar)
        self.setParent(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._beside_text = 200 if busy else 80
        self._timer = QTimer(self, singleShot=True, interval=_TOAST_MS)
        if not busy:
            self._timer.timeout.connect(self.hide)

    def say(self, text: str) -> None:
        self.show_message(text)
        parent = self.parentWidget()
        assert parent is not None
        needed = self.fontMetrics().horizontalAdvance(text) * 21 // 20 + self._beside_text
        width = min(needed, parent.width() - 160)
        height = self.heightForWidth(width)
        left, top = (parent.width() - width) // 2, parent.height() - height - 72
        self.setGeometry(left, top, width, height)
        self.raise_()
        self._timer.start()
