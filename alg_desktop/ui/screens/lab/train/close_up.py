"""One frame seen closely: the skill's score, and what the model writes or where a head looks."""

from PySide6.QtWidgets import QPlainTextEdit, QProgressBar, QSizePolicy, QStackedWidget, QWidget

from alg_desktop.nn import Array
from alg_desktop.training.kept.frames import Frame, ReplayHeading
from alg_desktop.training.texts import CASES
from alg_desktop.ui.plots.heatmap import Heatmap
from alg_desktop.ui.widgets.basics import Segmented, label, named
from alg_desktop.ui.widgets.layouts import column, holding, row

_VISIBLE = str.maketrans({" ": "␣", "\n": "↵", "\t": "⇥"})


class CloseUp(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._score, self._skill_name = label(role="title", wrap=False), label(role="strong")
        self._skill_note = label(role="small", tone="muted")
        self._bar = named(QProgressBar(textVisible=False, maximum=100), "Skill")
        words = column(self._skill_name, self._skill_note, spacing=0)
        self._skill = holding(column(row((words, 1), self._score), self._bar, spacing=6))
        self._sample, self._other_sample = _page("Sample"), _page("The other run’s sample")
        self._other_name = label(role="small", tone="muted")
        self._map = Heatmap("Head", axes=("query", "key"), weights=True, largest_cell=(40, 40))
        self._pages = QStackedWidget()
        self._pages.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._pages.setMinimumHeight(240)
        samples = column(self._sample, self._other_name, self._other_sample, spacing=4)
        self._pages.addWidget(holding(samples))
        self._pages.addWidget(self._map)
        self.switch = Segmented("Close-up", {"writes": "What it writes", "looks": "Where it looks"})
        self.switch.changed.connect(self.turn_to)
        self.setLayout(column(self._skill, self.switch, (self._pages, 1), spacing=10))

    def turn_to(self, page: str) -> None:
        self.switch.set_current(page)
        self._pages.setCurrentIndex(int(page == "looks"))

    def show_frame(
        self,
        heading: ReplayHeading | None,
        frame: Frame | None,
        other_name: str,
        other: Frame | None,
    ) -> None:
        skill = frame.skill if frame else None
        self._skill.setVisible(bool(heading and heading.skill))
        self._skill_name.setText(heading.skill if heading else "")
        self._score.setText("–" if skill is None else f"{skill:.0%}")
        self._bar.setValue(round(100 * (skill or 0)))
        note = f"of {CASES} unseen cases"
        if other and other.skill is not None:
            note = f"{other_name}: {other.skill:.0%}"
        self._skill_note.setText(note)
        for page, shown in ((self._sample, frame), (self._other_sample, other)):
            if (text := shown.sample if shown else "") != page.toPlainText():
                page.setPlainText(text)
        self._other_name.setText(other_name)
        for each in (self._other_name, self._other_sample):
            each.setVisible(other is not None)
        self._map.set_blank(frame is None)

    def show_map(self, title: str, weights: Array, heading: ReplayHeading) -> None:
        tokens = [each.translate(_VISIBLE) for each in heading.tokens]
        self._map.set_caption(title=title)
        self._map.set_labels(tokens, tokens)
        self._map.set_values(weights, 1)


def _page(name: str) -> QPlainTextEdit:
    page = named(QPlainTextEdit(readOnly=True, tabChangesFocus=True), name)
    page.setProperty("role", "reading")
    page.setMinimumHeight(60)
    return page
