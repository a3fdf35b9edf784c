"""Has armini and ROS's xacro expand the same inputs, and fails if they differ. Run it through .ci/compare-xacro.

- Each kit/urdf/*.xacro is a robot. Both must expand it, to the same links, joints and shapes.
- Each line of values.txt names a link. Both must give it the same name.
- Each line of refused.txt is the body of a robot. Both must refuse it.
"""

import difflib
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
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
        # Comments say which file it came from.
        return "".join(line for line in output.read_text().splitlines(keepends=True) if "<!--" not in line)


def expand(model: Path) -> str:
    """The URDF that xacro writes for a model."""
    try:
        return xacro.process_file(str(model)).toxml()
    except Exception as error:
        raise Refused(f"xacro: {error}") from error


def difference(armini: str, model: Path, scratch: Path) -> str:
    """armini rewrites xacro's result too, so that only the meaning is compared."""
    plain = scratch / "plain.urdf"
    try:
        plain.write_text(expand(model))
        theirs, ours = convert(armini, plain), convert(armini, model)
    except Refused as refusal:
        return str(refusal)
    return "\n".join(difflib.unified_diff(theirs.splitlines(), ours.splitlines(), "xacro", "armini", n=0, lineterm=""))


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
        yield model.name, difference(armini, model, scratch)
    for line in lines("values.txt"):
        yield line, difference(armini, robot(f"<link name={quoteattr(f'[{line}]')}/>"), scratch)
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
