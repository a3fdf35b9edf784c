"""Times `holding` for every joint of an arm beside Pinocchio's `rnea`, and compares their answers.

armini is timed as a whole process, which loads the robot and writes CSV. Pinocchio is timed as a Python loop that
writes the same CSV, and as one that writes nothing. Each figure is the best of several rounds.
"""

import argparse
import csv
import json
import os
import random
import subprocess
import sys
import tempfile
import xml.etree.ElementTree as ET
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pinocchio

import measure
from arms import random_arm

TOLERANCE = 1e-5


def race(binary: str, urdf: Path, poses: int, rounds: int) -> float:
    """Prints the times for a sweep of the second joint, and returns the ratio with CSV."""
    model = pinocchio.buildModelFromUrdf(str(urdf))
    data, still = model.createData(), np.zeros(model.nv)
    measures = [f"--measure=hold_{name}=holding({name})" for name in model.names[1:]]
    command = [binary, "pose", str(urdf), f"--sweep=j2=-170:170:{poses - 1}", *measures]

    def loop(write: Callable[[np.ndarray, np.ndarray], object]) -> None:
        angles = np.zeros(model.nq)
        for angle in np.radians(np.linspace(-170, 170, poses)):
            angles[1] = angle
            write(angles, pinocchio.rnea(model, data, angles, still, still))

    with open(os.devnull, "w") as nowhere:
        table = csv.writer(nowhere)
        theirs = measure.best(
            rounds, lambda: loop(lambda angles, torques: table.writerow(angles.tolist() + torques.tolist()))
        )
    bare = measure.best(rounds, lambda: loop(lambda *_: None))
    ours = min(measure.seconds(command) for _ in range(rounds))
    times = [f"{seconds * 1000:.0f}" for seconds in (ours, theirs, bare)]
    measure.print_row(model.nv, f"{poses:,}", *times, f"{theirs / ours:.1f}×")
    return theirs / ours


def difference(binary: str, urdf: Path, folder: Path, rng: random.Random) -> float:
    """The greatest difference in `holding` or `effort`, beside the greatest of them, part-way through a random move."""
    model = pinocchio.buildModelFromUrdf(str(urdf))
    mimics = {
        joint.get("name"): mimic for joint in ET.parse(urdf).iter("joint") if (mimic := joint.find("mimic")) is not None
    }
    joints = [(name, joint) for name, joint in zip(model.names[1:], model.joints[1:], strict=True)]
    driven = [(name, joint) for name, joint in joints if name not in mimics]
    # Each joint's movement as a multiple of the driven joints', in radians or metres.
    gearing, offsets = np.zeros((model.nv, len(driven))), np.zeros(model.nv)
    for name, joint in joints:
        leader, scale = name, 1.0
        while (mimic := mimics.get(leader)) is not None:
            offsets[joint.idx_v] += scale * float(mimic.get("offset", 0))
            leader, scale = mimic.attrib["joint"], scale * float(mimic.get("multiplier", 1))
        gearing[joint.idx_v, [own for own, _ in driven].index(leader)] = scale

    def pick(joint: pinocchio.JointModel) -> float:
        limits = (model.lowerPositionLimit[joint.idx_q], model.upperPositionLimit[joint.idx_q])
        return rng.uniform(*(limits if joint.nq == 1 else (-3, 3)))

    ends = np.array([[pick(joint) for _, joint in driven] for _ in range(2)])
    units = [1 if "P" in joint.shortname() else 180 / np.pi for _, joint in driven]
    lines = ["[MODEL]", "Up = Z", "[OBJECT r]", f'Include = "{urdf.resolve()}"', "[MOTION move]", "0 = a", "1 = b"]
    for pose, values in zip("ab", ends * units, strict=True):
        lines += [f"[POSE {pose}]", *(f'"r.{name}" = {at}' for (name, _), at in zip(driven, values, strict=True))]
    lines.append("[MEASURES]")
    for kind in ("holding", "effort"):
        lines += [f'{kind}{nth} = {kind}("r.{name}")' for nth, (name, _) in enumerate(driven)]
    (folder / "move.ini").write_text("\n".join(lines))
    t = rng.uniform(0.1, 0.9)
    printed = subprocess.check_output([binary, "pose", str(folder / "move.ini"), "--json", f"--time={t}"])
    ours = np.array(list(json.loads(printed)["measures"].values()))

    change = gearing @ (ends[1] - ends[0])
    place = gearing @ ends[0] + offsets + change * t * t * (3 - 2 * t)
    angles, data = pinocchio.integrate(model, pinocchio.neutral(model), place), model.createData()
    moves = ((0 * change, 0 * change), (change * 6 * t * (1 - t), change * (6 - 12 * t)))
    theirs = np.concatenate([gearing.T @ pinocchio.rnea(model, data, angles, *move) for move in moves])
    return float(np.abs(ours - theirs).max() / np.abs(theirs).max())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", help="a release build of armini")
    parser.add_argument("robots", nargs="*", type=Path, metavar="URDF", help="more robots whose answers to compare")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--rounds", type=int, default=5, help="how many timings to take the best of; 0 for none")
    parser.add_argument("--at-least", type=float, default=0, help="fail if any ratio is lower")
    options = parser.parse_args()
    rng, ratios = random.Random(options.seed), []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        arms = {joints: folder / f"arm-{joints}.urdf" for joints in (7, 70, 700)}
        for joints, urdf in arms.items():
            urdf.write_text(random_arm(joints, rng))
        if options.rounds:
            print(measure.machine(), end="\n\n")
            measure.print_heading("joints", "poses", "armini, ms", "Pinocchio, ms", "with no CSV, ms", "ratio")
            ratios = [race(options.binary, urdf, 700_000 // joints, options.rounds) for joints, urdf in arms.items()]
            print()
        measure.print_heading("robot", "greatest difference")
        worst = 0.0
        for urdf in [arms[7], *options.robots]:
            own = max(difference(options.binary, urdf, folder, rng) for _ in range(5))
            measure.print_row(urdf.stem, f"{own:.0e}")
            worst = max(worst, own)
    return int(worst > TOLERANCE or any(ratio < options.at_least for ratio in ratios))


if __name__ == "__main__":
    sys.exit(main())
