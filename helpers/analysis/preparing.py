"""From a user's data and formula to a checked, fitted study."""

import warnings
from pathlib import Path
from typing import Any

import pandas as pd

from helpers import datasets, formulas
from helpers.analysis.columns import (
    cautions,
    require_numbers_in_calculations,
    require_within_limits,
    typed_columns,
)
from helpers.analysis.study import Study
from helpers.errors import UserError
from helpers.formulas import names
from helpers.formulas.guards import require_known
from helpers.formulas.language import Formula, mentions, translate
from helpers.formulas.syntax import variables_of

_READING_OPTIONS = ("sheet", "header_row", "decimal", "encoding", "missing", "numeric", "text")


def prepare(
    data: pd.DataFrame | str | Path, typed: str, reduced: str | None, reading: dict[str, Any]
) -> Study:
    for option in reading:
        require_known(option, _READING_OPTIONS, "option", "`analyze`")
    if isinstance(data, pd.DataFrame):
        if reading:
            raise UserError(f"`{next(iter(reading))}` applies to a file, not to a data frame.")
        file, frame = None, data.rename(columns=str)
        columns = list(frame.columns)
        if not frame.index.is_unique:
            frame = frame.set_axis(pd.RangeIndex(1, len(frame) + 1))
    elif isinstance(data, str | Path):
        file = Path(data).expanduser().absolute()
        frame, columns = _read(data, f"{typed} {reduced or ''}", reading)
    else:
        raise UserError(f"`analyze` needs a data frame or a path, not {type(data).__name__}.")
    formula = translate(typed, columns)
    if not formula.outcomes:
        raise UserError(f"`{typed}` has no outcome. Name it to the left of `~`.")
    used, outcomes = formula.columns, variables_of(formula.outcomes)
    if not formula.predictors:
        raise UserError(f"`{typed}` has no predictor. Name at least one to the right of `~`.")
    if formula.outcomes[0] in formula.predictors:
        raise UserError(f"`{outcomes[0]}` is on both sides of `~`. Remove it from the predictors.")

    grouped = {each.grouped_column for each in formula.predictors if each.grouped_column}
    missing = frame[used].isna().sum()
    frame = typed_columns(frame[used], outcomes, grouped)
    require_numbers_in_calculations(frame, formula)
    require_within_limits(frame, formula)
    frame.attrs = {"labels": names.labels_of(frame), "notes": frame.attrs.get("notes", ())}
    model = _fit(formula, frame)

    smaller = (
        None if reduced is None else translate(reduced, columns, outcome=formula.outcomes[0].code)
    )
    notes = (*frame.attrs["notes"], *formula.notes, *cautions(model))
    reduced_model = _fit_reduced(smaller, model, columns) if smaller else None
    return Study(file, formula, model, smaller, reduced_model, len(frame), missing, notes)


def _read(path: str | Path, typed: str, reading: dict[str, Any]) -> tuple[pd.DataFrame, list[str]]:
    """The columns that the formula may need, with cases numbered from 1; and all the names."""
    seen: dict[str, None] = {}

    def wanted(column: str) -> bool:
        seen[column] = None
        return mentions(typed, column)

    with warnings.catch_warnings():
        # The report shows the reader's notes itself.
        warnings.simplefilter("ignore", datasets.ReadNote)
        frame = datasets.read(path, columns=wanted, **reading)
    return frame.set_axis(pd.RangeIndex(1, len(frame) + 1)), list(seen)


def _fit(formula: Formula, frame: pd.DataFrame) -> formulas.Model:
    return formulas.read_fit(formulas.ols_model(formula.code, frame))


def _fit_reduced(formula: Formula, full: formulas.Model, columns: list[str]) -> formulas.Model:
    for name in formula.columns:
        if name not in full.data:
            raise UserError(
                f"The reduced model has `{name}`, which the full model lacks, so the two are not "
                "nested. Are the formulas swapped?"
            )
    model = _fit(formula, full.data)
    formulas.compare(model, full)
    return model
