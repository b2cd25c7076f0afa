"""The likeliest next tokens, and how far each has moved since heads were switched off."""

from PySide6.QtWidgets import QWidget

from alg_desktop.lab.passes import Pass
from alg_desktop.numbers.phrases import first_few
from alg_desktop.ui.plots.bars import Bars
from alg_desktop.ui.widgets.basics import label
from alg_desktop.ui.widgets.layouts import column

_ROW_HEIGHT, _MOST_NAMED = 21, 6


class NextTokens(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.bars = Bars(tallest_row=_ROW_HEIGHT, look="ranking")
        self.bars.setAccessibleName("The next token's probabilities")
        self._note = label("", "small", "muted")
        title = label("The next token", "strong")
        self.setLayout(column(title, self.bars, self._note, spacing=4))

    def show_pass(self, shown: Pass) -> None:
        off, labels = sorted(shown.run.off), [shown.model.label(each) for each in shown.guesses]
        self.bars.setVisible(bool(labels))
        now, before = shown.run.next_probabilities, shown.chances_before
        if now is not None and before is not None:
            now, before = now[shown.guesses].astype(float), before[shown.guesses].astype(float)
            self.bars.set_preferred_height(_ROW_HEIGHT * len(labels) + 5)
            self.bars.set_values(now, labels, before if off else None, (0, max(*now, *before)))
            self.bars.describe()
        heads = first_few([f"({layer}, {head})" for layer, head in off], _MOST_NAMED)
        if not shown.guesses:
            note = "A BERT model predicts none. Switching a head off changes the later layers."
        elif off:
            note = "Each tick marks the probability with every head on."
        else:
            note = "Switch a head off to see these probabilities move."
        escapes = {"\\n": "a line break", "\\x": "a byte, part of a character"}
        for escape, meaning in escapes.items():
            if any(escape in each for each in labels):
                note += f" {escape} is {meaning}."
        self._note.setText(f"Off: {heads}. {note}" if off else note)
