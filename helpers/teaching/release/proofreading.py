"""Faults that show when the release is read beside its source: what it gives away or lacks."""

import re
from collections.abc import Iterator

from helpers import cell_code
from helpers.notebook.unit_files import PLACEHOLDER_ID
from helpers.teaching import cells
from helpers.teaching.release.lint import place
from helpers.teaching.unit.notebook import SourceNotebook

SHORTEST_SECRET = 20  # characters; a shorter solution may stand anywhere by chance


def faults(notebook: SourceNotebook) -> list[str]:
    return [
        *_copied_solutions(notebook),
        *_broken_stubs(notebook),
        *_unnamed(notebook),
        *_no_id_cell(notebook),
    ]


def remarks(notebook: SourceNotebook) -> list[str]:
    return [
        f"{place(notebook.source, at)} has no nbgrader type, so its code is released as it is."
        for at, cell in enumerate(notebook.released.cells)
        if cells.role(cell) == "open" and cell.source.strip() and PLACEHOLDER_ID not in cell.source
    ]


def _copied_solutions(notebook: SourceNotebook) -> Iterator[str]:
    released = ["".join(cell.source.split()) for cell in notebook.released.cells]
    for at, cell in enumerate(notebook.source.cells):
        if not cells.flag(cell, "solution"):
            continue
        kept = cell_code.lines(notebook.released.cells[at].source)
        removed = [
            "".join(line.split())
            for line in cell_code.lines(cell.source)
            if line not in kept and not line.lstrip().startswith("#") and " SOLUTION" not in line
        ]
        for other, text in enumerate(released):
            if len("".join(removed)) >= SHORTEST_SECRET and all(line in text for line in removed):
                yield (
                    f"{place(notebook.source, other)} would give away the solution in "
                    f"{place(notebook.source, at).replace('Cell', 'cell')}. Take the copy out."
                )


def _broken_stubs(notebook: SourceNotebook) -> Iterator[str]:
    for at, (source, released) in enumerate(
        zip(notebook.source.cells, notebook.released.cells, strict=True)
    ):
        if cells.role(source) != "answer" or not cell_code.parse(source.source):
            continue
        if not cell_code.parse(released.source) or re.search(r"^return\b", released.source, re.M):
            yield (
                f"{place(notebook.source, at)} would not be valid Python without its solution. "
                "Put the markers around whole statements; in a function, around its body."
            )


def _unnamed(notebook: SourceNotebook) -> Iterator[str]:
    """A locked cell may use only those of the solution's variables that students are told of."""
    solution_sets: set[str] = set()
    told: set[str] = set()
    for at, (source, released) in enumerate(
        zip(notebook.source.cells, notebook.released.cells, strict=True)
    ):
        told |= set(re.findall(r"\w+", released.source))
        if cells.role(source) in ("given", "test"):
            told |= cell_code.names_set(source.source)
            for name in sorted(cell_code.names_used(source.source) & solution_sets - told):
                yield (
                    f"{place(notebook.source, at)} uses `{name}`, which only the solution sets "
                    "and the release never names. A student's right answer would fail it."
                )
        elif source.cell_type == "code":
            solution_sets |= cell_code.names_set(source.source)


def _no_id_cell(notebook: SourceNotebook) -> Iterator[str]:
    editable = (c.source for c in notebook.released.cells if cells.role(c) in ("open", "answer"))
    has_part_b = any(spec.rows for spec in notebook.assignment.data.values())
    if has_part_b and not any(PLACEHOLDER_ID in source for source in editable):
        yield (
            f'Part B needs an editable cell with `STUDENT_ID = "{PLACEHOLDER_ID}"`. Is that cell '
            "read-only, or is your own id still in it?"
        )
