"""The course as its students get it. The handout, `regcourse lab` and the book are made from it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from helpers import bundled
from helpers.errors import UserError
from helpers.junk import contents
from helpers.messages import listed
from helpers.teaching.course import Course
from helpers.teaching.distribution import links
from helpers.teaching.distribution.start_page import StartPage
from helpers.workspace import notebooks
from helpers.workspace.corrections import HEADING
from helpers.workspace.lab import START_PAGE

SIGNS_OF_A_SOLUTION = (b"BEGIN SOLUTION", b"BEGIN HIDDEN TESTS", b"ASSIGNMENT = Assignment(")


@dataclass(frozen=True)
class Edition:
    files: dict[str, bytes]  # by paths such as `course/05-f-tests.ipynb`
    units: list[str]  # in the order of teaching
    assignments: list[str]  # the units whose release is among the files
    remarks: list[str]  # for the instructor


def edition(
    root: Path, assignments: Sequence[str] | None = None, *, stays_here: bool = False
) -> Edition:
    """The pages of the course's units, with the named assignments or else all that are no exam.

    The units are those of `[course] units`. With no such list they are those that have a lesson
    or a row on the start page; or, for a copy that `stays_here`, all that have been released.
    """
    if not root.is_dir():
        raise UserError(f"There is no folder `{root}`.")
    files = _pages(root if (root / "course").is_dir() else bundled.ROOT)
    start = StartPage(files.get(START_PAGE, b""))
    course = Course(root) if (root / "source").is_dir() else None
    written = course.units() if course else []
    known = list(dict.fromkeys([*start.rows, *written]))
    chosen = course.listed_units() if course else None
    if chosen is None:
        units = [
            name
            for name in known
            if _lesson(name) in files or (name in written and (name in start.rows or stays_here))
        ]
    else:
        units = chosen
    remarks = list(start.missing_prerequisites(chosen or []))
    if assignments is None:
        assignments = [
            name
            for name in units
            if name in written
            and (root / "release" / name).is_dir()
            and (stays_here or not _is_exam(root / "source" / name))
        ]
        unnamed = written if chosen is None else chosen
        if left_out := [name for name in unnamed if name not in assignments]:
            remarks.append(
                f"Left out of a handout unless you name them: {listed(left_out)}. An assignment "
                "goes unnamed only if it is released, is no exam, and is in `[course] units` or, "
                "without that list, has a lesson."
            )
    units = list(dict.fromkeys([*units, *assignments]))

    untaught = [name for name in known if name not in units]
    dropped = {_lesson(page) for name in untaught for page in (name, f"{name}-sequel")}
    files = {name: content for name, content in files.items() if name not in dropped}
    for name in assignments:
        files |= contents(root / "release" / name, f"release/{name}/")
    if START_PAGE in files:
        due = _deadlines(course) if course else {}
        if (due or chosen is not None) and not start.rows:
            remarks.append(
                "Your start page has no table that can show your units and deadlines. "
                f"`regcourse update --take {START_PAGE}` brings one."
            )
        titles = {name: _title(name, files) for name in units}
        files[START_PAGE] = start.for_course(titles, assignments, due, chosen=chosen is not None)

    def plain(text: str, target: str) -> str | None:
        if target in dropped:
            return f"{text} (not in this course)"
        return None if target in files else text

    files = {name: links.reworded(name, content, plain) for name, content in files.items()}
    return Edition(files, units, list(assignments), remarks)


def _lesson(unit: str) -> str:
    return f"course/{unit}.ipynb"


def _pages(root: Path) -> dict[str, bytes]:
    files = contents(root / "course", "course/")
    for name, content in files.items():
        if sign := next((sign for sign in SIGNS_OF_A_SOLUTION if sign in content), None):
            raise UserError(
                f"`{name}` holds `{sign.decode()}`, so it may give away answers. Move it out of "
                "`course/`, which goes to students whole. Nothing was made."
            )
    return files


def _is_exam(source: Path) -> bool:
    """An exam is a unit that releases no keys."""
    from helpers.notebook.unit_files import EXERCISES, read_assignment  # slow to import

    return (source / EXERCISES).is_file() and not read_assignment(source).release_keys


def _deadlines(course: Course) -> dict[str, datetime]:
    terms = course.settings.units
    return {course.unit_named(name): unit.due for name, unit in terms.items() if unit.due}


def _title(unit: str, files: dict[str, bytes]) -> str:
    """For the row of an instructor's own unit: its first heading, as a link to its lesson."""
    lesson = files.get(_lesson(unit))
    notebook = notebooks.parse(lesson or files.get(f"release/{unit}/{unit}.ipynb", b""))
    cells = notebook["cells"] if notebook else []
    heading = HEADING.search("\n".join(c["source"] for c in cells if c["cell_type"] == "markdown"))
    title = re.sub(r"[|\[\]]", " ", heading[1]) if heading else unit
    return f"[{title}]({unit}.ipynb)" if lesson else title
