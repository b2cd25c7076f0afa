"""What is mastered, what is due, and the slips made most often."""

from collections import Counter

from PySide6.QtWidgets import QProgressBar, QWidget

from alg_desktop.numbers.phrases import counted
from alg_desktop.practice import slips
from alg_desktop.tutor import ConceptState, advice
from alg_desktop.ui.screens.practice.concept_list import ConceptList
from alg_desktop.ui.screens.practice.navigator import Navigator
from alg_desktop.ui.screens.practice.page import Page
from alg_desktop.ui.screens.practice.page_parts import heading, reread_links, section
from alg_desktop.ui.widgets.basics import label
from alg_desktop.ui.widgets.layouts import FlowLayout, Item, column, holding, row
from alg_desktop.ui.widgets.prose import prose

MOST_SLIPS = 5
_UNTOUCHED = (ConceptState.READY, ConceptState.NOT_READY)


class ProgressPage(Page):
    def __init__(self, navigator: Navigator) -> None:
        super().__init__(navigator)
        states, route, due = self.tutor.states(), self.tutor.full_route(), self.tutor.due()
        tally = Counter(states.values())
        mastered = sum(states[each] is ConceptState.MASTERED for each in route)
        known = sum(states[each] is ConceptState.KNOWN for each in route)
        standing = f"{mastered + known} of {len(route)} mastered{' or known' if known else ''}"
        bar = QProgressBar(maximum=len(route), value=mastered + known, textVisible=False)
        bar.setAccessibleName("Mastered on your route")
        goal = navigator.title(self.tutor.goal)
        items: list[Item] = [
            heading("Progress", f"{standing} on the way to “{goal}”"),
            bar,
            FlowLayout(
                _figure(tally[ConceptState.MASTERED], "mastered in all"),
                _figure(tally[ConceptState.READ], "read, not yet mastered"),
                _figure(tally[ConceptState.KNOWN], "known already"),
                _figure(len(due), "due today"),
                spacing=4,
            ),
            section("Your most frequent slips"),
            *self._slips(),
        ]
        if begun := [c for c in self.tutor.learning_order if states[c] not in _UNTOUCHED]:
            key = "Stars: one for the concept, two for a derivation, three for an implementation."
            items += [section("Concept by concept"), label(key, "small", "muted")]
            items.append(ConceptList(navigator, {"": begun}))
        self.set_column("Progress", *items)
        self.offer(
            navigator.to_page("Start the review", "review")
            if advice.daily_queue(self.tutor)
            else navigator.to_page("What to do next", "today")
        )

    def _slips(self) -> list[Item]:
        items: list[Item] = []
        for made in advice.frequent_slips(self.tutor)[:MOST_SLIPS]:
            slip = slips.slip(made.slip, self.navigator.course)
            count = label(counted(made.times, "time"), tone="muted", wrap=False)
            links = FlowLayout(*reread_links(self.navigator, [made.slip], made.concept))
            name = row((label(slip.name, "strong"), 1), count)
            items.append(column(name, prose(slip.why, "quote"), links, spacing=2))
        empty = "None yet. When a wrong answer matches a known slip, it is counted here."
        return items or [label(empty, tone="muted")]


def _figure(number: int, words: str) -> QWidget:
    lines = label(str(number), "title", wrap=False), label(words, "small", "muted", wrap=False)
    return holding(column(*lines, spacing=0, margins=(0, 4, 36, 0)))
