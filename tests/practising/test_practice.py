"""`practice` and `mastery`, as a student calls them."""

import json
import re
from collections import Counter
from datetime import UTC, datetime, timedelta
from functools import cache
from pathlib import Path

import matplotlib.pyplot as plt
import pytest

from helpers import datasets, mastery, practice, questions
from helpers.errors import UserError
from helpers.practising import posing, record, topics
from helpers.practising.story import stories
from helpers.teaching.course import Course
from helpers.teaching.unit import Unit
from tests.support import ROOT, UNITS

pytestmark = pytest.mark.filterwarnings("ignore")


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    (tmp_path / "course").mkdir()
    monkeypatch.chdir(tmp_path / "course")
    monkeypatch.setattr(record, "get_ipython", lambda: None)
    for name in record.UNATTENDED:
        monkeypatch.delenv(name, raising=False)
    plt.switch_backend("agg")
    yield
    plt.close("all")


def solved(problem):
    variables = {"data": problem.data}
    exec(problem.solution_code, variables)
    return variables["answer"]


def remember(idea, unit, *results, days_ago=0):
    at = datetime.now(UTC) - timedelta(days=days_ago)
    for seed, right in enumerate(results):
        record.add(record.Attempt(idea=idea, unit=unit, seed=seed, right=right, at=at))


@cache
def graded():
    units = (Unit(Course(ROOT), name) for name in UNITS)
    return [exercise for unit in units for exercise in unit.assignment.exercises.values()]


@pytest.mark.parametrize("unit", UNITS)
def test_every_unit_has_a_problem_that_its_solution_solves(unit):
    problem = practice(unit, seed=1)
    assert problem.unit == unit[:2]
    assert problem.check(solved(problem)).outcome == "correct"


def test_every_template_has_a_story():
    for template in topics.templates():
        assert posing.pose([template], None, 0).idea == template.idea


def test_every_story_names_columns_that_exist():
    for name, story in stories().items():
        cast = [
            x
            for each in story.casts
            for v in each.values()
            for x in ([v] if isinstance(v, str) else v)
        ]
        used = {story.outcome, *story.predictors, *story.binary, *story.factors, *cast}
        assert used <= {*datasets.codebook(story.data).variables, *story.groups}, name


def test_a_seed_gives_the_same_problem_and_seeds_give_different_ones(capsys):
    first = practice("block test")
    call = re.search(r"problem = (practice\(.*?\))", capsys.readouterr().out)[1]
    again = eval(call.replace("\\", ""))
    assert again.prompt == first.prompt and again.data.equals(first.data)
    problems = [practice(5, seed=seed) for seed in range(12)]
    assert len({problem.prompt for problem in problems}) == 12
    assert len({problem.idea for problem in problems}) >= 3
    assert len({problem.data.columns[0] for problem in problems}) >= 5


def test_a_mistake_is_named_even_after_the_data_are_changed():
    problem = practice("overall F", seed=0)
    variables = {"data": problem.data}
    exec(problem.solution_code.replace(".fvalue", ""), variables)
    fit = variables["answer"]
    problem.data.iloc[:, 0] = 0
    assert problem.check(...).outcome == "unattempted"
    assert problem.check("big").outcome == "malformed"
    assert record.attempts() == {}
    assert problem.check(fit.ess / fit.ssr).mistake == "no_degrees_of_freedom"
    assert problem.check(fit.fvalue).outcome == "correct"


def test_only_the_first_try_counts_and_a_solution_read_first_is_a_miss():
    for seed, steps in enumerate(
        [["right"], ["wrong", "right"], ["solution", "right"], ["right", "solution"]]
    ):
        problem = practice("overall F", seed=seed)
        for step in steps:
            if step == "solution":
                problem.solution()
            else:
                problem.check(solved(problem) + 7.77 * (step == "wrong"))
    again = practice("overall F", seed=1)
    again.check(solved(again))
    assert [attempt.right for attempt in record.attempts()["overall F"]] == [
        True,
        False,
        False,
        True,
    ]
    assert record.path().parent == Path.cwd().parent


def test_with_no_topic_it_starts_at_the_beginning_and_returns_to_what_was_missed():
    assert practice().unit == "01"
    remember("overall F", "05", True, False)
    remember("block test", "05", True, True, True)
    problems = [practice() for _ in range(40)]
    ideas = Counter(problem.idea for problem in problems)
    assert ideas.most_common(1)[0][0] == "overall F" and ideas["block test"] < 8
    assert max(problem.unit for problem in problems) <= "05"


def test_mastery_shows_each_state_and_survives_a_damaged_record(capsys):
    remember("overall F", "05", True, False)
    remember("block test", "05", False, True, True, True)
    with record.path().open("ab") as file:
        file.write(b'\n\xff{"idea": "overall F", "ri')
    remember("order of entry", "05", True, True, True, days_ago=20)
    mastery("05")
    shown = capsys.readouterr().out
    for state, idea in [
        ("Missed last time", "overall F"),
        ("Mastered", "block test"),
        ("Time to repeat", "order of entry"),
        ("Not tried yet", "one added predictor"),
    ]:
        assert re.search(rf"{state} +Unit 5: `{idea}`", shown), idea
    assert json.loads(record.path().read_bytes().splitlines()[-1])["format"] == 1


def test_a_folder_that_cannot_be_written_to_still_gives_a_verdict(capsys):
    record.path().mkdir()
    problem = practice("overall F", seed=0)
    assert problem.check(solved(problem)).outcome == "correct"
    assert "not remembered" in capsys.readouterr().out


def test_grading_and_testing_leave_no_record(monkeypatch):
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")
    problem = practice("05")
    problem.check(solved(problem))
    assert not record.path().exists() and practice("05").prompt == problem.prompt


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["99"], "no unit 99"), (["blok test"], "Did you mean `block test`"), (["05", "a"], "whole")],
)
def test_bad_arguments_are_explained(arguments, message):
    with pytest.raises(UserError, match=message):
        practice(*arguments)


def test_each_graded_question_points_to_practice_and_to_a_section_of_a_lesson():
    for exercise in graded():
        assert topics.of_topic(exercise.idea), exercise.name
        lessons = (ROOT / "course").glob(f"{exercise.unit}-*.ipynb")
        text = "".join(lesson.read_text(encoding="utf-8") for lesson in lessons)
        assert exercise.section and f"# {exercise.section}" in text, exercise.name


def test_no_graded_question_that_needs_no_data_can_come_up():
    """Those whose numbers are drawn from a few values would come up sooner or later."""
    story = stories()["habits"]
    columns = [story.outcome, *story.predictors]
    variables = questions.Variables(datasets.load(story.data)[columns], columns[0], columns[1:])
    for exercise in graded():
        template = questions.catalogue().get(getattr(exercise, "template", ""))
        if template not in topics.templates() or "outcome" in exercise.roles:
            continue
        if re.search(r"\bdata[\[.)]", exercise.solution_code):
            continue
        for _ in range(300):
            try:
                roles = template.suits(variables)
            except UserError:
                break
            if all(
                roles.get(role) == value
                for role, value in exercise.roles.items()
                if role != "order"
            ):
                assert topics.is_graded(template, roles), exercise.name
