"""Your code: every task, and the picture of the model with the learner's parts marked."""

from pathlib import Path

from PySide6.QtWidgets import QWidget

from alg_desktop.exports.own_gpt import export_code, unused_folder
from alg_desktop.figures.model_map import PARTS, ModelMap
from alg_desktop.practice.coding.task import Task
from alg_desktop.practice.coding.tasks import GROUPS, TASKS
from alg_desktop.tutor.own_code import own_parts, passed_code
from alg_desktop.ui.plots.model_picture import ModelPicture
from alg_desktop.ui.screens.base import Move
from alg_desktop.ui.screens.practice.navigator import Navigator
from alg_desktop.ui.screens.practice.page import Page
from alg_desktop.ui.screens.practice.page_parts import heading, link
from alg_desktop.ui.screens.practice.spread import Spread
from alg_desktop.ui.widgets.basics import label
from alg_desktop.ui.widgets.dialogs import choose_folder, tell
from alg_desktop.ui.widgets.layouts import FlowLayout, add, column, holding, refill

_INTRODUCTION = (
    "Each function that you pass takes the place of ours, and later tasks can call it. Take them "
    "in any order: ours fill the gaps, so the model can be trained and exported at any point."
)


class YourCodePage(Page):
    def __init__(self, navigator: Navigator) -> None:
        super().__init__(navigator)
        self._passed = passed_code(self.tutor.records)
        self.picture = ModelPicture()
        self.picture.picked.connect(self._show_part)
        self._about_part = column(spacing=4)
        title = f"{len(self._passed)} of {len(TASKS)} functions are yours"
        tasks = column(spacing=6)
        for name, group in GROUPS.items():
            add(tasks, label(name, "heading"), FlowLayout(*map(self._link, group), spacing=4), 8)
        model = column(heading("Your code", title), self.picture, holding(self._about_part))
        work = column(label(_INTRODUCTION, "reading"), tasks, spacing=18)
        self.set_body(Spread(model, work, column()))
        self._show_part("")
        export = Move("Export…", self._ask_to_export)
        following = navigator.to_next_task(self._passed)
        train = navigator.to_own_training() if self._passed else None
        self.offer(*filter(None, (following, train, export)))

    def _link(self, task: Task) -> QWidget:
        is_theirs = task.id in self._passed
        made = link(self.navigator.to_task(task.title, task.id), "tick" if is_theirs else "pencil")
        made.setAccessibleDescription("yours" if is_theirs else "not passed yet")
        return made

    def _show_part(self, part: str) -> None:
        self.picture.show_map(ModelMap(lit=part, marked=own_parts(self._passed)))
        if not part:
            refill(self._about_part, label("Pick a part to see its tasks.", "small", "muted"))
            return
        links = [self._link(task) for task in TASKS.values() if part in task.parts]
        refill(self._about_part, label(PARTS[part].job), FlowLayout(*links, spacing=4))

    def _ask_to_export(self) -> None:
        choose_folder(self, "Where to put the new folder", self._export_into)

    def _export_into(self, place: Path) -> None:
        folder = unused_folder(place)
        export_code(passed_code(self.tutor.records), folder)
        text = (
            f"Your GPT is in {folder}. It needs only Python and NumPy. In that folder, run:\n\n"
            'python train.py TEXT.txt\npython sample.py "The "'
        )
        tell(self, "Exported", text)
