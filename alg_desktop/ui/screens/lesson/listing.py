"""A listing in a step. Any can be copied; only the built-in course's can be edited and run."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QApplication, QWidget

from alg_desktop.course.text.markup import Fenced
from alg_desktop.errors import InputError
from alg_desktop.practice.coding.result import CodeResult, Ending
from alg_desktop.ui.background import Worker
from alg_desktop.ui.context import Context
from alg_desktop.ui.widgets.basics import Notice, button, captioned, label, named, selectable
from alg_desktop.ui.widgets.focus import after_layout, reveal
from alg_desktop.ui.widgets.keys import CTRL_ENTER, on_keys
from alg_desktop.ui.widgets.layouts import STRETCH, add, column, holding, refill, row
from alg_desktop.ui.widgets.rich_text import RichText

if TYPE_CHECKING:
    from alg_desktop.ui.screens.practice.code_editor import CodeEditor


class Listing(QWidget):
    def __init__(self, context: Context, fenced: Fenced, edits: dict[str, str]) -> None:
        super().__init__()
        self._context, self._original, self._edits = context, fenced.code, edits
        self._editor: CodeEditor | None = None
        self._runner = Worker(self)
        self._typeset = RichText(fenced.markdown, "reading", name="Listing")
        self._code, self._results = column(self._typeset, spacing=4), column(spacing=6)
        self._results_view = holding(self._results)
        self._results_view.hide()
        self._tools = row(spacing=10)
        self.setLayout(column(self._code, self._tools, self._results_view, spacing=6))
        copy = named(button("Copy", self._copy, "link"), "Copy the listing")
        if not (context.is_built_in and fenced.language == "python"):
            add(self._tools, copy, STRETCH)
            return
        self._run = button("Run", self._run_or_stop, "plain", "play")
        self._edit = button("Edit", self._edit_or_restore, "link")
        add(self._tools, self._run, self._edit, copy, STRETCH)
        on_keys(self, CTRL_ENTER, self._run_or_stop, inside=True)
        if self.code != self._original:
            self._open_editor()
        self._name_buttons()

    @property
    def code(self) -> str:
        return self._edits.get(self._original, self._original)

    def _copy(self) -> None:
        QApplication.clipboard().setText(self.code + "\n")
        self._context.message.emit("Copied the listing")

    def _name_buttons(self) -> None:
        self._run.setText("Stop" if self._runner.busy else "Run")
        self._run.setAccessibleName(f"{self._run.text()} the listing")
        self._edit.setText("Edit" if self._editor is None else "Restore")
        self._edit.setAccessibleName(f"{self._edit.text()} the listing")

    def _edit_or_restore(self) -> None:
        if self._editor is None:
            self._open_editor().setFocus()
        else:
            self._editor.replace_code(self._original)
            self._context.message.emit("Restored. Ctrl+Z in the editor brings your version back")
        self._name_buttons()

    def _open_editor(self) -> "CodeEditor":
        from alg_desktop.ui.screens.practice.code_editor import KEYS, CodeEditor

        editor = self._editor = CodeEditor(self.code)
        editor.textChanged.connect(self._keep)
        self._typeset.hide()
        add(self._code, editor, label(KEYS, "small", "muted"))
        return editor

    def _keep(self) -> None:
        assert self._editor is not None
        self._edits[self._original] = self._editor.toPlainText()
        if self._editor.extraSelections():
            self._editor.point_at(None)

    def _run_or_stop(self) -> None:
        from alg_desktop.practice.coding.runner import run_code

        if self._runner.busy:
            self._runner.cancel()
            self._finish(CodeResult(Ending.CANCELLED, "Stopped."))
            return
        run = partial(run_code, None, self.code)
        self._runner.start(lambda job: run(cancelled=job.cancelled), self._finish, self._fail)
        self._results_view.setEnabled(False)  # The last run's results are out of date.
        self._name_buttons()

    def _fail(self, error: InputError) -> None:
        self._finish(CodeResult(Ending.ERROR, str(error)))

    def _finish(self, result: CodeResult) -> None:
        self._name_buttons()
        if self._editor is not None:
            self._editor.point_at(result.line)
        verdict = Notice(result.message, "good" if result.outcome is Ending.RAN else "warn")
        refill(self._results, verdict)
        for title, text in (("Printed", result.output), ("Its numbers", result.listing)):
            if text:
                add(self._results, captioned(title, selectable(text.rstrip(), "code")))
        self._run.setAccessibleDescription(result.message)
        self._results_view.setEnabled(True)
        self._results_view.show()
        after_layout(verdict, lambda: reveal(verdict, margin=140))
