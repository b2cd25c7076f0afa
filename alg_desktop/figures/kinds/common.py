"""The parameters and parts that several kinds have in common."""

from collections.abc import Sequence
from typing import Annotated, Any, TypeAlias

from alg_desktop.figures.parameters import Labels, Numbers, counts_the_labels
from alg_desktop.figures.parts import Column, Grid
from alg_desktop.nn import Array, Ids
from alg_desktop.numbers.phrases import share

Words: TypeAlias = list[str]

# The course's running example, "muddy river bank".
Phrase: TypeAlias = Annotated[Words, Labels(["muddy", "river", "bank"], "T")]
Meanings: TypeAlias = Annotated[Words, Labels(["water", "money", "clue", "needs"], "d")]
Query: TypeAlias = Annotated[Array, Numbers([1, 1], "2")]
Queries: TypeAlias = Annotated[Array, Numbers([[2, 1], [0, 2], [1, 1]], "T 2")]
Keys: TypeAlias = Annotated[Array, Numbers([[1, 1], [1, 2], [0, 1]], "T 2")]
Values: TypeAlias = Annotated[Array, Numbers([[1, 0], [2, 0], [1, 1]], "T 2")]
Vocabulary: TypeAlias = Annotated[Words, Labels(["bank", "busy", "muddy", "river", "savings"], "n")]
Embeddings: TypeAlias = Annotated[
    Array, Numbers([[1, 1, 0, 1], [0, 1, 1, 2], [1, 0, 1, 2], [2, 0, 1, 0], [0, 2, 2, 1]], "n d")
]
PhraseIds: TypeAlias = Annotated[Ids, Numbers([3, 4, 1], "N", 1, 8, True, counts_the_labels)]
QueryMatrix: TypeAlias = Annotated[Array, Numbers([[0, 1], [0, 0], [0, 0], [1, 0]], "d 2")]
KeyMatrix: TypeAlias = Annotated[Array, Numbers([[0, 1], [0, 0], [1, 0], [0, 0]], "d 2")]
ValueMatrix: TypeAlias = Annotated[Array, Numbers([[1, 0], [0, 1], [0, 0], [0, 0]], "d 2")]

# The head that is differentiated and then trained.
HeadQuery: TypeAlias = Annotated[Array, Numbers([2, -1], "2")]
HeadKeys: TypeAlias = Annotated[Array, Numbers([[1, 0], [0, 1], [1, 1], [-1, 1]], "T 2")]
HeadValues: TypeAlias = Annotated[Array, Numbers([[1, 0], [0, 2], [2, 2], [-2, 1]], "T 2")]

ThreeRows: TypeAlias = Annotated[Array, Numbers([[1, 0], [0, 1], [1, 1]], "T 2")]


def shares(name: str, title: str, p: Array, tone: str = "accent", total: bool = False) -> Column:
    """A column of weights or probabilities."""
    return Column(name, title, p, tone, (0, 1), total=total, write=share)


def weight_grid(
    title: str, p: Array, lit: Any, rows: Sequence[str], columns: Sequence[str], blank: Any = None
) -> Grid:
    """The grid called "weights", with each cell shaded by its weight."""
    return Grid("weights", title, p, "accent", lit, rows, columns, blank=blank, shade="weights")
