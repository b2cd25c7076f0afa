"""The learner's takeaways and explanations, to read, edit and export."""

from PySide6.QtWidgets import QComboBox, QListView, QWidget

from alg_desktop.progress import notebook
from alg_desktop.progress.records import Note
from alg_desktop.ui.screens.base import Move
from alg_desktop.ui.screens.practice.navigator import Navigator
from alg_desktop.ui.screens.practice.page import Page
from alg_desktop.ui.screens.practice.page_parts import heading, section
from alg_desktop.ui.screens.practice.writing import WritingBox
from alg_desktop.ui.screens.profile_actions import ProfileActions
from alg_desktop.ui.widgets import dialogs
from alg_desktop.ui.widgets.basics import button, icon_button, label, named
from alg_desktop.ui.widgets.layouts import Item, add, clear, column, holding, row

_DRAFT = "notebook/new"
_BATCH = 15


class NotebookPage(Page):
    def __init__(self, navigator: Navigator) -> None:
        super().__init__(navigator)
        self._records = self.tutor.records
        notes = self._records.notes()
        self._about = named(QComboBox(), "The concept that the note is about")
        self._about.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self._about.setView(QListView(uniformItemSizes=True))  # Otherwise Qt measures every title.
        self._about.addItems([navigator.title(each) for each in self.tutor.learning_order])
        if (last := self.tutor.last_concept) is not None:
            self._about.setCurrentIndex(self.tutor.learning_order.index(last))
        draft = self._records.draft(_DRAFT) or ""
        self._new = WritingBox("A new takeaway", draft, "A new takeaway…", 2)
        self._new.textChanged.connect(
            lambda: self._records.save_draft(_DRAFT, self._new.toPlainText())
        )
        items: list[Item] = [
            heading("Notebook", "In your own words"),
            self._new,
            row(label("About", tone="muted", wrap=False), (self._about, 1)),
        ]
        if not notes:
            empty = "Your takeaways, and your explanations from Teach it, gather here."
            items += [10, label(empty, "quote", "muted")]
        # Laying out hundreds of notes takes seconds, so they are added as the reader nears them.
        sections = notebook.sections(navigator.course, notes)
        self._unshown = [(part, note) for part in sections for note in part.notes]
        self._entries = column(spacing=12)
        self._more = button("More notes", self._show_more, "link")
        area = self.set_column("Notebook", *items, self._entries, self._more)
        self._scroll_bar = area.verticalScrollBar()
        self._scroll_bar.valueChanged.connect(self._follow_scrolling)
        self._show_more()
        export = Move(
            "Export as Markdown…", lambda: ProfileActions(navigator.context, self).export_notebook()
        )
        self.offer(Move("Add the takeaway", self._add), *([export] if notes else []))

    def take_focus(self) -> None:
        self._new.setFocus()

    def _follow_scrolling(self, position: int) -> None:
        if self._unshown and position >= self._scroll_bar.maximum() - self._scroll_bar.pageStep():
            self._show_more()

    def _show_more(self) -> None:
        batch, self._unshown = self._unshown[:_BATCH], self._unshown[_BATCH:]
        entries = column(spacing=12)
        for part, note in batch:
            if note is part.notes[0]:
                add(entries, section(part.title))
            add(entries, self._entry(note))
        self._entries.addWidget(holding(entries))
        self._more.setVisible(bool(self._unshown))

    def _add(self) -> None:
        if not (text := self._new.toPlainText().strip()):
            self.say("Write the takeaway first.")
            self._new.setFocus()
            return
        about = self.tutor.learning_order[self._about.currentIndex()]
        self._records.add_note(about, notebook.TAKEAWAY, text, self.tutor.now())
        self._records.discard_draft(_DRAFT)
        self._reload()

    def _entry(self, note: Note) -> QWidget:
        text = label(note.text, "reading")
        text.setMinimumWidth(1)  # one very long word must not widen the page
        editor = column(spacing=2)

        def edit() -> None:
            lines = max(3, min(12, len(text.text()) // 60))
            box = WritingBox("Edit the note", text.text(), lines=lines)
            box.textChanged.connect(lambda: self._records.edit_note(note.id, box.toPlainText()))
            add(editor, box, button("Done", lambda: finish(box.toPlainText())))
            text.hide()
            editing.hide()
            box.setFocus()

        def finish(edited: str) -> None:
            text.setText(edited)
            name_buttons()
            text.show()
            editing.show()
            editing.setFocus()
            clear(editor)

        def delete() -> None:
            self._records.delete_note(note.id)
            self._reload()

        def name_buttons() -> None:
            opening = " ".join(text.text().split()[:6])
            editing.setAccessibleName(f"Edit the note: {opening}")
            deleting.setAccessibleName(f"Delete the note: {opening}")

        warning = "Delete this note?", "This cannot be undone.", "Delete"
        editing = icon_button("pencil", "Edit the note", edit)
        deleting = icon_button(
            "cross", "Delete the note", lambda: dialogs.ask(self, *warning, delete)
        )
        name_buttons()
        caption = row(
            (label(notebook.caption(note), "small", "muted"), 1), editing, deleting, spacing=0
        )
        return holding(column(caption, text, editor, spacing=0))

    def _reload(self) -> None:
        self.navigator.page_requested.emit("notebook")
