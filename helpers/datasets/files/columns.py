"""Turn a column of cells into numbers, dates or text, or say which cell stands in the way."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd

from helpers.datasets.files.groups import group_names
from helpers.datasets.files.request import Request
from helpers.datasets.files.spelling import (
    MARK_NAMES,
    PADDED,
    Cell,
    Number,
    as_number,
    as_text,
    is_blank,
    proven_mark,
    tidy,
)
from helpers.datasets.loading import whole_as_integers

_TRUTH = {"true": 1.0, "false": 0.0}
_DATE = re.compile(r"\d{1,4}[-/. ](\d\d?|[A-Za-z]{3})[-/. ]\d{2,4}([ T]\d\d:[\d:.]+)?")
_DIGITS = re.compile(r"\d{1,30}(, ?\d{1,30})*")
_MOST_BOXES = 20
_DATE_FORMATS = ["%d %b %Y", "%d-%b-%Y"] + [
    separator.join(order)
    for separator in "/.-"
    for order in (("%d", "%m", "%Y"), ("%m", "%d", "%Y"))
]


class Conventions(NamedTuple):
    """What a whole file shows of how it writes numbers, and which words stand for missing ones."""

    decimal: str | None = "."
    lists_have_commas: bool = False
    marks_a_gap: Callable[[str], bool] = lambda word: False


def typed(cells: pd.Series, conventions: Conventions, request: Request) -> pd.Series:
    """Type a named column whose index is the file's row numbers."""
    if cells.dtype.kind in "iuf" and cells.name not in request.text:
        return _finished(cells, request)
    codes, distinct = pd.factorize(cells)
    declared = {"", *request.missing_in(str(cells.name))}
    tidied = map(_tidy_cell, distinct.tolist())
    values = {code: cell for code, cell in enumerate(tidied) if as_text(cell) not in declared}
    column = _Column(str(cells.name), cells.index, codes, values, request)
    if cells.name in request.text:
        return column.as_text()
    present = {code: cell for code, cell in values.items() if not is_blank(cell)}
    if present and all(str(cell).casefold() in _TRUTH for cell in present.values()):
        truths = {code: _TRUTH[str(cell).casefold()] for code, cell in present.items()}
        return whole_as_integers(column.spread(truths, float))
    if column.holds_codes(present, conventions):
        return column.spread({code: as_text(cell) for code, cell in present.items()}, "str")
    if (numbers := column.as_numbers(present, conventions.decimal)) is not None:
        return _finished(numbers, request)
    if (dates := column.as_dates(present)) is not None:
        return dates
    return column.as_groups(conventions)


def _tidy_cell(cell: object) -> Cell:
    is_number = isinstance(cell, int | float) and not isinstance(cell, bool)
    return cell if is_number else tidy(str(cell))  # type: ignore[return-value]


def _is_list(digits: str) -> bool:
    """Whether digits have a comma that cannot be a thousands mark."""
    number = as_number(digits)
    return number is None or number.point is None


def _rises(ticks: str) -> bool:
    return all(
        int(first) < int(second) <= _MOST_BOXES for first, second in pairwise(ticks.split(","))
    )


def _finished(numbers: pd.Series, request: Request) -> pd.Series:
    codes = map(as_number, request.missing_in(str(numbers.name)))
    if declared := [code.point for code in codes if code is not None]:
        numbers = numbers.mask(numbers.isin(declared))
    if (infinite := np.isinf(numbers)).any():
        raise request.refusal(
            f"`{numbers.name}` is infinite in row {infinite.idxmax()}. Correct or empty that cell."
        )
    return whole_as_integers(numbers)


@dataclass(frozen=True)
class _Column:
    """A column as its distinct cells, so that each is read once. `codes` gives each row's cell."""

    name: str
    rows: pd.Index
    codes: np.ndarray
    values: dict[int, Cell]
    request: Request

    def spread(self, by_code: dict, dtype: type | str) -> pd.Series:
        values = pd.Series(by_code, dtype=dtype).reindex(self.codes)
        return values.set_axis(self.rows).rename(self.name)

    def where(self, code: int) -> str:
        return f"`{self.values[code]}` in row {self.rows[np.argmax(self.codes == code)]}"

    def note(self, message: str) -> None:
        self.request.note(f"`{self.name}` {message}", self.name)

    def as_text(self) -> pd.Series:
        return self.spread({code: as_text(cell) for code, cell in self.values.items()}, "str")

    def as_groups(self, conventions: Conventions) -> pd.Series:
        rows = np.bincount(self.codes[self.codes >= 0])
        counts: Counter[str] = Counter()
        for code, cell in self.values.items():
            counts[as_text(cell)] += rows[code]
        names = group_names(self.name, counts, self.request, conventions.marks_a_gap)
        groups = {code: names[as_text(cell)] for code, cell in self.values.items()}
        return self.spread({code: name for code, name in groups.items() if name}, "str")

    def holds_codes(self, present: dict[int, Cell], conventions: Conventions) -> bool:
        """Whether cells of digits are ids such as 007, or lists of ticked boxes such as `1,2`."""
        texts = {code: as_text(cell) for code, cell in present.items()}
        if self.name in self.request.numeric or not all(map(_DIGITS.fullmatch, texts.values())):
            return False
        as_numbers = f"was read as text. If it holds amounts, give `numeric={[self.name]}`."
        padded = next((code for code in texts if PADDED.fullmatch(texts[code])), None)
        if padded is not None and all(map(str.isdigit, texts.values())):
            self.note(f"has a leading zero ({self.where(padded)}), so it {as_numbers}")
            return True
        lists = [code for code, text in texts.items() if _is_list(text)]
        if self.request.decimal or not lists:
            return False
        if conventions.decimal == ".":
            self.note(
                f"has {self.where(lists[0])} in a file with decimal points, so it {as_numbers}"
            )
            return True
        if conventions.lists_have_commas and all(_rises(texts[code]) for code in lists):
            raise self.request.refusal(
                f"`{self.name}` has {self.where(lists[0])}, which may be a number or a list of "
                f"ticked boxes. Give `decimal=','` for a number, or `text={[self.name]}` if not."
            )
        return False

    def as_numbers(self, present: dict[int, Cell], decimal: str | None) -> pd.Series | None:
        """None for a column of text; a refusal for a column of numbers with some text in it."""
        if not present:
            return None if self.values else self.spread({}, float)
        parsed = {code: n for code, cell in present.items() if (n := as_number(cell)) is not None}
        units = Counter(number.unit for number in parsed.values())
        # Among amounts in one unit, a cell with another unit or none is the stray one.
        unit = max(sorted(units), key=units.__getitem__, default="")
        numbers = {code: number for code, number in parsed.items() if number.unit == unit}
        if unit.isalpha() and len(numbers) < 3:
            numbers = {}  # names such as 3A and 3B
        if strays := [code for code in present if code not in numbers]:
            self._refuse_strays(strays, list(numbers))
            return None
        mark = self._mark(numbers, decimal)
        if unit:
            self.note(f"was read as numbers, without the unit `{unit}`.")
        return self.spread({code: number.under(mark) for code, number in numbers.items()}, float)

    def _refuse_strays(self, strays: list[int], numbers: list[int]) -> None:
        count = np.isin(self.codes, strays).sum()
        mostly_numbers = len(numbers) >= len(strays) or np.isin(self.codes, numbers).sum() >= count
        if not (mostly_numbers or self.name in self.request.numeric):
            return
        shown = ", ".join(map(self.where, strays[:3]))
        in_all = f" ({count:,} such cells in all)" if count > len(strays[:3]) else ""
        raise self.request.refusal(
            f"`{self.name}` is a column of numbers, but has {shown}{in_all}. Correct the file, "
            f"or give `missing={[self.values[strays[0]]]}` if that means no value, "
            f"or `text={[self.name]}` if the column holds categories."
        )

    def _mark(self, numbers: dict[int, Number], decimal: str | None) -> str:
        """The decimal mark: the user's, else what the column proves, else what the file proves."""
        proofs = {n.proves: code for code, n in reversed(numbers.items()) if n.proves}
        own = self.request.decimal or proven_mark(numbers.values())
        if len(proofs) == 2:
            raise self.request.refusal(
                f"`{self.name}` mixes decimal points ({self.where(proofs['.'])}) and decimal "
                f"commas ({self.where(proofs[','])}). Use one of them throughout."
            )
        if own and decimal not in (None, own) and self.name not in self.request.numeric:
            raise self.request.refusal(
                f"`{self.name}` has {self.where(proofs[own])}, but the file's other numbers have "
                f"a decimal {MARK_NAMES[str(decimal)]}. Give `numeric={[self.name]}` if that is a "
                f"number too, or `text={[self.name]}` if it is a code."
            )
        if own:
            if other := set(proofs) - {own}:
                raise self.request.refusal(
                    f"`{self.name}` has {self.where(proofs[other.pop()])}, which is no number "
                    f"with a decimal {MARK_NAMES[own]}. Leave out `decimal`, or correct the cell."
                )
            return own
        doubtful = next((code for code, n in numbers.items() if n.point != n.comma), None)
        if doubtful is None:
            return "."
        number = numbers[doubtful]
        if decimal is None:
            raise self.request.refusal(
                f"`{self.name}` has {self.where(doubtful)}, which is {number.point:g} if the "
                f"decimal mark is a point and {number.comma:g} if it is a comma. "
                "Say which, with `decimal='.'` or `decimal=','`."
            )
        if decimal not in str(self.values[doubtful]):
            self.note(
                f"has {self.where(doubtful)}, read as {number.under(decimal):g} because other "
                f"columns have a decimal {MARK_NAMES[decimal]}."
            )
        return decimal

    def as_dates(self, present: dict[int, Cell]) -> pd.Series | None:
        if not present or not all(_DATE.fullmatch(str(cell)) for cell in present.values()):
            return None
        texts = pd.Series(present, dtype="str")
        formats = ["ISO8601"] if texts.iloc[0][:4].isdigit() else _DATE_FORMATS
        tried = [pd.to_datetime(texts, format=form, errors="coerce") for form in formats]
        fits = [dates for dates in tried if dates.notna().all()]
        if fits and fits[0].equals(fits[-1]):
            return self.spread(fits[0].to_dict(), "datetime64[us]")
        self.note(
            f"was read as text: the order of day, month and year is unclear "
            f"({self.where(next(iter(present)))}). Write dates as 2024-01-31."
        )
        return None
