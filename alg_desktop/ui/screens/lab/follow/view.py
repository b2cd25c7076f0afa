"""Follow: the model's picture, large, and beside it one step or one question at a time."""

from functools import partial

from PySide6.QtWidgets import QMenu, QSizePolicy

from alg_desktop.errors import InputError
from alg_desktop.figures.model_map import PARTS, ModelMap
from alg_desktop.interpret import findings
from alg_desktop.interpret.examples import WorkedExample, worked_examples
from alg_desktop.interpret.links import LabLink
from alg_desktop.interpret.target import Target, token_named
from alg_desktop.lab.prediction import Prediction, predict
from alg_desktop.lab.steps import STEPS
from alg_desktop.pretrained.model import Model
from alg_desktop.ui.plots.model_picture import ModelPicture
from alg_desktop.ui.screens.lab.follow.contributions_pane import ContributionsPane, chief_head
from alg_desktop.ui.screens.lab.follow.lens_pane import LensPane
from alg_desktop.ui.screens.lab.follow.needed_pane import NeededPane
from alg_desktop.ui.screens.lab.follow.panes import Pane
from alg_desktop.ui.screens.lab.follow.step_pane import OpeningPane, StepPane
from alg_desktop.ui.screens.lab.follow.target_picker import TargetPicker
from alg_desktop.ui.screens.lab.session import Session
from alg_desktop.ui.screens.lab.view import SIDE_BY_SIDE_FROM, ModelView
from alg_desktop.ui.widgets.basics import Notice, Segmented, button, label, literal, panel
from alg_desktop.ui.widgets.layouts import STRETCH, SideBySide, column, row, scrolling

_QUESTIONS = {
    "lens": findings.LENS.question,
    "contributions": findings.CONTRIBUTIONS.question,
    "needed": findings.SWITCHING_OFF.question,
}
_TABS = {
    "steps": "Steps",
    "lens": "When?",
    "contributions": "Who wrote?",
    "needed": "Who is needed?",
}
_KEY = "Each token stands above its embedding. Arcs show where the chosen head looks."
_PAGES = ("start", *STEPS, *_QUESTIONS)  # what Next goes through


class FollowView(ModelView):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.shown: Prediction | None = None
        self.page = "start"
        self._text = ""  # that the target was chosen for
        self._points_out = False  # whether the next answer opens the head that it names

        self.picture = ModelPicture()
        self._picture_area = scrolling(column(self.picture), "The model's picture")
        self._tabs = Segmented("Question", _TABS)
        # In a narrow pane the tabs wrap, and must be free to grow taller.
        self._tabs.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Minimum)
        self._title = label("", "heading")
        self._picker = TargetPicker(session)
        self._look_for = Notice()
        self._steps, self._needed = StepPane(session), NeededPane(session)
        self._panes: dict[str, Pane] = {
            "start": OpeningPane(session, _QUESTIONS, self.open_page),
            "steps": self._steps,
            "lens": LensPane(session),
            "contributions": ContributionsPane(session),
            "needed": self._needed,
        }
        inside = column(
            self._tabs,
            self._title,
            self._picker,
            self._look_for,
            margins=(14, 12, 14, 10),
        )
        for pane in self._panes.values():
            inside.addWidget(pane, 1)
            pane.hide()
        self._pane_area = scrolling(inside, "The explanation")
        beside = panel(column(self._pane_area, margins=1))
        self._body = SideBySide(SIDE_BY_SIDE_FROM, (self._picture_area, 57), (beside, 43))
        self._examples = button("Worked examples", None, "link", "down")
        self._examples.setMenu(QMenu(self._examples))
        self._status = label("", "small", "muted", wrap=False)
        self._status.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._back = button("Back", partial(self._turn, -1))
        self._next = self.filled_button("Next", partial(self._turn, 1))
        footer = row(self._examples, (self._status, 1), self._back, self._next)
        self.setLayout(column(self.notice, (self._body, 100), STRETCH, footer))

        self._tabs.changed.connect(lambda tab: self.open_page("start" if tab == "steps" else tab))
        self._picker.changed.connect(self._retarget)
        self._picker.refused.connect(lambda why: self.notice.show_message(why, "warn"))
        self.picture.picked.connect(self.open_page)
        self.picture.layer_picked.connect(lambda layer: session.choose(layer, session.head[1]))
        self.picture.head_picked.connect(self._open_head)
        self.picture.guess_picked.connect(self._picker.pick)
        session.head_chosen.connect(self.resume)
        session.explanation_requested.connect(self._explain)
        self.forget()

    def forget(self) -> None:
        super().forget()
        self.shown = None
        self._picker.set_tokens(None)
        self._needed.against.clear()
        self._look_for.show_message("")
        for pane in self._panes.values():
            pane.forget()
        self._body.hide()
        self._examples.hide()
        self._status.setText("")
        self._back.setEnabled(False)
        self._next.setEnabled(False)

    def compute(self, model: Model) -> None:
        session = self.session
        if self.shown is None:
            self._offer_examples()
        if session.text != self._text:
            self._text = session.text
            self._look_for.show_message("")
            if not self._picker.is_typed:
                self._picker.set_tokens(None)
        self._needed.pause()
        if not session.is_quick:
            self._status.setText("Computing…")
        read, off = session.reader(), session.off
        self.work.start(
            lambda job: predict(model, read(), off, job.cancelled), self._take, self.refuse
        )

    def refuse(self, error: InputError) -> None:
        stale = " The picture is of the text before." * (self.shown is not None)
        self.notice.show_message(f"{error}{stale}", "warn")
        self._status.setText("")
        self.resume()

    def take(self, link: LabLink) -> None:
        model = self.session.model
        assert model is not None
        try:
            named = link.target, link.versus
            token, rival = (token_named(model, each) if each else None for each in named)
            if token is not None:
                Target(token, rival)  # It refuses a token that is its own rival.
            self._picker.set_tokens(token, rival, alone=link.target is not None)
        except InputError as error:
            self.session.context.message.emit(str(error))
        self._text = self.session.text
        self._look_for.show_message("")
        self._needed.against.setText(link.against or "")
        page = "needed" if link.method in ("switch_off", "patch") else link.method
        self.page = page or ("start" if link.head is None else "attention")
        self._points_out = link.layer is None and link.head is None

    def open_page(self, page: str) -> None:
        self.page, self._points_out = page, page in _QUESTIONS
        self._look_for.show_message("")
        self._pane_area.verticalScrollBar().setValue(0)
        self.resume()
        if self.shown is not None and (lit := self.picture.shown.lit):
            box = self.picture.box_of(lit)
            self._picture_area.ensureVisible(box.x(), box.center().y(), 0, box.height() // 2 + 20)

    def resume(self) -> None:
        shown, page = self.shown, self.page
        if shown is None or not self.isVisible():
            return
        tab = page if page in _QUESTIONS else "steps"
        pane = self._panes["start" if page == "start" else tab]
        target = self._picker.target(shown.trace, suits_a_rival=page == "contributions")
        if self._points_out and not self.work.busy:
            self._points_out = False
            pane.point_out(shown, target)
        lit = {"start": "", "lens": "block"}.get(page, page if page in STEPS else "attention")
        config, numbers = shown.trace.run.config, shown.numbers(self.session.head, target.token)
        sizes = f"{config.layers} layers of {config.heads} heads"
        self.picture.set_caption(subject=f"{self.session.title}: {sizes}", note=_KEY)
        self.picture.show_map(ModelMap(lit, numbers=numbers))
        self._tabs.set_current(tab)
        self._title.setText(_title(page))
        self._picker.setVisible(page in _QUESTIONS)
        if page in STEPS:
            self._steps.part = page
        for each in self._panes.values():
            if each is not pane:
                each.hide()
        pane.show()
        pane.show_prediction(shown, target)
        self._back.setEnabled(page != "start")
        self._next.setEnabled(True)

    def _take(self, shown: Prediction) -> None:
        self.shown = shown
        self.notice.show_message("")
        self._status.setText("")
        self._body.show()
        if not self.session.is_head_chosen:
            self.session.choose(*chief_head(shown, self._picker.target(shown.trace, True)))
        else:
            self.resume()

    def _retarget(self) -> None:
        self.notice.show_message("")
        self._look_for.show_message("")
        self.resume()

    def _turn(self, by: int) -> None:
        self.open_page(_PAGES[(_PAGES.index(self.page) + by) % len(_PAGES)])

    def _open_head(self, head: int) -> None:
        if self.page not in ("contributions", "needed"):
            self.page = "attention"
        self.session.choose(self.session.head[0], head)

    def _explain(self, token: int | None) -> None:
        self._text, self.page, self._points_out = self.session.text, "contributions", True
        self._picker.set_tokens(token)
        self._look_for.show_message("")

    def _offer_examples(self) -> None:
        examples, menu = worked_examples(self.session.full_title), self._examples.menu()
        menu.clear()
        for example in examples:
            menu.addAction(literal(example.title), partial(self._try, example))
        self._examples.setVisible(bool(examples))

    def _try(self, example: WorkedExample) -> None:
        self.session.offer_text(example.text, off=())
        about = example.target, example.versus, example.against, example.method
        self.take(LabLink("follow", example.text, "", *about))
        self._look_for.show_message(example.look_for)


def _title(page: str) -> str:
    if page in STEPS:
        return f"{_PAGES.index(page)} of {len(STEPS)}: {PARTS[page].title}"
    return _QUESTIONS.get(page, "From a text to its next token")
