"""Write: the text on the left, and on the right the candidates for one place in it."""

import math

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QCheckBox

from alg_desktop.errors import InputError
from alg_desktop.interpret.findings import percent
from alg_desktop.lab.draft import Draft, Reader, as_read
from alg_desktop.lab.openings import STARTER_LIMITS
from alg_desktop.nn.ops import Array
from alg_desktop.numbers import format_number
from alg_desktop.pretrained.model import Model
from alg_desktop.transformer.generation import MAX_TEXT, draw, require_prediction, window_start
from alg_desktop.ui.background import Job
from alg_desktop.ui.plots.token_text import Token, TokenText
from alg_desktop.ui.screens.lab.session import Session
from alg_desktop.ui.screens.lab.view import SIDE_BY_SIDE_FROM, ModelView
from alg_desktop.ui.screens.lab.write.candidates import Candidates
from alg_desktop.ui.widgets.basics import button, label, named, panel
from alg_desktop.ui.widgets.layouts import (
    STRETCH,
    FlowLayout,
    SideBySide,
    clear,
    column,
    row,
    scrolling,
)

TOKENS_AT_A_PRESS = 40
_PACE = 90  # ms that each token's candidates stay in view
_DEEPEST_SURPRISE = math.log(1000)
_NEXT = Token("  ?  ", "the next token", "muted")


class WriteView(ModelView):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.draft: Draft | None = None
        self._place = 0  # whose candidates are shown; one past the end is the next token
        self._logits: Array | None = None  # for that place, once they are known
        self._reader: Reader | None = None
        self._candidates: Candidates | None = None
        self._earlier: list[Draft] = []
        self._off = session.off
        self._is_ready = False  # whether the draft is of the session's text and heads
        self._beginning = ""
        self._texts: set[str] = set()  # the session's texts that belong to this draft
        self._seed = self._left_to_write = 0
        self._pace = QTimer(self, singleShot=True, interval=_PACE)
        self._pace.timeout.connect(self._write_one)

        self.text = named(TokenText("surprise, in nats", _DEEPEST_SURPRISE), "The text so far")
        self.text.selected.connect(lambda place, _: self._inspect(place))
        self._shade = QCheckBox("Shade by surprise")
        self._shade.toggled.connect(lambda _: self._show_text())
        self._hint = label("", "small", "muted")
        self._page = scrolling(column(self.text), "The written text")
        left = column((self._page, 1), self._shade, self._hint, margins=(16, 14, 16, 12))
        self._title, self._about = label("", "heading"), label("", "small", "muted")
        self._why = button("Why this token?", self._ask_why, "link", "search")
        self._holder = column()
        right = column(self._title, self._about, self._why, (self._holder, 1), spacing=4)
        self._body = SideBySide(
            SIDE_BY_SIDE_FROM, (panel(left), 60), (scrolling(right, "Candidates' pane"), 40)
        )
        self._go = self.filled_button("Write", self._write_or_stop)
        self._one = button("One token", lambda: self._write(1))
        self._undo = button("Undo", self._take_back, "quiet", "undo")
        self._again = button("Start again", self._start_again, "quiet")
        footer = row((FlowLayout(self._again, self._undo), 1), self._one, self._go)
        self.setLayout(column(self.notice, (self._body, 100), STRETCH, footer))
        self.forget()

    def forget(self) -> None:
        super().forget()
        self.draft = self._reader = self._candidates = self._logits = None
        self._earlier, self._texts, self._is_ready = [], set(), False
        clear(self._holder)
        self._body.hide()
        self._stop()

    def compute(self, model: Model) -> None:
        session, kept = self.session, self.draft if self.session.text in self._texts else None
        self._logits, self._is_ready = None, False
        if kept is None or session.off != self._off:  # Undo would bring back stale surprises.
            self._earlier, self._off = [], session.off
        self._stop()
        try:
            require_prediction(model.config)
        except InputError as error:
            self.refuse(error)
            return
        self._reader = reader = Reader(model, session.off)
        read, text = session.reader(), session.text

        def work(job: Job) -> Draft:
            ids = kept.ids if kept else tuple(read())
            return reader.draft(ids, kept.typed if kept else len(ids), job.cancelled)

        def begin(draft: Draft) -> None:
            self._is_ready = True
            if kept is None:
                self._beginning, self._texts = text, {text}
            if self._candidates is None:
                self._candidates = Candidates(model)
                self._candidates.taken.connect(self._take)
                self._candidates.refused.connect(lambda why: self.refuse(InputError(why)))
                self._holder.addWidget(self._candidates)
            self.notice.show_message("")
            self._body.show()
            self._show_draft(draft, self._place if kept else len(draft.ids))

        self.work.start(work, begin, self.refuse)

    def refuse(self, error: InputError) -> None:
        super().refuse(error)
        if self._logits is None and self._candidates is not None:
            self._candidates.show_logits(None)
        self._stop()

    def hideEvent(self, event: QHideEvent) -> None:
        self._stop()

    # Writing.

    def _write_or_stop(self) -> None:
        if self._left_to_write:
            self._stop()
        else:
            self._write(TOKENS_AT_A_PRESS)

    def _write(self, count: int) -> None:
        assert self.draft is not None
        self._earlier.append(self.draft)
        self._left_to_write = count
        if self._place < len(self.draft.ids):
            self._show_draft(self.draft, len(self.draft.ids))
        else:
            self._write_one()
        self._show_buttons()

    def _write_one(self) -> None:
        draft, logits, model = self.draft, self._logits, self.session.model
        if not (draft and model and self._candidates and self._left_to_write) or logits is None:
            return
        if len(draft.ids) >= MAX_TEXT:
            self.refuse(InputError(f"The text has reached the limit of {MAX_TEXT:,} tokens."))
            return
        token = draw(self._candidates.sampling.chances(logits), self._seed, len(draft.ids))
        self._left_to_write = 0 if token in model.endings else self._left_to_write - 1
        self._show_draft(draft.with_token(self._place, token, logits), self._place + 1)

    def _stop(self) -> None:
        self._left_to_write = 0
        self._pace.stop()
        self._show_buttons()

    def _take(self, token: int) -> None:
        draft, place, logits = self.draft, self._place, self._logits
        self._stop()
        if draft is None or logits is None or draft.ids[place : place + 1] == (token,):
            return
        if place < draft.typed:
            self.notice.show_message("You typed that token. Change it in the field above.")
            return
        self._earlier.append(draft)
        self._show_draft(draft.with_token(place, token, logits), place + 1)

    def _take_back(self) -> None:
        self._stop()
        draft = self._earlier.pop()
        self._show_draft(draft, len(draft.ids))

    def _start_again(self) -> None:
        """With new random numbers, or the model would write the same again."""
        assert self.draft is not None
        self._stop()
        self._seed += 1
        self._earlier.append(self.draft)
        ids, typed, surprises = self.draft.ids, self.draft.typed, self.draft.surprises
        self._show_draft(Draft(ids[:typed], typed, surprises[:typed]), typed)
        if self.session.text != self._beginning:
            self.session.offer_text(self._beginning)

    def _inspect(self, place: int) -> None:
        assert self.draft is not None
        self._stop()
        if self._is_ready:
            self._show_draft(self.draft, place)

    def _ask_why(self) -> None:
        draft, model, place = self.draft, self.session.model, self._place
        assert draft is not None and model is not None
        seen = draft.ids[window_start(model.config, draft.ids[:place]) : place]
        text = model.tokenizer.decode(list(seen))
        self._texts.add(text)
        self.session.explain(text, seen, draft.ids[place] if place < len(draft.ids) else None)

    # Showing.

    def _show_draft(self, draft: Draft, place: int) -> None:
        reader, candidates = self._reader, self._candidates
        assert reader is not None and candidates is not None
        self.draft, self._place, self._logits = draft, place, None
        self.notice.show_message("")
        self._show_text()
        self._show_place()
        self._show_buttons()
        if place == 0:
            self.work.cancel()
            candidates.show_logits(None)
            return

        def show(logits: Array) -> None:
            self._logits = logits
            candidates.show_logits(logits, next(iter(draft.ids[place:]), None))
            self._show_buttons()
            box = self.text.cell_rect(place)
            self._page.ensureVisible(box.x(), box.center().y(), 0, box.height())
            if self._left_to_write:
                self._pace.start()

        self.work.start(
            lambda job: reader.logits(draft.ids[:place], job.cancelled), show, self.refuse
        )

    def _show_text(self) -> None:
        draft, model = self.draft, self.session.model
        if draft is None or model is None:
            return
        tokens = [
            Token(text, model.label(token), "ink" if at < draft.typed else "accent")
            for at, (token, text) in enumerate(
                zip(draft.ids, as_read(model, draft.ids), strict=True)
            )
        ]
        is_shaded = self._shade.isChecked()
        self.text.set_tokens([*tokens, _NEXT], np.append(draft.surprises, np.nan), is_shaded)
        self.text.set_selected((self._place, 0))
        hint = "Pick any token to see its rivals."
        if is_shaded:
            hint = "The stronger the shade, the less the model expected that token."
        self._hint.setText(f"{hint} {STARTER_LIMITS}" if self.session.is_starter else hint)

    def _show_place(self) -> None:
        draft, model, place = self.draft, self.session.model, self._place
        assert draft is not None and model is not None
        title, about = "What comes next?", "Pick a candidate to take it, or let the model draw one."
        if place < len(draft.ids):
            title, surprise = (
                f"“{model.label(draft.ids[place])}” and its rivals",
                draft.surprises[place],
            )
            about = "Nothing comes before the first token, so nothing predicts it."
            if place:
                about = f"The model gave it {percent(math.exp(-surprise))}: "
                about += f"a surprise of {format_number(surprise, 2)} nats."
                about += " Pick a rival to go on from there." * (place >= draft.typed)
        elif draft.ids[-1] in model.endings and place > draft.typed:
            about = "The model ended its text here. It can still be made to go on."
        if unseen := window_start(model.config, draft.ids[:place]):
            about += f" The first {unseen:,} tokens no longer fit its context."
        self._title.setText(title)
        self._about.setText(about)
        self._why.setText("Why this token?" if place < len(draft.ids) else "Why the favourite?")

    def _show_buttons(self) -> None:
        draft = self.draft if self._is_ready else None
        self._why.setEnabled(draft is not None and self._place > 0)
        self._go.setText("Stop" if self._left_to_write else "Write")
        self._go.setEnabled(draft is not None)
        self._one.setEnabled(draft is not None)
        self._undo.setEnabled(draft is not None and bool(self._earlier))
        self._again.setEnabled(draft is not None and len(draft.ids) > draft.typed)
