"""From the cells below a heading to a typed table: the step that text files and sheets share."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import islice

import numpy as np
import pandas as pd

from helpers.datasets.files.columns import Conventions, typed
from helpers.datasets.files.heading import Heading
from helpers.datasets.files.request import Request
from helpers.datasets.files.spelling import Cell, as_number, tidy
from helpers.messages import counted

_SUMMARY = re.compile(r"((grand )?totals?|sum|mean|average):?", re.IGNORECASE)


def cases(body: pd.DataFrame, heading: Heading, request: Request) -> pd.DataFrame:
    """The rows that are data: not the empty ones, nor footnotes and totals below the table.

    `body` has row numbers as its index, positions as its columns, and NaN in empty cells.
    """
    empty = _empty_rows(body)
    if len(empty) == len(body):
        raise request.refusal(f"it has no data below the column names in row {heading.row}.")
    if len(empty):
        body = body.drop(empty)
    while len(body) > 2 and (reason := _why_no_case(body, heading, request)):
        request.note(f"Row {body.index[-1]} was skipped: {reason}.")
        body = body.iloc[:-1]
    if len(among := empty[(empty > body.index[0]) & (empty < body.index[-1])]):
        shown = ", ".join(map(str, among[:5])) + ", …" * (len(among) > 5)
        request.note(f"Skipped: {counted(len(among), 'empty row')} among the data ({shown}).")
    return body


def table(
    body: pd.DataFrame,
    heading: Heading,
    request: Request,
    all_rows: Callable[[], Iterable[Sequence[Cell]]],
) -> pd.DataFrame:
    """Name and type the columns of `cases`. The index counts the rows below the heading from 1."""

    @cache
    def marks_a_gap(word: str) -> bool:
        return any(
            position in heading.number_columns and isinstance(cell, str) and cell.strip() == word
            for row in islice(all_rows(), heading.last_row, None)
            for position, cell in enumerate(row)
        )

    conventions = Conventions(heading.decimal, heading.lists_have_commas, marks_a_gap)
    names = dict(enumerate(heading.names))
    names = {
        position: names.get(position) or f"column {position + 1}"
        for position in body
        if names.get(position) or filled(body[position]).any()
    }
    columns = {}
    for name in request.wanted(list(names.values())):
        position, *others = [position for position in names if names[position] == name]
        if others:
            raise request.refusal(
                f"columns {position + 1} and {others[0] + 1} are both named `{name}` in row "
                f"{heading.row}. Rename one."
            )
        columns[name] = typed(body[position].rename(name), conventions, request)
    frame = pd.DataFrame(columns, index=body.index, copy=False)
    frame.index -= heading.last_row
    frame.attrs["rows_above"] = heading.last_row
    return frame


def filled(cells: pd.Series) -> pd.Series:
    """Which cells hold more than spaces."""
    if cells.dtype.kind in "iufb":
        return cells.notna()
    spaces = [cell for cell in cells.unique() if isinstance(cell, str) and not tidy(cell)]
    return cells.notna() & ~cells.isin(spaces)


def _empty_rows(body: pd.DataFrame) -> pd.Index:
    empty = body.index
    for position in body:
        if len(empty):
            empty = empty[~filled(body[position].loc[empty])]
    return empty


def _why_no_case(body: pd.DataFrame, heading: Heading, request: Request) -> str:
    """What shows that the last row is a footnote or a total; nothing if it is a case."""
    last = body.iloc[-1]
    last = last[filled(last)]
    first, label = last.index[0], tidy(str(last.iloc[0]))
    if len(last) == 1:
        leftmost = not any(heading.names[:first])
        apart = body.index[-1] - body.index[-2] > 1 or first in heading.number_columns
        is_note = leftmost and (apart or not label[0].isalnum() or ":" in label)
        if is_note and sum(map(bool, heading.names)) > 1 and as_number(label) is None:
            return f"it holds only `{label}`"
    if not _SUMMARY.fullmatch(label) or (body[first] == last.iloc[0]).sum() > 1:
        return ""
    # A mean may stand below a total, so the rows that it sums up end at the first such label.
    above = body.index[:-1].difference(
        [row for row, cell in body[first].tail(5).items() if _SUMMARY.fullmatch(tidy(str(cell)))]
    )
    rows = body.loc[[*above, body.index[-1]]]
    if any(_sums_up(rows[position], heading.decimal or ".") for position in last.index[1:]):
        return f"it is called `{label}` and sums up the rows above it"
    request.note(f"Row {body.index[-1]}, `{label}`, was kept. If it is no case, delete it.")
    return ""


def _sums_up(cells: pd.Series, mark: str) -> bool:
    if cells.dtype.kind not in "iuf":
        numbers = (as_number(tidy(c) if isinstance(c, str) else c) for c in cells)
        cells = pd.Series([number and number.under(mark) for number in numbers], dtype=float)
    above = cells.iloc[:-1]
    matches = np.isclose(cells.iloc[-1], [above.sum(), above.mean()], rtol=1e-3)
    return bool(matches.any() and above.nunique() > 1)
