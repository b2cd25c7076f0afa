"""Small parts that several practice pages use."""

from collections.abc import Sequence

from PySide6.QtWidgets import QBoxLayout, QFrame, QWidget

from alg_desktop.practice import slips
from alg_desktop.tutor import mastery
from alg_desktop.tutor.advice import FrequentSlip
from alg_desktop.ui.screens.base import Move
from alg_desktop.ui.screens.practice.navigator import Navigator
from alg_desktop.ui.theme import FontRole
from alg_desktop.ui.widgets.basics import Button, Glyph, button, card, label, named, rule
from alg_desktop.ui.widgets.layouts import STRETCH, FlowLayout, Item, column, holding, refill, row
from alg_desktop.ui.widgets.rich_text import RichText

_LEVELS = {1: "concept", 2: "derivation", 3: "implementation"}


def link(move: Move, icon_name: str = "") -> Button:
    return button(move.text, move.act, "link", icon_name)


def beside(icon_name: str, tone: str, text: str, role: FontRole = "body") -> QBoxLayout:
    return row(Glyph(icon_name, tone), (label(text, role), 1))


def heading(eyebrow: str, title: str) -> QBoxLayout:
    return column(label(eyebrow, "eyebrow", "accent"), label(title, "title"), spacing=2)


def section(title: str) -> QBoxLayout:
    return column(14, label(title, "heading"), rule(), spacing=6)


def exercise_heading(eyebrow: str, title: str, stars: int) -> QBoxLayout:
    filled = [Glyph("star", "warn", 14) for _ in range(stars)]
    empty = [Glyph("star-outline", "outline", 14) for _ in range(len(_LEVELS) - stars)]
    rating = named(holding(row(*filled, *empty, spacing=1)), f"{stars} of 3 stars")
    level = label(_LEVELS[stars].capitalize(), "small", "muted", wrap=False)
    return column(heading(eyebrow, title), row(rating, level, STRETCH), spacing=4)


def reread_links(navigator: Navigator, slip_ids: Sequence[str], practising: str) -> list[Button]:
    places = (slips.reread(navigator.course, each, practising) for each in slip_ids)
    links = []
    for place in dict.fromkeys(each for each in places if each is not None):
        concept = navigator.course.concepts_by_id[place.concept]
        number, step = next((n, s) for n, s in enumerate(concept.steps, 1) if s.id == place.step)
        text = f"Reread: {concept.title}, {f'“{step.title}”' if step.title else f'step {number}'}"
        links.append(link(navigator.to_reread(text, place.concept, place.step), "book"))
    return links


def repeated_slip_card(navigator: Navigator, repeated: FrequentSlip) -> QFrame:
    slip, behind = slips.slip(repeated.slip, navigator.course), navigator.title(repeated.concept)
    return card(
        label(f"A slip that came back in {repeated.times} questions", "eyebrow", "warn"),
        RichText(f"**{slip.name}.** {slip.why}", "quote", name="The slip"),
        label(f"The idea behind it is in “{behind}”. Pass that exercise, and this note goes."),
        FlowLayout(
            link(navigator.to_lesson(f"Go back to {behind}", repeated.concept), "book"),
            link(navigator.to_practice(f"Practise {behind}", repeated.concept), "pencil"),
        ),
        kind="warn",
        spacing=6,
    )


class GateNote(QWidget):
    """What mastering a concept takes, and where the learner stands."""

    def __init__(self, navigator: Navigator, concept_id: str) -> None:
        super().__init__()
        self._navigator, self._concept_id = navigator, concept_id
        self._lines = column(spacing=6)
        self.setLayout(self._lines)
        self.refresh()

    def refresh(self, *standing: Item) -> None:
        gate = mastery.gate(self._navigator.tutor, self._concept_id)
        icon_name, tone = ("star", "good") if gate.passed else ("flag", "accent")
        title = beside(icon_name, tone, gate.standing, "strong")
        refill(self._lines, rule(), 6, title, label(gate.needs, "small", "muted"), *standing)
