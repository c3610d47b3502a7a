"""Write `grades/term.html` and `grades/term.csv` from records that are up to date."""

import os
from collections.abc import Callable
from datetime import date
from pathlib import Path
from statistics import fmean, median
from urllib.parse import quote

from helpers.errors import UserError
from helpers.teaching import storage
from helpers.teaching.adapter.gradebook import open_gradebook
from helpers.teaching.autograde.results import read_result
from helpers.teaching.course import Course, shown_id
from helpers.teaching.grades.decisions import Decisions
from helpers.teaching.grades.record import StudentRecord, UnitRecord, read_unit_record, record_path
from helpers.teaching.outline import inputs_of
from helpers.teaching.pages import templates
from helpers.teaching.pipeline.freshness import record_inputs
from helpers.teaching.pipeline.grading import Warn, grade
from helpers.teaching.pipeline.outputs import TERM, write_term_files
from helpers.teaching.roster.people import Register
from helpers.teaching.term import summary


def write_term(
    course: Course, warn: Warn = print, on_progress: Callable[[int, int], None] = lambda *_: None
) -> Path:
    if TERM in course.units():
        raise UserError(
            f"The term's files would replace those of your unit `{TERM}`. Rename the unit."
        )
    with course.lock():
        records = _current_records(course, warn, on_progress)
        names = {s: row.name for r in records.values() for s, row in r.students.items()}
        students = dict(sorted(names.items(), key=lambda pair: (pair[1] or pair[0]).casefold()))
        if not Register.read(course).people:  # the class is then all who ever handed in
            records = {unit: _with_missing(record, students) for unit, record in records.items()}
        return write_term_files(
            course, _page(course, records, students), _table(records, students), warn
        )


def _current_records(
    course: Course, warn: Warn, on_progress: Callable[[int, int], None]
) -> dict[str, UnitRecord]:
    handed_in = {path.name: os.listdir(path) for path in sorted(course.root.glob("submitted/*/"))}  # noqa: PTH208
    units = {
        unit: senders
        for unit in dict.fromkeys([*(course.listed_units() or []), *course.units()])
        for senders in [[student for student, each in handed_in.items() if unit in each]]
        if senders or record_path(course, unit).exists()
    }
    records, register = {}, Register.read(course)
    for done, (unit, senders) in enumerate(units.items(), start=1):
        record = read_unit_record(course, unit)
        with open_gradebook(course.gradebook, unit) as tables:
            now = record_inputs(
                course, inputs_of(course, unit), register, senders, Decisions(tables)
            )
        if record.inputs != now and (senders or record.students):
            grade(course, unit, None, way="as before", warn=warn)
            record = read_unit_record(course, unit)
        if record.students:
            records[unit] = record
        on_progress(done, len(units))
    if not records:
        raise UserError(
            "No unit has been graded yet. Begin with `regcourse grade UNIT SUBMISSIONS`."
        )
    return records


def _with_missing(record: UnitRecord, students: dict[str, str]) -> UnitRecord:
    missing = StudentRecord(status="missing", score=None, max_score=record.points, recorded=None)
    return record.model_copy(
        update={"students": dict.fromkeys(students, missing) | record.students}
    )


def _table(records: summary.Records, students: dict[str, str]) -> bytes:
    lines = [["student", *records, "name", "unfinished"]]
    for student, name in students.items():
        rows = {unit: record.students.get(student) for unit, record in records.items()}
        points = (
            "" if not row or row.recorded is None else f"{row.recorded:g}" for row in rows.values()
        )
        unfinished = "; ".join(unit for unit, row in rows.items() if row and not row.finished)
        lines.append([shown_id(student), *points, name, unfinished])
    return storage.csv_bytes(lines)


def _page(course: Course, records: summary.Records, students: dict[str, str]) -> str:
    def told(unit: str, student: str, question: str) -> str:
        result = read_result(course, unit, student)  # None for the member of a group
        verdict = result.questions[question].verdict if result else None
        return verdict.message if verdict else ""

    shares = {
        u: {s: summary.share(row) for s, row in r.students.items()} for u, r in records.items()
    }
    known = {unit: [s for s in each.values() if s is not None] for unit, each in shares.items()}
    ideas = summary.ideas(records)
    return templates.get_template("term.html").render(
        today=f"{date.today():%Y-%m-%d}",
        records=records,
        students=students,
        shares=shares,
        medians={unit: median(each) if each else None for unit, each in known.items()},
        ideas=ideas,
        mistakes=summary.persistent_mistakes(records),
        behind=summary.falling_behind(records, students, ideas),
        rules=summary,
        told=told,
        mean=fmean,
        quote=quote,
        shown_id=shown_id,
    )
