"""Put all the prose that belongs to a question into its one cell, for the marker."""

import base64
import mimetypes
import re
from collections.abc import Sequence
from pathlib import PureWindowsPath
from typing import Any
from urllib.parse import unquote

from helpers import cell_code
from helpers.teaching import cells
from helpers.teaching.repair.draft import Draft, Piece
from helpers.teaching.uploads import Upload

WORDS_OF_AN_ANSWER = 12
MAX_PICTURE_BYTES = 20 << 20


def gather_prose(draft: Draft) -> None:
    slots = [
        slot
        for slot, role in enumerate(draft.roles)
        if role == "manual" and draft.master[slot].cell_type == "markdown"
    ]
    unanswered = [slot for slot in slots if not _gather(draft, slot)]
    # The prompts of a release with other questions would pass for a student's prose.
    if draft.stamp.questions.keys() == draft.release.stamp.questions.keys() and any(
        map(_may_be_an_answer, draft.pieces)
    ):
        for slot in unanswered:
            draft.note("stray_prose", slot)


def _gather(draft: Draft, slot: int) -> bool:
    """Join the cell's copies and what stands beside it. False if nothing was written."""
    copies, stub = draft.of(slot), draft.master[slot].source

    def says_something(piece: Piece) -> bool:
        return bool(piece.attachments) or cell_code.lines(piece.source) not in (
            cell_code.lines(stub),
            [],
        )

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
        part.source if part.cell_type == "markdown" else f"~~~~~~\n{part.source}\n~~~~~~"
        for part in filter(says_something, parts)
    )
    first.source = "\n\n".join(written) or stub
    first.attachments = pictures
    draft.pieces = [
        p for p in draft.pieces if p is first or p not in parts or p.cell_type == "code"
    ]
    if strays:
        draft.note("prose_joined", slot)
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


def attach_pictures(draft: Draft, files: Sequence[Upload]) -> set[str]:
    """Put each picture that was handed in into the prose that names it. Give those files' names."""
    attached = set()
    for file in files:
        name, kind = PureWindowsPath(file.name).name, mimetypes.guess_type(file.name)[0]
        if kind not in cells.PICTURES or file.size > MAX_PICTURE_BYTES:
            continue
        for piece in draft.pieces:
            named = re.search(rf"(?<![\w-]){re.escape(name)}", unquote(piece.source), re.IGNORECASE)
            if named and piece.cell_type == "markdown" and name not in piece.attachments:
                picture = {name: {kind: base64.b64encode(file.read()).decode()}}
                piece.attachments = piece.attachments | picture
                attached.add(file.name)
    return attached


def _may_be_an_answer(piece: Piece) -> bool:
    lines = cell_code.lines(piece.source)
    is_prose = piece.cell_type != "code" or all(line.startswith("#") for line in lines)
    return piece.slot is None and is_prose and len(piece.source.split()) >= WORDS_OF_AN_ANSWER
