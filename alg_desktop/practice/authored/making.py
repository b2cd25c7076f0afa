"""Making a course's own question for a seed: inputs are drawn until they are fair."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from alg_desktop.course.examples import step_names
from alg_desktop.course.examples.functions import Value
from alg_desktop.course.examples.language import WorkLimit
from alg_desktop.course.model import Concept, Course, Figure, QuestionBlock, Step
from alg_desktop.course.question_script import QuestionError, Script, read_script
from alg_desktop.figures import figure_for
from alg_desktop.figures.driving import Settings, figure_numbers
from alg_desktop.figures.focus import opening_settings
from alg_desktop.practice.authored.draw import Draw, Unfair, at
from alg_desktop.practice.authored.parts import make_part
from alg_desktop.practice.goal_marking import holds
from alg_desktop.practice.question import GoalPart, Part, Question

MAX_DRAWS = 1000
MAX_STEPS = 100_000
_FIGURE_STEPS = 100  # what working out a figure counts as


class Maker:
    """Raises `QuestionError`, with the line at fault."""

    def __init__(
        self,
        course: Course,
        concept: Concept,
        block: QuestionBlock,
        step: Step | None = None,
        is_first: bool = False,  # as its step asks it, and not when it comes back
    ) -> None:
        self._course = course
        self.script: Script = read_script(block.body)
        self.rejections: Counter[tuple[str, int]] = Counter()  # by reason and line, for all seeds
        self.right_options: set[int] = set()  # the lines of those that some seed made right
        self._given: Mapping[str, Value] = step_names(concept, step) if step else {}
        self._kept = self.script.first_names if is_first else []
        if unknown := [name for name in self._kept if name not in self._given]:
            message = f"first: names inputs that the step gives, and it gives no {unknown[0]}."
            raise QuestionError(message, self.script.every("first")[0].number)
        self._figure: Figure | None = None
        self._opening: Settings = {}
        if self.script.uses_figure:
            self._figure = figure_for(course, concept, step)
            if block.uses != ("step",):
                raise QuestionError("Only a question that stands in a step can use the figure.")
            if self._figure is None or step is None:
                raise QuestionError("This question uses the figure, but its step has none.")
            with at(self.script.parts[0].lines[0]):
                self._opening = opening_settings(course, concept, step)

    def question(self, seed: int, limit: WorkLimit | None = None) -> Question:
        rng, limit = np.random.default_rng(seed), limit or WorkLimit(MAX_STEPS)
        for _ in range(MAX_DRAWS):
            try:
                with np.errstate(all="ignore"):
                    return self._drawn(Draw(self._course, dict(self._given), rng, limit))
            except Unfair as unfair:
                self.rejections[str(unfair), unfair.line] += 1
            except QuestionError:
                if limit.steps_left >= 0 or self.rejections.total() < MAX_DRAWS // 20:
                    raise
                break  # It was the redrawing that cost so much, so say why it was needed.
        raise self.rarely_fair()

    def rarely_fair(self) -> QuestionError:
        (reason, line), _ = self.rejections.most_common(1)[0]
        return QuestionError(f"{reason}, on all or nearly all of the inputs drawn.", line)

    def _drawn(self, draw: Draw) -> Question:
        script = self.script
        draw.draw_inputs(script, self._kept)
        question = Question(
            draw.text(script, "text"),
            (),
            tuple(make_part(each, draw) for each in script.parts),
            figure=self._figure,
            start={**self._opening, **draw.settings(script, "start")},
        )
        if self._figure is not None:
            draw.limit.steps_left -= _FIGURE_STEPS * (1 + len(script.parts))
            self._try_in_figure(self._figure, question)
        self.right_options |= draw.right_options
        return question

    def _try_in_figure(self, figure: Figure, question: Question) -> None:
        with at(self.script.first("start") or self.script.parts[0].lines[0]):
            opening = figure_numbers(figure, question.start)
        for script, part in zip(self.script.parts, question.parts, strict=True):
            if not (play := script.first("play")):
                continue
            with at(play):
                played = figure_numbers(figure, {**question.start, **part.play})
            if not isinstance(part, GoalPart):
                if played == opening:
                    raise Unfair("This changes nothing in the figure", play.number)
                continue
            for line, (condition, _) in zip(script.every("wrong"), part.wrongs, strict=True):
                with at(line):
                    holds(condition, part, opening)
            goal = script.deciding_line
            try:
                with at(goal):
                    at_first, at_last = (holds(part.condition, part, n) for n in (opening, played))
            except QuestionError as error:
                message = f"{error} The figure's numbers are {', '.join(opening)}."
                raise QuestionError(message, error.line) from None
            if at_first:
                raise Unfair("The figure opens with this goal already reached", goal.number)
            if not at_last:
                raise Unfair("This does not reach the goal", play.number)


def joined(questions: Sequence[Question]) -> Question:
    """One question with the parts of them all. A later one's text opens its own first part."""
    first, *others = questions
    parts: list[Part] = list(first.parts)
    for each in others:
        givens = "\N{EM SPACE}".join(f"${given.tex}$" for given in each.givens)
        opening = "\n\n".join(filter(None, (each.prompt, givens, each.parts[0].prompt)))
        parts += [replace(each.parts[0], prompt=opening), *each.parts[1:]]
    return replace(first, parts=tuple(parts))
