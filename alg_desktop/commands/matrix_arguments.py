"""Matrices on the command line: the text itself, or the path of a file that holds it."""

import argparse
import os
import re
from collections.abc import Mapping
from pathlib import Path

from alg_desktop import files
from alg_desktop.errors import faults_prefixed
from alg_desktop.numbers.tensor_files import TensorFile, is_tensor_file
from alg_desktop.numbers.tensors import Tensor, is_nested, printed_tensor
from alg_desktop.scenes.matrix_texts import read_together
from alg_desktop.scenes.tensor_names import tensor_for


def allow_negative_matrices(parser: argparse.ArgumentParser) -> None:
    """Let `--q -1,2` through: argparse takes all but a lone negative number for an option."""
    parser._negative_number_matcher = re.compile(r"-(?:[\d.(\\√]|(?:sqrt|exp|pi|inf)\b)")


def matrix_text(option: str, value: str) -> tuple[str, str]:
    """What to call the argument in a message, and the matrix's text."""
    path = Path(value)
    # Unlike Path's own method, this does not raise for a matrix too long to be a file's name.
    is_file = bool(value.strip()) and os.path.exists(path)  # noqa: PTH110
    if is_file or re.fullmatch(r"[^\n\[]*\.[A-Za-z]{2,4}", value):
        return f"{option} {path.name}", files.read_text(path)
    return option, value


def saved_tensor(role: str, value: str) -> Tensor | None:
    """The tensor that FILE or FILE:NAME stands for. None for text, or a file of text."""
    file, _, name = value.rpartition(":")
    if is_tensor_file(Path(file)):
        return TensorFile(Path(file)).read(name)
    return tensor_for(role, TensorFile(Path(value))) if is_tensor_file(Path(value)) else None


def read_q_k_v(arguments: Mapping[str, str]) -> dict[str, Tensor]:
    tensors, matrices = {}, {}
    for name, value in arguments.items():
        if tensor := saved_tensor(name, value):
            tensors[name] = tensor
            continue
        label, text = matrix_text(f"--{name}", value)
        if not is_nested(text):
            matrices[name] = label, text
            continue
        with faults_prefixed(f"{label}:"):
            tensors[name] = printed_tensor(name, text)
    known = {name: each.values.shape for name, each in tensors.items() if each.values.ndim == 2}
    for name, matrix in read_together(matrices, known).items():
        tensors[name] = printed_tensor(name, matrices[name][1], matrix)
    return tensors
