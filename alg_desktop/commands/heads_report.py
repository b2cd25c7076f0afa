"""What `heads` prints of one head."""

import json

from alg_desktop.pretrained.model import ForwardPass, Model
from alg_desktop.transformer.generation import likeliest

_WIDEST_TABLE = 16  # tokens; beyond this a row would wrap, so each query lists its top keys


def _next_tokens(result: ForwardPass) -> list[tuple[int, float]]:
    if (probabilities := result.next_probabilities) is None:
        return []
    return [(token, float(probabilities[token])) for token in likeliest(probabilities)]


def print_json(result: ForwardPass, layer: int, head: int) -> None:
    weights = result.weights(layer, head).tolist()
    report = {"tokens": result.tokens, "token_ids": result.ids, "weights": weights}
    if top := _next_tokens(result):
        report["next_top5"] = top
    print(json.dumps(report))


def print_text(model: Model, result: ForwardPass, layer: int, head: int) -> None:
    labels, weights = result.labels, result.weights(layer, head)
    margin = max(map(len, labels))
    if len(labels) <= _WIDEST_TABLE:
        print(f"Layer {layer}, head {head}: a row for each query, a column for each key")
        widths = [max(len(label), 5) for label in labels]
        print(" " * margin, *map(str.rjust, labels, widths))
        for label, row in zip(labels, weights, strict=True):
            print(label.ljust(margin), *map(str.rjust, (f"{each:.3f}" for each in row), widths))
    else:
        print(f"Layer {layer}, head {head}: each query's three heaviest keys (--json has them all)")
        for query, row in enumerate(weights):
            keys = [key for key in (-row).argsort(kind="stable")[:3] if row[key] > 0]
            heaviest = "  ".join(f"{row[key]:.3f} on {key + 1} {labels[key]}" for key in keys)
            print(f"{query + 1:3} {labels[query]:{margin}}  {heaviest}")
    if top := _next_tokens(result):
        print("\nNext token")
        for token, probability in top:
            print(f"{probability:.3f}  {model.label(token)}")
