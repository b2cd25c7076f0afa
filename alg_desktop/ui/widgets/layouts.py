"""Shorthand for arranging widgets."""

from typing import Final, Literal, TypeAlias, TypeVar

from PySide6.QtCore import QEvent, QPoint, QRect, QSize, Qt
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import (
    QAbstractScrollArea,
    QBoxLayout,
    QHBoxLayout,
    QLayout,
    QLayoutItem,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from alg_desktop.ui.theme import is_restyle, px

STRETCH: Final = None
# A widget, a layout, a gap in pixels, STRETCH, or (widget or layout, stretch factor).
Item: TypeAlias = QWidget | QLayout | int | tuple[QWidget | QLayout, int] | None
Margins: TypeAlias = int | tuple[int, int, int, int]
Box = TypeVar("Box", bound=QBoxLayout)


def row(*items: Item, spacing: int = 8, margins: Margins = 0) -> QHBoxLayout:
    return _filled(QHBoxLayout(), items, spacing, margins)


def column(*items: Item, spacing: int = 8, margins: Margins = 0) -> QVBoxLayout:
    return _filled(QVBoxLayout(), items, spacing, margins)


def _filled(box: Box, items: tuple[Item, ...], spacing: int, margins: Margins) -> Box:
    box.setSpacing(spacing)
    box.setContentsMargins(*((margins,) * 4 if isinstance(margins, int) else margins))
    add(box, *items)
    return box


def add(box: QBoxLayout, *items: Item) -> None:
    for item in items:
        content, stretch = item if isinstance(item, tuple) else (item, 0)
        if content is None:
            box.addStretch(1)
        elif isinstance(content, int):
            box.addSpacing(content)
        elif isinstance(content, QLayout):
            box.addLayout(content, stretch)
        else:
            box.addWidget(content, stretch)


def lay_across(box: QBoxLayout, across: bool) -> None:
    """Turn a box into a row, or else into a column."""
    ways = QBoxLayout.Direction
    box.setDirection(ways.LeftToRight if across else ways.TopToBottom)


def holding(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def clear(layout: QLayout) -> None:
    """Empty a layout. Safe inside the click handler of a widget that it holds."""
    while (item := layout.takeAt(0)) is not None:
        if (widget := item.widget()) is not None:
            widget.hide()
            widget.deleteLater()
        elif (inner := item.layout()) is not None:
            clear(inner)
            inner.deleteLater()


def refill(box: QBoxLayout, *items: Item) -> None:
    """Put these in place of all that the box holds."""
    clear(box)
    add(box, *items)


class _Scrolling(QScrollArea):
    def showEvent(self, event: QShowEvent) -> None:
        # Qt loses a resize made while the content is being shown, which would cut lines of text.
        if (content := self.widget()) and (layout := content.layout()):
            layout.setGeometry(content.rect())


def own_viewport(area: QAbstractScrollArea) -> QWidget:
    """Handed Qt's own, PySide loads every kind of widget that it might be, and start-up waits."""
    viewport = QWidget()
    viewport.setObjectName("qt_scrollarea_viewport")  # as the style sheet knows it
    area.setViewport(viewport)
    return viewport


def scrolling(content: QWidget | QLayout, name: str) -> QScrollArea:
    """A frameless area that scrolls when its content outgrows it."""
    widget = holding(content) if isinstance(content, QLayout) else content
    widget.setObjectName("scrolled")
    area = _Scrolling()
    area.setAccessibleName(name)
    area.setWidgetResizable(True)
    area.setWidget(widget)
    return area


class Responsive(QWidget):
    def refit(self) -> None:
        """Suit the present size and text size. It is first called just before the widget shows."""

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.refit()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        # A pending resize will call it anyway, and until then the size means nothing.
        if is_restyle(event) and not self.testAttribute(Qt.WidgetAttribute.WA_PendingResizeEvent):
            self.refit()


class SideBySide(Responsive):
    """A row that becomes a column when it is narrower than `least_width` at 100% text."""

    def __init__(self, least_width: int, *items: Item) -> None:
        super().__init__()
        self._least_width, self._box = least_width, row(*items, spacing=14)
        self.setLayout(self._box)

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def refit(self) -> None:
        lay_across(self._box, self.width() >= px(self._least_width))


class CentredColumn(Responsive):
    """Holds a layout at a comfortable width, centred in whatever space is left, or at one side."""

    def __init__(
        self,
        layout: QLayout,
        width: int = 720,
        margin: Margins = 24,
        side: Literal["", "left", "right"] = "",
    ) -> None:
        super().__init__()
        self._width, self._column = width, holding(layout)
        self._column.setMaximumWidth(px(width))
        # Stretches centre it. Setting margins on each resize would loop: they change the height,
        # which shows or hides the scroll bar, which changes the width.
        before, after = (0 if side == edge else STRETCH for edge in ("left", "right"))
        self.setLayout(row(before, (self._column, 10_000), after, spacing=0, margins=margin))

    def refit(self) -> None:
        self._column.setMaximumWidth(px(self._width))


class FlowLayout(QLayout):
    """A row that wraps, for tool bars that must survive a narrow window or large text."""

    def __init__(self, *widgets: QWidget, spacing: int = 8) -> None:
        super().__init__()
        self._items: list[QLayoutItem] = []
        self.setSpacing(spacing)
        self.setContentsMargins(0, 0, 0, 0)
        for widget in widgets:
            self.addWidget(widget)

    def addItem(self, item: QLayoutItem) -> None:
        self._items.append(item)

    def count(self) -> int:
        return len(self._items)

    def itemAt(self, index: int) -> QLayoutItem | None:
        return self._items[index] if 0 <= index < len(self._items) else None

    def takeAt(self, index: int) -> QLayoutItem | None:
        return self._items.pop(index) if 0 <= index < len(self._items) else None

    def expandingDirections(self) -> Qt.Orientation:
        return Qt.Orientation(0)

    def hasHeightForWidth(self) -> bool:
        return True

    def heightForWidth(self, width: int) -> int:
        heights = [max(size.height() for _, size in line) for line in self._lines(width)]
        return sum(heights) + self.spacing() * max(0, len(heights) - 1)

    def sizeHint(self) -> QSize:
        widths = [item.sizeHint().width() + self.spacing() for item in self._shown()]
        return QSize(sum(widths), self.minimumSize().height())

    def minimumSize(self) -> QSize:
        size = QSize(0, 0)
        for item in self._shown():
            size = size.expandedTo(item.minimumSize())
        return size

    def setGeometry(self, rect: QRect) -> None:
        super().setGeometry(rect)
        top = rect.y()
        for line in self._lines(rect.width()):
            left, height = rect.x(), max(size.height() for _, size in line)
            for item, size in line:
                item.setGeometry(QRect(QPoint(left, top + (height - size.height()) // 2), size))
                left += size.width() + self.spacing()
            top += height + self.spacing()

    def _shown(self) -> list[QLayoutItem]:
        return [item for item in self._items if not item.isEmpty()]

    def _lines(self, width: int) -> list[list[tuple[QLayoutItem, QSize]]]:
        lines: list[list[tuple[QLayoutItem, QSize]]] = []
        used = 0
        for item in self._shown():
            size = item.sizeHint()
            if size.width() > width:
                tall = item.heightForWidth(width) if item.hasHeightForWidth() else size.height()
                size = QSize(width, tall)
            if not lines or used + size.width() > width:
                lines.append([])
                used = 0
            lines[-1].append((item, size))
            used += size.width() + self.spacing()
        return lines
