"""How a verdict, a hint and a worked solution look."""

from PySide6.QtWidgets import QFrame, QWidget

from alg_desktop.practice.marking import Mark, Verdict
from alg_desktop.ui.widgets.basics import Glyph, PanelKind, captioned, card, label
from alg_desktop.ui.widgets.layouts import STRETCH, column, row
from alg_desktop.ui.widgets.rich_text import RichText

# Each verdict has an icon and words as well as a tone, for those who cannot tell the colours apart.
VERDICTS = {
    Verdict.RIGHT: ("tick", "good", "right"),
    Verdict.WRONG: ("cross", "bad", "wrong"),
    Verdict.CARRIED: ("down", "warn", "follows from an earlier error"),
    Verdict.IMPRECISE: ("info", "warn", "needs another digit"),
    Verdict.UNREADABLE: ("warning", "warn", "not readable"),
}


def aside(title: str, markdown: str) -> QFrame:
    """A hint or a worked solution."""
    return captioned(title, RichText(markdown, "quote", name=title))


def mark_note(mark: Mark, *links: QWidget) -> QFrame | None:
    """What a mark has to say, such as the slip and why it is wrong."""
    if mark.verdict is Verdict.BLANK or not (mark.message or mark.problem):
        return None
    icon_name, tone, _ = VERDICTS[mark.verdict]
    if mark.problem:
        words: QWidget = label(f"{mark.problem} That does not count as a try.")
    else:
        words = RichText(mark.message, name="Feedback")
    line = row(column(2, Glyph(icon_name, tone), STRETCH, spacing=0), (words, 1))
    kind: PanelKind = "good" if tone == "good" else "bad" if tone == "bad" else "warn"
    return card(line, *links, kind=kind, spacing=4)
