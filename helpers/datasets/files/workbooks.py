"""Spreadsheets, through python-calamine."""

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from helpers.datasets.files.heading import HEAD_ROWS, find_heading
from helpers.datasets.files.request import MAX_WORKBOOK_BYTES, MAX_WORKBOOK_CELLS, Request
from helpers.datasets.files.spelling import Cell, as_number
from helpers.datasets.files.tables import cases, table
from helpers.errors import did_you_mean
from helpers.messages import listed

if TYPE_CHECKING:
    from python_calamine import CalamineSheet, CalamineWorkbook


def is_workbook(path: Path) -> bool:
    if path.suffix.lower() != ".xls":
        return path.suffix.lower() in (".xlsx", ".xlsm", ".xlsb", ".ods")
    # Some learning management systems give this ending to tab-separated text.
    with path.open("rb") as file:
        return file.read(4) in (b"\xd0\xcf\x11\xe0", b"PK\x03\x04")


def read_workbook(request: Request) -> pd.DataFrame:
    rows = sheet_rows(request)
    heading = find_heading(rows[: HEAD_ROWS + (request.header_row or 0)], request)
    body = pd.DataFrame(rows[heading.last_row :], dtype=object)
    body.index += heading.last_row + 1
    body = cases(body.mask(body == "").infer_objects(), heading, request)
    return table(body, heading, request, lambda: rows)


def sheet_rows(request: Request) -> list[list[Cell]]:
    """The cells of the sheet that was asked for, or else of the first that holds a table."""
    with _opened(request) as workbook:
        if request.sheet is None:
            sheet = _first_table(workbook, request)
        elif request.sheet in workbook.sheet_names:
            sheet = workbook.get_sheet_by_name(
                request.sheet, load_merged_cells=_has_merges(request)
            )
        else:
            raise request.refusal(
                f"it has no sheet `{request.sheet}`."
                f"{did_you_mean(str(request.sheet), workbook.sheet_names)} "
                f"Its sheets are {', '.join(workbook.sheet_names)}."
            )
        last_row, last_column = sheet.end or (0, 0)
        request.limit((last_row + 1) * (last_column + 1), MAX_WORKBOOK_CELLS, "cells in its sheet")
        rows = _plain(sheet.to_python(skip_empty_area=False, preserve_errors=True))
    # A cell that is merged down a column, as a group's name often is, belongs to each of its rows.
    for (top, left), (bottom, right) in sheet.merged_cell_ranges if _has_merges(request) else ():
        if left == right <= last_column:
            for row in rows[top + 1 : bottom + 1]:
                row[left] = rows[top][left]
    return rows


def _has_merges(request: Request) -> bool:
    """calamine knows the merged cells of every format but this one."""
    return request.path.suffix.lower() != ".ods"


@contextmanager
def _opened(request: Request) -> Iterator["CalamineWorkbook"]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        if zipfile.is_zipfile(request.path):
            with zipfile.ZipFile(request.path) as archive:
                unpacked = sum(member.file_size for member in archive.infolist())
            request.limit(unpacked, MAX_WORKBOOK_BYTES, "bytes when unpacked")
        with request.path.open("rb") as file, CalamineWorkbook.from_filelike(file) as workbook:
            yield workbook
    except (CalamineError, zipfile.BadZipFile) as error:
        raise request.refusal(
            f"it cannot be read as a workbook ({error}). It may be incomplete, have a password, "
            "or have a stray cell far from the table. Copy the table into a new workbook."
        ) from error


def _first_table(workbook: "CalamineWorkbook", request: Request) -> "CalamineSheet":
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    sheets = [
        workbook.get_sheet_by_name(about.name, load_merged_cells=_has_merges(request))
        for about in workbook.sheets_metadata
        if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible
    ]
    sheets = [sheet for sheet in sheets if sheet.start is not None]
    if not sheets:
        raise request.refusal("every sheet is empty or hidden.")
    chosen = max(sheets, key=_likeness_to_data)
    if others := [s.name for s in sheets if s is not chosen and s.height > 1]:
        request.note(
            f"The sheet `{chosen.name}` was read, not {listed(others)}. To choose another, give "
            f"`sheet={others[0]!r}`."
        )
    return chosen


def _likeness_to_data(sheet: "CalamineSheet") -> tuple[bool, bool]:
    """Whether a sheet has several rows of numbers, and several columns."""
    rows = _plain(sheet.to_python(nrows=HEAD_ROWS))
    return sum(any(map(as_number, row)) for row in rows) > 1, min(sheet.height, sheet.width) > 1


def _plain(rows: list[list]) -> list[list[Cell]]:
    """Numbers stay numbers. Dates, truth values and errors such as #DIV/0! become text."""
    for row in rows:
        row[:] = [
            cell if type(cell) in (float, str, int) else str(getattr(cell, "value", cell))
            for cell in row
        ]
    return rows
