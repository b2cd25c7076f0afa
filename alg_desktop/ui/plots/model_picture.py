"""The one picture of a whole model: a schematic with parts lit or marked, or a model at work."""

from collections.abc import Iterator

import numpy as np
from PySide6.QtCore import QPointF, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter

from alg_desktop.figures.model_map import PARTS, ModelMap, ModelNumbers
from alg_desktop.nn.ops import Array
from alg_desktop.numbers.labelled import Numbers
from alg_desktop.ui.plots.caption import Caption
from alg_desktop.ui.plots.model_at_work import NUMBERS_SHOWN, paint_at_work, place_numbers
from alg_desktop.ui.plots.model_layout import lay_out_model, least_height
from alg_desktop.ui.plots.model_schematic import paint_schematic
from alg_desktop.ui.plots.plot import Plot
from alg_desktop.ui.theme import px
from alg_desktop.ui.widgets.keys import ARROW_STEPS


class ModelPicture(Plot):
    """It reports what is picked, and its owner answers with `show_map`."""

    picked = Signal(str)  # a part's name
    layer_picked = Signal(int)
    head_picked = Signal(int)
    guess_picked = Signal(int)  # a token id

    def __init__(self) -> None:
        super().__init__(Caption(), least_height(is_real=False))
        self.setAccessibleName("The whole model")
        self.shown = ModelMap()
        self.part = ""

    def show_map(self, shown: ModelMap) -> None:
        self.shown, self.part = shown, shown.lit or self.part
        self.set_preferred_height(least_height(shown.numbers is not None))
        self.describe()
        self.rearrange()

    def box_of(self, part: str) -> QRect:
        self.ensure_arranged()
        return self._layout.boxes[part].toRect()

    def numbers(self) -> Numbers:
        shown = self.shown
        if shown.numbers is not None:
            return _as_table(shown.numbers)
        states = np.array([(name == shown.lit, name in shown.marked) for name in PARTS], float)
        return Numbers(
            states,
            [each.title for each in PARTS.values()],
            ("lit", "yours"),
            lambda row, column: "yes" if states[row, column] else "",
        )

    def describe(self) -> None:
        self.setAccessibleDescription(self.cursor_words())

    def cursor_words(self) -> str:
        shown, words = self.shown, []
        if self.part:
            words.append(f"{PARTS[self.part].title}. {PARTS[self.part].job}")
        if marked := [part.title for name, part in PARTS.items() if name in shown.marked]:
            words.append(f"Yours: {', '.join(marked)}.")
        if (numbers := shown.numbers) is not None:
            words.append(f"Layer {numbers.layer}, head {numbers.head}.")
        return " ".join(words)

    def minimumSizeHint(self) -> QSize:
        return QSize(px(290), super().minimumSizeHint().height() + self.caption.height)

    def arrange(self, room: QRect) -> QRect:
        self._layout = lay_out_model(QRectF(room), self.shown.numbers is not None)
        return room

    def paint_data(self, painter: QPainter, exposed: QRect) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if self.shown.numbers is None:
            paint_schematic(painter, self.shown, self._layout)
        else:
            paint_at_work(painter, self.shown, self._layout)

    def pressed_at(self, place: QPointF) -> None:
        if (numbers := self.shown.numbers) is not None:
            places = place_numbers(numbers, self._layout)
            for signal, boxes, values in (
                (self.layer_picked, places.layers, range(len(places.layers))),
                (self.head_picked, places.heads, range(len(places.heads))),
                (self.guess_picked, places.guesses, [each.token for each in numbers.guesses]),
            ):
                for box, value in zip(boxes, values, strict=True):
                    if box.contains(place):
                        signal.emit(value)
                        return
        boxes_by_part = [*self._layout.boxes.items(), *(("norm", b) for b in self._layout.norms)]
        if hits := [name for name, box in boxes_by_part if box.contains(place)]:
            self._pick(hits[-1])

    def twin_moved(self, row: int, column: int) -> None:
        if self.shown.numbers is None:
            self._pick(list(PARTS)[row])

    def key_pressed(self, event: QKeyEvent) -> bool:
        """Up and Down go through the parts. Left and Right choose within one."""
        numbers = self.shown.numbers
        pages = {Qt.Key.Key_PageUp.value: -1, Qt.Key.Key_PageDown.value: 1}
        if numbers is not None and event.key() in pages:
            self._move_layer(numbers, pages[event.key()])
            return True
        if event.key() not in ARROW_STEPS:
            return False
        down, across = ARROW_STEPS[event.key()]
        if numbers is None or down:
            self.ensure_arranged()
            names = [name for name in PARTS if name in self._layout.boxes]
            at = names.index(self.part) + down + across if self.part in names else 0
            self._pick(names[_within(at, len(names))])
        elif self.part == "attention":
            self.head_picked.emit(_within(numbers.head + across, len(numbers.maps)))
        elif self.part == "probabilities":
            tokens = [each.token for each in numbers.guesses]
            at = tokens.index(numbers.target) + across
            self.guess_picked.emit(tokens[_within(at, len(tokens))])
        else:
            self._move_layer(numbers, across)
        return True

    def _move_layer(self, numbers: ModelNumbers, by: int) -> None:
        self.layer_picked.emit(_within(numbers.layer + by, len(numbers.layer_guesses)))

    def _pick(self, part: str) -> None:
        self.part = part
        self.describe()
        self.picked.emit(part)
        self.changed.emit()


def _within(index: int, count: int) -> int:
    return min(max(index, 0), count - 1)


def _as_table(numbers: ModelNumbers) -> Numbers:
    """A row for each thing drawn. A vector gives its first numbers, as in the picture."""
    rows = list(_table_rows(numbers))
    values = np.full((len(rows), NUMBERS_SHOWN), np.nan)
    for line, (_, row) in zip(values, rows, strict=True):
        line[: len(row)] = row[:NUMBERS_SHOWN]
    return Numbers(values, [name for name, _ in rows])


def _table_rows(numbers: ModelNumbers) -> Iterator[tuple[str, Array | list[float]]]:
    for token, embedding in zip(numbers.labels, numbers.embeddings, strict=True):
        yield f"Embedding of {token}", embedding
    for stage, row in zip(("entering", "after attention", "leaving"), numbers.stream, strict=True):
        yield f"Layer {numbers.layer}, stream {stage}", row
    yield f"Layer {numbers.layer}, feed-forward units", numbers.hidden
    for token, weight in zip(numbers.labels, numbers.looks, strict=True):
        yield f"Head {numbers.head} on {token}", [weight]
    for layer, guess in enumerate(numbers.layer_guesses):
        yield f"After layer {layer}: {guess.label}", [guess.chance]
    for guess in numbers.guesses:
        yield f"Next token: {guess.label}", [guess.chance]
