"""What `regcourse doctor` also looks at in an instructor's course folder."""

import os
from collections.abc import Iterator
from pathlib import Path

from helpers import bundled
from helpers.teaching.adapter.converters import reaches_us_from
from helpers.teaching.course import Course
from helpers.teaching.distribution.edition import edition
from helpers.teaching.release.publish import staleness
from helpers.teaching.running import forkserver
from helpers.teaching.unit import Unit
from helpers.workspace.doctor import Check, Remark, extension
from helpers.workspace.lab import JUPYTER_SETTINGS


def _configuration(root: Path) -> Iterator[str]:
    Course(root).settings  # noqa: B018 (reading it is the check)
    for name in ("nbgrader_config.py", "conftest.py"):
        if not (root / name).is_file():
            yield f"`{name}` is missing. Copy it from `{bundled.ROOT / name}`."
    if not reaches_us_from(Path.home()):
        yield (
            "nbgrader, when started outside the course folder as on a hub, would not hand grading "
            "over, and could grade nothing. Install the course in nbgrader's environment with "
            "`pip install .`, and leave `JUPYTER_NO_CONFIG` unset."
        )
    # In a terminal of `regcourse lab`, the extension is off on purpose.
    if str(JUPYTER_SETTINGS) not in os.environ.get("JUPYTER_CONFIG_PATH", ""):
        yield from extension("@jupyter/nbgrader", "nbgrader")


def _releases(root: Path) -> Iterator[str]:
    course = Course(root)
    for name in course.listed_units() or course.units():
        if why := staleness(Unit(course, name)):
            yield f"{why} Run `regcourse release {name}`."


def _units(root: Path) -> Iterator[str]:
    yield from map(Remark, edition(root).remarks)


def _confinement(root: Path) -> Iterator[str]:
    if not Course(root).settings.grading.confine:
        yield "`course.toml` turns confinement off, so students' code can read the solutions."
    elif not forkserver.confinement():
        yield Remark(
            "Students' code cannot be confined here, so grading reads their saved answers and "
            "runs none of it. Confinement needs Linux with libseccomp, and either Landlock "
            "(kernel 6.2) or user namespaces (5.12)."
        )


CHECKS: dict[str, Check] = {
    "nbgrader is set up for this course": _configuration,
    "The releases are current": _releases,
    "The units fit together": _units,
    "Grading is safe": _confinement,
}
