"""One head, close up: its map, one query's weights, and the arithmetic behind one of them."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from PySide6.QtWidgets import QFrame, QStackedWidget

from alg_desktop.attention import Trace, attend
from alg_desktop.interpret.patterns import Shares, earned, share, targets
from alg_desktop.lab.passes import Pass
from alg_desktop.ui.plots.bars import Bars
from alg_desktop.ui.plots.heatmap import Heatmap
from alg_desktop.ui.plots.token_lines import TokenLines
from alg_desktop.ui.screens.lab.heads.token_list import TokenList
from alg_desktop.ui.screens.lab.heads.weight_arithmetic import WeightArithmetic
from alg_desktop.ui.screens.lab.session import Session
from alg_desktop.ui.widgets.basics import Segmented, button, label, named
from alg_desktop.ui.widgets.layouts import FlowLayout, column, holding, row

_MOST_BARS = 16
_PICTURES = {"map": "Heatmap", "lines": "Lines", "all": "All lines", "table": "Table"}


class HeadPanel(QFrame):
    def __init__(self, session: Session, carry: Callable[[], object]) -> None:
        super().__init__()
        self.trace: Trace | None = None
        self.query = self.key = 0
        self._labels: tuple[str, ...] = ()
        self._barred = np.arange(1)  # the key of each bar
        self._first_lined = 0  # the query at the top of the token lines
        self._title = label("", "heading", wrap=False)
        self._habits = label("", "small", "muted")
        self._switch = button("Switch this head off", session.toggle_head)
        workbench = button("Open this head in the workbench", carry, "primary")
        self._picture = Segmented("Picture", _PICTURES)
        self._picture.changed.connect(lambda _: self._show_query())
        self._queries = TokenList("Query token")
        self._queries.activated.connect(self.select)
        self.heatmap = Heatmap(
            axes=("queries", "keys"),
            weights=True,
            largest_cell=(48, 36),
            height=250,
        )
        self.heatmap.setAccessibleName("Weights")
        self.heatmap.selected.connect(self.select)
        self.heatmap.table_elsewhere = self._toggle_table
        self.lines = named(TokenLines(height=250), "Token lines")
        self.lines.selected.connect(lambda line: self.select(self._first_lined + line))
        self.bars = named(Bars(tallest_row=28, height=250), "The query's weights")
        self.bars.selected.connect(lambda bar, _: self.select(self.query, int(self._barred[bar])))
        self._pictures = QStackedWidget()
        self._pictures.addWidget(self.heatmap)
        self._pictures.addWidget(self.lines)
        self._arithmetic = WeightArithmetic()
        self.setProperty("panel", "card")
        chooser = holding(row(label("Query", "strong", "query", wrap=False), self._queries))
        self.setLayout(
            column(
                FlowLayout(self._title, self._switch, workbench, spacing=10),
                self._habits,
                FlowLayout(self._picture, chooser, spacing=10),
                (row((self._pictures, 7), (self.bars, 3), spacing=16), 1),
                self._arithmetic,
                spacing=6,
                margins=(16, 12, 16, 10),
            )
        )

    def show_head(
        self, shown: Pass, shares: Shares | None, model: str, layer: int, head: int
    ) -> None:
        """The workbench's own engine redoes the head from its Q, K and V, keeping every stage."""
        run = shown.run
        scene, name = run.scene(layer, head), f"{model}, layer {layer}, head {head}"
        if shown.hides_first:  # The first query keeps it, as under a causal mask it has no other.
            mask = np.ones((len(run.ids),) * 2, bool)
            mask[1:, 0] = False
            scene, name = replace(scene, mask=mask), f"{name}, without the first token"
        self.trace = trace = attend(scene)
        for plot in (self.heatmap, self.lines):
            plot.set_caption(subject=name)
        self.bars.set_caption(subject=f"layer {layer}, head {head}")
        if run.labels != self._labels:
            self._labels = run.labels
            self._queries.list_tokens(run.labels)
            self.query = len(run.labels) - 1
        self._title.setText(f"Layer {layer}, head {head}")
        self._switch.setText(f"Switch this head {'on' if (layer, head) in run.off else 'off'}")
        self.show_habits(shown, shares, layer, head)
        self.heatmap.set_labels(self._labels, self._labels)
        self.heatmap.set_values(trace.weights[0], 1.0)
        self.select(self.query)

    def show_habits(self, shown: Pass, shares: Shares | None, layer: int, head: int) -> None:
        run, sentences = shown.run, []
        if shown.hides_first:
            sentences.append(
                "The first token is masked in these pictures only, so the other weights grow to "
                "add up to 1. The model still sees it."
            )
        if (layer, head) in run.off:
            sentences.append("Switched off: it still weighs the keys, but passes on zeros.")
        wanted = targets(run.ids, run.config.causal)
        for pattern in [] if shares is None else earned(shares, layer, head):
            assert shares is not None
            words = f"{pattern.title} head. Counting {pattern.queries}, {pattern.target} gets "
            words += f"{shares[pattern.name][layer, head]:.0%} of the weight in {pattern.texts}"
            if (target := wanted[pattern.name]).any():
                words += f", and {share(run.weights(layer, head), target):.0%} in yours"
            sentences.append(f"{words}.")
        if (group := run.config.group) > 1:
            first = head // group * group
            sentences.append(f"Heads {first} to {first + group - 1} share their keys and values.")
        self._habits.setText("\n".join(sentences) or "Select a weight to see its arithmetic.")

    def select(self, query: int, key: int | None = None) -> None:
        """With no `key`, the query's heaviest."""
        assert self.trace is not None
        self.query = query
        self.key = int(self.trace.weights[0, query].argmax()) if key is None else key
        self._show_query()

    def _toggle_table(self) -> None:
        """The T key moves the switch, or the next selection would put the table away."""
        self._picture.set_current("map" if self._picture.current() == "table" else "table")
        self._show_query()

    def _show_query(self) -> None:
        assert self.trace is not None
        weights, labels, picture = self.trace.weights[0], self._labels, self._picture.current()
        self._queries.setCurrentIndex(self.query)
        self.heatmap.set_row(self.query)
        self.heatmap.set_selected((self.query, self.key))
        self.heatmap.show_table(picture == "table")
        self._pictures.setCurrentWidget(self.lines if picture in ("lines", "all") else self.heatmap)
        mine = weights[self.query]
        self._barred = np.sort((-mine).argsort(kind="stable")[:_MOST_BARS])
        keys, is_whole = self._barred.tolist(), len(labels) <= _MOST_BARS
        names = [labels[key] if is_whole else f"{key + 1} {labels[key]}" for key in keys]
        note = "its weight on each key" if is_whole else f"its {_MOST_BARS} heaviest keys"
        self.bars.set_caption(note=note)
        self.bars.set_values(mine[self._barred], names)
        self.bars.set_selected((keys.index(self.key), 0) if self.key in keys else None)
        if picture == "all":
            self._first_lined = 0
            self.lines.set_weights(weights, labels, labels)
        else:  # Of a long text, the query's neighbours and its heaviest keys, so all have names.
            first = max(0, min(self.query - _MOST_BARS // 2, len(labels) - _MOST_BARS))
            self._first_lined, near = first, slice(first, first + _MOST_BARS)
            self.lines.set_weights(weights[near, keys], labels[near], names, self.query - first)
        self._arithmetic.show_weight(self.trace, self.query, self.key)
