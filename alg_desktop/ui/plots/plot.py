"""What all plots share: a caption, focus, a table twin, zoom, and a menu to copy and export."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QModelIndex, QPoint, QPointF, QRect, QSize, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QFocusEvent,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPaintEngine,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QShowEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QMenu, QSizePolicy, QWidget

from alg_desktop.numbers.labelled import Numbers
from alg_desktop.ui import theme
from alg_desktop.ui.plots import saving, slides
from alg_desktop.ui.plots.caption import Caption
from alg_desktop.ui.plots.latex import copy_latex
from alg_desktop.ui.plots.palette import ground_colour
from alg_desktop.ui.plots.table import TableTwin
from alg_desktop.ui.theme import px
from alg_desktop.ui.widgets.keys import ARROW_STEPS
from alg_desktop.ui.widgets.painting import paint_box

if TYPE_CHECKING:
    from alg_desktop.ui.plots.zoom_view import ZoomView

_ZOOMS = {"+": 2.0, "=": 2.0, "-": 0.5, "0": 0.0}


class Plot(QWidget):
    """A subclass draws in two layers, in pixels: a frame that seldom changes, and the data.

    An edit repaints only inside `data_area`, so the frame costs nothing. To zoom, a plot lays a
    pyqtgraph view over itself. A small one never does, as a view takes far longer to repaint.
    """

    changed = Signal()  # The learner edited or picked something.
    refused = Signal(str)  # why an entry was not taken
    finished = Signal()  # the end of one undoable edit

    zoomable = False  # whether it holds more than it can show at its size
    always_in_zoom_view = False  # even when zoomed right out
    frames_zoom_view = False  # whether that covers just `data_area`, inside the plot's own frame
    has_children = False  # whether `arrange` moves widgets, and so cannot wait for a paint
    rings_focus = True  # False for a plot that marks the focus on a cell or a handle instead
    table_elsewhere: Callable[[], None] | None = None  # shows the twin apart from the plot

    def __init__(self, caption: Caption, height: int = 170) -> None:
        super().__init__()
        self.caption = caption
        self.data_area = QRect()
        # Each edit reads these, and PySide finds a class's attributes five times more slowly.
        self.twin: TableTwin | None = None
        self.zoom_view: ZoomView | None = None
        self.covers_data_area = False  # whether `paint_data` paints every pixel of it
        self.pictured = False  # while it is drawn for a file or the clipboard, with no selection
        self.in_zoom_view = self.drawing_vectors = False
        self._arranged = self._blank_for_now = self._keyboard_focus = False
        self._preferred_height = height
        self.setAccessibleName(caption.title)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    # For subclasses.

    def numbers(self) -> Numbers:
        raise NotImplementedError

    def arrange(self, room: QRect) -> QRect:
        """Place the plot in `room`, and return the part that changes with the data."""
        return room

    def paint_frame(self, painter: QPainter) -> None:
        """Draw whatever lies outside `data_area`, other than the caption."""

    def paint_data(self, painter: QPainter, exposed: QRect) -> None:
        """Draw inside `data_area`; only `exposed` need be right."""

    def size_text(self) -> str:
        return ""

    def cursor_words(self) -> str:
        """Where the keyboard is, for a screen reader."""
        return ""

    def make_zoom_view(self) -> "ZoomView":
        raise NotImplementedError

    def pressed_at(self, place: QPointF) -> None:
        """The left button went down."""

    def key_pressed(self, event: QKeyEvent) -> bool:
        return False

    def twin_start(self) -> tuple[int, int] | None:
        """The cell at which the table twin opens."""
        return None

    def twin_moved(self, row: int, column: int) -> None:
        """The table twin's current cell changed."""

    def rearrange(self) -> None:
        self._arranged = False
        self.data_changed(self.rect())
        self._place_children()

    def data_changed(self, area: QRect | None = None) -> None:
        view = self.zoom_view if self.in_zoom_view else None
        if area is not None or view is None:
            self.update(self.data_area if area is None else area)
        if self.twin is not None:
            self.twin.source.load(self.numbers())
        if view is not None and self._arranged:
            view.redraw()

    def ensure_arranged(self) -> None:
        if not self._arranged:
            self._arranged = True
            self.ground = ground_colour(self)
            room = self.rect().adjusted(2, self.caption.height + 2, -3, -3)
            self.data_area = self.arrange(room)
            if self.zoom_view is not None and self.in_zoom_view:
                self.zoom_view.place(self.data_area if self.frames_zoom_view else room)

    # For users.

    def describe(self) -> None:
        """Give a screen reader every number. This suits a plot of a few."""
        self.setAccessibleDescription(self.cursor_words() + self.numbers().spoken())

    def zoom(self, factor: float, around: QPointF | None = None) -> None:
        """Magnify round a place on the plot, or else round its selection. 0 shows everything."""
        view = self.use_zoom_view(True)
        self.ensure_arranged()
        view.zoom(factor, around)
        self.use_zoom_view(self.always_in_zoom_view or view.zoomed)

    def use_zoom_view(self, wanted: bool) -> "ZoomView":
        view = self.zoom_view = self.zoom_view or self.make_zoom_view()
        if wanted != self.in_zoom_view:
            self.in_zoom_view = wanted
            view.setVisible(wanted)
            view.lower()  # beneath any twin
            self.rearrange()
        return view

    def set_blank(self, blank: bool) -> None:
        """Show only the caption, and take no input, until the numbers are there."""
        if blank != self._blank_for_now:
            self._blank_for_now = blank
            self.setDisabled(blank)
            self.rearrange()

    def toggle_table(self) -> None:
        if self.table_elsewhere is not None:
            self.table_elsewhere()
        else:
            self.show_table(self.twin is None)

    def set_caption(self, **changes: str) -> None:
        """Change any of `title`, `tone`, `shape`, `note` and `subject`."""
        if (caption := replace(self.caption, **changes)) != self.caption:
            self.caption = caption
            self.setAccessibleName(caption.title or self.accessibleName())
            self.rearrange()

    def set_preferred_height(self, height: int) -> None:
        """In pixels at 100% text. The plot is never shorter."""
        if height != self._preferred_height:
            self._preferred_height = height
            self.updateGeometry()

    def show_table(self, shown: bool) -> None:
        """Cover the picture with a table of the same numbers."""
        if shown == (self.twin is not None):
            return
        had_focus = self.hasFocus()
        if self.twin is not None:
            self.setFocusProxy(None)  # type: ignore[arg-type]
            self.twin.hide()
            self.twin.deleteLater()
            self.twin = None
        else:
            self.twin = twin = TableTwin(self, self.numbers())
            if (cell := self.twin_start()) is not None:
                twin.setCurrentIndex(twin.source.index(*cell))
            twin.selectionModel().currentChanged.connect(self._follow_twin)
            self.setFocusProxy(twin)
            self._place_children()
            twin.show()
        if had_focus:
            self.setFocus()

    # Qt's events.

    def sizeHint(self) -> QSize:
        return QSize(px(260), px(self._preferred_height))

    def minimumSizeHint(self) -> QSize:
        return QSize(px(60), px(self._preferred_height))

    def paintEvent(self, event: QPaintEvent) -> None:
        area, painter = event.rect(), QPainter(self)
        try:
            painted = self._arranged and not self.in_zoom_view and not self._blank_for_now
            if painted and self.data_area.contains(area):  # as after an edit
                if not self.covers_data_area:
                    painter.fillRect(area, self.ground)
                self.paint_data(painter, area)
            else:
                self._paint_everything(painter, area)
        finally:
            painter.end()

    def _paint_everything(self, painter: QPainter, exposed: QRect) -> None:
        self.ensure_arranged()
        painter.fillRect(exposed, self.ground)
        self.caption.paint(
            painter, self.width() - 2, "" if self._blank_for_now else self.size_text()
        )
        if self._keyboard_focus and self.rings_focus:
            paint_box(painter, self.rect().adjusted(0, 0, -1, -1), edge="accent")
        if not self._blank_for_now and (self.frames_zoom_view or not self.in_zoom_view):
            self.paint_frame(painter)
        if not (self.in_zoom_view or self._blank_for_now):
            self.drawing_vectors = painter.paintEngine().type() == QPaintEngine.Type.SVG
            self.paint_data(painter, exposed)
            self.drawing_vectors = False

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arranged = False
        self._place_children()

    def showEvent(self, event: QShowEvent) -> None:
        self._place_children()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if theme.is_restyle(event) or event.type() == QEvent.Type.ParentChange:
            self._arranged = False
            self._place_children()
            self.updateGeometry()
            self.update()

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._keyboard_focus = event.reason() != Qt.FocusReason.MouseFocusReason
        self.update()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._keyboard_focus = False
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and not self.in_zoom_view:
            self.ensure_arranged()
            self.pressed_at(event.position())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        pass

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pass

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.zoomable and event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.zoom(2 ** (event.angleDelta().y() / 240), event.position())
        else:
            event.ignore()  # The wheel alone scrolls the page.

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not (self._shared_key_pressed(event) or self.key_pressed(event)):
            event.ignore()

    def _shared_key_pressed(self, event: QKeyEvent) -> bool:
        if event.key() in ARROW_STEPS:  # They repeat while held, so they are let by first.
            return False
        if event.matches(QKeySequence.StandardKey.Copy):
            saving.copy_numbers(self.numbers())
        elif event.key() == Qt.Key.Key_T and not event.modifiers():
            self.toggle_table()
        elif self.zoomable and event.text() in _ZOOMS:
            self.zoom(_ZOOMS[event.text()])
        else:
            return False
        return True

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.show_menu(event.globalPos())

    def show_menu(self, at: QPoint) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.fill_menu(menu)
        menu.popup(at)

    def fill_menu(self, menu: QMenu) -> None:
        if self.zoomable:
            menu.addAction("Zoom in", lambda: self.zoom(2))
            menu.addAction("Show everything", lambda: self.zoom(0))
        toggle = "Show as a table" if self.twin is None else "Show as a picture"
        menu.addAction("Show or hide tables" if self.table_elsewhere else toggle, self.toggle_table)
        menu.addAction("Copy these numbers", lambda: saving.copy_numbers(self.numbers()))
        menu.addAction("Copy as LaTeX", lambda: copy_latex(self.numbers()))
        menu.addAction("Copy as a picture", lambda: slides.copy_picture(self))
        menu.addAction("Save for a slide…", lambda: slides.ask_to_save(self))
        menu.addAction(
            "Export these numbers as CSV…", lambda: saving.ask_to_save_csv(self, self.numbers())
        )
        menu.addAction("Export as PNG…", lambda: saving.ask_to_save_picture(self, "png"))
        menu.addAction("Export as SVG…", lambda: saving.ask_to_save_picture(self, "svg"))

    def _place_children(self) -> None:
        if (self.has_children or self.in_zoom_view) and self.isVisible():  # before painting starts
            self.ensure_arranged()
        if self.twin is not None:
            self.twin.setGeometry(self.rect().adjusted(0, self.caption.height, 0, 0))

    def _follow_twin(self, current: QModelIndex) -> None:
        if current.isValid():
            self.twin_moved(current.row(), current.column())
