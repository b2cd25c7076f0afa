"""File > Export course: choose a format, say where, and write it while the window stays alive."""

import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QProgressBar, QRadioButton, QWidget

from alg_desktop import exports
from alg_desktop.course.model import Course
from alg_desktop.course.readers import LoadedCourse
from alg_desktop.errors import InputError
from alg_desktop.exports import EXAM, FORMATS, Export, Format
from alg_desktop.exports.course_files import CourseFiles
from alg_desktop.exports.destination import Occupied, check_destination, save
from alg_desktop.exports.names import safe_name
from alg_desktop.numbers import read_number
from alg_desktop.ui.background import IdleWork, in_background
from alg_desktop.ui.theme import px
from alg_desktop.ui.widgets import dialogs
from alg_desktop.ui.widgets.basics import Button, Notice, label, named
from alg_desktop.ui.widgets.layouts import column, holding, row, scrolling

if TYPE_CHECKING:
    from alg_desktop.exports.exam import Exam

Result = TypeVar("Result")
Target = tuple[Path, bool]  # where to write, and whether what is there may be replaced


class FormatSheet(dialogs.Sheet):
    def __init__(self, window: QWidget, loaded: LoadedCourse, goal: str) -> None:
        self._window, self._loaded = window, loaded
        self._choices = {name: QRadioButton(each.title) for name, each in FORMATS.items()}
        self._seed = named(QLineEdit(str(random.randint(1, 999))), "Paper number")
        self._seed.setMaximumWidth(px(80))
        self._seed.setMaxLength(9)
        self._goal = _goal_box(loaded.course, goal)
        self._problem = Notice()
        paper = row(label("Paper", wrap=False), self._seed, label("up to", wrap=False))
        paper.addWidget(self._goal, 1)
        hint = label("The same paper number always sets the same questions.", "small", "muted")
        self._key_apart = QCheckBox("Write the key as a file of its own")
        options = column(paper, hint, self._key_apart, spacing=4, margins=(px(25), 2, 0, 6))
        self._exam_options = holding(options)
        listing = column(spacing=4)
        for name, choice in self._choices.items():
            choice.setAccessibleDescription(FORMATS[name].purpose)
            choice.setMinimumWidth(px(140))
            listing.addLayout(row(choice, (label(FORMATS[name].purpose, tone="muted"), 1)))
            if name == EXAM:
                listing.addWidget(self._exam_options)
        listing.addStretch()
        formats = (scrolling(listing, "Formats"), 1)
        super().__init__(window, "Export course", formats, self._problem, action="Choose where…")
        self._choices[EXAM].setChecked(True)
        self._choices[EXAM].toggled.connect(self._exam_options.setEnabled)
        self._choices[EXAM].setFocus()
        self.action_button.setDefault(True)
        self.resize(min(px(600), window.width()), min(px(460), window.height()))

    def accept(self) -> None:
        chosen = next(FORMATS[name] for name, each in self._choices.items() if each.isChecked())
        seed = _whole_number(self._seed.text()) if chosen.name == EXAM else 0
        if seed is None:
            self._problem.show_message("The paper number is a whole number, such as 7.", "bad")
            self._seed.setFocus()
            return
        key_apart = chosen.name == EXAM and self._key_apart.isChecked()
        course, read_from = self._loaded.course, CourseFiles(self._loaded)
        goal = self._goal.currentData()
        job = _ExportJob(self._window, course, read_from, chosen, seed, goal, key_apart)
        super().accept()
        job.ask_where()


def _goal_box(course: Course, goal: str) -> QComboBox:
    box = named(QComboBox(), "The last concept examined")
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    for concept in sorted(course.concepts, key=lambda each: each.title.casefold()):
        box.addItem(concept.title, concept.id)
    box.setCurrentIndex(box.findData(goal))
    return box


def _whole_number(text: str) -> int | None:
    try:
        number = read_number(text, whole=True)
    except InputError:
        return None
    return int(number) if 0 <= number < 1e15 and number == int(number) else None


@dataclass(frozen=True, eq=False)
class _ExportJob:
    """One export, from the file dialog to the last message."""

    window: QWidget
    course: Course
    read_from: CourseFiles
    format: Format
    seed: int
    goal: str
    key_apart: bool

    def ask_where(self) -> None:
        chosen, title = self.format, safe_name(self.course.title)
        if chosen.is_folder:
            name = f"{title} ({chosen.title})"
            prompt = f"Choose where to put the folder “{name}”"
            dialogs.choose_folder(self.window, prompt, lambda parent: self._confirm(parent / name))
        else:
            name = title + (f", paper {self.seed}" if chosen.name == EXAM else "") + chosen.suffix
            kinds = f"{chosen.title} (*{chosen.suffix})"
            dialogs.choose_destination(self.window, "Export course", name, kinds, self._confirm)

    def _confirm(self, path: Path) -> None:
        # If the file exists, the file dialog has already asked whether to replace it.
        agreed = not self.format.is_folder and path.exists()
        try:
            check_destination(path, self.format.is_folder, agreed, self.read_from)
        except Occupied:
            text = (
                f"{path} is not empty. An earlier export there will be replaced. Files that you "
                "added or changed are kept."
            )
            replace = partial(self._start, path, True)
            dialogs.ask(self.window, "Replace the earlier export?", text, "Replace", replace)
        else:
            self._confirm_key(path, agreed)

    def _confirm_key(self, path: Path, replace: bool) -> None:
        if not self.key_apart:
            self._start(path, replace)
            return
        key = path.with_name(f"{path.stem}, key{self.format.suffix}")
        try:
            check_destination(key, False, False, self.read_from)
        except Occupied as error:
            go_on = partial(self._start, path, replace, (key, True))
            dialogs.ask(self.window, "Replace the earlier key?", str(error), "Replace", go_on)
        else:
            self._start(path, replace, (key, False))

    def _start(self, path: Path, replace: bool, *key: Target) -> None:
        progress = _ProgressSheet(self.window, [(path, replace), *key], self.read_from)
        course, name = self.course, self.format.name
        if name == EXAM:
            progress.work(self._set_exam, progress.print_exam)
        else:
            progress.work(lambda: exports.build(course, name), progress.write)
        progress.open()

    def _set_exam(self) -> "Exam":
        from alg_desktop.exports.exam import set_exam
        from alg_desktop.ui.exam.printer import typeset_formulas

        exam = set_exam(self.course, self.seed, self.goal)
        typeset_formulas(exam)
        return exam


class _ProgressSheet(dialogs.Sheet):
    """Closing it before the writing starts drops the export. Writing, once begun, is finished."""

    def __init__(self, window: QWidget, targets: list[Target], course: CourseFiles) -> None:
        bar = named(QProgressBar(minimum=0, maximum=0, textVisible=False), "Exporting")
        super().__init__(window, "Exporting…", label(targets[0][0].name), bar)
        self._window, self._targets = window, targets
        self._course = course
        self._written: list[str] = []
        self._cancel = self.findChildren(Button)[0]
        self._cancel.setText("Cancel")

    def work(self, job: Callable[[], Result], then: Callable[[Result], object]) -> None:
        self.rejected.connect(in_background(self, lambda _: job(), then, self._fail).cancel)

    def print_exam(self, exam: "Exam") -> None:
        from alg_desktop.ui.exam.printer import ExamPrinter

        def steps() -> Iterator[None]:
            printer = ExamPrinter(exam, key_apart=len(self._targets) > 1)
            yield from printer.steps()
            self.write(*(Export(pdf) for pdf in (printer.pdf, printer.key_pdf) if pdf))

        # Qt's text layout belongs to this thread, so it takes turns with the window.
        idle = IdleWork(self)
        self.rejected.connect(idle.stop)
        idle.work_through(steps())

    def write(self, *built: Export) -> None:
        def save_all() -> list[str]:
            lines = []
            for export, (path, replace) in zip(built, self._targets, strict=True):
                lines += [f"Wrote {path}", *save(export, path, replace, self._course)]
                self._written.append(path.name)
            return lines

        self._cancel.setEnabled(False)
        in_background(self, lambda _: save_all(), self._succeed, self._fail)

    def reject(self) -> None:
        if self._cancel.isEnabled():
            super().reject()

    def _succeed(self, lines: list[str]) -> None:
        self.accept()
        dialogs.tell(self._window, "Exported", "\n\n".join(lines))

    def _fail(self, error: InputError) -> None:
        self.accept()
        title = "Only the paper was exported" if self._written else "Nothing was exported"
        dialogs.tell(self._window, title, str(error))
