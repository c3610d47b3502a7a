"""Store a graded and marked course as this version writes it: `python -m tests.promises.store_course`.

Run it when a release changes a format. The folders of earlier releases stay as they are.
"""

import shutil
import tempfile
from pathlib import Path

from helpers.bundled import VERSION
from helpers.teaching.pipeline.export import export
from helpers.teaching.pipeline.grading import grade
from tests.small_course import UNIT, make_course
from tests.teaching import deciding
from tests.teaching.lms import downloads as sim

# Unconfined, so that the stored runs count on every system.
SETTINGS = "[grading]\nconfine = false\n\n[late]\npercent_per_day = 10\n"
NOT_KEPT = shutil.ignore_patterns("feedback", "*.html", "*.zip", "lock", "conftest.py", "__*")


def mark(course):
    for student in ("48201", "48202", "48203"):
        deciding.tick(course, student, "Say which tail, Zoë." if student == "48202" else "")
    deciding.mark(course, "48204", points=0.5, out_of=2)
    deciding.settle(course, "48202", reason="One day is right")
    deciding.settle(course, "48205", total=4, reason="Examined orally")


def store(target):
    with tempfile.TemporaryDirectory() as made:
        folder = Path(made)
        (folder / "course").mkdir()
        (folder / "course" / "course.toml").write_text(SETTINGS, encoding="utf-8")
        course, gradebook = make_course(folder / "course"), sim.write_gradebook(folder, "canvas")
        download = sim.write_zip(folder / "submissions.zip", sim.class_download(course, "canvas"))
        grade(course, UNIT, download, roster=gradebook)
        mark(course)
        export(course, UNIT, gradebook)
        shutil.copytree(folder, target, ignore=NOT_KEPT)


if __name__ == "__main__":
    store(Path(__file__).parent / "stored" / VERSION)
