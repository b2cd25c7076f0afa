"""From an exercise to the course's own question, with the other questions that join it."""

from alg_desktop.course.limits import MAX_QUESTION_PARTS
from alg_desktop.course.model import Concept, Course, Exercise, QuestionBlock, Step
from alg_desktop.course.question_script import QuestionError
from alg_desktop.course.text.markup import every_question
from alg_desktop.errors import InputError
from alg_desktop.practice import registry
from alg_desktop.practice.authored import ALL_TOGETHER, question_exercise, stands_alone
from alg_desktop.practice.authored.draw import at
from alg_desktop.practice.authored.making import Maker, joined
from alg_desktop.practice.question import GUESS_LIMIT, Question


def authored_question(course: Course, concept: Concept, exercise: Exercise, seed: int) -> Question:
    if exercise == ALL_TOGETHER:
        return _all_together(course, concept, seed)
    block, step = _find(concept, exercise)
    question = _made(course, concept, block, step, seed, bool(exercise.parameters.get("first")))
    if exercise.parameters.get("review") and question.guess_chance > GUESS_LIMIT:
        gate = registry.exercises_for(course, concept.id)[0]
        asked = registry.make_question(course, concept.id, gate, seed)
        holds_it = gate in (ALL_TOGETHER, question_exercise(block.id))
        return asked if holds_it else joined([asked, question])
    return question


def with_included(
    course: Course, concept: Concept, maker: Maker, own: Question, seed: int
) -> Question:
    """`include:` puts the parts of one of the app's exercises first."""
    if not (line := maker.script.first("include")):
        return own
    listed = (each for each in concept.exercises if line.text in (each.id, each.kind))
    exercise = next(listed, Exercise(kind=line.text))
    with at(line):
        if problem := registry.exercise_problem(exercise):
            raise InputError(problem)
        included = registry.make_question(course, concept.id, exercise, seed)
    return joined([included, own])


def _find(concept: Concept, exercise: Exercise) -> tuple[QuestionBlock, Step | None]:
    for block, step in every_question(concept):
        if block.id == exercise.parameters.get("id"):
            return block, step
    raise InputError(f"{concept.title} no longer has this question.")


def _made(
    course: Course,
    concept: Concept,
    block: QuestionBlock,
    step: Step | None,
    seed: int,
    is_first: bool = False,
) -> Question:
    try:
        maker = Maker(course, concept, block, step, is_first)
        return with_included(course, concept, maker, maker.question(seed), seed)
    except QuestionError as error:
        raise InputError(f"The question {block.id} of {concept.id} has a fault. {error}") from None


def _all_together(course: Course, concept: Concept, seed: int) -> Question:
    """Recall may add to them, so that luck cannot pass, but it never stands alone."""
    usable = [(block, step) for block, step in every_question(concept) if stands_alone(block)]
    questions: list[Question] = []
    for turn in range(len(usable)):
        block, step = usable[(seed + turn) % len(usable)]
        if sum(len(each.parts) for each in questions) < MAX_QUESTION_PARTS // 2:
            questions.append(_made(course, concept, block, step, seed + turn))
    if joined(questions).guess_chance > GUESS_LIMIT:
        recall = Exercise(kind=registry.RECALL)
        questions.append(registry.make_question(course, concept.id, recall, seed))
    return joined(questions)
