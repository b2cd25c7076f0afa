"""A figure as the lesson shows it: what to try, the figure, and what is happening now."""

from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QEasingCurve, QSize, Qt, QVariantAnimation
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QVBoxLayout, QWidget

from alg_desktop.course.model import Figure
from alg_desktop.figures import WORKBENCH, figure_caption
from alg_desktop.figures.driving import Settings, figure_numbers, state_numbers
from alg_desktop.figures.focus import FocusTarget, Spotlight
from alg_desktop.figures.following import drawn, opening_state
from alg_desktop.figures.kind import State
from alg_desktop.ui.context import Context
from alg_desktop.ui.figures.twins import Twins
from alg_desktop.ui.figures.view import FigureView
from alg_desktop.ui.plots.plot import Plot
from alg_desktop.ui.widgets.basics import button, label, panel, restyle
from alg_desktop.ui.widgets.focus import after_layout, announce, holds_focus, reveal
from alg_desktop.ui.widgets.layouts import STRETCH, Item, add, clear, column, row
from alg_desktop.ui.widgets.prose import prose

_PLAYING = 900  # ms


def caption_above(figure: Figure, *beside: Item) -> QVBoxLayout:
    heading = row(label("Try it", "eyebrow", "accent"), STRETCH, *beside)
    return column(heading, prose(figure_caption(figure), "body", "muted"), spacing=2)


class FigurePanel(QWidget):
    def __init__(self, figure: Figure, context: Context, spotlight: Spotlight) -> None:
        super().__init__()
        self._start, self._spotlight = spotlight.start, spotlight
        self._hidden = (*spotlight.hidden, *spotlight.later)
        self._glides: dict[str, tuple[Any, Any]] = {}  # by input: where from, and where to
        self._played: Settings = {}
        self._playing = QVariantAnimation(self, startValue=0.0, endValue=1.0, duration=_PLAYING)
        self._playing.setEasingCurve(QEasingCurve.Type.InOutCubic)
        self._playing.valueChanged.connect(self._glide)
        self._playing.finished.connect(lambda: self._show(self._played))
        self.figure, self._context = figure, context
        self._reset = button("Reset", self.reset, "link", "undo")
        self._reset.setAccessibleName("Reset the figure")
        self._tables = button("Show tables", self._toggle_tables, "link")
        self._tables.setAccessibleDescription("The figure's numbers as text, beneath it")
        self._shows_tables = False
        self._body = column(spacing=10)
        self.setLayout(
            column(caption_above(figure, self._tables, self._reset), (self._body, 1), spacing=10)
        )
        self.reset()

    def numbers(self) -> dict[str, Any]:
        numbers = state_numbers(self.view.state)
        if self.figure.kind != WORKBENCH:
            return numbers
        # A goal speaks of the scene, however it is laid out.
        inputs = {name: numbers[name] for name in self.view.state.inputs}
        return figure_numbers(self.figure, {**self._start, **self._played, **inputs})

    def play(self, changes: Settings) -> None:
        """Move from the opening inputs to these. Real numbers glide, and the rest jump at last."""
        self.reset()
        self._played = {**self._start, **changes}
        played = opening_state(self.figure, self._played, self._spotlight)
        played.draw()  # Some inputs are made by the first drawing.
        before, after = self.view.state.inputs, played.inputs
        self._glides = {
            name: (np.copy(before[name]), after[name])
            for name in changes
            if name in before
            and np.asarray(after[name]).dtype.kind == "f"
            and np.shape(before[name]) == np.shape(after[name])
        }
        self._playing.start()

    def _glide(self, share: float) -> None:
        for name, (start, end) in self._glides.items():
            self.view.state.inputs[name] = start + share * (end - start)
        self.view.refresh()

    def reset(self) -> None:
        self._playing.stop()
        self._played = {}
        self._show(self._start)

    def cover(self) -> None:
        self._hide_only((*self._spotlight.hidden, *self._spotlight.later))

    def uncover(self) -> None:
        """Show the answer. What belongs to a later step stays hidden, unless it was asked for."""
        self._hide_only(self._spotlight.later if self._hidden else ())

    def _hide_only(self, targets: tuple[FocusTarget, ...]) -> None:
        """The learner's own changes stay."""
        if targets != self._hidden:
            self._hidden = targets
            if holds_focus(self):
                self._reset.setFocus()  # The focused control is about to go.
            self._show_state(self.view.state)

    def _show(self, settings: Settings) -> None:
        self._show_state(opening_state(self.figure, settings, self._spotlight))

    def _show_state(self, state: State) -> None:
        clear(self._body)
        draw = partial(drawn, lights=self._spotlight.lit, hides=self._hidden)
        self.view = FigureView(state, draw)
        self.sentence = label()
        self.sentence.setAlignment(Qt.AlignmentFlag.AlignTop)
        said = row((self.sentence, 1), margins=(12, 8, 12, 8))
        if self._hidden:
            show = button("Show it", partial(self._hide_only, ()), "link")
            show.setAccessibleName("Show what the figure hides")
            self.sentence.setAlignment(Qt.AlignmentFlag.AlignVCenter)
            said.addWidget(show)
        self._tint = panel(said, "accent")
        self._twins = Twins()
        self.view.said.connect(self._say)
        self.view.said.connect(self._fill_tables)
        self.view.refused.connect(self._refuse)
        self.view.lab_requested.connect(self._context.lab_requested)
        # A figure with a chart takes the spare height, until it has grown enough.
        add(self._body, (self.view, 1000 if self.view.grows else 0), self._tint)
        add(self._body, self._twins, STRETCH)
        for plot in self.view.findChildren(Plot):
            plot.table_elsewhere = self._toggle_tables
        self.view.refresh()

    def _toggle_tables(self) -> None:
        self._shows_tables = not self._shows_tables
        self._tables.setText("Hide tables" if self._shows_tables else "Show tables")
        self._fill_tables()
        if self._shows_tables and (first := self._twins.first) is not None:
            first.setFocus()
            after_layout(first, lambda: reveal(first))

    def _fill_tables(self) -> None:
        self._twins.setVisible(self._shows_tables)
        if self._shows_tables:
            self._twins.show_plots(self.view.plots())

    def _say(self, text: str, tone: str = "accent") -> None:
        if self.sentence.isVisible():
            # A shorter sentence keeps the room, or the chart would resize under the pointer.
            self.sentence.setMinimumHeight(self.sentence.height())
            announce(self.sentence, text)
        self.sentence.setText(text)
        restyle(self._tint, panel=tone)

    def _refuse(self, text: str) -> None:
        self._say(text, "warn")

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self.sentence.setMinimumSize(QSize(0, 0))
