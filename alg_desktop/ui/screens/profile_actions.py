"""The File menu's dealings with the profile: back up, restore, reset, recover, export notes."""

from pathlib import Path

from PySide6.QtWidgets import QWidget

from alg_desktop import files
from alg_desktop.numbers.phrases import counted
from alg_desktop.progress import backups
from alg_desktop.progress.clock import date_in_words
from alg_desktop.progress.notebook import notebook_markdown
from alg_desktop.ui.context import Context
from alg_desktop.ui.widgets import dialogs
from alg_desktop.ui.widgets.basics import button, label
from alg_desktop.ui.widgets.layouts import STRETCH, row

_BACKUPS = f"Progress backups (*{backups.SUFFIX});;All files (*)"


class ProfileActions:
    def __init__(self, context: Context, window: QWidget) -> None:
        self._context, self._store, self._window = context, context.store, window

    def back_up(self) -> None:
        name = f"progress-{self._store.clock():%Y-%m-%d}{backups.SUFFIX}"
        dialogs.choose_destination(self._window, "Back up progress", name, _BACKUPS, self._back_up)

    def restore(self) -> None:
        dialogs.choose_file(self._window, "Restore progress", _BACKUPS, self._confirm_restore)

    def reset(self) -> None:
        dialogs.ask(
            self._window,
            "Reset this course?",
            f"This forgets your place, mastery, reviews, notes and drafts in "
            f"“{self._context.course.title}”. Other courses are not touched. {self._safety_net()}",
            "Reset",
            self._reset,
        )

    def export_notebook(self) -> None:
        dialogs.choose_destination(
            self._window, "Export notebook", "notebook.md", "Markdown (*.md)", self._export
        )

    def offer_recovery(self) -> None:
        """After the profile was lost. Closing the offer unanswered brings it back next time."""
        if (backup := self._store.recovery) is None:
            return
        made = backups.made_at(backup)
        when = f" from {date_in_words(made)} at {made:%H:%M}" if made else ""

        def offer() -> None:
            text = (
                f"Your progress file was damaged or missing. The latest backup{when} has "
                f"{_described(backups.tally(backup))}."
            )
            afresh = button("Start afresh, and do not ask again", kind="link")
            title = "Restore your progress?"
            sheet = dialogs.Sheet(
                self._window, title, label(text), row(afresh, STRETCH), action="Restore"
            )
            afresh.clicked.connect(self._store.decline_recovery)
            afresh.clicked.connect(sheet.reject)
            sheet.accepted.connect(
                lambda: dialogs.attempt(self._window, lambda: self._restore(backup))
            )
            sheet.open()

        dialogs.attempt(self._window, offer)

    def _safety_net(self) -> str:
        if not self._store.saving:
            return "Progress is not being saved at present, so no copy can be kept."
        return f"A copy of your present progress is kept in {self._store.rotation.folder}."

    def _back_up(self, path: Path) -> None:
        self._store.back_up(path)
        self._context.message.emit(f"Backed up to {path}")

    def _confirm_restore(self, path: Path) -> None:
        text = (
            f"{path.name} has {_described(backups.tally(path))}. Restoring it replaces your "
            f"progress in every course. {self._safety_net()}"
        )
        title = "Restore this backup?"
        dialogs.ask(self._window, title, text, "Restore", lambda: self._restore(path))

    def _restore(self, path: Path) -> None:
        self._store.restore(path)
        self._replaced("Your progress has been restored")

    def _reset(self) -> None:
        copy = self._store.reset(self._context.tutor.records.course_id)
        undo = f". To undo this, restore {copy.name}" if copy else ""
        self._replaced(f"The course has been reset{undo}")

    def _replaced(self, message: str) -> None:
        self._context.tutor.refresh()
        self._context.profile_replaced.emit()
        self._context.message.emit(message)  # Last, or the new screens would cover it.

    def _export(self, path: Path) -> None:
        notes = self._context.tutor.records.notes()
        files.write_atomically(path, notebook_markdown(self._context.course, notes))
        self._context.message.emit(f"Notebook saved to {path}")


def _described(held: backups.Tally) -> str:
    return (
        f"{counted(held.read, 'lesson')} read, {counted(held.mastered, 'concept')} mastered "
        f"and {counted(held.notes, 'note')}"
    )
