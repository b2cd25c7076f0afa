"""Draws the open course's pictures in a text. They come from memory, never from an address."""

from functools import lru_cache

from PySide6.QtCore import QBuffer, QRect, QRectF, QSizeF, Qt
from PySide6.QtGui import (
    QImage,
    QImageReader,
    QPainter,
    QPyTextObject,
    QTextCharFormat,
    QTextDocument,
    QTextFormat,
)
from PySide6.QtSvg import QSvgRenderer

from alg_desktop.course.pictures import drawable, picture_file
from alg_desktop.ui import theme

PICTURE = QTextFormat.ObjectTypes.UserObject.value + 20
_ADDRESS = QTextFormat.Property.UserProperty.value + 20
TALLEST_PICTURE = "tallest-picture"  # a document's property, in pixels at 100% text
_TALLEST = 480
_LONGEST = 1600  # pixels kept along a side


def picture_format(text: QTextCharFormat, address: str) -> QTextCharFormat | None:
    """None if the course has no such picture."""
    if _size(address).isEmpty():
        return None
    made = QTextCharFormat(text)
    made.setObjectType(PICTURE)
    made.setProperty(_ADDRESS, address)
    return made


@lru_cache(maxsize=16)
def _decoded(data: bytes) -> QImage | QSvgRenderer:
    safe = drawable(data)
    if safe.startswith(b"<"):
        return QSvgRenderer(safe)
    file = QBuffer()
    file.setData(safe)
    reader = QImageReader(file)
    reader.setAutoTransform(True)  # A camera saves an upright photograph on its side, with a note.
    image = reader.read()
    if max(image.width(), image.height()) <= _LONGEST:
        return image
    # Painting samples too few pixels to shrink it this far, and thin lines would break up.
    keep, smooth = Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
    return image.scaled(_LONGEST, _LONGEST, keep, smooth)


def _size(address: str) -> QSizeF:
    if (data := picture_file(address)) is None:
        return QSizeF()
    picture = _decoded(data)
    return QSizeF(picture.size() if isinstance(picture, QImage) else picture.defaultSize())


class PictureObject(QPyTextObject):
    def intrinsicSize(self, doc: QTextDocument, position: int, format: QTextFormat) -> QSizeF:
        size = _size(format.stringProperty(_ADDRESS)) * theme.text_scale()
        margins = 2 * doc.documentMargin() + doc.findBlock(position).blockFormat().leftMargin()
        room = doc.textWidth() - margins - 4
        tallest = theme.px(doc.property(TALLEST_PICTURE) or _TALLEST)
        most = size.boundedTo(QSizeF(room if room > 0 else size.width(), tallest))
        return size.scaled(most, Qt.AspectRatioMode.KeepAspectRatio)

    def drawObject(
        self,
        painter: QPainter,
        rect: QRectF | QRect,
        doc: QTextDocument,
        position: int,
        format: QTextFormat,
    ) -> None:
        if (data := picture_file(format.stringProperty(_ADDRESS))) is None:
            return
        painter.save()
        # Most pictures are drawn for white paper, and would vanish on the dark theme.
        painter.fillRect(rect, Qt.GlobalColor.white)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        if isinstance(picture := _decoded(data), QImage):
            painter.drawImage(QRectF(rect), picture)
        else:
            picture.render(painter, QRectF(rect))
        painter.restore()
