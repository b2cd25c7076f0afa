"""Checking a claim about a model, by measuring it on this computer. Nothing is downloaded."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from alg_desktop.course.model import Measurement
from alg_desktop.course.sources.claims import Claim, format_value, read_claim
from alg_desktop.course.sources.receipts import Status
from alg_desktop.errors import InputError

if TYPE_CHECKING:
    from alg_desktop.pretrained.model import Model


@dataclass(frozen=True)
class Measured:
    status: Status
    report: str  # the result against its bound, or why there is none
    claim: Claim | None = None
    value: float | None = None


class Measurer:
    """Keeps the last model open, since neighbouring claims mostly share one."""

    def __init__(self, cancelled: Callable[[], bool] = lambda: False) -> None:
        self._cancelled = cancelled
        self._open: dict[str, Model] = {}

    def measure(self, measurement: Measurement) -> Measured:
        claim = None
        try:
            claim = read_claim(measurement)
            if (model := self._model(claim.model)) is None:
                waits = f"{claim.model} is not on this computer, so this waits to be measured."
                return Measured(Status.AWAITING_SOURCE, waits, claim)
            from alg_desktop.course.sources.quantities import Quantities

            value = float(getattr(Quantities(model, claim, self._cancelled), claim.quantity)())
        except InputError as error:
            return Measured(Status.BROKEN, str(error), claim)
        if not math.isfinite(value):
            return Measured(Status.BROKEN, "The model gave no finite number.", claim)
        if claim.holds_for(value):
            report = f"It measures {format_value(value)}, which is {claim.bound}."
            return Measured(Status.VERIFIED, report, claim, value)
        report = f"It measures {format_value(value)}, but the course claims {claim.bound}."
        return Measured(Status.BROKEN, report, claim, value)

    def _model(self, name: str) -> "Model | None":
        from alg_desktop.pretrained.library import Library
        from alg_desktop.pretrained.model import Model, starter_model
        from alg_desktop.pretrained.naming import STARTER

        if name not in self._open:
            if name.lower() == STARTER:
                self._open = {name: starter_model()}
            elif installed := Library().find(name):
                self._open = {name: Model(installed.folder)}
        return self._open.get(name)
