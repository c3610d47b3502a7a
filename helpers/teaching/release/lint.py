"""Faults that can be seen in a source without running it."""

import ast
import re
from collections import Counter
from collections.abc import Iterator
from difflib import SequenceMatcher
from pathlib import PurePosixPath
from typing import Any

from nbformat import NotebookNode

from helpers import cell_code
from helpers.notebook import unit_files
from helpers.teaching import cells
from helpers.teaching.unit import Unit
from helpers.teaching.unit.notebook import SourceNotebook

# Each kind of region, with the nbgrader flags of the cells in which it is removed.
REGIONS = {"SOLUTION": ("solution",), "HIDDEN TESTS": ("grade",), "MARK SCHEME": ("task", "locked")}
EDGES = {"BEGIN": "BEGIN", "START": "BEGIN", "END": "END", "STOP": "END"}
LIKE_A_MARKER = 0.85
GRADE_ID = re.compile(r"[a-zA-Z0-9_-]+")


def faults(unit: Unit) -> list[str]:
    found = [
        unit.prefix(each) + fault for each in unit.notebooks for fault in _notebook_faults(each)
    ]
    if not any(cells.is_scored(cell) for each in unit.notebooks for cell in each.source.cells):
        found.append("No cell is graded.")
    return [*found, *_file_faults(unit)]


def _notebook_faults(notebook: SourceNotebook) -> list[str]:
    found = [
        f"{place(notebook.source, at)}{fault}"
        for at, cell in enumerate(notebook.source.cells)
        for fault in (*_marker_faults(cell), *_cell_faults(cell, notebook))
    ]
    ids = Counter(filter(None, map(cells.grade_id, notebook.source.cells)))
    found += [
        f"{count} cells have the id `{name}`. Was one copied? Give each its own id."
        for name, count in ids.items()
        if count > 1
    ]
    return [*found, *_declaration_faults(notebook)]


def place(notebook: Any, at: int) -> str:
    name = cells.grade_id(notebook.cells[at])
    return f"Cell {at + 1}" + (f" (`{name}`)" if name else "")


def _marker_faults(cell: NotebookNode) -> Iterator[str]:
    opened: dict[str, int] = {}
    for number, line in enumerate(cell.source.split("\n"), start=1):
        for region, flags in REGIONS.items():
            if f"BEGIN {region}" in line:
                if region in opened:
                    yield f", line {number}: `BEGIN {region}` comes again before its end."
                if not any(cells.flag(cell, flag) for flag in flags):
                    yield f", line {number}: `BEGIN {region}` needs a cell marked `{flags[0]}`."
                opened[region] = number
            elif f"END {region}" in line and opened.pop(region, None) is None:
                yield f", line {number}: `END {region}` has no `BEGIN {region}` above it."
        if meant := _mistyped(line):
            yield f", line {number}: `{line.strip()}` looks like a mistyped `{meant}`."
    for region, number in opened.items():
        yield f", line {number}: `BEGIN {region}` has no `END {region}` below it."


def _mistyped(line: str) -> str | None:
    if any(f"{edge} {region}" in line for edge in ("BEGIN", "END") for region in REGIONS):
        return None
    words = re.findall(r"[A-Z]+", line.upper())
    if not words or len(line) > 80 or (line.lstrip()[0] not in "#=<*-" and not line.isupper()):
        return None
    spellings = "".join(words), "".join(words[-1:] + words[:-1])
    likeness, meant = max(
        (SequenceMatcher(None, spelt, (word + region).replace(" ", "")).ratio(), f"{edge} {region}")
        for spelt in spellings
        for word, edge in EDGES.items()
        for region in REGIONS
    )
    return meant if likeness >= LIKE_A_MARKER else None


def _cell_faults(cell: NotebookNode, notebook: SourceNotebook) -> Iterator[str]:
    name, role = cells.grade_id(cell), cells.role(cell)
    special = any(cells.flag(cell, flag) for flag in ("grade", "solution", "locked", "task"))
    if special and not GRADE_ID.fullmatch(name or ""):
        yield " needs an id of letters, digits, `-` and `_`."
    if cells.is_scored(cell) and name not in notebook.assignment.labels:
        points = cell.metadata.nbgrader.get("points")
        if not isinstance(points, int | float) or not points > 0:
            yield " is graded but has no points."
    if cell.cell_type != "code" and cells.flag(cell, "grade") != cells.flag(cell, "solution"):
        yield " is prose, so it must be a manually graded answer: both `grade` and `solution`."
    if cell.cell_type == "code":
        yield from _check_faults(cell, notebook)
    if role == "test":
        yield from _test_faults(cell)


def _check_faults(cell: NotebookNode, notebook: SourceNotebook) -> Iterator[str]:
    name, role = cells.grade_id(cell), cells.role(cell)
    if name in notebook.assignment.exercises and _assertions(cell):
        yield " holds an `assert`, but only its `check` is scored. Give the test a cell of its own."
    for checked in cell_code.CHECK_CALL.findall(cell.source):
        if checked not in notebook.assignment.exercises:
            yield f" checks `{checked}`, which `{unit_files.EXERCISES}` does not declare."
        elif checked != name or role != "test":
            yield f" checks `{checked}`, so it must be an autograder test with that id."


def _assertions(cell: NotebookNode) -> list[ast.Assert]:
    tree = cell_code.parse(cell.source)
    return [node for node in ast.walk(tree) if isinstance(node, ast.Assert)] if tree else []


def _test_faults(cell: NotebookNode) -> Iterator[str]:
    if re.search(r"^\s*### .*AUTOTEST", cell.source, re.MULTILINE):
        yield " uses `AUTOTEST`, which is not expanded here. Write its tests out with `assert`."
    for assertion in _assertions(cell):
        if isinstance(assertion.test, ast.Tuple):
            yield f", line {assertion.lineno}: `assert (a, b)` never fails. Drop the brackets."
    tree = cell_code.parse(cell.source)
    if tree and tree.body and isinstance(last := tree.body[-1], ast.Expr):
        rest = cell.source.encode().split(b"\n")[(last.end_lineno or 1) - 1][last.end_col_offset :]
        if rest.strip().startswith(b";"):
            yield " ends in `;`, which hides its result. Remove the `;`, or use `assert`."


def _declaration_faults(notebook: SourceNotebook) -> Iterator[str]:
    in_order = notebook.source.cells
    position = {cells.grade_id(cell): at for at, cell in enumerate(in_order)}
    for name in notebook.assignment.exercises:
        at = position.get(name)
        if at is None or name not in cell_code.CHECK_CALL.findall(in_order[at].source):
            yield f'`{name}` needs a test cell with that id which calls `check("{name}", {name})`.'
        elif at == 0 or cells.role(in_order[at - 1]) != "answer":
            yield f"The check of `{name}` needs its answer cell directly above it."
    for name, essay in notebook.assignment.essays.items():
        if name not in position or cells.role(in_order[position[name]]) != "manual":
            yield f"The essay `{name}` needs a manually graded answer cell with that id."
        if not essay.points > 0:
            yield f"The essay `{name}` has no points. Give it a rubric."
    order = [position[name] for name in notebook.assignment.exercises if name in position]
    if order != sorted(order):
        yield f"The checks are not in the order of `{unit_files.EXERCISES}`, which numbers them."


def _file_faults(unit: Unit) -> Iterator[str]:
    for name in unit.assignment.files:
        path = PurePosixPath(name)
        if path.is_absolute() or ".." in path.parts or not (unit.folder / name).is_file():
            yield f"The declared file `{name}` is not in the unit's folder."
        elif path.name in (unit_files.EXERCISES, unit_files.KEYS) or path.suffix == ".ipynb":
            yield f"`{name}` cannot be released as it is, since it may hold answers."
