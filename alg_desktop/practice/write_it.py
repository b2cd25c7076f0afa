"""Write it: a concept's derivations as exercises, and its equations recalled before they show."""

import re

from alg_desktop.course.model import Concept, Course, Derivation, Equation, Exercise, QuestionBlock
from alg_desktop.errors import InputError
from alg_desktop.practice.question import Question

SELF_ASSESSED = "You judge this one yourself: there are many right ways to write an equation."

_OPERATIONS = {
    "softmax": ("softmax",),
    "exp": ("exp", "e^"),
    "log": ("log", "ln"),
    "sin": ("sin",),
    "cos": ("cos",),
    "max": ("max", "relu"),
    "sqrt": ("sqrt", "√", "root", "0.5", "1/2", "½"),
    "sum": ("sum", "∑", "σ", "+"),
    "top": ("top", "^t", ".t", "^{t", "ᵀ", "'", "transpose"),
}
_SPOKEN = {"sqrt": "a square root", "sum": "a sum", "top": "a transpose"}


def workable_derivations(concept: Concept) -> list[Derivation]:
    return [each for each in concept.derivations if len({line.tex for line in each.lines}) >= 3]


def write_it_exercises(concept: Concept) -> tuple[Exercise, ...]:
    kinds = ("derivation-order", "derivation-gaps") if workable_derivations(concept) else ()
    return tuple(Exercise(kind=kind) for kind in kinds)


def equation_block(equation: Equation) -> QuestionBlock:
    return QuestionBlock(id=equation.name, uses=("practice",), body=equation.question)


def equation_question(course: Course, concept: Concept, equation: Equation) -> Question | None:
    """None if the course gives no typed formula for it, or one that `verify` finds faulty."""
    from alg_desktop.practice.authored.making import Maker

    try:
        return Maker(course, concept, equation_block(equation)).question(0)
    except InputError:
        return None


def equation_to_compare(equation: Equation, written: str) -> str:
    """Markdown, for one with no typed formula. Self-assessed, so it never counts for mastery."""
    if not written.strip():
        raise InputError("Write what you remember first, even if it is only a part.")
    used = re.findall(r"[a-z]+", equation.tex)
    missing = [
        _SPOKEN.get(name, name)
        for name, spellings in _OPERATIONS.items()
        if name in used and not any(each in written.lower() for each in spellings)
    ]
    nudge = f"It has {', '.join(missing)}: does yours?" if missing else ""
    return "\n\n".join(filter(None, (f"$${equation.tex}$$", equation.aloud, nudge, SELF_ASSESSED)))
