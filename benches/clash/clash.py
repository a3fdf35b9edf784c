"""Times the gaps between a robot's links beside python-fcl, and compares their answers. Then times `clash` alone.

Both read the robot's collision meshes, and find the gap of every pair of links that no joint joins, in the same random
poses. armini is timed as a whole process. python-fcl is timed from after its imports, with one tree for each link.
"""

import argparse
import csv
import itertools
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import fcl
import numpy as np
import trimesh
import yourdfpy

import measure

# Of the robot's size.
TOLERANCE = 1e-5

T = TypeVar("T")
Pose = dict[str, float]
Pair = tuple[str, str]


def timed(rounds: int, work: Callable[[], T]) -> tuple[float, float, T]:
    """The best round's seconds on the clock and on the processors, children included, and its result."""

    def once() -> tuple[float, float, T]:
        start, used = time.perf_counter(), sum(os.times()[:4])
        result = work()
        return time.perf_counter() - start, sum(os.times()[:4]) - used, result

    return min((once() for _ in range(rounds)), key=lambda run: run[0])


def skeleton(urdf: Path) -> yourdfpy.URDF:
    return yourdfpy.URDF.load(str(urdf), load_meshes=False)


def link_mesh(urdf: Path, link: yourdfpy.Link, files: dict[str, trimesh.Trimesh]) -> trimesh.Trimesh:
    parts = []
    for collision in link.collisions:
        mesh = collision.geometry.mesh
        if mesh is None:
            sys.exit(f"error: {link.name} has a collision shape that is not a mesh")
        if mesh.filename not in files:
            path = yourdfpy.filename_handler_magic(mesh.filename, str(urdf.parent))
            files[mesh.filename] = trimesh.load(path, force="mesh", process=False)
        part = files[mesh.filename].copy().apply_scale(1 if mesh.scale is None else mesh.scale)
        parts.append(part if collision.origin is None else part.apply_transform(collision.origin))
    return trimesh.util.concatenate(parts)


def by_fcl(urdf: Path, pairs: list[Pair], poses: list[Pose]) -> list[list[float]]:
    robot, bodies = skeleton(urdf), {}
    files: dict[str, trimesh.Trimesh] = {}
    for name in sorted({name for pair in pairs for name in pair}):
        mesh, tree = link_mesh(urdf, robot.link_map[name], files), fcl.BVHModel()
        tree.beginModel(len(mesh.vertices), len(mesh.faces))
        tree.addSubModel(mesh.vertices, mesh.faces)
        tree.endModel()
        bodies[name] = fcl.CollisionObject(tree)
    rows = []
    for pose in poses:
        robot.update_cfg(pose)
        for name, body in bodies.items():
            frame = robot.get_transform(name)
            body.setTransform(fcl.Transform(frame[:3, :3], frame[:3, 3]))
        rows.append([max(0.0, fcl.distance(bodies[a], bodies[b])) for a, b in pairs])
    return rows


def armini_command(binary: str, urdf: Path, pairs: list[Pair], poses: list[Pose], model: Path) -> list[str]:
    """Each pose is a key of a motion, so that one process reads them all."""
    joints = skeleton(urdf).joint_map
    lines = ["[MODEL]", "Up = Z", "[OBJECT r]", f'Include = "{urdf.resolve()}"', "[MOTION all]"]
    lines += [f"{nth} = p{nth}" for nth in range(len(poses))]
    for nth, pose in enumerate(poses):
        values = {name: at if joints[name].type == "prismatic" else np.degrees(at) for name, at in pose.items()}
        lines += [f"[POSE p{nth}]", *(f'"r.{name}" = {at}' for name, at in values.items())]
    lines += ["[MEASURES]", *(f'g{nth} = gap("r.{a}", "r.{b}")' for nth, (a, b) in enumerate(pairs))]
    model.write_text("\n".join(lines))
    columns, last = ",".join(f"g{nth}" for nth in range(len(pairs))), len(poses) - 1
    return [binary, "pose", str(model), f"--sweep=time=0:{last}:{last}", f"--columns={columns}"]


def race(binary: str, urdf: Path, count: int, rounds: int, folder: Path, rng: random.Random) -> tuple[float, float]:
    """Prints a row, and returns the ratio of the times and the greatest difference in sizes."""
    robot = skeleton(urdf)
    joined = {frozenset((joint.parent, joint.child)) for joint in robot.robot.joints}
    links = [link.name for link in robot.robot.links if link.collisions]
    pairs = [(a, b) for a, b in itertools.combinations(links, 2) if frozenset((a, b)) not in joined]

    def pick(joint: yourdfpy.Joint) -> float:
        return rng.uniform(*((-3, 3) if joint.type == "continuous" else (joint.limit.lower, joint.limit.upper)))

    poses = [{joint.name: pick(joint) for joint in robot.actuated_joints} for _ in range(count)]
    command = armini_command(binary, urdf, pairs, poses, folder / "poses.ini")
    *our_times, printed = timed(rounds, lambda: subprocess.check_output(command, text=True))
    *their_times, theirs = timed(rounds, lambda: by_fcl(urdf, pairs, poses))
    ours = np.array(list(csv.reader(printed.splitlines()))[1:], dtype=float)
    difference, ratio = float(np.abs(ours - theirs).max() / np.max(theirs)), their_times[0] / our_times[0]
    times = [f"{clock:.2f} ({used:.2f})" for clock, used in (our_times, their_times)]
    measure.print_row(
        urdf.stem, f"{ours.size:,}", f"{(ours == 0).sum():,}", *times, f"{ratio:.1f}×", f"{difference:.0e}"
    )
    return ratio, difference


def field(parts: int) -> str:
    """Rotors on a square grid, each clear of its neighbours."""
    side = round(parts**0.5)
    return "".join(
        f"[OBJECT r{nth}]\nAt = {nth % side * 5}, 0, {nth // side * 5}\nAxis = Y\nSpeed = 90\n"
        f"Start = {nth * 37 % 360}\nBox = {1 + nth * 0.618 % 1:.3f}, 0.2, 0.4\nCone = 0.3, 0, 1\n"
        for nth in range(parts)
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", help="a release build of armini")
    parser.add_argument("robots", nargs="*", type=Path, metavar="URDF", help="robots with collision meshes")
    parser.add_argument("--poses", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--rounds", type=int, default=3, help="how many timings to take the best of")
    parser.add_argument("--at-least", type=float, default=0, help="fail if any ratio is lower")
    options = parser.parse_args()
    rng = random.Random(options.seed)
    print(measure.machine(), "\nTimes are on the clock, and on the processors in brackets.", end="\n\n")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        measure.print_heading("robot", "gaps", "of 0", "armini, s", "python-fcl, s", "ratio", "greatest difference")
        races = [race(options.binary, urdf, options.poses, options.rounds, folder, rng) for urdf in options.robots]
        print()
        measure.print_heading("turning parts", "`clash` over a turn, s")
        command = [options.binary, "clash", str(folder / "field.ini")]
        for parts in (250, 1000, 4000):
            (folder / "field.ini").write_text(field(parts))
            clock, used, _ = timed(options.rounds, lambda: subprocess.check_output(command))
            measure.print_row(f"{parts:,}", f"{clock:.2f} ({used:.2f})")
    return int(any(ratio < options.at_least or difference > TOLERANCE for ratio, difference in races))


if __name__ == "__main__":
    sys.exit(main())
