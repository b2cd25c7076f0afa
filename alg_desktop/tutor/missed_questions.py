"""The questions in a lesson's steps that the learner got wrong. They never touch mastery."""

from alg_desktop.course.text.markup import every_step
from alg_desktop.tutor import Tutor

_SETTING = "missed-questions"
_VERSION = 1
_WAITING, _ASKED_AGAIN = "waiting", "asked-again"


def concepts_with_misses(tutor: Tutor) -> list[str]:
    return [each for each in _stored(tutor) if each in tutor.course.concepts_by_id]


def missed_questions(tutor: Tutor, concept_id: str) -> list[str]:
    """The ids of those that no review has cleared yet, in the lesson's order."""
    missed = _stored(tutor).get(concept_id, {})
    steps = every_step(tutor.course.concepts_by_id[concept_id]) if missed else ()
    return [block.id for step in steps for block in step.questions if block.id in missed]


def waiting_questions(tutor: Tutor, concept_id: str) -> list[str]:
    """Those that the lesson's end has yet to ask again."""
    missed = _stored(tutor).get(concept_id, {})
    return [each for each in missed_questions(tutor, concept_id) if missed[each] == _WAITING]


def note_miss(tutor: Tutor, concept_id: str, question_id: str) -> None:
    _store(tutor, concept_id, question_id, _WAITING)


def note_asked_again(tutor: Tutor, concept_id: str, question_id: str) -> None:
    """It stays missed, since a right answer minutes later says little about next week."""
    _store(tutor, concept_id, question_id, _ASKED_AGAIN)


def clear_miss(tutor: Tutor, concept_id: str, question_id: str) -> None:
    _store(tutor, concept_id, question_id, None)


def _stored(tutor: Tutor) -> dict[str, dict[str, str]]:
    match tutor.records.setting(_SETTING):
        case {"version": version, "concepts": dict(concepts)} if version == _VERSION:
            return {key: each for key, each in concepts.items() if isinstance(each, dict)}
    return {}


def _store(tutor: Tutor, concept_id: str, question_id: str, state: str | None) -> None:
    concepts = _stored(tutor)
    missed = concepts.setdefault(concept_id, {})
    if state is None:
        missed.pop(question_id, None)
    else:
        missed[question_id] = state
    kept = {key: each for key, each in concepts.items() if each}
    tutor.records.set_setting(_SETTING, {"version": _VERSION, "concepts": kept})
