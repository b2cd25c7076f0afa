import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QImage, QPainter

from alg_desktop.ui.screens.map.lettering import sized, width_of, wrapped, write
from alg_desktop.ui.theme import tone_colour


def test_a_title_breaks_between_words_and_is_cut_only_on_its_last_line(qapp):
    font = sized("strong", 13)
    width = width_of("one two three", font)
    assert wrapped("one  two\nthree", font, width) == ("one two three",)
    assert wrapped("one two three four", font, width) == ("one two three", "four")
    first, last = wrapped("one two three " * 3, font, width)
    assert first == "one two three" and last.startswith("one two") and last.endswith("…")
    long, rest = wrapped("x" * 60 + " end", font, width)
    assert long.endswith("…") and width_of(long, font) <= width and rest == "end"
    assert wrapped(" ", font, width) == ()


@pytest.mark.parametrize("text", ["Softmax", "", "naïve → θ²", "注意 heads", "שלום 12 abc"])
def test_kept_glyphs_paint_just_as_plain_text_does(qapp, text):
    font, pictures = sized("strong", 13), []
    for plainly in (True, False):
        pictures.append(QImage(200, 40, QImage.Format.Format_RGB32))
        pictures[-1].fill(Qt.GlobalColor.white)
        with QPainter(pictures[-1]) as painter:
            if plainly:
                painter.setFont(font)
                painter.setPen(tone_colour("ink"))
                painter.drawText(QPointF(8, 24), text)
            else:
                write(painter, 8, 24, text, font, "ink")
    assert pictures[0] == pictures[1]
