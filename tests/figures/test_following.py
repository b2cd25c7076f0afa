"""A figure that follows its step: what it opens on, lights and hides."""

import numpy as np
import pytest

from alg_desktop.audit import audit_course
from alg_desktop.course.model import Figure
from alg_desktop.course.readers import load_course
from alg_desktop.course.starter import start_course
from alg_desktop.exports.concept_file import concept_file
from alg_desktop.figures import figure_kinds, figure_state
from alg_desktop.figures.chart_table import chart_numbers
from alg_desktop.figures.charts import Box, Chart, Curve
from alg_desktop.figures.focus import FocusTarget, Spotlight, spotlight_for
from alg_desktop.figures.following import drawn, opening_state
from alg_desktop.figures.named_cells import named_values
from alg_desktop.figures.parts import Bars, Grid

OPENING = '+++\ntitle = "A"\n[figure]\nkind = "softmax"\n+++\n## One\n\nText.\n\n'
GIVEN = "::: given\ns = [3, 0, 1]\n:::\n\n"


def written(tmp_path, body):
    start_course(tmp_path)
    (tmp_path / "concepts" / "a.md").write_text(OPENING + GIVEN + body, "utf-8")
    return load_course(tmp_path)


def results(state):
    return [name for name in named_values(state, state.draw()) if name not in state.inputs]


def numbers_in(drawing, state):
    """Every computed number that a reader could get from the drawing."""
    found = []
    for part in drawing.parts:
        if isinstance(part, Grid) and part.name not in state.inputs:
            found += part.values.ravel().tolist()
        elif isinstance(part, Bars):
            for column in part.columns:
                found += column.values.tolist() if column.name not in state.inputs else []
        elif isinstance(part, Chart):
            given = [each.ravel() for each in state.inputs.values() if isinstance(each, np.ndarray)]
            places = chart_numbers(part).values.ravel()
            found += places[~np.isin(places, np.concatenate([[], *given]))].tolist()
    return [each for each in found if not np.isnan(each)]


@pytest.mark.parametrize(
    "kind", [k for k in figure_kinds() if results(figure_state(Figure(kind=k)))]
)
def test_every_kind_can_hide_all_its_results(kind):
    state = figure_state(Figure(kind=kind))
    targets = [FocusTarget(name) for name in results(state)]
    hidden = drawn(state, targets, targets)
    assert numbers_in(hidden, state) == []
    charts = [part for part in hidden.parts if isinstance(part, Chart)]
    assert not any(isinstance(mark, Box | Curve) for each in charts for mark in each.marks)
    assert not any(letter.isdigit() for letter in hidden.sentence)
    assert [type(part) for part in hidden.parts] == [type(part) for part in state.draw().parts]


def test_one_entry_is_hidden_with_its_total_and_the_rest_stay():
    state = figure_state(Figure(kind="softmax"))
    _, raised, shares = drawn(state, (), [FocusTarget("exponentials", "[1]")]).parts[0].columns
    assert np.isnan(raised.values).tolist() == [False, True, False]
    assert raised.asked.tolist() == [False, True, False, True] and not shares.asked.any()
    assert np.isfinite(state.draw().values["exponentials"]).all()


def test_a_result_is_hidden_under_its_other_names():
    state = figure_state(Figure(kind="attention-matrix", parameters={"show": "weights"}))
    assert np.isnan(drawn(state, (), [FocusTarget("weights")]).values["table"]).all()
    assert np.isfinite(drawn(state, (), [FocusTarget("scores")]).values["table"]).all()
    state = figure_state(Figure(kind="probabilities"))
    terms = drawn(state, (), [FocusTarget("expected")]).parts[1].columns[1]
    assert terms.asked.tolist() == [False, False, False, True]


def test_a_diagram_stays_unless_it_shows_what_is_hidden():
    state = figure_state(Figure(kind="chain-rule"))
    assert drawn(state, (), [FocusTarget("gradient")]).parts[0].marks == state.draw().parts[0].marks
    without_slopes = drawn(state, (), [FocusTarget("slopes", "[0, 1]")]).parts[0]
    assert not any(isinstance(mark, Box) for mark in without_slopes.marks)


def test_a_chart_keeps_its_inputs_but_not_a_result_in_their_labels():
    state = figure_state(Figure(kind="vector-norm"))
    chart = drawn(state, (), [FocusTarget("length")]).parts[0]
    assert [(list(mark.tip), mark.label) for mark in chart.marks] == [([3, -4], "length ?")]
    assert len(chart.handles) == 1


def test_lighting_a_cell_makes_the_sentence_about_it():
    lights = (FocusTarget("y", "[0, 2]"),)
    state = opening_state(Figure(kind="matrix-product"), {}, Spotlight(lit=lights))
    drawing = drawn(state, lights, ())
    assert "row 1 of X and down column 3" in drawing.sentence
    assert np.argwhere(drawing.parts[-1].lit).tolist() == [[0, 2]]


def test_settings_carry_on_to_later_steps_on_the_same_figure(tmp_path):
    body = "::: focus\nset: scores = 2 * s\n:::\n## Two\nx\n## Three\nx\n"
    course = written(tmp_path, body + '::: figure\nkind = "temperature"\n:::').course
    concept = course.concepts_by_id["a"]
    starts = [spotlight_for(course, concept, step).start for step in concept.steps]
    assert starts == [{"scores": [6, 0, 2]}, {"scores": [6, 0, 2]}, {}]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("hide: exponential", "nothing called exponential; it has scores, exponentials, p"),
        ("later: q", "nothing called q"),
        ("light: weights", "nothing called weights"),
        ("light: p[7]", "p[7]"),
        ("light: p[0", "Name numbers as"),
        ("hide: scores", "scores is an input"),
        ("set: score = s", "has no input score"),
        ("set: scores = t", "t"),
        ("set: scores", "Write set: name = expression"),
        ("set: scores = 1000 * s", "from -100 to 100"),
    ],
)
def test_verify_reports_what_the_figure_cannot_follow(tmp_path, line, message):
    (problem,) = audit_course(written(tmp_path, f"::: focus\n{line}\n:::")).problems
    assert message in problem.message and (problem.file, problem.line) == ("concepts/a.md", 15)


@pytest.mark.slow
def test_verify_tries_a_question_on_the_steps_own_numbers(tmp_path):
    question = "::: question\nfirst: s\ns = nonzero(1, 5, 3)\nask: ?\nanswer: 1 / s[1]\n:::"
    (problem,) = audit_course(written(tmp_path, question)).problems
    assert "On the step's own numbers" in problem.message


def test_an_export_keeps_the_focus_and_where_the_questions_stand(tmp_path):
    focus = "::: focus\nset: scores = s\nlight: p[argmax(s)]\nhide: p\nlater: exponentials\n:::\n"
    loaded = written(tmp_path, f"::: question\nask: ?\nanswer: 1\n:::\n\nTold.\n\n{focus}")
    concept = loaded.course.concepts_by_id["a"]
    assert audit_course(loaded).problems == () and concept.steps[0].passages == ["Text.", "Told."]
    text = concept_file(concept, [], "a")
    (tmp_path / "concepts" / "a.md").write_text(text, "utf-8")
    assert "exact" not in text and load_course(tmp_path).course.concepts_by_id["a"] == concept
