"""Times `pose --play` for the positions of all links of an arm beside Pinocchio with numpy, and compares their answers.

Both read one CSV file of random poses and write another, at full precision. armini is timed as a whole process, which
also loads the robot. Each figure is the best of several rounds. Efforts over a sampled log are compared with `rnea`.
"""

import argparse
import random
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pinocchio

import measure
from arms import random_arm

JOINTS = 7
HEADER = ",".join(f"j{nth}" for nth in range(1, JOINTS + 1))
POSITION_TOLERANCE = 1e-12
# Differences over rows a millisecond apart are not exact.
EFFORT_TOLERANCE = 1e-4


def write_poses(path: Path, rows: int, seed: int) -> None:
    angles = np.random.default_rng(seed).uniform(-3, 3, (rows, JOINTS))
    np.savetxt(path, angles, fmt="%.6f", delimiter=",", header=HEADER, comments="")


def positions_command(binary: str, urdf: Path, poses: Path) -> list[str]:
    columns = ",".join(f"l{nth}.{axis}" for nth in range(1, JOINTS + 1) for axis in "xyz")
    return [binary, "pose", str(urdf), f"--play={poses}", "--radians", f"--columns={columns}"]


def pinocchio_positions(model: pinocchio.Model, poses: Path, output: Path) -> None:
    rows, data = np.loadtxt(poses, delimiter=",", skiprows=1), model.createData()
    places, links = np.empty((len(rows), JOINTS, 3)), list(data.oMi)[1:]
    for angles, place in zip(rows, places, strict=True):
        pinocchio.forwardKinematics(model, data, angles)
        place[:] = [link.translation for link in links]
    np.savetxt(output, places.reshape(len(rows), -1), fmt="%.17g", delimiter=",")


def run_into(command: list[str], output: Path) -> None:
    with output.open("wb") as file:
        subprocess.run(command, stdout=file, check=True)


def effort_difference(binary: str, urdf: Path, model: pinocchio.Model, folder: Path) -> float:
    """The greatest difference in `effort` over a second of sines, beside the greatest effort."""
    times, rates = np.linspace(0, 1, 1001)[:, None], np.linspace(2, 5, JOINTS)
    phases = times * rates + np.arange(JOINTS)
    angles, speeds, accelerations = np.sin(phases), rates * np.cos(phases), -(rates**2) * np.sin(phases)
    np.savetxt(folder / "log.csv", np.hstack([times, angles]), delimiter=",", header=f"time,{HEADER}")
    names = [f"torque{nth}" for nth in range(1, JOINTS + 1)]
    measures = [f"--measure={name}=effort(j{nth})" for nth, name in enumerate(names, 1)]
    play = [f"--play={folder / 'log.csv'}", "--radians", f"--columns={','.join(names)}"]
    run_into([binary, "pose", str(urdf), *play, *measures], folder / "efforts.csv")
    ours, data = np.loadtxt(folder / "efforts.csv", delimiter=",", skiprows=1), model.createData()
    moves = zip(angles, speeds, accelerations, strict=True)
    theirs = np.array([pinocchio.rnea(model, data, *move).copy() for move in moves])
    # The first and last rows have neighbours on one side only.
    return float(np.abs(ours - theirs)[1:-1].max() / np.abs(theirs).max())


def print_memory(binary: str, urdf: Path, poses: Path, rows: int, most_rows: int) -> None:
    header, body = poses.read_bytes().split(b"\n", 1)
    measure.print_heading("rows", "armini's memory, MB")
    for copies in sorted({1, max(most_rows // rows, 1)}):
        with (long := poses.with_name("long.csv")).open("wb") as file:
            file.writelines([header + b"\n", *[body] * copies])
        quiet = ["sh", "-c", 'exec "$@" >/dev/null', "sh", *positions_command(binary, urdf, long)]
        measure.print_row(f"{rows * copies:,}", f"{measure.megabytes(quiet):.0f}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", help="a release build of armini")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--rows", type=int, default=100_000)
    parser.add_argument("--most-rows", type=int, default=10_000_000, help="the longest batch whose memory is measured")
    parser.add_argument("--rounds", type=int, default=5, help="how many timings to take the best of")
    parser.add_argument("--at-least", type=float, default=0, help="fail if the ratio is lower")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        urdf, poses, our_file, their_file = (folder / file for file in ("arm.urdf", "poses.csv", "a.csv", "b.csv"))
        urdf.write_text(random_arm(JOINTS, random.Random(options.seed)))
        write_poses(poses, options.rows, options.seed)
        model, command = pinocchio.buildModelFromUrdf(str(urdf)), positions_command(options.binary, urdf, poses)
        ours = measure.best(options.rounds, lambda: run_into(command, our_file))
        theirs = measure.best(options.rounds, lambda: pinocchio_positions(model, poses, their_file))
        apart = np.abs(np.loadtxt(our_file, delimiter=",", skiprows=1) - np.loadtxt(their_file, delimiter=",")).max()
        efforts = effort_difference(options.binary, urdf, model, folder)

        print(measure.machine(), end="\n\n")
        measure.print_heading("rows", "armini, ms", "Pinocchio, ms", "ratio", "positions differ by", "efforts by")
        times = [f"{seconds * 1000:.0f}" for seconds in (ours, theirs)]
        measure.print_row(f"{options.rows:,}", *times, f"{theirs / ours:.1f}×", f"{apart:.0e}", f"{efforts:.0e}")
        print()
        print_memory(options.binary, urdf, poses, options.rows, options.most_rows)
    return int(apart > POSITION_TOLERANCE or efforts > EFFORT_TOLERANCE or theirs / ours < options.at_least)


if __name__ == "__main__":
    sys.exit(main())
