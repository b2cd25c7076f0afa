"""Code it: write the function in NumPy, and have it checked against the engine."""

from functools import partial

from PySide6.QtCore import QRegularExpression
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QWidget

from alg_desktop.errors import InputError
from alg_desktop.practice.attempt import HINT_RULE
from alg_desktop.practice.coding.result import CodeResult, Ending
from alg_desktop.practice.coding.runner import run_code
from alg_desktop.practice.coding.tasks import TASKS, earlier_tasks
from alg_desktop.practice.marking import explain
from alg_desktop.progress.records import Mode, Outcome
from alg_desktop.tutor import mastery, own_code
from alg_desktop.ui.background import Worker
from alg_desktop.ui.questions.feedback import aside
from alg_desktop.ui.screens.base import Move
from alg_desktop.ui.screens.practice.code_editor import KEYS, CodeEditor
from alg_desktop.ui.screens.practice.navigator import Navigator
from alg_desktop.ui.screens.practice.page import Page
from alg_desktop.ui.screens.practice.page_parts import beside, exercise_heading, link, reread_links
from alg_desktop.ui.screens.practice.spread import Spread
from alg_desktop.ui.widgets.basics import Disclosure, PanelKind, captioned, card, label, selectable
from alg_desktop.ui.widgets.dialogs import ask
from alg_desktop.ui.widgets.layouts import Item, add, column, holding, refill
from alg_desktop.ui.widgets.rich_text import RichText

_GAP = QRegularExpression(r"^[^#]*?\K\.\.\.")  # outside a comment, where dots mean leading axes
_TRUST = (
    "Your code runs only when you ask, in its own process with a time limit. It can do whatever "
    "Python can do on this computer, so run only code that you understand."
)


class CodePage(Page):
    """`concept_id` and `others` are given when it is opened as one of a concept's activities."""

    def __init__(
        self,
        navigator: Navigator,
        task_id: str,
        concept_id: str = "",
        others: QWidget | None = None,
    ) -> None:
        super().__init__(navigator)
        self._task, self._is_in_concept = TASKS[task_id], bool(concept_id)
        course = navigator.course
        has_lesson = course.match_by_id and self._task.concept in course.concepts_by_id
        self._concept_id = concept_id or (self._task.concept if has_lesson else "")
        own_code.keep_before_editing(self.tutor.records, task_id)
        self._key = mastery.CODE + task_id
        self._runner = Worker(self)
        self._slips: set[str] = set()
        draft = self.tutor.records.draft(self._key)
        self.editor = CodeEditor(self._task.starter if draft is None else draft)
        self._saved = self.editor.toPlainText()
        if self._saved == self._task.starter:
            self._select_first_gap()
        self.editor.textChanged.connect(self._keep)
        self._results = column()
        self._results_view = holding(self._results)
        eyebrow = navigator.title(self._concept_id) if self._concept_id else "Your code"
        problem = column(
            exercise_heading(eyebrow, self._task.title, 3),
            RichText(self._task.statement, "reading", name="The task"),
            spacing=14,
        )
        work = column(self.editor, label(KEYS, "small", "muted"), *self._what_it_may_call())
        # The feedback faces the editor, so that scrolling to it never takes the code away.
        notes = column(
            self._results_view, label(f"{HINT_RULE} {_TRUST}", "small", "muted"), spacing=14
        )
        if others is not None:
            add(notes, others)
        elif self._concept_id:
            add(notes, link(navigator.to_lesson("Open the lesson", self._concept_id), "book"))
        self.set_body(Spread(problem, work, notes))
        self._offer_run()

    def _what_it_may_call(self) -> list[QWidget]:
        passed = own_code.passed_code(self.tutor.records)
        lines = [
            f"{task.signature}  # {'yours' if task.id in passed else 'ours, until yours passes'}"
            for task in reversed(earlier_tasks(self._task))
        ]
        listing = "\n".join(lines)
        return [Disclosure("Functions you can call", selectable(listing, "code"))] if lines else []

    def _select_first_gap(self) -> None:
        """Typing then replaces it."""
        self.editor.moveCursor(QTextCursor.MoveOperation.Start)
        self.editor.find(_GAP)

    def take_focus(self) -> None:
        self.editor.setFocus()

    def _offer_run(self) -> None:
        if self._saved == self._task.starter:
            other = Move("Show a skeleton", self._show_skeleton)
        else:
            other = Move("Start again", self._start_again)
        example = Move("Try an example", partial(self._run, example=True))
        self.offer(Move("Run and check", self._run), other, example)

    def _show_skeleton(self) -> None:
        self.editor.replace_code(self._task.starter_with_skeleton)
        self._select_first_gap()
        self.editor.setFocus()

    def _start_again(self) -> None:
        wipe = partial(self.editor.replace_code, self._task.starter)
        ask(self, "Start again?", "This deletes the code that you have written.", "Delete it", wipe)

    def _keep(self) -> None:
        if (code := self.editor.toPlainText()) == self._saved:
            return  # only the colours changed
        self._saved = code
        self.tutor.records.save_draft(self._key, code)
        self.editor.point_at(None)
        if not self._runner.busy:
            self._offer_run()

    def _run(self, example: bool = False) -> None:
        task_id, code, seed = self._task.id, self._saved, mastery.fresh_seed(self.tutor)
        passed = own_code.passed_code(self.tutor.records)
        refill(self._results, beside("clock", "muted", "Running…"))
        self.say("Running…")
        self.offer(Move("Stop", self._stop))
        self._runner.start(
            lambda job: run_code(
                task_id, code, seed, job.cancelled, passed=passed, example=example
            ),
            self._show_example if example else lambda result: self._report(result, code, seed),
            self._could_not_run,
        )

    def _stop(self) -> None:
        self._runner.cancel()
        self._finish("Stopped.", beside("info", "muted", "Stopped. Your code is as you left it."))

    def _could_not_run(self, error: InputError) -> None:
        self._finish(
            "It could not be run.", card(beside("warning", "warn", str(error)), kind="warn")
        )

    def _show_example(self, result: CodeResult) -> None:
        self.editor.point_at(result.line)
        agrees = result.outcome is Ending.AGREES
        title = "The example agrees" if agrees else "The example does not agree yet"
        verdict = beside(*(("tick", "good") if agrees else ("cross", "bad")), title, "strong")
        lines = verdict, selectable(result.message), selectable(result.listing, "code")
        self._finish(f"{title}.", card(*lines, kind="sunken", spacing=6), *_printed(result))

    def _record(self, result: CodeResult, code: str, seed: int) -> None:
        if result.passed:
            # The code that ran, which typing since then may have left behind.
            own_code.keep_passed(self.tutor.records, self._task.id, code)
        # Rerunning half-mended code is one slip, not a slip that keeps coming back.
        new_slips = [each for each in result.slips if each not in self._slips]
        self._slips.update(new_slips)
        if self._concept_id:
            outcome = Outcome.CLEAN if result.passed else Outcome.MISSED
            mastery.record_answer(
                self.tutor, self._concept_id, self._key, seed, Mode.PRACTICE, outcome, new_slips
            )
        self.navigator.context.progress_changed.emit()

    def _report(self, result: CodeResult, code: str, seed: int) -> None:
        self._record(result, code, seed)
        self.editor.point_at(result.line)
        title = "It passes" if result.passed else "Not yet"
        icon_name, tone = ("tick", "good") if result.passed else ("cross", "bad")
        lines: list[Item] = [beside(icon_name, tone, title, "strong"), selectable(result.message)]
        if result.slips:
            lines.append(RichText(explain(result.slips), name="The slip"))
            lines += reread_links(self.navigator, result.slips, self._concept_id)
        kind: PanelKind = "warn" if result.blamed else "good" if result.passed else "bad"
        if result.blamed:
            mend = f"Mend your {TASKS[result.blamed].function}"
            lines.append(link(self.navigator.to_task(mend, result.blamed), "pencil"))
        elif result.passed:
            lines.append(label(f"Your {self._task.function} is now part of your GPT."))
        shown: list[Item] = [card(*lines, kind=kind, spacing=6), *_printed(result)]
        if not result.passed:
            shown.append(aside("Hint", self._task.hint))
        self._finish(f"{title}.", *shown)
        if result.passed:
            self.offer(*self._onward(), Move("Run again", self._run))

    def _onward(self) -> list[Move]:
        if self._is_in_concept:
            to_task = self.navigator.to_task_left("Next task", self._concept_id)
            return [*to_task, self.navigator.after_pass(self._concept_id)]
        following = self.navigator.to_next_task(own_code.passed_code(self.tutor.records))
        return [following or self.navigator.to_page("See your GPT", "code")]

    def _finish(self, summary: str, *shown: Item) -> None:
        refill(self._results, *shown)
        self.say(summary)
        self._offer_run()
        self.reveal(self._results_view)


def _printed(result: CodeResult) -> list[QWidget]:
    if not result.output:
        return []
    return [captioned("Printed", selectable(result.output.rstrip(), "code"), spacing=8)]
