"""A course's file as text, with a notice when its encoding is not the one expected."""

import codecs
from contextlib import suppress
from xml.parsers import expat

from alg_desktop import files
from alg_desktop.course.problems import refusal


def decode(data: bytes, name: str, notices: list[str], declared: str | None = None) -> str:
    try:
        legacy = codecs.lookup(declared or files.WINDOWS_1252).name
    except LookupError:
        raise refusal(f"The encoding {declared} is not known. Save as UTF-8.", name) from None
    # As in browsers: files that claim Latin-1 nearly always hold Windows' quotes and dashes.
    legacy = files.WINDOWS_1252 if legacy in ("iso8859-1", "ascii") else legacy
    text, encoding = files.text_and_encoding(data, name, legacy)
    if declared and encoding == "utf_8" and not data.isascii():
        notices.append(f"{name} says that it is {declared}, but it is UTF-8, and was read as that.")
    elif not declared and encoding == files.WINDOWS_1252:
        notices.append(f"{name} is not UTF-8, so it was read as Windows-1252. Check its accents.")
    return text


def declared_encoding(data: bytes) -> str | None:
    """The encoding in an XML declaration, unless it is a Unicode one: those identify themselves."""
    names: list[str] = []
    parser = expat.ParserCreate("iso-8859-1")
    parser.XmlDeclHandler = lambda version, encoding, standalone: names.append(encoding or "utf-8")
    # A lesson in JSON may quote a declaration, so only one that comes before <opml counts.
    start = data.find(b"<?xml", 0, max(data.find(b"<opml"), 0))
    with suppress(expat.ExpatError):
        parser.Parse(data[start : data.find(b">", start) + 1])
    return next((each for each in names if not each.lower().startswith(("utf", "ucs"))), None)
