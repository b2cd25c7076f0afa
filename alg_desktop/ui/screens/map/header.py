"""The strip above the map: the course, how far along the route, and the switches."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QLineEdit, QWidget

from alg_desktop.tutor.standing import route_summary
from alg_desktop.ui.context import Context
from alg_desktop.ui.theme import px
from alg_desktop.ui.widgets.basics import Segmented, button, label, named
from alg_desktop.ui.widgets.layouts import STRETCH, FlowLayout, column, holding, lay_across, row

_ONE_ROW_WIDTH, _TITLED_HEIGHT = 1100, 480  # at 100% text


class Header(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._tutor = context.tutor
        self._title = label(context.course.title, "title")
        self._summary = label("", "body", "muted")
        self._review = button("", context.review_requested.emit, "link", "clock")
        self.scope = Segmented("Concepts shown", {"route": "My route", "all": "Everything"})
        self.form = Segmented("View", {"picture": "Picture", "outline": "Outline"})
        self.search = named(QLineEdit(placeholderText="Search", maxLength=200), "Search concepts")
        self.search.setMaximumWidth(140)
        goals = button("Destinations", context.goals_requested.emit, "link", "flag")
        self._tools = holding(FlowLayout(self.scope, self.form, self.search, goals))
        words = column(self._title, row((self._summary, 100), self._review, STRETCH), spacing=2)
        self._parts = row((words, 1), self._tools)
        self.setLayout(self._parts)

    def refresh(self) -> None:
        self._summary.setText(route_summary(self._tutor))
        due = len(self._tutor.due())
        self._review.setText(f"{due} due for review")
        self._review.setVisible(due > 0)

    def fit(self, screen: QSize) -> None:
        """In a small window or with large text, leave the map all the room that can be spared."""
        one_row, titled = screen.width() >= px(_ONE_ROW_WIDTH), screen.height() > px(_TITLED_HEIGHT)
        lay_across(self._parts, one_row)
        self._parts.setAlignment(
            self._tools, Qt.AlignmentFlag.AlignVCenter if one_row else Qt.AlignmentFlag(0)
        )
        self._parts.setSpacing(8 if titled else 4)
        self._parts.setContentsMargins(*((24, 12, 16, 12) if titled else (18, 4, 12, 6)))
        self._title.setVisible(titled)
