"""The Lab's Heads view, on a miniature model, so that it needs no network."""

import tempfile
from pathlib import Path

from PySide6.QtWidgets import QAbstractButton, QTableWidget

from alg_desktop.ui.plots.bars import Bars
from tests.e2e.driver import Driver


def tour(driver: Driver) -> None:
    driver.click("Lab")
    driver.open_view("Heads")
    driver.click("Model: starter")
    driver.expect("inside a real model")
    driver.shot("models-shelf")
    from tests.pretrained.miniature import write_miniature

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        driver.click("Open a folder")
        driver.pick_path(write_miniature(Path(scratch, "miniature")))
        driver.wait_until(lambda: driver.find_all(QTableWidget, "Every head"), "the model runs")
        driver.type_into("Text for the model", "a cat sat on the mat")
        driver.expect("6 of 512 tokens")
        grid = driver.find(QTableWidget, "Every head")
        driver.click(grid.viewport(), grid.visualRect(grid.model().index(1, 2)).center())
        driver.expect("Layer 1, head 2")
        driver.expect("query · key")
        driver.shot("models-head")

        driver.click("Lines")
        driver.click("Switch this head off")
        driver.expect("Off: (1, 2)")
        chances = driver.find(Bars, "The next token").numbers().values
        moved = any(now != before for now, before in chances)
        driver.check(moved, "the next token's probabilities move")
        driver.shot("models-head-off")

        driver.click(driver.find(QAbstractButton, "Open this head in the workbench"))
        driver.check(
            not driver.find_all(QTableWidget, "Every head"), "the head opens in the workbench"
        )
