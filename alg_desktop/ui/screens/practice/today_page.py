"""The practice home: one thing to do next, and every concept within reach."""

from PySide6.QtWidgets import QLineEdit

from alg_desktop.course.graph.routes import learning_order
from alg_desktop.numbers.phrases import counted
from alg_desktop.tutor import ConceptState, advice
from alg_desktop.tutor.advice import Advice, Recommended
from alg_desktop.tutor.placement import Placement
from alg_desktop.tutor.review_plan import missed_for_today
from alg_desktop.ui.screens.base import Move
from alg_desktop.ui.screens.practice.concept_list import ConceptList
from alg_desktop.ui.screens.practice.navigator import Navigator
from alg_desktop.ui.screens.practice.page import Page
from alg_desktop.ui.screens.practice.page_parts import heading, link, repeated_slip_card, section
from alg_desktop.ui.widgets.basics import card, label, named
from alg_desktop.ui.widgets.layouts import FlowLayout, Item


class TodayPage(Page):
    def __init__(self, navigator: Navigator) -> None:
        super().__init__(navigator)
        next_step = advice.advise(self.tutor)
        title, why, move = self._explained(next_step)
        items: list[Item] = [heading("Today", title), label(why, "reading")]
        if next_step.slip is not None:
            items.append(repeated_slip_card(navigator, next_step.slip))
        route = self.tutor.full_route()
        placement = Placement(self.tutor)
        if len(placement.undecided()) > 2 and not placement.answers:
            offer = link(navigator.to_page("Take the placement check", "placement"), "skip")
            text = label("Know some of this already? A few questions will find where to begin.")
            items += [2, card(text, FlowLayout(offer), kind="sunken", spacing=2)]
        course = navigator.course
        others = learning_order(course, course.concepts_by_id.keys() - set(route))
        search = named(QLineEdit(placeholderText="Find a concept"), "Find a concept to practise")
        groups = {"On your route": route, "Beyond it": others}
        concepts = ConceptList(navigator, groups, shows_reviews=not self.tutor.due())
        search.textChanged.connect(concepts.set_filter)
        search.returnPressed.connect(concepts.open_first)
        self.set_column("Today", *items, section("Practise any concept"), search, concepts)
        self.offer(move)

    def _explained(self, next_step: Advice) -> tuple[str, str, Move]:
        navigator, concept_id = self.navigator, next_step.concept
        title = navigator.title(concept_id or self.tutor.goal)
        match next_step.action:
            case Recommended.REVIEW:
                queue = advice.daily_queue(self.tutor)
                later = len(self.tutor.due()) - len(queue)
                missed = len(missed_for_today(self.tutor))
                count = counted(len(queue), "concept") if queue else counted(missed, "question")
                why = (
                    "The questions come mixed and unnamed, since knowing which idea to use is "
                    "part of remembering it."
                )
                if missed:
                    why += f" You missed {missed} of them in a lesson."
                if later:
                    why += f" {counted(later, 'more concept')} can wait for another day."
                return f"{count} to review", why, navigator.to_page("Start the review", "review")
            case Recommended.GO_BACK:
                return (
                    f"Go back to “{title}”",
                    "A slip keeps returning. Mending the idea underneath is quicker than "
                    "working round it.",
                    navigator.to_lesson(f"Open the lesson: {title}", concept_id),
                )
            case Recommended.PRACTISE:
                return (
                    f"Make “{title}” your own",
                    "You have read it. Solve one problem, and the map will show it as mastered.",
                    navigator.to_practice(f"Practise: {title}", concept_id),
                )
            case Recommended.READ:
                started = self.tutor.state(concept_id) is ConceptState.IN_PROGRESS
                return (
                    f"{'Finish' if started else 'Read'} “{title}”, then try it yourself",
                    "Reading shows you an idea. Solving a fresh problem masters it, and "
                    "when an answer is wrong, you learn which slip it was.",
                    navigator.to_lesson(f"Open the lesson: {title}", concept_id),
                )
        return (
            f"You have reached “{title}”",
            "Everything on your route is mastered or known. To go deeper, try deriving, coding or "
            "teaching a concept below.",
            navigator.to_goal("Choose a new goal"),
        )
