"""Which code an answer depends on.

A check works this out from the cells that its kernel has run, and records a digest of it. The same
steps on the cells of the saved notebook, from the top, give the same digest unless that code was
edited since, or was run in an order that gives another answer. Changing what goes into the digest
makes saved checks look changed, so it needs a new version of the record.
"""

import hashlib
import json
from collections.abc import Sequence

from helpers.notebook.record import Record
from helpers.notebook.statements import Statement

Cell = Sequence[Statement]
Step = tuple[int, Statement, set[str]]
ID_VARIABLE = "STUDENT_ID"
DRAWING_MODULES = frozenset({"plt", "sns", "plots", "sm"})


def code_digest(cells: Sequence[Cell], record: Record) -> str:
    """The digest of the code behind a record. The last of `cells` is the one that checks it."""
    writers: dict[str, dict[str, None]] = {}
    for _, statement, written in code_behind(cells, record):
        for name in written:
            # Running a statement twice is no change of code, so each counts once.
            writers.setdefault(name, {})[statement.text] = None
    listing = json.dumps(sorted((name, list(texts)) for name, texts in writers.items()))
    return hashlib.sha256(listing.encode()).hexdigest()[:16]


def code_behind(cells: Sequence[Cell], record: Record) -> list[Step]:
    """Latest first: a cell's position, a statement in it, and what that wrote for the answer."""
    found, skipped = _traced(cells, record, set())
    # A column may be named further up than it is made, as in `formula = "y ~ x"`.
    named = {word for _, statement, _ in found if not statement.reads for word in statement.words}
    return _traced(cells, record, named)[0] if named & skipped else found


def _traced(cells: Sequence[Cell], record: Record, words: set[str]) -> tuple[list[Step], set[str]]:
    """The steps behind the answer, and the columns that seemed to play no part in it."""
    *above, last = cells
    at = max((n for n, s in enumerate(last) if record.name in s.checks), default=None)
    cells = [*above, last[:at]]
    trace = _Trace(cells, record, words)
    found = []
    if at is None:
        trace.needed.add(record.name)
    else:
        trace.follow(last[at])
        found.append((len(above), last[at], {"the check"}))
    trace.needed.discard("check")
    trace.answer |= trace.needed
    if record.student_id is not None:  # a typed number is for one sample, too
        trace.needed.add(ID_VARIABLE)
    for position in range(len(above), -1, -1):
        found += [(position, *step) for step in trace.through(cells[position])]
    return found, trace.skipped_columns


class _Trace:
    """Goes backwards through the code, holding the names whose origin is still to be found."""

    def __init__(self, cells: Sequence[Cell], record: Record, words: set[str]) -> None:
        self.needed: set[str] = set()
        self.answer: set[str] = set()
        self._is_plot = record.answer.kind == "plot"
        self.skipped_columns: set[str] = set()
        self._words = set(words)
        self._found_columns: set[tuple[str, str]] = set()
        self._functions = {
            name: s.reads_when_called for cell in cells for s in cell for name in s.sets
        }

    def follow(self, statement: Statement) -> None:
        self._words |= statement.words
        if self._found_columns:  # a column that it reads was made further up
            self._found_columns = {c for c in self._found_columns if c[1] not in statement.words}
        new = set(statement.reads)
        while new := new - self.needed:
            self.needed |= new
            new = {name for called in new for name in self._functions.get(called, ())}

    def through(self, cell: Cell) -> list[tuple[Statement, set[str]]]:
        steps: list[tuple[Statement, set[str]]] = []
        maybe_set: set[str] = set()  # under an `if` or a loop: their cell may hold another value
        named_here: set[str] = set()  # a formula may name any variable of its own cell
        set_here = {name for statement in cell for name in statement.sets}
        draws_here = self._is_plot and not set_here.isdisjoint(self.answer & self.needed)
        for statement in reversed(cell):
            assigned = statement.sets & self.needed | statement.sets & named_here
            written = assigned | statement.changes & self.needed
            for frame, column in statement.columns - self._found_columns:
                # Students add columns all the time, and most answers use none of them.
                used = steps or column in self._words or frame in self.answer or frame in set_here
                if used and frame in self.needed:
                    written.add(f"{frame}[{column}]")
                    self._found_columns.add((frame, column))
                else:
                    self.skipped_columns.add(column)
            if self._is_plot and self._draws(statement, draws_here):
                written.add("the plot")
            if not written:
                continue
            steps.append((statement, written))
            if statement.conditional:
                maybe_set |= assigned
                self.needed |= assigned
            else:
                self.needed -= assigned
            named_here = (named_here - assigned) | statement.words
            self.follow(statement)
            maybe_set -= statement.reads
            if self._is_plot and assigned & self.answer and statement.copies:
                self.answer.add(statement.copies)
        self.needed -= maybe_set
        return steps

    def _draws(self, statement: Statement, in_the_plots_cell: bool) -> bool:
        if in_the_plots_cell:
            return statement.is_call or not statement.reads.isdisjoint(DRAWING_MODULES)
        return statement.is_call and not statement.reads.isdisjoint(self.answer & self.needed)
