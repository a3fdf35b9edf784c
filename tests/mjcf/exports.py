"""Has MuJoCo and PyBullet load each model as armini exports it, and checks its frames, mass, loops and shapes."""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import mujoco
import numpy as np
import pybullet

METRES = {"m": 1.0, "cm": 0.01, "mm": 0.001, "in": 0.0254}
TURNS_TO_Z = {"y": np.array([[1, 0, 0], [0, 0, -1], [0, 1, 0]]), "z": np.eye(3)}
# In the model's sizes: how far a frame may be off, and how far a loop may open, or a slide pass its stop, as it falls.
FRAME_ERROR = 1e-7
LOOP_GAP = 5e-3
SECONDS = 1.0


def run(*command: str | Path) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def setting(source: Path, key: str, usual: str) -> str:
    found = re.search(rf"^{key}\s*=\s*(y|z|m|cm|mm|in)\b", source.read_text(), re.IGNORECASE | re.MULTILINE)
    return found[1].lower() if found else usual


def frame_error(source: Path, pose: dict[str, Any], model: mujoco.MjModel, data: mujoco.MjData) -> float:
    turn = TURNS_TO_Z[setting(source, "Up", "y" if source.suffix == ".ini" else "z")]
    metres = METRES[setting(source, "Unit", "m")]
    mujoco.mj_kinematics(model, data)
    errors = [0.0]
    for name, numbers in pose["frames"].items():
        frame, body = turn @ np.reshape(numbers, (4, 4))[:3], data.body(name)
        errors.append(np.abs(frame[:, :3].ravel() - body.xmat).max())
        errors.append(np.abs(frame[:, 3] * metres - body.xpos).max() / model.stat.extent)
    return max(errors)


def widest_gap(model: mujoco.MjModel) -> float:
    data, gap = mujoco.MjData(model), 0.0
    connects = model.eq_type == mujoco.mjtEq.mjEQ_CONNECT
    stops = (model.jnt_type == mujoco.mjtJoint.mjJNT_SLIDE) & model.jnt_limited.astype(bool)
    for _ in range(round(SECONDS / model.opt.timestep) if connects.any() else 0):
        mujoco.mj_step(model, data)
        gaps = data.site_xpos[model.eq_obj1id[connects]] - data.site_xpos[model.eq_obj2id[connects]]
        gap = max(gap, np.linalg.norm(gaps, axis=1).max() / model.stat.extent)
    if connects.any() and stops.any():
        values = data.qpos[model.jnt_qposadr[stops]]
        gap = max(gap, np.abs(values - np.clip(values, *model.jnt_range[stops].T)).max() / model.stat.extent)
    return np.inf if data.warning.number.any() else gap


def urdf_faults(path: Path, mass: float) -> list[str]:
    written = len(ElementTree.parse(path).findall("link/collision"))
    model = mujoco.MjModel.from_xml_path(str(path))
    pybullet.resetSimulation()
    body = pybullet.loadURDF(str(path), flags=pybullet.URDF_USE_INERTIA_FROM_FILE)
    links = range(-1, pybullet.getNumJoints(body))
    counts = {
        "MuJoCo": np.count_nonzero(model.geom_contype),
        "PyBullet": sum(len(pybullet.getCollisionShapeData(body, link)) for link in links),
    }
    found = [
        f"{name} finds {count} of {written} collision shapes" for name, count in counts.items() if count != written
    ]
    weighed = sum(pybullet.getDynamicsInfo(body, link)[0] for link in links)
    if mass and abs(weighed / mass - 1) > 1e-6:
        found.append(f"in PyBullet it weighs {weighed}, not {mass}")
    return found


def faults(armini: str, source: Path, folder: Path) -> list[str]:
    run(armini, "convert", source, folder / "out.xml", "--lossy")
    model = mujoco.MjModel.from_xml_path(str(folder / "out.xml"))
    data, start = mujoco.MjData(model), json.loads(run(armini, "pose", source, "--json"))
    errors = {"the start": frame_error(source, start, model, data)}
    for key in range(model.nkey):
        name = model.key(key).name
        mujoco.mj_resetDataKeyframe(model, data, key)
        errors[name] = frame_error(
            source, json.loads(run(armini, "pose", source, "--json", "--pose", name)), model, data
        )
    found = [f"a frame of {name} is off by {error:.1e}" for name, error in errors.items() if error > FRAME_ERROR]
    if start["mass"] and abs(model.body_mass.sum() / start["mass"] - 1) > 1e-6:
        found.append(f"it weighs {model.body_mass.sum()}, not {start['mass']}")
    if (gap := widest_gap(model)) > LOOP_GAP:
        found.append(f"a loop opens, or a stop gives, by {gap:.1e}")
    run(armini, "convert", source, folder / "out.urdf", "--lossy")
    return found + urdf_faults(folder / "out.urdf", start["mass"])


def main() -> int:
    armini, *sources = sys.argv[1:]
    failed = 0
    pybullet.connect(pybullet.DIRECT)
    for source in sources:
        with tempfile.TemporaryDirectory() as folder:
            try:
                found = faults(armini, Path(source), Path(folder))
            except (ValueError, pybullet.error) as refusal:
                found = [str(refusal)]
        failed += bool(found)
        for fault in found:
            print(f"{source}: {fault}", file=sys.stderr)
    print(f"MuJoCo and PyBullet agree on {len(sources) - failed} of {len(sources)} models", file=sys.stderr)
    return min(failed, 1)


if __name__ == "__main__":
    sys.exit(main())
