"""The submissions that need a person's decision, and those that are missing."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any, Literal

from helpers.checking.form import PlainData
from helpers.errors import UserError
from helpers.messages import inline_html
from helpers.teaching import storage
from helpers.teaching.course import shown_id
from helpers.teaching.grades.decisions import Conflict, Decisions, Settlement
from helpers.teaching.grades.student_grade import StudentGrade
from helpers.teaching.marking.sheet import Sheet


class Ruling(PlainData):
    """One decision on one or more cases."""

    action: Literal["accept", "total", "reopen"]
    seen: Mapping[str, str]  # by student, the `state` of the case as the marker saw it
    total: float | None = None
    reason: str = ""


def who(grade: StudentGrade) -> str:
    student = shown_id(grade.student)
    return f"{grade.name} ({student})" if grade.name not in ("", student) else student


def state(case: StudentGrade) -> str:
    return storage.digest(case.work, case.reason_codes, case.max_score, repr(case.last_settlement))


def groups(sheet: Sheet) -> list[list[dict[str, Any]]]:
    """The cases for the page, settled or not. Those with the same reasons are together."""
    found = defaultdict(list)
    for case in sorted(sheet.grades, key=lambda case: case.details.missing):
        if case.reasons:
            found[tuple(reason.code for reason in case.reasons)].append(_shown(sheet, case))
    return list(found.values())


def _shown(sheet: Sheet, case: StudentGrade) -> dict[str, Any]:
    folder = sheet.course.submitted(sheet.unit, case.student)
    return {
        "student": case.student,
        "who": who(case),
        "state": state(case),
        "settled": bool(case.settlement),
        "reasons": [inline_html(note.text) for note in case.reasons],
        "notes": [inline_html(note.text) for note in case.notes if note not in case.reasons],
        "score": case.score,
        "out_of": case.max_score,
        "to_mark": len(case.to_mark),
        "feedback": bool(case.result.attempt),
        "files": sorted(p.name for p in folder.glob("[!.]*") if p.is_file()),
    }


def settle(sheet: Sheet, decisions: Decisions, ruling: Ruling) -> None:
    """Settle every case of the ruling, or none."""
    cases = [case for case in sheet.grades if ruling.seen.get(case.student) == state(case)]
    if len(cases) < len(ruling.seen):
        raise Conflict("A case has changed since you read it, so nothing was saved. Look again.")
    for student, settlement in {c.student: _settlement(c, ruling) for c in cases}.items():
        decisions.put_settlement(student, settlement)


def _settlement(case: StudentGrade, ruling: Ruling) -> Settlement | None:
    if ruling.action == "reopen":
        return None
    accepted = Settlement(reasons=case.reason_codes, work=case.work, reason=ruling.reason.strip())
    if ruling.action == "accept":
        if case.reason_codes and not case.result.questions:
            raise UserError(
                f"{who(case)} has no score to accept, since no notebook was graded. Give a "
                "total, or leave the case open and grade the notebook when it comes."
            )
        return accepted
    if ruling.total is None or not 0 <= ruling.total <= case.max_score:
        raise UserError(f"Give a total from 0 to {case.max_score:g}.")
    if not accepted.reason:
        raise UserError("Give a reason for this total. It is kept with the grade.")
    return accepted.model_copy(update={"total": ruling.total, "out_of": case.max_score})
