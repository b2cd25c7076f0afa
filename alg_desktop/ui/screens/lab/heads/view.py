"""Heads: every head on the left, and one of them on the right."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer

from alg_desktop.errors import InputError
from alg_desktop.interpret.patterns import Shares
from alg_desktop.lab.passes import Pass, compute
from alg_desktop.pretrained.catalogue import Example, suggestion
from alg_desktop.pretrained.config import FAMILY_TITLES
from alg_desktop.ui.background import Worker
from alg_desktop.ui.screens.lab.heads.head_panel import HeadPanel
from alg_desktop.ui.screens.lab.heads.overview import HeadsOverview
from alg_desktop.ui.screens.lab.session import Session
from alg_desktop.ui.screens.lab.view import ModelView
from alg_desktop.ui.widgets.basics import button, label, restyle
from alg_desktop.ui.widgets.layouts import (
    STRETCH,
    FlowLayout,
    SideBySide,
    clear,
    column,
    holding,
    scrolling,
)

if TYPE_CHECKING:
    from alg_desktop.pretrained.model import Model

_PAINTING_PAUSE = 100  # ms for the first maps to show, before the badges take every core
_SIDE_BY_SIDE_FROM = 860


class HeadsView(ModelView):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.shown: Pass | None = None
        self.shares: Shares | None = None
        self._measuring = Worker(self)
        self._example: Example | None = None  # asked for, and waiting for its pass
        self._tried: Example | None = None
        self._examples = FlowLayout(spacing=2)
        self._status = label("", "small", "muted")
        self.overview, self.panel = HeadsOverview(session), HeadPanel(session, self._carry)
        hints = SideBySide(_SIDE_BY_SIDE_FROM, holding(self._examples), (self._status, 1))
        self._body = SideBySide(_SIDE_BY_SIDE_FROM, (self.overview, 39), (self.panel, 61))
        page = column(hints, self.notice, (self._body, 100), STRETCH, spacing=6)
        self.setLayout(column(scrolling(page, "The model's heads")))
        self._body.hide()

        self.overview.hide_first.toggled.connect(lambda _: self.invalidate())
        session.head_chosen.connect(self.resume)

    def forget(self) -> None:
        super().forget()
        self._measuring.cancel()
        self.shown = self.shares = self._example = self._tried = None
        self.overview.forget()
        self._status.setText("")
        clear(self._examples)
        self._body.hide()

    def compute(self, model: "Model") -> None:
        session, previous = self.session, self.shown
        if previous is None:
            self._offer_examples()
        read, off, hide_first = session.reader(), session.off, self.overview.hide_first.isChecked()
        text = session.text
        self.work.start(
            lambda job: compute(model, text, read(), off, hide_first, previous, job.cancelled),
            self._show_pass,
            self.refuse,
        )
        self._show_status()

    def refuse(self, error: InputError) -> None:
        self._example = None
        stale = " The maps are of the text before." * (self.shown is not None)
        self.notice.show_message(f"{error}{stale}", "warn")
        self._show_status()

    def _offer_examples(self) -> None:
        clear(self._examples)
        if (known := suggestion(self.session.title)) is None:
            return
        self._examples.addWidget(label("Try", "small", "muted", wrap=False))
        for example in known.examples:
            self._examples.addWidget(button(example.title, partial(self._try, example), "link"))
        if not self.session.is_head_chosen:
            self.session.choose(known.examples[0].layer, known.examples[0].head)

    def _try(self, example: Example) -> None:
        self.session.offer_text(example.text, off=())
        self._example = self._tried = example

    def _show_pass(self, shown: Pass) -> None:
        example, self._example, self.shown = self._example, None, shown
        self.overview.show_pass(shown, self.shares)
        if example is not None and example.text == shown.text:
            self.session.choose(example.layer, example.head)
            self.panel.select(example.query % len(shown.run.ids))
        else:
            self.resume()
        self.notice.show_message("")
        self._body.show()
        QTimer.singleShot(_PAINTING_PAUSE, self, self._measure)

    def resume(self) -> None:
        if self.shown is not None and self.isVisible():
            self.overview.grid.choose(*self.session.head)
            self.panel.show_head(self.shown, self.shares, self.session.title, *self.session.head)
            self._show_status()

    def _carry(self) -> None:
        assert self.shown is not None
        self.session.carry_head(self.shown.run, self.panel.query)

    def _measure(self) -> None:
        if (shown := self.shown) and self.shares is None and not self._measuring.busy:
            from alg_desktop.interpret.badges import measure

            self._measuring.start(
                lambda job: measure(shown.model, job.cancelled), self._badge, self._not_measured
            )

    def _badge(self, shares: Shares) -> None:
        self.shares = shares
        if self.shown is not None:
            self.overview.show_pass(self.shown, shares)
            self.resume()

    def _not_measured(self, error: InputError) -> None:
        self.overview.show_unmeasured(f"The badges were not measured. {error}")

    def _show_status(self) -> None:
        shown, tried = self.shown, self._tried
        words, tone = "Computing…" * self.work.busy, "muted"
        if shown is not None and (self.session.is_quick or not words):
            if tried and (tried.text, tried.layer, tried.head) == (shown.text, *self.session.head):
                words, tone = tried.look_for, "ink"
            else:
                words = _summary(shown)
        self._status.setText(words)
        restyle(self._status, tone=tone)


def _summary(shown: Pass) -> str:
    run, config = shown.run, shown.run.config
    words = f"{len(run.ids)} of {config.token_limit} tokens. {FAMILY_TITLES[config.family]}, "
    words += f"{config.layers} layers of {config.heads} heads."
    if any(token.startswith(" ") for token in run.tokens):
        words += " A dot (·) marks a space."
    if any(token.startswith("##") for token in run.tokens):
        words += " ## marks the rest of a word."
    return words
