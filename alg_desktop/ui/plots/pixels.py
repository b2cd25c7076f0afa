"""A matrix as an image, a cell to a pixel, and an image as a file."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QBuffer, QLineF, QRect, QRectF, QSize
from PySide6.QtGui import QColor, QImage, QImageWriter, QPainter, QPen

from alg_desktop import files
from alg_desktop.errors import InputError
from alg_desktop.ui.plots.palette import LEVELS, Levels, colour_scale
from alg_desktop.ui.theme import tone_colour
from alg_desktop.ui.widgets.painting import paint_box


class Pixels:
    """A matrix of levels, which are places in `colours`, as an image that follows its edits."""

    def __init__(self, colours: NDArray[np.uint32], levels: Levels) -> None:
        self._colours, self._levels, (rows, columns) = colours, levels, levels.shape
        # The image shares this array.
        self._array = np.ascontiguousarray(colours.take(levels, mode="clip"))
        self.image = QImage(
            self._array.data, columns, rows, 4 * columns, QImage.Format.Format_RGB32
        )

    def colour(self, levels: Levels) -> range:
        """Returns the rows that now look different."""
        rows = changed_rows((levels != self._levels).tobytes(), levels.shape[1])
        self._levels, band = levels, slice(rows.start, rows.stop)
        self._colours.take(levels[band], None, self._array[band], "clip")
        return rows

    def colour_all(self, levels: Levels) -> bool:
        """Quicker for a small image, which is repainted whole. Returns whether it changed."""
        before, self._levels = self._levels, levels
        self._colours.take(levels, None, self._array, "clip")
        return levels.tobytes() != before.tobytes()


class Tiles:
    """As `Pixels`, for cells of whole pixels with a gap between them, and at their full size.

    Copying this to the screen is quicker than enlarging an image and ruling lines across it.
    """

    def __init__(
        self, colours: NDArray[np.uint32], shape: tuple[int, ...], cell: QSize, gap: QColor
    ) -> None:
        (rows, columns), width, height = shape, cell.width(), cell.height()
        self._colours, self._levels = colours, np.full(shape, -1)
        self._lines = np.full((rows, columns, width), gap.rgb(), np.uint32)  # one for each row
        self._array = np.full((rows, height, columns * width), gap.rgb(), np.uint32)
        across, down = columns * width, rows * height
        self.image = QImage(self._array.data, across, down, 4 * across, QImage.Format.Format_RGB32)

    def colour(self, levels: Levels) -> range:
        """Returns the rows that now look different."""
        rows = changed_rows((levels != self._levels).tobytes(), levels.shape[1])
        self._levels, band = levels, slice(rows.start, rows.stop)
        lines = self._lines[band]
        lines[..., 1:] = self._colours.take(levels[band], mode="clip")[..., None]
        lines[:, 0, 0] = lines[:, 0, 1]  # There is no gap before the first column, or row.
        self._array[band, 1:] = lines.reshape(len(lines), 1, self._array.shape[2])
        self._array[0, 0] = self._array[0, 1]
        return rows


def changed_rows(differs: bytes, columns: int) -> range:
    """From the first row to the last in which a cell differs. Each cell has a byte, 0 or 1."""
    first, last = differs.find(1), differs.rfind(1)
    return range(first // columns, last // columns + 1) if last >= 0 else range(0)


def paint_cells(painter: QPainter, box: QRect, colours: NDArray[np.uint32], levels: Levels) -> None:
    pixels = Pixels(colours, levels)
    painter.drawImage(box, pixels.image)


def paint_thumbnail(
    painter: QPainter, box: QRect | QRectF, weights: NDArray[np.uint8], is_off: bool = False
) -> None:
    """A head's weights, from 0 to 255, with no labels. One that `is_off` is faded and crossed."""
    whole = box.toRect() if isinstance(box, QRectF) else box
    painter.setOpacity(0.35 if is_off else 1)
    paint_cells(painter, whole, colour_scale(signed=False).pixels[:LEVELS], weights)
    paint_box(painter, whole.adjusted(-1, -1, 0, 0), edge="line")
    painter.setOpacity(1)
    if is_off:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(tone_colour("bad"), 2))
        painter.drawLine(QLineF(box.topLeft(), box.bottomRight()))
        painter.drawLine(QLineF(box.bottomLeft(), box.topRight()))


def save_png(path: Path, image: QImage) -> None:
    if path.suffix.lower() != ".png":
        raise InputError(f"The picture is a PNG, so its name must end in .png, unlike {path.name}.")
    files.write_atomically(path, as_png(image))


def as_png(image: QImage) -> bytes:
    buffer = QBuffer()
    writer = QImageWriter(buffer, b"png")
    writer.setCompression(20)  # Flat colours gain little from a slower setting.
    if not writer.write(image):
        raise InputError(f"The picture cannot be made: {writer.errorString()}.")
    return bytes(buffer.data().data())
