"""The map from afar: a dot for each concept, and full-size names for as many as have room."""

from collections.abc import Iterator, Mapping
from functools import partial

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QFont, QFontMetricsF, QPainter

from alg_desktop.course.model import Course
from alg_desktop.tutor.standing import Standing
from alg_desktop.ui.screens.map.lettering import sized, width_of, wrapped, write
from alg_desktop.ui.theme import px, tone_colour
from alg_desktop.ui.widgets.painting import paint_disc

_MOST_NAMED = 120
_PATCH = (150, 40)  # its width and height
_WIDTHS = (150, 96, 66)  # A name wraps to the first of these that finds room.


def paint_landmarks(
    painter: QPainter,
    course: Course,
    dots: Mapping[str, QPointF],
    room: QRectF,
    standing: Standing,
    selected: str,
) -> dict[str, QRectF]:
    """The selection, the flags and the route are named first. Returns where each name is."""
    is_crowded = len(dots) > _MOST_NAMED
    radius = px(2 if is_crowded else 4)
    spots = {e: QRectF(at.x() - px(4), at.y() - px(4), px(8), px(8)) for e, at in dots.items()}
    chief = [each for each in dots if each == selected or standing.flag(each)]
    others = sorted((e for e in dots if e not in chief), key=lambda e: e not in standing.route)
    names: dict[str, QRectF] = {}
    tones = {}
    taken = [] if is_crowded else list(spots.values())
    for each in (*reversed(others), *chief):
        tone = "accent" if each in standing.route else "outline"
        tones[each] = "ink" if each == selected else tone
        paint_disc(painter, dots[each], radius, tones[each])
    if is_crowded:  # One name in each patch of the view says what lies there.
        patches: dict[tuple[float, float], str] = {}
        for each in others:
            patches.setdefault(
                (dots[each].x() // px(_PATCH[0]), dots[each].y() // px(_PATCH[1])), each
            )
        others = list(patches.values())
    for each in (*chief, *others):
        if each not in chief and any(map(spots[each].intersects, names.values())):
            continue
        font = sized("strong" if each in chief else "small", px(11))
        metrics, title = QFontMetricsF(font), course.concepts_by_id[each].title
        title = f"{flag}: {title}" if (flag := standing.flag(each)) else title
        tries = partial(_places, title, font, spots[each], room)
        free = next((t for t in tries() if not any(map(t[0].intersects, taken))), None)
        if free is None and each in chief:  # It may cover a dot, but never a name.
            free = next((t for t in tries() if not any(map(t[0].intersects, names.values()))), None)
        if free is None:
            continue
        box, lines = free
        names[each] = box
        taken.append(box)
        if is_crowded:  # It stands out from the dots that have no name.
            paint_disc(painter, dots[each], px(4), tones[each])
            taken.append(spots[each])
        painter.fillRect(box, tone_colour("paper"))
        tone = "ink" if each in chief or each in standing.route else "muted"
        for number, line in enumerate(lines):
            left = box.center().x() - width_of(line, font) / 2
            baseline = box.y() + metrics.ascent() + number * metrics.height()
            write(painter, left, baseline, line, font, tone)
    return names


def _places(
    title: str, font: QFont, spot: QRectF, room: QRectF
) -> Iterator[tuple[QRectF, tuple[str, ...]]]:
    """Under the dot, to its right and to its left. Never above, where it would be another's."""
    for most in _WIDTHS:
        lines = wrapped(title, font, px(most), 3)
        if most != _WIDTHS[0] and any(line.endswith("…") for line in lines):
            continue
        width = max((width_of(line, font) for line in lines), default=0) + px(6)
        height, middle = QFontMetricsF(font).height() * len(lines), spot.center()
        under, beside = (middle.x() - width / 2, spot.bottom() + 1), middle.y() - height / 2
        for corner in (under, (spot.right() + 1, beside), (spot.left() - 1 - width, beside)):
            if room.contains(box := QRectF(*corner, width, height)):
                yield box, lines
