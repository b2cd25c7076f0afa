"""Atomic Learning Graph's OPML. Records are typed by `ALGKind`; `Rule` scripts are ignored."""

import math
import re

from alg_desktop.course import model
from alg_desktop.course.problems import Places, refusal
from alg_desktop.course.readers import alg_common
from alg_desktop.course.readers.opml_lessons import has_line_breaks, parse_lesson
from alg_desktop.course.readers.outlines import read_outlines
from alg_desktop.course.readers.structure import newer_version, require_few_concepts
from alg_desktop.course.readers.tables import Table
from alg_desktop.course.sources.passages import fold
from alg_desktop.errors import InputError

FORMAT_VERSION = 2


class OpmlReader:
    def __init__(self, text: str, file: str, notices: list[str]) -> None:
        self._text = text
        self._file = file
        self._notices = notices
        self._is_markdown = False
        self._sources: dict[str, model.Source] = {}
        self.places = Places(file)

    def read(self) -> model.Course:
        outlines = read_outlines(self._text, self._file, self._notices)
        records: dict[str, list[Table]] = {"course": [], "concept": [], "source": [], "edge": []}
        for outline in outlines:
            if (kind := outline.text("ALGKind")) in records:
                records[kind].append(outline)
        head = self._course_record(records["course"], outlines)
        require_few_concepts(len(records["concept"]), self._file)
        self.places.goal_line = head.line
        self._is_markdown = head.text("ALGMarkup") == "markdown"
        sources = tuple(map(self._source, records["source"]))
        self._sources = {source.id: source for source in sources}
        concepts = tuple(map(self._concept, records["concept"]))
        edges = tuple(map(self._edge, records["edge"]))
        self._note_what_is_ignored(records, edges)
        return model.Course(
            id=head.text("ALGCourseId") or alg_common.derived_id(concepts, sources),
            title=_title(head) or alg_common.DEFAULT_TITLE,
            description=head.text("ALGDescription"),
            author=head.text("ALGAuthor"),
            licence=head.text("ALGLicense"),
            goal=head.text("ALGGoalId").strip(),
            concepts=concepts,
            edges=edges,
            sources=sources,
            match_by_id=head.text("ALGMatchById") != "false",
        )

    def _course_record(self, found: list[Table], outlines: list[Table]) -> Table:
        if not found:
            is_feeds = any("xmlUrl" in outline.values for outline in outlines)
            what = "a list of news feeds" if is_feeds else "an ordinary outline"
            cause = f'This is {what}, not a course: no outline in it has ALGKind="course".'
            raise refusal(cause, self._file, outlines[0].line if outlines else None)
        if len(found) > 1:
            raise found[1].refusal("", "A second course starts here. Keep one course in a file.")
        version = found[0].text("ALGFormatVersion", str(FORMAT_VERSION))
        if message := newer_version(version, FORMAT_VERSION):
            raise found[0].refusal("ALGFormatVersion", message)
        return found[0]

    def _source(self, record: Table) -> model.Source:
        whole = _exact_text(record)
        header, text = "", whole
        label = re.search(r"^Source text(?:\r?\n|\Z)", whole, re.MULTILINE)
        if label := label or re.search(r"Source ID: .*? Source text(?:\s|\Z)", whole):
            header, text = label.string[: label.end()].rstrip(), whole[label.end() :]
        notice = header.removesuffix("Source text").partition("Modification notice:")[2]
        source = model.Source(
            id=record.text("ALGId", None).strip(),
            title=_title(record) or record.text("ALGId"),
            kind=record.choice("ALGSourceKind", model.SOURCE_KINDS, "outside"),
            author=record.text("ALGAuthor"),
            licence=record.text("ALGLicense"),
            address=record.text("ALGURL"),
            modification_notice=notice.strip(),
            text=text,
        )
        return self.places.note(source, self._file, record.line)

    def _concept(self, record: Table) -> model.Concept:
        concept_id = record.text("ALGId", None).strip()
        try:
            lesson = parse_lesson(_exact_text(record).replace("\r\n", "\n"))
        except InputError as error:
            raise record.refusal("", f"The concept {concept_id} cannot be read: {error}.") from None
        steps = tuple(
            model.Step(
                id=record.text(f"ALGStep{number}Id", f"step-{number}"),
                title=record.text(f"ALGStep{number}Title"),
                text=alg_common.as_markdown(step.text, self._is_markdown),
                tier=step.tier,
                receipts=step.receipts,
            )
            for number, step in enumerate(lesson.steps, 1)
        )
        concept = model.Concept(
            id=concept_id,
            title=_title(record) or concept_id,
            summary=alg_common.as_markdown(lesson.summary, self._is_markdown),
            lesson_title=lesson.title,
            chapter=record.text("ALGChapter"),
            tags=_semicolon_list(record.text("ALGTags")),
            steps=steps,
            receipts=self._summary_receipts(record, lesson.closing),
            position=_position(record),
        )
        for each in (concept, *concept.receipts, *steps, *(r for s in steps for r in s.receipts)):
            self.places.note(each, self._file, record.line)
        return concept

    def _summary_receipts(self, record: Table, closing: str) -> tuple[model.Receipt, ...]:
        source_id, quote = record.text("ALGSourceId").strip(), record.text("ALGQuotedText").strip()
        if (not source_id and not quote) or record.text("ALGStandIn") == "true":
            return ()
        source = self._sources.get(source_id)
        if source and closing and not fold(closing).startswith(fold(quote)):
            # The quote is stored twice. If either copy was altered, the receipt must not pass.
            copy = fold(closing).removesuffix(fold(source.modification_notice)).strip()
            quote = copy if fold(quote) in fold(source.text) else quote
        receipts = [model.Receipt(source=source_id, quote=quote)]
        while source_id := record.text(f"ALGSourceId{len(receipts) + 1}"):
            quote = record.text(f"ALGQuotedText{len(receipts) + 1}")
            receipts.append(model.Receipt(source=source_id, quote=quote))
        return tuple(receipts)

    def _edge(self, record: Table) -> model.Edge:
        edge = model.Edge(
            start=record.text("ALGFrom", None).strip(),
            end=record.text("ALGTo", None).strip(),
            type=record.choice("ALGEdgeType", model.EDGE_TYPES, "prereq"),
            why=alg_common.as_markdown(record.text("ALGWhy"), self._is_markdown),
        )
        return self.places.note(edge, self._file, record.line)

    def _note_what_is_ignored(
        self, records: dict[str, list[Table]], edges: tuple[model.Edge, ...]
    ) -> None:
        pairs = {(edge.start, edge.end) for edge in edges if edge.type == "prereq"}
        concepts = records["concept"]
        findings = {
            "The line breaks are lost, so steps were told apart by their labels, in": [
                each for each in concepts if not has_line_breaks(_exact_text(each))
            ],
            "ALGExactText was read, and the differing _note ignored, in": [
                each for each in (*concepts, *records["source"]) if _note_was_edited(each)
            ],
            "ALGPrerequisites names a concept with no edge record, which was ignored, in": [
                each
                for each in concepts
                if any(
                    (start, each.text("ALGId")) not in pairs
                    for start in _semicolon_list(each.text("ALGPrerequisites"))
                )
            ],
        }
        for finding, found in findings.items():
            if found:
                more = f" and {len(found) - 1:,} more" if len(found) > 1 else ""
                self._notices.append(f"{finding} {found[0].text('ALGId')}{more}.")


def _title(record: Table) -> str:
    return (record.text("ALGTitle") or record.text("text")).strip()


def _exact_text(record: Table) -> str:
    return record.text("ALGExactText") or record.text("_note")


def _note_was_edited(record: Table) -> bool:
    """Outliners edit only `_note`. Even unedited, its dashes differ, so compare the words."""
    note, exact = record.text("_note"), _exact_text(record)
    return bool(note) and note != exact and re.findall(r"\w+", note) != re.findall(r"\w+", exact)


def _semicolon_list(listed: str) -> tuple[str, ...]:
    return tuple(each.strip() for each in listed.split(";") if each.strip())


def _position(record: Table) -> tuple[float, float] | None:
    try:
        x, y = (float(record.text(f"ALG{key}") or record.text(key)) for key in ("Xpos", "Ypos"))
    except ValueError:
        return None
    return (x, y) if math.isfinite(x + y) else None
