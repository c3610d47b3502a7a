import re
import shlex

import pytest

from helpers.errors import UserError
from helpers.teaching.authoring.new_unit import new_unit
from helpers.teaching.course import Course
from helpers.teaching.pipeline.grading import grade
from helpers.teaching.release.publish import release
from tests.small_course import UNIT, cell, edit_source, hand_in
from tests.support import ROOT, regcourse


def test_a_new_unit_is_released_as_it_is_without_its_solution(course):
    new_unit(course, "quiz_2")
    release(course, ["quiz_2"])
    released = (course.release("quiz_2") / "quiz_2.ipynb").read_text(encoding="utf-8")
    assert "slope = ..." in released and "smf.ols" not in released


@pytest.mark.parametrize("name", [UNIT, UNIT.upper(), "week 2", "../up", "a[1]", ""])
def test_a_taken_or_unusable_name_is_refused(course, name):
    before = sorted(course.root.rglob("*"))
    with pytest.raises(UserError, match=r"exists already|will not do"):
        new_unit(course, name)
    assert sorted(course.root.rglob("*")) == before


def test_the_first_question_page_can_be_followed(tmp_path):
    page = (ROOT / "docs" / "first-question.md").read_text(encoding="utf-8")
    blocks = re.findall(r"^```\w+\n(.*?)^```", page, re.DOTALL | re.MULTILINE)
    start, data, exercises, load, prompt, answer, finish = blocks
    (tmp_path / "source").mkdir()
    course, unit = Course(tmp_path), "week-3"

    def type_in(commands):
        for line in commands.splitlines():
            regcourse(*shlex.split(line)[1:], cwd=tmp_path)

    def edit(notebook):
        for name, source in {"load": load, "slope-prompt": prompt, "slope-answer": answer}.items():
            cell(notebook, name).source = source

    type_in(start)
    (course.source(unit) / "study.csv").write_text(data, encoding="utf-8")
    (course.source(unit) / "exercises.py").write_text(exercises, encoding="utf-8")
    edit_source(course, edit, unit)
    type_in(finish)
    assert (course.release(unit) / "study.csv").exists() and (tmp_path / "week-3.zip").exists()

    # From R: coef(lm(mark ~ hours + sleep)) and coef(lm(mark ~ hours)).
    hand_in(course, tmp_path / "real", "right", unit, slope_answer="slope = 2.47")
    hand_in(course, tmp_path / "real", "wrong", unit, slope_answer="slope = 4.05")
    right, wrong = grade(course, unit, tmp_path / "real").grades
    assert (right.score, wrong.score) == (2, 1)
    assert wrong.result.questions["slope"].verdict.mistake == "left_out_sleep"
