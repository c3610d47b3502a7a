"""What the user asked of a file, the limits on it, and the notes gathered while it is read."""

import codecs
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from helpers.errors import UserError, did_you_mean
from helpers.messages import listed

MAX_BYTES = 1_000_000_000
MAX_CELLS = 100_000_000
MAX_WORKBOOK_BYTES = 400_000_000  # unpacked
MAX_WORKBOOK_CELLS = 10_000_000


class ReadNote(UserWarning):
    """Something that the reader decided, and that the user should know."""


class Note(NamedTuple):
    """What the reader decided about a `column`, or about the whole file.

    A doubt is a question that the file cannot settle. `analyze` stops at one.
    """

    message: str
    column: str | None = None
    is_doubt: bool = False


@dataclass(frozen=True)
class Request:
    """The arguments of `read`, which describes them."""

    path: Path
    columns: Collection[str] | Callable[[str], bool] | None = None
    sheet: str | None = None
    header_row: int | None = None
    decimal: str | None = None
    missing: Collection[str | float] = ()
    text: Collection[str] = ()
    numeric: Collection[str] = ()
    encoding: str | None = None
    notes: list[Note] = field(default_factory=list)

    def note(self, message: str, column: str | None = None, *, is_doubt: bool = False) -> None:
        self.notes.append(Note(message, column, is_doubt))

    def refusal(self, message: str) -> UserError:
        return UserError(f"`{self.path.name}`: {message}")

    def codec(self) -> str | None:
        """The encoding asked for, in the spelling that both Python and iconv know."""
        if self.encoding is None:
            return None
        try:
            "a".encode(self.encoding)  # `codecs.lookup` alone would pass such codecs as hex
        except LookupError as error:
            raise self.refusal(f"there is no encoding called `{self.encoding}`.") from error
        return codecs.lookup(self.encoding).name

    def missing_in(self, column: str) -> list[str]:
        """The values that mean "no value" in this column. `hours=99` says so of `hours` alone."""
        return [str(value).removeprefix(f"{column}=") for value in self.missing]

    def wanted(self, names: Sequence[str]) -> list[str]:
        """Those of the file's columns that were asked for, in the file's order."""
        asked = () if self.columns is None or callable(self.columns) else self.columns
        # A value may hold `=` itself, so only what looks like a column's name is held to be one.
        before_sign = (str(value).rpartition("=")[0] for value in self.missing)
        with_codes = [name for name in before_sign if name and did_you_mean(name, names)]
        for name in [*asked, *self.text, *self.numeric, *with_codes]:
            if name not in names:
                advice = did_you_mean(name, names) or f" Its columns are {listed(names, 20)}."
                raise UserError(f"`{self.path.name}` has no column `{name}`.{advice}")
        if self.columns is None:
            return list(names)
        return list(filter(self.columns if callable(self.columns) else asked.__contains__, names))

    def limit(self, size: int, limit: int, unit: str) -> None:
        if size > limit:
            raise self.refusal(
                f"it has {size:,} {unit}, and the limit is {limit:,}. "
                "Save only the rows and columns that you need, as CSV."
            )

    @contextmanager
    def opening(self) -> Iterator[None]:
        """Refuse a file that is absent, empty, too large or locked."""
        try:
            if self.path.is_dir():
                raise UserError(f"`{self.path}` is a folder. Name the data file inside it.")
            if not self.path.exists():
                beside = (path.name for path in self.path.parent.glob("*"))
                raise UserError(
                    f"There is no file `{self.path}`.{did_you_mean(self.path.name, beside)}"
                )
            size = self.path.stat().st_size
            if not size:
                raise self.refusal("the file is empty. Export or download it again.")
            self.limit(size, MAX_BYTES, "bytes")
            yield
        except OSError as error:
            raise self.refusal(
                f"it cannot be opened ({error.strerror or error}). Is it open in another program?"
            ) from error
