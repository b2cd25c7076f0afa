"""One matrix has one number of decimals, and what reads as zero looks like zero."""

import numpy as np
import pytest

from alg_desktop.numbers.labelled import Numbers
from alg_desktop.ui.plots.caption import Caption
from alg_desktop.ui.plots.heatmap import Heatmap
from alg_desktop.ui.plots.latex import as_latex
from alg_desktop.ui.plots.matrix_editor import MatrixEditor
from alg_desktop.ui.plots.numerals import shared_form
from alg_desktop.ui.plots.palette import extremes


def test_the_widest_number_sets_the_decimals():
    values = np.array([[0.126, -0.1, 0.64, -np.inf]])
    ends = extremes(values)
    forms = [shared_form(values, ends, room, 3) for room in (6, 5, 4, 2)]
    assert forms == [(3, 6), (2, 5), (1, 4), (0, 1)]


@pytest.mark.parametrize(
    ("row", "texts"),
    [
        ([0.126, -0.1, 0.64], ["0.126", "−0.100", "0.640"]),
        ([1, 2, -3], ["1", "2", "−3"]),
        ([1, 0.5, 1e-9], ["1.0", "0.5", "1e−9"]),
    ],
)
def test_an_input_lines_up_its_decimals(qtbot, row, texts):
    editor = MatrixEditor(Caption("X"), lambda matrix: None)
    qtbot.addWidget(editor)
    editor.set_values(np.array([row], float))
    editor.resize(300, 100)
    editor.ensure_arranged()
    assert [editor.look((0, j)).text for j in range(3)] == texts


@pytest.mark.parametrize("limit", [None, 1e-4])
def test_a_cell_that_reads_as_zero_is_pale(qtbot, limit):
    def lightness(value):
        plot.set_values(np.array([[value, 0.0]]), limit)
        plot.ensure_arranged()
        return plot.scale.fills[plot.cell_levels[0, 0]].lightness()

    plot = Heatmap(decimals=3)
    qtbot.addWidget(plot)
    plot.resize(300, 150)
    assert abs(lightness(4e-4) - lightness(0)) < 10 < abs(lightness(8e-3) - lightness(0))


def test_latex_keeps_infinities_tiny_numbers_wide_rows_and_words():
    written = as_latex(Numbers(np.array([[0.5, -np.inf], [1e-9, -2]])))
    assert "0.5 & -\\infty \\\\\n1.00 \\times 10^{-9} & -2.0" in written
    assert "{" + "r" * 11 + "}" in as_latex(Numbers(np.ones((1, 11))))
    assert r"\text{50\% \textbackslash{}a\_b}" in as_latex(Numbers(np.zeros((1, 0)), [r"50% \a_b"]))


def test_a_few_large_rows_do_not_blank_a_tall_matrix(qtbot):
    plot = Heatmap()
    qtbot.addWidget(plot)
    plot.resize(300, 300)
    values = np.random.default_rng(0).normal(0, 0.01, (600, 40))
    values[0] = 1
    plot.set_values(values)
    plot.ensure_arranged()
    assert np.median(abs(plot.cell_levels.astype(int) - 127)) > 8


def test_a_difference_with_no_number_is_not_called_minus_infinity(qtbot):
    plot = Heatmap()
    qtbot.addWidget(plot)
    plot.is_change, plot.masked_word = True, "none"
    plot.set_values(np.array([[0.5, -np.inf]]))
    assert [plot.numbers().text(0, j) for j in range(2)] == ["0.5000", "none"]
