"""The whole model at a glance: its grid of heads, the badges' key, and the next token."""

from functools import partial

from PySide6.QtWidgets import QCheckBox, QWidget

from alg_desktop.interpret.patterns import PATTERNS, THRESHOLD, Pattern, Shares
from alg_desktop.interpret.ranking import by_size
from alg_desktop.lab.passes import Pass
from alg_desktop.ui.screens.lab.heads.head_grid import HeadGrid
from alg_desktop.ui.screens.lab.heads.next_tokens import NextTokens
from alg_desktop.ui.screens.lab.heads.ranking import HeadRanking
from alg_desktop.ui.screens.lab.session import Session
from alg_desktop.ui.widgets.basics import Disclosure, button, card, label
from alg_desktop.ui.widgets.layouts import STRETCH, FlowLayout, column, row

_MEASURING = "Measuring each head's habits…"
_CAUTION = (
    "Weights show where a head looks, not why the model answers as it does. "
    "Switching the head off tests whether it matters."
)


class HeadsOverview(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self.grid = session, HeadGrid(session)
        self._finders = {
            each: button(each.title, partial(self._find, each), "link") for each in PATTERNS
        }
        for finder in self._finders.values():
            finder.setProperty("role", "small")
        self._measuring = label(_MEASURING, "small", "muted")
        self.next_tokens = NextTokens()
        self.hide_first = QCheckBox("Leave out the first token")
        self._ranking = HeadRanking(session)
        heading = row(
            label("Every head", "strong", wrap=False),
            (label("↓ layers   → heads, both from 0", "small", "muted"), 1),
        )
        self.setLayout(
            column(
                heading,
                (self.grid, 100),
                self._measuring,
                FlowLayout(*self._finders.values(), spacing=2),
                self.hide_first,
                Disclosure("Rank heads by their attention to a token", self._ranking),
                card(self.next_tokens),
                label(_CAUTION, "small", "muted"),
                STRETCH,
                spacing=6,
            )
        )

    def show_pass(self, shown: Pass, shares: Shares | None) -> None:
        self.grid.show_pass(shown, shares)
        self.next_tokens.show_pass(shown)
        self._ranking.show_pass(shown)
        self._measuring.setVisible(shares is None)
        for pattern, finder in self._finders.items():
            count = len(self._holders(pattern))
            finder.setVisible(shares is not None)
            finder.setEnabled(count > 0)
            finder.setText(f"{pattern.letter}: {pattern.title.lower()} ({count})")
            finder.setToolTip(f"Go to the next head that looks at {pattern.target}")

    def show_unmeasured(self, why: str) -> None:
        self._measuring.setText(why)

    def forget(self) -> None:
        """Let go of the pass, and with it the model's weights."""
        self.grid.shown = self._ranking.shown = None
        self._measuring.setText(_MEASURING)

    def _holders(self, pattern: Pattern) -> list[tuple[int, int]]:
        """The heads with this badge, the strongest first."""
        if self.grid.shares is None:
            return []
        ranked = by_size(self.grid.shares[pattern.name])
        return [head for head, share in ranked if share >= THRESHOLD]

    def _find(self, pattern: Pattern) -> None:
        heads, here = self._holders(pattern), self._session.head
        self._session.choose(*heads[(heads.index(here) + 1) % len(heads) if here in heads else 0])
