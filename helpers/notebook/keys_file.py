"""`keys.json`: all that `check` knows outside the source, and how it is stored.

In version 2, keys and rows are scrambled, so that opening the file shows no answer. That is not
encryption: the package must unscramble them to judge, and so can a student who reads its code.
"""

import base64
import hashlib
import json
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np
import pandas as pd

from helpers.checking import Form, Key, OwnModel
from helpers.checking.assignment import DataSpec
from helpers.checking.form import PlainData
from helpers.errors import UserError

KEYS = "keys.json"
NO_KEYS = (
    "There is no `keys.json` in `{folder}`, and the installed course does not hold this "
    "assignment. Keep this notebook in the folder that it came in, or copy that file beside it, "
    "and restart the kernel."
)


class Column(PlainData):
    name: str
    dtype: str | None  # None: text, which each version of pandas stores in its own way
    values: list[Any]  # of a categorical column, its codes
    categories: "Column | None" = None
    ordered: bool = False

    @classmethod
    def of(cls, column: pd.Series) -> Self:
        name, kind = str(column.name), column.dtype.kind
        if isinstance(column.dtype, pd.CategoricalDtype):
            used = column.cat.remove_unused_categories().cat
            categories = Column.of(pd.Series(used.categories))
            codes, ordered = used.codes.tolist(), bool(used.ordered)
            return cls(name=name, dtype=None, values=codes, categories=categories, ordered=ordered)
        values = [v if isinstance(v, int | float) else str(v) for v in column.tolist()]
        return cls(name=name, dtype=str(column.dtype) if kind in "biufmM" else None, values=values)

    def series(self) -> pd.Series:
        if self.categories is None:
            return pd.Series(self.values, dtype=self.dtype)
        categories = pd.Index(self.categories.series())
        return pd.Series(pd.Categorical.from_codes(self.values, categories, ordered=self.ordered))


class Pool(PlainData):
    """The part of an instructor's file that samples are dealt from, in place of the file."""

    index: list[int]  # a sample follows from these row numbers
    columns: list[Column]
    labels: dict[str, str]
    value_labels: dict[str, list[tuple[Any, Any]]]  # pairs, since JSON has no numbers as keys

    @classmethod
    def of(cls, frame: pd.DataFrame) -> Self:
        columns = [Column.of(column) for _, column in frame.items()]
        coded = {name: list(codes.items()) for name, codes in frame.attrs["value_labels"].items()}
        labels = frame.attrs["labels"]
        return cls(index=frame.index.tolist(), columns=columns, labels=labels, value_labels=coded)

    def frame(self) -> pd.DataFrame:
        frame = pd.DataFrame({column.name: column.series() for column in self.columns})
        frame.index = pd.Index(self.index)
        coded = {name: dict(codes) for name, codes in self.value_labels.items()}
        frame.attrs = {"labels": dict(self.labels), "value_labels": coded}
        return frame


class KeysFile(PlainData):
    """Every form, the keys of part A, and the rows of part B if they come from a file."""

    format: Literal[1, 2] = 2
    unit: str
    forms: dict[str, Form]
    data: dict[str, DataSpec]
    keys: dict[str, Key]
    pool: Pool | None = None
    own_model: OwnModel | None = None  # stored only by a project

    def stored(self) -> bytes:
        """The same bytes on any machine."""
        later = {"keys", "pool"} | ({"own_model"} if self.own_model is None else set())
        stored = self.model_dump(mode="json", exclude=later) | {"format": 2}
        stored["keys"] = {name: _scrambled(key, name) for name, key in self.keys.items()}
        stored["pool"] = self.pool and _scrambled(self.pool, "pool")
        return json.dumps(stored, separators=(",", ":")).encode() + b"\n"


def read_keys(folder: Path) -> KeysFile:
    try:
        stored = json.loads((folder / KEYS).read_bytes())
        if stored["format"] == 2:
            stored["keys"] = {name: _plain(text, name) for name, text in stored["keys"].items()}
            stored["pool"] = stored["pool"] and _plain(stored["pool"], "pool")
        return KeysFile.model_validate(stored)
    except FileNotFoundError:
        raise UserError(NO_KEYS.format(folder=folder)) from None
    except (ValueError, KeyError, TypeError, AttributeError):
        raise UserError(
            f"`{KEYS}` is damaged, or comes from a newer version of the course. "
            "Download the course again; your notebook can stay as it is."
        ) from None


def _scrambled(value: PlainData, name: str) -> str:
    text = json.dumps(value.model_dump(), separators=(",", ":"))
    return base64.b64encode(_masked(text.encode(), name)).decode()


def _plain(text: str, name: str) -> Any:
    return json.loads(_masked(base64.b64decode(text), name))


def _masked(content: bytes, name: str) -> bytes:
    """Masking twice gives the content back."""
    mask = hashlib.shake_256(name.encode()).digest(len(content))
    return (np.frombuffer(content, np.uint8) ^ np.frombuffer(mask, np.uint8)).tobytes()
