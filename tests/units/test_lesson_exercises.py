"""A lesson's exercises, run by nbval in a lone notebook as the project's own conftest runs them."""

import shutil
import subprocess
import sys

import nbformat
import pandas as pd
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from helpers.checking import Exercise, Mistake
from helpers.errors import UserError
from helpers.notebook import lesson
from tests.support import ROOT

SETUP = """
import pandas as pd
from helpers.checking import Exercise
from helpers.notebook.lesson import check, prepare
scores = pd.DataFrame({"x": [1, 2, 6]})
prepare(scores, Exercise("mean", lambda data: data["x"].mean(), decimals=2))
"""


def exercise(cell_id, solution):
    folded = (
        f"<details>\n<summary>Show a solution</summary>\n\n```python\n{solution}\n```\n\n</details>"
    )
    return [
        new_code_cell('mean = ...\ncheck("mean", mean)', id=cell_id),
        new_markdown_cell(folded if solution else "No solution follows."),
    ]


def test_nbval_passes_a_right_solution_and_fails_a_wrong_or_missing_one(tmp_path):
    cells = [
        new_code_cell(SETUP),
        *exercise("right", 'total = scores["x"].sum()\nmean = total / 3'),
        new_code_cell('assert mean is ... and "total" not in globals()'),
        *exercise("wrong", 'mean = scores["x"].median()'),
        *exercise("misnamed", "average = 3"),
        *exercise("missing", ""),
    ]
    (tmp_path / "course").mkdir()
    nbformat.write(new_notebook(cells=cells), tmp_path / "course" / "my copy (1).ipynb")
    shutil.copy(ROOT / "conftest.py", tmp_path)
    command = [sys.executable, "-m", "pytest", "--nbval-lax", "--nbval-current-env", "-q", "course"]
    report = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    assert report.startswith("...FFF"), report
    assert "The solution of `mean` does not pass its check" in report


@pytest.fixture
def scores():
    data = pd.DataFrame({"x": [1, 2, 6]})
    median = Mistake("median", lambda data: data["x"].median(), "This is the median.")
    hints = ["Add the scores.", "Divide by their number."]
    mean = Exercise("mean", lambda d: d["x"].mean(), decimals=2, mistakes=[median], hints=hints)
    lesson.prepare(data, mean)
    return data


@pytest.mark.parametrize(
    ("value", "words"),
    [(..., "three dots"), (3.0, "Correct"), (2.0, "This is the median."), (4.71, "solution below")],
)
def test_a_check_names_what_it_sees_even_after_the_data_were_changed(scores, capsys, value, words):
    scores["x"] = 0
    lesson.check("mean", value)
    assert words in capsys.readouterr().out


def test_hints_come_one_at_a_time(scores, capsys):
    lesson.hint("mean")
    assert "Divide" not in capsys.readouterr().out
    lesson.hint("mean")
    assert "Divide" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("name", "advice"),
    [("maen", "Did you mean `mean`"), ("zzz", "top of the lesson"), (3.0, "in quotes")],
)
def test_an_unknown_exercise_is_explained(scores, name, advice):
    with pytest.raises(UserError, match=advice):
        lesson.check(name, 3)


def test_a_data_set_can_be_read_as_a_csv_file():
    assert pd.read_csv(lesson.csv_file("profs")).equals(pd.read_csv(ROOT / "data" / "profs.csv"))
