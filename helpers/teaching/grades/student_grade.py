"""One student's grade, worked out from their result, the decisions on it and the course file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from helpers.teaching.autograde.results import Result
from helpers.teaching.grades.decisions import ANY_TEXT, Mark, Settlement
from helpers.teaching.lms.system import Receipt
from helpers.teaching.notes import LEVELS, Note, note
from helpers.teaching.outline import Outline
from helpers.teaching.roster.class_list import StudentDetails

Status = Literal["graded", "repaired", "needs-attention", "missing"]


@dataclass(frozen=True)
class StudentGrade:
    """The grade of one submission, or of a student who has none. A group's has its `members`."""

    outline: Outline
    student: str
    result: Result = field(default_factory=Result)
    details: StudentDetails = field(default_factory=StudentDetails)
    other_notes: Sequence[Note] = ()  # on the attempts, and from comparing the class
    all_marks: Mapping[str, Sequence[Mark]] = field(
        default_factory=dict
    )  # by cell, the latest last
    last_settlement: Settlement | None = None
    work: str = ""  # the digest of the attempts, which a settlement is made on
    upload: Receipt = field(default_factory=Receipt)  # the latest
    members: Sequence["StudentGrade"] = ()
    handed_in_by: str = ""  # the folder of the work, which for a member is the group's

    @property
    def name(self) -> str:
        return self.details.name

    @cached_property
    def marks(self) -> dict[str, Mark]:
        """The marks that apply, by cell: those that were made on the answers as they are now."""
        questions = {question.place: question for question in self.outline.questions.values()}
        return {
            cell: mark
            for cell, marks in self.all_marks.items()
            for mark in marks
            if mark.made_on == self.result.answer_digests.get(cell, "")
            or (mark.made_on == ANY_TEXT and mark.attempt == self.result.attempt)
            if cell not in questions or mark.fits(questions[cell])
        }

    def mark_on(self, name: str) -> Mark | None:
        return self.marks.get(self.outline.questions[name].place)

    def hand_score(self, name: str) -> float | None:
        mark = self.mark_on(name)
        return mark.score(self.outline.questions[name]) if mark else None

    @cached_property
    def lapsed_marks(self) -> dict[str, Mark]:
        """By question: the latest mark with a score, where none applies now."""
        return {
            name: mark
            for name, question in self.outline.questions.items()
            if name in self.result.questions and not self.mark_on(name)
            for mark in self.all_marks.get(question.place, ())
            if mark.score(question) is not None or mark.extra_credit
        }

    @cached_property
    def points(self) -> dict[str, float | None]:
        """By question. None is unknown: never seen, or not marked yet."""
        found = {}
        for name, question in self.outline.questions.items():
            result, mark, score = (
                self.result.questions.get(name),
                self.mark_on(name),
                self.hand_score(name),
            )
            score = result.score if score is None and result else score
            extra = mark and mark.extra_credit
            found[name] = round((score or 0) + extra * question.weight, 6) if extra else score
        return found

    @cached_property
    def max_score(self) -> float:
        """Out of the questions that this student saw, or was given a mark for."""
        seen = {} if self.details.override else self.result.questions
        questions = self.outline.questions.values()
        counted = (
            q for q in questions if not seen or q.name in seen or self.points[q.name] is not None
        )
        return round(sum(question.points for question in counted), 6)

    @cached_property
    def _findings(self) -> list[Note]:
        if self.details.missing:
            return [note("nothing_handed_in"), *self.details.notes]
        lapsed: dict[str, list[str]] = {}
        for name in self.lapsed_marks:
            question, score = self.outline.questions[name], self.result.questions[name].score
            code = "mark_again" if score in (None, question.points) else "mark_lapsed"
            lapsed.setdefault(code, []).append(question.label)
        marks = [note(code, labels=", ".join(labels)) for code, labels in lapsed.items()]
        return [*self.details.notes, *self.result.notes, *self.other_notes, *marks]

    @property
    def _course_file_decides(self) -> bool:
        return self.details.excused or self.details.override is not None

    @cached_property
    def reason_codes(self) -> tuple[str, ...]:
        """What a settlement of this case is made on."""
        return tuple(dict.fromkeys(n.code for n in self._findings if n.level == "attention"))

    @cached_property
    def settlement(self) -> Settlement | None:
        last = self.last_settlement
        if not last or self._course_file_decides or (last.total is None and not self.reason_codes):
            return None
        return last if last.covers(self.reason_codes, self.work, self.max_score) else None

    @cached_property
    def reasons(self) -> list[Note]:
        """Why a person must look, whether or not one has."""
        last = self.last_settlement
        if self._course_file_decides or (self.details.zero and not last):
            return []
        lapsed = last and last.total is not None and not self.settlement
        found = [each for each in self._findings if each.level == "attention"]
        return found + ([note("total_lapsed", points=last.total)] if last and lapsed else [])

    @property
    def set_total(self) -> float | None:
        """A total that the instructor gave. Nothing is taken off it."""
        if self.details.override:
            return self.details.override.score
        return self.settlement.total if self.settlement else None

    @property
    def status(self) -> Status:
        if self.details.missing:
            return "missing"
        if self.reasons and not self.settlement:
            return "needs-attention"
        return "repaired" if any(each.level == "repair" for each in self._findings) else "graded"

    @cached_property
    def score(self) -> float | None:
        """Before any late penalty. None is unknown, or excused."""
        if self.details.excused or self.set_total is not None:
            return None if self.details.excused else self.set_total
        if self.details.missing:
            return 0 if self.details.zero else None
        known = [points for points in self.points.values() if points is not None]
        return round(sum(known), 6) if self.result.questions else None

    @property
    def _out_of_all_points(self) -> float:
        """The score on the unit's scale. A question never seen counts as the others did."""
        return (self.score or 0) * self.outline.points / (self.max_score or 1)

    @property
    def penalty(self) -> float:
        percent = self.details.late_percent if self.set_total is None else 0
        return round(min(self._out_of_all_points, self.outline.points * percent / 100), 2)

    @cached_property
    def recorded(self) -> float | None:
        """What the LMS gets."""
        return (
            None
            if self.score is None
            else max(0.0, round(self._out_of_all_points - self.penalty, 2))
        )

    @cached_property
    def to_mark(self) -> list[str]:
        if self.details.excused or self.set_total is not None:
            return []
        results = self.result.questions.items()
        return [name for name, r in results if r.score is None and self.hand_score(name) is None]

    @property
    def finished(self) -> bool:
        return self.status != "needs-attention" and not self.to_mark

    @cached_property
    def notes(self) -> list[Note]:
        """All that there is to say: findings first, then how the total came about."""
        found = dict.fromkeys([*self._findings, *self.reasons])
        notes = sorted(found, key=lambda each: LEVELS.index(each.level))
        if self.details.excused:
            return [*notes, note("excused")]
        if self.set_total is not None or self.details.zero:
            notes.append(note("missing_is_zero" if self.set_total is None else "total_set"))
        if decision := self.details.override or self.settlement:
            text = decision.reason + "." * (decision.reason[-1:] not in ".?!")
            notes.append(note("reason", text=text) if decision.reason else note("accepted"))
        if self.recorded is not None and self.recorded != round(self.score or 0, 2):
            if self.max_score != self.outline.points:
                notes.append(note("scaled", out_of=self.max_score, full=self.outline.points))
            if self.penalty:
                notes.append(
                    note("penalty", percent=self.details.late_percent, points=self.penalty)
                )
            notes.append(note("recorded", points=self.recorded, full=self.outline.points))
        return notes

    @property
    def note(self) -> str:
        """The notes in words, for the instructor."""
        labels = ", ".join(self.outline.questions[name].label for name in self.to_mark)
        return " ".join([each.text for each in self.notes] + [f"To mark: {labels}."] * bool(labels))


def by_person(grades: Sequence[StudentGrade]) -> list[StudentGrade]:
    return [each for grade in grades for each in grade.members or [grade]]
