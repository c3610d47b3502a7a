"""The one reader for users' own data."""

import warnings
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from helpers.datasets.files.delimited import read_delimited
from helpers.datasets.files.labelled import PROGRAMS, read_labelled
from helpers.datasets.files.request import Note, ReadNote, Request
from helpers.datasets.files.workbooks import is_workbook, read_workbook
from helpers.errors import UserError


def read(
    path: str | Path,
    *,
    columns: Collection[str] | Callable[[str], bool] | None = None,
    sheet: str | None = None,
    header_row: int | None = None,
    decimal: str | None = None,
    missing: Collection[str | float] | None = None,
    text: Collection[str] = (),
    numeric: Collection[str] = (),
    encoding: str | None = None,
    warn: bool = True,
) -> pd.DataFrame:
    """Read an SPSS, Stata, spreadsheet or delimited text file.

    Most files need only `path`. Where one is ambiguous, the error names the argument to add.

    Parameters
    ----------
    path : str or Path
    columns : list of str, or a function of a name
        The columns to read. A fault in any other column does not matter.
    sheet : str
        The sheet of a workbook. By default, the first that holds a table.
    header_row : int
        The row of the column names, counted from 1.
    decimal : "." or ","
        The decimal mark, where the numbers do not show it.
    missing : list or dict
        Further values that mean "no value" in any column, such as `[-99, "refused"]`; or in one
        column, as `["hours=99"]` or `{"hours": [99]}`.
    text : list of str
        Columns to keep exactly as text. A labelled SPSS or Stata variable becomes categories.
    numeric : list of str
        Columns that must be numbers. A labelled SPSS or Stata variable keeps its codes.
    encoding : str
        For text that is not in UTF-8, UTF-16 or the Western Windows encoding.
    warn : bool
        Whether to show each note as a `ReadNote` warning.

    Returns
    -------
    DataFrame
        Rows are numbered from 0. `attrs["labels"]` holds any variable labels, and
        `attrs["value_labels"]` the meanings of codes. `attrs["notes"]` lists what was decided.
    """
    frame, notes = read_with_notes(
        path,
        columns=columns,
        sheet=sheet,
        header_row=header_row,
        decimal=decimal,
        missing=missing,
        text=text,
        numeric=numeric,
        encoding=encoding,
    )
    messages = [note.message for note in notes]
    if weight := frame.attrs.pop("weight", None):
        messages.append(weight_note(weight))
    frame.attrs.pop("rows_above", None)
    frame = frame.reset_index(drop=True)
    frame.attrs = {"labels": {}} | frame.attrs | {"notes": messages}
    for message in messages * warn:
        warnings.warn(f"`{Path(path).name}`: {message}", ReadNote, stacklevel=2)
    return frame


def weight_note(column: str) -> str:
    return (
        f"SPSS weights this file by `{column}`, but a model uses weights only if you give "
        f"`weights={column!r}`."
    )


def _several(given: Any) -> Any:
    return [given] if isinstance(given, str | int | float) else given


def read_with_notes(path: str | Path, **options: Any) -> tuple[pd.DataFrame, list[Note]]:
    """`read`, with cases numbered from 1 by their rows below the heading, empty rows included.

    `attrs` may also hold `rows_above`, the rows of the heading, and SPSS's `weight` variable.
    """
    if (decimal := options.get("decimal")) not in (None, ".", ","):
        raise UserError(f"`decimal` is `{decimal}`, but must be '.' or ','.")
    for name in options.keys() & {"columns", "missing", "text", "numeric"}:
        options[name] = _several(options[name])
    if isinstance(codes := options.get("missing"), Mapping):
        options["missing"] = [f"{name}={code}" for name in codes for code in _several(codes[name])]
    given = {name: value for name, value in options.items() if value is not None}
    request = Request(Path(path).expanduser(), **given)
    with request.opening():
        if request.path.suffix.lower() in PROGRAMS:
            frame = read_labelled(request)
        elif is_workbook(request.path):
            frame = read_workbook(request)
        else:
            frame = read_delimited(request)
    return frame, request.notes
