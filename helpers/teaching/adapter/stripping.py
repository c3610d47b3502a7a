"""Turn a source notebook into what students get, with nbgrader's own preprocessors."""

from collections.abc import Mapping

from nbformat import NotebookNode, from_dict
from nbgrader.preprocessors import (
    ClearHiddenTests,
    ClearMarkScheme,
    ClearSolutions,
    ComputeChecksums,
    LockCells,
)

from helpers.teaching import cells

KERNELSPEC = {"display_name": "Python 3", "language": "python", "name": "python3"}
NBGRADER_FIELDS = ("grade", "grade_id", "locked", "points", "solution", "task")


def without_solutions(notebook: NotebookNode, stubs: Mapping[int, str]) -> NotebookNode:
    """`stubs` gives the code that replaces the solution, by the cell's position.

    Outputs, metadata and pictures can all hold an answer, so only what is known to be safe stays.
    """
    notebook.metadata = from_dict({"kernelspec": KERNELSPEC})
    notebook.nbformat_minor = 5
    for at, cell in enumerate(notebook.cells):
        cell.id = cell.get("id") or f"cell-{at}"
        given = cell.metadata.get("nbgrader")
        cell.metadata = from_dict(
            {"editable": False, "deletable": False} if cells.role(cell) == "text" else {}
        )
        if given:
            fields = {field: given[field] for field in NBGRADER_FIELDS if field in given}
            defaults = {"grade": False, "solution": False, "locked": False, "schema_version": 3}
            cell.metadata.nbgrader = from_dict(defaults | fields)
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
        stub = {"python": stubs.get(at, cells.PLAIN_STUB)}
        clear = ClearSolutions(code_stub=stub, text_stub=cells.TEXT_STUB)
        clear.preprocess_cell(cell, {"language": "python"}, at)
        ClearMarkScheme(enforce_metadata=False, check_attachment_leakage=False).preprocess_cell(
            cell, {}, at
        )
        pictures = cell.pop("attachments", {})
        if shown := {n: data for n, data in pictures.items() if _shows(cell.source, n)}:
            cell.attachments = shown
    return _with_checksums(LockCells().preprocess(notebook, {})[0])


def without_hidden_tests(notebook: NotebookNode) -> NotebookNode:
    return _with_checksums(ClearHiddenTests().preprocess(notebook, {})[0])


def _with_checksums(notebook: NotebookNode) -> NotebookNode:
    return ComputeChecksums().preprocess(notebook, {})[0]


def _shows(markdown: str, picture: str) -> bool:
    return f"attachment:{picture}" in markdown.replace("%20", " ")
