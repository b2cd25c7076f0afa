"""What a run in the window was asked to do. With this, another process can start or resume it."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from alg_desktop import files
from alg_desktop.errors import InputError
from alg_desktop.pretrained.model_files import parse_json
from alg_desktop.training.experiments import EXPERIMENTS, OUTCOMES
from alg_desktop.training.recipe import Recipe
from alg_desktop.training.record import FORMAT_VERSION, without_version
from alg_desktop.training.text import Text, text_from_string
from alg_desktop.training.text_files import text_from_path
from alg_desktop.training.texts import BUILT_IN

PLAN = "plan.json"
CODE = "code"  # the folder, in a run's, that holds the learner's functions as they were then


@dataclass(frozen=True, kw_only=True)
class Plan:
    recipe: Recipe
    built_in: str = ""  # a key of `BUILT_IN`,
    path: str = ""  # or else the learner's own file or folder
    own_code: bool = False
    experiment: str = ""  # a key of `EXPERIMENTS`
    prediction: str = ""  # a key of `OUTCOMES`
    unchanged: str = ""  # the name of the run that the experiment changes
    text_sha256: str = ""  # of that run's text

    @property
    def text_title(self) -> str:
        return BUILT_IN[self.built_in].title if self.built_in else Path(self.path).name

    @property
    def title(self) -> str:
        if self.experiment:
            return f"{self.text_title}, {EXPERIMENTS[self.experiment].title.lower()}"
        return self.text_title + ", my code" * self.own_code

    def text(self) -> Text:
        if self.built_in:
            if BUILT_IN[self.built_in].missing_source():  # Only the window downloads, when asked.
                raise InputError(
                    f"{self.text_title} is no longer on this computer. "
                    "Choose it under New run to download it again."
                )
            return text_from_string(self.text_title, BUILT_IN[self.built_in].text)
        return text_from_path(Path(self.path))

    def write(self, folder: Path) -> None:
        data = {"format": FORMAT_VERSION} | asdict(self)
        files.write_atomically(folder / PLAN, json.dumps(data, indent=1) + "\n")


_PLANS = TypeAdapter(Plan)


def read_plan(folder: Path) -> Plan:
    path = folder / PLAN
    data = without_version(parse_json(files.read_text(path), str(path)), path)
    try:
        plan = _PLANS.validate_python(data)
    except ValidationError as error:
        raise InputError(f"{path} is damaged at {error.errors()[0]['loc'][0]}.") from None
    names = (plan.built_in, BUILT_IN), (plan.experiment, EXPERIMENTS), (plan.prediction, OUTCOMES)
    for name, known in names:
        if name not in ("", *known):
            raise InputError(f"{path} names “{name}”, which this version of the app does not have.")
    return plan
