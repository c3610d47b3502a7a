"""The grades of a class, from the attempts, their results, the decisions and the course file."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from helpers.teaching import storage
from helpers.teaching.adapter.exchange import EXCHANGE
from helpers.teaching.adapter.gradebook import Entered, SubmissionRows
from helpers.teaching.autograde.results import Result
from helpers.teaching.collect.attempts import Attempts
from helpers.teaching.collect.choosing import notes_on
from helpers.teaching.grades.class_checks import compare_class
from helpers.teaching.grades.decisions import Decisions, Mark
from helpers.teaching.grades.student_grade import StudentGrade, by_person
from helpers.teaching.notes import note
from helpers.teaching.outline import Outline
from helpers.teaching.roster.class_list import ClassList


def class_grades(
    outline: Outline,
    class_list: ClassList,
    attempts: Mapping[str, Attempts],
    results: Mapping[str, Result],
    decisions: Decisions,
) -> list[StudentGrade]:
    """Every submission, then the students on the roster who have none."""
    marks, settlements = decisions.marks(), decisions.settlements()
    waiting = Result(notes=(note("not_graded_yet", unit=outline.name),))
    results = {student: results.get(student, waiting) for student in attempts}
    details = {s: class_list.details(s, attempts[s].uploads(r.attempt)) for s, r in results.items()}
    compared = compare_class(outline, results, details, class_list.directory)
    grades = []
    for student, result in results.items():
        stored, about = attempts[student], details[student]
        on_attempts = notes_on(stored, result.attempt, result.passed_over) if result.attempt else []
        grade = StudentGrade(
            outline,
            student,
            result,
            about,
            other_notes=[*on_attempts, *compared[student]],
            all_marks=_own_marks(marks.get(student, {}), stored, result),
            last_settlement=settlements.get(student),
            work=storage.digest(result.attempt, stored.contents[0]),
            upload=stored.uploads()[-1],
            handed_in_by=student,
        )
        people = about.people if about.group else ()
        members = [
            replace(grade, student=p.key, details=class_list.member(about, p)) for p in people
        ]
        grades.append(replace(grade, members=members))
    # Work whose owner is unknown may be that of a student who seems to have handed nothing in.
    unowned = any(
        grade.status == "needs-attention" and not grade.details.people for grade in grades
    )
    for student, about in class_list.missing().items():
        about = replace(about, zero=about.zero and not unowned)
        grades.append(
            StudentGrade(outline, student, details=about, last_settlement=settlements.get(student))
        )
    return grades


def _own_marks(
    marks: Mapping[str, list[Mark]], attempts: Attempts, result: Result
) -> Mapping[str, list[Mark]]:
    """Leave out the marks on a file that was taken out again, which may have been another's."""
    if attempts.uploads()[-1].system == EXCHANGE:  # `nbgrader collect` deletes earlier attempts
        return marks
    contents, digests = attempts.contents, result.answer_digests
    return {
        cell: [m for m in each if m.attempt in contents or m.made_on == digests.get(cell)]
        for cell, each in marks.items()
    }


def show_in_nbgrader(
    outline: Outline, grades: Sequence[StudentGrade], decisions: Decisions
) -> None:
    """Make nbgrader's tables, and so Formgrader and `nbgrader export`, agree with the grades."""
    rows = {g.student: _rows(g) for g in grades if g.result.attempt or g.recorded is not None}
    for person in by_person(grades):
        if person.student != person.handed_in_by and person.recorded is not None:
            rows[person.student] = _rows(person, with_cells=False)
        elif person.student in rows:
            rows[person.student] = _rows(person)
    decisions.tables.write(outline, rows)
    decisions.remember_shown(
        outline, {g.student: (g.result.attempt, g.result.answer_digests) for g in grades}
    )


def _rows(grade: StudentGrade, *, with_cells: bool = True) -> SubmissionRows:
    people, questions = grade.details.people, grade.outline.questions
    rows = SubmissionRows(
        name=grade.name,
        email=people[0].ids.get("email", "") if len(people) == 1 else "",
        timestamp=grade.upload.time if grade.upload.system == EXCHANGE and with_cells else None,
        flagged=grade.status == "needs-attention",
        adjustment=grade.recorded or 0,
    )
    if not with_cells:
        return rows
    rows.adjustment = round(rows.adjustment - sum(p or 0 for p in grade.points.values()), 6)
    rows.automatic = {questions[name].place: r.score for name, r in grade.result.questions.items()}
    rows.to_mark = {questions[name].place for name in grade.to_mark}
    rows.entered = {
        cell: Entered(comment=mark.comment or None) for cell, mark in grade.marks.items()
    }
    for name, question in questions.items():
        if mark := grade.mark_on(name):
            extra = mark.extra_credit and mark.extra_credit * question.weight
            rows.entered[question.place] = Entered(
                mark.score(question), extra, mark.comment or None
            )
    return rows
