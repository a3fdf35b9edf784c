"""Times armini from launch to a PNG of each MJCF robot, beside MuJoCo's loading of it.

armini is timed as a whole process. MuJoCo is timed after its import, in a new process each time, since it keeps the
meshes that it has read. Each figure is the median of several rounds, which alternate.
"""

import argparse
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import measure

LOAD = """
import mujoco, sys, time
start = time.perf_counter()
mujoco.MjModel.from_xml_path(sys.argv[1])
print(time.perf_counter() - start)
"""


def main() -> None:
    parser = argparse.ArgumentParser(prog="benches/launch/run", description=__doc__)
    parser.add_argument("binary", help="a release build of armini")
    parser.add_argument("robots", nargs="+", help="MJCF files")
    parser.add_argument("--rounds", type=int, default=7, help="how many timings to take the median of")
    options = parser.parse_args()
    measure.print_heading("robot", "armini's picture, ms", "MuJoCo's load, ms", "ratio")
    with tempfile.TemporaryDirectory() as folder:
        for robot in options.robots:
            ours = [options.binary, "render", robot, "-o", str(Path(folder, "robot.png"))]
            theirs = [sys.executable, "-c", LOAD, robot]
            rounds = [(measure.seconds(ours), float(subprocess.check_output(theirs))) for _ in range(options.rounds)]
            picture, load = (statistics.median(column) * 1e3 for column in zip(*rounds, strict=True))
            measure.print_row(Path(robot).stem, f"{picture:.0f}", f"{load:.0f}", f"{picture / load:.2f}")


if __name__ == "__main__":
    main()
