"""One numbered part of an exercise: its prompt, its answer, and what the marking says."""

from collections.abc import Sequence
from typing import TypeAlias

from PySide6.QtWidgets import QWidget

from alg_desktop.practice.marking import Mark, Verdict
from alg_desktop.practice.question import ChoicePart, FormulaPart, GoalPart, NumberPart, Part
from alg_desktop.ui.questions.feedback import VERDICTS
from alg_desktop.ui.questions.formula_field import FormulaField
from alg_desktop.ui.questions.goal_field import GoalField
from alg_desktop.ui.questions.number_fields import NumberGrid
from alg_desktop.ui.questions.selections import Choices, Ordering
from alg_desktop.ui.widgets.basics import Glyph, label, restyle
from alg_desktop.ui.widgets.layouts import STRETCH, column, refill, row
from alg_desktop.ui.widgets.rich_text import RichText

Answer: TypeAlias = NumberGrid | Choices | Ordering | FormulaField | GoalField


def answer_for(name: str, part: Part) -> Answer:
    if isinstance(part, NumberPart):
        return NumberGrid(name, part.shape, part.row_labels, part.column_labels, part.precision)
    if isinstance(part, ChoicePart):
        return Choices(name, part.options)
    if isinstance(part, FormulaPart):
        return FormulaField(name, part)
    if isinstance(part, GoalPart):
        return GoalField()
    return Ordering(name, part.items)


class PartView(QWidget):
    def __init__(self, name: str, prompt: str, answer: Answer) -> None:
        super().__init__()
        self._name, self.answer = name, answer
        self._caption = label(name, "eyebrow", "muted", wrap=False)
        self._glyph = Glyph("tick", size=14)
        self._glyph.hide()
        self._notes = column(margins=(0, 4, 0, 0))
        self.setLayout(
            column(
                row(self._caption, self._glyph, STRETCH, spacing=4),
                RichText(prompt, "reading", name=f"{name}: question"),
                2,
                answer,
                self._notes,
                spacing=4,
            )
        )

    def show_result(self, mark: Mark, notes: Sequence[QWidget | None]) -> None:
        icon_name, tone, words = VERDICTS.get(mark.verdict, ("tick", "muted", ""))
        words = {Verdict.WRONG: "not yet", Verdict.CARRIED: "right method"}.get(mark.verdict, words)
        self._caption.setText(f"{self._name} · {words}" if words else self._name)
        restyle(self._caption, tone=tone)
        self._glyph.set_icon(icon_name, tone)
        self._glyph.setVisible(bool(words))
        refill(self._notes, *(each for each in notes if each is not None))
