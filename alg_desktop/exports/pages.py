"""What the readable exports say, apart from any one program's markup."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import groupby
from urllib.parse import quote

from alg_desktop.course import reference
from alg_desktop.course.examples import step_markdown
from alg_desktop.course.graph.routes import route
from alg_desktop.course.model import Concept, Course, Receipt, Step, TeachCard
from alg_desktop.course.reference import escape
from alg_desktop.course.sources.claims import read_claim
from alg_desktop.course.sources.display import quote_markdown
from alg_desktop.course.sources.passages import fold
from alg_desktop.course.sources.receipts import ReceiptChecker, Status
from alg_desktop.course.text import markup
from alg_desktop.errors import InputError
from alg_desktop.exports import credit
from alg_desktop.exports.text import Heading, Part, Quote


def link(text: str, target: str) -> str:
    """`target` is a concept's id or another page's name. Only the latter starts with a slash."""
    return f"[{escape(text)}](#{quote(target, safe='')})"


def concept_link(concept: Concept) -> str:
    return link(concept.title, concept.id)


def source_target(source_id: str) -> str:
    return f"/source/{source_id}"


def credits_page(course: Course) -> list[Part]:
    sources = (f"- {credit.source_markdown_credit(source)}" for source in course.sources)
    return [escape(credit.course_credit(course)), "\n".join(sources)]


def _described(concept: Concept, description: str) -> str:
    return ": ".join(filter(None, [concept_link(concept), description]))


def _bullets(items: Iterable[str]) -> str:
    return "\n".join(f"- {fold(each)}" for each in items)


def _numbered(items: Iterable[str]) -> str:
    return "\n".join(f"{number}. {fold(each)}" for number, each in enumerate(items, 1))


def _prerequisites_first(course: Course, preferred: Sequence[Concept]) -> list[Concept]:
    """Keeps the given order, except that each prerequisite moves ahead of what needs it."""
    ordered: dict[str, Concept] = {}
    pending = list(reversed(preferred))
    while pending:
        needs = course.needs[pending[-1].id]
        if missing := [course.concepts_by_id[e.start] for e in needs if e.start not in ordered]:
            pending += reversed(missing)
        else:
            ordered.setdefault(pending[-1].id, pending.pop())
    return list(ordered.values())


class Pages:
    def __init__(self, course: Course) -> None:
        self.course = course
        self.route = [course.concepts_by_id[each] for each in route(course)]
        on_route = {concept.id for concept in self.route}
        self._others = [e for e in reference.reading_order(course) if e.id not in on_route]
        self.concepts = _prerequisites_first(course, [*self.route, *self._others])
        self._checker = ReceiptChecker(course)

    def table_of_contents(self) -> Iterator[Part]:
        yield Heading(2, f"The route to {self.route[-1].title}")
        yield "Read these in order. Each needs only the ones before it."
        yield _numbered(_described(each, each.summary) for each in self.route)
        if self._others:
            yield Heading(2, "Beyond the route")
            for chapter, concepts in groupby(self._others, lambda concept: concept.chapter):
                yield f"**{escape(chapter)}**" if chapter.strip() else ""
                yield _bullets(_described(each, each.summary) for each in concepts)

    def references(self) -> dict[str, list[Part]]:
        """The formula sheet, glossary and notation by title. Empty ones are left out."""
        course = self.course
        sheet = reference.formula_sheet_markdown(course, link=concept_link)
        pages: dict[str, list[Part]] = {
            "Formula sheet": [sheet] if sheet else list(self._formulas_in_lessons()),
            "Glossary": [reference.glossary_markdown(course, link=concept_link)],
            "Notation": [reference.notation_markdown(course, link=concept_link)],
        }
        return {title: parts for title, parts in pages.items() if any(parts)}

    def _formulas_in_lessons(self) -> Iterator[Part]:
        """For a course that names no equations: those that its steps state or quote."""
        for concept in self.concepts:
            texts = [step_markdown(concept, step) for step in concept.steps]
            texts += (self._passage(e)[0] for e in markup.every_receipt(concept) if e.quote)
            formulas = (formula for text in texts for formula in markup.formulas(text))
            found = {each.tex: None for each in formulas if "=" in each.tex and len(each.tex) > 20}
            if found:
                yield f"**{concept_link(concept)}**"
                yield from (f"$${fold(tex)}$$" for tex in found)

    def lesson(self, concept: Concept, level: int) -> Iterator[Part]:
        """All but the concept's own heading. Its sections are at `level`."""
        yield f"*{escape(concept.lesson_title)}*" if concept.lesson_title.strip() else ""
        yield concept.summary
        yield from self.receipts(concept.receipts)
        yield from self._connections(concept)
        if concept.symbols:
            yield Heading(level, "New symbols")
            yield reference.symbol_table(list(concept.symbols))
        yield from self._steps(concept, concept.steps, level)
        for other in concept.alternates:
            yield Heading(level, f"Another way in: {other.title or other.format}")
            yield from self._steps(concept, other.steps, level + 1)
        if concept.equations:
            yield Heading(level, "Equations to remember")
        for equation in concept.equations:
            yield f"**{equation.name}**" if equation.name else ""
            yield from (f"$${equation.tex}$$", f"*Read it aloud:* {equation.aloud}")
        for derivation in concept.derivations:
            yield Heading(level, "Derivation")
            yield f"**{derivation.title}**" if derivation.title else ""
            for number, line in enumerate(derivation.lines, 1):
                yield from (f"({number}) {line.reason}", f"$${line.tex}$$")
        if concept.terms:
            yield Heading(level, "Terms")
            yield _bullets(f"**{term.name}**: {term.meaning}" for term in concept.terms)
        if concept.teach:
            yield Heading(level, "Teach it")
            yield from _teaching(concept.teach)

    def _connections(self, concept: Concept) -> Iterator[Part]:
        by_id = self.course.concepts_by_id
        for title, edges in (
            ("Builds on", self.course.needs[concept.id]),
            ("See also", [e for e in self.course.edges_into[concept.id] if e.type != "prereq"]),
        ):
            if edges:
                yield f"**{title}**"
                yield _bullets(_described(by_id[edge.start], edge.why) for edge in edges)
        if onward := [concept_link(by_id[edge.end]) for edge in self.course.unlocks[concept.id]]:
            yield f"**Leads to** {' · '.join(onward)}"

    def _steps(self, concept: Concept, steps: Sequence[Step], level: int) -> Iterator[Part]:
        for number, step in enumerate(steps, 1):
            depth = " (in depth)" if step.tier == "deep" else ""
            yield Heading(level, (step.title or f"Step {number}") + depth)
            yield step_markdown(concept, step)
            yield from self.receipts(step.receipts)
            yield from _measurements(step)
            if step.analogies:
                yield "*An illustration, not from the sources:*"
                yield _bullets(
                    f"{escape(theme.capitalize())}: {text}" if theme else text
                    for theme, text in step.analogies.items()
                )

    def receipts(self, receipts: Sequence[Receipt]) -> Iterator[Part]:
        citations: dict[str, None] = {}
        for receipt in receipts:
            source = self.course.sources_by_id.get(receipt.source)
            if source is None:
                name = escape(receipt.source)
            elif source.kind == "textbook":
                name = credit.web_link(source.title, source.address)
            else:
                name = link(source.title, source_target(source.id))
            name += escape(credit.under_heading(receipt))
            if receipt.quote:
                passage, is_broken = self._passage(receipt)
                warning = " **(this passage was not found there)**" if is_broken else ""
                yield Quote([passage, f"— {name}{warning}"])
            else:
                citations[name] = None
        if citations:
            yield f"*Cited:* {'; '.join(citations)}."

    def _passage(self, receipt: Receipt) -> tuple[str, bool]:
        checked = self._checker.check(receipt)
        is_broken = checked.status is Status.BROKEN
        return quote_markdown(receipt.quote, checked.text, checked.span), is_broken


def _measurements(step: Step) -> Iterator[Part]:
    for measurement in step.measurements:
        with suppress(InputError):  # `verify` reports one that is malformed.
            claim = read_claim(measurement)
            said = escape(f"{claim.statement} {'; '.join(claim.setting)}")
            yield f"*A claim that the app can measure:* {fold(said)}"


def _teaching(card: TeachCard) -> Iterator[Part]:
    yield f"**In one sentence.** {card.sentence}"
    if card.analogy:
        yield f"**An analogy.** {card.analogy}"
    if card.board:
        yield from ("**At the board**", _numbered(card.board))
    if card.points:
        yield from ("**Key points**", _bullets(card.points))
    if card.misconceptions:
        yield "**When a pupil says**"
        yield _bullets(f"“{each.claim}” {each.reply}" for each in card.misconceptions)
    if card.question:
        yield f"**Ask.** {card.question}"
