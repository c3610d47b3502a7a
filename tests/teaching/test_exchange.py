"""nbgrader's exchange, there and back, with a hub's configuration."""

from datetime import UTC, datetime, timedelta

from nbgrader.api import Gradebook

from helpers.teaching.adapter.gradebook import database_url
from tests.small_course import UNIT
from tests.support import read_rows
from tests.teaching.deciding import in_formgrader
from tests.teaching.hub import Hub


def test_work_goes_out_comes_back_twice_and_gets_its_feedback(released_once, tmp_path):
    hub = Hub(released_once, tmp_path)
    course = hub.course
    (course.root / "course.toml").write_text("[late]\npercent_off = 25")
    with Gradebook(database_url(course.gradebook)) as book:
        book.update_or_create_assignment(
            UNIT, duedate=f"{datetime.now(UTC) - timedelta(hours=1):%F %T} UTC"
        )
    hub.nbgrader("instructor", "release_assignment", UNIT)
    hub.nbgrader("ann", "fetch_assignment", UNIT)
    assert not (hub.home("ann") / UNIT / "exercises.py").exists()
    for answers, score in (({"mean_time_answer": "mean_time = 99"}, "5"), ({}, "8")):
        hub.solve("ann", **answers)
        hub.nbgrader("ann", "submit", UNIT)
        hub.nbgrader("instructor", "collect", UNIT, "--update")
        hub.nbgrader("instructor", "autograde", UNIT)
        (row,) = read_rows(course.grades(UNIT)).values()
        assert (row["status"], row["score"]) == ("graded", score)
        in_formgrader(course, row["student"], 2, "Well put.")
    assert row["recorded"] == "6" and "Not used" not in row["note"]

    hub.nbgrader("instructor", "release_feedback", UNIT)
    hub.nbgrader("ann", "fetch_feedback", UNIT)
    (page,) = hub.home("ann").glob(f"{UNIT}/feedback/*/{UNIT}.html")
    assert "Well put." in page.read_text(encoding="utf-8")
