"""`explain`: why a model predicts a token."""

import argparse
import sys

from alg_desktop.commands import add_json_flag
from alg_desktop.commands.explain_report import print_json, print_text
from alg_desktop.commands.model_argument import add_model_argument, resolve_model
from alg_desktop.interpret.sweeps import require_pair
from alg_desktop.interpret.target import Target, exact_token, token_named
from alg_desktop.interpret.trace import ModelTrace, trace
from alg_desktop.pretrained.model import Model
from alg_desktop.transformer.generation import likeliest, require_prediction


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_model_argument(parser)
    parser.add_argument("text", metavar="TEXT")
    parser.add_argument(
        "--target",
        metavar="TOKEN",
        help='one token, with its space, such as " Mary" (default: the likeliest)',
    )
    parser.add_argument("--versus", metavar="TOKEN", help="explain the target's lead over this one")
    parser.add_argument(
        "--against",
        metavar="TEXT",
        help="a second text of as many tokens, into whose run each head is patched",
    )
    parser.add_argument("--switch-off", action="store_true", help="try each head switched off")
    add_json_flag(parser)


def run(options: argparse.Namespace) -> int:
    model = Model(resolve_model(options.model))
    require_prediction(model.config)
    ids = model.encode(options.text)
    model.require_runnable(ids)
    token, versus = (
        None if each is None else token_named(model, each)
        for each in (options.target, options.versus)
    )
    against = None if options.against is None else model.encode(options.against)
    if against:
        require_pair(model, ids, against)

    traced = trace(model, ids)
    if token is None:
        token = next(each for each in likeliest(traced.logits, 2) if each != versus)
    target = Target(token, versus)
    for typed, named in ((options.target, token), (options.versus, versus)):
        if typed is not None and named is not None:
            _mention_missing_space(traced, named)
    report = print_json if options.json else print_text
    report(traced, target, options.switch_off, trace(model, against) if against else None)
    return 0


def _mention_missing_space(traced: ModelTrace, token: int) -> None:
    piece = traced.model.tokenizer.piece
    spaced = exact_token(traced.model, f" {piece(token)}")
    if spaced is not None and traced.logits[spaced] > traced.logits[token]:
        print(
            f"{piece(token)!r} has no space before it. {piece(spaced)!r} is another token, "
            "and a likelier one here.",
            file=sys.stderr,
        )
