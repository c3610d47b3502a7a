"""The start page's table of units. It also says which units there are, and what each one needs."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from helpers.workspace import notebooks

# The cells with these ids hold the table, and advice that suits only the whole course.
TABLE, PATHS = "units", "paths"
COLUMNS = ("Unit", "Lesson", "Its question", "Needs", "Assignment")
ROW = re.compile(r"^\|(.*)\|[ \t]*$", re.MULTILINE)
LESSON_LINK = re.compile(r"\[[^\]]*\]\(([^)/]+)\.ipynb\)")
NUMBERS = re.compile(r"(\d+)(?: ?(?:–|-|to) ?(\d+))?")


@dataclass(frozen=True)
class Row:
    number: str = ""
    lesson: str = ""
    question: str = ""
    needs: str = ""
    assignment: str = ""

    @property
    def bare_number(self) -> str:
        """Without the star of a core unit."""
        return self.number.replace("★", "").strip()


class StartPage:
    def __init__(self, content: bytes) -> None:
        self._content = content
        self._notebook = notebooks.parse(content) or notebooks.new_notebook([])
        cells = self._notebook["cells"]
        self._table = next((cell for cell in cells if cell.get("id") == TABLE), None)
        self.rows: dict[str, Row] = {}
        for line in ROW.findall(self._table["source"] if self._table else ""):
            row = Row(*[part.strip() for part in re.split(r"(?<!\\)\|", line)][: len(COLUMNS)])
            if link := LESSON_LINK.search(row.lesson):
                self.rows[link[1]] = row

    def needs(self, unit: str) -> list[str]:
        """The units whose numbers stand in this unit's row, under Needs."""
        by_number = {row.bare_number: name for name, row in self.rows.items()}
        written = LESSON_LINK.sub("", self.rows.get(unit, Row()).needs)
        spans = (range(int(a), int(b or a) + 1) for a, b in NUMBERS.findall(written))
        return [by_number[str(n)] for span in spans for n in span if str(n) in by_number]

    def missing_prerequisites(self, units: Sequence[str]) -> Iterator[str]:
        for at, unit in enumerate(units):
            for needed in self.needs(unit):
                if needed not in units[:at]:
                    fault = "comes later in" if needed in units else "is not in"
                    yield f"`{unit}` builds on `{needed}`, which {fault} `[course] units`."

    def for_course(
        self,
        titles: Mapping[str, str],
        assignments: Sequence[str],
        due: Mapping[str, datetime],
        *,
        chosen: bool,
    ) -> bytes:
        """The page for the units in `titles`, in that order. `chosen`: the instructor set it."""
        if not self._table:
            return self._content
        header = [*COLUMNS, *(["Due"] if due else [])]
        lines = [header, [":--"] * len(header)]
        for name, title in titles.items():
            row = self.rows.get(name) or Row(lesson=title)
            link = row.assignment or f"[Assignment](../release/{name}/{name}.ipynb)"
            lines.append(
                [
                    row.bare_number if chosen else row.number,
                    row.lesson,
                    row.question,
                    self._needs_in_words(name, list(titles)),
                    link if name in assignments else "",
                    *([_deadline(due.get(name))] if due else []),
                ]
            )
        table = "\n".join(f"| {' | '.join(line)} |" for line in lines)
        text = self._table["source"]
        rows = list(ROW.finditer(text))
        start, end = (rows[0].start(), rows[-1].end()) if rows else (len(text), len(text))
        cells = [
            cell | {"source": f"{text[:start]}{table}{text[end:]}"} if cell is self._table else cell
            for cell in self._notebook["cells"]
            if not (chosen and cell.get("id") == PATHS)
        ]
        return notebooks.to_bytes(self._notebook | {"cells": cells})

    def _needs_in_words(self, unit: str, units: Sequence[str]) -> str:
        needs = self.needs(unit)
        if set(needs) <= set(units):
            return self.rows.get(unit, Row()).needs
        taught = ", ".join(self.rows[name].bare_number for name in needs if name in units)
        missing = ", ".join(self.rows[name].bare_number for name in needs if name not in units)
        return f"{taught}. Not in this course: {missing}".removeprefix(". ")


def _deadline(due: datetime | None) -> str:
    return f"{due:%a} {due.day} {due:%b %Y, %H:%M %Z}".strip() if due else ""
