"""A unit's final results as plain data, in `.regcourse/graded/<unit>.json`.

Reading it needs neither the source nor the gradebook.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from pydantic import Field

from helpers.checking.form import PlainData
from helpers.teaching import storage
from helpers.teaching.course import Course
from helpers.teaching.grades.student_grade import Status, StudentGrade
from helpers.teaching.notes import Note

Change = tuple[float | None, float | None]


class AnswerRecord(PlainData):
    points: float | None
    out_of: float
    idea: str = ""
    outcome: str = ""
    mistake: str | None = None


class StudentRecord(PlainData):
    name: str = ""
    status: Status
    score: float | None
    max_score: float
    recorded: float | None
    finished: bool = True
    excused: bool = False
    answers: dict[str, AnswerRecord] = Field(default_factory=dict)
    notes: tuple[Note, ...] = ()


class UnitRecord(PlainData):
    format: Literal[2] = 2
    inputs: str = ""  # see `record_inputs`
    title: str = ""
    points: float = 0
    saved: bool = False  # whether the class was last graded from saved answers
    students: dict[str, StudentRecord] = Field(default_factory=dict)
    # The digests of the grade file as we wrote it, last time and this time. Any other was edited.
    grade_file: tuple[str, ...] = ()
    exports: dict[str, str] = Field(default_factory=dict)  # by file, the digest of its grades

    def save(self, course: Course, unit: str) -> None:
        storage.write(record_path(course, unit), self.model_dump_json())


def record_path(course: Course, unit: str) -> Path:
    return course.records / "graded" / f"{unit}.json"


def read_unit_record(course: Course, unit: str) -> UnitRecord:
    return storage.read_record(UnitRecord, record_path(course, unit)) or UnitRecord()


def student_record(grade: StudentGrade) -> StudentRecord:
    answers = {
        name: AnswerRecord(
            points=grade.points[name],
            out_of=grade.outline.questions[name].points,
            idea=grade.outline.questions[name].idea,
            outcome=result.verdict.outcome if result.verdict else "",
            mistake=result.verdict.mistake if result.verdict else None,
        )
        for name, result in grade.result.questions.items()
    }
    return StudentRecord(
        name=grade.name,
        status=grade.status,
        score=grade.score,
        max_score=grade.max_score,
        recorded=grade.recorded,
        finished=grade.finished,
        excused=grade.details.excused,
        answers=answers,
        notes=tuple(grade.notes),
    )


def changes(before: UnitRecord, people: Sequence[StudentGrade]) -> dict[str, Change]:
    """Each score that changed, before and after. Where only a penalty did, what is recorded.

    A first mark on an answer is no change.
    """
    found: dict[str, Change] = {}
    for grade in people:
        old = before.students.get(grade.student)
        if not old or any(each.code == "not_graded_yet" for each in old.notes):
            continue
        unmarked = [] if old.finished else [n for n, a in old.answers.items() if a.points is None]
        first_marks = sum(grade.points.get(name) or 0 for name in unmarked)
        score = old.score if old.score is None else round(old.score + first_marks, 6)
        if score != grade.score:
            found[grade.student] = score, grade.score
        elif old.recorded != grade.recorded and not first_marks:
            found[grade.student] = old.recorded, grade.recorded
    return found
