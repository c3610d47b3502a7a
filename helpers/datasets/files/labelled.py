"""SPSS and Stata files, through pyreadstat."""

import struct
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from helpers.datasets.files.columns import Conventions, typed
from helpers.datasets.files.request import MAX_CELLS, Request
from helpers.datasets.files.spelling import as_text, tidy

PROGRAMS = {".sav": "SPSS", ".zsav": "SPSS", ".dta": "Stata"}
_LONGEST_SCALE = 10


def read_labelled(request: Request) -> pd.DataFrame:
    _, about = _read(request, metadataonly=True)
    names = request.wanted(about.column_names)
    request.limit((about.number_rows or 0) * len(names), MAX_CELLS, "cells")
    if not names:
        return pd.DataFrame()  # asked for no column, pyreadstat reports no case
    weight = _weight_variable(request, about)
    # pyreadstat gives user-missing values as NaN.
    source, about = _read(request, usecols=names)
    if not len(source):
        raise request.refusal("it has variables but no cases.")
    source.index += 1
    meanings = {name: _distinct(each) for name, each in about.variable_value_labels.items()}
    columns = {name: _variable(source[name], meanings.get(name, {}), request) for name in names}
    frame = pd.DataFrame(columns, index=source.index, copy=False)
    labels = about.column_names_to_labels
    frame.attrs["labels"] = {name: tidy(labels[name]) for name in names if labels.get(name)}
    frame.attrs["value_labels"] = meanings
    if weight:
        frame.attrs["weight"] = weight
    return frame


def _weight_variable(request: Request, about: Any) -> str | None:
    """The variable of SPSS's `WEIGHT BY`, which pyreadstat does not report.

    The file's header gives its place among the variable records, of which a long text has several.
    """
    with request.path.open("rb") as file:
        header = file.read(176)
        if not header.startswith(b"$FL"):
            return None
        order = "<" if header[64] else ">"

        def integers(count: int) -> tuple[int, ...]:
            return struct.unpack(f"{order}{count}i", file.read(4 * count))

        (place,), numbers = struct.unpack_from(f"{order}i", header, 76), 0
        for _ in range(place):
            record, width, has_label, missing_values, *_ = integers(8)
            if record != 2:
                return None
            label_bytes = integers(1)[0] if has_label else 0
            file.seek(-(-label_bytes // 4) * 4 + 8 * abs(missing_values), 1)
            numbers += width == 0
    kinds = about.readstat_variable_types
    return [name for name in kinds if kinds[name] != "string"][numbers - 1] if numbers else None


def _read(request: Request, **options: Any) -> tuple[pd.DataFrame, Any]:
    import pyreadstat
    from pyreadstat._readstat_parser import PyreadstatError  # not exported before 1.3

    program = PROGRAMS[request.path.suffix.lower()]
    reader: Any = pyreadstat.read_sav if program == "SPSS" else pyreadstat.read_dta
    try:
        return reader(str(request.path), encoding=request.codec(), **options)
    except OverflowError as error:
        raise request.refusal(
            f"a date in it is beyond the calendar. Correct it in {program}, or give that variable "
            "a numeric format."
        ) from error
    except (pyreadstat.ReadstatError, PyreadstatError, UnicodeError) as error:
        raise request.refusal(
            f"it cannot be read as a file from {program} ({error}). It may be incomplete, or "
            f"another kind of file. Save it again from {program}."
        ) from error


def _distinct(value_labels: Mapping[Any, str]) -> dict[Any, str]:
    """Tidy labels, with the code added where two codes have one label."""
    labels = {code: tidy(label) or as_text(code) for code, label in value_labels.items()}
    repeats = Counter(labels.values())
    return {
        code: label if repeats[label] == 1 else f"{label} ({as_text(code)})"
        for code, label in labels.items()
    }


def as_categories(codes: pd.Series, labels: Mapping[Any, str]) -> pd.Series:
    """Groups in the order of their codes, each under its label if it has one."""
    levels = {code: labels.get(code, as_text(code)) for code in sorted(codes.dropna().unique())}
    return codes.map(levels).astype(pd.CategoricalDtype(list(dict.fromkeys(levels.values()))))


def _variable(cells: pd.Series, labels: dict[Any, str], request: Request) -> pd.Series:
    """A variable is a set of categories if every value in it has a label."""
    name = str(cells.name)
    if not labels:
        return typed(cells, Conventions(), request)
    declared = request.missing_in(name)
    cells = cells.mask(cells.isin([code for code in labels if labels[code] in declared]))
    # Reading the codes decides nothing that the user needs to hear of, if they all have labels.
    column = typed(cells, Conventions(), replace(request, notes=[]))
    codes = cells.where(column.notna())
    used = set(codes.dropna().unique())
    labelled = [code for code in labels if code in used]
    if name in request.numeric or not (labelled or name in request.text):
        return column
    if name in request.text or (len(labelled) == len(used) and len(labels) > 1):
        return as_categories(codes, labels)
    if cells.dtype.kind in "iuf" and not _is_rating_scale(used, labels):
        shown = ", ".join(f"{as_text(code)} = {labels[code]}" for code in labelled[:3])
        code = f"{name}={as_text(labelled[-1])}"
        request.note(
            f"`{name}` was read as numbers, as only some values have labels ({shown}). If one "
            f"means no value, give it as in `missing={[code]}`; for categories, "
            f"give `text={[name]}`.",
            name,
        )
    return column


def _is_rating_scale(used: set[float], labels: Mapping[Any, str]) -> bool:
    """Whether the labels name the two ends of a short scale, and perhaps its middle."""
    if not all(isinstance(code, int | float) for code in labels):
        return False
    low, high = min(labels), max(labels)
    steps = np.diff(sorted({*used, low, high}))
    within = low <= min(used) and max(used) <= high <= low + _LONGEST_SCALE
    return within and set(labels) <= {low, (low + high) / 2, high} and bool((steps <= 2).all())
