"""A roster or gradebook file as a heading and rows, and the way to write it back."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from helpers import datasets
from helpers.errors import UserError
from helpers.teaching.lms.names import squashed

# Each kind of identifier, the most telling first, with the headings that it goes by.
ID_HEADINGS = {
    "id": ("id", "userid"),
    "username": ("username", "sisloginid", "login", "loginid", "netid"),
    "email": ("emailaddress", "email"),
    "number": ("sisuserid", "studentid", "orgdefinedid", "idnumber", "studentnumber"),
    "participant": ("identifier",),
}
NAME_HEADINGS = ("fullname", "name", "studentname", "student")
FIRST_NAME, LAST_NAME = ("firstname", "givenname"), ("lastname", "surname", "familyname")
ROWS_ABOVE_HEADING = 20
MAX_ROWS = 50_000
NUMBER = re.compile(r"(-?\d+(?:[., ]\d{3})*)(?:[.,](\d+))?([Ee][-+]?\d\d?)?")
PLAIN_NUMBER = re.compile(r"(-?\d+)(?:[.,](\d+))?([Ee][-+]?\d\d?)?")
IN_ENGLISH = (
    "If its headings are not in English, set the LMS's language to English and download it again."
)


def read_number(text: str, *, grouped: bool = True) -> float | None:
    """`20`, `20.00`, `20,00` or `1,000.00`. Unless digits are `grouped`, `20.000` is twenty."""
    found = (NUMBER if grouped else PLAIN_NUMBER).fullmatch(
        unicodedata.normalize("NFKC", text).strip()
    )
    if not found:
        return None
    return float(f"{re.sub('[., ]', '', found[1])}.{found[2] or 0}{found[3] or ''}")


@dataclass(frozen=True)
class Column:
    """An assignment's column. `maximum` is None where the file does not state it."""

    position: int
    title: str
    maximum: float | None


class Table:
    def __init__(self, path: Path) -> None:
        self.path = path
        if path.suffix.lower() == ".zip":
            raise self.refusal(
                "is a zip, where the gradebook file is wanted. The submissions follow the unit, as "
                "in `regcourse grade 5 submissions.zip --roster gradebook.csv`."
            )
        self.cells = datasets.read_cells(path)
        self.rows = [list(row) for row in self.cells.rows]
        if len(self.rows) > MAX_ROWS:
            raise self.refusal(f"has more than {MAX_ROWS:,} rows, the limit.")
        known = {heading for headings in ID_HEADINGS.values() for heading in headings}
        known |= {*NAME_HEADINGS, *FIRST_NAME, *LAST_NAME}
        hits = [len(known & set(map(squashed, row))) for row in self.rows[:ROWS_ABOVE_HEADING]]
        if not any(hits):
            first = ", ".join(next((row for row in self.rows if any(row)), []))[:80]
            raise self.refusal(
                f"has no column of students' ids, such as `ID`, `Username` or `Email address`. It "
                f"begins `{first}`. {IN_ENGLISH}"
            )
        self.top = hits.index(max(hits))
        self.header = [unicodedata.normalize("NFKC", cell).strip() for cell in self.rows[self.top]]
        self.headings = [squashed(heading) for heading in self.header]

    def refusal(self, words: str) -> UserError:
        return UserError(f"`{self.path.name}` {words} Nothing was changed.")

    def position(self, *headings: str) -> int | None:
        return next((self.headings.index(h) for h in headings if h in self.headings), None)

    def has(self, *headings: str) -> bool:
        return self.position(*headings) is not None

    def at(self, row: int, position: int | None) -> str:
        cells = self.rows[row]
        return "" if position is None or position >= len(cells) else cells[position].strip()

    def get(self, row: int, *headings: str) -> str:
        return self.at(row, self.position(*headings))

    def set(self, row: int, position: int, text: str) -> None:
        self.rows[row] += [""] * (position + 1 - len(self.rows[row]))
        self.rows[row][position] = text

    @cached_property
    def body(self) -> list[int]:
        """The rows below the heading that hold anything."""
        found = []
        for row in range(self.top + 1, len(self.rows)):
            cells = [cell.strip() for cell in self.rows[row]]
            if any(cells[len(self.header) :]):
                raise self.refusal(
                    f"has more cells in row {row + 1} than it has columns. Does a name hold the "
                    "separator without quotation marks around it?"
                )
            if any(cells) and self.rows[row] != self.rows[self.top]:
                found.append(row)
        return found

    @cached_property
    def decimal_mark(self) -> str:
        cells = (
            self.at(row, position) for row in self.body for position in range(len(self.header))
        )
        return "," if any(re.fullmatch(r"\d+,\d\d?|\d+,0+", cell) for cell in cells) else "."

    def number(self, points: float) -> str:
        return f"{points:.2f}".replace(".", self.decimal_mark)

    def to_bytes(self) -> bytes:
        return self.cells.to_bytes(self.rows)
