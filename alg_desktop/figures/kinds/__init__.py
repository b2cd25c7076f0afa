"""The registry: every kind that these modules declare, by name."""

from importlib import import_module

from alg_desktop.figures.kind import Kind

_MODULES = (
    *("notation", "foundations", "vectors", "products", "softmaxes", "one_query", "all_queries"),
    *("whole_texts", "positions_and_heads", "block", "models", "gradients", "descent"),
    *("backward_pass", "batches", "optimisers", "first_weights", "runs"),
    *("arrays", "language", "real_model"),
    *("readings", "investigating", "gates_and_experts", "streaming", "chat"),
)

KINDS: dict[str, Kind] = {
    each.name: each
    for module in _MODULES
    for each in vars(import_module(f"{__name__}.{module}")).values()
    if isinstance(each, Kind)
}
