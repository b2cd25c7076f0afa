"""LaTeX to SVG through ziamath, with its silent faults mended or reported."""

import re
import threading
import zlib
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from alg_desktop.course.limits import MAX_FORMULA_LENGTH
from alg_desktop.course.text.latex import normalise

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

EM = 20  # the font size at which every formula is set; the SVG scales from there
# Stand-ins in the SVG, which a view swaps for its own colours.
INK = "#000001"
ROLE_COLOURS = {"query": "#000002", "key": "#000003", "value": "#000004"}

_ROLE_OF_LETTER = {
    letter: role
    for role, letters in (("query", "𝐪𝐐"), ("key", "𝐤𝐊"), ("value", "𝐯𝐕"))
    for letter in letters
}
_BEFORE_A_SIGN = frozenset("([{,;=<>≤≥≈≠+−-×·⋅/→⇒∈⊙:")
_BOLD_DIGITS = str.maketrans("0123456789", "𝟎𝟏𝟐𝟑𝟒𝟓𝟔𝟕𝟖𝟗")
_BIG_OPERATORS = ("∑", "∏")
_TALLEST = 60
_CACHE_SIZE = 6000


@dataclass(frozen=True)
class Typeset:
    packed_svg: bytes  # Thousands are kept, and each spells out every glyph's outline.
    width: float
    ascent: float
    descent: float

    @property
    def svg(self) -> str:
        return zlib.decompress(self.packed_svg).decode()


_cache: dict[tuple[str, bool], Typeset | str] = {}
_lock = threading.Lock()  # ziamath keeps its font state in globals


def is_cached(tex: str, display: bool) -> bool:
    return (tex, display) in _cache


def formula_svg(tex: str, display: bool = False) -> Typeset | None:
    """None when the formula does not typeset; `formula_problem` says why."""
    result = _result(tex, display)
    return result if isinstance(result, Typeset) else None


def formula_problem(tex: str) -> str | None:
    result = _result(tex, False)
    return result if isinstance(result, str) else None


def mathml(tex: str, display: bool = False) -> "Element":
    """The structure of a formula. It raises for one that has a `formula_problem`."""
    from defusedxml.ElementTree import fromstring
    from ziamath.tex import tex2mml
    from ziamath.zmath import denamespace

    tree: Element = denamespace(fromstring(tex2mml(normalise(tex), inline=not display)))
    return tree


def _result(tex: str, display: bool) -> Typeset | str:
    if (found := _cache.get((tex, display))) is not None:
        return found
    with _lock:
        if len(_cache) >= _CACHE_SIZE:
            del _cache[next(iter(_cache))]
        _set_up_ziamath()  # Here, so that a broken install is not blamed on the formula.
        try:
            result = _typeset(tex, display)
        except Exception as error:  # The converter has a dozen unrelated exception types.
            result = f"it is not valid LaTeX ({type(error).__name__})"
        _cache[tex, display] = result
    return result


@cache
def _set_up_ziamath() -> None:
    import ziamath

    ziamath.config.svg2 = False  # Qt paints blanks for SVG 2's symbols.
    # The font has three more copies of its table of characters, which take 1 MB.
    ziamath.zmath.loadedfonts["default"].cmaps.clear()


def _typeset(tex: str, display: bool) -> Typeset | str:
    if len(tex) > MAX_FORMULA_LENGTH:
        return f"it is longer than the limit of {MAX_FORMULA_LENGTH:,} characters"
    if not tex.strip():
        return "it is empty"
    bare = re.sub(r"\\[\\{}]", "", tex)
    if bare.count("{") != bare.count("}"):
        return "its braces do not pair up"

    import ziamath

    tree = mathml(tex, display)
    if unknown := re.search(r"\\[A-Za-z]+", " ".join(tree.itertext())):
        return f"the command {unknown[0]} is not known"
    _polish(tree)
    tree.set("mathcolor", INK)
    math = ziamath.Math(tree, size=EM)
    svg = math.svg()
    box = re.search(r'viewBox="([^"]+)"', svg)
    assert box is not None
    _, top, width, height = map(float, box[1].split())
    if height > _TALLEST * EM:
        return f"it comes out more than {_TALLEST} lines tall"
    return Typeset(zlib.compress(svg.encode()), width, -top, height + top)


def _polish(element: "Element") -> None:
    """Colour queries, keys and values, and mend the typesetter's spacing and bold digits."""
    if element.tag == "mtable":
        element.attrib.setdefault("columnspacing", "0.75em")
        element.set("rowspacing", "0.5em")
    if element.tag == "mfrac":
        for inner in element.iter():
            if inner.text in _BIG_OPERATORS:
                inner.set("displaystyle", "false")
            if len(inner) and inner[0].text in _BIG_OPERATORS:  # As in TeX, limits go beside it.
                inner.tag = {"munder": "msub", "munderover": "msubsup"}.get(inner.tag, inner.tag)
                inner.set("displaystyle", "false")
    previous = None
    for child in element:
        text = child.text or ""
        if child.tag == "mi" and text in _ROLE_OF_LETTER:
            child.set("mathcolor", ROLE_COLOURS[_ROLE_OF_LETTER[text]])
        if child.tag == "mo" and text == "−" and _expects_operand(previous):
            child.attrib.update(lspace="0", rspace="0")
        if text in _BIG_OPERATORS:
            child.set("stretchy", "false")  # Else brackets around it grow without limit.
        if child.tag == "mo" and text == "×":
            child.attrib.update(lspace="0.22em", rspace="0.22em")
        if child.tag == "mn" and child.get("mathvariant") == "bold":
            child.text = text.translate(_BOLD_DIGITS)
        _polish(child)
        if child.tag != "mspace":
            previous = child


def _expects_operand(previous: "Element | None") -> bool:
    return previous is None or (previous.text or "") in _BEFORE_A_SIGN
