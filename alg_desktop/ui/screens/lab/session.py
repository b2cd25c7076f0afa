"""The one model, text and chosen head that the Lab's views share."""

from collections.abc import Callable, Iterable, Sequence
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from alg_desktop.errors import InputError
from alg_desktop.pretrained.catalogue import short_name
from alg_desktop.pretrained.naming import starter_folder, title_of
from alg_desktop.pretrained.recorder import Head
from alg_desktop.ui.background import Worker
from alg_desktop.ui.context import Context

if TYPE_CHECKING:
    from alg_desktop.pretrained.model import ForwardPass, Model

_MOST_NUMBERS_TO_BE_QUICK = 5_000_000


class Session(QObject):
    changed = Signal()  # the model, the text or the heads that are off
    closed = Signal()
    opened = Signal()
    head_chosen = Signal()
    text_offered = Signal()  # by an example or a link, not by typing
    view_requested = Signal(str)
    explanation_requested = Signal(object)  # of a token, or None for the likeliest
    model_refused = Signal(str)

    def __init__(self, parent: QObject, context: Context) -> None:
        super().__init__(parent)
        self.context = context
        self.folder: Path | None = None
        self.model: Model | None = None
        self.full_title = ""
        self.text = ""
        self.ids: tuple[int, ...] = ()  # if the model wrote the text; reading it back may differ
        self.off: frozenset[Head] = frozenset()
        self.head: Head = (0, 0)
        self.is_head_chosen = False  # Until then, a view may open the head that it thinks best.
        self._opening = Worker(self)

    @property
    def title(self) -> str:
        return short_name(self.full_title)[:40]

    @property
    def is_starter(self) -> bool:
        return self.folder == starter_folder()

    @property
    def is_quick(self) -> bool:
        """Whether the model is small enough to run on every keystroke."""
        if self.model is None:
            return False
        config = self.model.config
        numbers = config.d * (config.vocabulary + config.layers * (4 * config.d + 3 * config.d_ff))
        return numbers <= _MOST_NUMBERS_TO_BE_QUICK

    def open(self, folder: Path, head: Head | None) -> None:
        self.close()
        self.folder, self.full_title = folder, title_of(folder)
        self.head, self.is_head_chosen = head or (0, 0), head is not None
        self._opening.start(lambda _: _open(folder), self._take, self._refuse)

    def close(self) -> None:
        self._opening.cancel()
        self.folder = self.model = None
        self.ids, self.off = (), frozenset()
        self.closed.emit()

    def set_text(self, text: str) -> None:
        if text != self.text:
            self.text, self.ids = text, ()
        self.changed.emit()

    def offer_text(
        self, text: str, off: Iterable[Head] | None = None, ids: Sequence[int] = ()
    ) -> None:
        self.text, self.ids = text, tuple(ids)
        self.text_offered.emit()
        self.switch_off(self.off if off is None else off)

    def reader(self) -> Callable[[], list[int]]:
        """Gives the present text's tokens, later and on any thread."""
        model, text, ids = self.model, self.text, self.ids
        assert model is not None
        return lambda: list(ids) or model.encode(text)

    def switch_off(self, heads: Iterable[Head]) -> None:
        """These heads and no others."""
        self.off = frozenset(heads)
        self.changed.emit()

    def toggle_head(self) -> None:
        self.switch_off(self.off ^ {self.head})

    def switch_attention_off(self) -> None:
        assert self.model is not None
        self.switch_off(product(range(self.model.config.layers), range(self.model.config.heads)))

    def choose(self, layer: int, head: int) -> None:
        if self.model is not None:
            config = self.model.config
            layer, head = min(layer, config.layers - 1), min(head, config.heads - 1)
        self.head = max(layer, 0), max(head, 0)
        self.is_head_chosen = True
        self.head_chosen.emit()

    def carry_head(self, run: "ForwardPass", query: int) -> None:
        """Open the chosen head in the workbench, with its real Q, K and V."""
        layer, head = self.head
        name = f"Layer {layer}, head {head} of {self.title}"
        self.context.head_requested.emit(run.scene(layer, head), name, query)

    def explain(self, text: str, ids: Sequence[int], token: int | None) -> None:
        """Ask Follow why this token came after these."""
        self.view_requested.emit("follow")
        self.offer_text(text, ids=ids)
        self.explanation_requested.emit(token)

    def _take(self, model: "Model") -> None:
        self.model = model
        if self.is_head_chosen:
            self.choose(*self.head)
        self.opened.emit()
        self.changed.emit()

    def _refuse(self, error: InputError) -> None:
        self.close()
        self.model_refused.emit(str(error))


def _open(folder: Path) -> "Model":
    from alg_desktop.pretrained.model import Model, starter_model

    return starter_model() if folder == starter_folder() else Model(folder)
