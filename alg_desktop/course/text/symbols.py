"""Which symbols a step uses, and which concept's definition of each the learner should see."""

from collections import deque
from collections.abc import Iterator
from functools import lru_cache

from alg_desktop.course.graph.routes import learning_order
from alg_desktop.course.model import Concept, Course, Record, Step, Symbol
from alg_desktop.course.text import markup
from alg_desktop.course.text.tex_symbols import resolve, uses

_LAYOUT = {r"\left", r"\right", r"\frac", r"\,", r"\;", "\\ ", r"\quad", r"\cdot", r"\dots"}


def step_symbols(course: Course, concept: Concept, step: Step) -> list[Symbol]:
    """The defined symbols of the step's formulas, in order of first use."""
    found = [use for tex in _step_formulas(step) for use in uses(tex)]
    known = _definitions(course, concept) if found else {}
    meant = resolve(tuple(found), known.__contains__)
    return list(dict.fromkeys(known[use.key] for use in meant if use.key in known))


def undefined_symbols(course: Course) -> Iterator[tuple[Concept, Record, str, str]]:
    """Each letter that neither its concept nor an ancestor defines, with its place."""
    # Each symbol is one bit of an integer, since copying sets along a long chain is slow.
    bits: dict[str, int] = {}
    inherited: dict[str, int] = {}
    for concept_id in learning_order(course):
        concept = course.concepts_by_id[concept_id]
        known = 0
        for edge in course.needs[concept_id]:
            known |= inherited[edge.start]
        for symbol in concept.symbols:
            for key in defined_keys(symbol):
                known |= 1 << bits.setdefault(key, len(bits))
        inherited[concept_id] = known

        def defined(key: str, known: int = known) -> bool:
            return key in bits and bool(known >> bits[key] & 1)

        in_steps = [(s, tex) for s in markup.every_step(concept) for tex in _step_formulas(s)]
        reported = set()
        for record, tex in (*in_steps, *markup.bare_formulas(concept)):
            for use in resolve(uses(tex), defined):
                if use.is_letter and not defined(use.key) and use.key not in reported:
                    reported.add(use.key)
                    yield concept, record, use.key, tex


@lru_cache(maxsize=2048)  # Each page turn asks about every symbol of every earlier lesson.
def defined_keys(symbol: Symbol) -> list[str]:
    """What a row of a symbols block defines: `i, j` both letters, `\\sqrt{x}` only the root."""
    found = uses(symbol.tex)
    named = [use for use in found if use.is_letter or use.base.startswith("\\")]
    named = [use for use in named if use.base not in _LAYOUT] or named or list(found)
    if not named:
        return []
    if not named[0].is_letter:
        return [named[0].base]
    if all(use.is_letter or use.base in (",", *_LAYOUT) for use in found):
        return [use.key for use in named]
    operators = [use.base for use in named if not use.is_letter]
    return operators[:1] or [named[0].key]


def _step_formulas(step: Step) -> list[str]:
    return [markup.PLACEHOLDER.sub("0", each.tex) for each in markup.formulas(step.text)]


def _definitions(course: Course, concept: Concept) -> dict[str, Symbol]:
    """The concept's own definitions, then its ancestors', nearest first."""
    known: dict[str, Symbol] = {}
    pending, seen = deque([concept]), {concept.id}
    while pending:
        current = pending.popleft()
        for symbol in current.symbols:
            for key in defined_keys(symbol):
                known.setdefault(key, symbol)
        for edge in course.needs.get(current.id, ()):
            if edge.start not in seen:
                seen.add(edge.start)
                pending.append(course.concepts_by_id[edge.start])
    return known
