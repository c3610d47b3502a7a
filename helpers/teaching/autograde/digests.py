"""A digest of each answer in a notebook. A mark applies while its answer's digest is the same.

Stored marks depend on these digests, so a change here needs a migration.
"""

from collections.abc import Sequence

from helpers import cell_code
from helpers.notebook.record import records_in
from helpers.teaching import cells, storage
from helpers.teaching.cells import Node


def answer_digests(name: str, notebook: Node) -> dict[str, str]:
    """For each cell that can take a mark or a comment, by `<notebook>/<cell id>`."""
    found, above = {}, list[Node]()
    for at, cell in enumerate(notebook.cells):
        if cells.is_students(cell) and cell.cell_type == "code":
            above = [*above, cell] if cells.role(cell) == "open" else [cell]
        key = f"{name}/{cells.grade_id(cell)}"
        if cells.flag(cell, "solution"):
            found[key] = _digest([cell])
        elif cells.flag(cell, "task"):
            found[key] = _digest(work_after(notebook.cells, at))
        elif cells.role(cell) == "test":
            found[key] = _digest_of_check(cell, above)
    return found


def work_after(notebook: Sequence[Node], task: int) -> list[Node]:
    """The cells that answer an nbgrader task: those after it, up to the next prompt."""
    work = []
    for cell in notebook[task + 1 :]:
        if cells.is_scored(cell) or cell.metadata.get("editable") is False:
            break
        work.append(cell)
    return work


def _digest_of_check(check: Node, code_above: list[Node]) -> str:
    records = records_in(check.get("outputs", []))[-1:]
    sample = [record.student_id for record in records]
    if records and records[0].answer.kind == "number":
        return storage.digest(f"{records[0].answer.value:.8g}", sample)
    return storage.digest(_digest(code_above), sample)


def _digest(work: Sequence[Node]) -> str:
    pictures = (
        data for c in work for b in c.get("attachments", {}).values() for data in b.values()
    )
    text = [line for cell in work for line in cell_code.lines(cell.source)]
    return storage.digest(text, sorted("".join(data.split()) for data in pictures))
