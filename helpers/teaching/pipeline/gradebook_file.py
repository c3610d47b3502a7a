"""The instructor's gradebook file: find the unit's column, and fill it in."""

import html
import math
import re

from helpers.errors import UserError, did_you_mean
from helpers.messages import listed
from helpers.teaching.grades.student_grade import StudentGrade
from helpers.teaching.lms.names import words
from helpers.teaching.lms.roster import NO_SYSTEM, SYSTEMS, Roster
from helpers.teaching.lms.table import IN_ENGLISH, Column, read_number
from helpers.teaching.outline import Outline
from helpers.teaching.pages.feedback import summary

NOT_TO_BE_GRADED = ("ex", "excused", "exempt", "n/a")
SUMMARY_OPENS = "Result: "


class GradebookFile:
    def __init__(
        self, roster: Roster, unit: Outline, *, lms: str | None, column: str | None, rescale: bool
    ) -> None:
        self.table, self.system, self._unit = roster.table, roster.system, unit
        self._require_system(lms)
        if self.table.cells.layout is None:
            raise self.table.refusal("is a workbook, which no LMS imports. Download it as CSV.")
        self.column = self._named(column) if column else self._of_the_unit()
        full, maximum = unit.points, self.column.maximum
        if maximum is not None and not math.isclose(maximum, full, abs_tol=0.005) and not rescale:
            raise self.table.refusal(
                f"marks `{self.heading}` out of {maximum:g}, but `{unit.name}` has {full:g}. "
                f"Change the points in {self.system.name} and download it again, or add "
                "`--rescale`."
            )
        if rescale and not (maximum and full):
            raise self.table.refusal(f"gives `{self.heading}` no maximum to rescale to.")
        self._summary_column = self.system.summary_column(self.table)
        self._scale = maximum / full if rescale and maximum else 1

    @property
    def heading(self) -> str:
        return self.table.header[self.column.position]

    def _require_system(self, lms: str | None) -> None:
        if lms and lms.title() not in SYSTEMS:
            raise UserError(
                f"`--lms` takes {listed(name.lower() for name in sorted(SYSTEMS))}, not `{lms}`."
            )
        if self.system is NO_SYSTEM:
            raise self.table.refusal(
                f"is not a gradebook of {lms.title() if lms else ', '.join(sorted(SYSTEMS))}. Its "
                f"columns begin {listed(self.table.header[:5])}. Use the file as it was "
                f"downloaded. {IN_ENGLISH}"
            )
        if lms and lms.title() != self.system.name:
            raise self.table.refusal(f"comes from {self.system.name}, not {lms.title()}.")

    def _named(self, title: str) -> Column:
        columns, header = self.system.columns(self.table), self.table.header
        found = [
            c for c in columns if _plain(title) in (_plain(c.title), _plain(header[c.position]))
        ]
        hint = did_you_mean(title, (column.title for column in columns))
        return self._only(found, f"has no column `{title}`.{hint}")

    def _of_the_unit(self) -> Column:
        """A column is the unit's only if it bears the unit's name or title."""
        unit = self._unit
        titles = [unit.name, unit.name.lstrip("0123456789"), unit.title, *unit.title.split(":")]
        titles.append(re.sub(r"^\W*\d+", "", unit.title))
        wanted = set(map(_plain, titles)) - {"", "assignment"}
        columns = self.system.columns(self.table)
        found = [column for column in columns if not column.title or _plain(column.title) in wanted]
        return self._only(found, f"has no column called `{unit.name}` or `{unit.title}`.")

    def _only(self, found: list[Column], lacking: str) -> Column:
        if len(found) == 1:
            return found[0]
        header = self.table.header
        if found:
            several = listed(header[column.position] for column in found)
            raise self.table.refusal(
                f"has several columns that fit: {several}. Name one with `--column`."
            )
        titles = listed(c.title or header[c.position] for c in self.system.columns(self.table)[:30])
        choice = f"Name one of {titles} with `--column`, or create" if titles else "Create"
        raise self.table.refusal(
            f"{lacking} {choice} the assignment in {self.system.name} and download the file again."
        )

    def held(self, row: int) -> str:
        return self.table.at(row, self.column.position)

    def why_to_leave(self, row: int, grade: StudentGrade) -> str:
        """What the LMS holds already may be a decision that was taken there."""
        held, name = self.held(row), self.system.name
        if held.casefold() in NOT_TO_BE_GRADED:
            return f"`{held}` in {name}"
        if self.system.is_locked(self.table, row):
            return f"locked in {name}"
        by_policy = grade.details.zero and not (grade.settlement or grade.details.override)
        if by_policy and read_number(held):
            return f"nothing handed in, but graded in {name}"
        if grade.details.excused and not self.system.excused:
            return f"excused, which you must enter in {name} yourself"
        if grade.recorded is None and not grade.details.excused:
            return "nothing handed in" if grade.details.missing else "no score"
        return ""

    def fill(self, row: int, grade: StudentGrade) -> None:
        at = self.column.position
        if grade.recorded is None:
            self.table.set(row, at, self.system.excused)
            return
        points = round(grade.recorded * self._scale, 2)
        if read_number(self.held(row), grouped=False) != points:
            self.table.set(row, at, self.table.number(points))
        if self._summary_column is not None:
            self._add_summary(row, self._summary_column, grade)

    def _add_summary(self, row: int, at: int, grade: StudentGrade) -> None:
        """What the instructor has written there is left alone."""
        if not self.table.at(row, at) or self.table.at(row, at).startswith(SUMMARY_OPENS):
            text = "<br>".join(html.escape(" ".join(line.split())) for line in summary(grade))
            # Character references fit any encoding that the file may have.
            self.table.set(
                row, at, SUMMARY_OPENS + text.encode("ascii", "xmlcharrefreplace").decode()
            )


def _plain(title: str) -> str:
    return " ".join(word.lstrip("0") or "0" if word.isdigit() else word for word in words(title))
