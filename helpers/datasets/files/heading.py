"""Find the table in the first rows of a sheet or text file: its names and where its data start."""

import re
from collections import Counter
from dataclasses import dataclass

from helpers.datasets.files.request import Request
from helpers.datasets.files.spelling import (
    PADDED,
    Cell,
    Number,
    as_number,
    as_text,
    is_blank,
    proven_mark,
    tidy,
)

HEAD_ROWS = 200
_PREAMBLE_ROWS = 30


@dataclass(frozen=True)
class Heading:
    """Rows count from 1, as a spreadsheet shows them; columns are positions from 0."""

    row: int
    last_row: int
    names: list[str]
    number_columns: set[int]
    padded_columns: set[int]  # those that have a number such as 007
    decimal: str | None
    lists_have_commas: bool  # whether `1,2` may be two ticked boxes


def find_heading(head: list[list[Cell]], request: Request, delimiter: str = "") -> Heading:
    width = max(map(len, head), default=0)
    rows = {
        number: [tidy(c) if isinstance(c, str) else c for c in row] + [""] * (width - len(row))
        for number, row in enumerate(head, 1)
    }
    rows = {number: row for number, row in rows.items() if any(cell != "" for cell in row)}
    if not rows:
        raise request.refusal("it holds no table. Export it again.")
    # Whatever stands above a table, the lower half of these rows is data.
    data = list(rows.values())[min(len(rows) // 2, _PREAMBLE_ROWS) :]
    numbers = _number_columns(data)
    if request.header_row is None:
        row = _row_of_names(rows, data, set(numbers), request)
    elif (row := request.header_row) not in rows:
        raise request.refusal(f"`header_row` is {row}, but that row is empty. Rows count from 1.")

    last_row = row
    while last_row + 1 in rows and _describes(rows[last_row + 1], set(numbers)):
        last_row += 1
        request.note(
            f"Row {last_row} was skipped: it has words where numbers belong. If it holds the "
            f"column names, give `header_row={last_row}`."
        )
    if last_row == max(rows) and len(head) < HEAD_ROWS:
        raise request.refusal(f"it has no data below the column names in row {row}.")
    below = [cells for number, cells in rows.items() if number > last_row]
    numbers = _number_columns(below)
    names = [re.sub(r"\s*\n\s*", " ", as_text(cell)) for cell in rows[row]]
    padded = {p for p in numbers if any(PADDED.fullmatch(str(cells[p])) for cells in below)}
    # The file has one decimal mark: the one that most columns prove.
    marks = Counter(filter(None, map(proven_mark, numbers.values())))
    usual_first = ",." if delimiter == ";" else ".,"
    proven = max(usual_first, key=marks.__getitem__) if marks else None
    if delimiter == "," and marks["."]:
        proven = "."
    may_list = delimiter != ";" and marks[","] < 2
    return Heading(row, last_row, names, set(numbers), padded, request.decimal or proven, may_list)


def _number_columns(rows: list[list[Cell]]) -> dict[int, list[Number]]:
    """The numbers of each column that holds mostly numbers."""
    found = {}
    for position, column in enumerate(zip(*rows, strict=True)):
        values = [as_number(cell) for cell in column if not is_blank(cell)]
        numbers = [value for value in values if value is not None]
        if 2 * len(numbers) > len(values):
            found[position] = numbers
    return found


def _is_word(cell: Cell) -> bool:
    return not is_blank(cell) and as_number(cell) is None


def _describes(row: list[Cell], number_columns: set[int]) -> bool:
    """Whether a row holds units or questions, as the second header row of a survey export does."""
    cells = [row[position] for position in number_columns if not is_blank(row[position])]
    return len(cells) > 1 and all(map(_is_word, cells))


def _row_of_names(
    rows: dict[int, list[Cell]], data: list[list[Cell]], number_columns: set[int], request: Request
) -> int:
    filled = Counter(position for row in data for position, cell in enumerate(row) if cell != "")
    main = sorted(position for position, count in filled.items() if 2 * count >= len(data))
    # A title fills too few columns. The first may lack a name: R and pandas put row labels there.
    needed = main[1:] or main
    # A line that starts with `# ` is a comment, however many separators it has.
    lines = [n for n, row in rows.items() if not str(row[0]).startswith(("# ", "##", "//"))]
    if not any(all(_is_word(rows[n][p]) for p in number_columns) for n in lines):
        lines = list(rows)
    full = [number for number in lines if all(rows[number][p] != "" for p in needed)]
    chosen = full[0] if full else min(rows)
    for later in full[1:]:
        if later > _PREAMBLE_ROWS or not number_columns:
            break
        names = [rows[chosen][position] for position in main]
        after_details = later - 1 not in rows
        under_groups = later - 1 == chosen and len(set(names)) < len(names)
        if (after_details or under_groups) and all(_is_word(rows[later][p]) for p in main):
            chosen = later
    # Where some column has no name, the first full row is already data, and the names are above.
    above = rows.get(max((number for number in lines if number < chosen), default=0), [])
    mostly_named = above and 2 * sum(_is_word(above[position]) for position in main) > len(main)
    if (
        mostly_named
        and number_columns
        and not any(_is_word(rows[chosen][p]) for p in number_columns)
    ):
        chosen = max(number for number in lines if number < chosen)

    over_numbers = [rows[chosen][position] for position in number_columns]
    if over_numbers and not any(map(_is_word, over_numbers)):
        raise request.refusal(
            f"row {chosen}, the first full row, holds numbers where column names belong. Put a "
            f"name above each column, or give the row of the names, as in `header_row={min(rows)}`."
        )
    if chosen > min(rows):
        request.note(f"The column names are in row {chosen}; the rows above were skipped.")
    return chosen
