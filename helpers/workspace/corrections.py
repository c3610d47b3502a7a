"""Lay a corrected notebook over a student's copy. Nothing that the student wrote is removed."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from uuid import uuid4

from helpers.workspace.notebooks import Cell, Notebook

HEADING = re.compile(r"^#+ +(.*\S)", re.MULTILINE)
TOP = -1
CORRECTED = "Corrected"
ADDED = "Added"
REMOVED = "Removed"
BOTH = "Corrected, with your own version kept below it"
ANSWER_KEPT = "The starting code has changed, and your answer is kept as you wrote it"
NOW_YOURS = "No longer part of the notebook, but kept because you wrote in it"


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:10]


def fingerprints(notebook: Notebook) -> dict[str, str]:
    """By which we later tell a cell as it was handed out from one that the student has changed."""
    return {_id(cell) or str(at): _fingerprint(cell) for at, cell in enumerate(notebook["cells"])}


@dataclass
class Correction:
    """`given` holds the fingerprints of the last version. If they are not `certain`, the
    instructor may have edited that version, and every locked cell is taken to be theirs."""

    given: dict[str, str]
    certain: bool = True
    # What happened, and under which headings.
    changes: dict[str, list[str]] = field(default_factory=dict)

    def apply(self, new: Notebook, mine: Notebook) -> Notebook:
        self._is_assignment = any(map(_grade_id, new["cells"]))
        fresh, own = new["cells"], mine["cells"]
        self._ids_were_lost = self.given.keys().isdisjoint(map(_id, own))
        partner = _pair(fresh, own)
        paired = {at: own[own_at] for own_at, at in partner.items()}
        # A cell with no partner stays below the nearest one above it that has one.
        below: defaultdict[int, list[Cell]] = defaultdict(list)
        anchor = TOP
        for own_at, (cell, heading) in enumerate(zip(own, _headings(own), strict=True)):
            if own_at in partner:
                anchor = partner[own_at]
            else:
                below[anchor] += self._left_over(cell, heading)
        cells = below[TOP]
        for at, (cell, heading) in enumerate(zip(fresh, _headings(fresh), strict=True)):
            if at in paired:
                cells += [*self._updated(cell, paired[at], heading), *below[at]]
            # Putting back an unchanged stub could undo an answer that stands in another cell.
            elif _locked(cell) or self._is_corrected(cell):
                self._note(ADDED, heading)
                cells.append(cell)
        return new | {"cells": cells, "metadata": mine["metadata"] | new["metadata"]}

    def _updated(self, new: Cell, mine: Cell, heading: str) -> Iterator[Cell]:
        as_written = mine | {"metadata": mine["metadata"] | new["metadata"]}
        as_written["id"] = _id(new) or _new_id()
        if _fingerprint(new) == _fingerprint(mine):
            yield as_written
        elif self._as_given(mine):
            self._note(CORRECTED, heading)
            yield new
        elif not self._is_corrected(new):
            yield as_written
        elif self._is_assignment and not _locked(new) and not _locked(mine):
            if self.certain:
                self._note(ANSWER_KEPT, heading)
            yield as_written
        else:
            self._note(BOTH, heading)
            yield new
            yield _as_own(mine)

    def _left_over(self, cell: Cell, heading: str) -> Iterator[Cell]:
        ours = _id(cell) in self.given or _locked(cell)
        if (ours or self._ids_were_lost) and self._as_given(cell):
            self._note(REMOVED, heading)
        elif ours or _grade_id(cell):
            self._note(NOW_YOURS, heading)
            yield _as_own(cell)
        else:
            yield cell | {"id": _id(cell) or _new_id()}

    def _is_corrected(self, new: Cell) -> bool:
        return _fingerprint(new) != self.given.get(_id(new))

    def _as_given(self, cell: Cell) -> bool:
        return _fingerprint(cell) in self.given.values() or (_locked(cell) and not self.certain)

    def _note(self, what: str, heading: str) -> None:
        if heading not in self.changes.setdefault(what, []):
            self.changes[what].append(heading)


def _pair(fresh: list[Cell], own: list[Cell]) -> dict[int, int]:
    """For the place of each of the student's cells that the new version has, its place there."""
    partner: dict[int, int] = {}
    keys: tuple[Callable[[Cell], str], ...] = (_id, _grade_id, _fingerprint)
    for key in keys:
        taken = set(partner.values())
        free = {key(cell): at for at, cell in enumerate(fresh) if key(cell) and at not in taken}
        for own_at, cell in enumerate(own):
            if own_at not in partner and key(cell) in free:
                other = _grade_id(fresh[free[key(cell)]])
                if not (other and _grade_id(cell) and other != _grade_id(cell)):
                    partner[own_at] = free.pop(key(cell))
    return partner


def _headings(cells: list[Cell]) -> list[str]:
    """The heading that each cell stands under."""
    found, last = [], "the top"
    for cell in cells:
        if cell.get("cell_type") == "markdown" and (heading := HEADING.search(cell["source"])):
            last = heading[1]
        found.append(last)
    return found


def _as_own(cell: Cell) -> Cell:
    ours = ("nbgrader", "editable", "deletable", "id")
    metadata = {name: value for name, value in cell["metadata"].items() if name not in ours}
    return cell | {"id": _new_id(), "metadata": metadata}


def _new_id() -> str:
    return uuid4().hex[:12]


def _id(cell: Cell) -> str:
    return cell.get("id") or cell["metadata"].get("id") or ""  # Colab keeps it in the metadata


def _grade_id(cell: Cell) -> str:
    return cell["metadata"].get("nbgrader", {}).get("grade_id") or ""


def _locked(cell: Cell) -> bool:
    return cell["metadata"].get("editable") is False


def _fingerprint(cell: Cell) -> str:
    return digest(cell["source"].strip().encode(errors="replace"))
