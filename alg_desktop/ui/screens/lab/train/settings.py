"""The recipe's settings, for those who ask. An empty field takes the text's usual value."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QLineEdit, QWidget

from alg_desktop.errors import faults_prefixed
from alg_desktop.numbers.ranges import Limits, read_within
from alg_desktop.training.recipe import SIZES, Recipe
from alg_desktop.ui.widgets.basics import Segmented, label, named
from alg_desktop.ui.widgets.layouts import FlowLayout, column, holding
from alg_desktop.ui.widgets.reflow import Reflow

# Layers and heads stop where the maps of every head would no longer fit the window.
_FIELDS: dict[str, Limits] = {
    "steps": (1, 1_000_000),
    "layers": (1, 8),
    "heads": (1, 8),
    "width": (2, 1024),
    "context": (2, 1024),
    "batch": (1, 1024),
    "rate": (0, 1000),
    "dropout": (0, 1),
    "seed": (0, 1_000_000_000),
}


class RecipeFields(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._of_text: Mapping[str, Any] = {}
        self._size = Segmented("Size", {"standard": "Standard", "quick": "Quick"})
        self._size.changed.connect(self._show_usual)
        self._family = Segmented("Family", {"gpt2": "GPT-2", "llama": "Llama"})
        self._tokens = Segmented("Tokens", {"characters": "Characters", "bpe": "Byte pairs"})
        switches = FlowLayout(self._size, self._family, self._tokens, spacing=14)
        self._fields = {name: named(QLineEdit(maxLength=20), name.title()) for name in _FIELDS}
        cells = [
            holding(column(label(name.title(), "small", "muted"), field, spacing=2))
            for name, field in self._fields.items()
        ]
        self.setLayout(column(holding(switches), Reflow(*cells, narrowest=76, gap=8)))
        self._show_usual()

    def suit(self, of_text: Mapping[str, Any]) -> None:
        if of_text == self._of_text:
            return
        self._of_text = of_text
        self._family.set_current(self._usual().family)
        self._tokens.set_current(self._usual().tokens)
        self._show_usual()

    def keep_to_the_tasks(self, keep: bool) -> None:
        """The learner's functions build a GPT-2 with no dropout."""
        self._family.buttons["llama"].setEnabled(not keep)
        self._fields["dropout"].setEnabled(not keep)
        if keep:
            self._family.set_current("gpt2")
            self._fields["dropout"].clear()

    def set_size(self, size: str) -> None:
        self._size.set_current(size)
        self._show_usual()

    def recipe(self) -> Recipe:
        usual = self._usual()
        given: dict[str, Any] = {"family": self._family.current(), "tokens": self._tokens.current()}
        for name, field in self._fields.items():
            if field.text().strip():
                is_count = isinstance(getattr(usual, name), int)
                with faults_prefixed(f"{name.title()}:"):
                    value = read_within(field.text(), _FIELDS[name], is_count)
                given[name] = round(value) if is_count else value
        return replace(usual, **given)

    def _usual(self) -> Recipe:
        """A text's own settings overrule the size, but Quick still means a share of its steps."""
        size = SIZES[self._size.current()]
        recipe = replace(size, **self._of_text)
        if "steps" in self._of_text:
            return replace(recipe, steps=recipe.steps * size.steps // SIZES["standard"].steps)
        return recipe

    def _show_usual(self) -> None:
        usual = self._usual()
        for name, field in self._fields.items():
            field.setPlaceholderText(f"{getattr(usual, name):g}")
