"""Choosing a text, and fetching a public one that is not here yet."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QProgressBar

from alg_desktop.errors import InputError
from alg_desktop.training.kept.plan import Plan
from alg_desktop.training.texts import BUILT_IN
from alg_desktop.training.texts.public import PublicText
from alg_desktop.ui.background import Worker
from alg_desktop.ui.screens.lab.train.options import CardGrid, Option
from alg_desktop.ui.screens.lab.train.page import Action, TrainPage
from alg_desktop.ui.screens.lab.train.settings import RecipeFields
from alg_desktop.ui.screens.lab.train.text_preview import TextPreview
from alg_desktop.ui.widgets.basics import Disclosure, button, label, named
from alg_desktop.ui.widgets.dialogs import choose_file, choose_folder
from alg_desktop.ui.widgets.layouts import STRETCH, column, holding, row

_OWN = "own"
_OWN_TITLE = "Your own text"


class ChoosePage(TrainPage):
    title = "Train your own GPT"
    chosen = Signal(object)  # a Plan
    refused = Signal(str)
    code_wanted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._path: Path | None = None
        self._download = Worker(self)
        self._own = Option(_OWN_TITLE, "Drop a file or a folder here, in any language.")
        links = row(
            button("Choose a file…", self._ask_for_file, "link"),
            button(
                "A folder…", lambda: choose_folder(self, "Texts to train on", self.take), "link"
            ),
            STRETCH,
            spacing=4,
        )
        self._own.add(links)
        built_in = {key: Option(each.title, each.about) for key, each in BUILT_IN.items()}
        self._texts = CardGrid("Text", built_in | {_OWN: self._own})
        self._texts.changed.connect(self._follow_text)
        self._preview = TextPreview()
        self._settings = RecipeFields()
        self._more = Disclosure("Size and settings", self._settings)
        self.with_code = QCheckBox("Train with my code")
        self.with_code.toggled.connect(self._follow_code)
        self._your_code = button("Your code", self.code_wanted.emit, "link")
        self._note = label(role="small", tone="muted")
        self._progress = named(QProgressBar(textVisible=False), "Download")
        self._progress.hide()
        self.foot = holding(column(self._note, self._progress, spacing=4))
        introduction = label(
            "A small model starts from random numbers, and learns to guess what comes next. "
            "Choose what it reads.",
            tone="muted",
        )
        code = row(self.with_code, self._your_code, STRETCH)
        self.setLayout(
            column(introduction, self._texts, self._preview, code, self._more, STRETCH, spacing=12)
        )
        self._follow_text()

    def action(self) -> Action:
        if self._download.busy:
            return Action("Cancel", self._cancel)
        if self._texts.current() == _OWN and self._path is None:
            return Action("Choose a text…", self._ask_for_file)
        return Action("Download and train" if self._missing() else "Start training", self._start)

    def offer_code(self, functions: int) -> None:
        """How many of the learner's functions have passed."""
        self.with_code.setVisible(functions > 0)
        self.with_code.setChecked(self.with_code.isChecked() and functions > 0)
        self._your_code.setText("Your code" if functions else "Write its parts yourself")

    def take(self, path: Path) -> None:
        self._path = path.absolute()
        self._own.describe(_OWN_TITLE, path.name)
        self._texts.choose(_OWN)
        self._follow_text()

    def _ask_for_file(self) -> None:
        choose_file(self, "A text to train on", "All files (*)", self.take)

    def _missing(self) -> PublicText | None:
        text = BUILT_IN.get(self._texts.current())
        return text.missing_source() if text else None

    def _follow_text(self) -> None:
        text = BUILT_IN.get(self._texts.current())
        own = {"family": "gpt2"} if self.with_code.isChecked() else {}  # The tasks build a GPT-2.
        self._settings.suit({**(text.recipe if text else {}), **own})
        self._preview.show_text(text or self._path)
        note = "It runs on this computer, and you can pause it at any time."
        if self.with_code.isChecked():
            # Their code is slower, so it gets a quick run, unless a skill needs every step.
            self._settings.set_size("standard" if text and "steps" in text.recipe else "quick")
            note = "Your code is slower than ours, so this may take a few minutes."
            if text and text.recipe.get("family") == "llama":
                note += (
                    " It builds a GPT-2, which learns this skill later and less well than a Llama."
                )
        if text and isinstance(public := text.source, PublicText):
            size = f" The download is {public.size / 1e6:.1f} MB." if self._missing() else ""
            note = public.credit + size
        self._note.setText(note)
        self.changed.emit()

    def _follow_code(self, with_code: bool) -> None:
        self._settings.set_size("standard")
        self._settings.keep_to_the_tasks(with_code)
        self._follow_text()

    def _start(self) -> None:
        key, own_code = self._texts.current(), self.with_code.isChecked()
        try:
            recipe = self._settings.recipe()
        except InputError as error:
            self._more.set_open(True)
            self.refused.emit(str(error))
            return
        if key == _OWN:
            self.chosen.emit(Plan(recipe=recipe, path=str(self._path), own_code=own_code))
            return
        plan = Plan(recipe=recipe, built_in=key, own_code=own_code)
        if missing := self._missing():
            self._fetch(missing, plan)
        else:
            self.chosen.emit(plan)

    def _fetch(self, public: PublicText, plan: Plan) -> None:
        def arrived(_: Path) -> None:
            self._follow_download()
            self._follow_text()
            self.chosen.emit(plan)

        def failed(error: InputError) -> None:
            self._follow_download()
            self.refused.emit(str(error))

        self._progress.setRange(0, public.size)
        self._progress.setValue(0)
        task = self._download.start(lambda t: public.fetch(t.report, t.cancelled), arrived, failed)
        task.progressed.connect(lambda done, _: self._progress.setValue(done))
        self._follow_download()

    def _cancel(self) -> None:
        self._download.cancel()
        self._follow_download()

    def _follow_download(self) -> None:
        self._progress.setVisible(self._download.busy)
        self._texts.setEnabled(not self._download.busy)
        self.changed.emit()
