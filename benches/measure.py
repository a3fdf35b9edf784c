"""Runs the armini binary as a user would, and measures it from outside."""

import os
import platform
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

FULL_HD = (1920, 1080)


def seconds(command: list[str]) -> float:
    start = time.perf_counter()
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def best(rounds: int, work: Callable[[], object]) -> float:
    def once() -> float:
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    return min(once() for _ in range(rounds))


def megabytes(command: list[str]) -> float:
    """The most memory that a command holds. A child is charged for its parent's, so it gets a small parent."""
    parent = "import os, sys; print(os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ), 0)[2].ru_maxrss)"
    return int(subprocess.check_output([sys.executable, "-S", "-c", parent, *command])) * 1024 / 1e6


def raw_frames(binary: str, model: str, size: tuple[int, int]) -> list[str]:
    return [binary, "render", model, "-o", "-", "--size", f"{size[0]}x{size[1]}"]


def seconds_per_frame(command: list[str]) -> float:
    """The time of many frames less that of one, so that loading is not counted."""

    def wall(frames: int) -> float:
        return seconds([*command, "--frames", str(frames)])

    one, frames = wall(1), 32
    while (extra := wall(frames + 1) - one) < max(one, 0.5):
        frames *= 4
    return extra / frames


def machine() -> str:
    facts = dict(
        (key.strip(), value.strip())
        for key, _, value in (line.partition(":") for line in Path("/proc/cpuinfo").read_text().splitlines())
    )
    flags = facts.get("flags", "").split()
    vectors = "AVX-512" if "avx512_vbmi2" in flags else "AVX2" if "avx2" in flags else platform.machine()
    if cap := os.environ.get("ARMINI_SIMD"):
        vectors += f" with armini capped at {cap}"
    return f"{facts.get('model name', 'a processor')}, {len(os.sched_getaffinity(0))} cores, {vectors}"


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_heading(*names: str) -> None:
    print_row(*names)
    print_row("---", *["---:"] * (len(names) - 1))
