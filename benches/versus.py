"""Times armini beside Mesa llvmpipe on the same frames, compares their pictures, and prints Markdown tables."""

import argparse
import statistics
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np

import measure
import scenes
from llvmpipe import EYE, FOV, Peer

COMPARED = (960, 540)
SAMPLES = ["robot-arm", "crane", "windmill", "platonic", "squares"]
# Our style and anti-aliasing, and the samples a pixel with which llvmpipe draws `flat` beside it.
LOOKS = {"flat": ("flat", "off", 0), "flat, anti-aliased": ("flat", "on", 4), "studio": ("studio", "on", 4)}


@dataclass
class Row:
    look: str
    ratio: float
    fault: str
    peer: str


def turntable(binary: str, model: Path, size: tuple[int, int], look: str) -> list[str]:
    style, aa, _ = LOOKS[look]
    camera = ["--eye", ",".join(map(str, EYE)), "--target", "0,0,0", "--fov", str(FOV), "--turntable"]
    background = "black" if style == "flat" else "dark"
    command = measure.raw_frames(binary, str(model), size)
    return [*command, *camera, "--style", style, "--aa", aa, "--background", background]


def picture_fault(binary: str, model: Path, peer: Peer, look: str) -> str:
    """Without anti-aliasing, pixels must match llvmpipe's; with it, be about as near the truth as its 4x MSAA."""
    if look == "studio":
        return ""
    command = [*turntable(binary, model, COMPARED, look), "--frames", "8"]
    raw = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout
    ours = np.frombuffer(raw, "u1").reshape(8, COMPARED[1], COMPARED[0], 4)[3, :, :, 2::-1].astype(float)
    if look == "flat":
        wrong = (np.abs(ours - peer.picture(COMPARED, 0, 3 / 8)).max(2) > 8).mean()
        return f"{wrong:.2%} of pixels differ" if wrong > 0.003 else ""
    truth = peer.picture(COMPARED, 0, 3 / 8, scale=5)
    error, allowed = (np.sqrt(((p - truth) ** 2).mean()) for p in (ours, peer.picture(COMPARED, 4, 3 / 8)))
    return f"RMS error {error:.2f}, 4x MSAA has {allowed:.2f}" if error > allowed * 1.2 + 0.3 else ""


def compare(name: str, model: Path, options: argparse.Namespace) -> list[Row]:
    """Writes a scene to `model`, and prints a row for each look."""
    build = scenes.SCENES.get(name)
    parts = build(np.random.default_rng(options.seed)) if build else scenes.robot(Path(name))
    for part in parts:
        part.vertices = part.vertices * options.zoom
    scenes.write_ini(parts, model)
    triangles, peer, rows = sum(len(part.faces) for part in parts), Peer(parts), []
    for look, (_, _, samples) in LOOKS.items():
        command = turntable(options.binary, model, measure.FULL_HD, look)
        pairs = [
            (measure.seconds_per_frame(command), peer.seconds(measure.FULL_HD, samples, 4 if triangles > 1e6 else 16))
            for _ in range(options.rounds)
        ]
        ratio = statistics.median(theirs / ours for ours, theirs in pairs)
        ours, theirs = (statistics.median(column) * 1e3 for column in zip(*pairs, strict=True))
        fault = picture_fault(options.binary, model, peer, look)
        verdict = f"{ratio:.1f}×" + (f", but {fault}" if fault else "")
        measure.print_row(model.stem, f"{triangles:,}", look, f"{ours:.2f}", f"{theirs:.1f}", verdict)
        rows.append(Row(look, ratio, fault, peer.name))
    return rows


def time_models(models: dict[str, str], options: argparse.Namespace, folder: Path) -> None:
    """Prints what a user waits for, in the default style and view."""
    measure.print_heading("model", "1080p frame, ms", "one PNG, s", "memory, MB", "40-frame GIF, s", "GIF, MB")
    for name, model in models.items():
        frames, gif = measure.raw_frames(options.binary, model, measure.FULL_HD), folder / "film.gif"
        still = [options.binary, "render", model, "--size", "1920x1080", "-o", str(folder / "still.png")]
        film = [options.binary, "render", model, "--size", "640x480", "--frames", "40", "--turntable", "-o", str(gif)]
        rounds = [
            (measure.seconds_per_frame([*frames, "--turntable"]), measure.seconds(still), measure.seconds(film))
            for _ in range(options.rounds)
        ]
        frame, png, seconds = (statistics.median(column) for column in zip(*rounds, strict=True))
        memory, size = measure.megabytes(still), gif.stat().st_size / 1e6
        measure.print_row(name, f"{frame * 1e3:.1f}", f"{png:.2f}", f"{memory:.0f}", f"{seconds:.2f}", f"{size:.2f}")


def main() -> int:
    parser = argparse.ArgumentParser(prog="benches/run", description=__doc__)
    parser.add_argument("binary", help="a release build of armini")
    parser.add_argument("scenes", nargs="*", default=[*scenes.SCENES], help=f"{', '.join(scenes.SCENES)}, or URDFs")
    parser.add_argument("--robot", action="append", default=[], metavar="URDF", help="add a robot to the scenes")
    parser.add_argument("--seed", type=int, default=1, help="for the generated scenes")
    parser.add_argument("--zoom", type=float, default=1, help="enlarge the scenes; at 2 they fill the picture")
    parser.add_argument("--rounds", type=int, default=3, help="how many timings to take the median of")
    parser.add_argument("--at-least", type=float, default=0, help="fail if any ratio for `flat` is lower")
    options = parser.parse_args()
    names = options.scenes + options.robot
    if unknown := [name for name in names if name not in scenes.SCENES and not Path(name).is_file()]:
        parser.error(f"{unknown[0]} is neither a scene nor a file")

    with tempfile.TemporaryDirectory() as folder:
        models = {name: Path(folder, f"{Path(name).stem}.ini") for name in names}
        measure.print_heading("scene", "triangles", "armini's style", "armini, ms", "llvmpipe, ms", "ratio")
        # A process can have only one OpenGL context.
        with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
            rows = [row for name in names for row in pool.submit(compare, name, models[name], options).result()]
        flat, faults = [row.ratio for row in rows if row.look != "studio"], sum(bool(row.fault) for row in rows)
        print()
        for style, ratios in ("flat", flat), ("studio", [row.ratio for row in rows if row.look == "studio"]):
            print(f"`{style}`: worst {min(ratios):.1f}×, geometric mean {statistics.geometric_mean(ratios):.1f}×.")
        print(f"{faults} wrong pictures. {rows[0].peer} on {measure.machine()}.\n")
        own = {Path(name).stem: str(models[name]) if name in scenes.SCENES else name for name in names}
        time_models({name: name for name in SAMPLES} | own, options, Path(folder))
    return int(faults > 0 or min(flat) < options.at_least)


if __name__ == "__main__":
    sys.exit(main())
