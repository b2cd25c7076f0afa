"""The page after a lesson's last step: what to keep, and how the concept stands."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from PySide6.QtWidgets import QWidget

from alg_desktop.course.model import Concept, Equation
from alg_desktop.course.reference import recap_markdown, teach_card_markdown
from alg_desktop.course.sources.receipts import CheckedReceipt
from alg_desktop.course.text.tokens import prepared
from alg_desktop.progress.clock import date_in_words
from alg_desktop.tutor import ConceptState
from alg_desktop.ui.context import Context
from alg_desktop.ui.screens.lesson.receipts import Receipts
from alg_desktop.ui.widgets.basics import Disclosure, Notice, card, label
from alg_desktop.ui.widgets.layouts import STRETCH, add, column, refill
from alg_desktop.ui.widgets.prose import prose
from alg_desktop.ui.widgets.rich_text import RichText

_RECAP_LENGTH = 24


class WrapUp(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._ready: tuple[str, str] | None = None  # the concept and goal of a page not yet shown
        self._body = column(spacing=12)
        self.receipts = Receipts()
        self.setLayout(column(self._body, self.receipts, STRETCH, spacing=14))

    def show_concept(self, concept: Concept, receipts: Sequence[CheckedReceipt]) -> None:
        self._build(concept)
        self._ready = None  # Next time, what the learner has unfolded is folded again.
        self.show_standing()
        self.receipts.show_receipts(receipts)

    def _build(self, concept: Concept) -> None:
        goal = self._context.tutor.goal
        if self._ready == (concept.id, goal):
            return
        self._ready = concept.id, goal
        refill(self._body, label("What to keep", "title"), prose(concept.summary, "reading"))
        if concept.equations:
            advice = "Write each key equation from memory, then open it to compare."
            add(self._body, label(advice, tone="muted"), *map(self._equation, concept.equations))
        if concept.teach:
            add(self._body, card(self._folded("Teach-it card", teach_card_markdown(concept.teach))))
        self._standing, self._concept_id = Notice(), concept.id
        add(self._body, self._standing)
        if concept.id == goal:
            self._add_recap()

    def show_standing(self) -> None:
        """Call it again on coming back, since practice may have changed it."""
        tutor, concept_id = self._context.tutor, self._concept_id
        state, is_goal = tutor.state(concept_id), concept_id == tutor.goal
        if state is ConceptState.MASTERED:
            text = "You have mastered this, your goal." if is_goal else "You have mastered this."
            if concept_id in tutor.due():
                text += " It is due for review."
            elif (due := tutor.record(concept_id).due_at) is not None:
                day = date_in_words(datetime.fromtimestamp(due))
                text += f" It comes back for review on {day}."
        elif state is ConceptState.KNOWN:
            text = "This is marked as known. To master it, solve one fresh problem."
        else:
            aim = "master it and reach your goal" if is_goal else "master it"
            text = f"This now shows as read on your map. To {aim}, solve one fresh problem."
        if following := tutor.next_concept(concept_id):
            text += f"\nThe next lesson is “{tutor.course.concepts_by_id[following].title}”."
        self._standing.show_message(text, "good" if state is ConceptState.MASTERED else "accent")

    def prepare(self, concept: Concept) -> Iterator[object]:
        yield from prepared(concept.summary, curl_quotes=True)
        if concept.id == self._context.tutor.goal:
            yield from prepared(self._recap_markdown())
        self._build(concept)

    def _folded(self, title: str, markdown: str) -> Disclosure:
        text = RichText(role="quote", name=title, roles=self._context.colours_roles)
        folded = Disclosure(title, text)
        folded.toggled.connect(lambda: text.set_markdown(markdown))
        return folded

    def _equation(self, equation: Equation) -> QWidget:
        markdown = f"$$\n{equation.tex}\n$$\n\n**Read it aloud:** {equation.aloud}"
        return card(self._folded(f"Key equation: {equation.name}", markdown))

    def _recap_markdown(self) -> str:
        route = self._context.tutor.full_route()[-_RECAP_LENGTH:]
        return recap_markdown(self._context.course, route)

    def _add_recap(self) -> None:
        roles = self._context.colours_roles
        recap = RichText(self._recap_markdown(), "quote", name="Recap", roles=roles)
        add(self._body, 6, label("The way here", "heading"), recap)
