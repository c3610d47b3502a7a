"""Every release must open, and reproduce, the course folders that earlier ones wrote.

If a test here fails, mend the code. Instructors cannot make their folders again either.
"""

import json
import shutil
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from helpers import check, my_data
from helpers.errors import UserError
from helpers.teaching.course import Course
from helpers.teaching.pipeline.export import export
from helpers.teaching.pipeline.grading import grade
from tests.support import ROOT, killed_after, read_rows

UNIT = "week-1"
VERSIONS = sorted(path.parent for path in Path(__file__).parent.glob("stored/*/course"))


@pytest.fixture(params=VERSIONS, ids=lambda path: path.name)
def stored(request):
    return request.param


@pytest.fixture
def course(stored, tmp_path):
    return Course(shutil.copytree(stored / "course", tmp_path / "course"))


def test_the_first_release_is_stored_and_names_no_machine():
    assert VERSIONS[0].name == "0.1.0"
    for path in (path for folder in VERSIONS for path in folder.rglob("*") if path.is_file()):
        for place in (str(ROOT), "/tmp/", "/home/", "site-packages"):
            assert place.encode() not in path.read_bytes(), path


def test_grading_gives_the_same_grades_every_time(course):
    before, columns = read_rows(course.grades(UNIT)), ["status", "score", "max_score", "why"]
    assert grade(course, UNIT).changed == {}
    after = read_rows(course.grades(UNIT))
    assert list(after) == list(before)
    for student, row in before.items():
        assert [after[student][name] for name in columns] == [row[name] for name in columns]
    assert "Reason: One day is right. Late penalty" in after["48202"]["note"]
    assert (grade(course, UNIT).run, read_rows(course.grades(UNIT))) == (0, after)
    assert not list(course.root.glob("grades/*edited*"))


@pytest.mark.parametrize("writes", [None, 1, 4, 7, 10, 14, 20, 30])
def test_marks_ticks_comments_and_settled_cases_are_whole(course, writes):
    with killed_after(writes):
        grade(course, UNIT)
    rows = {row.student: row for row in grade(course, UNIT).grades}
    marks = {student: row.mark_on("why") for student, row in rows.items() if row.marks}
    assert {student: (m.points, m.ticked, m.comment) for student, m in marks.items()} == {
        "48201": (None, ("skew",), ""),
        "48202": (None, ("skew",), "Say which tail, Zoë."),
        "48203": (None, ("skew",), ""),
        "48204": (0.5, None, ""),
    }
    settled = {student: row.settlement for student, row in rows.items() if row.settlement}
    assert {student: (case.total, case.reason) for student, case in settled.items()} == {
        "48202": (None, "One day is right"),
        "48205": (4, "Examined orally"),
    }
    page = course.feedback(UNIT, "48202").read_text(encoding="utf-8")
    assert "Say which tail, Zoë." in page
    assert "Mentions skew." in page


def test_export_gives_the_same_gradebook_and_returns_each_page(stored, course):
    name = f"{UNIT}-canvas.csv"
    (course.root / "grades" / name).unlink()
    done = export(course, UNIT, stored / "canvas.csv")
    assert done.gradebook.read_bytes() == (stored / "course" / "grades" / name).read_bytes()
    # In full; 10% of 8 off; a mistake for half a point; 0.5 of 2 for prose; a total that was given.
    assert [row.recorded for row in done.filled] == [8, 7.2, 7.5, 6.5, 4]
    with zipfile.ZipFile(done.feedback) as pages:
        ids = [name.split("_")[-3:-1] for name in pages.namelist()]
    assert ids == [[f"4820{n}", f"990040{n}"] for n in range(1, 5)]


def test_the_stored_release_still_checks_answers(course, monkeypatch, capsys):
    monkeypatch.chdir(course.release(UNIT))
    check("mean_time", 6.79)
    check("mean_time", 6)
    check("spread", my_data("tvellori")["salary"].std())
    printed = capsys.readouterr().out
    for words in ("✓ Correct", "This is the median.", "● Recorded"):
        assert words in printed


def raise_format(path):
    record = json.loads(path.read_bytes())
    path.write_text(json.dumps(record | {"format": 1000}), encoding="utf-8")


@pytest.mark.parametrize(
    "name",
    [
        ".regcourse/students.json",
        "submitted/48201/*/**/*.json",
        f"autograded/48201/{UNIT}/result.json",
    ],
)
def test_a_newer_record_is_named_and_left_alone(course, name):
    path = next(course.root.glob(name))
    raise_format(path)
    before = path.read_bytes(), course.grades(UNIT).read_bytes()
    with pytest.raises(UserError, match=f"{path.name}.*newer version"):
        grade(course, UNIT)
    assert (path.read_bytes(), course.grades(UNIT).read_bytes()) == before


def test_only_a_damaged_record_is_to_be_deleted(course):
    path = course.root / ".regcourse" / "students.json"
    raise_format(path)
    with pytest.raises(UserError, match=r"Install that version.*Do not delete"):
        grade(course, UNIT)
    path.write_bytes(path.read_bytes()[:40])
    with pytest.raises(UserError, match=r"is damaged\. Delete it"):
        grade(course, UNIT)


def test_a_newer_gradebook_is_not_read_as_if_it_had_no_marks(course):
    with closing(sqlite3.connect(course.gradebook)) as database:
        database.execute("CREATE TABLE regcourse_marks_v1000 (content)")
    with pytest.raises(UserError, match=r"`gradebook\.db` was written by a newer version"):
        grade(course, UNIT)


def test_newer_keys_tell_the_student_what_to_do(course, monkeypatch):
    raise_format(course.release(UNIT) / "keys.json")
    monkeypatch.chdir(course.release(UNIT))
    with pytest.raises(UserError, match="newer version"):
        check("mean_time", 6.79)
