"""Numbers drawn as glyphs in fixed places say what ordinary text would."""

import numpy as np
import pytest
from PySide6.QtCore import QPointF
from PySide6.QtGui import QFont, QTextLayout

from alg_desktop.ui.plots.bars import Bars
from alg_desktop.ui.plots.digits import Digits, characters_in
from alg_desktop.ui.plots.heatmap import Heatmap
from alg_desktop.ui.plots.lettering import lettering
from alg_desktop.ui.theme import tone_colour

pytestmark = pytest.mark.usefixtures("qapp")


class Page:
    """Stands in for a painter, and keeps the glyphs."""

    glyphs = places = None

    def drawGlyphRun(self, corner, run):
        self.glyphs, self.places = run.glyphIndexes(), [each.x() for each in run.positions()]


def glyphs_of(text):
    font = QFont(lettering(11).font)
    font.setFeature(QFont.Tag("tnum"), 1)
    layout = QTextLayout(text, font)
    layout.beginLayout()
    layout.createLine()
    layout.endLayout()
    return layout.glyphRuns()[0].glyphIndexes()


def test_each_place_gets_the_glyphs_of_its_own_number():
    digits, page = Digits(lettering(11), [(30, 0), (90, 0), (150, 0)], 2, 6), Page()
    assert digits.paint(page, QPointF(), digits.write(-12.34, 567.89, -0.001))
    assert page.glyphs == glyphs_of("−12.34567.89  0.00") != glyphs_of("−12.34567.98  0.00")
    assert np.diff(np.reshape(page.places, (3, 6)), axis=0) == pytest.approx(60)
    assert digits.paint(page, QPointF(), digits.write_some([1, 2, 3], [True, False, True]))
    assert page.glyphs == glyphs_of("  1.00        3.00")


@pytest.mark.parametrize("value", [1234.5, -100, 1e300, np.inf, -np.inf, np.nan])
def test_a_number_that_does_not_go_in_its_place_is_refused(value):
    digits, page = Digits(lettering(11), [(30, 0), (90, 0)], 2, 6), Page()
    assert not digits.paint(page, QPointF(), digits.write(1, value)) and page.glyphs is None


@pytest.mark.parametrize("side", [3, 20, 90])  # numbered, tiled, and a cell to a few pixels
@pytest.mark.parametrize("masked", [False, True])
def test_edits_leave_the_picture_that_their_result_would_have_alone(qtbot, side, masked):
    def opened():
        plots = Heatmap(), Bars()
        for plot in plots:
            qtbot.addWidget(plot)
            plot.resize(420, 420)
        return plots

    def pictures(heatmap, bars):
        heatmap.set_values(np.where(allowed, values, -np.inf))
        bars.set_values(values[1].copy(), reach=(-50, 50), allowed=allowed[1] if masked else None)
        return heatmap.grab().toImage(), bars.grab().toImage()

    values = np.random.default_rng(0).normal(size=(side, side))
    allowed, edited = np.tri(side, dtype=bool) | (not masked), opened()
    seen = pictures(*edited)
    for cell, value in ((1, 0), -12.5), ((0, 0), 3), ((1, 1), 40), ((1, 0), 0.25), ((1, 1), 0):
        values[cell], before = value, seen
        seen = pictures(*edited)
        assert seen == pictures(*opened()) and seen != before


@pytest.mark.parametrize("size", [10, 11, 13, 16])
def test_the_longest_number_that_is_allowed_fits_and_a_longer_does_not(size):
    def width_of(length):
        digits, page = Digits(lettering(size), [(0, 0)], 1, length, anchor=1), Page()
        assert digits.paint(page, QPointF(), digits.write(0))
        return -page.places[0]

    for room in range(30, 70):
        length = characters_in(lettering(size), room)
        assert width_of(length) <= room <= width_of(length + 1)


@pytest.mark.parametrize("middle, text", [(9e5, "900000.000"), (np.nan, "undefined")])
def test_bars_leave_room_for_a_long_number_between_short_ones(qtbot, middle, text):
    bars = Bars()
    qtbot.addWidget(bars)
    bars.resize(300, 200)
    bars.set_values(np.array([1, middle, 2e6]), list("abc"), reach=(0, 2e6))
    row, picture = bars.cell_rect(2), bars.grab().toImage()
    across = range(row.left(), row.right())
    filled = [x for x in across if picture.pixelColor(x, row.center().y()) == tone_colour("accent")]
    assert max(filled) < row.right() - lettering(11).width(text)
