"""Every unit grades a simulated class as planned."""

import pytest

from helpers.teaching.pipeline.grading import grade
from helpers.teaching.simulation import simulate
from tests.support import ASSIGNMENTS, course_with, read_scores


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_a_simulated_class_gets_its_expected_scores(name, tmp_path):
    course = course_with(tmp_path / "course", name)
    simulate(course, name, tmp_path / "in", students=4, seed=7, outputs=False)
    graded = grade(course, name, tmp_path / "in")
    assert read_scores(course.grades(name)) == read_scores(tmp_path / "in" / "expected.csv")
    assert {row.status for row in graded.grades} == {"graded"}
