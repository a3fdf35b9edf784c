"""Reads the files of `convert --each` with ezdxf, svgelements and trimesh, and sets them beside arithmetic.

usage: parts.py BINARY
"""

import subprocess
import sys
import tempfile
from math import hypot, isclose, pi, sin, sqrt
from pathlib import Path

import ezdxf
import numpy as np
import svgelements
import trimesh

MODELS = Path(__file__).parents[2] / "models"
# The share of a circle's area that its 48 facets hold.
FACETED = 24 * sin(pi / 24) / pi


def area(points: list[tuple[float, float]]) -> float:
    x, y = np.array(points).T
    return float(abs(x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2)


def material(areas: list[float]) -> float:
    """The outline comes last, after its holes."""
    return areas[-1] - sum(areas[:-1])


def read_dxf(path: Path) -> tuple[float, int]:
    """The area of the part, and how many circles it has."""
    drawing = ezdxf.readfile(path)
    assert not drawing.audit().has_errors and drawing.header["$INSUNITS"] == 4, path
    areas, circles = [], 0
    for entity in drawing.modelspace():
        if entity.dxftype() == "CIRCLE":
            areas.append(pi * entity.dxf.radius**2)
            circles += 1
        else:
            assert entity.is_closed, path
            points = []
            # It gives each arc counter-clockwise, whichever way the polyline runs.
            for vertex, piece in zip(entity.vertices, entity.virtual_entities(), strict=True):
                along = list(piece.flattening(1e-5)) if piece.dxftype() == "ARC" else [piece.dxf.start]
                points += [(at.x, at.y) for at in (along[::-1] if vertex.dxf.bulge < 0 else along)]
            areas.append(area(points))
    return material(areas), circles


def read_svg(path: Path) -> tuple[float, int]:
    # At this resolution a unit is a millimetre.
    shapes = [own for own in svgelements.SVG.parse(path, ppi=25.4).elements() if isinstance(own, svgelements.Shape)]
    areas = []
    for shape in shapes:
        segments = svgelements.Path(shape).reify().segments()
        assert isinstance(segments[-1], svgelements.Close), path
        steps = [(own, 200 if isinstance(own, svgelements.Arc) else 1) for own in segments[1:]]
        areas.append(area([tuple(own.point(step / count)) for own, count in steps for step in range(count)]))
    return material(areas), sum(isinstance(shape, svgelements.Circle) for shape in shapes)


def read_stl(path: Path) -> float:
    """The volume of one closed solid, which lies on the plane Z = 0."""
    mesh = trimesh.load(path)
    assert mesh.is_volume, f"{path} is not closed"
    assert abs(mesh.bounds[0][2]) <= 1e-4 * mesh.scale, f"{path} does not lie on the bed"
    return float(mesh.volume)


def walker_parts(grown: float, roundness: float = 1.0) -> dict[str, tuple[float, int]]:
    """Each part's area when its cuts are moved out by `grown`, and its number of holes."""

    def bar(length: float, width: float = 8, hole: float = 1.6) -> tuple[float, int]:
        radius = width / 2 + grown
        return 2 * radius * length + pi * roundness * (radius**2 - 2 * (hole - grown) ** 2), 2

    def frame(a: float, b: float, c: float, holes: int) -> tuple[float, int]:
        half, radius = (a + b + c) / 2, 4 + grown
        inside = sqrt(half * (half - a) * (half - b) * (half - c))
        window = inside * (1 - radius * half / inside) ** 2
        return inside + 2 * half * radius - window + pi * roundness * (radius**2 - holes * (1.6 - grown) ** 2), holes

    # The side is two bars that meet at a bend: they gain a sector outside it, and overlap by a kite inside.
    radius, bend = 7 + grown, 2 * np.arctan2(11.7, 57)
    side = bar(2 * hypot(57, 11.7), 14)[0] + radius**2 * (bend / 2 - np.tan(bend / 2))
    return {
        "upper": bar(75),
        "lower": bar(92.85),
        "thigh": bar(59),
        "crank": bar(22.5, 10, 1.5),
        "hip": frame(62.25, 60.15, 83.7, 3),
        "shin": frame(55.05, 98.55, 73.5, 2),
        "side": (float(side - pi * roundness * (1.6 - grown) ** 2), 3),
    }


def convert(armini: str, model: str, folder: Path, *options: str) -> None:
    done = subprocess.run([armini, "convert", model, folder, "--each", *options], capture_output=True, text=True)
    assert done.stderr == "" or "has no" in done.stderr, f"{model}: {done.stderr}"


def check_walker(armini: str, folder: Path) -> None:
    for kind, read in (("dxf", read_dxf), ("svg", read_svg)):
        for kerf in (0.0, 0.3):
            convert(armini, "walker", folder, kind, f"--kerf={kerf}")
            expected = walker_parts(kerf / 2)
            assert {path.stem for path in folder.glob(f"*.{kind}")} == set(expected)
            for name, (size, holes) in expected.items():
                found = read(folder / f"{name}.{kind}")
                assert isclose(found[0], size, rel_tol=1e-4) and found[1] == holes, f"{name}.{kind}: {found}, {size}"
    convert(armini, "walker", folder, "stl")
    volumes = {name: 3 * size for name, (size, _) in walker_parts(0, FACETED).items()}
    for name, volume in (volumes | {"knee_pin": pi * FACETED * 1.5**2 * 12}).items():
        assert isclose(read_stl(folder / f"{name}.stl"), volume, rel_tol=1e-4), name


def check_sample(armini: str, name: str, folder: Path) -> int:
    """Every solid is closed, and a flat one's outline holds its volume over its height. Returns how many there are."""
    for kind in ("stl", "dxf", "svg"):
        convert(armini, name, folder, kind)
    volumes = {path.stem: read_stl(path) for path in folder.glob("*.stl")}
    for path in folder.glob("*.dxf"):
        height, found = trimesh.load(path.with_suffix(".stl")).extents[2], read_dxf(path)[0]
        assert isclose(found * height, volumes[path.stem], rel_tol=4e-3), path
        assert isclose(found, read_svg(path.with_suffix(".svg"))[0], rel_tol=1e-4), path
    return len(volumes)


def main(armini: str) -> None:
    with tempfile.TemporaryDirectory() as name:
        check_walker(armini, Path(name) / "cuts")
        solids = sum(check_sample(armini, model.stem, Path(name) / model.stem) for model in MODELS.glob("*.ini"))
    assert solids > 100
    print(f"the walker's areas and volumes are right, and the samples' {solids} parts are closed")


if __name__ == "__main__":
    main(sys.argv[1])
