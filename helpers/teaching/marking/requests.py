"""What the page asks of the course folder, from `regcourse mark` and from a notebook alike."""

import base64
from collections.abc import Mapping
from typing import Any

from helpers.checking.form import PlainData
from helpers.errors import UserError
from helpers.teaching.marking import cases, packets, page
from helpers.teaching.marking.evidence import evidence
from helpers.teaching.marking.sheet import Entry, Sheet, save_mark


class Change(PlainData):
    made_on: str
    entry: Entry
    seen: Entry


def respond(sheet: Sheet, request: Mapping[str, Any]) -> dict[str, Any]:
    try:
        if request["key"] != sheet.key:
            raise UserError(
                f"This page is for another unit or course than `{sheet.unit}`, which is served now."
            )
        if "view" in request:
            return _view(sheet, request["view"], request["made_on"])
        if "student" in request:
            return _file(sheet, request["student"], request.get("file"))
        return _sync(sheet, request)
    except (UserError, OSError) as error:
        return {"error": str(error)}
    except Exception as error:
        sheet.course.log_error(f"Marking {sheet.unit}", error)
        return {"error": f"{type(error).__name__}. The traceback is in `.regcourse/errors.log`."}


def _sync(sheet: Sheet, request: Mapping[str, Any]) -> dict[str, Any]:
    """Save the page's changes, and give it everything as it is now."""
    out_of_date, refused = "", {}
    try:
        if not sheet.is_current:
            sheet.regrade()
    except UserError as error:  # a mark names the text that it was made on, so it can be saved
        out_of_date = str(error)
    with sheet.deciding() as decisions:
        answers, returned = sheet.answers(), packets.read_returned(decisions)
        for name, sent in request.get("changes", {}).items():
            change = Change.model_validate(sent)
            try:
                save_mark(decisions, answers.get(name), change.made_on, change.entry, change.seen)
            except UserError as error:
                refused[name] = str(error)
        if "ruling" in request:
            cases.settle(sheet, decisions, cases.Ruling.model_validate(request["ruling"]))
    return {
        "questions": page.questions(sheet.answers().values(), returned),
        "cases": cases.groups(sheet),
        "results": sheet.outline.inputs,
        "refused": refused,
        "out_of_date": out_of_date,
    }


def _view(sheet: Sheet, name: str, made_on: str) -> dict[str, Any]:
    if not sheet.is_current:
        sheet.regrade()
    answer = sheet.answers().get(name)
    if answer is None or answer.made_on != made_on:
        raise UserError("This answer has just changed.")
    return evidence(sheet, answer, verdicts=True)


def _file(sheet: Sheet, student: str, name: str | None) -> dict[str, Any]:
    """A case's feedback page, or a file that was handed in."""
    known = (c for group in cases.groups(sheet) for c in group if c["student"] == student)
    if not any(name in (None, *case["files"]) for case in known):
        raise UserError("This file is no longer there.")
    course = sheet.course
    path = (
        course.submitted(sheet.unit, student) / name
        if name
        else course.feedback(sheet.unit, student)
    )
    return {"content": base64.b64encode(path.read_bytes()).decode()}
