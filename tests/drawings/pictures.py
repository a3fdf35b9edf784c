"""Sets what rsvg-convert draws from our SVG beside our own PNG of the same view.

usage: pictures.py BINARY
"""

import subprocess
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
from PIL import Image, ImageFilter

MODELS = Path(__file__).parents[2] / "models"
VIEWS = [
    "geneva --from Z --projection orthographic --show hidden",
    "hooke --show hidden,frames --from -1,2,3",
    "walker --ghosts 3 --from Z",
    "cam --ghosts 4",
    "crane --ghosts 3 --sweep boom=40:70 --background dark",
    "excavator --eye 0.5,2.2,1.6 --target 4,2,0 --fov 80 --background transparent",
]
# The two smooth their edges differently, so both are blurred by a pixel. A line that one lacks still differs by 100.
NOTICEABLE = 48
MOST_NOTICEABLE = 0.0005
MOST_MEAN = 3.0


def pixels(path: Path) -> np.ndarray:
    """The picture on mid-grey, a little blurred."""
    picture = Image.open(path).convert("RGBA")
    laid = Image.alpha_composite(Image.new("RGBA", picture.size, "grey"), picture)
    return np.asarray(laid.convert("RGB").filter(ImageFilter.BoxBlur(1)), dtype=float)


def compare(armini: str, view: str, folder: Path) -> bool:
    svg, ours, theirs = folder / "view.svg", folder / "ours.png", folder / "theirs.png"
    for output in (svg, ours):
        subprocess.run([armini, "render", *view.split(), "--style", "lines", "-o", output], check=True)
    subprocess.run(["rsvg-convert", svg, "-o", theirs], check=True)
    elements = list(ElementTree.parse(svg).iter())
    ids = [element.attrib["id"] for element in elements if "id" in element.attrib]
    assert len(ids) == len(set(ids)) and not any(element.tag.endswith("image") for element in elements)

    one, other = pixels(ours), pixels(theirs)
    is_drawn = (one != one[0, 0]).any(axis=2) | (other != one[0, 0]).any(axis=2)
    differences = np.abs(one - other).max(axis=2)[is_drawn]
    mean, noticeable = differences.mean(), (differences > NOTICEABLE).mean()
    print(f"{view}: differs by {mean:.1f} of 255 on average, and noticeably in {noticeable:.3%} of what is drawn")
    return bool(is_drawn.mean() > 0.02 and mean <= MOST_MEAN and noticeable <= MOST_NOTICEABLE)


def check_scale(armini: str, folder: Path) -> None:
    """A beam of 30 by 8 cm at 1:2, printed at 10 dots to the millimetre."""
    (folder / "beam.ini").write_text("[MODEL]\nUnit = cm\n[OBJECT beam]\nBox = 30, 8, 2\n")
    subprocess.run([armini, "render", "beam.ini", "--from=Z", "--scale=1:2", "-o", "beam.svg"], check=True, cwd=folder)
    subprocess.run(["rsvg-convert", "-d", "254", "-p", "254", "beam.svg", "-o", "beam.png"], check=True, cwd=folder)
    is_dark = np.asarray(Image.open(folder / "beam.png").convert("L")) < 128
    for line, expected in ((is_dark[len(is_dark) // 2], 1500), (is_dark[:, is_dark.shape[1] // 2], 400)):
        dots = np.flatnonzero(line)
        apart = dots[dots > len(line) / 2].mean() - dots[dots < len(line) / 2].mean()
        assert abs(apart - expected) <= 1, f"the beam prints {apart / 10} mm across, not {expected / 10}"


def main(armini: str) -> None:
    with tempfile.TemporaryDirectory() as name:
        check_scale(armini, Path(name))
        views = sorted(model.stem for model in MODELS.glob("*.ini")) + VIEWS
        unlike = [view for view in views if not compare(armini, view, Path(name))]
    assert not unlike, f"rsvg-convert draws these otherwise: {unlike}"


if __name__ == "__main__":
    main(sys.argv[1])
