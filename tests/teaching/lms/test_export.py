"""What is written into the instructor's gradebook file, and what stops the export."""

import csv
import zipfile

import pytest

from helpers.errors import UserError
from helpers.teaching.course import Course
from helpers.teaching.pipeline.export import export
from helpers.teaching.pipeline.grading import grade
from helpers.teaching.release.publish import release
from tests.small_course import UNIT, answer, cell, edit_exercises, edit_source, graded_test, hand_in
from tests.support import read_rows
from tests.teaching.deciding import settle, tick
from tests.teaching.lms import downloads as sim


def exported(course, tmp_path, settings="", rows=None, **options):
    """The unit's cells, in the order of the class."""
    (course.root / "course.toml").write_text(settings, encoding="utf-8")
    gradebook = sim.write_gradebook(tmp_path, "canvas", rows)
    done = export(Course(course.root), UNIT, gradebook, warn=lambda text: None, **options)
    with done.gradebook.open(encoding="utf-8", newline="") as file:
        return [row[6] for row in csv.reader(file)][3:8]


def changed(row, column, text):
    rows = sim.gradebook_rows("canvas")
    rows[row][column] = text
    return rows


LATE_COSTS = "[late]\npercent_off = 50\n[units.week-1]\n"


@pytest.mark.parametrize(
    ("settings", "cells"),
    [
        ("", "8.00|8.00|7.50|8.00|"),
        ('[grades]\nmissing = "zero"', "8.00|8.00|7.50|8.00|0.00"),
        ('[units.week-1]\nmissing = "zero"\nextensions.pmarrow = 2999-01-01', "8.00|8.00|7.50|8.00|"),
        ('[units.week-1]\nmissing = "zero"\nexcused = ["Pia Marrow", 48201]', "EX|8.00|7.50|8.00|EX"),
        (LATE_COSTS, "8.00|4.00|7.50|8.00|"),
        (LATE_COSTS + "extensions.z_nunez = 2026-10-09", "8.00|8.00|7.50|8.00|"),
        (LATE_COSTS + 'overrides.004182 = {score = 7, reason = "Ill"}', "8.00|7.00|7.50|8.00|"),
        ("[late]\npercent_per_day = 10\n[units.week-1]\ndays_late.z_nunez = 3", "8.00|5.60|7.50|8.00|"),
        ('[units.week-1]\ngroups.Alder = ["j.ombray", "pmarrow"]', "8.00|8.00|7.50|8.00|7.50"),
    ],
)  # fmt: skip
def test_the_course_file_decides(marked, tmp_path, settings, cells):
    assert "|".join(exported(marked, tmp_path, settings)) == cells


def test_new_points_on_a_plain_test_are_scored_before_the_export(marked, tmp_path):
    edit_source(
        marked, lambda notebook: cell(notebook, "double").metadata.nbgrader.update(points=5)
    )
    cells = exported(marked, tmp_path, rescale=True)
    assert cells[:3] == ["8.00", "8.00", "7.60"]  # 10, 10 and 9.5 of 10, on the column's 8


def test_what_was_decided_in_the_lms_stays(marked, tmp_path):
    rows = changed(3, 6, "EX")
    rows[7][6] = "5.00"
    cells = exported(marked, tmp_path, '[grades]\nmissing = "zero"', rows)
    assert (cells[0], cells[4]) == ("EX", "5.00")


def test_an_open_case_stops_the_export_until_it_is_settled_or_left_out(marked, tmp_path):
    by_the_day = "[late]\npercent_per_day = 10"
    with pytest.raises(UserError, match=r"^1 case needs attention"):
        exported(marked, tmp_path, by_the_day)
    assert not list(marked.root.glob("grades/*canvas*"))
    assert exported(marked, tmp_path, by_the_day, finished_only=True)[:2] == ["8.00", ""]
    with zipfile.ZipFile(marked.root / "grades" / "week-1-canvas-feedback.zip") as pages:
        assert [name.split("_")[1] for name in pages.namelist()] == ["48201", "48203", "48204"]
    settle(marked, "48202")
    assert exported(marked, tmp_path, by_the_day)[1] == "7.20"


def test_an_override_is_listed_keeps_its_reason_and_survives_a_regrade(marked):
    settings = '[units.week-1]\noverrides.tvellori = {score = 3, reason = "Seen in person"}'
    (marked.root / "course.toml").write_text(settings)
    assert grade(marked, UNIT).changed == {"48201": (8, 3)}
    assert grade(marked, UNIT).changed == {}
    row = read_rows(marked.grades(UNIT))["48201"]
    assert (row["score"], "Seen in person" in row["note"]) == ("3", True)
    page = marked.feedback(UNIT, "48201").read_text(encoding="utf-8")
    assert '<p class="score">3 ' in page
    assert "Seen in person" not in page


def test_export_announces_a_score_that_has_changed_since_grading(marked, tmp_path):
    (marked.root / "course.toml").write_text(
        '[units.week-1]\noverrides.iquill = {score = 3, reason = "Oral"}'
    )
    said = []
    export(marked, UNIT, sim.write_gradebook(tmp_path, "canvas"), warn=said.append)
    assert said == ["In `week-1`, the score of 48204 changed from 8 to 3."]


def test_an_edit_since_grading_reaches_page_grade_file_and_gradebook(marked, tmp_path):
    edit_exercises(
        marked, '"Mentions skew.", 2)', '"Names the tail.", 1), RubricItem("b", "Other.", 1)'
    )
    assert exported(marked, tmp_path)[0] == "7.00"
    assert read_rows(marked.grades(UNIT))["48201"]["score"] == "7"
    page = marked.feedback(UNIT, "48201").read_text(encoding="utf-8")
    assert '<p class="score">7 ' in page
    assert "Names the tail." in page
    assert "Other." not in page


def test_a_question_that_was_never_seen_costs_nothing(marked, tmp_path):
    new = [answer("more", "more = 1"), graded_test("more", "assert more", 2)]
    edit_source(marked, lambda notebook: notebook.cells.extend(new))
    release(marked)
    settle(marked, "48201")
    assert exported(marked, tmp_path, rescale=True, finished_only=True)[0] == "8.00"
    row = read_rows(marked.grades(UNIT))["48201"]
    assert (row["score"], row["max_score"], row["recorded"]) == ("8", "8", "10")


@pytest.mark.parametrize(
    ("terms", "cells"),
    [('drop = ["A1"]', "8.00|8.00|8.00"), ("points = {mean_time = 9}", "8.00|8.00|5.75"), ("points = {why = 10}", "8.00|8.00|7.75")],
)  # fmt: skip
def test_a_question_can_be_dropped_or_weighted_in_the_course_file(marked, tmp_path, terms, cells):
    # The third student has half of A1's point: 7 of 7, 11.5 of 16 and 15.5 of 16.
    found = exported(marked, tmp_path, f"[units.week-1]\n{terms}", rescale=True)
    assert "|".join(found[:3]) == cells


def test_a_plain_roster_and_the_lmss_file_agree_on_logins(course, tmp_path):
    (tmp_path / "list.csv").write_text("id,name\ntvellori,Tamsin Vellori\niquill,Idris Quill\n")
    for login in ("tvellori", "iquill"):
        hand_in(course, tmp_path / "in", login, why="")
    grade(course, UNIT, tmp_path / "in", roster=tmp_path / "list.csv")
    assert exported(course, tmp_path) == ["6.00", "", "", "6.00", ""]


OTHERS = [sim.Student("A", f"Stranger{n}", f"s{n}", 50 + n) for n in range(5)]


@pytest.mark.parametrize(
    ("rows", "options", "cause"),
    [
        (sim.gradebook_rows("canvas", OTHERS), {}, "lists 0 of the 4 who handed in"),
        (changed(0, 6, "Homework (7731)"), {}, "Name one of `Quiz`, `Homework` with `--column`"),
        (changed(2, 6, "100.00"), {}, "out of 100, but `week-1` has 8"),
        (
            [["Teilnehmer", "Vollständiger Name", "Bewertung"], ["1", "Ann Aldous", ""]],
            {},
            "English",
        ),
        (None, {"lms": "moodle"}, "comes from Canvas, not Moodle"),
        (changed(3, 2, "4.18E+11"), {}, "row 4: a spreadsheet has rounded it"),
        (changed(3, 1, "48202"), {}, "to two students, in rows 4 and 5"),
        (None, {"settings": '[units.week-1]\nexcused = ["pmarow"]'}, "Did you mean `pmarrow`"),
    ],
)
def test_what_does_not_match_is_named_and_nothing_changes(marked, tmp_path, rows, options, cause):
    register = (marked.root / ".regcourse" / "students.json").read_bytes()
    with pytest.raises(UserError, match=cause):
        exported(marked, tmp_path, rows=rows, **options)
    assert (marked.root / ".regcourse" / "students.json").read_bytes() == register
    assert not list(marked.root.glob("grades/*canvas*"))


def test_another_title_or_maximum_is_used_on_request(marked, tmp_path):
    rows = changed(0, 6, "Homework (7731)")
    rows[2][6] = "100.00"
    cells = exported(marked, tmp_path, rows=rows, column="homework", rescale=True)
    assert cells == ["100.00", "100.00", "93.75", "100.00", ""]


def test_a_file_saved_again_by_a_spreadsheet_comes_back_as_it_was_saved(marked, tmp_path):
    rows = [
        [cell.replace(".00", "").replace(".50", ",5").lstrip("0") for cell in row]
        for row in sim.gradebook_rows("canvas")
    ]
    saved_as = {"encoding": "cp1252", "delimiter": ";", "lineterminator": "\r\n"}
    done = export(marked, UNIT, sim.write_gradebook(tmp_path, "canvas", rows, **saved_as))
    for row, points in enumerate(["8,00", "8,00", "7,50", "8,00"], 3):
        rows[row][6] = points
    assert done.gradebook.read_bytes() == sim.as_bytes(rows, **saved_as)
    with pytest.raises(UserError, match="is what `export` wrote"):
        export(marked, UNIT, done.gradebook)


def test_names_and_comments_stay_text(marked, tmp_path):
    rows = sim.gradebook_rows("blackboard")
    rows = [[*row[:6], row[7], "Feedback to Learner" * (row is rows[0])] for row in rows]
    rows[1][1], rows[2][7] = "<script>../x", "My own words"
    tick(marked, "48201", comment="=1+1 <script>")
    done = export(marked, UNIT, sim.write_gradebook(tmp_path, "blackboard", rows))
    cells = list(csv.reader(done.gradebook.read_text("utf-16").splitlines(), delimiter="\t"))
    assert cells[1][7].startswith("Result: 8 out of 8 points.")
    assert cells[1][7].endswith("Mentions skew. =1+1 &lt;script&gt;")
    assert cells[2][7] == "My own words"
    page = marked.feedback(UNIT, "48201").read_text(encoding="utf-8")
    assert "&lt;script&gt;../x Vellori" in page
    assert "<script" not in page


def test_a_username_that_lost_its_zeros_is_named(course, tmp_path):
    student = sim.Student("Ann", "Aldous", "0041877", 1)
    entries = {sim.blackboard(student, sim.FILE, sim.EVENING): b"{"}
    grade(course, UNIT, sim.write_zip(tmp_path / "in.zip", entries))
    rows = sim.gradebook_rows("blackboard", [sim.Student("Ann", "Aldous", "41877", 1)])
    with pytest.raises(UserError, match="dropped the leading zeros"):
        export(course, UNIT, sim.write_gradebook(tmp_path, "blackboard", rows))
    rows = sim.gradebook_rows("blackboard", [student])
    done = export(
        course, UNIT, sim.write_gradebook(tmp_path, "blackboard", rows), finished_only=True
    )
    assert done.gradebook.read_bytes() == sim.as_bytes(rows, **sim.SAVED_AS["blackboard"])
