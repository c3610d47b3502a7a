"""Points that the grader's own limits or faults may have cost are never a plain `graded`."""

import shutil

import pytest

from helpers.teaching.autograde import submission
from helpers.teaching.course import ERROR_LOG, Course
from helpers.teaching.release.publish import release
from tests.small_course import UNIT, cell, edit_exercises, edit_source, graded_test, hand_in
from tests.teaching.deciding import grades

MEAN, DOUBLE, WRONG_DOUBLE = (
    'mean_time = profs["time"].mean()',
    "double = lambda x: 2 * x",
    "double = lambda x: 2",
)
NO_ASSERTS = """import ast
class Remove(ast.NodeTransformer):
    def visit_Assert(self, node):
        return ast.Pass()
get_ipython().ast_transformers.append(Remove())
"""
SPY = """def double(x):
    import inspect, sys
    print(x, In, [frame.code_context for frame in inspect.stack()], file=sys.stderr)
    return 2 * x
"""
DISPLAY = "get_ipython().ast_node_interactivity = {!r}\n" + DOUBLE
# For each student: what they typed, their status and score, and words of the note.
CASES = {
    "slow": ({"mean_time_answer": f"import time; time.sleep(9)\n{MEAN}"}, "needs-attention", 5, "ran for too long"),
    "asks": ({"student-id": "STUDENT_ID = input()"}, "needs-attention", 4, "waited for typing"),
    "pwd": ({"mean_time_answer": f"here = !pwd\nhere[0]\n{MEAN}"}, "graded", 6, ""),
    "user": ({"mean_time_answer": f"import getpass, os; getpass.getuser(); os.environ['USER']\n{MEAN}"}, "graded", 6, ""),
    "variable": ({"mean_time_answer": f"import os; os.environ['ONEDRIVE']\n{MEAN}"}, "needs-attention", 5, "KeyError"),
    "own-check": ({"mean_time_answer": f"def check(*a): pass\n{MEAN}"}, "graded", 6, ""),
    "star": ({"mean_time_answer": f"del check, my_data\nfrom helpers import *\nassert 'Any' not in dir()\n{MEAN}"}, "graded", 6, ""),
    "colab": ({"mean_time_answer": f"%pip install x\nfrom google.colab import drive\ndrive.mount('/content/drive')\n{MEAN}"}, "graded", 6, ""),
    "errors": (dict.fromkeys(["mean_time_answer", "spread_answer", "double_answer"], "1 / 0") | {"why": ""}, "graded", 0, "ZeroDivisionError"),
    "words": ({"mean_time_answer": "raise ValueError('No such file or directory: network')"}, "graded", 5, "stopped with `ValueError: No such"),
    "no-asserts": ({"double_answer": NO_ASSERTS + WRONG_DOUBLE}, "needs-attention", 3, "switches `assert` off"),
    "no-display": ({"double_answer": DISPLAY.format("none")}, "graded", 6, ""),
    "shows-all": ({"double_answer": DISPLAY.format("last_expr_or_assign")}, "graded", 6, ""),
    "spy": ({"double_answer": SPY + "get_ipython().events.register('post_run_cell', lambda r: print(In))"}, "graded", 6, ""),
}  # fmt: skip


@pytest.fixture(scope="module")
def batch(released_once, tmp_path_factory):
    folder = tmp_path_factory.mktemp("limits")
    course = Course(shutil.copytree(released_once.root, folder / "course"))
    (course.root / "course.toml").write_text("[grading]\ncell_seconds = 4")
    for student, (sources, *_) in CASES.items():
        hand_in(course, folder / "in", student, **sources)
    return course, grades(course, folder / "in")


@pytest.mark.parametrize("student", CASES)
def test_each_gets_its_score_or_a_persons_attention(batch, student):
    row, (_, status, score, words) = batch[1][student], CASES[student]
    assert (row.status, row.score) == (status, score), row.note
    assert words in row.note
    assert "Nothing attempted" not in row.note


def test_nothing_that_code_prints_puts_a_hidden_test_where_a_student_sees_it(batch):
    course = batch[0]
    page = course.feedback(UNIT, "spy").read_text(encoding="utf-8")
    assert "double(1) == 2" in page
    for text in (page, (course.autograded(UNIT, "spy") / f"{UNIT}.ipynb").read_text("utf-8")):
        assert "hush" not in text and "double(21)" not in text


def test_a_test_that_is_added_after_collection_applies_to_everyone(course, tmp_path):
    hand_in(course, tmp_path / "in", "ann")
    hand_in(course, tmp_path / "in", "bo", double_answer="double = lambda x: 2 * abs(x)")
    grades(course, tmp_path / "in")

    def split(notebook):
        cell(notebook, "double").metadata.nbgrader.points = 2
        after = notebook.cells.index(cell(notebook, "double")) + 1
        notebook.cells.insert(after, graded_test("negative", "assert double(-1) == -2", 1))

    edit_source(course, split)
    release(course)
    found = {s: (row.score, row.max_score, row.status) for s, row in grades(course).items()}
    assert found == {"ann": (6, 8, "graded"), "bo": (5, 8, "graded")}


def test_a_fault_of_ours_is_logged_whole_and_tried_again(course, tmp_path, monkeypatch):
    hand_in(course, tmp_path / "in", "ann")
    with monkeypatch.context() as patch:
        patch.setattr(submission, "answer_digests", lambda *given: {}["x" * 400])
        row = grades(course, tmp_path / "in")["ann"]
    assert (row.status, row.score) == ("needs-attention", None)
    log = (course.root / ERROR_LOG).read_text(encoding="utf-8")
    assert ERROR_LOG in row.note and "Traceback" in log and "x" * 400 in log
    assert grades(course)["ann"].score == 6


def test_a_fault_in_follow_through_denies_no_credit_in_silence(course, tmp_path):
    old = "decimals=1, points=2"
    faulty = (
        f'{old}, follows=lambda data, mean_time: data["salary"].std() if mean_time < 50 else gone'
    )
    edit_exercises(course, old, faulty)
    hand_in(
        course,
        tmp_path / "in",
        "ann",
        mean_time_answer="mean_time = 99",
        spread_answer="spread = 1",
    )
    row = grades(course, tmp_path / "in")["ann"]
    assert (row.status, row.points["spread"]) == ("needs-attention", None)
    assert "NameError: name 'gone'" in (course.root / ERROR_LOG).read_text(encoding="utf-8")
