"""A scene as a NumPy script that stands alone and prints the same numbers."""

from collections.abc import Iterator

import numpy as np

from alg_desktop.attention.scene import Scene
from alg_desktop.nn.ops import Array, Mask


def numpy_script(scene: Scene) -> str:
    """With the backward pass too, when the scene has an upstream gradient."""
    parts = [_inputs(scene), _helpers(scene), _forward(scene)]
    if scene.upstream is not None:
        parts.append(_backward(scene))
    parts.append(_printing(scene))
    blocks = ("\n".join(part).strip("\n") for part in parts)
    return "\n\n".join(["import numpy as np", *filter(None, blocks)]) + "\n"


def _literal(name: str, matrix: Array | Mask) -> str:
    single = matrix.dtype == np.float32
    rows = "".join(f"    [{', '.join(map(str, row))}],\n" for row in matrix)
    return f"{name} = np.array([\n{rows}]{', dtype=np.float32' if single else ''})"


def _inputs(scene: Scene) -> Iterator[str]:
    if scene.tokens:
        yield f"tokens = {list(scene.tokens)!r}"
    for name, matrix in scene.inputs.items():
        yield _literal(name.upper(), matrix)
    if scene.mask is not None:
        yield _literal("mask", scene.mask) + "  # True means may attend"
    if scene.upstream is not None:
        yield _literal("grad_output", scene.upstream)


def _helpers(scene: Scene) -> Iterator[str]:
    if scene.heads > 1:
        yield "def split(M):  # (T, H * d_h) -> (H, T, d_h)"
        yield f"    return M.reshape(len(M), {scene.heads}, -1).swapaxes(0, 1)\n"
        yield "def join(M):  # (H, T, d_h) -> (T, H * d_h)"
        yield "    return M.swapaxes(0, 1).reshape(M.shape[1], -1)\n"
    if scene.positions == "rotary":
        yield "def rotate(M, direction=1):  # feature i pairs with feature i + d_k / 2"
        yield "    T, d_k = M.shape[-2:]"
        yield "    angles = np.outer(np.arange(T), 10000.0 ** (-np.arange(0, d_k, 2) / d_k))"
        yield "    cos, sin = np.cos(angles), direction * np.sin(angles)"
        yield "    a, b = np.split(M, 2, axis=-1)"
        yield "    return np.concatenate([a * cos - b * sin, b * cos + a * sin], axis=-1)"


def _forward(scene: Scene) -> Iterator[str]:
    if scene.positions == "sinusoidal":
        yield "T, d = X.shape"
        yield "angles = np.outer(np.arange(T), 10000.0 ** (-(np.arange(d) // 2 * 2) / d))"
        yield "X = X + np.where(np.arange(d) % 2, np.cos(angles), np.sin(angles))"
    if scene.projected:
        yield "Q, K, V = X @ W_Q, X @ W_K, X @ W_V"
    if scene.heads > 1:
        yield "Q, K, V = split(Q), split(K), split(V)"
    if scene.positions == "rotary":
        yield "Q, K = rotate(Q), rotate(K)"
    yield f"scale = {'1 / np.sqrt(Q.shape[-1])' if scene.scale is None else float(scene.scale)}"
    yield f"scores = Q @ {_turned(scene, 'K')}"
    yield "scaled = scores * scale"
    masks = ["np.tri(*scores.shape[-2:], dtype=bool)"] if scene.causal else []
    masks += [] if scene.mask is None else ["mask"]
    if masks:
        yield f"scaled = np.where({' & '.join(masks)}, scaled, -np.inf)"
    yield "top = scaled.max(axis=-1, keepdims=True)  # taken off, so that exp cannot overflow"
    if scene.mask is None:
        yield "powers = np.exp(scaled - top)"
        yield "weights = powers / powers.sum(axis=-1, keepdims=True)"
    else:
        yield "powers = np.exp(scaled - np.where(top == -np.inf, 0, top))"
        yield "# A row sums to at least exp(0) = 1, unless it is all masked and should stay 0."
        yield "weights = powers / np.maximum(powers.sum(axis=-1, keepdims=True), 1)"
    blend = "join(weights @ V)" if scene.heads > 1 else "weights @ V"
    if scene.w_o is not None:
        yield f"joined = {blend}"
        blend = "joined @ W_O"
    yield f"output = {blend}{' + X' if scene.residual else ''}"


def _backward(scene: Scene) -> Iterator[str]:
    arriving = "grad_output"
    if scene.w_o is not None:
        yield "grad_W_O = joined.T @ grad_output"
        arriving = "grad_output @ W_O.T"
    yield f"grad_blend = {f'split({arriving})' if scene.heads > 1 else arriving}"
    yield f"grad_V = {_turned(scene, 'weights')} @ grad_blend"
    yield f"grad_weights = grad_blend @ {_turned(scene, 'V')}"
    yield "mean = (weights * grad_weights).sum(axis=-1, keepdims=True)"
    yield "grad_scores = weights * (grad_weights - mean) * scale"
    yield f"grad_Q, grad_K = grad_scores @ K, {_turned(scene, 'grad_scores')} @ Q"
    if scene.positions == "rotary":
        yield "grad_Q, grad_K = rotate(grad_Q, -1), rotate(grad_K, -1)"
    if scene.heads > 1:
        yield "grad_Q, grad_K, grad_V = join(grad_Q), join(grad_K), join(grad_V)"
    if scene.projected:
        yield "grad_W_Q, grad_W_K, grad_W_V = X.T @ grad_Q, X.T @ grad_K, X.T @ grad_V"
        residual = " + grad_output" if scene.residual else ""
        yield f"grad_X = grad_Q @ W_Q.T + grad_K @ W_K.T + grad_V @ W_V.T{residual}"


def _printing(scene: Scene) -> Iterator[str]:
    gradients = [f"grad_{name.upper()}" for name in scene.inputs if scene.upstream is not None]
    yield "np.set_printoptions(precision=4, suppress=True)"
    for name in ("weights", "output", *gradients):
        yield f'print("{name}", {name}, sep="\\n")'


def _turned(scene: Scene, name: str) -> str:
    return f"{name}.swapaxes(1, 2)" if scene.heads > 1 else f"{name}.T"
