"""One view with what surrounds it: the bar for comparing with a pin, its controls, the strip."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from alg_desktop.ui.screens.workbench.strip import Strip
from alg_desktop.ui.screens.workbench.views.base import View
from alg_desktop.ui.theme import px
from alg_desktop.ui.widgets.basics import Segmented, button, label, panel
from alg_desktop.ui.widgets.focus import reveal, settle_layouts
from alg_desktop.ui.widgets.layouts import FlowLayout, column, row, scrolling

_ROOMY_HEIGHT = 470  # With less, controls and full thumbnails would crowd out the plots.


class Page(QWidget):
    def __init__(self, view: View, name: str) -> None:
        super().__init__()
        self.view, self.workspace = view, view.workspace
        workspace = self.workspace
        view.setAccessibleName(name)
        self._mode = Segmented("What the plots show", {"now": "Now", "change": "Change"})
        self._mode.changed.connect(lambda mode: workspace.show_change(mode == "change"))
        self._about = label(wrap=False)
        swap = [button("Swap", workspace.swap_with_pin)] if view.editable else []
        compare = FlowLayout(self._mode, *swap, self._about)
        self._compare = panel(column(compare, margins=(6, 4, 6, 4)), "accent")
        self.area = scrolling(view, name)
        self.area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.strip = Strip(view)
        self._controls = view.controls or QWidget()
        self._unfold = button("Controls", self._toggle_controls, "quiet", "up")
        self._unfold.setCheckable(True)
        foot = row((self.strip, 1), self._unfold)
        self.setLayout(column(self._compare, (self.area, 1), self._controls, foot))
        self._compare.hide()
        self._pinned = False
        workspace.status_changed.connect(self._show_pin)
        self._show_pin()

    def first_stop(self) -> QWidget | None:
        """Where the keyboard last was on this page, else where its view begins."""
        last = self.focusWidget()
        return last if last and last.isVisible() and last.isEnabled() else self.view.first_stop()

    def bring_into_view(self, widget: QWidget) -> None:
        settle_layouts()  # A new scene has only just asked for its layout.
        reveal(widget, margin=8)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fold_controls()

    def _toggle_controls(self) -> None:
        self._fold_controls()
        if (plot := self.view.centrepiece()) is not None:
            self.bring_into_view(plot)

    def _fold_controls(self) -> None:
        """They never scroll away. In a low window they wait behind a button."""
        is_low, has_any = self.height() < px(_ROOMY_HEIGHT), self.view.controls is not None
        self._unfold.setVisible(has_any and is_low)
        self._controls.setVisible(has_any and (self._unfold.isChecked() or not is_low))
        self.view.set_low(is_low)

    def _show_pin(self) -> None:
        workspace = self.workspace
        pinned = workspace.pinned is not None
        if pinned != self._pinned:
            self._pinned = pinned
            self._compare.setVisible(pinned)
        if pinned and workspace.is_ready():
            self._mode.set_current("change" if workspace.shows_change else "now")
            if workspace.pinned_matrix("weights") is None:
                self._about.setText("The pinned scene has other shapes. Swap to see it.")
            elif workspace.shows_change:
                self._about.setText("Plots marked Δ show now minus pinned.")
            else:
                self._about.setText("Ticks and dashes show the pinned state; dots mark edits.")
