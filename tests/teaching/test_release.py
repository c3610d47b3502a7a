"""The release gate, against what instructors really get wrong."""

import json
import shutil
from copy import deepcopy

import pytest
from nbformat.v4 import new_code_cell, new_output

from helpers.errors import UserError
from helpers.teaching.release.publish import check_releases, release
from helpers.teaching.release.trial import try_samples
from helpers.teaching.unit import Unit
from tests.small_course import UNIT, cell, edit_exercises, edit_source
from tests.support import ROOT, course_with, regcourse, run


def released(course):
    return {path.name: path.read_bytes() for path in course.release(UNIT).iterdir()}


def assert_refused(course, *causes):
    before = released(course)
    with pytest.raises(UserError) as refusal:
        release(course)
    for cause in causes:
        assert cause in str(refusal.value)
    assert released(course) == before


SOURCE_FAULTS = [
    (
        "double_answer",
        "### BEGIN SOLUTION",
        "### BEGIN SOLUTON",
        "Cell 12 (`double_answer`), line 1",
    ),
    ("double_answer", "### END SOLUTION", "# end solution", "mistyped `END SOLUTION`"),
    ("double", "BEGIN HIDDEN TESTS", "START HIDDEN TEST", "mistyped `BEGIN HIDDEN TESTS`"),
    ("double", "### END HIDDEN TESTS", "", "has no `END HIDDEN TESTS`"),
    ("setup", "profs =", "### BEGIN SOLUTION\n### END SOLUTION\nprofs =", "needs a cell marked"),
    ("mean_time_answer", ".mean()", ".median()", "fails its own check of `mean_time`. This is the"),
    ("double_answer", "2 * x", "3 * x", "Cell 13 (`double`) stopped with `AssertionError"),
    ("setup", "profs =", "double = lambda x: 2 * x\nprofs =", "earns points in a blank"),
    ("double", "### END HIDDEN TESTS", "### END HIDDEN TESTS\nobject()", "not a number of points"),
    (
        "double",
        "### END HIDDEN TESTS",
        "### END HIDDEN TESTS\n3 * (double(1) == 2);",
        "ends in `;`",
    ),
    ("spread_answer", ".std()", ".std() + __import__('numpy').random.rand() / 1e3", "need a seed"),
    ("setup", "profs =", "open('notes.txt')\nprofs =", "notes.txt"),
    ("setup", "profs =", "import socket; socket.socket()\nprofs =", "no network"),
    ("spread", "check(", "print(", "`spread` needs a test cell"),
    ("double", "assert double(1) == 2", 'check("tripled", 1)', "does not declare"),
    ("prompt-2", "`salary`", '`salary` <!-- spread=mine["salary"].std() -->', "Cell 8 would give"),
    ("student-id", "your-id-here", "staff01", "your own id"),
    ("double", "double(1) == 2", "(double(1) == 2, 'Twice 1?')", "line 1: `assert (a, b)` never"),
    ("spread", "spread)", "spread)\nassert spread > 0", "only its `check` is scored"),
    (
        "double_answer",
        "### BEGIN SOLUTION\ndef double(x):\n    return 2 * x\n### END SOLUTION",
        "double = (\n### BEGIN SOLUTION\nlambda x: 2 * x\n### END SOLUTION\n)",
        "would not be valid Python",
    ),
]


@pytest.mark.parametrize(("name", "old", "new", "cause"), SOURCE_FAULTS)
def test_a_faulty_source_is_refused_and_the_old_release_stays(course, name, old, new, cause):
    (course.source(UNIT) / "notes.txt").write_text("Not released.")
    edit_source(
        course, lambda nb: cell(nb, name).update(source=cell(nb, name).source.replace(old, new))
    )
    assert_refused(course, cause)


def test_all_the_faults_of_structure_come_in_one_message(course):
    def spoil(notebook):
        notebook.cells.append(
            new_code_cell("", metadata=deepcopy(cell(notebook, "setup").metadata))
        )
        del cell(notebook, "double").metadata.nbgrader["points"]
        notebook.cells.remove(cell(notebook, "why"))

    edit_source(course, spoil)
    assert_refused(course, "2 cells have the id `setup`", "has no points", "essay `why` needs")


def test_a_hidden_test_may_not_need_a_variable_that_students_are_never_told_of(course):
    def rely_on_a_step(notebook):
        for name, old, new in (
            ("double_answer", "def ", "two = 2\ndef "),
            ("double", "42", "21 * two"),
        ):
            cell(notebook, name).source = cell(notebook, name).source.replace(old, new)

    edit_source(course, rely_on_a_step)
    assert_refused(course, "uses `two`, which only the solution sets")


TWIN = 'Mistake("twin", lambda data: data["time"].quantile(), "x")'
EXERCISE_FAULTS = [
    ("0.5)]", f"0.5), {TWIN}]", "`median` gives the same value as `twin`"),
    ("].median()", "].mean() + 0.001", "`median` gives the same value as the right answer"),
    ("points=2)", 'points=2, mistakes=[Mistake("m", lambda d: d.salary.std(), "x")])', "8 of 8"),
    ("decimals=1, ", "", "`spread` needs `decimals=`"),
    ("points=2)", "points=0)", "line 10: `spread` has no points"),
    ('["salary"].std()', '["Salary"].std()', "KeyError: 'Salary'"),
    (".std(), ", ".std() / (1 if data.case.sum() % 3 else None), ", "stopped with TypeError"),
    ("points=2)", "points=2, follows=lambda data, mean_time: mean_time)", "`follows` of `spread`"),
    ("rows=30", "rows=3000", "62"),
    ("ASSIGNMENT =", "ASSIGNMENT = (", "SyntaxError"),
]


@pytest.mark.parametrize(("old", "new", "cause"), EXERCISE_FAULTS)
def test_a_faulty_declaration_is_refused(course, old, new, cause):
    edit_exercises(course, old, new)
    assert_refused(course, cause)


def test_only_declared_files_and_nothing_of_the_answers_are_released(course):
    def leave_traces(notebook):
        notebook.metadata["widgets"] = {"state": "LEAK"}
        answer = cell(notebook, "double_answer")
        answer.outputs, answer.metadata["note"] = [new_output("stream", text="LEAK")], "LEAK"
        cell(notebook, "why").attachments = {"rubric.png": {"image/png": "LEAK"}}
        notebook.cells.append(new_code_cell("mine.describe()"))

    edit_source(course, leave_traces)
    for name in ("solution.py", "backup.ipynb", "figure.svg"):
        (course.source(UNIT) / name).write_text("a picture" if name == "figure.svg" else "LEAK")
    edit_exercises(course, 'shows=["spread"])]),', 'shows=["spread"])]), files=["figure.svg"]')
    remarks = " ".join(release(course)[0].remarks)

    assert "`solution.py`" in remarks
    assert "`backup.ipynb`" in remarks
    assert "Cell 16 has no nbgrader type" in remarks
    files = released(course)
    assert files.keys() == {f"{UNIT}.ipynb", "keys.json", "figure.svg"}
    everything = b"".join(files.values()).decode()
    for secret in ("LEAK", "hush", "2 * x", ".std()", "long tail", "Mentions skew"):
        assert secret not in everything
    assert json.loads(files["keys.json"])["keys"].keys() == {"mean_time"}
    assert "β₀" in everything


@pytest.mark.parametrize("edited", ["source", "exercises", "release"])
def test_check_notices_an_edit_on_either_side(course, edited):
    assert check_releases(course) == [UNIT]
    if edited == "source":
        edit_source(course, lambda nb: cell(nb, "why").update(source="A longer tail."))
    elif edited == "exercises":
        edit_exercises(course, ".std()", ".std(ddof=1)")
    else:
        (course.release(UNIT) / "keys.json").write_text("{}")
    with pytest.raises(UserError, match="edited since"):
        check_releases(course)


def test_the_command_names_a_bad_unit_name_and_exits_non_zero(course):
    shutil.copytree(course.source(UNIT), course.source("week [2]"))
    refusal = regcourse("release", "--course", course.root, ok=False)
    assert "`week [2]` will not do" in refusal.stderr


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('smf.ols(\\"salary ~ cits\\"', 'smf.ols(\\"salary ~ 1\\"', "`f_time` does not pass"),
        ('score ~ colgpa\\"', 'score ~ actmth\\"', "`r2_gain` does not pass"),
    ],
    ids=["part A", "part B"],
)
def test_nbval_fails_on_a_wrong_solution(tmp_path, old, new, cause):
    course = course_with(tmp_path / "course", "05-f-tests")
    path = course.source("05-f-tests") / "05-f-tests.ipynb"
    path.write_text(path.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")
    assert cause in run("pytest", "--nbval-lax", "-x", "source", cwd=course.root, ok=False).stdout


def test_nbval_fails_when_a_documented_figure_is_changed(tmp_path):
    course = course_with(tmp_path / "course", "05-f-tests")
    for name in ("helpers", "data"):
        shutil.copytree(ROOT / name, course.root / name)
    ledger = next(
        p for p in course.root.glob("data/ledger/*.csv") if "c5-0035" in p.read_text("utf-8")
    )
    ledger.write_text(ledger.read_text("utf-8").replace(",21.844,", ",21.944,"), "utf-8")
    copy = {"PYTHONPATH": str(course.root)}
    failure = run("pytest", "--nbval-lax", "-x", "source", cwd=course.root, env=copy, ok=False)
    assert "the documented figure is 21.944" in failure.stdout


SECOND_VALUE = 'reference=lambda data: {}(data["salary"].std(), data["salary"].std() * {})'


@pytest.mark.parametrize(
    ("kind", "times", "refused"),
    [("AnyOf", "(29 / 24) ** 0.5", True), ("AnyOf", 1.002, False), ("Conventions", 1.1, False)],
)
def test_right_answers_may_differ_only_by_rounding(course, kind, times, refused):
    reference = 'reference=lambda data: data["salary"].std()'
    edit_exercises(course, reference, SECOND_VALUE.format(kind, times))
    faults = try_samples(Unit(course, UNIT), 4).faults
    assert ["differ by more than rounding on 4 of 4" in fault for fault in faults] == [
        True
    ] * refused


def test_a_choice_is_not_refused_for_a_mistake_that_seldom_changes_it(course):
    reference = 'reference=lambda data: data["salary"].std(), decimals=1'
    choice = 'lambda d: "yes", options=["yes", "no"], mistakes=[Mistake("m", "yes", "x")]'
    edit_exercises(course, reference, choice)
    findings = try_samples(Unit(course, UNIT), 4)
    assert not findings.faults and "on 4 of 4 samples" in findings.remarks[0]
