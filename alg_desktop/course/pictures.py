"""The pictures that a course's Markdown names, and which files are safe to show as one."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator
from urllib.parse import unquote

from alg_desktop.course.model import Concept, Picture, Record
from alg_desktop.course.text import markup
from alg_desktop.errors import InputError

SUFFIXES = (".png", ".jpg", ".jpeg", ".svg")
MAX_PIXELS = 25_000_000
_PNG = b"\x89PNG\r\n\x1a\n"
_JPEG_FRAMES = frozenset(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}
_DAMAGED = "it is damaged, or is not a PNG, JPEG or SVG file"

_in_use: dict[str, bytes] = {}


def use_pictures(pictures: Iterable[Picture]) -> None:
    """From now on, these are what an image in any Markdown can show."""
    _in_use.clear()
    _in_use.update({each.address: each.data for each in pictures if each.data})


def picture_file(address: str) -> bytes | None:
    return _in_use.get(address)


def named_pictures(concept: Concept) -> Iterator[tuple[Record, str]]:
    """Each picture's address, with the record whose text names it."""
    texts: list[tuple[Record, str]] = [(step, step.text) for step in markup.every_step(concept)]
    texts += markup.side_texts(concept)
    for block, _ in markup.every_question(concept):
        texts.append((block, re.sub(r"(?m)^[ \t]+", "", block.body) if "![" in block.body else ""))
    for record, text in texts:
        if "![" in text:
            from alg_desktop.course.text.markdown import parser  # Most courses never need it here.

            tokens = (token for block in parser().parse(text) for token in block.children or ())
            yield from ((record, str(each.attrs["src"])) for each in tokens if each.type == "image")


def read_picture(address: str, folder: str, read: Callable[[str], bytes]) -> Picture:
    """Looks from the concept's `folder`, as Markdown editors do, and then from the course's."""
    name = unquote(address).replace("\\", "/")
    places = [posixpath.normpath(posixpath.join(start, name)) for start in (folder, "")]
    try:
        if re.match(r"[A-Za-z][\w+.-]*:|/", name) or places[0].startswith("../"):
            raise InputError("it is not in the course's folder, and nothing else is ever loaded")
        if not name.lower().endswith(SUFFIXES):
            raise InputError("a picture is a PNG, JPEG or SVG file")
        for file in (place for place in places if not place.startswith("../")):
            try:
                data = read(file)
            except FileNotFoundError:
                continue
            drawable(data)
            return Picture(address=address, file=file, data=data)
        raise InputError("there is no such file in the course's folder")
    except InputError as error:
        problem = f"The picture {name[:100]} cannot be shown: {str(error).rstrip('.')}."
        return Picture(address=address, problem=problem)


def drawable(data: bytes) -> bytes:
    """The bytes to draw. Raises `InputError` for a damaged file, or one that loads others."""
    if data.startswith(_PNG) and b"IEND" in data:
        pixels = int.from_bytes(data[16:20]) * int.from_bytes(data[20:24])
    elif data.startswith(b"\xff\xd8\xff") and b"\xff\xd9" in data:
        pixels = _jpeg_pixels(data)
    else:
        return _self_contained_svg(data)
    if pixels > MAX_PIXELS:
        raise InputError(f"it has more than {MAX_PIXELS:,} pixels")
    if not pixels:
        raise InputError(_DAMAGED)
    return data


def _jpeg_pixels(data: bytes) -> int:
    """From the frame's header, or 0. Other segments are skipped, as one may hold a thumbnail."""
    at = 2
    while at + 9 <= len(data) and data[at] == 0xFF:
        marker = data[at + 1]
        if marker in _JPEG_FRAMES:
            return int.from_bytes(data[at + 5 : at + 7]) * int.from_bytes(data[at + 7 : at + 9])
        at += 1 if marker == 0xFF else 2 + int.from_bytes(data[at + 2 : at + 4])
    return 0


def _self_contained_svg(data: bytes) -> bytes:
    """Written out afresh, which drops any instruction to load a style sheet."""
    from xml.etree.ElementTree import ParseError, tostring

    from defusedxml.ElementTree import fromstring

    damaged = InputError(_DAMAGED)
    try:
        root = fromstring(data)
        if root.tag.rpartition("}")[2] != "svg":
            raise damaged
        for element in root.iter():
            element.tag = element.tag.removeprefix("{http://www.w3.org/2000/svg}")
            for key in [key for key in element.attrib if key.endswith("href")]:
                target = element.attrib.pop(key)
                if element.tag == "a":
                    continue
                # Qt takes an image's #name for a file's name.
                is_inside = target.startswith("#") and element.tag not in ("image", "feImage")
                if not is_inside and not re.match("data:image/(png|jpeg);base64,", target):
                    raise InputError("it loads another file. Save it with its images embedded")
                element.set("xlink:href", target)
        root.set("xmlns:xlink", "http://www.w3.org/1999/xlink")
        return bytes(tostring(root))
    except (ParseError, ValueError, LookupError, RecursionError):
        raise damaged from None
