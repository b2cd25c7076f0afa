"""The model's picture with the real numbers of one prediction in it."""

import math
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPen

from alg_desktop.figures.model_map import ModelMap, ModelNumbers
from alg_desktop.nn.ops import Array
from alg_desktop.numbers import format_number
from alg_desktop.ui.plots.bar_layouts import paint_bar
from alg_desktop.ui.plots.lettering import text_width, write_in
from alg_desktop.ui.plots.model_layout import ModelLayout
from alg_desktop.ui.plots.model_schematic import arrow, paint_branches, paint_holder, rounded
from alg_desktop.ui.plots.palette import colour_scale
from alg_desktop.ui.plots.pixels import paint_cells, paint_thumbnail
from alg_desktop.ui.theme import px, tone_colour
from alg_desktop.ui.widgets.painting import paint_box

NUMBERS_SHOWN = 16  # of each token's row
_FAINTEST_ARC = 0.03
_NARROWEST_LAYER = 15


@dataclass(frozen=True)
class Places:
    """The things that can be picked, beyond the parts."""

    tokens: dict[int, QRectF]  # by position; a long text shows only its end
    layers: list[QRectF]
    heads: list[QRectF]
    guesses: list[QRectF]


def place_numbers(numbers: ModelNumbers, layout: ModelLayout) -> Places:
    boxes = layout.boxes
    strip = layout.bands["layers"].adjusted(0, px(24), -px(10), -px(8))
    strip.setLeft(layout.norms[0].left())
    heads = boxes["attention"].adjusted(px(6), px(24), -px(6), -px(18))
    side = min(heads.height(), heads.width() / len(numbers.maps))
    heads.setRect(heads.left(), heads.center().y() - side / 2, heads.width(), side)
    bars = boxes["probabilities"].adjusted(px(6), px(23), -px(6), -px(4))
    step = bars.height() / len(numbers.guesses)
    return Places(
        _place_tokens(numbers.labels, boxes["tokens"]),
        _cells(strip, len(numbers.layer_guesses), px(_NARROWEST_LAYER)),
        [
            QRectF(cell.center().x() - side / 2, cell.top(), side, side)
            for cell in _cells(heads, len(numbers.maps))
        ],
        [
            QRectF(bars.left(), bars.top() + row * step, bars.width(), step)
            for row in range(len(numbers.guesses))
        ],
    )


def _place_tokens(labels: tuple[str, ...], band: QRectF) -> dict[int, QRectF]:
    widths: dict[int, float] = {}
    for at in reversed(range(len(labels))):
        width = min(text_width(labels[at], 12) + px(8), px(110))
        if sum(widths.values()) + width + (px(34) if at else 0) > band.width():
            break
        widths[at] = width
    left = band.left() + (px(34) if len(widths) < len(labels) else 0)
    padding = min((band.right() - left - sum(widths.values())) / max(len(widths), 1), px(24))
    places = {}
    for at in sorted(widths):
        places[at] = QRectF(left, band.top(), widths[at] + padding - 2, band.height())
        left += widths[at] + padding
    return places


def _cells(strip: QRectF, count: int, narrowest: int = 0) -> list[QRectF]:
    """Side by side, or in two rows if they would be too narrow to number."""
    rows = 1 if strip.width() / count >= narrowest else 2
    across = math.ceil(count / rows)
    width, height = strip.width() / across, strip.height() / rows
    return [
        QRectF(strip.left() + n % across * width, strip.top() + n // across * height, width, height)
        for n in range(count)
    ]


def paint_at_work(painter: QPainter, shown: ModelMap, layout: ModelLayout) -> None:
    numbers, boxes = shown.numbers, layout.boxes
    assert numbers is not None
    places = place_numbers(numbers, layout)
    _paint_text(painter, shown, numbers, layout, places)
    paint_holder(painter, shown, "block", boxes["block"], "", "sunken")
    _paint_layers(painter, numbers, layout, places)
    _paint_stream(painter, shown, numbers, layout)
    paint_branches(painter, shown, layout)
    _paint_heads(painter, shown, numbers, boxes["attention"], places)
    box, units = boxes["feed-forward"], len(numbers.hidden)
    paint_holder(painter, shown, "feed-forward", box, "Feed-forward")
    inside = box.adjusted(px(8), px(24), -px(8), -px(7))
    count = min(units, int(inside.width() // px(4)))
    _note(painter, box, "Feed-forward", f"the first {count:,} of its {units:,} units")
    _paint_numbers(painter, inside, numbers.hidden[None, :count], _limit(numbers.hidden))
    _paint_prediction(painter, shown, numbers, layout, places)


def _paint_text(
    painter: QPainter, shown: ModelMap, numbers: ModelNumbers, layout: ModelLayout, places: Places
) -> None:
    """The tokens, the row of numbers under each, and the last one's way into the stream."""
    last, band = len(numbers.labels) - 1, layout.boxes["embedding"]
    limit = _limit(numbers.embeddings[list(places.tokens)])
    shows_looks = numbers.head not in numbers.off
    corner = QRectF(layout.boxes["tokens"].topLeft(), QPointF(band.left() + px(32), band.top()))
    if left_out := len(numbers.labels) - len(places.tokens):
        write_in(painter, corner, f"+{left_out}", "muted")
    for at, box in places.tokens.items():
        is_lit = shown.lit == "tokens"
        edge = "query" if at == last else "accent" if is_lit else "line"
        rounded(painter, box, "accent_soft" if is_lit else "surface", edge, 1 + (at == last), 5)
        if shows_looks:
            shade = tone_colour("key", 0.4 * float(numbers.looks[at]))
            paint_box(painter, box, shade, radius=px(5))
        write_in(painter, box, numbers.labels[at], "ink")
        column = QRectF(box.left() + 2, band.top(), box.width() - 4, band.height())
        _paint_numbers(painter, column, numbers.embeddings[at, :NUMBERS_SHOWN, None], limit)
        if shown.lit == "embedding":
            rounded(painter, column.adjusted(-1, -1, 1, 1), "", "accent", 1.5, 2)
    if not places.tokens:
        return
    start, stream = places.tokens[last], layout.boxes["stream"]
    top, bottom = band.bottom(), stream.top()
    ribbon, middle = QPainterPath(QPointF(start.left() + 2, top)), (top + bottom) / 2
    ribbon.cubicTo(start.left() + 2, middle, stream.left(), middle - px(9), stream.left(), bottom)
    ribbon.lineTo(stream.right(), bottom)
    ribbon.cubicTo(
        stream.right(), middle, start.right() - 2, middle + px(9), start.right() - 2, top
    )
    painter.fillPath(ribbon, tone_colour("query", 0.3))
    arcs = layout.bands["arcs"]
    if not shows_looks:
        return
    looked_at = [(box, float(numbers.looks[at])) for at, box in places.tokens.items() if at != last]
    # The tokens that do not fit share one arc, or a head that looks there would seem idle.
    for box, weight in [(corner, float(numbers.looks[:left_out].sum())), *looked_at]:
        if weight >= _FAINTEST_ARC:
            ends, y = (start.center().x(), box.center().x()), box.top() - 1
            peak = y - min(arcs.height() * 1.2, px(12) + (ends[0] - ends[1]) / 5)
            arc = QPainterPath(QPointF(ends[0], y))
            arc.cubicTo(ends[0], peak, ends[1], peak, ends[1], y)
            pen = QPen(tone_colour("key", 0.35 + 0.6 * weight), 1 + px(4) * weight)
            pen.setCapStyle(Qt.PenCapStyle.FlatCap)
            painter.strokePath(arc, pen)


def _paint_layers(
    painter: QPainter, numbers: ModelNumbers, layout: ModelLayout, places: Places
) -> None:
    first, count = places.layers[0], len(places.layers)
    heading = QRectF(first.left() - px(8), layout.bands["layers"].top(), 0, px(24))
    heading.setRight(layout.boxes["block"].right() - px(2))
    title = f"Layer {numbers.layer}"
    words = heading.adjusted(px(8), px(2), 0, 0)
    write_in(painter, words, title, "ink", 12, 0, True)
    best = numbers.layer_guesses[numbers.layer].label
    _note(painter, heading, title, f"of 0 to {count - 1}. Best guess after it: “{best}”")
    scale = colour_scale(signed=False)
    levels = scale.levels(numbers.layer_chances, 1).tolist()
    for layer, (cell, level) in enumerate(zip(places.layers, levels, strict=True)):
        box = cell.adjusted(0, 0, -1 if count > 12 else -px(4), -1)
        paint_box(painter, box, scale.fills[level], "line", radius=px(3))
        guess = f": {numbers.layer_guesses[layer].label}" if box.width() > px(64) else ""
        write_in(painter, box, f"{layer}{guess}", scale.inks[level], 12 if guess else 10)
    chosen = places.layers[numbers.layer].adjusted(-2, -2, 1 if count > 12 else 2 - px(4), 1)
    rounded(painter, chosen, "", "ink", 2, 4)


def _paint_stream(
    painter: QPainter, shown: ModelMap, numbers: ModelNumbers, layout: ModelLayout
) -> None:
    """Each thread is one number of the last token's row. It changes colour where a part adds."""
    stream = layout.boxes["stream"]
    edges = (stream.top(), *layout.sums, layout.boxes["block"].bottom())
    for stage, values in enumerate(numbers.stream):
        box = QRectF(stream.left(), edges[stage], stream.width(), edges[stage + 1] - edges[stage])
        _paint_numbers(painter, box, values[None, :NUMBERS_SHOWN], _limit(values))
    is_lit = shown.lit == "stream"
    inside = QRectF(stream.topLeft(), QPointF(stream.right(), edges[-1]))
    rounded(painter, inside, "", "accent" if is_lit else "outline", 3 if is_lit else 1, 0)
    for added_at in layout.sums:
        beside = QRectF(layout.boxes["attention"].left() + px(30), added_at - px(10), 0, px(16))
        beside.setRight(layout.boxes["block"].right())
        ink = "accent" if is_lit else "muted"
        write_in(painter, beside, "adds to the residual stream", ink, 11, 0)
    band, x = layout.bands["to_scores"], stream.center().x()
    arrow(painter, (x, band.top()), (x, band.bottom()))
    if later := len(numbers.layer_guesses) - 1 - numbers.layer:
        words = f"then {later} more layer{'s' * (later > 1)}"
        band = band.adjusted(x + px(10) - band.left(), 0, 0, 0)
        write_in(painter, band, words, "muted", 11, 0)


def _paint_heads(
    painter: QPainter, shown: ModelMap, numbers: ModelNumbers, box: QRectF, places: Places
) -> None:
    paint_holder(painter, shown, "attention", box, "Attention")
    key = int(numbers.looks.argmax())
    words = f"head {numbers.head} looks most at “{numbers.labels[key]}”"
    if numbers.head in numbers.off:
        words = f"head {numbers.head} is switched off"
    _note(painter, box, "Attention", words)
    for head, cell in enumerate(places.heads):
        inset = min(px(3), cell.width() / 10)
        square = cell.adjusted(inset, inset, -inset, -inset)
        paint_thumbnail(painter, square, numbers.maps[head], is_off=head in numbers.off)
        is_chosen = head == numbers.head
        name = f"head {head}" if cell.width() > px(46) else str(head)
        under = QRectF(cell.left(), cell.bottom(), cell.width(), px(15))
        if is_chosen or cell.width() >= px(12):
            write_in(painter, under, name, "ink" if is_chosen else "muted", 11)
    rounded(painter, places.heads[numbers.head], "", "ink", 2, 3)


def _paint_prediction(
    painter: QPainter, shown: ModelMap, numbers: ModelNumbers, layout: ModelLayout, places: Places
) -> None:
    scores, chances, norm = layout.boxes["scores"], layout.boxes["probabilities"], layout.norms[2]
    x = layout.boxes["stream"].center().x()
    arrow(painter, (x, norm.bottom()), (x, scores.top()))
    paint_holder(painter, shown, "scores", scores, "Scores")
    for number, words in enumerate(("one for each of", f"{numbers.vocabulary:,} tokens")):
        under = QRectF(scores.left() + px(8), scores.top() + px(23 + 16 * number), 0, px(16))
        under.setRight(scores.right() - px(2))
        write_in(painter, under, words, "muted", 11, 0)
    arrow(painter, (scores.right(), scores.center().y()), (chances.left(), scores.center().y()))
    paint_holder(painter, shown, "probabilities", chances, "The next token")
    widest = max(text_width(each.label, 12, True) for each in numbers.guesses)
    names = min(widest + px(10), chances.width() / 3)
    for guess, line in zip(numbers.guesses, places.guesses, strict=True):
        is_target = guess.token == numbers.target
        name = QRectF(line.left(), line.top(), names - px(6), line.height())
        write_in(painter, name, guess.label, "ink", 12, 1, is_target)
        track = line.adjusted(names, line.height() / 6, -px(44), -line.height() / 6).toRect()
        fill = tone_colour("accent", 1 if is_target else 0.45)
        paint_bar(painter.fillRect, track, guess.chance, (0, 1), fill, tone_colour("line", 0.55))
        write_in(painter, line, format_number(guess.chance), "ink", 12, 1, is_target)


def _note(painter: QPainter, box: QRectF, title: str, words: str) -> None:
    """Quiet words after a box's title."""
    left = box.left() + px(15) + text_width(title, 12, True)
    line = QRectF(left, box.top() + px(3), box.right() - px(6) - left, px(20))
    write_in(painter, line, words, "muted", 12, 0)


def _paint_numbers(painter: QPainter, box: QRectF, values: Array, limit: float) -> None:
    scale = colour_scale(signed=True)
    paint_cells(painter, box.toRect(), scale.pixels, scale.levels(values, limit))


def _limit(values: Array) -> float:
    """Real models have a few huge entries, which would leave all the others pale."""
    sizes = np.sort(np.abs(values), axis=None)  # `quantile` would first import NumPy's masks.
    return (float(sizes[round(0.97 * (len(sizes) - 1))]) if values.size else 0) or 1.0
