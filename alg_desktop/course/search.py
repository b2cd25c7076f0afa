"""Finding concepts by title, tag and lesson text."""

import unicodedata

from alg_desktop.course.model import Course


def _comparable(text: str) -> str:
    """Text as it is compared: no case, no accents, and a space for any dash."""
    text = text.casefold().replace("-", " ")
    if text.isascii():
        return text
    letters = unicodedata.normalize("NFKD", text.replace("–", " ").replace("—", " "))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


class ConceptSearch:
    def __init__(self, course: Course) -> None:
        self._texts: dict[str, list[str]] = {}
        for concept in course.concepts:
            lesson = " ".join(f"{step.title} {step.text}" for step in concept.steps)
            names = " ".join((concept.id, *concept.tags, *(term.name for term in concept.terms)))
            texts = (concept.title, names, f"{concept.lesson_title} {concept.summary}", lesson)
            self._texts[concept.id] = [_comparable(text) for text in texts]

    def find(self, query: str) -> list[str]:
        """Concepts that hold every word: matches in the title first, in the lesson last."""
        words = _comparable(query).split()
        ranked = []
        for concept_id, texts in self._texts.items():
            places = [next((n for n, t in enumerate(texts) if word in t), -1) for word in words]
            if -1 not in places:
                ranked.append((sum(places), len(texts[0]), concept_id))
        return [concept_id for *_, concept_id in sorted(ranked)]
