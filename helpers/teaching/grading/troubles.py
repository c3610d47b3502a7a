"""Tell what went wrong in a run: the first cause, in words, and the questions that it cost."""

import re
from collections.abc import Mapping

from nbformat import NotebookNode

from helpers import cell_code
from helpers.teaching import cells
from helpers.teaching.grading import execution
from helpers.teaching.grading.results import Note, QuestionResult, attention, info
from helpers.teaching.unit import Unit

MAX_CAUSES = 8
UNDEFINED = re.compile(r"name '(\w+)' is not defined")
INSTALL = re.compile(r"^\s*[%!].*\b(?:pip3?|conda|mamba) +install\b.*", re.MULTILINE)
# These come from the grader's machine not being the student's, so a person decides.
NOT_THE_WORK = {
    *("FileNotFoundError", "PermissionError", "OSError", "URLError", "gaierror"),
    *("ConnectionError", "ModuleNotFoundError", "ImportError", "MemoryError"),
}


def notes_on(
    unit: Unit, notebook: NotebookNode, results: Mapping[str, QuestionResult]
) -> list[Note]:
    code = execution.code_cells(notebook)
    notes = [
        attention(
            f"Cell {cell.execution_count} tries `{found[0].strip()[:100]}`. Nothing was installed."
        )
        for cell in code
        if (found := INSTALL.search(cell.source))
    ][:MAX_CAUSES]
    for at, lost in list(_causes(unit, code, results).items())[:MAX_CAUSES]:
        cell, raised = code[at], execution.error(code[at])
        cost = f" That cost {', '.join(lost)}." if lost else " That cost no points."
        text = f"Cell {cell.execution_count} {execution.trouble(cell)}{cost}"
        incident = execution.incident(cell)
        serious = incident != "timeout" if incident else raised and raised.ename in NOT_THE_WORK
        notes.append(attention(text) if serious else info(text))
    if broken := [cell for cell in code if _is_broken_check(unit, cell, results)]:
        labels = ", ".join(unit.questions[cells.grade_id(cell) or ""].label for cell in broken)
        notes.append(
            attention(
                f"The check of {labels} could not be run, so nothing was judged. Was the name "
                "`check` used for something else, or cleared?"
            )
        )
    if cut := [str(c.execution_count) for c in code if c.metadata[execution.RUN_KEY]["cut"]]:
        notes.append(
            info(f"Very long output was cut short, from cell {cut[0]}. That cost no points.")
        )
    return notes


def _is_broken_check(unit: Unit, cell: NotebookNode, results: Mapping[str, QuestionResult]) -> bool:
    """Whether a check failed for another reason than that its answer was never set."""
    name, raised = cells.grade_id(cell) or "", execution.error(cell)
    if not raised or execution.incident(cell) or name not in unit.assignment.exercises:
        return False
    undefined = UNDEFINED.search(raised.evalue)
    unjudged = name in results and results[name].answer is None
    return unjudged and (not undefined or undefined[1] == "check")


def _causes(
    unit: Unit, code: list[NotebookNode], results: Mapping[str, QuestionResult]
) -> dict[int, list[str]]:
    """The position of each cell that failed of itself, with the questions that it took along."""
    causes: dict[int, list[str]] = {}
    never_set: dict[str, int] = {}
    latest: int | None = None  # the first cause of trouble since the last check
    for at, cell in enumerate(code):
        raised, incident, is_test = (
            execution.error(cell),
            execution.incident(cell),
            cells.role(cell) == "test",
        )
        undefined = UNDEFINED.search(raised.evalue) if raised else None
        cause = never_set.get(undefined[1]) if undefined else None
        if incident == "not_run":
            cause = next((c for c in causes if execution.incident(code[c]) == "not_run"), None)
        # A test that fails is a verdict, and its message may quote a hidden test.
        if cause is None and (
            incident or (raised and not is_test and raised.ename != "NotImplementedError")
        ):
            cause = at
        if cause is not None:
            causes.setdefault(cause, [])
            never_set |= dict.fromkeys(cell_code.names_set(cell.source), cause)
            latest = cause if latest is None or is_test else latest
        if is_test:
            name = cells.grade_id(cell) or ""
            if latest is not None and name in results and _got_no_answer(results[name]):
                causes[latest].append(unit.questions[name].label)
            latest = None
    return causes


def _got_no_answer(result: QuestionResult) -> bool:
    failed = result.verdict is not None and result.verdict.outcome != "correct"
    return failed and (result.answer is None or result.answer.kind == "blank")
