"""A drop-down list of a text's tokens."""

from collections.abc import Sequence

from PySide6.QtWidgets import QComboBox


class TokenList(QComboBox):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setMinimumContentsLength(8)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)

    def list_tokens(self, labels: Sequence[str]) -> None:
        self.clear()
        self.addItems([f"{place}  {token}" for place, token in enumerate(labels, 1)])
        self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + 16)  # and its scroll bar
