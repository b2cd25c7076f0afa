"""Recognising an edited copy of a course that has no id of its own."""

import hashlib
import json
import re
import zlib
from collections.abc import Collection
from typing import Any, TypeAlias

from alg_desktop.course.model import Course
from alg_desktop.course.readers.alg_common import DEFAULT_TITLE
from alg_desktop.progress.store import ProgressStore, from_json

# What is remembered of an edition. Those from version 1 of the profile have no titles or passages.
Outline: TypeAlias = dict[str, Any]
_PREFIX = "edition:"
_UNRELATED = (0, 0.0)


def recognise(store: ProgressStore, course: Course) -> str:
    """The id under which this course's progress is kept: an earlier edition's, if there is one."""
    if not course.id_is_derived:
        return course.id
    outline = _outline(course)
    # Unrelated courses can have the same derived id, since it is made from ids alone.
    name = f"{course.id}:{hashlib.sha256(json.dumps(outline).encode()).hexdigest()[:16]}"
    if _is_outline(known := store.setting(_PREFIX + name)):
        return str(known["progress"])
    rows = store.read("SELECT key, value FROM settings WHERE key LIKE ?", (f"{_PREFIX}%",))
    earlier = {key: each for key, text in rows if _is_outline(each := from_json(text))}
    likeness, closest = max(
        ((_likeness(outline, each), key) for key, each in earlier.items()), default=(_UNRELATED, "")
    )
    if likeness == _UNRELATED:
        is_taken = any(each["progress"] == course.id for each in earlier.values())
        outline |= {"progress": name if is_taken else course.id, "is_first": True}
    else:
        match = earlier[closest]
        outline |= {"progress": match["progress"], "is_first": "passages" not in match}
    store.set_setting(_PREFIX + name, outline)
    # An author saves hundreds of times, so only the first and latest wordings are remembered.
    for key, each in earlier.items():
        is_reworded = (
            key.startswith(_PREFIX + course.id) and each["progress"] == outline["progress"]
        )
        if is_reworded and not each.get("is_first"):
            store.write(("DELETE FROM settings WHERE key = ?", (key,)))
    return str(outline["progress"])


def _outline(course: Course) -> Outline:
    steps = (step.text for each in course.concepts for step in each.steps)
    return {
        "concepts": sorted(course.concepts_by_id),
        "sources": sorted(course.sources_by_id),
        "title": "" if course.title == DEFAULT_TITLE else _letters(course.title),
        # A title that only repeats its id, such as Lesson 1, says no more than the id does.
        "titles": {
            each.id: _letters(each.title)
            for each in course.concepts
            if _letters(each.title) != _letters(each.id)
        },
        "passages": sorted({zlib.crc32(_letters(text).encode()) for text in steps}),
    }


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text.casefold())


def _is_outline(stored: object) -> bool:
    return isinstance(stored, dict) and stored.keys() >= {"progress", "concepts", "sources"}


def _likeness(new: Outline, old: Outline) -> tuple[int, float]:
    """How strongly the content agrees, then the share of concepts in common."""
    shared = len(set(new["concepts"]) & set(old["concepts"]))
    fewer, more = sorted((len(new["concepts"]), len(old["concepts"])))
    has_common_source = not set(new["sources"]).isdisjoint(old["sources"])
    # A course that grew or shrank a great deal is still known by its sources.
    if 2 * shared <= (fewer if has_common_source else more):
        return _UNRELATED
    if "passages" not in old:
        same_sources = has_common_source or new["sources"] == old["sources"]
        return (0, shared / more) if same_sources else _UNRELATED
    # Ids such as lesson-1 are common to unrelated courses, so the content has a vote.
    titles = old.get("titles", {})
    both = titles.keys() & new["titles"].keys()
    votes = (
        _vote({new["title"]} - {""}, {old.get("title", "")} - {""})
        + _vote([(c, new["titles"][c]) for c in both], [(c, titles[c]) for c in both])
        + _vote(new["passages"], old["passages"])
    )
    return (votes, shared / more) if votes > 0 or (votes == 0 and has_common_source) else _UNRELATED


def _vote(new: Collection[object], old: Collection[object]) -> int:
    """1 if most are in common, -1 if under a quarter are, and 0 between or with none to compare."""
    common, fewer = len(set(new) & set(old)), min(len(new), len(old))
    return (2 * common > fewer) - (4 * common < fewer)
