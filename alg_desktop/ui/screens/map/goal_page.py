"""Choosing a goal, and arriving at one: what you can now do, something to try, and where next."""

from collections import Counter
from functools import partial

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QButtonGroup, QProgressBar, QWidget

from alg_desktop.course.graph.chapters import Chapter, chapters
from alg_desktop.course.model import Course, Destination
from alg_desktop.interpret.links import LabLink
from alg_desktop.numbers.phrases import counted
from alg_desktop.tutor import ConceptState
from alg_desktop.tutor.activities import GROUPS, next_way
from alg_desktop.tutor.destinations import Offer, destination_at, is_reached, offers
from alg_desktop.ui.context import Context
from alg_desktop.ui.theme import FontRole, px
from alg_desktop.ui.widgets.basics import Glyph, button, card, label, rule
from alg_desktop.ui.widgets.focus import reveal
from alg_desktop.ui.widgets.keys import ARROW_STEPS, ENTER
from alg_desktop.ui.widgets.layouts import (
    STRETCH,
    CentredColumn,
    FlowLayout,
    Responsive,
    add,
    column,
    holding,
    lay_across,
    row,
    scrolling,
)
from alg_desktop.ui.widgets.prose import prose
from alg_desktop.ui.widgets.radio_card import RadioCard

_FACING_WIDTH = 860  # at 100% text; anything narrower reads as one column
_USUAL_CHALLENGE = "Put it to use while it is fresh, without opening the lesson."


class _OfferCard(RadioCard):
    def __init__(self, course: Course, offer: Offer, is_current: bool) -> None:
        super().__init__()
        destination = offer.destination
        self.goal = destination.goal
        distance = offer.distance + (" · your goal now" if is_current else "")
        self.radio.setAccessibleName(destination.title)
        self.radio.setAccessibleDescription(f"{distance}. {destination.outcome}")
        bar = QProgressBar(maximum=offer.total, value=offer.total - offer.left, textVisible=False)
        bar.setAccessibleName(f"Progress to {destination.title}")
        words = column(
            label(destination.title, "heading"),
            _outcome(course, destination, "quote"),
            2,
            row(label(distance, "small", "muted", wrap=False), (bar, 1)),
            spacing=2,
        )
        self.setLayout(row(column(4, self.radio, STRETCH), (words, 1), margins=(12, 10, 16, 12)))
        self.setCursor(Qt.CursorShape.PointingHandCursor)


class GoalPage(Responsive):
    """Built for the learner's standing at one moment; the screen makes another when it changes."""

    goal_chosen = Signal(str)
    closed = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context, tutor = context, context.tutor
        self.arrived = is_reached(tutor, tutor.goal)
        self._offers = offers(tutor)
        self._cards = [
            _OfferCard(context.course, each, each.destination.goal == tutor.goal)
            for each in self._offers
            if not each.reached
        ]
        self._group = QButtonGroup(self)
        for place, each in enumerate(self._cards):
            self._group.addButton(each.radio, place)
        self._main = button("Back to the map", self._go_on, "primary")
        self._pages = row(spacing=44)
        if self.arrived:
            add(self._pages, (self._arrival(), 1))
        add(self._pages, (self._choices(), 1))
        body = CentredColumn(
            column(STRETCH, self._pages, STRETCH, STRETCH), 1040 if self.arrived else 680, 20
        )
        back = [button("Back to the map", self.closed.emit)] if self._cards else []
        foot = row(STRETCH, *back, self._main, margins=(24, 10, 24, 10))
        self.setLayout(column((scrolling(body, "Goals"), 1), rule(), foot, spacing=0))
        self.setFocusProxy(self._main)
        self._group.buttonToggled.connect(self._label_main)
        if self._cards:
            min(self._cards, key=lambda each: each.goal != tutor.goal).radio.setChecked(True)

    def _arrival(self) -> QWidget:
        course, tutor = self._context.course, self._context.tutor
        destination = destination_at(course, tutor.goal)
        states = Counter(tutor.state(each) for each in tutor.full_route())
        done = (ConceptState.MASTERED, ConceptState.KNOWN, ConceptState.READ)
        tally = ", ".join(f"{states[each]} {each.value}" for each in done if states[each])
        total = counted(states.total(), "concept")
        page = column(
            row(Glyph("star", "good", 18), (label("Goal reached", "strong", "good"), 1)),
            label(destination.title, "title"),
            label(f"{total} on the way here: {tally}.", tone="muted"),
            FlowLayout(*map(_passed, chapters(course, tutor.full_route())), spacing=2),
            14,
            label("What you can now do", "heading"),
            _outcome(course, destination, "reading"),
            spacing=6,
        )
        for equation in course.concepts_by_id[tutor.goal].equations[:1]:
            add(page, prose(f"$$\n{equation.tex}\n$$", "reading"))
        add(page, 14, label("Something to try", "heading"), self._challenge(destination), STRETCH)
        return holding(page)

    def _challenge(self, destination: Destination) -> QWidget:
        context, goal = self._context, destination.goal
        moves = []
        place = destination.challenge_in
        if place == "workbench":
            go = partial(context.workbench_view_requested.emit, "self")
            moves.append(button("Try it in the workbench", go, "plain", "grid"))
        elif place != "none":
            link = LabLink("follow" if place == "lab" else place, model="")
            go = partial(context.lab_requested.emit, link)
            moves.append(button("Try it on a model", go, "plain", "flask"))
        if way := next_way(context.tutor, goal):
            go = partial(context.activity_requested.emit, goal, way.key)
            moves.append(button(f"Now {GROUPS[way.group].lower()}", go, "plain", "pencil"))
        else:
            go = partial(context.practice_requested.emit, goal)
            moves.append(button("Work another problem", go, "plain", "pencil"))
        words = destination.challenge or _USUAL_CHALLENGE
        return card(label(words, "quote"), FlowLayout(*moves), spacing=10)

    def _choices(self) -> QWidget:
        heading = label("Where to go next", "heading") if self.arrived else None
        page = column(heading or label("Choose a new goal", "title"), spacing=10)
        note = "All your progress is kept. Any card on the map can be a goal, too."
        if not self._cards:
            note = "You have been through every concept. Reviews will keep them fresh."
        add(page, label(note, tone="muted"), *self._cards)
        tutor = self._context.tutor
        behind = [
            each.destination.title
            for each in self._offers
            if each.reached and each.destination.goal != tutor.goal
        ]
        if behind:
            words = label(f"Already reached: {', '.join(behind)}", tone="muted")
            add(page, row(Glyph("star", "good"), (words, 1)))
        add(page, STRETCH)
        return holding(page)

    def _chosen(self) -> str | None:
        return next((each.goal for each in self._cards if each.radio.isChecked()), None)

    def _label_main(self) -> None:
        # It names the choice, which a small window may have scrolled out of view.
        if (goal := self._chosen()) is not None:
            verb = "Keep my goal" if goal == self._context.tutor.goal else "Next goal"
            self._main.setText(f"{verb}: {destination_at(self._context.course, goal).title}")

    def _go_on(self) -> None:
        goal = self._chosen()
        if goal is None or goal == self._context.tutor.goal:
            self.closed.emit()
        else:
            self.goal_chosen.emit(goal)

    def minimumSizeHint(self) -> QSize:
        return QSize(320, 200)

    def refit(self) -> None:
        lay_across(self._pages, self.width() >= px(_FACING_WIDTH))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.closed.emit()
        elif event.key() in ENTER:
            self._main.click()
        elif event.key() in ARROW_STEPS and self._cards:
            place = (self._group.checkedId() + sum(ARROW_STEPS[event.key()])) % len(self._cards)
            self._cards[place].radio.click()
            reveal(self._cards[place], 8)
        else:
            super().keyPressEvent(event)


def _passed(chapter: Chapter) -> QWidget:
    title = label(chapter.title, "small", "muted", wrap=False)
    return holding(row(Glyph("right", "good", 12), title, spacing=2, margins=(0, 0, 6, 0)))


def _outcome(course: Course, destination: Destination, role: FontRole) -> QWidget:
    if destination.outcome:
        return label(destination.outcome, role)
    return prose(course.concepts_by_id[destination.goal].summary, role)
