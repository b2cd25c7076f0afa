"""The one table of colours, the fonts, and the text size.

Widgets that paint themselves read `colours()`, `font()` and `px()` as they paint. One that caches
something derived from them rebuilds it in `changeEvent` when `is_restyle(event)`.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import Literal, TypeAlias

from PySide6.QtCore import QEvent
from PySide6.QtGui import QColor, QFont, QFontDatabase

from alg_desktop import paths


@dataclass(frozen=True, eq=False)  # Caches are keyed by it, and hashing every field is slow.
class Colours:
    dark: bool
    paper: str  # the window
    surface: str  # cards and fields
    sunken: str  # the rail, code and quiet panels
    ink: str
    muted: str  # secondary text
    line: str  # hairlines
    outline: str  # the edges of controls, and arrows
    accent: str
    on_accent: str
    accent_soft: str
    good: str
    good_soft: str
    bad: str
    bad_soft: str
    warn: str
    warn_soft: str
    highlight: str  # behind a quoted passage or a lit cell
    query: str
    key: str
    value: str
    diverging: tuple[str, ...]  # evenly spaced stops, negative to positive, centred on 0
    sequential: tuple[str, ...]  # evenly spaced stops, weight 0 to 1


LIGHT = Colours(
    dark=False,
    paper="#FAF8F4",
    surface="#FFFFFF",
    sunken="#F1EDE5",
    ink="#22242B",
    muted="#5B5F69",
    line="#E0DACE",
    outline="#8E8B85",
    accent="#4740A8",
    on_accent="#FFFFFF",
    accent_soft="#EAE8F9",
    good="#1C6B3A",
    good_soft="#E2F2E6",
    bad="#B02528",
    bad_soft="#FCE8E6",
    warn="#7D5300",
    warn_soft="#FBF0D5",
    highlight="#FFEDA8",
    query="#AC4308",
    key="#0A5FB0",
    value="#046E57",
    diverging=("#2C6DAE", "#98C0E0", "#F8F6F2", "#F2B48A", "#BA4B1C"),
    sequential=("#F8F6F2", "#D3CEF0", "#A097DD", "#6A5DC0", "#352B85"),
)
DARK = Colours(
    dark=True,
    paper="#1A1B21",
    surface="#24262E",
    sunken="#141519",
    ink="#E9E7E2",
    muted="#A9ACB6",
    line="#363944",
    outline="#757987",
    accent="#B0A9FF",
    on_accent="#1A1640",
    accent_soft="#302D52",
    good="#7ED39B",
    good_soft="#1D3526",
    bad="#FF9B94",
    bad_soft="#442325",
    warn="#EBC36C",
    warn_soft="#3A3018",
    highlight="#4A3F14",
    query="#FFA16B",
    key="#7DBBFF",
    value="#5AD3B0",
    diverging=("#7DB9F0", "#34608F", "#272931", "#94502C", "#F5A26E"),
    sequential=("#272931", "#403B75", "#6159B4", "#958CE8", "#D5D0FF"),
)

SANS, SERIF, MONO = "Inter", "Source Serif 4", "JetBrains Mono"

FontRole: TypeAlias = Literal[
    "body", "strong", "small", "eyebrow", "heading", "title", "reading", "quote", "code"
]
FONTS: dict[FontRole, tuple[str, int, int]] = {  # family, pixels at 100%, weight
    "body": (SANS, 14, 400),
    "strong": (SANS, 14, 600),
    "small": (SANS, 12, 400),
    "eyebrow": (SANS, 12, 600),
    "heading": (SERIF, 20, 600),
    "title": (SERIF, 28, 600),
    "reading": (SERIF, 18, 400),
    "quote": (SERIF, 15, 400),
    "code": (MONO, 13, 400),
}


@dataclass
class _Current:
    colours: Colours = LIGHT
    scale: float = 1.0


_current = _Current()
_ON_WHITE = replace(LIGHT, paper=LIGHT.surface, sunken=LIGHT.surface)


def select(dark: bool, scale: float) -> None:
    """Called by `style.apply_style`, which also restyles the widgets."""
    _current.colours, _current.scale = DARK if dark else LIGHT, scale


@contextmanager
def on_white() -> Iterator[None]:
    """For a picture that leaves the app: the light colours, on a white ground."""
    before, _current.colours = _current.colours, _ON_WHITE
    try:
        yield
    finally:
        _current.colours = before


def colours() -> Colours:
    return _current.colours


def tone_colour(tone: str, alpha: float = 1.0) -> QColor:
    """`tone` names a field of `Colours`. The colour is shared, so change only a copy of it."""
    return _colour(getattr(_current.colours, tone), alpha)


@lru_cache(maxsize=512)
def _colour(name: str, alpha: float) -> QColor:
    colour = QColor(name)
    colour.setAlphaF(alpha)
    return colour


def text_scale() -> float:
    return _current.scale


def px(length: float) -> int:
    """A length that grows with the learner's text size."""
    return round(length * _current.scale)


def font(role: FontRole = "body", scaled: bool = True) -> QFont:
    family, size, weight = FONTS[role]
    chosen = QFont(family)
    chosen.setPixelSize(px(size) if scaled else size)
    chosen.setWeight(QFont.Weight(weight))
    return chosen


def is_restyle(event: QEvent) -> bool:
    return event.type() == QEvent.Type.StyleChange


def contrast(first: str | QColor, second: str | QColor) -> float:
    """The WCAG contrast ratio, from 1 to 21."""
    darker, lighter = sorted(_luminance(QColor(each)) for each in (first, second))
    return (lighter + 0.05) / (darker + 0.05)


def text_on(background: str | QColor) -> str:
    """Black or white: one of the two always reaches 4.5:1."""
    return max("#000000", "#FFFFFF", key=lambda text: contrast(text, background))


def _luminance(colour: QColor) -> float:
    red, green, blue = (
        part / 12.92 if part <= 0.04045 else float(((part + 0.055) / 1.055) ** 2.4)
        for part in (colour.redF(), colour.greenF(), colour.blueF())
    )
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


@cache
def load_fonts() -> None:
    for file in sorted(paths.resource("fonts").iterdir()):
        QFontDatabase.addApplicationFont(str(file))
