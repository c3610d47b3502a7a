"""A simulated class, as each system would give it: the zip of submissions and the gradebook."""

import csv
import io
import zipfile
from dataclasses import dataclass
from datetime import datetime
from functools import cache

from helpers.teaching import cells
from helpers.teaching.course import Course
from helpers.teaching.simulation import solved
from helpers.teaching.unit import Unit
from tests.small_course import UNIT, cell

FILE = f"{UNIT}.ipynb"
MEDIAN = 'mean_time = profs["time"].median()'  # half a point off
DUE = f"[units.{UNIT}]\ndue = 2026-10-04T23:59:00\n"
MORNING, EVENING = datetime(2026, 10, 4, 9, 26), datetime(2026, 10, 4, 23, 41)
NEXT_DAY = datetime(2026, 10, 5, 1, 4)


@dataclass(frozen=True)
class Student:
    first: str
    last: str
    login: str
    number: int

    @property
    def name(self):
        return f"{self.first} {self.last}"


PLAIN = Student("Tamsin", "Vellori", "tvellori", 1)
LATE = Student("Zoë", "Núñez-Kestrel", "z_nunez", 2)
RENAMED = Student("Juno", "O'Mbray", "j.ombray", 3)
REPEATED = Student("Idris", "Quill", "iquill", 4)
MISSING = Student("Pia", "Marrow", "pmarrow", 5)
CLASS = [PLAIN, LATE, RENAMED, REPEATED, MISSING]


@cache
def _unit(root):
    return Unit(Course(root), UNIT)


def notebook(course, typed_id, **sources):
    made = solved(_unit(course.root), typed_id)
    for name, source in sources.items():
        cell(made, name).source = source
    return cells.notebook_bytes(made)


def write_zip(path, entries):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in entries.items():
            archive.writestr(name, content)
    return path


def canvas(who, file, time, upload=1):
    lead = "".join(filter(str.isalpha, who.last + who.first)).lower()
    late = "_LATE" * (time >= NEXT_DAY)
    return f"{lead}{late}_{48200 + who.number}_{9900300 + 100 * upload + who.number}_{file}"


def moodle(who, file, time, base=310440):
    return f"{who.name.replace(chr(39), '')}_{base + who.number}_assignsubmission_file/{file}"


def blackboard(who, file, time):
    return f"Week_1_{who.login}_attempt_{time:%Y-%m-%d-%H-%M-%S}" + (f"_{file}" if file else ".txt")


def blackboard_receipt(who, comment="There are no student comments for this assignment."):
    return (
        f"Name: {who.name} ({who.login})\nAssignment: Week_1\nDate Submitted: Sunday\n"
        "Current Mark: Needs Marking\n\nSubmission Field:\n"
        "There is no student submission text data for this assignment.\n\n"
        f"Comments:\n{comment}\n\nFiles:\n\tOriginal filename: x\n\tFilename: y\n"
    )


def brightspace(who, file, time):
    clock = f"{time.hour % 12 or 12}{time:%M} {'AM' if time.hour < 12 else 'PM'}"
    return f"{70400 + who.number}-288190 - {who.name} - Oct {time.day}, 2026 {clock}/{file}"


ENTRY = {"canvas": canvas, "moodle": moodle, "blackboard": blackboard, "brightspace": brightspace}


def gradebook_rows(system, students=CLASS, base=310440):
    """The unit's column is empty, and another holds 3.5 for everyone."""
    if system == "canvas":
        header = (
            "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (7730),Week 1 (7731),Current Score"
        )
        return [
            header.split(","),
            [""] * 6 + ["Manual Posting", ""],
            ["    Points Possible", "", "", "", "", "5.00", "8.00", "(read only)"],
            *([f"{s.last}, {s.first}", str(48200 + s.number), f"00418{s.number}", s.login, "A", "3.50", "", "70.00"] for s in students),
            ["Student, Test", "99999", "", "f00d", "A", "", "", ""],
        ]  # fmt: skip
    if system == "moodle":
        header = "Identifier,Full name,Email address,Status,Grade,Maximum Grade,Grade can be changed,Last modified (submission),Last modified (grade),Feedback comments"
        sent = {
            LATE: ("Submitted for grading - 1 hour 5 mins late", "Monday, 5 October 2026, 1:04 AM"),
            MISSING: ("No submission", "-"),
        }
        usual = ("Submitted for grading", "Sunday, 4 October 2026, 11:41 PM")
        return [
            header.split(","),
            *([f"Participant {base + s.number}", s.name, f"{s.login}@example.edu", sent.get(s, usual)[0], "", "8.00", "Yes", sent.get(s, usual)[1], "-", "Keep, this"] for s in students),
        ]  # fmt: skip
    if system == "blackboard":
        header = "Last Name,First Name,Username,Student ID,Last Access,Availability,Quiz [Total Pts: 5 Score] |552900,Week 1 [Total Pts: 8 Score] |552901"
        return [
            header.split(","),
            *([s.last, s.first, s.login, f"00418{s.number}", "2026-10-04", "Yes", "3.50", ""] for s in students),
        ]  # fmt: skip
    header = "OrgDefinedId,Username,Last Name,First Name,Quiz Points Grade <Numeric MaxPoints:5>,Week 1 Points Grade <Numeric MaxPoints:8 Weight:10>,End-of-Line Indicator"
    return [
        header.split(","),
        *([f"#00418{s.number}", f"#{s.login}", s.last, s.first, "3.5", "", "#"] for s in students),
    ]


COLUMN = {"canvas": 6, "moodle": 4, "blackboard": 7, "brightspace": 5}
SAVED_AS = {
    "canvas": {"encoding": "utf-8", "lineterminator": "\n"},
    "moodle": {"encoding": "utf-8-sig"},
    "blackboard": {"encoding": "utf-16", "delimiter": "\t", "quoting": csv.QUOTE_ALL},
    "brightspace": {"encoding": "utf-8"},
}


def as_bytes(rows, encoding="utf-8", **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue().encode(encoding)


def write_gradebook(folder, system, rows=None, **saved_as):
    path = folder / f"{system}.{'xls' if system == 'blackboard' else 'csv'}"
    path.write_bytes(as_bytes(rows or gradebook_rows(system), **SAVED_AS[system] | saved_as))
    return path


def class_download(course, system):
    """Entries by name. Only Blackboard and Brightspace include earlier attempts."""
    uploads = [
        (PLAIN, FILE, EVENING, {}),
        (LATE, FILE, NEXT_DAY, {}),
        (RENAMED, "hw_final (1).ipynb", EVENING, {"mean_time_answer": MEDIAN}),
        (REPEATED, "week-1-1.ipynb", EVENING, {}),
    ]
    if system in ("blackboard", "brightspace"):  # `926 AM` sorts after `1141 PM` as text
        uploads.append((REPEATED, FILE, MORNING, {"double_answer": "double = abs"}))
    name = ENTRY[system]
    entries = {name(s, f, t): notebook(course, s.login, **own) for s, f, t, own in uploads}
    if system == "blackboard":
        entries |= {name(s, "", t): blackboard_receipt(s) for s, _, t, _ in uploads}
        entries[name(LATE, "", NEXT_DAY)] = blackboard_receipt(LATE, "My bus broke down.")
    if system == "brightspace":
        entries[name(REPEATED, "notes.pdf", NEXT_DAY)] = b"%PDF"
        entries["index.html"] = (
            f"<table><tr><td><b>{LATE.last}, {LATE.first}</b></td></tr><tr><td>{FILE}</td>"
            "<td><b>Comments:</b><br>My bus broke down.</td></tr></table>"
        )
    return entries
