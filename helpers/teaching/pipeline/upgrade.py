"""Bring one unit of a course folder from version 1 of the stored formats to today's.

Each step can be repeated, so an interrupted upgrade is finished by the next command.
"""

import csv
import json
import re
import shutil
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel

from helpers.teaching import storage, uploads
from helpers.teaching.adapter.gradebook import open_gradebook
from helpers.teaching.collect.attempts import Attempts
from helpers.teaching.course import Course, folder_name
from helpers.teaching.grades.decisions import ANY_TEXT, Decisions, Mark, Settlement
from helpers.teaching.grades.record import StudentRecord, UnitRecord, record_path
from helpers.teaching.lms.roster import system_named
from helpers.teaching.lms.system import Receipt
from helpers.teaching.uploads import Upload

MadeOn = Callable[[str, str], tuple[str, str]]
# Version 1 settled a case on the sentences of its notes.
CODES = {
    "Nothing was handed in": "nothing_handed_in",
    "was not collected": "not_collected",
    "must be handed in again": "unreadable",
    "was not looked at": "unreadable_extra",
    "A later attempt": "later_attempt_unusable",
    "` is .*, not `": "other_notebook",
    "No notebook was": "no_notebook",
    "Different notebooks": "several_notebooks",
    "times could not be read": "attempt_order_unknown",
    "was on time": "punctual_attempt_replaced",
    "prose elsewhere": "stray_prose",
    "which did not have": "unseen_questions",
    "wording or the data": "changed_questions",
    "The id changes": "id_changes",
    "at the placeholder": "placeholder_id",
    "right in another check": "right_in_other_check",
    "right in the saved": "right_when_saved",
    "could not be run": "check_not_run",
    "no clear score": "unclear_test",
    "could not be judged": "key_failed",
    "^Grading failed": "grader_failed",
    r"^Cell \d+ (?!tries)": "grader_limit",
    "does not say how late": "lateness_unknown",
    "^Not on the roster": "not_on_roster",
    "^No longer on": "left_roster",
    "^Another submission": "two_submissions",
    "To say if it is": "namesakes",
    "kept apart": "namesakes_apart",
    "several notebooks, and": "group_unclear",
    "^Handed in under": "maybe_group",
    "also used by": "id_shared",
    "is a classmate's": "id_of_classmate",
    "none of this student's": "id_unknown",
}


class _OldReceipt(BaseModel):
    format: Literal[1] = 1
    system: str = ""
    id: str = ""
    name: str = ""
    entries: tuple[str, ...] = ()
    return_as: str = ""
    digest: str = ""
    time: datetime | None = None
    late: bool = False
    earlier: tuple[datetime, ...] = ()
    followed_punctual: bool = False
    notes: list[dict[str, Any]] = []


def from_version_1(
    course: Course, unit: str, graded_elsewhere: Callable[[Mapping[str, Attempts]], MadeOn]
) -> None:
    record = record_path(course, unit)
    old_receipts = list(course.root.glob(f"submitted/*/{unit}/.receipt.json"))
    if not old_receipts and storage.read_record(UnitRecord, record):
        return
    backup = course.records / "gradebook-before-upgrade.db"
    if (old_receipts or record.exists()) and course.gradebook.exists() and not backup.exists():
        storage.write(backup, course.gradebook.read_bytes())
    for path in old_receipts:
        _receipt(path)
    attempts = {s: Attempts(course.submitted(unit, s)) for s in course.students(unit, "submitted")}
    for stored in attempts.values():
        stored.take_in_visible_files()
    with open_gradebook(course.gradebook, unit) as tables:
        _decisions(
            Decisions(tables), graded_elsewhere({s: a for s, a in attempts.items() if a.receipts})
        )
    _record(course, unit)


def _receipt(path: Path) -> None:
    advice = "Delete that file and grade the download again."
    old, folder = storage.read_record(_OldReceipt, path, if_damaged=advice), path.parent
    assert old is not None
    attempts, texts = Attempts(folder), [note["text"] for note in old.notes]
    if old.system:
        named = system_named(old.system).entries([Upload(name, 0, bytes) for name in old.entries])
        said = old.model_dump(
            include={"system", "id", "name", "entries", "return_as", "time", "late"}
        )
        receipt = Receipt(
            **said,
            content=old.digest[:16],
            sequence=max((entry.sequence for entry in named), default=0),
            comments=tuple(
                found[1] for t in texts if (found := re.fullmatch("(?s)They wrote: “(.*)”", t))
            ),
            problems=tuple(
                t.removesuffix(" It was not collected.") for t in texts if "not collected" in t
            ),
        )
        # Of earlier attempts, only that they were on time matters.
        for time in old.earlier or [None] * old.followed_punctual:
            attempts.add({}, Receipt(system=old.system, id=old.id, name=old.name, time=time))
        # A file that was put in by hand has moved the upload to `.earlier/`.
        places = [folder, *sorted(folder.parent.glob(f".earlier/{folder.name}-*"))]
        held = ({file.name: file.read() for file in uploads.from_folder(place)} for place in places)
        attempts.add(
            next((f for f in held if storage.files_digest(f) == receipt.content), {}), receipt
        )
    path.unlink()


def _decisions(decisions: Decisions, made_on: MadeOn) -> None:
    tables, unit = decisions.tables, decisions.tables.unit
    held = {row["name"] for row in tables.select("SELECT name FROM sqlite_master")}

    def take(table: str, where: str = "unit = ?") -> list[dict[str, Any]]:
        if table not in held:
            return []
        rows = tables.select(f"SELECT * FROM {table} WHERE {where}", unit)
        tables.database.execute(f"DELETE FROM {table} WHERE {where}", [unit])
        return rows

    decisions.take_in_formgrader(made_on)
    copies = """submitted_notebook n JOIN submitted_assignment s ON s.id = n.assignment_id
        JOIN assignment a ON a.id = s.assignment_id WHERE a.name = ?"""
    students = {
        r["id"]: r["student_id"]
        for r in tables.select(f"SELECT n.id, s.student_id FROM {copies}", unit)
    }
    for row in take("regcourse_set_aside_v1", f"notebook_id IN (SELECT n.id FROM {copies})"):
        student, cell = students[row["notebook_id"]], f"{unit}/{row['cell']}"
        names = {
            "manual_score": "points",
            "extra_credit": "extra_credit",
            "manual_comment": "comment",
        }
        mark = decisions.mark(student, cell, ANY_TEXT) or Mark(
            made_on=ANY_TEXT, attempt=made_on(student, cell)[0]
        )
        typed = {names[name]: value for name, value in json.loads(row["fields"]).items()}
        decisions.put_mark(student, cell, mark.model_copy(update=typed))
    marks = decisions.marks()
    ticks = {
        (row["student"], f"{unit}/{row['question']}"): row for row in take("regcourse_ticks_v1")
    }
    # Version 1 kept a mark on text that had changed, and queued it again.
    queued = tables.queued() if "regcourse_set_aside_v1" in held else set()
    for student, cell in {*ticks, *queued}:
        for mark in marks.get(student, {}).get(cell, [])[-1:]:
            old, has_score = ticks.get((student, cell)), mark.points is not None
            if old and has_score and old["score"] == mark.points:
                if old["ticked"] != "[]" or not old["typed"]:
                    mark = mark.model_copy(update={"ticked": tuple(json.loads(old["ticked"]))})
                if not old["typed"]:
                    mark = mark.model_copy(update={"points": None})
            if (student, cell) in queued and has_score:
                decisions.remove_mark(student, cell, mark.made_on)
                mark = mark.model_copy(update={"made_on": "earlier text"})
            decisions.put_mark(student, cell, mark)
    for row in take("regcourse_settlements_v1"):
        texts = json.loads(row["notes"])
        codes = (
            next((c for words, c in CODES.items() if re.search(words, t)), None) for t in texts
        )
        reasons = tuple(filter(None, codes))
        settlement = Settlement(
            reasons=reasons, work=None, total=row["score"], reason=row["reason"]
        )
        decisions.put_settlement(row["student"], settlement)


def _record(course: Course, unit: str) -> None:
    """Take the last scores from the grade file, so that any change to one is announced."""
    path = course.grades(unit)
    if storage.read_record(UnitRecord, record_path(course, unit)) or not path.exists():
        return
    students = {}
    for row in csv.DictReader(
        path.read_text("utf-8-sig", errors="replace").splitlines(keepends=True)
    ):
        with suppress(KeyError, TypeError, ValueError):  # a spreadsheet may have saved it otherwise
            score = float(row["score"]) if row["score"] else None
            recorded = re.search(r"Recorded as ([\d.]+) of", row["note"])
            students[folder_name(row["student"])] = StudentRecord(
                status=row["status"],  # type: ignore[arg-type]
                score=score,
                max_score=float(row["max_score"]),
                recorded=float(recorded[1]) if recorded else score and round(score, 2),
            )
    shutil.copyfile(path, course.records / f"{unit}-before-upgrade.csv")
    held = storage.files_digest({"": path.read_bytes()})
    UnitRecord(students=students, grade_file=(held,)).save(course, unit)
    record_path(course, unit).with_suffix(".source.json").unlink(missing_ok=True)
