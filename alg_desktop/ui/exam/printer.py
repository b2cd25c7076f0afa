"""An exam as a PDF: in light colours at normal size, whatever the window is set to."""

from collections.abc import Generator, Iterator

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF
from PySide6.QtGui import QPageSize, QPainter, QPdfWriter

from alg_desktop.course.pictures import use_pictures
from alg_desktop.course.text import typeset
from alg_desktop.course.text.tokens import formulas_in
from alg_desktop.exports.exam import Exam
from alg_desktop.ui import theme
from alg_desktop.ui.exam import layout
from alg_desktop.ui.exam.page_items import (
    HEIGHT,
    RESOLUTION,
    RIGHT,
    WIDTH,
    PageItem,
    placed,
    text_line,
)

_LEFT_MARGIN, _TOP_MARGIN = 90, 84


def typeset_formulas(exam: Exam) -> None:
    """The slow part of printing, which needs no Qt and so can run in a thread beforehand."""
    for text in exam.texts():
        for tex, display in formulas_in(text):
            typeset.formula_svg(tex, display)


class ExamPrinter:
    def __init__(self, exam: Exam, key_apart: bool = False) -> None:
        self._exam, self._key_apart = exam, key_apart
        self.pdf = b""
        self.key_pdf = b""  # with `key_apart`, when `pdf` holds the paper alone

    def print_all(self) -> bytes:
        for _ in self.steps():
            pass
        return self.pdf

    def steps(self) -> Iterator[None]:
        """Prints a little at a time. Between steps the window has its own theme back."""
        work = self._print()
        while True:
            dark, scale = theme.colours().dark, theme.text_scale()
            theme.select(False, 1)
            try:
                if next(work, self) is self:
                    return
            finally:
                theme.select(dark, scale)
            yield

    def _print(self) -> Iterator[None]:
        theme.load_fonts()
        exam = self._exam
        use_pictures(exam.pictures)
        paper = yield from self._pages("Paper", layout.paper_sections(exam), not self._key_apart)
        key = yield from self._pages("Answer key", layout.key_sections(exam))
        if self._key_apart:
            self.pdf = yield from self._painted("exam paper", paper)
            self.key_pdf = yield from self._painted("answer key", key)
        else:
            self.pdf = yield from self._painted("exam paper", paper + key)

    def _pages(
        self, name: str, laid_out: Iterator[layout.Section], ends_its_sheet: bool = False
    ) -> Generator[None, None, list[PageItem]]:
        sections = []
        for section in laid_out:
            sections.append(section)
            yield
        bodies = layout.paginate(sections)
        if len(bodies) % 2 and ends_its_sheet:
            # Printed on both sides, the key must not start on the back of the paper.
            bodies.append(layout.spare_page())
        return [
            self._with_footer(body, f"{name} {self._exam.seed} · page {number} of {len(bodies)}")
            for number, body in enumerate(bodies, 1)
        ]

    def _painted(self, name: str, pages: list[PageItem]) -> Generator[None, None, bytes]:
        buffer = QBuffer()
        buffer.open(QIODevice.OpenModeFlag.WriteOnly)
        writer = QPdfWriter(buffer)
        writer.setTitle(f"{self._exam.title}: {name} {self._exam.seed}")
        writer.setCreator("alg-desktop")
        writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
        writer.setPageMargins(QMarginsF())
        writer.setResolution(RESOLUTION)
        with QPainter(writer) as painter:
            for page in pages:
                if page is not pages[0]:
                    writer.newPage()
                page.paint(painter)
                yield
        return bytes(buffer.data().data())

    def _with_footer(self, body: PageItem, place: str) -> PageItem:
        title = text_line(self._exam.title, WIDTH / 2, 20, "small", tone="muted")
        number = text_line(place, WIDTH / 2, 20, "small", RIGHT, "muted")
        page = placed((body, 0, 0), (title, 0, HEIGHT + 36), (number, WIDTH / 2, HEIGHT + 36))
        return placed((page, _LEFT_MARGIN, _TOP_MARGIN))
