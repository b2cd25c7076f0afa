"""The workbench screen: a switch between the views, and the tools that they share."""

from functools import partial

from PySide6.QtCore import QEvent, QSize, Qt, QTimer
from PySide6.QtGui import QFocusEvent, QResizeEvent
from PySide6.QtWidgets import QComboBox, QSizePolicy, QWidget

from alg_desktop.attention import Scene
from alg_desktop.attention.scene import DIRECT_INPUTS
from alg_desktop.numbers.tensors import Tensor
from alg_desktop.scenes.axes import Choices
from alg_desktop.scenes.presets import sentence_scene, two_heads_scene
from alg_desktop.scenes.spans import Span
from alg_desktop.scenes.toy_task import Learner
from alg_desktop.ui import theme
from alg_desktop.ui.context import Context
from alg_desktop.ui.plots.matrix_editor import MatrixEditor
from alg_desktop.ui.plots.plot import Plot
from alg_desktop.ui.screens.base import Screen
from alg_desktop.ui.screens.workbench.menus import MoreMenu, presets_menu
from alg_desktop.ui.screens.workbench.open_scenes import OpenScenes
from alg_desktop.ui.screens.workbench.page import Page
from alg_desktop.ui.screens.workbench.views import VIEWS, best_view
from alg_desktop.ui.screens.workbench.views.base import View
from alg_desktop.ui.screens.workbench.workspace import Workspace
from alg_desktop.ui.widgets import dialogs
from alg_desktop.ui.widgets.basics import Segmented, button, icon_button, named
from alg_desktop.ui.widgets.keys import on_keys
from alg_desktop.ui.widgets.layouts import column, holding, row

_MARGIN = 18


class WorkbenchScreen(Screen):
    SHORTCUTS = (
        ("Ctrl+Z", "Undo"),
        ("Ctrl+Shift+Z", "Redo"),
        ("Ctrl+S", "Save the scene"),
        ("Ctrl+PgDown", "Next view"),
        ("Ctrl+]", "Next stage; Ctrl+[ for the one before"),
        ("Enter", "Edit a cell, or just type"),
        ("Up", "Nudge the cell being edited by 0.1, or by 1 with Shift"),
        ("Alt+Up", "Nudge a cell without opening it"),
        ("Ctrl+V", "Paste a number, a row, a matrix or a mask"),
        ("Space", "Mask a cell, or pick the next arrow"),
        ("T", "Show a plot as a table"),
        ("+", "Zoom into a crowded plot; 0 shows all of it"),
    )

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.open_scenes = OpenScenes(self, context.store)
        self.current = ""
        self._pages: dict[tuple[str, Workspace], Page] = {}
        self._page: Page  # from the first `open_view` on
        self._one_head, self._two_heads = sentence_scene(), two_heads_scene()
        self._toy: Workspace | None = None

        self._switch = Segmented("View", {name: entry.title for name, entry in VIEWS.items()})
        self._switch.changed.connect(self.open_view)
        self._narrow_switch = named(QComboBox(), "View")
        self._narrow_switch.addItems([entry.title for entry in VIEWS.values()])
        self._narrow_switch.activated.connect(lambda at: self.open_view(list(VIEWS)[at]))
        self._narrow_switch.hide()
        self._tools = self._make_tools()
        top = row(self._switch, self._narrow_switch, None, self._tools)
        self._layout = column(top, spacing=12, margins=(_MARGIN, 12, _MARGIN, 12))
        self.setLayout(self._layout)
        self._add_shortcuts()
        saved = context.store.setting("workbench.view")
        self.open_view(saved if saved in tuple(VIEWS) else "query")
        for workspace in (self.open_scenes.query, self.open_scenes.sequence):
            workspace.status_changed.connect(self._show_tool_state)

    @property
    def view(self) -> View:
        return self._page.view

    def open_view(self, name: str) -> None:
        workspace = self._workspace_for(name)
        if (name, workspace) not in self._pages:
            self._pages[name, workspace] = self._build(name, workspace)
        focused, left = self.window().focusWidget(), self._page if self.current else None
        page, self.current = self._pages[name, workspace], name
        if page is not left:
            self._page = page
            workspace.select(None)
            if left is not None:
                if focused is not None and left.isAncestorOf(focused):
                    self._tab().setFocus()  # or hiding the page would send it on to the rail
                left.hide()
            page.show()
        self._switch.set_current(name)
        self._narrow_switch.setCurrentIndex(list(VIEWS).index(name))
        self._show_tool_state()
        self.show_tables(self.more.tables.isChecked())
        if focused is not None and self._switch.isAncestorOf(focused):
            self._tab().setFocus()
        elif focused is not None and self.isAncestorOf(focused) and not focused.isVisible():
            self._focus_view()
        self.context.store.set_setting("workbench.view", name)
        self.context.store.set_setting("workbench.latest", self.open_scenes.latest)

    def open_scene(self, scene: Scene, view: str = "", point: str = "") -> None:
        """The scene that it replaces is one Undo away, and among the recent ones if edited."""
        self._open(scene, view, (Span(point, strong=True),) if point else ())

    def reset(self) -> None:
        getattr(self.view, "restart", self.view.workspace.reset)()

    def show_tables(self, shown: bool) -> None:
        for plot in self._page.findChildren(Plot):
            plot.show_table(shown and not isinstance(plot, MatrixEditor))

    def save_pending(self) -> None:
        self.open_scenes.save()

    def _open(self, scene: Scene, view: str, point: tuple[Span, ...], query: int = 0) -> bool:
        opening = partial(self.open_scenes.open, scene, point, query)
        if opened := dialogs.attempt(self, opening, "That scene did not open"):
            self.open_view(view or best_view(scene))
        return opened

    def open_head(self, scene: Scene, name: str, query: int) -> None:
        point = (Span(name, strong=True, verbatim=True), Span(", from its own Q, K and V."))
        if self._open(scene, "", point, query) and (weights := self.view.plot_of("weights")):
            weights.setFocus()
            self._page.bring_into_view(weights)

    def _tab(self) -> QWidget:
        narrow = self._switch.isHidden()
        return self._narrow_switch if narrow else self._switch.buttons[self.current]

    def _focus_view(self) -> None:
        stop = self._page.first_stop()
        (stop or self._tab()).setFocus()
        if stop is not None:
            self._page.bring_into_view(stop)

    def _workspace_for(self, name: str) -> Workspace:
        open_scenes = self.open_scenes
        open_scenes.sequence.set_default(self._two_heads if name == "heads" else self._one_head)
        if (scene := VIEWS[name].scene) == "toy":
            if self._toy is None:
                self._toy = Workspace(self, Learner().scene)
                self._toy.status_changed.connect(self._show_tool_state)
            return self._toy
        if scene != "either":
            open_scenes.latest = scene
        return open_scenes.named(open_scenes.latest)

    def _build(self, name: str, workspace: Workspace) -> Page:
        entry = VIEWS[name]
        view = entry.load()(workspace)
        view.outgrown.connect(self.open_scene)
        for role, editor in view.editors.items():
            editor.on_stack = partial(self._paste_stack, role)
        if entry.scene == "either":
            view.options.addWidget(self._scene_switch(name))
        page = Page(view, entry.title)
        page.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._layout.addWidget(page, 1)
        return page

    def _paste_stack(self, role: str, stack: Tensor) -> None:
        from alg_desktop.scenes.tensor_scene import as_matrix
        from alg_desktop.ui.screens.workbench import own_tensors

        editor = self.view.editors[role]
        if role in DIRECT_INPUTS:  # Its heads must come with those of the other two.
            sheet = own_tensors.OwnTensors(self.window(), self.context.own_scene_read.emit)
            sheet.fields[role].setPlainText(stack.text)
            sheet.fields["k" if role == "q" else "q"].setFocus()
            sheet.open()
        else:
            own_tensors.with_answers(
                self.window(), lambda said: editor.paste_matrix(as_matrix(stack, said)), Choices()
            )

    def _scene_switch(self, view: str) -> Segmented:
        own = self.open_scenes.latest
        switch = Segmented("Scene", {"query": "Of one query", "sequence": "Of the sequence"}, own)

        def choose(name: str) -> None:
            switch.set_current(own)  # The other scene has a page, and a switch, of its own.
            self.open_scenes.latest = name
            self.open_view(view)

        switch.changed.connect(choose)
        return switch

    def _make_tools(self) -> QWidget:
        self._undo = icon_button("undo", "Undo", lambda: self.view.workspace.undo())
        self._redo = icon_button("redo", "Redo", lambda: self.view.workspace.redo())
        self._pin = button("Pin", self._toggle_pin, "quiet", "pin")
        self._pin.setCheckable(True)
        self._pin.setAccessibleDescription("Keep this state, to compare later ones with it")
        presets, more = (button(text, None, "quiet", "down") for text in ("Presets", "More"))
        for each in (presets, more):
            each.setLayoutDirection(Qt.LayoutDirection.RightToLeft)  # The arrow follows the word.
        self.more = MoreMenu(self, self)
        presets.setMenu(presets_menu(self, self))
        more.setMenu(self.more)
        return holding(row(self._undo, self._redo, self._pin, presets, more, spacing=4))

    def _add_shortcuts(self) -> None:
        def turn(step: int) -> None:
            names = list(VIEWS)
            self.open_view(names[(names.index(self.current) + step) % len(names)])
            self._focus_view()

        on_keys(self, "Ctrl+Z", self._undo.click)
        on_keys(self, "Ctrl+Shift+Z; Ctrl+Y", self._redo.click)
        on_keys(self, "Ctrl+S", self.more.save)
        on_keys(self, "Ctrl+PgDown", lambda: turn(1))
        on_keys(self, "Ctrl+PgUp", lambda: turn(-1))

    def _toggle_pin(self) -> None:
        workspace = self.view.workspace
        workspace.pin(workspace.pinned is None)

    def _show_tool_state(self) -> None:
        workspace = self._page.workspace
        self._undo.setEnabled(workspace.history.can_undo)
        self._redo.setEnabled(workspace.history.can_redo)
        self._pin.setChecked(workspace.pinned is not None)

    def minimumSizeHint(self) -> QSize:
        return QSize(0, 0)

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._focus_view()  # The screen itself has no mark to show, and takes no keys.

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_switch()

    def changeEvent(self, event: QEvent) -> None:
        if theme.is_restyle(event):
            QTimer.singleShot(0, self, self._fit_switch)  # once the buttons have their new sizes

    def _fit_switch(self) -> None:
        needed = self._switch.sizeHint().width() + self._tools.sizeHint().width()
        fits = needed + 2 * _MARGIN + 8 <= self.width()
        if fits == self._switch.isHidden():
            self._switch.setVisible(fits)
            self._narrow_switch.setVisible(not fits)
