"""Grading from what a notebook was saved with, where no code may run."""

import shutil

import pytest

from helpers.teaching import cells, storage
from helpers.teaching.course import Course
from helpers.teaching.simulation import run_as_student, solved
from helpers.teaching.unit import Unit
from tests.small_course import UNIT, cell
from tests.teaching.deciding import grades


def strip_metadata(notebook):
    notebook.metadata = {}
    for each in notebook.cells:
        each.metadata = {}
        for output in each.get("outputs", []):
            if "data" in output:
                shown = {
                    kind: text for kind, text in output.data.items() if kind.startswith("text/")
                }
                output.update(metadata={}, data=shown)


# For each student: what they did after Run All, then the status, the score and words of the note.
CASES = {
    "clean": (lambda nb: None, "graded", 3, ""),
    "stripped": (strip_metadata, "repaired", 3, ""),
    "commented": (lambda nb: cell(nb, "spread_answer").update(source=cell(nb, "spread_answer").source + "  # done"), "graded", 3, ""),
    "changed": (lambda nb: cell(nb, "spread_answer").update(source="spread = 1"), "needs-attention", 3, "B1 was changed after its check"),
    "unchecked": (lambda nb: cell(nb, "mean_time").update(outputs=[]), "needs-attention", 2, "A1 has code, but its check was not run"),
}  # fmt: skip


@pytest.fixture(scope="module")
def batch(released_once, tmp_path_factory):
    folder = tmp_path_factory.mktemp("saved")
    course = Course(shutil.copytree(released_once.root, folder / "course"))
    unit = Unit(course, UNIT)
    notebooks = {student: solved(unit, student) for student in CASES}
    run_as_student(unit, list(notebooks.values()))
    for student, notebook in notebooks.items():
        CASES[student][0](notebook)
        storage.write(folder / "in" / student / f"{UNIT}.ipynb", cells.notebook_bytes(notebook))
    with_plain_test = grades(course, folder / "in", way="saved")
    (course.root / "course.toml").write_text('[units.week-1]\ndrop = ["double"]')
    return course, with_plain_test, grades(course)


@pytest.mark.parametrize("student", CASES)
def test_an_answer_that_its_check_did_not_see_needs_attention(batch, student):
    row, (_, status, score, words) = batch[2][student], CASES[student]
    assert (row.status, row.score, row.result.saved) == (status, score, True), row.note
    assert words in row.note


def test_a_plain_nbgrader_test_is_left_to_a_person(batch):
    row = batch[1]["clean"]
    assert (row.status, row.to_mark) == ("needs-attention", ["double", "why"])


def test_a_large_class_is_shared_among_the_cores_with_the_same_results(batch, course, tmp_path):
    handed_in = (batch[0].submitted(UNIT, "clean") / f"{UNIT}.ipynb").read_bytes()
    for number in range(36):
        storage.write(tmp_path / "in" / f"s{number}" / f"{UNIT}.ipynb", handed_in)
    rows = grades(course, tmp_path / "in", way="saved", jobs=2)
    assert [row.points for row in rows.values()] == [batch[1]["clean"].points] * 36
    assert all(f"Feedback for {s}<" in course.feedback(UNIT, s).read_text("utf-8") for s in rows)
