"""`regcourse new` and `regcourse draft`, as `docs/first-question.md` shows them."""

import re
import shlex
import shutil

import nbformat
import pytest
from typer.testing import CliRunner

from helpers.cli import app
from helpers.errors import UserError
from helpers.notebook.keys_file import read_keys
from helpers.teaching.authoring.drafting import draft
from helpers.teaching.authoring.new_unit import new_unit
from helpers.teaching.course import Course
from helpers.teaching.pipeline.grading import grade
from helpers.teaching.unit import Unit
from tests.small_course import UNIT, cell, edit_exercises, edit_source, hand_in
from tests.support import ROOT, UNITS

PAGE = (ROOT / "docs" / "first-question.md").read_text(encoding="utf-8")
_, START, DATA, EXERCISES, FINISH, CHANGE, REDRAFT = re.findall(
    r"^```\w+\n(.*?)^```", PAGE, re.DOTALL | re.MULTILINE
)


@pytest.fixture
def empty(tmp_path, monkeypatch):
    (tmp_path / "source").mkdir()
    monkeypatch.chdir(tmp_path)
    return Course(tmp_path)


def type_in(commands):
    for line in commands.splitlines():
        done = CliRunner().invoke(app, shlex.split(line)[1:], catch_exceptions=False)
        assert done.exit_code == 0, done.output


def text_of(course, unit):
    return "\n".join(c.source for c in Unit(course, unit).source.cells)


def test_a_new_unit_releases_keys_only_if_asked(empty):
    type_in("regcourse new quiet\nregcourse new open --keys")
    for name, keys, said in (("quiet", [], "only confirms"), ("open", ["slope"], "at once")):
        unit = Unit(empty, name)
        (empty.root / "keys.json").write_bytes(unit.release_files["keys.json"])
        assert list(read_keys(empty.root).keys) == keys
        assert said in cell(unit.released, "part-a").source
        assert b"smf.ols" not in unit.release_files[f"{name}.ipynb"]


@pytest.mark.parametrize("name", [UNIT, UNIT.upper(), "../up", "a[1]", ""])
def test_a_taken_or_unusable_name_is_refused(course, name):
    before = sorted(course.root.rglob("*"))
    with pytest.raises(UserError, match=r"exists already|will not do"):
        new_unit(course, name)
    assert sorted(course.root.rglob("*")) == before


def test_an_assignment_from_templates(empty):
    type_in(START)
    (empty.source("week-3") / "study.csv").write_text(DATA, encoding="utf-8")
    (empty.source("week-3") / "exercises.py").write_text(EXERCISES, encoding="utf-8")
    type_in(FINISH)
    assert "Part B" not in text_of(empty, "week-3")

    # From R: coef(lm(mark ~ hours + sleep)) and coef(lm(mark ~ hours)).
    hand_in(empty, empty.root / "real", "right", "week-3", slope_answer="slope = 2.47")
    hand_in(empty, empty.root / "real", "wrong", "week-3", slope_answer="slope = 4.05")
    right, wrong = grade(empty, "week-3", empty.root / "real").grades
    assert (right.score, wrong.score) == (3, 1)
    assert wrong.result.questions["slope"].verdict.mistake == "predictor_alone"


def test_the_data_of_a_part_b_are_changed_by_its_file_and_roles(empty):
    shutil.copy(ROOT / "data/profs.sav", new_unit(empty, "quiz"))
    for old, new in re.findall(r"^-(.*)\n\+(.*)", CHANGE, re.MULTILINE):
        edit_exercises(empty, old, new, "quiz")
    type_in(REDRAFT)
    text = text_of(empty, "quiz")
    assert "colgpa" not in text
    assert "sample of 40 cases" in text
    assert 'smf.ols("salary ~ time + cits", sample)' in text


def test_a_draft_follows_the_declarations_and_keeps_the_instructors_words(empty):
    def reword(notebook):
        cell(notebook, "f-added-prompt").source += " My own words."
        at = notebook.cells.index(cell(notebook, "f-added-prompt"))
        notebook.cells.insert(at, nbformat.v4.new_markdown_cell("### A note of mine"))

    new_unit(empty, "quiz")
    edit_source(empty, reword, "quiz")
    edit_exercises(empty, ", follows=[FULL]", "", "quiz")
    edit_exercises(
        empty, "[FULL, F_ADDED]", '[F_ADDED, questions.partial_f_function("mine")]', "quiz"
    )
    done = draft(empty, "quiz")
    text = text_of(empty, "quiz")
    assert (done.written, done.removed) == (["mine"], ["full"])
    assert re.findall(r"### ([AB]\d)", text) == ["A1", "B1", "B2"]
    assert "My own words." in text and "A note of mine" in text
    assert cell(Unit(empty, "quiz").released, "mine_answer").source.startswith(
        "def mine(r2_reduced, r2_full, n, k, m):\n    return ..."
    )
    assert draft(empty, "quiz").backup is None

    again = draft(empty, "quiz", ["b1"])
    assert "My own words." not in text_of(empty, "quiz")
    assert again.backup != done.backup and "My own words." in again.backup.read_text("utf-8")
    with pytest.raises(UserError, match="no question or part `B7`"):
        draft(empty, "quiz", ["B7"])


def test_a_draft_leaves_each_unit_of_the_course_as_it_is(empty):
    shutil.copytree(ROOT / "source", empty.root / "source", dirs_exist_ok=True)
    assert [name for name in UNITS if draft(empty, name).backup] == []
