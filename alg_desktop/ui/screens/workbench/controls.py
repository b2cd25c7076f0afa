"""Small controls that edit a scene. Each is told the scene's state by `show_scene`."""

import math
from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QSizePolicy, QWidget

from alg_desktop.attention import Scene
from alg_desktop.nn.ops import default_scale
from alg_desktop.numbers.ranges import UNLIMITED
from alg_desktop.scenes import edits
from alg_desktop.ui.plots.lettering import LiveText
from alg_desktop.ui.plots.slider import Slider
from alg_desktop.ui.screens.workbench.workspace import Change, Workspace
from alg_desktop.ui.theme import px
from alg_desktop.ui.widgets.basics import icon_button, label
from alg_desktop.ui.widgets.layouts import row


class Name(LiveText):
    """A one-line label that can show subscripts."""

    def __init__(self, text: str) -> None:
        super().__init__(tone="muted")
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.say(text)

    def sizeHint(self) -> QSize:
        width = self.fontMetrics().horizontalAdvance(self.text().replace("_", ""))
        return QSize(width + px(4), px(21))

    def wrap_width(self) -> int:
        return 10_000


class Stepper(QWidget):
    """A count with a minus and a plus."""

    ways = ("Fewer", "More")  # Each names its button, with the noun.

    def __init__(self, text: str, noun: str, on_step: Callable[[int], object]) -> None:
        super().__init__()
        self._count = label(wrap=False, role="strong")
        self._count.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.fewer = icon_button("minus", f"{self.ways[0]} {noun}", lambda: on_step(-1))
        self.more = icon_button("plus", f"{self.ways[1]} {noun}", lambda: on_step(1))
        for each in (self.fewer, self.more):
            each.setProperty("tight", True)
        self.name = Name(text)
        self.setLayout(row(self.name, None, 4, self.fewer, self._count, self.more, spacing=2))

    def set_count(self, count: int, least: int = 1, most: float = math.inf) -> None:
        self._count.setText(str(count))
        self.fewer.setEnabled(count > least)
        self.more.setEnabled(count < most)


class Pager(Stepper):
    """A place among several, rather than a count."""

    ways = ("Previous", "Next")


class SceneControl:
    def show_scene(self, scene: Scene) -> None:
        raise NotImplementedError

    def edit(self, workspace: Workspace, change: Change) -> None:
        """If the change is refused, the control goes back to what is true."""
        workspace.attempt(change)
        self.show_scene(workspace.scene)


class SizeStepper(Stepper, SceneControl):
    def __init__(self, workspace: Workspace, size: str, text: str, noun: str) -> None:
        super().__init__(text, noun, lambda step: workspace.attempt(lambda s: self._step(s, step)))
        self._size = size

    def _stride(self, scene: Scene) -> int:
        return 2 if self._size == "d_k" and scene.positions == "rotary" else 1

    def _step(self, scene: Scene, step: int) -> Scene:
        count = getattr(edits.sizes_of(scene), self._size) + step * self._stride(scene)
        return edits.resized(scene, **{self._size: count})

    def show_scene(self, scene: Scene) -> None:
        self.set_count(getattr(edits.sizes_of(scene), self._size), self._stride(scene))


class HeadStepper(Pager, SceneControl):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__("Head", "head", lambda step: workspace.look_at(head=workspace.head + step))
        self._workspace = workspace

    def show_scene(self, scene: Scene) -> None:
        self.setVisible(scene.heads > 1)
        self.set_count(self._workspace.head + 1, 1, scene.heads)


class PaddingStepper(Stepper, SceneControl):
    def __init__(self, workspace: Workspace) -> None:
        def pad(step: int) -> None:
            workspace.attempt(lambda s: edits.with_padding(s, edits.padding_of(s) + step))

        super().__init__("Padding", "padded keys", pad)

    def show_scene(self, scene: Scene) -> None:
        self.set_count(edits.padding_of(scene), 0, scene.key_count)


class Toggle(QCheckBox, SceneControl):
    def __init__(
        self,
        workspace: Workspace,
        text: str,
        is_on: Callable[[Scene], bool],
        turn: Callable[[Scene, bool], Scene],
    ) -> None:
        super().__init__(text)
        self._is_on = is_on
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.clicked.connect(lambda on: self.edit(workspace, lambda scene: turn(scene, on)))

    def show_scene(self, scene: Scene) -> None:
        self.setChecked(self._is_on(scene))


def causal_toggle(workspace: Workspace) -> Toggle:
    return Toggle(workspace, "Causal mask", lambda s: s.causal, lambda s, on: replace(s, causal=on))


def scale_toggle(workspace: Workspace) -> Toggle:
    return Toggle(
        workspace,
        "Scale",
        lambda scene: scene.scale != 1,
        lambda scene, on: replace(scene, scale=None if on else 1.0),
    )


class Positions(QComboBox, SceneControl):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.setAccessibleName("Positions")
        self.addItem("No positions", None)
        self.addItem("Sinusoidal positions", "sinusoidal")
        self.addItem("Rotary positions", "rotary")
        self.activated.connect(lambda: self.edit(workspace, self._with_chosen))

    def _with_chosen(self, scene: Scene) -> Scene:
        return replace(scene, positions=self.currentData())

    def show_scene(self, scene: Scene) -> None:
        self.setCurrentIndex(max(0, self.findData(scene.positions)))

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class ScaleSlider(Slider, SceneControl):
    """From a sixteenth of the usual scale to 64 times it, or any typed number."""

    def __init__(self, workspace: Workspace, text: str = "Scale") -> None:
        heading = [Name(text)] if text else []
        super().__init__("Scale", 1, _scales(1), limits=UNLIMITED, heading=heading)
        self.changed.connect(lambda: self._rescale(workspace, self.value))
        self.refused.connect(lambda why: workspace.report(f"Scale: {why}"))
        self.finished.connect(workspace.end_gesture)

    def _rescale(self, workspace: Workspace, scale: float) -> None:
        chosen = None if scale == default_scale(workspace.scene.d_k) else scale
        workspace.attempt_soon(lambda scene: replace(scene, scale=chosen), "scale")

    def show_scene(self, scene: Scene) -> None:
        usual = default_scale(scene.d_k)
        self.stops = _scales(usual)
        self.set_value(usual if scene.scale is None else scene.scale)


def _scales(usual: float) -> list[float]:
    return [float(f"{usual * 2 ** (n / 4):.3g}") if n else usual for n in range(-16, 25)]


class TokenNames(QLineEdit, SceneControl):
    """Typing a sentence names the tokens, and adds or removes some to match."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.setAccessibleName("Token names")
        self.setPlaceholderText("Name the tokens")
        self.setMaxLength(1_000_000)
        self.editingFinished.connect(self._rename)

    def _rename(self) -> None:
        if self.isModified():
            self.setModified(False)
            names = self.text().split()
            self._workspace.attempt(lambda scene: edits.with_names(scene, names))

    def show_scene(self, scene: Scene) -> None:
        self.setText(" ".join("␣".join(name.split()) or "␣" for name in scene.tokens or ()))
        self.setCursorPosition(0)
