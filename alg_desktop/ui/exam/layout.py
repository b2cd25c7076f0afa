"""The paper and its answer key as sections of page items, and the sections as pages."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TypeAlias

from alg_desktop.course.reference import escape
from alg_desktop.exports.exam import Exam, ExamPart, ExamQuestion
from alg_desktop.numbers.phrases import counted
from alg_desktop.practice.question import ChoicePart, FormulaPart, NumberPart
from alg_desktop.ui.exam.page_items import (
    CENTRE,
    HEIGHT,
    RIGHT,
    WIDTH,
    PageItem,
    box,
    flowed,
    gap,
    grid,
    markdown_items,
    placed,
    rule,
    text_line,
)

# A section stays on one page if it can. If not, it divides between its groups.
Group: TypeAlias = list[PageItem]
Section: TypeAlias = list[Group]

_INDENT = 38
_MARKS_WIDTH = 44
_COLUMN = WIDTH - _INDENT - _MARKS_WIDTH
_LINE = 26
_ROOM_TO_WORK = {1: 76, 2: 110, 3: 190}  # by the part's marks
_FORMULA_BOX = 64
_MOST_EXTRA_ROOM = 200


def paper_sections(exam: Exam) -> Iterator[Section]:
    yield [[*_title(exam, "Exam paper"), *_instructions(exam), *_credits(exam, False)]]
    for question in exam.questions:
        parts = [_part(part) for part in question.parts]
        stem = _heading(question)
        if question.prompt:
            stem += markdown_items(question.prompt, WIDTH)
        for row in question.givens:
            givens = [item for given in row for item in markdown_items(given, _COLUMN)]
            stem += _indented(flowed(givens, WIDTH - _INDENT))
        section = [[*stem, *parts[0]], *parts[1:]]
        if question is exam.questions[-1]:
            section[-1] += [gap(12), text_line("End of the paper", WIDTH, _LINE, "strong", CENTRE)]
        yield section


def key_sections(exam: Exam) -> Iterator[Section]:
    advice = (
        "Where a part follows on from a wrong answer, give its marks for working that is right. "
        "The working below is rounded as it goes, so its last digit may differ from a pupil's."
    )
    yield [[*_title(exam, "Answer key"), gap(12), *markdown_items(advice, WIDTH, "quote")]]
    for question in exam.questions:
        parts = [_solution(part) for part in question.parts]
        yield [[*_heading(question), *parts[0]], *parts[1:]]
    yield [_credits(exam, True)]


def _title(exam: Exam, kind: str) -> list[PageItem]:
    return [
        text_line(f"{kind.upper()} {exam.seed}", WIDTH, _LINE, "strong", tone="muted"),
        *markdown_items(escape(exam.title), WIDTH, "title"),
        *markdown_items(escape(f"The route to: {exam.topic}"), WIDTH),
    ]


def _instructions(exam: Exam) -> list[PageItem]:
    blanks = placed(
        (text_line("Name", 50, _LINE), 0, 0),
        (rule(480), 50, _LINE - 4),
        (text_line("Date", 44, _LINE), 560, 0),
        (rule(WIDTH - 604), 604, _LINE - 4),
    )
    text = (
        f"Answer every question. The paper has {counted(exam.marks, 'mark')}, shown in "
        f"brackets; allow about {exam.minutes} minutes. You may use a calculator. Show your "
        "working under each part, and write your answer in the boxes."
    )
    captions = [f"Q{each.number} / {each.marks}" for each in exam.questions]
    captions.append(f"Total / {exam.marks}")
    scores = grid((1, len(captions)), (), captions, WIDTH)
    return [gap(28), blanks, gap(16), *markdown_items(text, WIDTH, "quote"), gap(10), scores]


def _heading(question: ExamQuestion) -> list[PageItem]:
    number = text_line(str(question.number), _INDENT, 30, "heading")
    title = text_line(question.title, WIDTH - _INDENT - 100, 30, "heading")
    marks = text_line(counted(question.marks, "mark"), 100, 30, "body", RIGHT, "muted")
    line = placed((number, 0, 0), (title, _INDENT, 0), (marks, WIDTH - 100, 0))
    return [gap(26), line, gap(2), rule(WIDTH), gap(8)]


def _indented(items: Iterable[PageItem]) -> list[PageItem]:
    return [placed((item, _INDENT, 0)) for item in items]


def _labelled(part: ExamPart, markdown: str) -> list[PageItem]:
    first, *rest = markdown_items(markdown, _COLUMN)
    label = markdown_items(part.label, _INDENT)[0]
    marks = text_line(f"[{part.marks}]", _MARKS_WIDTH, _LINE, "quote", RIGHT, "muted")
    # Beside a matrix, the text sits half-way down its line.
    y = (first.first_line - label.first_line) / 2
    line = placed((label, 0, y), (first, _INDENT, 0), (marks, WIDTH - _MARKS_WIDTH, y))
    return [gap(14), line, *_indented(rest)]


def _part(part: ExamPart) -> Group:
    asked = part.asked
    group = _labelled(part, part.prompt)
    if isinstance(asked, NumberPart):
        boxes = grid(asked.shape, asked.row_labels, asked.column_labels, _COLUMN)
        # The space beside the boxes is room to work too.
        group.append(gap(max(16, _ROOM_TO_WORK[part.marks] - boxes.height), 1 + part.marks))
    elif isinstance(asked, FormulaPart):
        boxes = box(_COLUMN, _FORMULA_BOX)
        group.append(gap(8))
    else:
        is_choice = isinstance(asked, ChoicePart)
        options = [_option(letter, text, is_choice) for letter, text in part.options.items()]
        group += _indented(flowed(options, _COLUMN, spacing=30))
        if is_choice:
            return [*group, gap(6)]
        places = ["first", *[""] * (len(options) - 2), "last"][: len(options)]
        boxes = grid((1, len(options)), (), places, _COLUMN)
        group.append(gap(8, share=1))
    return [*group, placed((boxes, WIDTH - boxes.width, 0))]


def _option(letter: str, markdown: str, has_box: bool) -> PageItem:
    text = markdown_items(f"**{letter}**\N{EN SPACE}{markdown}", _COLUMN - 26)[0]
    return placed((box(16, 16), 0, text.first_line / 2 - 8), (text, 26, 0)) if has_box else text


def _solution(part: ExamPart) -> Group:
    working = markdown_items(part.working, _COLUMN, "quote") if part.working else []
    return [*_labelled(part, part.answer), gap(3), *_indented(working)]


def _credits(exam: Exam, in_full: bool) -> list[PageItem]:
    lines = "  \n".join(map(escape, exam.credits(in_full)))
    return [gap(12), *markdown_items(lines, WIDTH, "small")]


def spare_page() -> PageItem:
    return text_line("This page is for extra working.", WIDTH, _LINE, "body", CENTRE, "muted")


def _height(items: Iterable[PageItem]) -> float:
    return sum(item.height for item in items)


def paginate(sections: Sequence[Section]) -> list[PageItem]:
    pages: list[list[PageItem]] = [[]]
    for section in sections:
        whole = [item for group in section for item in group]
        # A question that does not fit starts a new page, unless this one is still nearly empty.
        used = _height(pages[-1])
        if used + _height(whole) > HEIGHT and used > HEIGHT / 4:
            pages.append([])
        for group in section:
            for run in [group] if _height(group) <= HEIGHT else [[item] for item in group]:
                if pages[-1] and _height(pages[-1]) + _height(run) > HEIGHT:
                    pages.append([])
                pages[-1] += run
    return [_page(items) for items in pages]


def _page(items: Sequence[PageItem]) -> PageItem:
    """What the page has to spare becomes more room to work."""
    shares = sum(item.share for item in items)
    spare = max(0, HEIGHT - _height(items))
    positions, y = [], 0.0
    for item in items:
        positions.append((item, 0.0, y))
        extra = spare * item.share / shares if item.share else 0
        y += item.height + min(extra, _MOST_EXTRA_ROOM)
    return placed(*positions)
