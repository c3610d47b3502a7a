"""A file's cells as untouched text, and the way to write a text file back as it was saved."""

import csv
import io
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from helpers.datasets.files.request import Request
from helpers.datasets.files.spelling import as_text
from helpers.datasets.files.text import Layout, find_layout, opened, records
from helpers.datasets.files.workbooks import is_workbook, sheet_rows
from helpers.errors import UserError

_MAX_BYTES = 50_000_000


@dataclass(frozen=True)
class Cells:
    """Every row of a file, empty ones too: `rows[0]` is row 1. A workbook has no `layout`.

    `notes` says what the reader decided, such as the encoding of a file that is not Unicode.
    """

    rows: tuple[tuple[str, ...], ...]
    layout: Layout | None = None
    _as_saved: tuple[str, ...] = field(default=(), repr=False)
    notes: tuple[str, ...] = ()

    def to_bytes(self, rows: Sequence[Sequence[str]]) -> bytes:
        """A file of these rows, in this file's encoding, separator, quoting and line ends.

        A row that this file has is written byte for byte as it was. Cells are written as given.
        """
        layout = self.layout
        if layout is None:
            raise UserError("A workbook cannot be written back. Export it as CSV, and use that.")
        saved = dict(zip(self.rows, self._as_saved, strict=True))
        widest = max(self.rows, key=len)
        all_quoted = _line(widest, layout, csv.QUOTE_ALL).rstrip() == saved[widest].rstrip()
        quoting = csv.QUOTE_ALL if all_quoted else csv.QUOTE_MINIMAL
        lines = []
        for position, row in enumerate(map(tuple, rows)):
            in_place = position < len(self.rows) and row == self.rows[position]
            line = self._as_saved[position] if in_place else saved.get(row)
            line = line or _line(row, layout, quoting)
            lines.append(line if line.endswith(("\r", "\n")) else line + layout.line_end)
        text = "".join(lines)
        if not self._as_saved[-1].endswith(("\r", "\n")):
            text = text.removesuffix(layout.line_end)
        try:
            return ("\ufeff" * layout.bom + text).encode(layout.encoding)
        except UnicodeEncodeError as error:
            raise UserError(
                f"`{error.object[error.start]}` cannot be written in the file's encoding, "
                f"{layout.encoding}. Save the file as “CSV UTF-8”, and use that."
            ) from error


def _line(row: Sequence[str], layout: Layout, quoting: int) -> str:
    line = io.StringIO()
    # The writer quotes a cell for a line break only if that break is part of its own line end.
    csv.writer(line, delimiter=layout.delimiter or ",", quoting=quoting).writerow(row)  # type: ignore[arg-type]
    return line.getvalue().removesuffix("\r\n") + layout.line_end


def read_cells(path: str | Path, *, sheet: str | None = None, encoding: str | None = None) -> Cells:
    """Read a delimited text file or a sheet as text, with nothing trimmed, converted or dropped."""
    request = Request(Path(path).expanduser(), sheet=sheet, encoding=encoding)
    with request.opening():
        request.limit(request.path.stat().st_size, _MAX_BYTES, "bytes")
        if is_workbook(request.path):
            return Cells(tuple(tuple(map(as_text, row)) for row in sheet_rows(request)))
        layout = find_layout(request)
        with opened(request, layout, newline="") as file:
            lines = file.readlines()

    taken: list[str] = []

    def take(line: str) -> str:
        taken.append(line)
        return line

    # Spaces after a separator are kept, unless they would hide a cell's opening quotation mark.
    padded = layout.delimiter == " " or any(f'{layout.delimiter} "' in line for line in lines)
    rows, as_saved = [], []
    for row in records(map(take, lines), layout, request, skip_spaces=padded):
        rows.append(tuple(row))
        as_saved.append("".join(taken))
        taken.clear()
    return Cells(tuple(rows), layout, tuple(as_saved), tuple(n.message for n in request.notes))
