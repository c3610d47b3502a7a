"""How people spell numbers, missing values and text in a cell."""

import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

# A cell is text, or a number that the file stores as one.
Cell = str | float

# These mean "missing" among numbers only. "None" is absent, for there it may as well mean zero.
NO_NUMBER = frozenset({"na", "n/a", "#n/a", "<na>", "nan", "null", "#null!", "."})
PADDED = re.compile(r"0\d+")
MARK_NAMES = {".": "point", ",": "comma"}

_SYMBOLS = str.maketrans("−–－＋．，％’\u202f\u2009", "---+.,%'  ")
_NUMBER = re.compile(
    r"(?P<before>[-+(]?) ?(?P<currency>[A-Z]{0,2}[$€£¥₹])? ?(?P<sign>-?)"
    r"(?P<digits>[.,]?\d(?:[\d.,' ]*\d)?\.?)(?P<exponent>[eE][-+]?\d+)?(?P<after>[-)]?)"
    r" ?(?P<unit>[%$€£¥₹°]\w?|(?!(?:st|nd|rd|th)$)"
    r"[^\W\d_]{1,8}(?:/[^\W\d_]{1,8})?[²³]?)?"
)
_DIGITS = {
    ".": re.compile(r"(\d*|[1-9]\d{0,2}([,' ]\d{3})+)(\.\d*)?"),
    ",": re.compile(r"(\d*|[1-9]\d{0,2}([.' ]\d{3})+)(,\d+)?"),
}
_WITHOUT_GROUPING = {".": str.maketrans("", "", ",' "), ",": str.maketrans(",", ".", ".' ")}


class Number(NamedTuple):
    """A cell's value if the decimal mark is a point, and if it is a comma; None if it cannot be."""

    point: float | None
    comma: float | None
    unit: str = ""

    def under(self, mark: str) -> float | None:
        return self.point if mark == "." else self.comma

    @property
    def proves(self) -> str | None:
        """The decimal mark, if only one makes a number of this cell."""
        return "," if self.point is None else "." if self.comma is None else None


def tidy(text: str) -> str:
    """Text without the differences that nobody can see."""
    visible = text.replace("\xa0", " ").strip().strip("\0\x1a\u200b\ufeff")
    return unicodedata.normalize("NFC", visible)


def as_text(cell: Cell) -> str:
    return cell if isinstance(cell, str) else str(cell).removesuffix(".0")


def is_blank(cell: Cell) -> bool:
    """Whether a tidy cell, if it stands among numbers, holds no value."""
    return isinstance(cell, str) and (not cell or cell.casefold() in NO_NUMBER)


def as_number(cell: Cell) -> Number | None:
    """Read a tidy cell as a number, with any thousands marks, accountant's minus and unit."""
    if not isinstance(cell, str):
        return Number(cell, cell)
    match = _NUMBER.fullmatch(cell if cell.isascii() else cell.translate(_SYMBOLS))
    if match is None:
        return None
    before, currency, sign, digits, exponent, after, unit = match.groups("")
    signs = before + sign + after
    if signs not in ("", "+", "-", "()") or (currency and unit):
        return None
    minus = "-" if signs in ("-", "()") else ""
    point, comma = (
        float(minus + digits.translate(_WITHOUT_GROUPING[mark]) + exponent)
        if _DIGITS[mark].fullmatch(digits)
        else None
        for mark in ".,"
    )
    return None if point is None and comma is None else Number(point, comma, currency + unit)


def proven_mark(numbers: Iterable[Number]) -> str | None:
    """The decimal mark that some of these numbers prove and none contradicts."""
    marks = {number.proves for number in numbers} - {None}
    return marks.pop() if len(marks) == 1 else None
