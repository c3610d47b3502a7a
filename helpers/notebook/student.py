"""`check`, `hint`, `progress` and `my_data`."""

import os
import textwrap
import time
from typing import Any

import pandas as pd

from helpers import datasets
from helpers.checking import Form, Verdict, capture
from helpers.checking.answers.drawing import remember_figures
from helpers.errors import UserError
from helpers.notebook import cards, installed, kernel
from helpers.notebook.checklist import SET_YOUR_ID, checklist
from helpers.notebook.open_assignment import LatestCheck, OpenAssignment, open_assignment
from helpers.notebook.record import Record, with_record
from helpers.notebook.saved import with_code
from helpers.notebook.unit_files import PLACEHOLDER_ID

OTHER_GRADER = (
    "This answer was not judged, and earns nothing yet. The notebook was run by nbgrader's own "
    "autograder, which cannot judge a `check`. Instructor: grade it with `regcourse grade`, and "
    "run `regcourse doctor` to see why nbgrader did not hand the work over."
)
# In short lines, because Validate cuts off long ones.
NOT_VALIDATED = (
    "Not judged: Validate cannot tell whether this answer is right.\n"
    "It has the right form, and it is judged after you hand in.\n"
    "If it is right, you get full credit for it, whatever Validate says above."
)

kernel.watch_for_errors()
installed.fetch_files_when_named()
remember_figures()


def check(name: str, value: Any = ...) -> None:
    """Check your answer to a question, and record it for grading.

    Parameters
    ----------
    name : str
        The question's variable, in quotes.
    value
        Your answer.
    """
    if _is_autograded() and not os.environ.get("REGCOURSE_GRADER"):
        # nbgrader gives full points to any test cell that does not raise.
        raise UserError(OTHER_GRADER)
    assignment = _assignment()
    form, spec = assignment.form(name), assignment.specs[name]
    assignment.follow_sample_in_use(spec, kernel.variables())
    record = Record(
        name=name,
        answer=capture(value, form),
        student_id=assignment.student_id if spec.rows else None,
        data_changed=assignment.data_changed(spec, kernel.variables()),
    )
    if _is_autograded():  # the grader judges the record, outside this kernel
        kernel.show(with_record(cards.card(cards.LOOKS["recorded"], f"`{name}`", []), record))
        return

    cells_run = kernel.cells_run()
    record = with_code(record, cells_run)
    verdict = assignment.verdict(record.answer, form)
    assignment.checks[name] = LatestCheck(record, verdict, time.time(), len(cells_run) - 1)
    warnings = _warnings(assignment, record, verdict, form)
    kernel.show(with_record(cards.check_card(form, record.answer, verdict, warnings), record))

    validating = os.environ.get("NBGRADER_VALIDATING")
    strict = validating or os.environ.get("REGCOURSE_STRICT")  # set by `conftest.py` for nbval
    if strict and verdict and verdict.credit < 1:
        raise UserError(f"`{name}` does not pass its check. {verdict.message}")
    if validating and verdict is None:  # or Validate would say that all tests pass
        raise UserError("\n".join([NOT_VALIDATED, *map(textwrap.fill, warnings)]))


def hint(name: str) -> None:
    """Show a hint for a question. Run it again for the next one."""
    if _is_autograded():  # it would only clutter the feedback
        return
    assignment = _assignment()
    form = assignment.form(name)
    assignment.hints_shown[name] = shown = min(assignment.hints_shown[name] + 1, len(form.hints))
    lines = [f"{number}. {text}" for number, text in enumerate(form.hints[:shown], start=1)]
    if shown < len(form.hints):
        lines.append(f"Run this again for hint {shown + 1} of {len(form.hints)}.")
    lines = lines or ["This question has no hints."]
    kernel.show(cards.card(cards.LOOKS["hint"], cards.subject_of(form), lines))


def progress() -> None:
    """List every question with its state, and say what is left to do before you hand in."""
    if not _is_autograded():
        kernel.show(checklist(_assignment()))


def my_data(student_id: str | int) -> pd.DataFrame:
    """Your own sample for part B. The same id always gets the same rows."""
    assignment = _assignment()
    spec = next((spec for spec in assignment.specs.values() if spec.rows), None)
    if spec is None:
        raise UserError("This assignment has no part B, so there is no sample to deal.")
    if not isinstance(student_id, str | int) or len(str(student_id)) > 200:
        raise UserError('Give your student id in quotes, as in `STUDENT_ID = "ab1234"`.')
    assignment.student_id = datasets.normalise_id(str(student_id)) or PLACEHOLDER_ID
    sample = assignment.data(spec).copy()
    if assignment.student_id == PLACEHOLDER_ID:
        kernel.show(cards.card(cards.LOOKS["notice"], "", [SET_YOUR_ID]))
    else:
        dealt = f"{len(sample)} rows for the id `{assignment.student_id}`"
        kernel.show(cards.card(cards.LOOKS["data"], dealt, []))
    return sample


def _is_autograded() -> bool:
    return os.environ.get("NBGRADER_EXECUTION") == "autograde"


def _assignment() -> OpenAssignment:
    assignment = open_assignment(kernel.folder())
    assignment.refresh()
    return assignment


def _warnings(
    assignment: OpenAssignment, record: Record, verdict: Verdict | None, form: Form
) -> list[str]:
    spec, found = assignment.specs[form.name], []
    if record.data_changed and (verdict is None or verdict.outcome in ("mistake", "wrong")):
        found.append(
            f"`{spec.called}` no longer holds the data that you were given, and answers are judged "
            "on those. If you did not mean to change it, run the cell that loads it again."
        )
    if verdict is None and record.answer.looks_rounded(form):
        found.append(
            f"It seems to have fewer decimals than the {form.decimals} asked for. Unless the rest "
            "are zeros, give more, or leave it unrounded."
        )
    if verdict is None and spec.rows and assignment.student_id in (None, PLACEHOLDER_ID):
        found.append(SET_YOUR_ID)
    return found
