"""From bytes to rows of cells. charset-normalizer finds the encoding, CleverCSV the separator."""

import codecs
import csv
import math
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

from helpers.datasets.files.request import MAX_CELLS, Request

# A table has too few words to tell one code page from another: offered more, a detector misreads
# most French and Spanish files. So text that is not Unicode is read as Western, with a note.
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_BLOCK_BYTES = 100_000
_SAMPLE_LINES = 60
_SAMPLE_CHARACTERS = 30_000
ABSENT = "\x1f"  # in place of a separator or decimal mark that the file does not have
_OTHER_ENCODINGS = (
    "save the file as “CSV UTF-8”, or name its encoding, as in `encoding='cp1250'` (Central "
    "European; others are cp1251 for Cyrillic, cp1254 for Turkish, gbk for Chinese and mac_roman)."
)


@dataclass(frozen=True)
class Layout:
    """How a text file was saved. `delimiter` is empty where the file has one column."""

    encoding: str
    bom: bool
    delimiter: str
    line_end: str


def find_layout(request: Request) -> Layout:
    import clevercsv

    raw, lines = _telling_block(request.path)
    encoding = request.codec() or _detect(raw, request)
    # These codecs write no mark and keep the byte order, so that a file can be written back.
    utf_16 = "utf-16-be" if raw.startswith(codecs.BOM_UTF16_BE) else "utf-16-le"
    encoding = {"ascii": "utf-8", "utf-8-sig": "utf-8", "utf-16": utf_16}.get(encoding, encoding)
    bom = encoding.startswith("utf") and raw.startswith("\ufeff".encode(encoding))
    with opened(request, Layout(encoding, bom, "", ""), newline="") as file:
        sample = re.findall(r"[^\r\n]*(?:\r\n?|\n)|.+", file.read(_SAMPLE_CHARACTERS))
    line_end = sample[0][len(sample[0].rstrip("\r\n")) :] if sample else ""
    sample = [line.rstrip("\r\n") for line in sample if line.strip()][:_SAMPLE_LINES]
    if not sample:
        raise request.refusal("the file is empty. Export or download it again.")
    if "\0" in sample[0]:
        raise request.refusal("it is not text. If it is a workbook, rename it to `.xlsx`.")
    # R's `write.table` puts spaces between quoted names, whatever the file is called.
    spaced = request.path.suffix.lower() in (".txt", ".dat", ".prn") or '" "' in sample[0]
    # CleverCSV's time grows with the square of a word's length.
    text = re.sub(r"(\w{50})\w+", r"\1", "\n".join(sample).replace("\0", ""))
    dialect = clevercsv.Detector().detect(text, delimiters=",;\t|" + " " * spaced)
    if dialect is None:
        raise request.refusal("it is unclear what separates the columns. Save it as `.xlsx`.")
    delimiter = dialect.delimiter or ""
    separators = sorted(line.count(delimiter or ABSENT) for line in sample)[len(sample) // 2]
    request.limit(lines * (separators + 1), MAX_CELLS, "cells")
    return Layout(encoding, bom, delimiter, line_end or "\n")


def _detect(raw: bytes, request: Request) -> str:
    from charset_normalizer import from_bytes

    # However odd it looks, valid Unicode is no accident: the first encoding that fits is taken.
    found = from_bytes(raw, cp_isolation=_ENCODINGS, threshold=math.inf)
    fitting = {name for match in found for name in match.could_be_from_charset}
    encoding = codecs.lookup(next((name for name in _ENCODINGS if name in fitting), "utf-8")).name
    if encoding == "cp1252" and (word := re.search(rb"\w{0,20}[\x80-\xff][\w\x80-\xff]{,20}", raw)):
        request.note(
            "The file is not Unicode, and was read as Western European text (cp1252), which gives "
            f"`{word[0].decode(encoding, 'replace')}`. If that is misspelt, {_OTHER_ENCODINGS}"
        )
    return encoding


def _telling_block(path: Path) -> tuple[bytes, int]:
    """The first block of lines that is more than ASCII, and how many lines the file has."""
    telling, lines = b"", 0
    with path.open("rb") as file:
        while block := file.read(_BLOCK_BYTES) + file.readline():
            lines += block.count(b"\n") or block.count(b"\r")
            if not telling or (telling.isascii() and not block.isascii()):
                telling = block
    if telling.startswith(codecs.BOM_UTF16_LE):
        telling += b"\0" * (len(telling) % 2)  # the second byte of the last line feed
    return telling, lines


@contextmanager
def opened(request: Request, layout: Layout, newline: str | None = None) -> Iterator[TextIO]:
    """The file's text, after any byte order mark."""
    try:
        with request.path.open(encoding=layout.encoding, newline=newline) as file:
            file.read(int(layout.bom))
            yield file
    except UnicodeDecodeError as error:
        raise request.refusal(
            f"it is not text in the encoding {layout.encoding}. If it is a workbook, rename it to "
            f"`.xlsx`. Otherwise {_OTHER_ENCODINGS}"
        ) from error


def records(
    lines: Iterable[str], layout: Layout, request: Request, *, skip_spaces: bool = True
) -> Iterator[list[str]]:
    """The cells of each row."""
    reader = csv.reader(
        lines, delimiter=layout.delimiter or ABSENT, skipinitialspace=skip_spaces, strict=True
    )
    row = 0
    try:
        for row, cells in enumerate(reader, 1):  # noqa: B007
            yield cells
    except csv.Error as error:
        if "field limit" in str(error):
            raise request.refusal(
                f"row {row + 1} has a quotation mark that is never closed, or a cell of more than "
                f"{csv.field_size_limit():,} characters. Remove the mark, or shorten the cell."
            ) from error
        raise request.refusal(
            f"row {row + 1} has a quotation mark that is not closed at the end of its cell. "
            "Remove the mark, or double it inside a quoted cell."
        ) from error
