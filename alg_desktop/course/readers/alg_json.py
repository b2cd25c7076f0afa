"""Atomic Learning Graph's `graph.json`, and the alternate explanations of `renderings.json`."""

import re
from collections.abc import Callable

from alg_desktop.course import model
from alg_desktop.course.problems import Places, refusal
from alg_desktop.course.readers import alg_common
from alg_desktop.course.readers.decoding import decode
from alg_desktop.course.readers.json_tables import read_json_table
from alg_desktop.course.readers.structure import newer_version, require_few_concepts
from alg_desktop.course.readers.tables import Table
from alg_desktop.errors import InputError

FORMAT_VERSION = 1
_RENDERINGS = "renderings.json"


class JsonReader:
    def __init__(
        self, text: str, file: str, notices: list[str], renderings: Callable[[], bytes | None]
    ) -> None:
        """`renderings` reads the file of that name beside this one, if there is one."""
        self._text = text
        self._file = file
        self._notices = notices
        self._renderings = renderings
        self._is_markdown = False
        self.places = Places(file)
        self.places.keep_text(file, text)

    def read(self) -> model.Course:
        graph = read_json_table(self._text, self._file, self._notices)
        version = graph.values.get("formatVersion", graph.values.get("version", FORMAT_VERSION))
        if "concepts" not in graph.values:
            hint = " Open the graph.json beside it." if "renderings" in graph.values else ""
            raise refusal(f"This JSON is not a course: it has no concepts.{hint}", self._file)
        if message := newer_version(version, FORMAT_VERSION):
            raise refusal(message, self._file)
        require_few_concepts(len(graph.items("concepts")), self._file)
        if goal := re.search(r'"goalId"\s*:', self._text):
            self.places.goal_line = self._text.count("\n", 0, goal.start()) + 1
        self._is_markdown = graph.text("markup") == "markdown"
        sources = tuple(map(self._source, graph.tables("sources")))
        alternates = self._alternates(graph, {source.id for source in sources})
        concepts = tuple(self._concept(each, alternates) for each in graph.tables("concepts"))
        if unknown := sorted(alternates.keys() - {concept.id for concept in concepts}):
            self._notices.append(
                f"The course has no concept {', '.join(unknown[:5])}, "
                "so its alternate explanations were left out."
            )
        return model.Course(
            id=graph.text("id") or alg_common.derived_id(concepts, sources),
            title=graph.text("title") or alg_common.DEFAULT_TITLE,
            description=graph.text("description"),
            author=graph.text("author"),
            licence=graph.text("license"),
            goal=graph.text("goalId"),
            concepts=concepts,
            edges=tuple(map(self._edge, graph.tables("edges"))),
            sources=sources,
            match_by_id=graph.flag("matchById", default=True),
        )

    def _markdown(self, table: Table, key: str, default: str | None = "") -> str:
        return alg_common.as_markdown(table.text(key, default), self._is_markdown)

    def _source(self, table: Table) -> model.Source:
        source = model.Source(
            id=table.text("id", None),
            title=table.text("title") or table.text("id"),
            kind=table.choice("kind", model.SOURCE_KINDS, "outside"),
            author=table.text("author"),
            licence=table.text("license"),
            address=table.text("url"),
            modification_notice=table.text("modificationNotice"),
            text=table.text("text"),
        )
        return self.places.note(source, self._file, table.line)

    def _concept(self, table: Table, alternates: dict[str, list[model.Alternate]]) -> model.Concept:
        concept_id = table.text("id", None)
        table = table._replace(name=f"the concept {concept_id}")
        lesson = table.table("lesson")
        position = table.numbers("position")
        concept = model.Concept(
            id=concept_id,
            title=table.text("title") or concept_id,
            summary=self._markdown(table, "summary"),
            lesson_title=lesson.text("plainTitle"),
            chapter=table.text("chapter"),
            tags=table.texts("tags"),
            steps=self._steps(lesson),
            receipts=self._receipts(table, "provenance"),
            alternates=tuple(alternates.get(concept_id, ())),
            position=(position[0], position[1]) if len(position) == 2 else None,
        )
        return self.places.note(concept, self._file, table.line)

    def _steps(self, lesson: Table) -> tuple[model.Step, ...]:
        steps = []
        for number, table in enumerate(lesson.tables("steps"), 1):
            analogies = table.table("analogies")
            step = model.Step(
                id=table.text("id", f"step-{number}"),
                title=table.text("title"),
                text=self._markdown(table, "text", None),
                tier=table.choice("stepTier", model.TIERS, "core"),
                receipts=self._receipts(table, "citation"),
                analogies={theme: self._markdown(analogies, theme) for theme in analogies.values},
            )
            steps.append(self.places.note(step, table.file, table.line))
        return tuple(steps)

    def _receipts(self, holder: Table, key: str) -> tuple[model.Receipt, ...]:
        tables = [holder.table(key)] if holder.values.get(key) is not None else []
        tables += holder.tables("moreCitations")
        return tuple(self._receipt(table) for table in tables if not table.values.get("standIn"))

    def _receipt(self, table: Table) -> model.Receipt:
        receipt = model.Receipt(
            source=table.text("sourceId", None),
            quote=table.text("quotedText").strip(),
            heading=table.text("heading"),
            fingerprint=table.text("fingerprint"),
        )
        return self.places.note(receipt, table.file, table.line)

    def _edge(self, table: Table) -> model.Edge:
        edge = model.Edge(
            start=table.text("from", None),
            end=table.text("to", None),
            type=table.choice("type", model.EDGE_TYPES, "prereq"),
            why=self._markdown(table, "why"),
        )
        return self.places.note(edge, self._file, table.line)

    def _alternates(self, graph: Table, source_ids: set[str]) -> dict[str, list[model.Alternate]]:
        if "renderings" in graph.values:
            return self._by_concept(graph)
        # Alternates are optional, so a fault in their file does not stop the course opening.
        try:
            if (data := self._renderings()) is None:
                return {}
            text = decode(data, _RENDERINGS, self._notices)
            found = self._by_concept(read_json_table(text, _RENDERINGS, self._notices))
        except InputError as error:
            self._notices.append(f"The alternate explanations were left out. {error}")
            return {}
        steps = (step for others in found.values() for other in others for step in other.steps)
        cited = {receipt.source for step in steps for receipt in step.receipts}
        if cited and cited.isdisjoint(source_ids):
            self._notices.append(
                f"{_RENDERINGS} cites another course's sources, so it was left out."
            )
            return {}
        return found

    def _by_concept(self, holder: Table) -> dict[str, list[model.Alternate]]:
        found: dict[str, list[model.Alternate]] = {}
        for table in holder.tables("renderings"):
            if not (steps := self._steps(table)):
                raise table.refusal("steps", "steps is missing or empty.")
            title, kind = table.text("plainTitle"), table.text("format")
            alternate = model.Alternate(format=kind, title=title, steps=steps)
            found.setdefault(table.text("conceptId", None), []).append(alternate)
        return found
