"""The questions that a course writes itself: which there are, and what each is for.

Nothing here computes. `making` does, with NumPy, when a question is asked.
"""

from contextlib import suppress

from alg_desktop.course.model import Concept, Exercise, QuestionBlock, QuestionUse
from alg_desktop.course.question_script import QuestionError, read_script
from alg_desktop.course.text.markup import every_question

AUTHORED = "question"  # the kind of their exercises
# Stands for all of a concept's questions together, which are its gate when it names none.
ALL_TOGETHER = Exercise(kind=AUTHORED)


def question_exercise(question_id: str) -> Exercise:
    return Exercise(kind=AUTHORED, parameters={"id": question_id})


def first_asking(question_id: str) -> Exercise:
    """The question as its step asks it, on the step's own numbers if it has a `first:` line."""
    return Exercise(kind=AUTHORED, parameters={"id": question_id, "first": True})


def review_exercise(question_id: str) -> Exercise:
    """The question as a review asks it: after the gate's parts, if luck could pass it alone."""
    return Exercise(kind=AUTHORED, parameters={"id": question_id, "review": True})


def question_exercises(concept: Concept, use: QuestionUse) -> tuple[Exercise, ...]:
    as_exercise = review_exercise if use == "review" else question_exercise
    return tuple(as_exercise(each.id) for each, _ in every_question(concept) if use in each.uses)


def stands_alone(block: QuestionBlock) -> bool:
    """Whether it can be asked away from its step's figure. A faulty one says so when asked."""
    try:
        return not read_script(block.body).uses_figure
    except QuestionError:
        return True


def question_title(concept: Concept, exercise: Exercise) -> str:
    """Plain. The author's, if there is one."""
    wanted = exercise.parameters.get("id")
    for block, _ in every_question(concept):
        with suppress(QuestionError):
            if block.id == wanted and (title := read_script(block.body).text("title")):
                return title
            if block.id == wanted and "gate" not in block.uses:
                return f"Question: {block.id.replace('-', ' ')}"
    return "Show that you have it"
