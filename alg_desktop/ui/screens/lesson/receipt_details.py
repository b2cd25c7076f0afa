"""What opens below a step's line of receipts: its arithmetic, its measurements, or a fault."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from alg_desktop.course.examples.calculation import working_markdown
from alg_desktop.course.model import Concept, Measurement, Step
from alg_desktop.course.sources.claims import read_claim
from alg_desktop.course.sources.display.receipt_text import citation, passage_markdown
from alg_desktop.course.sources.measuring import Measured, Measurer
from alg_desktop.course.sources.receipts import CheckedReceipt, Status
from alg_desktop.errors import InputError
from alg_desktop.ui.background import Worker
from alg_desktop.ui.widgets.basics import Notice, NoticeTone, button, card, label, rule
from alg_desktop.ui.widgets.layouts import Item, column
from alg_desktop.ui.widgets.rich_text import RichText

_ONE_EXAMPLE = "The app works these out. They show one example, and prove no general claim."
_TONES: dict[Status, NoticeTone] = {
    Status.VERIFIED: "good",
    Status.AWAITING_SOURCE: "accent",
    Status.BROKEN: "bad",
}


def computed(concept: Concept, step: Step) -> QWidget:
    lines = RichText(role="small", name="Inputs and arithmetic", roles=False)
    lines.set_markdown(working_markdown(concept, step))
    return card(lines, label(_ONE_EXAMPLE, "small", "muted"), kind="sunken")


def measured(measurements: Sequence[Measurement]) -> QWidget:
    claims = [part for each in measurements for part in (rule(), _Claim(each))]
    return card(*claims[1:], kind="sunken", spacing=12)


def broken(
    receipts: Sequence[CheckedReceipt], open_source: Callable[[CheckedReceipt], object]
) -> QWidget:
    items: list[Item] = []
    for each in receipts:
        items += [label(citation(each), "small", "muted"), label(each.problem, "small", "bad")]
        if each.passage:
            items.append(quote := RichText(role="quote", name="Quoted passage", roles=False))
            quote.set_markdown(passage_markdown(each))
        if each.text:
            items.append(button("Open the source", partial(open_source, each), "link"))
    return card(*items, kind="sunken")


class _Claim(QWidget):
    def __init__(self, measurement: Measurement) -> None:
        super().__init__()
        self._measurement = measurement
        self._worker = Worker(self)
        try:
            claim = read_claim(measurement)
        except InputError as error:
            self.setLayout(column(Notice(str(error), "bad")))
            return
        self._result, self._measure = Notice(), button("Measure it now", self._start)
        setting = label("\n".join(claim.setting), "small", "muted")
        self.setLayout(column(label(claim.statement), setting, self._result, self._measure))

    def _start(self) -> None:
        if not self._worker.busy:  # The button stays enabled, so that it keeps the focus.
            measurement = self._measurement
            self._measure.setText("Measuring…")
            self._worker.start(
                lambda job: Measurer(job.cancelled).measure(measurement), self._finish
            )

    def _finish(self, result: Measured) -> None:
        self._result.show_message(result.report, _TONES[result.status])
        self._measure.setText("Measure it again")
        self._measure.setAccessibleDescription(result.report)
