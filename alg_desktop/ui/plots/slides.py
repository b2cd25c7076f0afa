"""One plot on white, whatever the theme: for the clipboard, or filling a slide."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QApplication, QTableView, QWidget

from alg_desktop.ui import theme
from alg_desktop.ui.plots import saving
from alg_desktop.ui.plots.pixels import save_png
from alg_desktop.ui.theme import px

SLIDE = QSize(1920, 1080)
_MARGIN = 60
_LAID_OUT_AT = (640, 380)  # Small enough that its words can be read from the back of a room.
_COPY_SCALE = 2


def slide(plot: QWidget) -> QImage:
    with _on_white(plot):
        inked = _inked(plot)
        room = SLIDE - QSize(2 * _MARGIN, 2 * _MARGIN)
        scale = min(room.width() / inked.width(), room.height() / inked.height())
        return _drawn(plot, inked, SLIDE, scale)


def copy_picture(plot: QWidget) -> None:
    with _on_white(plot):
        inked = _inked(plot)
        size = (inked.size() + QSize(saving.MARGIN, saving.MARGIN)) * _COPY_SCALE
        QApplication.clipboard().setImage(_drawn(plot, inked, size, _COPY_SCALE))


def ask_to_save(plot: QWidget) -> None:
    name, kind = f"{saving.file_stem(plot)}-slide.png", "PNG picture (*.png)"
    saving.ask(plot, "Save for a slide", name, kind, lambda path: save_png(path, slide(plot)))


@contextmanager
def _on_white(plot: QWidget) -> Iterator[None]:
    """No events run meanwhile, so the window never shows the plot like this."""
    size, twins = plot.size(), [each for each in plot.findChildren(QTableView) if each.isVisible()]
    with saving.unmarked(plot):
        try:
            for twin in twins:
                twin.hide()
            with theme.on_white():
                plot.resize(*map(px, _LAID_OUT_AT))
                QApplication.sendEvent(plot, QEvent(QEvent.Type.StyleChange))
                yield
        finally:
            plot.resize(size)
            QApplication.sendEvent(plot, QEvent(QEvent.Type.StyleChange))
            for twin in twins:
                twin.show()


def _inked(plot: QWidget) -> QRect:
    """The part of the plot that is not blank."""
    image = _drawn(plot, plot.rect(), plot.size(), 1)
    ink = np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), -1) != 0xFFFFFFFF
    if not ink.any():
        return plot.rect()
    rows, columns = (np.flatnonzero(ink.any(axis)).tolist() for axis in (1, 0))
    return QRect(QPoint(columns[0], rows[0]), QPoint(columns[-1], rows[-1]))


def _drawn(plot: QWidget, part: QRect, size: QSize, scale: float) -> QImage:
    """With `part` in the middle."""
    image = QImage(size, QImage.Format.Format_RGB32)
    image.fill(Qt.GlobalColor.white)
    with QPainter(image) as painter:
        painter.translate(QRectF(image.rect()).center())
        painter.scale(scale, scale)
        painter.translate(-QRectF(part).center())
        plot.render(painter, QPoint(), renderFlags=QWidget.RenderFlag.DrawChildren)
    return image
