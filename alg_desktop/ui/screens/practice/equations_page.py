"""Write it: type each key equation from memory, to be marked or else compared."""

from PySide6.QtWidgets import QLineEdit, QWidget

from alg_desktop.errors import InputError
from alg_desktop.practice.attempt import Attempt
from alg_desktop.practice.question import FormulaPart, Question
from alg_desktop.practice.write_it import equation_question, equation_to_compare
from alg_desktop.ui.questions.feedback import aside
from alg_desktop.ui.questions.view import QuestionView
from alg_desktop.ui.screens.base import Move
from alg_desktop.ui.screens.practice.navigator import Navigator
from alg_desktop.ui.screens.practice.page import Page
from alg_desktop.ui.screens.practice.page_parts import heading
from alg_desktop.ui.widgets.basics import Notice, label, rule
from alg_desktop.ui.widgets.layouts import add, column, holding
from alg_desktop.ui.widgets.rich_text import RichText


class EquationsPage(Page):
    def __init__(self, navigator: Navigator, concept_id: str, others: QWidget) -> None:
        super().__init__(navigator)
        concept = navigator.course.concepts_by_id[concept_id]
        self._concept = concept
        self._view: QuestionView | None = None  # of the present equation, if it is marked
        self._is_over = False
        self._asked = column(spacing=18)
        self._nudge = Notice()
        title = heading(concept.title, "Recall the key equations")
        self.set_column("Key equations", title, self._asked, self._nudge, 8, rule(), others)
        self._ask(0)

    def take_focus(self) -> None:
        if self._is_over:
            self.primary.setFocus()
        elif self._view is None:
            self._field.setFocus()
        elif part := self._view.open_part:
            part.answer.take_focus()

    def _ask(self, index: int) -> None:
        equations = self._concept.equations
        self._index, self._view, self._is_over = index, None, False
        self._equation = equations[index]
        self._draft_key = f"equation/{self._concept.id}/{self._equation.name}"
        self._lines = column(label(f"Equation {index + 1} of {len(equations)}", "eyebrow", "muted"))
        self._latest = holding(self._lines)
        self._asked.addWidget(self._latest)
        if question := equation_question(self.navigator.course, self._concept, self._equation):
            self._ask_to_mark(question)
        else:
            self._ask_to_compare()
        self.take_focus()
        if index:
            self.reveal(self._latest)

    def _ask_to_mark(self, question: Question) -> None:
        attempt, records, key = Attempt(question), self.tutor.records, self._draft_key
        # The first part's draft is plain text under the same key as for an unmarked equation.
        keys = [key, *(f"{key}/{number}" for number in range(1, len(question.parts)))]
        self._part_keys = {
            n: keys[n] for n, part in enumerate(question.parts) if isinstance(part, FormulaPart)
        }
        for number, part_key in self._part_keys.items():
            attempt.responses[number] = records.draft(part_key)
        view = self._view = QuestionView(attempt)
        view.edited.connect(lambda: self._keep(attempt))
        view.checked.connect(lambda: self._report(view))
        add(self._lines, label(self._equation.name, "heading"))
        if question.prompt:
            add(self._lines, RichText(question.prompt, "reading", name="What to recall"))
        add(self._lines, view)
        self.offer(Move("Check", view.check))

    def _keep(self, attempt: Attempt) -> None:
        for number, key in self._part_keys.items():
            self.tutor.records.save_draft(key, str(attempt.responses[number] or ""))

    def _report(self, view: QuestionView) -> None:
        if view.attempt.solved:
            self._finish_marked()
        elif view.attempt.can_show:
            self.offer(Move("Check", view.check), Move("Show me", self._finish_marked))
        elif not any(view.attempt.responses):
            self.remind("Write what you remember first, even if it is only a part.")
        self.take_focus()

    def _finish_marked(self) -> None:
        assert self._view is not None
        if not self._view.attempt.solved:
            self._view.show_solution()
        for key in self._part_keys.values():
            self.tutor.records.discard_draft(key)
        written = f"$${self._equation.tex}$$\n\n{self._equation.aloud}"
        self._finish(aside("As the course writes it", written))

    def _ask_to_compare(self) -> None:
        records = self.tutor.records
        self._field = QLineEdit(records.draft(self._draft_key) or "")
        self._field.setAccessibleName(f"Equation {self._index + 1}, from memory")
        self._field.setProperty("role", "code")
        self._field.setPlaceholderText("Plain typing will do: y = a*x + b")
        self._field.textEdited.connect(lambda text: records.save_draft(self._draft_key, text))
        self._field.returnPressed.connect(self.primary.click)
        prompt = f"From memory, write the equation for this, in any notation: {self._equation.name}"
        add(self._lines, RichText(prompt, "reading", name="What to recall"), self._field)
        self.offer(Move("Show the equation", self._show))

    def _show(self) -> None:
        try:
            equation = equation_to_compare(self._equation, self._field.text())
        except InputError as error:
            self._nudge.show_message(str(error))
            self._field.setFocus()
            return
        self._nudge.show_message("")
        self._field.setReadOnly(True)
        self.tutor.records.discard_draft(self._draft_key)
        self._finish(aside("Compare", equation))

    def _finish(self, equation: QWidget) -> None:
        self._is_over = True
        self.say("")
        add(self._lines, equation)
        if self._index + 1 < len(self._concept.equations):
            self.offer(Move("Next equation", lambda: self._ask(self._index + 1)))
        else:
            self.offer(self.navigator.after_pass(self._concept.id))
        self.take_focus()
        self.reveal(self._latest)
