import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QScrollBar

from alg_desktop.ui.plots.caption import Caption
from alg_desktop.ui.plots.matrix_editor import MatrixEditor


def test_a_large_editor_scrolls_to_the_cursor_and_edits_the_cell_that_is_clicked(qtbot):
    editor = MatrixEditor(Caption("X"), lambda matrix: editor.set_values(matrix))
    qtbot.addWidget(editor)
    editor.set_values(np.zeros((100, 40), np.float32))
    editor.resize(260, 180)
    editor.show()
    for key in [Qt.Key.Key_Down] * 5 + [Qt.Key.Key_Right] * 2:
        QTest.keyClick(editor, key, Qt.KeyboardModifier.ShiftModifier)
    assert editor.cell == (50, 20) and editor.rect().contains(editor.cell_rect(50, 20))
    assert "Row 51, column 21" in editor.accessibleDescription()
    QTest.mouseClick(editor, Qt.MouseButton.LeftButton, pos=editor.cell_rect(49, 19).center())
    QTest.keyClicks(editor.field, "0.1")
    QTest.keyClick(editor.field, Qt.Key.Key_Up)
    assert editor.field.text() == "0.2"
    assert np.argwhere(editor.values).tolist() == [[49, 19]]
    editor.set_values(np.ones((2, 2)))
    assert not editor.typing and editor.rect().contains(editor.cell_rect(0, 0))


def test_a_nudge_brings_a_cell_that_was_scrolled_away_back_into_view(qtbot):
    editor = MatrixEditor(Caption("X"), lambda matrix: editor.set_values(matrix))
    qtbot.addWidget(editor)
    editor.set_values(np.full((30, 3), 1.5))
    editor.resize(260, 150)
    editor.show()
    next(each for each in editor.findChildren(QScrollBar) if each.isVisible()).setValue(1)
    assert not editor.data_area.contains(editor.cell_rect(0, 0).center())
    editor.nudge(0.1)
    assert editor.values[0, 0] == 1.6 and editor.data_area.contains(editor.cell_rect(0, 0).center())
