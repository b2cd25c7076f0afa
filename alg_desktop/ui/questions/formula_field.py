"""A line for a typed formula, which is typeset beneath it as it is typed."""

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QSizePolicy, QWidget

from alg_desktop.errors import InputError
from alg_desktop.practice.formula_marking import names_to_use, typed_tex
from alg_desktop.practice.marking import Mark, Verdict
from alg_desktop.practice.question import FormulaPart
from alg_desktop.ui.questions.number_fields import Cell
from alg_desktop.ui.widgets.basics import label, show_text
from alg_desktop.ui.widgets.layouts import column
from alg_desktop.ui.widgets.rich_text import RichText

_PAUSE = 120  # ms; typesetting every keystroke would make fast typing stutter


class FormulaField(QWidget):
    edited = Signal()
    submitted = Signal()

    def __init__(self, name: str, part: FormulaPart) -> None:
        super().__init__()
        self._part = part
        self.field = Cell(f"{name}, formula")
        self.field.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.field.setProperty("role", "code")
        self.field.setPlaceholderText("Type it plainly: sqrt(x) / 2, A B^T, sum_i x_i")
        self.preview = RichText("", "reading", name="Your formula, typeset", roles=False)
        self.preview.hide()
        self._trouble = label("", "small", "muted")
        self._trouble.hide()
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE)
        self._pause.timeout.connect(self._typeset)
        self.field.textEdited.connect(self._edit)
        self.field.returnPressed.connect(self.submitted)
        names = RichText(names_to_use(part), "small", "muted", name="Names to use", roles=False)
        self.setLayout(column(names, self.field, self.preview, self._trouble, spacing=6))

    def response(self) -> str:
        return self.field.text()

    def set_response(self, response: str) -> None:
        self.field.setText(response)
        self._typeset()

    def show_mark(self, mark: Mark) -> None:
        self.field.set_verdict(mark.verdict)
        if mark.verdict is not Verdict.BLANK:
            self._pause.stop()
            self._typeset()
            self._trouble.hide()  # The mark's own note says it.

    def lock(self) -> None:
        self.field.setReadOnly(True)

    def take_focus(self) -> None:
        self.field.setFocus()

    def _edit(self) -> None:
        self.field.set_verdict(Verdict.BLANK)
        self._pause.start()
        self.edited.emit()

    def _typeset(self) -> None:
        """While the text cannot be read, the last formula stays, so that the page keeps still."""
        text, trouble = self.field.text().strip(), ""
        try:
            self.preview.set_markdown(f"$${typed_tex(self._part, text)}$$" if text else "")
        except InputError as error:
            trouble = str(error)
        self.preview.setVisible(bool(self.preview.markdown))
        show_text(self._trouble, trouble)
