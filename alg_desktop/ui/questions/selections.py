"""Answers that are picked rather than typed: one of a few, or an order."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QAbstractButton, QButtonGroup, QRadioButton, QWidget

from alg_desktop.course.text.speech import spoken
from alg_desktop.practice.marking import Mark, Verdict
from alg_desktop.ui.questions.feedback import VERDICTS
from alg_desktop.ui.theme import FontRole
from alg_desktop.ui.widgets.basics import Glyph, icon_button, label, panel, restyle
from alg_desktop.ui.widgets.focus import go_to, reveal
from alg_desktop.ui.widgets.keys import ENTER
from alg_desktop.ui.widgets.layouts import column, row
from alg_desktop.ui.widgets.rich_text import RichText


class ChoiceText(RichText):
    """Typeset words for a tick box or a radio button, which answer a click as its own would."""

    def __init__(self, owner: QAbstractButton, markdown: str, role: FontRole, name: str) -> None:
        super().__init__(markdown, role, name=name)
        self._owner = owner
        owner.setStyleSheet("* { spacing: 0; }")
        self.setTextInteractionFlags(Qt.TextInteractionFlag.NoTextInteraction)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        event.accept()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._owner.click()


class Choices(QWidget):
    edited = Signal()
    submitted = Signal()

    def __init__(self, name: str, options: Sequence[str]) -> None:
        super().__init__()
        self._group = QButtonGroup(self)
        self._buttons = [QRadioButton() for _ in options]
        self._glyphs = [Glyph("tick") for _ in options]
        lines = column(spacing=4)
        for index, (option, choice) in enumerate(zip(options, self._buttons, strict=True)):
            choice.setAccessibleName(f"{name}, choice {index + 1}: {spoken(option)}")
            choice.installEventFilter(self)
            self._group.addButton(choice, index)
            text = ChoiceText(choice, option, "reading", f"Choice {index + 1}")
            self._glyphs[index].hide()
            line = row(choice, self._glyphs[index], (text, 1), spacing=6)
            line.setAlignment(text, Qt.AlignmentFlag.AlignVCenter)
            lines.addLayout(line)
        self._group.idClicked.connect(self._choose)
        self.setLayout(lines)

    def response(self) -> int | None:
        return None if self._group.checkedId() < 0 else self._group.checkedId()

    def set_response(self, response: int) -> None:
        self._buttons[response].setChecked(True)

    def show_mark(self, mark: Mark) -> None:
        icon_name, tone, words = VERDICTS.get(mark.verdict, ("tick", "ink", ""))
        for glyph, choice in zip(self._glyphs, self._buttons, strict=True):
            glyph.set_icon(icon_name, tone)
            glyph.setVisible(bool(words) and choice.isChecked())
            choice.setAccessibleDescription(words if choice.isChecked() else "")

    def lock(self) -> None:
        for choice in self._buttons:
            choice.setEnabled(choice.isChecked())

    def take_focus(self) -> None:
        self._buttons[self.response() or 0].setFocus()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        is_press = event.type() == QEvent.Type.KeyPress
        if not (is_press and isinstance(event, QKeyEvent) and event.key() in ENTER):
            return False
        if isinstance(watched, QRadioButton) and not watched.isChecked():
            watched.click()
        else:
            self.submitted.emit()
        return True

    def _choose(self, index: int) -> None:
        reveal(self._buttons[index], margin=0)  # With a margin, a click would shift the page.
        self.show_mark(Mark(Verdict.BLANK))
        self.edited.emit()


class Ordering(QWidget):
    """Lines to drag, or to move by their arrows. The focus travels with the line that moves."""

    edited = Signal()
    submitted = Signal()

    def __init__(self, name: str, items: Sequence[str]) -> None:
        super().__init__()
        self._name, self._items = name, items
        self._order = list(range(len(items)))
        self._moved = self._locked = False
        self._held: int | None = None
        self.setCursor(Qt.CursorShape.OpenHandCursor)
        self.setAccessibleName(name)
        self._texts = [RichText("", "reading", name=f"Line {n + 1}") for n in self._order]
        self._ups = [icon_button("up", "Up", partial(self._move, n, -1)) for n in self._order]
        self._downs = [icon_button("down", "Down", partial(self._move, n, 1)) for n in self._order]
        self._cards = []
        for n, text in enumerate(self._texts):
            text.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
            number = label(str(n + 1), "eyebrow", "muted", wrap=False)
            line = row(number, 8, (text, 1), self._ups[n], self._downs[n], spacing=2)
            line.setContentsMargins(12, 6, 6, 6)
            line.setAlignment(text, Qt.AlignmentFlag.AlignVCenter)
            self._cards.append(panel(line))
        self.setLayout(column(*self._cards, spacing=6))
        self._fill()

    def response(self) -> list[int] | None:
        """None until a line has moved: the shuffle is not the learner's answer."""
        return list(self._order) if self._moved else None

    def set_response(self, response: Sequence[int]) -> None:
        self._order, self._moved = list(response), True
        self._fill()

    def show_mark(self, mark: Mark) -> None:
        for each in self._cards:
            restyle(each, panel="good" if mark.verdict is Verdict.RIGHT else "card")

    def lock(self) -> None:
        self._locked = True
        self.unsetCursor()
        for each in (*self._ups, *self._downs):
            each.hide()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        at = event.position().toPoint()
        under = (n for n, card in enumerate(self._cards) if card.geometry().contains(at))
        self._held = None if self._locked else next(under, None)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        for by in (-1, 1):
            if self._held is not None and 0 <= (to := self._held + by) < len(self._cards):
                middle = self._cards[to].geometry().center().y()
                if (event.position().y() - middle) * by > 0:
                    self._move(self._held, by)
                    self._held = to
                    return

    def take_focus(self) -> None:
        self._downs[0].setFocus()

    def _move(self, place: int, by: int) -> None:
        order, to = self._order, place + by
        order[place], order[to] = order[to], order[place]
        self.set_response(order)
        onward, back = (self._ups, self._downs) if by < 0 else (self._downs, self._ups)
        go_to((onward if onward[to].isEnabled() else back)[to])
        self.edited.emit()

    def _fill(self) -> None:
        for place, item in enumerate(self._items[index] for index in self._order):
            if self._texts[place].markdown != item:
                self._texts[place].set_markdown(item)
            for way, mover in (("up", self._ups[place]), ("down", self._downs[place])):
                mover.setAccessibleName(f"{self._name}, move line {place + 1} {way}")
                mover.setAccessibleDescription(spoken(item))
        self._ups[0].setEnabled(False)
        self._downs[-1].setEnabled(False)
