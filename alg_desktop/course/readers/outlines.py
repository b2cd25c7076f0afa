"""An OPML file as a flat list of its outlines' attributes, repaired if need be."""

import re
from collections.abc import Callable
from xml.parsers.expat import ErrorString

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser, ParseError

from alg_desktop.course.limits import MAX_NESTING
from alg_desktop.course.problems import refusal
from alg_desktop.course.readers import xml_repair
from alg_desktop.course.readers.tables import TOO_DEEP, Table

_OPENING = re.compile(r"<opml[\s>]")
# The text of a web page may mention <opml> too, but only the real tag is followed by another.
_OPENING_BEFORE_A_TAG = re.compile(r"<opml(?:\s[^<>]*+)?>\s*+<")
_DECLARATION = re.compile("<!(?:DOCTYPE|ENTITY)", re.IGNORECASE)
_NO_DTD = "The file declares a DTD or an entity. A course needs neither, so it is not read."
_AMPERSANDS = (
    "it has a bare & or an HTML name such as &nbsp;, which XML does not allow. "
    "Each was taken as the character it shows."
)
_COPIED = (
    "it has stray quotation marks, &, < or no-break spaces, as happens when a file is copied "
    "from a web page. The file itself is unchanged."
)


def read_outlines(text: str, file: str, notices: list[str]) -> list[Table]:
    xml = _opml_element(text, file, notices)
    if (cleaned := xml_repair.without_controls(xml)) != xml:
        xml = cleaned
        notices.append(f"{file} was repaired while reading: a control character was left out.")
    failures: list[ParseError] = []
    repairs: tuple[tuple[Callable[[str], str], str], ...] = (
        (str, ""),
        (xml_repair.mend_ampersands, _AMPERSANDS),
        (lambda xml: xml_repair.escape_attributes(xml, file), _COPIED),
    )
    for repair, cause in repairs:
        try:
            outlines = _parse(xml_repair.keep_line_breaks(repair(xml)), file)
        except ParseError as error:
            failures.append(error)
        else:
            notices += [f"{file} was repaired while reading: {cause}"] if cause else []
            return outlines
    if _DECLARATION.search(xml):
        raise refusal(_NO_DTD, file)
    # The last repair moves text about, so the fault before it is the one that the user can find.
    (line, column), cause = failures[1].position, ErrorString(failures[1].code) or ""
    raise refusal(f"The XML is damaged at column {column + 1}: {cause}.", file, line)


def _opml_element(text: str, file: str, notices: list[str]) -> str:
    """The <opml> element alone, on the line where it stood."""
    opening = _OPENING_BEFORE_A_TAG.search(text) or _OPENING.search(text)
    start = opening.start() if opening else 0
    before = text[:start]
    if declaration := _DECLARATION.search(before):
        raise refusal(_NO_DTD, file, before.count("\n", 0, declaration.start()) + 1)
    closings = list(re.finditer(r"</opml\s*>", text))
    if not closings:
        message = "The file is cut off here: it never reaches </opml>. Get a fresh copy."
        raise refusal(message, file, text.rstrip().count("\n") + 1)
    end = closings[-1].end()
    for place, extra in (("before", before), ("after", text[end:])):
        if re.sub(r"<\?[^<>]*\?>|<!--[^<>]*-->", "", extra).strip():
            notices.append(
                f"{file} was repaired while reading: the text {place} its XML was left out."
            )
    return "\n" * before.count("\n") + text[start:end]


class _Collector:
    """A parser target that keeps the outlines and builds no tree."""

    def __init__(self, file: str) -> None:
        self.outlines: list[Table] = []
        self.parser = DefusedXMLParser(target=self, forbid_dtd=True)
        self._file = file
        self._depth = 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        line = self.parser.parser.CurrentLineNumber
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise refusal(TOO_DEEP, self._file, line)
        if tag.rpartition("}")[2] == "outline":
            self.outlines.append(Table(attributes, self._file, line=line))

    def end(self, tag: str) -> None:
        self._depth -= 1


def _parse(xml: str, file: str) -> list[Table]:
    collector = _Collector(file)
    try:
        collector.parser.feed(xml)
        collector.parser.close()
    except DefusedXmlException:
        raise refusal(_NO_DTD, file) from None
    return collector.outlines
