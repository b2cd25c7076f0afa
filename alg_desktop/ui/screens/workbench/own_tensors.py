"""Opening someone's own tensors as a scene, with a question wherever they can be read two ways."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QWidget

from alg_desktop.attention import Scene
from alg_desktop.errors import InputError
from alg_desktop.numbers.tensor_files import TensorFile
from alg_desktop.numbers.tensors import Tensor, printed_tensor
from alg_desktop.scenes.axes import Ambiguous, Choices
from alg_desktop.scenes.tensor_names import our_name, tensor_for
from alg_desktop.scenes.tensor_scene import scene_from_tensors, scene_tensors
from alg_desktop.ui.screens.workbench.tensor_field import TensorField
from alg_desktop.ui.theme import px
from alg_desktop.ui.widgets import dialogs
from alg_desktop.ui.widgets.basics import Notice, label, named
from alg_desktop.ui.widgets.layouts import column, row, scrolling

Opener = Callable[[Scene, str], object]  # takes the scene, and words on how it was read
_ROLES = {"q": "Q", "k": "K", "v": "V", "mask": "Mask"}


def ask_about(
    parent: QWidget, doubt: Ambiguous, choices: Choices, then: Callable[[Choices], object]
) -> None:
    options = named(QComboBox(), "Read it as")
    options.addItems([words[0].upper() + words[1:] for words in doubt.options.values()])
    sheet = dialogs.Sheet(
        parent, "How should this be read?", label(doubt.question), options, action="Read it so"
    )

    def answer() -> None:
        chosen = list(doubt.options)[options.currentIndex()]
        dialogs.attempt(parent, lambda: then(replace(choices, **{doubt.field: chosen})))

    sheet.accepted.connect(answer)
    sheet.open()
    options.setFocus()


def with_answers(parent: QWidget, work: Callable[[Choices], object], said: Choices) -> None:
    """Runs `work`, and again after each question that it raises is answered."""
    try:
        work(said)
    except Ambiguous as doubt:
        ask_about(parent, doubt, said, lambda more: with_answers(parent, work, more))


def open_tensors(
    parent: QWidget, tensors: Mapping[str, Tensor], choices: Choices, opener: Opener
) -> None:
    def read(said: Choices) -> None:
        reading = scene_from_tensors(tensors, said, always_ask=True)
        opener(reading.scene, reading.summary)

    with_answers(parent, read, choices)


def open_tensor_files(parent: QWidget, paths: Sequence[Path], opener: Opener) -> None:
    """One file with a whole scene opens at once. Single tensors go to the sheet, by their names."""
    opened = [TensorFile(path) for path in paths]
    if len(opened) == 1 and len(opened[0].names) > 1:
        open_tensors(parent, scene_tensors(opened[0]), Choices(), opener)
        return
    roles = [our_name(path.stem) for path in paths]
    if len(paths) > 1 and (len(set(roles)) < len(roles) or not set(roles) <= _ROLES.keys()):
        raise InputError(
            "To open several files at once, call them q, k, v and mask. Or choose each under "
            "More > Use my own tensors, on the workbench."
        )
    sheet = OwnTensors(parent, opener)
    for role, path in zip(roles, paths, strict=True):
        sheet.fields.get(role, sheet.fields["q"]).use_file(path)
    sheet.open()


class OwnTensors(dialogs.Sheet):
    def __init__(self, parent: QWidget, opener: Opener) -> None:
        self._opener = opener
        self.fields = {role: TensorField(title, 52) for role, title in _ROLES.items()}
        self._heads, self._causal = named(QLineEdit(), "Heads"), QCheckBox("Causal mask")
        self._heads.setPlaceholderText("From the shape")
        self._heads.setFixedWidth(px(130))
        self._trouble = Notice()
        self.fields["mask"].setPlaceholderText("Optional: true or 1 may attend; or 0 and -inf")
        lines = []
        for role, field in self.fields.items():
            caption = label(_ROLES[role], wrap=False)
            caption.setFixedWidth(px(42))
            lines.append(row(caption, (field, 1), field.file_button()))
        content = column(
            label("Prints or files, each shaped (T, d), (H, T, d_h) or (B, H, T, d_h)."),
            *lines,
            row(label("Heads", wrap=False), self._heads, self._causal, None, spacing=12),
            None,
        )
        title = "Use my own tensors"
        super().__init__(
            parent, title, (scrolling(content, title), 1), self._trouble, action="Open"
        )
        window = parent.window()
        self.resize(min(px(620), window.width()), min(px(500), window.height() - 40))
        self.fields["q"].setFocus()

    def accept(self) -> None:
        """The sheet stays until the scene opens, so that a fault costs nothing that was pasted."""
        try:
            heads = self._heads.text().strip()
            if heads and not (heads.isdecimal() and len(heads) < 6):
                raise InputError("Heads must be a whole number, or left empty.")
            open_tensors(
                self, self._tensors(), Choices(heads=int(heads) if heads else None), self._open
            )
        except InputError as error:
            self._trouble.show_message(str(error), "bad")

    def _open(self, scene: Scene, summary: str) -> None:
        scene = replace(scene, causal=self._causal.isChecked())
        super().accept()
        self._opener(scene, summary)

    def _tensors(self) -> dict[str, Tensor]:
        tensors = {}
        for role, field in self.fields.items():
            try:
                if isinstance(source := field.source()(), TensorFile):
                    tensors[role] = tensor_for(role, source)
                elif role != "mask" or source.strip():
                    tensors[role] = printed_tensor(_ROLES[role], source)
            except InputError as error:
                raise InputError(f"{_ROLES[role]}: {error}") from None
        return tensors
