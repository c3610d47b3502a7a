"""Which of a student's attempts counts, and what to say about the others."""

from collections.abc import Mapping

from helpers.teaching.collect.attempts import Attempts
from helpers.teaching.collect.finding import Finder, Found
from helpers.teaching.lms.names import when
from helpers.teaching.lms.system import Receipt
from helpers.teaching.notes import Note, note


def choose(attempts: Attempts, finder: Finder) -> tuple[str, Found, dict[str, Note]]:
    """The latest attempt with a notebook of the unit, what it holds, and why later ones lose."""
    searched: dict[str, Found] = {}
    for content in attempts.contents:
        found = finder.find(attempts.files(content))
        if found.notebooks:
            return content, found, {later: each.notes[0] for later, each in searched.items()}
        searched[content] = found
    return attempts.contents[0], searched[attempts.contents[0]], {}


def notes_on(attempts: Attempts, counted: str, passed_over: Mapping[str, Note]) -> list[Note]:
    receipt, uploads = attempts.receipt_of(counted), attempts.uploads()
    notes = [note("not_collected", problem=problem) for problem in receipt.problems]
    if (count := len({upload.content for upload in uploads})) > 1 and receipt.system:
        which = f"the one of {when(receipt.time)}" if receipt.time else "the latest with a notebook"
        notes.append(note("attempt_graded", count=count, which=which))
        if any(upload.time_text and not upload.time for upload in uploads):
            notes.append(note("attempt_order_unknown"))
    for content in attempts.contents:
        other = attempts.receipt_of(content)
        if why := passed_over.get(content):
            notes.append(_on_later_attempt(other, why))
        elif content != counted and _loses_by_date_alone(attempts, other, receipt):
            notes.append(note("older_download", folder="/".join(attempts.folder.parts[-3:])))
        elif receipt.system and not other.system:
            notes.append(note("resent_unused", why="the student's upload is taken to be newer."))
    comments = dict.fromkeys(comment for upload in uploads for comment in upload.comments)
    return notes + [note("they_wrote", text=comment) for comment in comments]


def _on_later_attempt(later: Receipt, why: Note) -> Note:
    details = dict(why.details)
    damage = [*later.problems, *([details["problem"]] if "problem" in details else [])]
    if damage or (later.system and why.code == "other_notebook"):
        return note("later_attempt_unusable", problem=[*damage, why.text][0])
    if not later.system:
        return note("resent_unused", why=why.text)
    return note("files_unused", files=f"{details['files']}, from a later attempt")


def _loses_by_date_alone(attempts: Attempts, other: Receipt, counted: Receipt) -> bool:
    """Whether work that was first seen later has lost only because its file has an earlier date."""
    first_seen = min(r.arrived for r in attempts.receipts if r.content == other.content)
    said = [(r.system, r.time, r.sequence, r.follows) for r in (other, counted)]
    return said[0] == said[1] and first_seen > counted.arrived
