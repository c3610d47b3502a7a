"""Lay a student's work onto a clean release.

The student's cells keep their order, so they run as they did for the student. Every locked cell
comes from the release, and every cell that the release has is there once. That one rule mends
deleted, edited, copied, moved, retyped and stripped cells alike.
"""

import re

from helpers import cell_code
from helpers.teaching import cells
from helpers.teaching.collect.reading import Submitted
from helpers.teaching.outline import NotebookOutline
from helpers.teaching.repair.draft import Draft, Piece, value_stub
from helpers.teaching.repair.matching import take_cells
from helpers.teaching.repair.prose import gather_prose

RAISE_STUB = re.compile(r"^([ \t]*)raise NotImplementedError\(\)[ \t]*$", re.MULTILINE)
RETURN_STUB = re.compile(r"^([ \t]+)return \.\.\.[ \t]*(#.*)?$", re.MULTILINE)


def restore(release: NotebookOutline, submitted: Submitted) -> Draft:
    draft = Draft(release, submitted.stamp)
    take_cells(draft, submitted.cells)
    _add_new_tests(draft)
    for slot, role in enumerate(draft.roles):
        if role != "test" and not draft.of(slot):
            _put_back(draft, slot)
    for slot, role in enumerate(draft.roles):
        if role == "answer":
            _drop_stubs(draft, slot)
        elif role == "test":
            _place_test(draft, slot)
    gather_prose(draft)
    return draft


def _add_new_tests(draft: Draft) -> None:
    """A plain test that was added later applies to everyone who had the answer cell above it."""
    had_answer = False
    for slot, role in enumerate(draft.roles):
        name = cells.grade_id(draft.master[slot])
        if role in ("answer", "manual"):
            had_answer = bool(draft.of(slot))
        elif role == "test" and name and had_answer and name not in draft.exercises:
            draft.seen.add(name)


def _put_back(draft: Draft, slot: int) -> None:
    original, role = draft.master[slot], draft.roles[slot]
    piece, anchors = Piece(slot, original.cell_type, original.source), draft.above(slot)
    if role == "open" and any(map(draft.setters, cell_code.names_set(piece.source))):
        return  # such as the id, typed into a cell of the student's own
    if role == "answer" and draft.question(slot) in draft.exercises:
        piece.source = ""  # the stub never ran for the student, and could undo their answer
    if role == "given":  # it may need what the student's own cells set, such as the id
        given = (c.source for c in draft.master[: slot + 1] if cells.role(c) == "given")
        needs = cell_code.names_used(piece.source).difference(*map(cell_code.names_set, given))
        anchors += [first for name in needs for first in draft.setters(name)[:1]]
    draft.insert_below(anchors, piece)
    if role not in ("text", "open") and (draft.same_release or role != "given"):
        draft.note("cell_missing", slot)


def _drop_stubs(draft: Draft, slot: int) -> None:
    """The release's own stub must not undo work that stands beside it."""
    name = draft.question(slot) or ""
    is_exercise = name in draft.exercises
    setters = draft.setters(name, slot) if is_exercise else []
    answered = bool(setters) if is_exercise else any(map(draft.is_work, draft.beside(slot)))
    for part in draft.of(slot):
        if draft.is_work(part):
            set_above = bool(setters) and draft.position(setters[0]) < draft.position(part)
            source = _without_stubs(part.source, name, set_above=set_above)
            if source != part.source:
                part.source = source
                draft.note("stub_dropped", slot)
        elif answered:
            part.source = ""


def _without_stubs(code: str, name: str, *, set_above: bool) -> str:
    code = RAISE_STUB.sub(r"\1pass", code)
    if len(re.findall(r"\breturn\b", code)) > 1:
        code = RETURN_STUB.sub(r"\1pass", code)
    for stub in reversed(list(value_stub(name).finditer(code))):
        if set_above or name in cell_code.names_set(code[: stub.start()]):
            code = code[: stub.start()] + code[stub.end() :]
    return code


def _place_test(draft: Draft, slot: int) -> None:
    """A check stays where it is, unless its answer comes only after it."""
    copies, name = draft.of(slot), cells.grade_id(draft.master[slot]) or ""
    test = copies[-1] if copies else Piece(slot, "code", draft.master[slot].source)
    draft.pieces = [piece for piece in draft.pieces if piece not in copies[:-1]]
    setters = draft.setters(name, slot - 1) if name in draft.exercises else []
    answer = draft.above(slot)
    if copies:
        late = [p for p in answer + setters[:1] if draft.position(p) > draft.position(test)]
        if not late:
            return
        if late[0] in answer:
            draft.note("check_moved", slot)
        draft.pieces.remove(test)
    else:
        draft.note("cell_missing", slot)
    draft.insert_below(answer + _work_on(draft, answer, setters), test)


def _work_on(draft: Draft, answer: list[Piece], setters: list[Piece]) -> list[Piece]:
    """The cells that answer a question. Further down, its name may be used for something else."""
    nearby = answer + draft.own_cells_after(answer)
    return [piece for piece in setters if piece in nearby] or setters[-1:] or nearby
