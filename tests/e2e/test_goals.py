import pytest
from PySide6.QtWidgets import QAbstractButton, QRadioButton

from alg_desktop import paths
from alg_desktop.course.graph.routes import route
from alg_desktop.ui.screens.map.overview import Overview


def know(app, concepts):
    for each in concepts:
        app.context.tutor.set_known(each, True)
    app.context.progress_changed.emit()
    app.settle()


def offered(app):
    return {each.accessibleName(): each for each in app.find_all(QRadioButton)}


@pytest.mark.slow
def test_destinations_say_how_much_is_left_and_looking_changes_nothing(app):
    course, tutor = app.context.course, app.context.tutor
    know(app, tutor.full_route()[:5])
    app.click("Destinations")
    assert list(offered(app)) == [each.title for each in course.destinations]
    for each in course.destinations:
        way = route(course, each.goal)
        left = f"{len(set(way) - set(tutor.full_route()[:5]))} of {len(way)} concepts left"
        assert offered(app)[each.title].accessibleDescription().startswith(left)
        assert each.outcome in app.text()
    app.press("Return")
    assert tutor.goal == course.goal and app.find(Overview)


@pytest.mark.slow
def test_after_choosing_a_distant_goal_the_main_button_starts_its_first_lesson(app):
    tutor, chosen = app.context.tutor, app.context.course.destinations[-1]
    app.click("Destinations")
    app.click(chosen.title)
    app.click(f"Next goal: {chosen.title}")
    assert tutor.goal == chosen.goal
    assert f"on your route to {chosen.title}" in app.text()
    first = app.context.course.concepts_by_id[tutor.route()[0]]
    assert app.window.focusWidget().text() == f"Start: {first.title}"
    app.press("Return")
    assert (app.screen_title, tutor.last_concept) == ("Lesson", first.id)


@pytest.mark.slow
def test_reaching_a_goal_says_what_you_can_do_what_to_try_and_where_next(app):
    reached, *others = app.context.course.destinations
    know(app, app.context.tutor.full_route())
    app.context.map_requested.emit(reached.goal)
    app.click("Choose a new goal")
    app.shot("goal-reached")
    assert all(each in app.text() for each in ("Goal reached", reached.outcome, reached.challenge))
    assert list(offered(app)) == [each.title for each in others]
    app.click("Try it in the workbench")
    assert app.screen_title == "Workbench"
    app.click("Map")
    app.click("Now write it")
    assert app.screen_title == "Practice" and app.find(QAbstractButton, "Write it").isChecked()


def test_a_course_with_no_destinations_offers_concepts_until_none_is_left(launch):
    app = launch(paths.resource("starter-course"))
    course, tutor = app.context.course, app.context.tutor
    first = tutor.route()[0]
    app.click("Make this my goal")
    know(app, [first])
    app.click("Choose a new goal")
    assert course.concepts_by_id[course.goal].title in offered(app)
    know(app, course.concepts_by_id)
    assert not offered(app) and "You have been through every concept" in app.text()
    app.press("Return")
    assert tutor.goal == first and "Goal reached" not in app.text()


@pytest.mark.slow
def test_a_goal_of_ones_own_is_offered_too_and_is_kept_by_default(app):
    app.context.map_requested.emit("temperature")
    app.click("Make this my goal")
    app.click("Destinations")
    assert offered(app)["Temperature"].isChecked()
    app.press("Return")
    assert app.context.tutor.goal == "temperature"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("goal", "view"),
    [("patching", "Follow"), ("from-gpt-to-chat", "Write"), ("build-a-gpt", "Train")],
)
def test_a_challenge_on_a_model_opens_the_lab_where_it_is_done(app, goal, view):
    app.context.tutor.set_goal(goal)
    know(app, [goal])
    app.click("Destinations")
    app.click("Try it on a model")
    assert app.screen_title == "Lab"
    assert view in [each.text() for each in app.find_all(QAbstractButton) if each.isChecked()]


@pytest.mark.slow
def test_arrow_keys_choose_a_goal_and_bring_it_into_view_and_esc_changes_nothing(launch):
    app = launch(size=(1024, 500))
    course, tutor = app.context.course, app.context.tutor
    app.click("Destinations")
    app.press("Up")
    last = offered(app)[course.destinations[-1].title]
    assert last.isChecked() and not last.visibleRegion().isEmpty()
    app.press("Esc")
    assert tutor.goal == course.goal and app.find(Overview)
    app.click("Destinations")
    app.press("Down")
    app.press("Return")
    assert tutor.goal == course.destinations[1].goal
    app.press("Ctrl+Z")
    assert tutor.goal == course.goal


@pytest.mark.slow
def test_a_goal_that_is_read_but_not_mastered_says_that_its_problem_is_left(app):
    tutor = app.context.tutor
    know(app, tutor.full_route()[:-1])
    tutor.finish_reading(tutor.goal)
    app.click("Destinations")
    assert "only its problem is left" in app.text() and "Goal reached" not in app.text()
