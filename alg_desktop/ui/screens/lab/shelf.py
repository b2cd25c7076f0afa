"""The page for getting, opening and removing models."""

from collections.abc import Collection, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLineEdit, QProgressBar, QWidget

from alg_desktop import paths
from alg_desktop.errors import InputError
from alg_desktop.lab.openings import STARTER_LIMITS
from alg_desktop.pretrained import require_extra
from alg_desktop.pretrained.catalogue import SUGGESTIONS, Suggestion, format_size, short_name
from alg_desktop.pretrained.library import Installed, Library
from alg_desktop.pretrained.model_files import CONFIG
from alg_desktop.pretrained.naming import STARTER, starter_folder, title_of
from alg_desktop.ui.background import Job, Worker
from alg_desktop.ui.screens.lab.sketches import habit_sketches
from alg_desktop.ui.widgets import dialogs
from alg_desktop.ui.widgets.basics import Button, Notice, button, card, label, named
from alg_desktop.ui.widgets.layouts import (
    STRETCH,
    CentredColumn,
    clear,
    column,
    holding,
    row,
    scrolling,
)

if TYPE_CHECKING:
    from alg_desktop.pretrained.hub import Offer

_INVITATION = (
    "Type a sentence and watch every head of a trained transformer weigh it. Each is the sum that "
    "you did by hand: dot products, a scale, a softmax. Training has given some of them habits, "
    "sketched here, which you can find for yourself."
)
_PRIVACY = (
    "A model comes from huggingface.co only when you ask. After that it works offline, and your "
    "text never leaves this computer."
)


class Shelf(QWidget):
    opened = Signal(Path)
    removing = Signal(Path)
    left = Signal()

    def __init__(self, folders: Collection[str]) -> None:
        """`folders` are those that were opened before. Their owner keeps them up to date."""
        super().__init__()
        self._folders = folders
        self._own = column(spacing=8)
        self._library = Library()
        self._work = Worker(self)
        self.notice = Notice()
        self.back = button("Back to the model", self.left.emit, "link", "left")
        self._bar = named(QProgressBar(textVisible=False), "Download progress")
        self._status = label()
        self._cancel = button("Cancel", self._stop)
        self._progress = card(row((self._status, 1), self._cancel), self._bar, kind="accent")
        self._cards = column(spacing=8)
        self._name = QLineEdit(placeholderText="Or a name, such as gpt2 or bert-base-uncased")
        self._name.setAccessibleName("Name of a model on the hub")
        self._name.returnPressed.connect(self._look_up)
        others = row((self._name, 1), button("Look up", self._look_up))
        self._choices = holding(column(self._cards, others, spacing=12))
        page = column(
            self.back,
            label("Models", "title"),
            self._own,
            button("Open a folder…", self._pick),
            label("The same arithmetic, inside a real model", "heading"),
            label(_INVITATION, "quote"),
            habit_sketches(),
            self._choices,
            label(_PRIVACY, "small", "muted"),
            STRETCH,
            spacing=12,
        )
        # Messages stay outside the scrolling page, where they cannot be missed.
        area = scrolling(CentredColumn(page, 830, 14), "Models")
        self.setLayout(column(self.notice, self._progress, (area, 1)))
        self._progress.hide()

    def refresh(self) -> None:
        self._list_own()
        clear(self._cards)
        installed = {each.name: each for each in self._library.installed()}
        for each in SUGGESTIONS:
            self._add_card(each, each.summary, installed.pop(each.name, None))
        for model in installed.values():
            self._add_card(model, "", model)
        try:
            require_extra()
        except InputError as error:
            self.notice.show_message(str(error), "warn")
            self._choices.setEnabled(False)

    def _list_own(self) -> None:
        """The starter, the learner's finished runs, and the folders that were opened."""
        clear(self._own)
        start = button("Open", partial(self.opened.emit, starter_folder()), "primary")
        self._own.addWidget(_entry(STARTER, STARTER_LIMITS, "Built in", [start]))
        runs = sorted(each.parent for each in (paths.home() / "runs").glob(f"[!.]*/{CONFIG}"))
        for folder in dict.fromkeys((*runs, *map(Path, self._folders))):
            actions = [button("Open", partial(self.opened.emit, folder))]
            if folder not in runs:
                actions.insert(0, button("Forget", partial(self.removing.emit, folder), "quiet"))
            facts = "Trained by you" if folder in runs else str(folder)
            self._own.addWidget(_entry(short_name(title_of(folder)), "", facts, actions))

    def _add_card(
        self, model: Suggestion | Installed, summary: str, installed: Installed | None
    ) -> None:
        name = model.name
        facts = f"{name} · {format_size(model.size)} · licence: {model.licence}"
        if installed is None:
            actions = [button("Download", lambda: self._download(name), "plain", "download")]
        else:
            actions = [
                button("Remove", lambda: self._ask_to_remove(installed), "quiet"),
                button("Open", lambda: self.opened.emit(installed.folder)),
            ]
        self._cards.addWidget(_entry(short_name(name), summary, facts, actions))

    def _pick(self) -> None:
        dialogs.choose_folder(self, "Open a model's folder", self.opened.emit)

    def _ask_to_remove(self, model: Installed) -> None:
        def remove() -> None:
            self.removing.emit(model.folder)
            self._begin(f"Removing {model.name}…")
            self._cancel.hide()
            self._work.start(
                lambda _: self._library.remove(model.name), lambda _: self._end(), self._fail
            )

        question = f"This frees {format_size(model.size)}. You can download it again."
        dialogs.ask(self, f"Remove {short_name(model.name)}?", question, "Remove", remove)

    def _look_up(self) -> None:
        if not (name := self._name.text().strip()):
            self.notice.show_message("Type a model's name first, such as gpt2.", "warn")
            return
        self._begin(f"Asking about {name}…")
        self._work.start(
            lambda _: self._library.find(name) or _describe(name), self._take, self._fail
        )

    def _take(self, found: "Installed | Offer") -> None:
        """Open a model that is here, or ask whether to download one."""
        self._end()
        if isinstance(found, Installed):
            self.opened.emit(found.folder)
            return
        terms = f"{found.name} is {format_size(found.size)}. Its licence: {found.licence}."
        title = f"Download {short_name(found.name)}?"
        dialogs.ask(self, title, terms, "Download", lambda: self._download(found.name, found))

    def _download(self, name: str, offer: "Offer | None" = None) -> None:
        def work(job: Job) -> Installed:
            from alg_desktop.pretrained.hub import download

            return download(offer or _describe(name), self._library, job.report, job.cancelled)

        def advance(done: int, total: int) -> None:
            self._bar.setRange(0, 1000)
            self._bar.setValue(1000 * done // total)
            self._status.setText(f"Downloading {name}: {format_size(done)} of {format_size(total)}")

        self._begin(f"Downloading {name}…")
        self._work.start(work, self._take, self._fail).progressed.connect(advance)

    def _begin(self, status: str) -> None:
        self.notice.show_message("")
        self._status.setText(status)
        self._bar.setRange(0, 0)
        self._progress.show()
        self._cancel.show()
        self._cancel.setFocus(Qt.FocusReason.OtherFocusReason)
        self._choices.setEnabled(False)

    def _end(self) -> None:
        self._choices.setEnabled(True)
        self._progress.hide()
        self.refresh()

    def _stop(self) -> None:
        self._work.cancel()
        self._end()
        self.notice.show_message("Cancelled. Nothing was kept.")

    def _fail(self, error: InputError) -> None:
        self._end()
        self.notice.show_message(str(error), "bad")


def _entry(name: str, summary: str, facts: str, actions: Sequence[Button]) -> QWidget:
    for action in actions:
        action.setAccessibleName(f"{action.text()} {name}")
        action.setAccessibleDescription(facts)
    lines = [label(name, "strong"), label(summary), label(facts, "small", "muted")]
    for line in lines:
        line.setMinimumWidth(1)  # A long path has no space to wrap at.
    words = column(*(line for line in lines if line.text()), spacing=2)
    entry = card(row((words, 1), *actions))
    entry.setContentsMargins(0, -4, 0, -4)
    return entry


def _describe(name: str) -> "Offer":
    from alg_desktop.pretrained.hub import describe  # slow to import, so left to the worker

    return describe(name)
