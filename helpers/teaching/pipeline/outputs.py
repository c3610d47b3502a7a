"""Write the pages, the grade file and the report, and remove what no longer belongs to a grade."""

from collections.abc import Callable, Collection, Sequence
from functools import partial
from itertools import count
from pathlib import Path

from helpers.teaching import storage
from helpers.teaching.course import Course, shown_id
from helpers.teaching.grades.record import UnitRecord, student_record
from helpers.teaching.grades.student_grade import StudentGrade, by_person
from helpers.teaching.outline import Outline
from helpers.teaching.pages.feedback import write_feedback
from helpers.teaching.pages.report import write_report
from helpers.teaching.running.cores import on_every_core

TERM = "term"


def write_outputs(
    course: Course,
    outline: Outline,
    grades: Sequence[StudentGrade],
    before: UnitRecord,
    inputs: str,
    warn: Callable[[str], None],
) -> str:
    """Give the digest of all that an export would hold."""
    unit, people = outline.name, by_person(grades)
    with_pages = {grade.student: grade for grade in (*grades, *people) if grade.result.attempt}
    for step, keep in (("feedback", with_pages), ("autograded", {g.handed_in_by for g in grades})):
        for student in set(course.students(unit, step)) - set(keep):
            storage.remove_folder(course.root / step / student / unit)
    pages = list(on_every_core(partial(write_feedback, course), list(with_pages.values())))
    exported = storage.digest(pages, [(grade.student, grade.recorded) for grade in people])
    for name, held in before.exports.items():
        if held != exported and (path := course.grades(unit).with_name(name)).exists():
            path.unlink()
            warn(f"`grades/{name}` was out of date, and was removed. Export again.")

    table = _grade_file(outline, people)
    earlier = _keep_if_edited(course.grades(unit), before.grade_file, unit, warn)
    record = UnitRecord(
        inputs=inputs,
        title=outline.title,
        points=outline.points,
        saved=before.saved,
        students={grade.student: student_record(grade) for grade in people},
        grade_file=tuple(dict.fromkeys([*earlier, storage.files_digest({"": table})])),
        exports={name: held for name, held in before.exports.items() if held == exported},
    )
    if record.students != before.students and _remove_term_files(course, warn):
        warn(f"`grades/{TERM}.html` was out of date, and was removed. Run `regcourse term` again.")
    record.save(course, unit)
    storage.write(course.grades(unit), table)
    write_report(course, outline, grades)
    return exported


def _grade_file(outline: Outline, people: Sequence[StudentGrade]) -> bytes:
    def numbers(*points: float | None) -> list[float | None]:
        return [int(p) if p is not None and p == int(p) else p for p in points]

    def row(grade: StudentGrade) -> list[object]:
        total = [grade.status, *numbers(grade.score, grade.max_score), grade.note]
        return [shown_id(grade.student), *total, *numbers(grade.recorded, *grade.points.values())]

    header = ["student", "status", "score", "max_score", "note", "recorded", *outline.questions]
    return storage.csv_bytes([header, *map(row, people)])


def write_term_files(course: Course, page: str, table: bytes, warn: Callable[[str], None]) -> Path:
    _remove_term_files(course, warn)
    storage.write(course.records / f"{TERM}.digest", storage.files_digest({"": table}))
    storage.write(course.grades(TERM), table)
    storage.write(path := course.grades(TERM).with_suffix(".html"), page)
    return path


def _remove_term_files(course: Course, warn: Callable[[str], None]) -> bool:
    table, digest = course.grades(TERM), course.records / f"{TERM}.digest"
    if not digest.exists():
        return False
    _keep_if_edited(table, [digest.read_text(encoding="utf-8")], "UNIT", warn)
    for path in (table, table.with_suffix(".html"), digest):
        path.unlink(missing_ok=True)
    return True


def _keep_if_edited(
    path: Path, as_written: Collection[str], unit: str, warn: Callable[[str], None]
) -> list[str]:
    """Move a grade file aside if someone has typed in it. Otherwise give its digest."""
    held = [storage.files_digest({"": path.read_bytes()})] if path.exists() else []
    if not held or held[0] in as_written:
        return held
    names = (path.with_name(f"{path.stem}-edited-{number}.csv") for number in count(1))
    kept = path.rename(next(name for name in names if not name.exists()))
    warn(
        f"`grades/{path.name}` had been edited, but what is typed there does not count. Your "
        f"version is now `grades/{kept.name}`. Enter marks with `regcourse mark {unit}`."
    )
    return []
