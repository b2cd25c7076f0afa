"""Every head of a run in one picture file, drawn with no window."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QCoreApplication, QRect, Qt
from PySide6.QtGui import QFontDatabase, QFontMetrics, QGuiApplication, QImage, QPainter

from alg_desktop import paths
from alg_desktop.pretrained.thumbnails import all_heads
from alg_desktop.ui import theme
from alg_desktop.ui.plots.palette import colour_scale
from alg_desktop.ui.plots.pixels import paint_thumbnail, save_png
from alg_desktop.ui.theme import tone_colour

if TYPE_CHECKING:
    from alg_desktop.pretrained.model import ForwardPass

MAP, GAP, MARGIN, LABELS = 88, 8, 20, 64  # pixels
_WRAPPED = Qt.TextFlag.TextWordWrap


@cache
def prepare() -> QCoreApplication:
    """Fonts need an application, though not a display."""
    application = QGuiApplication.instance() or QGuiApplication(["alg", "-platform", "offscreen"])
    # Only the one that the picture uses: the rest would cost time and a megabyte.
    QFontDatabase.addApplicationFont(str(paths.resource("fonts", "Inter-Regular.ttf")))
    colour_scale(signed=False)  # Now, while another thread still runs the model.
    return application


def save_picture(run: "ForwardPass", model_title: str, path: Path) -> None:
    prepare()
    maps, step = all_heads(run, MAP), MAP + GAP
    width = LABELS + run.config.heads * step - GAP
    caption = f"Every attention head of {model_title}"
    if run.off:
        off = "; ".join(f"layer {layer}, head {head}" for layer, head in sorted(run.off))
        caption += f", with these switched off: {off}"
    caption += ".\nQueries run down each map and keys across; darker is heavier. The tokens are:\n"
    caption += "  ".join(run.labels)
    text = QFontMetrics(theme.font()).boundingRect(QRect(0, 0, width, 0), _WRAPPED, caption)
    top = text.height() + 40
    height = top + len(maps) * step - GAP
    image = QImage(width + 2 * MARGIN, height + 2 * MARGIN, QImage.Format.Format_RGB888)
    image.fill(tone_colour("surface"))
    with QPainter(image) as painter:
        painter.translate(MARGIN, MARGIN)
        painter.setFont(theme.font())
        painter.setPen(tone_colour("ink"))
        painter.drawText(QRect(0, 0, width, top), _WRAPPED, caption)
        for head in range(run.config.heads):
            box = QRect(LABELS + head * step, top - 26, MAP, 24)
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, f"head {head}")
        for layer, heads in enumerate(maps):
            box = QRect(0, top + layer * step, LABELS, MAP)
            painter.setPen(tone_colour("ink"))
            painter.drawText(box, Qt.AlignmentFlag.AlignVCenter, f"layer {layer}")
            for head, levels in enumerate(heads):
                paint_thumbnail(painter, QRect(LABELS + head * step, box.y(), MAP, MAP), levels)
    save_png(path, image)
