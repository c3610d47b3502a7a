"""The checks in a saved notebook, and whether each still belongs to the code above it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from helpers.checking import Answer
from helpers.checking.answers import Blank
from helpers.notebook.dependencies import ID_VARIABLE, Cell, code_behind, code_digest
from helpers.notebook.record import Record, records_in
from helpers.notebook.statements import statements_in

SavedCell = Mapping[str, Any]


@dataclass(frozen=True)
class SavedCheck:
    """`current` is false if the code that the answer depends on is not the code that was run."""

    record: Record
    current: bool
    cell: int  # the position, among all cells, of the one that shows it


def saved_checks(cells: Sequence[SavedCell]) -> dict[str, SavedCheck]:
    """The check that counts for each question that was checked. No code is run.

    A cell has `cell_type`, `source` as one string, and `outputs`. Its `execution_count`, if given,
    is evidence for records of version 1 only. Of several checks of one question, one that saw an
    answer counts before one that did not, then the question's own cell, then the lowest.
    """
    code = code_of(cells)
    chosen: dict[str, tuple[tuple[bool, bool], int, Record]] = {}
    for at, cell in enumerate(cells):
        for record in records_in(cell.get("outputs") or ()):
            own = len(code[at]) == 1 and code[at][0].reads == {"check", record.name}
            rank = (not isinstance(record.answer, Blank), own)
            if record.name not in chosen or rank >= chosen[record.name][0]:
                chosen[record.name] = rank, at, record
    return {
        name: SavedCheck(record, _is_current(record, cells, code[: at + 1]), at)
        for name, (_, at, record) in chosen.items()
    }


def with_code(record: Record, cells_run: Sequence[Cell]) -> Record:
    return record.model_copy(update={"code": code_digest(cells_run, record)})


def code_of(cells: Sequence[SavedCell]) -> list[Cell]:
    return [statements_in(c["source"]) if c["cell_type"] == "code" else () for c in cells]


def _is_current(record: Record, cells: Sequence[SavedCell], code: Sequence[Cell]) -> bool:
    if record.format == 1:
        return not _seems_changed(record, cells, code)
    return record.code == code_digest(code, record)


def _seems_changed(record: Record, cells: Sequence[SavedCell], code: Sequence[Cell]) -> bool:
    """Version 1 has no digest. An edit shows only if it was run, or is to a typed value."""
    from helpers.datasets.hashing import normalise_id

    checked_as = cells[len(code) - 1].get("execution_count")
    unseen = {record.name, ID_VARIABLE} if record.student_id else {record.name}
    for at, statement, written in code_behind(code, record):
        ran_as = cells[at].get("execution_count")
        if isinstance(checked_as, int) and not (isinstance(ran_as, int) and ran_as <= checked_as):
            return True
        typed = statement.literal
        if record.name in written & unseen:
            if statement.unfinished != isinstance(record.answer, Blank):
                return True
            if _contradicts(typed, record.answer):
                return True
        typed_id = normalise_id(str(typed or "")) if ID_VARIABLE in written & unseen else ""
        if typed_id and typed_id != record.student_id:
            return True
        unseen -= written
    return record.name in unseen and not isinstance(record.answer, Blank)


def _contradicts(typed: Any, answer: Answer) -> bool:
    if answer.kind == "number" and isinstance(typed, int | float):
        return typed != answer.value
    if answer.kind == "choice" and isinstance(typed, str):
        return (typed.strip(),) != answer.items
    return False
