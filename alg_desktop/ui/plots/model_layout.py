"""Where each part of the model's picture goes. The text enters at the top and flows down."""

from dataclasses import dataclass

from PySide6.QtCore import QRectF

from alg_desktop.figures.model_map import IN_ATTENTION
from alg_desktop.ui.theme import px

# For each band, from the top: its least height at 100% text, and its share of any spare height.
_SCHEMATIC = {
    "tokens": (30, 1), "to_embedding": (12, 1), "embedding": (30, 1), "to_block": (14, 1),
    "layers": (26, 0), "attention": (84, 2), "first_sum": (28, 1), "feed-forward": (30, 1),
    "second_sum": (32, 1), "to_scores": (18, 1), "scores": (30, 1), "to_training": (18, 1),
    "training": (30, 1),
}  # fmt: skip
_REAL = {
    "arcs": (22, 2), "tokens": (26, 0), "to_embedding": (3, 0), "embedding": (32, 2),
    "to_block": (26, 3), "layers": (62, 0), "attention": (88, 5), "first_sum": (26, 1),
    "feed-forward": (44, 1), "second_sum": (28, 1), "to_scores": (14, 1), "scores": (108, 3),
}  # fmt: skip
_MOST_GROWTH = 9  # pixels for each share
_WIDEST_SCHEMATIC = 560


def least_height(is_real: bool) -> int:
    return sum(height for height, _ in (_REAL if is_real else _SCHEMATIC).values()) + 16


@dataclass(frozen=True)
class ModelLayout:
    bands: dict[str, QRectF]  # each the whole width
    boxes: dict[str, QRectF]  # by part; a part comes after any that it lies inside
    norms: tuple[QRectF, ...]  # before attention, the feed-forward layer and the scores
    sums: tuple[float, float]  # how far down each change is added to the stream


def lay_out_model(room: QRectF, is_real: bool) -> ModelLayout:
    bands = _bands(room.adjusted(px(6), px(6), -px(6), -px(4)), is_real)
    whole, gap = bands["tokens"], px(12)
    is_narrow = whole.width() < px(440)
    stream_width = px((32 if is_narrow else 64) if is_real else 24)
    left = whole.left() + px(10)
    stream = QRectF(left, 0, stream_width, 0)
    stream.setTop(bands["to_block"].bottom() if is_real else bands["embedding"].bottom())
    stream.setBottom(bands["scores"].top() + (px(16) if is_real else 0))
    block = bands["layers"].united(bands["second_sum"])
    norm_left, norm_width = stream.right() + gap, px(46)
    inner_left, inner_right = norm_left + norm_width + gap, whole.right() - px(10)
    attention, feed_forward = (
        _between(bands[name], inner_left, inner_right) for name in ("attention", "feed-forward")
    )
    norms = [
        QRectF(norm_left, each.top(), norm_width, px(30)) for each in (attention, feed_forward)
    ]
    boxes = {"tokens": whole, "embedding": bands["embedding"], "block": block, "stream": stream}
    boxes |= {"norm": norms[0], "attention": attention, "feed-forward": feed_forward}
    last = bands["scores"]
    if is_real:
        width = max(stream.right() - whole.left() + px(10), px(74 if is_narrow else 128))
        norms.append(QRectF(whole.left(), last.top(), width, px(26)))
        boxes["scores"] = QRectF(whole.left(), last.top() + px(38), width, last.height() - px(38))
        boxes["probabilities"] = _between(last, whole.left() + width + 2 * gap, whole.right())
    else:
        boxes = {"model": whole.united(last).adjusted(-px(5), -px(5), px(5), px(5)), **boxes}
        boxes["embedding"], boxes["positions"] = _split(bands["embedding"], (3, 2), px(22))
        norm, *rest = _split(last, (5, 6, 10, 9), gap)
        norms.append(norm)
        boxes |= dict(zip(("scores", "probabilities", "sampling"), rest, strict=True))
        training = _between(bands["training"], rest[0].left(), last.right())
        steps = reversed(_split(training, (7, 9, 7), gap))
        boxes |= dict(zip(("loss", "backward", "update"), steps, strict=True))
        boxes |= _inside_attention(attention)
    sums = bands["first_sum"].center().y(), bands["second_sum"].center().y()
    return ModelLayout(bands, boxes, tuple(norms), sums)


def _bands(room: QRectF, is_real: bool) -> dict[str, QRectF]:
    heights = _REAL if is_real else _SCHEMATIC
    spare = room.height() - sum(px(height) for height, _ in heights.values())
    growth = min(max(spare, 0) / sum(share for _, share in heights.values()), px(_MOST_GROWTH))
    width = room.width() if is_real else min(room.width(), px(_WIDEST_SCHEMATIC))
    left, top, bands = round(room.center().x() - width / 2), room.top(), {}
    for name, (height, share) in heights.items():
        bands[name] = QRectF(left, top, width, px(height) + int(share * growth))
        top = bands[name].bottom()
    return bands


def _inside_attention(attention: QRectF) -> dict[str, QRectF]:
    inside, gap = attention.adjusted(px(6), px(25), -px(6), -px(6)), px(4)
    height = (inside.height() - gap) / 2
    boxes = []
    for row, shares in enumerate([(1, 1, 1), (5, 3, 6)]):
        band = QRectF(inside.left(), inside.top() + row * (height + gap), inside.width(), height)
        boxes += _split(band, shares, gap)
    return dict(zip(IN_ATTENTION, boxes, strict=True))


def _between(band: QRectF, left: float, right: float) -> QRectF:
    return QRectF(left, band.top(), right - left, band.height())


def _split(band: QRectF, shares: tuple[int, ...], gap: float) -> list[QRectF]:
    unit, left, boxes = (band.width() - gap * (len(shares) - 1)) / sum(shares), band.left(), []
    for share in shares:
        boxes.append(_between(band, left, left + share * unit))
        left += share * unit + gap
    return boxes
