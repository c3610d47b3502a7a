"""Rosters and gradebook files, as systems write them and as people save them again."""

import openpyxl
import pytest

from helpers.errors import UserError
from helpers.teaching.lms.roster import Roster
from helpers.teaching.lms.table import read_number
from tests.teaching.lms import downloads as sim

NAMES = [student.name for student in sim.CLASS]


@pytest.mark.parametrize("system", sim.ENTRY)
def test_a_title_a_blank_row_and_a_row_of_totals_are_no_students(tmp_path, system):
    rows = [["Autumn term"], *sim.gradebook_rows(system), [], ["Total"]]
    roster = Roster(sim.write_gradebook(tmp_path, system, rows))
    assert roster.system.name.lower() == system
    assert [student.name for student in roster.students] == NAMES
    assert roster.system.columns(roster.table)[-1].maximum == 8


def test_a_workbook_will_do_as_a_roster(tmp_path):
    book = openpyxl.Workbook()
    for row in (["Student ID", "Surname", "First name"], [41877, "Vellori", "Tamsin"]):
        book.active.append(row)
    book.save(tmp_path / "class.xlsx")
    (student,) = Roster(tmp_path / "class.xlsx").students
    assert (student.name, student.ids) == ("Tamsin Vellori", {"number": "41877"})


def test_moodles_course_export_is_known_by_its_columns(tmp_path):
    (tmp_path / "course.csv").write_text(
        "First name,Last name,ID number,Email address,Assignment: Week 1 (Real),Course total (Real)\n"
        "Tamsin,Vellori,,tv@example.edu,-,-\n"
    )
    roster = Roster(tmp_path / "course.csv")
    assert (roster.system.name, roster.students[0].ids) == ("Moodle", {"email": "tv@example.edu"})
    assert roster.system.columns(roster.table)[0].title == "Week 1"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Kennung,Status\nTeilnehmer 1,x\n", "language to English"),
        ("name,mark\nAnn,1\n", "no column of ids"),
        ("id,name\n1,Ann\n,Bo\n3,Cy\n", "no id in row 3"),
        ("id,name\n1,Ann\n2,Lee, Bo\n3,Cy\n", "more cells in row 3"),
    ],
)
def test_an_unclear_roster_is_refused_with_the_cause(tmp_path, text, cause):
    (tmp_path / "roster.csv").write_text(text)
    with pytest.raises(UserError, match=cause):
        Roster(tmp_path / "roster.csv")


def test_points_are_read_in_any_locale():
    spelled = ["20", "17,5", "20.00000", "1,000.00", "1.000,00", "2.00E+01", "EX", "nan"]
    assert list(map(read_number, spelled)) == [20, 17.5, 20, 1000, 1000, 20, None, None]
