"""A student's notebook while it is being rebuilt: its cells in order, and the notes so far."""

import re
from dataclasses import dataclass, field
from typing import Any

from helpers import cell_code
from helpers.teaching import cells, storage
from helpers.teaching.cells import Node
from helpers.teaching.notes import Note, note
from helpers.teaching.outline import NotebookOutline, Stamp

POINTS_IN_HEADING = re.compile(r" \((?:[\d.]+ points?|optional, no points)\)$", re.MULTILINE)
CALLED = {"test": "The check of", "answer": "The answer cell of", "manual": "The answer cell of"}


@dataclass(eq=False)
class Piece:
    """A cell of the notebook being rebuilt."""

    slot: int | None  # its position in the release; None for the student's own cell
    cell_type: str
    source: str
    attachments: dict[str, Any] = field(default_factory=dict)
    outputs: list[Any] = field(default_factory=list)  # as the student saved them


class Draft:
    def __init__(self, release: NotebookOutline, stamp: Stamp | None) -> None:
        self.release, self.master, self.stamp = (
            release,
            release.master.cells,
            stamp or release.stamp,
        )
        self.roles = [cells.role(cell) for cell in self.master]
        self.same_release = self.stamp.source == release.stamp.source
        self.exercises = {name for name, q in release.questions.items() if q.kind == "exercise"}
        self.seen = set(self.stamp.questions)  # the questions that the student's release had
        self.changed_prompts: dict[str, str] = {}  # by question, as the student's notebook has them
        self.pieces: list[Piece] = []
        self.notes: list[Note] = []

    def question(self, slot: int) -> str | None:
        """The name of the question that a cell of the release leads up to."""
        return next(map(cells.grade_id, filter(cells.is_scored, self.master[slot:])), None)

    def note(self, code: str, slot: int) -> None:
        name = self.question(slot)
        if name is None or name in self.stamp.questions:
            label = self.release.questions[name].label if name else "the end"
            cell = f"{CALLED.get(self.roles[slot], 'A locked cell above')} {label}"
            self.notes.append(note(code, cell=cell))

    def prompt_of(self, slot: int) -> str | None:
        """The question whose prompt this cell of the release is."""
        name, after = self.question(slot), self.master[slot + 1 :]
        ahead = next((c for c in after if cells.role(c) == "text" or cells.is_scored(c)), None)
        return name if ahead is not None and cells.is_scored(ahead) else None

    def only_reworded(self, name: str) -> bool:
        """Whether the student's prompt is as it was released to them, and on today's data."""
        as_written = POINTS_IN_HEADING.sub("", self.changed_prompts.get(name, ""))
        asked = storage.digest(as_written, self.release.questions[name].data)
        return asked == self.stamp.questions.get(name)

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

    def notebook(self) -> Node:
        """The repaired notebook, with the outputs that the student saved."""
        notebook, used = Node(self.release.master, cells=[]), set()
        notebook.metadata = Node(notebook.metadata)
        for number, piece in enumerate(self.pieces):
            cell = Node(cell_type=piece.cell_type, id=f"own-{number}", metadata={})
            if piece.slot is not None and piece.slot not in used:
                cell = Node(self.master[piece.slot])
                used.add(piece.slot)
            cell.source, cell.metadata = piece.source, Node(cell.metadata)
            if cell.cell_type == "code":
                cell.outputs, cell.execution_count = piece.outputs, None
            elif piece.attachments:
                cell.attachments = cell.get("attachments", {}) | piece.attachments
            notebook.cells.append(cell)
        return notebook


def value_stub(name: str) -> re.Pattern[str]:
    return re.compile(rf"^{re.escape(name)} *= *\.\.\. *(#.*)?$", re.MULTILINE)
