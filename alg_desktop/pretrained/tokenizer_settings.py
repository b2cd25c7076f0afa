"""What the files beside a vocabulary say about it, read as transformers reads them."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from alg_desktop.errors import InputError
from alg_desktop.pretrained import model_files
from alg_desktop.pretrained.checked_keys import FLAG, Kind, checked, one_of, optional
from alg_desktop.pretrained.model_files import TOKENIZER_SETTINGS, read_json

TO_GO_BY_THE_FILE = (
    f"To go by {model_files.TOKENIZER} alone, set tokenizer_class to "
    f'"{model_files.GENERIC_TOKENIZER}" in {TOKENIZER_SETTINGS}.'
)
_END = "<|endoftext|>"
_USUAL_CLASS = {"gpt2": "GPT2Tokenizer", "bert": "BertTokenizer"}
_USUAL_MARKERS = {
    "GPT2Tokenizer": {"bos_token": _END, "eos_token": _END, "unk_token": _END},
    "Qwen2Tokenizer": {"eos_token": _END, "unk_token": _END, "pad_token": _END},
    "BertTokenizer": {f"{n}_token": f"[{n.upper()}]" for n in ("unk", "sep", "pad", "cls", "mask")},
}
# Classes that are BERT's under another name, and those that leave everything to tokenizer.json.
_SAME_AS = {
    f"{name}Tokenizer": "BertTokenizer"
    for name in ("DistilBert", "Electra", "LayoutLM", "MobileBert", "SqueezeBert")
} | {"PreTrainedTokenizer": "", "TokenizersBackend": ""}
_TOKEN_FLAGS = ("content", "single_word", "lstrip", "rstrip", "normalized", "special")
_TOKENS_BY_NUMBER = Kind(
    "an object that gives a token's object for each number",
    lambda given: (
        isinstance(given, dict)
        and all(key.strip().isdecimal() and isinstance(each, dict) for key, each in given.items())
    ),
    lambda given: {int(key): each for key, each in given.items()},
)


@dataclass(frozen=True)
class Settings:
    kind: str  # transformers' class for it, or "" where tokenizer.json says everything
    flags: dict[str, Any]
    markers: dict[str, dict[str, Any]]  # special tokens by role, such as bos_token
    added: dict[int, dict[str, Any]] = field(default_factory=dict)

    def marker(self, role: str) -> str:
        return str(self.markers[role]["content"])


def usual_settings(kind: str, given: dict[str, Any] | None = None) -> Settings:
    """The defaults of this class of tokenizer, with the keys of tokenizer_config.json over them."""
    given = _USUAL_MARKERS.get(kind, {}) | (given or {})
    flags = checked(
        given,
        TOKENIZER_SETTINGS,
        do_lower_case=optional(FLAG, True),
        strip_accents=optional(FLAG, None),
        tokenize_chinese_chars=optional(FLAG, True),
        add_prefix_space=optional(FLAG, None),
        add_bos_token=optional(FLAG, None),
        add_eos_token=optional(FLAG, None),
        legacy=optional(FLAG, None),
        split_special_tokens=optional(one_of(False), False),
        added_tokens_decoder=optional(_TOKENS_BY_NUMBER, {}),
    )
    named = {key: each for key, each in given.items() if key.endswith("_token")}
    extra = given.get("extra_special_tokens") or given.get("additional_special_tokens") or []
    named |= extra if isinstance(extra, dict) else {str(i): each for i, each in enumerate(extra)}
    markers = {
        role: _token(each) | {"special": True}
        for role, each in named.items()
        if each and isinstance(each, str | dict)
    }
    added = {index: _token(each) for index, each in flags.pop("added_tokens_decoder").items()}
    return Settings(kind, flags, markers, added)


def read_settings(folder: Path) -> Settings:
    def read(name: str) -> dict[str, Any]:
        return read_json(folder / name) if (folder / name).exists() else {}

    given, added = read(TOKENIZER_SETTINGS), {}
    kind = _kind(folder, given)
    if "added_tokens_decoder" not in given:  # Newer files have everything in one.
        given |= read(model_files.SPECIAL_TOKENS)
        added = read(model_files.ADDED_TOKENS)
    settings = usual_settings(kind, given)
    special = set(map(settings.marker, settings.markers))
    for content, index in added.items():
        settings.added[index] = {"content": content, "special": content in special}
    return settings


def _kind(folder: Path, given: dict[str, Any]) -> str:
    config = read_json(folder / model_files.CONFIG)
    model_type = str(config.get("model_type"))
    declared = given.get("tokenizer_class") or config.get("tokenizer_class")
    kind = str(declared or _USUAL_CLASS.get(model_type, "")).removesuffix("Fast")
    if kind == "BertJapaneseTokenizer" or given.get("auto_map"):
        raise InputError(
            f"This model's tokenizer, {kind}, needs code of its own, which the app does not run."
        )
    if model_type == "mistral" and (folder / model_files.TOKENIZER).exists():
        return ""
    kind = "Qwen2Tokenizer" if model_type == "qwen2" else _SAME_AS.get(kind, kind)
    if kind not in ("", "LlamaTokenizer", *_USUAL_MARKERS):
        raise InputError(
            f"This model's tokenizer, {kind}, has rules of its own, which the app does not follow. "
            + TO_GO_BY_THE_FILE
        )
    return kind


def _token(given: str | dict[str, Any]) -> dict[str, Any]:
    """The arguments of a `tokenizers.AddedToken`."""
    if isinstance(given, str):
        return {"content": given}
    return {key: given[key] for key in _TOKEN_FLAGS if key in given}
