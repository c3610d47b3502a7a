"""The students in a gradebook file, or in a plain list with a column of ids."""

import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from helpers.datasets import normalise_id
from helpers.teaching.lms.blackboard import Blackboard
from helpers.teaching.lms.brightspace import Brightspace
from helpers.teaching.lms.canvas import Canvas
from helpers.teaching.lms.moodle import Moodle
from helpers.teaching.lms.names import name_key, squashed
from helpers.teaching.lms.system import System, Timing
from helpers.teaching.lms.table import (
    FIRST_NAME,
    ID_HEADINGS,
    IN_ENGLISH,
    LAST_NAME,
    NAME_HEADINGS,
    Table,
)

# Canvas comes last, because its names are the least distinctive.
SYSTEMS = {system.name: system for system in (Moodle(), Brightspace(), Blackboard(), Canvas())}
NO_SYSTEM = System()
NOBODY = {"", "total", "totals", "sum", "average", "mean", "median"}
ROUNDED = re.compile(r"\d([.,]\d+)?E\+\d+", re.IGNORECASE)


def system_named(name: str) -> System:
    return SYSTEMS.get(name, NO_SYSTEM)


@dataclass(frozen=True)
class RosterRow:
    """One student's row."""

    row: int
    name: str
    ids: dict[str, str]  # by kind, the most telling first
    group: str
    timing: Timing | None


def _is_nobody(row: RosterRow) -> bool:
    """A row of totals, or one that is blank where a student would be named."""
    return all(squashed(text) in NOBODY for text in (row.name, *row.ids.values()))


class Roster:
    def __init__(self, path: Path) -> None:
        table = self.table = Table(path)
        self.system = next((s for s in SYSTEMS.values() if s.wrote(table)), NO_SYSTEM)
        self._id_columns = {
            kind: at
            for kind, headings in ID_HEADINGS.items()
            if (at := table.position(*headings)) is not None
        }
        if not self._id_columns and (at := table.position("student")) is not None:
            self._id_columns["id"] = at
        if not self._id_columns:
            raise table.refusal(
                "has names but no column of ids, such as `ID`, `Username` or `Email address`. "
                f"Download the gradebook with one. {IN_ENGLISH}"
            )
        rows = (self._read(row) for row in table.body if self.system.is_student(table, row))
        self.students = [row for row in rows if not _is_nobody(row)]
        if not self.students:
            raise table.refusal("lists no students.")
        self._require_sound_rows()

    @property
    def anonymous(self) -> bool:
        return all(list(student.ids) == ["participant"] for student in self.students) and not any(
            student.name for student in self.students
        )

    def _read(self, row: int) -> RosterRow:
        table = self.table
        # Brightspace puts `#` before ids, and a spreadsheet's user an apostrophe, to keep zeros.
        ids = {kind: table.at(row, at).lstrip("#'") for kind, at in self._id_columns.items()}
        for value in filter(ROUNDED.fullmatch, ids.values()):
            raise table.refusal(
                f"has `{value}` for an id in row {row + 1}: a spreadsheet has rounded it. "
                "Download the file again, and use it without opening it."
            )
        ids = {kind: re.sub(r"^(\d+)[.,]0+$", r"\1", value) for kind, value in ids.items()}
        if self.system.joins_by == "participant" and "participant" in ids:
            ids["participant"] = re.sub(r"\D", "", ids["participant"])
        family, _, given = table.get(row, *NAME_HEADINGS).partition(",")
        name = f"{table.get(row, *FIRST_NAME)} {table.get(row, *LAST_NAME)}".strip()
        return RosterRow(
            row,
            name=unicodedata.normalize("NFC", " ".join((name or f"{given} {family}").split())),
            ids={kind: value for kind, value in ids.items() if value not in ("", "-")},
            group=table.get(row, "group", "groupname", "team"),
            timing=self.system.timing(table, row),
        )

    def _require_sound_rows(self) -> None:
        table, first = self.table, dict[tuple[str, str], RosterRow]()
        named = sum(bool(student.name) for student in self.students) > len(self.students) / 2
        for student in self.students:
            if not student.ids or (named and not student.name and len(student.ids) == 1):
                cells = ", ".join(filter(None, table.rows[student.row]))[:60]
                raise table.refusal(
                    f"has no {'name' if student.ids else 'id'} in row {student.row + 1}, "
                    f"`{cells}`. Download it again, or delete that row if it is not a student's."
                )
            kind = self.system.joins_by if self.system.joins_by in student.ids else None
            kind = kind or next(iter(student.ids))
            other = first.setdefault((kind, normalise_id(student.ids[kind])), student)
            if name_key(other.name) != name_key(student.name):
                raise table.refusal(
                    f"gives the id `{student.ids[kind]}` to two students, in rows {other.row + 1} "
                    f"and {student.row + 1}. If a spreadsheet has dropped leading zeros, download "
                    "the file again."
                )
