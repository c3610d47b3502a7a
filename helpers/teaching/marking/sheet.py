"""A graded class as markers see it: the answers to mark, each under an id that names nobody."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Self

from helpers.checking.form import PlainData
from helpers.errors import UserError
from helpers.junk import files_in
from helpers.teaching import storage
from helpers.teaching.adapter.gradebook import open_gradebook
from helpers.teaching.course import Course
from helpers.teaching.grades.class_grades import show_in_nbgrader
from helpers.teaching.grades.decisions import Conflict, Decisions, Mark
from helpers.teaching.grades.record import record_path
from helpers.teaching.grades.student_grade import StudentGrade
from helpers.teaching.outline import Question
from helpers.teaching.pipeline.grading import grade
from helpers.teaching.settings import COURSE_FILE


class Entry(PlainData):
    """What a marker enters for one answer. Points are on the scale that the marker sees."""

    ticked: tuple[str, ...] | None = None  # empty: no item of the rubric applies
    points: float | None = None  # typed, in place of those of the ticks
    comment: str = ""

    @classmethod
    def of(cls, mark: Mark | None, question: Question) -> Self:
        if mark is None:
            return cls()
        points = None if mark.points is None else mark.score(question)
        return cls(ticked=mark.ticked, points=points, comment=mark.comment)

    def score(self, question: Question) -> float | None:
        if self.points is None and self.ticked is not None:
            return question.rubric_points(self.ticked)
        return self.points


@dataclass(frozen=True)
class StudentAnswer:
    """One student's answer to one question."""

    id: str
    grade: StudentGrade
    question: Question
    made_on: str  # the digest of the answer, salted like the id

    @property
    def entry(self) -> Entry:
        return Entry.of(self.grade.mark_on(self.question.name), self.question)

    @property
    def digest(self) -> str:
        return self.grade.result.answer_digests.get(self.question.place, "")

    def require_fit(self, entry: Entry) -> None:
        """Refuse what cannot be a mark. What Formgrader or an earlier rubric allowed may stay."""
        most, now = self.question.points, self.entry
        if entry.points not in (None, now.points) and not 0 <= (entry.points or 0) <= most:
            raise UserError(f"{entry.points:g} is out of range. Give points from 0 to {most:g}.")
        known = {line.name for line in self.question.rubric}.union(now.ticked or ())
        if gone := [name for name in entry.ticked or () if name not in known]:
            raise UserError(f"The rubric no longer has the item `{gone[0]}`.")

    def put(self, decisions: Decisions, entry: Entry) -> Mark:
        old = self.grade.mark_on(self.question.name)
        mark = Mark(
            made_on=self.digest,
            attempt=self.grade.result.attempt,
            ticked=entry.ticked,
            comment=entry.comment,
            extra_credit=old.extra_credit if old else None,
        )
        mark = mark.with_points(self.question, entry.points)
        return decisions.put_mark(self.grade.student, self.question.place, mark)


class Sheet:
    """Nothing is held open between calls, so others can mark and grade meanwhile."""

    def __init__(self, course: Course, name: str, warn: Callable[[str], None] = print) -> None:
        self.course, self.unit, self._warn = course, course.unit_named(name), warn
        self.regrade()
        with self.deciding() as decisions:
            # nbgrader's random id of the unit, which no packet holds, keeps the ids unguessable.
            rows = decisions.tables.select("SELECT id FROM assignment WHERE name = ?", self.unit)
        self._salt = rows[0]["id"]
        self.key = storage.digest(self._salt)

    def regrade(self) -> None:
        """Bring the scores, the feedback and the grade file up to date."""
        with self.course.lock():
            edited = self._last_edits()
            self.course = Course(self.course.root)  # it reads `course.toml` once
            graded = grade(self.course, self.unit, None, way="as before", warn=self._warn)
            self.outline, self.grades = graded.outline, graded.grades
            self._graded_at = edited, self._last_graded()

    @property
    def is_current(self) -> bool:
        """Whether the source, the course file and the scores are those that were read."""
        return self._graded_at == (self._last_edits(), self._last_graded())

    def _last_edits(self) -> dict[str, int]:
        files = [*files_in(self.course.source(self.unit)), ("", self.course.root / COURSE_FILE)]
        return {name: path.stat().st_mtime_ns for name, path in files if path.exists()}

    def _last_graded(self) -> int:
        path = record_path(self.course, self.unit)
        return path.stat().st_mtime_ns if path.exists() else 0

    @contextmanager
    def deciding(self) -> Iterator[Decisions]:
        """One transaction. Within it and after it, `grades` has everyone's latest decisions."""
        with open_gradebook(self.course.gradebook, self.unit) as tables:
            decisions = Decisions(tables)
            decisions.take_in_formgrader()
            self._read(decisions)
            changes = tables.database.total_changes
            yield decisions
            if tables.database.total_changes > changes:
                self._read(decisions)
                if self.is_current:  # otherwise the next `grade` shows them
                    show_in_nbgrader(self.outline, self.grades, decisions)

    def _read(self, decisions: Decisions) -> None:
        marks, settlements = decisions.marks(), decisions.settlements()

        def decided(old: StudentGrade) -> StudentGrade:
            # `grade` has left out the marks on files that were taken out again.
            known = {mark.made_on for each in old.all_marks.values() for mark in each}
            known |= {"", *old.result.answer_digests.values()}
            own = {
                cell: [mark for mark in each if mark.made_on in known]
                for cell, each in marks.get(old.student, {}).items()
            }
            latest = {"all_marks": own, "last_settlement": settlements.get(old.student)}
            return replace(old, **latest, members=[replace(m, **latest) for m in old.members])  # type: ignore[arg-type]

        self.grades = [decided(old) for old in self.grades]

    def answers(self) -> dict[str, StudentAnswer]:
        """By id, question by question, in an order that says nothing of who the students are.

        They include the answers to an automatic question that could not be judged.
        """
        found = []
        for question in self.outline.questions.values():
            results = ((g, g.result.questions.get(question.name)) for g in self.grades)
            by_hand = (
                g for g, r in results if r and (question.kind == "manual" or r.score is None)
            )
            found += sorted((self._answer(g, question) for g in by_hand), key=lambda a: a.id)
        return {answer.id: answer for answer in found}

    def _answer(self, owner: StudentGrade, question: Question) -> StudentAnswer:
        name = storage.digest(self._salt, owner.student, question.place)
        made_on = storage.digest(name, owner.result.answer_digests.get(question.place))
        return StudentAnswer(name, owner, question, made_on)


def save_mark(
    decisions: Decisions, answer: StudentAnswer | None, made_on: str, entry: Entry, seen: Entry
) -> None:
    """Save an entry, unless the answer or its mark is no longer what the marker saw."""
    if answer is None or answer.made_on != made_on:
        raise Conflict("The student's answer has changed since you read it.")
    if answer.entry == entry:  # sent twice
        return
    if answer.entry != seen:
        raise Conflict("Someone else has changed this mark since you read it.")
    answer.require_fit(entry)
    answer.put(decisions, entry)
