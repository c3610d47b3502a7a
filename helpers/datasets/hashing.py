"""Samples and fingerprints that follow from SHA-256 alone, and so are the same everywhere."""

import hashlib
import json
import unicodedata

import numpy as np
import pandas as pd

from helpers.errors import UserError

# About ten significant digits: platforms differ in the last bits of a logarithm, say.
_MANTISSA_BITS = 32


def normalise_id(text: str) -> str:
    """A student's id as it is compared and hashed: trimmed, case-folded, in Unicode form NFC."""
    return unicodedata.normalize("NFC", unicodedata.normalize("NFC", text).strip().casefold())


def deal(
    frame: pd.DataFrame, *, unit: str, student_id: str, rows: int, by: str | None = None
) -> pd.DataFrame:
    """Draw a student's own sample, without replacement.

    Rows are ranked by the SHA-256 of the unit, the normalised id and the row's index label, joined
    by line feeds. The first `rows` are kept in their original order and numbered from 0. With
    `by`, the values of that column take the place of the labels, and `rows` counts whole clusters.
    """
    labels = frame.index if by is None else pd.Index(frame[by].dropna().unique())
    if not 1 <= rows <= len(labels):
        at_hand = f"{len(labels)} {'rows' if by is None else 'clusters'}"
        raise UserError(f"`rows` is {rows}, but must be from 1 to the {at_hand} at hand.")
    if not labels.is_unique:
        raise UserError("Rows are dealt by their index labels, which repeat. Use `reset_index`.")
    prefix = f"{unit}\n{normalise_id(student_id)}\n"
    tickets = [hashlib.sha256(f"{prefix}{label}".encode()).digest() for label in labels]
    drawn = sorted(sorted(range(len(labels)), key=tickets.__getitem__)[:rows])
    sample = frame.take(drawn) if by is None else frame[frame[by].isin(labels[drawn])]
    sample = sample.reset_index(drop=True)
    for name, dtype in sample.dtypes.items():
        if isinstance(dtype, pd.CategoricalDtype):
            sample[name] = sample[name].cat.remove_unused_categories()
    return sample


def fingerprint(frame: pd.DataFrame) -> str:
    """The SHA-256 of a table's column names and values, in order.

    The index, the labels and the way a value is stored (integer or float, text or category) do not
    count. Whole numbers count exactly, and others to about ten significant digits.
    """
    digest = hashlib.sha256()
    for name, column in frame.items():
        digest.update(json.dumps([str(name), len(column)]).encode())
        digest.update(_as_bytes(column))
    return digest.hexdigest()


def _as_bytes(column: pd.Series) -> bytes:
    if isinstance(column.dtype, pd.CategoricalDtype) or column.dtype == object:
        column = column.astype(object).infer_objects()
    missing = column.isna().to_numpy()
    if not pd.api.types.is_numeric_dtype(column):
        return missing.tobytes() + json.dumps(list(map(str, column[~missing].tolist()))).encode()
    values = column.to_numpy(dtype=float, na_value=np.nan)[~missing]
    mantissa, exponent = np.frexp(values)
    rounded = np.ldexp(np.round(np.ldexp(mantissa, _MANTISSA_BITS)), exponent - _MANTISSA_BITS)
    # Adding zero turns -0.0 into 0.0.
    values = np.where(values == np.round(values), values, rounded) + 0.0
    return missing.tobytes() + values.astype("<f8").tobytes()
