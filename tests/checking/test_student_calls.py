"""`check`, `hint`, `progress` and `my_data`, in their plain-text form."""

import pytest

from helpers import check, hint, my_data, progress
from helpers.errors import UserError
from tests.small_course import UNIT, edit_exercises
from tests.support import course_with


@pytest.fixture
def in_release(course, monkeypatch):
    monkeypatch.chdir(course.release(UNIT))


def test_part_a_is_judged_and_part_b_only_recorded(in_release, capsys):
    sample = my_data(" Ann ")
    assert sample.equals(my_data("ANN"))
    assert not sample.equals(my_data("bo"))
    capsys.readouterr()
    check("mean_time", 6)
    check("spread", 1.5)
    check("spread", "one")
    progress()
    assert capsys.readouterr().out.splitlines()[:9] == [
        "✗ Not right yet  A1 `mean_time`",
        "This is the median.",
        "● Recorded  B1 `spread`",
        "Your answer (1.5) has the right form. It is judged after you hand in.",
        "! Not in the form asked for  B1 `spread`",
        "`spread` holds text that cannot be read as one number. Give only the number, without "
        "quotes, such as `1234.5`.",
        "0 of 2 questions are correct or recorded.",
        "✗ Not right yet             A1 `mean_time` (1 point)",
        "! Not in the form asked for B1 `spread` (2 points)",
    ]


def test_the_placeholder_id_is_pointed_out_at_every_answer(in_release, capsys):
    my_data("your-id-here")
    check("spread", 1)
    assert capsys.readouterr().out.count("still the placeholder") == 2


def test_too_few_decimals_are_pointed_out_before_they_cost_points(in_release, capsys):
    check("spread", 9706)
    assert "fewer decimals than the 1 asked for" in capsys.readouterr().out


def test_hints_come_one_at_a_time(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(course_with(tmp_path / "course", "05-f-tests").release("05-f-tests"))
    hint("f_time")
    assert "anova_lm" not in capsys.readouterr().out
    hint("f_time")
    assert "2. Fit both" in capsys.readouterr().out


def test_a_wrong_name_or_a_missing_keys_file_is_explained(in_release, tmp_path, monkeypatch):
    with pytest.raises(UserError, match="Did you mean `spread`"):
        hint("sprad")
    monkeypatch.chdir(tmp_path)
    with pytest.raises(UserError, match="Keep this notebook in the folder that it came in"):
        check("spread", 1)


def test_in_the_source_part_b_is_judged_and_an_edit_counts_at_once(course, monkeypatch, capsys):
    monkeypatch.chdir(course.source(UNIT))
    variance = my_data("ann")["salary"].var()
    check("spread", variance)
    assert "This is the square of" in capsys.readouterr().out
    edit_exercises(course, ".std()", ".var()")
    check("spread", variance)
    assert "✓ Correct" in capsys.readouterr().out


def test_under_another_grader_a_check_fails_and_says_why(in_release, monkeypatch, capsys):
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")
    with pytest.raises(UserError, match=r"not judged.*regcourse grade"):
        check("mean_time", 6.79)
    monkeypatch.setenv("REGCOURSE_GRADER", "1")
    check("mean_time", 6.79)
    hint("mean_time")
    progress()
    assert capsys.readouterr().out == "● Recorded  `mean_time`\n"


def test_validate_does_not_pass_what_it_cannot_judge(in_release, monkeypatch):
    monkeypatch.setenv("NBGRADER_VALIDATING", "1")
    my_data("ann")
    check("mean_time", 6.79)
    with pytest.raises(UserError, match="cannot tell whether this answer is right"):
        check("spread", 1.23)
