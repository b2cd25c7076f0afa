"""Numbers of one length in fixed places, with their points lined up.

Qt lays out each text that it has not seen, and an edit makes dozens. Here only the glyphs change.
"""

from collections.abc import Iterable, Sequence
from functools import cache

from PySide6.QtCore import QPointF
from PySide6.QtGui import QFont, QGlyphRun, QPainter

from alg_desktop.numbers.formatting import MINUS
from alg_desktop.ui.plots.lettering import Lettering
from alg_desktop.ui.widgets.painting import glyph_runs

_CHARACTERS = "0.123456789 -"


@cache
def _sample(letters: Lettering) -> QGlyphRun:
    font = QFont(letters.font)
    font.setFeature(QFont.Tag("tnum"), 1)  # All the digits are equally wide.
    font.setKerning(False)
    runs, _ = glyph_runs(_CHARACTERS.replace("-", MINUS), font)
    return runs[0]


def characters_in(letters: Lettering, width: int) -> int:
    """The length of the longest number that fits, if it has a point."""
    zero, point, one = (each.x() for each in _sample(letters).positions()[:3])
    return int((width - (one - point)) / (point - zero)) + 1


class Digits:
    """Each of the `places` is the top of a number, at its middle or at another `anchor`."""

    def __init__(
        self,
        letters: Lettering,
        places: Sequence[tuple[float, float]],
        decimals: int,
        length: int,
        anchor: float = 0.5,
    ) -> None:
        sample = _sample(letters)
        self._spec, self._blank = f"z{length}.{decimals}f", " " * length
        self.write = (f"{{:{self._spec}}}" * len(places)).format  # a number for every place
        self._length = length * len(places)
        self._glyph = dict(zip(_CHARACTERS, sample.glyphIndexes(), strict=True)).__getitem__
        zero, point, one = sample.positions()[:3]
        digit = point.x() - zero.x()
        saved = digit - (one.x() - point.x()) if decimals else 0  # by the point, which is narrow
        starts = [slot * digit - saved * (slot >= length - decimals) for slot in range(length)]
        shift = anchor * (length * digit - saved)
        self._run = QGlyphRun(sample)
        self._run.setPositions(
            [QPointF(round(x - shift) + at, y + zero.y()) for x, y in places for at in starts]
        )

    def write_some(self, values: Iterable[float], shown: Iterable[bool]) -> str:
        pairs = zip(values, shown, strict=True)
        return "".join([format(value, self._spec) if on else self._blank for value, on in pairs])

    def paint(self, painter: QPainter, corner: QPointF, written: str) -> bool:
        """Returns False, and paints nothing, if any number is too long or is not finite."""
        if len(written) != self._length or "n" in written:  # as in inf and nan
            return False
        self._run.setGlyphIndexes(list(map(self._glyph, written)))
        painter.drawGlyphRun(corner, self._run)
        return True
