"""Say what went wrong in a run, which questions it cost, and if the grader may be the cause."""

import re
from collections.abc import Mapping

from helpers import cell_code
from helpers.teaching import cells
from helpers.teaching.autograde import execution
from helpers.teaching.autograde.results import QuestionResult
from helpers.teaching.cells import Node
from helpers.teaching.notes import Note, note
from helpers.teaching.outline import NotebookOutline
from helpers.teaching.running.job import SHELL_NOTICE

MAX_CAUSES = 8
UNDEFINED = re.compile(r"name '(\w+)' is not defined")
NO_MODULE = re.compile(r"No module named '(\w+)'")
INCIDENTS = {
    "timeout": "ran for too long and was stopped.",
    "died": "stopped the kernel. Later cells were run afresh.",
    "exit": "called `exit()`. Later cells were run all the same.",
    "disk": "wrote more to disk than is allowed, and was stopped. Later cells were run afresh.",
    "not_run": "was not run, because the notebook had used up its time or its restarts.",
}
ERRORS = {
    "StdinNotImplementedError": "waited for typing, through `input()` or a debugger. Nobody can "
    "type during grading.",
    "MemoryError": "asked for more memory than is allowed.",
}
# The grader has none of the student's files or packages and no network, so a person always looks.
OF_THE_MACHINE = {
    *("FileNotFoundError", "PermissionError", "OSError", "URLError", "gaierror"),
    *("ConnectionError", "ModuleNotFoundError", "ImportError", "MemoryError"),
}
# These happen on any computer, unless the code asks about the computer that it runs on.
OF_THE_CODE = {
    *("SyntaxError", "IndentationError", "TabError", "NameError", "UnboundLocalError", "TypeError"),
    *("ValueError", "KeyError", "IndexError", "AttributeError", "ZeroDivisionError", "UserError"),
    *("AssertionError", "NotImplementedError", "PatsyError", "LinAlgError", "RecursionError"),
}
ASKS_THE_COMPUTER = re.compile(
    r"\b(os|sys|getpass|platform|socket|subprocess|multiprocessing|glob|Path|google\.colab)\b"
)


def what_went_wrong(cell: Node, unanswered: frozenset[str] = frozenset()) -> str | None:
    """The end of a sentence about the cell. `unanswered` are the answers that are still `...`."""
    if kind := execution.incident(cell):
        return INCIDENTS[kind]
    if (raised := execution.error(cell)) is None:
        return None
    message = " ".join(raised.evalue.replace("`", "'").split())[:200]
    on_a_blank = raised.ename in ("TypeError", "AttributeError") and "'ellipsis'" in message
    if on_a_blank and (used := sorted(unanswered & cell_code.names_used(cell.source))):
        return f"uses `{used[0]}`, which is still `...`."
    if name := _undefined(raised):
        return f"uses the name `{name}`, which has no value at that point."
    return ERRORS.get(
        raised.ename, f"stopped with `{raised.ename}{': ' * bool(message)}{message}`."
    )


def notes_on(
    release: NotebookOutline, notebook: Node, results: Mapping[str, QuestionResult]
) -> list[Note]:
    code, notes = cells.code_cells(notebook), []
    blank = frozenset(n for n, r in results.items() if r.answer and r.answer.kind == "blank")
    lost_points = [
        at
        for at, cell in enumerate(code)
        if cells.role(cell) == "test" and (result := results.get(cells.grade_id(cell) or ""))
        if result.verdict and result.verdict.credit < 1
    ]
    for at, lost in _causes(release, code, results).items():
        points_at_stake = any(test >= at for test in lost_points)
        doubtful = _needs_a_person(code, at, points_at_stake=points_at_stake)
        cost = "" if points_at_stake else "That cost no points."
        notes.append(
            note(
                "grader_limit" if doubtful else "cell_failed",
                cell=code[at].execution_count,
                what=what_went_wrong(code[at], blank),
                cost=f"That cost {', '.join(lost)}." if lost else cost,
            )
        )
    notes = sorted(notes, key=lambda each: each.level != "attention")[:MAX_CAUSES]
    errors = (raised for raised in map(execution.error, code) if raised)
    lacking = (NO_MODULE.match(e.evalue) for e in errors if e.ename == "ModuleNotFoundError")
    notes += [note("package_missing", package=found[1]) for found in lacking if found][:MAX_CAUSES]
    if broken := [cell for cell in code if _is_broken_check(release, cell, results)]:
        labels = ", ".join(release.questions[cells.grade_id(cell) or ""].label for cell in broken)
        notes.append(note("check_not_run", labels=labels))
    if cut := [cell.execution_count for cell in code if cell.metadata[execution.RUN_KEY]["cut"]]:
        notes.append(note("output_cut", cell=cut[0]))
    return notes


def _needs_a_person(code: list[Node], at: int, *, points_at_stake: bool) -> bool:
    incident, raised = execution.incident(code[at]), execution.error(code[at])
    if incident or raised is None:
        return incident != "timeout" or points_at_stake
    if raised.ename in OF_THE_MACHINE:
        return True
    if raised.ename in ("SyntaxError", "IndentationError", "TabError"):
        return False
    skipped_shell = any(
        SHELL_NOTICE in str(o.get("text")) for c in code[: at + 1] for o in c.outputs
    )
    in_doubt = skipped_shell or ASKS_THE_COMPUTER.search(code[at].source)
    return points_at_stake and (bool(in_doubt) or raised.ename not in OF_THE_CODE)


def _undefined(raised: Node | None) -> str | None:
    found = raised and raised.ename == "NameError" and UNDEFINED.match(raised.evalue)
    return found[1] if found else None


def _is_broken_check(
    release: NotebookOutline, cell: Node, results: Mapping[str, QuestionResult]
) -> bool:
    """Whether a check left no record, although its answer had a value."""
    name = cells.grade_id(cell) or ""
    if (
        name not in results
        or release.questions[name].kind != "exercise"
        or execution.incident(cell)
    ):
        return False
    return results[name].answer is None and _undefined(execution.error(cell)) != name


def _causes(
    release: NotebookOutline, code: list[Node], results: Mapping[str, QuestionResult]
) -> dict[int, list[str]]:
    """The position of each cell that failed of itself, with the questions left unanswered by it."""
    causes: dict[int, list[str]] = {}
    never_set: dict[str, int] = {}
    latest: int | None = None  # the first cause of trouble since the last check
    for at, cell in enumerate(code):
        raised, incident = execution.error(cell), execution.incident(cell)
        is_test = cells.role(cell) == "test"
        cause = never_set.get(_undefined(raised) or "")
        if incident == "not_run":
            cause = next((c for c in causes if execution.incident(code[c]) == "not_run"), None)
        # A failed test is a verdict, and the release's own stub is no fault.
        expected = raised and (
            raised.ename in OF_THE_CODE if is_test else raised.ename == "NotImplementedError"
        )
        if cause is None and (incident or (raised and not expected)):
            cause = at
        if cause is not None:
            causes.setdefault(cause, [])
            never_set |= dict.fromkeys(cell_code.names_set(cell.source), cause)
            latest = cause if latest is None or is_test else latest
        if is_test:
            name = cells.grade_id(cell) or ""
            if latest is not None and name in results and _got_no_answer(results[name]):
                causes[latest].append(release.questions[name].label)
            latest = None
    return causes


def _got_no_answer(result: QuestionResult) -> bool:
    failed = result.verdict is not None and result.verdict.outcome != "correct"
    return failed and (result.answer is None or result.answer.kind == "blank")
