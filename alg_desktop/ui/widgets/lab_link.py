"""How a `lab:` link in any text reaches the window, which that text does not know."""

from PySide6.QtCore import QEvent


class LabLinkEvent(QEvent):
    def __init__(self, address: str) -> None:
        super().__init__(QEvent.Type.User)
        self.address = address
