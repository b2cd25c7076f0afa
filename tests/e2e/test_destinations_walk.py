"""One scripted learner reads, answers and masters its way to all four destinations."""

import pytest

from alg_desktop.practice.question import GoalPart, right_response
from alg_desktop.tutor import ConceptState, mastery
from alg_desktop.ui.screens.lesson.question_card import QuestionCard
from alg_desktop.ui.screens.practice.by_hand_page import ByHandPage
from tests.e2e import practice_moves as moves
from tests.e2e.driver import Driver
from tests.tutor.learners import LEAST_CODE, train_kept_run


def answer_in_lesson(app):
    card = next(each for each in app.find_all(QuestionCard) if each.is_open)
    parts = card.view.attempt.question.parts
    if any(isinstance(part, GoalPart) for part in parts):
        app.click("Skip")  # `verify` proves that each goal can be reached.
        return
    for number, part in enumerate(parts, 1):
        name = f"Part {number}" if parts[1:] else "Your turn"
        moves.enter(Driver(card), name, part, right_response(part))
    app.click("Check")
    assert card.view.attempt.solved, card.view.attempt.question


def read_lesson(app):
    while (text := moves.main_button(app).text()) != "Practise it":
        if text == "Check":
            answer_in_lesson(app)
        else:
            assert "The rest of the lesson works as usual" not in app.text()
            app.click(text)


def pass_gate(app, concept_id):
    if concept_id == mastery.BUILD_A_GPT:
        train_kept_run(LEAST_CODE)  # test_build_a_gpt.py does this through the Lab.
    app.click("Practise it")
    if isinstance(moves.page(app), ByHandPage):
        app.click("Skip to fresh numbers")
        moves.pass_by_hand(app)
    else:
        moves.solve(app)


@pytest.mark.slow
def test_the_main_button_leads_from_the_first_lesson_to_each_destination(app):
    tutor = app.context.tutor
    assert len(app.context.course.destinations) == 4
    for number, destination in enumerate(app.context.course.destinations):
        if number:
            app.click(destination.title)
            app.click(f"Next goal: {destination.title}")
        for concept_id in [each for each in tutor.route() if not tutor.is_done(each)]:
            app.click(moves.main_button(app))
            assert (app.screen_title, tutor.last_concept) == ("Lesson", concept_id)
            read_lesson(app)
            pass_gate(app, concept_id)
            assert tutor.state(concept_id) is ConceptState.MASTERED
        app.click("See what you can now do")
        assert "Goal reached" in app.text() and destination.outcome in app.text()
