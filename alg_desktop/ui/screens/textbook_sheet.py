"""The sheet that puts the works that a course cites on this computer."""

from pathlib import Path

from PySide6.QtWidgets import QProgressBar, QWidget

from alg_desktop.course.sources.textbook import Textbook
from alg_desktop.course.sources.works import cited_sections
from alg_desktop.errors import InputError
from alg_desktop.ui.background import Job, in_background
from alg_desktop.ui.context import Context
from alg_desktop.ui.theme import px
from alg_desktop.ui.widgets import dialogs
from alg_desktop.ui.widgets.basics import Notice, button, label
from alg_desktop.ui.widgets.layouts import FlowLayout, column


class TextbookSheet(dialogs.Sheet):
    """Closing it cancels a download; the sections already fetched are kept."""

    def __init__(self, parent: QWidget, context: Context) -> None:
        # With none cited, all are offered, for an author who is about to cite one.
        self._sections = cited_sections(context.course) or None
        book = Textbook(sections=self._sections)
        size = sum(each.size for each in book.sections.values()) / 1e6
        about = label(
            f"{'The lessons cite' if self._sections else 'A course can cite'} these works. With "
            "them on this computer, each quoted passage is checked and opens in its place. They "
            f"take {max(size, 0.1):.1f} MB, from their authors’ repositories on GitHub."
        )
        credits = column(*(label(work.credit, "small", "muted") for work in book.works), spacing=4)
        status, bar = Notice(), QProgressBar(textVisible=False)
        get = button("Download them", kind="primary", icon_name="download")
        folder, archive = button("Use a folder…"), button("Use a zip file…")
        choices = FlowLayout(get, folder, archive)
        super().__init__(parent, "The cited works", about, credits, status, bar, choices)
        self.setMinimumWidth(min(px(600), parent.window().width()))
        self._context, self._status, self._bar, self._get = context, status, bar, get
        self._imports = (folder, archive)
        get.clicked.connect(self._download)
        title = "Choose your copy of the works"
        folder.clicked.connect(lambda: dialogs.choose_folder(self, title, self._add))
        archive.clicked.connect(lambda: dialogs.choose_file(self, title, "Zip (*.zip)", self._add))
        self._show_status()

    def _download(self) -> None:
        absent = Textbook(sections=self._sections).missing

        def fetch(job: Job) -> object:
            return Textbook(sections=absent).download(job.report, job.cancelled)

        self._get.setEnabled(False)
        self._bar.show()
        in_background(self, fetch, self._arrived, self._failed).progressed.connect(self._advance)

    def _advance(self, done: int, total: int) -> None:
        self._bar.setMaximum(total)
        self._bar.setValue(done)

    def _add(self, path: Path) -> None:
        self._arrived(Textbook().add(path))

    def _arrived(self, _result: object) -> None:
        self._show_status()
        self._context.textbook_changed.emit()

    def _failed(self, error: InputError) -> None:
        self._arrived(None)
        self._status.show_message(str(error), "bad")

    def _show_status(self) -> None:
        book = Textbook(sections=self._sections)
        total, missing = len(book.sections), len(book.missing)
        self._bar.hide()
        self._get.setEnabled(True)
        for each in (self._get, *self._imports):
            each.setVisible(missing > 0)
        self._status.show_message(
            f"{total - missing} of the {total} cited sections are on this computer.",
            "accent" if missing else "good",
        )
