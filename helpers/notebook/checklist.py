"""What `progress` lists: each question, the id and part C, from the kernel and the saved file."""

import re
from collections.abc import Sequence
from typing import Any

from helpers import datasets
from helpers.notebook import cards, kernel
from helpers.notebook.cards import LOOKS, Look
from helpers.notebook.dependencies import ID_VARIABLE, Cell, code_digest
from helpers.notebook.open_assignment import OpenAssignment
from helpers.notebook.saved import SavedCheck, code_of, saved_checks
from helpers.notebook.statements import Statement
from helpers.notebook.unit_files import PLACEHOLDER_ID

Row = tuple[str, str, Look]
TEXT_STUB = "YOUR ANSWER HERE"
HEADING = re.compile(r"^#+ +(.*?)(?: \(([\d.]+ points?)\))? *$", re.MULTILINE)
ESSAY_LABEL = re.compile(r"C\d+\b")
SET_YOUR_ID = (
    "`STUDENT_ID` is still the placeholder. Type your own id there and run the cells from that one "
    "on again: your sample, and so your answers to part B, depend on it."
)
ADVICE = {
    LOOKS["changed"]: (
        "Some code was changed after its check, or cells were run out of order. Restart the "
        "kernel and run all cells, so that each check sees your latest answer."
    ),
    LOOKS["unchecked"]: "Some answers are not checked yet. Run the `check` cell under each one.",
}
AS_LAST_SAVED = (
    "Part C is read from the saved file. If you have written more since, save the notebook and "
    "run this cell again."
)
NOT_FOUND = (
    "The notebook's file was not found. So this list shows only the checks that were run since "
    "the kernel started, and does not show part C."
)


def checklist(assignment: OpenAssignment) -> dict[str, str]:
    notebook = kernel.saved_notebook()
    cells = notebook.cells if notebook else []
    saved, written, run = saved_checks(cells), code_of(cells), kernel.cells_run()
    saved_at = notebook.saved_at if notebook else 0

    rows = []
    for name in assignment.specs:
        form = assignment.form(name)
        look = _checked(assignment, name, saved.get(name), saved_at, run, written)
        if look is None:
            answers = (_last_to_set(name, code) for code in (run, written))
            begun = any(answer and not answer.unfinished for answer in answers)
            look = LOOKS["unchecked" if begun else "unattempted"]
        rows.append((cards.subject_of(form), cards.points_text(form.points), look))
    done = sum(look in (LOOKS["correct"], LOOKS["recorded"]) for *_, look in rows)
    summary = f"{done} of {len(rows)} questions are correct or recorded."
    notes = [advice for look, advice in ADVICE.items() if any(row[2] == look for row in rows)]

    essays = _essays(cells)
    if unwritten := sum(look != LOOKS["written"] for *_, look in essays):
        need = "needs" if unwritten == 1 else "need"
        summary += f" In part C, {unwritten} of {len(essays)} still {need} an answer."
        notes += [AS_LAST_SAVED] * (notebook is not None and not notebook.as_on_screen)
    rows += essays
    if any(spec.rows for spec in assignment.specs.values()):
        student_id = assignment.student_id or _typed_id(written)
        if student_id == PLACEHOLDER_ID:
            rows.append(("Your id", "", LOOKS["unattempted"]))
            notes.insert(0, SET_YOUR_ID)
        elif student_id:
            rows.append((f"Your id, `{student_id}`", "", LOOKS["written"]))
    return cards.checklist(rows, summary, notes + [NOT_FOUND] * (notebook is None))


def _checked(
    assignment: OpenAssignment,
    name: str,
    saved: SavedCheck | None,
    saved_at: float,
    run: Sequence[Cell],
    written: Sequence[Cell],
) -> Look | None:
    """The state of a question that was checked, in this kernel or in an earlier one."""
    if latest := assignment.checks.get(name):
        record, verdict = latest.record, latest.verdict
        # Would the same check, run now, see other code? Then the answer was run again since.
        again = [statement for statement in run[latest.cell] if name in statement.checks]
        current = code_digest([*run, again], record) == record.code
        if saved and saved.record == record and saved_at > latest.ran_at:
            current &= saved.current  # the file also shows edits that were never run
    elif saved:
        record, current = saved.record, saved.current
        verdict = assignment.verdict(record.answer, assignment.form(name))
        now, on_file = (_last_to_set(name, code) for code in (run, written))
        if now and on_file and now.text != on_file.text:  # edited and run, but not yet saved
            current = False
    else:
        return None
    if record.student_id and assignment.student_id not in (None, record.student_id):
        current = False
    if record.answer.kind == "blank" and not current:
        return None
    return cards.look_of(verdict) if current else LOOKS["changed"]


def _last_to_set(name: str, code: Sequence[Cell]) -> Statement | None:
    return next((s for cell in reversed(code) for s in reversed(cell) if name in s.sets), None)


def _typed_id(code: Sequence[Cell]) -> str | None:
    statement = _last_to_set(ID_VARIABLE, code)
    if statement is None or statement.literal is None:
        return None
    return datasets.normalise_id(str(statement.literal)) or PLACEHOLDER_ID


def _essays(cells: Sequence[dict[str, Any]]) -> list[Row]:
    """An essay's cell is known by its metadata or, where that is lost, by the heading above it."""
    flags = [(cell.get("metadata") or {}).get("nbgrader") or {} for cell in cells]
    marked = [bool(flag.get("solution") and flag.get("grade")) for flag in flags]
    rows, title, points, follows_prompt = [], "", "", False
    for at, cell in enumerate(cells):
        is_text = cell["cell_type"] == "markdown"
        if marked[at] or (is_text and follows_prompt and not any(marked)):
            below = [c for c in cells[at + 1 : at + 2] if _is_added_text(c)]
            text = "".join(c["source"] for c in (cell, *below)).replace(TEXT_STUB, "")
            begun = text.strip() and "raise NotImplementedError()" not in text
            rows.append((title, points, LOOKS["written" if begun else "unattempted"]))
            follows_prompt = False
        elif is_text and (headings := HEADING.findall(cell["source"])):
            title, points = headings[-1]
            follows_prompt = bool(ESSAY_LABEL.match(title))
    return rows


def _is_added_text(cell: dict[str, Any]) -> bool:
    ours = (cell.get("metadata") or {}).keys() & {"editable", "nbgrader"}
    return cell["cell_type"] == "markdown" and not ours and not HEADING.search(cell["source"])
