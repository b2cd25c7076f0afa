"""The strip under a view: the selected number's arithmetic, or what is wrong with an edit."""

from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QFrame

from alg_desktop.numbers import format_short
from alg_desktop.scenes.spans import Span
from alg_desktop.ui.plots.lettering import LiveText
from alg_desktop.ui.screens.workbench.views.base import View
from alg_desktop.ui.theme import px
from alg_desktop.ui.widgets.basics import button, icon_button, restyle
from alg_desktop.ui.widgets.layouts import row


class Strip(QFrame):
    def __init__(self, view: View) -> None:
        super().__init__()
        self._view, self._workspace = view, view.workspace
        self.words = LiveText(lines=2)
        self._remedy = button("Resize the others to fit", self._apply_remedy)
        self._clear = icon_button("cross", "Clear the selection", self._dismiss)
        self.setLayout(row((self.words, 1), self._remedy, self._clear, margins=(14, 7, 8, 7)))
        self._shown: object = None
        view.workspace.status_changed.connect(self._refresh)
        self._refresh()

    @property
    def _narrow(self) -> bool:
        return self.width() < px(720)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        if self._shown is not None and not self.isVisible():
            return
        workspace = self._workspace
        problem, explanation = workspace.problem, workspace.explanation
        if problem is not None:
            self.words.say(Span(problem.message, "bad", verbatim=True))
        elif workspace.busy:
            self.words.say(Span("Working out this large scene…", "muted"))
        elif explanation is not None:
            self.words.say(*explanation.spans, *self._against_pin())
        else:
            self.words.say(*self._idle_words())
        remedy = problem is not None and problem.remedy is not None
        shown = ("bad" if problem else "card" if explanation else "sunken", remedy, self._narrow)
        if shown != self._shown:
            self._shown = shown
            restyle(self, panel=shown[0])
            self._remedy.setVisible(remedy)
            self._clear.setVisible(shown[0] != "sunken")
            self.words.reserve(1 if self._narrow else 2)

    def _idle_words(self) -> list[Span]:
        point = list(self._workspace.point)
        if self._narrow:
            return point or [Span("Select a computed number for its arithmetic.", "muted")]
        return [*(point or self._view.equation), Span(f"\n{self._view.hint}", "muted")]

    def _against_pin(self) -> list[Span]:
        cell = self._workspace.selection
        then = self._workspace.pinned_matrix(cell.stage, cell.head) if cell else None
        if cell is None or then is None:
            return []
        return [Span(f"    pinned: {format_short(then[cell.row, cell.column], 4)}", "muted")]

    def _apply_remedy(self) -> None:
        problem = self._workspace.problem
        if problem is not None and problem.remedy is not None:
            self._workspace.attempt(problem.remedy)

    def _dismiss(self) -> None:
        self._workspace.report("")
        self._workspace.select(None)
