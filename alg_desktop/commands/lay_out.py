"""Internal: replaces a file's layout request with its answer, for `course.graph.placement`."""

import argparse
import json
from pathlib import Path

from alg_desktop.course.graph.placement import compute


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("exchange", type=Path)


def run(options: argparse.Namespace) -> int:
    options.exchange.write_text(json.dumps(compute(json.loads(options.exchange.read_text()))))
    return 0
