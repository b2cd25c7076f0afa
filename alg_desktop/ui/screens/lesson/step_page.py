"""One step in the reading column: its text, symbols, analogy and receipts."""

from collections.abc import Iterator, Sequence

from PySide6.QtWidgets import QComboBox, QWidget

from alg_desktop.course.examples import step_passages, step_scene
from alg_desktop.course.model import Concept, Step
from alg_desktop.course.reference import symbol_table
from alg_desktop.course.sources.display.receipt_text import passage_markdown, stand_in
from alg_desktop.course.sources.receipts import CheckedReceipt
from alg_desktop.course.text.markup import around_listings
from alg_desktop.course.text.quotes import with_curly_quotes
from alg_desktop.course.text.symbols import step_symbols
from alg_desktop.course.text.tokens import prepared
from alg_desktop.ui.context import Context
from alg_desktop.ui.screens.lesson.passage import Passage
from alg_desktop.ui.screens.lesson.receipts import Receipts
from alg_desktop.ui.screens.lesson.step_questions import StepQuestions
from alg_desktop.ui.widgets.basics import Disclosure, button, card, label, named
from alg_desktop.ui.widgets.layouts import STRETCH, column, holding, row
from alg_desktop.ui.widgets.rich_text import RichText


class StepPage(QWidget):
    _concept: Concept
    _step: Step

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        roles = context.colours_roles
        edits: dict[str, str] = {}
        self._title = label("", "title")
        self._opening = Passage(context, "Step text", edits)
        self.questions = StepQuestions(context, edits)
        self.questions.changed.connect(self._hold_back)
        self._workbench = button(
            "Open this example in the workbench", self._open_scene, "plain", "grid"
        )
        self._symbol_table = RichText(role="small", name="Symbols", roles=roles, fills_column=True)
        is_open = bool(context.store.setting("symbols-open", True))
        self._symbols = Disclosure("Symbols in this step", self._symbol_table, is_open)
        self._symbols.toggled.connect(lambda on: context.store.set_setting("symbols-open", on))
        self._theme = named(QComboBox(), "Theme of the analogy")
        self._theme.activated.connect(self._choose_theme)
        self._analogy_text = RichText(role="quote", name="Analogy", roles=roles, fills_column=True)
        caution = label("Analogy: an illustration, not a sourced claim", "eyebrow", "muted")
        self._analogy = card(row((caution, 1), self._theme), self._analogy_text, spacing=4)
        self.receipts = Receipts()
        self._sources = holding(column(self.receipts))
        parts = self._title, self._opening, self.questions, self._workbench, self._analogy
        self.setLayout(column(*parts, self._symbols, self._sources, STRETCH, spacing=14))

    def show_step(
        self, concept: Concept, step: Step, title: str, receipts: Sequence[CheckedReceipt]
    ) -> None:
        self._concept, self._step = concept, step
        self._title.setText(with_curly_quotes(title))
        self._opening.set_markdown(step_passages(concept, step)[0])
        self._opening.setVisible(bool(self._opening.markdown))
        self.questions.show_step(concept, step)
        self._symbol_table.set_markdown(self._symbols_markdown(concept, step))
        self._show_analogy(step)
        self.receipts.show_receipts(receipts, (concept, step))
        self._hold_back()

    def _hold_back(self) -> None:
        """An analogy, a quoted passage or the workbench would answer an open question."""
        step, is_told = self._step, self.questions.open_card is None
        self._workbench.setVisible(is_told and bool(step.scene))
        self._analogy.setVisible(is_told and bool(step.analogies))
        self._sources.setVisible(is_told)
        needs_symbols = is_told or "$" in self._opening.markdown
        self._symbols.setVisible(needs_symbols and bool(self._symbol_table.markdown))

    def prepare(
        self, concept: Concept, step: Step, receipts: Sequence[CheckedReceipt]
    ) -> Iterator[object]:
        """Parse and typeset a step ahead of its turn, a piece at a time."""
        for text in step_passages(concept, step):
            for each in around_listings(text):
                markdown = each if isinstance(each, str) else each.markdown
                yield from prepared(markdown, curl_quotes=True)
        yield from prepared(self._symbols_markdown(concept, step))
        if own := stand_in(receipts):
            yield from prepared(passage_markdown(own))

    def _symbols_markdown(self, concept: Concept, step: Step) -> str:
        symbols = step_symbols(self._context.course, concept, step)
        return symbol_table(symbols) if symbols else ""

    def _show_analogy(self, step: Step) -> None:
        self._theme.setVisible(len(step.analogies) > 1)
        if step.analogies:
            themes = list(step.analogies)
            preferred = self._context.store.setting("analogy-theme")
            theme = preferred if preferred in themes else themes[0]
            self._theme.clear()
            self._theme.addItems([each.replace("-", " ").capitalize() for each in themes])
            self._theme.setCurrentIndex(themes.index(theme))
            self._analogy_text.set_markdown(step.analogies[theme])

    def _choose_theme(self, index: int) -> None:
        theme, text = list(self._step.analogies.items())[index]
        self._context.store.set_setting("analogy-theme", theme)
        self._analogy_text.set_markdown(text)

    def _open_scene(self) -> None:
        if (scene := step_scene(self._concept, self._step)) is None:
            self._context.message.emit(
                "This example’s scene has a fault; see the course’s problems."
            )
        else:
            self._context.scene_requested.emit(scene)
