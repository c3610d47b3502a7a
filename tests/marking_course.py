"""The small course with more to mark, graded for a class of five."""

import shutil

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell
from nbgrader.api import Gradebook

from helpers.teaching.adapter.gradebook import database_url
from helpers.teaching.course import Course
from helpers.teaching.pipeline.grading import grade
from helpers.teaching.release.publish import release
from tests.small_course import UNIT, cell, edit_exercises, edit_source, graded, hand_in, make_course

RUBRIC = """RubricItem("skew", "Mentions skew.", 1.5), RubricItem("tail", "Names the tail.", 0.5),
    RubricItem("cause", "Claims a cause.", -1)"""
HOSTILE = '<img src="data:image/png," onerror="top.ran = 1"></script><script>top.ran = 1</script>'
PROSE = {
    "student-ann": "Alpha: a long tail. I am STUDENT-ANN. Regards, Annabel.",
    "student-bob": f"Beta {HOSTILE} $x^2$",
    "student-cat": "Gamma",
    "student-dan": "YOUR ANSWER HERE",
}
NAMES = [
    "Annabel Simulated",
    "Robert Simulated",
    "Catherine Simulated",
    "Daniel Simulated",
    "Evelyn Simulated",
]
_built = []


def _build(folder):
    course = make_course(folder / "course", released=False)
    edit_exercises(course, 'RubricItem("skew", "Mentions skew.", 2)', RUBRIC)
    plain = graded(new_code_cell("print(1)"), "plain", grade=True, solution=True, points=4)
    plain.source = "### BEGIN SOLUTION\nprint('the model answer')\n### END SOLUTION"
    task = graded(new_markdown_cell("Show off."), "show_off", task=True, locked=True, points=1)
    edit_source(course, lambda notebook: notebook.cells.extend([plain, task]))
    release(course)
    plot = 'spread = 123.4\nmine["salary"].plot.hist()'
    for student, prose in PROSE.items():
        own = {"spread_answer": plot} if student == "student-ann" else {}
        path = hand_in(course, folder / "in", student, why=prose, plain="print(6 * 7)", **own)
        notebook = nbformat.read(path, 4)
        notebook.cells.append(new_markdown_cell("My party piece."))
        if student in ("student-cat", "student-dan"):
            cell(notebook, "student-id").source = 'STUDENT_ID = "your-id-here"'
        nbformat.write(notebook, path)
    hand_in(course, folder / "in", "student-eve").write_text('{"cells": [', encoding="utf-8")
    rows = (
        f"{student},{name}" for student, name in zip([*PROSE, "student-eve"], NAMES, strict=True)
    )
    (folder / "roster.csv").write_text("\n".join(["id,name", *rows]), encoding="utf-8")
    grade(course, UNIT, folder / "in", roster=folder / "roster.csv")
    return course


@pytest.fixture
def graded_course(tmp_path_factory, tmp_path):
    if not _built:  # once, whichever test module asks first
        _built.append(_build(tmp_path_factory.mktemp("marking")))
    return Course(shutil.copytree(_built[0].root, tmp_path / "course"))


def in_formgrader(course, student, question="why", **typed):
    """Type into nbgrader's own interface, and give the score and comment that it shows."""
    with Gradebook(database_url(course.gradebook)) as book:
        found = book.find_grade(question, UNIT, UNIT, student)
        for field, value in typed.items():
            setattr(found, field, value)
        book.db.commit()
        return found.manual_score, book.find_comment(question, UNIT, UNIT, student).manual_comment
