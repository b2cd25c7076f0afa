import numpy as np
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QLabel

from alg_desktop.scenes.flow import Link
from alg_desktop.scenes.flow_places import Place
from alg_desktop.ui.plots.slider import Slider
from alg_desktop.ui.plots.token_lines import TokenLines
from alg_desktop.ui.screens.lab.train.options import CardGrid, Option
from alg_desktop.ui.screens.workbench.wiring import Spacing, Wiring
from alg_desktop.ui.shell.style import apply_style
from tests.ui.figures.using import settle


def opened(qtbot, widget):
    apply_style()
    qtbot.addWidget(widget)
    widget.show()
    settle()
    return widget


def test_a_sliders_name_gives_back_its_room_when_the_text_shrinks(qtbot):
    slider = opened(qtbot, Slider("Rate", 1, range(3)))
    widths = []
    for scale in (1, 2, 1):
        apply_style(scale=scale)
        widths.append(slider.findChild(QLabel).minimumWidth())
    assert widths[0] == widths[2] < widths[1]


def test_token_lines_paint_with_no_height_left_under_their_caption(qtbot):
    lines = opened(qtbot, TokenLines("Lines", height=0))
    lines.set_weights(np.eye(3))
    lines.resize(200, lines.caption.height + 5)
    assert not lines.grab().isNull()
    assert lines.data_area.height() == 0


def test_choosing_a_card_does_not_move_its_words(qtbot):
    cards = {name: Option(name, "About it.") for name in "ab"}
    options, corners = opened(qtbot, CardGrid("Choice", cards)), set()
    for name in "aba":
        options.choose(name)
        settle()
        corners |= {card.radio.mapTo(card, QPoint()).toTuple() for card in cards.values()}
    assert len(corners) == 1


def test_arrows_follow_widgets_that_move_within_a_wiring_of_the_same_size(qtbot):
    def on_screen():
        settle()
        return wiring.screen().grabWindow(wiring.winId()).toImage()

    wiring, boxes = Wiring(Spacing(20, 60, 20)), {name: QLabel(name) for name in "abc"}
    places = {"a": Place(0), "b": Place(0, 1), "c": Place(1, lanes=2)}
    wiring.show_flow(boxes, places, [Link("a", "c", "+"), Link("a", "b")])
    wiring.setFixedSize(300, 300)
    with qtbot.waitExposed(wiring):
        opened(qtbot, wiring)
    before = on_screen()
    boxes["a"].setMinimumHeight(220)
    patched = on_screen()
    wiring.update()
    assert before != patched == on_screen()
