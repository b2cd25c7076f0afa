"""Today's review: mixed questions, each of which names its topic only once it is over."""

from alg_desktop.errors import InputError
from alg_desktop.numbers.phrases import counted
from alg_desktop.practice.find_the_bug import FIND_THE_BUG
from alg_desktop.progress.records import PASSES, Outcome
from alg_desktop.tutor import advice, mastery
from alg_desktop.tutor.review_plan import WHY, misconception, record_why, review_plan
from alg_desktop.ui.questions.feedback import aside
from alg_desktop.ui.screens.base import Move
from alg_desktop.ui.screens.practice.navigator import Navigator
from alg_desktop.ui.screens.practice.page_parts import heading, link, repeated_slip_card
from alg_desktop.ui.screens.practice.question_page import QuestionPage
from alg_desktop.ui.screens.practice.writing import WritingBox
from alg_desktop.ui.widgets.basics import Button, label
from alg_desktop.ui.widgets.layouts import FlowLayout, Item, add, column, holding, refill
from alg_desktop.ui.widgets.rich_text import RichText

_VERDICTS = {Outcome.CLEAN: "Still yours.", Outcome.SOLVED: "Right, after a wobble."}


class ReviewPage(QuestionPage):
    def __init__(self, navigator: Navigator) -> None:
        super().__init__(navigator)
        self._begin(advice.daily_queue(self.tutor))

    def refresh_moves(self) -> None:
        outcome = self.sitting.outcome
        if outcome is None:
            forgotten = Move("I have forgotten", self._give_up)
            later = Move("Later", self._advance)
            self.offer(self.check_move, *(self.solution_moves or [forgotten]), later)
            return
        topic = f"That was “{self.navigator.title(self._item.concept)}”."
        if not self._item.is_quick:
            verdict = _VERDICTS.get(outcome, "This one had faded, which is what review is for.")
            topic += f" It comes back {mastery.next_review(self.tutor, self._item.concept)}."
        else:
            verdict = "Right." if outcome in PASSES else "This one will come back."
        self.result.show_message(f"{verdict} {topic}", "good" if outcome in PASSES else "accent")
        refill(self._afterwards, FlowLayout(self._lesson_link()))
        onward = Move("Next review" if self._waiting else "Finish", self._advance)
        self.offer(onward, *self.solution_moves)

    def take_focus(self) -> None:
        if self._reason is None:
            super().take_focus()
        else:
            self._reason.setFocus()

    def _begin(self, concept_ids: list[str]) -> None:
        self._waiting = review_plan(self.tutor, concept_ids)
        self._total = len(self._waiting)
        self._advance()

    def _advance(self) -> None:
        self._reason: WritingBox | None = None
        while self._waiting:
            self._item = item = self._waiting.pop(0)
            self._afterwards = column(spacing=12)
            eyebrow = f"Review {self._total - len(self._waiting)} of {self._total}"
            if item.exercise.kind == WHY:
                self._ask_why(eyebrow)
                return
            try:
                sitting = item.sit(self.tutor)
            except InputError as error:  # an edit took away the text that its questions came from
                self.navigator.context.message.emit(str(error))
                continue
            title = "One that you missed before" if item.is_quick else "Work this out"
            title = "Find the bug" if item.exercise.kind == FIND_THE_BUG else title
            self.pose(sitting, heading(eyebrow, title), self._afterwards)
            return
        self._rest()

    def _give_up(self) -> None:
        self.sitting.give_up()
        self.show_solution()

    def _lesson_link(self) -> Button:
        text = f"Open the lesson: {self.navigator.title(self._item.concept)}"
        return link(self.navigator.to_reread(text, self._item.concept), "book")

    def _ask_why(self, eyebrow: str) -> None:
        self._reason = WritingBox(
            "Your reason", "", "Say it aloud, or jot it here. It is not kept.", 3
        )
        claim = misconception(self.tutor, self._item).claim
        quoted = RichText(f"“{claim}”", "reading", name="The claim")
        title = heading(eyebrow, "Why is this wrong?")
        self.set_column("Review", title, quoted, self._reason, self._afterwards)
        self.is_asking = True
        self.say("")
        self.offer(Move("Show the reason", self._show_reason), Move("Later", self._advance))
        self.take_focus()

    def _show_reason(self) -> None:
        reason = aside("The reason", misconception(self.tutor, self._item).reply)
        shown = holding(column(reason, FlowLayout(self._lesson_link())))
        add(self._afterwards, shown)
        self.say("You judge this one yourself. One that you missed comes back.")
        had_it = Move("I had that", lambda: self._judge(had_it=True))
        self.offer(had_it, Move("I missed it", lambda: self._judge(had_it=False)))
        self.primary.setFocus()
        self.reveal(shown)

    def _judge(self, had_it: bool) -> None:
        record_why(self.tutor, self._item, had_it)
        self._advance()

    def _rest(self) -> None:
        due, done = self.tutor.due(), advice.reviewed_today(self.tutor)
        if due:
            title = "Enough for today" if done else "Reviews are waiting"
            words = f"{counted(len(due), 'concept')} can wait for another day, or you can go on."
        else:
            title = "All reviewed" if done or self._total else "Nothing is due today"
            words = (
                "A concept that you master comes back here on fresh numbers, at about the time "
                "when it would start to fade. Each success makes the gap longer."
            )
        items: list[Item] = [heading("Review", title), label(words, "reading")]
        concepts = self.navigator.course.concepts_by_id
        dates = ((self.tutor.record(each).due_at, each) for each in concepts)
        if not due and (soonest := min((d for d in dates if d[0] is not None), default=None)):
            when = mastery.next_review(self.tutor, soonest[1])
            items.append(label(f"The next review is {when}.", tone="muted"))
        items += [
            repeated_slip_card(self.navigator, s) for s in advice.repeated_slips(self.tutor)[:2]
        ]
        self.set_column("Review", *items)
        self.rest()
        more = Move("Review more", lambda: self._begin(self.tutor.due()[: advice.DAILY_REVIEWS]))
        self.offer(self.navigator.onward(), *([more] if due else []))
