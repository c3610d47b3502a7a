"""Delimited text as a typed table."""

import re
import warnings
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np
import pandas as pd

from helpers.datasets.files.heading import HEAD_ROWS, Heading, find_heading
from helpers.datasets.files.request import Request
from helpers.datasets.files.spelling import NO_NUMBER, as_number
from helpers.datasets.files.tables import cases, filled, table
from helpers.datasets.files.text import ABSENT, Layout, find_layout, opened, records
from helpers.messages import counted

_SPELLINGS_OF_NO_NUMBER = {"", "NaN", *NO_NUMBER, *map(str.upper, NO_NUMBER)}


def read_delimited(request: Request) -> pd.DataFrame:
    layout = find_layout(request)

    def all_rows() -> Iterator[list[str]]:
        with opened(request, layout) as file:
            yield from records(file, layout, request)

    rows = all_rows()
    head = list(islice(rows, HEAD_ROWS + (request.header_row or 0)))
    _name_row_labels(head, request)
    heading = find_heading([list(row) for row in head], request, layout.delimiter)
    widths = np.append([len(row) for row in head], np.fromiter(map(len, rows), dtype=int))
    numbers = (cell for row in head for p, cell in enumerate(row) if p in heading.number_columns)
    if layout.delimiter == "," and not any(re.search(r"\d,\d", cell) for cell in numbers):
        # Where commas only separate the columns, 1.234 has a decimal point.
        heading = replace(heading, decimal=heading.decimal or ".")
    body = _parse(request, layout, heading, width=int(widths[heading.row - 1 :].max()))
    body = cases(body, heading, request)
    _require_even_rows(body, widths, heading, request)
    return table(body, heading, request, all_rows)


def _name_row_labels(head: list[list[str]], request: Request) -> None:
    """R's `write.table` writes no heading above its row labels. Put an empty one there."""
    names, *rows = [row for row in head[(request.header_row or 1) - 1 :] if any(row)] or [[]]
    one_longer = rows and all(len(row) == len(names) + 1 for row in rows)
    if not one_longer or len({row[0] for row in rows}) < len(rows):
        return
    # A title may have one cell fewer by chance, but the row below it then has no number.
    has_names = len(names) > 1 and all(names) and any(map(as_number, rows[0]))
    if has_names and any(row[-1].strip() for row in rows):
        names.insert(0, "")
        request.note(
            "Each row has one cell more than there are names, so its first cell was taken for a "
            "row label, as R writes them. If the last column lacks its name, add it in the file."
        )


def _parse(request: Request, layout: Layout, heading: Heading, width: int) -> pd.DataFrame:
    """The rows below the heading. pandas reads the plain numbers and leaves the rest as text."""
    plain = heading.number_columns - heading.padded_columns
    numeric = {position for position in plain if heading.names[position] not in request.text}
    # pandas must not make a number of `1,2` where that may be a list.
    decimal = None if heading.decimal == "," and heading.lists_have_commas else heading.decimal
    no_number = {
        p: [*_SPELLINGS_OF_NO_NUMBER, *request.missing_in(heading.names[p])] for p in numeric
    }
    with opened(request, layout) as file, warnings.catch_warnings():
        # Numbers and text may mix in a column; `typed` sorts that out.
        warnings.simplefilter("ignore", pd.errors.DtypeWarning)
        for _ in islice(records(file, layout, request), heading.last_row):
            pass
        body = pd.read_csv(
            file,
            sep=layout.delimiter or ABSENT,
            decimal=decimal or ABSENT,
            header=None,
            names=range(width),
            index_col=False,
            dtype={position: object for position in range(width) if position not in numeric},
            keep_default_na=False,
            na_values={p: no_number.get(p, [""]) for p in range(width)},
            skipinitialspace=True,
            skip_blank_lines=False,
        )
    body.index += heading.last_row + 1
    return body


def _require_even_rows(
    body: pd.DataFrame, widths: np.ndarray, heading: Heading, request: Request
) -> None:
    """Refuse a row whose values may have slid into other columns."""
    header_width = widths[heading.row - 1]
    named = max(position for position, name in enumerate(heading.names, 1) if name)
    short, beyond = body[widths[body.index - 1] < named], body.iloc[:, header_width:]
    for part, advice in [
        (short, "Give each empty cell its separator, or delete the row if it is not data."),
        (beyond, "Does a value hold the separator without quotation marks around it?"),
    ]:
        rows = [found.idxmax() for position in part if (found := filled(part[position])).any()]
        if rows:
            cells = int(widths[min(rows) - 1])
            raise request.refusal(
                f"row {min(rows)} has {counted(cells, 'cell')}, but row {heading.row} "
                f"names {counted(named, 'column')}. {advice}"
            )
