"""nbgrader's own example, `ps1`: two notebooks, a picture, tasks, and no `exercises.py`."""

import os
import shutil
from pathlib import Path

import nbgrader
from nbgrader.api import Gradebook

from helpers.teaching.adapter.gradebook import database_url
from helpers.teaching.course import Course
from helpers.teaching.release.publish import release
from tests.support import BIN, run
from tests.teaching.deciding import grades

EXAMPLE = Path(nbgrader.__file__).parent / "docs" / "source" / "user_guide"


def example_course(folder):
    for name in ("source/ps1", "submitted"):
        shutil.copytree(EXAMPLE / name, folder / name)
    return folder


def automatic_scores(root):
    with Gradebook(database_url(root / "gradebook.db")) as book:
        return {
            (submission.student_id, notebook.name, grade.name): (grade.score, grade.max_score)
            for submission in book.find_assignment("ps1").submissions
            for notebook in submission.notebooks
            for grade in notebook.grades
            if grade.max_score
        }


def test_ps1_gets_stock_nbgraders_scores(tmp_path):
    stock, course = example_course(tmp_path / "stock"), Course(example_course(tmp_path / "ours"))
    for command in ("generate_assignment", "autograde"):
        run(
            "nbgrader",
            command,
            "ps1",
            cwd=stock,
            env={"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"},
        )
    assert not (stock / ".regcourse").exists()  # a course that is not ours is left to nbgrader
    release(course)
    rows = grades(course, unit="ps1")

    released = [
        sorted(path.name for path in (root / "release" / "ps1").iterdir())
        for root in (stock, course.root)
    ]
    assert released[0] == released[1] == ["jupyter.png", "problem1.ipynb", "problem2.ipynb"]
    assert automatic_scores(course.root) == automatic_scores(stock)
    assert {student: (row.score, row.status) for student, row in rows.items()} == {
        "bitdiddle": (1.5, "graded"),
        "hacker": (3, "graded"),
    }
    assert "problem2" in course.feedback("ps1", "hacker").read_text(encoding="utf-8")
