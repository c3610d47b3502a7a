"""A student's notebook while it is being rebuilt: its cells in order, and the notes so far."""

import re
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any

from nbformat import NotebookNode, from_dict

from helpers import cell_code
from helpers.teaching import cells
from helpers.teaching.grading.results import Note
from helpers.teaching.unit import Stamp, Unit

CALLED = {"test": "The check of", "answer": "The answer cell of", "manual": "The answer cell of"}


@dataclass(eq=False)
class Piece:
    """A cell of the notebook being rebuilt."""

    slot: int | None  # its position in the release; None for the student's own cell
    cell_type: str
    source: str
    attachments: dict[str, Any] = field(default_factory=dict)


class Draft:
    def __init__(self, unit: Unit, stamp: Stamp) -> None:
        self.unit, self.master = unit, unit.master.cells
        self.roles = [cells.role(cell) for cell in self.master]
        self.same_release = stamp.source == unit.stamp.source
        self.same_questions = stamp.questions == unit.stamp.questions
        self._seen = stamp.questions
        self.pieces: list[Piece] = []
        self.notes: list[Note] = []

    def question(self, slot: int) -> str | None:
        """The name of the question that a cell of the release leads up to."""
        return next(map(cells.grade_id, filter(cells.is_scored, self.master[slot:])), None)

    def note(self, note: Note, slot: int) -> None:
        """`{}` in the note's text stands for the cell."""
        name = self.question(slot)
        if name is None or name in self._seen:
            label = self.unit.questions[name].label if name else "the end"
            cell = f"{CALLED.get(self.roles[slot], 'A locked cell above')} {label}"
            self.notes.append(note.model_copy(update={"text": note.text.format(cell)}))

    def of(self, slot: int) -> list[Piece]:
        return [piece for piece in self.pieces if piece.slot == slot]

    def position(self, piece: Piece) -> int:
        return self.pieces.index(piece)

    def insert_below(self, anchors: list[Piece], piece: Piece) -> None:
        self.pieces.insert(max(map(self.position, anchors), default=-1) + 1, piece)

    def above(self, slot: int) -> list[Piece]:
        """The first copy of the nearest cell above this one in the release, if there is one."""
        return next(filter(None, map(self.of, reversed(range(slot)))), [])[:1]

    def own_cells_after(self, anchors: list[Piece]) -> list[Piece]:
        """The run of the student's own cells, and of copies of an anchor, that follows each."""
        found = []
        for anchor in anchors:
            for piece in self.pieces[self.position(anchor) + 1 :]:
                if piece.slot not in (None, anchor.slot):
                    break
                found.append(piece)
        return found

    def beside(self, slot: int) -> list[Piece]:
        """The student's own cells directly above and below a cell of the release."""
        return self.own_cells_after(self.above(slot) + self.of(slot)[:1])

    def is_work(self, piece: Piece) -> bool:
        """Code that the student wrote."""
        written = cell_code.lines(piece.source)
        if piece.cell_type != "code" or not written:
            return False
        return piece.slot is None or written != cell_code.lines(self.master[piece.slot].source)

    def setters(self, name: str, answer_slot: int | None = None) -> list[Piece]:
        """The student's own cells, and parts of that answer, that give the name a real value."""
        stub = value_stub(name)
        work = (p for p in self.pieces if p.slot in (None, answer_slot) and self.is_work(p))
        return [
            p
            for p in work
            if name in p.source and name in cell_code.names_set(stub.sub("", p.source))
        ]

    def notebook(self) -> NotebookNode:
        notebook = from_dict({**self.unit.master, "cells": []})
        used: set[int] = set()
        for number, piece in enumerate(self.pieces):
            if piece.slot is None or piece.slot in used:
                cell = from_dict(
                    {"cell_type": piece.cell_type, "id": f"own-{number}", "metadata": {}}
                )
            else:
                cell = deepcopy(self.master[piece.slot])
                used.add(piece.slot)
            cell.source = piece.source
            if cell.cell_type == "code":
                cell.outputs, cell.execution_count = [], None
            elif piece.attachments:
                cell.attachments = from_dict(piece.attachments)
            notebook.cells.append(cell)
        return notebook


def value_stub(name: str) -> re.Pattern[str]:
    return re.compile(rf"^{re.escape(name)} *= *\.\.\. *(#.*)?$", re.MULTILINE)
