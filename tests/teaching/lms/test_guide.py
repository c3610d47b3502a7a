"""A week as `docs/instructors.md` tells it, with its own commands and its own course file."""

import csv
import re
import shlex

from helpers.teaching import cells
from helpers.teaching.course import Course
from helpers.teaching.simulation import solved
from helpers.teaching.unit import Unit
from tests.support import ROOT, regcourse
from tests.teaching import deciding
from tests.teaching.lms import downloads as sim

GUIDE = (ROOT / "docs" / "instructors.md").read_text(encoding="utf-8")
UNIT = "05-f-tests"
CLASS = [sim.Student("Simulated", "ABCDEF"[n - 1], f"student-{n}", n) for n in range(1, 7)]


def download(course):
    """Students 1 and 2 are late, 3 and 4 hand in nothing, and 5 hands in for 6 too."""
    rows = sim.gradebook_rows("canvas", CLASS)
    rows[0][6], rows[2][6] = "F tests (7731)", "20.00"
    (course.root / "gradebook.csv").write_bytes(sim.as_bytes(rows))
    unit, times = Unit(course, UNIT), {0: sim.NEXT_DAY, 1: sim.NEXT_DAY, 4: sim.EVENING}
    entries = {
        sim.canvas(CLASS[at], f"{UNIT}.ipynb", time): cells.notebook_bytes(
            solved(unit, CLASS[at].login)
        )
        for at, time in times.items()
    }
    sim.write_zip(course.root / "submissions.zip", entries)


def mark_in_full(course):
    for student, row in deciding.grades(course, unit=UNIT).items():
        for name in row.to_mark:
            deciding.mark(course, student, name, UNIT, points=row.outline.questions[name].points)
    deciding.settle(course, "48202", unit=UNIT)  # Canvas does not say how late


def test_the_guides_commands_and_course_file_take_a_class_through_a_week(tmp_path):
    shown = re.findall(r"^regcourse (.*)$", GUIDE, re.MULTILINE)
    commands = [shlex.split(line) for line in shown if "--scheduler" not in line]
    init, handout, grade, mark, export = commands
    regcourse(*init, cwd=tmp_path)
    course = Course(tmp_path / init[1])
    regcourse(*handout, cwd=course.root)
    assert (tmp_path / "students.zip").exists()

    example = re.search(r"```toml\n(.*?)```", GUIDE, re.DOTALL)[1]
    (course.root / "course.toml").write_text(example, encoding="utf-8")
    download(course)
    regcourse(*grade, cwd=course.root)
    regcourse(*mark, "--packets", "1", cwd=course.root)  # without this it would serve the page
    mark_in_full(Course(course.root))
    regcourse(*export, cwd=course.root)

    with (course.root / "grades" / f"{UNIT}-canvas.csv").open(encoding="utf-8") as file:
        entered = [row[6] for row in csv.reader(file) if row[3].startswith("student-")]
    # An extension, a day late at 10%, excused, an override, and a group of two.
    assert entered == ["20.00", "18.00", "EX", "18.00", "20.00", "20.00"]
