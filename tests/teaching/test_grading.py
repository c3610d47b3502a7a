"""Grading and regrading: what is redone, what is kept, and what stops before any change."""

import asyncio
import gc
import shutil
import signal
import sqlite3
import subprocess
import time

import psutil
import pytest
from nbformat.v4 import new_markdown_cell
from nbgrader.api import Gradebook

from helpers.errors import UserError
from helpers.teaching.adapter.gradebook import database_url
from helpers.teaching.course import Course
from helpers.teaching.pipeline.grading import grade
from helpers.teaching.release.publish import release
from helpers.teaching.running import forkserver
from helpers.teaching.running.job import Job
from helpers.teaching.running.runner import run_job
from helpers.teaching.settings import Limits
from helpers.teaching.simulation import simulate
from helpers.workspace.lab import fill_work_folder
from tests.small_course import (
    AUTOMATIC_POINTS,
    UNIT,
    answer,
    cell,
    edit_exercises,
    edit_source,
    graded_test,
    hand_in,
)
from tests.support import BIN, ROOT, course_with, read_rows, read_scores, regcourse
from tests.teaching.deciding import in_formgrader


@pytest.fixture
def inbox(course, tmp_path):
    hand_in(course, tmp_path / "in", "ann")
    hand_in(course, tmp_path / "in", "bo", mean_time_answer='mean_time = profs["time"].median()')
    return tmp_path / "in"


def scores(course):
    return read_scores(course.grades(UNIT))


def test_part_credit_reaches_the_gradebook(course, inbox):
    grade(course, UNIT, inbox)
    assert scores(course) == {"ann": 6, "bo": 5.5}
    with Gradebook(database_url(course.gradebook)) as book:
        assert book.find_submission(UNIT, "bo").score == 5.5
        assert book.find_submission(UNIT, "bo").max_score == 8
        assert book.find_grade("why", UNIT, UNIT, "bo").needs_manual_grade


def test_a_simulated_class_gets_its_expected_scores_both_ways(tmp_path):
    course = course_with(tmp_path / "course", "05-f-tests")
    expected = simulate(course, "5", tmp_path / "in", students=8, seed=2)
    saved = grade(course, "5", tmp_path / "in", way="saved")
    graded = grade(course, "5", tmp_path / "in")
    assert (saved.run, graded.run) == (0, 8)
    assert {row.student: row.score for row in graded.grades} == expected
    assert [(r.points, r.status) for r in saved.grades] == [
        (r.points, r.status) for r in graded.grades
    ]
    assert len(set(expected.values())) > 3


def test_grading_leaves_no_event_loop_open(course, inbox):
    def open_loops():
        loops = (
            found for found in gc.get_objects() if issubclass(type(found), asyncio.BaseEventLoop)
        )
        return {loop for loop in loops if not loop.is_closed()}

    before = open_loops()
    gc.disable()  # or a forgotten loop might be collected before it is seen
    try:
        grade(course, UNIT, inbox)
        assert open_loops() <= before
    finally:
        gc.enable()


def test_only_changed_code_is_run_again(course, inbox):
    assert grade(course, UNIT, inbox).run == 2
    assert grade(course, UNIT, inbox).run == 0
    hand_in(course, inbox, "ann", why="Other words.")
    hand_in(course, inbox, "bo")
    graded = grade(course, UNIT, inbox)
    assert (graded.run, graded.changed) == (1, {"bo": (5.5, 6)})
    assert len(list(course.root.glob("submitted/bo/*/.attempts/*/*.ipynb"))) == 2
    assert grade(course, UNIT, rerun=True).run == 2


def test_a_mended_key_rescores_from_the_stored_answers_and_keeps_marks(course, inbox):
    grade(course, UNIT, inbox)
    in_formgrader(course, "bo", 1.5, "Well *put*.<script>")
    edit_exercises(course, "decimals=1, points=2", "decimals=3, points=4")
    warnings = []
    graded = grade(course, UNIT, warn=warnings.append)
    assert "has been edited" in warnings[0]
    assert (graded.run, graded.changed) == (0, {"ann": (6, 8), "bo": (7, 9)})
    assert "Well <em>put</em>.&lt;script&gt;" in course.feedback(UNIT, "bo").read_text(
        encoding="utf-8"
    )


def test_an_edit_that_fails_the_gate_decides_no_grade(course, inbox):
    grade(course, UNIT, inbox)
    edit_exercises(course, ".std()", ".var()")
    with pytest.raises(UserError, match="fails its own check of `spread`"):
        grade(course, UNIT)
    assert scores(course) == {"ann": 6, "bo": 5.5}


def test_a_mark_on_prose_that_has_changed_is_queued_again(course, inbox):
    grade(course, UNIT, inbox)
    for student in ("ann", "bo"):
        in_formgrader(course, student, 2, "")
    hand_in(course, inbox, "ann", why="Second thoughts.")
    rows = {row.student: row for row in grade(course, UNIT, inbox).grades}
    assert (rows["ann"].to_mark, rows["bo"].to_mark) == (["why"], [])
    assert rows["ann"].points["why"] is None


def test_a_question_added_after_grading_costs_nobody_a_point(course, inbox):
    grade(course, UNIT, inbox)
    in_formgrader(course, "ann", 2, "Good.")
    new = [
        new_markdown_cell("More."),
        answer("more", "more = 1"),
        graded_test("more", "assert more", 5),
    ]
    edit_source(course, lambda notebook: notebook.cells.extend(new))
    release(course)
    hand_in(course, inbox, "cy")
    rows = {row.student: row for row in grade(course, UNIT, inbox).grades}
    assert (rows["ann"].score, rows["ann"].max_score, rows["ann"].status) == (
        8,
        8,
        "needs-attention",
    )
    assert (rows["cy"].score, rows["cy"].max_score, rows["cy"].status) == (11, 13, "graded")


def test_the_marks_of_a_dropped_question_return_with_it(course, inbox, tmp_path):
    grade(course, UNIT, inbox)
    in_formgrader(course, "ann", 2, "Good.")
    shutil.copytree(course.source(UNIT), tmp_path / "before")
    edit_source(course, lambda notebook: notebook.cells.remove(cell(notebook, "why")))
    text = (course.source(UNIT) / "exercises.py").read_text()
    edit_exercises(course, text[text.index("    Explain") : -2], "")
    release(course)
    ann = grade(course, UNIT).grades[0]
    assert (ann.score, ann.max_score, ann.status) == (6, 6, "graded")
    shutil.copytree(tmp_path / "before", course.source(UNIT), dirs_exist_ok=True)
    release(course)
    ann = grade(course, UNIT).grades[0]
    assert (ann.score, ann.mark_on("why").comment, ann.to_mark) == (8, "Good.", [])


@pytest.mark.parametrize(
    ("code", "points"),
    [
        ("import warnings\ndef double(x):\n    warnings.warn('old')\n    return 2 * x", 3),
        ("def double(x):\n    return 2", 0),
        ("get_ipython().showtraceback = lambda *a, **k: None\ndef double(x):\n    return 0", 0),
    ],
    ids=["a warning costs nothing", "a hidden test counts", "hidden tracebacks hide nothing"],
)
def test_plain_nbgrader_tests_work_and_stay_hidden(course, tmp_path, code, points):
    hand_in(course, tmp_path / "in", "ann", double_answer=code)
    assert grade(course, UNIT, tmp_path / "in").grades[0].points["double"] == points
    page = course.feedback(UNIT, "ann").read_text(encoding="utf-8")
    assert "hush" not in page
    assert ">21<" not in page


def test_a_plain_test_that_ends_in_a_numpy_zero_earns_zero(course, tmp_path):
    partial = "import numpy as np\nnp.float64(3 * (double(2) == 4))"
    edit_source(course, lambda notebook: cell(notebook, "double").update(source=partial))
    release(course)
    hand_in(course, tmp_path / "in", "ann", double_answer="double = abs")
    assert grade(course, UNIT, tmp_path / "in").grades[0].points["double"] == 0


def test_a_wrong_folder_stops_before_any_change(course, tmp_path):
    other = tmp_path / "other" / "ann"
    other.mkdir(parents=True)
    shutil.copy(ROOT / "release" / "05-f-tests" / "05-f-tests.ipynb", other)
    (tmp_path / "photos" / "holiday").mkdir(parents=True)
    for folder, cause in (
        ("other", "holds the assignment `05-f-tests`"),
        ("photos", "holds no notebook"),
        ("nowhere", "There is no"),
    ):
        with pytest.raises(UserError, match=cause):
            grade(course, UNIT, tmp_path / folder)
    assert not (course.root / "submitted").exists()


def test_a_lone_learner_grades_their_own_work_folder(course):
    (course.root / "course").mkdir()
    work = fill_work_folder(course.root)
    own = work / "release" / UNIT / f"{UNIT}.ipynb"
    shutil.move(hand_in(course, course.root / "draft", "ann"), own)
    written = own.read_bytes()
    (own.parent / "keys.json").unlink()
    fill_work_folder(course.root)
    assert own.read_bytes() == written
    assert (own.parent / "keys.json").exists()
    first_try = {"mean_time_answer": "a = 1\nb = 2\nc = 3\nmean_time = a + b + c + 9"}
    shutil.move(hand_in(course, course.root / "draft", "ann", **first_try), own.with_stem("old"))
    regcourse("grade", UNIT, "work", cwd=course.root)
    assert scores(course) == {"me": AUTOMATIC_POINTS}
    grade(course, UNIT, own.with_stem("old"))
    assert scores(course) == {"me": AUTOMATIC_POINTS - 1}


def test_a_killed_run_leaves_the_gradebook_whole_and_a_second_run_must_wait(course, tmp_path):
    for number in range(12):
        slow = "import time; time.sleep(0.4)\ndouble = lambda x: 2 * x"
        hand_in(course, tmp_path / "in", f"s{number}", double_answer=slow)
    command = [BIN / "regcourse", "grade", UNIT, tmp_path / "in", "--jobs", "1"]
    first = psutil.Popen(command, cwd=course.root, stdout=subprocess.DEVNULL)
    while not list(course.root.glob("autograded/*/*/result.json")):
        assert first.poll() is None
        time.sleep(0.05)
    with pytest.raises(UserError, match="Another release or grading run"):
        grade(course, UNIT)
    started = first.children(recursive=True)
    first.kill()
    first.wait()

    while any(p.is_running() and p.status() != psutil.STATUS_ZOMBIE for p in started):
        time.sleep(0.05)
    with sqlite3.connect(course.gradebook) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    assert 0 < grade(course, UNIT, tmp_path / "in").run < 12
    assert list(scores(course).values()) == [AUTOMATIC_POINTS] * 12


def test_ctrl_c_does_not_wait_for_an_endless_loop(course, tmp_path):
    (course.root / "course.toml").write_text(
        "[grading]\ncell_seconds = 900\nnotebook_seconds = 900"
    )
    hand_in(course, tmp_path / "in", "ann")
    hand_in(course, tmp_path / "in", "bo", spread_answer="import time; time.sleep(900)")
    command = [BIN / "regcourse", "grade", UNIT, tmp_path / "in"]
    # A test run that was started in the background would pass on its deafness to Ctrl+C.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    run = subprocess.Popen(command, cwd=course.root, stderr=subprocess.PIPE)
    signal.signal(signal.SIGINT, before)
    while not list(course.root.glob("autograded/*/*/result.json")):
        assert run.poll() is None
        time.sleep(0.05)
    run.send_signal(signal.SIGINT)
    assert b"Traceback" not in run.communicate(timeout=120)[1]
    assert run.returncode != 0


def test_without_forking_no_code_runs_until_the_instructor_opts_out(course, inbox, monkeypatch):
    monkeypatch.setattr(forkserver, "CAN_FORK", False)
    said = []
    assert grade(course, UNIT, inbox, warn=said.append).run == 0
    assert "cannot confine students' code, so none is run" in said[0]
    (course.root / "course.toml").write_text("[grading]\nconfine = false")
    grade(Course(course.root), UNIT, inbox)
    assert scores(course) == {"ann": 6, "bo": 5.5}


def test_a_notebook_has_a_limit_of_its_own_on_time(course, tmp_path):
    (course.root / "course.toml").write_text("[grading]\nnotebook_seconds = 4")
    hand_in(course, tmp_path / "in", "ann", spread_answer="import time; time.sleep(20)")
    grade(course, UNIT, tmp_path / "in")
    row = read_rows(course.grades(UNIT))["ann"]
    assert (row["status"], row["score"]) == ("needs-attention", "1")
    assert "used up its time" in row["note"]


def test_a_cluster_finishes_although_a_worker_is_killed(course, tmp_path):
    distributed = pytest.importorskip("distributed")
    for number in range(8):
        slow = "import time; time.sleep(0.5)\ndouble = lambda x: 2 * x"
        hand_in(course, tmp_path / "in", f"s{number}", double_answer=slow)
    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    with distributed.LocalCluster(host="127.0.0.1", local_directory=tmp_path, **options) as cluster:
        victim = psutil.Process(cluster.workers[0].pid)

        def kill_one(done, total):
            if done == 2:
                victim.kill()

        grade(
            course, UNIT, tmp_path / "in", scheduler=cluster.scheduler_address, on_progress=kill_one
        )
        assert not victim.is_running() or victim.status() == psutil.STATUS_ZOMBIE
    assert list(scores(course).values()) == [AUTOMATIC_POINTS] * 8


def test_a_lost_scheduler_fails_nobody_and_keeps_what_was_graded(course, tmp_path):
    distributed = pytest.importorskip("distributed")
    for number in range(6):
        hand_in(course, tmp_path / "in", f"s{number}")
    options = {"n_workers": 1, "threads_per_worker": 1, "dashboard_address": None}
    with distributed.LocalCluster(host="127.0.0.1", local_directory=tmp_path, **options) as cluster:
        address, lose = cluster.scheduler_address, lambda done, total: cluster.close()
        with pytest.raises(UserError, match="connection to the Dask scheduler was lost"):
            grade(course, UNIT, tmp_path / "in", scheduler=address, on_progress=lose)
    rows = read_rows(course.grades(UNIT)).values()
    assert {row["score"] for row in rows} == {"6", ""}
    assert all(row["score"] or "not been graded yet" in row["note"] for row in rows)
    grade(course, UNIT)
    assert list(scores(course).values()) == [AUTOMATIC_POINTS] * 6


def test_a_worker_with_another_version_is_refused():
    with pytest.raises(UserError, match="another version"):
        run_job(Job(("1",), frozenset(), {}, Limits(), confined=True, version="other"))


def test_work_on_a_plain_question_counts_wherever_it_was_typed(course, tmp_path):
    double, unsolved = "def double(x):\n\treturn 2 * x", "raise NotImplementedError()"
    habits = {
        "timed": {"double_answer": f"%%time\n{double}"},
        "in-the-test": {"double_answer": unsolved, "double": f"{double}\nassert double(1) == 2"},
        "one-cell-up": {"double_answer": "", "spread": f'check("spread", spread)\n{double}'},
        "pasted-id": {"student-id": 'STUDENT_ID = "\xa0pasted-id\xa0"'},
    }
    for student, sources in habits.items():
        hand_in(course, tmp_path / "in", student, **sources)
    rows = grade(course, UNIT, tmp_path / "in").grades
    assert {row.student: row.score for row in rows} == dict.fromkeys(habits, AUTOMATIC_POINTS)
    assert "needs-attention" not in {row.status for row in rows}
