"""Has armini and ROS's xacro expand the same inputs, and fails if they differ. Run it through .ci/compare-xacro.

- Each kit/urdf/*.xacro is a robot. Both must expand it, to the same elements, attributes and text.
- Each line of values.txt names a link. Both must give it the same name.
- Each line of refused.txt is the body of a robot. Both must refuse it.
"""

import difflib
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree
from xml.sax.saxutils import quoteattr

import xacro.substitution_args  # type: ignore[import-not-found]

HERE = Path(__file__).resolve().parent

# Without ROS, xacro cannot find a package.
xacro.substitution_args._eval_find = lambda package: str(HERE / package)


class Refused(Exception):
    """One of the two programs reported a fault in its input."""


def convert(armini: str, model: Path) -> str:
    """The URDF that armini writes for a model."""
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "robot.urdf")
        run = subprocess.run([armini, "convert", model, output], capture_output=True, text=True, timeout=60)
        if run.returncode == 1:
            raise Refused(run.stderr)
        run.check_returncode()
        return output.read_text()


def expand(model: Path) -> str:
    """The URDF that xacro writes for a model."""
    try:
        return xacro.process_file(str(model)).toxml()
    except Exception as error:
        raise Refused(f"xacro: {error}") from error


def outline(document: str) -> list[str]:
    """A line for each tag, with its attributes in order, and with no comments and no white space round a text."""
    return ElementTree.canonicalize(document, strip_text=True).replace("><", ">\n<").splitlines()


def difference(armini: str, model: Path) -> str:
    try:
        theirs, ours = outline(expand(model)), outline(convert(armini, model))
    except Refused as refusal:
        return str(refusal)
    return "\n".join(difflib.unified_diff(theirs, ours, "xacro", "armini", n=0, lineterm=""))


def acceptance(armini: str, model: Path) -> str:
    """Which of the two fail to refuse a model."""
    accepting = []
    for name, program in [("xacro", expand), ("armini", lambda model: convert(armini, model))]:
        try:
            program(model)
            accepting.append(f"{name} accepts it")
        except Refused:
            pass
    return ", ".join(accepting)


def lines(name: str) -> list[str]:
    return [line for line in (HERE / name).read_text().splitlines() if line and not line.startswith("#")]


def outcomes(armini: str, scratch: Path) -> Iterator[tuple[str, str]]:
    """Each input, and what is wrong with it, if anything."""

    def robot(body: str) -> Path:
        path = scratch / "line.xacro"
        path.write_text(f'<robot name="line" xmlns:xacro="http://www.ros.org/wiki/xacro">{body}</robot>')
        return path

    for model in sorted(HERE.glob("kit/urdf/*.xacro")):
        yield model.name, difference(armini, model)
    for line in lines("values.txt"):
        yield line, difference(armini, robot(f"<link name={quoteattr(f'[{line}]')}/>"))
    for line in lines("refused.txt"):
        yield line, acceptance(armini, robot(f'{line}<link name="base"/>'))


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        results = list(outcomes(sys.argv[1], Path(scratch)))
    faults = [f"{name}\n{fault}\n" for name, fault in results if fault]
    print(*faults, f"{len(results) - len(faults)} of {len(results)} inputs agree with xacro", sep="\n")
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
