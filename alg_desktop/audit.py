"""Everything that `verify` checks in a course that opens."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from urllib.parse import unquote

from alg_desktop.course.examples import example_errors, step_markdown
from alg_desktop.course.model import Concept, Course, Equation, QuestionBlock, Record, Step
from alg_desktop.course.pictures import named_pictures
from alg_desktop.course.problems import Problem, excerpt
from alg_desktop.course.readers import LoadedCourse
from alg_desktop.course.sources.backing import Backing, best_backing
from alg_desktop.course.sources.measuring import Measurer
from alg_desktop.course.sources.receipts import ReceiptChecker, Status
from alg_desktop.course.text import markup
from alg_desktop.course.text.symbols import undefined_symbols
from alg_desktop.course.text.typeset import formula_problem
from alg_desktop.course.text.typos import typos
from alg_desktop.figures import figure_problem
from alg_desktop.figures.following import focus_faults
from alg_desktop.practice import slips
from alg_desktop.practice.authored.trials import try_question
from alg_desktop.practice.registry import RECALL, exercise_problem, exercises_for
from alg_desktop.practice.write_it import equation_block

_RAW_LATEX = re.compile(r"(?<!\\)(?:\\[A-Za-z]+[{_^]\S*|\$\$|\$\\[A-Za-z]+)")


@dataclass(frozen=True)
class Report:
    course: Course
    problems: tuple[Problem, ...] = ()
    # These count for summaries and lessons. Those of alternates are only checked.
    receipts: Counter[Status] = field(default_factory=Counter)
    measurements: Counter[Status] = field(default_factory=Counter)
    backing: Counter[Backing | None] = field(default_factory=Counter)  # steps, by best receipt

    @property
    def counts(self) -> dict[str, int]:
        return {
            "concepts": len(self.course.concepts),
            "edges": len(self.course.edges),
            "steps": sum(len(concept.steps) for concept in self.course.concepts),
            "sources": len(self.course.sources),
            "questions": sum(len(s.questions) for each in self.course.concepts for s in each.steps),
        }


def audit_course(
    loaded: LoadedCourse, progress: Callable[[int, int], None] = lambda done, total: None
) -> Report:
    course = loaded.course
    auditor = _Auditor(loaded)
    problems = list(auditor.course_problems())
    for done, concept in enumerate(course.concepts, 1):
        problems += auditor.concept_problems(concept)
        progress(done, len(course.concepts))
    problems.sort(key=lambda problem: (problem.file, problem.line or 0))
    return replace(auditor.report, problems=tuple(dict.fromkeys(problems)))


class _Auditor:
    def __init__(self, loaded: LoadedCourse) -> None:
        self._course = course = loaded.course
        self._problem = loaded.places.problem
        self._checker = ReceiptChecker(course)
        self._slips = slips.known_in(course)
        self._picture_faults = {each.address: each.problem for each in course.pictures}
        self._formula_problem = cache(formula_problem)
        self._measurer = Measurer()
        self.report = Report(course)

    def course_problems(self) -> Iterator[Problem]:
        # Another author's text is quoted as it is, but a handbook is the course's own.
        for source in self._course.sources:
            if source.kind == "handbook":
                yield from self._text_problems(source, source.text)
        for edge in self._course.edges:
            yield from self._text_problems(edge, edge.why)
        # A format with no way to define symbols cannot be held to defining them.
        if any(concept.symbols for concept in self._course.concepts):
            for concept, record, symbol, tex in undefined_symbols(self._course):
                yield self._problem(
                    f"The symbol {symbol} in {excerpt(tex)} is defined neither in {concept.id} "
                    "nor in a concept that it needs.",
                    record,
                    near=tex.partition("0")[0],
                )

    def concept_problems(self, concept: Concept) -> Iterator[Problem]:
        yield from self._receipt_problems(concept)
        yield from self._kind_problems(concept)
        yield from self._question_problems(concept)
        yield from self._picture_problems(concept)
        for step in markup.every_step(concept):
            if not step.text.strip() and not step.questions:
                yield self._problem(f"The step {step.id} of {concept.id} has no text.", step)
            for error in example_errors(concept, step):
                yield self._problem(str(error), step, error.near)
            yield from self._text_problems(step, step_markdown(concept, step))
        for record, text in markup.side_texts(concept):
            yield from self._text_problems(record, text)
            yield from self._stray_placeholders(record, text)
        for record, tex in markup.bare_formulas(concept):
            yield from self._tex_problems(record, tex)
            yield from self._stray_placeholders(record, tex)
        for symbol in concept.symbols:
            yield from self._tex_problems(symbol, symbol.tex)

    def _receipt_problems(self, concept: Concept) -> Iterator[Problem]:
        holders: list[tuple[str, Concept | Step, bool]] = [("the summary", concept, True)]
        holders += [(f"step {step.id}", step, True) for step in concept.steps]
        for other in concept.alternates:
            holders += [(f"step {s.id} of {other.format}", s, False) for s in other.steps]
        for name, holder, counted in holders:
            receipts = [self._checker.check(each) for each in holder.receipts]
            for checked in receipts:
                self.report.receipts[checked.status] += counted
                if checked.status is Status.BROKEN:
                    message = f"Broken receipt in {concept.id}, {name}. {checked.problem}"
                    yield self._problem(message, checked.receipt, near=checked.receipt.quote[:30])
            if isinstance(holder, Step):
                results = [self._measurer.measure(each) for each in holder.measurements]
                self.report.backing[best_backing(concept, holder, receipts, results)] += counted
                for measurement, result in zip(holder.measurements, results, strict=True):
                    self.report.measurements[result.status] += counted
                    if result.status is Status.BROKEN:
                        message = f"Broken measurement in {concept.id}, {name}. {result.report}"
                        yield self._problem(message, measurement)

    def _kind_problems(self, concept: Concept) -> Iterator[Problem]:
        for figure in (concept.figure, *(step.figure for step in markup.every_step(concept))):
            if figure and (message := figure_problem(figure)):
                yield self._problem(message, figure)
        for step in markup.every_step(concept):
            for fault in focus_faults(self._course, concept, step) if step.focus else ():
                yield self._problem(str(fault), step.focus, fault.near)
        for exercise in concept.exercises:
            if message := exercise_problem(exercise):
                yield self._problem(message, exercise, near=exercise.kind)
        for step in markup.every_step(concept):
            for slip in step.slips:
                if slip not in self._slips:
                    yield self._problem(f"There is no slip named {slip}.", step)

    def _question_problems(self, concept: Concept) -> Iterator[Problem]:
        questions = markup.every_question(concept)
        for block, step in questions:
            yield from self._trial_problems(concept, block, step, block)
        for equation in concept.equations:
            if equation.question:
                yield from self._trial_problems(concept, equation_block(equation), None, equation)
        if questions and exercises_for(self._course, concept.id)[0].kind == RECALL:
            message = f"The questions of {concept.id} all need a figure, so give it a gate too."
            yield self._problem(message, questions[0][0])

    def _trial_problems(
        self,
        concept: Concept,
        block: QuestionBlock,
        step: Step | None,
        record: QuestionBlock | Equation,
    ) -> Iterator[Problem]:
        trial = try_question(self._course, concept, block, step)
        for fault in trial.faults:
            if isinstance(record, Equation):  # Its question begins part of the way down its block.
                problem, down = self._problem(str(fault), record, "ask:"), max(fault.line - 1, 0)
            else:
                problem, down = self._problem(str(fault), record), fault.line
            yield replace(problem, line=problem.line and problem.line + down)
        for text in filter(None, trial.texts):
            yield from self._text_problems(record, text)

    def _picture_problems(self, concept: Concept) -> Iterator[Problem]:
        for record, address in named_pictures(concept):
            if message := self._picture_faults.get(address):
                yield self._problem(message, record, near=unquote(address))

    def _text_problems(self, record: Record, markdown: str) -> Iterator[Problem]:
        for message, near in typos(markdown):
            yield self._problem(message, record, near)
        for piece in markup.pieces(markdown):
            if piece.kind in ("inline", "display"):
                yield from self._tex_problems(record, piece.tex)
            elif piece.kind == "prose" and (raw := _RAW_LATEX.search(piece.text)):
                yield self._problem(
                    f"{excerpt(raw[0])} would show as raw LaTeX. Put it between dollar signs, "
                    "with no digit touching them on the outside.",
                    record,
                    near=raw[0],
                )

    def _tex_problems(self, record: Record, tex: str) -> Iterator[Problem]:
        if cause := self._formula_problem(tex):
            message = f"The formula {excerpt(tex)} does not typeset: {cause}."
            yield self._problem(message, record, near=tex[:20])

    def _stray_placeholders(self, record: Record, text: str) -> Iterator[Problem]:
        for piece in markup.pieces(text) if "{{" in text else ():
            if piece.kind != "code" and (found := markup.PLACEHOLDER.search(piece.text)):
                message = f"{found[0]} is not filled in here: only a step's text is."
                yield self._problem(message, record, near=found[0])
