"""Grids that place their widgets again when the width or the text size changes."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QGridLayout, QLayout, QSizePolicy, QWidget

from alg_desktop.ui.theme import px
from alg_desktop.ui.widgets.layouts import Responsive


class FittedGrid(Responsive):
    """A subclass's `refit` chooses the cells for the present width, and passes them to `_fill`."""

    def __init__(self) -> None:
        super().__init__()
        self._placed: object = None
        self._grid = QGridLayout(self)
        self._grid.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)

    def minimumSizeHint(self) -> QSize:
        return QSize(px(100), self._grid.minimumSize().height())

    def _fill(
        self, cells: Mapping[QWidget, tuple[int, int, int, int]], widths: Sequence[int], rows: int
    ) -> None:
        """A cell is a row, a column and the span of each. `widths` are the columns' shares."""
        if (cells, widths, rows) == self._placed:
            return
        grid, self._placed = self._grid, (cells, widths, rows)
        while (item := grid.takeAt(0)) is not None:
            if (widget := item.widget()) is not None and widget not in cells:
                widget.hide()
        for index in range(max(len(widths), grid.columnCount())):
            grid.setColumnStretch(index, widths[index] if index < len(widths) else 0)
        for index in range(max(rows, grid.rowCount())):
            grid.setRowStretch(index, index < rows)
        for widget, cell in cells.items():
            policy = widget.sizePolicy()
            policy.setHorizontalPolicy(QSizePolicy.Policy.Ignored)
            widget.setSizePolicy(policy)
            grid.addWidget(widget, *cell)
            if widget.isHidden():
                widget.show()


class Reflow(FittedGrid):
    """Equal columns, and fewer of them when the window is narrow."""

    def __init__(self, *widgets: QWidget, narrowest: int = 164, gap: int = 14) -> None:
        super().__init__()
        self._narrowest, self._gap = narrowest, gap
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setHorizontalSpacing(gap)
        self._grid.setVerticalSpacing(6)
        self.set_items(widgets, len(widgets))

    def set_items(self, widgets: Sequence[QWidget], columns: int) -> None:
        """Show just these, in at most so many columns."""
        self._wanted, self._most = widgets, columns
        self.refit()

    def refit(self) -> None:
        fitting = (self.width() + self._gap) // (px(self._narrowest) + self._gap)
        columns = max(1, min(self._most, fitting))
        cells = {each: (*divmod(index, columns), 1, 1) for index, each in enumerate(self._wanted)}
        self._fill(cells, [1] * columns, -(-len(cells) // columns))
