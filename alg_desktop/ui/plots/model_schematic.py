"""The boxes and arrows of the model's picture, which are the same with or without numbers."""

from itertools import pairwise

from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainter, QPainterPath, QPen

from alg_desktop.figures.model_map import IN_ATTENTION, PARTS, ModelMap
from alg_desktop.ui.plots.lettering import write_in
from alg_desktop.ui.plots.model_layout import ModelLayout
from alg_desktop.ui.theme import px, tone_colour
from alg_desktop.ui.widgets.icons import paint_icon
from alg_desktop.ui.widgets.painting import paint_box, paint_disc


def rounded(
    painter: QPainter, box: QRectF, fill: str, edge: str = "", width: float = 1, radius: int = 6
) -> None:
    """A box whose edge lies on whole pixels."""
    paint_box(painter, box.adjusted(0.5, 0.5, -0.5, -0.5), fill, edge, width, px(radius))


def arrow(painter: QPainter, *points: tuple[float, float]) -> None:
    corners = [QPointF(*each) for each in points]
    path = QPainterPath()
    path.addPolygon(corners)
    for turn in (-32, 32):
        barb = QLineF(corners[-1], corners[-2])
        barb.setLength(px(5))
        barb.setAngle(barb.angle() + turn)
        path.moveTo(barb.p1())
        path.lineTo(barb.p2())
    painter.strokePath(path, QPen(tone_colour("outline"), 1.4))


def paint_part(painter: QPainter, shown: ModelMap, name: str, box: QRectF) -> None:
    """A small box with its name in the middle."""
    is_lit, is_marked = name == shown.lit, name in shown.marked
    fill, edge, ink = ("good_soft", "good", "good") if is_marked else ("surface", "outline", "ink")
    if is_lit:
        fill, edge, ink = "accent", "accent", "on_accent"
    rounded(painter, box, fill, edge)
    if is_marked:
        _paint_tick(painter, box)
    words = box.adjusted(px(3), 0, -px(3), 0)
    write_in(painter, words, PARTS[name].title, ink, 12, 0.5, is_lit)


def paint_holder(
    painter: QPainter, shown: ModelMap, name: str, box: QRectF, title: str, fill: str = "surface"
) -> None:
    """A box that holds other things, with its name at the top."""
    is_lit, is_marked = name == shown.lit, name in shown.marked
    edge = "accent" if is_lit else "good" if is_marked else "outline" if fill == "surface" else ""
    if is_lit or is_marked:
        fill = fill and f"{edge}_soft"
    rounded(painter, box, fill, edge, 2 if is_lit else 1, 8)
    if is_marked:
        _paint_tick(painter, box)
    heading = QRectF(box.left() + px(8), box.top() + px(3), box.width() - px(16), px(20))
    write_in(painter, heading, title, "accent" if is_lit else "ink", 12, 0, True)


def paint_branches(painter: QPainter, shown: ModelMap, layout: ModelLayout) -> None:
    """Each half of a block reads the stream through a norm, and adds its change back."""
    stream, radius = layout.boxes["stream"], px(9)
    halves = zip(("attention", "feed-forward"), layout.norms, layout.sums, strict=False)
    for name, norm, added_at in halves:
        box, y = layout.boxes[name], norm.center().y()
        arrow(painter, (stream.right(), y), (norm.left(), y))
        arrow(painter, (norm.right(), y), (box.left(), y))
        x, middle = box.left() + px(22), stream.center().x()
        end = max(stream.right(), middle + radius)
        arrow(painter, (x, box.bottom()), (x, added_at), (end, added_at))
        edge = "good" if "stream" in shown.marked else "outline"
        paint_disc(painter, QPointF(middle, added_at), radius, "surface", edge, 1.4)
        sign = QRectF(middle - px(7), added_at - px(7), px(14), px(14))
        paint_icon(painter, "plus", sign)
    for norm in layout.norms:
        paint_part(painter, shown, "norm", norm)


def paint_schematic(painter: QPainter, shown: ModelMap, layout: ModelLayout) -> None:
    boxes, bands = layout.boxes, layout.bands
    if "model" in (shown.lit, *shown.marked):
        paint_holder(painter, shown, "model", boxes["model"], "", "")
    paint_holder(painter, shown, "block", boxes["block"], "", "sunken")
    heading = bands["layers"].adjusted(layout.norms[0].left() - bands["layers"].left(), 0, 0, 0)
    ink = "accent" if shown.lit == "block" else "muted"
    write_in(painter, heading, "Block, repeated for each layer", ink, 12, 0, True)
    _paint_stream(painter, shown, layout)
    paint_holder(painter, shown, "attention", boxes["attention"], "Attention, in each head")
    paint_branches(painter, shown, layout)
    ends = ("scores", "probabilities", "sampling", "loss", "backward", "update")
    for name in ("tokens", "embedding", "positions", *IN_ATTENTION, "feed-forward", *ends):
        paint_part(painter, shown, name, boxes[name])
    x = boxes["stream"].center().x()
    arrow(painter, (x, boxes["tokens"].bottom()), (x, boxes["embedding"].top()))
    plus = QRectF(boxes["embedding"].topRight(), boxes["positions"].bottomLeft())
    write_in(painter, plus, "+", "muted", 15)
    for before, after in pairwise((layout.norms[2], *(boxes[name] for name in ends[:3]))):
        y = before.center().y()
        arrow(painter, (before.right(), y), (after.left(), y))
    source, loss, gap = boxes["probabilities"].center().x(), boxes["loss"], bands["to_training"]
    turn = gap.center().y()
    corners = (source, turn), (loss.center().x(), turn), (loss.center().x(), loss.top())
    arrow(painter, (source, gap.top()), *corners)
    for before, after in pairwise(boxes[name] for name in ends[3:]):
        arrow(painter, (before.left(), loss.center().y()), (after.right(), loss.center().y()))
    margin = QRectF(bands["training"].topLeft(), boxes["update"].bottomLeft())
    write_in(painter, margin.adjusted(0, 0, -px(6), 0), "Training", "muted", 12, 1)


def _paint_stream(painter: QPainter, shown: ModelMap, layout: ModelLayout) -> None:
    stream, is_marked = layout.boxes["stream"], "stream" in shown.marked
    fill, ink = ("good_soft", "good") if is_marked else ("surface", "ink")
    if shown.lit == "stream":
        fill, ink = "accent", "on_accent"
    rounded(painter, stream.adjusted(0, -1, 0, 1), fill, ink if is_marked else "outline", radius=0)
    length = layout.sums[0] - px(10) - stream.top()
    painter.save()
    painter.translate(stream.left(), stream.top() + length)
    painter.rotate(-90)
    write_in(painter, QRectF(0, 0, length, stream.width()), "Residual stream", ink)
    painter.restore()
    if is_marked:
        _paint_tick(painter, stream.adjusted(0, px(10), 0, 0))


def _paint_tick(painter: QPainter, box: QRectF) -> None:
    """So that a mark does not rest on colour alone."""
    badge = QRectF(box.right() - px(10), box.top() - px(4), px(13), px(13))
    paint_disc(painter, badge.center(), badge.width() / 2, "good")
    paint_icon(painter, "tick", badge.adjusted(px(2), px(2), -px(2), -px(2)), "surface")
