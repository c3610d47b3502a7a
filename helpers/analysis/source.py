"""The user's data, from a file or a data frame, with what the reader said of them."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from helpers.analysis.advice import READING_OPTIONS
from helpers.datasets.files.reading import read_with_notes, weight_note
from helpers.datasets.files.request import Note
from helpers.errors import UserError
from helpers.formulas.guards import names, require_known


@dataclass(frozen=True)
class Source:
    file: Path | None  # None for a data frame
    frame: pd.DataFrame  # of a file, only the columns that may be needed
    columns: list[str]
    notes: list[Note]
    as_groups: Collection[str] = ()

    def notes_on(self, columns: Collection[str]) -> list[str]:
        """The notes on the whole file and on these columns."""
        return [note.message for note in self.notes if note.column in (None, *columns)]

    def refusal(self, error: UserError, columns: Collection[str] = ()) -> UserError:
        """The error, with what the reader decided, which may be its cause."""
        return UserError("\n".join([str(error), *self.notes_on(columns)]))

    def require_no_doubt(self, columns: Collection[str]) -> None:
        doubts = [note.message for note in self.notes if note.is_doubt and note.column in columns]
        if doubts:
            raise UserError("\n".join(doubts))


def open_source(
    data: pd.DataFrame | str | Path,
    is_needed: Callable[[str], bool],
    reading: dict[str, Any],
    *,
    weighted: bool,
) -> Source:
    for option in reading:
        require_known(option, READING_OPTIONS, "option", "`analyze`")
    if isinstance(data, pd.DataFrame):
        if reading:
            raise UserError(f"`{next(iter(reading))}` applies to a file, not to a data frame.")
        frame = data.rename(columns=str)
        if not frame.index.is_unique:
            frame = frame.set_axis(pd.RangeIndex(1, len(frame) + 1))
        answered = [weight_note(name) for name in frame] * weighted
        notes = [Note(text) for text in frame.attrs.get("notes", ()) if text not in answered]
        return Source(None, frame, list(frame.columns), notes)
    if not isinstance(data, str | Path):
        raise UserError(f"`analyze` needs a data frame or a path, not {type(data).__name__}.")
    seen: dict[str, None] = {}

    def is_wanted(column: str) -> bool:
        seen[column] = None
        return is_needed(column)

    frame, notes = read_with_notes(data, columns=is_wanted, **reading)
    if "weight" in frame.attrs and not weighted:
        notes.append(Note(weight_note(frame.attrs["weight"])))
    file = Path(data).expanduser().absolute()
    return Source(file, frame, list(seen), notes, names(reading.get("text") or ()))
