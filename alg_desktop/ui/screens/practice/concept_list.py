"""Concepts as a table of contents, each with its stars and its standing."""

from collections.abc import Mapping, Sequence
from typing import Any

from PySide6.QtCore import QEvent, QModelIndex, QPersistentModelIndex, QSize, Qt
from PySide6.QtGui import QKeyEvent, QStandardItem, QStandardItemModel, QWheelEvent
from PySide6.QtWidgets import QHeaderView, QSizePolicy, QTreeView

from alg_desktop.tutor import ConceptState, mastery
from alg_desktop.tutor.standing import DUE, STATE_MARKS, Standing
from alg_desktop.ui import theme
from alg_desktop.ui.screens.practice.navigator import Navigator
from alg_desktop.ui.theme import px, tone_colour
from alg_desktop.ui.widgets.focus import scroll_areas
from alg_desktop.ui.widgets.icons import icon
from alg_desktop.ui.widgets.keys import ENTER

_Role = Qt.ItemDataRole
_HEADERS = ("Concept", "Stars", "Standing")
_TITLE, _STARS, _STANDING = range(3)


class _Rows(QStandardItemModel):
    """Makes each cell only when it is drawn, since a course can have thousands of concepts."""

    def __init__(self, navigator: Navigator, parent: QTreeView, shows_reviews: bool) -> None:
        super().__init__(parent)
        self.setHorizontalHeaderLabels(_HEADERS)
        self.rows: list[tuple[str, str]] = []  # a title, and a concept's id or "" for a heading
        self._tutor = navigator.tutor
        self._shows_reviews = shows_reviews
        self._marks = Standing.of(self._tutor).marks
        if not shows_reviews:
            self._marks |= dict.fromkeys(self._tutor.due(), STATE_MARKS[ConceptState.MASTERED])
        self._stars = mastery.stars_earned(self._tutor)

    def show_rows(self, rows: list[tuple[str, str]]) -> None:
        self.setRowCount(0)
        self.rows = rows
        self.setRowCount(len(rows))
        for number in (number for number, row in enumerate(rows) if not row[1]):
            for column in range(len(_HEADERS)):
                heading = QStandardItem()
                heading.setFlags(Qt.ItemFlag.NoItemFlags)
                self.setItem(number, column, heading)

    def standing(self, concept_id: str) -> str:
        mark, when = self._marks[concept_id], mastery.next_review(self._tutor, concept_id)
        has_date = when and self._shows_reviews and mark != DUE
        return f"{mark.word} · review {when}" if has_date else mark.word

    def data(
        self, index: QModelIndex | QPersistentModelIndex, role: int = _Role.DisplayRole
    ) -> Any:
        (title, concept_id), column = self.rows[index.row()], index.column()
        stars = self._stars.get(concept_id, 0)
        match role:
            case _Role.DisplayRole:
                return (title, "★" * stars, concept_id and self.standing(concept_id))[column]
            case _Role.SizeHintRole if column == _STARS:
                return QSize(px(56) + 16, px(32))
            case _Role.FontRole if not concept_id:
                return theme.font("eyebrow")
            case _Role.ForegroundRole if column != _TITLE or not concept_id:
                return tone_colour(("accent", "warn", "muted")[column])
            case _Role.DecorationRole if concept_id and column == _TITLE:
                return icon(self._marks[concept_id].icon, self._marks[concept_id].tone)
            case _Role.AccessibleTextRole if concept_id and column == _STARS:
                return f"{stars} of 3 stars"
            case _Role.TextAlignmentRole if column == _STANDING:
                return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        return None


class ConceptList(QTreeView):
    """As tall as its rows, so that it scrolls with the page. One stop for Tab, however long."""

    def __init__(
        self,
        navigator: Navigator,
        groups: Mapping[str, Sequence[str]],
        shows_reviews: bool = True,  # False where that would tell what a review will ask
    ) -> None:
        super().__init__()
        self._navigator, self._model = navigator, _Rows(navigator, self, shows_reviews)
        self._all: list[tuple[str, str]] = []
        for name, concept_ids in groups.items():
            self._all += [(name, "")] if name and concept_ids else []
            self._all += [(navigator.title(each), each) for each in concept_ids]
        self._standings = {self._model.standing(each) for _, each in self._all if each}
        self.setAccessibleName("Concepts")
        self.setModel(self._model)
        self.setHeaderHidden(True)
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setAllColumnsShowFocus(True)
        self.setEditTriggers(QTreeView.EditTrigger.NoEditTriggers)
        self.setProperty("bare", True)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(_TITLE, QHeaderView.ResizeMode.Stretch)
        self.set_filter("")
        self._fit_to_text_size()
        self.clicked.connect(lambda index: self._open(index.row()))
        self.selectionModel().currentChanged.connect(self._scroll_page_to)

    def set_filter(self, words: str) -> None:
        words = words.strip().casefold()
        found = [(title, each) for title, each in self._all if each and words in title.casefold()]
        self._model.show_rows(found if words else self._all)
        self.updateGeometry()

    def open_first(self) -> None:
        self._open(next((n for n, (_, each) in enumerate(self._model.rows) if each), -1))

    def sizeHint(self) -> QSize:
        return QSize(px(300), len(self._model.rows) * self.rowHeight(self._model.index(0, 0)) + 4)

    def minimumSizeHint(self) -> QSize:
        return QSize(px(200), 0)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER:
            self._open(self.currentIndex().row())
        else:
            super().keyPressEvent(event)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if theme.is_restyle(event):
            self._fit_to_text_size()

    def _fit_to_text_size(self) -> None:
        # Qt's own fitting of columns would ask for every row.
        widest = max(map(self.fontMetrics().horizontalAdvance, self._standings), default=0)
        self.setColumnWidth(_STARS, px(56) + 16)
        self.setColumnWidth(_STANDING, widest + 20)
        self.setIconSize(QSize(px(16), px(16)))
        self.updateGeometry()

    def _open(self, row: int) -> None:
        if row >= 0 and (concept_id := self._model.rows[row][1]):
            self._navigator.concept_requested.emit(concept_id, "")

    def _scroll_page_to(self, index: QModelIndex) -> None:
        for area in scroll_areas(self):
            if index.isValid() and (content := area.widget()) is not None:
                centre = self.viewport().mapTo(content, self.visualRect(index).center())
                area.ensureVisible(centre.x(), centre.y(), 0, px(24))
