"""The workbench: each view edited, and its pixels checked."""

from PySide6.QtWidgets import QPlainTextEdit, QSlider

from alg_desktop.ui import theme
from alg_desktop.ui.plots.heatmap import Heatmap
from alg_desktop.ui.plots.plane import Plane
from tests.e2e import workbench_moves as moves
from tests.e2e.driver import Driver


def tour(driver: Driver) -> None:
    driver.click("Workbench")
    for part in (_one_query, _self_attention, _heads, _backward, _learning):
        part(driver)
    driver.open_view("One query")


def _one_query(driver: Driver) -> None:
    driver.choose("One query, four keys")
    driver.expect("Key 1 wins with weight 0.609")
    moves.click_cell(driver, "From scores to weights", 0, 3)
    driver.expect("4.113 ÷ 6.754 = 0.609")
    driver.shot("workbench-one-query")
    driver.choose("Check my numbers")
    driver.type_into(driver.find(QPlainTextEdit), "0.70 0.04 0.26 0.00")
    driver.click("Check")
    driver.expect("0.609")
    driver.shot("workbench-check-my-numbers")
    driver.click("Close")
    driver.click("Pin")
    moves.drag(driver, driver.find(Plane, "The query among"), (2, -1), (1, 1))
    driver.expect("Key 3 wins")
    driver.shot("workbench-pinned")
    driver.click("Pin")
    driver.click("Undo")
    driver.expect("Key 1 wins")


def _self_attention(driver: Driver) -> None:
    driver.choose("Four tokens")
    driver.shot("workbench-flow")
    driver.click("All stages")
    weights = driver.find(Heatmap, "Weights")
    before = moves.cell_colour(weights, 1, 2)
    moves.click_cell(driver, "Scores", 1, 2)
    driver.expect("0 × 0 + 2 × 2 = 4")
    driver.shot("workbench-self-attention")
    driver.click("Causal mask")
    after = moves.cell_colour(weights, 1, 2)
    driver.check(after != before, "masking a key repaints its weight")
    driver.check(after.name().upper() == theme.colours().line, "a masked weight looks masked")
    moves.type_in_cell(driver, "X", 0, 0, "1/")
    driver.expect("is not a number")
    driver.shot("workbench-masked")
    driver.press("Escape")
    driver.click("All stages")


def _heads(driver: Driver) -> None:
    driver.choose("Two heads")
    driver.expect("only then can X be added")
    driver.shot("workbench-heads")


def _backward(driver: Driver) -> None:
    driver.choose("Four tokens")
    driver.open_view("Backward")
    driver.click("Check by finite differences")
    driver.expect("agrees with central differences")
    driver.shot("workbench-backward")
    driver.find(QSlider, "Scale").setFocus()
    driver.press("End")
    driver.expect("Softmax is saturated")
    driver.click("Undo")


def _learning(driver: Driver) -> None:
    driver.open_view("Watch it learn")
    for _ in range(30):
        driver.click("Step")
    driver.expect("6 of 6 words")
    driver.shot("workbench-learning")
