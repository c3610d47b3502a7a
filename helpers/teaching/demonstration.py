"""`regcourse demo`: the whole loop on a simulated class, in a fresh folder."""

import tempfile
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path

from helpers.errors import UserError
from helpers.teaching.course import Course
from helpers.teaching.distribution.copies import copy_course
from helpers.teaching.pipeline.grading import Graded, grade
from helpers.teaching.release.publish import release
from helpers.teaching.running import forkserver
from helpers.teaching.simulation import simulate

UNIT = "05-f-tests"
STUDENTS = 12
Progress = Callable[[str], AbstractContextManager[Callable[[int, int], None]]]


def demonstrate(folder: Path | None, progress: Progress) -> Graded:
    folder = folder or Path(tempfile.mkdtemp(prefix="regcourse-demo-"))
    copy_course(folder, [UNIT])
    course, handed_in = Course(folder), folder / "simulated"
    with progress(f"Releasing {UNIT}") as advance:
        release(course, [UNIT], on_progress=advance)
    saved = not forkserver.confinement()
    with progress(f"Simulating {STUDENTS} students") as advance:
        expected = simulate(
            course, UNIT, handed_in, students=STUDENTS, seed=1, outputs=saved, on_progress=advance
        )
    with progress("Grading") as advance:
        graded = grade(
            course, UNIT, handed_in, way="saved" if saved else "run", on_progress=advance
        )
    if {row.student: row.score for row in graded.grades} != expected:
        raise UserError(
            f"The scores in `{course.grades(UNIT)}` are not those planned in "
            f"`{handed_in / 'expected.csv'}`. `regcourse doctor` may say why."
        )
    return graded
