"""Say which cell of the release each of a student's cells is, and what in it is their own."""

import ast
import re

from helpers import cell_code
from helpers.teaching import cells
from helpers.teaching.adapter.checksum import as_released
from helpers.teaching.cells import Node
from helpers.teaching.notes import note
from helpers.teaching.repair.draft import POINTS_IN_HEADING, Draft, Piece

UNLINKED = re.compile(r"(?<!!)\[([^\[\]]*)\]\([^):\s]+\)| \(not in this course\)")


class Matcher:
    """By nbgrader's id, failing that by the cell's id, failing that by what it says."""

    def __init__(self, draft: Draft) -> None:
        self._released = draft.release.released.cells
        released = list(enumerate(self._released))
        self._by_grade_id = {
            cells.grade_id(cell): at for at, cell in released if cells.grade_id(cell)
        }
        self._by_id = {cell.id: at for at, cell in released}
        self._exercises = draft.exercises
        self._by_content: dict[tuple[str, ...], int | None] = {}
        for at, cell in released:
            content = tuple(cell_code.lines(cell.source))
            self._by_content[content] = None if content in self._by_content or not content else at

    def slot(self, cell: Node) -> int | None:
        clues = (
            self._by_grade_id.get(cells.grade_id(cell)),
            self._by_id.get(cell.id),
            self._by_content.get(tuple(cell_code.lines(cell.source))),
        )
        return next((at for at in clues if at is not None and not self._recast(cell, at)), None)

    def _recast(self, cell: Node, slot: int) -> bool:
        """Whether the check of one question has been made into the check of another."""
        name, checked = (
            cells.grade_id(self._released[slot]),
            cell_code.CHECK_CALL.findall(cell.source),
        )
        return (
            name in self._exercises
            and name not in checked
            and any(other in self._exercises for other in checked)
        )


def take_cells(draft: Draft, submitted: list[Node]) -> None:
    """Fill the draft with the student's cells, in their order."""
    matcher, stripped = Matcher(draft), False
    for cell in submitted:
        slot = matcher.slot(cell)
        piece = Piece(slot, cell.cell_type, cell.source, cell.attachments, cell.outputs)
        if slot is None:
            left_over = not draft.same_release and cells.role(cell) in ("test", "given")
            draft.pieces += [] if left_over else [piece]
            continue
        original = draft.master[slot]
        stripped |= bool(cells.grade_id(original)) and not cells.grade_id(cell)
        if draft.roles[slot] in ("text", "given", "test"):
            draft.pieces += _locked(draft, cell, slot)
            continue
        if draft.of(slot) and cells.grade_id(original):
            draft.note("cell_copied", slot)
        if piece.cell_type != original.cell_type:
            draft.note("cell_retyped", slot)
            piece.cell_type = original.cell_type
        draft.pieces.append(piece)
    if stripped:
        draft.notes.append(note("labels_lost"))
    _free_reused_copies(draft)


def _locked(draft: Draft, cell: Node, slot: int) -> list[Piece]:
    """The release's cell, and around it, as cells of their own, what the student added to it."""
    original, role = draft.master[slot], draft.roles[slot]
    restored = Piece(slot, original.cell_type, original.source, outputs=cell.outputs)
    texts = draft.release.released.cells[slot].source, cell.source
    released, theirs = (cell_code.lines(_wording(t) if role == "text" else t) for t in texts)
    if theirs == released or as_released(cell):
        return [restored]
    asks = draft.prompt_of(slot) if role == "text" else None
    if asks:
        draft.changed_prompts[asks] = cell.source
    if role != "text":
        draft.note("cell_restored", slot)

    size = len(released)
    start = next((at for at in range(len(theirs)) if theirs[at : at + size] == released), None)
    added = [line for line in theirs if line not in released]
    if start is not None:  # it stands whole among their lines, as when cells are merged
        before, after = theirs[:start], theirs[start + size :]
    elif role == "text":  # in another release, the wording itself may differ
        typed_in = draft.same_release or (asks in draft.seen and _may_hold_prose(draft, asks))
        before, after = [], added if typed_in else []
    else:
        if not set(released) <= set(theirs):
            added = _new_definitions(cell.source, original.source)
        before, after = (added, []) if role == "test" else ([], added)

    def own(lines: list[str]) -> list[Piece]:
        cell_type = cell.cell_type if role == "text" else "code"
        return [Piece(None, cell_type, "\n".join(lines), cell.attachments)] if lines else []

    return [*own(before), restored, *own(after)]


def _wording(prompt: str) -> str:
    """Without what the course file can change: the points, and links to lessons that it drops."""
    return POINTS_IN_HEADING.sub("", UNLINKED.sub(lambda link: link[1] or "", prompt))


def _may_hold_prose(draft: Draft, name: str | None) -> bool:
    return bool(
        name and draft.release.questions[name].kind == "manual" and not draft.only_reworded(name)
    )


def _new_definitions(code: str, original: str) -> list[str]:
    """The statements of a rewritten cell that set a name which the release's cell does not."""
    tree = cell_code.parse(code)
    statements = map(ast.unparse, tree.body if tree else [])
    return [
        text for text in statements if cell_code.names_set(text) - cell_code.names_set(original)
    ]


def _free_reused_copies(draft: Draft) -> None:
    """A copy of an answer cell that stands under another question is the student's own cell."""
    under, stands_under = draft.question(0), {}
    for piece in draft.pieces:
        if piece.slot is not None and draft.roles[piece.slot] in ("answer", "manual"):
            stands_under[piece] = piece.slot, under
        elif piece.slot is not None:
            under = draft.question(piece.slot + (draft.roles[piece.slot] == "test"))
    at_home = {slot for slot, name in stands_under.values() if name == draft.question(slot)}
    for piece, (slot, name) in stands_under.items():
        if name is None or name == draft.question(slot) or slot not in at_home:
            continue
        # Prose must stay where a marker will see it.
        is_prose = piece.cell_type != "code" and draft.release.questions[name].kind == "manual"
        if is_prose or draft.is_work(piece):
            piece.slot = None
