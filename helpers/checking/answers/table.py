"""An answer that is several numbers: labelled in any order, or a matrix or pair by position."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Any, Literal, Self

import numpy as np
import pandas as pd
from pydantic import Field, model_validator

from helpers.checking import precision
from helpers.checking.answers.base import MAX_VALUES, BaseAnswer, NotUsable, Text
from helpers.checking.answers.entries import entries_in, wanted
from helpers.checking.answers.labels import label_of
from helpers.checking.answers.number import is_number, only_entry, readings_of
from helpers.checking.form import Form


def layout(value: Any) -> dict[str, tuple[Any, ...]]:
    """The fields of the `Form` that a reference value implies."""
    if isinstance(value, Mapping):
        value = pd.Series(value)
    rows = value.index if isinstance(value, pd.Series | pd.DataFrame) else ()
    columns = value.columns if isinstance(value, pd.DataFrame) else ()
    return {
        "rows": tuple(map(label_of, rows)),
        "columns": tuple(map(label_of, columns)),
        "shape": np.shape(value),
    }


class Table(BaseAnswer):
    """The entries that the form asks for, row by row. `None` is an empty entry."""

    kind: Literal["table"] = "table"
    shape: Annotated[tuple[int, ...], Field(max_length=2)]
    values: Annotated[tuple[float | None, ...], Field(max_length=MAX_VALUES)]
    reversed_rows: Annotated[tuple[int, ...], Field(max_length=MAX_VALUES)] = ()  # `b - a`
    doubt: Text | None = None

    @model_validator(mode="after")
    def _fills_its_shape(self) -> Self:
        if len(self.values) != math.prod(self.shape):
            raise ValueError("the values do not fill the table")
        return self

    @classmethod
    def of(cls, value: Any, form: Form) -> Self:
        found = entries_in(value, form)
        values = tuple(_entry(entry) for entry in found.values.ravel())
        return cls(
            shape=form.shape, values=values, reversed_rows=found.reversed_rows, doubt=found.doubt
        )

    def for_key(self, form: Form) -> Self:
        values = tuple(None if v is None else precision.for_key(v, form) for v in self.values)
        return type(self)(shape=self.shape, values=values)

    def objection(self, form: Form) -> str | None:
        if self.shape != form.shape:
            return f"is not {wanted(form)}."
        for value in self.values:
            if value is not None and (rule := precision.out_of_range(value, form)):
                return f"holds {precision.shown(value, form)}, but each entry {rule}."
        return self.doubt

    def looks_rounded(self, form: Form) -> bool:
        return all(precision.stops_short(value or 0, form) for value in self.values)

    def _misses(self, target: Self, form: Form) -> Iterator[tuple[int, float | None, float]]:
        signed = any((true or 0) < 0 for true in target.values)
        for at, (given, true) in enumerate(zip(self._as_asked(form), target.values, strict=True)):
            # A pair the other way round changes the sign of a difference, but not of its SE.
            readings = (given,) if signed else (given, self.values[at])
            if true is not None and not any(
                value is not None and precision.agrees(value, true, form) for value in readings
            ):
                yield at, given, true

    def _as_asked(self, form: Form) -> Sequence[float | None]:
        """The values, with the sign changed where a pair was named the other way round."""
        never_negative = form.pvalue or (form.within[0] is not None and form.within[0] >= 0)
        if never_negative or form.columns or not self.reversed_rows:
            return self.values
        return [-v if v and at in self.reversed_rows else v for at, v in enumerate(self.values)]

    def distance(self, target: Self, form: Form) -> float:
        return len(list(self._misses(target, form))) if self.shape == target.shape else math.inf

    def matches(self, target: Self, form: Form) -> bool:
        if self.shape != target.shape:
            return False
        if next(self._misses(target, form), None) is None:
            return True
        # An interval is the same whichever limit comes first.
        is_pair = form.shape == (2,) and not form.rows
        if not (is_pair and _rises(target.values) and _rises(self.values[::-1])):
            return False
        return self.model_copy(update={"values": self.values[::-1]}).matches(target, form)

    def slip(self, right: Self, form: Form) -> tuple[str, str] | None:
        if self.shape != right.shape:
            return None
        slips = {
            None if given is None else precision.slip(given, true, form)
            for _, given, true in self._misses(right, form)
        }
        if len(slips) != 1 or (slip := slips.pop()) is None:
            return None
        return slip[0], f"{self.miss(right, form)} {slip[1]}"

    def miss(self, right: Self, form: Form) -> str:
        wrong = [at for at, _, _ in self._misses(right, form)]
        if len(wrong) == len(self.values):
            return "None of the entries is right."
        names = ", ".join(_entry_name(at, form) for at in wrong[:4])
        more = f" and {len(wrong) - 4} more" if len(wrong) > 4 else ""
        return f"Look again at {names}{more}; the other entries are right."

    def text(self, form: Form) -> str:
        shown = [
            "empty" if v is None else precision.shown(v, form) for v in self._as_asked(form)[:8]
        ]
        if form.rows and not form.columns:
            shown = [f"{row}: {value}" for row, value in zip(form.rows, shown, strict=False)]
        return ", ".join(shown) + (", ..." if len(self.values) > 8 else "")

    def python(self, form: Form) -> Any:
        values = np.array(self._as_asked(form), dtype=float).reshape(self.shape)
        if form.columns:
            return pd.DataFrame(values, index=list(form.rows), columns=list(form.columns))
        return pd.Series(values, index=list(form.rows)) if form.rows else values


def _rises(pair: Sequence[float | None]) -> bool:
    first, second = pair
    return first is not None and second is not None and first < second


def _entry(value: Any) -> float | None:
    value = only_entry(value, "one number in each entry")
    if value is None or value is pd.NA:
        return None
    if isinstance(value, str):
        value = readings_of(value)[0]
    if not is_number(value):
        raise NotUsable(f"holds an entry of the type `{type(value).__name__[:60]}`, not a number.")
    return float(value) if math.isfinite(value) else None


def _entry_name(at: int, form: Form) -> str:
    place = np.unravel_index(at, form.shape)
    if form.rows:
        axes = zip((form.rows, form.columns), place, strict=False)
        return " / ".join(f"`{labels[position]}`" for labels, position in axes)
    return f"`[{', '.join(str(position) for position in place)}]`"
