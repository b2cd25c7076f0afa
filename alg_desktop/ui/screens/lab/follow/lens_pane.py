"""When does the model know? Its best guesses after each layer."""

from itertools import groupby

import numpy as np

from alg_desktop.interpret.findings import LENS, lens_finding
from alg_desktop.interpret.target import Target
from alg_desktop.lab.prediction import Prediction
from alg_desktop.ui.screens.lab.follow.panes import QuestionPane, Ranking
from alg_desktop.ui.screens.lab.session import Session
from alg_desktop.ui.widgets.basics import label


class LensPane(QuestionPane):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._layers = Ranking("Probability after each layer")
        self._guesses = Ranking("Best guesses after this layer")
        self._layers.selected.connect(lambda layer, _: session.choose(layer, session.head[1]))
        self._history = label("", "small")
        self.arrange(LENS, ("logit-lens",), self._layers, self._history, self._guesses)

    def show_prediction(self, shown: Prediction, target: Target) -> None:
        chances, layer = shown.lens.probabilities, self.session.head[0]
        self.tell(lens_finding(shown.trace, shown.lens, target))
        subject = f"The probability of {shown.trace.model.label(target.token)} after each layer"
        names = [f"layer {each}" for each in range(len(chances))]
        self._layers.fill(subject, chances[:, target.token], names, 1)
        self._layers.set_selected((layer, 0))
        self._history.setText(_history(shown))
        guesses = shown.guesses(chances[layer], target.token)
        values = np.array([each.chance for each in guesses])
        labels = [each.label for each in guesses]
        self._guesses.fill(f"Best guesses after layer {layer}", values, labels, 1)

    def point_out(self, shown: Prediction, target: Target) -> None:
        if (layer := shown.lens.settles(target.token)) is not None:
            self.session.choose(layer, self.session.head[1])


def _history(shown: Prediction) -> str:
    """Every layer's best guess, with a run of layers that agree named once."""
    runs, first = [], 0
    for name, layers in groupby(each.label for each in shown.layer_guesses):
        last = first + len(list(layers)) - 1
        runs.append(f"“{name}” ({first})" if first == last else f"“{name}” ({first} to {last})")
        first = last + 1
    return f"Best guess by layer: {', '.join(runs)}."
