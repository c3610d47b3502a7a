"""Put all the prose that belongs to a question into its one cell, for the marker."""

from typing import Any

from helpers import cell_code
from helpers.teaching.grading.draft import Draft, Piece
from helpers.teaching.grading.results import attention, info

WORDS_OF_AN_ANSWER = 12


def gather_prose(draft: Draft) -> None:
    slots = [
        slot
        for slot, role in enumerate(draft.roles)
        if role == "manual" and draft.master[slot].cell_type == "markdown"
    ]
    unanswered = [slot for slot in slots if not _gather(draft, slot)]
    # The prompts of a release with other questions would pass for a student's prose.
    if draft.same_questions and any(map(_may_be_an_answer, draft.pieces)):
        for slot in unanswered:
            draft.note(attention("{} is empty, but prose elsewhere may be meant for it."), slot)


def _gather(draft: Draft, slot: int) -> bool:
    """Join the cell's copies and what stands beside it. False if nothing was written."""
    copies, stub = draft.of(slot), draft.master[slot].source

    def says_something(piece: Piece) -> bool:
        return cell_code.lines(piece.source) not in (cell_code.lines(stub), [])

    blank = not any(map(says_something, copies))
    # Prose is also typed into code cells, as comments or as it comes.
    strays = [
        piece
        for piece in draft.beside(slot)
        if piece.slot is None and says_something(piece) and (blank or piece.cell_type != "code")
    ]
    first, parts = copies[0], [p for p in draft.pieces if p in copies or p in strays]
    pictures = _pool_pictures(parts)
    written = dict.fromkeys(
        f"```\n{part.source}\n```" if part.cell_type == "code" else part.source
        for part in filter(says_something, parts)
    )
    first.source = "\n\n".join(written) or stub
    first.attachments = pictures
    draft.pieces = [
        p for p in draft.pieces if p is first or p not in parts or p.cell_type == "code"
    ]
    if strays:
        draft.note(info("{} was joined by what was written in cells beside it."), slot)
    return bool(written)


def _pool_pictures(parts: list[Piece]) -> dict[str, Any]:
    """Some editors call every pasted picture `image.png`, so a name that is taken is changed."""
    pictures: dict[str, Any] = {}
    for number, part in enumerate(parts):
        for name, data in part.attachments.items():
            free = name if pictures.get(name, data) == data else f"{number}-{name}"
            part.source = part.source.replace(f"attachment:{name}", f"attachment:{free}")
            pictures[free] = data
    return pictures


def _may_be_an_answer(piece: Piece) -> bool:
    lines = cell_code.lines(piece.source)
    is_prose = piece.cell_type != "code" or all(line.startswith("#") for line in lines)
    return piece.slot is None and is_prose and len(piece.source.split()) >= WORDS_OF_AN_ANSWER
