"""Pictures as PNG or SVG, and numbers as CSV."""

import csv
import io
import math
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import reduce
from pathlib import Path
from typing import Any

from PySide6.QtCore import QBuffer, QMargins, QPoint, QRect, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication, QWidget

from alg_desktop import files
from alg_desktop.errors import InputError
from alg_desktop.numbers import format_exact
from alg_desktop.numbers.labelled import Numbers, label_at
from alg_desktop.ui.plots.palette import ground_colour
from alg_desktop.ui.plots.pixels import save_png
from alg_desktop.ui.plots.portable_svg import portable
from alg_desktop.ui.widgets import dialogs

PNG_SCALE = 2
MARGIN = 20


def as_csv(numbers: Numbers) -> str:
    """With a header and a column of names, in a form that `read_matrix` reads back."""
    text = io.StringIO()
    writer = csv.writer(text)
    width = numbers.values.shape[1]
    writer.writerow(
        ["name", *(_name(label_at(numbers.columns, j), "column") for j in range(width))]
    )
    for index, row in enumerate(numbers.values.tolist()):
        writer.writerow([_name(label_at(numbers.rows, index), "row"), *map(_cell, row)])
    return text.getvalue()


def _cell(value: float) -> str:
    if value == -math.inf:
        return "masked"  # A spreadsheet would take "-inf" for a formula.
    return "" if math.isnan(value) else format_exact(value)


def _name(name: str, kind: str) -> str:
    """A name that starts with a letter can be neither a formula nor mistaken for data."""
    name = " ".join(name.split())
    # Some spreadsheets split at a semicolon, even inside quotes.
    name = re.sub(r"([;,])\s*(?=[=+\-@\"])", r"\1'", name)
    return name if name[:1].isalpha() and name.lower() not in ("inf", "nan") else f"{kind} {name}"


def copy_numbers(numbers: Numbers) -> None:
    """A diagram has no numbers, so its words are copied."""
    rows = ["\t".join(map(_cell, row)) for row in numbers.values.tolist()]
    QApplication.clipboard().setText("\n".join(rows if numbers.values.size else numbers.rows))


def save_picture(path: Path, widget: QWidget, without: Sequence[QWidget] = ()) -> None:
    if path.suffix.lower() not in (".png", ".svg"):
        raise InputError(f"{path.name} must end in .png or .svg.")
    frame = picture_frame(widget, without)
    if path.suffix.lower() == ".png":
        image = QImage(frame.size() * PNG_SCALE, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(PNG_SCALE)
        _render(widget, without, frame, image)
        save_png(path, image)
        return
    drawing, buffer = QSvgGenerator(), QBuffer()
    drawing.setOutputDevice(buffer)
    drawing.setSize(frame.size())
    drawing.setViewBox(QRect(QPoint(), frame.size()))
    drawing.setResolution(widget.logicalDpiX())
    drawing.setTitle(widget.accessibleName())
    drawing.setDescription("")
    _render(widget, without, frame, drawing)
    files.write_atomically(path, portable(bytes(buffer.data().data())))


def picture_frame(widget: QWidget, without: Sequence[QWidget] = ()) -> QRect:
    """What a picture covers, margin and all, in the widget's coordinates."""
    boxes = (QRect(each.mapTo(widget, QPoint()), each.size()) for each in _parts(widget, without))
    return reduce(QRect.united, boxes, QRect()) + QMargins(MARGIN, MARGIN, MARGIN, MARGIN)


def _parts(widget: QWidget, without: Sequence[QWidget]) -> Iterator[QWidget]:
    """The largest pieces of a widget that hold none of `without`."""
    if not any(map(widget.isAncestorOf, without)):
        yield widget
        return
    for child in widget.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly):
        if child not in without and not child.isHidden() and not child.isWindow():
            yield from _parts(child, without)


def _render(
    widget: QWidget, without: Sequence[QWidget], frame: QRect, device: QImage | QSvgGenerator
) -> None:
    with unmarked(widget), QPainter(device) as painter:
        painter.fillRect(QRect(QPoint(), frame.size()), ground_colour(widget))
        for part in _parts(widget, without):
            corner = part.mapTo(widget, QPoint()) - frame.topLeft()
            part.render(painter, corner, renderFlags=QWidget.RenderFlag.DrawChildren)


@contextmanager
def unmarked(widget: QWidget) -> Iterator[None]:
    """Meanwhile the widget shows no focus ring and no selection."""
    focused, family = widget.window().focusWidget(), [widget, *widget.findChildren(QWidget)]
    if focused is not None and focused in family:
        focused.clearFocus()
    marked: list[Any] = [each for each in family if hasattr(each, "pictured")]
    for each in marked:
        each.pictured = True
    try:
        yield
    finally:
        for each in marked:
            each.pictured = False
        if focused is not None and focused.isVisible():
            focused.setFocus()


def ask_to_save_csv(plot: QWidget, numbers: Numbers) -> None:
    def save(path: Path) -> None:
        # Excel needs the byte-order mark to read UTF-8.
        files.write_atomically(path, as_csv(numbers).encode("utf-8-sig"))

    ask(plot, "Export numbers", f"{file_stem(plot)}.csv", "CSV (*.csv)", save)


def ask_to_save_picture(widget: QWidget, suffix: str, without: Sequence[QWidget] = ()) -> None:
    name, kind = f"{file_stem(widget)}.{suffix}", f"{suffix.upper()} picture (*.{suffix})"
    ask(widget, "Export a picture", name, kind, lambda path: save_picture(path, widget, without))


def ask(parent: QWidget, title: str, name: str, kind: str, save: Callable[[Path], None]) -> None:
    def save_and_say(path: Path) -> None:
        save(path)
        # A plot knows no course, so it borrows the context of the window that it is in.
        if (context := getattr(parent.window(), "context", None)) is not None:
            context.message.emit(f"Saved {path.name}")

    dialogs.choose_destination(parent, title, name, kind, save_and_say)


def file_stem(widget: QWidget) -> str:
    return "-".join(re.findall(r"[a-z\d]+", widget.accessibleName().lower()))[:60] or "plot"
