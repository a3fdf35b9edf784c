"""Times the loading of robots beside yourdfpy.

armini is timed as a whole process. yourdfpy is timed inside a process that has already imported it, and reads
only the visual meshes, as armini does. Each figure is the best of several rounds.
"""

import argparse
import logging
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import yourdfpy

import measure

RELOADS = 50


def best(rounds: int, work: Callable[[], object]) -> float:
    """In milliseconds."""

    def once() -> float:
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    return min(once() for _ in range(rounds)) * 1000


def find_mesh(urdf: Path, address: str) -> str:
    """yourdfpy skips a mesh that it cannot find, which would flatter it."""
    path = address.split("/", 3)[3] if address.startswith("package://") else address.removeprefix("file://")
    for folder in urdf.resolve().parents:
        if (folder / path).is_file():
            return str(folder / path)
    sys.exit(f"error: cannot find {address}")


def compare(binary: str, urdf: Path, rounds: int) -> float:
    def armini(*arguments: str) -> float:
        return best(rounds, lambda: subprocess.run([binary, *arguments], capture_output=True, check=True))

    theirs = best(rounds, lambda: yourdfpy.URDF.load(str(urdf), filename_handler=lambda fname: find_mesh(urdf, fname)))
    ours = armini("check", str(urdf))
    # One command keeps its meshes from one model to the next, as the window does.
    again = (armini("check", *[str(urdf)] * (RELOADS + 1)) - ours) / RELOADS
    picture = armini("render", str(urdf), "-o", "-", "--size", "1280x800")
    measure.print_row(
        urdf.stem, f"{ours:.1f}", f"{theirs:.0f}", f"{theirs / ours:.1f}×", f"{again:.1f}", f"{picture:.0f}"
    )
    return theirs / ours


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", help="a release build of armini")
    parser.add_argument("robots", nargs="+", type=Path, metavar="URDF")
    parser.add_argument("--rounds", type=int, default=7, help="how many timings to take the best of")
    parser.add_argument("--at-least", type=float, default=0, help="fail if any ratio is lower")
    options = parser.parse_args()
    logging.disable(logging.WARNING)
    print(measure.machine(), end="\n\n")
    measure.print_heading("robot", "armini, ms", "yourdfpy, ms", "ratio", "reload, ms", "launch to picture, ms")
    ratios = [compare(options.binary, urdf, options.rounds) for urdf in options.robots]
    return int(min(ratios) < options.at_least)


if __name__ == "__main__":
    sys.exit(main())
