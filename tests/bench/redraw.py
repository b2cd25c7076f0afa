"""From an edit to painted pixels, in the Self-attention view and in its baselines.

Run as `python -m tests.bench.redraw [--json] [--lines]`. The contenders take turns within one run,
each in a 1280 x 800 window of its own, and each timing ends when the X server has taken the pixels.
"""

import argparse
import gc
import json
import os
import statistics
import sys
import tempfile
import time
from pathlib import Path

import alg_desktop  # noqa: F401  (limits BLAS threads before NumPy is imported)
from tests.bench.xvfb import xvfb

SIZES = ((4, 3), (16, 8), (128, 64), (512, 64))  # tokens, d
ROUNDS = 7
EDITS_A_TURN = {"ours": 30, "floor": 30, "matplotlib": 2, "matplotlib_blit": 4}
# A shared host changes speed many times a second, so the two quick ones take many more turns.
ROUND = ("ours", "floor") * 6 + ("matplotlib", "matplotlib_blit")
MEMORY_EDITS = 10_000


def time_edits(contender, count):
    from tests.bench.redraw_contenders import flush

    times = []
    for _ in range(count + 1):
        contender.prepare()
        flush()
        start = time.perf_counter()
        contender.edit()
        flush()
        times.append(1000 * (time.perf_counter() - start))
    return times[1:]  # The first follows another contender's turn, with cold caches.


def measure(ours, tokens, d, all_stages):
    from tests.bench.redraw_contenders import Floor, Notebook, scene_of

    scene = scene_of(tokens, d)
    ours.open(scene, all_stages)
    others = {
        "floor": Floor(scene),
        "matplotlib": Notebook(scene, ours.numbered_stages(), blit=False),
        "matplotlib_blit": Notebook(scene, ours.numbered_stages(), blit=True),
    }
    times = {name: [] for name in EDITS_A_TURN}
    contenders = {"ours": ours, **others}
    for name, contender in contenders.items():
        if not contender.edit_reaches_the_screen():
            raise SystemExit(f"An edit in {name} left the screen as it was, at {tokens} tokens.")
    for _ in range(ROUNDS):
        for name in ROUND:
            times[name] += time_edits(contenders[name], EDITS_A_TURN[name])
    for contender in others.values():
        contender.window.close()
    medians = {f"{name}_ms": round(statistics.median(each), 3) for name, each in times.items()}
    return {"tokens": tokens, **medians}


def resident_mb():
    gc.collect()
    pages = int(Path("/proc/self/statm").read_text().split()[1])
    return round(pages * os.sysconf("SC_PAGE_SIZE") / 2**20, 1)


def measure_memory(ours):
    """Resident memory once the undo history and the caches are full, and after many edits more."""
    from tests.bench.redraw_contenders import scene_of

    ours.open(scene_of(*SIZES[0]))
    time_edits(ours, 1000)
    before = resident_mb()
    time_edits(ours, MEMORY_EDITS)
    return {"edits": MEMORY_EDITS, "before_mb": before, "after_mb": resident_mb()}


def print_table(result):
    for key, title in (("rows", "One stage large"), ("all_stages", "All stages at once")):
        print(title)
        print_rows(result[key])
    print(
        "Medians, in ms. Targets: at most 2.5 x floor, 8 times the redraw's speed, ahead of blit."
    )
    memory = result["memory"]
    print(f"Over {memory['edits']:,} edits: {memory['before_mb']} MB to {memory['after_mb']} MB.")


def print_rows(rows):
    print("tokens   ours  floor  matplotlib  blitted | x floor  redraw/ours  blit/ours  targets")
    for row in rows:
        tokens, ours, floor, redraw, blit = row.values()
        met = ours <= 2.5 * floor and redraw >= 8 * ours and blit > ours
        print(
            f"{tokens:6} {ours:6.2f} {floor:6.2f} {redraw:11.1f} {blit:8.1f} | {ours / floor:7.2f}"
            f" {redraw / ours:12.1f} {blit / ours:10.1f}  {'met' if met else 'MISSED'}"
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--json", action="store_true")
    parser.add_argument("--lines", action="store_true", help="also show the bars and token lines")
    options = parser.parse_args()
    with xvfb("2560x1600x24") as display, tempfile.TemporaryDirectory() as home:
        os.environ.update(display, ALG_DESKTOP_HOME=home)
        from PySide6.QtWidgets import QApplication

        from tests.bench.redraw_contenders import Ours

        app = QApplication(sys.argv[:1])
        ours = Ours(Path(home), options.lines)
        memory = measure_memory(ours)  # First, or a leak could hide in what matplotlib had freed.
        result = {
            "rows": [measure(ours, *size, all_stages=False) for size in SIZES],
            "all_stages": [measure(ours, *size, all_stages=True) for size in SIZES],
            "memory": memory,
        }
        ours.window.close()
        app.shutdown()  # before the X server goes
    if options.json:
        print(json.dumps(result))
    else:
        print_table(result)


if __name__ == "__main__":
    main()
