"""Reading a `measured` block: which quantity of which model, and the bound that it must keep."""

import json
import math
import re
from dataclasses import dataclass
from typing import NamedTuple

from alg_desktop.course.model import Measurement
from alg_desktop.course.problems import excerpt, near_miss
from alg_desktop.errors import InputError

_LONGEST_SETTING = 2000
_MODEL_NAME = re.compile(r"\w[\w.-]*(?:/\w[\w.-]*)?")
_SHARE, _ANY, _POSITIVE = (0.0, 1.0), (-math.inf, math.inf), (0.0, math.inf)


class Quantity(NamedTuple):
    needs: tuple[str, ...]
    may_have: tuple[str, ...]
    range: tuple[float, float]
    wording: str  # with its settings in braces


QUANTITIES = {
    "probability": Quantity(
        ("text", "token"), ("off",), _SHARE, "The probability that {token} comes next"
    ),
    "rank": Quantity(
        ("text", "token"), ("off",), (1, math.inf), "The place of {token} among the next tokens"
    ),
    "lead": Quantity(
        ("text", "token", "versus"), ("off",), _ANY, "The logit of {token} less that of {versus}"
    ),
    "loss": Quantity(("text",), ("off",), _POSITIVE, "The mean loss on the text, in nats"),
    "tokens": Quantity(("text",), (), (1, math.inf), "The number of tokens in the text"),
    "parameters": Quantity((), (), _POSITIVE, "The number of parameters"),
    "weight": Quantity(
        ("text", "head", "key"), ("query", "off"), _SHARE, "The weight that {head} puts on {key}"
    ),
    "habit": Quantity(
        ("head", "habit"), (), _SHARE, "The share of weight that {head} puts on {habit}"
    ),
    "lens": Quantity(
        ("text", "token", "layer"),
        ("off",),
        _SHARE,
        "The probability of {token} if the model stopped after layer {layer}",
    ),
    "contribution": Quantity(
        ("text", "token", "part"), ("versus",), _ANY, "What {part} adds to the logit of {token}"
    ),
    "patched": Quantity(
        ("text", "against", "head", "token"),
        ("versus",),
        _ANY,
        "The change in the {measure} of {token} when {head} is patched into the second text",
    ),
    "skill": Quantity(
        ("skill",), ("off",), _SHARE, "The share of unseen {skill} that it finishes rightly"
    ),
}
_ALWAYS = ("model", "at least", "at most")
KEYS = tuple(
    dict.fromkeys([*_ALWAYS, *(k for q in QUANTITIES.values() for k in q.needs + q.may_have)])
)


@dataclass(frozen=True)
class Claim:
    quantity: str
    model: str
    settings: dict[str, str]  # without their quotation marks
    at_least: float | None
    at_most: float | None

    def holds_for(self, value: float) -> bool:
        low, high = self.at_least, self.at_most
        return (low is None or value >= low) and (high is None or value <= high)

    @property
    def bound(self) -> str:
        low, high = (
            "" if each is None else format_value(each) for each in (self.at_least, self.at_most)
        )
        if low and high:
            return f"exactly {low}" if low == high else f"between {low} and {high}"
        return f"at least {low}" if low else f"at most {high}"

    @property
    def statement(self) -> str:
        return f"{self.wording}: {self.bound}."

    @property
    def setting(self) -> list[str]:
        """The model and the texts, a plain line each."""
        names = {"text": "Text", "against": "Second text"}
        texts = (f"{name}: {self.settings[k]}" for k, name in names.items() if k in self.settings)
        return [f"Model: {self.model}", *texts]

    @property
    def wording(self) -> str:
        """What is measured, in plain text. It is made from the settings, so it cannot mislead."""
        from alg_desktop.interpret.patterns import PATTERNS

        given = self.settings
        words = {key: _worded(key, value) for key, value in given.items()}
        habit = given.get("habit", "")
        words["habit"] = next((each.target for each in PATTERNS if each.name == habit), habit)
        words["measure"] = "logit" if "versus" in given else "probability"
        if "versus" in given and self.quantity != "lead":
            words["token"] += f" over {words['versus']}"
        sentence = QUANTITIES[self.quantity].wording.format_map(words)
        if self.quantity == "weight":
            sentence += f", from {words.get('query', 'the last token')}"
        if "off" in given:
            heads = "all attention" if given["off"] == "all" else words["off"]
            sentence += f", with {heads} switched off"
        return sentence


def format_value(value: float) -> str:
    shown = f"{value:,.0f}" if value == int(value) or abs(value) >= 1e4 else f"{value:.4g}"
    return shown.replace("-", "−")


def read_claim(measurement: Measurement) -> Claim:
    name = measurement.quantity
    if name not in QUANTITIES:
        raise InputError(
            f"After “measured” comes one of {', '.join(QUANTITIES)}.{near_miss(name, QUANTITIES)}"
        )
    quantity = QUANTITIES[name]
    settings = {key: _unquoted(key, value) for key, value in measurement.settings.items()}
    if lacking := [key for key in ("model", *quantity.needs) if not settings.get(key)]:
        raise InputError(f"A measured {name} needs a line that starts with {lacking[0]}:.")
    if extra := [k for k in settings if k not in (*_ALWAYS, *quantity.needs, *quantity.may_have)]:
        raise InputError(f"A measured {name} has no use for {extra[0]}:.")
    model = settings.pop("model")
    if not _MODEL_NAME.fullmatch(model):
        raise InputError(f"model: is starter or a name on the hub, not {excerpt(model)}.")
    low, high = (_number(key, settings.pop(key, None)) for key in ("at least", "at most"))
    claim = Claim(name, model, settings, low, high)
    is_change_of_share = name == "patched" and "versus" not in settings
    if all(map(claim.holds_for, (-1, 1) if is_change_of_share else quantity.range)):
        raise InputError("Any result would pass. Give an at least: or at most: that could fail.")
    if low is not None and high is not None and low > high:
        raise InputError("at least: is above at most:, so no result could pass.")
    return claim


def _unquoted(key: str, value: str) -> str:
    if len(value) > _LONGEST_SETTING:
        raise InputError(f"{key}: is longer than {_LONGEST_SETTING:,} characters.")
    if len(value) < 2 or not value[0] == value[-1] == '"':
        return value
    try:
        unquoted = str(json.loads(value))
        unquoted.encode()  # Half of a surrogate pair is no text.
    except ValueError:
        raise InputError(f'Inside the quotation marks of {key}:, write \\" and \\\\.') from None
    return unquoted


def _number(key: str, text: str | None) -> float | None:
    if text is None:
        return None
    if not re.fullmatch(r"[-−+]?(?:\d{1,15}(?:\.\d*)?|\.\d+)(?:e-?\d\d?)?", text):
        raise InputError(f"{key}: is a number such as 0.9, not {excerpt(text)}.")
    return float(text.replace("−", "-"))


def _worded(key: str, value: str) -> str:
    if key in ("key", "query") and re.fullmatch(r"#\d+", value):
        return f"token {value[1:]}"
    if key in ("token", "versus", "key", "query"):
        return f"“{value.replace('·', ' ').strip() or value}”"
    if key in ("head", "off", "part"):
        value = re.sub(r"(\d+)\.(\d+)", r"layer \1, head \2", re.sub(r"\s*,\s*", " and ", value))
        value = re.sub(r"feed-forward (\d+)", r"the feed-forward part of layer \1", value)
        return "the embedding" if value == "embedding" else value
    return value
