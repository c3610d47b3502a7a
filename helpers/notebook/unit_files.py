"""What lies beside an assignment notebook: its exercises, or the keys made from them, and data."""

import runpy
import traceback
from functools import lru_cache
from pathlib import Path

import pandas as pd

from helpers import datasets
from helpers.checking import Assignment
from helpers.checking.assignment import OWN_DATA, DataSpec
from helpers.errors import UserError, did_you_mean
from helpers.notebook.keys_file import KEYS as KEYS
from helpers.notebook.keys_file import KeysFile as KeysFile
from helpers.notebook.keys_file import read_keys as read_keys

EXERCISES = "exercises.py"
PLACEHOLDER_ID = "your-id-here"


def read_assignment(folder: Path) -> Assignment:
    """Run `exercises.py` afresh, so that an edit counts at once."""
    path = folder / EXERCISES
    try:
        declared = runpy.run_path(str(path)).get("ASSIGNMENT")
    except Exception as error:
        lines = [
            f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == str(path)
        ]
        line = f", line {lines[-1]}" if lines else ""
        cause = error if isinstance(error, UserError) else f"{type(error).__name__}: {error}"
        raise UserError(f"`{folder.name}/{EXERCISES}`{line}: {cause}") from error
    if not isinstance(declared, Assignment):
        raise UserError(f"`{folder.name}/{EXERCISES}` must set `ASSIGNMENT = Assignment(...)`.")
    return declared


def all_rows(spec: DataSpec, folder: Path) -> pd.DataFrame:
    """The part's data before any sample is drawn."""
    if spec == OWN_DATA:
        return pd.DataFrame()
    path = folder / spec.source
    return _all_rows(spec, folder, path.stat().st_mtime_ns if path.is_file() else 0).copy()


@lru_cache(maxsize=32)
def _all_rows(spec: DataSpec, folder: Path, modified: int) -> pd.DataFrame:
    path = folder / spec.source
    frame = datasets.read(path, warn=False) if spec.is_file else datasets.load(spec.source)
    if spec.rows is None:
        return frame
    for column in spec.columns:
        if column not in frame:
            raise UserError(
                f"`{spec.source}` has no column `{column}`.{did_you_mean(column, frame)}"
            )
    frame = frame[list(spec.columns or frame.columns)].dropna()
    given = {name: frame.attrs.get(name, {}) for name in ("labels", "value_labels")}
    frame.attrs = {
        name: {column: labels[column] for column in frame if column in labels}
        for name, labels in given.items()
    }
    return frame


def data_for(spec: DataSpec, folder: Path, unit: str, student_id: str) -> pd.DataFrame:
    """The data of a part as one student sees them."""
    return sample_of(all_rows(spec, folder), spec, unit, student_id)


def sample_of(frame: pd.DataFrame, spec: DataSpec, unit: str, student_id: str) -> pd.DataFrame:
    if spec.rows is None:
        return frame
    return datasets.deal(frame, unit=unit, student_id=student_id, rows=spec.rows, by=spec.by)
