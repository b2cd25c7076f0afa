"""Labels, buttons and panels in the app's style. Whatever text they are given stays text."""

import html
from collections.abc import Callable, Mapping
from typing import Literal, TypeAlias, TypeVar

from PySide6.QtCore import QEvent, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import (
    QButtonGroup,
    QFrame,
    QLabel,
    QLayout,
    QPushButton,
    QSizePolicy,
    QWidget,
)

from alg_desktop.ui import theme
from alg_desktop.ui.theme import FontRole, px
from alg_desktop.ui.widgets.icons import icon, paint_icon
from alg_desktop.ui.widgets.keys import ARROW_STEPS
from alg_desktop.ui.widgets.layouts import FlowLayout, Item, column, row
from alg_desktop.ui.widgets.painting import paint_box

ButtonKind: TypeAlias = Literal["plain", "primary", "quiet", "link", "segment"]
PanelKind: TypeAlias = Literal["card", "sunken", "side", "rail", "accent", "good", "bad", "warn"]
Control = TypeVar("Control", bound=QWidget)
NoticeTone: TypeAlias = Literal["accent", "good", "bad", "warn"]
_NOTICE_ICONS = {"accent": "info", "good": "ring-tick", "bad": "warning", "warn": "warning"}


def restyle(widget: QWidget, **properties: str) -> None:
    """Change what the style sheet selects on: `tone`, `kind`, `panel`, or a field's `state`."""
    changed = {name: value for name, value in properties.items() if widget.property(name) != value}
    for name, value in changed.items():
        widget.setProperty(name, value)
    if changed and widget.testAttribute(Qt.WidgetAttribute.WA_WState_Polished):
        widget.style().unpolish(widget)
        widget.style().polish(widget)
        widget.update()


def literal(text: str) -> str:
    """Text for a button or a menu, where & would otherwise mark a shortcut."""
    return text.replace("&", "&&")


def tooltip(text: str) -> str:
    """Text for a tool tip, where Qt would otherwise guess at HTML."""
    return f"<qt>{html.escape(text)}</qt>"


def named(control: Control, name: str) -> Control:
    """The control, with the name that a screen reader gives it."""
    control.setAccessibleName(name)
    return control


def label(text: str = "", role: FontRole = "body", tone: str = "", wrap: bool = True) -> QLabel:
    """`tone` is one of `style.TONES`."""
    made = QLabel()
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setText(text)
    made.setWordWrap(wrap)
    made.setProperty("role", role)
    made.setProperty("tone", tone)
    return made


def selectable(text: str = "", role: FontRole = "body") -> QLabel:
    """A label to copy from, such as a message or a program's output."""
    made = label(text, role)
    made.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    made.setMinimumWidth(1)  # One very long line must not widen the page.
    return made


def show_text(line: QLabel, text: str) -> None:
    """For a label that takes no room while it has nothing to say."""
    line.setText(text)
    line.setVisible(bool(text))


class Button(QPushButton):
    """A push button whose text is shortened, rather than clipped, when there is no room."""

    def __init__(self, text: str = "", kind: ButtonKind = "plain") -> None:
        super().__init__()
        self._full_text = ""
        self.setProperty("kind", kind)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # The focus ring is for keyboard users.
        self.setAutoDefault(True)  # Enter presses the focused button.
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self.setIconSize(QSize(px(16), px(16)))
        self.setText(text)

    def setText(self, text: str) -> None:
        self._full_text = text
        self.setAccessibleName(text)
        super().setText(literal(text))
        self.updateGeometry()

    def text(self) -> str:
        return self._full_text

    def sizeHint(self) -> QSize:
        hint, full, shown = super().sizeHint(), literal(self._full_text), super().text()
        if shown != full:
            advance = self.fontMetrics().horizontalAdvance
            hint += QSize(advance(full) - advance(shown), 0)
        return hint

    def minimumSizeHint(self) -> QSize:
        hint = self.sizeHint()
        return QSize(min(hint.width(), px(130)), hint.height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        text, metrics = literal(self._full_text), self.fontMetrics()
        if (short := self.sizeHint().width() - self.width()) > 6:
            room = metrics.horizontalAdvance(text) - short
            text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, room)
        super().setText(text)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.hasFocus() and self.property("kind") == "primary":  # A border hardly shows on it.
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                paint_box(painter, self.rect().adjusted(3, 3, -3, -3), "", "on_accent", 2, radius=4)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_arrow = event.key() in ARROW_STEPS
        if is_arrow and (self.group() is not None or not self.window().isModal()):
            event.ignore()  # The switch or the page uses arrow keys. Qt would treat them as Tab.
        else:
            super().keyPressEvent(event)

    def changeEvent(self, event: QEvent) -> None:
        if theme.is_restyle(event):
            self.setIconSize(QSize(px(16), px(16)))
        super().changeEvent(event)


def button(
    text: str,
    on_click: Callable[[], object] | None = None,
    kind: ButtonKind = "plain",
    icon_name: str = "",
) -> Button:
    """Each screen has one "primary" button: the thing to do next."""
    made = Button(text, kind)
    if icon_name:
        made.setIcon(icon(icon_name, {"primary": "on_accent", "link": "accent"}.get(kind, "ink")))
    if on_click is not None:
        made.clicked.connect(lambda: on_click())
    return made


def icon_button(icon_name: str, name: str, on_click: Callable[[], object] | None = None) -> Button:
    made = named(button("", on_click, "quiet", icon_name), name)
    made.setToolTip(tooltip(name))
    return made


def panel(content: QLayout, kind: PanelKind = "card") -> QFrame:
    frame = QFrame()
    frame.setProperty("panel", kind)
    frame.setLayout(content)
    return frame


def card(*items: Item, kind: PanelKind = "card", spacing: int = 8) -> QFrame:
    return panel(column(*items, spacing=spacing, margins=(16, 14, 16, 14)), kind)


def captioned(title: str, content: QWidget, spacing: int = 4) -> QFrame:
    """Something set aside from the text around it, such as a hint or a program's output."""
    return card(label(title, "eyebrow", "muted"), content, kind="sunken", spacing=spacing)


def rule() -> QFrame:
    frame = QFrame()
    frame.setProperty("panel", "rule")
    return frame


class Glyph(QWidget):
    """A decorative icon. It needs no name, since the text beside it says the same."""

    def __init__(self, name: str, tone: str = "ink", size: int = 16) -> None:
        super().__init__()
        self.name, self._tone, self._size = name, tone, size
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)

    def set_icon(self, name: str, tone: str) -> None:
        self.name, self._tone = name, tone
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(px(self._size), px(self._size))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_icon(painter, self.name, QRectF(self.rect()), self._tone)


class Notice(QFrame):
    """A tinted message with an icon. It is hidden while it has no text."""

    def __init__(self, text: str = "", tone: NoticeTone = "accent", *extras: Item) -> None:
        super().__init__()
        self._glyph, self._label = Glyph("info"), label()
        self.setLayout(row(self._glyph, (self._label, 1), *extras, margins=(12, 8, 12, 8)))
        self._fill(text, tone)
        if not text:
            self.hide()

    def text(self) -> str:
        return self._label.text()

    def show_message(self, text: str, tone: NoticeTone = "accent") -> None:
        self._fill(text, tone)
        self.setVisible(bool(text))

    def _fill(self, text: str, tone: NoticeTone) -> None:
        self._label.setText(text)
        self._glyph.set_icon(_NOTICE_ICONS[tone], tone)
        restyle(self, panel=tone)


class Segmented(QFrame):
    """A choice among a few named options, all in view. `changed` fires only for the user."""

    changed = Signal(str)

    def __init__(self, name: str, options: Mapping[str, str], current: str | None = None) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setProperty("panel", "sunken")
        self.setContentsMargins(2, 2, 2, 2)
        self.buttons = {key: Button(text, "segment") for key, text in options.items()}
        self._group = QButtonGroup(self)
        self.setLayout(FlowLayout(*self.buttons.values(), spacing=2))
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Maximum)
        for option in self.buttons.values():
            option.setCheckable(True)
            self._group.addButton(option)
        self._group.buttonClicked.connect(self._announce)
        self.set_current(current or next(iter(options)))

    def current(self) -> str:
        return next(key for key, option in self.buttons.items() if option.isChecked())

    def set_current(self, key: str) -> None:
        self.buttons[key].setChecked(True)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        shown = [each for each in self.buttons.values() if each.isVisible() and each.isEnabled()]
        by = {Qt.Key.Key_Left.value: -1, Qt.Key.Key_Right.value: 1}.get(event.key())
        place = next((n for n, each in enumerate(shown) if each.hasFocus()), None)
        if by is None or place is None:
            super().keyPressEvent(event)
        elif 0 <= place + by < len(shown):
            shown[place + by].setFocus()  # Before the click, which may replace this switch.
            shown[place + by].click()

    def _announce(self) -> None:
        self.changed.emit(self.current())


class Disclosure(QWidget):
    """A heading that folds its content away."""

    toggled = Signal(bool)

    def __init__(self, title: str, content: QWidget, is_open: bool = False) -> None:
        super().__init__()
        self.content = content
        self.heading = button(title, self._toggle, "link")
        self.setLayout(column(self.heading, content, spacing=4))
        self.set_open(is_open)

    def set_open(self, is_open: bool) -> None:
        self.content.setVisible(is_open)
        self.heading.setIcon(icon("down" if is_open else "right", "accent"))
        self.heading.setAccessibleDescription("expanded" if is_open else "collapsed")

    def _toggle(self) -> None:
        self.set_open(self.content.isHidden())
        self.toggled.emit(not self.content.isHidden())
