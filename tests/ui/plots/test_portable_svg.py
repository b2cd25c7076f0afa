import base64
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from alg_desktop.ui import theme
from alg_desktop.ui.plots.bars import Bars
from alg_desktop.ui.plots.curve import Curve, Series
from alg_desktop.ui.plots.heatmap import Heatmap
from alg_desktop.ui.plots.saving import MARGIN, save_picture
from alg_desktop.ui.widgets.basics import label


def ink(image):
    grey = image.convertToFormat(QImage.Format.Format_Grayscale8)
    pixels = np.frombuffer(grey.constBits(), np.uint8).reshape(grey.height(), -1)
    return np.abs(pixels[:, : grey.width()].astype(int) - int(pixels[0, 0])) > 60


@pytest.mark.parametrize("words", ["Weights 0.92 <é> & after", "a \x01 control character"])
def test_an_svg_shows_its_text_in_a_viewer_with_no_fonts(words, qtbot, tmp_path):
    theme.load_fonts()
    shown = label(words, "heading", wrap=False)
    qtbot.addWidget(shown)
    shown.adjustSize()
    save_picture(tmp_path / "a.svg", shown)
    save_picture(tmp_path / "a.png", shown)
    root = ElementTree.parse(tmp_path / "a.svg").getroot()
    assert words.split()[-1] in "".join(root.itertext())
    for text in root.iterfind(".//{*}text"):
        text.text = ""
    wanted = QImage(str(tmp_path / "a.png"))
    drawn = QImage(wanted.size(), QImage.Format.Format_RGB32)
    with QPainter(drawn) as painter:
        QSvgRenderer(ElementTree.tostring(root)).render(painter)
    assert ink(drawn).sum() == pytest.approx(ink(wanted).sum(), rel=0.3)
    places = [np.argwhere(ink(image)).mean(axis=0) for image in (drawn, wanted)]
    assert places[0] == pytest.approx(places[1], rel=0.05)


def zoomed_svg(plot, cell, qtbot, tmp_path):
    """The file, the groups that are clipped in it, and the corners of what clips them."""
    qtbot.addWidget(plot)
    plot.resize(520, 420)
    plot.show()
    qtbot.waitExposed(plot)
    plot.set_selected(cell)
    plot.zoom(90)
    save_picture(tmp_path / "a.svg", plot)
    root = ElementTree.parse(tmp_path / "a.svg").getroot()
    frame = root.find(".//{*}clipPath")
    return root.findall(f".//*[@clip-path='url(#{frame.get('id')})']"), corners(frame[0])


def corners(path):
    points = np.array(re.findall(r"([-.\d]+),([-.\d]+)", path.get("d")), float) - MARGIN
    return points.min(axis=0), points.max(axis=0)


@pytest.mark.slow
def test_zoomed_cells_are_sharp_and_stay_off_their_labels(qtbot, tmp_path):
    plot = Heatmap("Scores")
    plot.set_values(np.random.default_rng(0).normal(size=(1024, 1024)))
    (group,), (first, last) = zoomed_svg(plot, (700, 20), qtbot, tmp_path)
    assert [*first, *last] == pytest.approx(plot.data_area.toRectF().getCoords(), abs=1)
    data = group[0].get("{http://www.w3.org/1999/xlink}href").partition(",")[2]
    image = QImage.fromData(base64.b64decode(data))
    assert image.width() > 30 * float(group[0].get("width"))
    assert image.pixel(0, 0) == image.pixel(29, 29) != image.pixel(45, 0)


def test_zoomed_bars_are_in_pixels_so_that_no_viewer_stretches_their_edges(qtbot, tmp_path):
    plot = Bars()
    plot.set_values(np.full(1024, 0.4))
    (group,), (first, last) = zoomed_svg(plot, (600, 0), qtbot, tmp_path)
    assert "transform" not in group.attrib | group[600].attrib
    (left, top), (right, bottom) = corners(group[600])
    assert (left + right, bottom) == pytest.approx((first[0] + last[0], last[1]), abs=3)
    assert first[1] < top < bottom - 200


def test_a_curve_and_its_last_dot_are_shapes(qtbot, tmp_path):
    plot = Curve("Loss")
    qtbot.addWidget(plot)
    plot.set_series(Series("training", [4.0, 3.0, 1.0]))
    plot.show()
    qtbot.waitExposed(plot)
    save_picture(tmp_path / "a.svg", plot)
    dot, _line = ElementTree.parse(tmp_path / "a.svg").findall(".//*[@clip-path]")
    first, last = corners(dot.find("{*}path"))
    assert last - first == pytest.approx([8, 8], abs=0.5)
