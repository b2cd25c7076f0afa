"""What stands beside the reading column: the live figure, or the source of a receipt."""

from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QScrollArea, QStackedWidget, QWidget

from alg_desktop.course.model import Concept, Step
from alg_desktop.course.sources.receipts import CheckedReceipt
from alg_desktop.figures import figure_for
from alg_desktop.ui.context import Context
from alg_desktop.ui.screens.reference.source_view import SourceView
from alg_desktop.ui.widgets.basics import label
from alg_desktop.ui.widgets.focus import go_to, stops_in

if TYPE_CHECKING:
    from alg_desktop.ui.screens.lesson.figure_choice import FigurePage

_KEPT_FIGURES = 5


def _following(concept: Concept, step: Step | None) -> str:
    """Tells apart the steps that want one figure in different ways."""
    if step is None:
        return ""
    if step.focus is not None:
        return step.model_dump_json(include={"id", "focus", "given"})
    earlier = concept.steps[: concept.steps.index(step)] if step in concept.steps else ()
    return " ".join(each.id for each in earlier if each.focus and each.focus.settings)


class SidePane(QStackedWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._figures: dict[tuple[str, str, str], FigurePage] = {}  # least recently used first
        self._note = label(tone="muted")
        self._note.setMargin(18)
        self._note.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.addWidget(self._note)

    @cached_property
    def source_view(self) -> SourceView:
        view = SourceView(self._context)
        self.addWidget(view)
        return view

    def figure_page(self, concept: Concept, step: Step | None) -> "FigurePage | None":
        """The last few figures are kept, so that the learner's changes survive a page turn."""
        if (figure := figure_for(self._context.course, concept, step)) is None:
            return None
        key = concept.id, figure.model_dump_json(), _following(concept, step)
        page = self._figures.pop(key, None)
        if page is None:
            from alg_desktop.ui.screens.lesson.figure_choice import FigurePage

            page = FigurePage(self._context, concept, step)
            self.addWidget(page)
        self._figures[key] = page
        for old in list(self._figures)[:-_KEPT_FIGURES]:
            if self._figures[old] is not self.currentWidget():
                self._figures.pop(old).deleteLater()
        return page

    def show_figure(self, concept: Concept, step: Step | None, is_answered: bool) -> None:
        page = self.figure_page(concept, step)
        assert page is not None
        if is_answered:
            page.uncover()
        self.setCurrentWidget(page)

    def cover_figures(self) -> None:
        for page in self._figures.values():
            page.cover()

    def show_note(self, text: str) -> None:
        self._note.setText(text)
        self.setCurrentWidget(self._note)

    def rehearse(self, page: QWidget | None) -> None:
        """Lay a figure out and draw it once out of sight, so that it is quick to show."""
        if page is not None and page.isHidden() and page.size() != self.size():
            self._hold(page)
            page.resize(self.size())
            page.render(QPixmap(1, 1))  # A whole picture would take 2 MB.

    def _hold(self, page: QWidget) -> None:
        if self.indexOf(page) < 0:
            self.addWidget(page)

    def show_question_figure(self, page: QWidget) -> None:
        """A figure that a step's question has set up, and which that question keeps."""
        self._hold(page)
        self.setCurrentWidget(page)

    def enter_figure(self) -> None:
        """Focus the figure's first control, skipping the links above it."""
        page = self.currentWidget()
        for stop in stops_in(page) if page is not None else ():
            if not isinstance(stop, QScrollArea) and stop.property("kind") != "link":
                go_to(stop, Qt.FocusReason.TabFocusReason)
                return

    def show_source(self, checked: CheckedReceipt | None) -> None:
        if checked is None:
            self.show_note("This step cites no source that is on this computer.")
        else:
            self.source_view.show_source(checked.source, checked.text, checked.span)
            self.setCurrentWidget(self.source_view)

    def hasHeightForWidth(self) -> bool:
        return False
