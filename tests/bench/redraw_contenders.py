"""Three ways from an edit of X, which reaches every stage, to pixels."""

from dataclasses import replace

import numpy as np
from matplotlib.backends.backend_qtagg import FigureCanvasQTAgg
from matplotlib.figure import Figure
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QCursor, QImage, QKeyEvent, QPainter
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QCheckBox, QWidget

from alg_desktop import paths
from alg_desktop.attention import Scene, attend
from alg_desktop.course.readers import load_course
from alg_desktop.progress.store import ProgressStore
from alg_desktop.scenes.presets import sentence_scene
from alg_desktop.scenes.stages import Stages
from alg_desktop.ui.shell.navigation import WORKBENCH
from alg_desktop.ui.shell.window import MainWindow

WIDTH, HEIGHT = 1280, 800
NUDGES_A_CELL = 5
STAGES = ("q", "k", "v", "scores", "scaled", "masked", "weights", "concatenated")


def scene_of(tokens, d):
    if tokens == 4:
        return sentence_scene()
    rng = np.random.default_rng(tokens)
    w_q, w_k, w_v = (rng.standard_normal((3, d, d)) / np.sqrt(d)).round(2)
    x, names = rng.standard_normal((tokens, d)).round(1), tuple(f"t{n}" for n in range(tokens))
    return Scene(x=x, w_q=w_q, w_k=w_k, w_v=w_v, tokens=names)


def flush():
    QApplication.processEvents()
    QApplication.processEvents()
    QCursor.pos()  # A round trip: the X server has now done all that was asked of it.


class Contender:
    """Each edit moves a cell of X that is in view, by 0.1 or by 1, at random."""

    edits = 0

    def __init__(self, window, corner):
        self.window, self.rng = window, np.random.default_rng(0)
        window.setGeometry(corner % 2 * WIDTH, corner // 2 * HEIGHT, WIDTH, HEIGHT)
        window.show()
        QTest.qWaitForWindowExposed(window)

    def prepare(self):
        if self.edits % NUDGES_A_CELL == 0:
            self.move_to(int(self.rng.integers(4)), int(self.rng.integers(3)))
        self.edits += 1
        towards_zero = self.scene.x[self.cell] < self.rng.normal(0, 2)
        self.step = self.rng.choice([0.1, 1]) * (1 if towards_zero else -1)

    def move_to(self, row, column):
        self.cell = row, column

    def forward(self):
        x = self.scene.x.copy()
        x[self.cell] += self.step
        self.scene = replace(self.scene, x=x)
        return attend(self.scene)

    def edit_reaches_the_screen(self):
        self.prepare()
        QTest.qWait(100)
        before = self.pixels()
        self.edit()
        flush()
        return self.pixels() != before

    def pixels(self):
        """The lower half, where the results are, as the X server holds it."""
        screen, window = self.window.screen(), self.window.winId()
        return screen.grabWindow(window, 0, HEIGHT // 2, WIDTH, HEIGHT // 2).toImage()


class Ours(Contender):
    """The real window, and a real key press: Alt with Up or Down nudges the current cell."""

    def __init__(self, home, with_lines=False):
        self.with_lines = with_lines
        super().__init__(
            MainWindow(ProgressStore(home), load_course(paths.resource("starter-course"))), 0
        )
        self.window.activateWindow()
        self.screen = self.window.screens.visit(WORKBENCH)

    @property
    def scene(self):
        return self.screen.view.workspace.scene

    def open(self, scene, all_stages=False):
        self.screen.open_scene(scene, "self")
        boxes = [each for each in self.screen.findChildren(QCheckBox) if each.isVisible()]
        next(each for each in boxes if each.text() == "All stages").setChecked(all_stages)
        next(each for each in boxes if each.text().endswith(" lines")).setChecked(self.with_lines)
        QTest.qWait(200)
        self.table = self.screen.view.editors["x"]
        self.table.setFocus()
        self.edits = 0

    def numbered_stages(self):
        shown = [each for each in self.screen.view.bindings.values() if each.plot.isVisible()]
        return {each.stage for each in shown if each.plot.shows_numbers}

    def move_to(self, row, column):
        super().move_to(row, column)
        self.table.move_to(row, column)  # The last edit ends, and is saved.

    def prepare(self):
        super().prepare()
        held = Qt.KeyboardModifier.AltModifier
        if abs(self.step) == 1:
            held |= Qt.KeyboardModifier.ShiftModifier
        key = Qt.Key.Key_Up if self.step > 0 else Qt.Key.Key_Down
        self.press = QKeyEvent(QEvent.Type.KeyPress, key, held)

    def edit(self):
        QApplication.sendEvent(self.table, self.press)


class _Blit(QWidget):
    def __init__(self):
        super().__init__()
        self.images = [QImage(WIDTH, HEIGHT, QImage.Format.Format_RGB32) for _ in range(2)]
        for image, colour in zip(self.images, (0xFF203040, 0xFFD0C0B0), strict=True):
            image.fill(colour)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    def paintEvent(self, event):
        with QPainter(self) as painter:
            painter.drawImage(0, 0, self.images[0])


class Floor(Contender):
    """The forward pass, and one blit of a ready-made image of the whole window."""

    def __init__(self, scene):
        super().__init__(_Blit(), 1)
        self.scene = scene

    def edit(self):
        attend(self.scene)
        self.window.images.reverse()
        self.window.update()


class Notebook(Contender):
    """The eight computed stages in matplotlib. Artists are made once; only their data changes."""

    def __init__(self, scene, numbered, blit):
        self.scene, self.blit = scene, blit
        self.figure = Figure(figsize=(WIDTH / 100, HEIGHT / 100), dpi=100)
        canvas = FigureCanvasQTAgg(self.figure)
        grids, stages = self.figure.subplots(2, 4).flat, Stages(scene)
        self.images, self.numbers = {}, {}
        for stage, axes in zip(STAGES, grids, strict=True):
            matrix = stages.matrix(stage)
            limit = abs(matrix).max()
            scale = ("Purples", 0, 1) if stage == "weights" else ("RdBu_r", -limit, limit)
            self.images[stage] = axes.imshow(
                matrix,
                scale[0],
                vmin=scale[1],
                vmax=scale[2],
                aspect="auto",
                interpolation="nearest",
            )
            axes.set_title(stage)
            if stage in numbered:
                self.numbers[stage] = [
                    axes.text(j, i, "", ha="center", va="center", size=8)
                    for i, j in np.ndindex(matrix.shape)
                ]
        self.artists = list(self.images.values())
        self.artists += [text for texts in self.numbers.values() for text in texts]
        for artist in self.artists:
            artist.set_animated(blit)
        super().__init__(canvas, 2 + blit)
        QTest.qWait(100)
        canvas.draw()
        self.background = canvas.copy_from_bbox(self.figure.bbox)

    def edit(self):
        stages = Stages(self.forward())
        for stage, image in self.images.items():
            matrix = stages.matrix(stage)
            image.set_data(matrix)
            for text, value in zip(self.numbers.get(stage, ()), matrix.flat, strict=False):
                text.set_text(f"{value:.2f}")
        if not self.blit:
            self.window.draw()
            return
        self.window.restore_region(self.background)
        for artist in self.artists:
            self.figure.draw_artist(artist)
        self.window.blit(self.figure.bbox)
