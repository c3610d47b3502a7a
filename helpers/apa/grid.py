"""What an APA table holds, whatever form it is shown in."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import NamedTuple, Self

from helpers.apa.styled import DIGIT_SPACE, STOP_SPACE, Text, text
from helpers.errors import UserError

_NUMBER = re.compile(r"((?:[<>] )?−?[\d,]*)((?:\.\d+)?\**)")


class Row(NamedTuple):
    """The cells of one row. Missing cells at its end are blank."""

    cells: Sequence[str]
    indent: int = 0


@dataclass(frozen=True, repr=False)
class Grid:
    """A number, a title, headings, rows of cells and a note.

    `spanners` holds, for each column, the heading that it shares with its neighbours, or "".
    """

    title: str
    columns: Sequence[str]
    rows: Sequence[Row]
    note: str = ""
    spanners: Sequence[str] = ()
    number: int | str | None = None

    def numbered(self, number: int | str) -> Self:
        return replace(self, number=number)

    def cell(self, row: str, column: str) -> str:
        """What the first row with this label shows under this heading."""
        cells = next((cells for cells in self.grid() if cells[0] == row), None)
        if cells is None or column not in self.columns:
            raise UserError(f"The table has no cell in row `{row}` and column `{column}`.")
        return cells[self.columns.index(column)]

    def only(self, places: Sequence[int]) -> Self:
        """These columns, without the rows that are blank in them."""
        rows = [
            Row([cells[place] for place in places], row.indent)
            for row, cells in zip(self.rows, self.grid(), strict=True)
            if any(cells[place] for place in places[1:]) or not any(cells[1:])
        ]
        columns = [self.columns[place] for place in places]
        spanners = [self.spanners[place] for place in places] if self.spanners else []
        return replace(self, columns=columns, rows=rows, spanners=spanners * any(spanners))

    def grid(self) -> list[list[Text]]:
        width = len(self.columns)
        return [[Text(cell) for cell in [*row.cells, *[""] * width][:width]] for row in self.rows]

    def aligned(self) -> list[list[Text]]:
        """The cells, padded so that centring them lines up each column's decimal points."""
        stubs, *columns = zip(*self.grid(), strict=True)
        return [list(cells) for cells in zip(stubs, *map(_align, columns), strict=True)]

    def spans(self) -> list[tuple[Text, int]]:
        """Each spanner, or gap between spanners, with the number of columns under it."""
        return [(Text(name), len(list(run))) for name, run in groupby(self.spanners)]

    def full_note(self) -> Text:
        return text("*Note.* {}", self.note) if self.note else Text()


def _align(cells: Sequence[Text]) -> list[Text]:
    numbers = {
        cell: found.groups() for cell in cells if cell and (found := _NUMBER.fullmatch(cell))
    }
    head = max((whole for whole, _ in numbers.values()), key=len, default="")
    tail = max((rest for _, rest in numbers.values()), key=len, default="")
    padded = {
        cell: Text(_blank(head[: len(head) - len(whole)]), cell, _blank(tail[len(rest) :]))
        for cell, (whole, rest) in numbers.items()
    }
    return [padded.get(cell, cell) for cell in cells]


def _blank(characters: Iterable[str]) -> str:
    return "".join(STOP_SPACE if character in "., " else DIGIT_SPACE for character in characters)
